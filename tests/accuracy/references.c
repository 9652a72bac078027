#include "tests/accuracy/references.h"

#include <math.h>

enum { RESULT_BITS = 62, WORKING_BITS = 128 };

static int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_ui_div(result, 1, x, rounding);
}

/* MPFR's own gives +inf for -0, and IEEE 754 gives -inf. */
static int rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return (mpfr_zero_p(x) ? reciprocal : mpfr_rec_sqrt)(result, x, rounding);
}

static int log_of_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    int sign;
    return mpfr_lgamma(result, &sign, x, rounding);
}

static int sigmoid(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(work, WORKING_BITS);
    mpfr_neg(work, x, MPFR_RNDN);
    mpfr_exp(work, work, MPFR_RNDN);
    mpfr_add_ui(work, work, 1, MPFR_RNDN);
    return reciprocal(result, work, rounding);
}

static int logaddexp(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    if (mpfr_inf_p(x) && mpfr_equal_p(x, y))
        return mpfr_set(result, x, rounding);
    mpfr_srcptr larger = mpfr_greater_p(x, y) ? x : y, smaller = larger == x ? y : x;
    MPFR_DECL_INIT(work, WORKING_BITS);
    mpfr_sub(work, smaller, larger, MPFR_RNDN);
    mpfr_exp(work, work, MPFR_RNDN);
    mpfr_log1p(work, work, MPFR_RNDN);
    return mpfr_add(result, larger, work, rounding);
}

/* Whether rounding the quotient down differs from truncating it. */
static bool steps_down(mpfr_srcptr left_over, mpfr_srcptr y)
{
    return mpfr_regular_p(left_over) && !mpfr_signbit(left_over) != !mpfr_signbit(y);
}

static int floored_remainder(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    mpfr_fmod(result, x, y, rounding);
    return steps_down(result, y) ? mpfr_add(result, result, y, rounding)
                                 : mpfr_copysign(result, result, y, rounding);
}

static int floor_divide(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(work, WORKING_BITS);
    mpfr_fmod(work, x, y, MPFR_RNDN);
    if (mpfr_nan_p(work) && !mpfr_zero_p(y))
        return mpfr_set(result, work, rounding);
    if (mpfr_inf_p(y) && steps_down(work, y))
        return mpfr_set_si(result, -1, rounding);
    mpfr_div(work, x, y, MPFR_RNDD);
    return mpfr_rint_floor(result, work, rounding);
}

const reference references[] = {
    {OP_ADD, CORRECTLY_ROUNDED, .binary = mpfr_add},
    {OP_SUBTRACT, CORRECTLY_ROUNDED, .binary = mpfr_sub},
    {OP_MULTIPLY, CORRECTLY_ROUNDED, .binary = mpfr_mul},
    {OP_DIVIDE, CORRECTLY_ROUNDED, .binary = mpfr_div},
    {OP_FMA, CORRECTLY_ROUNDED, .ternary = mpfr_fma},
    {OP_SQRT, CORRECTLY_ROUNDED, .unary = mpfr_sqrt},
    {OP_SQUARE, CORRECTLY_ROUNDED, .unary = mpfr_sqr},
    {OP_RECIPROCAL, CORRECTLY_ROUNDED, .unary = reciprocal},
    {OP_ABS, CORRECTLY_ROUNDED, .unary = mpfr_abs},
    {OP_COPYSIGN, CORRECTLY_ROUNDED, .binary = mpfr_copysign},
    {OP_FLOOR, CORRECTLY_ROUNDED, .unary = mpfr_rint_floor},
    {OP_CEIL, CORRECTLY_ROUNDED, .unary = mpfr_rint_ceil},
    {OP_TRUNC, CORRECTLY_ROUNDED, .unary = mpfr_rint_trunc},
    {OP_ROUND, CORRECTLY_ROUNDED, .unary = mpfr_rint_roundeven},
    {OP_FMOD, CORRECTLY_ROUNDED, .binary = mpfr_fmod},
    {OP_REMAINDER, CORRECTLY_ROUNDED, .binary = floored_remainder},
    {OP_FLOOR_DIVIDE, .binary = floor_divide},
    {OP_POW, .binary = mpfr_pow},
    {OP_RSQRT, .unary = rsqrt},
    {OP_CBRT, .unary = mpfr_cbrt},
    {OP_HYPOT, .binary = mpfr_hypot},
    {OP_EXP, .unary = mpfr_exp},
    {OP_EXP2, .unary = mpfr_exp2},
    {OP_EXPM1, .unary = mpfr_expm1},
    {OP_LOG, .unary = mpfr_log},
    {OP_LOG2, .unary = mpfr_log2},
    {OP_LOG10, .unary = mpfr_log10},
    {OP_LOG1P, .unary = mpfr_log1p},
    {OP_LOGADDEXP, ABSOLUTE_BELOW_ONE, .binary = logaddexp},
    {OP_SIGMOID, .unary = sigmoid},
    {OP_SIN, .unary = mpfr_sin},
    {OP_COS, .unary = mpfr_cos},
    {OP_TAN, .unary = mpfr_tan},
    {OP_ASIN, .unary = mpfr_asin},
    {OP_ACOS, .unary = mpfr_acos},
    {OP_ATAN, .unary = mpfr_atan},
    {OP_ATAN2, .binary = mpfr_atan2},
    {OP_SINH, .unary = mpfr_sinh},
    {OP_COSH, .unary = mpfr_cosh},
    {OP_TANH, .unary = mpfr_tanh},
    {OP_ASINH, .unary = mpfr_asinh},
    {OP_ACOSH, .unary = mpfr_acosh},
    {OP_ATANH, .unary = mpfr_atanh},
    {OP_ERF, .unary = mpfr_erf},
    {OP_ERFC, .unary = mpfr_erfc},
    {OP_TGAMMA, .unary = mpfr_gamma},
    {OP_LGAMMA, .unary = log_of_gamma},
};
const size_t reference_count = sizeof references / sizeof *references;

double reference_value(const reference *function, wf_dtype type, const double *operands)
{
    MPFR_DECL_INIT(x, RESULT_BITS);
    MPFR_DECL_INIT(y, RESULT_BITS);
    MPFR_DECL_INIT(z, RESULT_BITS);
    MPFR_DECL_INIT(truncated, RESULT_BITS);
    MPFR_DECL_INIT(odd, RESULT_BITS + 1);
    mpfr_set_d(x, operands[0], MPFR_RNDN);
    mpfr_set_d(y, operands[1], MPFR_RNDN);
    mpfr_set_d(z, operands[2], MPFR_RNDN);
    mpfr_setsign(y, y, signbit(operands[1]), MPFR_RNDN); /* of a NaN too, for copysign */
    const int inexact = function->unary    ? function->unary(truncated, x, MPFR_RNDZ)
                        : function->binary ? function->binary(truncated, x, y, MPFR_RNDZ)
                                           : function->ternary(truncated, x, y, z, MPFR_RNDZ);
    /* Rounding to odd first makes the second rounding correct. */
    mpfr_set(odd, truncated, MPFR_RNDN);
    if (inexact < 0)
        mpfr_nextabove(odd);
    else if (inexact > 0)
        mpfr_nextbelow(odd);
    return type == WF_F32 ? mpfr_get_flt(odd, MPFR_RNDN) : mpfr_get_d(odd, MPFR_RNDN);
}
