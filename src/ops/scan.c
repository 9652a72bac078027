/* Scans and differences. A NODE_SCAN never has a 16-bit float. */
#include "src/ops/scan.h"
#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/ops/complex.h"
#include "src/ops/promote.h"

#include <inttypes.h>
#include <weft/weft.h>

static wf_status measure(const char *caller, wf_array array, int *axis, wf_shape *shape)
{
    node *source;
    TRY(operand_node(caller, array, &source));
    *shape = node_shape(source);
    node_release(source);
    return axis_resolve(caller, *axis, shape->rank, axis);
}

wf_array scan_create(const char *caller, operation which, wf_array values, int64_t axis)
{
    operand source = {0};
    wf_context *context;
    const wf_status status = operands_acquire_to_build(caller, 1, &values, &source, &context);
    if (status != WF_OK)
        return array_error(status);
    const node_fields fields = {.kind = NODE_SCAN,
                                .operation = which,
                                .dtype = source.dtype,
                                .rank = source.array->rank,
                                .extents = source.array->extents,
                                .operands = {source.array},
                                .attribute_count = 1,
                                .attributes = &axis};
    const wf_array result = scope_create_node(context, &fields);
    operands_release(1, &source);
    return result;
}

static wf_array scan(const char *caller, operation which, wf_array array, int axis,
                     bool include_initial)
{
    wf_shape shape;
    wf_status status = measure(caller, array, &axis, &shape);
    if (status == WF_OK)
        status = hooks_check_axis(caller, array, axis);
    if (status != WF_OK)
        return array_error(status);
    const bool is_total = which == OP_ADD || which == OP_MULTIPLY;
    const wf_dtype dtype = is_total ? promote_for_total(wf_dtype_of(array)) : wf_dtype_of(array);
    wf_shape before = {.rank = shape.rank};
    before.extents[axis] = 1;

    const wf_scope scope = wf_scope_begin();
    array = wf_astype(array, dtype_working(dtype));
    if (include_initial)
        array = wf_pad(array, before, WF_SHAPE(0), WF_PAD_CONSTANT,
                       array_literal(wf_int(which == OP_MULTIPLY)));
    array = dtype_is_complex(dtype) && which == OP_MULTIPLY
                ? complex_cumulative_prod(array, axis)
                : wf_astype(scan_create(caller, which, array, axis), dtype);
    return wf_scope_return(scope, array_rename_refusal(caller, array));
}

wf_array wf_cumulative_sum(wf_array array, int axis, bool include_initial)
{
    return scan("cumulative_sum", OP_ADD, array, axis, include_initial);
}

wf_array wf_cumulative_prod(wf_array array, int axis, bool include_initial)
{
    return scan("cumulative_prod", OP_MULTIPLY, array, axis, include_initial);
}

wf_array wf_cumulative_min(wf_array array, int axis)
{
    return scan("cumulative_min", OP_MINIMUM, array, axis, false);
}

wf_array wf_cumulative_max(wf_array array, int axis)
{
    return scan("cumulative_max", OP_MAXIMUM, array, axis, false);
}

wf_array scan_slice_along(wf_array array, int axis, wf_index range)
{
    wf_index items[WF_MAX_RANK];
    for (int each = 0; each <= axis; each++)
        items[each] = each == axis ? range : WF_WHOLE;
    return wf_slice(array, (size_t)axis + 1, items);
}

wf_array wf_diff(wf_array array, int axis, int64_t order)
{
    wf_shape shape;
    wf_status status = measure("diff", array, &axis, &shape);
    if (status == WF_OK && order < 0)
        status = error_set(WF_ERROR_ARGUMENT, "diff: the order, %" PRId64 ", is negative", order);
    else if (status == WF_OK && order > WF_MAX_DIFF_ORDER && order < shape.extents[axis])
        status = error_set(WF_ERROR_LIMIT, "diff: the order, %" PRId64 ", is past the limit of %d",
                           order, WF_MAX_DIFF_ORDER);
    if (status != WF_OK)
        return array_error(status);
    if (order >= shape.extents[axis])
        return scan_slice_along(array, axis, WF_RANGE(0, 0));
    wf_array (*const subtract)(wf_array, wf_array) =
        wf_dtype_of(array) == WF_BOOL ? wf_not_equal : wf_sub;
    const wf_scope scope = wf_scope_begin();
    for (int64_t done = 0; done < order && wf_check(array) == WF_OK; done++)
        array = subtract(scan_slice_along(array, axis, WF_RANGE(1, WF_NONE)),
                         scan_slice_along(array, axis, WF_RANGE(0, -1)));
    return wf_scope_return(scope, array);
}
