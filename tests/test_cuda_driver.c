/* How the CUDA back end treats its driver, shown with a stand-in and the real NVRTC. */
#include "tests/device/cuda_standin.h"
#include "tests/support/harness.h"

#include <stdlib.h>
#include <string.h>
#include <weft/cuda.h>

static wf_array pending(wf_context *context)
{
    return wf_mul(ARRAY(context, WF_F32, WF_SHAPE(2), 2, 4), wf_real(0.5));
}

static int reset_driver(void **state)
{
    (void)state;
    *cuda_standin() = (standin_state){.major = 9, .version = 13000};
    return 0;
}

static void a_listed_device_gets_a_cubin(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    assert_string_equal(wf_device_model(WF_BACKEND_CUDA, 0), "stand-in 0");
    assert_ok(WF_EVAL(pending(context)));
    assert_true(cuda_standin()->loaded_cubin);
    assert_int_equal(cuda_standin()->launches, 1);
    assert_int_equal(cuda_standin()->block_threads, 256);
    cuda_standin_close(context);
}

static void a_device_newer_than_nvrtc_gets_ptx(void **state)
{
    (void)state;
    cuda_standin()->major = 42;
    wf_context *context = wf_open("cuda");
    assert_ok(WF_EVAL(pending(context)));
    assert_int_equal(cuda_standin()->modules, 1);
    assert_false(cuda_standin()->loaded_cubin);
    cuda_standin_close(context);
}

static void a_device_older_than_nvrtc_is_refused(void **state)
{
    (void)state;
    cuda_standin()->major = 2;
    assert_null(wf_open("cuda"));
    assert_contains(wf_last_error(), "compute capability 2.0");
}

/* The oldest that any installed NVRTC serves, and those on each side of a change in atomics. */
static void every_scatter_and_reduction_compiles_for_old_devices(void **state)
{
    (void)state;
    static const int capabilities[] = {35, 50, 60, 75};
    static const char *const formulas[] = {"scatter(x, i, x, mode='add')",
                                           "scatter(x, i, x, mode='min')",
                                           "sum(x) + argmax(x) + float16(x) + bfloat16(x)"};
    static const wf_dtype types[] = {WF_I32, WF_I64, WF_U64, WF_F32, WF_F64};
    int served = 0;
    for (size_t at = 0; at < COUNT_OF(capabilities); at++) {
        cuda_standin()->major = capabilities[at] / 10;
        cuda_standin()->minor = capabilities[at] % 10;
        wf_context *context = wf_open("cuda");
        if (!context) {
            print_message("left out: %s\n", wf_last_error());
            continue;
        }
        served++;
        for (size_t type = 0; type < COUNT_OF(types); type++) {
            const wf_array values[] = {wf_keep(wf_ones(context, types[type], WF_SHAPE(500))),
                                       wf_keep(wf_ones(context, WF_I32, WF_SHAPE(500)))};
            assert_ok(wf_eval(2, values));
            for (size_t each = 0; each < COUNT_OF(formulas); each++) {
                wf_array result;
                assert_ok(wf_exprs(context, &result, 1, formulas[each], 2,
                                   (const char *[]){"x", "i"}, values));
                assert_ok(WF_EVAL(result));
            }
        }
        cuda_standin_close(context);
    }
    assert_true(served > 0);
}

static void the_sorting_and_segment_kernels_compile(void **state)
{
    (void)state;
    static const char *const formulas[] = {"sort(x)", "argsort(float64(x))",
                                           "csr_matmul(x, int32(x), int32(x), x)",
                                           "segment_sum(int64(x).reshape(-1, 2), int64(x))"};
    wf_context *context = wf_open("cuda");
    const wf_array x = wf_ones(context, WF_F32, WF_SHAPE(5000));
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        assert_ok(WF_EVAL(WF_EXPR(formulas[at], x)));
    assert_true(cuda_standin()->modules >= 3 * (int)COUNT_OF(formulas));
    cuda_standin_close(context);
}

static void the_kernels_of_a_transform_compile(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    for (int wide = 0; wide < 2; wide++) {
        const wf_array x = wf_ones(context, wide ? WF_C128 : WF_C64, WF_SHAPE(1 << 13, 64));
        assert_ok(WF_EVAL(x));
        for (int axis = 0; axis < 2; axis++) {
            const wf_array spectrum = wf_fft_fft(x, WF_NONE, axis, WF_FFT_BACKWARD);
            assert_contains(WF_INSPECT(WF_AS_PLAN, spectrum), "by Weft's own kernels");
            assert_ok(WF_EVAL(spectrum));
        }
    }
    cuda_standin_close(context);
}

static void a_full_device_is_an_error_that_passes(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    const wf_array result = pending(context);
    cuda_standin()->full = true;
    assert_fails(WF_EVAL(result), WF_ERROR_MEMORY, "out of memory");
    cuda_standin()->full = false;
    assert_ok(WF_EVAL(result));
    cuda_standin_close(context);
}

static void a_lost_device_is_an_error(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    assert_ok(WF_EVAL(pending(context)));
    cuda_standin()->lost = true;
    assert_fails(wf_sync(context), WF_ERROR_DEVICE, "CUDA_ERROR_ILLEGAL_ADDRESS");
    cuda_standin_close(context);
}

static void work_goes_on_the_callers_stream(void **state)
{
    wf_context *context = wf_cuda_open(0, (void *)state);
    assert_ok(WF_EVAL(pending(context)));
    assert_ptr_equal(cuda_standin()->launch_stream, state);
    cuda_standin_close(context);
}

static void the_profile_uses_the_devices_clock(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    assert_ok(wf_set(context, WF_OPT_PROFILE, 1));
    assert_ok(WF_EVAL(pending(context)));
    assert_int_equal(wf_profile_get(context, 0, WF_PROFILE_NANOSECONDS), 2000000);
    cuda_standin_close(context);
}

static void repeated_launches_replay_as_a_graph(void **state)
{
    (void)state;
    wf_context *context = wf_open("cuda");
    const wf_array x = ARRAY(context, WF_F32, WF_SHAPE(2), 2, 4);
    assert_ok(WF_EVAL(WF_EXPR("for i in range(3200):\n x = roll(x, 1) + 1\nx", x)));
    assert_int_equal(cuda_standin()->launches, 32);
    assert_int_equal(cuda_standin()->replays, 100);

    wf_function *two = WF_COMPILE("for i in range(9):\n x = x * x\nsum(x)", x);
    _Alignas(16) float memory[5] = {0};
    for (int call = 0; call < 10; call++)
        assert_ok(wf_call(two, (void *[]){memory + 4}, (const void *[]){memory}));
    assert_int_equal(cuda_standin()->replays, 109);
    wf_function_release(two);
    cuda_standin_close(context);
}

#define DRIVER_TEST(test) cmocka_unit_test_setup(test, reset_driver)

int main(void)
{
    setenv("WEFT_CUDA_LIBRARY", CUDA_STANDIN_LIBRARY, 1);
    setenv("WEFT_CACHE_DIR", "off", 1);
    setenv("WEFT_CUFFT_LIBRARY", "absent.so", 1); /* so that Weft's own kernels transform */
    if (wf_backend_check(WF_BACKEND_CUDA) != WF_OK) {
        print_message("%s\n", wf_last_error());
        return strstr(wf_last_error(), "cannot load NVRTC") ? 77 : EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        DRIVER_TEST(a_listed_device_gets_a_cubin),
        DRIVER_TEST(a_device_newer_than_nvrtc_gets_ptx),
        DRIVER_TEST(a_device_older_than_nvrtc_is_refused),
        DRIVER_TEST(every_scatter_and_reduction_compiles_for_old_devices),
        DRIVER_TEST(the_sorting_and_segment_kernels_compile),
        DRIVER_TEST(the_kernels_of_a_transform_compile),
        DRIVER_TEST(a_full_device_is_an_error_that_passes),
        DRIVER_TEST(repeated_launches_replay_as_a_graph),
        DRIVER_TEST(a_lost_device_is_an_error),
        DRIVER_TEST(work_goes_on_the_callers_stream),
        DRIVER_TEST(the_profile_uses_the_devices_clock)};
    return RUN_SUITE(tests);
}
