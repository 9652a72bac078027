/* Sums over runs of terms, on a device. */
#ifndef WEFT_JIT_SEGMENTS_H
#define WEFT_JIT_SEGMENTS_H

#include "jit/device.h"

/* Segment i is the terms from offsets[i] up to offsets[i + 1], each clipped to the terms. Term k is
 * row k of the values, or if they are weighted, weights[k] times row indices[k], as wf_take reads.
 */
typedef struct segments_job {
    wf_dtype dtype;      /* float32, float64, or an integer of 64 bits */
    wf_dtype index_type; /* of the offsets and the indices: int32 or int64 */
    bool is_weighted;
    int64_t rows, columns, terms, segments;
    void *values, *offsets, *weights, *indices, *result, *workspace;
} segments_job;

static inline int64_t segments_index_at(const segments_job *job, const void *indices, int64_t at)
{
    return job->index_type == WF_I32 ? ((const int32_t *)indices)[at]
                                     : ((const int64_t *)indices)[at];
}

static inline int64_t segments_offset(const segments_job *job, int64_t segment)
{
    const int64_t offset = segments_index_at(job, job->offsets, segment);
    return offset < 0 ? 0 : offset > job->terms ? job->terms : offset;
}

static inline int64_t segments_row(const segments_job *job, int64_t term)
{
    const int64_t index = job->is_weighted ? segments_index_at(job, job->indices, term) : term;
    if (__builtin_expect((uint64_t)index < (uint64_t)job->rows, true))
        return index;
    return index > 0 ? job->rows - 1 : index < -job->rows ? 0 : index + job->rows;
}

void cpu_sum_segments(device *owner, const segments_job *job);

size_t gpu_segments_workspace(const device *owner, const segments_job *job);
wf_status gpu_sum_segments(device *owner, const segments_job *job);

#endif
