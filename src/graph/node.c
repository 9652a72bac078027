#include "src/graph/node.h"

#include "src/graph/block.h"
#include "src/graph/history.h"
#include "src/graph/hooks.h"
#include "src/graph/pairs.h"
#include "src/graph/shape.h"

#include <stdlib.h>
#include <string.h>

/* A thread counts for itself, so that threads share no counter. Ranks must all find the same order,
 * whichever of their threads builds. */
static uint64_t next_serial(wf_context *context, node *const *operands)
{
    static _Thread_local uint64_t own;
    uint64_t *latest = context->hooks ? &context->latest_serial : &own;
    for (int which = 0; which < NODE_MAX_OPERANDS && operands[which]; which++)
        if (operands[which]->serial > *latest)
            *latest = operands[which]->serial;
    return ++*latest;
}

/* What lies beneath a node, or is the node itself. */
typedef struct ancestry {
    int depth;
    int64_t footprint, backlog;
    uint64_t newest_data;
    wf_dtype dtype;
} ancestry;

static ancestry ancestry_of(const node *array)
{
    const int depth = atomic_load_explicit(&array->depth, memory_order_relaxed);
    if (depth == 0 && (array->kind == NODE_BUFFER || !node_kind_is_source(array->kind)))
        return (ancestry){0, array->size, 0, array->serial, array->dtype};
    return (ancestry){depth, array->kind == NODE_INDEX ? array->size : array->footprint,
                      atomic_load_explicit(&array->backlog, memory_order_relaxed),
                      array->newest_data, array->dtype};
}

/* Operands mostly share their graphs, so their backlogs are not added up. The backlog follows the
 * deepest operand, and grows when another brings newer data. */
static void link_operands(node *fresh, node *const *operands)
{
    ancestry deepest = {.depth = -1}, newest = {0};
    for (int which = 0; which < NODE_MAX_OPERANDS && operands[which]; which++) {
        const ancestry each = ancestry_of(operands[which]);
        fresh->operands[which] = node_retain(operands[which]);
        fresh->reach |= operands[which]->reach;
        if (each.footprint > fresh->footprint)
            fresh->footprint = each.footprint;
        if (each.depth > deepest.depth)
            deepest = each;
        if (each.newest_data > newest.newest_data)
            newest = each;
    }
    const int64_t brought =
        newest.newest_data > deepest.newest_data ? newest.footprint * dtype_bytes(newest.dtype) : 0;
    fresh->newest_data = newest.newest_data;
    atomic_init(&fresh->depth, deepest.depth + 1);
    atomic_init(&fresh->backlog,
                deepest.backlog + (brought < INT32_MAX ? brought : INT32_MAX) + NODE_LEVEL_BYTES);
}

wf_status node_create_bare(wf_context *context, const node_fields *fields, node **created)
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
                    .size = size,
                    .serial = next_serial(context, fields->operands),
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
    if (status == WF_OK)
        *created = fresh;
    else
        node_release(fresh);
    return status;
}

wf_status node_create(wf_context *context, const node_fields *fields, node **created)
{
    if (dtype_is_complex(fields->dtype)) {
        TRY(pairs_check_rank(fields->rank));
        if (!pairs_allow(fields))
            return pairs_create(context, fields, created);
    }
    if (!context->hooks)
        return node_create_bare(context, fields, created);
    node *fresh;
    TRY(node_create_bare(context, fields, &fresh));
    const wf_status status = context->hooks->admit(fresh);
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

wf_status node_create_placeholder(wf_context *context, wf_dtype dtype, int rank,
                                  const int64_t *extents, node **created)
{
    const node_fields fields = {
        .kind = NODE_BUFFER, .dtype = dtype, .rank = rank, .extents = extents};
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
        if (dead->kind == NODE_RESULT && dead->operands[0])
            dead->operands[0]->block->results[node_attributes(dead)[0]].is_released = true;
        for (int which = 0; which < NODE_MAX_OPERANDS; which++)
            rest = drop_reference(dead->operands[which], rest);
        if (dead->kind == NODE_BUNDLE)
            block_free(dead->block);
        if (dead->layout)
            dead->context->hooks->free_layout(dead->layout);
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
    if (!(of = hooks_local_node(of)))
        return NULL;
    stripes_lock(&of->context->graph, of->stripe);
    buffer *data = of->data ? buffer_retain(of->data) : NULL;
    stripes_unlock(&of->context->graph, of->stripe);
    return data;
}
