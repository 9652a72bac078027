#include "src/ops/composite.h"

#include "src/graph/array.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"

#include <string.h>

/* `fields` has the mark's kind, operation and attributes. */
static wf_array mark(wf_array array, node_fields fields, node_role role)
{
    node *source, *made = NULL;
    wf_status status = operand_node("grad", array, &source);
    if (status != WF_OK)
        return tag_kind_of(array) == TAG_ERROR ? array : array_error(status);
    if (!dtype_is_float(source->dtype))
        return scope_adopt_node(WF_OK, source);
    fields.dtype = source->dtype;
    fields.rank = source->rank;
    fields.extents = source->extents;
    fields.operands[0] = source;
    if (fields.kind == NODE_VIEW)
        fields.attribute_count = source->rank * VIEW_AXIS_WORDS;
    status = node_create(source->context, &fields, &made);
    if (status == WF_OK)
        made->role = (uint8_t)role;
    node_release(source);
    return scope_adopt_node(status, made);
}

/* A view, so that a large argument is not copied even with fusion off. */
wf_array composite_mark_argument(wf_array argument)
{
    view_axis axes[WF_MAX_RANK];
    for (int axis = 0; axis < WF_MAX_RANK; axis++)
        axes[axis] = (view_axis){.axis = axis, .step = 1};
    return mark(argument, (node_fields){.kind = NODE_VIEW, .attributes = axes},
                ROLE_COMPOSITE_ARGUMENT);
}

wf_array composite_mark_result(wf_array result, composite function)
{
    const node_fields fields = {.kind = NODE_MAP,
                                .operation = OP_POSITIVE,
                                .attribute_count = sizeof function / sizeof(int64_t),
                                .attributes = &function};
    return mark(result, fields, ROLE_COMPOSITE_RESULT);
}

wf_array composite_store(wf_array array)
{
    _Static_assert(sizeof(composite) > sizeof(int64_t), "the two marks must differ");
    const node_fields fields = {.kind = NODE_MAP,
                                .operation = OP_POSITIVE,
                                .attribute_count = 1,
                                .attributes = &(int64_t){0}};
    return mark(array, fields, ROLE_ORDINARY);
}

wf_array composite_power(wf_array base, composite_kind power)
{
    const wf_array square = mark(base, (node_fields){.kind = NODE_MAP, .operation = OP_SQUARE},
                                 ROLE_COMPOSITE_ARGUMENT);
    const composite function = {.kind = power};
    node_fields fields = {.kind = NODE_MAP,
                          .operation = OP_MULTIPLY,
                          .attribute_count = sizeof function / sizeof(int64_t),
                          .attributes = &function};
    const wf_status status =
        operand_node("pow", power == COMPOSITE_CUBE ? base : square, &fields.operands[1]);
    if (status != WF_OK)
        return array_error(status);
    const wf_array product = mark(square, fields, ROLE_COMPOSITE_RESULT);
    node_release(fields.operands[1]);
    return product;
}

composite composite_of(const node *result)
{
    composite function;
    memcpy(&function, node_attributes(result), sizeof function);
    return function;
}
