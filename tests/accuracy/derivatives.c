#include "tests/accuracy/derivatives.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>

_Static_assert(LDBL_MANT_DIG >= 64 && LDBL_MAX_EXP >= 16384, "long double must be wider");

typedef long double real;

static real square(real x)
{
    return x * x;
}

static real sign(real x)
{
    return (x > 0) - (x < 0);
}

/* MPFR's time grows with the digits. lgamma and tgamma ask for the same values, which are kept. */
static real digamma(wf_dtype type, double x)
{
    enum { REMEMBERED = 32749 };
    static struct {
        wf_dtype type;
        double x;
        real value;
    } known[REMEMBERED];
    if (x <= 0 && x == floor(x))
        return NAN;
    /* Here the series' next terms are below a long double's precision. */
    if (fabs(x) < 1e-10 || x > 1e10)
        return x < 1 ? -1 / (real)x - 0.577215664901532860607L : logl(x) - 0.5L / x;
    const size_t slot = scalar_encode(WF_F64, (scalar){.real = x}) % REMEMBERED;
    if (known[slot].x != x || known[slot].type != type) {
        MPFR_DECL_INIT(argument, DBL_MANT_DIG);
        mpfr_t result;
        mpfr_init2(result, dtype_is_half(type) ? 16 : type == WF_F32 ? 30 : 60);
        mpfr_set_d(argument, x, MPFR_RNDN);
        mpfr_digamma(result, argument, MPFR_RNDN);
        known[slot].type = type;
        known[slot].x = x;
        known[slot].value = mpfr_get_ld(result, MPFR_RNDN);
        mpfr_clear(result);
    }
    return known[slot].value;
}

/* Digamma has a zero between each two negative integers, where its reflection formula cancels. */
static slope times_digamma(wf_dtype type, real factor, double x)
{
    const real value = factor * digamma(type, x);
    const real terms = logl(3 - (real)x) + fabsl(M_PIl / tanl(M_PIl * (x - rint(x))));
    return (slope){value, x < 0 ? factor * terms : 0, fabsl(factor) < 1 ? factor : value};
}

static real pow_by_base(real x, real y)
{
    if (y == 0)
        return 0;
    if (isinf(y))
        return fabsl(x) == 1 || isinf(powl(x, y)) ? NAN : 0;
    if (x == 0 || isinf(x))
        return (signbit(x) && fmodl(y, 2) == 0 ? -y : y) * powl(fabsl(x), y - 1);
    return y * powl(x, y) / x;
}

static real pow_by_exponent(real x, real y)
{
    return x == 0 || (x == INFINITY && y < 0) ? 0 : powl(x, y) * logl(x);
}

static real hypot_by(real own, real other)
{
    return own == 0 ? 0 : isinf(own) && isfinite(other) ? sign(own) : own / hypotl(own, other);
}

static real atan2_by(real own, real other)
{
    return other == 0 || isinf(other) ? 0 : other / (square(own) + square(other));
}

static real logaddexp_by(real own, real other)
{
    return own == other ? 0.5 : 1 / (1 + expl(other - own));
}

static real quotient_left_by(real x, real y, bool floored)
{
    const real left = fmodl(x, y);
    return roundl((x - left) / y) - (floored && left != 0 && (left < 0) != (y < 0));
}

/* For the rules that are right for any cotangent. */
static bool find_ordered(operation which, int operand, real x, real y, real *value)
{
    const real own = operand == 0 ? x : y, other = operand == 0 ? y : x;
    switch (which) {
#define CASE(id, expression)   \
    case OP_##id:              \
        *value = (expression); \
        return true
        CASE(ADD, 1);
        CASE(SUBTRACT, operand == 0 ? 1 : -1);
        CASE(MULTIPLY, other);
        CASE(DIVIDE, operand == 0 ? 1 / y : -x / square(y));
        CASE(POW, pow_by_base(x, y));
        CASE(NEGATIVE, -1);
        CASE(POSITIVE, 1);
        CASE(ABS, sign(x));
        CASE(SQUARE, 2 * x);
        CASE(RECIPROCAL, -1 / square(x));
        CASE(FMA, operand == 2 ? 1 : other);
        CASE(MINIMUM, own == other ? 0.5 : own < other);
        CASE(MAXIMUM, own == other ? 0.5 : own > other);
        CASE(WHERE, operand > 0 && (operand == 1) == (x != 0));
        CASE(SQRT, 0.5 / sqrtl(x));
        CASE(RSQRT, -0.5 / (x * sqrtl(x)));
        CASE(CBRT, 1 / (3 * square(cbrtl(x))));
        CASE(LOG, 1 / x);
        CASE(LOG2, 1 / (x * M_LN2l));
        CASE(LOG10, 1 / (x * M_LN10l));
        CASE(LOG1P, 1 / (1 + x));
        CASE(SIN, cosl(x));
        CASE(COS, -sinl(x));
        CASE(TAN, 1 / square(cosl(x)));
        CASE(ASIN, 1 / sqrtl(fmal(-x, x, 1)));
        CASE(ACOS, -1 / sqrtl(fmal(-x, x, 1)));
        CASE(ATAN, 1 / (1 + square(x)));
        CASE(TANH, 1 / square(coshl(x)));
        CASE(ASINH, 1 / sqrtl(1 + square(x)));
        CASE(ACOSH, 1 / sqrtl(fmal(x, x, -1)));
        CASE(ATANH, 1 / fmal(-x, x, 1));
        CASE(ERF, M_2_SQRTPIl * expl(-square(x)));
        CASE(ERFC, -M_2_SQRTPIl * expl(-square(x)));
        CASE(SIGMOID, 1 / (2 + 2 * coshl(x)));
        CASE(ATAN2, (operand == 0 ? 1 : -1) * atan2_by(own, other));
        CASE(COPYSIGN, operand == 1 ? 0 : !signbit(x) == !signbit(y) ? 1 : -1);
        CASE(NEXTAFTER, operand == 0);
    case OP_FLOOR_DIVIDE:
    case OP_SIGN:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
        CASE(ROUND, 0);
    default:
        return false;
    }
}

/* For those that find the derivative first. */
static bool find_unordered(operation which, int operand, real x, real y, real *value)
{
    const real own = operand == 0 ? x : y, other = operand == 0 ? y : x;
    switch (which) {
        CASE(REMAINDER, operand == 0 ? 1 : -quotient_left_by(x, y, true));
        CASE(FMOD, operand == 0 ? 1 : -quotient_left_by(x, y, false));
        CASE(EXP, expl(x));
        CASE(EXP2, exp2l(x) * M_LN2l);
        CASE(EXPM1, expl(x));
        CASE(SINH, coshl(x));
        CASE(COSH, sinhl(x));
        CASE(HYPOT, hypot_by(own, other));
        CASE(LOGADDEXP, logaddexp_by(own, other));
    case OP_POW:
        if (operand == 1)
            *value = pow_by_exponent(x, y);
        return operand == 1;
    default:
        return false;
    }
}

bool derivative_at(operation which, int operand, wf_dtype type, const double *operands,
                   slope *found)
{
    const double x = operands[0], y = operands[1];
    *found = (slope){.factor = 1};
    if (which == OP_LGAMMA || which == OP_TGAMMA)
        *found = times_digamma(type, which == OP_TGAMMA ? tgammal(x) : 1, x);
    else if (find_unordered(which, operand, x, y, &found->value))
        found->factor = found->value;
    else
        return find_ordered(which, operand, x, y, &found->value);
    return true;
}
