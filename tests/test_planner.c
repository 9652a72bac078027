/* Where graphs are cut, and how that is shown. Plans and sources need no device. */
#include "jit/backend.h"
#include "src/graph/operand.h"
#include "src/plan/plan.h"
#include "tests/support/harness.h"

#include <stdlib.h>
#include <string.h>

static wf_array data(wf_context *context, wf_shape shape)
{
    static float zeros[1 << 20];
    return wf_from_host(context, WF_F32, shape, zeros);
}

static int occurrences(const char *whole, const char *part)
{
    int count = 0;
    for (; (whole = strstr(whole, part)); whole++)
        count++;
    return count;
}

static int kernel_count(wf_format format, wf_array result)
{
    return occurrences(WF_INSPECT(format, result), "weft_kernel(");
}

/* The same on a CPU and on a GPU. */
static void assert_kernels(wf_array result, int expected)
{
    assert_int_equal(kernel_count(WF_AS_LLVM, result), expected);
    assert_int_equal(kernel_count(WF_AS_CUDA, result), expected);
}

static void a_costly_value_is_stored_and_a_cheap_one_recomputed(void **state)
{
    const wf_array x = data(*state, WF_SHAPE(1024, 1024)), row = data(*state, WF_SHAPE(1024));
    assert_kernels(WF_EXPR("x + (2 * row + 1)", x, row), 1);
    assert_kernels(WF_EXPR("x + exp(sin(row))", x, row), 2);
    assert_kernels(WF_EXPR("y = 2 * x; y[2:] + y[1:-1] + y[:-2]", x), 1);
    const wf_array nearby = WF_EXPR("y = exp(sin(tile(x, (3, 1)))); y[2:] + y[1:-1] + y[:-2]", x);
    assert_kernels(nearby, 1);
    assert_contains(WF_INSPECT(WF_AS_PLAN, nearby), "a halo of 2");
    const wf_array costly = WF_EXPR("y = exp(sin(x)); y + y.T + y[::-1]", x);
    assert_kernels(costly, 2);
    assert_contains(WF_INSPECT(WF_AS_PLAN, costly), "computing it at each use would cost more");
}

static wf_array views_of_a_square(void **state, int64_t side)
{
    const wf_array x = data(*state, WF_SHAPE(side, side));
    return WF_EXPR("n = x.shape[0] // 2\n"
                   "pad(roll(x.T, 3)[::2], 1) + "
                   "concat([x[:n + 2, :2], tile(x[:n + 2, :n], 2)], axis=1)",
                   x);
}

static void views_fuse_unless_a_cpu_would_gather_a_large_transpose(void **state)
{
    assert_kernels(views_of_a_square(state, 256), 1);
    const wf_array large = views_of_a_square(state, 1024);
    assert_int_equal(kernel_count(WF_AS_LLVM, large), 2);
    assert_int_equal(kernel_count(WF_AS_CUDA, large), 1);
}

static void row_reductions_fuse(void **state)
{
    const wf_array x = data(*state, WF_SHAPE(1024, 1024));
    assert_kernels(
        WF_EXPR("e = exp(x - max(x, axis=1, keepdims=True)); e / sum(e, axis=1, keepdims=True)", x),
        1);
    assert_kernels(
        WF_EXPR("(x - mean(x, axis=1, keepdims=True)) / std(x, axis=1, keepdims=True)", x), 1);
    assert_kernels(WF_EXPR("m = max(x, axis=1); m + log(sum(exp(x - m[:, None]), axis=1))", x), 1);
    assert_kernels(
        WF_EXPR("v = reshape(x, (-1, 4)); v / sqrt(sum(v * v, axis=1, keepdims=True))", x), 1);
    assert_kernels(WF_EXPR("v = variable(x); e = exp(v - max(v, axis=1, keepdims=True))\n"
                           "grad(sum(x * e / sum(e, axis=1, keepdims=True)), v)",
                           x),
                   1);
    assert_kernels(WF_EXPR("sqrt(sum(x * x))", x), 2);
}

static void rewrites_and_joins_combine(void **state)
{
    const wf_array a = WF_EXPR("tile($1, (16, 1))", data(*state, WF_SHAPE(256, 4096)));
    const wf_array k = wf_astype(data(*state, WF_SHAPE(262144)), WF_I32);
    assert_contains(
        WF_INSPECT(WF_AS_PLAN, WF_EXPR("y = sum(a * sum(a, axis=1, keepdims=True), axis=0)\n"
                                       "scatter(zeros(16), k, k * sum(y), mode='add')",
                                       a, k)),
        "float32 (512, 4096)");

    /* A long reduction cannot run inside a tile. */
    const wf_array u = WF_EXPR("tile($1, (4, 1, 1))", data(*state, WF_SHAPE(1024, 512, 1))),
                   t = WF_EXPR("u + arange(32, dtype=float32)", u);
    wf_array pair[2];
    assert_ok(WF_EXPRS(
        pair, 2,
        "y = exp(sin(u)); sum(t, axis=2, keepdims=True), y + roll(y, 1, 0) + roll(y, 1, 1)", u, t));
    assert_contains(wf_inspect(WF_AS_PLAN, 2, pair, NULL), "2 kernels\n");

    /* One of these lengths fills a kernel's stages just as the first result joins it. */
    const wf_array rows = data(*state, WF_SHAPE(32, 8, 40));
    pair[0] = WF_EXPR("sum(rows, axis=2, keepdims=True)", rows);
    pair[1] = WF_EXPR("$1[:, :1]", pair[0]);
    for (int length = 10; length < 30; length++) {
        pair[1] = WF_EXPR("$1 + sum($2[:, :, :$3], axis=2, keepdims=True)", pair[1], rows, length);
        assert_contains(wf_inspect(WF_AS_PLAN, 2, pair, NULL), "asked for");
    }
}

static void only_the_costly_value_beneath_is_kept_for_a_tile(void **state)
{
    const wf_array x = data(*state, WF_SHAPE(1024, 1024));
    const char *source = WF_INSPECT(
        WF_AS_CUDA, WF_EXPR("y = exp(sin(x)); z = 2 * y\n"
                            "roll(z, 1, 0) + roll(z, 1, 1) + roll(y, -1, 0) + roll(y, -1, 1)",
                            x));
    assert_int_equal(occurrences(source, "__shared__"), 1);
}

static void nested_transposes_plan_quickly(void **state)
{
    wf_array y = data(*state, WF_SHAPE(60060));
    for (int round = 0; round < 20; round++)
        y = WF_EXPR("y.reshape(60, 1001).T.reshape(77, 780).T.reshape(-1)", y);
    assert_contains(WF_INSPECT(WF_AS_PLAN, y), "asked for");
}

static void both_passes_of_a_variance_run_in_parallel(void **state)
{
    const wf_array x = data(*state, WF_SHAPE(1024, 1024));
    const char *shown = WF_INSPECT(WF_AS_PLAN, wf_var(x, WF_ALL_AXES, false, 0));
    assert_int_equal(occurrences(shown, " 64 tasks"), 2);
}

static void heavy_work_is_never_left_to_one_thread(void **state)
{
    static const char *const formulas[] = {
        "mean(log(sum(exp(x), axis=1)))",
        "max(sum(x, axis=0))",
        "sum(x * v, axis=1) / sum(v)",
        "sum(x, axis=1) * max(v)",
        "max(v) * sum(x, axis=1)",
        "scatter(zeros(9, float32), astype(v, int32), sum(exp(x), axis=1), mode='add')"};
    const wf_array x = data(*state, WF_SHAPE(1024, 1024)), v = data(*state, WF_SHAPE(1024));
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        const char *shown = WF_INSPECT(WF_AS_PLAN, WF_EXPR(formulas[at], x, v));
        const char *heavy = strstr(shown, ": 4");
        while (heavy && strtol(heavy + 2, NULL, 10) < 4 << 20)
            heavy = strstr(heavy + 1, ": 4");
        assert_contains(shown, " tasks");
        assert_true(heavy && strtol(strstr(heavy, "lanes, ") + strlen("lanes, "), NULL, 10) >= 16);
    }
}

static void the_cost_of_repeated_stencils_is_linear(void **state)
{
    wf_array u = data(*state, WF_SHAPE(1024, 1024));
    for (int step = 0; step < 20; step++)
        u = WF_EXPR("u[1:-1, 1:-1] + u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2]", u);
    assert_in_range(occurrences(WF_INSPECT(WF_AS_PLAN, u), " + "), 80, 2000);
}

static void equal_expressions_are_computed_once(void **state)
{
    const wf_array x = data(*state, WF_SHAPE(100));
    assert_int_equal(occurrences(WF_INSPECT(WF_AS_PLAN, wf_add(wf_exp(x), wf_exp(x))), "exp("), 1);
}

static void without_fusion_each_operation_is_a_kernel(void **state)
{
    const wf_array x = data(*state, WF_SHAPE(100));
    assert_ok(wf_set(*state, WF_OPT_FUSION, 0));
    assert_kernels(WF_EXPR("exp(x[::-1] * 2) + x", x), 3);
}

static void literals_are_constants_and_the_callers_numbers_are_not(void **state)
{
    const wf_array x = data(*state, WF_SHAPE(100));
    const double secret_name = 7.25;
    const char *source = WF_INSPECT(WF_AS_CUDA, WF_EXPR("x * 0.1 + secret_name", x, secret_name));
    assert_contains(source, "// out0 = in0 * 0.1 + scalar0");
    assert_contains(source, "* 0.1f + scalar0");
    assert_null(strstr(source, "7.25"));
    assert_null(strstr(source, "secret"));
    assert_null(strstr(source, "double"));
    assert_null(strstr(source, "#include"));
}

static void every_format_is_shown_and_nothing_runs(void **state)
{
    const wf_array x = data(*state, WF_SHAPE(1024, 1024)), y = wf_sqrt(x);
    assert_contains(WF_INSPECT(WF_AS_LLVM, y), "x float> @llvm.sqrt");
    assert_contains(WF_INSPECT(WF_AS_CUDA, y), "*(const f32x4 *)&in0[i]");
    assert_contains(WF_INSPECT(WF_AS_OPENCL, y), "FP_CONTRACT OFF");
    assert_contains(WF_INSPECT(WF_AS_PLAN, y), "writes out0: float32 (1024, 1024), asked for");
    assert_contains(WF_INSPECT(WF_AS_DOT, y), "n0 -> n1");
    assert_contains(WF_INSPECT(WF_AS_PLAN, x), "0 kernels");
    wf_status status = WF_OK;
    wf_inspect((wf_format)99, 1, &y, &status);
    assert_fails(status, WF_ERROR_ARGUMENT, "99");
    assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES), 0);
    if (wf_backend_check(WF_BACKEND_CPU) == WF_OK)
        assert_contains(WF_INSPECT(WF_AS_ASM, y), "sqrt");
}

/* Plans for a device that is not here, and gives the most bytes that any step passes. */
static wf_status plan_for(const target *device_traits, wf_array result, size_t *argument_bytes)
{
    trace_root root = {0};
    trace captured;
    plan *made = NULL;
    assert_ok(operand_node("test", result, &root.array));
    assert_ok(trace_capture(&captured, TRACE_TO_LOOK, 1, &root));
    const wf_status status = plan_create(&captured, device_traits, &made);
    *argument_bytes = 0;
    for (int32_t step = 0; made && step < made->step_count; step++) {
        size_t bytes = 0;
        assert_int_equal(made->steps[step].action.kind, STEP_KERNEL);
        const kernel *description = made->steps[step].action.kernel.description;
        for (int32_t at = 0; at < description->parameter_count; at++)
            bytes += kernel_parameter_bytes(description, at);
        *argument_bytes = bytes > *argument_bytes ? bytes : *argument_bytes;
    }
    plan_release(made);
    trace_release(&captured);
    node_release(root.array);
    return status;
}

static void a_device_is_asked_for_nothing_that_it_lacks(void **state)
{
    target modest = backend_typical_gpu(LANGUAGE_OPENCL);
    modest.features = 0;
    modest.argument_bytes = 256;
    size_t bytes;
    wf_array total = data(*state, WF_SHAPE(100));
    for (int more = 0; more < 90; more++)
        total = wf_add(total, data(*state, WF_SHAPE(100)));
    assert_ok(plan_for(&modest, wf_mul(total, wf_real(0.5)), &bytes));
    assert_in_range(bytes, 128, 256);
    assert_fails(plan_for(&modest, wf_astype(total, WF_F64), &bytes), WF_ERROR_UNAVAILABLE,
                 "no float64");
    modest.features = TARGET_INEXACT_FLOAT32;
    assert_fails(plan_for(&modest, total, &bytes), WF_ERROR_UNAVAILABLE, "strict float32");
    assert_fails(plan_for(&modest, wf_greater(data(*state, WF_SHAPE(100)), wf_real(0)), &bytes),
                 WF_ERROR_UNAVAILABLE, "strict float32");
    assert_ok(wf_set(*state, WF_OPT_FAST_MATH, 1));
    assert_ok(plan_for(&modest, total, &bytes));
}

static void rules_take_no_memory(void **state)
{
    const wf_array total =
        WF_EXPR_IN(*state, "eye(100000) + ones(100000) + arange(100000) + linspace(0, 1, 100000)");
    assert_layout(total, WF_F64, WF_SHAPE(100000, 100000));
    assert_int_equal(wf_count(*state, WF_COUNT_PEAK_BYTES), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(a_costly_value_is_stored_and_a_cheap_one_recomputed),
        DEVICE_TEST(views_fuse_unless_a_cpu_would_gather_a_large_transpose),
        DEVICE_TEST(row_reductions_fuse),
        DEVICE_TEST(both_passes_of_a_variance_run_in_parallel),
        DEVICE_TEST(rewrites_and_joins_combine),
        DEVICE_TEST(nested_transposes_plan_quickly),
        DEVICE_TEST(only_the_costly_value_beneath_is_kept_for_a_tile),
        DEVICE_TEST(heavy_work_is_never_left_to_one_thread),
        DEVICE_TEST(the_cost_of_repeated_stencils_is_linear),
        DEVICE_TEST(equal_expressions_are_computed_once),
        DEVICE_TEST(without_fusion_each_operation_is_a_kernel),
        DEVICE_TEST(literals_are_constants_and_the_callers_numbers_are_not),
        DEVICE_TEST(every_format_is_shown_and_nothing_runs),
        DEVICE_TEST(a_device_is_asked_for_nothing_that_it_lacks),
        DEVICE_TEST(rules_take_no_memory),
    };
    return RUN_SUITE(tests);
}
