#include "codegen/dtype.h"
#include "src/device/dlpack_abi.h"
#include "src/device/share.h"
#include "src/graph/array.h"
#include "src/graph/context.h"

#include <inttypes.h>
#include <stdlib.h>
#include <weft/array.h>
#include <weft/dlpack.h>

static const uint8_t type_codes[] = {
    [WF_BOOL] = DLPACK_BOOL,   [WF_I8] = DLPACK_INT,      [WF_I16] = DLPACK_INT,
    [WF_I32] = DLPACK_INT,     [WF_I64] = DLPACK_INT,     [WF_U8] = DLPACK_UINT,
    [WF_U16] = DLPACK_UINT,    [WF_U32] = DLPACK_UINT,    [WF_U64] = DLPACK_UINT,
    [WF_F16] = DLPACK_FLOAT,   [WF_F32] = DLPACK_FLOAT,   [WF_F64] = DLPACK_FLOAT,
    [WF_BF16] = DLPACK_BFLOAT, [WF_C64] = DLPACK_COMPLEX, [WF_C128] = DLPACK_COMPLEX};

static wf_status read_type(const dlpack_tensor *tensor, lent_memory *lent)
{
    for (wf_dtype dtype = 0; dtype_is_valid(dtype); dtype++) {
        if (tensor->type_lanes == 1 && tensor->type_code == type_codes[dtype] &&
            tensor->type_bits == 8 * wf_dtype_size(dtype)) {
            lent->dtype = dtype;
            return WF_OK;
        }
    }
    return error_set(WF_ERROR_TYPE, "Weft has no type for DLPack's code %d, %d bits and %d lanes",
                     tensor->type_code, tensor->type_bits, tensor->type_lanes);
}

static wf_status read_place(const device *owner, const dlpack_tensor *tensor, lent_memory *lent)
{
    const int32_t type = tensor->device_type;
    const bool on_cuda = type == DLPACK_CUDA || type == DLPACK_CUDA_MANAGED;
    if (type == DLPACK_CPU || type == DLPACK_CUDA_HOST)
        lent->kind = MEMORY_HOST;
    else if (on_cuda || type == DLPACK_OPENCL)
        lent->kind = on_cuda ? MEMORY_CUDA : MEMORY_OPENCL;
    else
        return error_set(WF_ERROR_UNAVAILABLE, "Weft cannot read DLPack's device type %d", type);
    /* OpenCL's devices have no agreed numbers; there the cl_mem's context is checked instead. */
    if (type == DLPACK_CUDA && tensor->device_id != device_index(owner))
        return error_set(WF_ERROR_ARGUMENT, "the tensor is on cuda:%d, but the context is on %s",
                         tensor->device_id, device_name(owner));
    return WF_OK;
}

static wf_status read_tensor(wf_context *context, const dlpack_tensor *tensor, lent_memory *lent)
{
    TRY(context_check(context));
    TRY(read_type(tensor, lent));
    TRY(read_place(context->device, tensor, lent));
    if (tensor->rank < 0 || tensor->rank > WF_MAX_RANK)
        return error_set(WF_ERROR_LIMIT, "the tensor's rank, %d, is outside 0 to %d", tensor->rank,
                         WF_MAX_RANK);
    if (tensor->rank > 0 && !tensor->extents)
        return error_set(WF_ERROR_ARGUMENT, "the tensor's shape is NULL");
    const uint64_t element_bytes = wf_dtype_size(lent->dtype);
    if (tensor->byte_offset % element_bytes != 0 || tensor->byte_offset > INT64_MAX)
        return error_set(WF_ERROR_ARGUMENT,
                         "the tensor's byte offset, %" PRIu64 ", is not that of a %s element",
                         tensor->byte_offset, wf_dtype_name(lent->dtype));
    lent->shape = wf_shape_make((size_t)tensor->rank, tensor->extents);
    lent->strides = tensor->strides;
    lent->memory = tensor->data;
    lent->offset = (int64_t)(tensor->byte_offset / element_bytes);
    return WF_OK;
}

static wf_array import(wf_context *context, const dlpack_tensor *tensor,
                       wf_release_callback release, void *managed)
{
    lent_memory lent = {.release = release, .user = managed};
    const wf_status status = read_tensor(context, tensor, &lent);
    return status == WF_OK ? share_wrap(context, &lent) : array_error(status);
}

static void release_versioned(void *user)
{
    struct DLManagedTensorVersioned *managed = user;
    if (managed->deleter)
        managed->deleter(managed);
}

static void release_legacy(void *user)
{
    struct DLManagedTensor *managed = user;
    if (managed->deleter)
        managed->deleter(managed);
}

wf_array wf_from_dlpack(wf_context *context, struct DLManagedTensorVersioned *tensor)
{
    if (!tensor)
        return array_error(error_set(WF_ERROR_ARGUMENT, "the tensor is NULL"));
    if (tensor->major != DLPACK_MAJOR)
        return array_error(error_set(WF_ERROR_UNAVAILABLE,
                                     "the tensor is of DLPack %u.%u, and Weft reads version %d",
                                     tensor->major, tensor->minor, DLPACK_MAJOR));
    return import(context, &tensor->tensor, release_versioned, tensor);
}

wf_array wf_from_dlpack_legacy(wf_context *context, struct DLManagedTensor *tensor)
{
    if (!tensor)
        return array_error(error_set(WF_ERROR_ARGUMENT, "the tensor is NULL"));
    return import(context, &tensor->tensor, release_legacy, tensor);
}

/* Both forms of one export, of which the caller gets one. */
typedef struct exported_tensor {
    struct DLManagedTensorVersioned versioned;
    struct DLManagedTensor legacy;
    buffer *data;
    wf_shape shape;
    int64_t strides[WF_MAX_RANK];
} exported_tensor;

static void delete_export(exported_tensor *exported)
{
    buffer_release(exported->data);
    free(exported);
}

static void delete_versioned(struct DLManagedTensorVersioned *self)
{
    delete_export(self->manager);
}

static void delete_legacy(struct DLManagedTensor *self)
{
    delete_export(self->manager);
}

static void describe_export(exported_tensor *exported, wf_array array)
{
    const device *owner = exported->data->owner;
    const wf_dtype dtype = wf_dtype_of(array);
    exported->shape = wf_shape_of(array);
    uint64_t stride = 1; /* unsigned, since the extents of an empty array may overflow it */
    for (int axis = (int)exported->shape.rank - 1; axis >= 0; axis--) {
        exported->strides[axis] = (int64_t)stride;
        stride *= (uint64_t)exported->shape.extents[axis];
    }
    const int32_t gpu_type = device_backend(owner) == WF_BACKEND_CUDA ? DLPACK_CUDA : DLPACK_OPENCL;
    const dlpack_tensor tensor = {.data = exported->data->bytes ? exported->data->memory : NULL,
                                  .device_type =
                                      device_shares_host_memory(owner) ? DLPACK_CPU : gpu_type,
                                  .device_id = device_index(owner),
                                  .rank = (int32_t)exported->shape.rank,
                                  .type_code = type_codes[dtype],
                                  .type_bits = (uint8_t)(8 * wf_dtype_size(dtype)),
                                  .type_lanes = 1,
                                  .extents = exported->shape.extents,
                                  .strides = exported->strides};
    exported->legacy = (struct DLManagedTensor){tensor, exported, delete_legacy};
    exported->versioned = (struct DLManagedTensorVersioned){.major = DLPACK_MAJOR,
                                                            .manager = exported,
                                                            .deleter = delete_versioned,
                                                            .flags = DLPACK_READ_ONLY,
                                                            .tensor = tensor};
}

static wf_status export_array(wf_array array, bool has_place, exported_tensor **created)
{
    if (!has_place)
        return error_set(WF_ERROR_ARGUMENT, "the place for the tensor is NULL");
    wf_context *context = NULL;
    TRY(share_context_of(array, &context));
    if (device_backend(context->device) == WF_BACKEND_VULKAN)
        return error_set(WF_ERROR_UNAVAILABLE, "no other library can use a Vulkan context's "
                                               "memory; copy the array to another device first");
    exported_tensor *exported = calloc(1, sizeof *exported);
    if (!exported)
        return error_out_of_memory();
    wf_status status = share_export(array, ALL_BACKENDS, &exported->data);
    if (status == WF_OK)
        status = device_sync(exported->data->owner);
    if (status != WF_OK) {
        delete_export(exported);
        return status;
    }
    describe_export(exported, array);
    *created = exported;
    return WF_OK;
}

wf_status wf_to_dlpack(wf_array array, struct DLManagedTensorVersioned **tensor)
{
    exported_tensor *exported = NULL;
    TRY(export_array(array, tensor != NULL, &exported));
    *tensor = &exported->versioned;
    return WF_OK;
}

wf_status wf_to_dlpack_legacy(wf_array array, struct DLManagedTensor **tensor)
{
    exported_tensor *exported = NULL;
    TRY(export_array(array, tensor != NULL, &exported));
    *tensor = &exported->legacy;
    return WF_OK;
}
