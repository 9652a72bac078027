/* What gradients and split arrays need of scatters. */
#ifndef WEFT_SRC_OPS_INDEXING_H
#define WEFT_SRC_OPS_INDEXING_H

#include "codegen/operation.h"

#include <weft/array.h>

/* Clamps the indices to `extent`. Where that moves one, its value becomes one that `which` ignores.
 * The values have `dtype`. Temporaries belong to the caller's scope. */
void indexing_confine(operation which, wf_dtype dtype, int64_t extent, wf_array *indices,
                      wf_array *values);

/* A scatter-add along the axis into zeros of `shape`. The whole result must be written anyway, so
 * it is as accurate however few of its elements the indices name. */
wf_array indexing_total(wf_shape shape, wf_array indices, wf_array values, int axis);

/* For the indices of an OP_REPLACE into `array`: whether each one's value is in the result. */
wf_array indexing_winners(wf_array array, wf_array indices, int axis);

/* Sets elements along axis 0. Where `is_written`, the indices must be in range and all different.
 * The operands have the array's rank, and the values have its type and are not broadcast. */
wf_array indexing_place(wf_array array, wf_array indices, wf_array is_written, wf_array values);

#endif
