/* Seeded random graphs, rich in what moves rows, give the same integers split as on one process.
 * WEFT_TEST_SEEDS multiplies their number, and WEFT_TEST_FIRST_SEED moves on to others. */
#include "tests/mpi/world.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 12, MOST_ELEMENTS = 3000 };

/* In each, x is an earlier value of rank 2, y has its shape, and i, j and k are small numbers. */
static const char *const steps[] = {"x * 3 + y",
                                    "where(x > y, x, y - 1)",
                                    "roll(x, k - 20, axis=0) + y",
                                    "roll(x, i - 1, axis=0) - roll(y, 1 - j, axis=0)",
                                    "roll(x, k, axis=1)",
                                    "roll(x, j + 1)",
                                    "x[i:] + y[:len(x) - i]",
                                    "x[j + 2:] - x[1:-j - 1] + x[:-j - 2]",
                                    "x[k:]",
                                    "x[:k]",
                                    "x[i::j + 1]",
                                    "x[::-1]",
                                    "x[:, ::-1]",
                                    "x - y[k % len(y)]",
                                    "x + y[-1:]",
                                    "pad(x, ((i, j), (0, 1)))",
                                    "pad(x, ((k, j), (0, 0)), mode='edge')",
                                    "pad(x, ((j, k), (0, 0)), mode='wrap')",
                                    "concat([x[-i - 1:], y[j:], x[:1]])",
                                    "concat([x, y], axis=1)",
                                    "x.T",
                                    "reshape(x, (-1, 1))",
                                    "reshape(x, (-1, i + 2))",
                                    "sum(stack([x, y]), axis=0)",
                                    "x - max(y, axis=0)",
                                    "sum(x, axis=1, keepdims=True)",
                                    "x + sum(y) + min(x)",
                                    "argmin(x % 3, axis=0, keepdims=True) + y",
                                    "argmax(x % 5) + argmin(y % 2, axis=1, keepdims=True)",
                                    "z = x; z[i:len(x) - j] = y[j:len(x) - i]; z",
                                    "z = x; z[i::j + 1] = k; z",
                                    "z = x; z[k % len(x)] = y[0]; z",
                                    "z = x; z[:, -1] = y[:, 0]; z",
                                    "z = x; z[arange(j + 1) * k - i] = arange(j + 1)[:, None]; z",
                                    "scatter(x, arange(k) % 9 - j, i + 1, axis=0, mode='add')",
                                    "scatter(x, arange(i + 1) * j, k, axis=1, mode='max')",
                                    "z = full_like(x, k); z[0] = y[-1]; z",
                                    "take(arange(7) * k, x % 7, axis=0)",
                                    "take_along_axis(x, y % x.shape[1], axis=1)",
                                    "bincount(reshape(x % 5, -1))[:, None]",
                                    "x.T @ y",
                                    "x @ (arange(x.shape[1])[:, None] + arange(i + 1))",
                                    "cumulative_sum(x, axis=1)",
                                    "diff(x, axis=0)"};

/* The same value on one process, and over the ranks. */
typedef struct pair {
    wf_array alone, shared;
} pair;

static uint64_t random_state;
static int64_t split_steps;

static int64_t below(int64_t bound)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(random_state >> 33) % bound;
}

static pair make_source(wf_shape shape)
{
    const uint64_t stream = (uint64_t)below(1000);
    const wf_array low = wf_int(-50), high = wf_int(50);
    const wf_array alone = wf_random_integers(single_context, WF_I64, shape, low, high, 1, stream);
    const int64_t choice = below(8);
    if (choice > 0)
        return (pair){alone, world_deal(alone, choice == 1 ? DEAL_TO_ALL : (dealing)(choice % 2))};
    return (pair){alone, wf_mpi_split(wf_random_integers(world_context, WF_I64, shape, low, high, 1,
                                                         stream))};
}

static pair find_partner(const pair *values, int count, wf_array x)
{
    for (int tries = 0; tries < 4; tries++) {
        const pair y = values[below(count)];
        if (wf_extent(y.alone, 0) == wf_extent(x, 0) && wf_extent(y.alone, 1) == wf_extent(x, 1))
            return y;
    }
    return make_source(wf_shape_of(x));
}

/* False if the step makes no sense for these shapes. A refusal gets the gather that it asks for. */
static bool take_step(pair x, pair y, pair *made)
{
    static const char *const names[] = {"x", "y", "i", "j", "k"};
    const char *formula = steps[below(COUNT_OF(steps))];
    wf_array given[] = {x.alone, y.alone, {0}, {0}, {0}};
    for (int at = 2; at < 5; at++)
        given[at] = wf_int(below(at < 4 ? 4 : 40));
    made->alone = wf_expr(NULL, formula, 5, names, given);
    assert_int_not_equal(wf_expr_result_count(formula), -1);
    if (wf_size(made->alone) < 1 || wf_size(made->alone) > MOST_ELEMENTS)
        return false;
    given[0] = x.shared;
    given[1] = y.shared;
    made->shared = wf_expr(NULL, formula, 5, names, given);
    if (wf_check(made->shared) == WF_ERROR_SPLIT) {
        assert_contains(wf_last_error(), "wf_mpi_gather");
        given[0] = wf_mpi_gather(x.shared);
        given[1] = wf_mpi_gather(y.shared);
        made->shared = wf_mpi_split(wf_expr(NULL, formula, 5, names, given));
    }
    check_status(formula, 0, wf_check(made->shared), WF_OK, NULL);
    split_steps += wf_mpi_is_split(made->shared);
    return true;
}

static void check_graph(uint64_t seed)
{
    static const int64_t rows[] = {1, 2, 3, 5, 8, 13, 50, 101};
    pair values[STEPS + 1];
    wf_array kept = {0};
    int count = 1;
    random_state = seed * 0x9E3779B97F4A7C15U + 1;
    const wf_scope scope = wf_scope_begin();
    const int64_t first_rows = rows[below(COUNT_OF(rows))];
    values[0] = make_source(WF_SHAPE(first_rows, 1 + below(4)));
    for (int step = 0; step < STEPS; step++) {
        const pair x = values[below(3) > 0 ? count - 1 : below(count)];
        if (!take_step(x, find_partner(values, count, x.alone), &values[count]))
            continue;
        const int64_t choice = below(12);
        if (choice == 0)
            assert_ok(WF_EVAL(values[count].shared, values[count / 2].shared));
        else if (choice == 1 && wf_release(kept) == WF_OK)
            kept = wf_keep(values[count].shared);
        else if (choice == 2)
            assert_contains(WF_INSPECT(WF_AS_PLAN, values[count].shared), "Rank ");
        count++;
    }
    char name[64];
    snprintf(name, sizeof name, "WEFT_TEST_FIRST_SEED=%" PRIu64, seed);
    for (int at = count - 1; at >= 0; at -= count / 2 + 1)
        check_same(name, at, wf_mpi_gather(values[at].shared), values[at].alone, 0);
    assert_ok(wf_release(kept));
    assert_ok(wf_scope_end(scope));
}

/* The reference is the interpreter, so that only the split graphs are compiled. */
static void random_graphs_agree(void **state)
{
    (void)state;
    wf_close(single_context);
    single_context = wf_open("interp");
    const uint64_t count =
        (harness_device_is("interp") ? 200 : 10) * harness_setting("WEFT_TEST_SEEDS", 1);
    for (uint64_t seed = 0; seed < count; seed++)
        check_graph(harness_setting("WEFT_TEST_FIRST_SEED", 1) + seed);
    assert_true(split_steps > (int64_t)count * STEPS / 3);
}

/* Long enough to run in segments, with halos, collectives and updates on both sides of each cut. */
static void long_graphs_agree(void **state)
{
    (void)state;
    static const char *const bodies[] = {"x = x // 3 + roll(x, 1, axis=0); y += x",
                                         "x[1:-1] = x[2:] - y[:-2]; y = y * 3 + sum(x) % 7",
                                         "y -= 3 * x; x += y // 7 + arange(2)"};
    wf_close(single_context);
    single_context = wf_open("interp");
    for (size_t body = 0; body < COUNT_OF(bodies); body++) {
        char formula[100 * 60] = "";
        for (int step = 0; step < 100; step++)
            sprintf(formula + strlen(formula), "%s\n", bodies[body]);
        sprintf(formula + strlen(formula), "x + y");
        const pair x = make_source(WF_SHAPE(50, 2)), y = make_source(WF_SHAPE(50, 2));
        static const char *const names[] = {"x", "y"};
        const wf_array shared = wf_expr(NULL, formula, 2, names, (wf_array[]){x.shared, y.shared});
        const int64_t launches = wf_count(world_context, WF_COUNT_LAUNCHES);
        assert_contains(WF_INSPECT(WF_AS_PLAN, shared), "kernel 1:");
        assert_int_equal(wf_count(world_context, WF_COUNT_LAUNCHES), launches);
        assert_same(wf_mpi_gather(shared),
                    wf_expr(NULL, formula, 2, names, (wf_array[]){x.alone, y.alone}), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {WORLD_TEST(random_graphs_agree),
                                       WORLD_TEST(long_graphs_agree)};
    return RUN_WORLD_SUITE(tests);
}
