/* The views of one array. */
#include "src/ops/view.h"

#include "src/graph/array.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"

#include <inttypes.h>
#include <weft/weft.h>

wf_status view_begin(const char *caller, wf_array array, view *begun)
{
    begun->source = NULL;
    begun->shape.rank = 0;
    TRY(operand_node_to_build(caller, array, &begun->source));
    begun->shape = node_shape(begun->source);
    for (int axis = 0; axis < WF_MAX_RANK; axis++)
        begun->axes[axis] = (view_axis){.axis = axis, .step = 1};
    return WF_OK;
}

static bool changes_nothing(const view *made)
{
    bool same = made->shape.rank == made->source->rank;
    for (int axis = 0; same && axis < made->shape.rank; axis++) {
        const view_axis along = made->axes[axis];
        same = made->shape.extents[axis] == made->source->extents[axis] && along.axis == axis &&
               along.step == 1 && along.offset == 0;
    }
    return same;
}

static node_fields fields_of(const view *made, node_kind kind)
{
    return (node_fields){.kind = kind,
                         .dtype = made->source->dtype,
                         .rank = (int)made->shape.rank,
                         .extents = made->shape.extents,
                         .operands = {made->source},
                         .attribute_count =
                             kind == NODE_RESHAPE ? 0 : made->source->rank * VIEW_AXIS_WORDS,
                         .attributes = made->axes};
}

static wf_array finish_as(view *made, wf_status status, node_kind kind)
{
    node *result = NULL;
    if (status == WF_OK)
        status = rank_check(made->shape.rank);
    if (status == WF_OK && changes_nothing(made))
        return scope_adopt_node(WF_OK, made->source);
    if (status == WF_OK) {
        const node_fields fields = fields_of(made, kind);
        status = node_create(made->source->context, &fields, &result);
    }
    node_release(made->source);
    return scope_adopt_node(status, result);
}

wf_array view_finish(view *made, wf_status status)
{
    return finish_as(made, status, NODE_VIEW);
}

static wf_array create_update(const view *made, wf_array value)
{
    wf_context *context = made->source->context;
    node_fields fields = fields_of(made, NODE_UPDATE);
    fields.rank = made->source->rank;
    fields.extents = made->source->extents;
    /* As in NumPy, the value may have more axes than the slice, if the extra ones are of extent 1.
     */
    const wf_shape given = wf_shape_of(value);
    while (wf_rank(value) > made->shape.rank && wf_extent(value, 0) == 1)
        value = wf_squeeze(value, WF_AXES(0));
    const wf_status status = operand_node_to_build(
        "update", wf_full(context, fields.dtype, made->shape, value), &fields.operands[1]);
    if (status == WF_ERROR_SHAPE && given.rank > 0)
        error_format("cannot broadcast shape %s to %s", SHAPE_TEXT(given.rank, given.extents),
                     SHAPE_TEXT(made->shape.rank, made->shape.extents));
    if (status != WF_OK)
        return array_error(status);
    wf_array result;
    if (fields.operands[1]->size == 0)
        result = scope_adopt_node(WF_OK, node_retain(made->source));
    else if (changes_nothing(made))
        result = scope_adopt_node(WF_OK, node_retain(fields.operands[1]));
    else
        result = scope_create_node(context, &fields);
    node_release(fields.operands[1]);
    return result;
}

wf_array view_finish_update(view *made, wf_status status, wf_array value)
{
    if (status != WF_OK)
        return view_finish(made, status);
    const wf_scope scope = wf_scope_begin();
    const wf_array result = create_update(made, value);
    node_release(made->source);
    return wf_scope_return(scope, result);
}

static wf_status reshape(view *made, wf_shape shape)
{
    TRY(rank_check(shape.rank));
    wf_shape known = shape;
    int unknown = -1;
    for (int axis = 0; axis < shape.rank; axis++) {
        if (shape.extents[axis] < (unknown < 0 ? -1 : 0))
            return error_set(
                WF_ERROR_SHAPE,
                "reshape: shape %s may have one extent of -1, and no other that is negative",
                SHAPE_TEXT(shape.rank, shape.extents));
        if (shape.extents[axis] == -1)
            known.extents[unknown = axis] = 1;
    }
    int64_t size;
    if (shape_size(known.rank, known.extents, &size) != WF_OK)
        return error_set(WF_ERROR_LIMIT, "reshape: shape %s is past the limit of 2^56 elements",
                         SHAPE_TEXT(shape.rank, shape.extents));
    const int64_t wanted = made->source->size;
    if (unknown < 0 ? size != wanted : size == 0 || wanted % size != 0)
        return error_set(WF_ERROR_SHAPE, "reshape: cannot put the %" PRId64 " elements of %s in %s",
                         wanted, SHAPE_TEXT(made->shape.rank, made->shape.extents),
                         SHAPE_TEXT(shape.rank, shape.extents));
    if (unknown >= 0)
        known.extents[unknown] = wanted / size;
    made->shape = known;
    return WF_OK;
}

wf_array wf_reshape(wf_array array, wf_shape shape)
{
    view made;
    const wf_status status = view_begin("reshape", array, &made);
    return finish_as(&made, status == WF_OK ? reshape(&made, shape) : status, NODE_RESHAPE);
}

static wf_status permute(view *made, const wf_axes *axes)
{
    const int rank = made->source->rank;
    uint32_t named;
    TRY(axes_resolve("permute_dims", axes, rank, &named));
    if (named != (1U << rank) - 1)
        return error_set(WF_ERROR_ARGUMENT,
                         "permute_dims: an array of rank %d needs %d axes, not %" PRId64, rank,
                         rank, axes->count);
    for (int axis = 0; axis < rank; axis++) {
        const int64_t from = axes->count < 0 ? rank - 1 - axis : (axes->axes[axis] + rank) % rank;
        made->axes[from].axis = axis;
        made->shape.extents[axis] = made->source->extents[from];
    }
    return WF_OK;
}

static wf_status squeeze(view *made, const wf_axes *axes)
{
    const node *source = made->source;
    uint32_t named;
    TRY(axes_resolve("squeeze", axes, source->rank, &named));
    made->shape.rank = 0;
    for (int axis = 0; axis < source->rank; axis++) {
        const int64_t extent = source->extents[axis];
        if (axis_in(named, axis) && extent != 1 && axes->count >= 0)
            return error_set(WF_ERROR_SHAPE, "squeeze: axis %d of %s is not of extent 1", axis,
                             SHAPE_TEXT(source->rank, source->extents));
        const bool goes = axis_in(named, axis) && extent == 1;
        made->axes[axis].axis = goes ? -1 : made->shape.rank;
        if (!goes)
            made->shape.extents[made->shape.rank++] = extent;
    }
    return WF_OK;
}

static wf_status expand_dims(view *made, const wf_axes *axes)
{
    if (axes->count < 0)
        return error_set(WF_ERROR_ARGUMENT, "expand_dims: needs a list of axes");
    TRY(rank_check(axes->count));
    made->shape.rank += axes->count;
    uint32_t named;
    TRY(rank_check(made->shape.rank));
    TRY(axes_resolve("expand_dims", axes, made->shape.rank, &named));
    for (int axis = 0, from = 0; axis < made->shape.rank; axis++) {
        made->shape.extents[axis] = axis_in(named, axis) ? 1 : made->source->extents[from];
        if (!axis_in(named, axis))
            made->axes[from++].axis = axis;
    }
    return WF_OK;
}

static wf_status flip(view *made, const wf_axes *axes)
{
    uint32_t named;
    TRY(axes_resolve("flip", axes, made->shape.rank, &named));
    for (int axis = 0; axis < made->shape.rank; axis++)
        if (axis_in(named, axis))
            made->axes[axis] = (view_axis){axis, -1, made->shape.extents[axis] - 1, VIEW_PLAIN};
    return WF_OK;
}

static wf_array view_over_axes(const char *caller, wf_array array, const wf_axes *axes,
                               wf_status (*arrange)(view *, const wf_axes *))
{
    view made;
    const wf_status status = view_begin(caller, array, &made);
    return view_finish(&made, status == WF_OK ? arrange(&made, axes) : status);
}

wf_array wf_permute_dims(wf_array array, wf_axes axes)
{
    return view_over_axes("permute_dims", array, &axes, permute);
}

wf_array wf_transpose(wf_array array)
{
    const wf_axes reversed = WF_ALL_AXES;
    return view_over_axes("transpose", array, &reversed, permute);
}

wf_array wf_squeeze(wf_array array, wf_axes axes)
{
    return view_over_axes("squeeze", array, &axes, squeeze);
}

wf_array wf_expand_dims(wf_array array, wf_axes axes)
{
    return view_over_axes("expand_dims", array, &axes, expand_dims);
}

wf_array wf_flip(wf_array array, wf_axes axes)
{
    return view_over_axes("flip", array, &axes, flip);
}

static wf_status broadcast(view *made, const wf_shape *shape)
{
    int64_t size;
    TRY(shape_size(shape->rank, shape->extents, &size));
    const node *source = made->source;
    made->shape = *shape;
    if (!shape_broadcast(&made->shape, source->rank, source->extents) ||
        !shape_equal(&made->shape, shape))
        return error_set(WF_ERROR_SHAPE, "cannot broadcast shape %s to %s",
                         SHAPE_TEXT(source->rank, source->extents),
                         SHAPE_TEXT(shape->rank, shape->extents));
    for (int axis = 0; axis < source->rank; axis++) {
        const int64_t to = axis + shape->rank - source->rank;
        made->axes[axis].axis = source->extents[axis] == shape->extents[to] ? to : -1;
    }
    return WF_OK;
}

wf_array wf_broadcast_to(wf_array array, wf_shape shape)
{
    view made;
    const wf_status status = view_begin("broadcast_to", array, &made);
    return view_finish(&made, status == WF_OK ? broadcast(&made, &shape) : status);
}

static wf_status roll(view *made, int64_t shift, const wf_axes *axes)
{
    uint32_t named;
    TRY(axes_resolve("roll", axes, made->shape.rank, &named));
    for (int axis = 0; axis < made->shape.rank; axis++) {
        const int64_t extent = made->shape.extents[axis];
        if (axis_in(named, axis) && extent > 0)
            made->axes[axis] = (view_axis){axis, 1, (extent - shift % extent) % extent, VIEW_WRAP};
    }
    return WF_OK;
}

wf_array wf_roll(wf_array array, int64_t shift, wf_axes axes)
{
    view made;
    const wf_status status = view_begin("roll", array, &made);
    if (status != WF_OK || axes.count != -1 || made.shape.rank <= 1)
        return view_finish(&made, status == WF_OK ? roll(&made, shift, &axes) : status);
    const wf_scope scope = wf_scope_begin();
    const wf_array flat = wf_reshape(view_finish(&made, WF_OK), WF_SHAPE(-1));
    return wf_scope_return(scope, wf_reshape(wf_roll(flat, shift, axes), made.shape));
}

static wf_status tile(view *made, const wf_shape *repetitions)
{
    int64_t copies;
    TRY(shape_size(repetitions->rank, repetitions->extents, &copies));
    const node *source = made->source;
    const int64_t rank = source->rank > repetitions->rank ? source->rank : repetitions->rank;
    made->shape.rank = rank;
    for (int64_t axis = 0; axis < rank; axis++) {
        const int64_t from = axis - (rank - source->rank),
                      given = axis - (rank - repetitions->rank);
        const int64_t times = given < 0 ? 1 : repetitions->extents[given];
        if (__builtin_mul_overflow(from < 0 ? 1 : source->extents[from], times,
                                   &made->shape.extents[axis]))
            return error_set(WF_ERROR_LIMIT, "tile: the result is past the limit of 2^56 elements");
        if (from >= 0)
            made->axes[from] = (view_axis){axis, 1, 0, VIEW_WRAP};
    }
    return WF_OK;
}

wf_array wf_tile(wf_array array, wf_shape repetitions)
{
    view made;
    const wf_status status = view_begin("tile", array, &made);
    return view_finish(&made, status == WF_OK ? tile(&made, &repetitions) : status);
}
