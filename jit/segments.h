/* Sums over runs of a matrix's rows, on a device. */
#ifndef WEFT_JIT_SEGMENTS_H
#define WEFT_JIT_SEGMENTS_H

#include "jit/device.h"

/* Segment i is the rows from offsets[i] up to offsets[i + 1], each clipped to the matrix. */
typedef struct segments_job {
    wf_dtype dtype;       /* float32, float64, or an integer of 64 bits */
    wf_dtype offset_type; /* int32 or int64 */
    int64_t rows, columns, segments;
    void *values, *offsets, *result, *workspace;
} segments_job;

void cpu_sum_segments(device *owner, const segments_job *job);

size_t gpu_segments_workspace(const segments_job *job);
wf_status gpu_sum_segments(device *owner, const segments_job *job);

#endif
