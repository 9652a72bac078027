/* The benchmark workloads are right, and fuse. */
#include "tests/support/harness.h"
#include "tests/support/workload_checks.h"

static void each_matches_the_interpreter_in_float64(void **state)
{
    assert_workloads_match_float64(*state);
}

static int64_t launches_of(const char *name, wf_context *context, int64_t scale)
{
    wf_array results[WORKLOAD_MOST_RESULTS];
    build_workload(workload_find(name), context, scale, results);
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
        build_workload(&workloads[at], context, 1024, results);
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
