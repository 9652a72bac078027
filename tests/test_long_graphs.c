/* Long graphs take bounded memory, share their kernels, and do the same each time. */
#include "src/graph/handle.h"
#include "src/graph/node.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 512, ARRAY_BYTES = LENGTH * sizeof(int64_t), STATEMENT_BYTES = 160 };

/* One step on x and y. Each is exact in int64, so any order of evaluation gives the same. */
typedef struct recurrence {
    const char *step;
    int live_arrays;
    int most_kernels;
} recurrence;

static const recurrence recurrences[] = {{"x[0] += 1", 1, 2},
                                         {"x[0], x[1] = x[1], x[0]; y[2:5] = y[1:4] + x[0]", 2, 12},
                                         {"y -= 3 * x; x += y // 7", 2, 4},
                                         {"x = x // 3 + roll(x, 1) - roll(x, -1); y += x", 2, 12},
                                         {"x[1:-1] = x[2:] - x[:-2] + y[1:-1]", 1, 6},
                                         {"x += y * (sum(x) % 5)", 1, 8},
                                         {"t = x * y + 1; y = x ^ t; x = t[::-1]", 3, 12}};

static int64_t kernels_built(wf_context *context)
{
    return wf_count(context, WF_COUNT_COMPILES) + wf_count(context, WF_COUNT_DISK_HITS);
}

static wf_array data(wf_context *context, const char *formula)
{
    const wf_array made = WF_EXPR_IN(context, formula, LENGTH);
    assert_ok(WF_EVAL(made));
    return made;
}

/* `step` may print its number with %d. The caller frees the result. */
static char *repeat(const char *first, const char *step, int count, const char *last)
{
    char *formula = malloc((size_t)(count + 2) * STATEMENT_BYTES), *end = formula;
    end += sprintf(end, "%s\n", first);
    const char *hole = strstr(step, "%d");
    for (int done = 0; done < count; done++)
        end += hole ? sprintf(end, "%.*s%d%s\n", (int)(hole - step), step, done, hole + 2)
                    : sprintf(end, "%s\n", step);
    sprintf(end, "%s", last);
    return formula;
}

typedef enum manner { ONE_FORMULA, TEMPORARIES, HELD_HANDLES, EVALUATING_EACH } manner;

static void take_steps(wf_array *state, const char *step, int count, manner way)
{
    char *formula = repeat("", step, way == ONE_FORMULA ? count : 1, "x, y");
    for (int done = 0; done < (way == ONE_FORMULA ? 1 : count); done++) {
        const wf_array x = state[0], y = state[1];
        const wf_scope scope = way >= HELD_HANDLES ? wf_scope_begin() : (wf_scope){0};
        assert_ok(WF_EXPRS(state, 2, formula, x, y));
        if (way < HELD_HANDLES)
            continue;
        state[0] = wf_hold(state[0]);
        state[1] = wf_hold(state[1]);
        assert_ok(wf_scope_end(scope));
        assert_ok(wf_release(x));
        assert_ok(wf_release(y));
        if (way == EVALUATING_EACH)
            assert_ok(wf_eval(2, state));
    }
    free(formula);
}

static wf_context *start(const char *device_name, wf_array *state)
{
    wf_context *context = wf_open(device_name);
    state[0] = data(context, "arange($1) * 7919 % 1013");
    state[1] = data(context, "arange($1) * 31 % 17");
    return context;
}

static void assert_plan_counts(const char *shown, int64_t launches)
{
    if (!harness_device_is("interp"))
        assert_int_equal(strtoll(shown, NULL, 10), launches);
}

/* Gives the peak, in arrays beyond the two that it starts from. */
static double check_recurrence(const recurrence *loop, int count, manner way,
                               const wf_array *expected)
{
    wf_array state[2];
    wf_context *context = start(harness_device(), state);
    const int64_t launches = wf_count(context, WF_COUNT_LAUNCHES), built = kernels_built(context);
    take_steps(state, loop->step, count, way);
    const char *shown = wf_inspect(WF_AS_PLAN, 2, state, NULL);
    assert_int_equal(wf_count(context, WF_COUNT_LAUNCHES), launches);
    assert_ok(wf_eval(2, state));
    assert_plan_counts(shown, wf_count(context, WF_COUNT_LAUNCHES) - launches);
    assert_in_range(kernels_built(context) - built, 0, loop->most_kernels);
    const double peak = (double)wf_count(context, WF_COUNT_PEAK_BYTES) / ARRAY_BYTES - 2;
    for (int at = 0; expected && at < 2; at++)
        assert_same(state[at], expected[at], 0);
    wf_close(context);
    return peak;
}

static void many_steps_take_little_memory_and_few_kernels(void **state)
{
    (void)state;
    /* The interpreter stores views too. The tenth is for scalars. */
    const double spare = harness_device_is("interp") ? 4.1 : 3.1;
    /* OpenCL or Vulkan on a CPU takes fifty times as long to compile. */
    const size_t count = harness_compiles_slowly() ? 3 : COUNT_OF(recurrences);
    for (const recurrence *loop = recurrences; loop < recurrences + count; loop++) {
        wf_array expected[2];
        wf_context *reference = start("interp", expected);
        take_steps(expected, loop->step, 300, EVALUATING_EACH);
        for (manner way = ONE_FORMULA; way <= HELD_HANDLES; way++) {
            const double peak = check_recurrence(loop, 300, way, expected);
            if (peak > loop->live_arrays + spare)
                fail_msg("'%s', in manner %d, takes %g arrays", loop->step, way, peak);
        }
        if (!harness_device_is("interp"))
            assert_true(check_recurrence(loop, 3000, ONE_FORMULA, NULL) <=
                        loop->live_arrays + spare);
        wf_close(reference);
    }
}

static void small_updates_are_made_in_place(void **state)
{
    const wf_array x = data(*state, "arange($1)");
    char *formula = repeat("s = 0", "s += x[0]; x[0], x[1] = x[1], x[0] + 1", 200, "s + x[:2]");
    const wf_array result = WF_EXPR(formula, x);
    const char *shown = WF_INSPECT(WF_AS_PLAN, result), *copy = strstr(shown, "into a copy");
    assert_non_null(copy);
    assert_null(strstr(copy + 1, "into a copy"));
    assert_values(result, WF_I64, WF_SHAPE(2), 10100, 10101);
    free(formula);
}

static void numbers_that_change_from_step_to_step_compile_nothing(void **state)
{
    const wf_array x = data(*state, "arange($1)");
    char *formula = repeat("", "x = (x + %d) % 1000003", 2000, "x[:2]");
    assert_values(WF_EXPR(formula, x), WF_I64, WF_SHAPE(2), 1999000 % 1000003, 1999001 % 1000003);
    assert_in_range(kernels_built(*state), 0, 6);
    free(formula);
}

static void terms_that_are_built_before_their_sum_are_not_all_stored(void **state)
{
    enum { TERMS = 500 };
    const wf_array x = data(*state, "arange($1)");
    wf_array terms[TERMS], total = x;
    for (int at = 0; at < TERMS; at++)
        terms[at] = WF_EXPR("(x * at + 1) // 1", x, at);
    for (int at = 0; at < TERMS; at++)
        total = wf_add(total, terms[at]);
    assert_values(WF_EXPR("total[:2]", total), WF_I64, WF_SHAPE(2), TERMS, 1 + 124750 + TERMS);
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 0, 6 * ARRAY_BYTES);
}

static void a_long_graph_does_not_store_what_a_short_one_would_not(void **state)
{
    if (harness_device_is("interp")) {
        print_message("the interpreter stores every value\n");
        skip();
    }
    const wf_array x = data(*state, "arange($1)");
    char *formula = repeat("", "x = min(x[:, None] + x[None, :] % 3, axis=1) + 1", 60, "x[:2]");
    assert_values(WF_EXPR(formula, x), WF_I64, WF_SHAPE(2), 60, 61);
    free(formula);
    formula = repeat("x = arange(2**40)", "x += 1", 200, "x[-2:]");
    assert_values(WF_EXPR(formula, x), WF_I64, WF_SHAPE(2), 0x1p40L + 198, 0x1p40L + 199);
    free(formula);
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 0, 8 * ARRAY_BYTES);
}

static void reading_at_every_step_takes_linear_time(void **state)
{
    (void)state;
    for (manner way = TEMPORARIES; way <= HELD_HANDLES; way++) {
        wf_array loop[2];
        wf_context *context = start("interp", loop);
        for (int at = 0; at < 2; at++)
            loop[at] = WF_SLICE(loop[at], WF_RANGE(1, 3));
        int64_t launches[2], total = 0;
        for (int half = 0; half < 2; half++) {
            for (int step = 0; step < 400; step++) {
                take_steps(loop, "y -= 3 * x; x += y // 7", 1, way);
                assert_ok(wf_read_int(WF_EXPR("$1[0]", loop[0]), &total));
            }
            launches[half] = wf_count(context, WF_COUNT_LAUNCHES);
        }
        assert_in_range(launches[1], launches[0], launches[0] * 2.2);
        wf_close(context);
    }
}

/* Gives the number of nodes that the last step's gradient traced. A walk numbers them from 0, and
 * ends at the loss. */
static int32_t descend(wf_context *context, const char *step, int count)
{
    char *formula = repeat("k = variable(1.0 * x)", step, count, "i64(round(x[:2])), loss");
    const wf_array x = data(context, "arange($1) + 0.0");
    wf_array results[2];
    assert_ok(WF_EXPRS(results, 2, formula, x));
    node *loss = handle_node(results[1]);
    const int32_t traced = loss->position + 1;
    node_release(loss);
    assert_values(results[0], WF_I64, WF_SHAPE(2), 3, 3);
    free(formula);
    return traced;
}

static void a_gradient_traces_only_its_own_step(void **state)
{
    static const char *const steps[] = {
        "x = variable(x); loss = sum((x - 3) ** 2); x -= grad(loss, x) / 4",
        "x = variable(stop_gradient(x)); loss = sum((x - 3) ** 2); x -= grad(loss, (x, k))[0] / 4"};
    for (size_t at = 0; at < COUNT_OF(steps); at++)
        assert_in_range(descend(*state, steps[at], 400), 4, 12);
}

static void a_formula_lets_go_of_each_value_after_its_last_use(void **state)
{
    const wf_array x = data(*state, "arange($1)");
    char *formula =
        repeat("", "pair = (x, x + len(x[:9][x[:9] < 0])); x = pair[1] + 1", 300, "x[:2]");
    assert_values(WF_EXPR(formula, x), WF_I64, WF_SHAPE(2), 300, 301);
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 0, 6 * ARRAY_BYTES);
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 2);
    free(formula);
}

static void a_mask_at_every_step_repeats_no_work(void **state)
{
    /* `lazy` is an argument under another name, and `huge` is larger than any mask. */
    char *formula = repeat("lazy = y; huge = arange(2**20) + 1",
                           "x = x + len(x[x < 3]) // 3; x -= 1; y += sum(x[x < 3])", 100,
                           "y[:2] + lazy[:2] + huge.ndim");
    const wf_array x = data(*state, "arange($1)"), y = WF_EXPR("x * 2", x);
    assert_values(WF_EXPR(formula, x, y), WF_I64, WF_SHAPE(2), 301, 305);
    const int64_t built = kernels_built(*state);
    assert_in_range(built, 0, 40);
    /* A mask's scan takes several. */
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 0, 16 * ARRAY_BYTES);
    assert_values(WF_EXPR(formula, x, y), WF_I64, WF_SHAPE(2), 301, 305);
    assert_int_equal(kernels_built(*state), built);
    free(formula);
}

static wf_array evaluated(const char *formula, wf_array x, wf_array w)
{
    const wf_array result = WF_EXPR(formula, x, w);
    assert_ok(WF_EVAL(result));
    return result;
}

static void the_same_call_gives_the_same_bits_and_compiles_nothing(void **state)
{
    if (harness_is_lavapipe(*state) && !harness_is_exhaustive()) {
        print_message("lavapipe takes many minutes to compile these kernels\n");
        skip();
    }
    char taps[150 * 40] = "w = variable(w); y = 0";
    for (int tap = 0; tap < 150; tap++)
        sprintf(taps + strlen(taps), " + x[%d:%d] * w[%d]", tap, tap + 300, tap);
    sprintf(taps + strlen(taps), "\ngrad(sum(y * y), w)");
    char *formulas[] = {taps,
                        repeat("p = q = v = variable(x)", "p = p - 0.01 * sin(q); q = q + 0.01 * p",
                               200, "grad(sum(q * q), v)"),
                        repeat("", "x = x / sqrt(sum(x * x)) + roll(x, 1) * w[0]", 90, "x")};
    /* An argument that is lazy stays so, whatever the plans store. */
    const wf_array x = WF_EXPR_IN(*state, "exp(sin(linspace(0, 9, $1, dtype=f32)))", LENGTH);
    const wf_array w = data(*state, "f32(cos(arange(150)))");
    wf_array first[COUNT_OF(formulas)];
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        const int64_t before = kernels_built(*state);
        first[at] = evaluated(formulas[at], x, w);
        assert_in_range(kernels_built(*state) - before, 0, 24);
    }
    const int64_t built = kernels_built(*state);
    for (size_t at = COUNT_OF(formulas); at-- > 0;) {
        const wf_array again = evaluated(formulas[at], x, w);
        assert_int_equal(kernels_built(*state), built);
        assert_same(again, first[at], 0);
    }
    free(formulas[1]);
    free(formulas[2]);
}

static void reading_twice_compiles_once(void **state)
{
    static int64_t values[2][LENGTH];
    const wf_array x = data(*state, "arange($1)");
    for (int steps = 3; steps <= 300; steps *= 10) {
        char *formula = repeat("", "x = x // 3 + roll(x, 1) - sum(x) % 5", steps, "x");
        const wf_array y = WF_EXPR(formula, x);
        assert_ok(wf_read(y, values[0], ARRAY_BYTES));
        const int64_t built = kernels_built(*state);
        assert_ok(wf_read(y, values[1], ARRAY_BYTES));
        assert_int_equal(kernels_built(*state), built);
        assert_memory_equal(values[0], values[1], ARRAY_BYTES);
        free(formula);
    }
}

static void the_plan_inside_a_scope_is_the_one_that_its_end_runs(void **state)
{
    wf_array u = wf_keep(data(*state, "arange($1)"));
    for (int wide = 0; wide < 2; wide++) {
        const wf_scope scope = wf_scope_begin();
        const int stop = wide ? LENGTH : 9;
        for (int step = 0; step < 6; step++)
            wf_assign(&u, WF_EXPR("u[1:stop] = u[1:stop] + u[:stop - 1]", u, stop));
        const int64_t planned = strtoll(WF_INSPECT(WF_AS_PLAN, u), NULL, 10);
        const int64_t launches = wf_count(*state, WF_COUNT_LAUNCHES);
        assert_ok(wf_scope_end(scope));
        if (!harness_device_is("interp"))
            assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES) - launches, planned);
    }
    assert_values(WF_EXPR("u[:3]", u), WF_I64, WF_SHAPE(3), 0, 1, 14);
}

static void new_data_at_each_step_is_not_all_held(void **state)
{
    enum { ELEMENTS = 1 << 16 };
    static int64_t ones[ELEMENTS];
    for (int at = 0; at < ELEMENTS; at++)
        ones[at] = 1;
    wf_array sums[2] = {wf_int(0), wf_int(1)};
    for (int step = 0; step < 280; step++) {
        const wf_array more = wf_from_host(*state, WF_I64, WF_SHAPE(ELEMENTS), ones);
        for (int at = 0; at < 2; at++) {
            const wf_array next = wf_add(sums[at], more);
            wf_assign(&sums[at], next);
            wf_release(next);
        }
        wf_release(more);
    }
    assert_values(WF_EXPR("$1[:2] + $2[:2]", sums[0], sums[1]), WF_I64, WF_SHAPE(2), 561, 561);
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 0, 70 << 20);
}

static void a_difference_of_high_order_is_bounded_or_refused(void **state)
{
    assert_error(WF_EXPR_IN(*state, "diff(ones(2**40), 2**30)[:3]"), WF_ERROR_LIMIT, "65536");
    const wf_array high = WF_EXPR_IN(*state, "diff(arange(1000) ** 3, 500)[:3]");
    assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES), 0);
    assert_values(high, WF_I64, WF_SHAPE(3), 0, 0, 0);
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 0, 5 * 1000 * sizeof(int64_t));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(many_steps_take_little_memory_and_few_kernels),
        DEVICE_TEST(small_updates_are_made_in_place),
        DEVICE_TEST(numbers_that_change_from_step_to_step_compile_nothing),
        DEVICE_TEST(terms_that_are_built_before_their_sum_are_not_all_stored),
        DEVICE_TEST(a_long_graph_does_not_store_what_a_short_one_would_not),
        DEVICE_TEST(reading_at_every_step_takes_linear_time),
        DEVICE_TEST(a_gradient_traces_only_its_own_step),
        DEVICE_TEST(a_formula_lets_go_of_each_value_after_its_last_use),
        DEVICE_TEST(a_mask_at_every_step_repeats_no_work),
        DEVICE_TEST(the_same_call_gives_the_same_bits_and_compiles_nothing),
        DEVICE_TEST(reading_twice_compiles_once),
        DEVICE_TEST(the_plan_inside_a_scope_is_the_one_that_its_end_runs),
        DEVICE_TEST(new_data_at_each_step_is_not_all_held),
        DEVICE_TEST(a_difference_of_high_order_is_bounded_or_refused),
    };
    return RUN_SUITE(tests);
}
