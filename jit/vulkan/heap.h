/* Memory that is known by its device address, as kernels know it. The caller does the locking. */
#ifndef WEFT_JIT_VULKAN_HEAP_H
#define WEFT_JIT_VULKAN_HEAP_H

#include "jit/vulkan/adapter.h"

/* One allocation, with a buffer over the whole of it. */
typedef struct region {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint64_t address, bytes;
    char *mapped; /* NULL unless the host shares it */
    /* In a heap, it is divided into up to 64 equal slots. */
    uint64_t slot_bytes, taken;
} region;

wf_status region_create(const adapter *owner, uint64_t bytes, bool is_shared, region *created);
/* The device must have finished with it. Accepts one that is all zero. */
void region_destroy(const adapter *owner, region *unused);

/* Starts as all zero. */
typedef struct heap {
    region *regions; /* by address */
    size_t count, capacity;
} heap;

wf_status heap_allocate(heap *self, const adapter *owner, uint64_t bytes, uint64_t *address);

/* True if that leaves a region empty, which the caller then destroys. */
bool heap_release(heap *self, uint64_t address, region *emptied);

/* Fails unless all of the bytes lie in one region. */
wf_status heap_locate(const heap *self, uint64_t address, uint64_t bytes, VkBuffer *holder,
                      uint64_t *offset);

/* Every address must have been released. */
void heap_finish(heap *self);

#endif
