#include "src/runtime/growth.h"

#include "src/graph/handle.h"
#include "src/runtime/evaluate.h"
#include "src/split/split.h"

enum { FIRST_RECLAIM_BYTES = 128 << 20 };

/* A loop is cut at the same step of its body each time, so that the same kernels serve: first
 * wherever it is twice GROWTH_DEPTH deep, and after that at the next node like that one. A node
 * that is not modest is cut only as a last resort. With ranks, only the global graph is cut. */
void growth_cut(node *deep)
{
    if (deep->context->ranks && split_works_locally)
        return;
    const int depth = atomic_load(&deep->depth);
    const bool modest = growth_is_modest(deep);
    const bool familiar = deep->signature == atomic_load(&deep->context->cut_signature);
    if (depth < (!modest    ? 8
                 : familiar ? 1
                            : 2) *
                    GROWTH_DEPTH ||
        depth / 2 < atomic_load(&deep->context->failed_cut_depth))
        return;
    atomic_store(&deep->context->cut_signature, deep->signature);
    const bool failed = evaluate_once(1, &(trace_root){.array = deep}) != WF_OK;
    atomic_store(&deep->context->failed_cut_depth, failed ? depth : 0);
}

/* The bytes that evaluating the root would set free. */
static size_t pinned_bytes(const trace *captured)
{
    const size_t count = captured->items.count;
    bool *survives = calloc(count, sizeof *survives);
    size_t bytes = 0;
    for (size_t at = count; survives && at-- > 0;) {
        const record each = trace_record(captured, at, NULL);
        survives[at] |= (each.flags & RECORD_EXTERNAL) && !(each.flags & RECORD_ROOT);
        for (int which = 0; survives[at] && which < each.operand_count; which++)
            survives[each.operands[which]] = true;
        if (each.kind == NODE_BUFFER && !survives[at])
            bytes += node_bytes(captured->items.items[at].array);
    }
    free(survives);
    return bytes;
}

static bool evaluate_if_smaller(node *array)
{
    const trace_root root = {.array = array};
    trace captured;
    bool smaller = trace_capture(&captured, TRACE_TO_LOOK, 1, &root) == WF_OK &&
                   pinned_bytes(&captured) > node_bytes(array);
    trace_release(&captured);
    /* A rank that has failed may be holding on to more than the others. */
    if (split_applies(array->context))
        smaller = split_all(array->context, smaller);
    return smaller && evaluate_once(1, &root) == WF_OK;
}

bool growth_reclaim(wf_context *context)
{
    bool freed = false;
    wf_array handle;
    for (uint32_t cursor = 0; handle_next(context, &cursor, &handle);) {
        node *array = handle_node(handle);
        if (array && atomic_load(&array->depth) > 0)
            freed |= evaluate_if_smaller(array);
        node_release(array);
    }
    return freed;
}

/* The oldest lazy array that is younger than `serial`. Handles lie in no order that ranks share. */
static node *next_lazy_array(const wf_context *context, uint64_t serial)
{
    node *oldest = NULL;
    wf_array handle;
    for (uint32_t cursor = 0; handle_next(context, &cursor, &handle);) {
        node *array = handle_node(handle), *passed = array;
        if (array && atomic_load(&array->depth) > 0 && split_serial(array) > serial &&
            (!oldest || split_serial(array) < split_serial(oldest))) {
            passed = oldest;
            oldest = array;
        }
        node_release(passed);
    }
    return oldest;
}

void growth_note_data(wf_context *context, int64_t bytes)
{
    if ((context->noted_bytes += bytes) <= FIRST_RECLAIM_BYTES)
        return;
    context->noted_bytes = 0;
    uint64_t serial = 0;
    for (node *array; (array = next_lazy_array(context, serial)); node_release(array)) {
        serial = split_serial(array);
        evaluate_if_smaller(array);
    }
}

wf_status growth_create_buffer(wf_context *context, size_t bytes, buffer **created)
{
    if (context->ranks)
        return buffer_create(context->device, bytes, created);
    /* Evaluating takes memory too, so start while half of any limit is still free. */
    const int64_t live = device_count(context->device, WF_COUNT_LIVE_BYTES);
    const int64_t limit = context_option(context, WF_OPT_MEMORY_LIMIT);
    const int64_t first =
        limit > 0 && limit / 2 < FIRST_RECLAIM_BYTES ? limit / 2 : FIRST_RECLAIM_BYTES;
    if (live > first && live > atomic_load(&context->reclaim_bytes)) {
        growth_reclaim(context);
        const int64_t left = device_count(context->device, WF_COUNT_LIVE_BYTES);
        atomic_store(&context->reclaim_bytes, left + left / 4);
    }
    const wf_status status = buffer_create(context->device, bytes, created);
    if (status != WF_ERROR_MEMORY)
        return status;
    growth_reclaim(context);
    return buffer_create(context->device, bytes, created);
}
