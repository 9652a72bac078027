/* What planning and code generation may know about a device. It has no padding, because its
 * bytes are part of every kernel's key. */
#ifndef WEFT_CODEGEN_TARGET_H
#define WEFT_CODEGEN_TARGET_H

#include <stdbool.h>
#include <stdint.h>

typedef enum language {
    LANGUAGE_LLVM,
    LANGUAGE_CUDA,
    LANGUAGE_OPENCL,
    LANGUAGE_GLSL,
    LANGUAGE_C /* freestanding C99 */
} language;

/* How a device runs a kernel, whatever language the kernel is printed in. */
typedef enum execution_model {
    MODEL_VECTOR_CPU, /* tasks, each a loop over vectors */
    MODEL_GPU,        /* blocks of threads */
    MODEL_SCALAR      /* plain loops, in one task */
} execution_model;

typedef enum target_feature {
    TARGET_FLOAT64 = 1 << 0,
    TARGET_FAST_MATH = 1 << 1,       /* set by the planner from WF_OPT_FAST_MATH */
    TARGET_FMA = 1 << 2,             /* CPU and Vulkan: fused multiply-add is an instruction */
    TARGET_HALF_CONVERSION = 1 << 3, /* casts between float16 and float32 are too */
    TARGET_X86 = 1 << 4,
    TARGET_INEXACT_FLOAT32 = 1 << 5,       /* flushes subnormals, or rounds too loosely to mend */
    TARGET_LOOPED_THREADS = 1 << 6,        /* OpenCL on a CPU: a group's threads become a loop */
    TARGET_NO_ATOMICS_64 = 1 << 7,         /* the device lacks the extensions for them */
    TARGET_NO_FLOAT64_ATOMIC_ADD = 1 << 8, /* CUDA before 6.0, and some Vulkan */
    TARGET_PTX_ATOMIC_ADD = 1 << 9, /* OpenCL: NVIDIA's from 6.0 on adds float64 in inline PTX */
    TARGET_PORTABLE_MATH = 1 << 10, /* set by the planner from WF_OPT_PORTABLE_MATH */
    /* The rest are Vulkan's. */
    TARGET_INEXACT_FLOAT64 = 1 << 11,  /* flushes subnormals, or rounds / loosely */
    TARGET_INEXACT_ROOT64 = 1 << 12,   /* rounds float64 sqrt loosely */
    TARGET_INEXACT_ROOT32 = 1 << 13,   /* and float32 sqrt, past correcting */
    TARGET_CORRECTED_ROOT = 1 << 14,   /* float32 sqrt is exact only once fma has corrected it */
    TARGET_WIDENED_DIVISION = 1 << 15, /* float32 / is exact only by way of float64 */
    TARGET_FLUSHING_FMA = 1 << 16,     /* float32 fma flushes subnormals */
    TARGET_FOLDS_ZEROS = 1 << 17,      /* takes x * 0 for 0 and x + 0 for x, if it can see the 0 */
    TARGET_CAPPED_LOOPS = 1 << 18 /* the driver may leave a long loop early, and says nothing */
} target_feature;

typedef struct target {
    uint32_t features; /* target_feature bits */
    uint16_t model, language;
    int32_t vector_bytes;   /* CPU: a register's width; GPU: the widest load */
    int32_t block_size;     /* GPU: threads per block or work-group, a power of two */
    int32_t largest_block;  /* GPU: what a schedule may raise that to */
    int32_t warp_size;      /* GPU: how many neighbouring threads shuffle with no shared memory */
    int32_t argument_bytes; /* the most that one launch may pass */
    int32_t processors;     /* GPU: multiprocessors; 0 for a CPU, whose plans ignore threads */
} target;

static inline bool target_is_gpu(const target *device)
{
    return device->model == MODEL_GPU;
}

#endif
