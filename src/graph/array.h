/* What the formula evaluator and the file readers need of arrays, beyond the public interface. */
#ifndef WEFT_SRC_GRAPH_ARRAY_H
#define WEFT_SRC_GRAPH_ARRAY_H

#include <weft/types.h>

/* An error array that carries `status` and the thread's latest message. */
wf_array array_error(wf_status status);

/* For an operation that is composed of others. If `result` is a failure of one of those steps, and
 * not an input's, gives the same failure in `caller`'s name. */
wf_array array_rename_failure(const char *caller, wf_array result, size_t count,
                              const wf_array *inputs);

/* The same, but only for WF_ERROR_SPLIT, whose message names the array of some step in between. */
wf_array array_rename_refusal(const char *caller, wf_array result);

/* Marks a weak scalar as written in a formula, so that it is a constant in the kernel and not a
 * parameter. A function of literals alone is a literal. */
wf_array array_literal(wf_array weak);

/* A new handle to the same array, as a temporary of the innermost scope. */
wf_array array_temporary(wf_array array);

/* An array whose row-major bytes `fill` writes, straight into its memory where the host can
 * reach that. The shape is checked, and the memory found, before `fill` is called. */
wf_array array_from_filler(wf_context *context, wf_dtype dtype, wf_shape shape,
                           wf_status (*fill)(void *destination, size_t bytes, void *user),
                           void *user);

#endif
