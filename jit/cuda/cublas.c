#include "jit/cuda/cublas.h"

#include "codegen/dtype.h"
#include "jit/gemm.h"

/* The compute capabilities from which tensor cores multiply each type. */
enum { FLOAT16_CAPABILITY = 70, BFLOAT16_CAPABILITY = 80 };

static wf_status check(const cublas_session *session, cublasStatus_t result, const char *action)
{
    if (result == CUBLAS_STATUS_SUCCESS)
        return WF_OK;
    return error_set(result == CUBLAS_STATUS_ALLOC_FAILED ? WF_ERROR_MEMORY : WF_ERROR_DEVICE,
                     "cuBLAS could not %s: %s", action,
                     session->calls.cublasGetStatusString(result));
}

void cublas_begin(cublas_session *session, cuda_platform platform)
{
    session->platform = platform;
    pthread_mutex_init(&session->lock, NULL);
    pthread_mutex_init(&session->library.lock, NULL);
}

static wf_status load(cublas_session *session)
{
    static const char *const files[] = {
        TOOLKIT_FILES("libcublas.so.13", "libcublas.so.12", "libcublas.so.11")};
    static const char *const symbols[] = {CUBLAS_FUNCTIONS(LIBRARY_NAME) NULL};
    const library_request request = {.title = "cuBLAS",
                                     .advice = "install it from the toolkit that has NVRTC",
                                     .variable = "WEFT_CUBLAS_LIBRARY",
                                     .files = toolkit_suitable(files, session->platform),
                                     .symbols = symbols};
    return library_load_once(&session->library, &request, &session->calls);
}

static wf_status start(cublas_session *session, void *stream)
{
    cublasHandle_t handle = NULL;
    TRY(check(session, session->calls.cublasCreate_v2(&handle), "start"));
    const wf_status status =
        check(session, session->calls.cublasSetStream_v2(handle, stream), "take the stream");
    if (status == WF_OK)
        session->handle = handle;
    else
        session->calls.cublasDestroy_v2(handle);
    return status;
}

static wf_status prepare(connection *link, const void *dtype_pointer)
{
    const wf_dtype dtype = *(const wf_dtype *)dtype_pointer;
    cublas_session *session = cuda_cublas_session(link);
    if (dtype_is_half(dtype) &&
        session->platform.capability < (dtype == WF_F16 ? FLOAT16_CAPABILITY : BFLOAT16_CAPABILITY))
        return error_set(WF_ERROR_UNAVAILABLE, "this GPU has no tensor cores for %s",
                         wf_dtype_name(dtype));
    TRY(load(session));
    pthread_mutex_lock(&session->lock);
    const wf_status status = session->handle ? WF_OK : start(session, link->queue);
    pthread_mutex_unlock(&session->lock);
    return status;
}

/* cuBLAS is column-major, so it sees every matrix transposed, and is given right @ left. */
static cublasStatus_t enqueue(const cublas_session *session, const gemm_job *job)
{
    const gemm_shape *shape = &job->shape;
    const gemm_matrix *first = &job->right, *second = &job->left, *result = &job->result;
    const cublasOperation_t first_form = first->transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t second_form = second->transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const int rows = (int)shape->rows, columns = (int)shape->columns, depth = (int)shape->depth;
    if (dtype_is_half(shape->dtype)) {
        const cudaDataType type = shape->dtype == WF_F16 ? CUDA_R_16F : CUDA_R_16BF;
        return session->calls.cublasGemmStridedBatchedEx(
            session->handle, first_form, second_form, columns, rows, depth, &(float){1},
            first->memory, type, first->row_stride, first->batch_stride, second->memory, type,
            second->row_stride, second->batch_stride, &(float){0}, result->memory, type,
            result->row_stride, result->batch_stride, (int)shape->batches, CUBLAS_COMPUTE_32F,
            CUBLAS_GEMM_DEFAULT);
    }
    if (shape->dtype == WF_F32)
        return session->calls.cublasSgemmStridedBatched(
            session->handle, first_form, second_form, columns, rows, depth, &(float){1},
            first->memory, first->row_stride, first->batch_stride, second->memory,
            second->row_stride, second->batch_stride, &(float){0}, result->memory,
            result->row_stride, result->batch_stride, (int)shape->batches);
    return session->calls.cublasDgemmStridedBatched(
        session->handle, first_form, second_form, columns, rows, depth, &(double){1}, first->memory,
        first->row_stride, first->batch_stride, second->memory, second->row_stride,
        second->batch_stride, &(double){0}, result->memory, result->row_stride,
        result->batch_stride, (int)shape->batches);
}

static cublasMath_t math_mode(const gemm_job *job)
{
    /* By default, cuBLAS may round the parts of a long sum to 16 bits before it adds them. */
    if (dtype_is_half(job->shape.dtype))
        return CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    return job->fast_math ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH;
}

static wf_status multiply(connection *link, const void *job_pointer)
{
    const gemm_job *job = job_pointer;
    cublas_session *session = cuda_cublas_session(link);
    pthread_mutex_lock(&session->lock);
    wf_status status =
        check(session, session->calls.cublasSetMathMode(session->handle, math_mode(job)),
              "set its precision");
    if (status == WF_OK)
        status = check(session, enqueue(session, job), "multiply matrices");
    pthread_mutex_unlock(&session->lock);
    return status;
}

void cublas_end(cublas_session *session)
{
    if (session->handle)
        session->calls.cublasDestroy_v2(session->handle);
}

const gemm_library cublas_gemm = {.prepare = prepare, .multiply = multiply, .has_halves = true};
