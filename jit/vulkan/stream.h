/* A context's commands, which run in order. They are recorded in batches, so that asking for one
 * does not wait. The caller does the locking.
 *
 * A batch that fails takes other calls' work with it, so every later call gives the same error. */
#ifndef WEFT_JIT_VULKAN_STREAM_H
#define WEFT_JIT_VULKAN_STREAM_H

#include "jit/vulkan/heap.h"

enum { STREAM_BATCHES = 4, STAGING_BYTES = 2 << 20 /* for each batch */ };

typedef struct batch {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    bool is_running;
} batch;

typedef struct stream {
    adapter *owner;
    batch batches[STREAM_BATCHES];
    int current, recorded; /* a batch, and how many commands it has so far */
    size_t staged;         /* of its staging memory */
    region shared;         /* each batch's staging memory, and then the flag for capped loops */
    wf_status failure;
    char reason[256];
} stream;

/* `self` starts as all zero. stream_close follows, whether or not this succeeded. */
wf_status stream_open(stream *self, adapter *owner);
void stream_close(stream *self);

/* The buffer in which to record a command that comes after all the earlier ones. */
wf_status stream_begin(stream *self, VkCommandBuffer *commands);

/* Follows the recording, and submits the batch if it is full or the device could run out of work.
 */
wf_status stream_end(stream *self);

/* Orders the commands that are recorded after it behind those before. */
void stream_add_barrier(VkCommandBuffer commands);

/* Submits what is recorded, and waits for all of it. */
wf_status stream_finish(stream *self);

/* The host's side is finished with on return. */
wf_status stream_upload(stream *self, VkBuffer to, uint64_t offset, const char *from, size_t bytes);
wf_status stream_download(stream *self, char *to, VkBuffer from, uint64_t offset, size_t bytes);

/* Of the word that a kernel sets when the driver has cut its loops short. */
uint64_t stream_flag_address(const stream *self);

#endif
