/* Medians and quantiles: two order statistics of each row, and a value between them. */
#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/shape.h"
#include "src/ops/order.h"
#include "src/ops/promote.h"

#include <math.h>
#include <weft/weft.h>

typedef struct request {
    const char *caller;
    wf_array q;
    wf_quantile_method method;
    bool is_median, skips_nan;
} request;

/* The elements on either side of a quantile, and how far it is from the lower to the upper. */
typedef struct bracket {
    wf_array lower, upper, fraction;
} bracket;

/* Makes the reduced axes one, at the end. `kept` is the array's shape with 1 for each of them. */
static wf_status gather_rows(const char *caller, wf_array array, const wf_axes *axes,
                             wf_array *rows, wf_shape *kept)
{
    uint32_t reduced;
    TRY(order_check(caller, array));
    *kept = wf_shape_of(array);
    TRY(axes_resolve(caller, axes, kept->rank, &reduced));
    wf_axes order = {0};
    wf_shape merged = {0};
    int64_t length = 1;
    for (int axis = 0; axis < kept->rank; axis++) {
        if (!axis_in(reduced, axis)) {
            order.axes[order.count++] = axis;
            merged.extents[merged.rank++] = kept->extents[axis];
        }
    }
    for (int axis = 0; axis < kept->rank; axis++) {
        if (axis_in(reduced, axis)) {
            TRY(hooks_check_axis(caller, array, axis));
            order.axes[order.count++] = axis;
            length *= kept->extents[axis];
            kept->extents[axis] = 1;
        }
    }
    TRY(rank_check(merged.rank + 1));
    merged.extents[merged.rank++] = length;
    *rows = wf_reshape(wf_permute_dims(array, order), merged);
    return wf_check(*rows);
}

/* Moves a place in a sorted row to where the method reads it. It may be a number or an array. */
static wf_array settle(wf_array place, wf_quantile_method method)
{
    switch (method) {
    case WF_QUANTILE_LOWER:
        return wf_floor(place);
    case WF_QUANTILE_HIGHER:
        return wf_ceil(place);
    case WF_QUANTILE_NEAREST:
        return wf_round(place);
    case WF_QUANTILE_MIDPOINT:
        return wf_mul(wf_add(wf_floor(place), wf_ceil(place)), wf_real(0.5));
    default:
        return place;
    }
}

/* For one q that is known, in rows that all count in full. */
static bracket bracket_at_number(const request *asked, wf_array rows)
{
    const int64_t length = wf_extent(rows, -1);
    double place = 0;
    (void)wf_read_real(settle(wf_mul(asked->q, wf_real((double)(length - 1))), asked->method),
                       &place);
    const int64_t below = (int64_t)floor(place), above = (int64_t)ceil(place);
    const wf_array fraction = wf_real(place - floor(place));
    if (length <= ORDER_LONGEST_NETWORK) {
        wf_array statistics[ORDER_LONGEST_NETWORK];
        order_statistics(rows, statistics);
        return (bracket){statistics[below], statistics[above], fraction};
    }
    const wf_array sorted = wf_sort(rows, -1, false),
                   last = WF_SLICE(sorted, WF_ELLIPSIS, WF_AT(-1));
    const wf_array has_nan = wf_isnan(last);
    return (bracket){wf_where(has_nan, last, WF_SLICE(sorted, WF_ELLIPSIS, WF_AT(below))),
                     wf_where(has_nan, last, WF_SLICE(sorted, WF_ELLIPSIS, WF_AT(above))),
                     fraction};
}

/* Each of the three has the axes of q, and then those of the rows but the last. */
static bracket bracket_by_index(const request *asked, wf_array rows)
{
    wf_context *context = wf_context_of(rows);
    wf_array q = wf_full(context, promote_default_float(context), wf_shape_of(asked->q), asked->q);
    wf_array sorted = wf_sort(rows, -1, false);
    for (int axis = 0; axis < wf_rank(asked->q); axis++)
        sorted = wf_expand_dims(sorted, WF_AXES(0));
    for (int axis = 0; axis < wf_rank(rows); axis++)
        q = wf_expand_dims(q, WF_AXES(-1));
    const wf_array end = wf_int(wf_extent(rows, -1) - 1);
    const wf_array nans = wf_count_nonzero(wf_isnan(sorted), WF_AXES(-1), true);
    const wf_array last = asked->skips_nan ? wf_sub(end, nans) : end;
    wf_array place = wf_mul(wf_clip(q, wf_int(0), wf_int(1)), wf_maximum(last, wf_int(0)));
    if (!asked->skips_nan)
        place = wf_where(wf_greater(nans, wf_int(0)), end, place);
    place = settle(place, asked->method);
    const wf_array below = wf_floor(place), above = wf_ceil(place);
    return (bracket){
        wf_squeeze(wf_take_along_axis(sorted, wf_astype(below, WF_I64), -1), WF_AXES(-1)),
        wf_squeeze(wf_take_along_axis(sorted, wf_astype(above, WF_I64), -1), WF_AXES(-1)),
        wf_squeeze(wf_sub(place, below), WF_AXES(-1))};
}

static wf_dtype result_type(const request *asked, wf_array rows)
{
    const wf_dtype dtype = wf_dtype_of(rows);
    if (asked->method != WF_QUANTILE_LINEAR && asked->method != WF_QUANTILE_MIDPOINT)
        return dtype;
    if (!dtype_is_float(dtype))
        return promote_default_float(wf_context_of(rows));
    const bool widens = !wf_is_weak(asked->q) && dtype_is_float(wf_dtype_of(asked->q));
    return widens ? order_common_type(rows, asked->q) : dtype;
}

static wf_array interpolate(const request *asked, bracket ends, wf_dtype dtype)
{
    double known = 1;
    if (tag_kind_of(ends.fraction) == TAG_NUMBER)
        (void)wf_read_real(ends.fraction, &known);
    if (known == 0 ||
        (asked->method != WF_QUANTILE_LINEAR && asked->method != WF_QUANTILE_MIDPOINT))
        return ends.lower;
    const wf_dtype working = dtype_working(dtype);
    const wf_array low = wf_astype(ends.lower, working), high = wf_astype(ends.upper, working);
    const wf_array t = known < 1 ? ends.fraction : wf_astype(ends.fraction, working);
    if (asked->is_median)
        return WF_EXPR("where(t == 0, low, (low + high) * 0.5)", low, high, t);
    /* NumPy's formula, which is exact at both ends. */
    return WF_EXPR("gap = high - low\n"
                   "where(t == 0, low, where(t < 0.5, low + gap * t, high - gap * (1 - t)))",
                   low, high, t);
}

static wf_status check_request(const request *asked)
{
    if ((unsigned)asked->method > WF_QUANTILE_MIDPOINT)
        return error_set(WF_ERROR_ARGUMENT, "%s: %d is not a method", asked->caller,
                         (int)asked->method);
    TRY(wf_check(asked->q));
    if (dtype_is_complex(wf_dtype_of(asked->q)))
        return error_set(WF_ERROR_TYPE, "%s: q must be real", asked->caller);
    double q = 0;
    if (tag_kind_of(asked->q) == TAG_NUMBER)
        TRY(wf_read_real(asked->q, &q));
    if (!(q >= 0 && q <= 1))
        return error_set(WF_ERROR_ARGUMENT, "%s: q must be from 0 to 1, not %g", asked->caller, q);
    return WF_OK;
}

static wf_status find_quantiles(request *asked, wf_array *array, const wf_axes *axes, bool keepdims)
{
    wf_array rows;
    wf_shape kept;
    TRY(gather_rows(asked->caller, *array, axes, &rows, &kept));
    TRY(check_request(asked));
    const wf_dtype dtype = result_type(asked, rows);
    if (wf_extent(rows, -1) == 0 && !asked->is_median && !asked->skips_nan)
        return error_set(WF_ERROR_SHAPE, "%s: there are no elements to choose from", asked->caller);
    if (wf_extent(rows, -1) == 0)
        rows = wf_add(wf_sum(rows, WF_AXES(-1), true), wf_real(NAN));
    TRY(wf_check(rows));
    asked->skips_nan &= dtype_is_float(wf_dtype_of(rows));
    const bool is_fixed = tag_kind_of(asked->q) == TAG_NUMBER && !asked->skips_nan;
    const bracket ends = (is_fixed ? bracket_at_number : bracket_by_index)(asked, rows);
    TRY(wf_check(ends.lower));
    TRY(wf_check(ends.upper));
    *array = wf_astype(interpolate(asked, ends, dtype), dtype);
    if (!keepdims)
        return WF_OK;
    wf_shape shape = wf_shape_of(asked->q);
    TRY(rank_check(shape.rank + kept.rank));
    for (int axis = 0; axis < kept.rank; axis++)
        shape.extents[shape.rank++] = kept.extents[axis];
    *array = wf_reshape(*array, shape);
    return WF_OK;
}

static wf_array quantile(request asked, wf_array array, const wf_axes *axes, bool keepdims)
{
    const wf_scope scope = wf_scope_begin();
    const wf_status status = find_quantiles(&asked, &array, axes, keepdims);
    return order_finish(asked.caller, scope, status, array);
}

wf_array wf_median(wf_array array, wf_axes axes, bool keepdims)
{
    return quantile((request){"median", wf_real(0.5), WF_QUANTILE_LINEAR, true, false}, array,
                    &axes, keepdims);
}

wf_array wf_nanmedian(wf_array array, wf_axes axes, bool keepdims)
{
    return quantile((request){"nanmedian", wf_real(0.5), WF_QUANTILE_LINEAR, true, true}, array,
                    &axes, keepdims);
}

wf_array wf_quantile(wf_array array, wf_array q, wf_axes axes, bool keepdims,
                     wf_quantile_method method)
{
    return quantile((request){"quantile", q, method, false, false}, array, &axes, keepdims);
}

wf_array wf_nanquantile(wf_array array, wf_array q, wf_axes axes, bool keepdims,
                        wf_quantile_method method)
{
    return quantile((request){"nanquantile", q, method, false, true}, array, &axes, keepdims);
}
