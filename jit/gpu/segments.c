/* A few neighbouring threads share each sum. A first launch totals every whole chunk of rows, and a
 * long segment adds those totals, so that it does not hold up the rest. The order is fixed. */
#include "jit/segments.h"

#include "jit/gpu/written.h"

#include <stdio.h>

enum { CHUNK = 256, MOST_LANE_BITS = 5, ROWS_PER_LANE = 4 };

// clang-format off
static const char *const source[] = {
    "#define ADD(array, from, to) \\",
    "    _Pragma(\"unroll 4\") for (i64 at = (from) + lane; at < (to); at += lanes) \\",
    "        sum += array[at * columns + column]",
    "#define CLIP(offset) (offset < 0 ? 0 : offset > rows ? rows : (i64)offset)",
    "KERNEL(GLOBAL const element *values, GLOBAL const offset_type *offsets, GLOBAL element *result,",
    "       GLOBAL element *totals, i64 rows, i64 width, i64 count, i64 lane_bits, i64 makes_totals)",
    "{",
    "    SHARED element sums[THREADS];",
    "    const int thread = THREAD, lanes = 1 << lane_bits, lane = thread & (lanes - 1);",
    "    const i64 columns = IS_LINE ? 1 : width, item = ((i64)BLOCK * THREADS + thread) >> lane_bits;",
    "    const i64 segment = item / columns, column = item - segment * columns;",
    "    element sum = 0;",
    "    if (segment < count) {",
    "        const i64 start = makes_totals ? segment * CHUNK : CLIP(offsets[segment]);",
    "        const i64 end = makes_totals ? start + CHUNK : CLIP(offsets[segment + 1]);",
    "        const i64 first = (start + CHUNK - 1) / CHUNK, last = end / CHUNK;",
    "        const bool is_long = !makes_totals && first < last;",
    "        ADD(values, start, is_long ? first * CHUNK : end);",
    "        if (is_long) {",
    "            ADD(totals, first, last);",
    "            ADD(values, last * CHUNK, end);",
    "        }",
    "    }",
    "    sums[thread] = sum;",
    "    BARRIER;",
    "    if (lane != 0 || segment >= count) return;",
    "    for (int other = 1; other < lanes; other++) sum += sums[thread + other];",
    "    (makes_totals ? totals : result)[item] = sum;",
    "}",
    NULL,
};
// clang-format on

size_t gpu_segments_workspace(const segments_job *job)
{
    return (size_t)(job->rows / CHUNK * job->columns) * wf_dtype_size(job->dtype);
}

/* Where there are several columns, neighbouring threads take those instead. */
static wf_status enqueue(device *owner, compiled_kernel *summer, const segments_job *job,
                         bool makes_totals)
{
    const int64_t count = makes_totals ? job->rows / CHUNK : job->segments;
    if (count == 0)
        return WF_OK;
    const int64_t threads = device_target(owner)->block_size;
    int bits = 0;
    while (bits < MOST_LANE_BITS && 2 << bits <= threads &&
           (job->columns * ROWS_PER_LANE << bits) < job->rows / count)
        bits++;
    const uint64_t words[] = {
        (uintptr_t)job->values,    (uintptr_t)job->offsets, (uintptr_t)job->result,
        (uintptr_t)job->workspace, (uint64_t)job->rows,     (uint64_t)job->columns,
        (uint64_t)count,           (uint64_t)bits,          makes_totals};
    return compiled_kernel_enqueue(summer, words,
                                   ((count * job->columns << bits) + threads - 1) / threads);
}

wf_status gpu_sum_segments(device *owner, const segments_job *job)
{
    char definitions[160];
    snprintf(definitions, sizeof definitions,
             "#define CHUNK %d\n#define IS_LINE %d\ntypedef %s element;\ntypedef %s offset_type;\n",
             CHUNK, job->columns == 1,
             job->dtype == WF_F32   ? "float"
             : job->dtype == WF_F64 ? "double"
                                    : "u64",
             dtype_short_name(job->offset_type));
    compiled_kernel *summer;
    TRY(written_kernel_acquire(owner, &(written_kernel){definitions, source, 4, 5}, &summer));
    wf_status status = enqueue(owner, summer, job, true);
    if (status == WF_OK)
        status = enqueue(owner, summer, job, false);
    compiled_kernel_release(summer);
    return status;
}
