/* The Vulkan loader, and what its devices can do. */
#ifndef WEFT_JIT_VULKAN_ADAPTER_H
#define WEFT_JIT_VULKAN_ADAPTER_H

#include "jit/backend.h"
#include "jit/vulkan/spirv.h"
#include "jit/vulkan/vulkan_api.h"

typedef struct vulkan_api {
    VULKAN_FUNCTIONS(LIBRARY_POINTER)
} vulkan_api;

/* Valid once adapter_discover has succeeded. */
extern vulkan_api vulkan;

wf_status vulkan_check(VkResult result, const char *action);

/* One physical device. Its contexts share all of this, which is never released. */
typedef struct adapter {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    uint64_t largest_allocation;
    uint32_t family, timestamp_bits; /* of its queue */
    spirv_floats floats;
    target capabilities; /* as it declares them; see probe.h */
    bool is_software;

    /* Set by adapter_start. */
    VkDevice device;
    VkPipelineLayout layout;
    VkQueue queue;
    pthread_mutex_t queue_lock;
} adapter;

/* Lists the usable devices: discrete GPUs first, and software last. */
wf_status adapter_discover(device_list *found);

/* Makes the logical device on first use. Drivers start threads there, so use thread_call. */
wf_status adapter_start(int index, adapter **started);

#endif
