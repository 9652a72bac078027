/* The workloads as OpenMP loops, written by hand. The library is built with -ffast-math, which may
 * flush subnormals throughout the process that loads it. */
#ifndef WEFT_BENCHMARKS_HAND_FUSED_H
#define WEFT_BENCHMARKS_HAND_FUSED_H

#include <stdbool.h>
#include <stddef.h>

/* Arrays are row-major, aligned to a cache line, and do not overlap. */
typedef struct job {
    const void *inputs[4];
    void *outputs[3];
    size_t rows, columns; /* of the first input; a vector is one column */
    int threads;
    bool streaming; /* whether stores go around the cache */
} job;

typedef void hand_fused_kernel(const job *work);

hand_fused_kernel hand_fused_triad, hand_fused_chain, hand_fused_black_scholes,
    hand_fused_haversine, hand_fused_adam, hand_fused_bias_gelu, hand_fused_squared_error,
    hand_fused_softmax, hand_fused_layer_norm, hand_fused_column_stats, hand_fused_jacobi,
    hand_fused_transpose_add, hand_fused_nbody, hand_fused_nearest_centre;

/* The least work per byte, for the floor. */
hand_fused_kernel hand_fused_copy, hand_fused_add, hand_fused_read;

/* False if the compiler had no OpenMP run time, so that every loop has one thread. */
bool hand_fused_is_parallel(void);

#endif
