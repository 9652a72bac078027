/* Updating slices, and indexing by arrays. Arrays are values, so an update gives a new one. It is
 * made in place, touching only what changes, when nothing else can see the old value; wrapped and
 * exported memory is never reused that way.
 *
 * Indices are integers, and negative ones count from the end. One that is still out of range never
 * touches other memory: reading takes the nearest end, and writing skips it. */
#ifndef WEFT_INDEXING_H
#define WEFT_INDEXING_H

#include "view.h"

WF_BEGIN_DECLARATIONS

/* `array` after array[items] = value. The value is cast to the array's type, and broadcasts. */
#define WF_SET_SLICE(array, value, ...) \
    wf_set_slice(array, value, WF_DETAIL_LIST(wf_index, __VA_ARGS__))
WF_API wf_array wf_set_slice(wf_array array, wf_array value, size_t count, const wf_index *items);

/* The axes of `indices` take the place of `axis`. */
WF_API wf_array wf_take(wf_array array, wf_array indices, int axis);

/* `indices` has the array's rank, and the two broadcast along the other axes. */
WF_API wf_array wf_take_along_axis(wf_array array, wf_array indices, int axis);

typedef enum wf_scatter_mode {
    WF_SCATTER_SET = 0, /* of duplicates, the last wins */
    WF_SCATTER_ADD = 1, /* floats on a GPU: the one sum that can round differently between runs */
    WF_SCATTER_MIN = 2,
    WF_SCATTER_MAX = 3
} wf_scatter_mode;

/* `array` with `values` combined into the elements that wf_take, or wf_take_along_axis, would read.
 * The values are cast to the array's type, and broadcast to the shape of what would be read. */
WF_API wf_array wf_scatter(wf_array array, wf_array indices, wf_array values, int axis,
                           wf_scatter_mode mode);
WF_API wf_array wf_scatter_along_axis(wf_array array, wf_array indices, wf_array values, int axis,
                                      wf_scatter_mode mode);

WF_END_DECLARATIONS

#endif
