/* A caller posts its launch in a slot, with a number of seats. A worker that takes a seat claims
 * tasks until none is left. The caller then withdraws the empty seats, and waits only for the
 * workers that came: one that is slow to wake delays nobody. */
#include "jit/cpu/workers.h"

#include "support/float_mode.h"
#include "support/thread.h"

#include <stdatomic.h>
#include <string.h>

enum { SLOTS = 8, MOST_WORKERS = 1023, SPIN_NANOSECONDS = 50000, CLAIMS_PER_THREAD = 4 };

typedef struct slot {
    _Alignas(CACHE_LINE_BYTES) atomic_bool taken;
    atomic_int seats;
    task_function function;
    const uint64_t *words;
    int64_t tasks, threads;
    _Alignas(CACHE_LINE_BYTES) atomic_llong next_task;
    _Alignas(CACHE_LINE_BYTES) atomic_int seated; /* workers yet to finish, once seats are closed */
} slot;

/* Somewhere to wait for a condition: spinning at first, then asleep. */
typedef struct waiting_room {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_int sleepers;
} waiting_room;

#define WAITING_ROOM                                                           \
    {                                                                          \
        .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER \
    }

static slot slots[SLOTS];
static waiting_room idle_workers = WAITING_ROOM, waiting_callers = WAITING_ROOM;
static atomic_int worker_count;

static void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

static void order_streamed_stores(void)
{
#ifdef __x86_64__
    __asm__ volatile("sfence" : : : "memory");
#endif
}

static void wait_until(waiting_room *room, bool (*ready)(const slot *), const slot *subject)
{
    const int64_t deadline = clock_nanoseconds() + SPIN_NANOSECONDS;
    do {
        for (int spin = 0; spin < 32; spin++) {
            if (ready(subject))
                return;
            relax();
        }
    } while (clock_nanoseconds() < deadline);

    pthread_mutex_lock(&room->lock);
    atomic_fetch_add(&room->sleepers, 1);
    while (!ready(subject))
        pthread_cond_wait(&room->changed, &room->lock);
    atomic_fetch_sub(&room->sleepers, 1);
    pthread_mutex_unlock(&room->lock);
}

static void wake(waiting_room *room, int wanted)
{
    const int sleepers = atomic_load(&room->sleepers);
    if (sleepers == 0)
        return;
    /* Passing through the lock puts this after any sleeper's last look at its condition. */
    pthread_mutex_lock(&room->lock);
    pthread_mutex_unlock(&room->lock);
    if (wanted >= sleepers)
        pthread_cond_broadcast(&room->changed);
    else
        for (int i = 0; i < wanted; i++)
            pthread_cond_signal(&room->changed);
}

/* Ranges shrink as the end nears, so that threads stream far at first and finish together. */
static void claim_tasks(slot *job)
{
    long long first = atomic_load(&job->next_task);
    while (first < job->tasks) {
        const int64_t end = first + 1 + (job->tasks - first) / (job->threads * CLAIMS_PER_THREAD);
        if (atomic_compare_exchange_weak(&job->next_task, &first, end)) {
            job->function(job->words, first, end);
            first = atomic_load(&job->next_task);
        }
    }
    order_streamed_stores();
}

static bool any_seat_is_free(const slot *all)
{
    for (int i = 0; i < SLOTS; i++)
        if (atomic_load(&all[i].seats) > 0)
            return true;
    return false;
}

static bool take_seat(slot *job)
{
    int seats = atomic_load(&job->seats);
    while (seats > 0)
        if (atomic_compare_exchange_weak(&job->seats, &seats, seats - 1))
            return true;
    return false;
}

static void *serve(void *unused)
{
    (void)float_mode_enter();
    pthread_setname_np(pthread_self(), "weft worker");
    for (;;) {
        wait_until(&idle_workers, any_seat_is_free, slots);
        for (slot *job = slots; job < slots + SLOTS; job++) {
            if (!take_seat(job))
                continue;
            claim_tasks(job);
            if (atomic_fetch_sub(&job->seated, 1) == 1)
                wake(&waiting_callers, MOST_WORKERS);
        }
    }
    return unused;
}

static void forget_workers(void)
{
    memset(slots, 0, sizeof slots);
    idle_workers = waiting_callers = (waiting_room)WAITING_ROOM;
    atomic_store(&worker_count, 0);
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_workers);
}

static void start_workers(int wanted)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    for (int count = atomic_load(&worker_count); count < wanted;) {
        if (!atomic_compare_exchange_weak(&worker_count, &count, count + 1))
            continue;
        pthread_t worker;
        if (thread_start(&worker, serve, NULL) != WF_OK) {
            atomic_fetch_sub(&worker_count, 1);
            return;
        }
        pthread_detach(worker);
        count++;
    }
}

static slot *take_slot(void)
{
    for (slot *job = slots; job < slots + SLOTS; job++)
        if (!atomic_load(&job->taken) && !atomic_exchange(&job->taken, true))
            return job;
    return NULL;
}

static bool has_emptied(const slot *job)
{
    return atomic_load(&job->seated) == 0;
}

static void share(slot *job, int seats)
{
    start_workers(seats);
    job->threads = seats + 1;
    atomic_store(&job->next_task, 0);
    atomic_store(&job->seated, seats);
    atomic_store(&job->seats, seats);
    wake(&idle_workers, seats);
    claim_tasks(job);
    atomic_fetch_sub(&job->seated, atomic_exchange(&job->seats, 0));
    wait_until(&waiting_callers, has_emptied, job);
    atomic_store(&job->taken, false);
}

void workers_run(task_function function, const uint64_t *words, int64_t tasks, int threads)
{
    const float_mode saved = float_mode_enter();
    slot *job = threads > 1 ? take_slot() : NULL;
    if (job) {
        job->function = function;
        job->words = words;
        job->tasks = tasks;
        share(job, threads <= MOST_WORKERS ? threads - 1 : MOST_WORKERS);
    } else {
        function(words, 0, tasks);
        /* One task is too little to stream. */
        if (tasks > 1)
            order_streamed_stores();
    }
    float_mode_leave(saved);
}
