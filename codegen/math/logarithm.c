/* The logarithms, the inverse hyperbolic functions, and cbrt. */
#include "codegen/math/coefficients.h"
#include "codegen/math/routines.h"

static uint64_t bits_of_number(term like, double number)
{
    return scalar_encode((wf_dtype)term_type(like), (scalar){.real = number});
}

split split_number(term x)
{
    /* Or-ing a small integer into this float's bits adds it to the float. */
    const double whole = ldexp(1, fraction_bits(x)), lift = 2 * whole;
    const term normal = variable("normal", x);
    const term offset = variable("offset", number_like(x, -whole - exponent_bias(x)));
    const term is_small = less(x, least_normal(x));
    begin_rare(either(is_small, opposite(less(x, INFINITY))));
    assign(normal, choose(is_small, multiply(x, lift), x));
    const term finite_offset = add(choose(is_small, -log2(lift), 0), value_of(offset));
    assign(offset, choose(greater(x, 0), choose(less(x, INFINITY), finite_offset, x),
                          choose(equal(x, 0), -INFINITY, NAN)));
    end_block(x);

    const term bits = bits_of(value_of(normal));
    const uint64_t least = bits_of_number(x, M_SQRT1_2);
    const term raised = add(bits, bits_like(bits, bits_of_number(x, 1) - least));
    const term field =
        either(shift_down(raised, fraction_bits(x)), bits_like(bits, bits_of_number(x, whole)));
    return (split){named("size", from_bits(add(both(raised, whole - 1), bits_like(bits, least)))),
                   named("exponent", add(from_bits(field), value_of(offset)))};
}

term power_of_two(term n)
{
    return from_bits(shift_up(bits_of(add(n, rounder(n) + exponent_bias(n))), fraction_bits(n)));
}

/* log(1 + f) = 2 atanh(s), where s = f / (2 + f). It is f less a small part, which this gives. */
static term log_shortfall(term f)
{
    const term s = named("s", divide(f, add(f, 2))), square = named("square", multiply(s, s));
    return multiply(s, multiply_add(negate(square), polynomial(square, &log_terms), f));
}

/* log(size * 2^exponent) + addend, for a small addend, which may be a plain 0. */
static term log_plus(split x, term addend)
{
    const term f = named("f", subtract(x.size, 1));
    term small = multiply_add(x.exponent, coefficient(f, &ln2_parts, 1), negate(log_shortfall(f)));
    small = is_plain(addend) ? small : add(small, addend);
    return multiply_add(x.exponent, coefficient(f, &ln2_parts, 0), add(f, small));
}

term write_log(const term *arguments)
{
    return log_plus(split_number(arguments[0]), term_plain(0));
}

/* The logarithm of a size, times a constant. */
static pair scaled_log(term size, const coefficients *factor)
{
    const term f = named("f", subtract(size, 1));
    return pair_multiply(ordered_sum(f, negate(log_shortfall(f))), pair_constant(f, factor));
}

static term add_exponent(split x, term high, term low, pair rest)
{
    const pair sum = ordered_sum(high, rest.high);
    return choose(is_finite(x.exponent), add(sum.high, add(sum.low, add(low, rest.low))),
                  x.exponent);
}

term write_log2(const term *arguments)
{
    const split x = split_number(arguments[0]);
    return add_exponent(x, x.exponent, number_like(x.size, 0), scaled_log(x.size, &log2_e_parts));
}

term write_log10(const term *arguments)
{
    const split x = split_number(arguments[0]);
    const pair whole = pair_scale(pair_constant(x.size, &log10_2_parts), x.exponent);
    return add_exponent(x, whole.high, whole.low, scaled_log(x.size, &log10_e_parts));
}

/* first * second + addend, where the addend is 0 or the larger. */
static pair product_plus(term first, term second, term addend)
{
    const term high = multiply_add(first, second, addend);
    return (pair){high, cancel_product(subtract(addend, high), first, second)};
}

/* The series is s (2 + s^2 (2/3 + ...)), and the last three steps of Horner's rule keep pairs. */
pair precise_log(term x)
{
    const split parts = split_number(x);
    const term f = named("f", subtract(parts.size, 1)), s = named("s", divide(f, add(f, 2)));
    const pair square = exact_product(s, s), two_thirds = pair_constant(x, &two_thirds_parts);
    const pair inner =
        product_plus(square.high, polynomial(square.high, &precise_log_terms), two_thirds.high);
    const pair outer = product_plus(square.high, inner.high, number_like(x, 2));
    const pair sum =
        product_plus(s, outer.high, multiply(parts.exponent, coefficient(x, &ln2_parts, 0)));
    const term outer_low = add(outer.low, multiply_add(square.high, add(inner.low, two_thirds.low),
                                                       multiply(square.low, inner.high)));
    /* The division's remainder adds to the logarithm, over 1 + s. */
    const term remainder = cancel_product(multiply_add(s, -2, f), negate(s), f);
    const term share = multiply_add(square.high, subtract(1, s), subtract(1, s));
    const term small =
        multiply_add(remainder, share, multiply(parts.exponent, coefficient(x, &ln2_parts, 1)));
    return (pair){sum.high, add(sum.low, multiply_add(s, outer_low, small))};
}

/* log(x * 2^doublings), where `doublings` may be a plain 0. */
static term log_of_pair(pair x, term doublings)
{
    split parts = split_number(x.high);
    const term excess = choose(is_finite(parts.exponent), divide(x.low, x.high), 0);
    parts.exponent = is_plain(doublings) ? parts.exponent : add(parts.exponent, doublings);
    return log_plus(parts, excess);
}

term write_log1p(const term *arguments)
{
    const term x = arguments[0];
    return choose(equal(x, 0), x, log_of_pair(exact_sum(x, number_like(x, 1)), term_plain(0)));
}

/* log(x + sqrt(x^2 + addend)), which for a large x is log(2x). */
static term log_of_root_sum(term x, double addend)
{
    const pair square = pair_add(exact_product(x, x), pair_of(number_like(x, addend)));
    const pair sum = pair_add(pair_square_root(square), pair_of(x));
    const term is_large = greater(x, 0x1p28);
    return log_of_pair(pair_choose(is_large, pair_of(x), sum), choose(is_large, 1, 0));
}

/* Below this size, asinh and atanh round to their argument. */
static term unless_tiny(term x, term size_of_result)
{
    return choose(less(magnitude(x), by_type(x, 0x1p-12, 0x1p-27)), x,
                  with_sign(size_of_result, x));
}

term write_asinh(const term *arguments)
{
    return unless_tiny(arguments[0], log_of_root_sum(magnitude(arguments[0]), 1));
}

term write_acosh(const term *arguments)
{
    const term x = arguments[0];
    return choose(greater(x, 1), log_of_root_sum(x, -1), choose(equal(x, 1), 0, NAN));
}

term write_atanh(const term *arguments)
{
    const term size = magnitude(arguments[0]), one = number_like(size, 1);
    const pair ratio = pair_divide(ordered_sum(one, size), ordered_sum(one, negate(size)));
    return unless_tiny(arguments[0], multiply(log_of_pair(ratio, term_plain(0)), 0.5));
}

/* Newton's method, on what is left when the exponent is made a multiple of 3. */
term write_cbrt(const term *arguments)
{
    const term x = arguments[0];
    const split parts = split_number(magnitude(x));
    const term third = subtract(multiply_add(parts.exponent, 1.0 / 3, rounder(x)), rounder(x));
    const term t = multiply(parts.size, power_of_two(multiply_add(third, -3, parts.exponent)));
    term root = polynomial(t, &cbrt_terms);
    for (int step = 0; step < (int)by_type(x, 1, 2); step++)
        root = multiply_add(subtract(divide(t, multiply(root, root)), root), 1.0 / 3, root);
    const pair square = exact_product(root, root);
    const term rest =
        multiply_add(square.low, negate(root), cancel_product(t, square.high, negate(root)));
    root = add(root, divide(rest, multiply(square.high, 3)));
    return choose(is_finite(parts.exponent), with_sign(multiply(root, power_of_two(third)), x), x);
}
