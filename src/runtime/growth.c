#include "src/runtime/growth.h"

#include "src/graph/handle.h"
#include "src/runtime/evaluate.h"
#include "src/split/split.h"

enum { MOST_DEPTH = GROWTH_BYTES / NODE_LEVEL_BYTES };

_Thread_local int growth_pauses;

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

/* With ranks, only the global graph is evaluated early. */
void growth_examine(node *array)
{
    wf_context *context = array->context;
    if (growth_pauses > 0 || atomic_load(&array->depth) == 0 ||
        (context->ranks && split_works_locally))
        return;
    const trace_root root = {.array = array};
    trace captured;
    bool is_due = trace_capture(&captured, TRACE_TO_LOOK, 1, &root) == WF_OK &&
                  holds_too_much(&captured, array);
    trace_release(&captured);
    atomic_store(&array->backlog, 0);
    /* A rank that has failed may be holding on to more than the others. */
    if (split_applies(context))
        is_due = split_all(context, is_due);
    if (is_due)
        (void)evaluate_once(1, &root);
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
        (void)evaluate_once(1, &root);
}

/* Tracing from each temporary along a long chain would take quadratic time. */
static bool is_inside_long_graph(const node *array)
{
    return atomic_load(&array->depth) > TRACE_LONG_DEPTH &&
           atomic_load(&array->references) > atomic_load(&array->handles[HANDLE_TEMPORARY]) + 1 &&
           atomic_load(&array->handles[HANDLE_HELD]) + atomic_load(&array->handles[HANDLE_KEPT]) ==
               0;
}

void growth_reclaim(wf_context *context)
{
    wf_array handle;
    for (uint32_t cursor = 0; handle_next(context, &cursor, &handle);) {
        node *array = handle_node(handle);
        if (array && atomic_load(&array->depth) > 0 && !is_inside_long_graph(array))
            evaluate_if_smaller(array);
        node_release(array);
    }
}

/* Ranks do not reclaim, since they would not all do it. */
wf_status growth_create_buffer(wf_context *context, size_t bytes, buffer **created)
{
    const wf_status status = buffer_create(context->device, bytes, created);
    if (status != WF_ERROR_MEMORY || context->ranks)
        return status;
    growth_reclaim(context);
    return buffer_create(context->device, bytes, created);
}
