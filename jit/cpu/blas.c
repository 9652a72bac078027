#include "jit/cpu/blas.h"

#include "jit/cpu/blas_api.h"
#include "support/float_mode.h"
#include "support/thread.h"

static struct {
    BLAS_FUNCTIONS(LIBRARY_POINTER)
} blas;

wf_status blas_prepare(connection *link, wf_dtype dtype)
{
    (void)link;
    (void)dtype;
    /* The first two are Fedora's threaded builds; its libopenblas.so.0 uses one core. Not
     * libblas.so.3, which may be the reference implementation: a kernel is faster than that. */
    static const char *const files[] = {"libopenblasp.so.0", "libopenblaso.so.0",
                                        "libopenblas.so.0",  "libflexiblas.so.3",
                                        "libblis.so.4",      NULL};
    static const char *const symbols[] = {BLAS_FUNCTIONS(LIBRARY_NAME) NULL};
    static product_library library = {.lock = PTHREAD_MUTEX_INITIALIZER};
    const library_request request = {.title = "a CBLAS",
                                     .advice = "install OpenBLAS",
                                     .variable = "WEFT_BLAS_LIBRARY",
                                     .files = files,
                                     .symbols = symbols};
    return product_load(&library, &request, &blas);
}

static void multiply_one(const product_call *job, int64_t batch)
{
    const matrix_product *shape = job->shape;
    const product_matrix *left = &job->left, *right = &job->right, *result = &job->result;
    const CBLAS_TRANSPOSE left_form = left->transposed ? CblasTrans : CblasNoTrans;
    const CBLAS_TRANSPOSE right_form = right->transposed ? CblasTrans : CblasNoTrans;
    const int rows = (int)shape->rows, columns = (int)shape->columns, depth = (int)shape->depth;
    if (shape->dtype == WF_F32)
        blas.cblas_sgemm(
            CblasRowMajor, left_form, right_form, rows, columns, depth, 1,
            (const float *)left->memory + batch * left->batch_stride, left->row_stride,
            (const float *)right->memory + batch * right->batch_stride, right->row_stride, 0,
            (float *)result->memory + batch * result->batch_stride, result->row_stride);
    else
        blas.cblas_dgemm(
            CblasRowMajor, left_form, right_form, rows, columns, depth, 1,
            (const double *)left->memory + batch * left->batch_stride, left->row_stride,
            (const double *)right->memory + batch * right->batch_stride, right->row_stride, 0,
            (double *)result->memory + batch * result->batch_stride, result->row_stride);
}

static wf_status multiply_all(void *state)
{
    const product_call *job = state;
    const float_mode mode = float_mode_enter();
    for (int64_t batch = 0; batch < job->shape->batches; batch++)
        multiply_one(job, batch);
    float_mode_leave(mode);
    return WF_OK;
}

/* GNU OpenMP keeps a pool of workers for each calling thread. After fork, the surviving thread
 * would wait for ever for workers that the child lacks; a new thread gets a new pool. */
wf_status blas_multiply(connection *link, const product_call *job)
{
    (void)link;
    return thread_survived_fork() ? thread_call(multiply_all, (void *)job)
                                  : multiply_all((void *)job);
}
