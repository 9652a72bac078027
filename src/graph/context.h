#ifndef WEFT_SRC_GRAPH_CONTEXT_H
#define WEFT_SRC_GRAPH_CONTEXT_H

#include "jit/device.h"
#include "src/graph/stripes.h"
#include "support/cache.h"

enum { OPTION_COUNT = WF_OPT_PORTABLE_MATH + 1, LOAN_LISTS = 64 };

/* Wrapped memory whose handles live. */
typedef struct loan_list {
    _Alignas(CACHE_LINE_BYTES) pthread_mutex_t lock; /* taken before any stripe */
    struct loan *first;
    atomic_bool is_used; /* whether there is a first, for a look without the lock */
} loan_list;

/* Afterwards each root either has data, or was written to its destination. */
struct trace_root;
typedef wf_status context_evaluator(size_t count, const struct trace_root *roots);

struct wf_context {
    device *device;
    context_evaluator *evaluate;
    wf_context *local; /* holds the data and the options: itself, unless it is distributed */
    _Atomic int64_t options[OPTION_COUNT];

    const struct context_hooks *hooks; /* NULL unless it is distributed: see hooks.h */
    void *hooks_state;
    uint64_t latest_serial; /* if it is distributed: of the newest node */

    struct node
        *with_history; /* the evaluated nodes that have kept their operands; under every stripe */
    atomic_int lost_nodes; /* how many live nodes have lost their data */
    atomic_int variable_handles;

    stripes graph;
    loan_list loans[LOAN_LISTS + 1]; /* by address; the last is for all that are long */
    cache plans[STRIPES];
};

/* On success, wf_close will close the device, unless `local` has been set to another context. */
wf_status context_create(device *opened, context_evaluator *evaluate, wf_context **created);

/* Remembers the thread's latest message as the reason for a NULL context, and returns NULL. */
wf_context *context_failed(wf_status status);

/* For NULL, fails with the reason that this thread's latest wf_open did. */
wf_status context_check(const wf_context *context);

static inline int64_t context_option(const wf_context *context, wf_option option)
{
    return atomic_load_explicit(&context->local->options[option], memory_order_relaxed);
}

#endif
