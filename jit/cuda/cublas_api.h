/* The parts of cuBLAS that Weft calls, which are the same from 11.8 on.
 * A test defines WEFT_VENDOR_HEADERS to hold the lists against NVIDIA's own headers. */
#ifndef WEFT_JIT_CUDA_CUBLAS_API_H
#define WEFT_JIT_CUDA_CUBLAS_API_H

#include "support/library.h"

#define CUBLAS_CONSTANTS(X)                                 \
    X(CUBLAS_STATUS_SUCCESS, 0)                             \
    X(CUBLAS_STATUS_ALLOC_FAILED, 3)                        \
    X(CUBLAS_OP_N, 0)                                       \
    X(CUBLAS_OP_T, 1)                                       \
    X(CUBLAS_DEFAULT_MATH, 0)                               \
    X(CUBLAS_TF32_TENSOR_OP_MATH, 3)                        \
    X(CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, 16) \
    X(CUBLAS_COMPUTE_32F, 68) X(CUBLAS_GEMM_DEFAULT, -1) X(CUDA_R_16F, 2) X(CUDA_R_16BF, 14)

#ifndef WEFT_VENDOR_HEADERS
typedef unsigned cublasStatus_t, cublasOperation_t, cublasMath_t, cublasComputeType_t, cudaDataType;
typedef int cublasGemmAlgo_t;
typedef struct cublasContext *cublasHandle_t;
typedef struct CUstream_st *cudaStream_t;
enum { CUBLAS_CONSTANTS(LIBRARY_CONSTANT) };
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type. */
#define CUBLAS_PRODUCT(real)                                                                \
    (cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const real *,     \
     const real *, int, long long, const real *, int, long long, const real *, real *, int, \
     long long, int)
/* NOLINTEND(bugprone-macro-parentheses) */

#define CUBLAS_FUNCTIONS(X)                                                                    \
    X(const char *, cublasGetStatusString, (cublasStatus_t))                                   \
    X(cublasStatus_t, cublasCreate_v2, (cublasHandle_t *))                                     \
    X(cublasStatus_t, cublasDestroy_v2, (cublasHandle_t))                                      \
    X(cublasStatus_t, cublasSetStream_v2, (cublasHandle_t, cudaStream_t))                      \
    X(cublasStatus_t, cublasSetMathMode, (cublasHandle_t, cublasMath_t))                       \
    X(cublasStatus_t, cublasSgemmStridedBatched, CUBLAS_PRODUCT(float))                        \
    X(cublasStatus_t, cublasDgemmStridedBatched, CUBLAS_PRODUCT(double))                       \
    X(cublasStatus_t, cublasGemmStridedBatchedEx,                                              \
      (cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void *,      \
       const void *, cudaDataType, int, long long, const void *, cudaDataType, int, long long, \
       const void *, void *, cudaDataType, int, long long, int, cublasComputeType_t,           \
       cublasGemmAlgo_t))

#endif
