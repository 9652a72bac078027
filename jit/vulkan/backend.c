/* Compute shaders on one stream of commands. A buffer is a device address, so there are no
 * descriptors, and a launch only pushes its arguments and dispatches. */
#include "codegen/c/glsl.h"
#include "jit/vulkan/compiler.h"
#include "jit/vulkan/probe.h"
#include "jit/vulkan/state.h"
#include "support/thread.h"

#include <stdlib.h>
#include <string.h>

static wf_status create_timestamps(vulkan_state *state)
{
    const VkQueryPoolCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                          .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                          .queryCount = 2};
    VkQueryPool made = NULL;
    TRY(vulkan_check(vulkan.vkCreateQueryPool(state->owner->device, &wanted, NULL, &made),
                     "create timestamps"));
    state->timestamps = made;
    return WF_OK;
}

static wf_status start(void *link_pointer)
{
    connection *link = link_pointer;
    vulkan_state *state = link->state;
    adapter *owner = NULL;
    TRY(adapter_start(link->index, &owner));
    state->owner = owner;
    TRY(stream_open(&state->work, owner));
    TRY(region_create(owner, GLSL_MOST_ARGUMENT_BYTES, false, &state->arguments));
    TRY(create_timestamps(state));

    const VkPhysicalDeviceProperties *properties = &owner->properties;
    text_print(&link->identity, "%s\n%x %x %x ", properties->deviceName, properties->vendorID,
               properties->deviceID, properties->driverVersion);
    for (size_t at = 0; at < sizeof properties->pipelineCacheUUID; at++)
        text_print(&link->identity, "%02x", properties->pipelineCacheUUID[at]);
    text_append(&link->identity, "\n");
    shader_compiler_identify(&link->identity);
    link->capabilities = owner->capabilities;
    return link->identity.failed ? error_out_of_memory() : probe_device(link);
}

static wf_status vulkan_open(connection *link)
{
    vulkan_state *state = link->state = calloc(1, sizeof *state);
    if (!state)
        return error_out_of_memory();
    pthread_mutex_init(&state->lock, NULL);
    return thread_call(start, link);
}

static void vulkan_close(connection *link)
{
    vulkan_state *state = link->state;
    if (state && state->owner) {
        stream_close(&state->work);
        region_destroy(state->owner, &state->arguments);
        vulkan.vkDestroyQueryPool(state->owner->device, state->timestamps, NULL);
        heap_finish(&state->memory);
    }
    free(state);
}

static vulkan_state *lock(const connection *link)
{
    vulkan_state *state = link->state;
    pthread_mutex_lock(&state->lock);
    return state;
}

static wf_status unlock(vulkan_state *state, wf_status status)
{
    pthread_mutex_unlock(&state->lock);
    return status;
}

static wf_status vulkan_sync(connection *link)
{
    vulkan_state *state = lock(link);
    return unlock(state, stream_finish(&state->work));
}

static wf_status vulkan_allocate(connection *link, size_t bytes, void **memory)
{
    vulkan_state *state = lock(link);
    uint64_t address = 0;
    const wf_status status = heap_allocate(&state->memory, state->owner, bytes, &address);
    *memory = (void *)(uintptr_t)address;
    return unlock(state, status);
}

/* Cleaning up after another error must not replace its message. The stream keeps its own. */
static void finish_quietly(vulkan_state *state)
{
    char message[ERROR_MESSAGE_BYTES];
    memcpy(message, wf_last_error(), strlen(wf_last_error()) + 1);
    if (stream_finish(&state->work) != WF_OK)
        error_format("%s", message);
}

static void vulkan_deallocate(connection *link, void *memory, size_t bytes)
{
    (void)bytes;
    vulkan_state *state = lock(link);
    region emptied;
    if (heap_release(&state->memory, (uintptr_t)memory, &emptied)) {
        finish_quietly(state);
        region_destroy(state->owner, &emptied);
    }
    (void)unlock(state, WF_OK);
}

static wf_status vulkan_upload(connection *link, void *to, const void *from, size_t bytes)
{
    vulkan_state *state = lock(link);
    VkBuffer holder = NULL;
    uint64_t offset = 0;
    wf_status status = heap_locate(&state->memory, (uintptr_t)to, bytes, &holder, &offset);
    if (status == WF_OK)
        status = stream_upload(&state->work, holder, offset, from, bytes);
    return unlock(state, status);
}

static wf_status vulkan_download(connection *link, void *to, void *from, size_t bytes)
{
    vulkan_state *state = lock(link);
    VkBuffer holder = NULL;
    uint64_t offset = 0;
    wf_status status = heap_locate(&state->memory, (uintptr_t)from, bytes, &holder, &offset);
    if (status == WF_OK)
        status = stream_download(&state->work, to, holder, offset, bytes);
    return unlock(state, status);
}

static wf_status record_copy(vulkan_state *state, uint64_t to, uint64_t from, size_t bytes)
{
    VkBuffer source = NULL, destination = NULL;
    VkBufferCopy span = {.size = bytes};
    VkCommandBuffer commands = NULL;
    TRY(heap_locate(&state->memory, from, bytes, &source, &span.srcOffset));
    TRY(heap_locate(&state->memory, to, bytes, &destination, &span.dstOffset));
    TRY(stream_begin(&state->work, &commands));
    vulkan.vkCmdCopyBuffer(commands, source, destination, 1, &span);
    return stream_end(&state->work);
}

static wf_status vulkan_copy(connection *link, void *to, void *from, size_t bytes)
{
    vulkan_state *state = lock(link);
    return unlock(state, record_copy(state, (uintptr_t)to, (uintptr_t)from, bytes));
}

static wf_status vulkan_compile(connection *link, compilation *job)
{
    const vulkan_state *state = link->state;
    text module = {0};
    wf_status status = shader_compiler_run(job->source, &module);
    if (status == WF_OK)
        status = spirv_control_floats(&module, &state->owner->floats,
                                      job->description->device.features & TARGET_FAST_MATH,
                                      &job->binary);
    text_free(&module);
    return status;
}

static wf_status vulkan_load(connection *link, const kernel *description, const text *binary,
                             void **code)
{
    (void)description;
    const adapter *owner = ((const vulkan_state *)link->state)->owner;
    const VkShaderModuleCreateInfo words = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = binary->length,
                                            .pCode = (const void *)binary->characters};
    VkComputePipelineCreateInfo wanted = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = owner->layout};
    TRY(vulkan_check(vulkan.vkCreateShaderModule(owner->device, &words, NULL, &wanted.stage.module),
                     "read a kernel"));
    VkPipeline pipeline = NULL;
    const VkResult result =
        vulkan.vkCreateComputePipelines(owner->device, NULL, 1, &wanted, NULL, &pipeline);
    vulkan.vkDestroyShaderModule(owner->device, wanted.stage.module, NULL);
    TRY(vulkan_check(result, "compile a kernel"));
    *code = pipeline;
    return WF_OK;
}

static void vulkan_unload(connection *link, void *code)
{
    vulkan_state *state = lock(link);
    finish_quietly(state);
    vulkan.vkDestroyPipeline(state->owner->device, code, NULL);
    (void)unlock(state, WF_OK);
}

static void pass_arguments(const vulkan_state *state, VkCommandBuffer commands,
                           const kernel *description, const uint64_t *words)
{
    char packed[GLSL_MOST_ARGUMENT_BYTES];
    size_t bytes = glsl_pack_arguments(description, words, packed);
    if (!glsl_pushes_arguments(description)) {
        vulkan.vkCmdUpdateBuffer(commands, state->arguments.buffer, 0, bytes, packed);
        stream_add_barrier(commands);
        bytes = sizeof state->arguments.address;
        memcpy(packed, &state->arguments.address, bytes);
    }
    vulkan.vkCmdPushConstants(commands, state->owner->layout, VK_SHADER_STAGE_COMPUTE_BIT,
                              sizeof(glsl_header), (uint32_t)bytes, packed);
}

/* A device may take as few as 65535 blocks at once. */
static void dispatch(const vulkan_state *state, VkCommandBuffer commands, int64_t blocks)
{
    const int64_t most = state->owner->properties.limits.maxComputeWorkGroupCount[0];
    for (int64_t first = 0; first < blocks; first += most) {
        const glsl_header header = {.first_block = (uint32_t)first,
                                    .cut_short = stream_flag_address(&state->work)};
        vulkan.vkCmdPushConstants(commands, state->owner->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                  sizeof header, &header);
        vulkan.vkCmdDispatch(commands, (uint32_t)(blocks - first < most ? blocks - first : most), 1,
                             1);
    }
}

static wf_status read_time(vulkan_state *state, int64_t *nanoseconds)
{
    const adapter *owner = state->owner;
    uint64_t ticks[2];
    TRY(stream_finish(&state->work));
    TRY(vulkan_check(vulkan.vkGetQueryPoolResults(
                         owner->device, state->timestamps, 0, 2, sizeof ticks, ticks,
                         sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                     "read timestamps"));
    const uint64_t elapsed = (ticks[1] - ticks[0]) & UINT64_MAX >> (64 - owner->timestamp_bits);
    *nanoseconds = (int64_t)((double)elapsed * owner->properties.limits.timestampPeriod);
    return WF_OK;
}

static wf_status record_launch(vulkan_state *state, VkPipeline pipeline, const kernel *description,
                               const launch *request, int64_t *nanoseconds)
{
    const bool is_timed = nanoseconds && state->owner->timestamp_bits > 0;
    VkCommandBuffer commands = NULL;
    TRY(stream_begin(&state->work, &commands));
    vulkan.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    pass_arguments(state, commands, description, request->words);
    if (is_timed) {
        vulkan.vkCmdResetQueryPool(commands, state->timestamps, 0, 2);
        vulkan.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                   state->timestamps, 0);
    }
    dispatch(state, commands, request->tasks);
    if (!is_timed)
        return stream_end(&state->work);
    vulkan.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, state->timestamps,
                               1);
    return read_time(state, nanoseconds);
}

static wf_status vulkan_launch(connection *link, void *code, const kernel *description,
                               const launch *request, int64_t *nanoseconds)
{
    vulkan_state *state = lock(link);
    return unlock(state, record_launch(state, code, description, request, nanoseconds));
}

const backend vulkan_backend = {.name = "vulkan",
                                .id = WF_BACKEND_VULKAN,
                                .discover = adapter_discover,
                                .open = vulkan_open,
                                .close = vulkan_close,
                                .sync = vulkan_sync,
                                .allocate = vulkan_allocate,
                                .deallocate = vulkan_deallocate,
                                .upload = vulkan_upload,
                                .download = vulkan_download,
                                .copy = vulkan_copy,
                                .compile = vulkan_compile,
                                .load = vulkan_load,
                                .unload = vulkan_unload,
                                .launch = vulkan_launch};
