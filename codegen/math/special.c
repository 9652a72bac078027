/* The error functions and the gamma functions. */
#include "codegen/math/coefficients.h"
#include "codegen/math/routines.h"

/* erf(x) = 1 - exp(log(erfc(x))), and that logarithm is nearly a parabola. */
term write_erf(const term *arguments)
{
    const term size = at_most(magnitude(arguments[0]), by_type(arguments[0], 4, 6));
    const term slope = polynomial(size, &erf_terms);
    /* Two roundings of the logarithm would be one too many. */
    const pair logarithm = term_fuses(size)
                               ? (pair){multiply_add(size, slope, negate(size)), term_plain(0)}
                               : ordered_sum(negate(size), multiply(size, slope));
    return with_sign(normal_expm1(logarithm), arguments[0]);
}

term write_erfc(const term *arguments)
{
    const term x = arguments[0], size = at_most(magnitude(x), by_type(x, 10.125, 27.25));
    const term t = named("t", subtract(divide(size, add(size, 3)), 0.375)), one = number_like(x, 1);
    const pair ratio =
        pair_divide(ordered_sum(one, polynomial(t, &erfc_terms)), exact_sum(add(size, size), one));
    scaled tail = precise_exp(exact_product(negate(size), size));
    tail.fraction = multiply_add(tail.fraction, ratio.high, multiply(tail.fraction, ratio.low));
    const term result = apply_scale(tail);
    return choose(less(x, 0), subtract(2, result), result);
}

/* The last pole that has floats between it and the zeros of lgamma beside it, or nearly. */
static int last_pole(term like)
{
    return (coefficients_for(like, &lgamma_zeros).count / 2 + 3) / 2;
}

term write_lgamma_zero(const term *arguments)
{
    const coefficient_list zeros = coefficients_for(arguments[0], &lgamma_zeros);
    const int type = term_type(arguments[0]);
    uint64_t *bits = ARENA_NEW(arguments[0].code->scratch, uint64_t, zeros.count);
    for (int at = 0; at < zeros.count; at++)
        bits[at] = scalar_encode((wf_dtype)type, (scalar){.real = zeros.values[at]});
    return look_up(arguments[0], type, zeros.count, bits);
}

static pair log_of_size(pair x)
{
    const pair logarithm = precise_log(magnitude(x.high));
    return pair_add(logarithm, pair_of(divide(x.low, x.high)));
}

/* (lgamma(2 + d) - lgamma(2 + from)) / (d - from), by Horner's rule for both at once. */
static pair mean_slope(term d, pair from)
{
    const coefficient_list terms = coefficients_for(d, &lgamma_terms);
    term value = number_like(d, terms.values[terms.count - 1]), slope = value;
    for (int at = terms.count - 2; at >= 0; at--) {
        value = multiply_add(value, from.high, terms.values[at]);
        slope = multiply_add(slope, d, value);
    }
    pair precise_value = pair_of(value), precise_slope = pair_of(slope);
    for (int step = 0; step < 2; step++) {
        precise_value =
            pair_add(pair_multiply(precise_value, from),
                     pair_constant(d, step ? &lgamma_slope_parts : &lgamma_curve_parts));
        precise_slope = pair_add(pair_multiply(precise_slope, pair_of(d)), precise_value);
    }
    return precise_slope;
}

/* The logarithm of the size of gamma is `sum` plus or minus that of `factor`. */
typedef struct gamma_parts {
    pair sum, factor;
} gamma_parts;

/* Stirling's formula; and for a negative x, gamma(x) gamma(-x) = -pi / (x sin(pi x)). */
static void work_far(gamma_parts parts, term x)
{
    const term size = magnitude(x), inverse = divide(1, size);
    const pair logarithm = pair_add(precise_log(size), pair_of(number_like(x, -1)));
    const pair product = pair_multiply(ordered_sum(size, number_like(x, -0.5)), logarithm);
    pair small = pair_constant(x, &stirling_parts);
    small = ordered_sum(
        small.high,
        multiply_add(inverse, polynomial(multiply(inverse, inverse), &stirling_terms), small.low));
    pair_assign(parts.sum, pair_scale(pair_add(product, small), with_sign(1, x)));
    begin_if(less(x, 0));
    const pair ratio = pair_multiply(pair_of(size), pair_constant(x, &one_over_pi_parts));
    pair_assign(parts.factor, pair_multiply(ratio, sine_of_half_turns(x)));
    end_block(x);
}

/* gamma(x + 1) = x gamma(x) leads from x = n + d to 2 + d. */
static void work_near(gamma_parts parts, term n, term d)
{
    const term whole = variable("whole", at_most(n, 2));
    begin_loop(d);
    leave_unless(less(value_of(whole), at_least(n, 2)));
    pair_assign(parts.factor,
                pair_multiply(pair_value_of(parts.factor), exact_sum(value_of(whole), d)));
    assign(whole, add(value_of(whole), 1));
    end_block(d);
}

/* Where lgamma is 0 its terms cancel, and even pairs would lose every bit. So each is taken
 * relative to its value at the zero, which is `gap` away. */
static void work_from_zero(gamma_parts parts, term n, pair zero, pair gap)
{
    const term whole = variable("whole", n);
    const pair excess = pair_variable(pair_of(number_like(n, 0)));
    begin_loop(n);
    leave_unless(less(value_of(whole), 2));
    const pair ratio = pair_divide(gap, pair_add(pair_of(value_of(whole)), zero));
    const pair so_far = pair_value_of(excess);
    pair_assign(excess, pair_add(pair_add(so_far, ratio), pair_multiply(so_far, ratio)));
    assign(whole, add(value_of(whole), 1));
    end_block(n);
    pair_assign(parts.factor, pair_add(pair_of(number_like(n, 1)), pair_value_of(excess)));
}

/* For an x that is finite and no pole. Overflow gives NaN. */
static pair log_of_gamma(term x, bool minds_zeros)
{
    const pair nothing = pair_of(number_like(x, 0));
    const gamma_parts parts = {pair_variable(nothing), pair_variable(pair_of(number_like(x, 1)))};
    begin_if(less(magnitude(x), last_pole(x) + 0.5));
    const term n = named("n", nearest_whole(x)), d = named("d", subtract(x, n));
    const pair from = pair_variable(nothing), gap = pair_variable(pair_of(d));
    if (minds_zeros) {
        begin_if(less(x, -2));
        const term place = subtract(multiply(n, -4), choose(less(d, 0), 8, 10));
        pair_assign(from, (pair){call_routine(MATH_LGAMMA_ZERO, place, term_plain(0)),
                                 call_routine(MATH_LGAMMA_ZERO, add(place, 1), term_plain(0))});
        pair_assign(gap, pair_add(pair_of(d), pair_negate(pair_value_of(from))));
        work_from_zero(parts, n, pair_value_of(from), pair_value_of(gap));
        ir_else(x.code);
    }
    work_near(parts, n, d);
    if (minds_zeros)
        end_block(x);
    pair_assign(parts.sum, pair_multiply(mean_slope(d, pair_value_of(from)), pair_value_of(gap)));
    ir_else(x.code);
    work_far(parts, x);
    end_block(x);
    const pair logarithm = log_of_size(pair_value_of(parts.factor));
    return pair_add(pair_value_of(parts.sum), pair_scale(logarithm, choose(greater(x, 2), 1, -1)));
}

static term is_pole(term x)
{
    return both(less_or_equal(x, 0), equal(nearest_whole(x), x));
}

term write_lgamma(const term *arguments)
{
    const term x = arguments[0], result = log_of_gamma(x, true).high;
    const term is_infinite = either(is_pole(x), both(unequal(result, result), equal(x, x)));
    return choose(is_infinite, INFINITY, result);
}

term write_tgamma(const term *arguments)
{
    const term x = arguments[0];
    const term size = apply_scale(precise_exp(log_of_gamma(at_most(x, 200), false)));
    /* It is negative between -1 and 0, and in every second interval below. */
    const term halved = multiply(truncated(x), 0.5);
    const term is_negative = both(less(x, 0), equal(truncated(halved), halved));
    const term at_pole = choose(equal(x, 0), with_sign(INFINITY, x), NAN);
    return choose(is_pole(x), at_pole, choose(is_negative, negate(size), size));
}
