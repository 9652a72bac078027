/* The parts of cuSOLVER that Weft calls, which are the same from CUDA 11 on.
 * A test defines WEFT_VENDOR_HEADERS to hold the lists against NVIDIA's own headers. */
#ifndef WEFT_JIT_CUDA_CUSOLVER_API_H
#define WEFT_JIT_CUDA_CUSOLVER_API_H

#include "jit/cuda/cublas_api.h"

#define CUSOLVER_CONSTANTS(X) \
    X(CUSOLVER_STATUS_SUCCESS, 0) X(CUSOLVER_STATUS_ALLOC_FAILED, 2) X(CUBLAS_FILL_MODE_UPPER, 1)

#ifndef WEFT_VENDOR_HEADERS
typedef unsigned cusolverStatus_t, cublasFillMode_t;
typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct float2 cuComplex;
typedef struct double2 cuDoubleComplex;
enum { CUSOLVER_CONSTANTS(LIBRARY_CONSTANT) };
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `number` is a type. */
#define CUSOLVER_FOR_TYPE(X, letter, number)                                              \
    X(cusolverStatus_t, cusolverDn##letter##getrf_bufferSize,                             \
      (cusolverDnHandle_t, int, int, number *, int, int *))                               \
    X(cusolverStatus_t, cusolverDn##letter##getrf,                                        \
      (cusolverDnHandle_t, int, int, number *, int, number *, int *, int *))              \
    X(cusolverStatus_t, cusolverDn##letter##getrs,                                        \
      (cusolverDnHandle_t, cublasOperation_t, int, int, const number *, int, const int *, \
       number *, int, int *))                                                             \
    X(cusolverStatus_t, cusolverDn##letter##potrf_bufferSize,                             \
      (cusolverDnHandle_t, cublasFillMode_t, int, number *, int, int *))                  \
    X(cusolverStatus_t, cusolverDn##letter##potrf,                                        \
      (cusolverDnHandle_t, cublasFillMode_t, int, number *, int, number *, int, int *))
/* NOLINTEND(bugprone-macro-parentheses) */

#define CUSOLVER_FUNCTIONS(X)                                                    \
    X(cusolverStatus_t, cusolverDnCreate, (cusolverDnHandle_t *))                \
    X(cusolverStatus_t, cusolverDnDestroy, (cusolverDnHandle_t))                 \
    X(cusolverStatus_t, cusolverDnSetStream, (cusolverDnHandle_t, cudaStream_t)) \
    CUSOLVER_FOR_TYPE(X, S, float)                                               \
    CUSOLVER_FOR_TYPE(X, D, double)                                              \
    CUSOLVER_FOR_TYPE(X, C, cuComplex)                                           \
    CUSOLVER_FOR_TYPE(X, Z, cuDoubleComplex)

#endif
