#include "jit/opencl/clblast.h"

#include "jit/opencl/clblast_api.h"
#include "jit/opencl/platform.h"
#include "support/thread.h"

static struct {
    CLBLAST_FUNCTIONS(LIBRARY_POINTER)
} clblast;

wf_status clblast_prepare(connection *link, wf_dtype dtype)
{
    static const char *const files[] = {"libclblast.so.1", NULL};
    static const char *const symbols[] = {CLBLAST_FUNCTIONS(LIBRARY_NAME) NULL};
    static product_library library = {.lock = PTHREAD_MUTEX_INITIALIZER};
    if (dtype == WF_F64 && !(link->capabilities.features & TARGET_FLOAT64))
        return error_set(WF_ERROR_UNAVAILABLE, "this OpenCL device has no float64");
    const library_request request = {.title = "CLBlast",
                                     .advice = "install CLBlast",
                                     .variable = "WEFT_CLBLAST_LIBRARY",
                                     .files = files,
                                     .symbols = symbols};
    return product_load(&library, &request, &clblast);
}

typedef struct submission {
    cl_command_queue queue;
    const product_call *job;
} submission;

#define FORM(matrix) ((matrix).transposed ? CLBlastTransposeYes : CLBlastTransposeNo)
#define PLACE(matrix) (matrix).memory, 0, (size_t)(matrix).row_stride, (size_t)(matrix).batch_stride
#define MULTIPLY(function, job, queue)                                                   \
    function(CLBlastLayoutRowMajor, FORM((job)->left), FORM((job)->right),               \
             (size_t)(job)->shape->rows, (size_t)(job)->shape->columns,                  \
             (size_t)(job)->shape->depth, 1, PLACE((job)->left), PLACE((job)->right), 0, \
             PLACE((job)->result), (size_t)(job)->shape->batches, queue, NULL)

static wf_status submit(void *state)
{
    submission *work = state;
    const CLBlastStatusCode result =
        work->job->shape->dtype == WF_F32
            ? MULTIPLY(clblast.CLBlastSgemmStridedBatched, work->job, &work->queue)
            : MULTIPLY(clblast.CLBlastDgemmStridedBatched, work->job, &work->queue);
    return opencl_check(result, "multiply matrices with CLBlast");
}

/* Any call may compile a kernel, which needs a deep stack. */
wf_status clblast_enqueue(connection *link, const product_call *job)
{
    return thread_call(submit, &(submission){link->queue, job});
}
