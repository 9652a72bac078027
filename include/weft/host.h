/* Sharing host memory with the rest of a program. */
#ifndef WEFT_HOST_H
#define WEFT_HOST_H

#include "interop.h"

WF_BEGIN_DECLARATIONS

/* An array over strided memory. `data` is the element whose indices are all 0. `strides` count
 * elements, may be zero or negative, and are NULL for row-major data. A CPU context copies
 * nothing; a GPU context copies the memory, and gives it back before returning. */
WF_API wf_array wf_host_wrap(wf_context *context, wf_dtype dtype, wf_shape shape,
                             const int64_t *strides, const void *data, wf_release_callback release,
                             void *user);

/* Evaluates an array of a "cpu" or "interp" context, and lends its row-major data. */
WF_API wf_status wf_host_pointer(wf_array array, const void **data, wf_export **owner);

WF_END_DECLARATIONS

#endif
