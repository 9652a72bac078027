/* Builds the benchmark's workloads, and checks their results. */
#ifndef WEFT_TESTS_SUPPORT_WORKLOAD_CHECKS_H
#define WEFT_TESTS_SUPPORT_WORKLOAD_CHECKS_H

#include "benchmarks/workloads.h"

void build_workload(const workload *chosen, wf_context *context, int64_t scale, wf_array *results);

/* Each workload, at an odd size, is near what the interpreter gives in float64. */
void assert_workloads_match_float64(wf_context *context);

#endif
