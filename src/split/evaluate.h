/* Evaluating a global graph: each rank builds and evaluates a local one, with messages between. */
#ifndef WEFT_SRC_SPLIT_EVALUATE_H
#define WEFT_SRC_SPLIT_EVALUATE_H

#include "src/graph/hooks.h"

/* Fails only if all ranks do. A failure on some waits for the next agreement. */
wf_status split_evaluate(size_t count, const trace_root *roots);

/* Hooks. The second shows the messages, and between them what wf_inspect shows of the local graphs.
 */
wf_status split_evaluate_to_read(const char *caller, wf_status status, size_t count,
                                 const trace_root *roots);
wf_status split_inspect(wf_format format, size_t count, const trace_root *roots, text *out);

#endif
