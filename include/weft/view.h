/* Views: new arrangements of an array's elements. They fuse, and move no data of their own. */
#ifndef WEFT_VIEW_H
#define WEFT_VIEW_H

#include "types.h"

WF_BEGIN_DECLARATIONS

typedef enum wf_index_kind {
    WF_INDEX_RANGE = 0,    /* start:stop:step */
    WF_INDEX_AT = 1,       /* the one position `start`; the axis goes */
    WF_INDEX_NEW_AXIS = 2, /* None */
    WF_INDEX_ELLIPSIS = 3  /* ... */
} wf_index_kind;

/* One item between NumPy's square brackets. */
typedef struct wf_index {
    wf_index_kind kind;
    int64_t start, stop, step;
} wf_index;

#define WF_NONE INT64_MIN /* a start, stop or step that is left out */
#define WF_RANGE(start, stop) wf_index_make(WF_INDEX_RANGE, start, stop, 1)
#define WF_STEP(start, stop, step) wf_index_make(WF_INDEX_RANGE, start, stop, step)
#define WF_WHOLE wf_index_make(WF_INDEX_RANGE, WF_NONE, WF_NONE, 1)
#define WF_AT(position) wf_index_make(WF_INDEX_AT, position, 0, 0)
#define WF_NEW_AXIS wf_index_make(WF_INDEX_NEW_AXIS, 0, 0, 0)
#define WF_ELLIPSIS wf_index_make(WF_INDEX_ELLIPSIS, 0, 0, 0)
WF_API wf_index wf_index_make(wf_index_kind kind, int64_t start, int64_t stop, int64_t step);

/* a[1:-1, 0] is WF_SLICE(a, WF_RANGE(1, -1), WF_AT(0)). */
#define WF_SLICE(array, ...) wf_slice(array, WF_DETAIL_LIST(wf_index, __VA_ARGS__))
WF_API wf_array wf_slice(wf_array array, size_t count, const wf_index *items);

/* One extent may be -1, to be worked out. */
WF_API wf_array wf_reshape(wf_array array, wf_shape shape);
/* Axis i of the result is axes[i] of `array`. WF_ALL_AXES reverses them, as wf_transpose does. */
WF_API wf_array wf_permute_dims(wf_array array, wf_axes axes);
WF_API wf_array wf_transpose(wf_array array);
WF_API wf_array wf_broadcast_to(wf_array array, wf_shape shape);
/* WF_ALL_AXES removes every axis of extent 1. */
WF_API wf_array wf_squeeze(wf_array array, wf_axes axes);
/* The axes are positions in the result. */
WF_API wf_array wf_expand_dims(wf_array array, wf_axes axes);
WF_API wf_array wf_flip(wf_array array, wf_axes axes);
/* Shifts along each of `axes`. WF_ALL_AXES rolls the flattened array, as NumPy's axis=None. */
WF_API wf_array wf_roll(wf_array array, int64_t shift, wf_axes axes);
WF_API wf_array wf_tile(wf_array array, wf_shape repetitions);

typedef enum wf_pad_mode {
    WF_PAD_CONSTANT = 0,
    WF_PAD_EDGE = 1,
    WF_PAD_WRAP = 2,
    WF_PAD_REFLECT = 3,  /* 3 2 | 1 2 3 | 2 1 */
    WF_PAD_SYMMETRIC = 4 /* 2 1 | 1 2 3 | 3 2 */
} wf_pad_mode;

/* `before` and `after` hold a width for each axis, or one for all. `value`, a scalar, fills in
 * WF_PAD_CONSTANT, and the other modes ignore it. */
WF_API wf_array wf_pad(wf_array array, wf_shape before, wf_shape after, wf_pad_mode mode,
                       wf_array value);

/* Join along an existing axis, or along a new one. wf_stack takes a number as an array of rank 0.
 */
#define WF_CONCAT(axis, ...) wf_concat(axis, WF_DETAIL_LIST(wf_array, __VA_ARGS__))
#define WF_STACK(axis, ...) wf_stack(axis, WF_DETAIL_LIST(wf_array, __VA_ARGS__))
WF_API wf_array wf_concat(int axis, size_t count, const wf_array *arrays);
WF_API wf_array wf_stack(int axis, size_t count, const wf_array *arrays);

WF_END_DECLARATIONS

#endif
