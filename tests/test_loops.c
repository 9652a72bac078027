/* def, for and while in formulas: their layout, their errors, and what they compile. test_oracle.c
 * holds their results to Python's. */
#include "tests/support/harness.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static wf_array three(void **state)
{
    return ARRAY(*state, WF_F32, WF_SHAPE(3), 1, 2, 3);
}

static void a_block_may_be_laid_out_in_any_of_pythons_ways(void **state)
{
    static const char *const formulas[] = {
        "for i in range(3):\n  x += 1\n  x *= 2\nx",
        "for i in range(3): x += 1; x *= 2\nx",
        "for i in range(3):\n\tx += 1\n\tx *= 2\nx\n",
        "\357\273\277for i in range(3) :\r\n    x += 1\r\n\r\n    x *= 2\r\nx\r\n",
        "for i in range(3): # why\n\n# a comment\n    x += 1\n  \n      # more\n    x *= 2;\nx",
        "\n    for i in range(3):\n        x += 1\n        x *= 2\n    x\n  ",
        "y = 1\n    for i in range(3):\n        x += y\n        x *= 2\n    x",
        "for i in range(\n3):\n  x = (x +\n1) * \\\n2\nx",
        "n = 0; while n < 3: x = 2 * x + 2; n += 1\nx",
        "for (i) in [1]:\n for [j] in [[3]]:\n  pass\n for k in range(j):\n   x += x + 2\nx",
        "def f(x,): \"Doubles.\"; return 2 * x + 2\nf(f(f(x,)))",
    };
    const wf_array x = three(state);
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        assert_values(WF_EXPR(formulas[at], x), WF_F32, WF_SHAPE(3), 22, 30, 38);
}

static void keywords_still_work_as_names(void **state)
{
    const wf_array x = three(state);
    assert_values(WF_EXPR("for, in = 2, 3\n  pass = break = range = for * in\n break + pass"),
                  WF_I64, WF_SHAPE(), 12);
    assert_values(WF_EXPR("def = x; for = 2; while = 3; return = 4; def[:1] = 0\n"
                          "while - for + def[:] * return",
                          x),
                  WF_F32, WF_SHAPE(3), 1, 9, 13);
    assert_values(WF_EXPR("def f(for):\n return = for * 2\n return return\n"
                          "for in in range(2): x = f(x) + in\nx",
                          x),
                  WF_F32, WF_SHAPE(3), 5, 9, 13);
}

typedef struct refusal {
    const char *formula, *message;
} refusal;

/* The handles are as they were after each, and the context still works. */
static void check_refusals(void **state, wf_status status, const refusal *cases, size_t count)
{
    const wf_array x = three(state);
    const int64_t handles = wf_count(*state, WF_COUNT_HANDLES);
    for (size_t at = 0; at < count; at++) {
        const wf_scope scope = wf_scope_begin();
        const wf_status found = WF_EVAL(WF_EXPR(cases[at].formula, x));
        if (found != status || !strstr(wf_last_error(), cases[at].message))
            fail_msg("%s\ngives status %d: %s", cases[at].formula, found, wf_last_error());
        assert_ok(wf_scope_end(scope));
        assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), handles);
    }
    assert_values(WF_EXPR("for i in range(2): x = x + x\nx", x), WF_F32, WF_SHAPE(3), 4, 8, 12);
}

static void bad_indentation_is_refused(void **state)
{
    static const refusal cases[] = {
        {"for i in range(3):\nx += 1\nx", "'for' needs an indented block"},
        {"def f(x):", "'def' needs an indented block"},
        {"while x[0] < 3:\n  x += 1\n    x += 2\nx", "does not line up with its block\n  line 3"},
        {"for i in range(3):\n    x += 1\n  x += 2\nx", "does not line up with its block"},
        {"for i in x:\n  for j in x:\n      x += 1\n    x += 2\nx", "does not line up"},
        {"for i in x:\n  for j in x:\n\tx += 1\nx", "bad indentation"},
        {"\tfor i in x:\n        x += 1\nx", "tabs and spaces"},
        {"for i in x: x += 1\n  x += 2\nx", "ended with its line"},
        {"def f(x):\n  y = x\n    return y\nx", "does not line up"},
        {"for i in x:\n  x += 1\n  x", "the result goes after the loop"},
        {"for i in x: x += 1", "has no result"},
    };
    check_refusals(state, WF_ERROR_FORMULA, cases, COUNT_OF(cases));
}

static void a_wrong_def_or_call_is_refused(void **state)
{
    static const refusal cases[] = {
        {"def f(x): return f(x - 1)\nf(x)", "f calls itself, and recursion is not supported"},
        {"def f(x): return g(x)\ndef g(x): return f(x)\nf(x)", "f calls itself"},
        {"def f(a, b): return a\nf(x)", "f needs its argument 'b'"},
        {"def f(a): return a\nf(x, x)", "f takes at most 1 positional argument"},
        {"def f(a, *, b): return a\nf(x, x)", "f takes at most 1 positional argument"},
        {"def f(gain): return gain\nf(gian=x)", "no parameter 'gian'; did you mean 'gain'?"},
        {"def f(a): return a\nf(x, a=x)", "'a' is given twice"},
        {"def f(a, b): return a\nf(a=x, x)", "cannot follow a named one"},
        {"def f(a): return a\nf(x", "never closed"},
        {"def f(a, a): return a\nx", "two parameters are named 'a'"},
        {"def f(a=1, b): return a\nx", "no default cannot follow"},
        {"def f(*rest): return 1\nx", "expected a parameter's name"},
        {"def f(a): return a +\nx", "expected a value"},
        {"def f(a):\n  def g(b): return (b b)\n  return a\nf(x)", "expected an operator"},
        {"def f(a): a[0] = 1\nf(x)", "f has no return"},
        {"def f(a):\n  return a\n  a = 1\nf(x)", "follows a return"},
        {"def f():\n  x[0] = 1\n  return x\nf()", "reads 'x' from outside"},
        {"def f(a):\n  for i in a: return i\nf(x)", "cannot be inside a loop"},
        {"for i in x:\n  def f(): return i\nx", "a def cannot be inside a loop"},
        {"def f(a): return a\nf + 1", "'f' is a def"},
        {"def f(a): return a + 1\nf(sin)", "'a' has no value"},
        {"def f(a):\n  local = a\n  return a\nf(x) + local", "unknown name 'local'"},
        {"def f(a) return a\nx", "expected ':'"},
    };
    check_refusals(state, WF_ERROR_FORMULA, cases, COUNT_OF(cases));
}

static void what_python_has_and_formulas_lack_comes_with_advice(void **state)
{
    static const refusal cases[] = {
        {"if x[0] > 0: x = 1\nx", "where(condition, a, b)"},
        {"for i in x:\n  x += 1\nelse:\n  x = 1\nx", "'else' is not supported"},
        {"for i in x: break\nx", "write a while"},
        {"for i in x: continue\nx", "where(skip, x, new)"},
        {"def f(g): return g(1)\nf(lambda a: a)", "write a def"},
        {"[i for i in x]", "a for is a statement"},
        {"for i range(3): x += 1\nx", "expected 'in'"},
        {"for i in range(): x += 1\nx", "range cannot take 0 arguments"},
        {"for i in range(0): y = x\ny", "'y' has no value here"},
        {"for i in range(2): y = y + x\ny", "unknown name 'y'"},
    };
    check_refusals(state, WF_ERROR_FORMULA, cases, COUNT_OF(cases));
}

static void a_carried_name_keeps_its_type_and_shape(void **state)
{
    static const refusal shapes[] = {
        {"for i in range(2): x = x[1:]\nx", "'x'"},
        {"y = x\nwhile y.sum() < 99: y = concat((y, y))\ny", "'y'"},
        {"for i in range(2):\n  x = x + x[1:]\nx", "line 2:   x = x + x[1:]\n"},
    };
    static const refusal types[] = {
        {"for i in range(2): x = float64(x)\nx", "'x'"},
        {"y = [1, 2]\nwhile y[0] < 9: y = y * 2\ny", "'y' is not one; asarray"},
        {"for i in range(2.5): x += 1\nx", "range takes integers, not a float"},
        {"for i in range(x): x += 1\nx", "range takes integers, not an array"},
        {"for i in 3: x += 1\nx", "for needs range(...)"},
        {"while None: x += 1\nx", "not None"},
    };
    static const refusal arguments[] = {
        {"for i in range(0, 3, 0): x += 1\nx", "the step is 0"},
        {"for i in range(4): x[i] = 0\nx", "index 3 is out of range"},
        {"while x < 9: x = x + roll(x, 1)\nx", "its own element"},
    };
    check_refusals(state, WF_ERROR_SHAPE, shapes, COUNT_OF(shapes));
    check_refusals(state, WF_ERROR_TYPE, types, COUNT_OF(types));
    check_refusals(state, WF_ERROR_ARGUMENT, arguments, COUNT_OF(arguments));
}

static void a_loop_that_never_ends_is_stopped(void **state)
{
    static const refusal cases[] = {
        {"while x.sum() > 0: x = x + 1\nx", "WF_OPT_MAX_TRIPS"},
        {"while x != 50: x = x + 2\nx", "WF_OPT_MAX_TRIPS"},
        {"while True: pass\nx", "WF_OPT_MAX_TRIPS"},
        {"while len(x[x > 0]) > 0: x = x + 1\nx", "WF_OPT_MAX_TRIPS"},
        {"for i in range(2**40): x += 1\nx", "trips"},
        {"for row in broadcast_to(x, (2**40, 3)): x += row\nx", "may unroll"},
        {"def f(g): return g(g)\nf(f)", "nests more than"},
    };
    assert_ok(wf_set(*state, WF_OPT_MAX_TRIPS, 40));
    check_refusals(state, WF_ERROR_LIMIT, cases, COUNT_OF(cases));
    const wf_array x = three(state);
    assert_values(WF_EXPR("while x < 41: x += 1\nx", x), WF_F32, WF_SHAPE(3), 41, 41, 41);
    assert_values(WF_EXPR("for i in range(50): x += 1\nx", x), WF_F32, WF_SHAPE(3), 51, 52, 53);
}

typedef struct nesting {
    wf_array x, results[4];
} nesting;

/* `count` defs, each of which calls the one before it in `body`. */
static wf_array chain_defs(wf_array x, int count, const char *body)
{
    static char formula[16384];
    int length = sprintf(formula, "def g0(x): return x + 1\n");
    for (int at = 1; at <= count; at++)
        length += sprintf(formula + length, "def g%d(x, f=g%d):%s\n", at, at - 1, body);
    sprintf(formula + length, "g%d(x)", count);
    return WF_EXPR(formula, x);
}

static void *nest_deeply(void *argument)
{
    nesting *job = argument;
    static const char loop[] = "\n for i in range(1): x = f(x)\n return x";
    job->results[0] = chain_defs(job->x, 98, "return f(x)");
    job->results[1] = chain_defs(job->x, 10, loop);
    job->results[2] = chain_defs(job->x, 11, loop);
    job->results[3] = chain_defs(job->x, 40, "return f(f(x))");
    return NULL;
}

static void nesting_is_bounded_and_fits_a_small_stack(void **state)
{
#ifdef __SANITIZE_ADDRESS__
    const size_t stack_bytes = 2048 << 10;
#else
    const size_t stack_bytes = 256 << 10;
#endif
    nesting job = {.x = three(state)};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, stack_bytes), 0);
    assert_int_equal(pthread_create(&thread, &attributes, nest_deeply, &job), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_values(job.results[0], WF_F32, WF_SHAPE(3), 2, 3, 4);
    assert_values(job.results[1], WF_F32, WF_SHAPE(3), 2, 3, 4);
    assert_error(job.results[2], WF_ERROR_LIMIT, "loops nest more than 10 deep");
    assert_error(job.results[3], WF_ERROR_LIMIT, "with its defs written out");
}

static void only_the_results_outlive_a_loop(void **state)
{
    const wf_array x = three(state);
    wf_array results[2];
    assert_ok(WF_EXPRS(results, 2,
                       "def f(a, b=x * 2):\n"
                       "  for row in (a, b): t = (row, (a + row,)); a = t[1][0]\n"
                       "  return a, b\n"
                       "for i in range(2):\n"
                       "  unused = x * i\n"
                       "  for j in range(2): x, y = f(x)\n"
                       "f(x, y)",
                       x));
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 3);
    assert_values(results[0], WF_F32, WF_SHAPE(3), 94, 188, 282);
}

static bool is_unrolled(wf_array array)
{
    return strstr(WF_INSPECT(WF_AS_PLAN, array), "trip by trip");
}

static void the_counter_is_a_random_stream_without_unrolling(void **state)
{
    const wf_array x = three(state);
#define DRAWS                                                                             \
    ": x = x / 2 + random(3, f32, seed=7, stream=i) + float32(uniform(i, 9, 3, seed=i)) " \
    "+ float32(integers(i + 9, size=3, seed=1, stream=-i))\nx"
    const wf_array looped = WF_EXPR("for i in range(3)" DRAWS, x);
    assert_false(is_unrolled(looped));
    assert_same(looped, WF_EXPR("for i in (0, 1, 2)" DRAWS, x), 0);
    assert_true(is_unrolled(WF_EXPR("for i in range(3): x = x + x[: i + 1].sum()\nx", x)));
}

static void a_number_that_a_loop_leaves_is_an_array(void **state)
{
    const wf_array x = three(state);
    const wf_array count = WF_EXPR("n = 0\nwhile x.sum() < 40: x *= 2; n += 1\nn", x);
    assert_false(wf_is_weak(count));
    assert_values(wf_add(count, x), WF_F64, WF_SHAPE(3), 4, 5, 6);
}

static void a_new_count_compiles_nothing(void **state)
{
    const wf_array x = three(state);
    int64_t compiles = 0;
    for (int steps = 20; steps < 23; steps++) {
        assert_values(WF_EXPR("for i in range(steps): x = roll(x, 1) + 1\nx.sum()", x, steps),
                      WF_F32, WF_SHAPE(), 6 + 3 * steps);
        const int64_t now =
            wf_count(*state, WF_COUNT_COMPILES) + wf_count(*state, WF_COUNT_DISK_HITS);
        assert_true(steps == 20 || now == compiles);
        compiles = now;
    }
}

static void masks_in_an_unrolled_loop_share_their_kernels(void **state)
{
    const wf_array x = three(state);
    assert_values(WF_EXPR("for row in tile(x, (30, 1)): x = x + len(x[x > 0])\nx", x), WF_F32,
                  WF_SHAPE(3), 91, 92, 93);
    assert_in_range(wf_count(*state, WF_COUNT_COMPILES) + wf_count(*state, WF_COUNT_DISK_HITS), 0,
                    15);
}

/* Each is compiled for one pair of numbers, and applied to others. */
static void a_compiled_formula_takes_new_numbers(void **state)
{
    static const char *const formulas[] = {
        "for i in range(n): x = x * gain + i\nx",
        "for i in reversed(range(1, n)): last = x * i; x = x + last\nx + last + i",
        "for i in range(n):\n  for j in range(n): y = x + j\n  x = y * gain\nx",
        "while x < n * 9: x = x * (1 + gain)\nx",
        "x[n - 2] = gain; x[n - 2 : n - 1] + x",
        "x * [n, gain, 1] + float32(gain) + int(n) + float(n) + asarray([[n], [-n]], int8)",
        "x + normal(n, gain, 3, seed=n) + linspace(gain, n, 3) + full(3, gain) + clip(x, gain, n)",
        "def f(x, by=gain * 2): return x ** by + n // 2\nf(x) * sum(n)",
        "g = variable(gain); grad(sum(x * g * g * n), g)",
    };
    const wf_array x = three(state);
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        int n = 2;
        double gain = 0.75;
        wf_function *compiled = WF_COMPILE(formulas[at], x, n, gain);
        for (; n <= 4; n++) {
            gain = 0.8 + 0.1 * n;
            wf_array result;
            if (wf_apply(compiled, &result, (wf_array[]){x, wf_int(n), wf_real(gain)}) != WF_OK)
                fail_msg("%s\n%s", formulas[at], wf_last_error());
            assert_same(result, WF_EXPR(formulas[at], x, n, gain), 0);
        }
        wf_function_release(compiled);
    }
}

static void the_first_trip_sees_a_number_as_it_was_given(void **state)
{
    const wf_array x = three(state);
    assert_values(WF_EXPR("s = 0.5; y = x\nfor i in range(2): y = y + s; s = int8(x)\ny", x),
                  WF_F32, WF_SHAPE(3), 2.5, 4.5, 6.5);
    assert_values(WF_EXPR("s = 5; y = x\nfor i in range(2): y = y + s; s = x > 1\ny", x), WF_F32,
                  WF_SHAPE(3), 6, 8, 9);
    assert_values(WF_EXPR("s = 2049.0; y = x\nfor i in range(2): y = y + s; s = float16(x)\ny", x),
                  WF_F32, WF_SHAPE(3), 2051, 2053, 2055);
}

static void a_number_grows_to_the_shape_that_its_trips_reach(void **state)
{
    const wf_array x = three(state);
    assert_values(
        WF_EXPR("a = b = 0\nfor i in range(3): a, b = a + b + x, a - b + x[:2, None]\na", x),
        WF_F32, WF_SHAPE(2, 3), 5, 9, 13, 6, 10, 14);
}

static void a_gradient_in_a_body_sees_the_earlier_trips(void **state)
{
    const wf_array x = three(state);
    assert_values(WF_EXPR("v = variable(x); y = v; g = 0\n"
                          "for i in range(2): y = y * v; g = g + grad(sum(y), v)\ng",
                          x),
                  WF_F32, WF_SHAPE(3), 5, 16, 33);
}

static void *evaluate_array(void *array)
{
    return wf_eval(1, array) == WF_OK ? NULL : array;
}

/* The other thread computes `y` over the data of its operand, which the body would fuse. */
static void a_loop_is_built_while_another_thread_evaluates_its_start(void **state)
{
    for (int round = 0; round < 60; round++) {
        const wf_scope outer = wf_scope_begin(), inner = wf_scope_begin();
        const wf_array x = wf_ones(*state, WF_F32, WF_SHAPE(100000));
        const wf_array stored = WF_EXPR("x * 3", x);
        assert_ok(WF_EVAL(stored));
        wf_array y = wf_scope_return(inner, wf_add(stored, wf_int(1)));
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, evaluate_array, &y), 0);
        nanosleep(&(struct timespec){.tv_nsec = 2000L * round}, NULL);
        const wf_array first = WF_EXPR("for i in range(2): y = y * 2\ny[0]", y);
        void *failed;
        pthread_join(thread, &failed);
        assert_null(failed);
        assert_values(first, WF_F32, WF_SHAPE(), 16);
        wf_scope_end(outer);
    }
}

static void a_compiled_while_says_why_it_cannot_be_one_node(void **state)
{
    const wf_array x = three(state);
    assert_null(WF_COMPILE("i = 0\nwhile sum(x) < 9: x = roll(x, i) + 1; i += 1\nx", x));
    assert_non_null(strstr(wf_last_error(), "must not need to know a value that changes"));
    assert_null(WF_COMPILE("while sum(x) < 9: x = x[1:] * 9\nx", x));
    assert_non_null(strstr(wf_last_error(), "must keep its type and shape"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(a_block_may_be_laid_out_in_any_of_pythons_ways),
        DEVICE_TEST(keywords_still_work_as_names),
        DEVICE_TEST(bad_indentation_is_refused),
        DEVICE_TEST(a_wrong_def_or_call_is_refused),
        DEVICE_TEST(what_python_has_and_formulas_lack_comes_with_advice),
        DEVICE_TEST(a_carried_name_keeps_its_type_and_shape),
        DEVICE_TEST(a_loop_that_never_ends_is_stopped),
        DEVICE_TEST(nesting_is_bounded_and_fits_a_small_stack),
        DEVICE_TEST(only_the_results_outlive_a_loop),
        DEVICE_TEST(the_counter_is_a_random_stream_without_unrolling),
        DEVICE_TEST(a_number_that_a_loop_leaves_is_an_array),
        DEVICE_TEST(the_first_trip_sees_a_number_as_it_was_given),
        DEVICE_TEST(a_number_grows_to_the_shape_that_its_trips_reach),
        DEVICE_TEST(a_gradient_in_a_body_sees_the_earlier_trips),
        DEVICE_TEST(a_loop_is_built_while_another_thread_evaluates_its_start),
        DEVICE_TEST(a_compiled_while_says_why_it_cannot_be_one_node),
        DEVICE_TEST(a_new_count_compiles_nothing),
        DEVICE_TEST(masks_in_an_unrolled_loop_share_their_kernels),
        DEVICE_TEST(a_compiled_formula_takes_new_numbers),
    };
    return RUN_SUITE(tests);
}
