/* Sharing a CUDA stream and device memory with the rest of a program. No CUDA header is needed.
 * Weft works in the device's primary context, as the CUDA runtime does. Work on the context's
 * stream is in order, and any other stream must synchronise with that one. Weft waits for no other
 * stream, though the driver may when it loads a kernel or frees memory. */
#ifndef WEFT_CUDA_H
#define WEFT_CUDA_H

#include "interop.h"

WF_BEGIN_DECLARATIONS

/* A context whose work goes on the caller's cudaStream_t or CUstream, which must last until
 * wf_close. NULL is the legacy default stream. Fails as wf_open does. */
WF_API wf_context *wf_cuda_open(int device, void *stream);

/* The stream of any CUDA context. */
WF_API wf_status wf_cuda_stream(wf_context *context, void **stream);

/* An array over device memory. `data` is the element whose indices are all 0. `strides` count
 * elements, may be zero or negative, and are NULL for row-major data. */
WF_API wf_array wf_cuda_wrap(wf_context *context, wf_dtype dtype, wf_shape shape,
                             const int64_t *strides, const void *data, wf_release_callback release,
                             void *user);

/* Evaluates, and lends the row-major result. Once it is released, the context's later work may
 * overwrite it without waiting for non-blocking streams. */
WF_API wf_status wf_cuda_pointer(wf_array array, const void **data, wf_export **owner);

/* Evaluates, row-major, into device memory that no live array wraps. `bytes` must be the array's
 * exact size. */
WF_API wf_status wf_cuda_eval_into(wf_array array, void *destination, size_t bytes);

WF_END_DECLARATIONS

#endif
