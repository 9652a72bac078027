/* Each element-wise operation's definition, for every input.
 *
 * Floats are worked in double and rounded once by the caller. For + - * / and sqrt that is the
 * correctly rounded result in every narrower type too. */
#include "codegen/operation.h"
#include "codegen/philox.h"

#include <math.h>

#define HOST(name) static scalar host_##name(wf_dtype type, const scalar *x)

static scalar real(double value)
{
    return (scalar){.real = value};
}

static scalar natural(uint64_t value)
{
    return (scalar){.natural = value};
}

#define ON_FLOATS(name, expression) \
    HOST(name)                      \
    {                               \
        (void)type;                 \
        return real(expression);    \
    }
#define ON_BITS(name, expression)   \
    HOST(name)                      \
    {                               \
        (void)type;                 \
        return natural(expression); \
    }
#define ARITHMETIC(name, symbol)                                                 \
    HOST(name)                                                                   \
    {                                                                            \
        return dtype_is_float(type) ? real(x[0].real symbol x[1].real)           \
                                    : natural(x[0].natural symbol x[1].natural); \
    }
#define COMPARISON(name, symbol)                                           \
    HOST(name)                                                             \
    {                                                                      \
        if (dtype_is_float(type))                                          \
            return natural(x[0].real symbol x[1].real);                    \
        return natural(type == WF_U64 ? x[0].natural symbol x[1].natural   \
                                      : x[0].integer symbol x[1].integer); \
    }
#define UNARY(name) ON_FLOATS(name, name(x[0].real))
#define BINARY(name) ON_FLOATS(name, name(x[0].real, x[1].real))

/* clang-format off */
ARITHMETIC(add, +) ARITHMETIC(subtract, -) ARITHMETIC(multiply, *)
COMPARISON(equal, ==) COMPARISON(not_equal, !=) COMPARISON(less, <) COMPARISON(less_equal, <=)
COMPARISON(greater, >) COMPARISON(greater_equal, >=)
UNARY(floor) UNARY(ceil) UNARY(trunc) UNARY(sqrt) UNARY(cbrt) UNARY(exp) UNARY(exp2) UNARY(expm1)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin)
UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(erf) UNARY(erfc) UNARY(tgamma)
BINARY(atan2) BINARY(hypot) BINARY(copysign)
ON_FLOATS(divide, x[0].real / x[1].real)
ON_FLOATS(round, rint(x[0].real))
ON_FLOATS(rsqrt, 1 / sqrt(x[0].real))
/* glibc's double form is 6 ULP out for some negative arguments. */
ON_FLOATS(lgamma, (double)lgammal_r(x[0].real, &(int){0}))
ON_FLOATS(sigmoid, x[0].real < 0 ? exp(x[0].real) / (1 + exp(x[0].real)) : 1 / (1 + exp(-x[0].real)))
ON_BITS(isnan, isnan(x[0].real) != 0)
ON_BITS(isinf, isinf(x[0].real) != 0)
ON_BITS(isfinite, isfinite(x[0].real) != 0)
ON_BITS(signbit, x[0].natural >> 63)
ON_BITS(positive, x[0].natural)
ON_BITS(where, x[0].natural ? x[1].natural : x[2].natural)
ON_BITS(logical_and, x[0].natural & x[1].natural)
ON_BITS(logical_or, x[0].natural | x[1].natural)
ON_BITS(logical_xor, x[0].natural ^ x[1].natural)
ON_BITS(logical_not, !x[0].natural)
ON_BITS(bitwise_and, x[0].natural & x[1].natural)
ON_BITS(bitwise_or, x[0].natural | x[1].natural)
ON_BITS(bitwise_xor, x[0].natural ^ x[1].natural)
ON_BITS(bitwise_invert, type == WF_BOOL ? !x[0].natural : ~x[0].natural)
ON_BITS(bitwise_left_shift, x[1].natural < 64 ? x[0].natural << x[1].natural : 0)

static bool is_negative(wf_dtype type, scalar value)
/* clang-format on */
{
    return dtype_is_signed(type) && value.integer < 0;
}

HOST(bitwise_right_shift)
{
    const uint64_t fill = is_negative(type, x[0]) ? UINT64_MAX : 0;
    return natural(x[1].natural < 64 ? ((x[0].natural ^ fill) >> x[1].natural) ^ fill : fill);
}

HOST(negative)
{
    return dtype_is_float(type) ? real(-x[0].real) : natural(0 - x[0].natural);
}

HOST(abs)
{
    if (dtype_is_float(type))
        return real(fabs(x[0].real));
    return is_negative(type, x[0]) ? host_negative(type, x) : x[0];
}

HOST(sign)
{
    if (dtype_is_float(type))
        return isnan(x[0].real) ? x[0] : real((x[0].real > 0) - (x[0].real < 0));
    return natural(is_negative(type, x[0]) ? UINT64_MAX : x[0].natural != 0);
}

HOST(square)
{
    return host_multiply(type, (const scalar[]){x[0], x[0]});
}

HOST(fma)
{
    if (!dtype_is_float(type))
        return natural(x[0].natural * x[1].natural + x[2].natural);
    if (type == WF_F64)
        return real(fma(x[0].real, x[1].real, x[2].real));
    return real(fmaf((float)x[0].real, (float)x[1].real, (float)x[2].real));
}

HOST(minimum)
{
    const bool first = host_less(type, x).natural || (dtype_is_float(type) && isnan(x[0].real));
    return x[first ? 0 : 1];
}

HOST(maximum)
{
    const bool first = host_greater(type, x).natural || (dtype_is_float(type) && isnan(x[0].real));
    return x[first ? 0 : 1];
}

static scalar truncated_quotient(wf_dtype type, scalar dividend, scalar divisor)
{
    if (divisor.natural == 0)
        return natural(0);
    if (!dtype_is_signed(type))
        return natural(dividend.natural / divisor.natural);
    if (divisor.integer == -1)
        return natural(0 - dividend.natural);
    return (scalar){.integer = dividend.integer / divisor.integer};
}

HOST(reciprocal)
{
    return dtype_is_float(type) ? real(1 / x[0].real) : truncated_quotient(type, natural(1), x[0]);
}

HOST(pow)
{
    if (dtype_is_float(type))
        return real(pow(x[0].real, x[1].real));
    uint64_t base = is_negative(type, x[1]) ? host_reciprocal(type, x).natural : x[0].natural;
    uint64_t result = 1;
    for (uint64_t exponent = x[1].natural; exponent; exponent >>= 1, base *= base)
        if (exponent & 1)
            result *= base;
    return natural(result);
}

HOST(fmod)
{
    if (dtype_is_float(type))
        return real(fmod(x[0].real, x[1].real));
    const uint64_t quotient = truncated_quotient(type, x[0], x[1]).natural;
    return natural(x[1].natural ? x[0].natural - quotient * x[1].natural : 0);
}

/* Whether rounding the quotient down differs from truncating it. */
static bool quotient_steps_down(wf_dtype type, const scalar *x)
{
    const scalar left = host_fmod(type, x);
    if (dtype_is_float(type))
        return left.real != 0 && (left.real < 0) != (x[1].real < 0);
    return left.natural != 0 && is_negative(type, left) != is_negative(type, x[1]);
}

HOST(remainder)
{
    const scalar left = host_fmod(type, x);
    if (quotient_steps_down(type, x))
        return host_add(type, (const scalar[]){left, x[1]});
    return dtype_is_float(type) && left.real == 0 ? real(copysign(0, x[1].real)) : left;
}

/* Python's definition, which stays consistent with the remainder. Each step rounds. */
HOST(floor_divide)
{
    const bool down = quotient_steps_down(type, x);
    if (!dtype_is_float(type))
        return natural(truncated_quotient(type, x[0], x[1]).natural - down);
    const wf_dtype working = type == WF_F64 ? WF_F64 : WF_F32;
    const double ratio = x[0].real / x[1].real;
    if (x[1].real == 0)
        return real(ratio);
    scalar whole = scalar_narrow(working, real(x[0].real - fmod(x[0].real, x[1].real)));
    whole = scalar_narrow(working, real(whole.real / x[1].real));
    whole = scalar_narrow(working, real(whole.real - down));
    if (whole.real == 0)
        return real(copysign(0, ratio));
    const double below = floor(whole.real);
    return real(whole.real - below > 0.5 ? below + 1 : below);
}

HOST(logaddexp)
{
    const double larger = host_maximum(type, x).real;
    const double gap = x[0].real == x[1].real ? 0 : fabs(x[0].real - x[1].real);
    return real(larger + log1p(exp(-gap)));
}

HOST(nextafter)
{
    if (isnan(x[0].real) || isnan(x[1].real))
        return real(NAN);
    if (x[0].real == x[1].real)
        return x[1];
    if (x[0].real == 0)
        return real(copysign(scalar_decode(type, 1).real, x[1].real));
    const uint64_t bits = scalar_encode(type, x[0]);
    return scalar_decode(type, (x[0].real < x[1].real) == (x[0].real > 0) ? bits + 1 : bits - 1);
}

static scalar philox_half(const scalar *x, size_t half)
{
    uint32_t words[6];
    for (size_t at = 0; at < 6; at++)
        words[at] = (uint32_t)(x[philox_operands[at / 2]].natural >> (32 * (at % 2)));
    uint32_t *key = words + 4;
    for (int done = 0; done < PHILOX_ROUNDS; done++) {
        const uint64_t products[2] = {(uint64_t)words[0] * philox_multipliers[0],
                                      (uint64_t)words[2] * philox_multipliers[1]};
        for (size_t pair = 0; pair < 2; pair++) {
            words[2 * pair] =
                (uint32_t)(products[1 - pair] >> 32) ^ words[2 * pair + 1] ^ key[pair];
            words[2 * pair + 1] = (uint32_t)products[1 - pair];
            key[pair] += philox_key_steps[pair];
        }
    }
    return natural((uint64_t)words[2 * half + 1] << 32 | words[2 * half]);
}

ON_BITS(philox_low, philox_half(x, 0).natural)
ON_BITS(philox_high, philox_half(x, 1).natural)

scalar operation_evaluate(operation which, wf_dtype type, const scalar *operands)
{
    static scalar (*const functions[OP_ELEMENTWISE_COUNT])(wf_dtype, const scalar *) = {
#define OPERATION(id, name, ...) [OP_##id] = host_##name,
#include "codegen/operations.def"
#undef OPERATION
    };
    const scalar wide = functions[which](type, operands);
    return operation_gives_bool(which) ? wide : scalar_narrow(type, wide);
}
