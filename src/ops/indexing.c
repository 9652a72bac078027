/* Indexing by arrays. The index that reaches a NODE_GATHER or NODE_SCATTER is always in range,
 * unless OP_REPLACE is to skip it. */
#include "src/ops/indexing.h"

#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/ops/create.h"

#include <inttypes.h>
#include <weft/weft.h>

enum {
    MOST_NARROW_ADDS = 64,
    SPARSEST_WIDENED = 8,
    SMALL_ARRAY = 1 << 16,
    MOST_COMPARED_INDICES = 256
};

/* An array, an axis of it, and indices along that axis. Its temporaries belong to `scope`. */
typedef struct indexing {
    const char *caller;
    wf_scope scope;
    wf_context *context;
    wf_dtype dtype;
    wf_shape shape;
    int axis;
    wf_array indices;  /* counted from the front, but perhaps out of range */
    wf_shape selected; /* the shape of what they select */
    bool is_distinct;  /* no two of those in range name the same element */
} indexing;

static wf_array literal(int64_t value)
{
    return array_literal(wf_int(value));
}

static int64_t extent_of(const indexing *job)
{
    return job->shape.extents[job->axis];
}

static wf_status begin(const char *caller, wf_array array, wf_array indices, int axis,
                       indexing *job)
{
    *job = (indexing){.caller = caller, .scope = wf_scope_begin()};
    operand pair[2];
    TRY(operands_acquire(caller, 2, (const wf_array[]){array, indices}, pair, &job->context));
    const bool is_array = pair[0].array != NULL;
    const wf_dtype given = pair[1].dtype;
    operands_release(2, pair);
    if (!is_array)
        return error_set(WF_ERROR_ARGUMENT, "%s: needs an array, not a number", caller);
    if (!dtype_is_integer(given))
        return error_set(WF_ERROR_TYPE, "%s: indices must be integers, not %s", caller,
                         wf_dtype_name(given));
    job->dtype = wf_dtype_of(array);
    job->shape = wf_shape_of(array);
    TRY(axis_resolve(caller, axis, job->shape.rank, &job->axis));

    const wf_array extent = wf_int(extent_of(job));
    const bool narrow = (dtype_bytes(given) < 4 || given == WF_I32) && extent_of(job) <= INT32_MAX;
    if (given == WF_U64)
        indices = wf_minimum(indices, extent);
    indices = wf_full(job->context, narrow ? WF_I32 : WF_I64, wf_shape_of(indices), indices);
    job->indices = dtype_is_unsigned(given)
                       ? indices
                       : wf_where(wf_less(indices, literal(0)), wf_add(indices, extent), indices);
    return wf_check(job->indices);
}

static wf_array finish(const indexing *job, wf_status status, wf_array result)
{
    result =
        status == WF_OK
            ? array_rename_failure(job->caller, array_rename_refusal(job->caller, result), 0, NULL)
            : array_error(status);
    return wf_scope_return(job->scope, result);
}

/* For indices of the array's own rank. */
static wf_status select_along_axis(indexing *job)
{
    const wf_shape given = wf_shape_of(job->indices);
    job->selected = job->shape;
    job->selected.extents[job->axis] = 1;
    if (given.rank != job->shape.rank ||
        !shape_broadcast(&job->selected, (int)given.rank, given.extents))
        return error_set(WF_ERROR_SHAPE,
                         "%s: indices of shape %s do not fit shape %s along axis %d", job->caller,
                         SHAPE_TEXT(given.rank, given.extents),
                         SHAPE_TEXT(job->shape.rank, job->shape.extents), job->axis);
    return WF_OK;
}

/* Lays indices of any shape along the axis, and gives the shape that has them in its place. */
static wf_status select_flattened(indexing *job, wf_shape *unflattened)
{
    const wf_shape given = wf_shape_of(job->indices);
    TRY(rank_check(job->shape.rank - 1 + given.rank));
    wf_shape line = job->shape;
    unflattened->rank = 0;
    for (int axis = 0; axis < line.rank; axis++) {
        line.extents[axis] = axis == job->axis ? wf_size(job->indices) : 1;
        for (int64_t each = 0; each < (axis == job->axis ? given.rank : 1); each++)
            unflattened->extents[unflattened->rank++] =
                axis == job->axis ? given.extents[each] : job->shape.extents[axis];
    }
    job->indices = wf_reshape(job->indices, line);
    TRY(wf_check(job->indices));
    return select_along_axis(job);
}

static wf_array create_indexed(const indexing *job, node_fields fields, size_t count,
                               const wf_array *arrays)
{
    operand operands[NODE_MAX_OPERANDS];
    wf_context *context;
    const wf_status status =
        operands_acquire_to_build(job->caller, count, arrays, operands, &context);
    if (status != WF_OK)
        return array_error(status);
    const int64_t attributes[] = {job->axis, [SCATTER_IS_DISTINCT] = job->is_distinct};
    for (size_t at = 0; at < count; at++)
        fields.operands[at] = operands[at].array;
    fields.dtype = operands[0].dtype;
    fields.rank = (int)job->shape.rank;
    fields.attribute_count = fields.kind == NODE_SCATTER ? 2 : 1;
    fields.attributes = attributes;
    const wf_array result = scope_create_node(context, &fields);
    operands_release(count, operands);
    return result;
}

static wf_array clamp_indices(wf_array indices, int64_t extent)
{
    return wf_clip(indices, literal(0), wf_int(extent - 1));
}

static bool selects_nothing(const indexing *job)
{
    int64_t size = 1;
    return shape_size(job->selected.rank, job->selected.extents, &size) == WF_OK && size == 0;
}

static wf_array gather(const indexing *job, wf_array array)
{
    if (extent_of(job) == 0 && !selects_nothing(job))
        return array_error(error_set(WF_ERROR_SHAPE,
                                     "%s: axis %d is empty, so there is nothing to take",
                                     job->caller, job->axis));
    return create_indexed(job, (node_fields){.kind = NODE_GATHER, .extents = job->selected.extents},
                          2,
                          (const wf_array[]){array, clamp_indices(job->indices, extent_of(job))});
}

wf_array wf_take_along_axis(wf_array array, wf_array indices, int axis)
{
    indexing job;
    wf_status status = begin("take_along_axis", array, indices, axis, &job);
    if (status == WF_OK)
        status = select_along_axis(&job);
    return finish(&job, status, status == WF_OK ? gather(&job, array) : array);
}

wf_array wf_take(wf_array array, wf_array indices, int axis)
{
    indexing job;
    wf_shape shape;
    wf_status status = begin("take", array, indices, axis, &job);
    if (status == WF_OK)
        status = select_flattened(&job, &shape);
    return finish(&job, status, status == WF_OK ? wf_reshape(gather(&job, array), shape) : array);
}

void indexing_confine(operation which, wf_dtype dtype, int64_t extent, wf_array *indices,
                      wf_array *values)
{
    const wf_array clamped = clamp_indices(*indices, extent);
    *values = wf_where(wf_equal(clamped, *indices), *values,
                       number_make(dtype_real_of(dtype), TAG_LITERAL,
                                   scatter_identity(which, dtype_real_of(dtype))));
    *indices = clamped;
}

/* The type in which to add `count` values for each line along the axis. A scatter adds one value
 * at a time, so its error grows with the number that meet, unless it has digits to spare. */
static wf_dtype type_for_totals(const wf_context *context, wf_dtype dtype, int64_t count)
{
    const target *traits = device_target(context->device);
    const bool can_widen =
        !traits || (traits->features & (TARGET_FLOAT64 | TARGET_NO_ATOMICS_64)) == TARGET_FLOAT64;
    return dtype_is_float(dtype) && count > MOST_NARROW_ADDS && can_widen ? WF_F64 : dtype;
}

/* Widening converts the whole array, so it is not done for a few values in a large one. */
static bool is_dense(const indexing *job)
{
    return extents_product(job->shape.extents, 0, job->shape.rank) <= SMALL_ARRAY ||
           extent_of(job) <= SPARSEST_WIDENED * job->selected.extents[job->axis];
}

/* Works in at least 32 bits, which every device can update atomically. */
static wf_array combine_into(const indexing *job, operation which, wf_array array, wf_array values)
{
    const wf_dtype dtype = wf_dtype_of(array);
    wf_dtype working = dtype_bytes(dtype) >= 4 ? dtype : dtype_is_float(dtype) ? WF_F32 : WF_I32;
    if (which == OP_ADD && is_dense(job))
        working = type_for_totals(job->context, working, job->selected.extents[job->axis]);
    wf_array indices = job->indices;
    values = wf_astype(values, working);
    indexing_confine(which, working, extent_of(job), &indices, &values);
    const wf_array operands[] = {wf_astype(array, working), wf_broadcast_to(values, job->selected),
                                 indices};
    const node_fields fields = {
        .kind = NODE_SCATTER, .operation = which, .extents = job->shape.extents};
    return wf_astype(create_indexed(job, fields, 3, operands), dtype);
}

static wf_array positions_along(const indexing *job)
{
    return create_positions_along(job->context, job->shape.rank, job->axis,
                                  job->selected.extents[job->axis]);
}

/* For each element of the job's shape, the last position that names it; or -1. */
static wf_array find_last_positions(const indexing *job, wf_array split_as)
{
    const wf_array positions = positions_along(job);
    const wf_array none = wf_full(job->context, wf_dtype_of(positions), job->shape, literal(-1));
    return combine_into(job, OP_MAXIMUM, hooks_split_like(none, split_as), positions);
}

/* For each index that is in range, whether no later one is equal to it. A few are compared in
 * pairs. More go through a table that has the axis's extent. */
static wf_array find_winners(const indexing *job)
{
    const int axis = job->axis;
    const int64_t count = job->selected.extents[axis];
    const wf_array positions = positions_along(job);
    indexing table = *job;
    table.selected = wf_shape_of(job->indices);
    table.shape = table.selected;
    table.shape.extents[axis] = extent_of(job);
    if (count > MOST_COMPARED_INDICES || count > extent_of(job) || job->shape.rank == WF_MAX_RANK)
        return wf_equal(positions, gather(&table, find_last_positions(&table, literal(0))));
    const wf_array equal = wf_equal(wf_expand_dims(job->indices, WF_AXES(axis + 1)),
                                    wf_expand_dims(job->indices, WF_AXES(axis)));
    const wf_array named = wf_where(equal, wf_expand_dims(positions, WF_AXES(axis)), literal(-1));
    return wf_equal(positions, wf_max(named, WF_AXES(axis + 1), false));
}

static wf_array replace_where(const indexing *job, wf_array is_written, wf_array array,
                              wf_array values)
{
    const int64_t lines = extents_product(job->shape.extents, 0, job->axis + 1);
    const wf_array indices = lines > INT32_MAX ? wf_astype(job->indices, WF_I64) : job->indices;
    const wf_array operands[] = {array, values, wf_where(is_written, indices, wf_int(-lines))};
    const node_fields fields = {
        .kind = NODE_SCATTER, .operation = OP_REPLACE, .extents = job->shape.extents};
    return create_indexed(job, fields, 3, operands);
}

/* A CPU writes the values in order. A GPU's threads have no order, so only the winners are written.
 * Ranks may each hold some of the indices, so there every element fetches its own value. */
static wf_array set_into(indexing *job, wf_array array, wf_array values)
{
    if (job->context->hooks) {
        const wf_array last = find_last_positions(job, array);
        return wf_where(wf_less(last, literal(0)), array,
                        wf_take_along_axis(values, last, job->axis));
    }
    const target *traits = device_target(job->context->device);
    wf_array is_written = wf_equal(clamp_indices(job->indices, extent_of(job)), job->indices);
    const bool is_single = job->selected.extents[job->axis] == 1;
    const bool on_gpu = traits && target_is_gpu(traits);
    if (on_gpu && !is_single)
        is_written = wf_logical_and(is_written, find_winners(job));
    job->is_distinct = on_gpu || is_single;
    return replace_where(job, is_written, array, values);
}

wf_array indexing_winners(wf_array array, wf_array indices, int axis)
{
    indexing job;
    wf_status status = begin("grad", array, indices, axis, &job);
    job.indices = indices;
    if (status == WF_OK)
        status = select_along_axis(&job);
    if (status == WF_OK)
        array = wf_logical_and(wf_greater_equal(indices, literal(0)), find_winners(&job));
    return finish(&job, status, array);
}

wf_array indexing_place(wf_array array, wf_array indices, wf_array is_written, wf_array values)
{
    indexing job;
    const wf_status status = begin("scatter", array, indices, 0, &job);
    job.indices = indices;
    job.is_distinct = true;
    return finish(&job, status,
                  status == WF_OK ? replace_where(&job, is_written, array, values) : array);
}

/* `values` has the array's type and the selected shape. */
static wf_array scatter(indexing *job, wf_array array, wf_array values, wf_scatter_mode mode)
{
    static const operation combiners[] = {
        [WF_SCATTER_ADD] = OP_ADD, [WF_SCATTER_MIN] = OP_MINIMUM, [WF_SCATTER_MAX] = OP_MAXIMUM};
    if ((unsigned)mode > WF_SCATTER_MAX)
        return array_error(
            error_set(WF_ERROR_ARGUMENT, "%s: %d is not a mode", job->caller, (int)mode));
    for (int axis = 0; axis < job->shape.rank; axis++)
        if (axis != job->axis && job->selected.extents[axis] != job->shape.extents[axis])
            return array_error(error_set(WF_ERROR_SHAPE,
                                         "%s: the indices have extent %" PRId64
                                         " along axis %d, where the array has 1",
                                         job->caller, job->selected.extents[axis], axis));
    if (wf_check(values) != WF_OK)
        return values;
    if (selects_nothing(job) || extent_of(job) == 0)
        return array;
    return mode == WF_SCATTER_SET ? set_into(job, array, values)
                                  : combine_into(job, combiners[mode], array, values);
}

wf_array wf_scatter_along_axis(wf_array array, wf_array indices, wf_array values, int axis,
                               wf_scatter_mode mode)
{
    indexing job;
    wf_status status = begin("scatter_along_axis", array, indices, axis, &job);
    if (status == WF_OK)
        status = select_along_axis(&job);
    if (status == WF_OK && tag_kind_of(values) == TAG_ERROR)
        status = failure_report(values);
    if (status == WF_OK)
        array = scatter(&job, array, wf_full(job.context, job.dtype, job.selected, values), mode);
    return finish(&job, status, array);
}

wf_array indexing_total(wf_shape shape, wf_array indices, wf_array values, int axis)
{
    if (wf_check(values) != WF_OK)
        return values;
    wf_context *context = wf_context_of(values);
    const wf_dtype dtype = wf_dtype_of(values);
    const wf_array zeros =
        wf_zeros(context, type_for_totals(context, dtype, wf_extent(values, axis)), shape);
    return wf_astype(wf_scatter_along_axis(zeros, indices, values, axis, WF_SCATTER_ADD), dtype);
}

wf_array wf_scatter(wf_array array, wf_array indices, wf_array values, int axis,
                    wf_scatter_mode mode)
{
    indexing job;
    wf_shape shape;
    wf_status status = begin("scatter", array, indices, axis, &job);
    if (status == WF_OK)
        status = select_flattened(&job, &shape);
    if (status == WF_OK && tag_kind_of(values) == TAG_ERROR)
        status = failure_report(values);
    if (status == WF_OK)
        array =
            scatter(&job, array,
                    wf_reshape(wf_full(job.context, job.dtype, shape, values), job.selected), mode);
    return finish(&job, status, array);
}
