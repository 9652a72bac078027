/* NumPy's ways to rearrange arrays that are composed of views, joins and choices. */
#ifndef WEFT_ARRANGE_H
#define WEFT_ARRANGE_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* Swaps the last two axes. */
WF_API wf_array wf_matrix_transpose(wf_array array);

/* The elements whose position along `second_axis` is that along `first_axis` plus `offset`. The two
 * axes go, and the diagonal is the last axis. */
WF_API wf_array wf_diagonal(wf_array array, int64_t offset, int first_axis, int second_axis);
/* A matrix's diagonal, or the square matrix that has a vector on that diagonal. */
WF_API wf_array wf_diag(wf_array array, int64_t offset);
/* Zeros above, or below, a diagonal of the last two axes. */
WF_API wf_array wf_tril(wf_array array, int64_t offset);
WF_API wf_array wf_triu(wf_array array, int64_t offset);

/* Each element along the axis, `counts` times. That is one number, or an array with a count for
 * each element, which is evaluated to find the result's shape. */
WF_API wf_array wf_repeat(wf_array array, wf_array counts, int axis);

/* Joins along the second axis (or a vector's only one), the first, the third, and as columns.
 * Arrays of too low a rank gain axes as in NumPy. */
#define WF_HSTACK(...) wf_hstack(WF_DETAIL_LIST(wf_array, __VA_ARGS__))
#define WF_VSTACK(...) wf_vstack(WF_DETAIL_LIST(wf_array, __VA_ARGS__))
#define WF_DSTACK(...) wf_dstack(WF_DETAIL_LIST(wf_array, __VA_ARGS__))
#define WF_COLUMN_STACK(...) wf_column_stack(WF_DETAIL_LIST(wf_array, __VA_ARGS__))
WF_API wf_array wf_hstack(size_t count, const wf_array *arrays);
WF_API wf_array wf_vstack(size_t count, const wf_array *arrays);
WF_API wf_array wf_dstack(size_t count, const wf_array *arrays);
WF_API wf_array wf_column_stack(size_t count, const wf_array *arrays);

/* These three write `count` temporaries to `results`. On failure each is the error. */

/* The slices along an axis, whose extent must be `count`. */
WF_API wf_status wf_unstack(wf_array *results, size_t count, wf_array array, int axis);
/* Each array in the shape that they broadcast to. */
WF_API wf_status wf_broadcast_arrays(wf_array *results, size_t count, const wf_array *arrays);
/* Vector i along axis i of a grid. `cartesian` swaps the first two axes, as indexing='xy' does. */
WF_API wf_status wf_meshgrid(wf_array *results, bool cartesian, size_t count,
                             const wf_array *vectors);

/* The same values. Once evaluated, they lie in memory of their own. */
WF_API wf_array wf_copy(wf_array array);

/* The same row-major bytes as another type, as NumPy's view. If the sizes differ, the last axis
 * makes up for it. Unless the two types differ only in being complex, the array is stored and
 * copied, and there is no gradient. */
WF_API wf_array wf_view_as(wf_array array, wf_dtype dtype);

WF_END_DECLARATIONS

#endif
