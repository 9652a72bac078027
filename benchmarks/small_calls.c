/* small_calls DEVICE
 *
 * The time of one call of `chain` on 1,024 elements. Prints lines of JSON.
 * On a CPU a call wraps its inputs and reads its result, and is also timed on a thread per CPU, all
 * at once. Elsewhere the inputs are on the device, and a batch of calls ends with one wait. */
#include "measure.h"
#include "workloads.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 1024, SAMPLES = 15, CALLS = 2000 };

typedef struct caller {
    _Alignas(64) float a[LENGTH], b[LENGTH], c[LENGTH], result[LENGTH];
    wf_context *context;
    const char *formula;
    pthread_t thread;
    pthread_barrier_t *barrier;
    double seconds;
} caller;

static void call_on_host(caller *self, int calls)
{
    for (int call = 0; call < calls; call++) {
        const wf_scope scope = wf_scope_begin();
        const wf_array a = wf_wrap(self->context, WF_F32, WF_SHAPE(LENGTH), self->a);
        const wf_array b = wf_wrap(self->context, WF_F32, WF_SHAPE(LENGTH), self->b);
        const wf_array c = wf_wrap(self->context, WF_F32, WF_SHAPE(LENGTH), self->c);
        require(wf_read(WF_EXPR(self->formula, a, b, c), self->result, sizeof self->result));
        require(wf_scope_end(scope));
    }
}

static void call_on_device(caller *self, wf_array a, wf_array b, wf_array c)
{
    for (int call = 0; call < CALLS; call++) {
        const wf_scope scope = wf_scope_begin();
        require(WF_EVAL(WF_EXPR(self->formula, a, b, c)));
        require(wf_scope_end(scope));
    }
    require(wf_sync(self->context));
}

/* Draws the inputs, and checks one call. */
static void prepare(caller *self)
{
    const workload *chain = workload_find("chain");
    unsigned short state[3] = {1, 2, 3};
    float *const inputs[] = {self->a, self->b, self->c};
    for (int input = 0; input < 3; input++)
        for (int at = 0; at < LENGTH; at++)
            inputs[input][at] = (float)(chain->low + (chain->high - chain->low) * erand48(state));
    self->formula = chain->formula;
    call_on_host(self, 1);
    for (int at = 0; at < LENGTH; at++) {
        const double a = self->a[at], b = self->b[at], c = self->c[at];
        const double expected = (a + b) * (a - b) / (c * c + 1) + a * a - pow(b, c);
        require_that(fabs(self->result[at] - expected) < 1e-5, "the result is wrong");
    }
}

static void *time_on_host(void *argument)
{
    caller *self = argument;
    prepare(self);
    double samples[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        pthread_barrier_wait(self->barrier);
        const double start = seconds_now();
        call_on_host(self, CALLS);
        samples[sample] = (seconds_now() - start) / CALLS;
    }
    self->seconds = median(samples, SAMPLES);
    return NULL;
}

/* The mean over the threads. With no `shared` context, each has its own. */
static double time_threads(const char *device, wf_context *shared, size_t count)
{
    caller *callers = aligned_alloc(_Alignof(caller), count * sizeof *callers);
    require_that(callers, "out of memory");
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, (unsigned)count);
    for (size_t at = 0; at < count; at++) {
        callers[at] = (caller){.context = shared ? shared : wf_open(device), .barrier = &barrier};
        require_that(pthread_create(&callers[at].thread, NULL, time_on_host, &callers[at]) == 0,
                     "cannot start a thread");
    }
    double total = 0;
    for (size_t at = 0; at < count; at++) {
        pthread_join(callers[at].thread, NULL);
        total += callers[at].seconds;
        if (!shared)
            wf_close(callers[at].context);
    }
    pthread_barrier_destroy(&barrier);
    free(callers);
    return total / (double)count;
}

static double time_on_device(wf_context *context)
{
    caller self = {.context = context};
    prepare(&self);
    const wf_array a = wf_from_host(context, WF_F32, WF_SHAPE(LENGTH), self.a);
    const wf_array b = wf_from_host(context, WF_F32, WF_SHAPE(LENGTH), self.b);
    const wf_array c = wf_from_host(context, WF_F32, WF_SHAPE(LENGTH), self.c);
    double samples[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double start = seconds_now();
        call_on_device(&self, a, b, c);
        samples[sample] = (seconds_now() - start) / CALLS;
    }
    return median(samples, SAMPLES);
}

static void print_figure(const char *name, double seconds)
{
    printf("{\"part\": \"small\", \"case\": \"%s\", \"seconds\": %g}\n", name, seconds);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    require_that(argc == 2, "usage: small_calls DEVICE");
    wf_context *context = wf_open(argv[1]);
    require_that(context, wf_last_error());
    if (wf_context_backend(context) == WF_BACKEND_CPU) {
        const size_t threads = (size_t)processor_count();
        print_figure("alone", time_threads(argv[1], context, 1));
        print_figure("a context each", time_threads(argv[1], NULL, threads));
        print_figure("one context", time_threads(argv[1], context, threads));
    } else {
        print_figure("alone", time_on_device(context));
    }
    wf_close(context);
    return EXIT_SUCCESS;
}
