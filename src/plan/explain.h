#ifndef WEFT_SRC_PLAN_EXPLAIN_H
#define WEFT_SRC_PLAN_EXPLAIN_H

#include "src/plan/plan.h"
#include "support/text.h"

/* Where a value was stored. Kernels count from 1, so 0 stands for data that was there before. */
typedef struct producer {
    int32_t kernel, output;
} producer;

/* Describes the plans of a trace's segments, one after another, for WF_AS_PLAN. */
typedef struct explanation {
    producer *producers; /* for each item of the whole trace */
    int32_t kernel_count;
    bool is_for_block; /* the trace's roots are not results, but what a loop or the caller needs */
    text remarks, kernels;
} explanation;

/* An explanation starts as all zero, and may go on through several traces. */
wf_status explain_begin_trace(explanation *so_far, const trace *whole);
void explain_free(explanation *ended);

wf_status explain_segment(explanation *so_far, const trace *segment, const plan *chosen);
void explain_finish(const explanation *whole, text *out);

#endif
