/* Distributions, from one block of Philox for each element. */
#include "src/graph/array.h"
#include "src/graph/create.h"
#include "src/graph/operand.h"

#include <math.h>
#include <weft/weft.h>

typedef struct random_bits {
    wf_array low, high;
} random_bits;

static random_bits draw(wf_context *context, wf_shape shape, uint64_t seed, uint64_t stream)
{
    const wf_array positions = wf_astype(create_positions(context, shape), WF_U64);
    /* One node each, so that a kernel sees that the halves share their rounds. */
    const wf_array upper = wf_full(context, WF_U64, WF_SHAPE(), wf_uint(stream));
    const wf_array key = wf_full(context, WF_U64, WF_SHAPE(), wf_uint(seed));
    return (random_bits){wf_philox_low(positions, key, upper),
                         wf_philox_high(positions, key, upper)};
}

static wf_array top_bits(wf_array bits, int count)
{
    return wf_bitwise_right_shift(bits, array_literal(wf_int(64 - count)));
}

static wf_array low_word(wf_array bits)
{
    return wf_bitwise_and(bits, array_literal(wf_int(UINT32_MAX)));
}

static wf_array scaled(wf_array x, double factor)
{
    return wf_mul(x, array_literal(wf_real(factor)));
}

/* Takes as many bits as the type holds exactly, so that nothing rounds up to 1. */
static wf_array fraction(wf_array bits, wf_dtype dtype)
{
    const int digits = dtype == WF_F64 ? 53 : dtype == WF_F32 ? 24 : dtype == WF_F16 ? 11 : 8;
    const wf_array whole = wf_astype(top_bits(bits, digits), dtype == WF_F64 ? WF_I64 : WF_I32);
    return scaled(wf_astype(whole, dtype), ldexp(1, -digits));
}

static wf_status settle_float(const char *caller, const wf_context *context, wf_dtype *dtype)
{
    TRY(create_settle_dtype(caller, context, WF_F64, dtype));
    if (!dtype_is_float(*dtype))
        return error_set(WF_ERROR_TYPE, "%s: needs a float type, not %s", caller,
                         wf_dtype_name(*dtype));
    return WF_OK;
}

wf_array wf_random_uniform(wf_context *context, wf_dtype dtype, wf_shape shape, uint64_t seed,
                           uint64_t stream)
{
    const wf_status status = settle_float("random_uniform", context, &dtype);
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(scope, fraction(draw(context, shape, seed, stream).low, dtype));
}

/* The Box-Muller transform. The radius takes more bits than float32 holds: the small values, which
 * make the tails, keep them all. */
wf_array wf_random_normal(wf_context *context, wf_dtype dtype, wf_shape shape, uint64_t seed,
                          uint64_t stream)
{
    const wf_status status = settle_float("random_normal", context, &dtype);
    if (status != WF_OK)
        return array_error(status);
    const wf_dtype working = dtype == WF_F64 ? WF_F64 : WF_F32;
    const wf_scope scope = wf_scope_begin();
    const random_bits bits = draw(context, shape, seed, stream);
    const wf_array odd = wf_bitwise_or(top_bits(bits.low, 63), array_literal(wf_int(1)));
    const wf_array above_zero = scaled(wf_astype(wf_astype(odd, WF_I64), working), 0x1p-63);
    const wf_array radius = wf_sqrt(scaled(wf_log(above_zero), -2));
    const wf_array angle = scaled(fraction(bits.high, working), 2 * M_PI);
    return wf_scope_return(scope, wf_astype(wf_mul(radius, wf_cos(angle)), dtype));
}

/* The upper 64 bits of a 128-bit product. */
static wf_array multiply_high(wf_array x, uint64_t factor)
{
    const wf_array x_low = low_word(x), x_high = top_bits(x, 32);
    const wf_array low = wf_uint(factor & UINT32_MAX), high = wf_uint(factor >> 32);
    const wf_array first = wf_add(wf_mul(x_high, low), top_bits(wf_mul(x_low, low), 32));
    const wf_array second = wf_add(wf_mul(x_low, high), low_word(first));
    return wf_add(wf_mul(x_high, high), wf_add(top_bits(first, 32), top_bits(second, 32)));
}

/* floor(count * bits / 2^128), where a count of 0 stands for 2^64. */
static wf_array choose_below(random_bits bits, uint64_t count)
{
    if (count == 0)
        return bits.high;
    const wf_array middle = wf_mul(bits.high, wf_uint(count));
    const wf_array carry = wf_less(wf_add(middle, multiply_high(bits.low, count)), middle);
    return wf_add(multiply_high(bits.high, count), carry);
}

static wf_status read_bound(wf_array bound, wf_dtype dtype, scalar *value)
{
    operand number;
    TRY(operand_acquire("random_integers", bound, &number));
    const bool is_whole =
        !number.array && (!dtype_is_float(number.dtype) || (number.flags & TAG_OVERSIZED));
    const wf_status status =
        is_whole ? operand_convert_number("random_integers", &number, dtype, value)
                 : error_set(WF_ERROR_TYPE, "random_integers: low and high must be whole numbers");
    operands_release(1, &number);
    return status;
}

static wf_status read_range(wf_array low, wf_array high, wf_dtype dtype, scalar *first,
                            scalar *last)
{
    if (!dtype_is_integer(dtype))
        return error_set(WF_ERROR_TYPE, "random_integers: needs an integer type, not %s",
                         wf_dtype_name(dtype));
    TRY(read_bound(low, dtype, first));
    int64_t is_empty = 0;
    if (wf_is_weak(high))
        TRY(wf_read_int(wf_less_equal(high, low), &is_empty));
    if (is_empty)
        return error_set(WF_ERROR_ARGUMENT, "random_integers: high must be above low");
    return read_bound(wf_is_weak(high) ? wf_sub(high, wf_int(1)) : high, dtype, last);
}

wf_array wf_random_integers(wf_context *context, wf_dtype dtype, wf_shape shape, wf_array low,
                            wf_array high, uint64_t seed, uint64_t stream)
{
    scalar first, last;
    wf_status status = create_settle_dtype("random_integers", context, WF_I64, &dtype);
    if (status == WF_OK)
        status = read_range(low, high, dtype, &first, &last);
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    const wf_array offset =
        choose_below(draw(context, shape, seed, stream), last.natural - first.natural + 1);
    return wf_scope_return(scope, wf_astype(wf_add(offset, wf_uint(first.natural)), dtype));
}
