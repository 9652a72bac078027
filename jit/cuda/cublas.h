/* The CUDA back end's matrix products. The device's context must be current in each call. */
#ifndef WEFT_JIT_CUDA_CUBLAS_H
#define WEFT_JIT_CUDA_CUBLAS_H

#include "jit/cuda/cublas_api.h"
#include "jit/cuda/toolkit.h"
#include "jit/product.h"

/* One connection's use of the library. */
typedef struct cublas_session {
    pthread_mutex_t lock;  /* the math mode belongs to the handle, from setting to enqueueing */
    cublasHandle_t handle; /* NULL until the first product */
    product_library library;
    struct {
        CUBLAS_FUNCTIONS(LIBRARY_POINTER)
    } calls;
} cublas_session;

void cublas_begin(cublas_session *session);
wf_status cublas_prepare(cublas_session *session, cuda_platform platform, void *stream);
wf_status cublas_multiply(cublas_session *session, const product_call *job);
void cublas_end(cublas_session *session);

#endif
