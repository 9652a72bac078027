/* Element-wise operations, with NumPy 2's broadcasting, promotion and result types.
 * They never consume their operands. A function of weak scalars alone is a weak scalar. */
#ifndef WEFT_ELEMENTWISE_H
#define WEFT_ELEMENTWISE_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* Arithmetic. Integers wrap, and give 0 when divided by 0. wf_div is true division. wf_remainder
 * has the sign of y, and wf_fmod that of x. An integer to a negative power is the truncated
 * quotient, and 0 for base 0. */
WF_API wf_array wf_add(wf_array x, wf_array y);
WF_API wf_array wf_sub(wf_array x, wf_array y);
WF_API wf_array wf_mul(wf_array x, wf_array y);
WF_API wf_array wf_div(wf_array x, wf_array y);
WF_API wf_array wf_pow(wf_array x, wf_array y);
WF_API wf_array wf_floor_divide(wf_array x, wf_array y);
WF_API wf_array wf_remainder(wf_array x, wf_array y);
WF_API wf_array wf_fmod(wf_array x, wf_array y);
WF_API wf_array wf_negative(wf_array x);
WF_API wf_array wf_positive(wf_array x);
WF_API wf_array wf_abs(wf_array x);
WF_API wf_array wf_sign(wf_array x);
WF_API wf_array wf_square(wf_array x);
WF_API wf_array wf_reciprocal(wf_array x);
/* x * y + z, rounded once. */
WF_API wf_array wf_fma(wf_array x, wf_array y, wf_array z);

/* Comparisons. Integers of any two types compare exactly. */
WF_API wf_array wf_equal(wf_array x, wf_array y);
WF_API wf_array wf_not_equal(wf_array x, wf_array y);
WF_API wf_array wf_less(wf_array x, wf_array y);
WF_API wf_array wf_less_equal(wf_array x, wf_array y);
WF_API wf_array wf_greater(wf_array x, wf_array y);
WF_API wf_array wf_greater_equal(wf_array x, wf_array y);
WF_API wf_array wf_isnan(wf_array x);
WF_API wf_array wf_isinf(wf_array x);
WF_API wf_array wf_isfinite(wf_array x);
WF_API wf_array wf_signbit(wf_array x);

/* Choosing. NaN wins in wf_minimum, wf_maximum and wf_clip. A bound may be WF_NO_ARRAY. */
WF_API wf_array wf_minimum(wf_array x, wf_array y);
WF_API wf_array wf_maximum(wf_array x, wf_array y);
WF_API wf_array wf_clip(wf_array x, wf_array low, wf_array high);
WF_API wf_array wf_where(wf_array condition, wf_array x, wf_array y);

/* Logic on truth values, and on bits. A shift by a negative count, or by the width or more,
 * shifts everything out. */
WF_API wf_array wf_logical_and(wf_array x, wf_array y);
WF_API wf_array wf_logical_or(wf_array x, wf_array y);
WF_API wf_array wf_logical_xor(wf_array x, wf_array y);
WF_API wf_array wf_logical_not(wf_array x);
WF_API wf_array wf_bitwise_and(wf_array x, wf_array y);
WF_API wf_array wf_bitwise_or(wf_array x, wf_array y);
WF_API wf_array wf_bitwise_xor(wf_array x, wf_array y);
WF_API wf_array wf_bitwise_left_shift(wf_array x, wf_array y);
WF_API wf_array wf_bitwise_right_shift(wf_array x, wf_array y);
WF_API wf_array wf_bitwise_invert(wf_array x);

/* Rounding. wf_round takes ties to even. */
WF_API wf_array wf_floor(wf_array x);
WF_API wf_array wf_ceil(wf_array x);
WF_API wf_array wf_trunc(wf_array x);
WF_API wf_array wf_round(wf_array x);

/* Float to integer saturates, and NaN gives 0. */
WF_API wf_array wf_astype(wf_array x, wf_dtype dtype);

/* Float functions. Integers are first converted to the smallest float type that holds them. */
WF_API wf_array wf_sqrt(wf_array x);
WF_API wf_array wf_rsqrt(wf_array x);
WF_API wf_array wf_cbrt(wf_array x);
WF_API wf_array wf_exp(wf_array x);
WF_API wf_array wf_exp2(wf_array x);
WF_API wf_array wf_expm1(wf_array x);
WF_API wf_array wf_log(wf_array x);
WF_API wf_array wf_log2(wf_array x);
WF_API wf_array wf_log10(wf_array x);
WF_API wf_array wf_log1p(wf_array x);
WF_API wf_array wf_sin(wf_array x);
WF_API wf_array wf_cos(wf_array x);
WF_API wf_array wf_tan(wf_array x);
WF_API wf_array wf_asin(wf_array x);
WF_API wf_array wf_acos(wf_array x);
WF_API wf_array wf_atan(wf_array x);
WF_API wf_array wf_sinh(wf_array x);
WF_API wf_array wf_cosh(wf_array x);
WF_API wf_array wf_tanh(wf_array x);
WF_API wf_array wf_asinh(wf_array x);
WF_API wf_array wf_acosh(wf_array x);
WF_API wf_array wf_atanh(wf_array x);
WF_API wf_array wf_sigmoid(wf_array x);
WF_API wf_array wf_erf(wf_array x);
WF_API wf_array wf_erfc(wf_array x);
WF_API wf_array wf_tgamma(wf_array x);
WF_API wf_array wf_lgamma(wf_array x);
WF_API wf_array wf_hypot(wf_array x, wf_array y);
WF_API wf_array wf_logaddexp(wf_array x, wf_array y);
WF_API wf_array wf_copysign(wf_array x, wf_array y);
WF_API wf_array wf_nextafter(wf_array x, wf_array y);
WF_API wf_array wf_atan2(wf_array y, wf_array x);

WF_END_DECLARATIONS

#endif
