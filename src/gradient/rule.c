#include "src/gradient/rule.h"

#include "src/graph/array.h"
#include "src/graph/call_node.h"
#include "src/graph/tag.h"
#include "src/ops/complex.h"

#include <weft/weft.h>

wf_array rule_huge(wf_dtype dtype)
{
    return array_literal(wf_real(dtype == WF_F64 ? 0x1p704 : 0x1p88));
}

/* The test is on the derivative too, so that a cotangent of 0 still has its own gradient. */
wf_array rule_weigh(wf_array cotangent, wf_array derivative)
{
    return WF_EXPR("$1 * where(($1 != 0) | isfinite($2), $2, 0)", cotangent, derivative);
}

static wf_array apply_call(const pullback *through, int which)
{
    const call_attributes call = call_attributes_of(through->array);
    if (!call.descriptor->pull_back)
        return array_error(
            error_set(WF_ERROR_ARGUMENT, "grad: %s has no gradient", call.descriptor->name));
    const call_pullback part = {call.options, through->operands, (int)call.result, through->result,
                                through->cotangent};
    return call.descriptor->pull_back(&part, which);
}

static wf_array apply_by_kind(const pullback *through, int which)
{
    if (through->array->role == ROLE_COMPOSITE_RESULT)
        return rule_composite(through);
    /* With no default, a new kind does not compile until it has a rule. */
    switch ((node_kind)through->array->kind) {
    case NODE_MAP:
        return rule_map(through, which);
    case NODE_VIEW:
        return rule_view(through);
    case NODE_RESHAPE:
        if (through->array->dtype != wf_dtype_of(through->operands[0]))
            return (dtype_is_complex(through->array->dtype)
                        ? complex_to_pairs
                        : complex_from_pairs)(through->cotangent);
        return wf_reshape(through->cotangent, wf_shape_of(through->operands[0]));
    case NODE_STRIDED:
        return rule_any_view(through);
    case NODE_REDUCE:
        return rule_reduce(through);
    case NODE_SCAN:
        return rule_scan(through);
    case NODE_UPDATE:
        return rule_update(through, which);
    case NODE_CALL:
        return apply_call(through, which);
    case NODE_GATHER:
        return rule_gather(through);
    case NODE_SCATTER:
        return rule_scatter(through, which);
    case NODE_BUNDLE:
    case NODE_RESULT:
    case NODE_BUFFER:
    case NODE_SCALAR:
    case NODE_CONSTANT:
    case NODE_INDEX:
        break;
    }
    return (wf_array){0};
}

wf_array rule_sum_to_shape(wf_array array, wf_shape shape)
{
    const wf_shape from = wf_shape_of(array);
    wf_axes summed = {0}, leading = {0};
    for (int64_t axis = 0; axis < from.rank; axis++) {
        const int64_t own = axis - (from.rank - shape.rank);
        if (from.extents[axis] != (own < 0 ? 1 : shape.extents[own]))
            summed.axes[summed.count++] = axis;
        if (own < 0)
            leading.axes[leading.count++] = axis;
    }
    if (summed.count > 0)
        array = wf_sum(array, summed, true);
    return leading.count > 0 ? wf_squeeze(array, leading) : array;
}

wf_array rule_apply(const pullback *through, int which)
{
    const wf_array part = apply_by_kind(through, which);
    if (tag_kind_of(part) != TAG_HANDLE)
        return part;
    return rule_sum_to_shape(part, wf_shape_of(through->operands[which]));
}
