/* The benchmark workloads are right, and fuse. */
#include "benchmarks/workloads.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>

enum { ODD_SCALE = 59 };

static void build(const workload *chosen, wf_context *context, int64_t scale, wf_array *results)
{
    wf_array inputs[WORKLOAD_MOST_INPUTS];
    assert_non_null(chosen);
    assert_ok(workload_make_inputs(chosen, context, scale, inputs));
    assert_ok(workload_build(chosen, inputs, results));
}

/* Terms cancel, so an error is measured against the result's largest element. */
static void assert_near(const char *name, wf_array result, wf_array expected, double tolerance)
{
    assert_layout(result, wf_dtype_of(expected) == WF_I64 ? WF_I64 : workload_find(name)->dtype,
                  wf_shape_of(expected));
    long double *actual = read_values(result), *wanted = read_values(expected), largest = 0;
    const int64_t count = wf_size(expected);
    for (int64_t at = 0; at < count; at++)
        largest = fmaxl(largest, fabsl(wanted[at]));
    assert_true(largest > 0 && isfinite(largest));
    for (int64_t at = 0; at < count; at++)
        if (!(fabsl(actual[at] - wanted[at]) <= tolerance * largest))
            fail_msg("%s: element %lld is %.9Lg, not %.9Lg", name, (long long)at, actual[at],
                     wanted[at]);
    free(actual);
    free(wanted);
}

static void each_matches_the_interpreter_in_float64(void **state)
{
    wf_context *interpreter = wf_open("interp");
    for (const workload *chosen = workloads; chosen < workloads + WORKLOAD_COUNT; chosen++) {
        wf_array inputs[WORKLOAD_MOST_INPUTS], results[WORKLOAD_MOST_RESULTS],
            expected[WORKLOAD_MOST_RESULTS];
        assert_ok(workload_make_inputs(chosen, interpreter, ODD_SCALE, inputs));
        for (size_t at = 0; at < workload_input_count(chosen); at++)
            inputs[at] = wf_astype(inputs[at], WF_F64);
        assert_ok(workload_build(chosen, inputs, expected));
        build(chosen, *state, ODD_SCALE, results);
        assert_ok(wf_eval(workload_result_count(chosen), results));
        for (size_t at = 0; at < workload_result_count(chosen); at++)
            assert_near(chosen->name, results[at], expected[at],
                        chosen->dtype == WF_F64 ? 1e-14 : 2e-6);
    }
    wf_close(interpreter);
}

static int64_t launches_of(const char *name, wf_context *context, int64_t scale)
{
    wf_array results[WORKLOAD_MOST_RESULTS];
    build(workload_find(name), context, scale, results);
    const int64_t earlier = wf_count(context, WF_COUNT_LAUNCHES);
    assert_ok(wf_eval(workload_result_count(workload_find(name)), results));
    return wf_count(context, WF_COUNT_LAUNCHES) - earlier;
}

static void one_pass_workloads_take_one_launch(void **state)
{
    static const char *const names[] = {"triad",         "chain",  "black_scholes",
                                        "haversine",     "adam",   "bias_gelu",
                                        "transpose_add", "jacobi", "nbody"};
    for (size_t at = 0; at < COUNT_OF(names); at++) {
        const int64_t launches = launches_of(names[at], *state, 513);
        if (launches != 1)
            fail_msg("%s takes %lld launches", names[at], (long long)launches);
    }
    assert_in_range(launches_of("squared_error", *state, 513), 1, 2);
}

static void nbody_stores_no_square_array(void **state)
{
    const int64_t scale = 1024, bodies = 2 * scale;
    assert_true(launches_of("nbody", *state, scale) > 0);
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 1, bodies * bodies / 4);
}

/* Partial results are all that may be stored, and all that a second kernel may read. */
static void each_reads_its_inputs_once_and_stores_nothing_large(void **state)
{
    (void)state;
    for (size_t at = 0; at < WORKLOAD_COUNT; at++) {
        wf_context *context = wf_open(harness_device());
        wf_array results[WORKLOAD_MOST_RESULTS];
        build(&workloads[at], context, 1024, results);
        const int64_t earlier = wf_count(context, WF_COUNT_LAUNCHES);
        assert_ok(wf_set(context, WF_OPT_PROFILE, 1));
        assert_ok(wf_eval(workload_result_count(&workloads[at]), results));
        const int64_t compulsory = wf_count(context, WF_COUNT_LIVE_BYTES);
        int64_t moved = 0;
        for (int64_t row = 0; row < wf_profile_count(context); row++)
            moved += wf_profile_get(context, row, WF_PROFILE_BYTES);
        assert_in_range(wf_count(context, WF_COUNT_LAUNCHES) - earlier, 1, 2);
        assert_in_range(moved, compulsory, compulsory + compulsory / 10);
        assert_in_range(wf_count(context, WF_COUNT_PEAK_BYTES), compulsory,
                        compulsory + compulsory / 20);
        wf_close(context);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(each_matches_the_interpreter_in_float64),
        /* The rest are about plans, which the interpreter does not make. */
        DEVICE_TEST(each_reads_its_inputs_once_and_stores_nothing_large),
        DEVICE_TEST(one_pass_workloads_take_one_launch),
        DEVICE_TEST(nbody_stores_no_square_array),
    };
    return harness_run(tests, harness_device_is("interp") ? 1 : COUNT_OF(tests));
}
