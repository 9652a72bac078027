/* The CUDA back end's factoring. The device's context must be current in each call. */
#ifndef WEFT_JIT_CUDA_CUSOLVER_H
#define WEFT_JIT_CUDA_CUSOLVER_H

#include "jit/backend.h"
#include "jit/cuda/cusolver_api.h"
#include "jit/cuda/toolkit.h"

/* One connection's use of the library. */
typedef struct cusolver_session {
    pthread_mutex_t lock;      /* a handle serves one thread at a time */
    cusolverDnHandle_t handle; /* NULL until the first use */
    cuda_platform platform;
    library_once library;
    struct {
        CUSOLVER_FUNCTIONS(LIBRARY_POINTER)
    } calls;
} cusolver_session;

void cusolver_begin(cusolver_session *session, cuda_platform platform);
void cusolver_end(cusolver_session *session);

/* In backend.c, which holds it. */
cusolver_session *cuda_cusolver_session(const connection *link);

#endif
