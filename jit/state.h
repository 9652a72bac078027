/* The inside of a device, shared by the files that implement device.h above the back ends. */
#ifndef WEFT_JIT_STATE_H
#define WEFT_JIT_STATE_H

#include "jit/backend.h"
#include "jit/profile.h"
#include "support/cache.h"
#include "support/thread.h"

enum { DEVICE_SHARDS = 16, SHARD_IDLE_BUFFERS = 256, COMPILE_LOCKS = 16, SIGHTINGS = 64 };

/* What every small call writes to is spread over shards, so that threads share no cache line. */
typedef struct shard {
    _Alignas(CACHE_LINE_BYTES) atomic_llong launches;
    atomic_llong users; /* its live buffers, and one more until the device is closed */
    pthread_mutex_t lock;
    int idle_count;
    size_t idle_bytes;
    buffer *idle[SHARD_IDLE_BUFFERS]; /* the longest idle first */
} shard;

struct device {
    const backend *kind;
    const device_facts *facts;
    connection link;
    atomic_bool closed, profiling;
    atomic_llong memory_limit;
    atomic_int shards_in_use;
    _Alignas(CACHE_LINE_BYTES) atomic_llong live_bytes;
    atomic_llong peak_bytes, allocations, compiles, disk_hits;
    cache kernels, recordings;
    _Atomic uint64_t sightings[SIGHTINGS];        /* hashes of work that may be worth recording */
    pthread_mutex_t compile_locks[COMPILE_LOCKS]; /* chosen by the description's hash */
    profile timings;
    shard shards[DEVICE_SHARDS + 1]; /* the last is for large buffers, from any thread */
};

/* The calling thread's. */
shard *device_shard(device *self);

/* Gives up one of a shard's `users`. The very last one frees the device. */
void device_leave(device *self, shard *home);

/* Returns every idle buffer's memory to the device. */
void buffer_empty_pool(device *owner);

#endif
