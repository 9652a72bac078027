/* The circular functions and their inverses. */
#include "codegen/math/coefficients.h"
#include "codegen/math/routines.h"

typedef enum circular { SINE, COSINE, TANGENT } circular;

/* A whole number of quarter turns, and a rest of at most pi/4 either way. */
typedef struct angle {
    term quarters; /* bits, of which the low two count */
    pair rest;
} angle;

/* Up to this size, three parts of pi/2 leave a rest with all its bits. */
static term is_huge(term size)
{
    return greater(size, by_type(size, 0x1p16, 0x1p26));
}

/* Only the tangent needs the low part of the rest. */
static angle reduce(term size, circular which)
{
    const double shift = rounder(size) + (which == COSINE);
    const term rounded = multiply_add(size, M_2_PI, shift),
               n = named("n", subtract(rounded, shift));
    term parts[3];
    for (int at = 0; at < 3; at++)
        parts[at] = number_like(size, -coefficient(size, &half_pi_parts, at));
    const term rough = cancel_product(size, n, parts[0]);
    if (which != TANGENT) {
        const term r = multiply_add(n, parts[2], cancel_product(rough, n, parts[1]));
        return (angle){bits_of(rounded), pair_of(named("r", r))};
    }
    const pair small = pair_multiply(pair_of(n), (pair){parts[1], parts[2]});
    return (angle){bits_of(rounded), pair_add(pair_of(rough), small)};
}

static term is_odd(term quarters)
{
    return unequal(both(quarters, 1), 0);
}

static term flip_in_lower_half(term value, term quarters)
{
    return flip_sign(value, shift_up(both(quarters, 2), by_type(value, 30, 62)));
}

/* The sine is r + r^3 P, and the cosine 1 + r^2 P. This gives P. */
static term series_rest(term square, circular which)
{
    return which == SINE ? polynomial(square, &sin_terms)
                         : multiply_add(square, polynomial(square, &cos_terms), -0.5);
}

static term sine_of(angle x)
{
    const term r = x.rest.high, square = named("square", multiply(r, r)), odd = is_odd(x.quarters);
    const term rest = choose(odd, series_rest(square, COSINE), series_rest(square, SINE));
    const term first = choose(odd, 1, r);
    return flip_in_lower_half(multiply_add(multiply(first, square), rest, first), x.quarters);
}

static pair precise_sine(pair r)
{
    const term square = named("square", multiply(r.high, r.high));
    return ordered_sum(r.high,
                       multiply_add(multiply(r.high, square), polynomial(square, &sin_terms),
                                    multiply(r.low, multiply_add(square, -0.5, 1))));
}

static pair precise_cosine(pair r)
{
    const pair square = exact_product(r.high, r.high);
    const pair first = ordered_sum(number_like(r.high, 1), multiply(square.high, -0.5));
    const term small = subtract(multiply_add(square.low, -0.5, first.low), multiply(r.high, r.low));
    return ordered_sum(first.high, multiply_add(multiply(square.high, square.high),
                                                polynomial(square.high, &cos_terms), small));
}

static term tangent_of(angle x)
{
    const pair sine = precise_sine(x.rest), cosine = precise_cosine(x.rest);
    const term odd = is_odd(x.quarters);
    return pair_round(
        pair_divide(pair_choose(odd, pair_negate(cosine), sine), pair_choose(odd, sine, cosine)));
}

pair sine_of_half_turns(term x)
{
    const term size = magnitude(subtract(x, nearest_whole(x))), is_far = greater(size, 0.25);
    const term quarters = multiply(choose(is_far, subtract(0.5, size), size), 2);
    const pair r = pair_multiply(pair_of(quarters), pair_constant(x, &half_pi_parts));
    return pair_choose(is_far, precise_cosine(r), precise_sine(r));
}

term write_angle_word(const term *arguments)
{
    return look_up(arguments[0], WF_U64, sizeof two_over_pi / sizeof *two_over_pi, two_over_pi);
}

/* 64 bits of the table, from bit number `first` on. */
static term angle_bits(term first)
{
    const term word = shift_down(first, 6), within = both(first, 63);
    const term next = call_routine(MATH_ANGLE_WORD, add(word, 1), term_plain(0));
    return either(shift_up(call_routine(MATH_ANGLE_WORD, word, term_plain(0)), within),
                  shift_down(shift_down(next, 1), subtract(63, within)));
}

static term upper_product(term first, term second)
{
    const term a = shift_down(first, 32), b = both(first, UINT32_MAX);
    const term c = shift_down(second, 32), d = both(second, UINT32_MAX);
    const term middle = add(multiply(a, d), shift_down(multiply(b, d), 32));
    const term crossed = add(multiply(b, c), both(middle, UINT32_MAX));
    return add(add(multiply(a, c), shift_down(middle, 32)), shift_down(crossed, 32));
}

/* Payne and Hanek's reduction: the significand times those bits of 2/pi that are neither whole
 * turns nor too small to matter. */
static angle reduce_huge(term size)
{
    const int fraction = fraction_bits(size);
    const double unit = ldexp(1, fraction);
    const term bits = converted(bits_of(at_least(size, 1)), WF_U64);
    const term significand = either(both(bits, unit - 1), unit);
    const term field = both(shift_down(bits, fraction), 2 * exponent_bias(size) + 1);
    const term first = subtract(add(field, 126), exponent_bias(size) + fraction);
    const term middle = angle_bits(add(first, 64));
    const term carried = upper_product(significand, angle_bits(add(first, 128)));
    const term bottom = add(multiply(significand, middle), carried);
    const term top =
        add(add(multiply(significand, angle_bits(first)), upper_product(significand, middle)),
            converted(less(bottom, carried), WF_U64));

    /* Past half a quarter, the rest is the complement, taken from the next quarter. */
    const term is_past = both(shift_down(top, 61), 1), mask = subtract(0, is_past);
    const term words[] = {differ(either(shift_up(top, 2), shift_down(bottom, 62)), mask),
                          differ(shift_up(bottom, 2), mask)};
    const int width = (int)by_type(size, 16, 32);
    pair sum = pair_of(number_like(size, 0));
    for (int end = width; end <= 4 * width; end += width) {
        const term digit =
            both(shift_down(words[(end - 1) / 64], (128 - end) % 64), ldexp(1, width) - 1);
        const term value = converted(converted(digit, WF_U32), term_type(size));
        const pair more = ordered_sum(sum.high, multiply(value, ldexp(1, -end)));
        sum = (pair){more.high, add(sum.low, more.low)};
    }
    sum = pair_multiply(sum, pair_constant(size, &half_pi_parts));
    return (angle){converted(add(shift_down(top, 62), is_past), term_type(bits_of(size))),
                   pair_scale(ordered_sum(sum.high, sum.low), choose(equal(is_past, 0), 1, -1))};
}

/* The second argument is SINE or COSINE. */
term write_huge_sine(const term *arguments)
{
    angle x = reduce_huge(arguments[0]);
    x.quarters = add(x.quarters, converted(arguments[1], term_type(x.quarters)));
    return choose(less(arguments[0], INFINITY), sine_of(x), NAN);
}

term write_huge_tangent(const term *arguments)
{
    return choose(less(arguments[0], INFINITY), tangent_of(reduce_huge(arguments[0])), NAN);
}

static term of_any_size(term size, circular which)
{
    const angle reduced = reduce(size, which);
    const term usual = which == TANGENT ? tangent_of(reduced) : sine_of(reduced);
    const term result = variable("reduced", usual), huge = is_huge(size);
    begin_rare(huge);
    const term careful = which == TANGENT
                             ? call_routine(MATH_HUGE_TANGENT, size, term_plain(0))
                             : call_routine(MATH_HUGE_SINE, size, number_like(size, which));
    assign(result, choose(huge, careful, usual));
    end_block(size);
    return value_of(result);
}

/* Small angles are common, and need no reduction and only one polynomial. Their bits are the same
 * either way. */
static term write_sine(term size, circular which)
{
    const term result = variable("result", size);
    begin_if(greater(size, 0.78));
    assign(result, of_any_size(size, which));
    ir_else(size.code);
    const term square = named("square", multiply(size, size)), rest = series_rest(square, which);
    assign(result, which == SINE ? multiply_add(multiply(size, square), rest, size)
                                 : multiply_add(square, rest, 1));
    end_block(size);
    return value_of(result);
}

term write_sin(const term *arguments)
{
    return flip_sign(write_sine(magnitude(arguments[0]), SINE), sign_bit(arguments[0]));
}

term write_cos(const term *arguments)
{
    return write_sine(magnitude(arguments[0]), COSINE);
}

term write_tan(const term *arguments)
{
    return flip_sign(of_any_size(magnitude(arguments[0]), TANGENT), sign_bit(arguments[0]));
}

/* eighths * pi/4 + t + t^3 P(t^2), for a whole number of eighths of a turn up to 4. */
static term eighths_plus(term eighths, term t, term square, const coefficients *terms)
{
    const pair whole = pair_scale(pair_constant(t, &quarter_pi_parts), eighths);
    const term small = multiply_add(multiply(t, square), polynomial(square, terms), whole.low);
    return add(whole.high, add(t, small));
}

/* Above 1/2, asin(x) = pi/2 - 2 asin(sqrt((1 - x) / 2)). This gives that root, or else x. */
static term folded(term size, term *square)
{
    const term is_far = greater(size, 0.5);
    *square = named("square", choose(is_far, multiply_add(size, -0.5, 0.5), multiply(size, size)));
    return choose(is_far, multiply(square_root(*square), -2), size);
}

term write_asin(const term *arguments)
{
    const term size = magnitude(arguments[0]);
    term square;
    const term t = folded(size, &square);
    return with_sign(eighths_plus(choose(greater(size, 0.5), 2, 0), t, square, &asin_terms),
                     arguments[0]);
}

term write_acos(const term *arguments)
{
    const term x = arguments[0], size = magnitude(x);
    term square;
    const term t = negate(flip_sign(folded(size, &square), sign_bit(x)));
    return eighths_plus(choose(greater(size, 0.5), choose(less(x, 0), 4, 0), 2), t, square,
                        &asin_terms);
}

/* The angle of a point in the first quadrant, mirrored to the second if `is_left`. Near the
 * diagonal it is measured from there. The larger size must be positive and not overflow twice. */
static term angle_of(term smaller, term larger, term is_steep, term is_left)
{
    const term is_near = greater(add(smaller, smaller), larger);
    const term ratio = divide(choose(is_near, subtract(smaller, larger), smaller),
                              choose(is_near, add(smaller, larger), larger));
    term eighths = choose(is_near, 1, choose(is_steep, 2, 0)), is_mirrored = is_steep;
    if (!is_plain(is_left)) {
        eighths = choose(is_left, subtract(4, eighths), eighths);
        is_mirrored = differ(is_steep, is_left);
    }
    return eighths_plus(eighths, choose(is_mirrored, negate(ratio), ratio),
                        named("square", multiply(ratio, ratio)), &atan_terms);
}

term write_atan(const term *arguments)
{
    const term size = magnitude(arguments[0]);
    const term turned =
        angle_of(at_most(size, 1), at_least(size, 1), greater(size, 1), term_plain(0));
    return with_sign(turned, arguments[0]);
}

term write_atan2(const term *arguments)
{
    const term y = magnitude(arguments[0]), x = magnitude(arguments[1]), is_steep = greater(y, x);
    const term smaller = variable("smaller", choose(is_steep, x, y));
    const term larger = variable("larger", choose(is_steep, y, x));
    const term total = add(x, y), is_zero = equal(total, 0), overflows = equal(total, INFINITY);
    begin_rare(either(is_zero, overflows));
    const term are_infinite = both(equal(x, INFINITY), equal(y, INFINITY));
    const term factor = choose(overflows, 0.25, 1);
    assign(smaller, choose(are_infinite, 1, multiply(value_of(smaller), factor)));
    assign(larger, choose(either(is_zero, are_infinite), 1, multiply(value_of(larger), factor)));
    end_block(x);
    const term is_left = unequal(sign_bit(arguments[1]), 0);
    return with_sign(angle_of(value_of(smaller), value_of(larger), is_steep, is_left),
                     arguments[0]);
}
