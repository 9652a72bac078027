/* Buffers and their pool. A device has one ordered queue, so a buffer may be handed out again as
 * soon as it is released: whatever uses it next is queued behind whatever used it last. */
#include "jit/registry.h"
#include "jit/state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SMALL_BUFFER = 64 << 10,
    SMALL_IDLE_BYTES = 2 << 20, /* for each shard */
    SPARE_BYTES = 32 << 20,
    FINE_CLASSES_FROM = 16 << 20
};

/* Rounds up by at most an eighth, or a 32nd for sizes where that would matter. */
static size_t size_class(size_t bytes)
{
    if (bytes <= BUFFER_ALIGNMENT)
        return BUFFER_ALIGNMENT;
    const size_t power = (size_t)1 << (63 - __builtin_clzll(bytes));
    size_t step = power / (bytes < FINE_CLASSES_FROM ? 8 : 32);
    step = step < BUFFER_ALIGNMENT ? BUFFER_ALIGNMENT : step;
    return (bytes + step - 1) & ~(step - 1);
}

static shard *large_shard(device *owner)
{
    return &owner->shards[DEVICE_SHARDS];
}

static void discard(buffer *unused)
{
    device *owner = unused->owner;
    if (!registry_is_inherited(owner->kind))
        owner->kind->deallocate(&owner->link, unused->memory, unused->capacity);
    free(unused);
}

static buffer *remove_idle(shard *pool, int position)
{
    buffer *removed = pool->idle[position];
    pool->idle_count--;
    pool->idle_bytes -= removed->capacity;
    memmove((void *)&pool->idle[position], (const void *)&pool->idle[position + 1],
            (size_t)(pool->idle_count - position) * sizeof(buffer *));
    return removed;
}

static void trim(shard *pool, size_t kept_bytes)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->idle_bytes > kept_bytes)
        discard(remove_idle(pool, 0));
    pthread_mutex_unlock(&pool->lock);
}

void buffer_empty_pool(device *owner)
{
    for (int i = 0; i <= DEVICE_SHARDS; i++)
        trim(&owner->shards[i], 0);
}

/* Another queue may still be reading what was exported from a GPU. */
static bool may_have_readers(const buffer *unused)
{
    return atomic_load(&unused->foreign) && !unused->owner->kind->on_host;
}

/* The most recently used is the likeliest to be in a cache. */
static buffer *take_idle(shard *pool, size_t capacity)
{
    buffer *found = NULL;
    pthread_mutex_lock(&pool->lock);
    for (int i = pool->idle_count - 1; i >= 0 && !found; i--) {
        const buffer *each = pool->idle[i];
        if (each->capacity == capacity &&
            (!may_have_readers(each) || each->owner->kind->follow_readers(&each->owner->link)))
            found = remove_idle(pool, i);
    }
    pthread_mutex_unlock(&pool->lock);
    return found;
}

static void make_idle(buffer *unused)
{
    device *owner = unused->owner;
    shard *pool = unused->home;
    const size_t most =
        pool == large_shard(owner) ? (size_t)owner->facts->memory_bytes / 4 : SMALL_IDLE_BYTES;
    pthread_mutex_lock(&pool->lock);
    if (atomic_load(&owner->closed) || unused->capacity > most) {
        discard(unused);
    } else {
        while (pool->idle_count == SHARD_IDLE_BUFFERS || pool->idle_bytes + unused->capacity > most)
            discard(remove_idle(pool, 0));
        pool->idle[pool->idle_count++] = unused;
        pool->idle_bytes += unused->capacity;
    }
    pthread_mutex_unlock(&pool->lock);
}

/* Before the pool grows, it sheds what would take the total far past the most that arrays have
 * needed at once, or past the limit. */
static void make_room(device *owner)
{
    const int64_t peak = atomic_load(&owner->peak_bytes), limit = atomic_load(&owner->memory_limit);
    int64_t total = peak + peak / 2 + SPARE_BYTES;
    if (limit > 0 && limit < total)
        total = limit;
    const int64_t room = total - atomic_load(&owner->live_bytes);
    trim(large_shard(owner), room > 0 ? (size_t)room : 0);
}

static wf_status allocate(device *owner, size_t capacity, buffer **created)
{
    buffer *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return error_out_of_memory();
    if (capacity > LARGEST_SMALL_BUFFER)
        make_room(owner);
    wf_status status = owner->kind->allocate(&owner->link, capacity, &fresh->memory);
    if (status == WF_ERROR_MEMORY) {
        buffer_empty_pool(owner);
        status = owner->kind->allocate(&owner->link, capacity, &fresh->memory);
    }
    if (status != WF_OK) {
        free(fresh);
        return error_set(status, "cannot allocate %zu bytes on %s: %s", capacity,
                         device_name(owner), wf_last_error());
    }
    atomic_fetch_add(&owner->allocations, 1);
    *created = fresh;
    return WF_OK;
}

static wf_status reserve(device *owner, int64_t bytes, int64_t *total)
{
    const int64_t limit = atomic_load(&owner->memory_limit);
    long long live = atomic_load(&owner->live_bytes);
    do {
        if (limit > 0 && bytes > 0 && live + bytes > limit)
            return error_set(WF_ERROR_MEMORY,
                             "%" PRId64 " bytes more would pass the memory limit of %" PRId64
                             " on %s, where arrays hold %lld",
                             bytes, limit, device_name(owner), live);
    } while (!atomic_compare_exchange_weak(&owner->live_bytes, &live, live + bytes));
    *total = live + bytes;
    return WF_OK;
}

static void raise_peak(device *owner, int64_t total)
{
    long long peak = atomic_load(&owner->peak_bytes);
    while (peak < total && !atomic_compare_exchange_weak(&owner->peak_bytes, &peak, total))
        ;
}

wf_status buffer_create(device *owner, size_t bytes, buffer **created)
{
    TRY(registry_check_process(owner->kind));
    if (bytes > (size_t)1 << 52)
        return error_set(WF_ERROR_MEMORY, "cannot allocate %zu bytes on %s", bytes,
                         device_name(owner));
    int64_t total = 0;
    TRY(reserve(owner, (int64_t)bytes, &total));
    const size_t capacity = size_class(bytes);
    shard *home = capacity > LARGEST_SMALL_BUFFER ? large_shard(owner) : device_shard(owner);
    buffer *result = take_idle(home, capacity);
    const wf_status status = result ? WF_OK : allocate(owner, capacity, &result);
    if (status != WF_OK) {
        atomic_fetch_sub(&owner->live_bytes, (int64_t)bytes);
        return status;
    }
    raise_peak(owner, total);
    atomic_fetch_add(&home->users, 1);
    *result = (buffer){.references = 1,
                       .owner = owner,
                       .memory = result->memory,
                       .bytes = bytes,
                       .aligned = true,
                       .capacity = capacity,
                       .home = home};
    *created = result;
    return WF_OK;
}

static wf_status inspect(device *owner, void *memory, size_t needed, memory_facts *facts)
{
    *facts = (memory_facts){needed, true, true};
    if (!owner->kind->inspect || needed == 0)
        return WF_OK;
    TRY(registry_check_process(owner->kind));
    TRY(owner->kind->inspect(&owner->link, memory, facts));
    if (facts->bytes < needed)
        return error_set(WF_ERROR_ARGUMENT, "the array needs %zu bytes, but the memory has %zu",
                         needed, facts->bytes);
    return WF_OK;
}

wf_status buffer_borrow(device *owner, void *memory, size_t bytes, void (*release)(void *user),
                        void *user, buffer **created)
{
    memory_facts facts;
    TRY(inspect(owner, memory, bytes, &facts));
    buffer *result = malloc(sizeof *result);
    if (!result)
        return error_out_of_memory();
    /* Kernels never see a memory object that is not aligned: it is neither readable nor writable.
     */
    const bool aligned = owner->kind->inspect || (uintptr_t)memory % KERNEL_ALIGNMENT == 0;
    *result = (buffer){.references = 1,
                       .foreign = true,
                       .owner = owner,
                       .memory = memory,
                       .bytes = bytes,
                       .aligned = aligned,
                       .unreadable = !facts.readable,
                       .unwritable = !facts.writable,
                       .borrowed = true,
                       .home = device_shard(owner),
                       .release = release,
                       .user = user};
    atomic_fetch_add(&result->home->users, 1);
    *created = result;
    return WF_OK;
}

void buffer_disown(buffer *borrowed)
{
    borrowed->release = NULL;
}

buffer *buffer_retain(buffer *shared)
{
    atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    return shared;
}

static void give_back(buffer *borrowed)
{
    device *owner = borrowed->owner;
    if (borrowed->release) {
        if (borrowed->bytes > 0 && !atomic_load(&owner->closed) &&
            !registry_is_inherited(owner->kind))
            (void)owner->kind->sync(&owner->link);
        borrowed->release(borrowed->user);
    }
    free(borrowed);
}

void buffer_release(buffer *shared)
{
    if (!shared || atomic_fetch_sub(&shared->references, 1) != 1)
        return;
    device *owner = shared->owner;
    shard *home = shared->home;
    if (shared->borrowed) {
        give_back(shared);
    } else {
        atomic_fetch_sub(&owner->live_bytes, (int64_t)shared->bytes);
        if (may_have_readers(shared) && !owner->kind->follow_readers)
            discard(shared);
        else
            make_idle(shared);
    }
    device_leave(owner, home);
}

wf_status buffer_upload(buffer *to, const void *from)
{
    device *owner = to->owner;
    TRY(registry_check_process(owner->kind));
    return to->bytes ? owner->kind->upload(&owner->link, to->memory, from, to->bytes) : WF_OK;
}

wf_status buffer_download(void *to, const buffer *from)
{
    device *owner = from->owner;
    TRY(registry_check_process(owner->kind));
    return from->bytes ? owner->kind->download(&owner->link, to, from->memory, from->bytes) : WF_OK;
}

wf_status buffer_copy(buffer *to, const buffer *from)
{
    return device_copy(to->owner, to->memory, from->memory,
                       to->bytes < from->bytes ? to->bytes : from->bytes);
}
