#include "src/ops/compose.h"

#include "src/ops/promote.h"
#include "src/ops/scan.h"

#include <float.h>
#include <stdlib.h>

enum { FEW_INPUTS = 8 };

wf_array compose_formula(const char *formula, size_t count, const wf_array *arrays)
{
    for (size_t at = 0; at < count; at++)
        if (tag_kind_of(arrays[at]) == TAG_ERROR)
            return arrays[at];
    return wf_expr(NULL, formula, count, NULL, arrays);
}

static wf_status check_inputs(composition *call, size_t count, const wf_array *inputs)
{
    if (count == 0 || !inputs)
        return error_set(WF_ERROR_ARGUMENT, "%s: needs at least one array", call->caller);
    operand few[FEW_INPUTS];
    operand *operands = count <= FEW_INPUTS ? few : calloc(count, sizeof *operands);
    if (!operands)
        return error_out_of_memory();
    const wf_status status =
        operands_acquire(call->caller, count, inputs, operands, &call->context);
    if (status == WF_OK) {
        call->dtype = promote_operands(call->context, count, operands);
        operands_release(count, operands);
    }
    if (operands != few)
        free(operands);
    return status;
}

composition compose_begin(const char *caller, size_t count, const wf_array *inputs)
{
    composition call = {.caller = caller, .scope = wf_scope_begin()};
    call.status = check_inputs(&call, count, inputs);
    return call;
}

composition compose_begin_arrays(const char *caller, size_t count, const wf_array *inputs)
{
    composition call = compose_begin(caller, count, inputs);
    if (call.status == WF_OK && !call.context)
        call.status = error_set(WF_ERROR_ARGUMENT, "%s: needs an array, not numbers alone", caller);
    return call;
}

static wf_array rename_failure(const composition *call, wf_array result)
{
    return call->status == WF_OK
               ? array_rename_failure(call->caller, array_rename_refusal(call->caller, result), 0,
                                      NULL)
               : result;
}

wf_array compose_end(const composition *call, wf_array result)
{
    return wf_scope_return(call->scope, rename_failure(call, result));
}

wf_status compose_end_many(const composition *call, wf_status status, size_t count,
                           wf_array *results)
{
    if (status == WF_OK && count > 0 && !results)
        status = error_set(WF_ERROR_ARGUMENT, "the place for the results is NULL");
    size_t held = 0;
    for (; status == WF_OK && held < count; held++)
        status = wf_check(results[held] = wf_hold(results[held]));
    wf_array failure = status == WF_OK ? WF_NO_ARRAY : rename_failure(call, array_error(status));
    wf_scope_end(call->scope);
    for (size_t at = 0; at < held; at++) {
        const wf_array own = results[at];
        results[at] = status == WF_OK ? array_temporary(own) : failure;
        wf_release(own);
        if (status == WF_OK && (status = wf_check(results[at])) != WF_OK)
            failure = results[at];
    }
    for (size_t at = 0; status != WF_OK && results && at < count; at++)
        results[at] = failure;
    return status == WF_OK ? WF_OK : wf_check(failure);
}

wf_array compose_as_array(const composition *call, wf_array input)
{
    return wf_is_weak(input) ? wf_full(call->context, WF_NO_DTYPE, WF_SHAPE(), input) : input;
}

wf_dtype compose_inexact_type(const composition *call)
{
    return dtype_is_inexact(call->dtype) ? call->dtype : promote_default_float(call->context);
}

wf_array compose_range(wf_array array, int axis, int64_t start, int64_t stop)
{
    return scan_slice_along(array, axis, WF_RANGE(start, stop));
}

wf_array compose_move_last(wf_array array, int first, int second)
{
    wf_axes order = {0};
    for (int axis = 0; axis < wf_rank(array); axis++)
        if (axis != first && axis != second)
            order.axes[order.count++] = axis;
    order.axes[order.count++] = first;
    if (second >= 0)
        order.axes[order.count++] = second;
    return wf_permute_dims(array, order);
}

float_limits compose_float_limits(wf_dtype dtype)
{
    switch (dtype_real_of(dtype)) {
    case WF_F16:
        return (float_limits){0x1p-10, 0x1.ffcp15, 0x1p-14};
    case WF_BF16:
        return (float_limits){0x1p-7, 0x1.fep127, FLT_MIN};
    case WF_F32:
        return (float_limits){FLT_EPSILON, FLT_MAX, FLT_MIN};
    default:
        return (float_limits){DBL_EPSILON, DBL_MAX, DBL_MIN};
    }
}
