/* CUDA C to a cubin or PTX. Needs no driver and no GPU. */
#ifndef WEFT_JIT_CUDA_NVRTC_H
#define WEFT_JIT_CUDA_NVRTC_H

#include "jit/cuda/cuda_api.h"
#include "jit/cuda/toolkit.h"

/* One NVRTC, and what it compiles for. */
typedef struct nvrtc_compiler {
    struct {
        NVRTC_FUNCTIONS(LIBRARY_POINTER)
    } calls;
    void *library;
    int major, minor;
    int architecture; /* the device's own if NVRTC lists it, else the highest below it */
    bool native;      /* a cubin for just this device, rather than PTX for its driver to finish */
} nvrtc_compiler;

/* Loads the newest NVRTC that serves this driver and device. */
wf_status nvrtc_open(cuda_platform platform, nvrtc_compiler *opened);

void nvrtc_identify(const nvrtc_compiler *compiler, text *out);
wf_status nvrtc_compile(const nvrtc_compiler *compiler, const char *source, bool fast_math,
                        text *binary);

#endif
