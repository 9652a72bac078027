/* Keeps laziness from costing unbounded time or memory, by evaluating some things early. */
#ifndef WEFT_SRC_RUNTIME_GROWTH_H
#define WEFT_SRC_RUNTIME_GROWTH_H

#include "src/graph/node.h"

enum { GROWTH_DEPTH = 128, GROWTH_SMALL_ELEMENTS = 65536 };

/* A node that is larger than all its inputs may never need to exist. */
static inline bool growth_is_modest(const node *array)
{
    return array->size <= GROWTH_SMALL_ELEMENTS || array->size <= array->footprint;
}

void growth_cut(node *deep);

/* Called before building on a node. A failure to evaluate it is left for its reader to find. */
static inline void growth_limit_depth(node *array)
{
    if (atomic_load_explicit(&array->depth, memory_order_relaxed) >= GROWTH_DEPTH)
        growth_cut(array);
}

/* Evaluates the arrays that alone keep more memory alive than they would take themselves.
 * Says whether there were any. */
bool growth_reclaim(wf_context *context);

/* buffer_create for new data, reclaiming first if memory has grown, and again if it runs out. */
wf_status growth_create_buffer(wf_context *context, size_t bytes, buffer **created);

/* With ranks that does not reclaim, since one rank's memory says nothing of another's. They
 * all count the bytes of new data instead, and so reclaim at the same moments. */
void growth_note_data(wf_context *context, int64_t bytes);

#endif
