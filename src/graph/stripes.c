#include "src/graph/stripes.h"

void stripes_init(stripes *all)
{
    *all = (stripes){.sleep_lock = PTHREAD_MUTEX_INITIALIZER, .woken = PTHREAD_COND_INITIALIZER};
    for (int at = 0; at < STRIPES; at++)
        all->each[at].lock = (pthread_mutex_t)BRIEF_LOCK_INITIALIZER;
}

/* Always in rising order. */
void stripes_lock(stripes *all, stripe_set wanted)
{
    for (unsigned left = wanted; left != 0; left &= left - 1)
        pthread_mutex_lock(&all->each[__builtin_ctz(left)].lock);
}

void stripes_unlock(stripes *all, stripe_set held)
{
    for (unsigned left = held; left != 0; left &= left - 1)
        pthread_mutex_unlock(&all->each[__builtin_ctz(left)].lock);
}

uint64_t stripes_number_walk(stripes *all, stripe_set held)
{
    const int lowest = __builtin_ctz(held);
    return ++all->each[lowest].walks * STRIPES + (uint64_t)lowest;
}

/* The sleeper is counted before its last look, so whoever then changes things will wake it. */
void stripes_sleep(stripes *all, stripe_set held, bool (*is_over)(const void *),
                   const void *subject)
{
    pthread_mutex_lock(&all->sleep_lock);
    atomic_fetch_add(&all->sleepers, 1);
    stripes_unlock(all, held);
    if (!is_over || !is_over(subject))
        pthread_cond_wait(&all->woken, &all->sleep_lock);
    atomic_fetch_sub(&all->sleepers, 1);
    pthread_mutex_unlock(&all->sleep_lock);
    stripes_lock(all, held);
}

void stripes_wake(stripes *all)
{
    if (atomic_load(&all->sleepers) == 0)
        return;
    pthread_mutex_lock(&all->sleep_lock);
    pthread_cond_broadcast(&all->woken);
    pthread_mutex_unlock(&all->sleep_lock);
}
