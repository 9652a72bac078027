/* Reductions over any axes, with NumPy's result types. `keepdims` leaves each reduced axis in
 * place with extent 1. Float sums are about as accurate as pairwise ones, and do not depend on
 * the run, the thread count or an address. */
#ifndef WEFT_REDUCE_H
#define WEFT_REDUCE_H

#include "types.h"

WF_BEGIN_DECLARATIONS

WF_API wf_array wf_sum(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_prod(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_mean(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_any(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_all(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_count_nonzero(wf_array array, wf_axes axes, bool keepdims);

/* The divisor is the number of elements less `correction`, which is NumPy's ddof. */
WF_API wf_array wf_var(wf_array array, wf_axes axes, bool keepdims, double correction);
WF_API wf_array wf_std(wf_array array, wf_axes axes, bool keepdims, double correction);

/* NaN wins. Reducing an axis of extent 0 is an error. */
WF_API wf_array wf_min(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_max(wf_array array, wf_axes axes, bool keepdims);

/* The first position of what wf_min or wf_max gives, counted row-major over the reduced axes. */
WF_API wf_array wf_argmin(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_argmax(wf_array array, wf_axes axes, bool keepdims);

WF_END_DECLARATIONS

#endif
