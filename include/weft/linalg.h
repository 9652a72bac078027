/* Linear algebra, with the meaning of NumPy's linalg; see docs/linalg.md.
 *
 * The last two axes hold the matrices, and the others are a batch. Integers become the default
 * float. Nothing here evaluates, so a matrix that is singular, or not positive definite, is no
 * error: every element of its result is NaN.
 *
 * A function that returns wf_status writes temporaries to `results`. On failure each is the error.
 * product.h and arrange.h have the products, diagonals, traces and transposes. */
#ifndef WEFT_LINALG_H
#define WEFT_LINALG_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* The x for which a @ x is b. A `b` of rank 1 is one vector; any other holds matrices, and its
 * batch broadcasts with that of `a`. */
WF_API wf_array wf_linalg_solve(wf_array a, wf_array b);
WF_API wf_array wf_linalg_inv(wf_array a);
WF_API wf_array wf_linalg_matrix_power(wf_array a, int64_t exponent);

WF_API wf_array wf_linalg_det(wf_array a);
/* The determinant's sign and the logarithm of its magnitude: 0 and -inf for a singular matrix. */
WF_API wf_status wf_linalg_slogdet(wf_array results[2], wf_array a);

/* These three take a Hermitian matrix, and read only its lower triangle, or its upper one. */
WF_API wf_array wf_linalg_cholesky(wf_array a, bool upper);
/* The eigenvalues in ascending order, and a matrix with an eigenvector in each column. */
WF_API wf_status wf_linalg_eigh(wf_array results[2], wf_array a, bool upper);
WF_API wf_array wf_linalg_eigvalsh(wf_array a, bool upper);

/* The same for any square matrix. The results are complex, and the values are in no order. */
WF_API wf_status wf_linalg_eig(wf_array results[2], wf_array a);
WF_API wf_array wf_linalg_eigvals(wf_array a);

/* Q and R. `complete` makes Q square. */
WF_API wf_status wf_linalg_qr(wf_array results[2], wf_array a, bool complete);

/* U, the singular values in descending order, and Vh. `full` makes U and Vh square. */
WF_API wf_status wf_linalg_svd(wf_array results[3], wf_array a, bool full);
WF_API wf_array wf_linalg_svdvals(wf_array a);

/* In these three, a singular value counts as zero up to `relative` times the largest. It broadcasts
 * with the batch. WF_NO_ARRAY stands for the type's epsilon times the matrix's longer side. */
WF_API wf_array wf_linalg_pinv(wf_array a, wf_array relative);
/* `absolute`, unless it is WF_NO_ARRAY, is the threshold itself. Give at most one of the two. */
WF_API wf_array wf_linalg_matrix_rank(wf_array a, wf_array relative, wf_array absolute);
/* The shortest x that minimises |a @ x - b|, the sums of squared residuals (none, unless `a` has
 * more rows than columns), the rank, and the singular values. */
WF_API wf_status wf_linalg_lstsq(wf_array results[4], wf_array a, wf_array b, wf_array relative);

/* sum(|x|^order)^(1 / order). An infinite order gives the largest or least magnitude, and 0 counts
 * the elements that are not zero. wf_linalg_norm has order 2. */
WF_API wf_array wf_linalg_vector_norm(wf_array x, wf_axes axes, bool keepdims, double order);
WF_API wf_array wf_linalg_norm(wf_array x, wf_axes axes, bool keepdims);

/* With NumPy's `ord` for each. */
typedef enum wf_matrix_norm {
    WF_NORM_FROBENIUS = 0,        /* 'fro' */
    WF_NORM_NUCLEAR = 1,          /* 'nuc' */
    WF_NORM_LARGEST_COLUMN = 2,   /* 1 */
    WF_NORM_LEAST_COLUMN = 3,     /* -1 */
    WF_NORM_LARGEST_SINGULAR = 4, /* 2 */
    WF_NORM_LEAST_SINGULAR = 5,   /* -2 */
    WF_NORM_LARGEST_ROW = 6,      /* inf */
    WF_NORM_LEAST_ROW = 7         /* -inf */
} wf_matrix_norm;
WF_API wf_array wf_linalg_matrix_norm(wf_array a, bool keepdims, wf_matrix_norm kind);

WF_END_DECLARATIONS

#endif
