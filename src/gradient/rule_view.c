/* The transposes of views and updates. A view is undone one axis at a time, by views, pads and
 * sums, which fuse. Only one that ties its axes together needs a scatter. */
#include "src/gradient/rule.h"
#include "src/graph/array.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"
#include "src/ops/create.h"
#include "src/ops/indexing.h"
#include "src/ops/scan.h"
#include "src/ops/view.h"

#include <weft/weft.h>

static wf_array zero(void)
{
    return array_literal(wf_int(0));
}

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* `extent` zeros along the axis, with the array written from `start` on. */
static wf_array place_along(wf_array array, int axis, int64_t start, int64_t extent)
{
    wf_shape before = {.rank = wf_rank(array)}, after = before;
    before.extents[axis] = start;
    after.extents[axis] = extent - start - wf_extent(array, axis);
    return wf_pad(array, before, after, WF_PAD_CONSTANT, zero());
}

/* Puts step - 1 zeros between neighbours. */
static wf_array spread_along(wf_array array, int axis, int64_t step)
{
    wf_shape shape = wf_shape_of(array);
    const int64_t length = shape.extents[axis];
    shape.extents[axis] *= step;
    const wf_array rows = place_along(wf_expand_dims(array, WF_AXES(axis + 1)), axis + 1, 0, step);
    return scan_slice_along(wf_reshape(rows, shape), axis, WF_RANGE(0, (length - 1) * step + 1));
}

static wf_array sum_laps(wf_array array, int axis, int64_t extent)
{
    if (wf_extent(array, axis) == extent)
        return array;
    wf_shape folded = wf_shape_of(wf_expand_dims(array, WF_AXES(axis)));
    folded.extents[axis] = folded.extents[axis + 1] / extent;
    folded.extents[axis + 1] = extent;
    return wf_sum(wf_reshape(array, folded), WF_AXES(axis), false);
}

/* A long view is the end of a lap, whole laps, and the start of another. Taken apart like this, a
 * periodic pad needs no reduction, and over MPI only its halo. */
static wf_array undo_wrap(wf_array array, int axis, int64_t offset, int64_t extent)
{
    const int64_t length = wf_extent(array, axis);
    if (length <= extent)
        return wf_roll(place_along(array, axis, 0, extent), offset, WF_AXES(axis));
    const int64_t first = (extent - offset) % extent, last = length - (length - first) % extent;
    const int64_t cuts[] = {0, first, last, length};
    wf_array result = {0};
    for (int part = 0; part < 3; part++) {
        if (cuts[part] == cuts[part + 1])
            continue;
        const wf_array rows = scan_slice_along(array, axis, WF_RANGE(cuts[part], cuts[part + 1]));
        const wf_array lap = part == 1 ? sum_laps(rows, axis, extent)
                                       : place_along(rows, axis, part == 0 ? offset : 0, extent);
        result = cuts[part] == 0 ? lap : wf_add(result, lap);
    }
    return result;
}

/* Also undoes a plain slice, which has nothing past its ends. */
static wf_array undo_clamp(wf_array array, int axis, int64_t offset, int64_t extent)
{
    const int64_t length = wf_extent(array, axis);
    const int64_t first = clamp(-offset, 0, length), last = clamp(extent - offset, 0, length);
    wf_array result = place_along(scan_slice_along(array, axis, WF_RANGE(first, last)), axis,
                                  clamp(offset, 0, extent), extent);
    const struct {
        int64_t start, stop, position;
    } ends[] = {{0, first, 0}, {last, length, extent - 1}};
    for (int end = 0; end < 2; end++) {
        if (ends[end].start == ends[end].stop)
            continue;
        const wf_array outside =
            scan_slice_along(array, axis, WF_RANGE(ends[end].start, ends[end].stop));
        const wf_array total = wf_sum(outside, WF_AXES(axis), true);
        result = wf_add(result, place_along(total, axis, ends[end].position, extent));
    }
    return result;
}

static wf_array undo_axis(wf_array array, int axis, view_axis along, int64_t extent)
{
    const int64_t length = wf_extent(array, axis);
    if (length > 1 && along.step < 0) {
        array = wf_flip(array, WF_AXES(axis));
        along.offset += along.step * (length - 1);
        along.step = -along.step;
    }
    if (length > 1 && along.step > 1)
        array = spread_along(array, axis, along.step);
    if (wf_check(array) != WF_OK)
        return array;
    return along.mode == VIEW_WRAP ? undo_wrap(array, axis, along.offset, extent)
                                   : undo_clamp(array, axis, along.offset, extent);
}

/* Sums over the axes that the source does not have, and puts the rest in the source's order.
 * `followers` has, for each axis of the view, the source's axis that moves with it, or -1. */
static wf_array align_with_source(const pullback *through, const int *followers, int rank)
{
    wf_axes repeated = {0};
    for (int axis = 0; axis < through->array->rank; axis++)
        if (followers[axis] < 0 && through->array->extents[axis] > 1)
            repeated.axes[repeated.count++] = axis;
    const wf_array summed =
        repeated.count > 0 ? wf_sum(through->cotangent, repeated, true) : through->cotangent;
    view made;
    const wf_status status = view_begin("grad", summed, &made);
    made.shape.rank = rank;
    for (int axis = 0; axis < rank; axis++)
        made.shape.extents[axis] = 1;
    for (int axis = 0; axis < through->array->rank; axis++) {
        made.axes[axis] = (view_axis){.axis = followers[axis], .step = 1};
        if (followers[axis] >= 0)
            made.shape.extents[followers[axis]] = through->array->extents[axis];
    }
    return view_finish(&made, status);
}

/* False if two axes of the source follow the same one. */
static bool find_followers(const node *array, int rank, int followers[WF_MAX_RANK])
{
    for (int axis = 0; axis < WF_MAX_RANK; axis++)
        followers[axis] = -1;
    for (int axis = 0; axis < rank; axis++) {
        const view_axis along = view_axis_at(node_attributes(array), axis);
        if (along.axis < 0 || along.step == 0)
            continue;
        if (followers[along.axis] >= 0)
            return false;
        followers[along.axis] = axis;
    }
    return true;
}

wf_array rule_view(const pullback *through)
{
    const wf_shape source = wf_shape_of(through->operands[0]);
    int followers[WF_MAX_RANK];
    /* Spreading and folding each need a spare axis. */
    if (source.rank == WF_MAX_RANK || !find_followers(through->array, (int)source.rank, followers))
        return rule_any_view(through);
    wf_array result = align_with_source(through, followers, (int)source.rank);
    for (int axis = 0; axis < source.rank; axis++)
        result = undo_axis(result, axis, view_axis_at(node_attributes(through->array), axis),
                           source.extents[axis]);
    return result;
}

/* The same view of the source's positions says where each element came from. */
wf_array rule_any_view(const pullback *through)
{
    const node *array = through->array;
    const wf_shape source = wf_shape_of(through->operands[0]);
    node_fields fields = {.kind = array->kind,
                          .rank = array->rank,
                          .extents = array->extents,
                          .attribute_count = array->attribute_count,
                          .attributes = node_attributes(array)};
    const wf_status status =
        operand_node("grad", create_positions(array->context, source), &fields.operands[0]);
    if (status != WF_OK)
        return array_error(status);
    fields.dtype = fields.operands[0]->dtype;
    const wf_array origins = scope_create_node(array->context, &fields);
    const wf_shape flat = WF_SHAPE(fields.operands[0]->size), line = WF_SHAPE(array->size);
    node_release(fields.operands[0]);
    return wf_reshape(
        indexing_total(flat, wf_reshape(origins, line), wf_reshape(through->cotangent, line), 0),
        source);
}

wf_array rule_update(const pullback *through, int which)
{
    view made;
    const wf_status status = view_begin("grad", through->cotangent, &made);
    made.shape = wf_shape_of(through->operands[1]);
    for (int axis = 0; axis < through->array->rank; axis++)
        made.axes[axis] = view_axis_at(node_attributes(through->array), axis);
    return which == 0 ? view_finish_update(&made, status, zero()) : view_finish(&made, status);
}
