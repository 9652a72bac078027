/* Compiled functions, and how loops run: in one kernel, as steps, and backwards. */
#include "src/graph/context.h"
#include "src/runtime/read.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 6 };

static const char *const names[MOST] = {"x", "y", "z", "a", "n", "w"};

static wf_array noise(wf_context *context, wf_dtype dtype, wf_shape shape, uint64_t seed)
{
    const wf_array like = wf_zeros(context, dtype, shape);
    const wf_array made =
        WF_EXPR("astype(integers(1, 64, like.shape, seed=seed) / 64, like.dtype)", like, seed);
    assert_ok(WF_EVAL(made));
    return made;
}

static buffer *memory_like(wf_context *context, wf_array array, bool has_values)
{
    buffer *made, *values;
    assert_ok(buffer_create(context->device, (size_t)wf_bytes(array) + 16, &made));
    if (has_values) {
        assert_ok(array_evaluated_buffer("test", array, &values));
        assert_ok(buffer_copy(made, values));
        buffer_release(values);
    }
    return made;
}

/* A view that begins `offset` bytes in. */
static buffer part_of(const buffer *whole, size_t offset, wf_array like)
{
    return (buffer){.owner = whole->owner,
                    .memory = (char *)whole->memory + offset,
                    .bytes = (size_t)wf_bytes(like)};
}

static void assert_memory_holds(const buffer *memory, wf_array expected)
{
    char *actual = malloc(2 * memory->bytes), *wanted = actual + memory->bytes;
    assert_ok(buffer_download(actual, memory));
    assert_ok(wf_read(expected, wanted, memory->bytes));
    assert_int_equal(memcmp(actual, wanted, memory->bytes), 0);
    free(actual);
}

typedef struct trial {
    const char *formula;
    size_t count;
    wf_array values[MOST];
} trial;

/* Result r goes over argument (r + shift) % count if that has its size, or with a negative shift to
 * memory of its own. */
static void check_call(wf_context *context, wf_function *function, const trial *given,
                       const wf_array *expected, int shift, size_t offset)
{
    const size_t results = (size_t)wf_function_result_count(function);
    buffer *owned[2 * MOST] = {NULL}, parts[2 * MOST];
    const void *arguments[MOST];
    void *destinations[MOST];
    for (size_t at = 0; at < given->count; at++) {
        arguments[at] = &given->values[at].bits;
        if (wf_is_weak(given->values[at]))
            continue;
        owned[at] = memory_like(context, given->values[at], false);
        parts[at] = part_of(owned[at], offset, given->values[at]);
        assert_ok(array_evaluate_into(given->values[at], &parts[at]));
        arguments[at] = parts[at].memory;
    }
    bool is_overwritten[MOST] = {false};
    for (size_t at = 0; at < results; at++) {
        const size_t over = (at + (size_t)shift) % given->count;
        const bool fits = shift >= 0 && owned[over] && !is_overwritten[over] &&
                          wf_bytes(given->values[over]) == wf_bytes(expected[at]);
        is_overwritten[over] |= fits;
        owned[MOST + at] = fits ? NULL : memory_like(context, expected[at], false);
        parts[MOST + at] = part_of(fits ? owned[over] : owned[MOST + at], offset, expected[at]);
        destinations[at] = parts[MOST + at].memory;
    }
    assert_ok(wf_call(function, destinations, arguments));
    for (size_t at = 0; at < results; at++)
        assert_memory_holds(&parts[MOST + at], expected[at]);
    for (size_t at = 0; at < given->count; at++)
        if (owned[at] && !is_overwritten[at])
            assert_memory_holds(&parts[at], given->values[at]);
    for (size_t at = 0; at < COUNT_OF(owned); at++)
        buffer_release(owned[at]);
}

static void check_against_formula(wf_context *context, wf_function *function, const trial *given,
                                  bool every_layout)
{
    const size_t results = (size_t)wf_function_result_count(function);
    wf_array expected[MOST], applied[MOST];
    assert_ok(
        wf_exprs(context, expected, results, given->formula, given->count, names, given->values));
    assert_ok(wf_eval(results, expected));
    assert_ok(wf_apply(function, applied, given->values));
    for (size_t at = 0; at < results; at++)
        assert_same(applied[at], expected[at], 0);
    check_call(context, function, given, expected, -1, 0);
    for (int shift = 0; every_layout && (size_t)shift < given->count; shift++)
        check_call(context, function, given, expected, shift, 0);
    for (int shift = -1; every_layout && shift < 1 && !harness_device_is("opencl"); shift++)
        check_call(context, function, given, expected, shift, 8);
}

static wf_function *compile(wf_context *context, const trial *given)
{
    wf_function *function = wf_compile(context, given->formula, given->count, names, given->values);
    if (!function)
        fail_msg("%s", wf_last_error());
    return function;
}

static void a_result_may_be_the_memory_of_any_argument(void **state)
{
    static const char *const formulas[] = {
        "a * x + y",
        "y, x, z",
        "x, x, x + 1, x + 1",
        "roll(x, 1, 0) + roll(y, 1, 1), x * y",
        "x[1:-1] = y[2:] + x[:-2]; x, sum(x, axis=0)",
        "x.T @ y, reshape(z, -1), a",
        "for i in range(n):\n x, y = y, roll(y, 1, 0) - x\nx, y",
        "for i in range(n):\n x = x * a + i\nx",
        "for i in range(n):\n x, y, z = z, x, roll(y, 1, 1) + i\nx, y, z",
        "for i in range(3):\n for k in range(n):\n  x = roll(x, 1, 0) + y\n y = y - x[i]\ny, x",
        "while max(x) < 9:\n x = roll(x, 1, 1) + y\nx"};
    const wf_shape shape = WF_SHAPE(6, 10);
    trial given = {NULL,
                   5,
                   {noise(*state, WF_F32, shape, 1), noise(*state, WF_F32, shape, 2),
                    noise(*state, WF_F32, shape, 3), wf_real(0.75), wf_int(5)}};
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        given.formula = formulas[at];
        wf_function *function = compile(*state, &given);
        check_against_formula(*state, function, &given, true);
        wf_function_release(function);
    }
}

/* A CPU streams such large results past its caches, which takes aligned memory. */
static void large_results_go_to_memory_of_any_alignment(void **state)
{
    if (!harness_device_is("cpu"))
        skip(); /* only a CPU streams */
    const trial given = {
        "y = x * 2; roll(y, 1) + sum(y)", 1, {noise(*state, WF_F32, WF_SHAPE(1 << 24), 1)}};
    wf_function *function = compile(*state, &given);
    const wf_array expected = wf_expr(*state, given.formula, 1, names, given.values);
    for (size_t offset = 4; offset <= 16; offset *= 4)
        for (int shift = -1; shift < 1; shift++)
            check_call(*state, function, &given, &expected, shift, offset);
    wf_function_release(function);
}

static void numbers_give_the_bits_of_the_plain_formula_for_every_value(void **state)
{
    static const char *const formulas[] = {"x * (a * 0.1 + n / 3)",
                                           "x ** a, y ** n",
                                           "x * exp(a) + sin(float32(a) * 3)",
                                           "z + n, z < n * 100",
                                           "x + 2 ** n + a ** 2 + (a > 1)",
                                           "x[n] + x[n + 2 : n + 4]"};
    static const double reals[] = {2, 0.5, -1, 3, 4, 1, 0.3, 0};
    trial given = {NULL,
                   5,
                   {noise(*state, WF_F32, WF_SHAPE(9), 1), noise(*state, WF_F64, WF_SHAPE(9), 2),
                    ARRAY(*state, WF_I8, WF_SHAPE(3), 0, 100, -7)}};
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        given.formula = formulas[at];
        given.values[3] = wf_real(1.25);
        given.values[4] = wf_int(1);
        wf_function *function = compile(*state, &given);
        for (size_t each = 0; each < COUNT_OF(reals); each++) {
            given.values[3] = wf_real(reals[each]);
            given.values[4] = wf_int((int64_t)each - 2);
            check_against_formula(*state, function, &given, false);
        }
        wf_function_release(function);
    }
}

static void a_number_that_cannot_be_used_is_an_error(void **state)
{
    const wf_array x = ARRAY(*state, WF_U8, WF_SHAPE(3), 1, 2, 3);
    int64_t n = 2, i = 0, k = 1;
    wf_function *function = WF_COMPILE("x[:n] + x[i] + k", x, n, i, k);
    wf_array result;
    assert_fails(wf_apply(function, &result, (wf_array[]){x, wf_int(3), wf_int(0), wf_int(1)}),
                 WF_ERROR_ARGUMENT, "n sets a shape");
    assert_fails(wf_apply(function, &result, (wf_array[]){x, wf_int(2), wf_int(3), wf_int(1)}),
                 WF_ERROR_ARGUMENT, "i gives an index");
    assert_fails(wf_apply(function, &result, (wf_array[]){x, wf_int(2), wf_int(0), wf_int(256)}),
                 WF_ERROR_TYPE, "256 does not fit in uint8");
    assert_fails(wf_apply(function, &result, (wf_array[]){x, wf_int(2), x, wf_int(1)}),
                 WF_ERROR_TYPE, "i must be a number");
    assert_fails(wf_apply(function, &result,
                          (wf_array[]){wf_flip(wf_astype(x, WF_I8), WF_ALL_AXES), wf_int(2),
                                       wf_int(0), wf_int(1)}),
                 WF_ERROR_TYPE, "x must be uint8 (3,), not int8 (3,)");
    assert_ok(wf_apply(function, &result, (wf_array[]){x, wf_int(2), wf_int(-1), wf_int(7)}));
    assert_values(result, WF_U8, WF_SHAPE(2), 11, 12);
    wf_function_release(function);
}

static void bad_calls_name_their_cause(void **state)
{
    const wf_array x = wf_placeholder(*state, WF_F32, WF_SHAPE(4));
    assert_fails(WF_EVAL(wf_add(x, x)), WF_ERROR_ARGUMENT, "placeholder");
    assert_null(WF_COMPILE("x[x > 0]", x));
    assert_contains(wf_last_error(), "placeholder");
    assert_fails(wf_call(WF_COMPILE("x + q", x), NULL, NULL), WF_ERROR_FORMULA, "unknown name 'q'");
    assert_null(wf_function_make(1, (wf_array[]){wf_add(x, x)}, 1, &x));
    assert_contains(wf_last_error(), "must be a placeholder");

    wf_function *open = wf_function_make(0, NULL, 1, (wf_array[]){wf_exp(x)});
    wf_function *pair = WF_COMPILE("x + 1, x + 2", x);
    buffer *memory = memory_like(*state, x, false);
    void *first = memory->memory, *later = (char *)first + 4;
    assert_fails(wf_call(open, &first, NULL), WF_ERROR_ARGUMENT, "not among its arguments");
    assert_fails(wf_call(pair, (void *[]){first, first}, (const void *[]){first}),
                 WF_ERROR_ARGUMENT, "overlaps another result");
    assert_fails(wf_call(pair, (void *[]){first, NULL}, (const void *[]){first}), WF_ERROR_ARGUMENT,
                 "result 1 is NULL");
    if (!harness_device_is("opencl"))
        assert_fails(wf_call(pair, (void *[]){later, first}, (const void *[]){first}),
                     WF_ERROR_ARGUMENT, "overlaps x");
    buffer_release(memory);
    wf_function_release(open);
    wf_function_release(pair);
}

static void a_call_allocates_and_compiles_nothing(void **state)
{
    if (harness_device_is("interp"))
        skip(); /* it has no programs */
    const wf_array x = noise(*state, WF_F32, WF_SHAPE(300, 8), 1);
    int64_t n = 3;
    wf_function *function = WF_COMPILE("for i in range(n):\n x = roll(x, 1, 0) / sum(x)\nx", x, n);
    buffer *in = memory_like(*state, x, true), *out = memory_like(*state, x, false);
    const int64_t compiles = wf_count(*state, WF_COUNT_COMPILES),
                  allocations = wf_count(*state, WF_COUNT_ALLOCATIONS),
                  handles = wf_count(*state, WF_COUNT_HANDLES);
    for (n = 0; n < 200; n += 33)
        assert_ok(wf_call(function, &out->memory, (const void *[]){in->memory, &n}));
    assert_int_equal(wf_count(*state, WF_COUNT_COMPILES), compiles);
    assert_int_equal(wf_count(*state, WF_COUNT_ALLOCATIONS), allocations);
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), handles);
    assert_contains(wf_function_inspect(function, WF_AS_CUDA),
                    "// A function of x: float32 (300, 8), n: int64 number");
    assert_contains(wf_function_inspect(function, WF_AS_PLAN),
                    "for: these steps run once for each trip");
    assert_contains(wf_function_inspect(function, WF_AS_DOT), "label=\"for");
    buffer_release(in);
    buffer_release(out);
    wf_function_release(function);
}

static void a_function_keeps_what_it_captured(void **state)
{
    float table[] = {1, 2, 3};
    const wf_scope scope = wf_scope_begin();
    const wf_array x = wf_placeholder(*state, WF_F32, WF_SHAPE(3));
    const wf_array wrapped = wf_wrap(*state, WF_F32, WF_SHAPE(3), table);
    wf_function *function =
        wf_function_make(1, &x, 1, (wf_array[]){WF_EXPR("x * wrapped + sum(wrapped)", x, wrapped)});
    assert_ok(wf_scope_end(scope));
    table[0] = 100;
    const trial given = {"x * float32([1, 2, 3]) + 6", 1, {noise(*state, WF_F32, WF_SHAPE(3), 1)}};
    check_against_formula(*state, function, &given, true);
    wf_function_release(function);
}

static void functions_are_the_bodies_of_loops(void **state)
{
    const wf_array u = ARRAY(*state, WF_I32, WF_SHAPE(3), 1, 20, 300),
                   step = ARRAY(*state, WF_I32, WF_SHAPE(3), 1, 2, 3);
    const int i = 0;
    wf_function *counted = WF_COMPILE("u + step[i] * i", u, step, i),
                *body = WF_COMPILE("u * 2 + step", u, step);
    wf_function *small = WF_COMPILE("u < 100", u, step),
                *any_small = WF_COMPILE("any(u < 10)", u, step);
    const wf_array arguments[] = {u, step};
    wf_array result;
    assert_ok(wf_loop(counted, 3, &result, 2, arguments));
    assert_values(result, WF_I32, WF_SHAPE(3), 9, 28, 308);
    assert_fails(wf_loop(counted, 4, &result, 2, arguments), WF_ERROR_ARGUMENT, "i gives an index");
    assert_fails(wf_loop(body, 4, &result, 3, arguments), WF_ERROR_ARGUMENT,
                 "takes 2 arguments, and is given 3");
    assert_ok(wf_loop_while(small, body, &result, 2, arguments));
    assert_values(result, WF_I32, WF_SHAPE(3), 127, 174, 300);
    assert_ok(wf_loop_while(any_small, body, &result, 2, arguments));
    assert_values(result, WF_I32, WF_SHAPE(3), 15, 174, 2421);
    wf_function *all[] = {counted, body, small, any_small};
    for (size_t at = 0; at < COUNT_OF(all); at++)
        wf_function_release(all[at]);
}

typedef struct swapper {
    device *owner;
    int calls;
    wf_status status;
} swapper;

static wf_status swap_two(void *const *results, const void *const *arguments, void *stream,
                          void *user)
{
    swapper *self = user;
    assert_ptr_equal(stream, device_queue(self->owner));
    self->calls++;
    for (int at = 0; at < 2; at++)
        assert_ok(device_copy(self->owner, results[at], (void *)(uintptr_t)arguments[1 - at],
                              2 * sizeof(float)));
    return self->status;
}

static void an_external_function_runs_once_for_all_its_results(void **state)
{
    wf_context *context = *state;
    swapper self = {context->device, 0, WF_ERROR_DEVICE};
    const wf_array x = ARRAY(context, WF_F32, WF_SHAPE(2), 1, 2),
                   pair[] = {x, wf_mul(x, wf_int(10))};
    wf_array results[2];
    assert_ok(wf_external(swap_two, &self, 2, results, pair, 2, pair));
    assert_fails(WF_EVAL(results[0]), WF_ERROR_DEVICE, "external: the function failed");
    self = (swapper){context->device, 0, WF_OK};
    assert_values(wf_add(results[0], x), WF_F32, WF_SHAPE(2), 11, 22);
    assert_values(results[1], WF_F32, WF_SHAPE(2), 1, 2);
    assert_int_equal(self.calls, 1);

    const wf_array given[] = {wf_placeholder(context, WF_F32, WF_SHAPE(2)),
                              wf_placeholder(context, WF_F32, WF_SHAPE(2))};
    assert_ok(wf_external(swap_two, &self, 2, results, given, 2,
                          (wf_array[]){wf_add(given[0], x), given[1]}));
    wf_function *body = wf_function_make(2, given, 2, results);
    assert_ok(wf_loop(body, 3, results, 2, pair));
    wf_function_release(body);
    assert_values(results[0], WF_F32, WF_SHAPE(2), 11, 22);
    assert_values(results[1], WF_F32, WF_SHAPE(2), 3, 6);
    assert_int_equal(self.calls, 4);
}

/* Gives how many launches the formula's first result takes, having held it to the interpreter's. */
static int64_t launches_of(wf_context *context, const char *formula, wf_shape shape, int64_t n)
{
    wf_context *contexts[] = {wf_open("interp"), context};
    wf_array results[2];
    int64_t before = 0;
    for (int at = 0; at < 2; at++) {
        const wf_array values[] = {noise(contexts[at], WF_F32, shape, 1),
                                   noise(contexts[at], WF_F32, shape, 2),
                                   noise(contexts[at], WF_F64, shape, 3), wf_real(0.75), wf_int(n)};
        results[at] = wf_expr(contexts[at], formula, COUNT_OF(values), names, values);
        before = wf_count(contexts[at], WF_COUNT_LAUNCHES);
        assert_ok(WF_EVAL(results[at]));
    }
    const int64_t launches = wf_count(context, WF_COUNT_LAUNCHES) - before;
    assert_same(results[1], results[0], 0);
    wf_close(contexts[0]);
    return launches;
}

static void element_wise_loops_and_recurrences_are_one_kernel(void **state)
{
    if (harness_device_is("interp"))
        skip(); /* it is the oracle */
    static const char *const formulas[] = {
        "k = 0; u = zeros_like(x)\nwhile (u < 4) & (k < 40):\n u = u * u + x * 0.4; k = k + 1\nk",
        "t = 0.0\nfor i in range(n):\n t = t + a; x, y = y, x * t - i\nx",
        "t = 0.0\nwhile t < 3:\n t = t + a; z = z * t\nz",
        "u = zeros_like(x)\nfor j in range(1, x.shape[1]):\n u[:, j] = a * u[:, j - 1] + x[:, "
        "j]\nu",
        "for j in range(2, x.shape[0] - 1):\n x[j] = x[j] + x[j + 1] - a * x[j - 2] + x[0] * j\nx",
        "x[:, -1] = 7\nfor j in range(x.shape[1] - 2, 0, -1):\n x[:, j] = y[:, j] - x[:, j + 1] * "
        "a; z[:, j - 1] = x[:, j]\nz",
        "s = 0\nfor j in range(x.shape[0]):\n s = s * a + x[j]; y[j] = s + z[-1 - j, j % 2]\ny"};
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        assert_int_equal(launches_of(*state, formulas[at], WF_SHAPE(70, 37), 9), 1);
        assert_int_equal(launches_of(*state, formulas[at], WF_SHAPE(5, 4, 3), 2), 1);
        assert_int_equal(launches_of(*state, formulas[at], WF_SHAPE(6, 5, 1100), 2), 1);
    }
    assert_int_equal(
        launches_of(*state,
                    "for j in range(2, n):\n x[j] = y[j] + x[j - 1] * a - x[j - 2] * 0.5\nx",
                    WF_SHAPE(500), 400),
        1);
    assert_int_equal(launches_of(*state,
                                 "for j in range(1, 5):\n x[j] = x[j - 1] + 3; y = y * 2\nx + y",
                                 WF_SHAPE(6), 0),
                     2);
    const int64_t compiles = wf_count(*state, WF_COUNT_COMPILES);
    launches_of(*state, formulas[1], WF_SHAPE(70, 37), 21);
    assert_int_equal(wf_count(*state, WF_COUNT_COMPILES), compiles);
}

static void other_loops_run_as_steps(void **state)
{
    if (harness_device_is("interp"))
        skip(); /* it is the oracle */
    assert_in_range(launches_of(*state, "for i in range(n):\n x[1:-1] = (x[2:] + x[:-2]) * 0.5\nx",
                                WF_SHAPE(40, 9), 301),
                    301, 2 * 301);
    assert_in_range(launches_of(*state, "for j in range(12, n):\n x[j] = x[j - 12] + y[j]\nx",
                                WF_SHAPE(40, 9), 40),
                    28, 3 * 28 + 1);
    assert_in_range(launches_of(*state,
                                "for i in range(n):\n x, y, w = y, roll(x, 1, 0), x + y\nx + w",
                                WF_SHAPE(40, 9), 200),
                    200, 2 * 200 + 2);
    assert_in_range(
        launches_of(*state, "k = 0\nwhile max(x) < n:\n x = roll(x, 1, 0) + 1; k = k + 1\nx + k",
                    WF_SHAPE(40, 9), 70),
        70, 4 * 80);
}

static void steps_on_a_large_grid_are_tiled_in_time(void **state)
{
    if (harness_device_is("interp"))
        skip(); /* it has no tiles */
    const wf_array x = noise(*state, WF_F32, WF_SHAPE(1500, 1500), 1);
    const wf_array looped = WF_EXPR("for i in range(19):\n x = (roll(x, 1, 0) + roll(x, -1, 0) + "
                                    "roll(x, 1, 1) + roll(x, -1, 1)) * 0.25\nx",
                                    x);
    const int64_t before = wf_count(*state, WF_COUNT_LAUNCHES);
    assert_ok(WF_EVAL(looped));
    assert_in_range(wf_count(*state, WF_COUNT_LAUNCHES) - before, 3, 8);
    wf_array stepped = x;
    for (int trip = 0; trip < 19; trip++) {
        stepped =
            WF_EXPR("(roll($1, 1, 0) + roll($1, -1, 0) + roll($1, 1, 1) + roll($1, -1, 1)) * 0.25",
                    stepped);
        assert_ok(WF_EVAL(stepped));
    }
    assert_values(WF_EXPR("all(looped == stepped)", looped, stepped), WF_BOOL, WF_SHAPE(), 1);
}

static void a_while_may_make_exactly_the_most_trips(void **state)
{
    static const char *const formulas[] = {
        "while x < 20:\n x = x + 1\nx",
        "while min(x) < 20:\n x = maximum(roll(x, 1), x) * 0 + x + 1\nx"};
    const wf_array x = ARRAY(*state, WF_I32, WF_SHAPE(3), 5, 0, 20);
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        assert_ok(wf_set(*state, WF_OPT_MAX_TRIPS, 19));
        assert_fails(WF_EVAL(wf_expr(*state, formulas[at], 1, names, &x)), WF_ERROR_LIMIT,
                     "after 19 trips");
        assert_ok(wf_set(*state, WF_OPT_MAX_TRIPS, 20));
        assert_values(wf_min(wf_expr(*state, formulas[at], 1, names, &x), WF_ALL_AXES, false),
                      WF_I32, WF_SHAPE(), 20);
    }
}

static void gradients_through_a_for_are_those_of_its_trips(void **state)
{
    static const char *const bodies[] = {
        "x = x + a * sin(roll(x, 1) * y) / (i + 1)", "x, u = u * a, x - y * tanh(u)",
        "x[i + 1] = x[i] * y[i] + a", "for k in range(2):\n  x = cos(x * y + k)"};
    static const char *const trips[] = {"(0,)", "(0, 1, 2, 3)", "(0, 1, 2, 3, 4, 5, 6)"};
    const size_t lengths = COUNT_OF(trips) - harness_is_lavapipe(*state);
    for (size_t at = 0; at < COUNT_OF(bodies); at++) {
        for (size_t each = 0; each < lengths; each++) {
            const wf_array values[] = {
                noise(*state, WF_F64, WF_SHAPE(9), 1), noise(*state, WF_F64, WF_SHAPE(9), 2),
                noise(*state, WF_F64, WF_SHAPE(), 3), wf_real(0.5), wf_int(3 * (int64_t)each + 1)};
            wf_array gradients[2];
            for (int is_loop = 0; is_loop < 2; is_loop++) {
                char formula[400];
                snprintf(formula, sizeof formula,
                         "w = variable(x); y = variable(y); z = variable(z); a = z * a; x = w * 2; "
                         "u = y\n"
                         "for i in %s:\n %s\np, q, r = grad(sum(x * x + u), (w, y, z))\nround((p + "
                         "3 * q + 7 * r) * 1e9)",
                         is_loop ? "range(n)" : trips[each], bodies[at]);
                gradients[is_loop] = wf_expr(*state, formula, COUNT_OF(values), names, values);
            }
            assert_values(
                WF_EXPR("all(abs($1 - $2) <= 1) & any($1 != 0)", gradients[0], gradients[1]),
                WF_BOOL, WF_SHAPE(), 1);
        }
    }
    const wf_array x = noise(*state, WF_F64, WF_SHAPE(3), 1);
    assert_error(WF_EXPR("x = variable(x); u = x\nwhile u < 2:\n u = u * 2\ngrad(sum(u), x)", x),
                 WF_ERROR_ARGUMENT, "`while` loop has no gradient");
}

static void a_long_gradient_takes_few_kernels_and_little_memory(void **state)
{
    const wf_array x = noise(*state, WF_F32, WF_SHAPE(64, 64), 1);
    const int64_t compiles =
        wf_count(*state, WF_COUNT_COMPILES) + wf_count(*state, WF_COUNT_DISK_HITS);
    const wf_array gradient = WF_EXPR("x = variable(x); u = x\nfor i in range(1000):\n u = u + "
                                      "0.125 * (roll(u, 1, 0) - u * u)\ngrad(sum(u), x)",
                                      x);
    assert_ok(WF_EVAL(gradient));
    assert_in_range(wf_count(*state, WF_COUNT_COMPILES) + wf_count(*state, WF_COUNT_DISK_HITS) -
                        compiles,
                    0, 9);
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES) / wf_bytes(x), 60,
                    harness_device_is("interp") ? 140 : 99);
}

static void a_function_keeps_the_options_that_it_was_compiled_with(void **state)
{
    static const wf_option options[] = {WF_OPT_PORTABLE_MATH, WF_OPT_FAST_MATH, WF_OPT_FUSION};
    wf_context *context = *state;
    const wf_array x = noise(context, WF_F32, WF_SHAPE(300), 1);
    const trial given = {"exp(x / 3) * sin(x * 9) + x", 1, {x}};
    for (size_t at = 0; at < COUNT_OF(options); at++) {
        const int64_t usual = wf_get(context, options[at]);
        assert_ok(wf_set(context, options[at], !usual));
        const wf_array expected = WF_EXPR(given.formula, x);
        assert_ok(WF_EVAL(expected));
        wf_function *function = WF_COMPILE(given.formula, x);
        const char *source = wf_function_inspect(function, WF_AS_CUDA);
        assert_ok(wf_set(context, options[at], usual));
        assert_string_equal(wf_function_inspect(function, WF_AS_CUDA), source);
        check_call(context, function, &given, &expected, -1, 0);
        check_call(context, function, &given, &expected, 0, 0);
        wf_function_release(function);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(a_result_may_be_the_memory_of_any_argument),
        DEVICE_TEST(large_results_go_to_memory_of_any_alignment),
        DEVICE_TEST(numbers_give_the_bits_of_the_plain_formula_for_every_value),
        DEVICE_TEST(a_number_that_cannot_be_used_is_an_error),
        DEVICE_TEST(a_function_keeps_the_options_that_it_was_compiled_with),
        DEVICE_TEST(bad_calls_name_their_cause),
        DEVICE_TEST(a_call_allocates_and_compiles_nothing),
        DEVICE_TEST(a_function_keeps_what_it_captured),
        DEVICE_TEST(functions_are_the_bodies_of_loops),
        DEVICE_TEST(an_external_function_runs_once_for_all_its_results),
        DEVICE_TEST(element_wise_loops_and_recurrences_are_one_kernel),
        DEVICE_TEST(other_loops_run_as_steps),
        DEVICE_TEST(steps_on_a_large_grid_are_tiled_in_time),
        DEVICE_TEST(a_while_may_make_exactly_the_most_trips),
        DEVICE_TEST(gradients_through_a_for_are_those_of_its_trips),
        DEVICE_TEST(a_long_gradient_takes_few_kernels_and_little_memory),
    };
    return RUN_SUITE(tests);
}
