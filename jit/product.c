#include "jit/product.h"

#include "jit/registry.h"
#include "jit/state.h"

#include <stdio.h>

typedef struct loading {
    const library_request *request;
    void *pointers;
} loading;

static wf_status load(void *state)
{
    const loading *job = state;
    void *handle;
    return library_load(job->request, job->pointers, &handle);
}

wf_status product_load(product_library *library, const library_request *request, void *pointers)
{
    pthread_mutex_lock(&library->lock);
    wf_status status = WF_OK;
    if (library->absence[0]) {
        status = error_set(WF_ERROR_UNAVAILABLE, "%s", library->absence);
    } else if (!library->loaded) {
        /* Threads that a library starts as it loads inherit the float mode and the signal mask. */
        status = thread_call(load, &(loading){request, pointers});
        library->loaded = status == WF_OK;
        if (status == WF_ERROR_UNAVAILABLE)
            snprintf(library->absence, sizeof library->absence, "%s", wf_last_error());
    }
    pthread_mutex_unlock(&library->lock);
    return status;
}

bool product_fits(const device *owner, const matrix_product *shape)
{
    return (shape->batches | shape->rows | shape->columns | shape->depth) <= INT32_MAX &&
           (!owner->kind->fits_product || owner->kind->fits_product(shape));
}

wf_status product_check(device *owner, wf_dtype dtype)
{
    if (!owner->kind->prepare_product || (dtype != WF_F32 && dtype != WF_F64))
        return error_set(WF_ERROR_UNAVAILABLE, "%s has no library for products of %s",
                         device_name(owner), wf_dtype_name(dtype));
    TRY(registry_check_process(owner->kind));
    return owner->kind->prepare_product(&owner->link, dtype);
}

static product_matrix lay_out(void *memory, int64_t rows, int64_t columns, bool transposed,
                              bool shared)
{
    return (product_matrix){.memory = memory,
                            .transposed = transposed,
                            .row_stride = (int)(transposed ? rows : columns),
                            .batch_stride = shared ? 0 : rows * columns};
}

wf_status product_launch(device *owner, const matrix_product *shape, void *left, void *right,
                         void *result)
{
    TRY(product_check(owner, shape->dtype));
    /* A batch that is multiplied by one matrix is one tall matrix, which a library does faster. */
    matrix_product merged = *shape;
    merged.rows *= merged.batches;
    merged.batches = 1;
    if (!shape->shared[1] || shape->shared[0] || shape->transposed[0] ||
        !product_fits(owner, &merged))
        merged = *shape;
    const product_call job = {
        .shape = &merged,
        .left = lay_out(left, merged.rows, merged.depth, merged.transposed[0], merged.shared[0]),
        .right =
            lay_out(right, merged.depth, merged.columns, merged.transposed[1], merged.shared[1]),
        .result = lay_out(result, merged.rows, merged.columns, false, false)};
    TRY(owner->kind->multiply(&owner->link, &job));
    device_count_launch(owner);
    return WF_OK;
}
