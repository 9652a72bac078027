/* Choosing a device by timing. The timings last for a process, so each scenario has its own. */
#include "tests/device/child.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void choose(void)
{
    wf_context *context = wf_open("fastest");
    assert_non_null(context);
    const int64_t least = wf_device_timing(wf_context_backend(context), wf_context_device(context));
    assert_true(least > 0);
    for (unsigned bit = 1; wf_backend_name((wf_backend)bit); bit *= 2)
        for (int index = 0; index < wf_device_count((wf_backend)bit); index++)
            assert_true(wf_device_timing((wf_backend)bit, index) >= least);
    assert_int_equal(wf_count(context, WF_COUNT_LAUNCHES), 0);
    assert_values(wf_add(ARRAY(context, WF_F32, WF_SHAPE(2), 1, 2), wf_int(1)), WF_F32, WF_SHAPE(2),
                  2, 3);

    setenv("WEFT_DEVICE", "fastest", 1);
    assert_string_equal(wf_default_device(), wf_context_name(context));
    wf_context *again = wf_open(NULL);
    assert_string_equal(wf_context_name(again), wf_context_name(context));
    setenv("WEFT_DEVICE", "interp", 1);
    assert_ok(wf_set_default_device("fastest"));
    assert_string_equal(wf_default_device(), wf_context_name(context));
    assert_int_equal(wf_backend_mask() == WF_BACKEND_INTERP,
                     wf_context_backend(context) == WF_BACKEND_INTERP);
    wf_close(again);
    wf_close(context);
}

/* Two timings do not agree to the nanosecond, so an equal one was remembered. */
static void write_timing(void)
{
    FILE *file = fopen(getenv("WEFT_TEST_TIMING"), "we");
    assert_non_null(file);
    fprintf(file, "%" PRId64, wf_device_timing(WF_BACKEND_INTERP, 0));
    assert_int_equal(fclose(file), 0);
}

static int64_t time_in_child(const char *setting)
{
    char digits[32] = "";
    setenv("WEFT_TEST_TIMING", harness_scratch_path("timing"), 1);
    assert_scenario(write_timing, setting);
    FILE *file = fopen(harness_scratch_path("timing"), "re");
    assert_non_null(file);
    assert_non_null(fgets(digits, sizeof digits, file));
    fclose(file);
    const int64_t nanoseconds = strtoll(digits, NULL, 10);
    assert_true(nanoseconds > 0);
    return nanoseconds;
}

static void the_fastest_device_has_the_least_timing(void **state)
{
    (void)state;
    assert_scenario(choose, NULL);
}

static void timings_are_remembered_until_the_devices_change(void **state)
{
    (void)state;
    setenv("WEFT_CACHE_DIR", harness_scratch_path("cache"), 1);
    setenv("WEFT_CUDA_LIBRARY", "libabsent.so", 1);
    setenv("WEFT_OPENCL_LIBRARY", "libabsent.so", 1);
    setenv("WEFT_VULKAN_LIBRARY", "libabsent.so", 1);
    const char *alone = "WEFT_LLVM_LIBRARY=libabsent.so";
    const int64_t first = time_in_child(alone);
    assert_int_equal(time_in_child(alone), first);

    glob_t found;
    assert_int_equal(glob(harness_scratch_path("cache/*.weft"), 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    assert_int_equal(truncate(found.gl_pathv[0], 40), 0);
    globfree(&found);
    const int64_t second = time_in_child(alone);
    assert_int_not_equal(second, first);
    if (wf_device_count(WF_BACKEND_CPU) > 0)
        assert_int_not_equal(time_in_child(NULL), second);
    assert_int_equal(time_in_child(alone), second);
    assert_scenario(choose, "WEFT_CACHE_DIR=off");
}

static void a_missing_device_has_no_timing(void **state)
{
    (void)state;
    assert_int_equal(wf_device_timing(WF_BACKEND_INTERP, 1), -1);
    assert_contains(wf_last_error(), "no device interp:1");
    assert_int_equal(wf_device_timing((wf_backend)3, 0), -1);
    assert_contains(wf_last_error(), "not a wf_backend");
    assert_null(wf_open("fastest:0"));
    assert_contains(wf_last_error(), "unknown device");
}

int main(int count, char **arguments)
{
    const scenario scenarios[] = {SCENARIO(choose), SCENARIO(write_timing)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_device_has_the_least_timing),
        cmocka_unit_test(timings_are_remembered_until_the_devices_change),
        cmocka_unit_test(a_missing_device_has_no_timing)};
    return RUN_SUITE(tests);
}
