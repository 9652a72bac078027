/* hypot and fmod; and IEEE's exact operations, for targets that have only + - * and /. */
#include "codegen/math/routines.h"

term write_canonical(const term *arguments)
{
    return choose(unequal(arguments[0], arguments[0]), NAN, arguments[0]);
}

term write_abs(const term *arguments)
{
    return flip_sign(arguments[0], sign_bit(arguments[0]));
}

term write_copysign(const term *arguments)
{
    return flip_sign(magnitude(arguments[0]), sign_bit(arguments[1]));
}

term write_round(const term *arguments)
{
    const term x = arguments[0], size = magnitude(x);
    const double whole = ldexp(1, fraction_bits(x));
    return choose(less(size, whole), with_sign(subtract(add(size, whole), whole), x), x);
}

term write_floor(const term *arguments)
{
    const term nearest = nearest_whole(arguments[0]);
    return choose(greater(nearest, arguments[0]), subtract(nearest, 1), nearest);
}

term write_ceil(const term *arguments)
{
    return negate(write_floor((const term[]){negate(arguments[0])}));
}

term write_trunc(const term *arguments)
{
    return with_sign(write_floor((const term[]){magnitude(arguments[0])}), arguments[0]);
}

/* Bit by bit, with one to spare for rounding. A root is never halfway between two floats. */
term write_sqrt(const term *arguments)
{
    const term x = arguments[0], is_small = less(x, least_normal(x));
    const int fraction = fraction_bits(x);
    const double unit = ldexp(1, fraction);
    const term bits = bits_of(multiply(x, choose(is_small, 0x1p64, 1)));
    const term field = add(shift_down(bits, fraction), exponent_bias(x));
    const term rest =
        variable("rest", shift_up(either(both(bits, unit - 1), unit), add(both(field, 1), 1)));
    const term root = variable("root", number_like(bits, 0));
    const term bit = variable("bit", number_like(bits, 2 * unit));
    begin_loop(x);
    leave_unless(unequal(value_of(bit), 0));
    const term trial = add(shift_up(value_of(root), 1), value_of(bit));
    const term fits = named("fits", less_or_equal(trial, value_of(rest)));
    assign(rest, shift_up(choose(fits, subtract(value_of(rest), trial), value_of(rest)), 1));
    assign(root, choose(fits, add(value_of(root), value_of(bit)), value_of(root)));
    assign(bit, shift_down(value_of(bit), 1));
    end_block(x);
    const term result = from_bits(add(shift_down(add(value_of(root), 1), 1),
                                      shift_up(subtract(shift_down(field, 1), 1), fraction)));
    return choose(both(greater(x, 0), less(x, INFINITY)),
                  multiply(result, choose(is_small, 0x1p-32, 1)), choose(less(x, 0), NAN, x));
}

/* Boldo and Melquiond's sum of a float and a pair: the small parts are added with rounding to odd,
 * so that the sum of the two results is rounded correctly. */
static pair sum_of_three(term first, pair rest)
{
    const pair large = exact_sum(first, rest.high), small = exact_sum(large.low, rest.low);
    const term bits = bits_of(small.high);
    const term is_over = unequal(sign_bit(small.low), sign_bit(small.high));
    const term odd = either(subtract(bits, converted(is_over, term_type(bits))), 1);
    return exact_sum(large.high, choose(equal(small.low, 0), small.high, from_bits(odd)));
}

/* Veltkamp's split, whose halves are short enough for all four products to be exact. */
static pair signed_halves(term x)
{
    const term spread = multiply(x, by_type(x, 0x1p12 + 1, 0x1p27 + 1));
    const term high = subtract(spread, subtract(spread, x));
    return (pair){high, subtract(x, high)};
}

/* x * 2^n in steps that all go one way, so that only the last to change anything can round. */
static term scale_by(term x, term n)
{
    const double most = exponent_bias(x) - 1;
    for (int step = 0; step < 3; step++) {
        const term part = at_most(at_least(n, -most), most);
        x = multiply(x, power_of_two(part));
        n = subtract(n, part);
    }
    return x;
}

/* Works with a product near 1. An addend that is far smaller only has to keep its sign. */
term write_fma(const term *arguments)
{
    const term x = arguments[0], y = arguments[1], z = arguments[2];
    const int digits = fraction_bits(x) + 1;
    const split a = split_number(magnitude(x)), b = split_number(magnitude(y));
    const split c = split_number(magnitude(z));
    const term exponent = add(a.exponent, b.exponent), gap = subtract(c.exponent, exponent);
    const term first = flip_sign(with_sign(a.size, x), sign_bit(y));
    const term product = multiply(first, b.size);
    const pair p = signed_halves(first), q = signed_halves(b.size);
    term error = multiply_add(p.high, q.low, subtract(multiply(p.high, q.high), product));
    error = multiply_add(p.low, q.low, multiply_add(p.low, q.high, error));
    const term addend = multiply(with_sign(c.size, z), power_of_two(at_least(gap, -3 * digits)));
    const pair sum = sum_of_three(addend, (pair){product, error});

    /* A subnormal result is rounded in its own last place, by adding the least normal number. */
    const term least = power_of_two(
        at_most(at_least(subtract(1 - exponent_bias(x), exponent), -3 * digits), 2 * digits));
    const term shift = with_sign(least, sum.high);
    const term rounded =
        choose(less(magnitude(sum.high), least),
               with_sign(subtract(sum_of_three(shift, sum).high, shift), sum.high), sum.high);
    const term has_product = both(is_finite(exponent), unequal(z, 0));
    return choose(has_product, choose(less(gap, digits + 4), scale_by(rounded, exponent), z),
                  choose(is_finite(exponent), multiply(x, y), add(multiply(x, y), z)));
}

/* The remainder of two sizes whose quotient is below short_quotient. */
static term short_fmod(term x, term y)
{
    const term rest = cancel_product(x, negate(truncated(divide(x, y))), y);
    return choose(less(rest, 0), add(rest, y), rest);
}

static double short_quotient(term like)
{
    return ldexp(1, term_fuses(like) ? fraction_bits(like) : fraction_bits(like) / 2);
}

/* Takes off large multiples of the divisor, and then ever smaller ones. */
term write_long_fmod(const term *arguments)
{
    const term x = arguments[0], y = arguments[1];
    const term rest = variable("rest", x), multiple = variable("multiple", y);
    const double factor = short_quotient(x);
    const term is_ordinary = both(less(x, INFINITY), both(greater(y, 0), less(y, INFINITY)));
    begin_if(is_ordinary);
    begin_loop(x);
    const term larger = multiply(value_of(multiple), factor);
    leave_unless(less_or_equal(larger, x));
    assign(multiple, larger);
    end_block(x);
    begin_loop(x);
    assign(rest, short_fmod(value_of(rest), value_of(multiple)));
    leave_unless(greater(value_of(multiple), y));
    assign(multiple, multiply(value_of(multiple), 1 / factor));
    end_block(x);
    end_block(x);
    return choose(is_ordinary, value_of(rest), choose(less(x, y), x, NAN));
}

term write_fmod(const term *arguments)
{
    const term x = magnitude(arguments[0]), y = magnitude(arguments[1]);
    const term usual = short_fmod(x, y), rest = variable("rest", usual);
    const term is_long = either(greater_or_equal(x, multiply(y, short_quotient(x))),
                                opposite(less(usual, INFINITY)));
    begin_rare(is_long);
    assign(rest, choose(is_long, call_routine(MATH_LONG_FMOD, x, y), usual));
    end_block(x);
    return with_sign(value_of(rest), arguments[0]);
}

term write_hypot(const term *arguments)
{
    const term x = magnitude(arguments[0]), y = magnitude(arguments[1]);
    const term total = multiply_add(x, x, multiply(y, y)), usual = square_root(total);
    const term result = variable("result", usual);
    const term is_small = less(total, ldexp(least_normal(x), fraction_bits(x) + 2));
    const term is_extreme = either(is_small, opposite(less(total, INFINITY)));
    begin_rare(is_extreme);
    const double lift = by_type(x, 0x1p100, 0x1p700);
    const term factor = choose(is_small, lift, 1 / lift);
    const term a = multiply(x, factor), b = multiply(y, factor);
    const term careful = divide(square_root(multiply_add(a, a, multiply(b, b))), factor);
    const term is_infinite = either(equal(x, INFINITY), equal(y, INFINITY));
    assign(result, choose(is_infinite, INFINITY, choose(is_extreme, careful, usual)));
    end_block(x);
    return value_of(result);
}
