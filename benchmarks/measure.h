/* What the benchmark programs share: a clock, samples, and stopping at the first failure. */
#ifndef WEFT_BENCHMARKS_MEASURE_H
#define WEFT_BENCHMARKS_MEASURE_H

#include <weft/weft.h>

/* Each prints the reason and exits. */
_Noreturn void stop(const char *reason);
void require(wf_status status);
static inline void require_that(bool holds, const char *reason)
{
    if (!holds)
        stop(reason);
}
/* A whole number from 1 to `most`. */
int64_t require_count(const char *text, int64_t most);

/* From a monotonic clock. */
double seconds_now(void);

/* Sorts the samples. */
double median(double *samples, size_t count);

/* The CPUs in this process's affinity mask. */
int processor_count(void);

#endif
