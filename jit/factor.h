/* Factoring dense matrices with a vendor's library. Matrices are packed and column-major. */
#ifndef WEFT_JIT_FACTOR_H
#define WEFT_JIT_FACTOR_H

#include "jit/device.h"

/* With each one's operands, and then its results. Pivots and failures are int32. */
typedef enum factor_kind {
    FACTOR_LU,       /* A; the factors, the pivots */
    FACTOR_SOLVE,    /* the factors, the pivots, B; X */
    FACTOR_CHOLESKY, /* A's upper triangle; the factor in the same place, 0 unless it failed */
    FACTOR_QR,       /* A; Q, and R in the upper triangle of a matrix like A */
    FACTOR_EIGH,     /* A's lower triangle; the values, the vectors */
    FACTOR_SVD,      /* A; U, the values, Vh */
    FACTOR_EIG       /* A; the values, the vectors, both complex even for a real A */
} factor_kind;

/* How many columns Q, U and the eigenvectors have. */
typedef enum factor_vectors { VECTORS_NONE, VECTORS_THIN, VECTORS_SQUARE } factor_vectors;

enum { FACTOR_MOST_ARRAYS = 3 };

typedef struct factor_array {
    void *memory;
    size_t stride; /* in bytes, to the next of the batch; 0 if one serves them all */
} factor_array;

typedef struct factor_job {
    factor_kind kind;
    wf_dtype dtype;    /* float32, float64, complex64 or complex128 */
    int rows, columns; /* of A, or for a solve of B; neither is 0 */
    factor_vectors vectors;
    bool transposed; /* a solve is with the transpose of what was factored */
    int64_t count;
    factor_array operands[FACTOR_MOST_ARRAYS], results[FACTOR_MOST_ARRAYS];
    void *workspace;
    size_t workspace_bytes;
} factor_job;

static inline void *factor_item(factor_array array, int64_t item)
{
    return array.stride ? (char *)array.memory + (size_t)item * array.stride : array.memory;
}

/* Calls the one of four functions that is for `dtype`. */
#define FACTOR_BY_TYPE(dtype, for_f32, for_f64, for_c64, for_c128, ...) \
    ((dtype) == WF_F32   ? (for_f32)(__VA_ARGS__)                       \
     : (dtype) == WF_F64 ? (for_f64)(__VA_ARGS__)                       \
     : (dtype) == WF_C64 ? (for_c64)(__VA_ARGS__)                       \
                         : (for_c128)(__VA_ARGS__))

/* cpu/lapack.c: every kind, on host memory. It allocates its own workspace. Where an eigenvalue or
 * singular value problem is not finite or does not converge, it fills the results with NaN. */
wf_status lapack_prepare(void);
wf_status lapack_factor(const factor_job *job);

/* cuda/cusolver.c: the first three kinds. Each is a library_function. The first loads the library
 * and fills in a factor_query; the second takes a factor_job whose first result already holds a
 * copy of A, or of B. */
typedef struct factor_query {
    const factor_job *job;
    size_t *workspace_bytes;
} factor_query;
wf_status cusolver_prepare(struct connection *link, const void *query);
wf_status cusolver_factor(struct connection *link, const void *job);

#endif
