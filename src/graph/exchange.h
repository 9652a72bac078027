/* Where devices and buffers meet contexts and arrays, for interoperation. */
#ifndef WEFT_SRC_GRAPH_EXCHANGE_H
#define WEFT_SRC_GRAPH_EXCHANGE_H

#include "jit/device.h"

/* Takes the device, and closes it on failure. */
wf_status context_create(device *opened, wf_context **created);

/* Remembers the thread's latest message as the reason for a NULL context, and returns NULL. */
wf_context *context_failed(wf_status status);

typedef struct backing {
    buffer *data; /* on the context's device; or NULL, to copy `host` there */
    const void *host;
    size_t bytes;
} backing;

/* An array over that memory, with a reference of its own. `strides`, which is NULL for row-major
 * data, and `offset` count elements; all that they reach must lie inside. */
wf_array array_from_backing(wf_context *context, backing memory, wf_dtype dtype, wf_shape shape,
                            const int64_t *strides, int64_t offset);

/* Evaluates, and gives a new reference to row-major data that is not borrowed memory. */
wf_status array_evaluated_buffer(const char *caller, wf_array array, buffer **retained);

/* Evaluates into a buffer of exactly the array's size, which no source of the array overlaps. */
wf_status array_evaluate_into(wf_array array, buffer *destination);

#endif
