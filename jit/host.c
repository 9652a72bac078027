#include "jit/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Buffers that all began on a huge page would compete for the same cache sets when a kernel walks
 * them in step. So each begins some way in, by a step that moves it within a small page too. */
enum { HUGE_PAGE_BYTES = 2 << 20, STAGGER_STEP = 4096 + 256, STAGGERS = 16 };

void host_describe(const char *model, device_list *found)
{
    found->count = 1;
    snprintf(found->devices[0].model, DEVICE_MODEL_BYTES, "%s", model);
    found->devices[0].memory_bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

void host_close(connection *link)
{
    (void)link;
}

wf_status host_sync(connection *link)
{
    (void)link;
    return WF_OK;
}

static size_t mapped_bytes(size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (bytes + (size_t)STAGGER_STEP * STAGGERS + page - 1) / page * page;
}

static void *map_large(size_t bytes)
{
    static atomic_uint mapped;
    const size_t length = mapped_bytes(bytes);
    char *region = mmap(NULL, length + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (region == MAP_FAILED)
        return NULL;
    const size_t before = -(uintptr_t)region % HUGE_PAGE_BYTES;
    if (before > 0)
        munmap(region, before);
    munmap(region + before + length, HUGE_PAGE_BYTES - before);
    madvise(region + before, length, MADV_HUGEPAGE);
    return region + before + (size_t)(atomic_fetch_add(&mapped, 1) * 5 % STAGGERS) * STAGGER_STEP;
}

wf_status host_allocate(connection *link, size_t bytes, void **memory)
{
    (void)link;
    *memory = bytes < HUGE_PAGE_BYTES ? aligned_alloc(BUFFER_ALIGNMENT, bytes) : map_large(bytes);
    return *memory ? WF_OK : error_out_of_memory();
}

void host_deallocate(connection *link, void *memory, size_t bytes)
{
    (void)link;
    if (bytes < HUGE_PAGE_BYTES)
        free(memory);
    else
        munmap((char *)memory - (uintptr_t)memory % HUGE_PAGE_BYTES, mapped_bytes(bytes));
}

wf_status host_upload(connection *link, void *to, const void *from, size_t bytes)
{
    (void)link;
    memmove(to, from, bytes);
    return WF_OK;
}

wf_status host_copy(connection *link, void *to, void *from, size_t bytes)
{
    return host_upload(link, to, from, bytes);
}

static wf_status interp_discover(device_list *found)
{
    host_describe("reference interpreter", found);
    return WF_OK;
}

const backend interp_backend = {.name = "interp",
                                .id = WF_BACKEND_INTERP,
                                .discover = interp_discover,
                                .open = host_sync,
                                .copy = host_copy,
                                HOST_BACKEND_MEMBERS};
