/* The OpenCL back end's matrix products. */
#include "jit/backend.h"
#include "jit/gemm.h"
#include "jit/opencl/clblast_api.h"
#include "jit/opencl/memory.h"
#include "support/library.h"
#include "support/thread.h"

enum {
    WIDEST_VECTOR_BYTES = 128, /* CLBlast may load 16 doubles at once */
    MOST_PADDING = 512,        /* it rounds each extent up to a tile, which is no larger */
    MATRICES = 3
};

static struct {
    CLBLAST_FUNCTIONS(LIBRARY_POINTER)
} clblast;

static wf_status prepare(connection *link, const void *dtype)
{
    static const char *const files[] = {"libclblast.so.1", NULL};
    static const char *const symbols[] = {CLBLAST_FUNCTIONS(LIBRARY_NAME) NULL};
    static library_once library = {.lock = PTHREAD_MUTEX_INITIALIZER};
    if (*(const wf_dtype *)dtype == WF_F64 && !(link->capabilities.features & TARGET_FLOAT64))
        return error_set(WF_ERROR_UNAVAILABLE, "this OpenCL device has no float64");
    const library_request request = {.title = "CLBlast",
                                     .advice = "install CLBlast",
                                     .variable = "WEFT_CLBLAST_LIBRARY",
                                     .files = files,
                                     .symbols = symbols};
    return library_load_once(&library, &request, &clblast);
}

/* CLBlast's kernels address each buffer with an int, and one buffer holds padded copies of all
 * three matrices. */
static bool fits(const gemm_shape *shape)
{
    const double rows = (double)shape->rows, columns = (double)shape->columns,
                 depth = (double)shape->depth;
    const double elements = rows * depth + depth * columns + rows * columns;
    const double padding = 2 * MOST_PADDING * (rows + columns + depth + 2 * MOST_PADDING);
    return (double)shape->batches * elements + padding <= INT32_MAX;
}

#define FORM(matrix) ((matrix).transposed ? CLBlastTransposeYes : CLBlastTransposeNo)
#define EXTENTS(job)                                                                         \
    CLBlastLayoutRowMajor, FORM((job)->left), FORM((job)->right), (size_t)(job)->shape.rows, \
        (size_t)(job)->shape.columns, (size_t)(job)->shape.depth
#define ONE(matrix, batch) \
    (matrix).memory, (size_t)((batch) * (matrix).batch_stride), (size_t)(matrix).row_stride
#define ALL(matrix) ONE(matrix, 0), (size_t)(matrix).batch_stride
/* Calls the function for the job's type. Its arguments follow the extents. */
#define CALL(function, job, ...)                                              \
    opencl_check((job)->shape.dtype == WF_F32                                 \
                     ? clblast.CLBlastS##function(EXTENTS(job), __VA_ARGS__)  \
                     : clblast.CLBlastD##function(EXTENTS(job), __VA_ARGS__), \
                 "multiply matrices with CLBlast")

/* CLBlast has a direct kernel for small matrices, and an indirect one for large. The batched form
 * of the indirect one ignores the strides of operands that need no padding, so large matrices go
 * one at a time. Only that kernel needs temporary memory for an operand with an offset. */
static wf_status multiply(cl_command_queue queue, const gemm_job *job)
{
    size_t temporary_bytes = 0;
    TRY(CALL(GemmTempBufferSize, job, 1, (size_t)job->left.row_stride, 0,
             (size_t)job->right.row_stride, 0, (size_t)job->result.row_stride, &queue,
             &temporary_bytes));
    if (temporary_bytes == 0)
        return CALL(gemmStridedBatched, job, 1, ALL(job->left), ALL(job->right), 0,
                    ALL(job->result), (size_t)job->shape.batches, &queue, NULL);
    for (int64_t batch = 0; batch < job->shape.batches; batch++)
        TRY(CALL(gemm, job, 1, ONE(job->left, batch), ONE(job->right, batch), 0,
                 ONE(job->result, batch), &queue, NULL));
    return WF_OK;
}

typedef struct submission {
    cl_command_queue queue;
    gemm_job job;
} submission;

/* Before 1.6.1, CLBlast fails when two threads both add an entry to one of its caches. */
static wf_status submit(void *state)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const submission *work = state;
    pthread_mutex_lock(&lock);
    const wf_status status = multiply(work->queue, &work->job);
    pthread_mutex_unlock(&lock);
    return status;
}

static size_t bytes_of(const gemm_shape *shape, const gemm_matrix *matrix, int64_t elements)
{
    return (size_t)((shape->batches - 1) * matrix->batch_stride + elements) *
           wf_dtype_size(shape->dtype);
}

/* Swaps the caller's memory for a temporary buffer if CLBlast's loads would be misaligned. */
static wf_status align(cl_command_queue queue, gemm_matrix *matrix, size_t bytes, bool is_operand)
{
    bool is_aligned = false;
    cl_mem memory = matrix->memory;
    TRY(memory_is_aligned(memory, WIDEST_VECTOR_BYTES, &is_aligned));
    if (!is_aligned)
        TRY(memory_stage(queue, matrix->memory, bytes, is_operand, &memory));
    matrix->memory = memory;
    return WF_OK;
}

static wf_status enqueue(connection *link, const void *job_pointer)
{
    const gemm_job *job = job_pointer;
    const gemm_shape *shape = &job->shape;
    submission work = {link->queue, *job};
    const gemm_matrix *given[MATRICES] = {&job->left, &job->right, &job->result};
    gemm_matrix *used[MATRICES] = {&work.job.left, &work.job.right, &work.job.result};
    const size_t bytes[MATRICES] = {bytes_of(shape, given[0], shape->rows * shape->depth),
                                    bytes_of(shape, given[1], shape->depth * shape->columns),
                                    bytes_of(shape, given[2], shape->rows * shape->columns)};
    wf_status status = WF_OK;
    for (int at = 0; at < MATRICES && status == WF_OK; at++)
        status = align(link->queue, used[at], bytes[at], given[at] != &job->result);
    /* Any call may compile a kernel, which needs a deep stack. */
    if (status == WF_OK)
        status = thread_call(submit, &work);
    if (status == WF_OK && work.job.result.memory != job->result.memory)
        status = memory_copy(link->queue, job->result.memory, work.job.result.memory, bytes[2]);
    for (int at = 0; at < MATRICES; at++)
        if (used[at]->memory != given[at]->memory)
            opencl.clReleaseMemObject(used[at]->memory);
    return status;
}

const gemm_library clblast_gemm = {.prepare = prepare, .fits = fits, .multiply = enqueue};
