/* GPU kernels that are written by hand, once for both CUDA C and OpenCL C. They go through the same
 * caches as generated kernels. Their source may use these names:
 *
 *     KERNEL               all that comes before the list of parameters
 *     GLOBAL, SHARED       the address spaces
 *     BLOCK, THREAD        the block's number, and the thread's within it
 *     THREADS, BARRIER     the block's size, and a barrier across it
 *     u32, u64, i32, i64   integer types */
#ifndef WEFT_JIT_GPU_WRITTEN_H
#define WEFT_JIT_GPU_WRITTEN_H

#include "jit/device.h"

typedef struct written_kernel {
    const char *definitions;   /* what varies, which comes before the source */
    const char *const *source; /* its lines, and then NULL */
    int buffer_count;          /* the first parameters */
    int number_count;          /* the rest, each of 64 bits */
} written_kernel;

/* Release it with compiled_kernel_release. */
wf_status written_kernel_acquire(device *owner, const written_kernel *written,
                                 compiled_kernel **acquired);

#endif
