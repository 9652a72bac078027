/* The exponentials, the hyperbolic functions, and pow. */
#include "codegen/math/coefficients.h"
#include "codegen/math/routines.h"

/* x = n ln(2) + head + tail, exactly but for the tail's rounding. */
typedef struct reduction {
    term n, head;
    term exponent; /* bits, of which the low ones are n plus the offset */
} reduction;

static reduction reduce(term x, int offset)
{
    const double shift = rounder(x) + offset;
    const term rounded = multiply_add(x, M_LOG2E, shift), n = named("n", subtract(rounded, shift));
    return (reduction){n, multiply_add(n, -coefficient(x, &ln2_parts, 0), x), bits_of(rounded)};
}

static term plus_tail(reduction parts, term addend)
{
    return multiply_add(parts.n, -coefficient(addend, &ln2_parts, 1), addend);
}

/* exp(r) - 1 - r + addend */
static term curve_plus(term r, term addend)
{
    return multiply_add(multiply(r, r), polynomial(r, &exp_terms), addend);
}

/* exp(x) / 2^n - 1 */
static term reduced_expm1(reduction parts)
{
    const term r = named("r", plus_tail(parts, parts.head));
    return curve_plus(r, r);
}

static term from_exponent(term biased)
{
    return from_bits(shift_up(biased, fraction_bits(biased)));
}

/* Two steps, so that overflow and subnormal results come out of the last multiplication. */
term apply_scale(scaled x)
{
    const term first = shift_down(x.exponent, 1);
    return multiply(multiply(x.fraction, from_exponent(first)),
                    from_exponent(subtract(x.exponent, first)));
}

/* Far enough each way for a result of 0 or infinity. */
static term within_range(term x)
{
    return at_most(at_least(x, by_type(x, -110, -750)), by_type(x, 110, 750));
}

static scaled plain_exp(term x)
{
    const reduction parts = reduce(x, 2 * exponent_bias(x));
    return (scaled){add(reduced_expm1(parts), 1), parts.exponent};
}

term write_exp(const term *arguments)
{
    return apply_scale(plain_exp(within_range(arguments[0])));
}

/* For an x that is within range. */
static scaled exp_of_pair(pair x)
{
    const reduction parts = reduce(x.high, 2 * exponent_bias(x.high));
    const term tail = plus_tail(parts, x.low), r = named("r", add(parts.head, tail));
    const pair line = ordered_sum(number_like(r, 1), parts.head);
    const term curve = curve_plus(r, add(line.low, tail));
    return (scaled){add(line.high, curve), parts.exponent};
}

scaled precise_exp(pair x)
{
    const term held = within_range(x.high);
    return exp_of_pair((pair){held, choose(equal(held, x.high), x.low, 0)});
}

term write_exp2(const term *arguments)
{
    const double limit = by_type(arguments[0], 160, 1080);
    const term x = at_most(at_least(arguments[0], -limit), limit);
    const double shift = rounder(x) + 2 * exponent_bias(x);
    const term rounded = add(x, shift), r = named("r", subtract(x, subtract(rounded, shift)));
    return apply_scale((scaled){multiply_add(r, polynomial(r, &exp2_terms), 1), bits_of(rounded)});
}

term normal_expm1(pair x)
{
    const reduction parts = reduce(x.high, exponent_bias(x.high));
    const term scale = from_exponent(parts.exponent);
    if (is_plain(x.low))
        return multiply_add(reduced_expm1(parts), scale, subtract(scale, 1));
    const term tail = plus_tail(parts, x.low), r = named("r", add(parts.head, tail));
    const term curve = curve_plus(r, tail);
    return multiply_add(add(parts.head, curve), scale, subtract(scale, 1));
}

/* Works on half the result, since 2^n itself may overflow. */
term write_expm1(const term *arguments)
{
    const term x = arguments[0];
    const reduction parts =
        reduce(at_most(at_least(x, -40), by_type(x, 89, 710)), exponent_bias(x) - 1);
    const term tail = multiply(parts.n, -coefficient(x, &ln2_parts, 1));
    const term r = named("r", add(parts.head, tail));
    const term curve = curve_plus(r, tail);
    const term scale = from_exponent(parts.exponent);
    const pair line = ordered_sum(subtract(scale, 0.5), multiply(parts.head, scale));
    const term halved = add(line.high, multiply_add(curve, scale, line.low));
    return choose(less(magnitude(x), 0x1p-60), x, add(halved, halved));
}

static term half_of_exp(term size)
{
    const reduction parts =
        reduce(at_most(size, by_type(size, 110, 750)), 2 * exponent_bias(size) - 1);
    return apply_scale((scaled){add(reduced_expm1(parts), 1), parts.exponent});
}

term write_sinh(const term *arguments)
{
    const term size = magnitude(arguments[0]), rising = half_of_exp(size);
    const term result = choose(less(size, 1), odd_polynomial(size, &sinh_terms),
                               subtract(rising, divide(0.25, rising)));
    return with_sign(result, arguments[0]);
}

term write_cosh(const term *arguments)
{
    const term rising = half_of_exp(magnitude(arguments[0]));
    return add(rising, divide(0.25, rising));
}

/* Away from 0, it is 1 - 2 / (exp(2x) + 1). */
term write_tanh(const term *arguments)
{
    const term size = at_most(magnitude(arguments[0]), 20);
    const reduction parts = reduce(add(size, size), exponent_bias(size));
    const term scale = from_exponent(parts.exponent);
    const term far =
        subtract(1, divide(2, multiply_add(reduced_expm1(parts), scale, add(scale, 1))));
    return flip_sign(choose(less(size, 0.625), odd_polynomial(size, &tanh_terms), far),
                     sign_bit(arguments[0]));
}

/* The power of a size, made that of a signed base, with C's rules for zeros and infinities. */
static term sign_power(term power, term x, term y)
{
    const term is_whole = equal(truncated(y), y), halved = multiply(y, 0.5);
    const term is_odd = both(is_whole, unequal(truncated(halved), halved));
    const term has_no_root = both(both(less(x, 0), greater(x, -INFINITY)), opposite(is_whole));
    const term is_one =
        either(either(equal(y, 0), equal(x, 1)), both(equal(x, -1), equal(magnitude(y), INFINITY)));
    return choose(is_one, 1, choose(has_no_root, NAN, choose(is_odd, with_sign(power, x), power)));
}

term write_pow(const term *arguments)
{
    const term x = arguments[0], y = arguments[1], size = magnitude(x);
    const bool is_rough =
        term_type(x) == WF_F32 && (x.code->description->device.features & TARGET_FAST_MATH);
    const pair logarithm = is_rough ? pair_of(write_log(&size)) : precise_log(size);
    const pair product = exact_product(logarithm.high, y);
    const scaled power =
        is_rough ? plain_exp(product.high)
                 : exp_of_pair((pair){product.high, multiply_add(logarithm.low, y, product.low)});
    const term scale = from_exponent(subtract(power.exponent, exponent_bias(x)));
    const term result = variable("power", multiply(power.fraction, scale));
    const term is_normal = less(magnitude(product.high), by_type(x, 87, 708));
    begin_rare(either(less_or_equal(x, 0), opposite(is_normal)));
    const term held = within_range(product.high);
    const term beyond = choose(less(held, 0), 0, multiply(held, INFINITY));
    assign(result, sign_power(choose(equal(held, product.high), apply_scale(power), beyond), x, y));
    end_block(x);
    return value_of(result);
}
