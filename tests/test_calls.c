/* A library call is its descriptor and nothing else: support/toy_call.c is linked in from outside,
 * and every stage handles it. Elements are small whole numbers, so every result is exact. */
#include "src/ops/matmul_call.h"
#include "tests/support/harness.h"
#include "tests/support/toy_call.h"

typedef struct toy_results {
    wf_array sums, squares;
} toy_results;

static toy_results toy(wf_array x, int64_t weight)
{
    wf_array results[2];
    (void)call_apply(&toy_call, (const int64_t[CALL_MAX_OPTIONS]){weight}, &x, results);
    return (toy_results){results[0], results[1]};
}

static wf_array sample(wf_context *context)
{
    return ARRAY(context, WF_F32, WF_SHAPE(2, 3), 1, 2, 3, -4, 5, 6);
}

static wf_array counting(wf_context *context, wf_shape shape)
{
    int64_t size = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        size *= shape.extents[axis];
    const wf_array made =
        wf_reshape(WF_EXPR_IN(context, "f32(arange(size) * 5 % 7 - 3)", size), shape);
    assert_ok(WF_EVAL(made));
    return made;
}

/* The interpreter runs a call once for each result. */
static void one_run_gives_every_result(void **state)
{
    const toy_results both = toy(sample(*state), 2);
    assert_ok(WF_EVAL(both.squares, both.sums));
    assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES), harness_device_is("interp") ? 2 : 1);
    assert_values(both.sums, WF_F32, WF_SHAPE(2, 3), 1, 3, 6, -4, 1, 7);
    assert_values(both.squares, WF_F32, WF_SHAPE(2), 28, 154);
}

static void the_profile_counts_each_run(void **state)
{
    assert_ok(wf_set(*state, WF_OPT_PROFILE, 1));
    const toy_results both = toy(toy(sample(*state), 2).sums, 2);
    assert_ok(WF_EVAL(both.squares, both.sums));
    assert_int_equal(wf_profile_count(*state), !harness_device_is("interp"));
    if (harness_device_is("interp"))
        return;
    assert_int_equal(wf_profile_get(*state, 0, WF_PROFILE_LAUNCHES), 2);
    assert_int_equal(wf_profile_get(*state, 0, WF_PROFILE_BYTES), 2 * sizeof(float[6 + 6 + 2]));
    assert_contains(wf_profile_formula(*state, 0), "in0");
}

static void a_result_is_computed_alone_and_leaves_no_other_memory(void **state)
{
    const wf_array x = sample(*state);
    const int64_t before = wf_count(*state, WF_COUNT_LIVE_BYTES);
    const toy_results both = toy(x, 1);
    assert_values(both.squares, WF_F32, WF_SHAPE(2), 14, 77);
    assert_int_equal(wf_count(*state, WF_COUNT_LIVE_BYTES), before + 2 * sizeof(float));
    assert_values(both.sums, WF_F32, WF_SHAPE(2, 3), 1, 3, 6, -4, 1, 7);
}

static void results_go_straight_to_the_callers_memory(void **state)
{
    enum { ROWS = 40, COLUMNS = 5 };
    const wf_array x = counting(*state, WF_SHAPE(ROWS, COLUMNS));
    const toy_results both = toy(x, 1);
    float sums[ROWS * COLUMNS], squares[ROWS];
    assert_ok(wf_read_many(2, (const wf_array[]){both.sums, both.squares},
                           (void *[]){sums, squares}, (size_t[]){sizeof sums, sizeof squares}));
    assert_same(wf_from_host(*state, WF_F32, WF_SHAPE(ROWS, COLUMNS), sums),
                WF_EXPR("cumulative_sum(x, axis=1)", x), 0);
    assert_same(wf_from_host(*state, WF_F32, WF_SHAPE(ROWS), squares), WF_EXPR("sum(x * x, 1)", x),
                0);
}

/* The trace finds the first result, then a stored reader of it, and only then the second. */
static void a_call_runs_before_the_readers_of_all_its_results(void **state)
{
    const toy_results first = toy(WF_EXPR("$1 + 1", sample(*state)), 1);
    const toy_results second = toy(WF_EXPR("$1.T * 2", first.sums), 1);
    const wf_array total = WF_EXPR("$1 + $2", second.sums, first.squares);
    assert_contains(WF_INSPECT(WF_AS_PLAN, total), "5 kernels\n");
    assert_values(total, WF_F32, WF_SHAPE(3, 2), 33, 92, 39, 110, 47, 132);
}

static void calls_with_other_options_or_operands_stay_apart(void **state)
{
    const wf_array x = sample(*state);
    const wf_array total = WF_EXPR("$1[:, -1] + $2 + $3 + $4", toy(x, 1).sums, toy(x, 10).squares,
                                   toy(sample(*state), 1).squares, toy(x, 10).squares);
    assert_contains(WF_INSPECT(WF_AS_PLAN, total), "4 kernels\n");
    assert_values(total, WF_F32, WF_SHAPE(2), 300, 1624);
}

static void a_long_graph_of_calls_runs_in_segments(void **state)
{
    wf_array x = sample(*state), expected = sample(*state);
    for (int round = 0; round < 200; round++) {
        const toy_results both = toy(x, 1);
        x = WF_EXPR("($1 + $2[:, None]) % 11", both.sums, both.squares);
        expected =
            WF_EXPR("(cumulative_sum($1, axis=1) + sum($1 * $1, 1)[:, None]) % 11", expected);
        assert_ok(WF_EVAL(expected));
    }
    assert_same(x, expected, 0);
}

static void every_format_shows_a_call(void **state)
{
    const toy_results both = toy(WF_EXPR("$1 + 1", sample(*state)), 3);
    const wf_array doubled = WF_EXPR("$1 * 2", both.squares);
    const char *plan = WF_INSPECT(WF_AS_PLAN, doubled, both.sums);
    assert_contains(plan, "writes out0: float32 (2, 3), stored because a library reads it\n");
    assert_contains(plan, "kernel 2: a toy, by way of the host\n"
                          "  reads  in0: float32 (2, 3), out0 of kernel 1\n"
                          "  writes out0: float32 (2, 3), asked for\n"
                          "  writes out1: float32 (2,), stored because a library computes it\n"
                          "  uses   24 bytes of workspace\n"
                          "    out0, out1 = toy(in0, 3)\n");
    assert_contains(plan, "reads  in0: float32 (2,), out1 of kernel 2\n");
    assert_contains(WF_INSPECT(WF_AS_CUDA, doubled),
                    "// Kernel 2 of 3\n// A toy, by way of the host.\n");
    assert_contains(WF_INSPECT(WF_AS_DOT, doubled), "label=\"toy\\nfloat32 (2,)\"");
}

static void a_gradient_adds_up_the_results(void **state)
{
    const wf_array x = wf_variable(sample(*state));
    const toy_results both = toy(x, 3);
    const wf_array through_call = WF_EXPR("sum($1 * $1) + sum($2)", both.sums, both.squares);
    assert_ok(WF_EVAL(through_call));
    assert_same(WF_EXPR("grad(through_call, x)", through_call, x),
                WF_EXPR("grad(sum(square(cumulative_sum(x, axis=1))) + 3 * sum(x * x), x)", x), 0);
}

static void failures_are_in_the_calls_name(void **state)
{
    const toy_results refused = toy(wf_ones(*state, WF_I32, WF_SHAPE(2)), 1);
    assert_error(refused.sums, WF_ERROR_TYPE, "toy: needs rows of float32");
    assert_error(refused.squares, WF_ERROR_TYPE, "toy: needs rows of float32");
    assert_error(toy(wf_real(1), 1).sums, WF_ERROR_ARGUMENT, "toy: needs arrays");
    assert_error(toy(wf_fail("earlier"), 1).squares, WF_ERROR_USER, "earlier");

    static call_descriptor no_gradient;
    no_gradient = toy_call;
    no_gradient.pull_back = NULL;
    wf_array x = wf_variable(sample(*state)), results[2];
    assert_ok(call_apply(&no_gradient, NULL, &x, results));
    assert_error(WF_EXPR("grad(sum($1), $2)", results[0], x), WF_ERROR_ARGUMENT,
                 "toy has no gradient");
}

static void the_products_reference_reads_transposed_and_shared_operands(void **state)
{
    (void)state;
    wf_context *interpreter = wf_open("interp");
    for (unsigned form = 0; form < 16; form++) {
        const int64_t transposed[CALL_MAX_OPTIONS] = {form & 1U, (form >> 1) & 1U};
        const int64_t left = form & 4U ? 2 : 1, right = form & 8U ? 2 : 1;
        const wf_array stored[] = {
            counting(interpreter, transposed[0] ? WF_SHAPE(left, 4, 3) : WF_SHAPE(left, 3, 4)),
            counting(interpreter, transposed[1] ? WF_SHAPE(right, 5, 4) : WF_SHAPE(right, 4, 5))};
        wf_array product;
        assert_ok(call_apply(&matmul_call, transposed, stored, &product));
        assert_same(product,
                    wf_matmul(transposed[0] ? WF_EXPR("$1.mT", stored[0]) : stored[0],
                              transposed[1] ? WF_EXPR("$1.mT", stored[1]) : stored[1]),
                    0);
    }
    wf_close(interpreter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(one_run_gives_every_result),
        DEVICE_TEST(the_profile_counts_each_run),
        DEVICE_TEST(a_result_is_computed_alone_and_leaves_no_other_memory),
        DEVICE_TEST(results_go_straight_to_the_callers_memory),
        DEVICE_TEST(a_call_runs_before_the_readers_of_all_its_results),
        DEVICE_TEST(calls_with_other_options_or_operands_stay_apart),
        DEVICE_TEST(a_long_graph_of_calls_runs_in_segments),
        DEVICE_TEST(every_format_shows_a_call),
        DEVICE_TEST(a_gradient_adds_up_the_results),
        DEVICE_TEST(failures_are_in_the_calls_name),
        cmocka_unit_test(the_products_reference_reads_transposed_and_shared_operands),
    };
    return RUN_SUITE(tests);
}
