/* Sliding windows and convolution; and tables and bins, which are searches. */
#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/shape.h"
#include "src/ops/order.h"
#include "src/ops/promote.h"
#include "src/ops/scan.h"
#include "src/ops/view.h"

#include <inttypes.h>
#include <math.h>

/* Repeats an axis of n end to end, and reads that in rows of n + 1. Row k then starts at element k,
 * so the start of row k is element k of every window. The planner reduces these views to one sum of
 * two indices, and gradients and ranks need no rule for them. */
static wf_array slide_along(wf_array array, int axis, int64_t window)
{
    view made;
    const wf_status status = view_begin("sliding_window_view", array, &made);
    if (status != WF_OK)
        return view_finish(&made, status);
    const int64_t extent = made.shape.extents[axis];
    wf_shape rows = {0};
    wf_axes order = {0};
    for (int each = 0; each < made.shape.rank; each++) {
        if (each == axis)
            rows.extents[rows.rank++] = window;
        order.axes[order.count++] = rows.rank;
        rows.extents[rows.rank++] = made.shape.extents[each] + (each == axis);
    }
    order.axes[order.count++] = axis;
    if (__builtin_mul_overflow(window, extent + 1, &made.shape.extents[axis]))
        made.shape.extents[axis] = INT64_MAX;
    made.axes[axis].mode = VIEW_WRAP;
    const wf_array shifted = wf_reshape(view_finish(&made, WF_OK), rows);
    return wf_permute_dims(scan_slice_along(shifted, axis + 1, WF_RANGE(0, extent - window + 1)),
                           order);
}

static wf_status slide(wf_array *array, const wf_shape *window, const wf_axes *axes)
{
    const char *caller = "sliding_window_view";
    TRY(order_check_array(caller, *array));
    const int rank = wf_rank(*array);
    const int64_t count = axes->count == -1 ? rank : axes->count;
    TRY(rank_check(count));
    if (window->rank != count)
        return error_set(WF_ERROR_ARGUMENT,
                         "%s: the window needs an extent for each of %" PRId64
                         " axes, but has %" PRId64,
                         caller, count, window->rank);
    TRY(rank_check(rank + count));
    for (int at = 0; at < count; at++) {
        int axis;
        TRY(axis_resolve(caller, axes->count == -1 ? at : axes->axes[at], rank, &axis));
        TRY(hooks_check_axis(caller, *array, axis));
        if (window->extents[at] < 0 || window->extents[at] > wf_extent(*array, axis))
            return error_set(WF_ERROR_SHAPE,
                             "%s: a window of %" PRId64 " does not fit axis %d, of extent %" PRId64,
                             caller, window->extents[at], axis, wf_extent(*array, axis));
        *array =
            array_rename_failure(caller, slide_along(*array, axis, window->extents[at]), 0, NULL);
        TRY(wf_check(*array));
    }
    return WF_OK;
}

wf_array wf_sliding_window_view(wf_array array, wf_shape window, wf_axes axes)
{
    const wf_scope scope = wf_scope_begin();
    const wf_status status = slide(&array, &window, &axes);
    return order_finish("sliding_window_view", scope, status, array);
}

static wf_status check_signals(const char *caller, wf_array first, wf_array second,
                               wf_convolve_mode mode)
{
    TRY(order_check_line(caller, "the first array", first));
    TRY(order_check_line(caller, "the second array", second));
    if ((unsigned)mode > WF_CONVOLVE_VALID)
        return error_set(WF_ERROR_ARGUMENT, "%s: %d is not a mode", caller, (int)mode);
    if (wf_size(first) == 0 || wf_size(second) == 0)
        return error_set(WF_ERROR_SHAPE, "%s: the %s array is empty", caller,
                         wf_size(first) == 0 ? "first" : "second");
    return WF_OK;
}

/* The padding is left out of the sum, so that it does not make NaN of an infinite tap. `before` is
 * how far the first result's taps start before the signal. */
static wf_array sum_products(wf_array signal, wf_array taps, int64_t before, int64_t after)
{
    if (wf_check(signal) != WF_OK || wf_check(taps) != WF_OK)
        return wf_check(signal) != WF_OK ? signal : taps;
    wf_context *context = wf_context_of(signal);
    const wf_dtype dtype = order_common_type(signal, taps), working = dtype_working(dtype);
    const wf_array pair[] = {wf_astype(signal, working),
                             wf_ones(context, WF_BOOL, wf_shape_of(signal))};
    wf_array windows[2];
    for (int at = 0; at < 2; at++)
        windows[at] = wf_sliding_window_view(wf_pad(pair[at], WF_SHAPE(before), WF_SHAPE(after),
                                                    WF_PAD_CONSTANT, array_literal(wf_int(0))),
                                             wf_shape_of(taps), WF_AXES(0));
    wf_array terms = wf_mul(windows[0], wf_astype(taps, working));
    if (before + after > 0 && dtype_is_inexact(dtype))
        terms = wf_where(windows[1], terms, array_literal(wf_int(0)));
    return wf_astype(wf_sum(terms, WF_AXES(1), false), dtype);
}

static wf_array convolve(const char *caller, wf_array first, wf_array second, wf_convolve_mode mode,
                         bool correlates)
{
    const wf_scope scope = wf_scope_begin();
    const wf_status status = check_signals(caller, first, second, mode);
    if (status != WF_OK)
        return order_finish(caller, scope, status, first);
    const bool swaps = wf_size(second) > wf_size(first);
    const int64_t reach = wf_size(swaps ? first : second) - 1;
    if (correlates)
        second = wf_flip(wf_conj(second), WF_AXES(0));
    /* NumPy centres an even correlation the other way when it has swapped its operands. */
    const int64_t before = mode == WF_CONVOLVE_FULL   ? reach
                           : mode == WF_CONVOLVE_SAME ? (reach + !(correlates && swaps)) / 2
                                                      : 0;
    const int64_t after = mode == WF_CONVOLVE_SAME ? reach - before : before;
    return order_finish(caller, scope, WF_OK,
                        sum_products(swaps ? second : first,
                                     wf_flip(swaps ? first : second, WF_AXES(0)), before, after));
}

wf_array wf_convolve(wf_array first, wf_array second, wf_convolve_mode mode)
{
    return convolve("convolve", first, second, mode, false);
}

wf_array wf_correlate(wf_array first, wf_array second, wf_convolve_mode mode)
{
    return convolve("correlate", first, second, mode, true);
}

/* An end may be absent. */
static wf_status check_end(const char *caller, const char *role, wf_array end)
{
    if (wf_is_no_array(end))
        return WF_OK;
    TRY(wf_check(end));
    if (wf_rank(end) != 0)
        return error_set(WF_ERROR_SHAPE, "%s: %s must be a scalar", caller, role);
    return WF_OK;
}

static wf_status check_table(wf_array x, wf_array xp, wf_array fp, wf_array left, wf_array right)
{
    TRY(order_check_real("interp", x));
    TRY(order_check_line("interp", "xp", xp));
    TRY(order_check_real("interp", xp));
    TRY(order_check_line("interp", "fp", fp));
    if (wf_size(xp) != wf_size(fp) || wf_size(xp) == 0)
        return error_set(WF_ERROR_SHAPE,
                         "interp: xp and fp must be of one length, above 0, not %" PRId64
                         " and %" PRId64,
                         wf_size(xp), wf_size(fp));
    TRY(check_end("interp", "left", left));
    return check_end("interp", "right", right);
}

/* The last point has no segment after it. Its width of 1 keeps NaN out of a gradient. */
static wf_array interpolate(wf_array x, wf_array xp, wf_array fp, wf_array left, wf_array right)
{
    wf_context *context = wf_context_of(xp);
    const wf_dtype real = promote_default_float(context);
    const wf_dtype dtype = dtype_is_complex(wf_dtype_of(fp)) ? dtype_complex_of(real) : real;
    x = wf_full(context, real, wf_shape_of(x), x);
    xp = wf_astype(xp, real);
    fp = wf_astype(fp, dtype);
    left =
        wf_is_no_array(left) ? WF_SLICE(fp, WF_AT(0)) : wf_full(context, dtype, WF_SHAPE(), left);
    right = wf_is_no_array(right) ? WF_SLICE(fp, WF_AT(-1))
                                  : wf_full(context, dtype, WF_SHAPE(), right);
    return WF_EXPR("j = maximum(searchsorted(xp, x, 'right') - 1, 0)\n"
                   "x0, x1, f0, f1 = xp[j], xp[j + 1], fp[j], fp[j + 1]\n"
                   "slope = (f1 - f0) / where(x1 == x0, 1, x1 - x0)\n"
                   "y = slope * (x - x0) + f0\n"
                   "y = where(isnan(y), slope * (x - x1) + f1, y)\n"
                   "y = where((x == x0) & (y != f0) | isnan(y) & (f0 == f1) & (x == x), f0, y)\n"
                   "where(x < xp[0], left, where(x > xp[-1], right, y))",
                   x, xp, fp, left, right);
}

wf_array wf_interp(wf_array x, wf_array xp, wf_array fp, wf_array left, wf_array right)
{
    const wf_scope scope = wf_scope_begin();
    const wf_status status = check_table(x, xp, fp, left, right);
    return order_finish("interp", scope, status,
                        status == WF_OK ? interpolate(x, xp, fp, left, right) : x);
}

static wf_status check_range(wf_array array, int64_t bins, const wf_array *ends)
{
    TRY(order_check("histogram", array));
    if (bins < 1 || bins >= SHAPE_MAX_ELEMENTS)
        return error_set(WF_ERROR_ARGUMENT,
                         "histogram: the number of bins must be from 1 to 2^56, not %" PRId64,
                         bins);
    double known[] = {-INFINITY, INFINITY};
    for (int at = 0; at < 2; at++) {
        TRY(check_end("histogram", "each end of the range", ends[at]));
        if (!wf_is_no_array(ends[at]))
            TRY(order_check_real("histogram", ends[at]));
        if (tag_kind_of(ends[at]) != TAG_NUMBER)
            continue;
        TRY(wf_read_real(ends[at], &known[at]));
        if (!isfinite(known[at]) || known[0] > known[1])
            return error_set(WF_ERROR_ARGUMENT,
                             "histogram: the range must be finite, and not fall");
    }
    return WF_OK;
}

wf_array wf_histogram_bin_edges(wf_array array, int64_t bins, wf_array low, wf_array high)
{
    const wf_scope scope = wf_scope_begin();
    wf_array ends[] = {low, high};
    const wf_status status = check_range(array, bins, ends);
    if (status != WF_OK)
        return order_finish("histogram", scope, status, array);
    wf_context *context = wf_context_of(array);
    const wf_dtype dtype =
        dtype_is_float(wf_dtype_of(array)) ? wf_dtype_of(array) : promote_default_float(context);
    for (int at = 0; at < 2; at++)
        if (wf_is_no_array(ends[at]))
            ends[at] = wf_size(array) == 0
                           ? wf_int(at)
                           : wf_astype((at ? wf_max : wf_min)(array, WF_ALL_AXES, false), dtype);
    const wf_array is_point = wf_equal(ends[0], ends[1]);
    for (int at = 0; at < 2; at++)
        ends[at] = wf_where(is_point, wf_add(ends[at], wf_real(at - 0.5)), ends[at]);
    return order_finish("histogram", scope, WF_OK,
                        wf_linspace_between(context, dtype, ends[0], ends[1], bins + 1, true));
}

static wf_status check_bins(wf_array array, wf_array edges, wf_array weights)
{
    TRY(order_check("histogram", array));
    TRY(order_check_line("histogram", "the edges", edges));
    TRY(order_check_real("histogram", edges));
    if (wf_size(edges) == 0)
        return error_set(WF_ERROR_SHAPE, "histogram: there are no edges");
    if (wf_is_no_array(weights))
        return WF_OK;
    TRY(order_check_array("histogram", weights));
    const wf_shape wanted = wf_shape_of(array), given = wf_shape_of(weights);
    if (!shape_equal(&wanted, &given))
        return error_set(WF_ERROR_SHAPE, "histogram: the weights have shape %s, and the array %s",
                         SHAPE_TEXT(given.rank, given.extents),
                         SHAPE_TEXT(wanted.rank, wanted.extents));
    return WF_OK;
}

/* What is in no bin gets an index past the last, which the scatter skips. */
static wf_array fill_bins(wf_array array, wf_array edges, wf_array weights)
{
    const int64_t bins = wf_size(edges) - 1;
    const wf_array indices = WF_EXPR("where((array >= edges[0]) & (array <= edges[-1]),\n"
                                     "      searchsorted(edges[1:-1], array, 'right'), bins)",
                                     array, edges, bins);
    const bool counts = wf_is_no_array(weights);
    const wf_dtype dtype = counts ? WF_I64 : wf_dtype_of(weights);
    /* Not every device has 64-bit atomics. */
    const wf_dtype working = counts && wf_size(array) <= INT32_MAX ? WF_I32 : dtype;
    return wf_astype(wf_scatter(wf_zeros(wf_context_of(array), working, WF_SHAPE(bins)), indices,
                                counts ? array_literal(wf_int(1)) : weights, 0, WF_SCATTER_ADD),
                     dtype);
}

wf_array wf_histogram(wf_array array, wf_array edges, wf_array weights)
{
    const wf_scope scope = wf_scope_begin();
    const wf_status status = check_bins(array, edges, weights);
    return order_finish("histogram", scope, status,
                        status == WF_OK ? fill_bins(array, edges, weights) : array);
}
