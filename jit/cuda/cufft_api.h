/* The parts of cuFFT that Weft calls, which are the same from CUDA 11 on.
 * A test defines WEFT_VENDOR_HEADERS to hold the lists against NVIDIA's own headers. */
#ifndef WEFT_JIT_CUDA_CUFFT_API_H
#define WEFT_JIT_CUDA_CUFFT_API_H

#include "support/library.h"

#define CUFFT_TYPES(X) \
    X(CUFFT_R2C, 42) X(CUFFT_C2R, 44) X(CUFFT_C2C, 41) X(CUFFT_D2Z, 106) X(CUFFT_Z2D, 108)
#define CUFFT_CODES(X) \
    X(CUFFT_SUCCESS, 0) X(CUFFT_ALLOC_FAILED, 2) X(CUFFT_FORWARD, -1) X(CUFFT_INVERSE, 1)
#define CUFFT_CONSTANTS(X) CUFFT_CODES(X) CUFFT_TYPES(X) X(CUFFT_Z2Z, 105)

#ifndef WEFT_VENDOR_HEADERS
typedef unsigned cufftResult, cufftType;
typedef int cufftHandle;
typedef struct CUstream_st *cudaStream_t;
enum { CUFFT_CONSTANTS(LIBRARY_CONSTANT) };
#endif

#define CUFFT_LAYOUT long long *, long long, long long

#define CUFFT_FUNCTIONS(X)                                                                         \
    X(cufftResult, cufftCreate, (cufftHandle *))                                                   \
    X(cufftResult, cufftDestroy, (cufftHandle))                                                    \
    X(cufftResult, cufftSetStream, (cufftHandle, cudaStream_t))                                    \
    X(cufftResult, cufftMakePlanMany64,                                                            \
      (cufftHandle, int, long long *, CUFFT_LAYOUT, CUFFT_LAYOUT, cufftType, long long, size_t *)) \
    X(cufftResult, cufftXtExec, (cufftHandle, void *, void *, int))

#endif
