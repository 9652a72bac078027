/* An array's bytes as another type. No kernel reads memory as two types, so this is a copy. */
#include "src/graph/call.h"
#include "src/ops/complex.h"
#include "src/ops/compose.h"

#include <string.h>

static wf_status rescale(const array_type *from, wf_dtype dtype, array_type *to)
{
    const int64_t old_bytes = dtype_bytes(from->dtype), new_bytes = dtype_bytes(dtype);
    *to = (array_type){dtype, from->shape};
    if (old_bytes == new_bytes)
        return WF_OK;
    if (to->shape.rank == 0 || to->shape.extents[to->shape.rank - 1] * old_bytes % new_bytes != 0)
        return error_set(WF_ERROR_SHAPE, "the last axis of %s %s does not divide into %s",
                         wf_dtype_name(from->dtype),
                         SHAPE_TEXT(from->shape.rank, from->shape.extents), wf_dtype_name(dtype));
    int64_t *last = &to->shape.extents[to->shape.rank - 1];
    *last = *last * old_bytes / new_bytes;
    return WF_OK;
}

static wf_status find_results(call_site *site)
{
    return rescale(&site->operands[0], (wf_dtype)site->options[0], &site->results[0]);
}

static void print(const call_site *site, text *out)
{
    text_print(out, "out0 = in0.view(%s)", wf_dtype_name(site->results[0].dtype));
}

static void reference(const call_site *site, const call_memory *memory)
{
    if (array_type_bytes(&site->results[0]) > 0)
        memcpy(memory->results[0], memory->operands[0], array_type_bytes(&site->results[0]));
}

static wf_status run(const call_site *site, device *owner, const call_memory *memory)
{
    return device_copy(owner, memory->results[0], memory->operands[0],
                       array_type_bytes(&site->results[0]));
}

static int follow_axis(const call_site *site, int result, int which, int axis)
{
    const bool is_kept =
        site->results[result].shape.extents[axis] == site->operands[which].shape.extents[axis];
    return is_kept ? axis : CALL_AXIS_WHOLE;
}

static const call_descriptor reinterpret_call = {.name = "view",
                                                 .summary = "a copy of bytes, as another type",
                                                 .operand_count = 1,
                                                 .result_count = 1,
                                                 .find_results = find_results,
                                                 .print = print,
                                                 .reference = reference,
                                                 .run = run,
                                                 .follow_axis = follow_axis};

static wf_array view_as(wf_array array, wf_dtype dtype)
{
    array_type wanted, parts;
    const array_type given = {wf_dtype_of(array), wf_shape_of(array)};
    wf_status status = dtype_check("view", dtype);
    if (status == WF_OK)
        status = rescale(&given, dtype, &wanted);
    if (status != WF_OK || dtype == given.dtype)
        return status == WF_OK ? array_temporary(array) : array_error(status);
    /* A complex array has its two parts side by side in the last axis. */
    const wf_shape first = given.shape.rank > 0 ? given.shape : WF_SHAPE(1);
    if (dtype_is_complex(given.dtype)) {
        (void)rescale(&(array_type){given.dtype, first}, dtype_real_of(given.dtype), &parts);
        array = wf_reshape(complex_to_pairs(array), parts.shape);
    } else if (dtype_is_complex(dtype)) {
        array = wf_reshape(array, first);
    }
    if (dtype_real_of(dtype) != dtype_real_of(given.dtype))
        (void)call_apply(&reinterpret_call, (int64_t[CALL_MAX_OPTIONS]){dtype_real_of(dtype)},
                         &array, &array);
    if (!dtype_is_complex(dtype))
        return wf_reshape(array, wanted.shape);
    if (wanted.shape.rank == WF_MAX_RANK)
        return array_error(rank_check(WF_MAX_RANK + 1));
    wanted.shape.extents[wanted.shape.rank++] = 2;
    return complex_from_pairs(wf_reshape(array, wanted.shape));
}

wf_array wf_view_as(wf_array array, wf_dtype dtype)
{
    const composition call = COMPOSE_BEGIN_ARRAYS("view", array);
    return COMPOSE_END(&call, view_as(array, dtype));
}
