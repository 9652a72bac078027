/* Sorting rows on a device. Elements of 4 or 8 bytes are sorted as unsigned keys of that size. */
#ifndef WEFT_JIT_SORT_H
#define WEFT_JIT_SORT_H

#include "jit/device.h"

/* To make a key: xor the bits with `flip`; if the top bit is then set, xor with `magnitude`; add
 * `bias`. For floats that sum wraps the negative NaNs round to the top, after the positive ones.
 * Where positions are wanted, the zeros share one key, and so do the NaNs, which are the elements
 * whose `magnitude` bits exceed `infinity`. For integers `magnitude` is 0. */
typedef struct sort_coding {
    uint64_t flip, magnitude, bias, infinity;
} sort_coding;

typedef struct sort_job {
    int64_t rows, length;
    int key_bytes;
    bool gives_positions; /* as int64, in place of the elements; equal keys keep their order */
    sort_coding coding;
    void *source, *result, *workspace;
} sort_job;

/* A radix sort, on the device's threads. */
size_t cpu_sort_workspace(const sort_job *job);
void cpu_sort(device *owner, const sort_job *job);

/* A merge sort. */
size_t gpu_sort_workspace(const device *owner, const sort_job *job);
wf_status gpu_sort(device *owner, const sort_job *job);

#endif
