/* Arrays over data: copied, wrapped, or already on the device. */
#include "src/graph/source.h"

#include "src/graph/array.h"
#include "src/graph/growth.h"
#include "src/graph/hooks.h"
#include "src/graph/loan.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"

#include <stdlib.h>
#include <weft/array.h>

static wf_status check_layout(const char *caller, const wf_context *context, wf_dtype dtype,
                              const wf_shape *shape, size_t *bytes)
{
    int64_t size;
    TRY(context_check(context));
    TRY(dtype_check(caller, dtype));
    TRY(shape_size(shape->rank, shape->extents, &size));
    *bytes = (size_t)size * wf_dtype_size(dtype);
    return WF_OK;
}

static wf_status node_over(wf_context *context, buffer *data, wf_dtype dtype, const wf_shape *shape,
                           node **made)
{
    const node_fields fields = {.kind = NODE_BUFFER,
                                .dtype = dtype,
                                .rank = (int)shape->rank,
                                .extents = shape->extents,
                                .data = data};
    return node_create(context, &fields, made);
}

/* In a distributed context a failure still makes a node, so that every rank has the same graph. */
static wf_status node_over_new(wf_context *context, wf_status filled, buffer *data, wf_dtype dtype,
                               const wf_shape *shape, node **made)
{
    wf_status status = filled;
    if (filled == WF_OK)
        status = node_over(context, data, dtype, shape, made);
    else if (context->hooks)
        status = context->hooks->create_failed(context, filled, dtype, shape, made);
    buffer_release(data);
    return status;
}

static wf_status node_from_host(const char *caller, wf_context *context, wf_dtype dtype,
                                const wf_shape *shape, const void *memory, bool borrow, node **made)
{
    size_t bytes;
    TRY(check_layout(caller, context, dtype, shape, &bytes));
    if (!memory && bytes > 0)
        return error_set(WF_ERROR_ARGUMENT, "%s: the data of shape %s is NULL", caller,
                         SHAPE_TEXT(shape->rank, shape->extents));
    borrow = borrow && bytes > 0 && device_shares_host_memory(context->device);
    buffer *data = NULL;
    wf_status status =
        borrow ? buffer_borrow(context->device, (void *)memory, bytes, NULL, NULL, &data)
               : growth_create_buffer(context, bytes, &data);
    if (status == WF_OK && !borrow && bytes > 0)
        status = buffer_upload(data, memory);
    return node_over_new(context, status, data, dtype, shape, made);
}

wf_array wf_from_host(wf_context *context, wf_dtype dtype, wf_shape shape, const void *data)
{
    node *made = NULL;
    const wf_status status =
        node_from_host("wf_from_host", context, dtype, &shape, data, false, &made);
    return scope_adopt_node(status, made);
}

wf_array wf_wrap(wf_context *context, wf_dtype dtype, wf_shape shape, const void *data)
{
    holding owned = {.context = context};
    wf_status status = node_from_host("wf_wrap", context, dtype, &shape, data, true, &owned.array);
    node *source = status == WF_OK ? hooks_local_node(owned.array) : NULL;
    if (source)
        status = loan_begin(source, data, &owned.loan);
    if (status == WF_OK)
        return scope_adopt(owned);
    node_release(owned.array);
    return array_error(status);
}

static wf_status fill_buffer(buffer *data, wf_status (*fill)(void *, size_t, void *), void *user)
{
    if (device_shares_host_memory(data->owner) && data->bytes > 0)
        return fill(data->memory, data->bytes, user);
    void *staging = malloc(data->bytes + 1);
    wf_status status = staging ? fill(staging, data->bytes, user) : error_out_of_memory();
    if (status == WF_OK && data->bytes > 0)
        status = buffer_upload(data, staging);
    free(staging);
    return status;
}

wf_array array_from_filler(wf_context *context, wf_dtype dtype, wf_shape shape,
                           wf_status (*fill)(void *destination, size_t bytes, void *user),
                           void *user)
{
    size_t bytes = 0;
    buffer *data = NULL;
    node *made = NULL;
    wf_status status = check_layout("load", context, dtype, &shape, &bytes);
    if (status != WF_OK)
        return array_error(status);
    status = growth_create_buffer(context, bytes, &data);
    if (status == WF_OK)
        status = fill_buffer(data, fill, user);
    status = node_over_new(context, status, data, dtype, &shape, &made);
    return scope_adopt_node(status, made);
}

/* Fills `layout` with NODE_STRIDED's attributes, and checks them against `available` elements. */
static wf_status check_strides(const wf_shape *shape, const int64_t *strides, int64_t available,
                               int64_t *layout, bool *row_major)
{
    int64_t low = layout[0], high = layout[0], dense = 1;
    bool overflows = false;
    *row_major = layout[0] == 0;
    for (int64_t axis = shape->rank - 1; axis >= 0; axis--) {
        const int64_t extent = shape->extents[axis];
        const int64_t stride = strides && extent > 1 ? strides[axis] : dense;
        int64_t reach, *end = stride < 0 ? &low : &high;
        overflows |= __builtin_mul_overflow(stride, extent - 1, &reach) ||
                     __builtin_add_overflow(*end, reach, end);
        *row_major &= stride == dense;
        layout[axis + 1] = stride;
        dense *= extent;
    }
    *row_major &= dense == available;
    if (overflows || low < 0 || high >= available)
        return error_set(WF_ERROR_ARGUMENT, "an array of shape %s reaches outside its memory",
                         SHAPE_TEXT(shape->rank, shape->extents));
    return WF_OK;
}

static wf_status node_over_backing(wf_context *context, backing memory, wf_dtype dtype,
                                   const wf_shape *shape, node **made)
{
    return memory.data ? node_over(context, memory.data, dtype, shape, made)
                       : node_from_host("wrap", context, dtype, shape, memory.host, false, made);
}

static wf_status node_from_backing(wf_context *context, backing memory, wf_dtype dtype,
                                   const wf_shape *shape, const int64_t *strides, int64_t offset,
                                   node **made)
{
    size_t bytes;
    TRY(check_layout("wrap", context, dtype, shape, &bytes));
    if (bytes == 0)
        return node_over(context, NULL, dtype, shape, made);
    const wf_shape flat = WF_SHAPE((int64_t)(memory.bytes / wf_dtype_size(dtype)));
    int64_t layout[WF_MAX_RANK + 1] = {offset};
    bool row_major;
    TRY(check_strides(shape, strides, flat.extents[0], layout, &row_major));
    if (row_major && memory.bytes == bytes)
        return node_over_backing(context, memory, dtype, shape, made);

    node_fields fields = {.kind = NODE_STRIDED,
                          .dtype = dtype,
                          .rank = (int)shape->rank,
                          .extents = shape->extents,
                          .attribute_count = (int)shape->rank + 1,
                          .attributes = layout};
    TRY(node_over_backing(context, memory, dtype, &flat, &fields.operands[0]));
    const wf_status status = node_create(context, &fields, made);
    node_release(fields.operands[0]);
    return status;
}

wf_array array_from_backing(wf_context *context, backing memory, wf_dtype dtype, wf_shape shape,
                            const int64_t *strides, int64_t offset)
{
    node *made = NULL;
    const wf_status status =
        node_from_backing(context, memory, dtype, &shape, strides, offset, &made);
    return scope_adopt_node(status, made);
}
