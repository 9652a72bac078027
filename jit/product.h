/* Large matrix products, by the device's vendor library. */
#ifndef WEFT_JIT_PRODUCT_H
#define WEFT_JIT_PRODUCT_H

#include "jit/device.h"

/* result[b] = left[b] @ right[b], for each b below `batches`. All three are dense and row-major. */
typedef struct matrix_product {
    wf_dtype dtype;
    int64_t batches, rows, columns, depth;
    bool transposed[2]; /* left, right: it is stored as its transpose */
    bool shared[2];     /* one matrix serves every batch */
    bool fast_math;
} matrix_product;

/* Loads the library on first use. Fails with the reason if there is none for this type. */
wf_status product_check(device *owner, wf_dtype dtype);

/* Counts as one launch. The pointers are buffers' `memory`. */
wf_status product_launch(device *owner, const matrix_product *shape, void *left, void *right,
                         void *result);

#endif
