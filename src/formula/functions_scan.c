/* Running totals and differences. */
#include "src/formula/call.h"
#include "src/graph/array.h"

#include <weft/weft.h>

typedef wf_array scanner(wf_array, int, bool);

static value scan(call *current, scanner *run, wf_array x)
{
    const int axis = call_axis(current, 1, 0);
    const wf_dtype dtype = call_dtype(current, 2, WF_NO_DTYPE);
    const bool include_initial = call_truth(current, 3, false);
    if (dtype == WF_NO_DTYPE)
        return value_of(run(x, axis, include_initial));
    return value_of(wf_astype(run(wf_astype(x, dtype), axis, include_initial), dtype));
}

/* NumPy's older names flatten when there is no axis, where the array API's refuse. */
static value scan_named_axis(call *current, scanner *run)
{
    if (!value_is_given(&current->arguments[1]) && wf_rank(call_array(current, 0)) > 1)
        call_fail(current, WF_ERROR_ARGUMENT, "an array of several axes needs an axis");
    return scan(current, run, call_flattened_without_axis(current, 0, 1));
}

static value scan_skipping_nan(call *current, scanner *run, bool identity)
{
    const wf_array x = call_flattened_without_axis(current, 0, 1);
    return scan(current, run, wf_where(wf_isnan(x), array_literal(wf_bool(identity)), x));
}

static value call_cumulative_sum(call *current)
{
    return scan_named_axis(current, wf_cumulative_sum);
}

static value call_cumulative_prod(call *current)
{
    return scan_named_axis(current, wf_cumulative_prod);
}

static value call_cumsum(call *current)
{
    return scan(current, wf_cumulative_sum, call_flattened_without_axis(current, 0, 1));
}

static value call_cumprod(call *current)
{
    return scan(current, wf_cumulative_prod, call_flattened_without_axis(current, 0, 1));
}

static value call_nancumsum(call *current)
{
    return scan_skipping_nan(current, wf_cumulative_sum, false);
}

static value call_nancumprod(call *current)
{
    return scan_skipping_nan(current, wf_cumulative_prod, true);
}

/* What diff joins to an end of `x`: a scalar stands for one whole layer. */
static wf_array end_piece(call *current, int parameter, wf_array x, int axis)
{
    const wf_array piece = call_array(current, parameter);
    wf_shape layer = wf_shape_of(x);
    if (wf_rank(piece) != 0 || axis < -layer.rank || axis >= layer.rank)
        return piece;
    layer.extents[axis < 0 ? axis + layer.rank : axis] = 1;
    return wf_full(wf_context_of(x), WF_NO_DTYPE, layer, piece);
}

static value call_diff(call *current)
{
    wf_array x = call_array(current, 0);
    const int64_t order = call_integer(current, 1, 1);
    const int axis = call_axis(current, 2, -1);
    if (order != 0 && value_is_given(&current->arguments[3]))
        x = WF_CONCAT(axis, end_piece(current, 3, x, axis), x);
    if (order != 0 && value_is_given(&current->arguments[4]))
        x = WF_CONCAT(axis, x, end_piece(current, 4, x, axis));
    return value_of(wf_diff(x, axis, order));
}

#define STANDARD .parameters = {"x", "axis", "dtype", "include_initial"}, 1, 1
#define OLDER .parameters = {"a|x", "axis", "dtype"}, 1, 3

const function functions_scan[] = {
    {"cumulative_sum", call_cumulative_sum, STANDARD},
    {"cumulative_prod", call_cumulative_prod, STANDARD},
    {"cumsum", call_cumsum, OLDER},
    {"cumprod", call_cumprod, OLDER},
    {"nancumsum", call_nancumsum, OLDER},
    {"nancumprod", call_nancumprod, OLDER},
    {"diff", call_diff, .parameters = {"x|a", "n", "axis", "prepend", "append"}, 1, 5},
    {.names = NULL},
};
