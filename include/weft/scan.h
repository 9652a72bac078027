/* Running totals along an axis, and differences. */
#ifndef WEFT_SCAN_H
#define WEFT_SCAN_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* The result has the type that wf_sum gives. `include_initial` puts the total of no elements, 0 or
 * 1, first, which makes the axis one longer. */
WF_API wf_array wf_cumulative_sum(wf_array array, int axis, bool include_initial);
WF_API wf_array wf_cumulative_prod(wf_array array, int axis, bool include_initial);

/* The least, or greatest, element so far, as NumPy's minimum.accumulate. From a NaN on it is NaN.
 */
WF_API wf_array wf_cumulative_min(wf_array array, int axis);
WF_API wf_array wf_cumulative_max(wf_array array, int axis);

#define WF_MAX_DIFF_ORDER 65536

/* Each element less the one before it, taken `order` times over. For bool, whether they differ. */
WF_API wf_array wf_diff(wf_array array, int axis, int64_t order);

WF_END_DECLARATIONS

#endif
