#ifndef WEFT_SRC_GRAPH_CONTEXT_H
#define WEFT_SRC_GRAPH_CONTEXT_H

#include "jit/device.h"
#include "src/graph/stripes.h"
#include "support/cache.h"

enum { OPTION_COUNT = WF_OPT_PROFILE + 1, LOAN_LISTS = 64 };

/* Wrapped memory whose handles live. */
typedef struct loan_list {
    _Alignas(CACHE_LINE_BYTES) pthread_mutex_t lock; /* taken before any stripe */
    struct loan *first;
    atomic_bool is_used; /* whether there is a first, for a look without the lock */
} loan_list;

struct wf_context {
    device *device;
    _Atomic int64_t options[OPTION_COUNT];

    struct ranks *ranks;    /* NULL unless several processes share the context */
    uint64_t latest_serial; /* with ranks: of the newest node */

    struct node
        *with_history; /* the evaluated nodes that have kept their operands; under every stripe */
    atomic_int lost_nodes; /* how many live nodes have lost their data */
    atomic_int variable_handles;

    stripes graph;
    loan_list loans[LOAN_LISTS + 1]; /* by address; the last is for all that are long */
    cache plans[STRIPES];
};

/* For NULL, fails with the reason that this thread's latest wf_open did. */
wf_status context_check(const wf_context *context);

static inline int64_t context_option(const wf_context *context, wf_option option)
{
    return atomic_load_explicit(&context->options[option], memory_order_relaxed);
}

#endif
