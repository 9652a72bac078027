/* The parts of CLBlast that Weft calls, which are the same from 1.4 on.
 * A test defines WEFT_VENDOR_HEADERS to hold the lists against the real header. */
#ifndef WEFT_JIT_OPENCL_CLBLAST_API_H
#define WEFT_JIT_OPENCL_CLBLAST_API_H

#include "jit/opencl/opencl_api.h"

#define CLBLAST_CONSTANTS(X) \
    X(CLBlastLayoutRowMajor, 101) X(CLBlastTransposeNo, 111) X(CLBlastTransposeYes, 112)

#ifndef WEFT_VENDOR_HEADERS
typedef int CLBlastStatusCode; /* OpenCL's codes, and more of its own */
typedef unsigned CLBlastLayout, CLBlastTranspose;
enum { CLBLAST_CONSTANTS(LIBRARY_CONSTANT) };
#endif

#define CLBLAST_PRODUCT(real)                                                                  \
    (CLBlastLayout, CLBlastTranspose, CLBlastTranspose, size_t, size_t, size_t, real, cl_mem,  \
     size_t, size_t, cl_mem, size_t, size_t, real, cl_mem, size_t, size_t, cl_command_queue *, \
     cl_event *)

#define CLBLAST_BATCH(real)                                                                        \
    (CLBlastLayout, CLBlastTranspose, CLBlastTranspose, size_t, size_t, size_t, real, cl_mem,      \
     size_t, size_t, size_t, cl_mem, size_t, size_t, size_t, real, cl_mem, size_t, size_t, size_t, \
     size_t, cl_command_queue *, cl_event *)

#define CLBLAST_TEMPORARY_SIZE                                                                  \
    (CLBlastLayout, CLBlastTranspose, CLBlastTranspose, size_t, size_t, size_t, size_t, size_t, \
     size_t, size_t, size_t, size_t, cl_command_queue *, size_t *)

#define CLBLAST_FUNCTIONS(X)                                                 \
    X(CLBlastStatusCode, CLBlastSgemm, CLBLAST_PRODUCT(float))               \
    X(CLBlastStatusCode, CLBlastDgemm, CLBLAST_PRODUCT(double))              \
    X(CLBlastStatusCode, CLBlastSgemmStridedBatched, CLBLAST_BATCH(float))   \
    X(CLBlastStatusCode, CLBlastDgemmStridedBatched, CLBLAST_BATCH(double))  \
    X(CLBlastStatusCode, CLBlastSGemmTempBufferSize, CLBLAST_TEMPORARY_SIZE) \
    X(CLBlastStatusCode, CLBlastDGemmTempBufferSize, CLBLAST_TEMPORARY_SIZE)

#endif
