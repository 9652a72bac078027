/* Numbers of twice the precision, each the sum of two floats. Overflow makes the low part NaN. */
#ifndef WEFT_CODEGEN_MATH_PAIR_H
#define WEFT_CODEGEN_MATH_PAIR_H

#include "codegen/math/term.h"

typedef struct pair {
    term high, low;
} pair;

pair pair_of(term x);
pair pair_constant(term like, const coefficients *parts);
pair pair_negate(pair x);
pair pair_choose(term condition, pair if_true, pair if_false);

/* Multiplies each part, by a power of two or a sign. */
pair pair_scale(pair x, term factor);

static inline term pair_round(pair x)
{
    return add(x.high, x.low);
}

/* The sum and its rounding error. For ordered_sum, `larger` must be 0, or have the larger exponent.
 */
pair exact_sum(term first, term second);
pair ordered_sum(term larger, term smaller);

/* The product and its rounding error. Without fusing, the error of a float64 product may lack its
 * last bit, unless one factor has at most 26 bits. */
pair exact_product(term first, term second);

/* addend + first * second, rounded about once, where the two nearly cancel. */
term cancel_product(term addend, term first, term second);

/* Only pair_add's low part is sure to be below the last place of its high part. */
pair pair_add(pair first, pair second);
pair pair_multiply(pair first, pair second);
pair pair_divide(pair dividend, pair divisor);
pair pair_square_root(pair x); /* of a positive number */

/* As variable, value_of and assign. */
pair pair_variable(pair initial);
pair pair_value_of(pair assigned);
void pair_assign(pair assigned, pair value);

#endif
