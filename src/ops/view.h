/* Building view nodes. */
#ifndef WEFT_SRC_OPS_VIEW_H
#define WEFT_SRC_OPS_VIEW_H

#include "src/graph/node.h"

#include <weft/view.h>

/* A view of `source` in the making. */
typedef struct view {
    node *source;
    wf_shape shape;
    view_axis axes[WF_MAX_RANK]; /* one for each axis of the source */
} view;

/* Starts from the view that changes nothing. On failure, view_finish is still the way out. */
wf_status view_begin(const char *caller, wf_array array, view *begun);

/* Gives the view, or an error array if `status` is a failure, and lets go of the source. */
wf_array view_finish(view *made, wf_status status);

/* Turns a view that was just begun into what the items select. */
wf_status view_select(view *made, size_t count, const wf_index *items);

/* The source, with `value` in the elements that the view selects; then as view_finish. */
wf_array view_finish_update(view *made, wf_status status, wf_array value);

#endif
