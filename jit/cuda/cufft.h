/* The CUDA back end's Fourier transforms. The device's context must be current in each call. */
#ifndef WEFT_JIT_CUDA_CUFFT_H
#define WEFT_JIT_CUDA_CUFFT_H

#include "jit/backend.h"
#include "jit/cuda/cufft_api.h"
#include "jit/cuda/toolkit.h"
#include "support/cache.h"

/* One connection's use of the library. */
typedef struct cufft_session {
    pthread_mutex_t lock; /* a plan has one work area, so two threads must not interleave in it */
    cuda_platform platform;
    cache plans;
    library_once library;
    struct {
        CUFFT_FUNCTIONS(LIBRARY_POINTER)
    } calls;
} cufft_session;

void cufft_begin(cufft_session *session, cuda_platform platform);

/* In backend.c, which holds it. */
cufft_session *cuda_cufft_session(const connection *link);

#endif
