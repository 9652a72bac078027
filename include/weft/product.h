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

WF_END_DECLARATIONS

#endif
