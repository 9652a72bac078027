/* The parts of linear algebra. Operands have been checked, and are float32, float64, complex64 or
 * complex128. Results are temporaries. */
#ifndef WEFT_SRC_OPS_LINALG_H
#define WEFT_SRC_OPS_LINALG_H

#include "jit/factor.h"
#include "src/graph/call.h"
#include "src/ops/compose.h"

/* linalg_call.c: the calls of LAPACK and cuSOLVER. A library reads a row-major array as its
 * transpose, and these give what it writes, so their matrices are transposed too. */
typedef enum linalg_routine {
    /* In a gradient the factors stand for the matrix, so only LINALG_SOLVE may use their values. */
    LINALG_LU,
    /* The same, but a gradient may use the product of the factors' diagonal, and nothing else. */
    LINALG_DETERMINANT,
    LINALG_SOLVE,
    LINALG_CHOLESKY,
    LINALG_QR,
    LINALG_EIGH,
    LINALG_SVD,
    LINALG_EIG
} linalg_routine;

/* A call's options. The variant is a factor_vectors, or for a solve whether it is transposed. */
enum { LINALG_ROUTINE, LINALG_TYPE, LINALG_VARIANT, LINALG_PLACE };

/* factor.h lists the operands and results. On failure each result is the error. */
void linalg_call(linalg_routine routine, int variant, const wf_array *operands, wf_array *results);

/* Whether the LU routines have a library. It is loaded to find out. */
bool linalg_has_library(wf_context *context, wf_dtype dtype);

/* linalg_rules.c: the gradient of each of those calls. */
wf_array linalg_pull_back(const call_pullback *through, int which);

/* linalg_small.c: the same work as element-wise operations, for matrices that are not empty. */
enum { LINALG_LARGEST_SMALL = 8 };
wf_array linalg_small_solve(wf_array a, wf_array b);
wf_array linalg_small_cholesky(wf_array a);
/* Writes a pivot for each row. Their product is the determinant. */
void linalg_small_pivots(wf_array a, wf_array *pivots);

/* linalg_solve.c */
/* Checks that a call's first input holds matrices, and gives them in the type to work in. */
wf_array linalg_matrices(const composition *call, wf_array a, bool square);
/* Checks a right-hand side against those matrices, and gives it as matrices of their type. */
wf_array linalg_right_side(wf_array a, wf_array b);
/* From the type that was worked in to the call's, or to its real counterpart. */
wf_array linalg_narrow(const composition *call, wf_array result);

static inline wf_array linalg_adjoint(wf_array matrices)
{
    return wf_conj(wf_matrix_transpose(matrices));
}

static inline wf_array linalg_diagonal(wf_array matrices)
{
    return wf_diagonal(matrices, 0, -2, -1);
}

#endif
