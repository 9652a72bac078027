/* The derivatives of what brings many elements together: reductions and scatters, and
 * of the gather that a scatter undoes. */
#include "src/gradient/rule.h"

#include <weft/weft.h>

/* The extreme is found afresh: a stored one may come from a sum that another plan rounded
 * differently, and would then equal no element. */
static wf_array share_among_ties(const pullback *through, wf_axes axes)
{
    const wf_array x = through->operands[0], g = through->cotangent;
    const bool least = through->array->operation == OP_MINIMUM;
    const wf_array tied = wf_equal(x, (least ? wf_min : wf_max)(x, axes, true));
    const wf_array count = wf_sum(wf_astype(tied, through->array->dtype), axes, true);
    return WF_EXPR("where(tied, g / count, 0)", tied, g, count);
}

/* Zeros are kept out of the division. Where one other element is zero, the factor is that element
 * and not the constant 0, so that the second derivative is right too. */
static wf_array multiply_the_others(const pullback *through, wf_axes axes)
{
    const wf_array x = through->operands[0], g = through->cotangent;
    const wf_array is_zero = WF_EXPR("x == 0", x);
    const wf_array nonzero = WF_EXPR("where(is_zero, 1, x)", is_zero, x);
    const wf_array zero = WF_EXPR("where(is_zero, x, 0)", is_zero, x);
    const wf_array product = wf_prod(nonzero, axes, true);
    const wf_array other_zeros = wf_sub(wf_count_nonzero(is_zero, axes, true), is_zero);
    const wf_array other_zero = wf_sub(wf_sum(zero, axes, true), zero);
    return WF_EXPR("factor = where(other_zeros == 0, 1, where(other_zeros == 1, other_zero, 0))\n"
                   "g * (product / nonzero * factor)",
                   g, product, nonzero, other_zeros, other_zero);
}

wf_array rule_reduce(const pullback *through)
{
    const node *array = through->array;
    if (array->operation == OP_ADD)
        return wf_broadcast_to(through->cotangent, wf_shape_of(through->operands[0]));
    wf_axes axes = {0};
    for (int axis = 0; axis < array->rank; axis++)
        if (node_attributes(array)[axis] > 1)
            axes.axes[axes.count++] = axis;
    return array->operation == OP_MULTIPLY ? multiply_the_others(through, axes)
                                           : share_among_ties(through, axes);
}

static int axis_of(const pullback *through)
{
    return (int)node_attributes(through->array)[0];
}

wf_array rule_gather(const pullback *through)
{
    const int axis = axis_of(through);
    wf_shape shape = node_shape(through->array);
    shape.extents[axis] = wf_extent(through->operands[0], axis);
    return wf_scatter_along_axis(wf_zeros(through->array->context, through->array->dtype, shape),
                                 through->operands[1], through->cotangent, axis, WF_SCATTER_ADD);
}

wf_array rule_scatter(const pullback *through, int which)
{
    const int axis = axis_of(through);
    const wf_array g = through->cotangent, indices = through->operands[2];
    if (through->array->operation == OP_ADD)
        return which == 0 ? g : wf_take_along_axis(g, indices, axis);

    const wf_array tied[] = {
        wf_equal(through->operands[0], through->result),
        wf_equal(through->operands[1], wf_take_along_axis(through->result, indices, axis))};
    const wf_array count = wf_scatter_along_axis(wf_astype(tied[0], through->array->dtype), indices,
                                                 tied[1], axis, WF_SCATTER_ADD);
    const wf_array share = wf_div(g, count);
    return WF_EXPR("where($1, $2, 0)", tied[which],
                   which == 0 ? share : wf_take_along_axis(share, indices, axis));
}
