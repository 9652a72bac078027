/* Building reductions. A NODE_REDUCE never has a 16-bit float, and argmin and argmax never bool. */
#include "src/graph/array.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/ops/complex.h"
#include "src/ops/composite.h"
#include "src/ops/create.h"
#include "src/ops/promote.h"

#include <weft/weft.h>

/* A reduction in the making. Its temporaries belong to `scope`. */
typedef struct reduction {
    const char *caller;
    wf_scope scope;
    wf_context *context;
    wf_dtype dtype;
    wf_shape kept;    /* the result's, with keepdims */
    wf_shape windows; /* the extents of the reduced axes, and 1 for the others */
    wf_axes axes;
    int64_t length; /* how many elements become one */
} reduction;

static wf_status measure(reduction *job, const node *source, const wf_axes *axes)
{
    uint32_t named;
    TRY(axes_resolve(job->caller, axes, source->rank, &named));
    job->context = source->context;
    job->dtype = source->dtype;
    job->kept = job->windows = node_shape(source);
    for (int axis = 0; axis < source->rank; axis++) {
        (axis_in(named, axis) ? &job->kept : &job->windows)->extents[axis] = 1;
        job->length *= job->windows.extents[axis];
        if (axis_in(named, axis))
            job->axes.axes[job->axes.count++] = axis;
    }
    return WF_OK;
}

static wf_status begin(const char *caller, wf_array array, const wf_axes *axes, reduction *job)
{
    *job = (reduction){.caller = caller, .length = 1};
    node *source;
    TRY(operand_node(caller, array, &source));
    const wf_status status = measure(job, source, axes);
    node_release(source);
    if (status == WF_OK)
        job->scope = wf_scope_begin();
    return status;
}

static wf_array finish(const reduction *job, wf_array result, wf_dtype dtype, bool keepdims)
{
    result = wf_astype(result, dtype);
    return wf_scope_return(job->scope, keepdims ? result : wf_squeeze(result, job->axes));
}

/* Keeps the reduced axes. */
static wf_array combine(const reduction *job, operation which, wf_array values, wf_dtype working)
{
    const wf_dtype real = dtype_real_of(working);
    if (job->length == 0)
        return wf_full(job->context, working, job->kept,
                       number_make(real, TAG_LITERAL, reduction_identity(which, real)));
    if (dtype_is_complex(working) && which != OP_ADD)
        return which == OP_MULTIPLY ? complex_prod(values, job->axes)
                                    : complex_extreme(which, values, job->axes);
    const size_t count = reduction_finds_position(which) ? 2 : 1;
    wf_array arrays[2] = {wf_astype(values, working)};
    if (count == 2)
        arrays[1] = create_positions(job->context, job->windows);
    operand operands[2] = {{0}};
    wf_context *context;
    const wf_status status =
        operands_acquire_to_build(job->caller, count, arrays, operands, &context);
    if (status != WF_OK)
        return array_error(status);
    const node_fields fields = {.kind = NODE_REDUCE,
                                .operation = which,
                                .dtype = operands[count - 1].dtype,
                                .rank = (int)job->kept.rank,
                                .extents = job->kept.extents,
                                .operands = {operands[0].array, operands[1].array},
                                .attribute_count = (int)job->kept.rank,
                                .attributes = job->windows.extents};
    const wf_array result = scope_create_node(context, &fields);
    operands_release(count, operands);
    return result;
}

static wf_array accumulate(operation which, wf_array array, const wf_axes *axes, bool keepdims)
{
    reduction job;
    const wf_status status = begin(reduction_name(which), array, axes, &job);
    if (status != WF_OK)
        return array_error(status);
    const wf_dtype dtype = promote_for_total(job.dtype);
    return finish(&job, combine(&job, which, array, dtype_working(dtype)), dtype, keepdims);
}

wf_array wf_sum(wf_array array, wf_axes axes, bool keepdims)
{
    return accumulate(OP_ADD, array, &axes, keepdims);
}

wf_array wf_prod(wf_array array, wf_axes axes, bool keepdims)
{
    return accumulate(OP_MULTIPLY, array, &axes, keepdims);
}

static wf_array reduce_truth(const char *caller, operation which, wf_dtype dtype, wf_array array,
                             const wf_axes *axes, bool keepdims)
{
    reduction job;
    const wf_status status = begin(caller, array, axes, &job);
    if (status != WF_OK)
        return array_error(status);
    return finish(&job, combine(&job, which, wf_astype(array, WF_BOOL), dtype), dtype, keepdims);
}

wf_array wf_any(wf_array array, wf_axes axes, bool keepdims)
{
    return reduce_truth("any", OP_MAXIMUM, WF_BOOL, array, &axes, keepdims);
}

wf_array wf_all(wf_array array, wf_axes axes, bool keepdims)
{
    return reduce_truth("all", OP_MINIMUM, WF_BOOL, array, &axes, keepdims);
}

wf_array wf_count_nonzero(wf_array array, wf_axes axes, bool keepdims)
{
    return reduce_truth("count_nonzero", OP_ADD, WF_I64, array, &axes, keepdims);
}

static wf_array find_extreme(operation which, wf_array array, const wf_axes *axes, bool keepdims)
{
    reduction job;
    const wf_status status = begin(reduction_name(which), array, axes, &job);
    if (status != WF_OK)
        return array_error(status);
    if (job.length == 0) {
        const wf_shape shape = wf_shape_of(array);
        error_format("%s: an empty axis of shape %s has no extreme", job.caller,
                     SHAPE_TEXT(shape.rank, shape.extents));
        return wf_scope_return(job.scope, array_error(WF_ERROR_SHAPE));
    }
    const bool position = reduction_finds_position(which);
    const wf_dtype working = position && job.dtype == WF_BOOL ? WF_U8 : dtype_working(job.dtype);
    return finish(&job, combine(&job, which, array, working), position ? WF_I64 : job.dtype,
                  keepdims);
}

wf_array wf_min(wf_array array, wf_axes axes, bool keepdims)
{
    return find_extreme(OP_MINIMUM, array, &axes, keepdims);
}

wf_array wf_max(wf_array array, wf_axes axes, bool keepdims)
{
    return find_extreme(OP_MAXIMUM, array, &axes, keepdims);
}

wf_array wf_argmin(wf_array array, wf_axes axes, bool keepdims)
{
    return find_extreme(OP_ARGMIN, array, &axes, keepdims);
}

wf_array wf_argmax(wf_array array, wf_axes axes, bool keepdims)
{
    return find_extreme(OP_ARGMAX, array, &axes, keepdims);
}

typedef enum moment { MOMENT_MEAN, MOMENT_VARIANCE, MOMENT_DEVIATION } moment;

static wf_array find_moment(const char *caller, moment which, wf_array array, const wf_axes *axes,
                            bool keepdims, double correction)
{
    reduction job;
    const wf_status status = begin(caller, array, axes, &job);
    if (status != WF_OK)
        return array_error(status);
    const wf_dtype dtype =
        dtype_is_inexact(job.dtype) ? job.dtype : promote_default_float(job.context);
    if (dtype_is_complex(dtype) && which != MOMENT_MEAN) {
        const wf_array variance = wf_add(wf_var(wf_real_part(array), job.axes, true, correction),
                                         wf_var(wf_imag_part(array), job.axes, true, correction));
        return finish(&job, which == MOMENT_DEVIATION ? wf_sqrt(variance) : variance,
                      dtype_real_of(dtype), keepdims);
    }
    const wf_dtype working = dtype_working(dtype);
    const wf_array values = wf_astype(array, working), length = wf_int(job.length);
    const wf_array mean = wf_div(combine(&job, OP_ADD, values, working), length);
    if (which == MOMENT_MEAN)
        return finish(&job, mean, dtype, keepdims);
    const wf_array divisor = wf_maximum(wf_sub(length, wf_real(correction)), wf_real(0));
    const wf_array gaps = wf_sub(composite_mark_argument(values), mean);
    const wf_array variance = wf_div(combine(&job, OP_ADD, wf_square(gaps), working), divisor);
    const bool is_root = which == MOMENT_DEVIATION;
    const composite function = {.kind = is_root ? COMPOSITE_DEVIATION : COMPOSITE_VARIANCE,
                                .correction = correction};
    return finish(&job, composite_mark_result(is_root ? wf_sqrt(variance) : variance, function),
                  dtype, keepdims);
}

wf_array wf_mean(wf_array array, wf_axes axes, bool keepdims)
{
    return find_moment("mean", MOMENT_MEAN, array, &axes, keepdims, 0);
}

wf_array wf_var(wf_array array, wf_axes axes, bool keepdims, double correction)
{
    return find_moment("var", MOMENT_VARIANCE, array, &axes, keepdims, correction);
}

wf_array wf_std(wf_array array, wf_axes axes, bool keepdims, double correction)
{
    return find_moment("std", MOMENT_DEVIATION, array, &axes, keepdims, correction);
}
