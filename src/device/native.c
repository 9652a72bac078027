/* The calls of host.h, cuda.h, opencl.h and vulkan.h. */
#include "src/device/share.h"
#include "src/graph/context.h"
#include "src/runtime/evaluate.h"

#include <weft/array.h>
#include <weft/cuda.h>
#include <weft/host.h>
#include <weft/opencl.h>
#include <weft/vulkan.h>

static wf_context *open_on_queue(wf_backend id, int index, void *queue)
{
    device *opened = NULL;
    const wf_status status = device_adopt(id, index, queue, &opened);
    return evaluate_open_context(status, opened);
}

static wf_status get_queue(wf_context *context, wf_backend id, void **queue)
{
    TRY(share_check_context(context, id));
    if (!queue)
        return error_set(WF_ERROR_ARGUMENT, "the place for the result is NULL");
    *queue = device_queue(context->device);
    return WF_OK;
}

static wf_status lend(wf_array array, unsigned backends, void **memory, wf_export **owner)
{
    if (!memory || !owner)
        return error_set(WF_ERROR_ARGUMENT, "the place for the result or for its owner is NULL");
    *memory = NULL;
    *owner = NULL;
    buffer *exported = NULL;
    TRY(share_export(array, backends, &exported));
    *memory = exported->memory;
    *owner = (wf_export *)exported;
    return WF_OK;
}

wf_array wf_host_wrap(wf_context *context, wf_dtype dtype, wf_shape shape, const int64_t *strides,
                      const void *data, wf_release_callback release, void *user)
{
    return share_wrap(context, &(lent_memory){MEMORY_HOST, dtype, shape, strides, (void *)data, 0,
                                              release, user});
}

wf_status wf_host_pointer(wf_array array, const void **data, wf_export **owner)
{
    return lend(array, HOST_BACKENDS, (void **)data, owner);
}

wf_context *wf_cuda_open(int index, void *stream)
{
    return open_on_queue(WF_BACKEND_CUDA, index, stream);
}

wf_status wf_cuda_stream(wf_context *context, void **stream)
{
    return get_queue(context, WF_BACKEND_CUDA, stream);
}

wf_array wf_cuda_wrap(wf_context *context, wf_dtype dtype, wf_shape shape, const int64_t *strides,
                      const void *data, wf_release_callback release, void *user)
{
    return share_wrap(context, &(lent_memory){MEMORY_CUDA, dtype, shape, strides, (void *)data, 0,
                                              release, user});
}

wf_status wf_cuda_pointer(wf_array array, const void **data, wf_export **owner)
{
    return lend(array, WF_BACKEND_CUDA, (void **)data, owner);
}

wf_status wf_cuda_eval_into(wf_array array, void *destination, size_t bytes)
{
    return share_evaluate_into(array, WF_BACKEND_CUDA, destination, bytes);
}

wf_context *wf_opencl_open(void *queue)
{
    if (!queue)
        return context_failed(error_set(WF_ERROR_ARGUMENT, "the command queue is NULL"));
    return open_on_queue(WF_BACKEND_OPENCL, 0, queue);
}

wf_status wf_opencl_queue(wf_context *context, void **queue)
{
    return get_queue(context, WF_BACKEND_OPENCL, queue);
}

wf_array wf_opencl_wrap(wf_context *context, wf_dtype dtype, wf_shape shape, const int64_t *strides,
                        void *memory, int64_t offset, wf_release_callback release, void *user)
{
    return share_wrap(context, &(lent_memory){MEMORY_OPENCL, dtype, shape, strides, memory, offset,
                                              release, user});
}

wf_status wf_opencl_memory(wf_array array, void **memory, wf_export **owner)
{
    return lend(array, WF_BACKEND_OPENCL, memory, owner);
}

wf_status wf_opencl_eval_into(wf_array array, void *destination, size_t bytes)
{
    return share_evaluate_into(array, WF_BACKEND_OPENCL, destination, bytes);
}

wf_status wf_vulkan_pointer(wf_array array, const void **data, wf_export **owner)
{
    return lend(array, WF_BACKEND_VULKAN, (void **)data, owner);
}
