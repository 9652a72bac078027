/* Gradients on the device are held to central differences on the interpreter, in float64. */
#include "codegen/operation.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INPUTS = 3, ROWS = 3, COLUMNS = 4, ELEMENTS = ROWS * COLUMNS, MOST_CASES = 128 };

/* The values of x, y and z. */
typedef struct point {
    double inputs[INPUTS][ELEMENTS];
} point;

static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

static point random_point(uint64_t seed, double low, double high)
{
    point made;
    for (int input = 0; input < INPUTS; input++)
        for (int at = 0; at < ELEMENTS; at++)
            made.inputs[input][at] = low + (high - low) * next_random(&seed) / 0x1p31;
    return made;
}

/* Unequal weights, so that an element sent to the wrong place shows. */
static wf_array weighted_sum(wf_array a, int phase)
{
    return WF_EXPR("sum(a * reshape(1 + arange(a.size) * 0.17 - phase * 0.4, a.shape))", a, phase);
}

/* The number whose gradient is checked. For order 2, it is itself made of gradients. */
static wf_array objective(wf_context *context, const char *formula, int order, const point *at,
                          wf_array variables[INPUTS])
{
    for (int input = 0; input < INPUTS; input++)
        variables[input] =
            wf_variable(wf_from_host(context, WF_F64, WF_SHAPE(ROWS, COLUMNS), at->inputs[input]));
    const wf_array result =
        wf_expr(context, formula, INPUTS, (const char *[]){"x", "y", "z"}, variables);
    if (order == 1)
        return weighted_sum(result, 0);
    /* Squaring makes the cotangent depend on the inputs, so that linear rules are differentiated.
     */
    wf_array first[INPUTS];
    assert_ok(wf_grad(first, weighted_sum(wf_square(result), 0), INPUTS, variables));
    return wf_add(wf_add(weighted_sum(first[0], 1), weighted_sum(first[1], 2)),
                  weighted_sum(first[2], 3));
}

static double central_difference(wf_context *reference, const char *formula, int order, point at,
                                 int input, int element)
{
    const double step = 1e-6, middle = at.inputs[input][element];
    double sides[2];
    for (int side = 0; side < 2; side++) {
        const wf_scope scope = wf_scope_begin();
        wf_array variables[INPUTS];
        at.inputs[input][element] = middle + (side ? step : -step);
        assert_ok(wf_read_real(objective(reference, formula, order, &at, variables), &sides[side]));
        wf_scope_end(scope);
    }
    return (sides[1] - sides[0]) / (2 * step);
}

static void compare(wf_context *reference, const char *formula, int order, const point *at,
                    const wf_array gradients[INPUTS])
{
    point found;
    double scale = 1;
    for (int input = 0; input < INPUTS; input++) {
        assert_layout(gradients[input], WF_F64, WF_SHAPE(ROWS, COLUMNS));
        assert_ok(wf_read(gradients[input], found.inputs[input], sizeof found.inputs[input]));
        for (int element = 0; element < ELEMENTS; element++)
            scale = fmax(scale, fabs(found.inputs[input][element]));
    }
    for (int each = 0; each < INPUTS * ELEMENTS; each++) {
        const int input = each / ELEMENTS, element = each % ELEMENTS;
        const double expected = central_difference(reference, formula, order, *at, input, element);
        if (!isfinite(scale) || !(fabs(found.inputs[input][element] - expected) <= 1e-6 * scale))
            fail_msg("%s\norder %d, %c[%d]: %.12g, not %.12g", formula, order, "xyz"[input],
                     element, found.inputs[input][element], expected);
    }
}

/* The gradients are evaluated together, so that they share a few kernels. */
static void check_order(wf_context *context, int order, const point *at, size_t count,
                        const char *const *formulas)
{
    wf_context *reference = wf_open("interp");
    const wf_scope scope = wf_scope_begin();
    wf_array gradients[MOST_CASES * INPUTS], variables[INPUTS];
    for (size_t each = 0; each < count; each++) {
        const wf_array y = objective(context, formulas[each], order, at, variables);
        assert_ok(wf_grad(&gradients[each * INPUTS], y, INPUTS, variables));
    }
    assert_ok(wf_eval(count * INPUTS, gradients));
    for (size_t each = 0; each < count; each++)
        compare(reference, formulas[each], order, at, &gradients[each * INPUTS]);
    wf_scope_end(scope);
    wf_close(reference);
}

/* The pass is the same on every device, and OpenCL on a CPU compiles fifty times as slowly, so it
 * gets a sample of the cases and, in these lists, only their first derivatives. */
static int sample_stride(void)
{
    return harness_compiles_slowly() ? 4 : 1;
}

static void check_formulas(wf_context *context, point at, size_t count, const char *const *formulas)
{
    const char *sample[MOST_CASES];
    size_t taken = 0;
    assert_in_range(count, 1, MOST_CASES);
    for (size_t each = 0; each < count; each += (size_t)sample_stride())
        sample[taken++] = formulas[each];
    check_order(context, 1, &at, taken, sample);
    if (sample_stride() == 1)
        check_order(context, 2, &at, taken, sample);
}

#define CHECK(context, at, ...) check_formulas(context, at, WF_DETAIL_LIST(text, __VA_ARGS__))
typedef const char *text;

static wf_array gradient_of(wf_array y, wf_array x)
{
    wf_array gradient;
    WF_GRAD(&gradient, y, x);
    return gradient;
}

static void every_float_operation_has_its_derivative(void **state)
{
    static const char *const arguments[] = {"", "x", "x, y", "x, y, z"};
    char texts[OP_ELEMENTWISE_COUNT][64];
    const char *formulas[OP_ELEMENTWISE_COUNT];
    size_t count = 0;
    const wf_array x = wf_ones(*state, WF_F64, WF_SHAPE()), y = x, z = x;
    for (int which = 0; which < OP_ELEMENTWISE_COUNT; which++) {
        snprintf(texts[which], sizeof texts[which], "%s(%s)", operation_table[which].name,
                 which == OP_ACOSH ? "x + 1" : arguments[operation_table[which].arity]);
        if (wf_dtype_of(WF_EXPR(texts[which], x, y, z)) == WF_F64)
            formulas[count++] = texts[which];
    }
    assert_true(count >= 54);
    check_formulas(*state, random_point(1, 0.1, 0.9), count, formulas);
}

static void derivatives_hold_for_negative_arguments(void **state)
{
    CHECK(*state, random_point(2, -4, 4), "abs(x)", "copysign(x, y)", "fmod(x, y)", "x % y",
          "cbrt(x)", "atan2(x, y)", "x ** 5", "x ** 3", "lgamma(x)", "tgamma(x)", "asinh(x)",
          "clip(x, y - 2, abs(z) + 2)", "where(x > 0, y, z)");
}

static void broadcasts_and_views_are_undone(void **state)
{
    CHECK(*state, random_point(3, -1, 1), "x * y[0] + z[:, :1] * x[1, 2]", "x / (2 + y[0])", "x.T",
          "x[::-1, 1::2]", "x[::2, ::-3]", "x[1:, None, -1]",
          "broadcast_to(x[:, None, :1], (2, 3, 5, 4))",
          "permute_dims(reshape(x, (2, 3, 2)), (2, 0, 1))", "roll(x, 1, axis=1)", "roll(x, -5)",
          "tile(x, (2, 1, 3))", "pad(x, ((1, 2), (0, 3)), constant_values=y[0, 0])",
          "pad(x, ((2, 1), (1, 3)), mode='edge')", "pad(x, ((4, 5), (1, 2)), mode='wrap')",
          "pad(x, ((1, 0), (0, 1)), mode='wrap')", "pad(x, ((3, 0), (1, 4)), mode='wrap')",
          "concat([x, y[:1], z], axis=0)", "stack([x, y], axis=-1)",
          "concat([x, y, z, x, y, z, x, y, z], axis=1)", "sum(x[:0]) + y",
          "reshape(x, (3, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 4))[..., ::2]");
}

static void reductions_and_products_have_gradients(void **state)
{
    CHECK(*state, random_point(4, -2, 2), "sum(x, axis=0)", "prod(x, axis=1)", "max(x, axis=1)",
          "min(x * y)", "std(x, axis=0)", "x @ y.T", "cumulative_sum(x, axis=1)",
          "cumulative_prod(x, axis=0)", "cumulative_max(x, axis=1) + minimum.accumulate(x * y)",
          "nanstd(where(y > 1, nan, x), ddof=1)", "nanmax(x, axis=0)", "prod(tile(1 + x / 99, 20))",
          "exp(x) / sum(exp(x), axis=1, keepdims=True)");
}

static void products_are_right_with_zeros(void **state)
{
    point at = random_point(5, 1, 2);
    at.inputs[0][0] = at.inputs[0][4] = at.inputs[0][6] = 0;
    at.inputs[0][8] = at.inputs[0][9] = at.inputs[0][11] = 0;
    CHECK(*state, at, "prod(x, axis=1) + y[:, 0]",
          "cumulative_prod(x, axis=1, include_initial=True)");
}

static void updates_and_indexing_have_gradients(void **state)
{
    CHECK(*state, random_point(6, -1, 1), "u = x * y; u[1:, ::-2] = z[0, :2]; u",
          "take(x, [[3, 0], [3, -1], [9, 1]], axis=1)",
          "take_along_axis(x[:1], argmax(y, axis=1, keepdims=True), axis=1)");
}

static void scatters_share_among_what_they_keep(void **state)
{
    const wf_array x = wf_variable(ARRAY(*state, WF_F64, WF_SHAPE(3), 5, 1, 2));
    const wf_array y = wf_variable(ARRAY(*state, WF_F64, WF_SHAPE(4), 5, 3, 4, 9));
    const wf_array indices = ARRAY(*state, WF_I32, WF_SHAPE(4), 0, 1, 1, 7);
    const wf_array cotangent = ARRAY(*state, WF_F64, WF_SHAPE(3), 2, 4, 8);
    static const long double expected[][7] = {[WF_SCATTER_SET] = {0, 0, 8, 2, 0, 4, 0},
                                              [WF_SCATTER_ADD] = {2, 4, 8, 2, 4, 4, 0},
                                              [WF_SCATTER_MIN] = {1, 4, 8, 1, 0, 0, 0},
                                              [WF_SCATTER_MAX] = {1, 0, 8, 1, 0, 4, 0}};
    for (int mode = 0; mode <= WF_SCATTER_MAX; mode += sample_stride()) {
        wf_array found[2];
        assert_ok(
            WF_VJP(found, wf_scatter(x, indices, y, 0, (wf_scatter_mode)mode), cotangent, x, y));
        check_values(HERE, wf_concat(0, 2, found), WF_F64, WF_SHAPE(7), 0, 7, expected[mode]);
    }
}

/* Large enough for the vendor's library, where that is quick. Small whole numbers make every sum
 * exact. */
static void large_products_have_gradients_however_they_are_stored(void **state)
{
    static const char *const formulas[] = {
        "grad(a @ b, a, g) - g @ b.mT, grad(a @ b, b, g) - sum(a.mT @ g, axis=0)",
        "grad(a.mT @ b, a, g) - b @ g.mT, grad(a.mT @ b, b, g) - sum(a @ g, axis=0)",
        "grad(a @ b.mT, a, g) - g @ b, grad(a @ b.mT, b, g) - sum(g.mT @ a, axis=0)",
        "grad(a.mT @ b.mT, a, g) - (g @ b).mT, grad(a.mT @ b.mT, b, g) - sum(a @ g, axis=0).T"};
    const int side = harness_device_is("interp") || sample_stride() > 1 ? 8 : 160;
    const wf_array g = WF_EXPR_IN(
        *state, "astype(reshape(arange(2 * side * side) % 7, (2, side, side)), float64)", side);
    const wf_array a = WF_EXPR("variable(g * g % 5)", g), b = WF_EXPR("variable(g[1] % 3)", g);
    assert_ok(WF_EVAL(g, a, b));
    for (size_t at = 0; at < COUNT_OF(formulas); at += (size_t)sample_stride()) {
        wf_array gaps[2];
        assert_ok(WF_EXPRS(gaps, 2, formulas[at], a, b, g));
        assert_ok(wf_eval(2, gaps));
        assert_values(WF_EXPR("any($1) | any($2)", gaps[0], gaps[1]), WF_BOOL, WF_SHAPE(), 0);
    }
}

/* Each step keeps the shape, is smooth almost everywhere, and stays of modest size. */
static void write_random_formula(uint64_t seed, char *formula, size_t room)
{
    static const char *const steps[] = {"a * b",
                                        "a - b[1]",
                                        "a / (2 + b * b)",
                                        "tanh(a) + cos(b)",
                                        "logaddexp(a, b[:, :1])",
                                        "hypot(a, 2 + sin(b))",
                                        "where(x > y, a, sin(b))",
                                        "maximum(a, b + 0.37)",
                                        "roll(a, 1, axis=0) - flip(b, axis=1)",
                                        "reshape(a.T, (3, 4))",
                                        "pad(a[1:, ::2], ((0, 1), (1, 1)), mode='edge')",
                                        "pad(a[:2, 1:], ((1, 0), (0, 1)))",
                                        "tile(a[:, 1:3], 2)",
                                        "concat([a[:, ::-3], b[:, :2]], axis=1)",
                                        "a - mean(b, axis=0)",
                                        "a * max(b, axis=1, keepdims=True)",
                                        "a + prod(sin(b), axis=0)",
                                        "a + var(b)",
                                        "a @ b.T @ z / 8",
                                        "take(a, [2, 0, 2], axis=0)",
                                        "cumulative_sum(a, axis=1) / 2",
                                        "a; c[::2, 1:3] = b[1:, 2:]"};
    size_t used = (size_t)snprintf(formula, room, "p = x; q = y; r = z\n");
    for (int step = 0; step < 8; step++) {
        const char other = "pqrxyz"[next_random(&seed) % 6];
        used += (size_t)snprintf(formula + used, room - used,
                                 "a = r; b = %c; c = %s; p = q; q = r; r = c\n", other,
                                 steps[next_random(&seed) % COUNT_OF(steps)]);
    }
    snprintf(formula + used, room - used, "p + q * r");
}

static void random_graphs_agree_with_differences(void **state)
{
    const uint64_t count = harness_device_is("interp") ? 40 : sample_stride() > 1 ? 1 : 10;
    for (uint64_t seed = 1; seed <= count; seed++) {
        char formula[1024];
        write_random_formula(seed, formula, sizeof formula);
        CHECK(*state, random_point(seed, -1, 1), formula);
    }
}

static void second_derivatives_match_the_closed_form(void **state)
{
    const wf_array x = wf_variable(ARRAY(*state, WF_F64, WF_SHAPE(3), 1, 0.5, -0.5));
    assert_close(WF_EXPR("grad(grad(x ** 4, x, 1), x, 1)", x), WF_F64, WF_SHAPE(3), 0, 12, 3, 3);
    assert_close(WF_EXPR("grad(grad(lgamma(x), x, 1), x, 1)", x), WF_F64, WF_SHAPE(3), 16,
                 M_PIl * M_PIl / 6, M_PIl * M_PIl / 2, M_PIl * M_PIl / 2 + 4);
}

static void ties_share_evenly(void **state)
{
    const wf_array x = wf_variable(ARRAY(*state, WF_F32, WF_SHAPE(5), 3, 3, 1, 3, 3));
    assert_values(WF_EXPR("grad(max(x) + 2 * min(x) + sum(minimum(x, 3)), x)", x), WF_F32,
                  WF_SHAPE(5), 0.75, 0.75, 3, 0.75, 0.75);
}

static void singular_points_give_no_nan(void **state)
{
    const wf_array x = wf_variable(ARRAY(*state, WF_F64, WF_SHAPE(2), 0, 1));
    const wf_array unselected = wf_variable(ARRAY(*state, WF_F64, WF_SHAPE(2), NAN, INFINITY));
    assert_values(WF_EXPR("grad(x ** 0.0 + 0.0 ** (x + 1) + hypot(x, 0) + abs(x), x, 1)", x),
                  WF_F64, WF_SHAPE(2), 0, 2);
    wf_array found[2];
    assert_ok(WF_VJP(found, wf_where(wf_isfinite(unselected), unselected, x), wf_real(INFINITY), x,
                     unselected));
    assert_values(wf_concat(0, 2, found), WF_F64, WF_SHAPE(4), INFINITY, INFINITY, 0, 0);
}

static void a_gradient_has_its_variables_type(void **state)
{
    const wf_array x = wf_variable(ARRAY(*state, WF_F16, WF_SHAPE(2), 1, 2));
    const wf_array wide = ARRAY(*state, WF_F64, WF_SHAPE(2), 3, 5);
    assert_values(WF_EXPR("grad(sum(x * wide + astype(x, int32)) + sum(x), x)", x, wide), WF_F16,
                  WF_SHAPE(2), 4, 6);
}

static void equal_parameters_stay_two(void **state)
{
    const wf_array ones = wf_ones(*state, WF_F32, WF_SHAPE(2));
    wf_array pair[] = {wf_variable(ones), wf_variable(ones)};
    assert_ok(wf_grad(pair, WF_EXPR("sum(2 * $1 + 3 * $2)", pair[0], pair[1]), 2, pair));
    assert_values(wf_concat(0, 2, pair), WF_F32, WF_SHAPE(4), 2, 2, 3, 3);
}

static void what_is_stopped_or_unrelated_gets_zero(void **state)
{
    const wf_array x = wf_variable(ARRAY(*state, WF_F32, WF_SHAPE(2), 2, 3));
    const wf_array other = wf_variable(x);
    assert_values(
        WF_EXPR("a, b = grad(sum(x * stop_gradient(x)), (x, other)); concat([a, b])", x, other),
        WF_F32, WF_SHAPE(4), 2, 3, 0, 0);
    assert_values(WF_EXPR_IN(*state, "k = variable(3); grad(k * k, k)"), WF_F64, WF_SHAPE(), 6);
}

static void reading_the_loss_first_changes_nothing(void **state)
{
    const wf_array x = wf_variable(ARRAY(*state, WF_F64, WF_SHAPE(3), 1, 2, 3));
    const wf_scope scope = wf_scope_begin();
    wf_array hidden = wf_mul(x, x);
    assert_ok(WF_EVAL(hidden));
    /* Each would be in place, if the history did not need the old value. */
    wf_assign(&hidden, wf_square(hidden));
    assert_ok(WF_EVAL(hidden));
    wf_assign(&hidden, WF_SET_SLICE(hidden, wf_real(0), WF_AT(0)));
    const wf_array loss = wf_keep(wf_sum(hidden, WF_ALL_AXES, false));
    assert_ok(wf_scope_end(scope));
    assert_values(loss, WF_F64, WF_SHAPE(), 97);
    wf_release(hidden);
    assert_values(gradient_of(loss, x), WF_F64, WF_SHAPE(3), 0, 32, 108);
}

static void history_ends_with_the_variables_handle(void **state)
{
    const wf_scope scope = wf_scope_begin();
    const wf_array x = wf_keep(WF_EXPR_IN(*state, "variable(arange(10000.0))"));
    const wf_array hidden = wf_square(x), loss = wf_keep(wf_sum(hidden, WF_ALL_AXES, false));
    assert_ok(WF_EVAL(hidden));
    assert_ok(WF_EVAL(loss));
    wf_scope_end(scope);
    assert_true(wf_count(*state, WF_COUNT_LIVE_BYTES) >= 80000);
    wf_release(x);
    assert_in_range(wf_count(*state, WF_COUNT_LIVE_BYTES), 8, 4096);
    assert_values(loss, WF_F64, WF_SHAPE(), 333283335000);
}

static void a_returned_variable_keeps_its_history(void **state)
{
    const wf_scope scope = wf_scope_begin();
    wf_array x = wf_variable(ARRAY(*state, WF_F64, WF_SHAPE(), 3));
    const wf_array y = wf_keep(wf_square(x));
    assert_ok(WF_EVAL(y));
    x = wf_scope_return(scope, x);
    assert_values(gradient_of(y, x), WF_F64, WF_SHAPE(), 6);
}

static void training_runs_in_constant_memory(void **state)
{
    static const wf_counter counters[] = {WF_COUNT_HANDLES, WF_COUNT_LIVE_BYTES, WF_COUNT_COMPILES,
                                          WF_COUNT_ALLOCATIONS};
    int64_t warm[COUNT_OF(counters)] = {0};
    wf_array w = WF_EXPR_IN(*state, "variable(arange(1000.0))");
    double loss = INFINITY;
    for (int step = 0; step < 300; step++) {
        const wf_scope scope = wf_scope_begin();
        const wf_array y = wf_keep(WF_EXPR("sum((w - 3) ** 2)", w));
        assert_ok(wf_read_real(y, &loss));
        wf_assign(&w, WF_EXPR("variable(w - 0.1 * grad(y, w))", w, y));
        wf_release(y);
        assert_ok(wf_scope_end(scope));
        for (size_t at = 0; step == 3 && at < COUNT_OF(counters); at++)
            warm[at] = wf_count(*state, counters[at]);
    }
    for (size_t at = 0; at < COUNT_OF(counters); at++)
        assert_int_equal(wf_count(*state, counters[at]), warm[at]);
    assert_true(loss < 1e-20);
}

static void a_long_chain_needs_no_deep_stack(void **state)
{
    const wf_array x = wf_variable(ARRAY(*state, WF_F64, WF_SHAPE(), 1));
    wf_array y = x;
    for (int step = 0; step < 50000; step++)
        y = wf_add(y, x);
    assert_values(gradient_of(y, x), WF_F64, WF_SHAPE(), 50001);
}

static void common_views_fuse_backwards(void **state)
{
    const wf_array x = WF_EXPR_IN(*state, "variable(reshape(arange(4096.0), (64, 64)))");
    assert_ok(WF_EVAL(x));
    const wf_array gradient = WF_EXPR("y = pad(x[::2, 1:].T, 1) ** 2\n"
                                      "grad(sum(y) + sum(concat([x, roll(x, 1, axis=0)]) ** 2), x)",
                                      x);
    const int64_t before = wf_count(*state, WF_COUNT_LAUNCHES);
    assert_ok(WF_EVAL(gradient));
    if (!harness_device_is("interp"))
        assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES) - before, 1);
    assert_values(WF_SLICE(gradient, WF_AT(2), WF_RANGE(0, 2)), WF_F64, WF_SHAPE(2), 512, 774);
}

static void misuse_is_a_clear_error(void **state)
{
    const wf_array plain = ARRAY(*state, WF_F32, WF_SHAPE(2), 1, 2), x = wf_variable(plain);
    const wf_array y = wf_sum(x, WF_ALL_AXES, false);
    wf_array found[2];
    assert_fails(WF_GRAD(found, y, x, plain), WF_ERROR_ARGUMENT, "item 1 is not a variable");
    assert_error(found[0], WF_ERROR_ARGUMENT, "not a variable");
    assert_error(WF_EXPR("grad(y, (x, 2))[0]", x, y), WF_ERROR_ARGUMENT, "not a variable");
    assert_error(WF_EXPR("grad(y, ())", y), WF_ERROR_ARGUMENT, "at least one variable");
    assert_error(gradient_of(x, x), WF_ERROR_SHAPE, "shape (2,), not one element");
    assert_error(gradient_of(wf_argmax(x, WF_ALL_AXES, false), x), WF_ERROR_TYPE, "int64");
    assert_error(gradient_of(wf_fail("earlier"), x), WF_ERROR_USER, "earlier");
    assert_error(wf_variable(wf_astype(x, WF_I32)), WF_ERROR_TYPE, "needs floats");
    assert_fails(WF_VJP(found, y, x, x), WF_ERROR_SHAPE, "cotangent of shape (2,)");
    assert_fails(wf_grad(NULL, y, 1, &x), WF_ERROR_ARGUMENT, "room for its gradient");

    wf_context *other = wf_open("interp");
    assert_error(gradient_of(y, wf_variable(wf_ones(other, WF_F32, WF_SHAPE()))), WF_ERROR_HANDLE,
                 "another context");
    wf_close(other);
    wf_release(x);
    assert_error(gradient_of(y, x), WF_ERROR_HANDLE, "has ended");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(every_float_operation_has_its_derivative),
        DEVICE_TEST(derivatives_hold_for_negative_arguments),
        DEVICE_TEST(broadcasts_and_views_are_undone),
        DEVICE_TEST(reductions_and_products_have_gradients),
        DEVICE_TEST(products_are_right_with_zeros),
        DEVICE_TEST(updates_and_indexing_have_gradients),
        DEVICE_TEST(scatters_share_among_what_they_keep),
        DEVICE_TEST(large_products_have_gradients_however_they_are_stored),
        DEVICE_TEST(random_graphs_agree_with_differences),
        DEVICE_TEST(second_derivatives_match_the_closed_form),
        DEVICE_TEST(ties_share_evenly),
        DEVICE_TEST(singular_points_give_no_nan),
        DEVICE_TEST(a_gradient_has_its_variables_type),
        DEVICE_TEST(equal_parameters_stay_two),
        DEVICE_TEST(what_is_stopped_or_unrelated_gets_zero),
        DEVICE_TEST(reading_the_loss_first_changes_nothing),
        DEVICE_TEST(history_ends_with_the_variables_handle),
        DEVICE_TEST(a_returned_variable_keeps_its_history),
        DEVICE_TEST(training_runs_in_constant_memory),
        DEVICE_TEST(a_long_chain_needs_no_deep_stack),
        DEVICE_TEST(common_views_fuse_backwards),
        DEVICE_TEST(misuse_is_a_clear_error)};
    return RUN_SUITE(tests);
}
