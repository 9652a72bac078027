/* GPU kernels that are written by hand, once for CUDA C, OpenCL C and GLSL. They go through the
 * same caches as generated kernels. GLSL has no pointers, narrows no integer by itself and takes
 * only a bool as a condition, so their source keeps to those rules, and uses these names:
 *
 *     DECLARATIONS, BODY, END   the kernel's outline; its SHARED arrays come before BODY
 *     AT(type, buffer, index)   an element. A buffer plus a number of bytes is a buffer too.
 *     CAST(type, value)         and WIDEN(value), which makes an i64 of an i32 or an i64
 *     BLOCK, THREAD             the block's number, and the thread's within it, as ints
 *     THREADS, BARRIER          the block's size, and a barrier across it
 *     UNROLLED, PARTLY_UNROLLED before a loop
 *     u32, u64, i32, i64        integer types */
#ifndef WEFT_JIT_GPU_WRITTEN_H
#define WEFT_JIT_GPU_WRITTEN_H

#include "jit/device.h"

/* A name for a real type. AT takes these, and i64. */
typedef struct written_type {
    const char *name;
    wf_dtype dtype;
} written_type;

/* Each list ends with NULL, or with a NULL name. */
typedef struct written_kernel {
    const written_type *types;
    const char *const *buffers; /* the names of the first parameters */
    const char *const *numbers; /* and of the rest, each an i64 */
    const char *definitions;    /* what varies, which comes before the source */
    const char *const *source;  /* its lines */
} written_kernel;

/* The caller frees the description. */
wf_status written_kernel_describe(const target *traits, const written_kernel *written,
                                  kernel **description);

/* Release it with compiled_kernel_release. */
wf_status written_kernel_acquire(device *owner, const written_kernel *written,
                                 compiled_kernel **acquired);

#endif
