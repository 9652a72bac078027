/* The functions of arrange.h. */
#include "src/formula/invocation.h"
#include "src/ops/compose.h"

#include <stdlib.h>

enum { MOST_SLICES = 64, MOST_GRIDS = 6 };

static value call_diagonal(invocation *current)
{
    const wf_array x = argument_subject(current);
    const int64_t offset = argument_integer(current, 1, 0);
    const int first = argument_axis(current, 2, 0);
    return value_of(wf_diagonal(x, offset, first, argument_axis(current, 3, 1)));
}

static value with_offset(invocation *current, wf_array (*arrange)(wf_array, int64_t))
{
    const wf_array x = argument_subject(current);
    return value_of(arrange(x, argument_integer(current, 1, 0)));
}

static value call_diag(invocation *current)
{
    return with_offset(current, wf_diag);
}

static value call_tril(invocation *current)
{
    return with_offset(current, wf_tril);
}

static value call_triu(invocation *current)
{
    return with_offset(current, wf_triu);
}

static value call_repeat(invocation *current)
{
    const wf_array x = argument_flattened_without_axis(current, 0, 2);
    const wf_array counts = argument_array(current, 1);
    return value_of(wf_repeat(x, counts, argument_axis(current, 2, 0)));
}

static value join(invocation *current, wf_array (*joiner)(size_t, const wf_array *))
{
    const value *parts = &current->arguments[0];
    if (!value_is_sequence(parts))
        return value_of(
            compose_fail(WF_ERROR_TYPE, "the arrays go in one tuple or list, as in ((a, b))"));
    wf_array *arrays = calloc((size_t)parts->count + 1, sizeof *arrays);
    if (!arrays)
        return value_of(array_error(error_out_of_memory()));
    for (int32_t at = 0; at < parts->count; at++)
        arrays[at] = argument_as_array(current, argument_item_array(current, 0, &parts->items[at]));
    const wf_array joined = joiner((size_t)parts->count, arrays);
    free(arrays);
    return value_of(joined);
}

static value call_hstack(invocation *current)
{
    return join(current, wf_hstack);
}

static value call_vstack(invocation *current)
{
    return join(current, wf_vstack);
}

static value call_dstack(invocation *current)
{
    return join(current, wf_dstack);
}

static value call_column_stack(invocation *current)
{
    return join(current, wf_column_stack);
}

static value call_unstack(invocation *current)
{
    const wf_array x = argument_subject(current);
    const int axis = argument_axis(current, 1, 0);
    const int64_t extent = wf_extent(x, axis);
    if (extent > MOST_SLICES)
        return value_of(compose_fail(WF_ERROR_LIMIT, "%lld slices are past the limit of %d",
                                     (long long)extent, MOST_SLICES));
    wf_array slices[MOST_SLICES];
    const size_t count = extent < 0 ? 0 : (size_t)extent;
    return invocation_tuple(current, wf_unstack(slices, count, x, axis), count, slices);
}

static value call_broadcast_arrays(invocation *current)
{
    wf_array arrays[FUNCTION_MOST_PARAMETERS];
    const size_t count = argument_arrays(current, 0, FUNCTION_MOST_PARAMETERS, arrays);
    return invocation_tuple(current, wf_broadcast_arrays(arrays, count, arrays), count, arrays);
}

static value call_meshgrid(invocation *current)
{
    wf_array arrays[MOST_GRIDS];
    const size_t count = argument_arrays(current, 0, MOST_GRIDS, arrays);
    const bool cartesian = argument_choice(current, MOST_GRIDS, "xy|ij", 0) == 0;
    return invocation_tuple(current, wf_meshgrid(arrays, cartesian, count, arrays), count, arrays);
}

static value call_view(invocation *current)
{
    const wf_array x = argument_subject(current);
    return value_of(wf_view_as(x, argument_dtype(current, 1, wf_dtype_of(x))));
}

#define ARRAYS .parameters = {"arrays|tup"}, 1, 1

const function functions_arrange[] = {
    {"diagonal", call_diagonal, .parameters = {"x|a", "offset", "axis1", "axis2"}, 1, 4},
    {"diag", call_diag, .parameters = {"x|v", "k"}, 1, 2},
    {"tril", call_tril, .parameters = {"x|m", "k"}, 1, 2},
    {"triu", call_triu, .parameters = {"x|m", "k"}, 1, 2},
    {"repeat", call_repeat, .parameters = {"x|a", "repeats", "axis"}, 2, 3},
    {"hstack", call_hstack, ARRAYS},
    {"vstack", call_vstack, ARRAYS},
    {"dstack", call_dstack, ARRAYS},
    {"column_stack", call_column_stack, ARRAYS},
    {"unstack", call_unstack, .parameters = {"x", "axis"}, 1, 1, .storage = MOST_SLICES},
    {"broadcast_arrays", call_broadcast_arrays,
     .parameters = {"x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8"}, 1, FUNCTION_MOST_PARAMETERS,
     .storage = FUNCTION_MOST_PARAMETERS},
    {"meshgrid", call_meshgrid, .parameters = {"x1", "x2", "x3", "x4", "x5", "x6", "indexing"}, 1,
     MOST_GRIDS, .storage = MOST_GRIDS},
    {"copy", .unary = wf_copy, .parameters = {"x|a"}, 1, 1},
    {"view", call_view, .parameters = {"x", "dtype"}, 1, 2},
    {.names = NULL},
};
