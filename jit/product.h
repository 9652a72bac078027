/* Large matrix products, by the device's vendor library. */
#ifndef WEFT_JIT_PRODUCT_H
#define WEFT_JIT_PRODUCT_H

#include "jit/device.h"
#include "support/error.h"
#include "support/library.h"

#include <pthread.h>

/* result[b] = left[b] @ right[b], for each b below `batches`. All three are dense and row-major. */
typedef struct matrix_product {
    wf_dtype dtype;
    int64_t batches, rows, columns, depth;
    bool transposed[2]; /* left, right: it is stored as its transpose */
    bool shared[2];     /* one matrix serves every batch */
    bool fast_math;
} matrix_product;

/* Whether the library's int arithmetic holds these sizes. Loads nothing. */
bool product_fits(const device *owner, const matrix_product *shape);

/* Loads the library on first use. Fails with the reason if there is none for this type. */
wf_status product_check(device *owner, wf_dtype dtype);

/* Counts as one launch. The pointers are buffers' `memory`. */
wf_status product_launch(device *owner, const matrix_product *shape, void *left, void *right,
                         void *result);

/* The rest is for the back ends. Strides count elements, as the matrix is stored. */
typedef struct product_matrix {
    void *memory;
    bool transposed;
    int row_stride;
    int64_t batch_stride;
} product_matrix;

typedef struct product_call {
    const matrix_product *shape;
    product_matrix left, right, result;
} product_call;

typedef struct product_library {
    pthread_mutex_t lock;
    bool loaded;
    char absence[ERROR_MESSAGE_BYTES]; /* why it could not be, if that was tried */
} product_library;

/* library_load, once for each `library`; later calls give the same answer. */
wf_status product_load(product_library *library, const library_request *request, void *pointers);

#endif
