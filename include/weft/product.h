/* Products of matrices and vectors, with NumPy's shapes and result types.
 *
 * Small and thin ones are a multiplication and a sum, and fuse. Large ones of floats go
 * to the device's BLAS library, which is loaded when first needed; without one they too are a
 * generated kernel, and the plan says so. */
#ifndef WEFT_PRODUCT_H
#define WEFT_PRODUCT_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* x @ y. The last two axes hold the matrices, and the others broadcast. An operand of rank 1 is a
 * row on the left or a column on the right, and that axis is not in the result. */
WF_API wf_array wf_matmul(wf_array x, wf_array y);

/* The sum of x * y along an axis of each, whose extents must be equal. The other axes broadcast. */
WF_API wf_array wf_vecdot(wf_array x, wf_array y, int axis);

/* Each element of the flattened x times each of the flattened y. */
WF_API wf_array wf_outer(wf_array x, wf_array y);

/* The sum of products over pairs of axes. The result has x's other axes, and then y's. */
WF_API wf_array wf_tensordot(wf_array x, wf_array y, wf_axes x_axes, wf_axes y_axes);

/* NumPy's einsum, of at most 32 operands: WF_EINSUM("...ij,...j->...i", matrices, vectors). It
 * multiplies them in pairs, the cheapest first. */
#define WF_EINSUM(subscripts, ...) wf_einsum(subscripts, WF_DETAIL_LIST(wf_array, __VA_ARGS__))
WF_API wf_array wf_einsum(const char *subscripts, size_t count, const wf_array *operands);

/* The sum of wf_diagonal. */
WF_API wf_array wf_trace(wf_array array, int64_t offset, int first_axis, int second_axis);

/* Of the vectors of 3 elements along an axis of each. The other axes broadcast. */
WF_API wf_array wf_cross(wf_array x, wf_array y, int axis);

WF_END_DECLARATIONS

#endif
