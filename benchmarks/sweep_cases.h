/* The memory-bound formulas in which the sweep looks for cliffs. */
#ifndef WEFT_BENCHMARKS_SWEEP_CASES_H
#define WEFT_BENCHMARKS_SWEEP_CASES_H

#include <weft/weft.h>

typedef struct sweep_case {
    const char *group;
    const char *formula; /* of one result; reads all of x, or as good as all, and may read y */
    int input_count;     /* x and y have the same type and shape */
    wf_dtype dtype;
    wf_shape shape;
} sweep_case;

typedef void sweep_visitor(const sweep_case *each, void *user);

/* Visits every case. An input has about `bytes`, except in the group that varies the size. */
void sweep_cases_visit(int64_t bytes, sweep_visitor *visit, void *user);

#endif
