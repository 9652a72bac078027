/* The locks on a context's graph. Each thread builds on a stripe of its own, and a node notes the
 * stripes of all that lies beneath it, so threads whose graphs do not meet share no lock.
 * None is held while planning, compiling or launching. */
#ifndef WEFT_SRC_GRAPH_STRIPES_H
#define WEFT_SRC_GRAPH_STRIPES_H

#include "support/thread.h"

#include <stdatomic.h>

typedef uint16_t stripe_set;
enum { STRIPES = 16, EVERY_STRIPE = (1 << STRIPES) - 1 };

typedef struct stripe {
    _Alignas(CACHE_LINE_BYTES) pthread_mutex_t lock;
    uint64_t walks;
} stripe;

typedef struct stripes {
    stripe each[STRIPES];
    atomic_int sleepers;
    pthread_mutex_t sleep_lock;
    pthread_cond_t woken;
} stripes;

static inline int stripe_of_thread(void)
{
    return (int)(thread_number() % STRIPES);
}

void stripes_init(stripes *all);
void stripes_lock(stripes *all, stripe_set wanted);
void stripes_unlock(stripes *all, stripe_set held);

/* A number that no other walk of the graph has had. */
uint64_t stripes_number_walk(stripes *all, stripe_set held);

/* Lets go of the stripes until the next stripes_wake, unless `is_over` is there and says so. */
void stripes_sleep(stripes *all, stripe_set held, bool (*is_over)(const void *),
                   const void *subject);

/* After giving up a claim on a node, or a reference to a buffer that may be on loan. */
void stripes_wake(stripes *all);

#endif
