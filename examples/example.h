/* What the examples share: a size from the command line, and a report of what a loop cost. */
#ifndef WEFT_EXAMPLES_EXAMPLE_H
#define WEFT_EXAMPLES_EXAMPLE_H

#include "setup.h"

#include <stdio.h>
#include <stdlib.h>

/* The first argument, if there is one. */
static inline int64_t example_size(int argc, char **argv, int64_t otherwise)
{
    if (argc < 2)
        return otherwise;
    char *end;
    const long long size = strtoll(argv[1], &end, 10);
    if (*end || size < 10) {
        fprintf(stderr, "%s: the size must be a whole number from 10 up, not '%s'\n", argv[0],
                argv[1]);
        exit(2);
    }
    return size;
}

typedef struct example_costs {
    int64_t kernels, allocations;
} example_costs;

static inline example_costs example_costs_now(wf_context *context)
{
    return (example_costs){wf_count(context, WF_COUNT_COMPILES) +
                               wf_count(context, WF_COUNT_DISK_HITS),
                           wf_count(context, WF_COUNT_ALLOCATIONS)};
}

static example_costs example_warm_costs;

/* Marks the end of a loop's warm-up. */
static inline void example_is_warm(wf_context *context)
{
    example_warm_costs = example_costs_now(context);
}

static inline void example_print_peak(wf_context *context)
{
    printf("peak bytes: %lld\n", (long long)wf_count(context, WF_COUNT_PEAK_BYTES));
}

/* Marks the end of the loop, and prints what it has cost since then. */
static inline void example_print_costs(wf_context *context)
{
    const example_costs now = example_costs_now(context);
    printf("after warm-up: %lld compiles, %lld allocations\n",
           (long long)(now.kernels - example_warm_costs.kernels),
           (long long)(now.allocations - example_warm_costs.allocations));
    example_print_peak(context);
}

/* Reports a failure, closes the context, and gives the exit status. */
static inline int example_finish(wf_context *context, wf_status status)
{
    if (status != WF_OK)
        fprintf(stderr, "%s\n", wf_last_error());
    wf_close(context);
    return status == WF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
