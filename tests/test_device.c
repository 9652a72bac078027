/* What every device does beneath the graph: buffers, compiling, the profile, fork and exit. */
#include "jit/state.h"
#include "src/graph/context.h"
#include "tests/device/child.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20, SMALL_STACK_BYTES = 256 << 10, THREADS = 8 };

static wf_array doubled(wf_context *context)
{
    return wf_mul(ARRAY(context, WF_F32, WF_SHAPE(3), 1, 2, 3), wf_real(2));
}

static void skip_on_the_interpreter(void)
{
    if (harness_device_is("interp")) {
        print_message("the interpreter has no kernels\n");
        skip();
    }
}

static void a_released_buffer_is_used_again(void **state)
{
    wf_context *context = *state;
    static const size_t sizes[] = {0, 100, 70000, 3 * (size_t)MEBIBYTE + 1};
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            buffer *made = NULL;
            assert_ok(buffer_create(context->device, sizes[i], &made));
            assert_int_equal(wf_count(context, WF_COUNT_LIVE_BYTES), sizes[i]);
            if (device_shares_host_memory(context->device))
                assert_int_equal((uintptr_t)made->memory % BUFFER_ALIGNMENT, 0);
            buffer_release(made);
        }
    }
    assert_int_equal(wf_count(context, WF_COUNT_ALLOCATIONS), COUNT_OF(sizes));
    assert_int_equal(wf_count(context, WF_COUNT_PEAK_BYTES), 3 * MEBIBYTE + 1);
}

static void a_refused_allocation_leaves_no_trace(void **state)
{
    wf_context *context = *state;
    buffer *first = NULL, *second = NULL;
    assert_fails(buffer_create(context->device, (size_t)1 << 50, &first), WF_ERROR_MEMORY,
                 "cannot allocate");
    assert_ok(wf_set(context, WF_OPT_MEMORY_LIMIT, MEBIBYTE));
    assert_ok(buffer_create(context->device, MEBIBYTE, &first));
    assert_fails(buffer_create(context->device, 1, &second), WF_ERROR_MEMORY, "memory limit");
    buffer_release(first);
    assert_int_equal(wf_count(context, WF_COUNT_LIVE_BYTES), 0);
    assert_int_equal(wf_count(context, WF_COUNT_PEAK_BYTES), MEBIBYTE);
}

static void an_array_knows_its_device(void **state)
{
    wf_context *context = *state;
    const wf_array array = doubled(context);
    assert_true(harness_device_is(wf_backend_name(wf_array_backend(array))));
    assert_int_equal(wf_array_device(array), wf_context_device(context));
    assert_contains(wf_context_name(context), harness_device());
    assert_int_equal(wf_array_backend(wf_real(1)), WF_NO_BACKEND);
    assert_contains(wf_last_error(), "weak scalar");
}

static void *read_doubled(void *context)
{
    float values[3] = {0};
    const bool right = wf_read(doubled(context), values, sizeof values) == WF_OK && values[2] == 6;
    return right ? context : NULL;
}

static void threads_with_small_stacks_build_a_kernel_once(void **state)
{
    skip_on_the_interpreter();
    wf_context *context = *state;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK_BYTES);
    pthread_t threads[THREADS];
    void *answers[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], &attributes, read_doubled, context), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], &answers[i]);
    pthread_attr_destroy(&attributes);
    for (int i = 0; i < THREADS; i++)
        assert_non_null(answers[i]);
    assert_int_equal(wf_count(context, WF_COUNT_COMPILES) + wf_count(context, WF_COUNT_DISK_HITS),
                     1);
}

static void the_profile_adds_up_each_kernel(void **state)
{
    skip_on_the_interpreter();
    wf_context *context = *state;
    assert_ok(WF_EVAL(doubled(context)));
    assert_int_equal(wf_profile_count(context), 0);
    assert_ok(wf_set(context, WF_OPT_PROFILE, 1));
    assert_ok(WF_EVAL(doubled(context)));
    assert_ok(WF_EVAL(wf_exp(doubled(context))));
    assert_ok(WF_EVAL(doubled(context)));
    assert_int_equal(wf_profile_count(context), 2);
    assert_int_equal(wf_profile_get(context, 0, WF_PROFILE_LAUNCHES), 2);
    assert_int_equal(wf_profile_get(context, 0, WF_PROFILE_BYTES), 2 * 24);
    assert_true(wf_profile_get(context, 0, WF_PROFILE_NANOSECONDS) >= 0);
    assert_contains(wf_profile_formula(context, 1), "exp");
    assert_null(wf_profile_formula(context, 2));
    assert_ok(wf_profile_clear(context));
    assert_int_equal(wf_profile_count(context), 0);
}

static void the_dump_holds_each_kernel(void **state)
{
    skip_on_the_interpreter();
    setenv("WEFT_DUMP", harness_scratch_path("dump"), 1);
    const wf_status status = WF_EVAL(doubled(*state));
    unsetenv("WEFT_DUMP");
    assert_ok(status);
    glob_t found;
    assert_int_equal(glob(harness_scratch_path("dump/kernel-*"), 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    globfree(&found);
}

static wf_status sum_a_million(wf_context *context, int64_t *total)
{
    const wf_array numbers = wf_arange(context, WF_I64, wf_int(0), wf_int(1000000), wf_int(1));
    return wf_read_int(WF_EXPR("sum(numbers)", numbers), total);
}

static void a_forked_child_computes_on_a_cpu_and_is_refused_a_gpu(void **state)
{
    wf_context *context = *state;
    int64_t total = 0;
    assert_ok(sum_a_million(context, &total));
    const pid_t child = fork();
    if (child == 0) {
        total = 0;
        const wf_status status = sum_a_million(context, &total);
        const bool right = device_shares_host_memory(context->device)
                               ? total == 499999500000 && read_doubled(context)
                               : status == WF_ERROR_DEVICE && !wf_open(harness_device());
        wf_close(context);
        _exit(!right);
    }
    child_assert_success(child);
}

static void leave_work_queued(void)
{
    static wf_context *volatile context;
    context = wf_open(harness_device());
    assert_ok(WF_EVAL(wf_sin(wf_linspace(context, WF_F32, 0, 1, MEBIBYTE, true))));
}

static void float32_needs_no_float64(void **state)
{
    skip_on_the_interpreter();
    wf_context *context = *state;
    context->device->link.capabilities.features &= ~(uint32_t)TARGET_FLOAT64;
    const wf_array x = ARRAY(context, WF_F32, WF_SHAPE(2), 2, 4);
    assert_fails(WF_EVAL(wf_astype(x, WF_F64)), WF_ERROR_UNAVAILABLE, "no float64");
    assert_values(WF_EXPR("x * 0.5", x), WF_F32, WF_SHAPE(2), 1, 2);
    assert_values(WF_EXPR("x = variable(x); grad(x[zeros(99, i32)], x, 1)", x), WF_F32, WF_SHAPE(2),
                  99, 0);
}

static void only_a_64_bit_scatter_needs_64_bit_atomics(void **state)
{
    skip_on_the_interpreter();
    wf_context *context = *state;
    context->device->link.capabilities.features |= TARGET_NO_ATOMICS_64;
    const wf_array i = ARRAY(context, WF_I64, WF_SHAPE(3), 2, 0, 2);
    assert_values(WF_EXPR("bincount(i)", i), WF_I64, WF_SHAPE(3), 1, 0, 2);
    assert_values(WF_EXPR("scatter(i, i, i + 5)", i), WF_I64, WF_SHAPE(3), 5, 0, 7);
    assert_values(WF_EXPR("scatter(f32(i), zeros(99, i32), 1, mode='add')", i), WF_F32, WF_SHAPE(3),
                  101, 0, 2);
    assert_fails(WF_EVAL(WF_EXPR("scatter(i, i, i, mode='max')", i)), WF_ERROR_UNAVAILABLE,
                 "no 64-bit atomics, which a scatter into int64 needs");
    assert_fails(WF_EVAL(WF_EXPR("bincount(i, float64(i))", i)), WF_ERROR_UNAVAILABLE,
                 "no 64-bit atomics");
}

static void leaving_main_with_work_queued_exits_cleanly(void **state)
{
    (void)state;
    assert_scenario(leave_work_queued, "WEFT_CACHE_DIR=off");
}

int main(int count, char **arguments)
{
    const scenario scenarios[] = {SCENARIO(leave_work_queued)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(a_released_buffer_is_used_again),
        DEVICE_TEST(a_refused_allocation_leaves_no_trace),
        DEVICE_TEST(an_array_knows_its_device),
        DEVICE_TEST(threads_with_small_stacks_build_a_kernel_once),
        DEVICE_TEST(the_profile_adds_up_each_kernel),
        DEVICE_TEST(float32_needs_no_float64),
        DEVICE_TEST(only_a_64_bit_scatter_needs_64_bit_atomics),
        DEVICE_TEST(the_dump_holds_each_kernel),
        DEVICE_TEST(a_forked_child_computes_on_a_cpu_and_is_refused_a_gpu),
        DEVICE_TEST(leaving_main_with_work_queued_exits_cleanly)};
    return RUN_SUITE(tests);
}
