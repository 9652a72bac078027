/* function_calls DEVICE
 *
 * The time of one wf_call on small arrays. Prints lines of JSON. On a CPU, `a * x + y` is timed
 * beside the same loop in C, alone and from many threads at once. On CUDA, a batch of calls ends
 * with one wait. */
#include "measure.h"
#include "workloads.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/cuda.h>

enum {
    SHORT = 64,
    LONG = 1024,
    SAMPLES = 15,
    CALLS = 2000,
    SHORT_CALLS = 200000,
    MOST_THREADS = 16
};

typedef struct caller {
    _Alignas(64) float x[SHORT], y[SHORT], result[SHORT];
    wf_function *function; /* NULL for the loop in C */
    pthread_t thread;
    pthread_barrier_t *barrier;
    double seconds;
} caller;

static void add_scaled(float *restrict result, float a, const float *restrict x,
                       const float *restrict y)
{
    for (int at = 0; at < SHORT; at++)
        result[at] = a * x[at] + y[at];
}

/* So that the compiler makes every call. */
static void (*volatile const add_scaled_in_c)(float *restrict, float, const float *restrict,
                                              const float *restrict) = add_scaled;

static void call_short(caller *self, int calls)
{
    const double a = 1.5;
    wf_status worst = WF_OK;
    for (int call = 0; self->function && call < calls; call++)
        worst |= wf_call(self->function, (void *[]){self->result},
                         (const void *[]){&a, self->x, self->y});
    for (int call = 0; !self->function && call < calls; call++)
        add_scaled_in_c(self->result, (float)a, self->x, self->y);
    require(worst);
}

static void *time_short(void *argument)
{
    caller *self = argument;
    for (int at = 0; at < SHORT; at++) {
        self->x[at] = (float)at;
        self->y[at] = 7;
    }
    call_short(self, 1);
    for (int at = 0; at < SHORT; at++)
        require_that(self->result[at] == 1.5 * at + 7, "a * x + y is wrong");
    double samples[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        pthread_barrier_wait(self->barrier);
        const double start = seconds_now();
        call_short(self, SHORT_CALLS);
        samples[sample] = (seconds_now() - start) / SHORT_CALLS;
    }
    self->seconds = median(samples, SAMPLES);
    return NULL;
}

/* The mean over the threads. */
static double time_threads(wf_function *function, int count)
{
    static caller callers[MOST_THREADS];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, (unsigned)count);
    for (int at = 0; at < count; at++) {
        callers[at] = (caller){.function = function, .barrier = &barrier};
        require_that(pthread_create(&callers[at].thread, NULL, time_short, &callers[at]) == 0,
                     "cannot start a thread");
    }
    double total = 0;
    for (int at = 0; at < count; at++) {
        pthread_join(callers[at].thread, NULL);
        total += callers[at].seconds;
    }
    pthread_barrier_destroy(&barrier);
    return total / count;
}

static void print_figure(const char *name, const char *peer, double seconds)
{
    printf("{\"case\": \"%s\", \"peer\": \"%s\", \"seconds\": %g}\n", name, peer, seconds);
    fflush(stdout);
}

static void time_add_scaled(wf_context *context)
{
    const wf_array x = wf_placeholder(context, WF_F32, WF_SHAPE(SHORT)), y = x;
    const double a = 2;
    wf_function *function = WF_COMPILE("a * x + y", a, x, y);
    require_that(function, wf_last_error());
    const int threads = processor_count() < MOST_THREADS ? processor_count() : MOST_THREADS;
    print_figure("call_axpy", "c", time_threads(NULL, 1));
    print_figure("call_axpy", "weft", time_threads(function, 1));
    print_figure("call_axpy_threads", "c", time_threads(NULL, threads));
    print_figure("call_axpy_threads", "weft", time_threads(function, threads));
    wf_function_release(function);
}

/* Memory on the context's device that holds these values, and lasts as long as the process. */
static void *place(wf_context *context, float *values)
{
    if (wf_context_backend(context) != WF_BACKEND_CUDA)
        return values;
    const void *memory;
    wf_export *owner;
    require(
        wf_cuda_pointer(wf_from_host(context, WF_F32, WF_SHAPE(LONG), values), &memory, &owner));
    return (void *)memory;
}

static void time_chain(wf_context *context)
{
    static _Alignas(64) float values[4][LONG];
    const workload *chain = workload_find("chain");
    unsigned short state[3] = {1, 2, 3};
    void *memory[4];
    for (int which = 0; which < 4; which++) {
        for (int at = 0; at < LONG; at++)
            values[which][at] = (float)(chain->low + (chain->high - chain->low) * erand48(state));
        memory[which] = place(context, values[which]);
    }
    const void *const arguments[] = {memory[0], memory[1], memory[2]};
    const wf_array a = wf_placeholder(context, WF_F32, WF_SHAPE(LONG)), b = a, c = a;
    wf_function *function = WF_COMPILE(chain->formula, a, b, c);
    require(wf_call(function, &memory[3], arguments));
    if (memory[3] != values[3])
        require(wf_read(wf_cuda_wrap(context, WF_F32, WF_SHAPE(LONG), NULL, memory[3], NULL, NULL),
                        values[3], sizeof values[3]));
    for (int at = 0; at < LONG; at++) {
        const double x = values[0][at], y = values[1][at], z = values[2][at];
        const double expected = (x + y) * (x - y) / (z * z + 1) + x * x - pow(y, z);
        require_that(fabs(values[3][at] - expected) < 1e-5, "chain is wrong");
    }
    double samples[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double start = seconds_now();
        for (int call = 0; call < CALLS; call++)
            require(wf_call(function, &memory[3], arguments));
        require(wf_sync(context));
        samples[sample] = (seconds_now() - start) / CALLS;
    }
    print_figure("call_chain", "weft", median(samples, SAMPLES));
    wf_function_release(function);
}

int main(int argc, char **argv)
{
    require_that(argc == 2, "usage: function_calls DEVICE");
    wf_context *context = wf_open(argv[1]);
    require_that(context, wf_last_error());
    if (wf_context_backend(context) == WF_BACKEND_CPU)
        time_add_scaled(context);
    time_chain(context);
    wf_close(context);
    return EXIT_SUCCESS;
}
