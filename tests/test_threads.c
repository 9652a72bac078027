/* Sixteen threads at once. `./dev races` runs this under ThreadSanitizer. cmocka cannot fail from
 * another thread, so each notes its first wrong step and the test reports it afterwards. */
#include "tests/support/harness.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 16, ROUNDS = 24, LENGTH = 96, LONG_LENGTH = 1 << 19 };

typedef struct worker worker;

typedef struct team {
    wf_context *context;
    void (*work)(worker *self);
    pthread_barrier_t barrier;
    float ramp[LENGTH]; /* 0, 1, 2, ... */
    wf_array shared[ROUNDS][2];
    wf_function *functions[2];
    atomic_int releases;
} team;

struct worker {
    team *all;
    pthread_t thread;
    int number;
    char failure[512];
};

#define expect(self, condition) note(self, condition, __LINE__)

static void note(worker *self, bool holds, int line)
{
    if (!holds && !self->failure[0])
        snprintf(self->failure, sizeof self->failure, "line %d, thread %d; its last error: %s",
                 line, self->number, wf_last_error());
}

/* Whether element i is slope * i + offset. An array may instead fail with `allowed`. */
static bool is_line_or(wf_array array, int slope, int offset, wf_status allowed)
{
    float values[LENGTH];
    const wf_status status = wf_read(array, values, sizeof values);
    if (status != WF_OK)
        return status == allowed;
    for (int at = 0; at < LENGTH; at++)
        if (values[at] != (float)(slope * at + offset))
            return false;
    return true;
}

static bool is_line(wf_array array, int slope, int offset)
{
    return is_line_or(array, slope, offset, WF_OK);
}

static void *run_worker(void *state)
{
    worker *self = state;
    pthread_barrier_wait(&self->all->barrier);
    self->all->work(self);
    return NULL;
}

static void begin_team(team *all, wf_context *context)
{
    *all = (team){.context = context};
    for (int at = 0; at < LENGTH; at++)
        all->ramp[at] = (float)at;
}

static wf_array copy_ramp(const team *all, wf_context *context)
{
    return wf_from_host(context, WF_F32, WF_SHAPE(LENGTH), all->ramp);
}

static void run_team(team *all, void (*work)(worker *self))
{
    worker workers[THREADS];
    all->work = work;
    pthread_barrier_init(&all->barrier, NULL, THREADS);
    for (int at = 0; at < THREADS; at++) {
        workers[at] = (worker){.all = all, .number = at};
        assert_int_equal(pthread_create(&workers[at].thread, NULL, run_worker, &workers[at]), 0);
    }
    for (int at = 0; at < THREADS; at++)
        pthread_join(workers[at].thread, NULL);
    pthread_barrier_destroy(&all->barrier);
    for (int at = 0; at < THREADS; at++)
        assert_string_equal(workers[at].failure, "");
}

static void step_in_place(worker *self, wf_context *context, wf_array start)
{
    const int rate = self->number;
    wf_array u = wf_keep(start);
    for (int round = 0; round < ROUNDS; round++) {
        const wf_scope scope = wf_scope_begin();
        wf_assign(&u, WF_EXPR("u += rate; u[:48] += 1; u[48:] += 1; u", u, rate));
        expect(self, wf_scope_end(scope) == WF_OK);
    }
    expect(self, is_line(u, 1, ROUNDS * (rate + 1)));
    expect(self, wf_release(u) == WF_OK);

    /* Long enough for the CPU's pool of threads. */
    const wf_scope scope = wf_scope_begin();
    const int64_t length = harness_device_is("interp") ? LENGTH : LONG_LENGTH;
    int64_t total = 0;
    wf_read_int(WF_EXPR_IN(context, "sum(arange(length) // (rate + 1) >= 0)", length, rate),
                &total);
    expect(self, total == length);
    expect(self, wf_scope_end(scope) == WF_OK);
}

static void loop_on_the_shared_context(worker *self)
{
    step_in_place(self, self->all->context, self->all->shared[0][0]);
}

static void loops_from_one_array_do_not_disturb_each_other(void **state)
{
    team all;
    begin_team(&all, *state);
    all.shared[0][0] = copy_ramp(&all, *state);
    run_team(&all, loop_on_the_shared_context);
    assert_true(is_line(all.shared[0][0], 1, 0));
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 1);
    assert_int_equal(wf_count(*state, WF_COUNT_LIVE_BYTES), sizeof all.ramp);
}

static void loop_on_an_own_context(worker *self)
{
    wf_context *context = wf_open(harness_device());
    step_in_place(self, context, wf_copy_to(context, self->all->shared[0][0]));
    wf_close(context);
}

static void each_thread_may_have_its_own_context(void **state)
{
    team all;
    begin_team(&all, *state);
    all.shared[0][0] = wf_abs(copy_ramp(&all, *state));
    run_team(&all, loop_on_an_own_context);
}

static void evaluate_shared(worker *self)
{
    for (int round = 0; round < ROUNDS; round++)
        expect(self, is_line(self->all->shared[round][0], 1, round));
}

static void a_kept_array_is_computed_once(void **state)
{
    team all;
    begin_team(&all, *state);
    const wf_array x = copy_ramp(&all, *state);
    assert_ok(WF_EVAL(wf_add(x, wf_int(-1))));
    const int64_t launches_each = wf_count(*state, WF_COUNT_LAUNCHES);
    for (int round = 0; round < ROUNDS; round++)
        all.shared[round][0] = wf_keep(wf_add(x, wf_int(round)));
    run_team(&all, evaluate_shared);
    assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES), launches_each * (ROUNDS + 1));
}

static void use_lazy_arrays(worker *self)
{
    wf_context *context = self->all->context;
    for (int round = 0; round < ROUNDS; round++) {
        const wf_array *pair = self->all->shared[round];
        const wf_scope scope = wf_scope_begin();
        pthread_barrier_wait(&self->all->barrier);
        switch ((self->number + round) % 5) {
        case 0:
            expect(self, WF_EVAL(pair[1], pair[0]) == WF_OK);
            break;
        case 1:
            expect(self, strstr(WF_INSPECT(WF_AS_DOT, pair[1]), "digraph") != NULL);
            expect(self, strstr(WF_INSPECT(WF_AS_PLAN, pair[1]), "kernel") != NULL);
            break;
        case 2:
            expect(self, is_line(wf_add(pair[0], pair[1]), 3, 3 * round));
            break;
        case 3:
            expect(self, wf_set(context, WF_OPT_PROFILE, round % 2) == WF_OK);
            expect(self, wf_check(wf_reshape(pair[0], WF_SHAPE(self->number))) == WF_ERROR_SHAPE);
            break;
        default:
            expect(self, WF_EVAL(pair[0]) == WF_OK);
        }
        expect(self, is_line(pair[1], 2, 2 * round));
        expect(self, is_line(pair[0], 1, round));
        expect(self, wf_scope_end(scope) == WF_OK);
    }
}

static void lazy_arrays_may_be_read_evaluated_and_inspected_at_once(void **state)
{
    team all;
    begin_team(&all, *state);
    for (int round = 0; round < ROUNDS; round++) {
        /* Nothing else sees the source, so its memory may be reused. */
        const wf_array source = copy_ramp(&all, *state);
        all.shared[round][0] = wf_add(source, wf_int(round));
        all.shared[round][1] = wf_mul(all.shared[round][0], wf_int(2));
        assert_ok(wf_release(source));
    }
    run_team(&all, use_lazy_arrays);
}

/* Two threads race to release the first array, which the second was built from. */
static void release_or_use(worker *self)
{
    for (int round = 0; round < ROUNDS; round++) {
        const wf_array *pair = self->all->shared[round];
        const wf_scope scope = wf_scope_begin();
        pthread_barrier_wait(&self->all->barrier);
        if ((self->number + round) % (THREADS / 2) == 0)
            self->all->releases += wf_release(pair[0]) == WF_OK;
        expect(self, is_line_or(wf_add(pair[0], wf_int(1)), 1, 1, WF_ERROR_HANDLE));
        if (self->number % 4 == 0)
            expect(self, WF_EVAL(pair[1]) == WF_OK);
        expect(self, is_line(pair[1], 2, 0));
        expect(self, is_line_or(pair[0], 1, 0, WF_ERROR_HANDLE));
        expect(self, wf_scope_end(scope) == WF_OK);
    }
}

static void a_release_that_races_with_use_gives_the_value_or_an_error(void **state)
{
    team all;
    begin_team(&all, *state);
    for (int round = 0; round < ROUNDS; round++) {
        all.shared[round][0] = copy_ramp(&all, *state);
        all.shared[round][1] = wf_mul(all.shared[round][0], wf_int(2));
    }
    run_team(&all, release_or_use);
    assert_int_equal(all.releases, ROUNDS);
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), ROUNDS);
}

static float wrapped[ROUNDS][LENGTH];

static void end_a_loan_or_use_it(worker *self)
{
    for (int round = 0; round < ROUNDS; round++) {
        const wf_array *pair = self->all->shared[round];
        const wf_scope scope = wf_scope_begin();
        pthread_barrier_wait(&self->all->barrier);
        if (self->number == round % THREADS) {
            expect(self, wf_release(pair[0]) == WF_OK);
            memset(wrapped[round], 0xff, sizeof wrapped[round]);
        }
        expect(self, is_line_or(wf_add(pair[0], wf_int(1)), 1, 1, WF_ERROR_HANDLE));
        expect(self, is_line(pair[1], 2, 0));
        expect(self, is_line_or(pair[0], 1, 0, WF_ERROR_HANDLE));
        expect(self, wf_scope_end(scope) == WF_OK);
    }
}

static void wrapped_memory_is_not_read_after_its_release(void **state)
{
    team all;
    begin_team(&all, *state);
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(wrapped[round], all.ramp, sizeof all.ramp);
        all.shared[round][0] = wf_wrap(*state, WF_F32, WF_SHAPE(LENGTH), wrapped[round]);
        all.shared[round][1] = wf_mul(all.shared[round][0], wf_int(2));
    }
    run_team(&all, end_a_loan_or_use_it);
}

static void differentiate_shared(worker *self)
{
    for (int round = 0; round < ROUNDS; round++) {
        const wf_array variable = self->all->shared[round][0], loss = self->all->shared[round][1];
        const wf_scope scope = wf_scope_begin();
        pthread_barrier_wait(&self->all->barrier);
        if (round % 2 == 1 && self->number == round % THREADS)
            expect(self, wf_release(variable) == WF_OK);
        double value = 0;
        if (self->number % 2 == 0)
            expect(self, wf_read_real(loss, &value) == WF_OK && value == 290320);
        const wf_array own = self->number % 4 == 1 ? wf_keep(variable) : (wf_array){0};
        wf_array gradient;
        WF_GRAD(&gradient, loss, self->number % 4 == 1 ? own : variable);
        expect(self, wf_release(own) == WF_OK);
        expect(self, is_line_or(gradient, 2, 0, round % 2 == 1 ? WF_ERROR_HANDLE : WF_OK));
        expect(self, wf_scope_end(scope) == WF_OK);
    }
}

static void gradients_race_with_evaluation_and_release(void **state)
{
    team all;
    begin_team(&all, *state);
    for (int round = 0; round < ROUNDS; round++) {
        const wf_array v = all.shared[round][0] = wf_variable(copy_ramp(&all, *state));
        all.shared[round][1] = wf_keep(WF_EXPR("sum(v * v)", v));
    }
    run_team(&all, differentiate_shared);
}

static void grow_a_long_graph(worker *self)
{
    const wf_scope scope = wf_scope_begin();
    wf_array total = self->all->shared[0][0];
    for (int step = 0; step < 300; step++)
        total = wf_add(total, self->all->shared[0][0]);
    expect(self, is_line(total, 301, 0));
    expect(self, wf_scope_end(scope) == WF_OK);
}

static void long_graphs_are_cut_side_by_side(void **state)
{
    team all;
    begin_team(&all, *state);
    all.shared[0][0] = wf_abs(copy_ramp(&all, *state));
    run_team(&all, grow_a_long_graph);
}

/* A shortage makes one thread evaluate the others' lazy arrays, to free what those hold. */
static void compete_for_memory(worker *self)
{
    for (int round = 0; round < ROUNDS; round++) {
        const wf_scope scope = wf_scope_begin();
        const wf_array x = copy_ramp(self->all, self->all->context);
        const wf_array y = copy_ramp(self->all, self->all->context), sum = wf_add(x, y);
        expect(self, wf_release(x) == WF_OK && wf_release(y) == WF_OK);
        pthread_barrier_wait(&self->all->barrier);
        const wf_status status = WF_EVAL(wf_add(sum, wf_int(round)));
        expect(self, status == WF_OK || status == WF_ERROR_MEMORY);
        expect(self, is_line_or(sum, 2, 0, WF_ERROR_MEMORY));
        expect(self, wf_scope_end(scope) == WF_OK);
    }
}

static void a_memory_limit_holds_under_competition(void **state)
{
    team all;
    begin_team(&all, *state);
    const int64_t limit = (int64_t)sizeof all.ramp * THREADS * 3 / 2;
    assert_ok(wf_set(*state, WF_OPT_MEMORY_LIMIT, limit));
    run_team(&all, compete_for_memory);
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 1, limit);
    assert_int_equal(wf_count(*state, WF_COUNT_LIVE_BYTES), 0);
}

static void call_shared_functions(worker *self)
{
    const team *all = self->all;
    for (int64_t round = 0; round < ROUNDS; round++) {
        const wf_scope scope = wf_scope_begin();
        wf_function *shared = all->functions[round % 2];
        const int64_t n = self->number + round;
        float values[LENGTH];
        expect(self, wf_call(shared, (void *[]){values}, (const void *[]){all->ramp, &n}) == WF_OK);
        for (int at = 0; at < LENGTH; at++)
            expect(self, values[at] == (float)(at + n));
        wf_array result;
        wf_loop(shared, 3, &result, 2, (wf_array[]){all->shared[0][0], wf_int(n)});
        wf_apply(shared, &result, (wf_array[]){result, wf_int(1)});
        expect(self, is_line(WF_EXPR("for i in range(n): result += 2\nresult", result, n), 1,
                             (int)(5 * n + 1)));
        expect(self, wf_scope_end(scope) == WF_OK);
    }
}

/* The second function has a loop, and needs memory of its own for each call. */
static void compiled_functions_may_be_called_at_once(void **state)
{
    team all;
    begin_team(&all, *state);
    const wf_array x = all.shared[0][0] = copy_ramp(&all, *state);
    const int64_t n = 1;
    all.functions[0] = WF_COMPILE("x + n", x, n);
    all.functions[1] = WF_COMPILE("for i in range(n): x = x + (x.max() - x.min()) / 95\nx", x, n);
    run_team(&all, call_shared_functions);
    wf_function_release(all.functions[0]);
    wf_function_release(all.functions[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(loops_from_one_array_do_not_disturb_each_other),
        DEVICE_TEST(each_thread_may_have_its_own_context),
        DEVICE_TEST(a_kept_array_is_computed_once),
        DEVICE_TEST(lazy_arrays_may_be_read_evaluated_and_inspected_at_once),
        DEVICE_TEST(a_release_that_races_with_use_gives_the_value_or_an_error),
        DEVICE_TEST(wrapped_memory_is_not_read_after_its_release),
        DEVICE_TEST(gradients_race_with_evaluation_and_release),
        DEVICE_TEST(long_graphs_are_cut_side_by_side),
        DEVICE_TEST(compiled_functions_may_be_called_at_once),
        DEVICE_TEST(a_memory_limit_holds_under_competition),
    };
    return RUN_SUITE(tests);
}
