#include "tests/support/complex_checks.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EPSILONS = 16, OPENCL_STRIDE = 6 };

long double complex_distance(wf_array actual, wf_array expected)
{
    assert_ok(WF_EVAL(actual));
    const wf_dtype dtype = wf_dtype_of(expected);
    bool is_alike = wf_dtype_of(actual) == dtype && wf_rank(actual) == wf_rank(expected);
    for (int axis = 0; is_alike && axis < wf_rank(expected); axis++)
        is_alike = wf_extent(actual, axis) == wf_extent(expected, axis);
    if (!is_alike)
        return INFINITY;
    wf_context *host = wf_open("interp");
    const wf_array both[] = {wf_copy_to(host, actual), wf_copy_to(host, expected)};
    long double error = 0, largest = FLT_MIN;
    for (int part = 0; part < 2; part++) {
        long double *ours = read_values((part ? wf_imag_part : wf_real_part)(both[0]));
        long double *theirs = read_values((part ? wf_imag_part : wf_real_part)(both[1]));
        for (int64_t at = 0; at < wf_size(expected); at++) {
            error = isnan(ours[at]) ? INFINITY : fmaxl(error, fabsl(ours[at] - theirs[at]));
            largest = fmaxl(largest, fabsl(theirs[at]));
        }
        free(ours);
        free(theirs);
    }
    wf_close(host);
    return error / largest / (dtype == WF_F32 || dtype == WF_C64 ? FLT_EPSILON : DBL_EPSILON);
}

void complex_check_answers(wf_context *context, const char *group)
{
    const size_t stride = harness_compiles_slowly() && !harness_is_exhaustive() ? OPENCL_STRIDE : 1;
    wf_context *host = wf_open("interp");
    FILE *file = fopen("data/complex.txt", "r");
    assert_non_null(file);
    char *line = NULL;
    size_t room = 0, seen = 0, failures = 0;
    while (getline(&line, &room, file) > 0) {
        char *answer = line;
        const char *kind = strsep(&answer, "\t"), *formula = strsep(&answer, "\t");
        if (strcmp(kind, group) != 0 || seen++ % stride != 0)
            continue;
        const wf_scope scope = wf_scope_begin();
        const wf_array result = WF_EXPR_IN(context, formula);
        const bool failed = wf_check(result) != WF_OK;
        if (failed || complex_distance(result, WF_EXPR_IN(host, answer)) > MOST_EPSILONS) {
            print_error("%s: %s\n", formula, failed ? wf_last_error() : "not NumPy's answer");
            failures++;
        }
        wf_scope_end(scope);
    }
    free(line);
    fclose(file);
    wf_close(host);
    assert_true(seen > 0);
    assert_int_equal(failures, 0);
}

void complex_check_gradient(wf_context *context, const char *formula)
{
    static const char *const start = "sin(arange(6) + 1.0) + 1j * cos(arange(6) * 2.0)";
    const double step = 1e-6;
    wf_context *host = wf_open("interp");
    double slopes[12];
    for (int at = 0; at < 12; at++) {
        double ends[2];
        for (int side = 0; side < 2; side++) {
            double moved[12] = {0};
            moved[at] = side ? step : -step;
            const wf_array z =
                wf_add(WF_EXPR_IN(host, start), wf_from_host(host, WF_C128, WF_SHAPE(6), moved));
            assert_ok(wf_read_real(WF_EXPR(formula, z), &ends[side]));
        }
        slopes[at] = (ends[1] - ends[0]) / (2 * step);
    }
    const wf_array z = wf_variable(WF_EXPR_IN(context, start));
    wf_array gradient;
    assert_ok(wf_grad(&gradient, WF_EXPR(formula, z), 1, &z));
    if (complex_distance(gradient, wf_from_host(host, WF_C128, WF_SHAPE(6), slopes)) >
        1e-7 / DBL_EPSILON)
        fail_msg("the gradient of %s is not its slope", formula);
    wf_close(host);
}
