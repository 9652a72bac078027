/* Seeded random graphs over every operation, type and view, built alike on three contexts.
 *
 * All three must agree to the bit. Where a device may round differently from the interpreter, as
 * in a library function, the builder holds that one step to its bound and then gives the
 * interpreter the device's values, so that no difference is carried further. */
#ifndef WEFT_TESTS_SUPPORT_RANDOM_GRAPH_H
#define WEFT_TESTS_SUPPORT_RANDOM_GRAPH_H

#include <weft/weft.h>

enum { REFERENCE, FUSED, UNFUSED, COPIES, MOST_STEPS = 64 };

typedef struct triplet {
    wf_array on[COPIES];
} triplet;

typedef struct random_graph {
    wf_context *contexts[COPIES];
    uint64_t random;
    int64_t most_elements;
    double library_ulps; /* how far the device's maths functions may be from the interpreter's */
    int padding;       /* operations that change nothing, after each step, to make the graph long */
    bool has_variable; /* the first value is a variable, if it is float */
    /* The FUSED copy of the first value is a placeholder, and `argument` is what it stands for. */
    bool has_placeholder;
    wf_array argument;
    int count;
    triplet values[2 * MOST_STEPS];
} random_graph;

/* Replaces the values with new temporaries; the last ones depend on the most. */
void random_graph_build(random_graph *graph, uint64_t seed, int steps);

#endif
