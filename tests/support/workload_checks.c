#include "tests/support/workload_checks.h"

#include "tests/support/assertions.h"

#include <math.h>
#include <stdlib.h>

enum { ODD_SCALE = 59 };

void build_workload(const workload *chosen, wf_context *context, int64_t scale, wf_array *results)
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

void assert_workloads_match_float64(wf_context *context)
{
    wf_context *interpreter = wf_open("interp");
    for (const workload *chosen = workloads; chosen < workloads + WORKLOAD_COUNT; chosen++) {
        wf_array inputs[WORKLOAD_MOST_INPUTS], results[WORKLOAD_MOST_RESULTS],
            expected[WORKLOAD_MOST_RESULTS];
        assert_ok(workload_make_inputs(chosen, interpreter, ODD_SCALE, inputs));
        for (size_t at = 0; at < workload_input_count(chosen); at++)
            inputs[at] = wf_astype(inputs[at], WF_F64);
        assert_ok(workload_build(chosen, inputs, expected));
        build_workload(chosen, context, ODD_SCALE, results);
        assert_ok(wf_eval(workload_result_count(chosen), results));
        for (size_t at = 0; at < workload_result_count(chosen); at++)
            assert_near(chosen->name, results[at], expected[at],
                        chosen->dtype == WF_F64 ? 1e-14 : 2e-6);
    }
    wf_close(interpreter);
}
