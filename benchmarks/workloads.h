/* The fourteen benchmark workloads. */
#ifndef WEFT_BENCHMARKS_WORKLOADS_H
#define WEFT_BENCHMARKS_WORKLOADS_H

#include <weft/weft.h>

enum { WORKLOAD_COUNT = 14, WORKLOAD_MOST_INPUTS = 4, WORKLOAD_MOST_RESULTS = 3 };

/* At scale n an extent is n to the `power`, times `times`, over `over`, and at least 1. */
typedef struct workload_extent {
    int power, times, over;
} workload_extent;

typedef struct workload_input {
    const char *name;
    workload_extent extents[2]; /* all zero for an axis that is not there */
} workload_input;

typedef struct workload {
    const char *name, *formula;
    wf_dtype dtype;
    double low, high; /* inputs are drawn uniformly from this range */
    workload_input inputs[WORKLOAD_MOST_INPUTS];
} workload;

extern const workload workloads[WORKLOAD_COUNT];

/* NULL if there is none. */
const workload *workload_find(const char *name);
size_t workload_input_count(const workload *chosen);
size_t workload_result_count(const workload *chosen);

/* Seeded random inputs, the same on every device. The figures in the docs use a scale of 4096 on
 * CPUs and 8192 on GPUs. */
wf_status workload_make_inputs(const workload *chosen, wf_context *context, int64_t scale,
                               wf_array inputs[WORKLOAD_MOST_INPUTS]);

/* Builds the results, and evaluates nothing. */
wf_status workload_build(const workload *chosen, const wf_array inputs[WORKLOAD_MOST_INPUTS],
                         wf_array results[WORKLOAD_MOST_RESULTS]);

#endif
