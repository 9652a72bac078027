#include "src/graph/growth.h"

#include "src/graph/handle.h"
#include "src/graph/hooks.h"

enum { MOST_DEPTH = GROWTH_BYTES / NODE_LEVEL_BYTES };

_Thread_local int growth_pauses;
_Thread_local int64_t growth_largest_evaluated;

static bool has_handle(const node *array)
{
    for (int kind = 0; kind < HANDLE_KINDS; kind++)
        if (atomic_load_explicit(&array->handles[kind], memory_order_relaxed) > 0)
            return true;
    return false;
}

/* Also clears the backlog of every node, so that the next look waits for as much growth again. */
static bool holds_too_much(const trace *captured, const node *root)
{
    double unnamed = 0;
    for (size_t at = 0; at < captured->items.count; at++) {
        const trace_item *item = &captured->items.items[at];
        atomic_store_explicit(&item->array->backlog, 0, memory_order_relaxed);
        if (item->data && !has_handle(item->array))
            unnamed += (double)node_bytes(item->array);
    }
    return captured->items.items[captured->items.count - 1].depth >= MOST_DEPTH / 2 ||
           (2 * unnamed > (double)growth_allowance(root->context) &&
            unnamed > 2 * (double)node_bytes(root));
}

void growth_examine(node *array)
{
    wf_context *context = array->context;
    if (growth_pauses > 0 || atomic_load(&array->depth) == 0)
        return;
    const trace_root root = {.array = array};
    trace captured;
    bool is_due = trace_capture(&captured, TRACE_TO_LOOK, 1, &root) == WF_OK &&
                  holds_too_much(&captured, array);
    trace_release(&captured);
    atomic_store(&array->backlog, 0);
    /* A rank that has failed may be holding on to more than the others. */
    if (context->hooks)
        is_due = context->hooks->all(context, is_due);
    if (is_due)
        (void)context->evaluate(1, &root);
}

/* The bytes that evaluating the root would set free. */
static size_t pinned_bytes(const trace *captured)
{
    const size_t count = captured->items.count;
    bool *survives = calloc(count, sizeof *survives);
    size_t bytes = 0;
    if (survives)
        trace_find_survivors(captured, survives);
    for (size_t at = 0; survives && at < count; at++)
        if (captured->items.items[at].data && !survives[at])
            bytes += node_bytes(captured->items.items[at].array);
    free(survives);
    return bytes;
}

static void evaluate_if_smaller(node *array)
{
    const trace_root root = {.array = array};
    trace captured;
    const bool smaller = trace_capture(&captured, TRACE_TO_LOOK, 1, &root) == WF_OK &&
                         pinned_bytes(&captured) > node_bytes(array);
    trace_release(&captured);
    if (smaller)
        (void)array->context->evaluate(1, &root);
}

/* Tracing from each temporary along a long chain would take quadratic time. */
static bool is_inside_long_graph(const node *array)
{
    return atomic_load(&array->depth) > TRACE_LONG_DEPTH &&
           atomic_load(&array->references) > atomic_load(&array->handles[HANDLE_TEMPORARY]) + 1 &&
           atomic_load(&array->handles[HANDLE_HELD]) + atomic_load(&array->handles[HANDLE_KEPT]) ==
               0;
}

/* Evaluates the arrays that alone keep more memory alive than they would take themselves. */
static void reclaim(wf_context *context)
{
    wf_array handle;
    for (uint32_t cursor = 0; handle_next(context, &cursor, &handle);) {
        node *array = handle_node(handle);
        if (array && atomic_load(&array->depth) > 0 && !is_inside_long_graph(array))
            evaluate_if_smaller(array);
        node_release(array);
    }
}

/* A distributed context never reclaims: memory may have run out on one rank alone, and evaluating
 * there would send messages that the others do not expect. */
static bool is_worth_retrying(wf_context *context, wf_status status)
{
    if (status != WF_ERROR_MEMORY || context->hooks)
        return false;
    reclaim(context);
    return true;
}

wf_status growth_evaluate(size_t count, const trace_root *roots)
{
    wf_context *context = roots[0].array->context;
    for (size_t at = 0; at < count; at++)
        if (roots[at].array->size > growth_largest_evaluated)
            growth_largest_evaluated = roots[at].array->size;
    const wf_status status = context->evaluate(count, roots);
    return is_worth_retrying(context, status) ? context->evaluate(count, roots) : status;
}

wf_status growth_create_buffer(wf_context *context, size_t bytes, buffer **created)
{
    const wf_status status = buffer_create(context->device, bytes, created);
    return is_worth_retrying(context, status) ? buffer_create(context->device, bytes, created)
                                              : status;
}
