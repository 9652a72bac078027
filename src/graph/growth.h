/* Bounds the memory that unevaluated graphs hold. Building evaluates nothing until a graph holds
 * tens of megabytes, and whether it does depends on that graph alone. */
#ifndef WEFT_SRC_GRAPH_GROWTH_H
#define WEFT_SRC_GRAPH_GROWTH_H

#include "src/graph/trace.h"

enum { GROWTH_BYTES = 64 << 20, GROWTH_FEWEST_BYTES = 64 << 10 };

/* While it is above 0, this thread builds without evaluating. A formula or a gradient raises it:
 * its size is bounded, and its plan must show every kernel. */
extern _Thread_local int growth_pauses;

/* growth_evaluate raises it to the size of each root that this thread gives it. */
extern _Thread_local int64_t growth_largest_evaluated;

/* How much data a graph may hold that no handle names. Evaluating takes memory too, so it is a part
 * of any limit; but ranks must agree, and their limits may differ. */
static inline int64_t growth_allowance(const wf_context *context)
{
    const int64_t part = context->hooks ? 0 : context_option(context, WF_OPT_MEMORY_LIMIT) / 4;
    if (part == 0 || part > GROWTH_BYTES)
        return GROWTH_BYTES;
    return part > GROWTH_FEWEST_BYTES ? part : GROWTH_FEWEST_BYTES;
}

void growth_examine(node *array);

/* Called before building on a node. A failure to evaluate it is left for its reader to find. */
static inline void growth_limit(node *array)
{
    if (atomic_load_explicit(&array->backlog, memory_order_relaxed) >=
        growth_allowance(array->context))
        growth_examine(array);
}

/* The context's `evaluate`, and buffer_create for new data. If memory runs out, each evaluates the
 * arrays that would then hold less, and tries once more. */
wf_status growth_evaluate(size_t count, const trace_root *roots);
wf_status growth_create_buffer(wf_context *context, size_t bytes, buffer **created);

#endif
