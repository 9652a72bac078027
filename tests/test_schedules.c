/* Shapes that reach each special schedule, which random graphs seldom do, against the interpreter.
 */
#include "tests/support/harness.h"

#include <string.h>

typedef struct scheduled_case {
    const char *formula;
    int64_t rows, columns;
} scheduled_case;

/* Small whole numbers, whose sums are exact in any order. */
static wf_array evaluate_case(wf_context *context, const scheduled_case *each)
{
    const int64_t rows = each->rows, columns = each->columns;
    const wf_array x = WF_EXPR_IN(
        context, "reshape(astype(arange(rows * columns) ** 2 % 19 - 7, float32), (rows, columns))",
        rows, columns);
    const wf_array bytes = wf_astype(x, WF_I8), shorts = wf_astype(x, WF_I16);
    assert_ok(WF_EVAL(x, bytes, shorts));
    return WF_EXPR(each->formula, x, bytes, shorts);
}

static void check_cases(wf_context *context, const scheduled_case *cases, size_t count)
{
    wf_context *reference = wf_open("interp");
    for (size_t at = 0; at < count; at++) {
        const wf_scope scope = wf_scope_begin();
        print_message("%s\n", cases[at].formula);
        assert_same(evaluate_case(context, &cases[at]), evaluate_case(reference, &cases[at]), 0);
        assert_ok(wf_scope_end(scope));
    }
    wf_close(reference);
}

static void transposed_tiles(void **state)
{
    static const scheduled_case cases[] = {{"x + 2 * x.T", 320, 320},
                                           {"x.T > 0", 261, 135},
                                           {"astype(x, int8)[::-1].T + 1", 300, 131},
                                           {"bytes.T + 1", 273, 259},
                                           {"bytes[:, ::-1].T", 2000, 19},
                                           {"bytes[:, ::-1].T - shorts.T", 129, 257},
                                           {"astype(x, float64).T", 77, 1029},
                                           {"x[::-1, ::-1].T + 1", 258, 129},
                                           {"x.T - 1", 9001, 4},
                                           {"x.T - 1", 5003, 7},
                                           {"x.T + 1", 1473, 1537},
                                           {"roll(x, 5, axis=0).T * x.T", 203, 180}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void reductions_down_columns(void **state)
{
    static const scheduled_case cases[] = {{"sum(x, axis=0) + max(x * x, axis=0)", 100, 2101},
                                           {"sum(x[::-1, ::-1], axis=0)", 250, 257},
                                           {"argmin(x, axis=0)", 700, 67},
                                           {"any(x > 10, axis=0)", 40, 1000},
                                           {"sum(abs(x - min(x, axis=0)), axis=0)", 30, 5000},
                                           {"sum(reshape(x, (20, 300, -1)), axis=1)", 6000, 50},
                                           {"sum(x, axis=0)", 20000, 3}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void rows_that_are_held(void **state)
{
    static const scheduled_case cases[] = {
        {"e = fmod(x - max(x, axis=1, keepdims=True), 5); e - sum(e, axis=1, keepdims=True)", 130,
         1024},
        {"e = sqrt(sqrt(x ** 4)) / 2; e - sum(e, axis=1, keepdims=True)", 130, 301},
        {"e = sqrt(sqrt(broadcast_to(x[:, :1] ** 4, x.shape))); x - sum(e, axis=1, keepdims=True) "
         "* e",
         130, 301},
        {"x * sum(x, axis=1, keepdims=True)", 128, 384}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void gathered_reductions_inside_hoisted_ones(void **state)
{
    static const scheduled_case cases[] = {
        {"s = sum(x, axis=1); v = x[:, 0]; v * sum(v * s[argmax(v)])", 50, 20},
        {"i = astype(abs(x[:, 0]), int32); x[:, :13] - sum(x * sum(x[:, :20], axis=1)[i][:, None], "
         "axis=1, keepdims=True)",
         130, 50}};
    check_cases(*state, cases, COUNT_OF(cases));
}

/* A compiler can fold the elements to constants, and threads then differ only in their steps. */
static void reductions_that_need_no_load(void **state)
{
    static const scheduled_case cases[] = {
        {"any(bytes == bytes, axis=1)", 5, 7},
        {"all(isnan(shorts), axis=1)", 5, 7},
        {"max(bytes - bytes, axis=1) + sum(float32(bytes == bytes), axis=1)", 9, 45},
        {"x * all(astype(bytes, int32) > 200, axis=1, keepdims=True)", 3, 2}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void short_innermost_axes(void **state)
{
    static const scheduled_case cases[] = {{"x + x[0]", 20001, 2},
                                           {"x[:, ::-1] * x[:, :1]", 12001, 3},
                                           {"x - max(x, axis=1, keepdims=True)", 5000, 7},
                                           {"x.T + 1", 3, 12001},
                                           {"x[1:, 1:] = -x[:-1, :-1]; x", 12001, 5}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void unaligned_and_streamed_stores(void **state)
{
    static const scheduled_case cases[] = {
        {"x[1:-1, 2:] - x[2:, 1:-1]", 70, 1026},
        {"pad(x, 3) + 1", 40, 1018},
        {"x[1:, 1:] * x[1:, :1]", 65, 601},
        {"y = reshape(x, (3, 34, -1)); y[:, 1:, 1:] - y[:, :-1, :-1]", 102, 531},
        {"roll(x, 7) - x", 1, 65536},
        {"astype(x, float64)", 1, 1048589},
        {"astype(x[:, 1:], float64)", 1030, 1024},
        {"astype(x[:, 1:], float64)", 515, 2048},
        {"astype(x - max(x, axis=1, keepdims=True), float64)", 1050, 1001}};
    check_cases(*state, cases, COUNT_OF(cases));
}

/* These are evaluated before they are read, so that their buffers begin a cache line. */
static void streamed_rows_take_whole_lines(void **state)
{
    if (wf_context_backend(*state) != WF_BACKEND_CPU) {
        print_message("only a CPU streams its stores\n");
        skip();
    }
    static const scheduled_case cases[] = {{"shorts[:, 1:] + 1", 4200, 1026},
                                           {"x[:, 1:] + 1", 16000, 134},
                                           {"x.T + 1", 1473, 1537},
                                           {"x - max(x, axis=1, keepdims=True)", 2100, 1001},
                                           {"astype(x[:, 1:], float64)", 1030, 1024}};
    wf_context *reference = wf_open("interp");
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        const wf_scope scope = wf_scope_begin();
        const wf_array result = evaluate_case(*state, &cases[at]);
        const char *source = WF_INSPECT(WF_AS_LLVM, result);
        assert_contains(source, "!nontemporal");
        assert_contains(source, "%edge");
        /* The remainder is of a line's 32 shorts, however few a vector holds. */
        if (wf_dtype_of(result) == WF_I16)
            assert_contains(source, ", 31\n  %tail = ");
        assert_ok(WF_EVAL(result));
        assert_same(result, evaluate_case(reference, &cases[at]), 0);
        assert_ok(wf_scope_end(scope));
    }
    wf_close(reference);

    const wf_scope scope = wf_scope_begin();
    const scheduled_case short_rows = {"x[:, 1:] + 1", 32000, 68};
    const char *source = WF_INSPECT(WF_AS_LLVM, evaluate_case(*state, &short_rows));
    assert_contains(source, "@weft_kernel(");
    assert_null(strstr(source, "!nontemporal"));
    assert_ok(wf_scope_end(scope));
}

static void short_constant_strides(void **state)
{
    static const scheduled_case cases[] = {
        {"x[0, ::2] - x[0, 1::2]", 1, 70002},
        {"x[0, ::-3] + shorts[0, ::3]", 1, 100003},
        {"bytes[0, ::4] - bytes[0, ::-4]", 1, 140001},
        {"roll(x[0], 9)[::2] + pad(x[0], 50)[:-100:2]", 1, 70000},
        {"sum(x, axis=1)", 40000, 4},
        {"x[0, ::5] - shorts[0, ::-5]", 1, 170001},
        {"bytes[0, ::-6] - bytes[0, ::6]", 1, 200001},
        {"roll(x[0], 9)[::7] + pad(x[0], 50, 'edge')[-101::-7]", 1, 240003},
        {"argmin(x, axis=1)", 33001, 8}};
    check_cases(*state, cases, COUNT_OF(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(transposed_tiles),
        DEVICE_TEST(reductions_down_columns),
        DEVICE_TEST(rows_that_are_held),
        DEVICE_TEST(gathered_reductions_inside_hoisted_ones),
        DEVICE_TEST(short_innermost_axes),
        DEVICE_TEST(unaligned_and_streamed_stores),
        DEVICE_TEST(short_constant_strides),
        DEVICE_TEST(reductions_that_need_no_load),
        DEVICE_TEST(streamed_rows_take_whole_lines),
    };
    return RUN_SUITE(tests);
}
