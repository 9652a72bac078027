/* The notation, the binding of arguments, and the errors. test_oracle.c checks the functions. */
#include "tests/support/harness.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static wf_array three(void **state)
{
    return ARRAY(*state, WF_F32, WF_SHAPE(3), 1, 2, 3);
}

static double number_of(const char *formula)
{
    double number = 0;
    assert_ok(wf_read_real(WF_EXPR(formula), &number));
    return number;
}

static void precedence_is_pythons(void **state)
{
    (void)state;
    static const struct {
        const char *formula;
        double value;
    } cases[] = {
        {"1 + 2 * 3", 7},   {"-2 ** 2", -4},     {"2 ** 3 ** 2", 512},
        {"2.0 ** -1", 0.5}, {"10 - 3 - 2", 5},   {"7 // 2 * 2", 6},
        {"-7 % 3", 2},      {"1 << 2 + 1", 8},   {"1 | 2 ^ 7 & 4", 7},
        {"1 | 2 == 3", 1},  {"~1 + +1", -1},     {"(1 + 2) * 3", 9},
        {"1 / 4", 0.25},    {"64 >> 1 >> 2", 8}, {"(2 >= 3) != (2 <= 3)", 1},
        {"--3", 3},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        if (number_of(cases[at].formula) != cases[at].value)
            fail_msg("%s is %g", cases[at].formula, number_of(cases[at].formula));
}

static void numbers_are_pythons(void **state)
{
    (void)state;
    assert_true(number_of("1_000 + 0x1E+0b11 + 0o17 + 00") == 1048);
    assert_true(number_of(".5 + 1. + 2.5e-1 + 1E2") == 101.75);
    assert_true(number_of("pi") == M_PI && number_of("np.e") == M_E);
    assert_true(isnan(number_of("nan")) && number_of("-inf") == -INFINITY);
    assert_values(WF_EXPR("18446744073709551615"), WF_U64, WF_SHAPE(), UINT64_MAX);
    assert_values(WF_EXPR("-9223372036854775808"), WF_I64, WF_SHAPE(), INT64_MIN);
    fesetround(FE_DOWNWARD);
    const wf_array tenth = WF_EXPR("0.1 # read while rounding down");
    const int mode = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(mode, FE_DOWNWARD);
    assert_values(tenth, WF_F64, WF_SHAPE(), 0.1);
}

static void integers_are_exact_on_their_way_beyond_64_bits(void **state)
{
    (void)state;
    static const struct {
        const char *formula;
        int64_t value;
    } cases[] = {
        {"2**70 // 2**69", 2},
        {"2**70 % 7", 2},
        {"-2**70 % 7", 5},
        {"fmod(-2**70, 7)", -2},
        {"(2**63 + 1) % -2", -1},
        {"(2**63 + 1) // -2", -4611686018427387905},
        {"(-1) ** 2**70", 1},
        {"(-1) ** (2**63 + 2)", 1},
        {"(-1) ** (2**63 + 3)", -1},
        {"0 * 10**30", 0},
        {"fma(0, 10**30, 1)", 1},
        {"0 << 2**70", 0},
        {"~(2**64 - 1) + 2**64", 0},
        {"(2**64 - 1) >> 1", INT64_MAX},
        {"maximum(2**63 + 1, -1) - 2**63", 1},
        {"minimum(10**30, 5)", 5},
        {"where(0, -1, 2**63 + 1) - 2**63", 1},
        {"floor(+2**70) // 2**68", 4},
        {"sign(-10**30) + reciprocal(10**30)", -1},
        {"2**70 // 0", 0},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_values(WF_EXPR(cases[at].formula), WF_I64, WF_SHAPE(), cases[at].value);
    assert_values(WF_EXPR("-2**63 // -1"), WF_U64, WF_SHAPE(), 0x1p63L);
    assert_values(WF_EXPR("2**64 > 2**64 - 1"), WF_BOOL, WF_SHAPE(), true);
    assert_values(WF_EXPR("10**30 == 5"), WF_BOOL, WF_SHAPE(), false);
    assert_close(WF_EXPR("float(6 * 10**23 - 1)"), WF_F64, WF_SHAPE(), 1, 6e23);
}

static void integers_that_lost_the_digits_they_need_are_refused(void **state)
{
    (void)state;
    static const char *const rounded[] = {
        "2**70 + 1 - 2**70",   "(2**64 + 1) % 2",
        "(2**64 + 1) - 2",     "10**20 > 10**20 - 1",
        "(-1) ** (2**70 + 1)", "10**30 // 10**29",
        "-(-2**63 - 1)",       "(2**200 + 2**140) - (2**200 - 2**150)"};
    for (size_t at = 0; at < COUNT_OF(rounded); at++)
        assert_error(WF_EXPR(rounded[at]), WF_ERROR_LIMIT, "write it as a float");
    static const char *const endless[] = {"2**61 * 0 * 2**5656", "2**1024", "1 << 2**70",
                                          "(-3) ** 2**63", "2**1023 * -2"};
    for (size_t at = 0; at < COUNT_OF(endless); at++)
        assert_error(WF_EXPR(endless[at]), WF_ERROR_LIMIT, "beyond the range of float64");
}

static void integers_that_do_not_fit_neither_wrap_nor_saturate(void **state)
{
    static const char *const formulas[] = {"int(2**63)",
                                           "int(2**70)",
                                           "int(-2**70)",
                                           "arange(2**63, 2**63 + 3)",
                                           "arange(2**63 - 1, 2**63 + 1)",
                                           "arange(300, 303, dtype=int8)"};
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        assert_error(WF_EXPR_IN(*state, formulas[at]), WF_ERROR_TYPE, "does not fit in int");
    assert_values(WF_EXPR_IN(*state, "arange(2**63 - 2, 2**63)"), WF_I64, WF_SHAPE(2),
                  INT64_MAX - 1, INT64_MAX);
    assert_values(WF_EXPR_IN(*state, "arange(126, 129, dtype=int8)"), WF_I8, WF_SHAPE(3), 126, 127,
                  -128);
    const wf_array narrow = wf_astype(wf_int(0), WF_I8), wide = wf_astype(wf_int(1000), WF_I32);
    assert_values(WF_EXPR_IN(*state, "arange(narrow, wide)[-1]", narrow, wide), WF_I64, WF_SHAPE(),
                  999);
}

static void arguments_go_by_their_c_names(void **state)
{
#define GAIN 10
    const struct {
        wf_array u;
        float dt;
    } model[] = {{three(state), 0.5F}}, *pointer = model;
    const unsigned char offset = 200;
    const bool flag = true;
    const long double tiny = 0.25L, *through = &tiny;
    assert_values(WF_EXPR("u * dt * GAIN + offset + flag + through", pointer->u, model[0].dt, GAIN,
                          offset, flag, *through),
                  WF_F32, WF_SHAPE(3), 206.25, 211.25, 216.25);
    assert_values(WF_EXPR("$1 + $2 + offset", WF_EXPR("u * $2 # \"),", pointer->u, 2), ',', offset),
                  WF_F32, WF_SHAPE(3), 246, 248, 250);
    assert_error(WF_EXPR("offset", 2 * offset, -offset, (int)offset, 1 + offset), WF_ERROR_FORMULA,
                 "unknown name 'offset'");
    assert_error(WF_EXPR("$2", flag), WF_ERROR_FORMULA, "no argument $2");
}

static void ambiguous_names_are_refused(void **state)
{
#define BOTH first.u, second.u
    const struct {
        wf_array u;
    } first = {three(state)}, second = {wf_real(1)};
    assert_error(WF_EXPR("u", first.u, second.u), WF_ERROR_FORMULA, "two arguments are named 'u'");
    assert_values(WF_EXPR("$1 - $2", first.u, second.u), WF_F32, WF_SHAPE(3), 0, 1, 2);
    assert_error(WF_EXPR("$1", BOTH), WF_ERROR_ARGUMENT, "a macro cannot stand for several");
}

static void takes_32_arguments_and_evaluates_each_once(void **state)
{
    (void)state;
    int calls = 0;
    assert_values(WF_EXPR("$1 + $32", ++calls, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
                          17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32),
                  WF_I64, WF_SHAPE(), 33);
    assert_int_equal(calls, 1);
}

static void the_plain_function_takes_names_and_values(void **state)
{
    const char *const names[] = {"x", NULL};
    wf_array values[] = {three(state), wf_int(2)};
    assert_values(wf_expr(NULL, "x * $2", 2, names, values), WF_F32, WF_SHAPE(3), 2, 4, 6);
    assert_ok(wf_exprs(NULL, values, 2, "$2, $1", 2, NULL, values));
    assert_values(values[0], WF_I64, WF_SHAPE(), 2);
    assert_values(values[1], WF_F32, WF_SHAPE(3), 1, 2, 3);
    assert_error(wf_expr(NULL, NULL, 0, NULL, NULL), WF_ERROR_ARGUMENT, "formula is NULL");
    assert_error(wf_expr(NULL, "1", 1, NULL, NULL), WF_ERROR_ARGUMENT, "values are NULL");
}

static void statements_assign_and_the_last_is_the_result(void **state)
{
    const wf_array x = three(state);
    assert_values(WF_EXPR("y = x + 1; y *= 2; y **= 2; y //= 3", x), WF_F32, WF_SHAPE(3), 5, 12,
                  21);
    assert_values(WF_EXPR("a, b = x, 1\n(a, b) = b, a\nb - a", x), WF_F32, WF_SHAPE(3), 0, 1, 2);
    assert_values(WF_EXPR("a, b, c = x; n, = x.shape; c * n", x), WF_F32, WF_SHAPE(), 9);
    assert_values(WF_EXPR("sum = sum(x); pi = 2; sum * pi;", x), WF_F32, WF_SHAPE(), 12);
    assert_values(WF_EXPR("(x +\n 1) * \\\n 2 # twice\n\n", x), WF_F32, WF_SHAPE(3), 4, 6, 8);
    assert_values(
        WF_EXPR("\xEF\xBB\xBFy = np.square(x)\r\nnp.sum(y[np.newaxis], dtype=np.int8)\r\n", x),
        WF_I8, WF_SHAPE(), 14);
}

static void targets_may_be_parts_nested_or_chained(void **state)
{
    const wf_array x = three(state);
    assert_values(WF_EXPR("x[0], x[1] = x[1], x[0]", x), WF_F32, WF_SHAPE(3), 2, 1, 3);
    assert_values(WF_EXPR("y = z = x + 1; y[0] = 0; y + z", x), WF_F32, WF_SHAPE(3), 2, 6, 8);
    assert_values(WF_EXPR("i = 0; i, x[i] = 2, 9; x", x), WF_F32, WF_SHAPE(3), 1, 2, 9);
    assert_values(WF_EXPR("x[0] = x[2] = k = 7; x + k", x), WF_F32, WF_SHAPE(3), 14, 9, 14);
    assert_values(WF_EXPR("(a, [b]), c = t = (x[0], x[1:2]), 5; a + b * c + t[1]", x), WF_F32,
                  WF_SHAPE(), 16);
    assert_values(WF_EXPR("t = (x, 1, (2, 3)); s = t[1:]; t = 0; x * s[1][1]", x), WF_F32,
                  WF_SHAPE(3), 3, 6, 9);
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 7);
}

static void many_names_are_all_found(void **state)
{
    enum { COUNT = 100 };
    char spellings[COUNT][8];
    const char *names[COUNT];
    wf_array values[COUNT];
    for (int at = 0; at < COUNT; at++) {
        snprintf(spellings[at], sizeof spellings[at], "v%d", at == 50 ? 7 : COUNT - 1 - at);
        names[at] = spellings[at];
        values[at] = wf_int(at);
    }
    assert_values(wf_expr(*state, "[v0, v99, v10, $4]", COUNT, names, values), WF_I64, WF_SHAPE(4),
                  99, 0, 89, 3);
    assert_error(wf_expr(*state, "v7", COUNT, names, values), WF_ERROR_FORMULA, "two arguments");
    assert_error(wf_expr(*state, "v49", COUNT, names, values), WF_ERROR_FORMULA, "unknown name");
}

static void a_comma_makes_several_results(void **state)
{
    const wf_array x = three(state);
    wf_array results[2];
    assert_ok(WF_EXPRS(results, 2, "x.min(), x * 2", x));
    assert_values(results[0], WF_F32, WF_SHAPE(), 1);
    assert_values(results[1], WF_F32, WF_SHAPE(3), 2, 4, 6);
    assert_ok(WF_EXPRS(results, 2, "low, high = x.min(), x.max()", x));
    assert_values(results[1], WF_F32, WF_SHAPE(), 3);
    assert_fails(WF_EXPRS(results, 2, "x", x), WF_ERROR_FORMULA,
                 "has 1 result, and the call asks for 2");
    assert_error(results[1], WF_ERROR_FORMULA, "has 1 result");
    assert_int_equal(wf_expr_result_count("(a, b, c)"), 3);
    assert_int_equal(wf_expr_result_count("a +"), -1);
}

static void c_numbers_work_in_slices_axes_and_shapes(void **state)
{
    const int n = 3, axis = -1;
    const wf_array x = WF_EXPR_IN(*state, "arange(2 * n).reshape(n - 1, n)", n);
    assert_values(WF_EXPR("x[:, n // 2:int(n / 1)].sum(axis=axis)", x, n, axis), WF_I64,
                  WF_SHAPE(2), 3, 9);
    assert_values(WF_EXPR("[x.shape[0], x.shape[-1], x.size, x.ndim, len(x)]", x), WF_I64,
                  WF_SHAPE(5), 2, 3, 6, 2, 2);
    assert_layout(WF_EXPR("zeros(x.shape[1:], x.dtype)", x), WF_I64, WF_SHAPE(3));
    assert_values(WF_EXPR("x.shape", x), WF_I64, WF_SHAPE(2), 2, 3);
    assert_error(WF_EXPR("zeros(n)", n), WF_ERROR_ARGUMENT, "WF_EXPR_IN");
}

static void lists_and_type_names_make_arrays(void **state)
{
    assert_values(WF_EXPR_IN(*state, "2 * [1, 2, 3] + 1"), WF_I64, WF_SHAPE(3), 3, 5, 7);
    assert_values(WF_EXPR_IN(*state, "i32(u8(200) + u8(100))"), WF_I32, WF_SHAPE(), 44);
    assert_values(WF_EXPR_IN(*state, "i32([nan, 3e9, -3e9])"), WF_I32, WF_SHAPE(3), 0, INT32_MAX,
                  INT32_MIN);
    assert_values(WF_EXPR_IN(*state, "f32([1, 2]) * float(3)"), WF_F32, WF_SHAPE(2), 3, 6);
    assert_close(WF_EXPR_IN(*state, "degrees(arctan(f32([1])))"), WF_F32, WF_SHAPE(1), 2, 45);
    assert_values(WF_EXPR_IN(*state, "rint(fabs([-2]))"), WF_F64, WF_SHAPE(1), 2);
    assert_values(WF_EXPR_IN(*state, "[sum(f32([1, 1.5])), 1]"), WF_F64, WF_SHAPE(2), 2.5, 1);
    assert_ok(wf_set(*state, WF_OPT_DEFAULT_FLOAT, WF_F32));
    assert_values(WF_EXPR_IN(*state, "[1, 0.5]"), WF_F32, WF_SHAPE(2), 1, 0.5);
}

static void only_the_results_outlive_the_call(void **state)
{
    const wf_array x = three(state);
    wf_array results[2];
    assert_ok(wf_release(WF_EXPR("x", x)));
    assert_ok(WF_EXPRS(results, 2, "y = x * x + 1; y / sum(y), y[::-1]", x));
    assert_error(WF_EXPR("x * x + x[:2]", x), WF_ERROR_SHAPE, "line 1");
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 3);
    assert_values(x, WF_F32, WF_SHAPE(3), 1, 2, 3);
}

static void an_earlier_error_flows_through_unless_unused(void **state)
{
    const wf_array x = three(state), broken = wf_fail("the first failure"), nothing = {0, 0};
    assert_error(WF_EXPR("sum(x + broken)", x, broken), WF_ERROR_USER, "the first failure");
    assert_string_equal(wf_last_error(), "the first failure");
    assert_values(WF_EXPR("x + ones(1, f32)", broken, nothing, x), WF_F32, WF_SHAPE(3), 2, 3, 4);
    assert_error(WF_EXPR("1 + nothing", nothing), WF_ERROR_HANDLE, "1 + nothing\n              ^");
}

static void an_error_shows_its_line_with_a_caret(void **state)
{
    const wf_array speed = three(state);
    assert_error(WF_EXPR("y = 1\r\n\ty + sped # \xC3\xA9", speed), WF_ERROR_FORMULA, "");
    assert_string_equal(wf_last_error(), "unknown name 'sped'; did you mean 'speed'?\n"
                                         "  line 2:  y + sped # \xC3\xA9\n"
                                         "               ^");
    assert_error(WF_EXPR("speed * speed[1:]", speed), WF_ERROR_SHAPE,
                 "\n  line 1: speed * speed[1:]\n                ^");
}

static void errors_name_their_cause(void **state)
{
    static const struct {
        const char *formula, *message;
    } cases[] = {
        {" # nothing", "empty"},
        {"sqtr(x)", "unknown function 'sqtr'; did you mean 'sqrt'?"},
        {"x.shpe", "did you mean 'shape'?"},
        {"x.sum", "needs brackets"},
        {"np.PI", "did you mean 'pi'?"},
        {"total = x; totl", "did you mean 'total'?"},
        {"sum(x, axes=0)", "did you mean 'axis'?"},
        {"sum(x, 0, axis=0)", "given twice"},
        {"sum(axis=0, x)", "cannot follow a named one"},
        {"sin(x, x)", "at most 1 positional argument"},
        {"roll(x)", "needs its argument 'shift'"},
        {"sum(x, axis=0.5)", "sum: axis must be an integer, not a float"},
        {"sum(x, keepdims='yes')", "must be a number, not a string"},
        {"max(x, x)", "maximum compare two arrays"},
        {"astype(x, 3)", "must be a type"},
        {"astype(x, 'i8')", "not a type's name"},
        {"pad(x, 1, 'mean')", "'wrap', 'reflect' or 'symmetric'"},
        {"concat(x)", "one tuple or list"},
        {"(x + 1", "never closed"},
        {"x + ", "expected a value before the end"},
        {"x x", "expected an operator, not 'x'"},
        {"2x", "'2x' is not a number"},
        {"0x", "not a number"},
        {"017", "cannot start with 0"},
        {"99999999999999999999", "64 bits"},
        {"'open", "no closing quote"},
        {"x \xE2\x88\x92 1", "byte 0xE2"},
        {"{x}", "unexpected character '{'"},
        {"0 < x < 1", "do not chain"},
        {"x > 0 and x < 1", "(a) & (b)"},
        {"x if x else x", "where("},
        {"x[0][0] = 1", "write x[i, j]"},
        {"x + 1 = 2", "only a name"},
        {"a, 1 = x[:2]", "only a name"},
        {"a, b += 1", "only a name"},
        {"x.T = 1", "only a name"},
        {"a = b += 1", "expected an operator"},
        {"x\n+ 1", "not used"},
        {"a, b = x; a", "2 names are assigned 3 values"},
        {"a, b = 1; a", "need a tuple"},
        {"x[x * 0.5]", "an array of indices must hold integers or bool, not float"},
        {"x[True]", "not a bool"},
        {"x.shape[1]", "out of range"},
        {"x.shape * 2", "do not take tuples"},
        {"sum(float32)", "an array or a number"},
        {"cumsum(x, axis=2 ** 40)", "axis 1099511627776 is out of range"},
        {"ones((1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1))", "the highest rank is 16"},
        {"moveaxis(x[None], (0, 1), 0)", "differ in length"},
        {"moveaxis(x[None], (0, 0), (0, 1))", "an axis is repeated"},
        {"roll(x[None], (1, 2, 3), axis=(0, 1))", "3 shifts for 2 axes"},
        {"pad(x, (1, 2, 3))", "pad_width must be"},
        {"arange(0, 1, 0)", "the step is 0"},
        {"arange(nan)", "NaN"},
        {"linspace(0, 1, -1)", "is negative"},
        {"x + None", "not None"},
        {"t = x, x; t", "cannot be a tuple"},
    };
    const wf_array x = three(state);
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        if (wf_check(WF_EXPR(cases[at].formula, x)) == WF_OK)
            fail_msg("%s was accepted", cases[at].formula);
        assert_contains(wf_last_error(), cases[at].message);
    }
}

/* `before` many times, then "1", then `after` as many times. */
static wf_array repeated(const char *before, const char *after, size_t times)
{
    char *formula = malloc(times * (strlen(before) + strlen(after)) + 2), *end = formula;
    if (!formula)
        return wf_fail("out of memory");
    for (size_t at = 0; at <= 2 * times; at++)
        end = stpcpy(end, at < times ? before : at == times ? "1" : after);
    const wf_array result = WF_EXPR(formula);
    free(formula);
    return result;
}

static void *run_near_the_limits(void *results)
{
    wf_array *result = results;
    *result++ = repeated("0|0^1&1<<0+0*abs(", ")", WF_MAX_FORMULA_NESTING);
    *result++ = repeated("1+", "", 400000);
    *result++ = repeated("(", ")", WF_MAX_FORMULA_NESTING + 1);
    *result++ = repeated("-", "", 100000);
    *result++ = repeated(" ", "", WF_MAX_FORMULA_BYTES);
    *result++ = repeated("[", "]", 20);
    *result = WF_EXPR("a = [1,1,1,1]; a = [a,a,a,a]; a = [a,a,a,a]; a = [a,a,a,a]; a = [a,a,a,a];"
                      "a = [a,a,a,a]; a = [a,a,a,a]; a = [a,a,a,a]; a = [a,a,a,a]; a = [a,a,a,a]");
    return NULL;
}

static void limits_hold_on_a_small_stack(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    const size_t stack_bytes = 2048 << 10;
#else
    const size_t stack_bytes = 256 << 10;
#endif
    wf_array results[7];
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, stack_bytes), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_near_the_limits, results), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_values(results[0], WF_I64, WF_SHAPE(), 1);
    assert_values(results[1], WF_I64, WF_SHAPE(), 400001);
    assert_error(results[2], WF_ERROR_LIMIT, "nests more than 200 deep");
    assert_error(results[3], WF_ERROR_LIMIT, "line 1: ...---");
    assert_error(results[4], WF_ERROR_LIMIT, "longer than 1048576 bytes");
    assert_error(results[5], WF_ERROR_LIMIT, "lists may nest");
    assert_error(results[6], WF_ERROR_LIMIT, "items in all");
}

static void the_cache_goes_by_content_and_survives_eviction(void **state)
{
    (void)state;
    char formula[32];
    for (int round = 0; round < 60000; round++) {
        snprintf(formula, sizeof formula, "%d + 1", round % 50000);
        assert_true(number_of(formula) == round % 50000 + 1);
    }
}

static void literals_are_constants_and_arguments_are_not(void **state)
{
    const wf_array x = three(state);
    assert_string_equal(WF_INSPECT(WF_AS_CUDA, WF_EXPR("x * $2", x, 1.5)),
                        WF_INSPECT(WF_AS_CUDA, WF_EXPR("x * $2", x, 2.5)));
    assert_string_not_equal(WF_INSPECT(WF_AS_CUDA, WF_EXPR("x * 1.5", x)),
                            WF_INSPECT(WF_AS_CUDA, WF_EXPR("x * 2.5", x)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(precedence_is_pythons),
        DEVICE_TEST(numbers_are_pythons),
        DEVICE_TEST(integers_are_exact_on_their_way_beyond_64_bits),
        DEVICE_TEST(integers_that_lost_the_digits_they_need_are_refused),
        DEVICE_TEST(integers_that_do_not_fit_neither_wrap_nor_saturate),
        DEVICE_TEST(arguments_go_by_their_c_names),
        DEVICE_TEST(ambiguous_names_are_refused),
        DEVICE_TEST(takes_32_arguments_and_evaluates_each_once),
        DEVICE_TEST(the_plain_function_takes_names_and_values),
        DEVICE_TEST(statements_assign_and_the_last_is_the_result),
        DEVICE_TEST(targets_may_be_parts_nested_or_chained),
        DEVICE_TEST(many_names_are_all_found),
        DEVICE_TEST(a_comma_makes_several_results),
        DEVICE_TEST(c_numbers_work_in_slices_axes_and_shapes),
        DEVICE_TEST(lists_and_type_names_make_arrays),
        DEVICE_TEST(only_the_results_outlive_the_call),
        DEVICE_TEST(an_earlier_error_flows_through_unless_unused),
        DEVICE_TEST(an_error_shows_its_line_with_a_caret),
        DEVICE_TEST(errors_name_their_cause),
        DEVICE_TEST(limits_hold_on_a_small_stack),
        DEVICE_TEST(the_cache_goes_by_content_and_survives_eviction),
        DEVICE_TEST(literals_are_constants_and_arguments_are_not),
    };
    return RUN_SUITE(tests);
}
