/* Sorting, and what is built on it. NaN comes last in either direction, and the two zeros are
 * equal. Complex numbers sort by their real parts, and then their imaginary parts; medians and
 * quantiles refuse them. See docs/order.md. */
#ifndef WEFT_ORDER_H
#define WEFT_ORDER_H

#include "types.h"

WF_BEGIN_DECLARATIONS

WF_API wf_array wf_sort(wf_array array, int axis, bool descending);

/* The int64 positions that would sort the array. Equal elements keep their order. */
WF_API wf_array wf_argsort(wf_array array, int axis, bool descending);

/* The first `count` of wf_sort and of wf_argsort. Either pointer may be NULL; on failure each
 * result is the error. */
WF_API wf_status wf_top_k(wf_array array, int64_t count, int axis, bool largest, wf_array *values,
                          wf_array *indices);

/* One NaN makes the median NaN. wf_nanmedian leaves NaN out. */
WF_API wf_array wf_median(wf_array array, wf_axes axes, bool keepdims);
WF_API wf_array wf_nanmedian(wf_array array, wf_axes axes, bool keepdims);

/* What a quantile is where it falls between two elements. */
typedef enum wf_quantile_method {
    WF_QUANTILE_LINEAR = 0,
    WF_QUANTILE_LOWER = 1,
    WF_QUANTILE_HIGHER = 2,
    WF_QUANTILE_NEAREST = 3,
    WF_QUANTILE_MIDPOINT = 4
} wf_quantile_method;

/* `q` is a number from 0 to 1, or an array of them whose axes come first in the result. An array is
 * not evaluated to check it: an element out of range counts as the nearer of 0 and 1. */
WF_API wf_array wf_quantile(wf_array array, wf_array q, wf_axes axes, bool keepdims,
                            wf_quantile_method method);
WF_API wf_array wf_nanquantile(wf_array array, wf_array q, wf_axes axes, bool keepdims,
                               wf_quantile_method method);

/* For each of the values, how many elements of `sorted` come before it, as int64. With `right`,
 * those that equal it count too. `sorted` has one axis. */
WF_API wf_array wf_searchsorted(wf_array sorted, wf_array values, bool right);

/* Whether each element equals any of `candidates`. */
WF_API wf_array wf_isin(wf_array array, wf_array candidates);

/* The different elements in rising order, the first row-major position of each, each element's
 * place among them, and how often each occurs. With `equal_nan`, all NaNs are one. Any pointer may
 * be NULL; on failure each result is the error. It evaluates the sort, and waits for the count. */
WF_API wf_status wf_unique(wf_array array, bool equal_nan, wf_array *values, wf_array *indices,
                           wf_array *inverse, wf_array *counts);

WF_END_DECLARATIONS

#endif
