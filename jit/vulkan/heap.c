/* A driver's allocations are slow and may be few, so small buffers share them. */
#include "jit/vulkan/heap.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 64, SMALLEST_SLOT = 1 << 10, LARGEST_SLOT = 128 << 10 };

/* The device lists its plainest and fastest types first. */
static bool find_type(const adapter *owner, uint32_t allowed, uint32_t flags, uint32_t *type)
{
    for (*type = 0; *type < owner->memory.memoryTypeCount; ++*type)
        if ((allowed >> *type & 1) &&
            (owner->memory.memoryTypes[*type].propertyFlags & flags) == flags)
            return true;
    return false;
}

static wf_status bind_memory(const adapter *owner, bool is_shared, region *self)
{
    VkMemoryRequirements needs;
    vulkan.vkGetBufferMemoryRequirements(owner->device, self->buffer, &needs);
    const VkMemoryAllocateFlagsInfo addressed = {.sType =
                                                     VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                 .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo wanted = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .pNext = &addressed,
                                   .allocationSize = needs.size};
    const uint32_t needed =
        is_shared ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                  : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    const uint32_t preferred = needed | (is_shared ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0);
    if (!find_type(owner, needs.memoryTypeBits, preferred, &wanted.memoryTypeIndex) &&
        !find_type(owner, needs.memoryTypeBits, needed, &wanted.memoryTypeIndex))
        return error_set(WF_ERROR_DEVICE, "the Vulkan device has no memory for buffers");
    VkDeviceMemory memory = NULL;
    TRY(vulkan_check(vulkan.vkAllocateMemory(owner->device, &wanted, NULL, &memory), "allocate"));
    self->memory = memory;
    TRY(vulkan_check(vulkan.vkBindBufferMemory(owner->device, self->buffer, memory, 0),
                     "bind memory"));
    self->address = vulkan.vkGetBufferDeviceAddress(
        owner->device,
        &(VkBufferDeviceAddressInfo){.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                     .buffer = self->buffer});
    return is_shared ? vulkan_check(vulkan.vkMapMemory(owner->device, memory, 0, self->bytes, 0,
                                                       (void **)&self->mapped),
                                    "map memory")
                     : WF_OK;
}

wf_status region_create(const adapter *owner, uint64_t bytes, bool is_shared, region *created)
{
    if (bytes > owner->largest_allocation)
        return error_set(WF_ERROR_MEMORY,
                         "the Vulkan device allocates at most %" PRIu64 " bytes at once",
                         owner->largest_allocation);
    const VkBufferCreateInfo wanted = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    region made = {.bytes = bytes};
    TRY(vulkan_check(vulkan.vkCreateBuffer(owner->device, &wanted, NULL, &made.buffer),
                     "create a buffer"));
    const wf_status status = bind_memory(owner, is_shared, &made);
    if (status == WF_OK)
        *created = made;
    else
        region_destroy(owner, &made);
    return status;
}

void region_destroy(const adapter *owner, region *unused)
{
    vulkan.vkDestroyBuffer(owner->device, unused->buffer, NULL);
    vulkan.vkFreeMemory(owner->device, unused->memory, NULL);
}

/* How many regions begin at or below the address. */
static size_t count_below(const heap *self, uint64_t address)
{
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (self->regions[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static wf_status add_region(heap *self, const adapter *owner, uint64_t slot_bytes, size_t *position)
{
    if (self->count == self->capacity) {
        const size_t capacity = 2 * self->capacity + 16;
        region *regions = realloc(self->regions, capacity * sizeof *regions);
        if (!regions)
            return error_out_of_memory();
        self->regions = regions;
        self->capacity = capacity;
    }
    region made;
    TRY(region_create(owner, slot_bytes * (slot_bytes <= LARGEST_SLOT ? SLOTS : 1), false, &made));
    made.slot_bytes = slot_bytes;
    *position = count_below(self, made.address);
    memmove(&self->regions[*position + 1], &self->regions[*position],
            (self->count++ - *position) * sizeof made);
    self->regions[*position] = made;
    return WF_OK;
}

wf_status heap_allocate(heap *self, const adapter *owner, uint64_t bytes, uint64_t *address)
{
    uint64_t slot_bytes = bytes <= LARGEST_SLOT ? SMALLEST_SLOT : bytes;
    while (slot_bytes < bytes)
        slot_bytes *= 2;
    size_t at = bytes <= LARGEST_SLOT ? 0 : self->count;
    while (at < self->count &&
           (self->regions[at].slot_bytes != slot_bytes || self->regions[at].taken == UINT64_MAX))
        at++;
    if (at == self->count)
        TRY(add_region(self, owner, slot_bytes, &at));
    region *holder = &self->regions[at];
    const int slot = __builtin_ctzll(~holder->taken);
    holder->taken |= UINT64_C(1) << slot;
    *address = holder->address + (uint64_t)slot * slot_bytes;
    return WF_OK;
}

bool heap_release(heap *self, uint64_t address, region *emptied)
{
    const size_t at = count_below(self, address) - 1;
    region *holder = &self->regions[at];
    holder->taken &= ~(UINT64_C(1) << (address - holder->address) / holder->slot_bytes);
    if (holder->taken)
        return false;
    *emptied = *holder;
    memmove(holder, holder + 1, (--self->count - at) * sizeof *holder);
    return true;
}

wf_status heap_locate(const heap *self, uint64_t address, uint64_t bytes, VkBuffer *holder,
                      uint64_t *offset)
{
    const size_t below = count_below(self, address);
    const region *found = below > 0 ? &self->regions[below - 1] : NULL;
    if (!found || bytes > found->bytes || address - found->address > found->bytes - bytes)
        return error_set(WF_ERROR_ARGUMENT,
                         "%" PRIu64 " bytes at 0x%" PRIx64 " are not this context's Vulkan memory",
                         bytes, address);
    *holder = found->buffer;
    *offset = address - found->address;
    return WF_OK;
}

void heap_finish(heap *self)
{
    free(self->regions);
}
