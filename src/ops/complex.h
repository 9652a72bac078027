/* What other operations need of complex arrays. Results are temporaries. */
#ifndef WEFT_SRC_OPS_COMPLEX_H
#define WEFT_SRC_OPS_COMPLEX_H

#include "src/graph/operand.h"

/* A complex array as a real one whose last axis holds the two parts, and back. Neither copies. */
wf_array complex_to_pairs(wf_array array);
wf_array complex_from_pairs(wf_array pairs);

/* complex_math.c: an element-wise operation, some of whose operands are complex. */
wf_array complex_apply(wf_context *context, operation which, const wf_array *arrays,
                       const operand *operands);

/* complex_reduce.c: the reductions and scans that do not work on each part alone. These keep the
 * reduced axes. Numbers are ordered by their real parts, and then by their imaginary parts. */
wf_array complex_extreme(operation which, wf_array array, wf_axes axes);
wf_array complex_prod(wf_array array, wf_axes axes);
wf_array complex_cumulative_prod(wf_array array, int axis);

#endif
