#include "jit/vulkan/adapter.h"

#include "codegen/c/glsl.h"
#include "jit/handlers.h"
#include "jit/vulkan/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FLOAT_ATOMICS_EXTENSION "VK_EXT_shader_atomic_float"

enum { MOST_FAMILIES = 16, SHARED_BYTES = 32 << 10, INTEGRATED_PROCESSORS = 16 };

vulkan_api vulkan;
static adapter adapters[BACKEND_MAX_DEVICES];

static const char *error_name(VkResult result)
{
#define NAME_ERROR(name, value) \
    case name:                  \
        return #name;
    switch (result) {
        VULKAN_ERRORS(NAME_ERROR)
    default:
        return "error";
    }
}

wf_status vulkan_check(VkResult result, const char *action)
{
    if (result == VK_SUCCESS || result == VK_INCOMPLETE)
        return WF_OK;
    error_format("Vulkan could not %s: %s (%d)", action, error_name(result), result);
    return result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                   result == VK_ERROR_TOO_MANY_OBJECTS
               ? WF_ERROR_MEMORY
               : WF_ERROR_DEVICE;
}

typedef struct feature_set {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features of_1_1;
    VkPhysicalDeviceVulkan12Features of_1_2;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics;
} feature_set;

static void chain_features(feature_set *set, bool has_atomics)
{
    set->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    set->core.pNext = &set->of_1_1;
    set->of_1_1.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
    set->of_1_1.pNext = &set->of_1_2;
    set->of_1_2.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    set->of_1_2.pNext = has_atomics ? &set->atomics : NULL;
    set->atomics.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT;
}

static wf_status ask_extension(VkPhysicalDevice physical, const char *name, bool *is_present)
{
    uint32_t count = 0;
    TRY(vulkan_check(vulkan.vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL),
                     "list extensions"));
    VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
    if (!extensions)
        return error_out_of_memory();
    const VkResult result =
        vulkan.vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions);
    for (uint32_t at = 0; at < count; at++)
        *is_present |= strcmp(extensions[at].extensionName, name) == 0;
    free(extensions);
    return vulkan_check(result, "list extensions");
}

static wf_status lacks(const adapter *self, const char *what)
{
    return error_set(WF_ERROR_UNAVAILABLE, "%s lacks %s", self->properties.deviceName, what);
}

static wf_status ask_features(adapter *self)
{
    bool has_atomics = false;
    TRY(ask_extension(self->physical, FLOAT_ATOMICS_EXTENSION, &has_atomics));
    feature_set has = {0};
    chain_features(&has, has_atomics);
    vulkan.vkGetPhysicalDeviceFeatures2(self->physical, &has.core);
    if (!has.of_1_2.bufferDeviceAddress)
        return lacks(self, "buffer device addresses");
    if (!has.core.features.shaderInt64 || !has.core.features.shaderInt16 ||
        !has.of_1_2.shaderInt8 || !has.of_1_1.storageBuffer16BitAccess ||
        !has.of_1_2.storageBuffer8BitAccess)
        return lacks(self, "integers of 8, 16 or 64 bits");
    self->floats.has_float64 = has.core.features.shaderFloat64;
    self->capabilities.features =
        (self->floats.has_float64 ? TARGET_FLOAT64 : 0) |
        (has.of_1_2.shaderBufferInt64Atomics ? 0 : TARGET_NO_ATOMICS_64) |
        (has.atomics.shaderBufferFloat64AtomicAdd ? 0 : TARGET_NO_FLOAT64_ATOMIC_ADD);
    if (!has.of_1_2.shaderSubgroupExtendedTypes)
        self->capabilities.warp_size = 1;
    return WF_OK;
}

/* A mode for one width alone may be asked for only if the device keeps the widths apart. NVIDIA's
 * driver keeps float32 subnormals when it is asked to, though it does not offer to. */
static void read_float_controls(const VkPhysicalDeviceVulkan12Properties *has, spirv_floats *floats)
{
    const bool denormals[] = {has->shaderDenormPreserveFloat32 ||
                                  has->driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY,
                              has->shaderDenormPreserveFloat64};
    const bool rounding[] = {has->shaderRoundingModeRTEFloat32, has->shaderRoundingModeRTEFloat64};
    const bool specials[] = {has->shaderSignedZeroInfNanPreserveFloat32,
                             has->shaderSignedZeroInfNanPreserveFloat64};
    const uint32_t tied = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
    for (int wide = 0; wide < 2; wide++) {
        floats->offers[MODE_KEEPS_SUBNORMALS][wide] =
            denormals[wide] && (has->denormBehaviorIndependence != tied || denormals[!wide]);
        floats->offers[MODE_ROUNDS_TO_EVEN][wide] =
            rounding[wide] && (has->roundingModeIndependence != tied || rounding[!wide]);
        floats->offers[MODE_KEEPS_SPECIALS][wide] = specials[wide];
    }
}

/* Only Vulkan 1.3 tells how small a subgroup may be. */
static void ask_properties(adapter *self)
{
    VkPhysicalDeviceVulkan13Properties of_1_3 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES, .minSubgroupSize = 1};
    VkPhysicalDeviceVulkan12Properties of_1_2 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
        .pNext = self->properties.apiVersion >= VK_API_VERSION_1_3 ? &of_1_3 : NULL};
    VkPhysicalDeviceVulkan11Properties of_1_1 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &of_1_2};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &of_1_1};
    vulkan.vkGetPhysicalDeviceProperties2(self->physical, &all);
    vulkan.vkGetPhysicalDeviceMemoryProperties(self->physical, &self->memory);
    self->largest_allocation = of_1_1.maxMemoryAllocationSize;
    read_float_controls(&of_1_2, &self->floats);

    const VkPhysicalDeviceLimits *limits = &self->properties.limits;
    target *traits = &self->capabilities;
    *traits = backend_typical_gpu(LANGUAGE_GLSL);
    traits->warp_size = of_1_1.subgroupSupportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT
                            ? (int32_t)of_1_3.minSubgroupSize
                            : 1;
    while ((uint32_t)traits->largest_block > limits->maxComputeWorkGroupInvocations ||
           (uint32_t)traits->largest_block > limits->maxComputeWorkGroupSize[0])
        traits->largest_block /= 2;
    if (traits->block_size > traits->largest_block)
        traits->block_size = traits->largest_block;
    if (self->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU)
        traits->processors = INTEGRATED_PROCESSORS;
}

static wf_status choose_family(adapter *self)
{
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    vulkan.vkGetPhysicalDeviceQueueFamilyProperties(self->physical, &count, families);
    for (self->family = 0; self->family < count; self->family++) {
        self->timestamp_bits = families[self->family].timestampValidBits;
        if (families[self->family].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return WF_OK;
    }
    return lacks(self, "a compute queue");
}

static wf_status describe(adapter *self, device_facts *facts)
{
    if (self->properties.apiVersion < VK_API_VERSION_1_2)
        return lacks(self, "Vulkan 1.2");
    if (self->properties.limits.maxComputeSharedMemorySize < SHARED_BYTES)
        return lacks(self, "32 KiB of shared memory");
    ask_properties(self);
    TRY(ask_features(self));
    TRY(choose_family(self));
    self->is_software = self->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    if (self->is_software)
        self->capabilities.features |= TARGET_CAPPED_LOOPS;
    pthread_mutex_init(&self->queue_lock, NULL);

    *facts = (device_facts){.is_software = self->is_software};
    snprintf(facts->model, sizeof facts->model, "%.*s", DEVICE_MODEL_BYTES - 1,
             self->properties.deviceName);
    for (uint32_t at = 0; at < self->memory.memoryHeapCount; at++) {
        const VkMemoryHeap heap = self->memory.memoryHeaps[at];
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) &&
            (int64_t)heap.size > facts->memory_bytes)
            facts->memory_bytes = (int64_t)heap.size;
    }
    if (self->largest_allocation > (uint64_t)facts->memory_bytes)
        self->largest_allocation = (uint64_t)facts->memory_bytes;
    return WF_OK;
}

/* A device that cannot be used must not hide the others. */
static wf_status list_devices(VkInstance instance, device_list *found)
{
    static const uint32_t types[] = {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                                     VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                     VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
                                     VK_PHYSICAL_DEVICE_TYPE_OTHER, VK_PHYSICAL_DEVICE_TYPE_CPU};
    VkPhysicalDevice present[BACKEND_MAX_DEVICES];
    uint32_t count = BACKEND_MAX_DEVICES;
    TRY(vulkan_check(vulkan.vkEnumeratePhysicalDevices(instance, &count, present), "list devices"));
    error_format("the Vulkan loader lists none");
    for (size_t type = 0; type < sizeof types / sizeof types[0]; type++) {
        for (uint32_t at = 0; at < count; at++) {
            adapter next = {.physical = present[at]};
            vulkan.vkGetPhysicalDeviceProperties(next.physical, &next.properties);
            if (next.properties.deviceType != types[type])
                continue;
            adapters[found->count] = next;
            const wf_status status =
                describe(&adapters[found->count], &found->devices[found->count]);
            if (status == WF_ERROR_MEMORY)
                return status;
            found->count += status == WF_OK;
        }
    }
    return found->count > 0 ? WF_OK : WF_ERROR_UNAVAILABLE;
}

static wf_status find_devices(device_list *found)
{
    static const char *const files[] = {"libvulkan.so.1", "libvulkan.so", NULL};
    static const char *const symbols[] = {VULKAN_FUNCTIONS(LIBRARY_NAME) NULL};
    static VkInstance instance;
    const library_request request = {
        .title = "the Vulkan loader",
        .advice = "install it (on Debian or Ubuntu, libvulkan1) and a device's driver",
        .variable = "WEFT_VULKAN_LIBRARY",
        .files = files,
        .symbols = symbols};
    void *library = NULL;
    TRY(library_load(&request, &vulkan, &library));
    TRY(shader_compiler_find());

    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pEngineName = "Weft",
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                         .pApplicationInfo = &application};
    wf_status status =
        instance ? WF_OK : vulkan_check(vulkan.vkCreateInstance(&wanted, NULL, &instance), "start");
    if (status == WF_OK)
        status = list_devices(instance, found);
    if (status == WF_OK || status == WF_ERROR_MEMORY)
        return status;
    return error_set(WF_ERROR_UNAVAILABLE,
                     "no usable Vulkan device: install your GPU's driver, or mesa-vulkan-drivers"
                     "\n  %s",
                     wf_last_error());
}

wf_status adapter_discover(device_list *found)
{
    handlers_save();
    const wf_status status = find_devices(found);
    handlers_restore();
    return status;
}

/* Only what kernels use is enabled: other features, such as robust access, cost time. */
static wf_status create_device(adapter *self)
{
    const uint32_t features = self->capabilities.features;
    const bool adds_floats = !(features & TARGET_NO_FLOAT64_ATOMIC_ADD);
    feature_set used = {.core.features = {.shaderFloat64 = self->floats.has_float64,
                                          .shaderInt64 = true,
                                          .shaderInt16 = true},
                        .of_1_1.storageBuffer16BitAccess = true,
                        .of_1_2 = {.storageBuffer8BitAccess = true,
                                   .shaderBufferInt64Atomics = !(features & TARGET_NO_ATOMICS_64),
                                   .shaderInt8 = true,
                                   .shaderSubgroupExtendedTypes = self->capabilities.warp_size > 1,
                                   .bufferDeviceAddress = true},
                        .atomics.shaderBufferFloat64AtomicAdd = true};
    chain_features(&used, adds_floats);
    const VkDeviceQueueCreateInfo one_queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                               .queueFamilyIndex = self->family,
                                               .queueCount = 1,
                                               .pQueuePriorities = (const float[]){1}};
    const VkDeviceCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .pNext = &used.core,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &one_queue,
                                       .enabledExtensionCount = adds_floats,
                                       .ppEnabledExtensionNames =
                                           (const char *const[]){FLOAT_ATOMICS_EXTENSION}};
    VkDevice made = NULL;
    TRY(vulkan_check(vulkan.vkCreateDevice(self->physical, &wanted, NULL, &made), "open a device"));
    self->device = made;
    vulkan.vkGetDeviceQueue(made, self->family, 0, &self->queue);
    return WF_OK;
}

static wf_status create_layout(adapter *self)
{
    const VkPushConstantRange range = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                       .size = GLSL_PUSHED_BYTES};
    const VkPipelineLayoutCreateInfo wanted = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &range};
    VkPipelineLayout made = NULL;
    TRY(vulkan_check(vulkan.vkCreatePipelineLayout(self->device, &wanted, NULL, &made),
                     "lay out arguments"));
    self->layout = made;
    return WF_OK;
}

wf_status adapter_start(int index, adapter **started)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    adapter *self = *started = &adapters[index];
    pthread_mutex_lock(&lock);
    wf_status status = self->device ? WF_OK : create_device(self);
    if (status == WF_OK && !self->layout)
        status = create_layout(self);
    pthread_mutex_unlock(&lock);
    return status;
}
