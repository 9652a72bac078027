/* What a distributed context does in place of, or beside, what an ordinary one does.
 *
 * A distributed context's graph has global shapes, is the same on every rank, and never reaches the
 * planner. Its data lies in nodes of `context->local`, an ordinary context on the same device.
 * Whatever changes the global graph must happen alike on every rank, even on one that has failed,
 * or the ranks would go on to send different messages. */
#ifndef WEFT_SRC_GRAPH_HOOKS_H
#define WEFT_SRC_GRAPH_HOOKS_H

#include "src/graph/operand.h"
#include "src/graph/trace.h"

#include <weft/evaluate.h>

enum { HOOKS_ANY_AXIS = -1, HOOKS_CLAIM_BYTES = 512 };

typedef struct context_hooks {
    /* Gives a new node its layout, or refuses it. Data that it has moves to a local node. */
    wf_status (*admit)(node *fresh);
    void (*free_layout)(struct layout *ended);
    /* NULL if the node is not evaluated, or if this rank has failed to make its part. */
    node *(*local_node)(const node *array);
    /* Stands in for data that this rank could not take. The next agreement reports `status`. */
    wf_status (*create_failed)(wf_context *context, wf_status status, wf_dtype dtype,
                               const wf_shape *shape, node **created);
    /* A new reference to the same values, split as `model` is if only that one is split. */
    wf_status (*split_like)(node *array, const node *model, node **placed);

    /* Each refuses what would move a split array between the ranks. */
    wf_status (*check_axis)(const char *caller, const node *array, int axis);
    wf_status (*check_join)(const char *caller, size_t count, const operand *pieces, int axis,
                            int64_t extent);
    wf_status (*check_read)(const char *caller, const node *array);

    /* Evaluates replicated arrays, and agrees on that and on this rank's `status` so far. */
    wf_status (*evaluate_to_read)(const char *caller, wf_status status, size_t count,
                                  const trace_root *roots);
    wf_status (*inspect)(wf_format format, size_t count, const trace_root *roots, text *out);

    /* The same outcome on every rank: the first failure of any, or a `subject` that differs. Then
     * the message quotes each `claim`, such as "loads int32 (4,)", unless that is NULL. */
    wf_status (*agree)(wf_context *context, wf_status status, uint64_t subject, const char *claim);
    /* Whether something holds on every rank. It reports no failure. */
    bool (*all)(wf_context *context, bool holds);

    int64_t (*count)(const wf_context *context, wf_counter counter);
    void (*close)(wf_context *context);
} context_hooks;

/* The rest take any context, and do nothing in an ordinary one. */

/* The node that holds this process's data for an evaluated node; see `local_node`. */
static inline node *hooks_local_node(node *array)
{
    return array->layout ? array->context->hooks->local_node(array) : array;
}

/* The context may be NULL. */
static inline wf_status hooks_agree(wf_context *context, wf_status status)
{
    return context && context->hooks ? context->hooks->agree(context, status, 0, NULL) : status;
}

/* For an operation that cannot work along a split axis. These two pass over errors and numbers. */
wf_status hooks_check_axis(const char *caller, wf_array array, int axis);

/* The refusal that a read would give, for a caller that must first make room for the whole. */
wf_status hooks_check_read(const char *caller, wf_array array);

/* Takes a temporary of `model`'s shape. If only `model` is split, gives one that is split alike. */
wf_array hooks_split_like(wf_array array, wf_array model);

#endif
