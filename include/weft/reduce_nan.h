/* The reductions of reduce.h, skipping NaN. Where every element is NaN, the sum is 0, the product
 * is 1, a position is -1, and the others are NaN. */
#ifndef WEFT_REDUCE_NAN_H
#define WEFT_REDUCE_NAN_H

#include "types.h"

WF_BEGIN_DECLARATIONS

WF_API wf_array wf_nansum(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_nanprod(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_nanmean(wf_array array, wf_axes axes, bool keepdims);

/* NaN unless more than `correction` elements are numbers. */
WF_API wf_array wf_nanvar(wf_array array, wf_axes axes, bool keepdims, double correction);
WF_API wf_array wf_nanstd(wf_array array, wf_axes axes, bool keepdims, double correction);

WF_API wf_array wf_nanmin(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_nanmax(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_nanargmin(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_nanargmax(wf_array array, wf_axes axes, bool keepdims);

WF_END_DECLARATIONS

#endif
