#ifndef WEFT_SRC_GRAPH_CONTEXT_H
#define WEFT_SRC_GRAPH_CONTEXT_H

#include "jit/device.h"
#include "support/cache.h"

enum { OPTION_COUNT = WF_OPT_PROFILE + 1 };

struct wf_context {
    device *device;
    _Atomic int64_t options[OPTION_COUNT];
    cache plans;

    /* Guards each node's changing fields, and the next four members. It is never held while
     * planning, compiling or launching. */
    pthread_mutex_t lock;
    pthread_cond_t evaluation_ended;
    uint64_t walks;            /* each walk of the graph takes the next number */
    struct node *with_history; /* the evaluated nodes that have kept their operands */
    struct loan *loans;        /* the wrapped memory whose handles live */
    atomic_int lost_nodes;     /* how many live nodes have lost their data */

    atomic_int variable_handles;
    atomic_int
        failed_cut_depth;      /* the next try waits for twice this, so failures cost linear time */
    atomic_uint cut_signature; /* of the node where a growing graph was last cut */
    _Atomic int64_t reclaim_bytes; /* past this much live memory, look for what laziness pins */
};

/* For NULL, fails with the reason that this thread's latest wf_open did. */
wf_status context_check(const wf_context *context);

/* After giving up a claim on a node, or a reference to a buffer that may be on loan. */
static inline void context_wake_waiters(wf_context *context)
{
    pthread_mutex_lock(&context->lock);
    pthread_cond_broadcast(&context->evaluation_ended);
    pthread_mutex_unlock(&context->lock);
}

static inline int64_t context_option(const wf_context *context, wf_option option)
{
    return atomic_load_explicit(&context->options[option], memory_order_relaxed);
}

#endif
