#ifndef WEFT_SRC_OPS_CREATE_H
#define WEFT_SRC_OPS_CREATE_H

#include <weft/types.h>

/* Each element's row-major position in `shape`; int32 where that holds them, else int64. */
wf_array create_positions(wf_context *context, wf_shape shape);

/* The same along one axis of an array of rank `rank`; the other extents are 1. */
wf_array create_positions_along(wf_context *context, int64_t rank, int axis, int64_t extent);

/* Checks the context, and puts `fallback` in place of WF_NO_DTYPE; float64 is the default float. */
wf_status create_settle_dtype(const char *caller, const wf_context *context, wf_dtype fallback,
                              wf_dtype *dtype);

/* Whether a condition is a number that is true. An array is not evaluated, and gives false. */
bool create_holds(wf_array condition);

/* Whether both are numbers, and the first is the less. */
bool create_is_below(wf_array first, wf_array second);

/* wf_where, but a condition that is a number leaves only its own branch in the graph. */
wf_array create_choose(wf_array condition, wf_array if_true, wf_array if_false);

#endif
