/* Memory that crosses the interface, written once for every kind of it. Each `backends` is the
 * mask of back ends that the calling function serves. */
#ifndef WEFT_SRC_DEVICE_SHARE_H
#define WEFT_SRC_DEVICE_SHARE_H

#include "jit/device.h"

#include <weft/interop.h>

enum {
    HOST_BACKENDS = WF_BACKEND_INTERP | WF_BACKEND_CPU,
    ALL_BACKENDS = HOST_BACKENDS | WF_BACKEND_CUDA | WF_BACKEND_OPENCL | WF_BACKEND_VULKAN
};

typedef enum memory_kind { MEMORY_HOST, MEMORY_CUDA, MEMORY_OPENCL } memory_kind;

typedef struct lent_memory {
    memory_kind kind;
    wf_dtype dtype;
    wf_shape shape;
    const int64_t *strides; /* in elements; NULL for row-major */
    void *memory;
    int64_t offset; /* of the element whose indices are all 0, in elements */
    wf_release_callback release;
    void *user;
} lent_memory;

/* Fails for a weak scalar. */
wf_status share_context_of(wf_array array, wf_context **context);

wf_status share_check_context(wf_context *context, unsigned backends);
wf_array share_wrap(wf_context *context, const lent_memory *lent);

/* A reference to the row-major result, which nothing will overwrite. */
wf_status share_export(wf_array array, unsigned backends, buffer **exported);

wf_status share_evaluate_into(wf_array array, unsigned backends, void *destination, size_t bytes);

#endif
