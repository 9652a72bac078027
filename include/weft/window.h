/* Sliding windows, tables and bins, segments and sparse matrices. See docs/order.md. */
#ifndef WEFT_WINDOW_H
#define WEFT_WINDOW_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* A view of every window that fits. `window` has an extent for each of `axes`, and those become the
 * result's last axes. An axis may be named more than once. */
WF_API wf_array wf_sliding_window_view(wf_array array, wf_shape window, wf_axes axes);

typedef enum wf_convolve_mode {
    WF_CONVOLVE_FULL = 0, /* wherever the two overlap */
    WF_CONVOLVE_SAME = 1, /* the middle of that, as long as the longer */
    WF_CONVOLVE_VALID = 2 /* where the shorter lies within the longer */
} wf_convolve_mode;

/* Of two arrays of one axis, by direct sums. wf_correlate conjugates the second. */
WF_API wf_array wf_convolve(wf_array first, wf_array second, wf_convolve_mode mode);
WF_API wf_array wf_correlate(wf_array first, wf_array second, wf_convolve_mode mode);

/* The broken line through the points (xp, fp), at each of `x`. `xp` must rise. Beyond its ends the
 * result is `left` or `right`, or for WF_NO_ARRAY the nearest of `fp`. */
WF_API wf_array wf_interp(wf_array x, wf_array xp, wf_array fp, wf_array left, wf_array right);

/* The edges of `bins` equal bins. For WF_NO_ARRAY, an end is the least or greatest element. */
WF_API wf_array wf_histogram_bin_edges(wf_array array, int64_t bins, wf_array low, wf_array high);

/* How many elements lie from each edge up to the next; the last bin includes its end. The edges
 * must rise. With `weights`, which may be WF_NO_ARRAY, it holds their sums. */
WF_API wf_array wf_histogram(wf_array array, wf_array edges, wf_array weights);

/* Item i of the result is the sum of values[offsets[i]:offsets[i + 1]], along the first axis. The
 * offsets are clipped to that axis. They are not checked: if they fall, the sums are unspecified.
 */
WF_API wf_array wf_segment_sum(wf_array values, wf_array offsets);

/* A matrix in compressed sparse rows, as SciPy holds one, times a vector or a matrix. */
WF_API wf_array wf_csr_matmul(wf_array data, wf_array indices, wf_array indptr, wf_array dense);

WF_END_DECLARATIONS

#endif
