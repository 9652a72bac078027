/* Functions that make arrays. */
#include "src/formula/invocation.h"
#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/shape.h"

#include <weft/weft.h>

static value create(invocation *current, wf_array (*filled)(wf_context *, wf_dtype, wf_shape))
{
    const wf_shape shape = argument_shape(current, 0);
    const wf_dtype dtype = argument_dtype(current, 1, WF_NO_DTYPE);
    return value_of(filled(invocation_context(current), dtype, shape));
}

static value call_zeros(invocation *current)
{
    return create(current, wf_zeros);
}

static value call_ones(invocation *current)
{
    return create(current, wf_ones);
}

static value call_full(invocation *current)
{
    const wf_shape shape = argument_shape(current, 0);
    const wf_array fill = argument_array(current, 1);
    const wf_dtype dtype = argument_dtype(current, 2, WF_NO_DTYPE);
    return value_of(wf_full(invocation_context(current), dtype, shape, fill));
}

static value create_like(invocation *current, wf_array fill, int dtype_parameter)
{
    const wf_array model = argument_array(current, 0);
    invocation_check(current, wf_check(model));
    const wf_dtype dtype = argument_dtype(current, dtype_parameter, wf_dtype_of(model));
    wf_context *context = wf_is_weak(model) ? invocation_context(current) : wf_context_of(model);
    return value_of(hooks_split_like(wf_full(context, dtype, wf_shape_of(model), fill), model));
}

static value call_zeros_like(invocation *current)
{
    return create_like(current, array_literal(wf_int(0)), 1);
}

static value call_ones_like(invocation *current)
{
    return create_like(current, array_literal(wf_int(1)), 1);
}

static value call_full_like(invocation *current)
{
    return create_like(current, argument_array(current, 1), 2);
}

static value call_arange(invocation *current)
{
    const bool has_stop = value_is_given(&current->arguments[1]);
    const wf_array start = has_stop ? argument_array(current, 0) : array_literal(wf_int(0));
    const wf_array stop = argument_array(current, has_stop ? 1 : 0);
    const wf_array step = argument_array_or(current, 2, array_literal(wf_int(1)));
    const wf_dtype dtype = argument_dtype(current, 3, WF_NO_DTYPE);
    return value_of(wf_arange(invocation_context(current), dtype, start, stop, step));
}

static value call_linspace(invocation *current)
{
    const wf_array start = argument_array(current, 0), stop = argument_array(current, 1);
    const int64_t count = argument_integer(current, 2, 50);
    const bool endpoint = argument_truth(current, 3, true);
    const wf_dtype dtype = argument_dtype(current, 4, WF_NO_DTYPE);
    const wf_array values =
        wf_linspace_between(invocation_context(current), dtype, start, stop, count, endpoint);
    if (wf_check(values) != WF_OK)
        return value_of(values);
    wf_axes order = {.count = wf_rank(values)};
    int axis = argument_axis(current, 5, 0);
    const wf_status status = axis_resolve("linspace", axis, order.count, &axis);
    for (int at = 0; at < order.count; at++)
        order.axes[at] = at == axis ? 0 : at + (at < axis);
    return value_of(status == WF_OK ? wf_permute_dims(values, order) : array_error(status));
}

static value call_eye(invocation *current)
{
    const int64_t rows = argument_integer(current, 0, 0),
                  columns = argument_integer(current, 1, rows);
    /* Any diagonal outside the matrix gives zeros, even one whose number int64 cannot hold. */
    const value *k = &current->arguments[2];
    const bool is_huge = k->kind == FORMULA_ARRAY && (tag_flags(k->array) & TAG_WEAK) &&
                         ((tag_flags(k->array) & TAG_OVERSIZED) || tag_detail(k->array) == WF_U64);
    const int64_t diagonal = is_huge ? columns : argument_integer(current, 2, 0);
    const wf_dtype dtype = argument_dtype(current, 3, WF_NO_DTYPE);
    return value_of(wf_eye(invocation_context(current), dtype, rows, columns, diagonal));
}

static value call_identity(invocation *current)
{
    const int64_t rows = argument_integer(current, 0, 0);
    const wf_dtype dtype = argument_dtype(current, 1, WF_NO_DTYPE);
    return value_of(wf_eye(invocation_context(current), dtype, rows, rows, 0));
}

const function functions_create[] = {
    {"zeros|empty", call_zeros, .parameters = {"shape", "dtype"}, 1, 2},
    {"ones", call_ones, .parameters = {"shape", "dtype"}, 1, 2},
    {"full", call_full, .parameters = {"shape", "fill_value", "dtype"}, 2, 3},
    {"zeros_like|empty_like", call_zeros_like, .parameters = {"x|a", "dtype"}, 1, 2},
    {"ones_like", call_ones_like, .parameters = {"x|a", "dtype"}, 1, 2},
    {"full_like", call_full_like, .parameters = {"x|a", "fill_value", "dtype"}, 2, 3},
    {"arange", call_arange, .parameters = {"start", "stop", "step", "dtype"}, 1, 4},
    {"linspace", call_linspace, .parameters = {"start", "stop", "num", "endpoint", "dtype", "axis"},
     2, 4},
    {"eye", call_eye, .parameters = {"n_rows|N", "n_cols|M", "k", "dtype"}, 1, 4},
    {"identity", call_identity, .parameters = {"n", "dtype"}, 1, 2},
    {.names = NULL},
};
