/* The CUDA back end when its driver or NVRTC is old, incomplete or failing. Both are stand-ins, so
 * this needs nothing of NVIDIA's. The NVRTC is loaded already, under the name of version 12's. */
#include "jit/cuda/cuda_api.h"
#include "tests/device/child.h"
#include "tests/device/cuda_standin.h"

#include <stdlib.h>
#include <string.h>
#include <weft/cuda.h>

enum { SIDE = 2, UNKNOWN_ERROR = 999 };

static const float data[SIDE] = {2, 4};

static int reset_driver(void **state)
{
    (void)state;
    *cuda_standin() = (standin_state){.major = 9, .version = 12000};
    return 0;
}

static wf_array upload(wf_context *context)
{
    return wf_from_host(context, WF_F32, WF_SHAPE(SIDE), data);
}

static wf_status compute(wf_context *context)
{
    return WF_EVAL(wf_mul(upload(context), wf_real(0.5)));
}

static void an_older_driver_gets_an_older_nvrtc_and_its_options(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    assert_ok(compute(context));
    assert_string_equal(cuda_standin()->image, "cubin sm_90");
    cuda_standin_close(context);
}

static void a_device_that_nvrtc_does_not_list_gets_the_ptx_below(void **state)
{
    (void)state;
    cuda_standin()->major = 8;
    cuda_standin()->minor = 6;
    wf_context *context = wf_open("cuda");
    assert_ok(compute(context));
    assert_string_equal(cuda_standin()->image, "PTX compute_80");
    cuda_standin_close(context);
}

static void a_device_before_pascal_adds_float64_by_swapping(void **state)
{
    (void)state;
    for (int major = 5; major <= 7; major += 2) {
        cuda_standin()->major = major;
        wf_context *context = wf_open("cuda");
        const wf_array x = upload(context);
        assert_ok(WF_EVAL(WF_EXPR("scatter(float64(x), int32(x), 1, mode='add')", x)));
        assert_int_equal(cuda_standin()->source_has_atomic_add, major > 5);
        cuda_standin_close(context);
    }
}

static const void *export_and_release(wf_context *context)
{
    const wf_scope scope = wf_scope_begin();
    const void *address = NULL;
    wf_export *owner = NULL;
    assert_ok(wf_cuda_pointer(wf_ones(context, WF_F32, WF_SHAPE(1000)), &address, &owner));
    assert_ok(wf_scope_end(scope));
    wf_export_release(owner);
    return address;
}

static void a_released_export_is_reused_behind_the_default_stream_with_no_wait(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    const void *first = export_and_release(context);
    assert_null(cuda_standin()->followed_stream);
    assert_ptr_equal(export_and_release(context), first);
    assert_ptr_equal(cuda_standin()->followed_stream, STANDIN_LEGACY_STREAM);
    assert_int_equal(cuda_standin()->waits, 0);
    cuda_standin_close(context);
}

static void a_capture_on_another_stream_is_not_broken(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    const void *first = export_and_release(context);
    cuda_standin()->capturing = true;
    assert_ptr_not_equal(export_and_release(context), first);
    assert_ok(compute(context));
    assert_ok(wf_set(context, WF_OPT_MEMORY_LIMIT, 1 << 20));
    assert_ok(wf_sync(context));
    assert_false(cuda_standin()->broke_capture);
    cuda_standin_close(context);
}

static void a_failed_compile_carries_the_log(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    cuda_standin()->refuses_source = true;
    assert_fails(compute(context), WF_ERROR_COMPILE, "the stand-in's log");
    cuda_standin()->refuses_source = false;
    assert_ok(compute(context));
    cuda_standin_close(context);
}

static void a_full_device_gets_the_pools_memory_back(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    const wf_array x = upload(context), large = WF_EXPR("tile(x, 1000) + 1", x);
    assert_ok(wf_release(upload(context)));
    assert_int_equal(cuda_standin()->allocations, 2);
    cuda_standin()->full = true;
    assert_fails(WF_EVAL(large), WF_ERROR_MEMORY, "out of memory");
    assert_int_equal(cuda_standin()->allocations, 1);
    assert_values(x, WF_F32, WF_SHAPE(SIDE), 2, 4);
    cuda_standin()->full = false;
    assert_ok(WF_EVAL(large));
    cuda_standin_close(context);
}

static void a_lost_device_fails_every_call_and_harms_no_other(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda"), *host = wf_open("interp");
    const wf_array x = upload(context), lazy = wf_add(x, x);
    float found[SIDE];
    cuda_standin()->lost = true;
    assert_fails(wf_read(x, found, sizeof found), WF_ERROR_DEVICE, "ILLEGAL_ADDRESS");
    assert_fails(WF_EVAL(lazy), WF_ERROR_DEVICE, "ILLEGAL_ADDRESS");
    assert_error(upload(context), WF_ERROR_DEVICE, "ILLEGAL_ADDRESS");
    assert_error(wf_copy_to(host, x), WF_ERROR_DEVICE, "ILLEGAL_ADDRESS");
    assert_fails(wf_sync(context), WF_ERROR_DEVICE, "ILLEGAL_ADDRESS");
    assert_null(wf_open("cuda"));
    assert_ok(compute(host));
    wf_close(host);
    cuda_standin_close(context);
}

/* The stand-in's kernels do nothing, so only what is copied has a value. */
static wf_status use_everything(wf_context **context)
{
    if (!*context && !(*context = wf_open("cuda")))
        return wf_sync(NULL);
    const wf_array x = upload(*context), y = WF_EXPR("x[0] = 1; x / sum(x)", x);
    float found[SIDE] = {0};
    const void *address;
    wf_export *owner = NULL;
    wf_status status = wf_set(*context, WF_OPT_PROFILE, 1);
    if (status == WF_OK)
        status = wf_cuda_pointer(y, &address, &owner);
    wf_export_release(owner);
    if (status == WF_OK)
        status = wf_read(x, found, sizeof found);
    if (status == WF_OK)
        assert_memory_equal(found, data, sizeof data);
    return status;
}

/* Gives how many of the failures became errors. */
static int fail_each_call(void **state, unsigned failure)
{
    int errors = 0;
    bool struck = true;
    for (int position = 1; struck; position++) {
        reset_driver(state);
        standin_state *driver = cuda_standin();
        driver->contexts[driver->bound_contexts++] = (void *)state;
        driver->failing_call = position;
        driver->failure = failure;
        wf_context *context = NULL;
        const wf_status status = use_everything(&context);
        struck = driver->calls >= position;
        driver->failing_call = 0;
        if (status != WF_OK) {
            errors++;
            assert_true(struck && (status == WF_ERROR_MEMORY || status == WF_ERROR_DEVICE));
            assert_ok(use_everything(&context));
        }
        assert_int_equal(driver->bound_contexts, 1);
        assert_ptr_equal(driver->contexts[--driver->bound_contexts], state);
        cuda_standin_close(context);
    }
    return errors;
}

static void each_call_may_fail_and_the_callers_context_stays_current(void **state)
{
    /* An evaluation that runs out of memory is tried once more. */
    const int after_retries = fail_each_call(state, CUDA_ERROR_OUT_OF_MEMORY);
    assert_in_range(after_retries, 1, fail_each_call(state, UNKNOWN_ERROR) - 1);
}

static void assert_absent(const char *reason)
{
    assert_fails(wf_backend_check(WF_BACKEND_CUDA), WF_ERROR_UNAVAILABLE, reason);
    assert_null(wf_open("cuda"));
    unsetenv("WEFT_DEVICE");
    wf_context *context = wf_open(NULL);
    assert_values(wf_mul(upload(context), wf_real(0.5)), WF_F32, WF_SHAPE(SIDE), 1, 2);
    wf_close(context);
}

static void with_an_incomplete_driver(void)
{
    assert_absent("it has no cuLaunchKernel");
}

static void with_an_incomplete_nvrtc(void)
{
    assert_absent("it has no nvrtcGetCUBIN");
}

static void a_missing_symbol_is_named_and_another_device_serves(void **state)
{
    (void)state;
    assert_scenario(with_an_incomplete_driver, "WEFT_CUDA_LIBRARY=" INCOMPLETE_LIBRARY);
    assert_scenario(with_an_incomplete_nvrtc, "WEFT_NVRTC_LIBRARY=" INCOMPLETE_LIBRARY);
}

/* This machine may have a true NVRTC 11. */
static void with_a_driver_older_than_nvrtc(void)
{
    cuda_standin()->version = 11080;
    if (wf_backend_check(WF_BACKEND_CUDA) != WF_OK)
        assert_absent("no newer than the driver's");
    wf_close(wf_open("cuda"));
    assert_int_equal(cuda_standin()->nvrtc_questions, 0);
}

static void an_nvrtc_newer_than_the_driver_is_not_used(void **state)
{
    (void)state;
    assert_scenario(with_a_driver_older_than_nvrtc, NULL);
}

/* A true NVRTC 13 may be here too, and cannot compile for this device. */
static void with_volta_and_a_new_driver(void)
{
    *cuda_standin() = (standin_state){.major = 7, .version = 13000};
    wf_context *context = wf_open(NULL);
    assert_string_equal(wf_context_name(context), "cuda:0");
    assert_ok(compute(context));
    assert_string_equal(cuda_standin()->image, "cubin sm_70");
    wf_close(context);
}

static void with_only_a_device_too_old(void)
{
    cuda_standin()->major = 2;
    assert_absent("compute capability 2.0");
    assert_null(strstr(wf_default_device(), "cuda"));
}

static void with_a_device_too_old_and_a_newer(void)
{
    *cuda_standin() = (standin_state){.major = 2, .version = 12000, .has_second_device = true};
    assert_string_equal(wf_default_device(), "cuda:1");
    static const char *const names[] = {NULL, "cuda"};
    for (size_t at = 0; at < COUNT_OF(names); at++) {
        wf_context *context = wf_open(names[at]);
        assert_string_equal(wf_context_name(context), "cuda:1");
        wf_close(context);
    }
    assert_null(wf_open("cuda:0"));
    assert_contains(wf_last_error(), "compute capability 2.0");
}

static void the_device_chooses_the_nvrtc_and_the_default_is_one_that_has_it(void **state)
{
    (void)state;
    assert_scenario(with_volta_and_a_new_driver, "WEFT_DEVICE=");
    assert_scenario(with_only_a_device_too_old, "WEFT_DEVICE=");
    assert_scenario(with_a_device_too_old_and_a_newer, "WEFT_DEVICE=");
}

static void with_a_named_nvrtc_newer_than_the_driver(void)
{
    cuda_standin()->version = 11080;
    assert_absent("NVRTC 12.0 is newer than the driver");
}

static void a_named_nvrtc_is_held_to_the_driver_too(void **state)
{
    (void)state;
    assert_scenario(with_a_named_nvrtc_newer_than_the_driver, "WEFT_NVRTC_LIBRARY=libnvrtc.so.12");
}

#define DRIVER_TEST(test) cmocka_unit_test_setup(test, reset_driver)

int main(int count, char **arguments)
{
    static const scenario scenarios[] = {SCENARIO(with_an_incomplete_driver),
                                         SCENARIO(with_an_incomplete_nvrtc),
                                         SCENARIO(with_a_driver_older_than_nvrtc),
                                         SCENARIO(with_volta_and_a_new_driver),
                                         SCENARIO(with_only_a_device_too_old),
                                         SCENARIO(with_a_device_too_old_and_a_newer),
                                         SCENARIO(with_a_named_nvrtc_newer_than_the_driver)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    setenv("WEFT_CUDA_LIBRARY", CUDA_STANDIN_LIBRARY, 1);
    setenv("WEFT_CACHE_DIR", "off", 1);
    unsetenv("WEFT_NVRTC_LIBRARY");
    const struct CMUnitTest tests[] = {
        DRIVER_TEST(an_older_driver_gets_an_older_nvrtc_and_its_options),
        DRIVER_TEST(a_device_that_nvrtc_does_not_list_gets_the_ptx_below),
        DRIVER_TEST(a_failed_compile_carries_the_log),
        DRIVER_TEST(a_full_device_gets_the_pools_memory_back),
        DRIVER_TEST(a_lost_device_fails_every_call_and_harms_no_other),
        DRIVER_TEST(each_call_may_fail_and_the_callers_context_stays_current),
        DRIVER_TEST(a_missing_symbol_is_named_and_another_device_serves),
        DRIVER_TEST(an_nvrtc_newer_than_the_driver_is_not_used),
        DRIVER_TEST(a_named_nvrtc_is_held_to_the_driver_too),
        DRIVER_TEST(the_device_chooses_the_nvrtc_and_the_default_is_one_that_has_it),
        DRIVER_TEST(a_device_before_pascal_adds_float64_by_swapping),
        DRIVER_TEST(a_released_export_is_reused_behind_the_default_stream_with_no_wait),
        DRIVER_TEST(a_capture_on_another_stream_is_not_broken)};
    return RUN_SUITE(tests);
}
