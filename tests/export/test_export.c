/* Exported C, built with no C library, gives the interpreter's portable bits. */
#include "codegen/operation.h"
#include "tests/accuracy/samples.h"
#include "tests/export/cases.h"
#include "tests/support/harness.h"
#include "tests/support/process.h"
#include "tests/support/random_graph.h"

#include <stdlib.h>
#include <string.h>

#define OPTIONS(...) ((const char *[]){__VA_ARGS__, NULL})

enum { MOST_VALUES = 8 };

static const char *const names[] = {"x", "y", "z", "n"};

static wf_context *portable(wf_context *context)
{
    assert_ok(wf_set(context, WF_OPT_PORTABLE_MATH, 1));
    return context;
}

static void add_formula(cases *list, const char *formula, size_t count, const wf_array *arguments)
{
    wf_array expected[MOST_VALUES];
    wf_function *function = wf_compile(NULL, formula, count, names, arguments);
    assert_ok(wf_exprs(NULL, expected, (size_t)wf_expr_result_count(formula), formula, count, names,
                       arguments));
    assert_ok(cases_add(list, function, arguments, expected));
    wf_function_release(function);
}

static void add_operations(cases *list, wf_context *context, uint64_t batch_number, int64_t count)
{
    static const char *const calls[] = {"", "(x)", "(x, y)", "(x, y, z)"};
    static samples batch;
    for (wf_dtype type = WF_F32; type <= WF_F64; type++) {
        wf_array operands[MOST_OPERANDS];
        samples_draw(&batch, type, batch_number);
        for (size_t at = 0; at < MOST_OPERANDS; at++)
            operands[at] =
                wf_astype(wf_from_host(context, WF_F64, WF_SHAPE(count), batch.operands[at]), type);
        for (const operation_row *row = operation_table; row < operation_table + OP_COUNT; row++) {
            char formula[64];
            snprintf(formula, sizeof formula, "%s%s", row->name, calls[row->arity]);
            if (row->form == FORM_LIBRARY || row->form == FORM_INTRINSIC)
                add_formula(list, formula, (size_t)row->arity, operands);
        }
    }
}

static void add_programs(cases *list, wf_context *context)
{
    static const char *const formulas[] = {
        "tanh(z * x) + exp(-z) * y, sum(x > 0), n * n // 3",
        "for i in range(n):\n    x = 0.25 * (roll(x, 1, 0) + roll(x, -1, 1)) + sin(i * z)\nx",
        "for i in range(n):\n    x, y = y + roll(x, 1), x - flip(y)\nx, y",
        "for j in range(1, n):\n    x[:, j] = z * x[:, j - 1] + y[:, j]\nx",
        "while abs(x) < 50:\n    x = x * x + 1.25\nx",
        "while max(abs(x)) < 50:\n    x = roll(x, 1) * 1.5 + 1\nx",
        "for i in range(3):\n    for j in range(n):\n        x = roll(x, 1) + j\n    x = -x\nx",
        "x * float32([1, 2.5, -3, 4, 5, 6, 7]), float32([[inf], [nan], [0]]) * y[0]",
        "float16(x) * bfloat16(y), float16(x) + 1, int8(50 * x) // int8(n)",
        "floor(4 * x) @ floor(4 * y).T, cumsum(floor(x), axis=1), argmax(x, axis=0)",
        "normal(0, 1, 40, seed=n) + uniform(0, z, 40, seed=3), x[:0]",
        "abs(exp(x * 1j) / (y + 2j))"};
    const wf_array arguments[] = {WF_EXPR_IN(context, "float32(sin(arange(35).reshape(5, 7)) * 2)"),
                                  WF_EXPR_IN(context, "float32(cos(arange(35).reshape(5, 7)))"),
                                  wf_real(0.7), wf_int(5)};
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        add_formula(list, formulas[at], COUNT_OF(arguments), arguments);
}

static void add_random_graphs(cases *list, wf_context *context, uint64_t count)
{
    random_graph graph = {
        .contexts = {portable(wf_open("interp")), context, portable(wf_open("interp"))},
        .has_placeholder = true};
    const uint64_t first = harness_setting("WEFT_TEST_FIRST_SEED", 1);
    const int earlier = list->count;
    for (uint64_t seed = first; seed < first + count; seed++) {
        const wf_scope scope = wf_scope_begin();
        graph.most_elements = seed % 16 ? 300 : 5000;
        random_graph_build(&graph, seed, 8);
        const triplet *last = &graph.values[graph.count - 1], *before = last - (graph.count > 1);
        wf_function *function = wf_function_make(1, &graph.values[0].on[FUSED], 2,
                                                 (wf_array[]){before->on[FUSED], last->on[FUSED]});
        const wf_status status =
            cases_add(list, function, &graph.argument,
                      (wf_array[]){before->on[REFERENCE], last->on[REFERENCE]});
        if (status != WF_OK)
            assert_fails(status, WF_ERROR_UNAVAILABLE, "needs a library");
        wf_function_release(function);
        assert_ok(wf_scope_end(scope));
    }
    assert_true((uint64_t)(list->count - earlier) > count * 3 / 4);
    wf_close(graph.contexts[REFERENCE]);
    wf_close(graph.contexts[UNFUSED]);
}

/* In its own dialect, and with fused instructions at hand, GCC contracts unless the file stops it.
 */
static void maths_functions_have_the_portable_bits(void **state)
{
    cases list;
    cases_begin(&list);
    add_operations(&list, portable(*state), harness_setting("WEFT_TEST_FIRST_SEED", 0), 2000);
    cases_end(&list);
    assert_int_equal(cases_run_here(&list, OPTIONS("-std=gnu11", "-O2", "-march=native")), 0);
}

static void programs_with_numbers_and_loops_agree(void **state)
{
    cases list;
    cases_begin(&list);
    add_programs(&list, portable(*state));
    assert_ok(wf_set(*state, WF_OPT_FUSION, 0));
    assert_ok(wf_set(*state, WF_OPT_FAST_MATH, 1));
    add_programs(&list, *state);
    cases_end(&list);
    assert_int_equal(cases_run_here(&list, OPTIONS("-std=c99", "-O0")), 0);
}

static void random_graphs_agree(void **state)
{
    cases list;
    cases_begin(&list);
    add_random_graphs(&list, portable(*state), 60 * harness_setting("WEFT_TEST_SEEDS", 1));
    cases_end(&list);
    assert_int_equal(cases_run_here(&list, OPTIONS("-std=c99", "-O1", "-Wno-tautological-compare")),
                     0);
}

/* The last case expects the float after the right one, which shows that a board can fail. */
static void a_cortex_m_agrees(void **state)
{
    if (process_run(OPTIONS("sh", "-c",
                            "command -v arm-none-eabi-gcc && command -v qemu-system-arm")) != 0) {
        const char *required = getenv("WEFT_TEST_REQUIRE");
        assert_false(required && strstr(required, "cortex-m"));
        print_message("skipped: it needs arm-none-eabi-gcc and qemu-system-arm\n");
        skip();
    }
    cases list;
    cases_begin(&list);
    add_operations(&list, portable(*state), 1, 200);
    add_programs(&list, *state);
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(1), 1);
    wf_function *function = WF_COMPILE("exp(x)", x);
    assert_ok(cases_add(&list, function, &x, (wf_array[]){WF_EXPR("nextafter(exp(x), inf)", x)}));
    wf_function_release(function);
    cases_end(&list);
    assert_int_equal(cases_run_on_board(&list, "mps2-an386",
                                        OPTIONS("-mcpu=cortex-m4", "-mfloat-abi=hard", "-Os")),
                     list.count);
}

static void check_refusal(wf_function *function, const char *name, wf_status expected,
                          const char *part)
{
    wf_status status;
    assert_contains(wf_function_export(function, name, &status), part);
    assert_int_equal(status, expected);
}

static void what_cannot_be_exported_is_an_error(void **state)
{
    const wf_array x = wf_placeholder(*state, WF_F32, WF_SHAPE(1000));
    wf_function *sorts = WF_COMPILE("sort(x)", x), *adds = WF_COMPILE("x + 1", x);
    check_refusal(sorts, NULL, WF_ERROR_UNAVAILABLE, "sort needs a library");
    static const char *const bad[] = {"", "1st", "_hidden", "a b", "f(void);//", "na\xC3\xAFve"};
    for (size_t at = 0; at < COUNT_OF(bad); at++)
        check_refusal(adds, bad[at], WF_ERROR_ARGUMENT, "begins with a letter");
    static const char *const taken[] = {"int", "int32_t", "FLT_MAX"};
    for (size_t at = 0; at < COUNT_OF(taken); at++)
        check_refusal(adds, taken[at], WF_ERROR_ARGUMENT, "could be a keyword");
    assert_contains(wf_function_export(adds, "in", NULL), "void in(");
    assert_contains(wf_function_inspect(adds, WF_AS_C), "#define WEFT_FORMULA_WORKSPACE 0\n");
    assert_contains(WF_INSPECT(WF_AS_C, x), "only a function");
    check_refusal(WF_COMPILE("x +", x), NULL, WF_ERROR_FORMULA, "did not compile");
    wf_function_release(sorts);
    wf_function_release(adds);
}

static void a_bad_number_or_an_endless_loop_is_reported(void **state)
{
    assert_ok(wf_set(*state, WF_OPT_MAX_TRIPS, 100));
    const wf_array x = wf_placeholder(*state, WF_F64, WF_SHAPE(4));
    const int n = 4;
    static const char *const formulas[] = {"x[:n].sum() + x", "x + int8(x) * (2 * n)",
                                           "while x < n:\n    x = x + 1\nx",
                                           "while sum(x) < n:\n    x = x + 0.25\nx"};
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        wf_function *function = WF_COMPILE(formulas[at], x, n);
        cases list;
        snprintf(list.path, sizeof list.path, "%s", harness_scratch_path("checked.c"));
        FILE *file = fopen(list.path, "w");
        fprintf(
            file,
            "%s\nstatic int with(int64_t n)\n{\n"
            "    static double x[4], y[4], room[WEFT_FORMULA_WORKSPACE / 8 + 1];\n"
            "    return weft_formula_checked((void *[]){y}, (const void *[]){x, &n}, room);\n}\n"
            "int run(void)\n{\n    return 10 * with(4) + with(101);\n}\n",
            wf_function_inspect(function, WF_AS_C));
        fclose(file);
        assert_int_equal(cases_run_here(&list, OPTIONS("-std=c99")), at < 2 ? 1 : 2);
        wf_function_release(function);
    }
}

static void unsafe_float_options_do_not_compile(void **state)
{
    static const char *const options[] = {"-O2", "-ffast-math", "-ffinite-math-only"};
    const wf_array x = wf_placeholder(*state, WF_F32, WF_SHAPE(4));
    wf_function *function = WF_COMPILE("exp(x)", x);
    const char *path = harness_scratch_path("unsafe.c");
    FILE *file = fopen(path, "w");
    fputs(wf_function_inspect(function, WF_AS_C), file);
    fclose(file);
    for (size_t at = 0; at < COUNT_OF(options); at++)
        assert_int_equal(process_run(OPTIONS("cc", "-fsyntax-only", options[at], path)), at > 0);
    assert_contains(process_errors, "needs IEEE 754 floats");
    wf_function_release(function);
}

int main(void)
{
    const struct CMUnitTest tests[] = {DEVICE_TEST(maths_functions_have_the_portable_bits),
                                       DEVICE_TEST(programs_with_numbers_and_loops_agree),
                                       DEVICE_TEST(random_graphs_agree),
                                       DEVICE_TEST(a_cortex_m_agrees),
                                       DEVICE_TEST(unsafe_float_options_do_not_compile),
                                       DEVICE_TEST(what_cannot_be_exported_is_an_error),
                                       DEVICE_TEST(a_bad_number_or_an_endless_loop_is_reported)};
    return RUN_SUITE(tests);
}
