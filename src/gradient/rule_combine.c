/* The derivatives of what brings many elements together: reductions, scans and scatters, and
 * of the gather that a scatter undoes. */
#include "src/gradient/rule.h"
#include "src/ops/create.h"
#include "src/ops/indexing.h"
#include "src/ops/scan.h"

#include <weft/weft.h>

/* The extreme is found afresh: a stored one may come from a sum that another plan rounded
 * differently, and would then equal no element. */
static wf_array share_among_ties(const pullback *through, wf_axes axes,
                                 wf_array (*find_extreme)(wf_array, wf_axes, bool))
{
    const wf_array x = through->operands[0], g = through->cotangent;
    const wf_array tied = wf_equal(x, find_extreme(x, axes, true));
    const wf_array count = wf_sum(wf_astype(tied, wf_dtype_of(g)), axes, true);
    return WF_EXPR("where(tied, g / count, 0)", tied, g, count);
}

static wf_axes reduced_axes(const pullback *through)
{
    wf_axes axes = {0};
    for (int axis = 0; axis < through->array->rank; axis++)
        if (wf_extent(through->operands[0], axis) != through->array->extents[axis])
            axes.axes[axes.count++] = axis;
    return axes;
}

wf_array rule_reduce(const pullback *through)
{
    const operation which = (operation)through->array->operation;
    if (which == OP_ADD)
        return wf_broadcast_to(through->cotangent, wf_shape_of(through->operands[0]));
    const wf_axes axes = reduced_axes(through);
    return which == OP_MULTIPLY
               ? rule_prod(through, axes)
               : share_among_ties(through, axes, which == OP_MINIMUM ? wf_min : wf_max);
}

wf_array rule_composite(const pullback *through)
{
    const composite function = composite_of(through->array);
    switch ((composite_kind)function.kind) {
    /* The cotangent comes first, so that each product moves towards the share. */
    case COMPOSITE_CUBE:
        return WF_EXPR("$1 * $2 * $2 * 3", through->cotangent, through->operands[0]);
    case COMPOSITE_FOURTH_POWER:
        return WF_EXPR("$1 * $2 * $2 * $2 * 4", through->cotangent, through->operands[0]);
    case COMPOSITE_VARIANCE:
    case COMPOSITE_DEVIATION:
        return rule_spread(through, reduced_axes(through), function);
    case COMPOSITE_NAN_MINIMUM:
        return share_among_ties(through, reduced_axes(through), wf_nanmin);
    case COMPOSITE_NAN_MAXIMUM:
        return share_among_ties(through, reduced_axes(through), wf_nanmax);
    case COMPOSITE_SECH:
        break;
    }
    return WF_EXPR("-$1 * $2 * tanh($3)", through->cotangent, through->result,
                   through->operands[0]);
}

static int axis_of(const pullback *through)
{
    return (int)node_attributes(through->array)[0];
}

/* Each cotangent of a running extreme goes to the latest element that equals it. As in
 * share_among_ties, the extremes are found afresh. */
wf_array rule_scan(const pullback *through)
{
    const operation which = (operation)through->array->operation;
    const int axis = axis_of(through);
    const wf_array x = through->operands[0], g = through->cotangent;
    if (which == OP_MULTIPLY)
        return rule_cumulative_prod(through, axis);
    if (which == OP_ADD)
        return wf_flip(wf_cumulative_sum(wf_flip(g, WF_AXES(axis)), axis, false), WF_AXES(axis));
    const wf_array at =
        create_positions_along(wf_context_of(x), wf_rank(x), axis, wf_extent(x, axis));
    const wf_array found =
        WF_EXPR("where(($1 == $2) | isnan($1), $3, 0)", x, scan_create("grad", which, x, axis), at);
    return indexing_total(wf_shape_of(x), wf_cumulative_max(found, axis), g, axis);
}

wf_array rule_gather(const pullback *through)
{
    const int axis = axis_of(through);
    wf_shape shape = node_shape(through->array);
    shape.extents[axis] = wf_extent(through->operands[0], axis);
    return indexing_total(shape, through->operands[1], through->cotangent, axis);
}

wf_array rule_scatter(const pullback *through, int which)
{
    const int axis = axis_of(through);
    const wf_array g = through->cotangent, indices = through->operands[2];
    if (through->array->operation == OP_ADD)
        return which == 0 ? g : wf_take_along_axis(g, indices, axis);
    if (through->array->operation == OP_REPLACE) {
        if (which == 0) {
            const wf_array past_end = wf_int(through->array->extents[axis]);
            return wf_scatter_along_axis(g, WF_EXPR("where($1 < 0, $2, $1)", indices, past_end),
                                         wf_int(0), axis, WF_SCATTER_SET);
        }
        const wf_array wins = node_attributes(through->array)[SCATTER_IS_DISTINCT]
                                  ? wf_greater_equal(indices, wf_int(0))
                                  : indexing_winners(through->result, indices, axis);
        return WF_EXPR("where($1, $2, 0)", wins, wf_take_along_axis(g, indices, axis));
    }

    const wf_array tied[] = {
        wf_equal(through->operands[0], through->result),
        wf_equal(through->operands[1], wf_take_along_axis(through->result, indices, axis))};
    const wf_array count = wf_scatter_along_axis(wf_astype(tied[0], through->array->dtype), indices,
                                                 tied[1], axis, WF_SCATTER_ADD);
    const wf_array share = wf_div(g, count);
    return WF_EXPR("where($1, $2, 0)", tied[which],
                   which == 0 ? share : wf_take_along_axis(share, indices, axis));
}
