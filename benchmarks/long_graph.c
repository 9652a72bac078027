/* long_graph DEVICE NODES
 *
 * The host's time and memory per node, to build a chain of operations on a few elements and read
 * its end. The first pass compiles, and the others give the time. Prints a line of JSON. */
#include "measure.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 16, SAMPLES = 3, MOST_NODES = 1 << 24 };

typedef struct pass {
    double seconds, bytes;
} pass;

static double heap_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static pass run_pass(wf_context *context, int64_t nodes)
{
    double values[LENGTH];
    for (int at = 0; at < LENGTH; at++)
        values[at] = at;
    const double start = seconds_now();
    const wf_scope scope = wf_scope_begin();
    const wf_array step = wf_from_host(context, WF_F64, WF_SHAPE(LENGTH), values);
    wf_array total = step;
    for (int64_t node = 0; node < nodes; node++)
        total = wf_add(total, step);
    require(wf_read(total, values, sizeof values));
    const double pause = seconds_now(), bytes = heap_bytes(), resume = seconds_now();
    require(wf_scope_end(scope));
    const pass result = {pause - start + seconds_now() - resume, bytes};
    for (int at = 0; at < LENGTH; at++)
        require_that(values[at] == (double)(at * (nodes + 1)), "the result is wrong");
    return result;
}

int main(int argc, char **argv)
{
    require_that(argc == 3, "usage: long_graph DEVICE NODES");
    const int64_t nodes = require_count(argv[2], MOST_NODES);
    wf_context *context = wf_open(argv[1]);
    require_that(context, wf_last_error());
    const pass empty = run_pass(context, 1), first = run_pass(context, nodes);
    double samples[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++)
        samples[sample] = run_pass(context, nodes).seconds;
    printf("{\"part\": \"nodes\", \"case\": \"%lld\", \"seconds\": %g, \"first_seconds\": %g, "
           "\"heap_bytes\": %g}\n",
           (long long)nodes, median(samples, SAMPLES), first.seconds, first.bytes - empty.bytes);
    wf_close(context);
    return EXIT_SUCCESS;
}
