/* Memory objects, which may be the caller's, with any flags and at any host address. */
#ifndef WEFT_JIT_OPENCL_MEMORY_H
#define WEFT_JIT_OPENCL_MEMORY_H

#include "jit/opencl/platform.h"

/* Fails unless `memory` is a buffer of that context. */
wf_status memory_inspect(cl_context context, cl_mem memory, memory_facts *facts);

/* A driver aligns its own memory for every vector type, but may use the caller's where it lies. */
wf_status memory_is_aligned(cl_mem memory, size_t alignment, bool *is_aligned);

/* A new, ordinary buffer in the same context, which the caller releases. It holds the first `bytes`
 * of `memory` if `is_filled`. */
wf_status memory_stage(cl_command_queue queue, cl_mem memory, size_t bytes, bool is_filled,
                       cl_mem *staged);

wf_status memory_copy(cl_command_queue queue, cl_mem to, cl_mem from, size_t bytes);
wf_status memory_download(cl_command_queue queue, void *to, cl_mem from, size_t bytes);

#endif
