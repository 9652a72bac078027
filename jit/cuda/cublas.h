/* The CUDA back end's matrix products. The device's context must be current in each call. */
#ifndef WEFT_JIT_CUDA_CUBLAS_H
#define WEFT_JIT_CUDA_CUBLAS_H

#include "jit/product.h"

/* One connection's use of the library. */
typedef struct cublas_session {
    pthread_mutex_t lock; /* the math mode belongs to the handle, from setting to enqueueing */
    struct cublasContext *handle; /* NULL until the first product */
} cublas_session;

wf_status cublas_prepare(cublas_session *session, int driver_version, void *stream);
wf_status cublas_multiply(cublas_session *session, const product_call *job);
void cublas_end(cublas_session *session);

#endif
