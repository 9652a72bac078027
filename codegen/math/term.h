/* A notation for writing a routine's arithmetic in the loop IR, the same for both float types.
 *
 * A term is a value of the IR. In the macros a plain number may stand for one, and takes the type
 * of the other operands. The compiler that built Weft chooses which of two nested operands is
 * written first, which changes no result.
 *
 * The algorithms rely on each operation being rounded as it is written, so an emitter must not
 * relax the arithmetic inside a routine. */
#ifndef WEFT_CODEGEN_MATH_TERM_H
#define WEFT_CODEGEN_MATH_TERM_H

#include "codegen/ir/ir.h"

#include <math.h>

typedef struct term {
    ir *code;
    ir_value value; /* NO_VALUE for a plain number, which has no code */
    double number;
} term;

static inline term term_itself(term given)
{
    return given;
}

static inline term term_plain(double number)
{
    return (term){.value = NO_VALUE, .number = number};
}

static inline bool is_plain(term x)
{
    return x.value == NO_VALUE;
}

#define TERM(x) _Generic((x), term : term_itself, default : term_plain)(x)

term term_apply(operation which, term first, term second, term third);
term term_multiply_add(term first, term second, term addend);

#define TERM_BINARY(which, a, b) term_apply(OP_##which, TERM(a), TERM(b), term_plain(0))
#define add(a, b) TERM_BINARY(ADD, a, b)
#define subtract(a, b) TERM_BINARY(SUBTRACT, a, b)
#define multiply(a, b) TERM_BINARY(MULTIPLY, a, b)
#define divide(a, b) TERM_BINARY(DIVIDE, a, b)
#define equal(a, b) TERM_BINARY(EQUAL, a, b)
#define unequal(a, b) TERM_BINARY(NOT_EQUAL, a, b)
#define less(a, b) TERM_BINARY(LESS, a, b)
#define greater(a, b) TERM_BINARY(GREATER, a, b)
#define less_or_equal(a, b) TERM_BINARY(LESS_EQUAL, a, b)
#define greater_or_equal(a, b) TERM_BINARY(GREATER_EQUAL, a, b)
#define both(a, b) TERM_BINARY(BITWISE_AND, a, b)
#define either(a, b) TERM_BINARY(BITWISE_OR, a, b)
#define differ(a, b) TERM_BINARY(BITWISE_XOR, a, b)
#define shift_up(a, b) TERM_BINARY(BITWISE_LEFT_SHIFT, a, b)
#define shift_down(a, b) TERM_BINARY(BITWISE_RIGHT_SHIFT, a, b)
#define with_sign(a, b) TERM_BINARY(COPYSIGN, a, b)
#define negate(a) TERM_BINARY(NEGATIVE, a, 0)
#define magnitude(a) TERM_BINARY(ABS, a, 0)
#define square_root(a) TERM_BINARY(SQRT, a, 0)
#define nearest_whole(a) TERM_BINARY(ROUND, a, 0)
#define truncated(a) TERM_BINARY(TRUNC, a, 0)
/* If both choices are plain numbers, they take the routine's type. */
#define choose(condition, a, b) term_apply(OP_WHERE, condition, TERM(a), TERM(b))
/* Rounds once if term_fuses, and otherwise twice. The first must not be a plain number. */
#define multiply_add(a, b, c) term_multiply_add(TERM(a), TERM(b), TERM(c))

/* Portable maths never fuses, since not every device can. */
bool term_fuses(term like);

static inline int term_type(term x)
{
    return ir_type(x.code, x.value);
}

/* The first number for float32, and the second for float64. */
static inline double by_type(term like, double narrow, double wide)
{
    return dtype_bytes(term_type(like)) == 4 ? narrow : wide;
}

static inline int fraction_bits(term like)
{
    return (int)by_type(like, 23, 52);
}

static inline int exponent_bias(term like)
{
    return (int)by_type(like, 127, 1023);
}

static inline double least_normal(term like)
{
    return ldexp(1, 1 - exponent_bias(like));
}

/* Adding this rounds a small number to a whole one, which the sum's low bits then hold. */
static inline double rounder(term like)
{
    return ldexp(1.5, fraction_bits(like));
}

term number_like(term like, double number);
term bits_like(term like, uint64_t bits);
term named(const char *name, term x);
term converted(term x, int type);
term bits_of(term x);
term from_bits(term bits);

/* The bits of a float's sign, in place; and a float with its sign changed where such bits say. */
term sign_bit(term x);
term flip_sign(term x, term sign);

/* These keep a NaN. */
term at_most(term x, double limit);
term at_least(term x, double limit);

term opposite(term condition);
term is_finite(term x);

/* Control flow. A variable's value must be used before it is next assigned. */
term variable(const char *name, term initial);
term value_of(term assigned);
void assign(term assigned, term value);
void begin_if(term condition);   /* runs for every lane, if the condition holds in any */
void begin_rare(term condition); /* the same, and seldom */
void begin_loop(term like);      /* goes on until a leave_unless fails */
void leave_unless(term condition);
void end_block(term like);

/* Numbers that fit.py found, for each type. */
typedef struct coefficient_list {
    int count;
    const double *values;
} coefficient_list;

typedef struct coefficients {
    coefficient_list narrow, wide;
} coefficients;

coefficient_list coefficients_for(term like, const coefficients *of);

static inline double coefficient(term like, const coefficients *of, int position)
{
    return coefficients_for(like, of).values[position];
}

term polynomial(term x, const coefficients *terms);

/* x + x^3 P(x^2) */
term odd_polynomial(term x, const coefficients *terms);

#endif
