#include "jit/vulkan/stream.h"

#include <stdio.h>
#include <string.h>

enum {
    BATCH_COMMANDS = 64,
    FLAG_OFFSET = STREAM_BATCHES * STAGING_BYTES,
    STAGING_ALIGNMENT = 64,
    WORK_STAGES = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
    WORK_WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
    WORK_READS = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT
};

static wf_status open_batch(const adapter *owner, batch *self)
{
    const VkCommandPoolCreateInfo pool_wanted = {.sType =
                                                     VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                 .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                                 .queueFamilyIndex = owner->family};
    VkCommandPool pool = NULL;
    TRY(vulkan_check(vulkan.vkCreateCommandPool(owner->device, &pool_wanted, NULL, &pool),
                     "create a command pool"));
    self->pool = pool;
    const VkCommandBufferAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = pool,
                                             .commandBufferCount = 1};
    TRY(vulkan_check(vulkan.vkAllocateCommandBuffers(owner->device, &one, &self->commands),
                     "create a command buffer"));
    const VkFenceCreateInfo unsignalled = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence = NULL;
    TRY(vulkan_check(vulkan.vkCreateFence(owner->device, &unsignalled, NULL, &fence),
                     "create a fence"));
    self->fence = fence;
    return WF_OK;
}

wf_status stream_open(stream *self, adapter *owner)
{
    self->owner = owner;
    for (int at = 0; at < STREAM_BATCHES; at++)
        TRY(open_batch(owner, &self->batches[at]));
    TRY(region_create(owner, FLAG_OFFSET + STAGING_ALIGNMENT, true, &self->shared));
    memset(self->shared.mapped + FLAG_OFFSET, 0, STAGING_ALIGNMENT);
    return WF_OK;
}

void stream_close(stream *self)
{
    if (!self->owner)
        return;
    if (self->shared.mapped)
        (void)stream_finish(self);
    for (int at = 0; at < STREAM_BATCHES; at++) {
        vulkan.vkDestroyFence(self->owner->device, self->batches[at].fence, NULL);
        vulkan.vkDestroyCommandPool(self->owner->device, self->batches[at].pool, NULL);
    }
    region_destroy(self->owner, &self->shared);
}

uint64_t stream_flag_address(const stream *self)
{
    return self->shared.address + FLAG_OFFSET;
}

/* Keeps the first failure, and gives it from then on. */
static wf_status remember(stream *self, wf_status status)
{
    if (status != WF_OK && self->failure == WF_OK) {
        self->failure = WF_ERROR_DEVICE;
        snprintf(self->reason, sizeof self->reason, "%s", wf_last_error());
    }
    return self->failure == WF_OK ? WF_OK : error_set(self->failure, "%s", self->reason);
}

static wf_status wait_for(stream *self, batch *running)
{
    if (!running->is_running)
        return WF_OK;
    running->is_running = false;
    VkDevice logical = self->owner->device;
    TRY(vulkan_check(vulkan.vkWaitForFences(logical, 1, &running->fence, true, UINT64_MAX),
                     "finish its work"));
    if (self->shared.mapped[FLAG_OFFSET])
        return error_set(WF_ERROR_DEVICE,
                         "the Vulkan driver cut a kernel's loops short, as llvmpipe does once a "
                         "thread has made 65535 trips; close this context, and use another device");
    return vulkan_check(vulkan.vkResetFences(logical, 1, &running->fence), "reset a fence");
}

static void add_barrier(VkCommandBuffer commands, uint32_t later_stages, uint32_t later_access)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = WORK_WRITES,
                                     .dstAccessMask = later_access};
    vulkan.vkCmdPipelineBarrier(commands, WORK_STAGES, later_stages, 0, 1, &barrier, 0, NULL, 0,
                                NULL);
}

void stream_add_barrier(VkCommandBuffer commands)
{
    add_barrier(commands, WORK_STAGES, WORK_READS | WORK_WRITES);
}

/* Leaves the next batch idle, and ready to record. */
static wf_status submit(stream *self)
{
    batch *full = &self->batches[self->current];
    add_barrier(full->commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    TRY(vulkan_check(vulkan.vkEndCommandBuffer(full->commands), "record commands"));
    const VkSubmitInfo work = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &full->commands};
    pthread_mutex_lock(&self->owner->queue_lock);
    const VkResult result = vulkan.vkQueueSubmit(self->owner->queue, 1, &work, full->fence);
    pthread_mutex_unlock(&self->owner->queue_lock);
    TRY(vulkan_check(result, "start work"));
    full->is_running = true;
    self->current = (self->current + 1) % STREAM_BATCHES;
    self->recorded = 0;
    self->staged = 0;
    /* A software driver compiles and runs on threads in this process, and crashes if the process
     * exits under them. */
    return wait_for(self, self->owner->is_software ? full : &self->batches[self->current]);
}

static wf_status start_recording(const stream *self, const batch *idle)
{
    const VkCommandBufferBeginInfo once = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY(vulkan_check(vulkan.vkResetCommandPool(self->owner->device, idle->pool, 0),
                     "reset commands"));
    return vulkan_check(vulkan.vkBeginCommandBuffer(idle->commands, &once), "record commands");
}

wf_status stream_begin(stream *self, VkCommandBuffer *commands)
{
    TRY(remember(self, WF_OK));
    if (self->recorded == 0)
        TRY(start_recording(self, &self->batches[self->current]));
    self->recorded++;
    *commands = self->batches[self->current].commands;
    stream_add_barrier(*commands);
    return WF_OK;
}

/* Whether one batch is waiting behind another. */
static bool is_busy(const stream *self)
{
    const batch *older = &self->batches[(self->current + STREAM_BATCHES - 2) % STREAM_BATCHES];
    return older->is_running &&
           vulkan.vkGetFenceStatus(self->owner->device, older->fence) == VK_NOT_READY;
}

wf_status stream_end(stream *self)
{
    if (self->recorded < BATCH_COMMANDS && (self->owner->is_software || is_busy(self)))
        return WF_OK;
    return remember(self, submit(self));
}

/* Waits even after a failure, since the caller may go on to free what the batches use. */
wf_status stream_finish(stream *self)
{
    if (self->recorded > 0 && self->failure == WF_OK)
        (void)remember(self, submit(self));
    for (int at = 0; at < STREAM_BATCHES; at++)
        (void)remember(self, wait_for(self, &self->batches[(self->current + at) % STREAM_BATCHES]));
    return remember(self, WF_OK);
}

/* Begins a copy of as many of the bytes as fit in a batch's staging memory. */
static wf_status begin_piece(stream *self, size_t bytes, VkCommandBuffer *commands, size_t *place,
                             size_t *length)
{
    *length = bytes < STAGING_BYTES ? bytes : STAGING_BYTES;
    if (self->staged + *length > STAGING_BYTES && self->failure == WF_OK)
        TRY(remember(self, submit(self)));
    TRY(stream_begin(self, commands));
    *place = (size_t)self->current * STAGING_BYTES + self->staged;
    self->staged += (*length + STAGING_ALIGNMENT - 1) / STAGING_ALIGNMENT * STAGING_ALIGNMENT;
    return WF_OK;
}

wf_status stream_upload(stream *self, VkBuffer to, uint64_t offset, const char *from, size_t bytes)
{
    for (size_t done = 0, place = 0, length = 0; done < bytes; done += length) {
        VkCommandBuffer commands = NULL;
        TRY(begin_piece(self, bytes - done, &commands, &place, &length));
        memcpy(self->shared.mapped + place, from + done, length);
        vulkan.vkCmdCopyBuffer(
            commands, self->shared.buffer, to, 1,
            &(VkBufferCopy){.srcOffset = place, .dstOffset = offset + done, .size = length});
        TRY(stream_end(self));
    }
    return WF_OK;
}

wf_status stream_download(stream *self, char *to, VkBuffer from, uint64_t offset, size_t bytes)
{
    for (size_t done = 0, place = 0, length = 0; done < bytes; done += length) {
        VkCommandBuffer commands = NULL;
        TRY(begin_piece(self, bytes - done, &commands, &place, &length));
        vulkan.vkCmdCopyBuffer(
            commands, from, self->shared.buffer, 1,
            &(VkBufferCopy){.srcOffset = offset + done, .dstOffset = place, .size = length});
        TRY(stream_finish(self));
        memcpy(to + done, self->shared.mapped + place, length);
    }
    return WF_OK;
}
