#include "src/device/share.h"

#include "src/graph/array.h"
#include "src/graph/context.h"
#include "src/graph/source.h"
#include "src/runtime/read.h"

#include <inttypes.h>
#include <weft/array.h>
#include <weft/evaluate.h>

/* The elements that a layout reaches, relative to the start of the memory. */
typedef struct reach {
    int64_t first, end;
} reach;

wf_status share_context_of(wf_array array, wf_context **context)
{
    TRY(wf_check(array));
    *context = wf_context_of(array);
    return *context ? WF_OK : error_set(WF_ERROR_ARGUMENT, "a weak scalar is on no device");
}

wf_status share_check_context(wf_context *context, unsigned backends)
{
    TRY(context_check(context));
    if (device_backend(context->device) & backends)
        return WF_OK;
    return error_set(WF_ERROR_ARGUMENT, "this needs a context on %s, not on %s",
                     backends == HOST_BACKENDS ? "cpu or interp"
                                               : wf_backend_name((wf_backend)backends),
                     device_name(context->device));
}

static wf_status check_shape(const wf_shape *shape, bool *empty)
{
    if (shape->rank < 0 || shape->rank > WF_MAX_RANK)
        return error_set(WF_ERROR_LIMIT, "rank %" PRId64 " is outside 0 to %d", shape->rank,
                         WF_MAX_RANK);
    for (int axis = 0; axis < shape->rank; axis++) {
        if (shape->extents[axis] < 0)
            return error_set(WF_ERROR_SHAPE, "axis %d has the negative extent %" PRId64, axis,
                             shape->extents[axis]);
        *empty |= shape->extents[axis] == 0;
    }
    return WF_OK;
}

static wf_status find_reach(const lent_memory *lent, int64_t element_bytes, reach *found)
{
    bool empty = false;
    *found = (reach){0, 0};
    TRY(check_shape(&lent->shape, &empty));
    if (empty)
        return WF_OK;
    int64_t first = lent->offset, last = lent->offset, dense = 1, span = 0;
    bool overflow = false;
    for (int axis = (int)lent->shape.rank - 1; axis >= 0; axis--) {
        const int64_t extent = lent->shape.extents[axis];
        overflow |=
            __builtin_mul_overflow(lent->strides ? lent->strides[axis] : dense, extent - 1, &span);
        int64_t *bound = span < 0 ? &first : &last;
        overflow |= __builtin_add_overflow(*bound, span, bound);
        overflow |= __builtin_mul_overflow(dense, extent, &dense);
    }
    const int64_t most = INT64_MAX / 4 / element_bytes;
    if (overflow || first < -most || last > most)
        return error_set(WF_ERROR_LIMIT, "the shape and strides reach further than any memory");
    *found = (reach){first, last + 1};
    return WF_OK;
}

static wf_status check_address(const void *memory, size_t element_bytes, bool is_handle)
{
    if (!memory)
        return error_set(WF_ERROR_ARGUMENT, "the memory is NULL");
    if (!is_handle && (uintptr_t)memory % element_bytes != 0)
        return error_set(WF_ERROR_ARGUMENT, "the address %p is not aligned for %zu-byte elements",
                         memory, element_bytes);
    return WF_OK;
}

/* All that the layout reaches, and the layout's offset within it. There is no buffer for host
 * memory that a GPU must copy, nor for nothing at all. */
static wf_status take_memory(device *owner, const lent_memory *lent, backing *taken,
                             int64_t *offset)
{
    const int64_t element_bytes = (int64_t)wf_dtype_size(lent->dtype);
    const bool is_handle = lent->kind == MEMORY_OPENCL;
    if (element_bytes == 0)
        return error_set(WF_ERROR_TYPE, "%d is not an element type", (int)lent->dtype);
    reach used;
    TRY(find_reach(lent, element_bytes, &used));
    if (used.first == used.end)
        return WF_OK;
    TRY(check_address(lent->memory, (size_t)element_bytes, is_handle));
    if (is_handle && used.first < 0)
        return error_set(WF_ERROR_ARGUMENT,
                         "the offset and strides reach element %" PRId64 " of the cl_mem",
                         used.first);

    const int64_t start = is_handle ? 0 : used.first;
    void *memory = (char *)lent->memory + start * element_bytes;
    *taken = (backing){.host = memory, .bytes = (size_t)((used.end - start) * element_bytes)};
    *offset = lent->offset - start;
    if (lent->kind == MEMORY_HOST && !device_shares_host_memory(owner))
        return WF_OK;
    return buffer_borrow(owner, memory, taken->bytes, lent->release, lent->user, &taken->data);
}

/* The array is over a copy if kernels cannot read the caller's memory. */
static wf_array wrap_backing(wf_context *context, backing memory, const lent_memory *lent,
                             int64_t offset)
{
    buffer *copy = NULL;
    wf_status status = WF_OK;
    if (memory.data && memory.data->unreadable) {
        status = buffer_create(context->device, memory.bytes, &copy);
        if (status == WF_OK)
            status = buffer_copy(copy, memory.data);
        memory.data = copy;
    }
    const wf_array array = status == WF_OK ? array_from_backing(context, memory, lent->dtype,
                                                                lent->shape, lent->strides, offset)
                                           : array_error(status);
    buffer_release(copy);
    return array;
}

wf_array share_wrap(wf_context *context, const lent_memory *lent)
{
    static const unsigned readers[] = {[MEMORY_HOST] = ALL_BACKENDS,
                                       [MEMORY_CUDA] = WF_BACKEND_CUDA,
                                       [MEMORY_OPENCL] = WF_BACKEND_OPENCL};
    backing memory = {0};
    int64_t offset = 0;
    wf_status status = share_check_context(context, readers[lent->kind]);
    if (status == WF_OK)
        status = take_memory(context->device, lent, &memory, &offset);
    if (status != WF_OK)
        return array_error(status);

    const wf_array array = wrap_backing(context, memory, lent, offset);
    const bool made = wf_check(array) == WF_OK;
    if (!made && memory.data)
        buffer_disown(memory.data);
    buffer_release(memory.data);
    if (made && !memory.data && lent->release)
        lent->release(lent->user);
    return array;
}

wf_status share_export(wf_array array, unsigned backends, buffer **exported)
{
    wf_context *context = NULL;
    TRY(share_context_of(array, &context));
    TRY(share_check_context(context, backends));
    TRY(array_evaluated_buffer("export", array, exported));
    atomic_store(&(*exported)->foreign, true);
    return WF_OK;
}

void wf_export_release(wf_export *owner)
{
    buffer_release((buffer *)owner);
}

static wf_status evaluate_and_copy(wf_array array, buffer *destination)
{
    buffer *result = NULL;
    TRY(array_evaluated_buffer("evaluate into", array, &result));
    const wf_status status = buffer_copy(destination, result);
    buffer_release(result);
    return status;
}

wf_status share_evaluate_into(wf_array array, unsigned backends, void *destination, size_t bytes)
{
    wf_context *context = NULL;
    TRY(share_context_of(array, &context));
    TRY(share_check_context(context, backends));
    if (bytes != (size_t)wf_bytes(array))
        return error_set(WF_ERROR_ARGUMENT,
                         "the array has %" PRId64 " bytes, but the destination has %zu",
                         wf_bytes(array), bytes);
    if (bytes == 0)
        return WF_OK;
    TRY(check_address(destination, wf_dtype_size(wf_dtype_of(array)),
                      backends == WF_BACKEND_OPENCL));
    buffer *borrowed = NULL;
    TRY(buffer_borrow(context->device, destination, bytes, NULL, NULL, &borrowed));
    const wf_status status = borrowed->unwritable ? evaluate_and_copy(array, borrowed)
                                                  : array_evaluate_into(array, borrowed);
    buffer_release(borrowed);
    return status;
}

static wf_status download(void *destination, size_t bytes, void *source)
{
    (void)bytes;
    return buffer_download(destination, source);
}

static wf_status evaluate_and_read(void *destination, size_t bytes, void *array)
{
    return wf_read(*(const wf_array *)array, destination, bytes);
}

wf_array wf_copy_to(wf_context *context, wf_array array)
{
    wf_context *origin = NULL;
    buffer *source = NULL;
    wf_status status = share_context_of(array, &origin);
    if (status == WF_OK)
        status = context_check(context);
    /* The source may fail on one rank alone, and ranks agree on the failure of a filler. */
    if (status == WF_OK && context->hooks && !origin->hooks)
        return array_from_filler(context, wf_dtype_of(array), wf_shape_of(array), evaluate_and_read,
                                 &array);
    if (status == WF_OK)
        status = array_evaluated_buffer("wf_copy_to", array, &source);
    if (status != WF_OK)
        return array_error(status);
    const wf_array copy =
        device_shares_host_memory(origin->device)
            ? wf_from_host(context, wf_dtype_of(array), wf_shape_of(array), source->memory)
            : array_from_filler(context, wf_dtype_of(array), wf_shape_of(array), download, source);
    buffer_release(source);
    return copy;
}
