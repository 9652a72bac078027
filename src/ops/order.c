/* Sorting and searching. A short axis is sorted by a network of element-wise operations on its
 * slices, which fuses, and a long one by a call. */
#include "src/ops/order.h"

#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/shape.h"
#include "src/ops/promote.h"
#include "src/ops/scan.h"
#include "src/ops/sort_call.h"

#include <inttypes.h>

/* Longer networks would not fit in one kernel. One that carries positions is twice the size. */
enum { LONGEST_FUSED_SORT = 16, LONGEST_FUSED_ARGSORT = 10, MOST_COMPARED_CANDIDATES = 16 };

wf_status order_check_real(const char *caller, wf_array given)
{
    TRY(wf_check(given));
    if (dtype_is_complex(wf_dtype_of(given)))
        return error_set(WF_ERROR_TYPE,
                         "%s: not defined for complex numbers; use their real parts or magnitudes",
                         caller);
    return WF_OK;
}

wf_status order_check_array(const char *caller, wf_array array)
{
    node *source;
    TRY(operand_node(caller, array, &source));
    node_release(source);
    return WF_OK;
}

wf_status order_check(const char *caller, wf_array array)
{
    TRY(order_check_array(caller, array));
    return order_check_real(caller, array);
}

wf_status order_check_line(const char *caller, const char *role, wf_array array)
{
    TRY(order_check_array(caller, array));
    const wf_shape shape = wf_shape_of(array);
    if (shape.rank != 1)
        return error_set(WF_ERROR_SHAPE, "%s: %s must have one axis, not shape %s", caller, role,
                         SHAPE_TEXT(shape.rank, shape.extents));
    return hooks_check_axis(caller, array, 0);
}

wf_dtype order_common_type(wf_array first, wf_array second)
{
    const operand pair[] = {{.dtype = wf_dtype_of(first)}, {.dtype = wf_dtype_of(second)}};
    return promote_operands(wf_context_of(first), 2, pair);
}

wf_array order_finish(const char *caller, wf_scope scope, wf_status status, wf_array result)
{
    return wf_scope_return(scope, status == WF_OK ? array_rename_refusal(caller, result)
                                                  : array_error(status));
}

/* Whether `first` comes strictly before `second`. */
static wf_array precedes(wf_array first, wf_array second, bool descending)
{
    if (!dtype_is_inexact(wf_dtype_of(first)) && !dtype_is_inexact(wf_dtype_of(second)))
        return (descending ? wf_greater : wf_less)(first, second);
    /* Every comparison with NaN is false. */
    const wf_array follows = (descending ? wf_less_equal : wf_greater_equal)(first, second);
    return wf_less(follows, wf_equal(first, first));
}

typedef struct network {
    wf_array *values, *positions; /* the positions may be NULL */
    bool descending, spreads_nan;
} network;

static void swap_where(wf_array condition, wf_array *items, int low, int high)
{
    const wf_array first = items[low], second = items[high];
    items[low] = wf_where(condition, second, first);
    items[high] = wf_where(condition, first, second);
}

static void order_pair(const network *wires, int low, int high)
{
    const wf_array first = wires->values[low], second = wires->values[high];
    if (wires->spreads_nan || (!wires->positions && !dtype_is_float(wf_dtype_of(first)))) {
        wires->values[wires->descending ? high : low] = wf_minimum(first, second);
        wires->values[wires->descending ? low : high] = wf_maximum(first, second);
        return;
    }
    const wf_array swaps = precedes(second, first, wires->descending);
    swap_where(swaps, wires->values, low, high);
    if (wires->positions)
        swap_where(swaps, wires->positions, low, high);
}

/* Batcher's odd-even merge sort. Positions need a stable network, so they get one that compares
 * only neighbours. */
static void run_network(const network *wires, int count)
{
    for (int turn = 0; wires->positions && turn < count; turn++)
        for (int low = turn % 2; low + 1 < count; low += 2)
            order_pair(wires, low, low + 1);
    for (int run = 1; !wires->positions && run < count; run *= 2)
        for (int gap = run; gap > 0; gap /= 2)
            for (int low = gap % run; low + gap < count; low++)
                if ((low - gap % run) / gap % 2 == 0 && low / (2 * run) == (low + gap) / (2 * run))
                    order_pair(wires, low, low + gap);
}

void order_statistics(wf_array rows, wf_array *statistics)
{
    const int count = (int)wf_extent(rows, -1);
    for (int at = 0; at < count; at++)
        statistics[at] = WF_SLICE(rows, WF_ELLIPSIS, WF_AT(at));
    run_network(&(network){.values = statistics, .spreads_nan = true}, count);
}

static wf_array sort_by_network(wf_array array, int axis, bool descending, bool gives_positions)
{
    wf_array values[LONGEST_FUSED_SORT], positions[LONGEST_FUSED_SORT];
    const int count = (int)wf_extent(array, axis);
    for (int at = 0; at < count; at++) {
        values[at] = scan_slice_along(array, axis, WF_RANGE(at, at + 1));
        positions[at] =
            wf_full(wf_context_of(array), WF_I32, WF_SHAPE(), array_literal(wf_int(at)));
    }
    run_network(&(network){values, gives_positions ? positions : NULL, descending, false}, count);
    for (int at = 0; gives_positions && at < count; at++)
        values[at] = wf_astype(positions[at], WF_I64);
    return wf_concat(axis, (size_t)count, values);
}

static wf_array sort_by_call(wf_array array, int axis, bool descending, bool gives_positions)
{
    const wf_dtype dtype = wf_dtype_of(array);
    wf_axes swapped = {.count = wf_rank(array)};
    for (int each = 0; each < swapped.count; each++)
        swapped.axes[each] = each == axis                ? swapped.count - 1
                             : each == swapped.count - 1 ? axis
                                                         : each;
    const wf_dtype wide = dtype_bytes(dtype) >= 4 ? dtype : dtype_is_float(dtype) ? WF_F32 : WF_I32;
    const wf_array sorted = sort_call_apply(wf_astype(wf_permute_dims(array, swapped), wide),
                                            descending, gives_positions);
    return wf_astype(wf_permute_dims(sorted, swapped), gives_positions ? WF_I64 : dtype);
}

/* Stable sorts by each key in turn, from the least significant. As in NumPy, a NaN in the real part
 * comes after one in the imaginary part. */
static wf_array sort_complex(wf_array array, int axis, bool descending, bool gives_positions)
{
    wf_array order = wf_argsort(wf_imag_part(array), axis, descending);
    const wf_array real = wf_real_part(array), real_is_nan = wf_astype(wf_isnan(real), WF_I32);
    const wf_array keys[] = {
        real, wf_add(real_is_nan, wf_add(real_is_nan, wf_isnan(wf_imag_part(array))))};
    for (int at = 0; at < 2; at++) {
        const wf_array key = wf_take_along_axis(keys[at], order, axis);
        order = wf_take_along_axis(order, wf_argsort(key, axis, descending && at == 0), axis);
    }
    return gives_positions ? order : wf_take_along_axis(array, order, axis);
}

static wf_status check_axis(const char *caller, wf_array array, int *axis)
{
    TRY(order_check_array(caller, array));
    TRY(axis_resolve(caller, *axis, wf_rank(array), axis));
    return hooks_check_axis(caller, array, *axis);
}

static wf_array sort(const char *caller, wf_array array, int axis, bool descending,
                     bool gives_positions)
{
    const wf_status status = check_axis(caller, array, &axis);
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    const int64_t length = wf_extent(array, axis);
    if (length == 1 || wf_size(array) == 0)
        array = gives_positions ? wf_zeros(wf_context_of(array), WF_I64, wf_shape_of(array))
                                : array_temporary(array);
    else if (dtype_is_complex(wf_dtype_of(array)))
        array = sort_complex(array, axis, descending, gives_positions);
    else if (length <= (gives_positions ? LONGEST_FUSED_ARGSORT : LONGEST_FUSED_SORT))
        array = sort_by_network(array, axis, descending, gives_positions);
    else
        array = sort_by_call(array, axis, descending, gives_positions);
    return order_finish(caller, scope, WF_OK, array);
}

wf_array wf_sort(wf_array array, int axis, bool descending)
{
    return sort("sort", array, axis, descending, false);
}

wf_array wf_argsort(wf_array array, int axis, bool descending)
{
    return sort("argsort", array, axis, descending, true);
}

/* Ends the scope, and gives each result that is wanted, or else the first failure as each. */
static wf_status finish_several(wf_scope scope, wf_status status, int count, wf_array *made,
                                wf_array *const *wanted)
{
    for (int at = 0; at < count; at++) {
        made[at] = status == WF_OK && wanted[at] ? wf_hold(made[at]) : WF_NO_ARRAY;
        if (status == WF_OK && wanted[at])
            status = wf_check(made[at]);
    }
    wf_array failure = wf_scope_return(scope, status == WF_OK ? wf_int(0) : array_error(status));
    for (int at = 0; at < count; at++) {
        if (wanted[at] && tag_kind_of(failure) != TAG_ERROR) {
            *wanted[at] = array_temporary(made[at]);
            failure = tag_kind_of(*wanted[at]) == TAG_ERROR ? *wanted[at] : failure;
        }
        wf_release(made[at]);
    }
    for (int at = 0; at < count && tag_kind_of(failure) == TAG_ERROR; at++)
        if (wanted[at])
            *wanted[at] = failure;
    return wf_check(failure);
}

wf_status wf_top_k(wf_array array, int64_t count, int axis, bool largest, wf_array *values,
                   wf_array *indices)
{
    const wf_scope scope = wf_scope_begin();
    wf_array made[2] = {{0}};
    wf_status status = check_axis("top_k", array, &axis);
    if (status == WF_OK && (count < 0 || count > wf_extent(array, axis)))
        status =
            error_set(WF_ERROR_ARGUMENT,
                      "top_k: k must be from 0 to the axis's extent, %" PRId64 ", not %" PRId64,
                      wf_extent(array, axis), count);
    if (status == WF_OK) {
        made[1] = scan_slice_along(wf_argsort(array, axis, largest), axis, WF_RANGE(0, count));
        made[0] = wf_take_along_axis(array, made[1], axis);
    }
    return finish_several(scope, status, 2, made, (wf_array *const[]){values, indices});
}

/* A binary search that takes the same steps for every value, so it is element-wise work. */
static wf_array search(wf_array sorted, wf_array values, bool right)
{
    const int64_t length = wf_extent(sorted, 0);
    /* As in NumPy, a number is not rounded to the array's type. */
    if (wf_is_weak(values) && dtype_is_float(wf_dtype_of(sorted)) &&
        !dtype_is_complex(wf_dtype_of(values)))
        values = wf_astype(values, promote_default_float(wf_context_of(sorted)));
    wf_shape line = wf_shape_of(values);
    wf_array passed = wf_full(wf_context_of(sorted), length > INT32_MAX ? WF_I64 : WF_I32, line,
                              array_literal(wf_int(0)));
    for (int axis = 0; axis < line.rank; axis++)
        line.extents[axis] = 1;
    if (line.rank == 0)
        line = WF_SHAPE(1);
    line.extents[line.rank - 1] = length;
    sorted = wf_reshape(sorted, line);
    /* The answer is from `passed` to `passed + open`. */
    for (int64_t open = length; open > 0; open /= 2) {
        const wf_array middle = wf_add(passed, wf_int(open / 2));
        const wf_array probe = wf_rank(values) == 0 ? wf_take(sorted, middle, 0)
                                                    : wf_take_along_axis(sorted, middle, -1);
        const wf_array further = wf_add(passed, wf_int(open - open / 2));
        passed = right ? wf_where(precedes(values, probe, false), passed, further)
                       : wf_where(precedes(probe, values, false), further, passed);
    }
    return wf_astype(passed, WF_I64);
}

wf_array wf_searchsorted(wf_array sorted, wf_array values, bool right)
{
    const wf_scope scope = wf_scope_begin();
    wf_status status = order_check_line("searchsorted", "the sorted array", sorted);
    if (status == WF_OK)
        status = wf_check(values);
    return order_finish("searchsorted", scope, status,
                        status == WF_OK ? search(sorted, values, right) : values);
}

static wf_array find_among(wf_array array, wf_array candidates)
{
    const int64_t count = wf_size(candidates);
    candidates = wf_reshape(candidates, WF_SHAPE(count));
    if (count > MOST_COMPARED_CANDIDATES) {
        const wf_array sorted = wf_sort(candidates, 0, false);
        return wf_equal(wf_take(sorted, wf_searchsorted(sorted, array, false), 0), array);
    }
    wf_array found = wf_zeros(wf_context_of(array), WF_BOOL, wf_shape_of(array));
    for (int64_t at = 0; at < count; at++)
        found = wf_logical_or(found, wf_equal(array, WF_SLICE(candidates, WF_AT(at))));
    return found;
}

wf_array wf_isin(wf_array array, wf_array candidates)
{
    const wf_scope scope = wf_scope_begin();
    wf_status status = order_check_array("isin", array);
    if (status == WF_OK)
        status = order_check_array("isin", candidates);
    if (status == WF_OK)
        status = hooks_check_axis("isin", candidates, HOOKS_ANY_AXIS);
    return order_finish("isin", scope, status,
                        status == WF_OK ? find_among(array, candidates) : array);
}

enum { VALUES, INDICES, INVERSE, COUNTS, UNIQUE_RESULTS };

static wf_status find_unique(wf_array array, bool equal_nan, bool needs_order, wf_array *made)
{
    TRY(order_check_array("unique", array));
    TRY(hooks_check_axis("unique", array, HOOKS_ANY_AXIS));
    wf_context *context = wf_context_of(array);
    const int64_t size = wf_size(array);
    const wf_array flat = wf_reshape(array, WF_SHAPE(size));
    const wf_array order = wf_argsort(flat, 0, false);
    const wf_array sorted = needs_order ? wf_take(flat, order, 0) : wf_sort(flat, 0, false);
    TRY(needs_order ? WF_EVAL(sorted, order) : WF_EVAL(sorted));
    const wf_array earlier = WF_SLICE(sorted, WF_RANGE(0, -1));
    const wf_array later = WF_SLICE(sorted, WF_RANGE(1, WF_NONE));
    const wf_array is_first =
        WF_CONCAT(0, wf_ones(context, WF_BOOL, WF_SHAPE(size > 0)),
                  equal_nan ? precedes(earlier, later, false) : wf_not_equal(earlier, later));
    const wf_array starts = wf_flatnonzero(is_first);
    const wf_array places = wf_sub(wf_cumulative_sum(is_first, 0, false), wf_int(1));
    made[VALUES] = wf_take(sorted, starts, 0);
    made[INDICES] = wf_take(order, starts, 0);
    made[INVERSE] = wf_reshape(
        wf_scatter(wf_zeros(context, WF_I64, WF_SHAPE(size)), order, places, 0, WF_SCATTER_SET),
        wf_shape_of(array));
    made[COUNTS] =
        wf_diff(WF_CONCAT(0, starts, wf_full(context, WF_I64, WF_SHAPE(1), wf_int(size))), 0, 1);
    return WF_OK;
}

wf_status wf_unique(wf_array array, bool equal_nan, wf_array *values, wf_array *indices,
                    wf_array *inverse, wf_array *counts)
{
    const wf_scope scope = wf_scope_begin();
    wf_array made[UNIQUE_RESULTS] = {{0}};
    const wf_status status = find_unique(array, equal_nan, indices || inverse, made);
    return finish_several(scope, status, UNIQUE_RESULTS, made,
                          (wf_array *const[]){values, indices, inverse, counts});
}
