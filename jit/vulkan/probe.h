/* What a device's floats really do. Vulkan promises a correctly rounded result for none of
 * division, square root and fma, and a device need not say whether it keeps subnormals. So one
 * kernel tries them, and its results are compared with the host's. */
#ifndef WEFT_JIT_VULKAN_PROBE_H
#define WEFT_JIT_VULKAN_PROBE_H

#include "jit/backend.h"

/* Completes the connection's capabilities. The answer is kept for the process, and in the disk
 * cache. The calling thread must be in the strict float mode. */
wf_status probe_device(connection *link);

/* The same, with nothing read or kept. */
wf_status probe_device_again(connection *link);

#endif
