#include "jit/cuda/cusolver.h"

#include "codegen/dtype.h"
#include "jit/factor.h"

/* The workspace begins with room for an `info` that nothing reads, so that no call waits. */
enum { INFO_BYTES = 256 };

#define CALL(session, dtype, name, ...)                                                           \
    FACTOR_BY_TYPE(dtype, (session)->calls.cusolverDnS##name, (session)->calls.cusolverDnD##name, \
                   (session)->calls.cusolverDnC##name, (session)->calls.cusolverDnZ##name,        \
                   (session)->handle, __VA_ARGS__)

static wf_status check(cusolverStatus_t result, const char *action)
{
    if (result == CUSOLVER_STATUS_SUCCESS)
        return WF_OK;
    return error_set(result == CUSOLVER_STATUS_ALLOC_FAILED ? WF_ERROR_MEMORY : WF_ERROR_DEVICE,
                     "cuSOLVER could not %s: its status is %d", action, (int)result);
}

void cusolver_begin(cusolver_session *session, cuda_platform platform)
{
    session->platform = platform;
    pthread_mutex_init(&session->lock, NULL);
    pthread_mutex_init(&session->library.lock, NULL);
}

void cusolver_end(cusolver_session *session)
{
    if (session->handle)
        session->calls.cusolverDnDestroy(session->handle);
}

static wf_status load(cusolver_session *session)
{
    static const char *const files[] = {
        TOOLKIT_FILES("libcusolver.so.12", "libcusolver.so.11", "libcusolver.so.11")};
    static const char *const symbols[] = {CUSOLVER_FUNCTIONS(LIBRARY_NAME) NULL};
    const library_request request = {.title = "cuSOLVER",
                                     .advice = "install it from the toolkit that has NVRTC",
                                     .variable = "WEFT_CUSOLVER_LIBRARY",
                                     .files = toolkit_suitable(files, session->platform),
                                     .symbols = symbols};
    return library_load_once(&session->library, &request, &session->calls);
}

static wf_status start(cusolver_session *session, void *stream)
{
    cusolverDnHandle_t handle = NULL;
    TRY(check(session->calls.cusolverDnCreate(&handle), "start"));
    const wf_status status =
        check(session->calls.cusolverDnSetStream(handle, stream), "take the stream");
    if (status == WF_OK)
        session->handle = handle;
    else
        session->calls.cusolverDnDestroy(handle);
    return status;
}

static wf_status measure(const cusolver_session *session, const factor_job *job, size_t *bytes)
{
    const int side = job->rows;
    int length = 0;
    if (job->kind == FACTOR_LU)
        TRY(check(CALL(session, job->dtype, getrf_bufferSize, side, side, NULL, side, &length),
                  "size its workspace"));
    if (job->kind == FACTOR_CHOLESKY)
        TRY(check(CALL(session, job->dtype, potrf_bufferSize, CUBLAS_FILL_MODE_UPPER, side, NULL,
                       side, &length),
                  "size its workspace"));
    *bytes = INFO_BYTES + (size_t)length * (size_t)dtype_bytes(job->dtype);
    return WF_OK;
}

wf_status cusolver_prepare(connection *link, const void *query_pointer)
{
    const factor_query *query = query_pointer;
    cusolver_session *session = cuda_cusolver_session(link);
    TRY(load(session));
    pthread_mutex_lock(&session->lock);
    wf_status status = session->handle ? WF_OK : start(session, link->queue);
    if (status == WF_OK)
        status = measure(session, query->job, query->workspace_bytes);
    pthread_mutex_unlock(&session->lock);
    return status;
}

static cusolverStatus_t enqueue(const cusolver_session *session, const factor_job *job,
                                int64_t item)
{
    const int side = job->rows;
    void *matrix = factor_item(job->results[0], item), *work = (char *)job->workspace + INFO_BYTES;
    if (job->kind == FACTOR_LU)
        return CALL(session, job->dtype, getrf, side, side, matrix, side, work,
                    factor_item(job->results[1], item), job->workspace);
    if (job->kind == FACTOR_SOLVE)
        return CALL(session, job->dtype, getrs, job->transposed ? CUBLAS_OP_T : CUBLAS_OP_N, side,
                    job->columns, factor_item(job->operands[0], item), side,
                    factor_item(job->operands[1], item), matrix, side, job->workspace);
    const size_t length = (job->workspace_bytes - INFO_BYTES) / (size_t)dtype_bytes(job->dtype);
    return CALL(session, job->dtype, potrf, CUBLAS_FILL_MODE_UPPER, side, matrix, side, work,
                (int)length, factor_item(job->results[1], item));
}

wf_status cusolver_factor(connection *link, const void *job_pointer)
{
    const factor_job *job = job_pointer;
    cusolver_session *session = cuda_cusolver_session(link);
    wf_status status = WF_OK;
    pthread_mutex_lock(&session->lock);
    for (int64_t item = 0; status == WF_OK && item < job->count; item++)
        status = check(enqueue(session, job, item), "factor or solve");
    pthread_mutex_unlock(&session->lock);
    return status;
}
