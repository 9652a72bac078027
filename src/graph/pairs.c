#include "src/graph/pairs.h"

#include "src/graph/shape.h"

#include <string.h>

static wf_status rename_node(node *source, wf_dtype dtype, const wf_shape *shape, node **made)
{
    const node_fields fields = {.kind = NODE_RESHAPE,
                                .dtype = dtype,
                                .rank = (int)shape->rank,
                                .extents = shape->extents,
                                .operands = {source}};
    return node_create(source->context, &fields, made);
}

/* A new reference to an operand, if going straight to it skips nothing that matters; or NULL. */
static node *look_beneath(node *array, int which)
{
    stripes_lock(&array->context->graph, array->stripe);
    node *found = !array->data && array->role == ROLE_ORDINARY &&
                          atomic_load(&array->handles[HANDLE_KEPT]) == 0 && array->operands[which]
                      ? node_retain(array->operands[which])
                      : NULL;
    stripes_unlock(&array->context->graph, array->stripe);
    return found;
}

wf_status pairs_of(node *array, node **pairs)
{
    *pairs = array->kind == NODE_RESHAPE ? look_beneath(array, 0) : NULL;
    if (*pairs && !dtype_is_complex((*pairs)->dtype))
        return WF_OK;
    node_release(*pairs);
    *pairs = NULL;
    wf_shape shape = node_shape(array);
    shape.extents[shape.rank++] = 2;
    return rename_node(array, dtype_real_of(array->dtype), &shape, pairs);
}

wf_status pairs_to_complex(node *pairs, node **array)
{
    wf_shape shape = node_shape(pairs);
    shape.rank--;
    return rename_node(pairs, dtype_complex_of(pairs->dtype), &shape, array);
}

/* A view of one part of the pairs, or with `values` an update of it. */
static wf_status select_part(node *pairs, int part, node *values, node **made)
{
    const int last = pairs->rank - 1;
    view_axis axes[WF_MAX_RANK];
    for (int axis = 0; axis < last; axis++)
        axes[axis] = (view_axis){.axis = axis, .step = 1};
    axes[last] = (view_axis){.axis = -1, .offset = part};
    const node_fields fields = {.kind = values ? NODE_UPDATE : NODE_VIEW,
                                .dtype = pairs->dtype,
                                .rank = values ? pairs->rank : last,
                                .extents = pairs->extents,
                                .operands = {pairs, values},
                                .attribute_count = pairs->rank * VIEW_AXIS_WORDS,
                                .attributes = axes};
    return node_create(pairs->context, &fields, made);
}

wf_status pairs_join(node *real, node *imaginary, node **array)
{
    TRY(pairs_check_rank(real->rank));
    wf_shape shape = node_shape(real);
    shape.extents[shape.rank++] = 2;
    node *zero = NULL, *layers[3] = {NULL};
    wf_status status = node_create_filled(real->context, real->dtype, 0, NULL, 0, true, &zero);
    if (status == WF_OK)
        status = node_create(real->context,
                             &(node_fields){.kind = NODE_VIEW,
                                            .dtype = real->dtype,
                                            .rank = (int)shape.rank,
                                            .extents = shape.extents,
                                            .operands = {zero}},
                             &layers[0]);
    for (int part = 0; status == WF_OK && part < 2; part++)
        status = select_part(layers[part], part, part ? imaginary : real, &layers[part + 1]);
    if (status == WF_OK && (status = pairs_to_complex(layers[2], array)) == WF_OK)
        (*array)->is_joined = true;
    node_release(zero);
    for (int at = 0; at < 3; at++)
        node_release(layers[at]);
    return status;
}

/* Arithmetic on parts that were just joined is then plain real arithmetic. */
static node *find_joined_part(node *array, int part)
{
    node *found = array->is_joined ? node_retain(array) : NULL;
    for (int step = 0; found && step < 3 - part; step++) {
        node *above = found;
        found = look_beneath(above, step == 2 - part);
        node_release(above);
    }
    return found;
}

wf_status pairs_part(node *array, int part, node **found)
{
    if ((*found = find_joined_part(array, part)))
        return WF_OK;
    node *pairs;
    TRY(pairs_of(array, &pairs));
    const wf_status status = select_part(pairs, part, NULL, found);
    node_release(pairs);
    return status;
}

bool pairs_allow(const node_fields *fields)
{
    const node *source = fields->operands[0];
    if (fields->kind != NODE_RESHAPE)
        return fields->kind == NODE_BUFFER || fields->kind == NODE_RESULT ||
               fields->kind == NODE_CALL;
    return !dtype_is_complex(source->dtype) ||
           (source->rank == fields->rank &&
            (fields->rank == 0 || memcmp(source->extents, fields->extents,
                                         (size_t)fields->rank * sizeof(int64_t)) == 0));
}

/* An array of indices gains an axis of extent 1. */
static wf_status lift_operand(node *given, node **lifted)
{
    if (dtype_is_complex(given->dtype))
        return pairs_of(given, lifted);
    wf_shape shape = node_shape(given);
    view_axis axes[WF_MAX_RANK];
    for (int axis = 0; axis < given->rank; axis++)
        axes[axis] = (view_axis){.axis = axis, .step = 1};
    shape.extents[shape.rank++] = 1;
    const node_fields fields = {.kind = NODE_VIEW,
                                .dtype = given->dtype,
                                .rank = (int)shape.rank,
                                .extents = shape.extents,
                                .operands = {given},
                                .attribute_count = given->rank * VIEW_AXIS_WORDS,
                                .attributes = axes};
    return node_create(given->context, &fields, lifted);
}

static wf_status flatten(node **pairs)
{
    node *whole = *pairs;
    *pairs = NULL;
    const wf_status status = rename_node(whole, whole->dtype, &(wf_shape){1, {whole->size}}, pairs);
    node_release(whole);
    return status;
}

/* Adds what the attributes say of the new last axis. */
static wf_status lift_attributes(node_fields *lifted, int64_t *attributes)
{
    const node_kind kind = lifted->kind;
    int64_t *next = attributes + lifted->attribute_count;
    if (kind == NODE_VIEW || kind == NODE_UPDATE) {
        const view_axis along = {
            .axis = (kind == NODE_VIEW ? lifted->rank : lifted->operands[1]->rank) - 1, .step = 1};
        memcpy(next, &along, sizeof along);
        lifted->attribute_count += VIEW_AXIS_WORDS;
    } else if (kind == NODE_STRIDED || kind == NODE_REDUCE) {
        for (int64_t *each = attributes; kind == NODE_STRIDED && each < next; each++)
            *each *= 2;
        *next = 1;
        lifted->attribute_count++;
    }
    return kind == NODE_STRIDED ? flatten(&lifted->operands[0]) : WF_OK;
}

wf_status pairs_create(wf_context *context, const node_fields *fields, node **created)
{
    const node_kind kind = fields->kind;
    const bool combines = kind == NODE_REDUCE || kind == NODE_SCAN || kind == NODE_SCATTER;
    if (kind == NODE_MAP || node_kind_is_source(kind) ||
        (combines && fields->operation != OP_ADD && fields->operation != OP_REPLACE))
        return error_set(WF_ERROR_TYPE, "%s: not defined for %s",
                         combines ? reduction_name(fields->operation)
                                  : operation_table[fields->operation].name,
                         wf_dtype_name(fields->dtype));
    int64_t attributes[WF_MAX_RANK * VIEW_AXIS_WORDS];
    wf_shape shape = wf_shape_make((size_t)fields->rank, fields->extents);
    shape.extents[shape.rank++] = 2;
    if (fields->attribute_count > 0)
        memcpy(attributes, fields->attributes,
               (size_t)fields->attribute_count * sizeof *attributes);
    node_fields lifted = {.kind = kind,
                          .operation = fields->operation,
                          .dtype = dtype_real_of(fields->dtype),
                          .rank = (int)shape.rank,
                          .extents = shape.extents,
                          .attribute_count = fields->attribute_count,
                          .attributes = attributes};
    wf_status status = WF_OK;
    for (int which = 0; status == WF_OK && which < NODE_MAX_OPERANDS; which++)
        if (which <= (kind == NODE_UPDATE) || fields->operands[which])
            status = lift_operand(fields->operands[which], &lifted.operands[which]);
    node *pairs = NULL;
    if (status == WF_OK)
        status = lift_attributes(&lifted, attributes);
    if (status == WF_OK)
        status = node_create(context, &lifted, &pairs);
    if (status == WF_OK)
        status = pairs_to_complex(pairs, created);
    node_release(pairs);
    for (int which = 0; which < NODE_MAX_OPERANDS; which++)
        node_release(lifted.operands[which]);
    return status;
}
