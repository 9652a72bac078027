/* Times a formula fused, unfused and as a compiled function. A run builds the graph and evaluates
 * it, or calls the function, and then waits. */
#include "commands.h"
#include "compiled_call.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FEWEST_RUNS = 5, MOST_RUNS = 1000, ENOUGH_MILLISECONDS = 500 };

/* Calls are timed in batches this long, since one may be quicker than reading the clock. */
static const double batch_milliseconds = 0.02;

typedef struct timing {
    double first, median; /* milliseconds; the first run includes compiling */
    long long kernels;
} timing;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static outcome time_calls(const session *current, const compiled_call *call, int count,
                          double *milliseconds)
{
    wf_status status = WF_OK;
    const double start = now();
    for (int at = 0; status == WF_OK && at < count; at++)
        if ((status = compiled_call_run(call)) == WF_OK)
            status = wf_sync(current->context);
    *milliseconds = (now() - start) / count;
    return report_status(status);
}

/* `call` is NULL for the plain formula. */
static outcome time_once(session *current, const compiled_call *call, int batch,
                         double *milliseconds)
{
    if (call)
        return time_calls(current, call, batch, milliseconds);
    const double start = now();
    const wf_scope scope = wf_scope_begin();
    outcome ran = session_build(current);
    if (ran == SUCCEEDED)
        ran = run_evaluate(current);
    wf_scope_end(scope);
    *milliseconds = now() - start;
    return ran;
}

static int compare_times(const void *first, const void *second)
{
    const double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

static outcome measure(session *current, const compiled_call *call, timing *measured)
{
    const int64_t earlier = wf_count(current->context, WF_COUNT_LAUNCHES);
    REQUIRE(time_once(current, call, 1, &measured->first));
    measured->kernels = wf_count(current->context, WF_COUNT_LAUNCHES) - earlier;

    double times[MOST_RUNS], total = 0;
    size_t runs = 0;
    int batch = 1;
    for (; runs < FEWEST_RUNS || (runs < MOST_RUNS && total < ENOUGH_MILLISECONDS); runs++) {
        REQUIRE(time_once(current, call, batch, &times[runs]));
        total += times[runs] * batch;
        if (call && times[runs] * batch < batch_milliseconds)
            batch *= 2;
    }
    qsort(times, runs, sizeof *times, compare_times);
    measured->median = times[runs / 2];
    return SUCCEEDED;
}

/* A formula that cannot be a function is no failure, and is left with no time. */
static outcome measure_compiled(session *current, timing *measured)
{
    compiled_call call;
    const double start = now();
    const wf_status status = compiled_call_open(&call, current);
    const double opening = now() - start;
    if (status != WF_OK)
        report_line("no compiled function is timed: %s", wf_last_error());
    const outcome result = status == WF_OK ? measure(current, &call, measured) : SUCCEEDED;
    measured->first += opening;
    compiled_call_close(&call);
    return result;
}

static double bytes_of(const wf_array *arrays, size_t count)
{
    double bytes = 0;
    for (size_t at = 0; at < count; at++)
        bytes += wf_is_weak(arrays[at]) ? 0 : (double)wf_bytes(arrays[at]);
    return bytes;
}

static outcome count_bytes(session *current, double *bytes)
{
    const wf_scope scope = wf_scope_begin();
    const outcome built = session_build(current);
    *bytes = bytes_of(current->inputs, current->given->input_count) +
             bytes_of(current->results, current->result_count);
    wf_scope_end(scope);
    return built;
}

static void print_json(const char *name, timing measured, double bytes)
{
    printf("\"%s\": {\"ms\": %.6g, \"kernels\": %lld, \"gb_per_s\": %.6g, \"first_ms\": %.6g}, ",
           name, measured.median, measured.kernels, bytes / measured.median / 1e6, measured.first);
}

static void print_row(const char *name, timing measured, double bytes)
{
    printf("%-8s %10.6f %8lld %8.1f %10.1f\n", name, measured.median, measured.kernels,
           bytes / measured.median / 1e6, measured.first);
}

outcome command_bench(session *current)
{
    timing fused, unfused, compiled = {0};
    double bytes;
    REQUIRE(session_open(current, current->given->device));
    REQUIRE(session_load(current, false, input_load));
    REQUIRE(count_bytes(current, &bytes));
    REQUIRE(measure(current, NULL, &fused));
    REQUIRE(measure_compiled(current, &compiled));
    REQUIRE(report_status(wf_set(current->context, WF_OPT_FUSION, false)));
    REQUIRE(measure(current, NULL, &unfused));

    const char *device = wf_context_name(current->context);
    if (current->given->json) {
        printf("{\"device\": \"%s\", \"bytes\": %.0f, ", device, bytes);
        print_json("fused", fused, bytes);
        print_json("unfused", unfused, bytes);
        if (compiled.median > 0)
            print_json("compiled", compiled, bytes);
        printf("\"speedup\": %.6g}\n", unfused.median / fused.median);
    } else {
        printf("%-8s %10s %8s %8s %10s\n", device, "median ms", "kernels", "GB/s", "first ms");
        print_row("fused", fused, bytes);
        print_row("unfused", unfused, bytes);
        if (compiled.median > 0)
            print_row("compiled", compiled, bytes);
        printf("speedup  %9.2fx\n", unfused.median / fused.median);
    }
    return SUCCEEDED;
}
