/* The CUDA back end's matrix products. The device's context must be current in each call. */
#ifndef WEFT_JIT_CUDA_CUBLAS_H
#define WEFT_JIT_CUDA_CUBLAS_H

#include "jit/backend.h"
#include "jit/cuda/cublas_api.h"
#include "jit/cuda/toolkit.h"
#include "support/library.h"

/* One connection's use of the library. */
typedef struct cublas_session {
    pthread_mutex_t lock;  /* the math mode belongs to the handle, from setting to enqueueing */
    cublasHandle_t handle; /* NULL until the first product */
    cuda_platform platform;
    library_once library;
    struct {
        CUBLAS_FUNCTIONS(LIBRARY_POINTER)
    } calls;
} cublas_session;

void cublas_begin(cublas_session *session, cuda_platform platform);
void cublas_end(cublas_session *session);

/* In backend.c, which holds it. */
cublas_session *cuda_cublas_session(const connection *link);

#endif
