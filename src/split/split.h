/* Where the graph and the runtime meet arrays that are split between processes.
 *
 * In a context that has `ranks`, the caller's graph has global shapes, and is the same on every
 * rank. It never reaches the planner. Evaluating it builds this rank's local graph, which does,
 * and sends the messages in between. An evaluated global node holds a local one in place of data.
 *
 * The global graph changes in the same way on every rank, even on one that has failed. So every
 * rank makes the same cuts, and the same calls to the transport. */
#ifndef WEFT_SRC_SPLIT_SPLIT_H
#define WEFT_SRC_SPLIT_SPLIT_H

#include "src/graph/trace.h"
#include "support/text.h"

#include <weft/evaluate.h>

struct operand;

/* While it is set, this thread builds and evaluates local graphs, as any context would. */
extern _Thread_local bool split_works_locally;

static inline bool split_applies(const wf_context *context)
{
    return context->ranks && !split_works_locally;
}

/* The rest is for a context to which split_applies, unless it says otherwise. */

/* Works out how a new node is divided, or refuses it. */
wf_status split_admit(node *fresh);

/* Frees a node's share, and gives the local node that it held, or NULL. */
node *split_forget(struct share *ended);

/* The local node of an evaluated one that has a share, or NULL. */
node *split_local_node(const node *array);

/* Fails only if all ranks do. A failure on some waits for the next agreement. */
wf_status split_evaluate(size_t count, const trace_root *roots);

/* Evaluates replicated arrays, and agrees on that and on this rank's `status` so far. */
wf_status split_evaluate_to_read(const char *caller, wf_status status, size_t count,
                                 const trace_root *roots);

/* The messages, and between them what wf_inspect shows of the local graphs. */
wf_status split_inspect(wf_format format, size_t count, const trace_root *roots, text *out);

/* The same outcome on every rank: the first failure of any, or a `subject` that differs. */
wf_status split_agree(wf_context *context, wf_status status, uint64_t subject);

/* Whether something holds on every rank. It reports no failure. */
bool split_all(wf_context *context, bool holds);

/* Stands in for replicated data that this rank could not take, so that its graph stays like the
 * others'. The failure waits for the next agreement. */
wf_status split_create_failed(wf_context *context, wf_status status, wf_dtype dtype,
                              const wf_shape *shape, node **created);

/* These take any context. */

enum { SPLIT_ANY_AXIS = -1 };

/* split_agree, where it applies. The context may be NULL. */
static inline wf_status split_share_status(wf_context *context, wf_status status)
{
    return context && split_applies(context) ? split_agree(context, status, 0) : status;
}

/* The refusal that a read would give, for a caller that must first make room for the whole. */
wf_status split_refuse_read(const char *caller, wf_array array);

/* For an operation that cannot work along a split axis. Passes over errors and numbers. */
wf_status split_refuse_axis(const char *caller, wf_array array, int axis);
wf_status split_check_join(const char *caller, size_t count, const struct operand *pieces, int axis,
                           int64_t extent);

/* Puts the caller's name on a refusal by one of the operations that it is composed of. */
wf_array split_rename_refusal(const char *caller, wf_array result);

/* Takes a temporary of `model`'s shape. If only `model` is split, gives one that is split alike. */
wf_array split_like(wf_array array, wf_array model);

int64_t split_count(const wf_context *context, wf_counter counter);
void split_close(wf_context *context);

#endif
