/* Building this rank's local graph. Each function gives a temporary, and a failure flows on as an
 * error array. */
#ifndef WEFT_SRC_SPLIT_LOCAL_H
#define WEFT_SRC_SPLIT_LOCAL_H

#include "src/split/rank_plan.h"

/* A REGION_COMPUTED, from its operands' local arrays. For a node that combines it is this rank's
 * partial result, and `extreme` asks for the values that go with partial positions. */
wf_array local_compute(const rank_plan *plan, const region *wanted, bool extreme);

/* Some rows along an axis, which may wrap. */
wf_array local_slice(wf_array array, int axis, row_range rows);

/* Looks like data to a plan that is only shown. */
wf_array local_placeholder(const communicator *ranks, wf_dtype dtype, wf_shape shape);

/* The shape of `count` rows of a split node. */
wf_shape local_shape(const node *array, int64_t count);

#endif
