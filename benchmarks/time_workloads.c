/* time_workloads DEVICE SCALE [WORKLOAD]...
 *
 * Prints the first call, which compiles, and the median call with warm caches. A call builds the
 * graph and evaluates it. Each sample is a batch of calls with one wait at its end. */
#include "measure.h"
#include "workloads.h"

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 9, BATCH_MILLISECONDS = 20, MOST_SCALE = 1 << 20 };

typedef struct trial {
    const workload *chosen;
    wf_context *context;
    wf_array inputs[WORKLOAD_MOST_INPUTS];
} trial;

static double milliseconds_per_call(const trial *current, int calls)
{
    const size_t result_count = workload_result_count(current->chosen);
    const double start = seconds_now();
    for (int call = 0; call < calls; call++) {
        wf_array results[WORKLOAD_MOST_RESULTS];
        const wf_scope scope = wf_scope_begin();
        require(workload_build(current->chosen, current->inputs, results));
        require(wf_eval(result_count, results));
        require(wf_scope_end(scope));
    }
    require(wf_sync(current->context));
    return 1e3 * (seconds_now() - start) / calls;
}

static void time_workload(const workload *chosen, const char *device, int64_t scale)
{
    trial current = {.chosen = chosen, .context = wf_open(device)};
    require(workload_make_inputs(chosen, current.context, scale, current.inputs));
    const double first = milliseconds_per_call(&current, 1);
    const long long kernels = wf_count(current.context, WF_COUNT_LAUNCHES);
    const int calls = 1 + (int)(BATCH_MILLISECONDS / milliseconds_per_call(&current, 1));
    double samples[SAMPLES];
    for (int at = 0; at < SAMPLES; at++)
        samples[at] = milliseconds_per_call(&current, calls);
    printf("%-16s %10.4f %8lld %10.1f\n", chosen->name, median(samples, SAMPLES), kernels, first);
    fflush(stdout);
    wf_close(current.context);
}

int main(int argc, char **argv)
{
    char *end = NULL;
    const long long scale = argc > 2 ? strtoll(argv[2], &end, 10) : 0;
    if (scale < 1 || scale > MOST_SCALE || *end != '\0') {
        fputs("usage: time_workloads DEVICE SCALE [WORKLOAD]...\n", stderr);
        return 2;
    }
    printf("%-16s %10s %8s %10s\n", "workload", "median ms", "kernels", "first ms");
    for (int at = 0; at < (argc > 3 ? argc - 3 : WORKLOAD_COUNT); at++) {
        const workload *chosen = argc > 3 ? workload_find(argv[3 + at]) : &workloads[at];
        if (!chosen) {
            fprintf(stderr, "there is no workload '%s'\n", argv[3 + at]);
            return 2;
        }
        time_workload(chosen, argv[1], scale);
    }
    return EXIT_SUCCESS;
}
