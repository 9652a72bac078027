/* Threads of Weft's own, the clock, and telling a forked child from its parent. */
#ifndef WEFT_SUPPORT_THREAD_H
#define WEFT_SUPPORT_THREAD_H

#include "support/error.h"

#include <pthread.h>

enum { CACHE_LINE_BYTES = 64 };

/* The highest value of WF_OPT_THREADS. */
enum { MOST_THREADS = 1024 };

/* Starts a thread with a deep stack, which takes none of the program's signals. */
wf_status thread_start(pthread_t *started, void *(*body)(void *state), void *state);

/* Runs `call` on such a thread in the strict float mode, waits, and takes over its error.
 * Compilers and drivers recurse further than a caller's stack may allow. */
wf_status thread_call(wf_status (*call)(void *state), void *state);

/* How many CPUs the calling thread's affinity mask holds. */
int thread_available_cpus(void);

/* A number that is larger in a forked child than any that its parent had seen. */
unsigned process_generation(void);

/* Whether this is a forked child, and the calling thread is the one that called fork. */
bool thread_survived_fork(void);

int64_t clock_nanoseconds(void);

/* For a lock that is held too briefly to be worth sleeping on at once. */
#define BRIEF_LOCK_INITIALIZER PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP

/* Threads are numbered from 1, in the order that they first ask. */
unsigned thread_number(void);

#endif
