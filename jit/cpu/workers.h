/* The process's pool of worker threads. They start on first need, and again after fork. */
#ifndef WEFT_JIT_CPU_WORKERS_H
#define WEFT_JIT_CPU_WORKERS_H

#include <stdint.h>

typedef void (*task_function)(const uint64_t *words, int64_t first_task, int64_t end_task);

/* Runs each task once, in the strict float mode, on the caller and up to `threads` - 1 workers.
 * Calls may overlap. It cannot fail: the caller does whatever no worker takes. */
void workers_run(task_function function, const uint64_t *words, int64_t tasks, int threads);

#endif
