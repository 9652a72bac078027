/* Shapes that reach each special schedule, which random graphs seldom do, against the interpreter.
 */
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct scheduled_case {
    const char *formula;
    int64_t rows, columns;
    const char *on_cpu, *on_gpu; /* words of the plan, if the case reaches its schedule */
} scheduled_case;

/* Small whole numbers, whose sums are exact in any order. */
static wf_array evaluate_case(wf_context *context, const scheduled_case *each)
{
    const int64_t size = each->rows * each->columns;
    float *values = malloc((size_t)size * sizeof *values);
    assert_non_null(values);
    for (int64_t at = 0; at < size; at++)
        values[at] = (float)(at * at % 19 - 7);
    const wf_array x = wf_from_host(context, WF_F32, WF_SHAPE(each->rows, each->columns), values);
    free(values);
    const wf_array bytes = wf_astype(x, WF_I8), shorts = wf_astype(x, WF_I16);
    if (strstr(each->formula, "bytes") || strstr(each->formula, "shorts"))
        assert_ok(WF_EVAL(bytes, shorts));
    return WF_EXPR(each->formula, x, bytes, shorts);
}

static void check_cases(wf_context *context, const scheduled_case *cases, size_t count)
{
    wf_context *reference = wf_open("interp");
    for (size_t at = 0; at < count; at++) {
        const wf_scope scope = wf_scope_begin();
        print_message("%s\n", cases[at].formula);
        const wf_array result = evaluate_case(context, &cases[at]);
        assert_contains(WF_INSPECT(WF_AS_PLAN, result),
                        harness_device_is("cpu") ? cases[at].on_cpu : cases[at].on_gpu);
        assert_same(result, evaluate_case(reference, &cases[at]), 0);
        assert_ok(wf_scope_end(scope));
    }
    wf_close(reference);
}

static void transposed_tiles(void **state)
{
    static const scheduled_case cases[] = {
        {"x + 2 * x.T", 320, 320, "transposed", "tiles of"},
        {"x.T > 0", 261, 135, "transposed", "interleaved"},
        {"astype(x, int8)[::-1].T + 1", 300, 131, "transposed", "tiles of"},
        {"bytes.T + 1", 273, 259, "transposed", "tiles of"},
        {"bytes[:, ::-1].T", 2000, 19, "transposed", "tiles of"},
        {"bytes[:, ::-1].T - shorts.T", 129, 257, "parallel j.outer", "tiles of"},
        {"astype(x, float64).T", 77, 1029, "transposed", "tiles of"},
        {"x[::-1, ::-1].T + 1", 258, 129, "transposed", "tiles of"},
        {"x.T - 1", 9001, 4, "stride of 4", "tiles of"},
        {"x.T - 1", 5003, 7, "stride of 7", "tiles of"},
        {"x.T + 1", 1473, 1537, "transposed", "tiles of"},
        {"roll(x, 5, axis=0).T * x.T", 203, 180, "transposed", "tiles of"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void reductions_down_columns(void **state)
{
    static const scheduled_case cases[] = {
        {"sum(x, axis=0) + max(x * x, axis=0)", 100, 2101, "local0 <-", "gpu_thread j.thread"},
        {"sum(x[::-1, ::-1], axis=0)", 250, 257, "local0 <-", "gpu_thread j.thread"},
        {"argmin(x, axis=0)", 700, 67, "local0 <-", "gpu_thread k.thread"},
        {"any(x > 10, axis=0)", 40, 1000, "local0 <-", "gpu_thread j.thread"},
        {"sum(abs(x - min(x, axis=0)), axis=0)", 30, 5000, "local0 <-", "gpu_thread j.thread"},
        {"sum(reshape(x, (20, 300, -1)), axis=1)", 6000, 50, "local0 <-", "partial results"},
        {"sum(x, axis=0)", 201, 37, "vectorized", "gpu_thread j.thread"},
        {"sum(x, axis=0)", 20000, 3, "k * 3", "gpu_thread k.thread"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void rows_that_stay_on_the_chip(void **state)
{
    static const scheduled_case cases[] = {
        {"e = fmod(x - max(x, axis=1, keepdims=True), 5); e - sum(e, axis=1, keepdims=True)", 130,
         1024, "produce local0, sum", "unrolled"},
        {"e = sqrt(sqrt(x ** 4)) / 2; e - sum(e, axis=1, keepdims=True)", 130, 301,
         "produce local0, sum", "gpu_thread j.thread"},
        {"e = sqrt(sqrt(broadcast_to(x[:, :1] ** 4, x.shape))); x - sum(e, axis=1, keepdims=True) "
         "* e",
         130, 301, "1 kernel", "gpu_thread j.thread"},
        {"x * sum(x, axis=1, keepdims=True)", 128, 384, "produce out0", "unrolled"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void gathered_reductions_inside_hoisted_ones(void **state)
{
    static const scheduled_case cases[] = {
        {"s = sum(x, axis=1); v = x[:, 0]; v * sum(v * s[argmax(v)])", 50, 20, "at a loaded index",
         "2 kernels"},
        {"i = astype(abs(x[:, 0]), int32); x[:, :13] - sum(x * sum(x[:, :20], axis=1)[i][:, None], "
         "axis=1, keepdims=True)",
         130, 50, "at a loaded index", "2 kernels"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

/* A compiler can fold the elements to constants, and threads then differ only in their steps. */
static void reductions_that_need_no_load(void **state)
{
    static const scheduled_case cases[] = {
        {"any(bytes == bytes, axis=1)", 5, 7, "vectorized j.lane", "gpu_thread j.thread"},
        {"all(isnan(shorts), axis=1)", 5, 7, "vectorized j.lane", "gpu_thread j.thread"},
        {"max(bytes - bytes, axis=1) + sum(float32(bytes == bytes), axis=1)", 9, 45,
         "vectorized j.lane", "gpu_thread j.thread"},
        {"x * all(astype(bytes, int32) > 200, axis=1, keepdims=True)", 3, 2, "vectorized j.lane",
         "gpu_thread j.thread"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void stencils_in_tiles(void **state)
{
    static const scheduled_case cases[] = {
        {"y = x + roll(x, 1, 0) - roll(x, -1, 1); y = y - roll(y, 2, 1) + roll(y, -1, 0) * y; "
         "y + roll(y, 1, 0) + roll(y, 1, 1) - roll(y, -1, 1)",
         1303, 1617, "a halo of", "a halo of"},
        {"y = x // 3 + roll(x, 1, 1); y - roll(y, 2, 1) * roll(y, -3, 1)", 1303, 1617,
         "a halo of 5", "a halo of 5"},
        {"p = pad(x * x - 1, 2, 'edge'); "
         "h = p[:, :-4] - 4 * p[:, 1:-3] + 6 * p[:, 2:-2] - p[:, 4:]; "
         "h[:-4] + h[1:-3] * h[2:-2] - h[3:-1] + h[4:]",
         31400, 67, "a halo of 4", "a halo of 4"},
        {"m = reshape(shorts, (1500, -1, 3)); h = m[:, :-2] * m[:, 1:-1] // 3 + m[:, 2:]; "
         "int8(h[:-2, 1:] + h[1:-1, :-1] - h[2:, 1:])",
         1500, 1413, "a halo of 3", "a halo of 3"},
        {"y = x // 3 + x % 5; y[0, 2:] - y[0, :-2] * y[0, 1:-1]", 1, 2100003, "a halo of 2",
         "a halo of 2"},
        {"y = reshape(x // 3, (140, 150, -1)); y[2:, 1:, 1:] + y[:-2, :-1, 1:] - y[1:-1, 1:, :-1]",
         21000, 104, "a halo of 2", "a halo of 2"},
        {"y = concat((x * x, x), 1); y[:, 2:] - y[:, :-2] * y[:, 1:-1]", 9, 120011, "a halo of 2",
         "1 kernel\n"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void many_stores_from_one_kernel(void **state)
{
    static const scheduled_case cases[] = {
        {"x[1:-1, 1:-1] = x[2:, 1:-1] - x[1:-1, :-2]; x[:, 0] = x[:, 1]; x[-1] = 0; x[17, 9:30] = "
         "5; x",
         40, 2101, "for the interior", "for the interior"},
        {"x[1:-1, 1:-1] = x[2:, 1:-1] - x[1:-1, :-2]; x", 200, 301, "for the interior",
         "1 kernel\n"},
        {"y = x * 2; y[3:5, 900:930] = 5; y[:, 1500:1503] = 7; y + 1", 40, 2101, "for the interior",
         "for the interior"},
        {"y = x * 2; y[3:5, 900:930] = 5; y[:, 1500:1503] = 7; y[:, ::-3] + 1", 40, 2101,
         "for the interior", "for the interior"},
        {"roll(outer(x[0], x[1]), 64)", 2, 51, "for the interior", "for the interior"},
        {"s = x // 3; stack((s, s + x, roll(x, 1, 1), -s), axis=1)", 100, 301, "1 kernel\n",
         "1 kernel\n"},
        {"t = stack((x[1] * x[2], x[0] - x[2], x[0])) + x; stack((t[2], t[0] * t[1], t[1]))", 3,
         20001, "1 kernel\n", "1 kernel\n"},
        {"stack((x * sum(x, axis=1, keepdims=True), -x), axis=2)", 300, 256, "stride of 2",
         "stride of 2"},
        {"y = x // 3 + roll(x, 1, 0) // 5 + x.T // 7; y * sum(y)", 300, 300, "produce sum, out",
         "produce sum, out"},
        {"sum(x[:, None, :] * x[None, :45, :], axis=2)", 204, 33, "sum, sum, sum, sum",
         "sum, sum, sum, sum"},
        {"d = x[None] - x[:, None]; sum(d * (sum(d * d, axis=2, keepdims=True) // 9), axis=1)", 301,
         3, "sum, sum, sum", "sum, sum, sum"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void choices_that_are_not_worth_fusing(void **state)
{
    static const scheduled_case cases[] = {
        {"y = x * 2; y[0] = sum(x, axis=0); y", 200, 301, "2 kernels", "each use would cost more"},
        {"concat((x, max(x, axis=0, keepdims=True)))", 200, 301, "2 kernels",
         "each use would cost more"},
        {"y = x * 2; y[0] = x[1] % 7; cumsum(y, axis=1)", 200, 301, "each use would cost more",
         "each use would cost more"},
        {"y = x * 2; y[0] = x[1] % 7; y[abs(shorts[:, 0])]", 200, 301, "each use would cost more",
         "each use would cost more"},
        {"y = sum(reshape(x, (40, -1, 12)), axis=2); y[0] = x[0] % 7; y", 480, 301,
         "each use would cost more", "each use would cost more"},
        {"reshape(pad(x, 1), (2, -1)) * 3", 200, 301, "read end to end", "1 kernel\n"},
        {"x[:, 1:] = x[:, :-1] * 2; ravel(x) + 1", 200, 301, "read end to end", "1 kernel\n"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void reads_that_would_be_out_of_order(void **state)
{
    static const scheduled_case cases[] = {
        {"sum(x.T * x, axis=1)", 370, 370, "a kernel of its own", "1 kernel\n"},
        {"concat((x.T, x))", 370, 370, "a kernel of its own", "1 kernel\n"},
        {"roll(x, 1, 1).T + x", 370, 370, "a kernel of its own", "1 kernel\n"},
        {"cumsum(pad(x, 1).T, axis=1)", 370, 370, "3 kernels", "running sum"},
        {"x.T + x", 370, 370, "1 kernel\n", "1 kernel\n"},
        {"max(sum(reshape(x, (17, 128, -1)), axis=0), axis=1)", 2176, 500, "reads whole rows",
         "max(sum("}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void products_and_bands(void **state)
{
    static const scheduled_case cases[] = {
        {"d = x[:, None] - x[None, :260]; sum(d * d, axis=2)", 1000, 19, "stored transposed",
         "stored transposed"},
        {"sum(x * (sum(x, axis=1, keepdims=True) % 3), axis=0)", 2055, 4100, "float32 (411, 4100)",
         "float32 (411, 4100)"},
        {"s = x - max(x, axis=1, keepdims=True); s - sum(s, axis=1, keepdims=True)", 1024, 16387,
         "1 kernel\n", "gpu_thread j.thread in [0, 1024)"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void results_of_unequal_shapes_share_one_read(void **state)
{
    static const struct {
        const char *formula;
        int64_t rows, columns;
        size_t count;
    } cases[] = {{"a = x[:-1]; b = x[:, :-1]; c = x[1:, 1:]; a[:, 1:-1] -= c[:, 1:] - c[:, :-1]; "
                  "b[1:-1] += c[1:] - c[:-1]; a, b, c - (a[:, 1:] - a[:, :-1]) + b[1:] - b[:-1]",
                  601, 630, 3},
                 {"m = max(x, axis=1); m, x - m[:, None]", 300, 200, 2},
                 {"sum(x, axis=0), max(x, axis=1)", 2048, 4099, 2}};
    wf_context *contexts[] = {*state, wf_open("interp")};
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        const wf_scope scope = wf_scope_begin();
        wf_array results[2][3];
        for (int side = 0; side < 2; side++) {
            const wf_array x =
                evaluate_case(contexts[side],
                              &(scheduled_case){.formula = "x", cases[at].rows, cases[at].columns});
            assert_ok(WF_EXPRS(results[side], cases[at].count, cases[at].formula, x));
        }
        const char *shown = wf_inspect(WF_AS_PLAN, cases[at].count, results[0], NULL);
        char input[64];
        snprintf(input, sizeof input, "float32 (%d, %d)\n", (int)cases[at].rows,
                 (int)cases[at].columns);
        assert_contains(shown, input);
        assert_null(strstr(strstr(shown, input) + 1, input));
        assert_ok(wf_eval(cases[at].count, results[0]));
        for (size_t which = 0; which < cases[at].count; which++)
            assert_same(results[0][which], results[1][which], 0);
        assert_ok(wf_scope_end(scope));
    }
    wf_close(contexts[1]);
}

/* As in a sorting network, each choice has the two before it on both sides. */
static void long_chains_of_choices_compile(void **state)
{
    char formula[4096] = "a = x; b = roll(x, 1)\n";
    for (int step = 0; step < 40; step++)
        snprintf(formula + strlen(formula), sizeof formula - strlen(formula), "%s\n%s",
                 "a, b = where(a > x, a, b), where(b > a, a, b)", step == 39 ? "a - b" : "");
    check_cases(*state, &(scheduled_case){formula, 3, 5, "1 kernel\n", "1 kernel\n"}, 1);
}

static void scans(void **state)
{
    static const scheduled_case cases[] = {
        {"cumsum(x * 2, 1) + x", 1100, 301, "1 kernel\n", "1 kernel\n"},
        {"c = cumsum(x, 1); max(cummax(c, 1) - c, axis=1)", 1100, 301, "1 kernel\n", "1 kernel\n"},
        {"c = cumsum(x, 1); max(cummax(c, 1) - c, axis=1)", 1030, 1101, "1 kernel\n", "[0, 16)"},
        {"cumsum(x, 0)", 50, 2001, "running sum", "running sum"},
        {"cumsum(shorts, 1)", 1, 300001, "partial results", "partial results"},
        {"cummax(x + arange(x.shape[1]) // 999, 1)", 3, 70001, "partial results",
         "partial results"},
        {"cummin(bytes[::-1], 0)", 30001, 3, "partial results", "partial results"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void private_bins(void **state)
{
    static const char bins[] = "private copies";
    static const scheduled_case cases[] = {
        {"scatter(x[0, :9], bytes[0], x[0] + 1, mode='add')", 1, 200003, bins, bins},
        {"scatter(shorts[0, :30], bytes[0], arange(x.size) % 999, mode='max')", 1, 70001, bins,
         bins},
        {"scatter(x[:5], argmin(x, axis=1), x, mode='add')", 30001, 7, bins, bins},
        {"scatter(x[:11], bytes[:, 1], x[::-1], mode='min')", 1201, 67, bins, bins},
        {"scatter_along_axis(x[:, :10], bytes, x[::-1], 1, mode='add')", 3, 70001, bins, bins},
        {"bincount(bytes[0] + 7, x[0])", 1, 100001, bins, bins},
        {"t = variable(x[:12]); grad(sum(t[bytes[:, 0]] * x), t)", 9001, 16, bins, bins},
        {"signbit(scatter(-zeros(40, f32), bytes[0], -0.0 * x[0], mode='add'))", 1, 70001, bins,
         bins},
        {"scatter(x, bytes[:, 0], x[::-1], mode='add')", 700, 500, "parallel i.outer",
         "gpu_thread"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void scatters_that_set(void **state)
{
    static const char sets[] = "[...] <- ...";
    static const scheduled_case cases[] = {
        {"scatter(x[0], astype(x[0] * 9000, int32), arange(x.size))", 1, 70001, sets, sets},
        {"scatter(bytes, shorts[:40, 0] * 9, bytes[40:80])", 90, 301, sets, "for k"},
        {"scatter_along_axis(x > 0, bytes[:, :50] * 9, x[:, 50:] > 3, 1)", 700, 100, sets, sets},
        {"scatter(float16(x), bytes[0], x[:, ::-1], axis=1)", 300, 5, sets, sets},
        {"flatnonzero(x > 9)", 3, 70001, "running sum", "running sum"},
        {"flatnonzero(arange(x.size) % 7001 >= 6999)", 1, 140020, "running sum", "running sum"},
        {"x[0][arange(x.size) % 500 == 1]", 1, 70001, "running sum", "running sum"},
        {"shorts[x > 0]", 301, 1001, "running sum", "running sum"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void short_innermost_axes(void **state)
{
    static const scheduled_case cases[] = {
        {"x + x[0]", 20001, 2, "i % 2", "i % 2"},
        {"x[:, ::-1] * x[:, :1]", 12001, 3, "i // 3", "i // 3"},
        {"x - max(x, axis=1, keepdims=True)", 5000, 7, "maximum(maximum(", "maximum(maximum("},
        {"concat((x + 1, x[::-1]))", 40001, 2, "shuffle out0, with a stride of 2", "i // 2"},
        {"x.T + 1", 9, 40001, "shuffle out0, with a stride of 9", "gpu_thread"},
        {"x.T + 1", 3, 12001, "i // 3", "i // 3"},
        {"x[1:, 2:] = -x[:-1, :-2]; x", 12001, 5, "i // ", "i // "}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void neighbouring_loads_share_vectors(void **state)
{
    static const char lanes[] = "vectorized";
    static const scheduled_case cases[] = {
        {"x[:, ::2] - 2 * x[:, 1::2]", 300, 256, lanes, "shuffle in0, with a stride of 2"},
        {"x[:, 1::3] - x[:, 2::3]", 300, 396, lanes, "shuffle in0, with a stride of 3"},
        {"shorts[:, 3::4] - shorts[:, 2::4]", 300, 512, lanes, "shuffle in0, with a stride of 4"},
        {"roll(bytes, 1, 1) - 2 * roll(bytes, -3, 1) + bytes", 24, 2056, lanes, "j.lane in [0, 8)"},
        {"shorts[0, :-8] + 2 * shorts[0, 7:-1] - shorts[0, 8:]", 1, 40008, lanes, lanes},
        {"x[0, :-4] * x[0, 4:] - x[0, 3:-1]", 1, 40005, lanes, lanes},
        {"x @ x[:16, :12]", 8192, 16, lanes, "k * 4 + 3]"},
        {"w = x[:16, :12]; x @ w + x @ -w[::-1] + x[::-1] @ w + (x + 1) @ w + x @ abs(w) + -x @ w",
         8192, 16, lanes, "1 kernel\n"},
        {"max(bytes[:, None] - bytes[None, :256], axis=2)", 260, 48, lanes, "k * 4 + 3]"},
        {"x * sum(x * x, axis=1, keepdims=True)", 40001, 3, lanes, "gpu_thread i.thread"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void unaligned_and_streamed_stores(void **state)
{
    static const scheduled_case cases[] = {
        {"x[1:-1, 2:] - x[2:, 1:-1]", 70, 1026, "vectorized j.lane", "vectorized j.lane"},
        {"pad(x, 3) + 1", 40, 1018, "vectorized j.lane", "vectorized j.lane"},
        {"x[1:, 1:] * x[1:, :1]", 65, 601, "vectorized j.lane", "vectorized j.lane"},
        {"y = reshape(x, (3, 34, -1)); y[:, 1:, 1:] - y[:, :-1, :-1]", 102, 531, "with a tail",
         "down a column"},
        {"roll(x, 7) - x", 1, 65536, "vectorized i.lane", "vectorized i.lane"},
        {"astype(x, float64)", 1, 1048589, "streamed", "with a tail"},
        {"astype(x[:, 1:], float64)", 1030, 1024, "peeled", "down a column"},
        {"astype(x[:, 1:], float64)", 515, 2048, "peeled", "down a column"},
        {"astype(x - max(x, axis=1, keepdims=True), float64)", 1050, 1001, "peeled",
         "with a tail"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

/* These are evaluated before they are read, so that their buffers begin a cache line. */
static void streamed_rows_take_whole_lines(void **state)
{
    if (wf_context_backend(*state) != WF_BACKEND_CPU) {
        print_message("only a CPU streams its stores\n");
        skip();
    }
    static const scheduled_case cases[] = {
        {"shorts[:, 1:] + 1", 4200, 1026, "peeled", NULL},
        {"x[:, 1:] + 1", 16000, 134, "peeled", NULL},
        {"x.T + 1", 1473, 1537, "peeled", NULL},
        {"x - max(x, axis=1, keepdims=True)", 2100, 1001, "peeled", NULL},
        {"astype(x[:, 1:], float64)", 1030, 1024, "peeled", NULL}};
    wf_context *reference = wf_open("interp");
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        const wf_scope scope = wf_scope_begin();
        const wf_array result = evaluate_case(*state, &cases[at]);
        const char *source = WF_INSPECT(WF_AS_LLVM, result);
        assert_contains(source, "!nontemporal");
        assert_contains(WF_INSPECT(WF_AS_PLAN, result), cases[at].on_cpu);
        /* The remainder is of a line's 32 shorts, however few a vector holds. */
        if (wf_dtype_of(result) == WF_I16)
            assert_contains(source, ", 31\n  %tail = ");
        assert_ok(WF_EVAL(result));
        assert_same(result, evaluate_case(reference, &cases[at]), 0);
        assert_ok(wf_scope_end(scope));
    }
    wf_close(reference);

    const wf_scope scope = wf_scope_begin();
    const scheduled_case short_rows = {"x[:, 1:] + 1", 32000, 68, "prefetch", NULL};
    const char *source = WF_INSPECT(WF_AS_LLVM, evaluate_case(*state, &short_rows));
    assert_contains(source, "@weft_kernel(");
    assert_null(strstr(source, "!nontemporal"));
    assert_ok(wf_scope_end(scope));
}

/* One result waits for a reduction and the other does not, so each has a pass of its own. */
static void every_pass_over_a_row_aligns_its_streams(void **state)
{
    wf_context *contexts[] = {*state, wf_open("interp")};
    wf_array results[2][2];
    for (int side = 0; side < 2; side++) {
        const wf_array x =
            evaluate_case(contexts[side], &(scheduled_case){.formula = "x", 1050, 1001});
        assert_ok(WF_EXPRS(results[side], 2,
                           "y = astype(x, float64); y, y - max(x, axis=1, keepdims=True)", x));
    }
    assert_contains(wf_inspect(WF_AS_PLAN, 2, results[0], NULL),
                    harness_device_is("cpu") ? "peeled" : "with a tail");
    assert_ok(wf_eval(2, results[0]));
    assert_same(results[0][0], results[1][0], 0);
    assert_same(results[0][1], results[1][1], 0);
    wf_close(contexts[1]);
}

static void interleaved_stores(void **state)
{
    static const scheduled_case cases[] = {
        {"x[:, ::-1] * x[:, :1] + x[0]", 50001, 3, "out0, with a stride of 3", "lane"},
        {"shorts.T + 1", 5, 40001, "out0, with a stride of 5", "gpu_thread"},
        {"max(x, axis=0)", 40001, 7, "stride of 7", "gpu_thread"},
        {"stack((x, -x), axis=-1)", 1, 70001, "stride of 2", "stride of 2"},
        {"stack((bytes, bytes + 1, -bytes), axis=-1)", 200, 301, "stride of 3", "stride of 3"},
        {"stack((x > 0, x > 1, x > 2, x[::-1] < 0), axis=-1)", 200, 304, "stride of 4",
         "stride of 4"},
        {"s = shorts; stack((s, -s, s + 1, s * s, 0 * s + 7, roll(s, 1, 1)), axis=-1)", 200, 304,
         "stride of 6", "lane"},
        {"v = float64(x[0]); stack((v, v + 1, v + 2, v + 3, v + 4, v * v, -v, v * 2, v * 3), "
         "axis=-1)",
         1, 120001, "stride of 9", "stride of 9"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void short_constant_strides(void **state)
{
    static const scheduled_case cases[] = {
        {"x[0, ::2] - x[0, 1::2]", 1, 70002, "stride of 2", "lane"},
        {"x[0, ::-3] + shorts[0, ::3]", 1, 100003, "stride of -3", "lane"},
        {"bytes[0, ::4] - bytes[0, ::-4]", 1, 140001, "stride of -4", "lane"},
        {"roll(x[0], 9)[::2] + pad(x[0], 50)[:-100:2]", 1, 70000, "stride of 2", "lane"},
        {"sum(x, axis=1)", 40000, 4, "stride of 4", "lane"},
        {"x[0, ::5] - shorts[0, ::-5]", 1, 170001, "stride of -5", "lane"},
        {"bytes[0, ::-6] - bytes[0, ::6]", 1, 200001, "i * -6", "lane"},
        {"roll(x[0], 9)[::7] + pad(x[0], 50, 'edge')[-101::-7]", 1, 240003, "stride of -7", "lane"},
        {"x[0, ::9] - shorts[0, ::-9]", 1, 300001, "stride of -9", "lane"},
        {"argmin(x, axis=1)", 33001, 8, "i * 8", "argmin <-"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(transposed_tiles),
        DEVICE_TEST(reductions_down_columns),
        DEVICE_TEST(rows_that_stay_on_the_chip),
        DEVICE_TEST(gathered_reductions_inside_hoisted_ones),
        DEVICE_TEST(stencils_in_tiles),
        DEVICE_TEST(many_stores_from_one_kernel),
        DEVICE_TEST(choices_that_are_not_worth_fusing),
        DEVICE_TEST(reads_that_would_be_out_of_order),
        DEVICE_TEST(products_and_bands),
        DEVICE_TEST(results_of_unequal_shapes_share_one_read),
        DEVICE_TEST(long_chains_of_choices_compile),
        DEVICE_TEST(scans),
        DEVICE_TEST(private_bins),
        DEVICE_TEST(scatters_that_set),
        DEVICE_TEST(short_innermost_axes),
        DEVICE_TEST(neighbouring_loads_share_vectors),
        DEVICE_TEST(unaligned_and_streamed_stores),
        DEVICE_TEST(every_pass_over_a_row_aligns_its_streams),
        DEVICE_TEST(interleaved_stores),
        DEVICE_TEST(short_constant_strides),
        DEVICE_TEST(reductions_that_need_no_load),
        DEVICE_TEST(streamed_rows_take_whole_lines),
    };
    return RUN_SUITE(tests);
}
