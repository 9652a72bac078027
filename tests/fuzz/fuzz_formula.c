/* Any text is a formula that gives arrays, or an error with a message. What it gives can be
 * planned, written as a kernel and evaluated. If it compiles, the function gives the same bits. */
#include "src/graph/array.h"
#include "support/error.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RESULTS = 4, MOST_TRIPS = 12, MOST_COMPARED_BYTES = 4096 };

/* A `for` may rightly take hours, so the linker sends each range here first. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
wf_array __real_loop_count_trips(wf_array start, wf_array stop, wf_array step);
wf_array __wrap_loop_count_trips(wf_array start, wf_array stop, wf_array step);

wf_array __wrap_loop_count_trips(wf_array start, wf_array stop, wf_array step)
{
    const wf_array trips = __real_loop_count_trips(start, stop, step);
    int64_t count;
    if (wf_read_int(trips, &count) == WF_OK && count > MOST_TRIPS)
        return array_error(error_set(WF_ERROR_LIMIT, "too many trips to fuzz"));
    return trips;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void compare_applied(wf_function *compiled, const wf_array *values, size_t count,
                            const wf_array *expected)
{
    static char first[MOST_COMPARED_BYTES], second[MOST_COMPARED_BYTES];
    wf_array results[MOST_RESULTS];
    require(wf_apply(compiled, results, values) == WF_OK);
    for (size_t at = 0; at < count; at++) {
        const size_t bytes = (size_t)wf_bytes(expected[at]);
        if (!wf_context_of(expected[at]) || bytes > sizeof first ||
            wf_read(expected[at], first, bytes) != WF_OK)
            continue;
        require(wf_dtype_of(results[at]) == wf_dtype_of(expected[at]));
        const wf_status status = wf_read(results[at], second, bytes);
        require(status == WF_ERROR_MEMORY ||
                (status == WF_OK && memcmp(first, second, bytes) == 0));
    }
}

static void evaluate(size_t count, const wf_array *results, wf_format format)
{
    for (size_t at = 0; at < count; at++) {
        require(wf_check(results[at]) == WF_OK);
        if (wf_is_weak(results[at]))
            continue;
        wf_status status;
        require(wf_inspect(format, 1, &results[at], &status)[0] != '\0' || status == WF_OK);
        status = WF_EVAL(results[at]);
        require(status == WF_OK || status == WF_ERROR_MEMORY || status == WF_ERROR_LIMIT);
    }
}

static void run(wf_context *context, const char *formula, wf_format format)
{
    static const float reals[] = {1, -2, 0.5F, 0, 3e38F, -0.0F, 7, 1e-40F, 4, 5, -6, 2};
    static const int64_t integers[] = {2, 0, -1, 1};
    static const bool truths[] = {true, false, true};
    static const char *const names[] = {"x", "i", "m", "v", "k", "n", "bad"};
    const wf_array x = wf_from_host(context, WF_F32, WF_SHAPE(3, 4), reals);
    const wf_array values[] = {x,
                               wf_from_host(context, WF_I64, WF_SHAPE(4), integers),
                               wf_from_host(context, WF_BOOL, WF_SHAPE(3), truths),
                               wf_variable(x),
                               wf_real(2.5),
                               wf_int(3),
                               wf_fail("bad")};
    const int64_t handles = wf_count(context, WF_COUNT_HANDLES);
    const int64_t parsed = wf_expr_result_count(formula);
    const size_t count = parsed >= 1 && parsed <= MOST_RESULTS ? (size_t)parsed : 1;
    wf_array results[MOST_RESULTS];
    const wf_status status =
        wf_exprs(context, results, count, formula, sizeof names / sizeof *names, names, values);
    if (status == WF_OK) {
        require(parsed == (int64_t)count);
        require(wf_count(context, WF_COUNT_HANDLES) <= handles + parsed);
        evaluate(count, results, format);
        /* All but `bad`. */
        wf_function *compiled =
            wf_compile(context, formula, sizeof names / sizeof *names - 1, names, values);
        if (compiled)
            compare_applied(compiled, values, count, results);
        wf_function_release(compiled);
    } else {
        require(wf_check(results[0]) == status && wf_last_error()[0] != '\0');
        require(wf_count(context, WF_COUNT_HANDLES) == handles);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *formula = strndup((const char *)data, size);
    wf_context *context = fuzz_interpreter();
    require(formula && wf_set(context, WF_OPT_MAX_TRIPS, MOST_TRIPS) == WF_OK);
    const wf_scope scope = wf_scope_begin();
    run(context, formula, (wf_format)(size % (WF_AS_DOT + 1)));
    require(wf_scope_end(scope) == WF_OK);
    fuzz_check_idle(context);
    free(formula);
    return 0;
}
