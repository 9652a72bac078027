/* What host.h, cuda.h, opencl.h and vulkan.h share: memory lent to Weft, and results lent by it. */
#ifndef WEFT_INTEROP_H
#define WEFT_INTEROP_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* Gives lent memory back. It runs once, on any thread, when no array needs the memory and no
 * kernel is reading it; until then the memory must not change. It must not call Weft. It does not
 * run if the call that took it fails. With NULL for it, the memory must last until wf_close. */
typedef void (*wf_release_callback)(void *user);

/* Keeps a result's memory alive and unchanged, even past wf_close. The memory is read-only. */
typedef struct wf_export wf_export;
WF_API void wf_export_release(wf_export *owner); /* accepts NULL */

WF_END_DECLARATIONS

#endif
