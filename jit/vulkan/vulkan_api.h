/* The part of Vulkan 1.2 that Weft calls, for 64-bit machines. A struct names only the members that
 * Weft uses, and a numbered GAP stands for the bytes of the rest.
 * A test defines WEFT_VENDOR_HEADERS to hold the lists against Khronos's own headers. */
#ifndef WEFT_JIT_VULKAN_VULKAN_API_H
#define WEFT_JIT_VULKAN_VULKAN_API_H

#include "support/library.h"

#define VULKAN_ERRORS(X)                  \
    X(VK_ERROR_OUT_OF_HOST_MEMORY, -1)    \
    X(VK_ERROR_OUT_OF_DEVICE_MEMORY, -2)  \
    X(VK_ERROR_INITIALIZATION_FAILED, -3) \
    X(VK_ERROR_DEVICE_LOST, -4)           \
    X(VK_ERROR_MEMORY_MAP_FAILED, -5)     \
    X(VK_ERROR_LAYER_NOT_PRESENT, -6)     \
    X(VK_ERROR_FEATURE_NOT_PRESENT, -8)   \
    X(VK_ERROR_INCOMPATIBLE_DRIVER, -9)   \
    X(VK_ERROR_TOO_MANY_OBJECTS, -10)     \
    X(VK_ERROR_UNKNOWN, -13)

#define VULKAN_CONSTANTS(X)                                                           \
    X(VK_ACCESS_HOST_READ_BIT, 8192)                                                  \
    X(VK_ACCESS_SHADER_READ_BIT, 32)                                                  \
    X(VK_ACCESS_SHADER_WRITE_BIT, 64)                                                 \
    X(VK_ACCESS_TRANSFER_READ_BIT, 2048)                                              \
    X(VK_ACCESS_TRANSFER_WRITE_BIT, 4096)                                             \
    X(VK_API_VERSION_1_2, 4202496)                                                    \
    X(VK_API_VERSION_1_3, 4206592)                                                    \
    X(VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 131072)                              \
    X(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, 32)                                         \
    X(VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2)                                            \
    X(VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 1)                                            \
    X(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, 1)                                 \
    X(VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, 1)                                        \
    X(VK_DRIVER_ID_NVIDIA_PROPRIETARY, 4)                                             \
    X(VK_INCOMPLETE, 5)                                                               \
    X(VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 2)                                       \
    X(VK_MEMORY_HEAP_DEVICE_LOCAL_BIT, 1)                                             \
    X(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 1)                                         \
    X(VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 8)                                          \
    X(VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 4)                                        \
    X(VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, 2)                                         \
    X(VK_NOT_READY, 1)                                                                \
    X(VK_PHYSICAL_DEVICE_TYPE_CPU, 4)                                                 \
    X(VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, 2)                                        \
    X(VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, 1)                                      \
    X(VK_PHYSICAL_DEVICE_TYPE_OTHER, 0)                                               \
    X(VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, 3)                                         \
    X(VK_PIPELINE_BIND_POINT_COMPUTE, 1)                                              \
    X(VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 8192)                                     \
    X(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 2048)                                     \
    X(VK_PIPELINE_STAGE_HOST_BIT, 16384)                                              \
    X(VK_PIPELINE_STAGE_TRANSFER_BIT, 4096)                                           \
    X(VK_QUERY_RESULT_64_BIT, 1)                                                      \
    X(VK_QUERY_RESULT_WAIT_BIT, 2)                                                    \
    X(VK_QUERY_TYPE_TIMESTAMP, 2)                                                     \
    X(VK_QUEUE_COMPUTE_BIT, 2)                                                        \
    X(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE, 2)                                  \
    X(VK_SHADER_STAGE_COMPUTE_BIT, 32)                                                \
    X(VK_STRUCTURE_TYPE_APPLICATION_INFO, 0)                                          \
    X(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, 12)                                       \
    X(VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, 1000244001)                       \
    X(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, 40)                             \
    X(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, 42)                                \
    X(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, 39)                                 \
    X(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, 29)                             \
    X(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, 3)                                        \
    X(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, 2)                                  \
    X(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, 8)                                         \
    X(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, 1)                                      \
    X(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, 1000060000)                       \
    X(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, 5)                                      \
    X(VK_STRUCTURE_TYPE_MEMORY_BARRIER, 46)                                           \
    X(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, 1000059000)                       \
    X(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, 1000059001)                     \
    X(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT, 1000260000) \
    X(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, 49)                      \
    X(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, 50)                    \
    X(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, 51)                      \
    X(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, 52)                    \
    X(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES, 54)                    \
    X(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, 30)                              \
    X(VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, 18)                        \
    X(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, 11)                                   \
    X(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, 16)                                \
    X(VK_STRUCTURE_TYPE_SUBMIT_INFO, 4)                                               \
    X(VK_SUBGROUP_FEATURE_SHUFFLE_BIT, 16)                                            \
    X(VK_SUCCESS, 0)

// clang-format off
#define VULKAN_STRUCTS(STRUCT, FIELD, ARRAY, GAP) \
    STRUCT(VkCommandBufferAllocateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(VkCommandPool, commandPool) \
        GAP(1, 4) FIELD(uint32_t, commandBufferCount)) \
    STRUCT(VkMemoryAllocateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint64_t, allocationSize) \
        FIELD(uint32_t, memoryTypeIndex)) \
    STRUCT(VkCommandBufferBeginInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) GAP(1, 12)) \
    STRUCT(VkBufferCopy, \
        FIELD(uint64_t, srcOffset) FIELD(uint64_t, dstOffset) FIELD(uint64_t, size)) \
    STRUCT(VkMemoryBarrier, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, srcAccessMask) \
        FIELD(uint32_t, dstAccessMask)) \
    STRUCT(VkBufferCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) \
        FIELD(uint64_t, size) FIELD(uint32_t, usage) GAP(1, 20)) \
    STRUCT(VkCommandPoolCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) \
        FIELD(uint32_t, queueFamilyIndex)) \
    STRUCT(VkPipelineShaderStageCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) \
        FIELD(uint32_t, stage) FIELD(VkShaderModule, module) FIELD(const char *, pName) \
        GAP(1, 8)) \
    STRUCT(VkComputePipelineCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) \
        FIELD(VkPipelineShaderStageCreateInfo, stage) FIELD(VkPipelineLayout, layout) \
        GAP(1, 16)) \
    STRUCT(VkDeviceQueueCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) \
        FIELD(uint32_t, queueFamilyIndex) FIELD(uint32_t, queueCount) \
        FIELD(const float *, pQueuePriorities)) \
    STRUCT(VkDeviceCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) \
        FIELD(uint32_t, queueCreateInfoCount) \
        FIELD(const VkDeviceQueueCreateInfo *, pQueueCreateInfos) GAP(1, 16) \
        FIELD(uint32_t, enabledExtensionCount) \
        FIELD(const char *const *, ppEnabledExtensionNames) GAP(2, 8)) \
    STRUCT(VkFenceCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags)) \
    STRUCT(VkApplicationInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) GAP(1, 16) \
        FIELD(const char *, pEngineName) GAP(2, 4) FIELD(uint32_t, apiVersion)) \
    STRUCT(VkInstanceCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) \
        FIELD(const VkApplicationInfo *, pApplicationInfo) GAP(1, 16) \
        FIELD(uint32_t, enabledExtensionCount) \
        FIELD(const char *const *, ppEnabledExtensionNames)) \
    STRUCT(VkPushConstantRange, \
        FIELD(uint32_t, stageFlags) GAP(1, 4) FIELD(uint32_t, size)) \
    STRUCT(VkPipelineLayoutCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) GAP(1, 12) \
        FIELD(uint32_t, pushConstantRangeCount) \
        FIELD(const VkPushConstantRange *, pPushConstantRanges)) \
    STRUCT(VkQueryPoolCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) \
        FIELD(uint32_t, queryType) FIELD(uint32_t, queryCount)) \
    STRUCT(VkShaderModuleCreateInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags) \
        FIELD(size_t, codeSize) FIELD(const uint32_t *, pCode)) \
    STRUCT(VkExtensionProperties, \
        ARRAY(char, extensionName, 256) FIELD(uint32_t, specVersion)) \
    STRUCT(VkBufferDeviceAddressInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(VkBuffer, buffer)) \
    STRUCT(VkMemoryRequirements, \
        FIELD(uint64_t, size) GAP(1, 8) FIELD(uint32_t, memoryTypeBits)) \
    STRUCT(VkPhysicalDeviceFeatures, \
        GAP(1, 156) FIELD(uint32_t, shaderFloat64) FIELD(uint32_t, shaderInt64) \
        FIELD(uint32_t, shaderInt16) GAP(2, 52)) \
    STRUCT(VkPhysicalDeviceFeatures2, \
        FIELD(uint32_t, sType) FIELD(void *, pNext) FIELD(VkPhysicalDeviceFeatures, features)) \
    STRUCT(VkMemoryType, \
        FIELD(uint32_t, propertyFlags) GAP(1, 4)) \
    STRUCT(VkMemoryHeap, \
        FIELD(uint64_t, size) FIELD(uint32_t, flags)) \
    STRUCT(VkPhysicalDeviceMemoryProperties, \
        FIELD(uint32_t, memoryTypeCount) ARRAY(VkMemoryType, memoryTypes, 32) \
        FIELD(uint32_t, memoryHeapCount) ARRAY(VkMemoryHeap, memoryHeaps, 16)) \
    STRUCT(VkPhysicalDeviceLimits, \
        GAP(1, 48) FIELD(uint64_t, bufferImageGranularity) GAP(2, 160) \
        FIELD(uint32_t, maxComputeSharedMemorySize) \
        ARRAY(uint32_t, maxComputeWorkGroupCount, 3) \
        FIELD(uint32_t, maxComputeWorkGroupInvocations) \
        ARRAY(uint32_t, maxComputeWorkGroupSize, 3) GAP(3, 176) FIELD(float, timestampPeriod) \
        GAP(4, 76)) \
    STRUCT(VkPhysicalDeviceProperties, \
        FIELD(uint32_t, apiVersion) FIELD(uint32_t, driverVersion) FIELD(uint32_t, vendorID) \
        FIELD(uint32_t, deviceID) FIELD(uint32_t, deviceType) ARRAY(char, deviceName, 256) \
        ARRAY(uint8_t, pipelineCacheUUID, 16) FIELD(VkPhysicalDeviceLimits, limits) GAP(1, 24)) \
    STRUCT(VkPhysicalDeviceProperties2, \
        FIELD(uint32_t, sType) FIELD(void *, pNext) \
        FIELD(VkPhysicalDeviceProperties, properties)) \
    STRUCT(VkQueueFamilyProperties, \
        FIELD(uint32_t, queueFlags) FIELD(uint32_t, queueCount) \
        FIELD(uint32_t, timestampValidBits) GAP(1, 12)) \
    STRUCT(VkSubmitInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) GAP(1, 24) \
        FIELD(uint32_t, commandBufferCount) FIELD(const VkCommandBuffer *, pCommandBuffers) \
        GAP(2, 16)) \
    STRUCT(VkMemoryAllocateFlagsInfo, \
        FIELD(uint32_t, sType) FIELD(const void *, pNext) FIELD(uint32_t, flags)) \
    STRUCT(VkPhysicalDeviceVulkan11Features, \
        FIELD(uint32_t, sType) FIELD(void *, pNext) FIELD(uint32_t, storageBuffer16BitAccess) \
        GAP(1, 44)) \
    STRUCT(VkPhysicalDeviceVulkan12Features, \
        FIELD(uint32_t, sType) FIELD(void *, pNext) GAP(1, 8) \
        FIELD(uint32_t, storageBuffer8BitAccess) GAP(2, 8) \
        FIELD(uint32_t, shaderBufferInt64Atomics) GAP(3, 8) FIELD(uint32_t, shaderInt8) \
        GAP(4, 100) FIELD(uint32_t, shaderSubgroupExtendedTypes) GAP(5, 12) \
        FIELD(uint32_t, bufferDeviceAddress) GAP(6, 36)) \
    STRUCT(VkPhysicalDeviceShaderAtomicFloatFeaturesEXT, \
        FIELD(uint32_t, sType) FIELD(void *, pNext) GAP(1, 12) \
        FIELD(uint32_t, shaderBufferFloat64AtomicAdd) GAP(2, 32)) \
    STRUCT(VkPhysicalDeviceVulkan12Properties, \
        FIELD(uint32_t, sType) FIELD(void *, pNext) FIELD(uint32_t, driverID) GAP(1, 516) \
        FIELD(uint32_t, denormBehaviorIndependence) FIELD(uint32_t, roundingModeIndependence) \
        GAP(2, 4) FIELD(uint32_t, shaderSignedZeroInfNanPreserveFloat32) \
        FIELD(uint32_t, shaderSignedZeroInfNanPreserveFloat64) GAP(3, 4) \
        FIELD(uint32_t, shaderDenormPreserveFloat32) \
        FIELD(uint32_t, shaderDenormPreserveFloat64) GAP(4, 16) \
        FIELD(uint32_t, shaderRoundingModeRTEFloat32) \
        FIELD(uint32_t, shaderRoundingModeRTEFloat64) GAP(5, 144)) \
    STRUCT(VkPhysicalDeviceVulkan13Properties, \
        FIELD(uint32_t, sType) FIELD(void *, pNext) FIELD(uint32_t, minSubgroupSize) \
        GAP(1, 196)) \
    STRUCT(VkPhysicalDeviceVulkan11Properties, \
        FIELD(uint32_t, sType) FIELD(void *, pNext) GAP(1, 56) \
        FIELD(uint32_t, subgroupSupportedOperations) GAP(2, 28) \
        FIELD(uint64_t, maxMemoryAllocationSize))
// clang-format on

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a declaration. */
#define VULKAN_STRUCT(name, members) \
    typedef struct name {            \
        members                      \
    } name;
#define VULKAN_FIELD(type, name) type name;
#define VULKAN_ARRAY(type, name, count) type name[count];
#define VULKAN_GAP(number, bytes) char unused_##number[bytes];
/* NOLINTEND(bugprone-macro-parentheses) */

#ifndef WEFT_VENDOR_HEADERS
typedef int32_t VkResult;
typedef struct VkBuffer_T *VkBuffer;
typedef struct VkCommandBuffer_T *VkCommandBuffer;
typedef struct VkCommandPool_T *VkCommandPool;
typedef struct VkDevice_T *VkDevice;
typedef struct VkDeviceMemory_T *VkDeviceMemory;
typedef struct VkFence_T *VkFence;
typedef struct VkInstance_T *VkInstance;
typedef struct VkPhysicalDevice_T *VkPhysicalDevice;
typedef struct VkPipeline_T *VkPipeline;
typedef struct VkPipelineCache_T *VkPipelineCache;
typedef struct VkPipelineLayout_T *VkPipelineLayout;
typedef struct VkQueryPool_T *VkQueryPool;
typedef struct VkQueue_T *VkQueue;
typedef struct VkShaderModule_T *VkShaderModule;
typedef struct VkAllocationCallbacks VkAllocationCallbacks;
typedef struct VkBufferMemoryBarrier VkBufferMemoryBarrier;
typedef struct VkImageMemoryBarrier VkImageMemoryBarrier;
enum { VULKAN_ERRORS(LIBRARY_CONSTANT) VULKAN_CONSTANTS(LIBRARY_CONSTANT) };
VULKAN_STRUCTS(VULKAN_STRUCT, VULKAN_FIELD, VULKAN_ARRAY, VULKAN_GAP)
#endif

#define VULKAN_FUNCTIONS(X)                                                                        \
    X(VkResult, vkAllocateCommandBuffers,                                                          \
      (VkDevice, const VkCommandBufferAllocateInfo *, VkCommandBuffer *))                          \
    X(VkResult, vkAllocateMemory,                                                                  \
      (VkDevice, const VkMemoryAllocateInfo *, const VkAllocationCallbacks *, VkDeviceMemory *))   \
    X(VkResult, vkBeginCommandBuffer, (VkCommandBuffer, const VkCommandBufferBeginInfo *))         \
    X(VkResult, vkBindBufferMemory, (VkDevice, VkBuffer, VkDeviceMemory, uint64_t))                \
    X(void, vkCmdBindPipeline, (VkCommandBuffer, uint32_t, VkPipeline))                            \
    X(void, vkCmdCopyBuffer,                                                                       \
      (VkCommandBuffer, VkBuffer, VkBuffer, uint32_t, const VkBufferCopy *))                       \
    X(void, vkCmdDispatch, (VkCommandBuffer, uint32_t, uint32_t, uint32_t))                        \
    X(void, vkCmdPipelineBarrier,                                                                  \
      (VkCommandBuffer, uint32_t, uint32_t, uint32_t, uint32_t, const VkMemoryBarrier *, uint32_t, \
       const VkBufferMemoryBarrier *, uint32_t, const VkImageMemoryBarrier *))                     \
    X(void, vkCmdPushConstants,                                                                    \
      (VkCommandBuffer, VkPipelineLayout, uint32_t, uint32_t, uint32_t, const void *))             \
    X(void, vkCmdResetQueryPool, (VkCommandBuffer, VkQueryPool, uint32_t, uint32_t))               \
    X(void, vkCmdUpdateBuffer, (VkCommandBuffer, VkBuffer, uint64_t, uint64_t, const void *))      \
    X(void, vkCmdWriteTimestamp, (VkCommandBuffer, uint32_t, VkQueryPool, uint32_t))               \
    X(VkResult, vkCreateBuffer,                                                                    \
      (VkDevice, const VkBufferCreateInfo *, const VkAllocationCallbacks *, VkBuffer *))           \
    X(VkResult, vkCreateCommandPool,                                                               \
      (VkDevice, const VkCommandPoolCreateInfo *, const VkAllocationCallbacks *, VkCommandPool *)) \
    X(VkResult, vkCreateComputePipelines,                                                          \
      (VkDevice, VkPipelineCache, uint32_t, const VkComputePipelineCreateInfo *,                   \
       const VkAllocationCallbacks *, VkPipeline *))                                               \
    X(VkResult, vkCreateDevice,                                                                    \
      (VkPhysicalDevice, const VkDeviceCreateInfo *, const VkAllocationCallbacks *, VkDevice *))   \
    X(VkResult, vkCreateFence,                                                                     \
      (VkDevice, const VkFenceCreateInfo *, const VkAllocationCallbacks *, VkFence *))             \
    X(VkResult, vkCreateInstance,                                                                  \
      (const VkInstanceCreateInfo *, const VkAllocationCallbacks *, VkInstance *))                 \
    X(VkResult, vkCreatePipelineLayout,                                                            \
      (VkDevice, const VkPipelineLayoutCreateInfo *, const VkAllocationCallbacks *,                \
       VkPipelineLayout *))                                                                        \
    X(VkResult, vkCreateQueryPool,                                                                 \
      (VkDevice, const VkQueryPoolCreateInfo *, const VkAllocationCallbacks *, VkQueryPool *))     \
    X(VkResult, vkCreateShaderModule,                                                              \
      (VkDevice, const VkShaderModuleCreateInfo *, const VkAllocationCallbacks *,                  \
       VkShaderModule *))                                                                          \
    X(void, vkDestroyBuffer, (VkDevice, VkBuffer, const VkAllocationCallbacks *))                  \
    X(void, vkDestroyCommandPool, (VkDevice, VkCommandPool, const VkAllocationCallbacks *))        \
    X(void, vkDestroyFence, (VkDevice, VkFence, const VkAllocationCallbacks *))                    \
    X(void, vkDestroyPipeline, (VkDevice, VkPipeline, const VkAllocationCallbacks *))              \
    X(void, vkDestroyQueryPool, (VkDevice, VkQueryPool, const VkAllocationCallbacks *))            \
    X(void, vkDestroyShaderModule, (VkDevice, VkShaderModule, const VkAllocationCallbacks *))      \
    X(VkResult, vkEndCommandBuffer, (VkCommandBuffer))                                             \
    X(VkResult, vkEnumerateDeviceExtensionProperties,                                              \
      (VkPhysicalDevice, const char *, uint32_t *, VkExtensionProperties *))                       \
    X(VkResult, vkEnumeratePhysicalDevices, (VkInstance, uint32_t *, VkPhysicalDevice *))          \
    X(void, vkFreeMemory, (VkDevice, VkDeviceMemory, const VkAllocationCallbacks *))               \
    X(uint64_t, vkGetBufferDeviceAddress, (VkDevice, const VkBufferDeviceAddressInfo *))           \
    X(void, vkGetBufferMemoryRequirements, (VkDevice, VkBuffer, VkMemoryRequirements *))           \
    X(void, vkGetDeviceQueue, (VkDevice, uint32_t, uint32_t, VkQueue *))                           \
    X(VkResult, vkGetFenceStatus, (VkDevice, VkFence))                                             \
    X(void, vkGetPhysicalDeviceFeatures2, (VkPhysicalDevice, VkPhysicalDeviceFeatures2 *))         \
    X(void, vkGetPhysicalDeviceMemoryProperties,                                                   \
      (VkPhysicalDevice, VkPhysicalDeviceMemoryProperties *))                                      \
    X(void, vkGetPhysicalDeviceProperties, (VkPhysicalDevice, VkPhysicalDeviceProperties *))       \
    X(void, vkGetPhysicalDeviceProperties2, (VkPhysicalDevice, VkPhysicalDeviceProperties2 *))     \
    X(void, vkGetPhysicalDeviceQueueFamilyProperties,                                              \
      (VkPhysicalDevice, uint32_t *, VkQueueFamilyProperties *))                                   \
    X(VkResult, vkGetQueryPoolResults,                                                             \
      (VkDevice, VkQueryPool, uint32_t, uint32_t, size_t, void *, uint64_t, uint32_t))             \
    X(VkResult, vkMapMemory, (VkDevice, VkDeviceMemory, uint64_t, uint64_t, uint32_t, void **))    \
    X(VkResult, vkQueueSubmit, (VkQueue, uint32_t, const VkSubmitInfo *, VkFence))                 \
    X(VkResult, vkResetCommandPool, (VkDevice, VkCommandPool, uint32_t))                           \
    X(VkResult, vkResetFences, (VkDevice, uint32_t, const VkFence *))                              \
    X(VkResult, vkWaitForFences, (VkDevice, uint32_t, const VkFence *, uint32_t, uint64_t))

#endif
