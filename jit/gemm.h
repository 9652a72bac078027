/* The vendors' matrix products, behind one interface. */
#ifndef WEFT_JIT_GEMM_H
#define WEFT_JIT_GEMM_H

#include "jit/device.h"

typedef struct gemm_shape {
    wf_dtype dtype; /* of all three matrices; 16-bit floats are summed in float32 */
    int64_t batches, rows, columns, depth;
} gemm_shape;

/* Row-major. Strides count elements, as the matrix is stored. */
typedef struct gemm_matrix {
    void *memory;
    bool transposed;
    int row_stride;
    int64_t batch_stride; /* 0 if one matrix serves every batch */
} gemm_matrix;

/* result[b] = left[b] @ right[b], for each batch b. */
typedef struct gemm_job {
    gemm_shape shape;
    gemm_matrix left, right, result;
    bool fast_math;
} gemm_job;

typedef struct gemm_library {
    library_function *prepare;             /* takes a wf_dtype; it comes before each `multiply` */
    bool (*fits)(const gemm_shape *shape); /* NULL if only the extents are limited */
    library_function *multiply;            /* takes a gemm_job */
    bool has_halves; /* whether it may take 16-bit floats, besides float32 and float64 */
} gemm_library;

extern const gemm_library blas_gemm, cublas_gemm, clblast_gemm;

#endif
