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

#endif
