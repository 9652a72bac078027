/* Running totals and differences. */
#include "src/formula/invocation.h"
#include "src/graph/array.h"

#include <weft/weft.h>

typedef wf_array scanner(wf_array, int, bool);

static value scan(invocation *current, scanner *run, wf_array x)
{
    const int axis = argument_axis(current, 1, 0);
    const wf_dtype dtype = argument_dtype(current, 2, WF_NO_DTYPE);
    const bool include_initial = argument_truth(current, 3, false);
    if (dtype == WF_NO_DTYPE)
        return value_of(run(x, axis, include_initial));
    return value_of(wf_astype(run(wf_astype(x, dtype), axis, include_initial), dtype));
}

/* NumPy's older names flatten when there is no axis, where the array API's refuse. */
static value scan_named_axis(invocation *current, scanner *run)
{
    if (!value_is_given(&current->arguments[1]) && wf_rank(argument_array(current, 0)) > 1)
        invocation_fail(current, WF_ERROR_ARGUMENT, "an array of several axes needs an axis");
    return scan(current, run, argument_flattened_without_axis(current, 0, 1));
}

static value scan_skipping_nan(invocation *current, scanner *run, bool identity)
{
    const wf_array x = argument_flattened_without_axis(current, 0, 1);
    return scan(current, run, wf_where(wf_isnan(x), array_literal(wf_bool(identity)), x));
}

static value call_cumulative_sum(invocation *current)
{
    return scan_named_axis(current, wf_cumulative_sum);
}

static value call_cumulative_prod(invocation *current)
{
    return scan_named_axis(current, wf_cumulative_prod);
}

static value call_cumsum(invocation *current)
{
    return scan(current, wf_cumulative_sum, argument_flattened_without_axis(current, 0, 1));
}

static value call_cumprod(invocation *current)
{
    return scan(current, wf_cumulative_prod, argument_flattened_without_axis(current, 0, 1));
}

static value call_nancumsum(invocation *current)
{
    return scan_skipping_nan(current, wf_cumulative_sum, false);
}

static value call_nancumprod(invocation *current)
{
    return scan_skipping_nan(current, wf_cumulative_prod, true);
}

static value call_cumulative_min(invocation *current)
{
    return value_of(wf_cumulative_min(argument_array(current, 0), argument_axis(current, 1, 0)));
}

static value call_cumulative_max(invocation *current)
{
    return value_of(wf_cumulative_max(argument_array(current, 0), argument_axis(current, 1, 0)));
}

/* What diff joins to an end of `x`: a scalar stands for one whole layer. */
static wf_array end_piece(invocation *current, int parameter, wf_array x, int axis)
{
    const wf_array piece = argument_array(current, parameter);
    wf_shape layer = wf_shape_of(x);
    if (wf_rank(piece) != 0 || axis < -layer.rank || axis >= layer.rank)
        return piece;
    layer.extents[axis < 0 ? axis + layer.rank : axis] = 1;
    return wf_full(wf_context_of(x), WF_NO_DTYPE, layer, piece);
}

static value call_diff(invocation *current)
{
    wf_array x = argument_array(current, 0);
    const int64_t order = argument_integer(current, 1, 1);
    const int axis = argument_axis(current, 2, -1);
    if (order != 0 && value_is_given(&current->arguments[3]))
        x = WF_CONCAT(axis, end_piece(current, 3, x, axis), x);
    if (order != 0 && value_is_given(&current->arguments[4]))
        x = WF_CONCAT(axis, x, end_piece(current, 4, x, axis));
    return value_of(wf_diff(x, axis, order));
}

#define STANDARD .parameters = {"x", "axis", "dtype", "include_initial"}, 1, 1
#define EXTREME .parameters = {"x|array", "axis"}, 1, 2
#define OLDER .parameters = {"a|x", "axis", "dtype"}, 1, 3

const function functions_scan[] = {
    {"cumulative_sum", call_cumulative_sum, STANDARD},
    {"cumulative_prod", call_cumulative_prod, STANDARD},
    {"cumsum", call_cumsum, OLDER},
    {"cumprod", call_cumprod, OLDER},
    {"nancumsum", call_nancumsum, OLDER},
    {"nancumprod", call_nancumprod, OLDER},
    {"cumulative_min|cummin|minimum.accumulate", call_cumulative_min, EXTREME},
    {"cumulative_max|cummax|maximum.accumulate", call_cumulative_max, EXTREME},
    {"diff", call_diff, .parameters = {"x|a", "n", "axis", "prepend", "append"}, 1, 5},
    {.names = NULL},
};
