/* The CPU back end's Fourier transforms. */
#include "jit/backend.h"
#include "jit/cpu/fftw_api.h"
#include "jit/cpu/workers.h"
#include "jit/fft.h"
#include "support/cache.h"
#include "support/float_mode.h"

#include <stdlib.h>

enum { ELEMENTS_PER_THREAD = 16384, VECTOR_ALIGNMENT = 16 };

typedef struct fftw_calls {
    FFTW_FUNCTIONS(LIBRARY_POINTER)
} fftw_calls;

typedef struct plan_key {
    fft_shape shape;
    int64_t threads, flags;
} plan_key;

typedef struct cached_plan {
    cache_item item;
    plan_key key;
    fftw_plan plan;
} cached_plan;

/* For float32, and for float64. */
static fftw_calls precisions[2];
static bool has_threads[2];

static pthread_mutex_t planner_lock = PTHREAD_MUTEX_INITIALIZER;
static cache plans = {.lock = PTHREAD_MUTEX_INITIALIZER, .capacity = FFT_MOST_PLANS};

#define SINGLE_NAME(result, name, parameters) "fftwf_" #name,
#define DOUBLE_NAME(result, name, parameters) "fftw_" #name,

static wf_status prepare(connection *link, const void *dtype)
{
    (void)link;
    static const char *const files[2][2] = {{"libfftw3f_threads.so.3"}, {"libfftw3_threads.so.3"}};
    static const char *const single_symbols[] = {FFTW_FUNCTIONS(SINGLE_NAME) NULL};
    static const char *const double_symbols[] = {FFTW_FUNCTIONS(DOUBLE_NAME) NULL};
    static library_once libraries[2] = {{.lock = PTHREAD_MUTEX_INITIALIZER},
                                        {.lock = PTHREAD_MUTEX_INITIALIZER}};
    const bool is_double = *(const wf_dtype *)dtype == WF_F64;
    const library_request request = {.title = "FFTW 3.3.9 or later",
                                     .advice = "install it with its threads library",
                                     .variable =
                                         is_double ? "WEFT_FFTW_LIBRARY" : "WEFT_FFTWF_LIBRARY",
                                     .files = files[is_double],
                                     .symbols = is_double ? double_symbols : single_symbols};
    return library_load_once(&libraries[is_double], &request, &precisions[is_double]);
}

typedef struct parallel_jobs {
    void *(*work)(char *);
    char *jobs;
    size_t job_bytes;
} parallel_jobs;

static void run_jobs(const uint64_t *words, int64_t first, int64_t end)
{
    const parallel_jobs *all = (const void *)words;
    for (int64_t at = first; at < end; at++)
        all->work(all->jobs + (size_t)at * all->job_bytes);
}

/* FFTW's own workers would compete with Weft's, and would not survive a fork. */
/* NOLINTNEXTLINE(readability-non-const-parameter): FFTW gives this function its type. */
static void run_on_workers(void *(*work)(char *), char *jobs, size_t job_bytes, int count,
                           void *user)
{
    (void)user;
    workers_run(run_jobs, (const void *)&(parallel_jobs){work, jobs, job_bytes}, count, count);
}

/* FFTW_ESTIMATE neither touches the arrays nor times anything, so results repeat. */
static fftw_plan ask_for_plan(const fftw_calls *calls, const plan_key *key, const fft_job *job)
{
    const fft_shape *shape = &key->shape;
    const int rank = (int)shape->rank;
    fftw_iodim64 axes[FFT_MAX_AXES], batch = {shape->batches, 1, 1};
    for (int axis = rank - 1; axis >= 0; axis--) {
        const ptrdiff_t length = shape->lengths[axis];
        const ptrdiff_t terms = axis == rank - 1 ? length / 2 + 1 : length;
        axes[axis] = (fftw_iodim64){length, batch.is, batch.os};
        batch.is *= shape->kind == FFT_TO_REAL ? terms : length;
        batch.os *= shape->kind == FFT_FROM_REAL ? terms : length;
    }
    const unsigned flags = (unsigned)key->flags;
    if (shape->kind == FFT_FROM_REAL)
        return calls->plan_guru64_dft_r2c(rank, axes, 1, &batch, job->input, job->output, flags);
    if (shape->kind == FFT_TO_REAL)
        return calls->plan_guru64_dft_c2r(rank, axes, 1, &batch, job->input, job->output, flags);
    return calls->plan_guru64_dft(rank, axes, 1, &batch, job->input, job->output,
                                  shape->kind == FFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD, flags);
}

/* The count of threads is the whole process's, so it is put back. */
static fftw_plan make_plan(const plan_key *key, const fft_job *job)
{
    const fftw_calls *calls = &precisions[key->shape.is_double];
    pthread_mutex_lock(&planner_lock);
    if (!has_threads[key->shape.is_double] && calls->init_threads()) {
        has_threads[key->shape.is_double] = true;
        calls->make_planner_thread_safe();
        calls->threads_set_callback(run_on_workers, NULL);
    }
    const int before = calls->planner_nthreads();
    calls->plan_with_nthreads((int)key->threads);
    fftw_plan made = ask_for_plan(calls, key, job);
    calls->plan_with_nthreads(before);
    pthread_mutex_unlock(&planner_lock);
    return made;
}

static void destroy_plan(cache_item *item)
{
    cached_plan *cached = (cached_plan *)item;
    precisions[cached->key.shape.is_double].destroy_plan(cached->plan);
    free(cached);
}

static wf_status acquire_plan(const plan_key *key, const fft_job *job, cached_plan **found)
{
    if ((*found = (cached_plan *)cache_find(&plans, key, sizeof *key)))
        return WF_OK;
    cached_plan *made = malloc(sizeof *made);
    if (!made)
        return error_out_of_memory();
    *made = (cached_plan){.key = *key, .plan = make_plan(key, job)};
    if (!made->plan) {
        free(made);
        return error_set(WF_ERROR_DEVICE, "FFTW could not plan a transform");
    }
    cache_item_init(&made->item, &made->key, sizeof made->key, 1, destroy_plan);
    cache_insert(&plans, &made->item);
    *found = made;
    return WF_OK;
}

static plan_key find_key(connection *link, const fft_job *job)
{
    int64_t elements = job->shape.batches;
    for (int axis = 0; axis < job->shape.rank; axis++)
        elements *= job->shape.lengths[axis];
    const int64_t useful = 1 + elements / ELEMENTS_PER_THREAD, most = atomic_load(&link->threads);
    const bool is_aligned =
        ((uintptr_t)job->input | (uintptr_t)job->output) % VECTOR_ALIGNMENT == 0;
    return (plan_key){job->shape, useful < most ? useful : most,
                      FFTW_ESTIMATE | (is_aligned ? 0 : FFTW_UNALIGNED)};
}

static wf_status transform(connection *link, const void *job_pointer)
{
    const fft_job *job = job_pointer;
    const fftw_calls *calls = &precisions[job->shape.is_double];
    const plan_key key = find_key(link, job);
    cached_plan *cached = NULL;
    const float_mode mode = float_mode_enter();
    const wf_status status = acquire_plan(&key, job, &cached);
    if (status == WF_OK) {
        if (job->shape.kind == FFT_FROM_REAL)
            calls->execute_dft_r2c(cached->plan, job->input, job->output);
        else if (job->shape.kind == FFT_TO_REAL)
            calls->execute_dft_c2r(cached->plan, job->input, job->output);
        else
            calls->execute_dft(cached->plan, job->input, job->output);
        cache_item_release(&cached->item);
    }
    float_mode_leave(mode);
    return status;
}

const fft_library fftw_transforms = {.prepare = prepare, .transform = transform};
