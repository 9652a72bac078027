/* The memory of a Vulkan context, for wf_call. No Vulkan header is needed. */
#ifndef WEFT_VULKAN_H
#define WEFT_VULKAN_H

#include "interop.h"

WF_BEGIN_DECLARATIONS

/* Evaluates, and lends the VkDeviceAddress of the row-major result. The host cannot read it, and
 * only the functions of the array's own context may be called with it. */
WF_API wf_status wf_vulkan_pointer(wf_array array, const void **data, wf_export **owner);

WF_END_DECLARATIONS

#endif
