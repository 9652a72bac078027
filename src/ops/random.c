/* Distributions, from one block of Philox for each element. */
#include "src/ops/random.h"

#include "src/graph/array.h"
#include "src/graph/operand.h"
#include "src/graph/shape.h"
#include "src/ops/create.h"

#include <math.h>
#include <weft/weft.h>

typedef struct random_bits {
    wf_array low, high;
} random_bits;

static random_bits draw(wf_context *context, wf_shape shape, random_key key)
{
    const wf_array positions = wf_astype(create_positions(context, shape), WF_U64);
    /* One node each, so that a kernel sees that the halves share their rounds. */
    const wf_array upper = wf_full(context, WF_U64, WF_SHAPE(), key.stream);
    const wf_array seed = wf_full(context, WF_U64, WF_SHAPE(), key.seed);
    return (random_bits){wf_philox_low(positions, seed, upper),
                         wf_philox_high(positions, seed, upper)};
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

wf_array random_uniform(wf_context *context, wf_dtype dtype, wf_shape shape, random_key key)
{
    const wf_status status = settle_float("random_uniform", context, &dtype);
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(scope, fraction(draw(context, shape, key).low, dtype));
}

/* The Box-Muller transform. The radius takes more bits than float32 holds: the small values, which
 * make the tails, keep them all. */
wf_array random_normal(wf_context *context, wf_dtype dtype, wf_shape shape, random_key key)
{
    const wf_status status = settle_float("random_normal", context, &dtype);
    if (status != WF_OK)
        return array_error(status);
    const wf_dtype working = dtype == WF_F64 ? WF_F64 : WF_F32;
    const wf_scope scope = wf_scope_begin();
    const random_bits bits = draw(context, shape, key);
    const wf_array odd = wf_bitwise_or(top_bits(bits.low, 63), array_literal(wf_int(1)));
    const wf_array above_zero = scaled(wf_astype(wf_astype(odd, WF_I64), working), 0x1p-63);
    const wf_array radius = wf_sqrt(scaled(wf_log(above_zero), -2));
    const wf_array angle = scaled(fraction(bits.high, working), 2 * M_PI);
    return wf_scope_return(scope, wf_astype(wf_mul(radius, wf_cos(angle)), dtype));
}

wf_status random_check_shape(wf_array parameter, wf_shape shape)
{
    TRY(wf_check(parameter));
    TRY(rank_check(shape.rank));
    const wf_shape own = wf_shape_of(parameter);
    wf_shape both = shape;
    if (!shape_broadcast(&both, (int)own.rank, own.extents) || !shape_equal(&both, &shape))
        return error_set(WF_ERROR_SHAPE, "a parameter of shape %s does not fit the size %s",
                         SHAPE_TEXT(own.rank, own.extents), SHAPE_TEXT(shape.rank, shape.extents));
    return WF_OK;
}

/* Half of a parameter, as a float that is at least as wide as float32 and as the draws. */
static wf_array half_of(wf_array parameter, wf_array draws)
{
    const wf_dtype working = dtype_working(wf_dtype_of(draws));
    return wf_is_weak(parameter)
               ? scaled(parameter, 0.5)
               : wf_mul(parameter, wf_astype(array_literal(wf_real(0.5)), working));
}

/* offset + scale * draws, worked in halves so that no step overflows unless the result does. */
static wf_array from_halves(wf_array half_offset, wf_array half_scale, wf_array draws)
{
    const wf_dtype dtype = wf_dtype_of(draws);
    const wf_array spread = wf_mul(half_scale, wf_astype(draws, dtype_working(dtype)));
    return wf_astype(scaled(wf_add(half_offset, spread), 2), dtype);
}

/* The plain formula, in the operands' own types, gives the bits wherever it does not overflow. */
wf_array random_around(wf_array standard, wf_array mean, wf_array deviation)
{
    if (wf_check(standard) != WF_OK)
        return standard;
    const wf_array plain =
        wf_astype(wf_add(mean, wf_mul(deviation, standard)), wf_dtype_of(standard));
    return wf_where(wf_isfinite(plain), plain,
                    from_halves(half_of(mean, standard), half_of(deviation, standard), standard));
}

/* The width of a range of integers can also wrap, or not be formed at all, as for 300 less an int8.
 */
static wf_array stretch(wf_array fractions, wf_array low, wf_array high)
{
    const wf_array half_low = half_of(low, fractions);
    const wf_array safe =
        from_halves(half_low, wf_sub(half_of(high, fractions), half_low), fractions);
    const wf_array width = wf_sub(high, low);
    if (wf_check(width) == WF_ERROR_TYPE)
        return safe;
    const wf_array plain = wf_astype(wf_add(low, wf_mul(width, fractions)), wf_dtype_of(fractions));
    const wf_array has_sign =
        wf_equal(wf_less(width, array_literal(wf_int(0))), wf_less(high, low));
    return wf_where(wf_logical_and(wf_isfinite(plain), has_sign), plain, safe);
}

/* Rounding can take a value to `high` or past it, and below a `low` that its type does not hold. */
wf_array random_between(wf_array fractions, wf_array low, wf_array high)
{
    if (wf_check(fractions) != WF_OK)
        return fractions;
    const wf_dtype dtype = wf_dtype_of(fractions);
    const wf_array infinity = array_literal(wf_real(INFINITY));
    wf_array least = wf_astype(low, dtype), most = wf_astype(high, dtype);
    least = wf_where(wf_less(least, low), wf_nextafter(least, infinity), least);
    most = wf_where(wf_less(most, high), most, wf_nextafter(most, wf_negative(infinity)));
    const wf_array values = stretch(fractions, low, high);
    const wf_array below = wf_where(wf_greater(values, most), most, values);
    return wf_where(wf_less(low, high), wf_where(wf_less(below, least), least, below), values);
}

/* The upper 64 bits of a 128-bit product. */
static wf_array multiply_high(wf_array x, wf_array factor)
{
    const wf_array x_low = low_word(x), x_high = top_bits(x, 32);
    const wf_array low = low_word(factor), high = top_bits(factor, 32);
    const wf_array first = wf_add(wf_mul(x_high, low), top_bits(wf_mul(x_low, low), 32));
    const wf_array second = wf_add(wf_mul(x_low, high), low_word(first));
    return wf_add(wf_mul(x_high, high), wf_add(top_bits(first, 32), top_bits(second, 32)));
}

/* floor(count * bits / 2^128), where a count of 0 stands for 2^64. */
static wf_array choose_below(random_bits bits, wf_array count)
{
    const wf_array middle = wf_mul(bits.high, count);
    const wf_array carry = wf_less(wf_add(middle, multiply_high(bits.low, count)), middle);
    return create_choose(wf_equal(count, array_literal(wf_int(0))), bits.high,
                         wf_add(multiply_high(bits.high, count), carry));
}

static wf_array lowest_of(wf_dtype dtype)
{
    return wf_int(dtype == WF_BOOL ? 0 : dtype_lowest(dtype));
}

static wf_array highest_of(wf_dtype dtype)
{
    return wf_uint(dtype == WF_BOOL ? 1 : dtype_highest(dtype));
}

static wf_status check_whole(wf_array bound)
{
    operand found;
    TRY(operand_acquire("random_integers", bound, &found));
    operands_release(1, &found);
    if (dtype_is_inexact(found.dtype) && !(found.flags & TAG_OVERSIZED))
        return error_set(WF_ERROR_TYPE, "low and high must be whole numbers, not %s",
                         wf_dtype_name(found.dtype));
    return WF_OK;
}

wf_status random_check_bounds(wf_dtype dtype, wf_array low, wf_array high)
{
    if (dtype_is_inexact(dtype))
        return error_set(WF_ERROR_TYPE, "needs an integer type, not %s", wf_dtype_name(dtype));
    TRY(check_whole(low));
    TRY(check_whole(high));
    if (tag_kind_of(low) == TAG_NUMBER && tag_kind_of(high) == TAG_NUMBER &&
        !create_is_below(low, high))
        return error_set(WF_ERROR_ARGUMENT, "high must be above low");
    const wf_array lowest = lowest_of(dtype), beyond = wf_add(highest_of(dtype), wf_int(1));
    const bool low_fits = !create_is_below(low, lowest) && !create_is_below(highest_of(dtype), low);
    if (!low_fits || create_is_below(beyond, high))
        return error_set(WF_ERROR_TYPE, "%s does not fit in %s", low_fits ? "high - 1" : "low",
                         wf_dtype_name(dtype));
    return WF_OK;
}

/* A bound within the result's type, as a uint64. A number is no literal afterwards, so that every
 * range shares one kernel. */
static wf_array as_word(wf_array bound, wf_dtype dtype)
{
    const wf_array word = wf_astype(wf_clip(bound, lowest_of(dtype), highest_of(dtype)), WF_U64);
    return tag_kind_of(word) == TAG_NUMBER ? number_make(WF_U64, 0, (scalar){.natural = word.bits})
                                           : word;
}

static wf_status check_integers(wf_dtype dtype, wf_shape shape, wf_array low, wf_array high)
{
    TRY(random_check_bounds(dtype, low, high));
    TRY(random_check_shape(low, shape));
    return random_check_shape(high, shape);
}

wf_array random_integers(wf_context *context, wf_dtype dtype, wf_shape shape, wf_array low,
                         wf_array high, random_key key)
{
    if (tag_kind_of(low) == TAG_ERROR || tag_kind_of(high) == TAG_ERROR)
        return tag_kind_of(low) == TAG_ERROR ? low : high;
    wf_status status = create_settle_dtype("random_integers", context, WF_I64, &dtype);
    if (status == WF_OK && (status = check_integers(dtype, shape, low, high)) != WF_OK)
        error_format("random_integers: %s", wf_last_error());
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    const wf_array one = array_literal(wf_int(1));
    const wf_array first = as_word(low, dtype), last = as_word(wf_sub(high, one), dtype);
    const wf_array count = wf_where(wf_less(low, high), wf_add(wf_sub(last, first), one), one);
    const wf_array offset = choose_below(draw(context, shape, key), count);
    return wf_scope_return(scope, wf_astype(wf_add(offset, first), dtype));
}

wf_array wf_random_uniform(wf_context *context, wf_dtype dtype, wf_shape shape, uint64_t seed,
                           uint64_t stream)
{
    return random_uniform(context, dtype, shape, (random_key){wf_uint(seed), wf_uint(stream)});
}

wf_array wf_random_normal(wf_context *context, wf_dtype dtype, wf_shape shape, uint64_t seed,
                          uint64_t stream)
{
    return random_normal(context, dtype, shape, (random_key){wf_uint(seed), wf_uint(stream)});
}

wf_array wf_random_integers(wf_context *context, wf_dtype dtype, wf_shape shape, wf_array low,
                            wf_array high, uint64_t seed, uint64_t stream)
{
    return random_integers(context, dtype, shape, low, high,
                           (random_key){wf_uint(seed), wf_uint(stream)});
}
