/* What each kind of node but a call means, on arrays in host memory. */
#ifndef WEFT_SRC_INTERP_COMPUTE_H
#define WEFT_SRC_INTERP_COMPUTE_H

#include "codegen/portable.h"
#include "src/graph/node.h"

/* Row-major. */
typedef struct dense {
    wf_dtype dtype;
    int rank;
    const int64_t *extents;
    int64_t size;
    void *elements;
} dense;

void compute_node(node_kind kind, operation which, const int64_t *attributes, const dense *operands,
                  const dense *result);

/* A NODE_MAP, with portable maths. */
wf_status compute_portable_map(operation which, const dense *operands, const dense *result);

#endif
