/* The CPU back end's matrix products. */
#include "jit/backend.h"
#include "jit/cpu/blas_api.h"
#include "jit/gemm.h"
#include "support/float_mode.h"
#include "support/library.h"
#include "support/thread.h"

static struct {
    BLAS_FUNCTIONS(LIBRARY_POINTER)
} blas;

static wf_status prepare(connection *link, const void *dtype)
{
    (void)link;
    (void)dtype;
    /* The first two are Fedora's threaded builds; its libopenblas.so.0 uses one core. Not
     * libblas.so.3, which may be the reference implementation: a kernel is faster than that. */
    static const char *const files[] = {"libopenblasp.so.0", "libopenblaso.so.0",
                                        "libopenblas.so.0",  "libflexiblas.so.3",
                                        "libblis.so.4",      NULL};
    static const char *const symbols[] = {BLAS_FUNCTIONS(LIBRARY_NAME) NULL};
    static library_once library = {.lock = PTHREAD_MUTEX_INITIALIZER};
    const library_request request = {.title = "a CBLAS",
                                     .advice = "install OpenBLAS",
                                     .variable = "WEFT_BLAS_LIBRARY",
                                     .files = files,
                                     .symbols = symbols};
    return library_load_once(&library, &request, &blas);
}

static void multiply_one(const gemm_job *job, int64_t batch)
{
    const gemm_shape *shape = &job->shape;
    const gemm_matrix *left = &job->left, *right = &job->right, *result = &job->result;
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
    const gemm_job *job = state;
    const float_mode mode = float_mode_enter();
    for (int64_t batch = 0; batch < job->shape.batches; batch++)
        multiply_one(job, batch);
    float_mode_leave(mode);
    return WF_OK;
}

/* GNU OpenMP keeps a pool of workers for each calling thread. After fork, the surviving thread
 * would wait for ever for workers that the child lacks; a new thread gets a new pool. */
static wf_status multiply(connection *link, const void *job)
{
    (void)link;
    return thread_survived_fork() ? thread_call(multiply_all, (void *)job)
                                  : multiply_all((void *)job);
}

const gemm_library blas_gemm = {.prepare = prepare, .multiply = multiply};
