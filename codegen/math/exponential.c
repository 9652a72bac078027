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

/* exp(x) / 2^n - 1 */
static term reduced_expm1(reduction parts)
{
    const term r = named("r", plus_tail(parts, parts.head));
    return multiply_add(multiply(r, r), polynomial(r, &exp_terms), r);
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

term write_exp(const term *arguments)
{
    const term x = arguments[0];
    const reduction parts = reduce(within_range(x), 2 * exponent_bias(x));
    return apply_scale((scaled){add(reduced_expm1(parts), 1), parts.exponent});
}

scaled precise_exp(pair x)
{
    const term held = within_range(x.high);
    const reduction parts = reduce(held, 2 * exponent_bias(held));
    const pair r = ordered_sum(parts.head, plus_tail(parts, choose(equal(held, x.high), x.low, 0)));
    const pair line = ordered_sum(number_like(held, 1), named("r", r.high));
    const term curve = multiply_add(multiply(r.high, r.high), polynomial(r.high, &exp_terms),
                                    multiply_add(r.low, line.high, line.low));
    return (scaled){add(line.high, curve), parts.exponent};
}

term write_exp2(const term *arguments)
{
    const double limit = by_type(arguments[0], 160, 1080);
    const term x = at_most(at_least(arguments[0], -limit), limit);
    const double shift = rounder(x) + 2 * exponent_bias(x);
    const term rounded = add(x, shift), r = named("r", subtract(x, subtract(rounded, shift)));
    return apply_scale((scaled){multiply_add(r, polynomial(r, &exp2_terms), 1), bits_of(rounded)});
}

term normal_exp2(term x)
{
    const double shift = rounder(x) + exponent_bias(x);
    const term rounded = add(x, shift), r = named("r", subtract(x, subtract(rounded, shift)));
    const term scale = from_exponent(bits_of(rounded));
    return multiply_add(multiply(r, scale), polynomial(r, &exp2_terms), scale);
}

/* Works on half the result, since 2^n itself may overflow. */
term write_expm1(const term *arguments)
{
    const term x = arguments[0];
    const reduction parts =
        reduce(at_most(at_least(x, -40), by_type(x, 89, 710)), exponent_bias(x) - 1);
    const term tail = multiply(parts.n, -coefficient(x, &ln2_parts, 1));
    const term r = named("r", add(parts.head, tail));
    const term curve = multiply_add(multiply(r, r), polynomial(r, &exp_terms), tail);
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
    const target *device = &x.code->description->device;
    term power;
    if (term_type(x) == WF_F32 && (device->features & TARGET_FAST_MATH)) {
        power = write_exp((const term[]){multiply(write_log(&size), y)});
    } else {
        const pair logarithm = precise_log(size), product = exact_product(logarithm.high, y);
        power = apply_scale(
            precise_exp((pair){product.high, multiply_add(logarithm.low, y, product.low)}));
    }
    const term result = variable("power", power);
    /* A base of 0 or infinity to the power 0, or 1 to a power that is not finite, gave NaN. */
    begin_rare(either(less_or_equal(x, 0), unequal(power, power)));
    assign(result, sign_power(power, x, y));
    end_block(x);
    return value_of(result);
}
