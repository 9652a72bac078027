/* A task takes the segments that lie in its share of the terms and the segments together, so a few
 * long segments do not leave threads idle. Floats are summed in float64, in a fixed order. */
#include "jit/segments.h"

#include "jit/cpu/workers.h"

enum { WORK_PER_TASK = 1 << 16, COLUMNS_AT_ONCE = 64 };

/* It never falls as `share` rises, even for offsets that are out of order, so the tasks take each
 * segment once. */
static int64_t first_segment(const segments_job *job, int64_t share)
{
    int64_t low = 0;
    for (int64_t high = job->segments; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (segments_offset(job, middle) + middle < share)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The job is passed by value, so that the compiler knows that no store changes it. */
#define DEFINE_SUMS(name, element, total)                                                       \
    static inline element name##_weight(const segments_job *job, int64_t term)                  \
    {                                                                                           \
        return job->is_weighted ? ((const element *)job->weights)[term] : 1;                    \
    }                                                                                           \
    static inline void name##_line(const segments_job *job, int64_t segment)                    \
    {                                                                                           \
        const element *values = job->values;                                                    \
        const int64_t end = segments_offset(job, segment + 1);                                  \
        total sum = 0;                                                                          \
        for (int64_t term = segments_offset(job, segment); term < end; term++)                  \
            sum += (element)(name##_weight(job, term) * values[segments_row(job, term)]);       \
        ((element *)job->result)[segment] = (element)sum;                                       \
    }                                                                                           \
    static inline void name##_columns(const segments_job *job, int64_t segment, int64_t column) \
    {                                                                                           \
        const int64_t left = job->columns - column, end = segments_offset(job, segment + 1);    \
        const int64_t count = left < COLUMNS_AT_ONCE ? left : COLUMNS_AT_ONCE;                  \
        total sums[COLUMNS_AT_ONCE] = {0};                                                      \
        for (int64_t term = segments_offset(job, segment); term < end; term++) {                \
            const int64_t start = segments_row(job, term) * job->columns + column;              \
            const element weight = name##_weight(job, term);                                    \
            for (int64_t at = 0; at < count; at++)                                              \
                sums[at] += (element)(weight * ((const element *)job->values)[start + at]);     \
        }                                                                                       \
        for (int64_t at = 0; at < count; at++)                                                  \
            ((element *)job->result)[segment * job->columns + column + at] = (element)sums[at]; \
    }                                                                                           \
    static void name(segments_job job, int64_t first, int64_t end)                              \
    {                                                                                           \
        for (int64_t at = first; at < end && job.columns == 1; at++)                            \
            name##_line(&job, at);                                                              \
        for (int64_t at = first; at < end && job.columns > 1; at++)                             \
            for (int64_t column = 0; column < job.columns; column += COLUMNS_AT_ONCE)           \
                name##_columns(&job, at, column);                                               \
    }

DEFINE_SUMS(sum_float32, float, double)
DEFINE_SUMS(sum_float64, double, double)
DEFINE_SUMS(sum_integers, uint64_t, uint64_t)

/* `words` are the job, and each task's share. */
static void run_tasks(const uint64_t *words, int64_t first_task, int64_t end_task)
{
    const segments_job *job = (const segments_job *)(uintptr_t)words[0];
    const int64_t share = (int64_t)words[1];
    (job->dtype == WF_F32   ? sum_float32
     : job->dtype == WF_F64 ? sum_float64
                            : sum_integers)(*job, first_segment(job, first_task * share),
                                            first_segment(job, end_task * share));
}

void cpu_sum_segments(device *owner, const segments_job *job)
{
    const int64_t share = 1 + WORK_PER_TASK / job->columns;
    const int64_t tasks = 1 + (job->terms + job->segments) / share, threads = device_threads(owner);
    workers_run(run_tasks, (const uint64_t[]){(uintptr_t)job, (uint64_t)share}, tasks,
                (int)(threads < tasks ? threads : tasks));
}
