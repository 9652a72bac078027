/* The inside of a Vulkan connection. */
#ifndef WEFT_JIT_VULKAN_STATE_H
#define WEFT_JIT_VULKAN_STATE_H

#include "jit/vulkan/stream.h"

typedef struct vulkan_state {
    adapter *owner;
    pthread_mutex_t lock; /* guards all below */
    heap memory;
    stream work;
    region arguments; /* those of the running kernel, if there are too many to push */
    VkQueryPool timestamps;
} vulkan_state;

#endif
