/* A result must not depend on the schedule. For a longer run, WEFT_TEST_SEEDS multiplies the number
 * of seeds and WEFT_TEST_FIRST_SEED moves on to others. */
#include "tests/support/harness.h"
#include "tests/support/random_graph.h"
#include "tests/support/random_schedule.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* What the plans must have shown by the end. */
static struct feature {
    const char *words;
    bool on_gpu;
    int seen;
} features[] = {{"with a tail", false, 0},
                {"peeled at both ends", false, 0},
                {"streamed", false, 0},
                {"prefetch", false, 0},
                {"transposed in registers", false, 0},
                {"local0 <-", false, 0},
                {"produce local0, ", false, 0},
                {"summed in blocks", false, 0},
                {"a halo of", false, 0},
                {"for the interior", false, 0},
                {"a halo of", true, 0},
                {"for the interior", true, 0},
                {"masked", true, 0},
                {"with a tail", true, 0},
                {"interleaved", true, 0},
                {"down a column", true, 0},
                {"in tiles of", true, 0},
                {"fused", true, 0},
                {"unrolled", true, 0},
                {"summed in blocks", true, 0}};

static uint64_t current_seed;
static char current_plan[1 << 14];

static void check(wf_array result, wf_array expected)
{
    random_schedule_seed(current_seed);
    const char *shown = WF_INSPECT(WF_AS_PLAN, result);
    snprintf(current_plan, sizeof current_plan, "%s", shown);
    for (size_t at = 0; at < COUNT_OF(features); at++)
        features[at].seen += strstr(shown, features[at].words) != NULL;
    random_schedule_seed(current_seed);
    /* A read goes to the caller's memory where it can, which is aligned less. */
    if (current_seed % 2)
        assert_ok(WF_EVAL(result));
    assert_same(result, expected, 0);
    random_schedule_seed(0);
}

/* OpenCL on a CPU takes fifty times as long to compile, so it gets fewer. */
static void for_each_seed(uint64_t count, void (*body)(random_graph *graph), int64_t most_elements)
{
    random_graph graph = {
        .contexts = {wf_open("interp"), wf_open(harness_device()), wf_open(harness_device())},
        .most_elements = most_elements,
        .library_ulps = harness_device_is("cpu") ? 4 : 16};
    count = count / (harness_compiles_slowly() ? 4 : 1) * harness_setting("WEFT_TEST_SEEDS", 1);
    const uint64_t first = harness_setting("WEFT_TEST_FIRST_SEED", 1);
    for (current_seed = first; current_seed < first + count; current_seed++) {
        const wf_scope scope = wf_scope_begin();
        body(&graph);
        assert_ok(wf_scope_end(scope));
    }
    current_seed = 0;
    for (int copy = 0; copy < COPIES; copy++)
        wf_close(graph.contexts[copy]);
}

static void check_random_graph(random_graph *graph)
{
    random_graph_build(graph, current_seed, 7);
    const triplet *last = &graph->values[graph->count - 1];
    check(last->on[FUSED], last->on[REFERENCE]);
}

static void random_graphs_agree(void **state)
{
    (void)state;
    for_each_seed(100, check_random_graph, 3000);
}

/* Random graphs seldom have the shapes that the special schedules need. */
static void check_pattern(random_graph *graph)
{
    static const char *const patterns[] = {
        "x.T + 1",
        "int8(x)[::-1].T * int16(x)[:, ::-1].T",
        "e = x * x - max(x, axis=1, keepdims=True); e - sum(e, axis=1, keepdims=True)",
        "sum(abs(x - min(x, axis=0)), axis=0) + argmax(x, axis=0) + any(x > 10, axis=0)",
        "y = x.reshape(len(x), 2, -1); y * sum(y[:, ::-1] * x[:, :1, None], (1, 2))[:, None, None]",
        "float64(x[1:, 1:] - roll(x, 3, axis=1)[:-1, :-1] * pad(x, 1)[3:, :-3])",
        "y = x * 2 + 1; y + sum(y * roll(x, 1, 1)) + max(pad(x, 1)[2:, :-2], axis=0)",
        "y = x[:16]; (y @ x[0]) @ y",
        "c = cumsum(x, 1); sum(c - cummax(c, 1), axis=1) + argmin(cumsum(x * x[0], 1), axis=1)",
        "sum(x[:, None, :9] * x[None, :5, :9], axis=2) + argmin(x[:, None] - x[:5], axis=2)"};
    const uint64_t mixed = current_seed * 0x9E3779B97F4A7C15U;
    const int64_t rows = 16 + (int64_t)(mixed >> 59),
                  columns = mixed >> 58 & 1 ? 64 : 32 + 2 * (int64_t)(mixed >> 52 & 63);
    wf_array results[2];
    for (int copy = REFERENCE; copy <= FUSED; copy++) {
        const wf_array x = WF_EXPR_IN(
            graph->contexts[copy],
            "float32(arange(rows * columns) ** 2 % 19 - 7).reshape(rows, columns)", rows, columns);
        assert_ok(WF_EVAL(x));
        results[copy] = WF_EXPR(patterns[current_seed % COUNT_OF(patterns)], x);
    }
    check(results[FUSED], results[REFERENCE]);
}

static void common_patterns_agree(void **state)
{
    (void)state;
    for_each_seed(140, check_pattern, 0);
}

/* Steps of a pipeline in `u` and `v`. `@` and `#` stand for two axes, `[=]` for the inner elements,
 * and `[<]` and `[>]` for their neighbours on opposite sides. */
static const char *const stencil_steps[] = {
    "u = u + 0.5 * roll(u, 1, @) - roll(u, -2, #)",
    "u, v = v - roll(u, -1, @) * 0.25, u + roll(v, (1, 1), (@, #))",
    "p = pad(u, 1, 'edge'); u = p[<] + 2 * p[>] - v",
    "p = pad(u * v, 1, constant_values=3); u = p[<] - p[>] * 0.125",
    "p = pad(u, 1, 'wrap'); v = p[<] * 0.5 - p[>] + v",
    "u, v = u[<] - u[>] * 0.5 + v[=], v[<] + u[=]",
    "u[=] += 0.25 * (u[<] - v[>] + u[>])",
    "u[..., 0] = u[..., 1]; u[-1] = 2; v[3] = u[4]",
    "s = stack((u, v, u * v), axis=@) * 0.5; u = max(s + 0, axis=@); v = v - roll(u, 1, #)",
    "u = concat((u[-1:], u[:-1] * 2)) - v[::-1]; v = int8(u > 0) + roll(int8(u > 0), 1, #) + v"};

static const char *expand_step(const char *step, int rank, uint64_t *random)
{
    static char line[512];
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    const int first = (int)(*random >> 40) % rank, second = (int)(*random >> 50) % rank;
    char *end = line;
    for (const char *at = step; *at; at++) {
        const bool is_slice = strchr("<=>", *at) && at[-1] == '[';
        for (int axis = 0; is_slice && axis < rank; axis++)
            end += sprintf(end, "%s,",
                           *at == '='                        ? "1:-1"
                           : (*at == '<') == (axis == first) ? ":-2"
                                                             : "2:");
        if (*at == '@' || *at == '#')
            *end++ = (char)('0' + (*at == '@' ? first : second));
        else if (!is_slice)
            *end++ = *at;
    }
    *end = '\0';
    return line;
}

static void check_stencils(random_graph *graph)
{
    static const char *const shapes[] = {"(301,)", "(37, 50)", "(19, 64)", "(15, 14, 23)",
                                         "(30, 21, 3)"};
    static const int ranks[] = {1, 2, 2, 3, 2};
    const size_t shape = current_seed % COUNT_OF(shapes);
    const bool has_channels = shape == COUNT_OF(shapes) - 1;
    uint64_t random = current_seed * 0x9E3779B97F4A7C15U;
    char formula[4096] = "";
    for (uint64_t steps = 2 + current_seed / 5 % 3; steps > 0;) {
        const char *step = stencil_steps[(random >> 33) % COUNT_OF(stencil_steps)];
        const char *line = expand_step(step, ranks[shape], &random);
        if ((has_channels && strstr(step, "pad")) || (ranks[shape] == 1 && strstr(step, "(@, #)")))
            continue;
        snprintf(formula + strlen(formula), sizeof formula - strlen(formula), "%s\n%s", line,
                 --steps ? "" : "u - v");
    }
    char source[128];
    snprintf(source, sizeof source,
             "x = ones(%s); float32(arange(x.size) ** 2 %% 19 - 7).reshape(x.shape)",
             shapes[shape]);
    wf_array results[2];
    for (int copy = REFERENCE; copy <= FUSED; copy++) {
        const wf_array u = WF_EXPR_IN(graph->contexts[copy], source), v = WF_EXPR("u * u - 9", u);
        assert_ok(WF_EVAL(u, v));
        results[copy] = WF_EXPR(formula, u, v);
    }
    check(results[FUSED], results[REFERENCE]);
}

static void stencil_pipelines_agree(void **state)
{
    (void)state;
    for_each_seed(120, check_stencils, 0);
}

static void every_choice_was_made(void **state)
{
    (void)state;
    for (size_t at = 0; at < COUNT_OF(features); at++)
        if (features[at].on_gpu != harness_device_is("cpu") && features[at].seen == 0)
            fail_msg("no plan had \"%s\"", features[at].words);
}

static int report_seed(void **state)
{
    (void)state;
    random_schedule_seed(0);
    if (current_seed != 0)
        fprintf(stderr, "%sfailed at WEFT_TEST_FIRST_SEED=%" PRIu64 "\n", current_plan,
                current_seed);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(random_graphs_agree, report_seed),
        cmocka_unit_test_teardown(common_patterns_agree, report_seed),
        cmocka_unit_test_teardown(stencil_pipelines_agree, report_seed),
        cmocka_unit_test(every_choice_was_made)};
    return RUN_SUITE(tests);
}
