/* Slices whose place is a symbol, as in x[:, j - 1] and x[j : j + 4]. */
#ifndef WEFT_SRC_OPS_MOVING_SLICE_H
#define WEFT_SRC_OPS_MOVING_SLICE_H

#include <weft/indexing.h>

/* Where one of these is not "no array", it is a weak integer that takes the place of the item's own
 * `start` or `stop`. */
typedef struct moving_bounds {
    wf_array start, stop;
} moving_bounds;

/* As wf_slice and wf_set_slice, with bounds for each item. A slice that cannot be shown to keep its
 * length and stay in range has its symbols read. */
wf_array moving_slice_get(wf_array array, size_t count, const wf_index *items,
                          const moving_bounds *bounds);
wf_array moving_slice_set(wf_array array, wf_array value, size_t count, const wf_index *items,
                          const moving_bounds *bounds);

/* Whether an integer symbol can be shown, or held, to lie within a range, inclusive. */
bool moving_is_within(wf_array symbol, int64_t low, int64_t high);

#endif
