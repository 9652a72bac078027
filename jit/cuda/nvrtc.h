/* CUDA C to a cubin or PTX. Needs no driver and no GPU. */
#ifndef WEFT_JIT_CUDA_NVRTC_H
#define WEFT_JIT_CUDA_NVRTC_H

#include "support/text.h"

typedef struct architecture {
    int number;  /* 90 for compute capability 9.0 */
    bool native; /* a cubin for just this device, rather than PTX for its driver to finish */
} architecture;

/* Loads the newest NVRTC whose code the driver can run; 12040 is the version of CUDA 12.4.
 * Must succeed before the rest are called, and must not overlap with them. */
wf_status nvrtc_load(int driver_version);

void nvrtc_identify(text *out);

/* The device's own if NVRTC lists it, else the highest below it. */
wf_status nvrtc_choose(int capability, architecture *chosen);

wf_status nvrtc_compile(const char *source, architecture goal, bool fast_math, text *binary);

#endif
