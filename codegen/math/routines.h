/* The routines of the maths functions, and what they share. Each takes its arguments as a list. */
#ifndef WEFT_CODEGEN_MATH_ROUTINES_H
#define WEFT_CODEGEN_MATH_ROUTINES_H

#include "codegen/math/math.h"
#include "codegen/math/pair.h"

typedef term routine_writer(const term *arguments);

/* Calls a routine of one or two arguments. */
term call_routine(math_routine which, term first, term second);

/* Element `position` of a constant list, which must have it. Once in a routine, of one lane. */
term look_up(term position, int type, int count, const uint64_t *bits);

/* exponential.c */

routine_writer write_exp, write_exp2, write_expm1, write_sinh, write_cosh, write_tanh, write_pow;

/* fraction * 2^n, which may lie beyond the type's range. */
typedef struct scaled {
    term fraction;
    term exponent; /* bits, of which the low ones are n plus twice the bias */
} scaled;

/* Within 0.7 ULP, and exact if the result is a float. */
scaled precise_exp(pair x);
term apply_scale(scaled x);

/* For an x whose exponential is normal. Its low part may be a plain 0. */
term normal_expm1(pair x);

/* logarithm.c */

routine_writer write_log, write_log2, write_log10, write_log1p, write_asinh, write_acosh,
    write_atanh, write_cbrt;

/* size * 2^exponent, where the size is between sqrt(1/2) and sqrt(2). If the number is not positive
 * and finite, `exponent` is its logarithm: an infinity or NaN. */
typedef struct split {
    term size, exponent;
} split;

split split_number(term x);

/* 2^n, for a whole float n that gives a normal result. */
term power_of_two(term n);

/* Has enough extra bits to be multiplied by anything that leaves its exponential in range. The
 * low part may reach into the last few places of the high one. */
pair precise_log(term x);

/* circular.c */

routine_writer write_sin, write_cos, write_tan, write_huge_sine, write_huge_tangent,
    write_angle_word, write_asin, write_acos, write_atan, write_atan2;

/* |sin(pi x)| */
pair sine_of_half_turns(term x);

/* special.c */

routine_writer write_erf, write_erfc, write_tgamma, write_lgamma, write_lgamma_zero;

/* arithmetic.c */

routine_writer write_abs, write_copysign, write_round, write_floor, write_ceil, write_trunc,
    write_sqrt, write_fma, write_fmod, write_long_fmod, write_hypot, write_canonical;

#endif
