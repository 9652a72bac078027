/* Fails each allocation, compile and launch of a program in turn, once and then for good. The
 * program must give the right answer or an error, change no existing array, leak nothing, and
 * give the right answer when it is tried again. */
#include "src/device/dlpack_abi.h"
#include "src/graph/array.h"
#include "tests/support/faults.h"
#include "tests/support/harness.h"
#include "tests/support/toy_call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/dlpack.h>
#include <weft/host.h>

enum { ROWS = 4, COLUMNS = 6, ELEMENTS = ROWS * COLUMNS, UPDATE_STEPS = 3 };

typedef struct trial {
    wf_context *context;
    float data[ELEMENTS];
    wf_array x;    /* holds `data` */
    wf_array lazy; /* x + 1, kept and not yet evaluated */
    wf_array u;    /* starts as x does, in memory of its own */
    int steps;     /* how many updates `u` has had */
    int lent;      /* loans whose release callback has yet to run */
} trial;

/* Gives float32 of at most ELEMENTS elements. */
typedef wf_array (*test_program)(trial *self);

typedef struct answer {
    float values[ELEMENTS];
} answer;

static const wf_status status_for[FAULT_KINDS] = {[FAULT_HOST] = WF_ERROR_MEMORY,
                                                  [FAULT_BUFFER] = WF_ERROR_MEMORY,
                                                  [FAULT_COMPILE] = WF_ERROR_COMPILE,
                                                  [FAULT_LAUNCH] = WF_ERROR_DEVICE};

static fault under_test;
static int trials;

#define require(condition)                                                              \
    do {                                                                                \
        if (!(condition))                                                               \
            fail_msg("%s is false for fault %ld of kind %d, %s; the last error is: %s", \
                     #condition, under_test.position, (int)under_test.kind,             \
                     under_test.lasting ? "lasting" : "passing", wf_last_error());      \
    } while (0)

static bool runs_on_host(void)
{
    return harness_device_is("interp") || harness_device_is("cpu");
}

static wf_array error_or(wf_status status, wf_array array)
{
    return status == WF_OK ? array : array_error(status);
}

static wf_status read_answer(wf_array array, answer *out)
{
    *out = (answer){{0}};
    const wf_status status = wf_check(array);
    return status == WF_OK ? wf_read(array, out->values, (size_t)wf_bytes(array)) : status;
}

static bool reads_as(wf_array array, const float *values, float offset)
{
    answer found;
    bool same = read_answer(array, &found) == WF_OK;
    for (int at = 0; at < ELEMENTS; at++)
        same &= found.values[at] == values[at] + offset;
    return same;
}

static void begin_trial(trial *self)
{
    trials++;
    *self = (trial){.context = wf_open(harness_device())};
    for (int at = 0; at < ELEMENTS; at++)
        self->data[at] = (float)(at * 7 % 11 - 3);
    self->x = wf_from_host(self->context, WF_F32, WF_SHAPE(ROWS, COLUMNS), self->data);
    self->u = wf_from_host(self->context, WF_F32, WF_SHAPE(ROWS, COLUMNS), self->data);
    const wf_array sum = wf_add(self->x, wf_int(1));
    assert_ok(wf_assign(&self->lazy, sum));
    assert_ok(wf_release(sum));
}

static void end_trial(trial *self)
{
    require(reads_as(self->x, self->data, 0));
    require(reads_as(self->lazy, self->data, 1));
    assert_ok(wf_release(self->x));
    assert_ok(wf_release(self->lazy));
    assert_ok(wf_release(self->u));
    require(wf_count(self->context, WF_COUNT_HANDLES) == 0);
    require(wf_count(self->context, WF_COUNT_LIVE_BYTES) == 0);
    require(self->lent == 0);
    wf_close(self->context);
}

/* Gives whether the fault struck, and how many more heap blocks there are afterwards. */
static bool run_trial(test_program program, answer *found, long *growth)
{
    const long blocks = faults_live_blocks();
    trial self;
    begin_trial(&self);
    const wf_scope scope = wf_scope_begin();
    faults_begin(under_test);
    wf_array result = program(&self);
    const wf_status status = read_answer(result, found);
    const bool struck = faults_end();
    if (status != WF_OK) {
        require(struck && wf_last_error()[0] != '\0');
        require(status == status_for[under_test.kind]);
        if (wf_check(result) != WF_OK)
            result = program(&self);
        require(read_answer(result, found) == WF_OK);
    }
    (void)wf_scope_end(scope); /* it repeats an error that was assigned */
    end_trial(&self);
    *growth = faults_live_blocks() - blocks;
    return struck;
}

static bool survives(test_program program, const answer *expected, long usual_growth)
{
    answer found;
    long growth;
    const bool struck = run_trial(program, &found, &growth);
    for (int at = 0; at < ELEMENTS; at++)
        require(found.values[at] == expected->values[at]);
    /* The process keeps each new message, so only what grows a second time is a leak. */
    if (growth > usual_growth)
        run_trial(program, &found, &growth);
    require(growth <= usual_growth);
    return struck;
}

static void fail_each_call(test_program program)
{
    answer expected;
    long usual_growth, strikes = 0;
    under_test = (fault){FAULT_NONE, 0, false};
    for (int run = 0; run < 2; run++)
        run_trial(program, &expected, &usual_growth);
    for (int kind = FAULT_HOST; kind < FAULT_KINDS; kind++) {
        for (int lasting = 0; lasting < 2; lasting++) {
            under_test = (fault){(fault_kind)kind, 0, lasting};
            for (; survives(program, &expected, usual_growth); under_test.position++)
                strikes++;
        }
    }
    assert_true(strikes > 0);
}

/* Defines a test, and begins the definition of its program. */
#define FAULT_TEST(name)                         \
    static wf_array name##_program(trial *self); \
    static void name(void **state)               \
    {                                            \
        (void)state;                             \
        fail_each_call(name##_program);          \
    }                                            \
    static wf_array name##_program(trial *self)

FAULT_TEST(arithmetic_survives)
{
    return wf_mul(self->lazy, wf_int(3));
}

FAULT_TEST(views_and_reductions_survive)
{
    return WF_EXPR("y = concat((roll(lazy, 1)[::-1, :3], pad(x, 1)[:4, :3]), axis=1)\n"
                   "y - max(y, axis=1, keepdims=True) + sum(x, axis=0) + float32(argmin(x))",
                   self->x, self->lazy);
}

FAULT_TEST(indexing_and_selection_survive)
{
    return WF_EXPR("i = flatnonzero(x > 4) % 4; y = scatter(x, i, lazy[i], mode='add')\n"
                   "y + float32(bincount(i)[0])",
                   self->x, self->lazy);
}

static wf_array sorts_program(trial *self)
{
    return WF_EXPR(
        "s = sort(ravel(lazy)); u, counts = unique_counts(s)\n"
        "x + segment_sum(s, [0, 3, 9])[1] + top_k(ravel(x), 2)[0][1] + float32(counts[1])",
        self->x, self->lazy);
}

static wf_array windows_program(trial *self)
{
    return WF_EXPR(
        "y = median(sliding_window_view(pad(x, 1, 'reflect'), (3, 3))[..., 0], axis=2)\n"
        "z = convolve(x[0], x[1], 'same') + interp(x[0], [0, 2], x[1, :2]) + isin(x, 2)\n"
        "float32(y + z + nanquantile(x[0, :2], 0.3) + histogram(x, 2)[0][0])",
        self->x);
}

static void sorts_segments_and_windows_survive(void **state)
{
    (void)state;
    fail_each_call(harness_device_is("interp") ? windows_program : sorts_program);
}

FAULT_TEST(scans_random_numbers_and_products_survive)
{
    const int n = harness_device_is("interp") ? 2 : 64; /* enough for a library, if there is one */
    return WF_EXPR("a = floor(3 * random((n, n), float32, seed=1)); cumsum(x) + (a @ a.T)[0, 1]",
                   self->x, n);
}

FAULT_TEST(complex_numbers_and_transforms_survive)
{
    return WF_EXPR("fft.irfft(fft.rfft(x[0], 2) * (1 + 1j))[0] + x", self->x);
}

FAULT_TEST(new_arrays_and_the_other_views_survive)
{
    return WF_EXPR(
        "a = eye(4, 6) + full((4, 1), 2) * linspace(0, 5, 6) + arange(6) + zeros_like(x)\n"
        "b = squeeze(expand_dims(stack([x, flip(lazy)]), 0))[1] + pad(x, 1, 'wrap')[2:, 2:]\n"
        "float32(clip(a, 1, b) + where(x > 0, x ** 3, outer(x[:, 0], x[0])) + ones(6))",
        self->x, self->lazy);
}

FAULT_TEST(masks_statistics_and_draws_survive)
{
    return WF_EXPR(
        "x[x > 5] = lazy[x > 5]; i = integers(6, size=(4, 1), seed=1)\n"
        "y = take_along_axis(x, i, axis=1) + nonzero(x)[1][3] + nanargmax(x) + nanvar(x)\n"
        "float32(diff(x, prepend=0) + y + std(x) + vecdot(x, x)[0] + normal(seed=2))",
        self->x, self->lazy);
}

FAULT_TEST(gradients_survive)
{
    const wf_array v = wf_variable(self->x);
    const wf_array loss = WF_EXPR("sum(v[1:] * v[:-1] * lazy[1:])", v, self->lazy);
    double value;
    const wf_status status = wf_read_real(loss, &value);
    wf_array first, second;
    WF_GRAD(&first, loss, v);
    WF_VJP(&second, first, self->x, v);
    return error_or(status, second);
}

static wf_array composed_rules_program(trial *self)
{
    return WF_EXPR(
        "v = variable(x[0, :2]); y = prod(v) + cumprod(v) + nanstd(v) + lgamma(v + 0.5)\n"
        "x + grad(y, v, uniform(v, 9, dtype=f32, seed=1))[0]",
        self->x);
}

static void composed_gradient_rules_survive(void **state)
{
    (void)state;
    if (!harness_device_is("interp")) {
        print_message("these rules build the same nodes on every device\n");
        skip();
    }
    fail_each_call(composed_rules_program);
}

/* A step that was assigned is never taken again, so one applied twice or not at all would show. */
FAULT_TEST(updates_in_place_are_applied_once)
{
    while (self->steps < UPDATE_STEPS) {
        const wf_scope scope = wf_scope_begin();
        const wf_array next =
            WF_EXPR("u += x; u[1:3] += u[:2]; scatter(u, [0, 0], 1, mode='add')", self->u, self->x);
        if (wf_check(next) != WF_OK)
            return wf_scope_return(scope, next);
        wf_assign(&self->u, next);
        self->steps++;
        const wf_status status = wf_scope_end(scope);
        if (status != WF_OK)
            return error_or(status, self->u);
    }
    return self->u;
}

FAULT_TEST(a_long_graph_of_temporaries_survives)
{
    wf_array total = self->x;
    for (int step = 0; step < 200; step++)
        total = wf_add(total, self->x);
    return total;
}

/* Its segments overwrite the only copy of `u`, so a retry must go on from where they stopped. */
FAULT_TEST(a_long_graph_is_applied_in_place_once)
{
    if (self->steps == 0) {
        const wf_scope scope = wf_scope_begin();
        wf_array next = self->u;
        for (int step = 0; step < 200; step++)
            next =
                step % 50 == 0 ? WF_SET_SLICE(next, wf_int(step), WF_AT(0)) : wf_add(next, self->x);
        if (wf_check(next) != WF_OK)
            return wf_scope_return(scope, next);
        wf_assign(&self->u, next);
        self->steps++;
        return error_or(wf_scope_end(scope), self->u);
    }
    return self->u;
}

FAULT_TEST(an_array_with_a_mapping_of_its_own_survives)
{
    const int rows = harness_device_is("interp") ? 2 : 1 << 15;
    const wf_array large = WF_EXPR("tile(x, (rows, 1)) + 1", self->x, rows);
    return error_or(WF_EVAL(large), WF_EXPR("large[-4:]", large));
}

FAULT_TEST(wrapped_memory_survives)
{
    float memory[ELEMENTS];
    memcpy(memory, self->data, sizeof memory);
    const wf_scope scope = wf_scope_begin();
    const wf_array first = wf_wrap(self->context, WF_F32, WF_SHAPE(ELEMENTS), memory);
    const wf_status status = wf_read(wf_flip(first, WF_ALL_AXES), memory, sizeof memory);
    const wf_array second = wf_wrap(self->context, WF_F32, WF_SHAPE(ELEMENTS), memory);
    wf_array result = wf_scope_return(scope, error_or(status, wf_add(second, second)));
    memset(memory, 0xff, sizeof memory);
    /* If the copy that ends the loan fails, so does every evaluation that needs it. */
    return wf_check(result) == WF_OK ? error_or(WF_EVAL(result), result) : result;
}

static void count_return(void *user)
{
    ((trial *)user)->lent--;
}

FAULT_TEST(shared_memory_survives)
{
    const wf_array lent =
        wf_host_wrap(self->context, WF_F32, WF_SHAPE(COLUMNS, ROWS), (const int64_t[]){1, COLUMNS},
                     self->data, count_return, self);
    if (wf_check(lent) != WF_OK)
        return lent;
    self->lent++;
    const void *data;
    wf_export *owner = NULL;
    wf_status status = runs_on_host() ? wf_host_pointer(lent, &data, &owner) : WF_OK;
    wf_export_release(owner);
    struct DLManagedTensorVersioned *tensor = NULL;
    if (status == WF_OK)
        status = wf_to_dlpack(lent, &tensor);
    if (status != WF_OK)
        return error_or(status, lent);
    const wf_array imported = wf_from_dlpack(self->context, tensor);
    if (wf_check(imported) != WF_OK)
        tensor->deleter(tensor);
    return imported;
}

FAULT_TEST(a_second_context_survives)
{
    wf_context *other = wf_open(harness_device());
    const wf_array copy = wf_copy_to(self->context, wf_copy_to(other, self->lazy));
    wf_close(other);
    return copy;
}

FAULT_TEST(files_survive)
{
    const char *path = harness_scratch_path("saved.npy");
    const wf_status status = wf_save_npy(self->lazy, path);
    return error_or(status, wf_load_npy(self->context, path));
}

FAULT_TEST(a_call_with_two_results_survives)
{
    wf_array results[2];
    (void)call_apply(&toy_call, (const int64_t[CALL_MAX_OPTIONS]){2}, &self->lazy, results);
    return WF_EXPR("$1 + $2[:, None]", results[0], results[1]);
}

FAULT_TEST(linear_algebra_survives)
{
    return WF_EXPR("u, s, vh = linalg.svd(lazy, False)\n"
                   "linalg.solve(eye(5, dtype=f32) + x[0, :5], x[1, 1:])[1:] * s",
                   self->x, self->lazy);
}

FAULT_TEST(contractions_and_grids_survive)
{
    return WF_EXPR("einsum('ij,ij->i', hstack(unstack(x.reshape(2, 4, 3))), lazy)", self->x,
                   self->lazy);
}

/* Each trial has a new text, which the cache of formulas cannot know. */
FAULT_TEST(parsing_survives)
{
    char formula[128];
    snprintf(formula, sizeof formula,
             "# %d\na, b = x.shape; t = (x,); t[0][..., None][:, :, 0] * f32([[1], [2], [a], [b]])",
             trials);
    return wf_expr(NULL, formula, 1, (const char *[]){"x"}, &self->x);
}

FAULT_TEST(a_for_survives)
{
    return WF_EXPR("def step(u, by=1): return roll(u, 1, 1) + by * x\n"
                   "t = (lazy, 0)\n"
                   "for i in range(3): t = step(t[0], i), t[1] + i\n"
                   "for row in (x[0], 2): t = t[0] + row, t[1]\n"
                   "t[0] + t[1]",
                   self->x, self->lazy);
}

FAULT_TEST(a_recurrence_survives)
{
    return WF_EXPR("for j in range(1, 6): x[:, j] += 2 * x[:, j - 1]\nx", self->x);
}

FAULT_TEST(a_loop_that_is_built_trip_by_trip_survives)
{
    return WF_EXPR("for j in range(2): x = x + x[: j + 1].sum()\nx", self->x);
}

FAULT_TEST(both_kinds_of_while_survive)
{
    return WF_EXPR("while x < 9: x = x + 4\nwhile x.sum() < 600: x = x * 2\nx", self->x);
}

FAULT_TEST(a_gradient_through_a_for_survives)
{
    return WF_EXPR("u = v = variable(x)\nfor i in range(3): u = u * x + v\ngrad(sum(u), v)",
                   self->x);
}

FAULT_TEST(a_compiled_function_survives)
{
    const double gain = 2;
    wf_function *compiled =
        WF_COMPILE("y = x * (gain + 1); y - y.sum(axis=0)[::-1]", self->x, gain);
    float memory[ELEMENTS];
    memcpy(memory, self->data, sizeof memory);
    wf_array result;
    wf_status status = wf_apply(compiled, &result, (wf_array[]){self->lazy, wf_real(gain)});
    if (status == WF_OK)
        status = wf_loop(compiled, 2, &result, 2, (wf_array[]){result, wf_real(1)});
    if (status == WF_OK && runs_on_host())
        status = wf_call(compiled, (void *[]){memory}, (const void *[]){memory, &gain});
    result = error_or(status, result);
    wf_function_release(compiled);
    return wf_add(result, wf_real(memory[ELEMENTS - 1]));
}

/* A listing that lost some of its text would have another length. */
FAULT_TEST(inspection_and_profiling_survive)
{
    const wf_array y = WF_EXPR("exp(x) / sum(x, axis=1, keepdims=True)", self->x);
    size_t length = 0;
    wf_status status = wf_set(self->context, WF_OPT_PROFILE, 1);
    for (int format = WF_AS_CUDA; status == WF_OK && format <= WF_AS_DOT; format++)
        length += strlen(wf_inspect((wf_format)format, 1, &y, &status));
    return status == WF_OK ? wf_add(self->x, wf_uint(length)) : error_or(status, y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_survives),
        cmocka_unit_test(views_and_reductions_survive),
        cmocka_unit_test(indexing_and_selection_survive),
        cmocka_unit_test(sorts_segments_and_windows_survive),
        cmocka_unit_test(scans_random_numbers_and_products_survive),
        cmocka_unit_test(complex_numbers_and_transforms_survive),
        cmocka_unit_test(new_arrays_and_the_other_views_survive),
        cmocka_unit_test(masks_statistics_and_draws_survive),
        cmocka_unit_test(gradients_survive),
        cmocka_unit_test(a_call_with_two_results_survives),
        cmocka_unit_test(linear_algebra_survives),
        cmocka_unit_test(contractions_and_grids_survive),
        cmocka_unit_test(composed_gradient_rules_survive),
        cmocka_unit_test(updates_in_place_are_applied_once),
        cmocka_unit_test(a_long_graph_of_temporaries_survives),
        cmocka_unit_test(a_long_graph_is_applied_in_place_once),
        cmocka_unit_test(an_array_with_a_mapping_of_its_own_survives),
        cmocka_unit_test(wrapped_memory_survives),
        cmocka_unit_test(shared_memory_survives),
        cmocka_unit_test(a_second_context_survives),
        cmocka_unit_test(files_survive),
        cmocka_unit_test(parsing_survives),
        cmocka_unit_test(a_for_survives),
        cmocka_unit_test(a_recurrence_survives),
        cmocka_unit_test(a_loop_that_is_built_trip_by_trip_survives),
        cmocka_unit_test(both_kinds_of_while_survive),
        cmocka_unit_test(a_gradient_through_a_for_survives),
        cmocka_unit_test(a_compiled_function_survives),
        cmocka_unit_test(inspection_and_profiling_survive),
    };
    if (runs_on_host())
        return RUN_SUITE(tests);
    /* Each trial loads its kernels anew, which takes a GPU's driver far longer. */
    setenv("WEFT_CACHE_DIR", harness_scratch_path("kernels"), 1);
    return harness_run(tests, harness_is_exhaustive() ? COUNT_OF(tests) : 1);
}
