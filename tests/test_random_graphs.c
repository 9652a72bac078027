/* A result must not depend on where evaluation happens. For a longer run, WEFT_TEST_SEEDS
 * multiplies the number of graphs and WEFT_TEST_FIRST_SEED moves on to others. */
#include "tests/support/harness.h"
#include "tests/support/random_graph.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t current_seed;

static void check_graph(random_graph *graph, int steps)
{
    const wf_scope scope = wf_scope_begin();
    random_graph_build(graph, current_seed, steps);
    const int outputs = graph->count < 3 ? graph->count : 3;
    const triplet *last = graph->values + graph->count - outputs;
    wf_array together[3];
    for (int at = 0; at < outputs; at++)
        together[at] = last[at].on[FUSED];
    if (current_seed % 2)
        assert_ok(wf_eval((size_t)outputs, together));
    for (int at = outputs - 1; at >= 0; at--) {
        assert_same(last[at].on[UNFUSED], last[at].on[REFERENCE], 0);
        assert_same(last[at].on[FUSED], last[at].on[REFERENCE], 0);
    }
    assert_ok(wf_scope_end(scope));
}

/* OpenCL on a CPU takes fifty times as long to compile, so it gets fewer graphs. */
static void check_graphs(wf_context *context, uint64_t count, int64_t most_elements, int steps)
{
    random_graph graph = {.contexts = {wf_open("interp"), context, wf_open(harness_device())},
                          .most_elements = most_elements,
                          .library_ulps = harness_device_is("cpu") ? 4 : 16};
    assert_ok(wf_set(graph.contexts[UNFUSED], WF_OPT_FUSION, 0));
    count = count / (harness_device_is("cpu") ? 1 : 25) * harness_setting("WEFT_TEST_SEEDS", 1);
    const uint64_t first = harness_setting("WEFT_TEST_FIRST_SEED", 1);
    for (current_seed = first; current_seed < first + count; current_seed++)
        check_graph(&graph, steps);
    current_seed = 0;
    wf_close(graph.contexts[REFERENCE]);
    wf_close(graph.contexts[UNFUSED]);
}

static void small_graphs_agree(void **state)
{
    check_graphs(*state, 200, 300, 10);
}

static void deep_graphs_agree(void **state)
{
    check_graphs(*state, 25, 100, 40);
}

static void graphs_large_enough_for_every_schedule_agree(void **state)
{
    check_graphs(*state, 100, 70000, 6);
}

static void check_call(wf_function *function, wf_array argument, const triplet *expected, int count)
{
    const size_t bytes = (size_t)wf_bytes(argument);
    void *given = malloc(bytes + 1), *made[2] = {0};
    assert_ok(wf_read(argument, given, bytes));
    for (int at = 0; at < count; at++)
        made[at] = malloc((size_t)wf_bytes(expected[at].on[REFERENCE]) + 1);
    assert_ok(wf_call(function, made, (const void *[]){given}));
    for (int at = 0; at < count; at++) {
        const wf_array model = expected[at].on[REFERENCE];
        assert_same(
            wf_from_host(wf_context_of(model), wf_dtype_of(model), wf_shape_of(model), made[at]),
            model, 0);
        free(made[at]);
    }
    free(given);
}

static void check_as_function(const random_graph *graph)
{
    const int count = graph->count < 2 ? 1 : 2;
    const triplet *last = graph->values + graph->count - count;
    wf_array results[] = {last[0].on[FUSED], last[count - 1].on[FUSED]};
    wf_function *function =
        wf_function_make(1, &graph->values[0].on[FUSED], (size_t)count, results);
    assert_ok(wf_apply(function, results, &graph->argument));
    for (int at = 0; at < count; at++)
        assert_same(results[at], last[at].on[REFERENCE], 0);
    if (harness_device_is("cpu"))
        check_call(function, graph->argument, last, count);
    wf_function_release(function);
}

/* On each trip, two thirds of the first value are replaced by elements of the last. */
static void check_as_loop(const random_graph *graph)
{
    const wf_array x = graph->values[0].on[FUSED], y = graph->values[graph->count - 1].on[FUSED];
    if (wf_size(y) == 0)
        return;
    const wf_array trip = wf_placeholder(graph->contexts[FUSED], WF_I64, WF_SHAPE());
    const wf_array next =
        WF_EXPR("at = arange(x.size).reshape(x.shape)\n"
                "where((at + trip) % 3 == 0, x, take(y, at % y.size).astype(x.dtype))",
                x, y, trip);
    wf_function *body = wf_function_make(2, (wf_array[]){x, trip}, 1, &next);
    const int64_t trips = 2 + (int64_t)(current_seed % 3);
    wf_array looped, unrolled = graph->argument;
    assert_ok(wf_loop(body, trips, &looped, 1, &graph->argument));
    for (int64_t at = 0; at < trips; at++) {
        const wf_array counter = wf_full(graph->contexts[FUSED], WF_I64, WF_SHAPE(), wf_int(at));
        assert_ok(wf_apply(body, &unrolled, (wf_array[]){unrolled, counter}));
        assert_ok(WF_EVAL(unrolled));
    }
    assert_same(looped, unrolled, 0);
    wf_function_release(body);
}

static void graphs_agree_as_functions_and_as_bodies_of_loops(void **state)
{
    random_graph graph = {.contexts = {wf_open("interp"), *state, wf_open(harness_device())},
                          .library_ulps = harness_device_is("cpu") ? 4 : 16,
                          .has_placeholder = true};
    assert_ok(wf_set(graph.contexts[UNFUSED], WF_OPT_FUSION, 0));
    const uint64_t first = harness_setting("WEFT_TEST_FIRST_SEED", 1);
    const uint64_t count =
        (harness_device_is("cpu") ? 60 : 4) * harness_setting("WEFT_TEST_SEEDS", 1);
    for (current_seed = first; current_seed < first + count; current_seed++) {
        const wf_scope scope = wf_scope_begin();
        graph.most_elements = current_seed % 4 ? 300 : 70000;
        random_graph_build(&graph, current_seed, 7);
        check_as_function(&graph);
        check_as_loop(&graph);
        assert_ok(wf_scope_end(scope));
    }
    current_seed = 0;
    wf_close(graph.contexts[REFERENCE]);
    wf_close(graph.contexts[UNFUSED]);
}

static int64_t kernels_built(wf_context *context)
{
    return wf_count(context, WF_COUNT_COMPILES) + wf_count(context, WF_COUNT_DISK_HITS);
}

/* Gives the gradient of the graph's last float value, or else its last value. */
static wf_array run_long_graph(random_graph *graph, uint64_t seed)
{
    const wf_scope scope = wf_scope_begin();
    random_graph_build(graph, seed, 16);
    const triplet *last = &graph->values[graph->count - 1];
    wf_array result = last->on[FUSED];
    for (const triplet *each = last; each >= graph->values; each--) {
        wf_array gradient;
        if (WF_VJP(&gradient, each->on[FUSED], wf_int(1), graph->values[0].on[FUSED]) == WF_OK) {
            result = gradient;
            break;
        }
    }
    assert_ok(WF_EVAL(result));
    assert_same(last->on[FUSED], last->on[REFERENCE], 0);
    return wf_scope_return(scope, result);
}

static void long_graphs_and_their_gradients_repeat_exactly(void **state)
{
    random_graph graph = {.contexts = {wf_open("interp"), *state, wf_open(harness_device())},
                          .most_elements = 200,
                          .library_ulps = 16,
                          .padding = 29,
                          .has_variable = true};
    assert_ok(wf_set(graph.contexts[UNFUSED], WF_OPT_FUSION, 0));
    const uint64_t first = harness_setting("WEFT_TEST_FIRST_SEED", 1);
    const uint64_t count =
        (harness_device_is("cpu") ? 12 : 2) * harness_setting("WEFT_TEST_SEEDS", 1);
    for (current_seed = first; current_seed < first + count; current_seed++) {
        const wf_scope scope = wf_scope_begin();
        const wf_array once = run_long_graph(&graph, current_seed);
        run_long_graph(&graph, current_seed + 1);
        const int64_t built = kernels_built(*state);
        const wf_array again = run_long_graph(&graph, current_seed);
        assert_int_equal(kernels_built(*state), built);
        /* The gradient of a gather is a scatter-add, whose order is fixed only on a CPU. */
        if (harness_device_is("cpu"))
            assert_same(again, once, 0);
        assert_ok(wf_scope_end(scope));
    }
    current_seed = 0;
    wf_close(graph.contexts[REFERENCE]);
    wf_close(graph.contexts[UNFUSED]);
}

static int report_seed(void **state)
{
    if (current_seed != 0)
        fprintf(stderr, "failed at WEFT_TEST_FIRST_SEED=%" PRIu64 "\n", current_seed);
    return harness_close(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(small_graphs_agree, harness_open, report_seed),
        cmocka_unit_test_setup_teardown(deep_graphs_agree, harness_open, report_seed),
        cmocka_unit_test_setup_teardown(graphs_large_enough_for_every_schedule_agree, harness_open,
                                        report_seed),
        cmocka_unit_test_setup_teardown(graphs_agree_as_functions_and_as_bodies_of_loops,
                                        harness_open, report_seed),
        cmocka_unit_test_setup_teardown(long_graphs_and_their_gradients_repeat_exactly,
                                        harness_open, report_seed)};
    return RUN_SUITE(tests);
}
