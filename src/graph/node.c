#include "src/graph/node.h"

#include "src/graph/history.h"
#include "src/graph/shape.h"
#include "src/split/split.h"

#include <stdlib.h>
#include <string.h>

static void link_operands(node *fresh, node *const *operands)
{
    int depth = 0;
    for (int which = 0; which < NODE_MAX_OPERANDS && operands[which]; which++) {
        node *operand = node_retain(operands[which]);
        const int beneath = atomic_load_explicit(&operand->depth, memory_order_relaxed);
        const int64_t footprint =
            beneath == 0 && operand->kind != NODE_SCALAR && operand->kind != NODE_CONSTANT
                ? operand->size
                : operand->footprint;
        fresh->operands[which] = operand;
        fresh->reach |= operand->reach;
        fresh->signature = fresh->signature * 8191 + operand->kind * 256U + operand->operation;
        if (footprint > fresh->footprint)
            fresh->footprint = footprint;
        if (beneath >= depth)
            depth = beneath + 1;
    }
    atomic_init(&fresh->depth, depth);
}

wf_status node_create(wf_context *context, const node_fields *fields, node **created)
{
    int64_t size;
    TRY(shape_size(fields->rank, fields->extents, &size));
    const size_t extent_bytes = (size_t)fields->rank * sizeof(int64_t);
    const size_t attribute_bytes = (size_t)fields->attribute_count * sizeof(int64_t);
    node *fresh = malloc(sizeof *fresh + extent_bytes + attribute_bytes);
    if (!fresh)
        return error_out_of_memory();
    *fresh = (node){.references = 1,
                    .kind = (uint8_t)(size == 0 ? NODE_BUFFER : fields->kind),
                    .operation = (uint8_t)fields->operation,
                    .rank = (uint8_t)fields->rank,
                    .attribute_count = (uint8_t)fields->attribute_count,
                    .dtype = fields->dtype,
                    .signature = fields->kind * 256U + fields->operation,
                    .size = size,
                    .context = context};
    fresh->stripe = fresh->reach = (stripe_set)(1U << stripe_of_thread());
    for (int axis = 0; axis < fields->rank; axis++)
        fresh->extents[axis] = fields->extents[axis];
    if (attribute_bytes > 0)
        memcpy(fresh->extents + fields->rank, fields->attributes, attribute_bytes);

    wf_status status = WF_OK;
    if (fields->data)
        fresh->data = buffer_retain(fields->data);
    else if (size == 0)
        status = buffer_create(context->device, 0, &fresh->data);
    else
        link_operands(fresh, fields->operands);
    if (status == WF_OK && split_applies(context))
        status = split_admit(fresh);
    if (status == WF_OK)
        *created = fresh;
    else
        node_release(fresh);
    return status;
}

wf_status node_create_filled(wf_context *context, wf_dtype dtype, int rank, const int64_t *extents,
                             uint64_t bits, bool literal, node **created)
{
    const node_fields fields = {.kind = literal ? NODE_CONSTANT : NODE_SCALAR,
                                .dtype = dtype,
                                .rank = rank,
                                .extents = extents,
                                .attribute_count = 1,
                                .attributes = &bits};
    return node_create(context, &fields, created);
}

static node *drop_reference(node *shared, node *dead)
{
    /* The last holder has nobody to race with, and a load is far cheaper. */
    if (!shared || (atomic_load_explicit(&shared->references, memory_order_acquire) != 1 &&
                    atomic_fetch_sub_explicit(&shared->references, 1, memory_order_acq_rel) != 1))
        return dead;
    shared->next_dead = dead;
    return shared;
}

void node_release(node *shared)
{
    for (node *dead = drop_reference(shared, NULL), *rest; dead; dead = rest) {
        rest = dead->next_dead;
        if (dead->had_history)
            history_forget(dead);
        for (int which = 0; which < NODE_MAX_OPERANDS; which++)
            rest = drop_reference(dead->operands[which], rest);
        if (dead->share)
            rest = drop_reference(split_forget(dead->share), rest);
        if (dead->lost != WF_OK)
            atomic_fetch_sub(&dead->context->lost_nodes, 1);
        if (dead->data)
            buffer_release(dead->data);
        free(dead);
    }
}

wf_shape node_shape(const node *of)
{
    return wf_shape_make(of->rank, of->extents);
}

buffer *node_data(node *of)
{
    if (of->share && !(of = split_local_node(of)))
        return NULL;
    stripes_lock(&of->context->graph, of->stripe);
    buffer *data = of->data ? buffer_retain(of->data) : NULL;
    stripes_unlock(&of->context->graph, of->stripe);
    return data;
}
