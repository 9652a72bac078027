#include "codegen/dtype.h"
#include "src/device/dlpack_abi.h"
#include "src/graph/context.h"
#include "tests/support/harness.h"

#include <weft/cuda.h>
#include <weft/dlpack.h>
#include <weft/host.h>
#include <weft/opencl.h>

static const float numbers[] = {0, 1, 2, 3, 4, 5};

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static bool on_gpu(void)
{
    return harness_device_is("cuda") || harness_device_is("opencl");
}

static void skip_on_vulkan(void)
{
    if (harness_device_is("vulkan")) {
        print_message("Vulkan memory cannot be wrapped, or given to another library\n");
        skip();
    }
}

/* Stands for memory that the caller allocated on the device. */
static buffer *device_numbers(wf_context *context)
{
    buffer *made = NULL;
    assert_ok(buffer_create(context->device, sizeof numbers, &made));
    assert_ok(buffer_upload(made, numbers));
    return made;
}

static wf_array wrap(wf_context *context, wf_shape shape, const int64_t *strides, void *memory,
                     int64_t offset, int *releases)
{
    if (harness_device_is("opencl"))
        return wf_opencl_wrap(context, WF_F32, shape, strides, memory, offset, count_call,
                              releases);
    return (on_gpu() ? wf_cuda_wrap : wf_host_wrap)(context, WF_F32, shape, strides,
                                                    (float *)memory + offset, count_call, releases);
}

static wf_status lend(wf_array array, void **memory, wf_export **owner)
{
    if (harness_device_is("opencl"))
        return wf_opencl_memory(array, memory, owner);
    return (on_gpu() ? wf_cuda_pointer : wf_host_pointer)(array, (const void **)memory, owner);
}

static void strided_host_memory_is_read_on_any_device(void **state)
{
    int releases = 0;
    const wf_scope scope = wf_scope_begin();
    assert_values(wf_host_wrap(*state, WF_F32, WF_SHAPE(3, 2), (int64_t[]){1, -3}, numbers + 3,
                               count_call, &releases),
                  WF_F32, WF_SHAPE(3, 2), 3, 0, 4, 1, 5, 2);
    assert_values(
        wf_host_wrap(*state, WF_F32, WF_SHAPE(2, 2), (int64_t[]){0, 2}, numbers + 1, NULL, NULL),
        WF_F32, WF_SHAPE(2, 2), 1, 3, 1, 3);
    assert_layout(wf_host_wrap(*state, WF_F32, WF_SHAPE(0, 2), NULL, NULL, count_call, &releases),
                  WF_F32, WF_SHAPE(0, 2));
    assert_ok(wf_scope_end(scope));
    assert_int_equal(releases, 2);
}

static void device_memory_is_given_back_after_its_last_use(void **state)
{
    skip_on_vulkan();
    buffer *mine = device_numbers(*state);
    int releases = 0;
    const wf_array wrapped = wrap(*state, WF_SHAPE(3), (int64_t[]){-2}, mine->memory, 5, &releases);
    const wf_array result = wf_add(wrapped, wf_int(1));
    assert_ok(wf_release(wrapped));
    assert_int_equal(releases, 0);
    assert_int_equal(wf_count(*state, WF_COUNT_ALLOCATIONS), 1);
    assert_values(result, WF_F32, WF_SHAPE(3), 6, 4, 2);
    assert_ok(wf_release(result));
    assert_int_equal(releases, 1);
    buffer_release(mine);
}

static void a_refused_wrap_keeps_the_memory_with_the_caller(void **state)
{
    skip_on_vulkan();
    buffer *mine = device_numbers(*state);
    int releases = 0;
    assert_error(wrap(*state, WF_SHAPE(3), (int64_t[]){INT64_MAX}, mine->memory, 0, &releases),
                 WF_ERROR_LIMIT, "strides");
    assert_error(wrap(*state, WF_SHAPE(-1), NULL, mine->memory, 0, &releases), WF_ERROR_SHAPE,
                 "-1");
    assert_error(wf_host_wrap(*state, WF_F32, WF_SHAPE(1), NULL, (const char *)numbers + 1,
                              count_call, &releases),
                 WF_ERROR_ARGUMENT, "aligned");
    assert_error(wf_host_wrap(*state, WF_F32, WF_SHAPE(1), NULL, NULL, count_call, &releases),
                 WF_ERROR_ARGUMENT, "NULL");
    if (harness_device_is("opencl")) {
        assert_error(wrap(*state, WF_SHAPE(1000), NULL, mine->memory, 0, &releases),
                     WF_ERROR_ARGUMENT, "4000 bytes");
        assert_error(wrap(*state, WF_SHAPE(2), (int64_t[]){-1}, mine->memory, 0, &releases),
                     WF_ERROR_ARGUMENT, "element -1");
    } else {
        assert_error(wf_opencl_wrap(*state, WF_F32, WF_SHAPE(1), NULL, mine->memory, 0, count_call,
                                    &releases),
                     WF_ERROR_ARGUMENT, "needs a context on opencl");
    }
    assert_int_equal(releases, 0);
    buffer_release(mine);
}

static void a_lent_result_outlives_updates_and_its_context(void **state)
{
    skip_on_vulkan();
    wf_context *source = wf_open(harness_device());
    wf_array u = wf_keep(wf_add(ARRAY(source, WF_F32, WF_SHAPE(3), 1, 2, 3), wf_int(1)));
    void *memory = NULL;
    wf_export *owner = NULL;
    assert_ok(lend(u, &memory, &owner));
    const wf_scope scope = wf_scope_begin();
    assert_ok(wf_assign(&u, wf_mul(u, u)));
    assert_ok(wf_scope_end(scope));
    wf_close(source);

    int releases = 0;
    const wf_array seen = wrap(*state, WF_SHAPE(3), NULL, memory, 0, &releases);
    assert_values(seen, WF_F32, WF_SHAPE(3), 2, 3, 4);
    assert_ok(wf_release(seen));
    wf_export_release(owner);
}

static wf_context *open_on_queue_of(wf_context *context)
{
    void *queue = NULL, *adopted = NULL;
    const bool cuda = harness_device_is("cuda");
    assert_ok((cuda ? wf_cuda_stream : wf_opencl_queue)(context, &queue));
    wf_context *guest =
        cuda ? wf_cuda_open(wf_context_device(context), queue) : wf_opencl_open(queue);
    assert_ok((cuda ? wf_cuda_stream : wf_opencl_queue)(guest, &adopted));
    assert_ptr_equal(adopted, queue);
    return guest;
}

static void a_context_on_the_callers_queue_writes_the_callers_memory(void **state)
{
    if (!on_gpu())
        skip();
    buffer *mine = device_numbers(*state);
    wf_context *guest = open_on_queue_of(*state);
    const wf_array result = wf_mul(ARRAY(guest, WF_F32, WF_SHAPE(3), 1, 2, 3), wf_int(10));
    wf_status (*const eval_into)(wf_array, void *, size_t) =
        harness_device_is("cuda") ? wf_cuda_eval_into : wf_opencl_eval_into;
    assert_fails(eval_into(result, mine->memory, 8), WF_ERROR_ARGUMENT, "12 bytes");
    assert_ok(eval_into(result, mine->memory, 12));
    float seen[6];
    assert_ok(buffer_download(seen, mine));
    assert_memory_equal(seen, ((const float[]){10, 20, 30, 3, 4, 5}), sizeof seen);
    wf_close(guest);
    assert_ok(wf_sync(*state));
    buffer_release(mine);
}

static void a_dlpack_round_trip_shares_memory_in_every_type(void **state)
{
    skip_on_vulkan();
    for (wf_dtype dtype = 0; dtype_is_valid(dtype); dtype++) {
        const wf_array real = ARRAY(*state, dtype_real_of(dtype), WF_SHAPE(2, 2), 1, 0, 0, 1);
        const wf_array array = dtype_is_complex(dtype) ? wf_mul(real, wf_complex(2, 3)) : real;
        assert_ok(WF_EVAL(array));
        const int64_t allocations = wf_count(*state, WF_COUNT_ALLOCATIONS);
        struct DLManagedTensorVersioned *versioned = NULL;
        struct DLManagedTensor *legacy = NULL;
        assert_ok(wf_to_dlpack(array, &versioned));
        assert_ok(wf_to_dlpack_legacy(array, &legacy));
        assert_int_equal(versioned->major, 1);
        assert_int_equal(versioned->flags, DLPACK_READ_ONLY);
        assert_int_equal(versioned->tensor.strides[0], 2);
        assert_ptr_equal(versioned->tensor.data, legacy->tensor.data);
        const wf_array first = wf_from_dlpack(*state, versioned);
        const wf_array second = wf_from_dlpack_legacy(*state, legacy);
        assert_int_equal(wf_count(*state, WF_COUNT_ALLOCATIONS), allocations);
        assert_int_equal(wf_dtype_of(first), dtype);
        assert_int_equal(wf_dtype_of(second), dtype);
        assert_same(wf_real_part(first), wf_real_part(array), 0);
        assert_same(wf_real_part(second), wf_real_part(array), 0);
        if (dtype_is_complex(dtype))
            assert_same(wf_imag_part(first), wf_imag_part(array), 0);
    }
}

static void count_deletion(struct DLManagedTensorVersioned *self)
{
    count_call(self->manager);
}

static void a_foreign_tensor_is_checked_and_deleted_once(void **state)
{
    int deletions = 0;
    const struct DLManagedTensorVersioned good = {.major = 1,
                                                  .manager = &deletions,
                                                  .deleter = count_deletion,
                                                  .tensor = {.data = (void *)numbers,
                                                             .device_type = DLPACK_CPU,
                                                             .rank = 1,
                                                             .type_code = DLPACK_FLOAT,
                                                             .type_bits = 32,
                                                             .type_lanes = 1,
                                                             .extents = (int64_t[]){2},
                                                             .strides = (int64_t[]){3},
                                                             .byte_offset = 4}};
    struct DLManagedTensorVersioned given = good;
    given.major = 2;
    assert_error(wf_from_dlpack(*state, &given), WF_ERROR_UNAVAILABLE, "DLPack 2.0");
    given = good;
    given.tensor.type_lanes = 4;
    assert_error(wf_from_dlpack(*state, &given), WF_ERROR_TYPE, "4 lanes");
    given = good;
    given.tensor.rank = 17;
    assert_error(wf_from_dlpack(*state, &given), WF_ERROR_LIMIT, "17");
    given = good;
    given.tensor.device_type = DLPACK_CUDA;
    given.tensor.device_id = 99;
    assert_error(wf_from_dlpack(*state, &given), WF_ERROR_ARGUMENT, "cuda:99");
    assert_int_equal(deletions, 0);

    given = good;
    const wf_array array = wf_from_dlpack(*state, &given);
    assert_values(array, WF_F32, WF_SHAPE(2), 1, 4);
    assert_ok(wf_release(array));
    assert_int_equal(deletions, 1);
}

static void an_array_is_copied_between_contexts(void **state)
{
    wf_context *other = wf_open("interp");
    const wf_array here = wf_add(ARRAY(*state, WF_I16, WF_SHAPE(1, 2), 1, 2), wf_int(1));
    const wf_array there = wf_copy_to(other, here);
    assert_ptr_equal(wf_context_of(there), other);
    assert_error(wf_add(here, there), WF_ERROR_HANDLE, wf_context_name(*state));
    const wf_array back = wf_copy_to(*state, wf_add(there, there));
    assert_layout(wf_copy_to(other, wf_zeros(*state, WF_U8, WF_SHAPE(0))), WF_U8, WF_SHAPE(0));
    wf_close(other);
    assert_values(back, WF_I16, WF_SHAPE(1, 2), 4, 6);
    assert_error(wf_copy_to(*state, wf_fail("earlier")), WF_ERROR_USER, "earlier");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(strided_host_memory_is_read_on_any_device),
        DEVICE_TEST(device_memory_is_given_back_after_its_last_use),
        DEVICE_TEST(a_refused_wrap_keeps_the_memory_with_the_caller),
        DEVICE_TEST(a_lent_result_outlives_updates_and_its_context),
        DEVICE_TEST(a_context_on_the_callers_queue_writes_the_callers_memory),
        DEVICE_TEST(a_dlpack_round_trip_shares_memory_in_every_type),
        DEVICE_TEST(a_foreign_tensor_is_checked_and_deleted_once),
        DEVICE_TEST(an_array_is_copied_between_contexts)};
    return RUN_SUITE(tests);
}
