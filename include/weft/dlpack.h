/* Trading arrays with other libraries through DLPack, with no copy. The tensors are those of
 * DLPack's own header, which is not needed here and may be included before or after this one. */
#ifndef WEFT_DLPACK_H
#define WEFT_DLPACK_H

#include "types.h"

WF_BEGIN_DECLARATIONS

struct DLManagedTensorVersioned;
struct DLManagedTensor;

/* On success Weft owns the tensor, and calls its deleter when no array needs it; until then its
 * memory must not change. On failure the caller still owns it. It must be on the context's device
 * and ready for the context's stream, or else in host memory, which a GPU context copies. */
WF_API wf_array wf_from_dlpack(wf_context *context, struct DLManagedTensorVersioned *tensor);

/* Evaluates and waits, so that any stream may read the tensor. It is row-major and read-only, and
 * lives until its deleter is called, even past wf_close. An array on Vulkan is refused. */
WF_API wf_status wf_to_dlpack(wf_array array, struct DLManagedTensorVersioned **tensor);

/* The same for the unversioned tensors of DLPack before 1.0. */
WF_API wf_array wf_from_dlpack_legacy(wf_context *context, struct DLManagedTensor *tensor);
WF_API wf_status wf_to_dlpack_legacy(wf_array array, struct DLManagedTensor **tensor);

WF_END_DECLARATIONS

#endif
