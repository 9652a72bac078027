/* Arrays over memory that others have lent, for interoperation. */
#ifndef WEFT_SRC_GRAPH_SOURCE_H
#define WEFT_SRC_GRAPH_SOURCE_H

#include "jit/device.h"

typedef struct backing {
    buffer *data; /* on the context's device; or NULL, to copy `host` there */
    const void *host;
    size_t bytes;
} backing;

/* An array over that memory, with a reference of its own. `strides`, which is NULL for row-major
 * data, and `offset` count elements; all that they reach must lie inside. */
wf_array array_from_backing(wf_context *context, backing memory, wf_dtype dtype, wf_shape shape,
                            const int64_t *strides, int64_t offset);

#endif
