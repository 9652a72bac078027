#include "jit/cuda/cublas.h"

#include "jit/cuda/cublas_api.h"
#include "support/error.h"

static struct {
    CUBLAS_FUNCTIONS(LIBRARY_POINTER)
} cublas;

static wf_status check(cublasStatus_t result, const char *action)
{
    if (result == CUBLAS_STATUS_SUCCESS)
        return WF_OK;
    return error_set(result == CUBLAS_STATUS_ALLOC_FAILED ? WF_ERROR_MEMORY : WF_ERROR_DEVICE,
                     "cuBLAS could not %s: %s", action, cublas.cublasGetStatusString(result));
}

static wf_status load(int driver_version)
{
    static const char *const files[] = {"libcublas.so.13",
                                        "/usr/local/cuda/lib64/libcublas.so.13",
                                        "libcublas.so.12",
                                        "/usr/local/cuda/lib64/libcublas.so.12",
                                        "libcublas.so.11",
                                        "/usr/local/cuda/lib64/libcublas.so.11",
                                        NULL};
    static const char *const symbols[] = {CUBLAS_FUNCTIONS(LIBRARY_NAME) NULL};
    static product_library library = {.lock = PTHREAD_MUTEX_INITIALIZER};
    /* A library of a later major version than the driver's loads, but cannot start. */
    const size_t too_new = driver_version >= 13000 ? 0 : driver_version >= 12000 ? 2 : 4;
    const library_request request = {.title = "cuBLAS",
                                     .advice = "install the CUDA toolkit",
                                     .variable = "WEFT_CUBLAS_LIBRARY",
                                     .files = files + too_new,
                                     .symbols = symbols};
    return product_load(&library, &request, &cublas);
}

static wf_status start(cublas_session *session, void *stream)
{
    cublasHandle_t handle = NULL;
    TRY(check(cublas.cublasCreate_v2(&handle), "start"));
    const wf_status status = check(cublas.cublasSetStream_v2(handle, stream), "take the stream");
    if (status == WF_OK)
        session->handle = handle;
    else
        cublas.cublasDestroy_v2(handle);
    return status;
}

wf_status cublas_prepare(cublas_session *session, int driver_version, void *stream)
{
    TRY(load(driver_version));
    pthread_mutex_lock(&session->lock);
    const wf_status status = session->handle ? WF_OK : start(session, stream);
    pthread_mutex_unlock(&session->lock);
    return status;
}

/* cuBLAS is column-major, so it sees every matrix transposed, and is given right @ left. */
static cublasStatus_t enqueue(cublasHandle_t handle, const product_call *job)
{
    const matrix_product *shape = job->shape;
    const product_matrix *first = &job->right, *second = &job->left, *result = &job->result;
    const cublasOperation_t first_form = first->transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t second_form = second->transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const int rows = (int)shape->rows, columns = (int)shape->columns, depth = (int)shape->depth;
    if (shape->dtype == WF_F32)
        return cublas.cublasSgemmStridedBatched(
            handle, first_form, second_form, columns, rows, depth, &(float){1}, first->memory,
            first->row_stride, first->batch_stride, second->memory, second->row_stride,
            second->batch_stride, &(float){0}, result->memory, result->row_stride,
            result->batch_stride, (int)shape->batches);
    return cublas.cublasDgemmStridedBatched(
        handle, first_form, second_form, columns, rows, depth, &(double){1}, first->memory,
        first->row_stride, first->batch_stride, second->memory, second->row_stride,
        second->batch_stride, &(double){0}, result->memory, result->row_stride,
        result->batch_stride, (int)shape->batches);
}

wf_status cublas_multiply(cublas_session *session, const product_call *job)
{
    const cublasMath_t mode =
        job->shape->fast_math ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH;
    pthread_mutex_lock(&session->lock);
    wf_status status = check(cublas.cublasSetMathMode(session->handle, mode), "set its precision");
    if (status == WF_OK)
        status = check(enqueue(session->handle, job), "multiply matrices");
    pthread_mutex_unlock(&session->lock);
    return status;
}

void cublas_end(cublas_session *session)
{
    if (session->handle)
        cublas.cublasDestroy_v2(session->handle);
}
