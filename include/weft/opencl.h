/* Sharing an OpenCL queue and buffers with the rest of a program. No OpenCL header is needed.
 * Nothing here waits: work on the context's queue is in order, and any other queue must
 * synchronise with that one. */
#ifndef WEFT_OPENCL_H
#define WEFT_OPENCL_H

#include "interop.h"

WF_BEGIN_DECLARATIONS

/* A context whose work goes on the caller's in-order cl_command_queue, which it retains. Fails as
 * wf_open does. */
WF_API wf_context *wf_opencl_open(void *queue);

/* The cl_command_queue of any OpenCL context, valid until wf_close. */
WF_API wf_status wf_opencl_queue(wf_context *context, void **queue);

/* An array over a buffer or sub-buffer of the queue's cl_context, which Weft does not retain.
 * `offset` is the position of the element whose indices are all 0. It and `strides` count elements;
 * strides may be zero or negative, and are NULL for row-major data. */
WF_API wf_array wf_opencl_wrap(wf_context *context, wf_dtype dtype, wf_shape shape,
                               const int64_t *strides, void *memory, int64_t offset,
                               wf_release_callback release, void *user);

/* Evaluates, and lends a cl_mem that begins with the row-major result. */
WF_API wf_status wf_opencl_memory(wf_array array, void **memory, wf_export **owner);

/* Evaluates, row-major, into the start of a cl_mem that no live array wraps; for another place,
 * pass a sub-buffer. `bytes` must be the array's exact size. */
WF_API wf_status wf_opencl_eval_into(wf_array array, void *destination, size_t bytes);

WF_END_DECLARATIONS

#endif
