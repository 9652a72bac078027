#include "jit/cpu/workers.h"
#include "tests/support/harness.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TASKS = 300, ROUNDS = 500, CALLERS = 12, THREADS = 4, HANG_SECONDS = 60 };

static void count_visits(const uint64_t *words, int64_t first_task, int64_t end_task)
{
    int *visits = (int *)(uintptr_t)words[0];
    for (int64_t task = first_task; task < end_task; task++)
        visits[task]++;
}

static void *launch_repeatedly(void *visits)
{
    const uint64_t words[] = {(uintptr_t)visits};
    for (int round = 0; round < ROUNDS; round++)
        workers_run(count_visits, words, TASKS, 1 + round % THREADS);
    return NULL;
}

static void overlapping_launches_run_each_task_once(void **state)
{
    (void)state;
    static int visits[CALLERS][TASKS];
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, launch_repeatedly, visits[i]), 0);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i], NULL);
    for (int i = 0; i < CALLERS; i++)
        for (int task = 0; task < TASKS; task++)
            assert_int_equal(visits[i][task], ROUNDS);
}

static atomic_int arrived, rounded_to_nearest;

/* Returns only once THREADS threads are inside it together. */
static void meet(const uint64_t *words, int64_t first_task, int64_t end_task)
{
    (void)words, (void)first_task, (void)end_task;
    const volatile float one = 1, tiny = 1e-10F;
    rounded_to_nearest += one + tiny == one;
    arrived++;
    while (arrived < THREADS)
        sched_yield();
}

static int hold_meeting(void)
{
    arrived = rounded_to_nearest = 0;
    alarm(HANG_SECONDS);
    workers_run(meet, NULL, THREADS, THREADS);
    alarm(0);
    return rounded_to_nearest;
}

static void every_thread_takes_part_in_the_strict_mode(void **state)
{
    (void)state;
    fesetround(FE_UPWARD);
    const int strict_threads = hold_meeting();
    const volatile float one = 1, tiny = 1e-10F;
    const volatile bool mode_was_kept = one + tiny > one;
    fesetround(FE_TONEAREST);
    assert_int_equal(strict_threads, THREADS);
    assert_true(mode_was_kept);
}

static void a_forked_child_has_workers_of_its_own(void **state)
{
    (void)state;
    assert_int_equal(hold_meeting(), THREADS);
    const pid_t child = fork();
    if (child == 0)
        _exit(hold_meeting() != THREADS);
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_thread_takes_part_in_the_strict_mode),
                                       cmocka_unit_test(overlapping_launches_run_each_task_once),
                                       cmocka_unit_test(a_forked_child_has_workers_of_its_own)};
    return RUN_SUITE(tests);
}
