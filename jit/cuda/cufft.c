#include "jit/cuda/cufft.h"

#include "jit/fft.h"

#include <stdlib.h>

/* A plan counts as one more for each of these in its work area. */
enum { WORK_BYTES_PER_PLAN = 32 << 20 };

typedef struct cached_plan {
    cache_item item;
    fft_shape shape;
    cufft_session *session;
    cufftHandle handle;
} cached_plan;

static wf_status check(cufftResult result, const char *action)
{
    if (result == CUFFT_SUCCESS)
        return WF_OK;
    return result == CUFFT_ALLOC_FAILED
               ? error_set(WF_ERROR_MEMORY, "cuFFT could not %s: out of memory", action)
               : error_set(WF_ERROR_DEVICE, "cuFFT could not %s: error %u", action, result);
}

void cufft_begin(cufft_session *session, cuda_platform platform)
{
    session->platform = platform;
    cache_init(&session->plans, FFT_MOST_PLANS);
    pthread_mutex_init(&session->lock, NULL);
    pthread_mutex_init(&session->library.lock, NULL);
}

static wf_status prepare(connection *link, const void *dtype)
{
    (void)dtype;
    cufft_session *session = cuda_cufft_session(link);
    static const char *const files[] = {
        TOOLKIT_FILES("libcufft.so.12", "libcufft.so.11", "libcufft.so.10")};
    static const char *const symbols[] = {CUFFT_FUNCTIONS(LIBRARY_NAME) NULL};
    const library_request request = {.title = "cuFFT",
                                     .advice = "install it from the toolkit that has NVRTC",
                                     .variable = "WEFT_CUFFT_LIBRARY",
                                     .files = toolkit_suitable(files, session->platform),
                                     .symbols = symbols};
    return library_load_once(&session->library, &request, &session->calls);
}

static void destroy_plan(cache_item *item)
{
    cached_plan *cached = (cached_plan *)item;
    cached->session->calls.cufftDestroy(cached->handle);
    free(cached);
}

static wf_status fill_plan(const cached_plan *made, void *stream, size_t *work_bytes)
{
    static const cufftType types[2][4] = {{CUFFT_C2C, CUFFT_C2C, CUFFT_R2C, CUFFT_C2R},
                                          {CUFFT_Z2Z, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D}};
    const fft_shape *shape = &made->shape;
    long long lengths[FFT_MAX_AXES] = {shape->lengths[0], shape->lengths[1], shape->lengths[2]};
    TRY(check(made->session->calls.cufftMakePlanMany64(
                  made->handle, (int)shape->rank, lengths, NULL, 1, 0, NULL, 1, 0,
                  types[shape->is_double][shape->kind], shape->batches, work_bytes),
              "plan a transform"));
    return check(made->session->calls.cufftSetStream(made->handle, stream), "take the stream");
}

static wf_status make_plan(connection *link, const fft_shape *shape, cached_plan **found)
{
    cufft_session *session = cuda_cufft_session(link);
    cached_plan *made = malloc(sizeof *made);
    if (!made)
        return error_out_of_memory();
    *made = (cached_plan){.shape = *shape, .session = session};
    wf_status status = check(session->calls.cufftCreate(&made->handle), "start");
    if (status != WF_OK) {
        free(made);
        return status;
    }
    size_t work_bytes = 0;
    if ((status = fill_plan(made, link->queue, &work_bytes)) != WF_OK) {
        destroy_plan(&made->item);
        return status;
    }
    /* A large transform and its inverse both stay. */
    const size_t weight = 1 + work_bytes / WORK_BYTES_PER_PLAN, most = FFT_MOST_PLANS / 2;
    cache_item_init(&made->item, &made->shape, sizeof made->shape, weight < most ? weight : most,
                    destroy_plan);
    cache_insert(&session->plans, &made->item);
    *found = made;
    return WF_OK;
}

static wf_status transform(connection *link, const void *job_pointer)
{
    const fft_job *job = job_pointer;
    cufft_session *session = cuda_cufft_session(link);
    const size_t alignment = job->shape.is_double ? 16 : 8;
    if (((uintptr_t)job->input | (uintptr_t)job->output) % alignment != 0)
        return error_set(WF_ERROR_ARGUMENT,
                         "cuFFT needs arrays that start on a boundary of %zu bytes", alignment);
    const bool is_forward = job->shape.kind == FFT_FORWARD || job->shape.kind == FFT_FROM_REAL;
    pthread_mutex_lock(&session->lock);
    cached_plan *plan = (cached_plan *)cache_find(&session->plans, &job->shape, sizeof job->shape);
    wf_status status = plan ? WF_OK : make_plan(link, &job->shape, &plan);
    if (status == WF_OK) {
        status = check(session->calls.cufftXtExec(plan->handle, job->input, job->output,
                                                  is_forward ? CUFFT_FORWARD : CUFFT_INVERSE),
                       "run a transform");
        cache_item_release(&plan->item);
    }
    pthread_mutex_unlock(&session->lock);
    return status;
}

const fft_library cufft_transforms = {
    .prepare = prepare, .transform = transform, .needs_symmetry = true};
