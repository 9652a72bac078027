#include "support/thread.h"

#include "support/float_mode.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { STACK_BYTES = 16 << 20, MOST_CPUS = 8192 };

wf_status thread_start(pthread_t *started, void *(*body)(void *state), void *state)
{
    /* A fault must still reach the program's crash handler. */
    sigset_t blocked, saved;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved);
    const int failure = pthread_create(started, &attributes, body, state);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    return failure ? error_set(WF_ERROR_MEMORY, "cannot start a thread: %s", strerror(failure))
                   : WF_OK;
}

typedef struct errand {
    wf_status (*call)(void *state);
    void *state;
    wf_status status;
    char message[ERROR_MESSAGE_BYTES];
} errand;

static void *run_errand(void *state)
{
    errand *task = state;
    (void)float_mode_enter();
    task->status = task->call(task->state);
    snprintf(task->message, sizeof task->message, "%s", wf_last_error());
    return NULL;
}

wf_status thread_call(wf_status (*call)(void *state), void *state)
{
    errand task = {.call = call, .state = state};
    pthread_t runner;
    TRY(thread_start(&runner, run_errand, &task));
    pthread_join(runner, NULL);
    return task.status == WF_OK ? WF_OK : error_set(task.status, "%s", task.message);
}

unsigned thread_number(void)
{
    static atomic_uint threads_seen;
    static _Thread_local unsigned number;
    if (number == 0)
        number = atomic_fetch_add(&threads_seen, 1) + 1;
    return number;
}

int thread_available_cpus(void)
{
    cpu_set_t mask[MOST_CPUS / CPU_SETSIZE];
    return sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : 1;
}

static unsigned generation;
static pthread_t survivor;

static void enter_child(void)
{
    generation++;
    survivor = pthread_self();
}

/* At load, because a fork before Weft's first call breaks the program's OpenMP threads too. */
__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, enter_child);
}

unsigned process_generation(void)
{
    return generation;
}

bool thread_survived_fork(void)
{
    return generation > 0 && pthread_equal(survivor, pthread_self());
}

int64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
