/* Closeness, NaN-aware choices, decimal rounding, covariances and differences. */
#include "src/ops/compose.h"
#include "src/ops/promote.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static wf_array isclose(const composition *call, wf_array x, wf_array y, wf_array relative,
                        wf_array absolute, bool equal_nan)
{
    if (!dtype_is_inexact(wf_dtype_of(y)))
        y = wf_is_weak(y) ? wf_mul(y, LITERAL_REAL(1))
                          : wf_astype(y, promote_default_float(call->context));
    const wf_array is_near =
        wf_less_equal(wf_abs(wf_sub(x, y)), wf_add(absolute, wf_mul(relative, wf_abs(y))));
    const wf_array is_close =
        wf_logical_or(wf_logical_and(is_near, wf_isfinite(y)), wf_equal(x, y));
    return equal_nan ? wf_logical_or(is_close, wf_logical_and(wf_isnan(x), wf_isnan(y))) : is_close;
}

wf_array wf_isclose(wf_array x, wf_array y, wf_array relative, wf_array absolute, bool equal_nan)
{
    const composition call = COMPOSE_BEGIN("isclose", x, y, relative, absolute);
    return COMPOSE_END(&call, isclose(&call, x, y, relative, absolute, equal_nan));
}

static wf_array all_of(wf_array truths)
{
    return wf_is_weak(truths) ? truths : wf_all(truths, WF_ALL_AXES, false);
}

wf_array wf_allclose(wf_array x, wf_array y, wf_array relative, wf_array absolute, bool equal_nan)
{
    const composition call = COMPOSE_BEGIN("allclose", x, y, relative, absolute);
    return COMPOSE_END(&call, all_of(isclose(&call, x, y, relative, absolute, equal_nan)));
}

/* `given` holds what replaces NaN, infinity and its negative. */
static wf_array nan_to_num(wf_array x, const wf_array given[3])
{
    const wf_dtype dtype = wf_dtype_of(x);
    if (dtype_is_complex(dtype))
        return wf_complex_from(nan_to_num(wf_real_part(x), given),
                               nan_to_num(wf_imag_part(x), given));
    if (!dtype_is_float(dtype))
        return array_temporary(x);
    const double largest = compose_float_limits(dtype).largest;
    const double defaults[3] = {0, largest, -largest};
    const wf_array tests[3] = {wf_isnan(x), wf_equal(x, LITERAL_REAL(INFINITY)),
                               wf_equal(x, LITERAL_REAL(-INFINITY))};
    for (int at = 0; at < 3; at++) {
        const wf_array number = wf_is_no_array(given[at]) ? LITERAL_REAL(defaults[at]) : given[at];
        x = wf_where(tests[at], wf_is_weak(number) ? number : wf_astype(number, dtype), x);
    }
    return x;
}

wf_array wf_nan_to_num(wf_array x, wf_array for_nan, wf_array for_positive, wf_array for_negative)
{
    const composition call = COMPOSE_BEGIN("nan_to_num", x);
    return COMPOSE_END(&call, nan_to_num(x, (wf_array[]){for_nan, for_positive, for_negative}));
}

static wf_array skip_nan(const composition *call, wf_array (*choose)(wf_array, wf_array),
                         wf_array x, wf_array y)
{
    if (!dtype_is_inexact(call->dtype))
        return choose(x, y);
    return wf_where(wf_isnan(y), x, wf_where(wf_isnan(x), y, choose(x, y)));
}

wf_array wf_fmin(wf_array x, wf_array y)
{
    const composition call = COMPOSE_BEGIN("fmin", x, y);
    return COMPOSE_END(&call, skip_nan(&call, wf_minimum, x, y));
}

wf_array wf_fmax(wf_array x, wf_array y)
{
    const composition call = COMPOSE_BEGIN("fmax", x, y);
    return COMPOSE_END(&call, skip_nan(&call, wf_maximum, x, y));
}

static wf_array round_to(wf_array x, int decimals)
{
    const wf_dtype dtype = wf_dtype_of(x);
    if (decimals == 0 || (decimals > 0 && !dtype_is_inexact(dtype)))
        return wf_round(x);
    if (dtype_is_complex(dtype))
        return wf_complex_from(round_to(wf_real_part(x), decimals),
                               round_to(wf_imag_part(x), decimals));
    const wf_array scale = wf_real(pow(10, fabs((double)decimals)));
    const wf_array rounded = decimals > 0 ? wf_div(wf_round(wf_mul(x, scale)), scale)
                                          : wf_mul(wf_round(wf_div(x, scale)), scale);
    if (dtype_is_float(dtype) || !wf_is_weak(x))
        return dtype_is_float(dtype) ? rounded : wf_astype(rounded, dtype);
    int64_t integer;
    const wf_status status = wf_read_int(rounded, &integer);
    return status == WF_OK ? wf_int(integer) : array_error(status);
}

wf_array wf_round_to(wf_array x, int decimals)
{
    const composition call = COMPOSE_BEGIN("round", x);
    return COMPOSE_END(&call, round_to(x, decimals));
}

/* Checks NumPy's fweights or aweights, and multiplies `*product` by them. */
static wf_status weigh(wf_array *product, wf_array weights, int64_t observations, wf_dtype dtype)
{
    if (wf_is_no_array(weights))
        return WF_OK;
    TRY(wf_check(weights));
    if (wf_rank(weights) != 1 || wf_size(weights) != observations)
        return error_set(WF_ERROR_SHAPE, "needs a vector of %" PRId64 " weights", observations);
    weights = wf_astype(weights, dtype);
    *product = wf_is_no_array(*product) ? weights : wf_mul(*product, weights);
    return WF_OK;
}

static wf_array total_of(wf_array array)
{
    return wf_sum(array, WF_AXES(-1), true);
}

static wf_array covariances(const composition *call, wf_array x, double correction,
                            wf_array frequencies, wf_array weights)
{
    if (wf_rank(x) != 1 && wf_rank(x) != 2)
        return compose_fail(WF_ERROR_SHAPE, "needs 1 or 2 axes, not %d", wf_rank(x));
    const wf_dtype real = promote_default_float(call->context);
    const int64_t observations = wf_extent(x, -1);
    wf_array each = WF_NO_ARRAY;
    wf_status status = weigh(&each, frequencies, observations, real);
    if (status == WF_OK)
        status = weigh(&each, weights, observations, real);
    if (status != WF_OK)
        return array_error(status);
    x = wf_astype(wf_rank(x) == 1 ? wf_expand_dims(x, WF_AXES(0)) : x,
                  dtype_is_complex(call->dtype) ? dtype_complex_of(real) : real);
    const bool is_even = wf_is_no_array(each);
    const wf_array total = is_even ? wf_real((double)observations) : total_of(each);
    const wf_array lost = wf_is_no_array(weights)
                              ? LITERAL_REAL(1)
                              : wf_div(total_of(wf_mul(each, wf_astype(weights, real))), total);
    const wf_array divisor = wf_sub(total, wf_mul(wf_real(correction), lost));
    x = wf_sub(x, wf_div(total_of(is_even ? x : wf_mul(x, each)), total));
    return wf_div(wf_matmul(x, wf_conj(wf_transpose(is_even ? x : wf_mul(x, each)))),
                  wf_maximum(divisor, LITERAL_REAL(0)));
}

wf_array wf_cov(wf_array variables, double correction, wf_array frequencies, wf_array weights)
{
    const composition call = COMPOSE_BEGIN("cov", variables);
    return COMPOSE_END(
        &call,
        wf_squeeze(covariances(&call, variables, correction, frequencies, weights), WF_ALL_AXES));
}

static wf_array correlations(wf_array matrix)
{
    const wf_array spread = wf_sqrt(wf_real_part(wf_diagonal(matrix, 0, 0, 1)));
    matrix = wf_div(wf_div(matrix, wf_expand_dims(spread, WF_AXES(1))), spread);
    const wf_array low = LITERAL_REAL(-1), high = LITERAL_REAL(1);
    const wf_array real = wf_clip(wf_real_part(matrix), low, high);
    return wf_squeeze(dtype_is_complex(wf_dtype_of(matrix))
                          ? wf_complex_from(real, wf_clip(wf_imag_part(matrix), low, high))
                          : real,
                      WF_ALL_AXES);
}

wf_array wf_corrcoef(wf_array variables)
{
    const composition call = COMPOSE_BEGIN("corrcoef", variables);
    return COMPOSE_END(&call,
                       correlations(covariances(&call, variables, 1, WF_NO_ARRAY, WF_NO_ARRAY)));
}

/* The distances between samples: one number, or an array that runs along the axis. */
static wf_array gaps_between(wf_array gaps, int axis, int64_t start, int64_t stop)
{
    return wf_rank(gaps) == 0 ? gaps : compose_range(gaps, axis, start, stop);
}

/* The slope at an end, from those of the interval there and of the one next to it. */
static wf_array end_slope(wf_array slopes, wf_array gaps, int axis, int64_t outer, int64_t inner,
                          int order)
{
    const wf_array slope = compose_range(slopes, axis, outer, outer + 1);
    if (order == 1)
        return slope;
    const wf_array gap = gaps_between(gaps, axis, outer, outer + 1);
    const wf_array share = wf_div(gap, wf_add(gap, gaps_between(gaps, axis, inner, inner + 1)));
    return wf_add(slope,
                  wf_mul(share, wf_sub(slope, compose_range(slopes, axis, inner, inner + 1))));
}

static wf_array inner_slopes(wf_array samples, wf_array slopes, wf_array gaps, int axis)
{
    if (wf_rank(gaps) == 0)
        return wf_div(
            wf_sub(compose_range(samples, axis, 2, WF_NONE), compose_range(samples, axis, 0, -2)),
            wf_add(gaps, gaps));
    const wf_array before = compose_range(gaps, axis, 0, -1);
    const wf_array after = compose_range(gaps, axis, 1, WF_NONE);
    return wf_div(wf_add(wf_mul(after, compose_range(slopes, axis, 0, -1)),
                         wf_mul(before, compose_range(slopes, axis, 1, WF_NONE))),
                  wf_add(before, after));
}

static wf_array gradient(const composition *call, wf_array samples, wf_array gaps, int axis,
                         int order)
{
    const wf_status status = axis_resolve("gradient", axis, wf_rank(samples), &axis);
    if (status != WF_OK)
        return array_error(status);
    const int64_t extent = wf_extent(samples, axis);
    if (order != 1 && order != 2)
        return compose_fail(WF_ERROR_ARGUMENT, "edge_order must be 1 or 2, not %d", order);
    if (extent <= order)
        return compose_fail(WF_ERROR_SHAPE, "axis %d needs at least %d elements", axis, order + 1);
    if (wf_rank(gaps) > 1 || (wf_rank(gaps) == 1 && wf_size(gaps) != extent))
        return compose_fail(WF_ERROR_SHAPE,
                            "the spacing must be a number, or a vector of %" PRId64 " coordinates",
                            extent);
    const wf_dtype real = promote_default_float(call->context);
    const wf_dtype dtype = dtype_is_inexact(wf_dtype_of(samples)) ? wf_dtype_of(samples) : real;
    if (wf_rank(gaps) == 1) {
        wf_shape along = wf_shape_of(samples);
        for (int at = 0; at < along.rank; at++)
            along.extents[at] = at == axis ? extent - 1 : 1;
        gaps = wf_reshape(
            wf_diff(dtype_is_inexact(wf_dtype_of(gaps)) ? gaps : wf_astype(gaps, real), 0, 1),
            along);
    }
    if (!wf_is_weak(gaps))
        gaps = wf_astype(gaps, dtype_real_of(dtype));
    samples = wf_astype(samples, dtype);
    const wf_array slopes = wf_div(wf_diff(samples, axis, 1), gaps);
    return WF_CONCAT(axis, end_slope(slopes, gaps, axis, 0, 1, order),
                     inner_slopes(samples, slopes, gaps, axis),
                     end_slope(slopes, gaps, axis, extent - 2, extent - 3, order));
}

wf_array wf_gradient(wf_array samples, wf_array spacing, int axis, int edge_order)
{
    const composition call = COMPOSE_BEGIN_ARRAYS("gradient", samples, spacing);
    return COMPOSE_END(&call, gradient(&call, samples, spacing, axis, edge_order));
}
