/* Operations whose result's shape depends on the data. Each evaluates what it
 * needs to know that shape, and waits for it. */
#ifndef WEFT_SELECT_H
#define WEFT_SELECT_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* The row-major positions, as int64, of the elements that are not zero. */
WF_API wf_array wf_flatnonzero(wf_array array);

/* Their positions along each axis: row i of the result is item i of NumPy's tuple. */
WF_API wf_array wf_nonzero(wf_array array);

/* array[mask]. The mask is bool, and has the extents of the array's first axes, which become one
 * axis of the elements where it is true. */
WF_API wf_array wf_take_mask(wf_array array, wf_array mask);

/* `array` after array[mask] = value. The value is cast to the array's type, and broadcasts to the
 * shape of array[mask]. If it is the same for every selected element, nothing is evaluated. */
WF_API wf_array wf_set_mask(wf_array array, wf_array mask, wf_array value);

/* How often each of 0, 1, 2, ... is among `indices`, which have rank 1 and are not negative. The
 * result reaches the largest of them, and has at least `minlength` elements. With `weights`, which
 * may be WF_NO_ARRAY, it holds their sums, in float64 or the default float. */
WF_API wf_array wf_bincount(wf_array indices, wf_array weights, int64_t minlength);

WF_END_DECLARATIONS

#endif
