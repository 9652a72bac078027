/* Living beside the interpreter: the GIL, signals, fork, and references that Weft lets go of. */
#include "extension.h"

#include "src/runtime/executor.h"
#include "support/thread.h"

#include <sys/syscall.h>
#include <unistd.h>

enum { POLL_NANOSECONDS = 50000000, NAP_MICROSECONDS = 200 };

/* The GIL guards both counts. */
static int visitors, waiting_forks;
static _Thread_local bool is_forking;
static _Thread_local visit *own_visit;

static void nap(void)
{
    PyThreadState *thread = PyEval_SaveThread();
    usleep(NAP_MICROSECONDS);
    PyEval_RestoreThread(thread);
}

/* Taking the GIL can cost milliseconds, so it is done seldom, and only by the main thread, which
 * alone runs Python's signal handlers. */
static wf_status poll_signals(void)
{
    visit *current = own_visit;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    const int64_t now = (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
    if (now >= current->next_poll && !current->is_interrupted) {
        if (current->next_poll > 0 && syscall(SYS_gettid) == getpid()) {
            PyEval_RestoreThread(current->thread);
            current->is_interrupted = PyErr_CheckSignals() < 0;
            current->thread = PyEval_SaveThread();
        }
        current->next_poll = now + POLL_NANOSECONDS;
    }
    return current->is_interrupted ? error_set(WF_ERROR_USER, "interrupted") : WF_OK;
}

bool visit_begin(visit *current)
{
    /* It could wait for ever for an array that the interrupted call is computing. */
    if (own_visit) {
        PyErr_SetString(PyExc_RuntimeError, "a signal handler that interrupts Weft cannot use it");
        return false;
    }
    while (waiting_forks > 0 && !is_forking)
        nap();
    visitors++;
    own_visit = current;
    executor_interruption = poll_signals;
    *current = (visit){.thread = PyEval_SaveThread()};
    return true;
}

bool visit_end(visit *current, wf_status status)
{
    PyEval_RestoreThread(current->thread);
    executor_interruption = NULL;
    own_visit = NULL;
    visitors--;
    if (status != WF_OK && !current->is_interrupted)
        raise_status(status);
    return status == WF_OK && !current->is_interrupted;
}

/* A child must not inherit a lock, or half an evaluation, from a thread that it does not have. */
static PyObject *before_fork(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    waiting_forks++;
    is_forking = true;
    while (visitors > (own_visit != NULL))
        nap();
    Py_RETURN_NONE;
}

static PyObject *after_fork(PyObject *module, PyObject *is_child)
{
    (void)module;
    waiting_forks = is_child == Py_True ? 0 : waiting_forks - is_forking;
    is_forking = false;
    Py_RETURN_NONE;
}

PyMethodDef visit_functions[] = {
    {"before_fork", before_fork, METH_NOARGS, NULL}, {"after_fork", after_fork, METH_O, NULL}, {0}};

struct lease {
    PyObject *owner;
    lease *next;
};

static _Atomic(lease *) ended_leases;

lease *lease_begin(PyObject *owner)
{
    lease *made = malloc(sizeof *made);
    if (made)
        *made = (lease){.owner = Py_NewRef(owner)};
    else
        PyErr_NoMemory();
    return made;
}

void lease_end(void *lease_pointer)
{
    lease *ended = lease_pointer;
    ended->next = atomic_load(&ended_leases);
    while (!atomic_compare_exchange_weak(&ended_leases, &ended->next, ended))
        continue;
}

void lease_collect(void)
{
    if (!atomic_load_explicit(&ended_leases, memory_order_relaxed))
        return;
    for (lease *each = atomic_exchange(&ended_leases, NULL), *next; each; each = next) {
        next = each->next;
        Py_DECREF(each->owner);
        free(each);
    }
}
