/* Split arrays give what one process does, at the promised cost. */
#include "tests/mpi/world.h"
#include "tests/support/toy_call.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char hillshade[] =
    "z = astype(x, float32)\n"
    "gx = (z[1:-1, 2:] - z[1:-1, :-2]) / 150\n"
    "gy = (z[2:, 1:-1] - z[:-2, 1:-1]) / 185\n"
    "slope = atan(hypot(gx, gy)); aspect = atan2(gy, -gx)\n"
    "clip(0.7071 * (cos(slope) + sin(slope) * cos(2.356 - aspect)), 0, 1)";

static wf_array noise(wf_dtype dtype, wf_shape shape, uint64_t stream)
{
    const wf_array made = wf_random_uniform(single_context, dtype, shape, 5, stream);
    assert_ok(WF_EVAL(made));
    return made;
}

static wf_array apply(const char *formula, wf_array x, wf_array w)
{
    return wf_expr(NULL, formula, 2, (const char *[]){"x", "w"}, (const wf_array[]){x, w});
}

/* `x` is split both ways in turn, and `w` is replicated. */
static void check_formula(const char *formula, wf_array x, wf_array w, bool stays_split,
                          double ulps)
{
    const wf_scope scope = wf_scope_begin();
    const wf_array expected = apply(formula, x, w);
    for (dealing how = DEAL_EVENLY; how <= DEAL_UNEVENLY; how++) {
        const wf_array result = apply(formula, world_deal(x, how), world_deal(w, DEAL_TO_ALL));
        assert_ok(wf_check(result));
        if (wf_mpi_is_split(result) != stays_split)
            fail_msg("%s is %s", formula, stays_split ? "replicated" : "split");
        check_same(formula, (int)how, wf_mpi_gather(result), expected, ulps);
    }
    assert_ok(wf_scope_end(scope));
}

typedef struct traffic {
    int64_t messages, bytes, collectives, launches;
} traffic;

static traffic traffic_since(traffic start)
{
    return (traffic){wf_count(world_context, WF_COUNT_MESSAGES) - start.messages,
                     wf_count(world_context, WF_COUNT_BYTES_SENT) - start.bytes,
                     wf_count(world_context, WF_COUNT_COLLECTIVES) - start.collectives,
                     wf_count(world_context, WF_COUNT_LAUNCHES) - start.launches};
}

static traffic cost_of(wf_array array)
{
    const traffic start = traffic_since((traffic){0});
    assert_ok(WF_EVAL(array));
    return traffic_since(start);
}

/* One, and on a GPU one more to pick out each run of rows that it sends. */
static int kernels_with_halos(int runs)
{
    return harness_device_is("cpu") ? 1 : 1 + runs;
}

static void stencils_are_the_same_bits(void **state)
{
    (void)state;
    static const char *const formulas[] = {
        "exp(x) * w + sqrt(x)", "x + 0.1 * (roll(x, 1, axis=0) - 2 * x + roll(x, -1, axis=0))",
        "p = pad(x, 1); 4 * x - p[:-2, 1:-1] - p[2:, 1:-1] - p[1:-1, :-2] - p[1:-1, 2:]",
        "x[9:] - x[:-9] + roll(x, 6, axis=0)[9:]",
        "y = x; y[1:-1, 1:-1] = x[:-2, 1:-1] + x[2:, 1:-1]; y[0] = y[-1]; y"};
    const wf_array x = noise(WF_F32, WF_SHAPE(11, 9), 0), w = noise(WF_F32, WF_SHAPE(9), 1);
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        check_formula(formulas[at], x, w, true, 0);
    check_formula(formulas[1], noise(WF_F32, WF_SHAPE(2, 9), 0), w, true, 0);
}

static void a_hillshade_is_the_same_bits_in_one_kernel(void **state)
{
    (void)state;
    const wf_array terrain =
        WF_EXPR_IN(single_context, "y = arange(67)[:, None]; x = arange(45)\n"
                                   "astype(600 + 300 * sin(x / 5) * cos(y / 7) + "
                                   "(x * y) % 23, int16)");
    assert_ok(WF_EVAL(terrain));
    check_formula(hillshade, terrain, terrain, true, 0);
    const traffic cost = cost_of(apply(hillshade, world_deal(terrain, DEAL_EVENLY), wf_int(0)));
    const int neighbours = (world_rank > 0) + (world_rank < world_count - 1);
    assert_int_equal(cost.launches, kernels_with_halos(neighbours));
    assert_int_equal(cost.bytes, neighbours * 45 * sizeof(int16_t));
}

static void reductions_agree_to_rounding(void **state)
{
    (void)state;
    const wf_array x = noise(WF_F64, WF_SHAPE(23, 3), 0), w = noise(WF_F64, WF_SHAPE(3), 1);
    check_formula("sum(x * w) + mean(x, axis=0) + var(x, axis=0) + prod(x + 0.5)", x, w, false, 32);
    check_formula("x / sum(x, axis=0) + sum(x, axis=1, keepdims=True)", x, w, true, 8);
    check_formula("any(x > 0.97, axis=0) + 2 * all(x > 0.03, axis=0)", x, w, false, 0);
}

static void extremes_keep_nan_and_the_first_of_ties(void **state)
{
    (void)state;
    const wf_array x = ARRAY(
        single_context, WF_F32, WF_SHAPE(5, 4), /**/ 3, 1, INFINITY, 2, /**/ 1, 7, INFINITY, 0,
        /**/ 3, NAN, INFINITY, 9, /**/ 1, 0, INFINITY, 9, /**/ 2, NAN, INFINITY, 0);
    check_formula("stack([min(x, axis=0), max(x, axis=0)])", x, x, false, 0);
    check_formula("stack([argmin(x, axis=0), argmax(x, axis=0)])", x, x, false, 0);
    check_formula("argmax(x[:, ::3].T == 1) + 100 * argmin(x[:, ::3].T != 9)", x, x, false, 0);
}

static void indexing_meets_replicated_arrays(void **state)
{
    (void)state;
    const wf_array x = wf_astype(wf_mul(noise(WF_F32, WF_SHAPE(29), 0), wf_int(6)), WF_I32);
    const wf_array w = noise(WF_F32, WF_SHAPE(6, 2), 1);
    check_formula("take(w, x, axis=0)", x, w, true, 0);
    check_formula("bincount(x)", x, w, false, 0);
    const wf_array split = world_deal(x, DEAL_UNEVENLY), table = world_deal(w, DEAL_TO_ALL);
    assert_same(wf_scatter(table, split, WF_EXPR("split[:, None] / 8", split), 0, WF_SCATTER_ADD),
                wf_scatter(w, x, WF_EXPR("x[:, None] / 8", x), 0, WF_SCATTER_ADD), 8);
    const wf_array row = WF_SLICE(w, WF_RANGE(0, 1)), index = wf_mul(split, wf_int(0));
    assert_same(wf_scatter(world_deal(row, DEAL_UNEVENLY), index, wf_real(0.5), 0, WF_SCATTER_MAX),
                wf_maximum(row, wf_real(0.5)), 0);
}

static void order_and_windows_work_along_whole_axes(void **state)
{
    (void)state;
    if (harness_device_is("opencl") && !harness_is_exhaustive())
        skip();
    const wf_array x = noise(WF_F32, WF_SHAPE(11, 40), 0), w = noise(WF_F32, WF_SHAPE(20), 1);
    check_formula("sort(x) + argsort(x) + searchsorted(sort(w), x) + isin(x, w)", x, w, true, 0);
    check_formula("sort(x[:, :5]) + median(x, 1, keepdims=True) + nanmedian(x, 1)[:, None]", x, w,
                  true, 0);
    check_formula("max(sliding_window_view(pad(x, ((0, 0), (2, 2)), 'reflect'), 5, 1), 2)", x, w,
                  true, 0);
    check_formula("segment_sum(x.T, [0, 7, 40]).T + interp(x[:, :2], sort(w), w)", x, w, true, 4);
    check_formula("histogram(x, 5)[0]", x, w, false, 0);
}

static void complex_numbers_and_transforms_work_along_whole_axes(void **state)
{
    (void)state;
    const wf_array x = noise(WF_F32, WF_SHAPE(11, 4), 0), w = noise(WF_F32, WF_SHAPE(4), 1);
    check_formula("z = round(8 * x) * (1 + 2j); abs(roll(z, 1, 0) * z + sum(z, axis=0))", x, w,
                  true, 4);
    check_formula("fft.irfft(fft.rfft(round(8 * x)) * fft.rfft(round(8 * w))) + 0.5", x, w, true,
                  0);
}

/* The second size goes to a BLAS library, where there is one. */
static void products_split_rows_and_contract_over_them(void **state)
{
    (void)state;
    for (int64_t side = 5; side <= 70; side += 65) {
        const wf_array x = noise(WF_F64, WF_SHAPE(side + 1, side), 0);
        const wf_array w = noise(WF_F64, WF_SHAPE(side, side + 1), 1);
        check_formula("x @ w", x, w, true, 32);
        check_formula("x.T @ x + w @ x", x, w, false, 32);
    }
}

/* The first half of the rows adds 2^20 to each sum, and the second takes it away. */
static void a_product_of_halves_is_rounded_after_the_ranks_have_added_their_parts(void **state)
{
    (void)state;
    const wf_array w = WF_EXPR_IN(single_context, "full((128, 64), 128, f16)");
    const wf_array x = WF_EXPR("where(arange(128)[:, None] < 64, w, -w)", w);
    check_formula("x.T @ w", x, w, false, 0);
}

static void a_batch_of_matrices_may_be_split_but_not_a_matrix(void **state)
{
    (void)state;
    for (int64_t side = 2; side <= 9; side += 7) {
        const wf_array x = noise(WF_F64, WF_SHAPE(7, side, side), 0);
        const wf_array w = noise(WF_F64, WF_SHAPE(side), 1);
        check_formula("linalg.solve(x, w) * linalg.det(x)[:, None]", x, w, true, 64);
        check_formula("einsum('bij,bj->bi', abs(x), linalg.svdvals(x))", x, w, true, 64);
    }
    const wf_array rows = world_deal(noise(WF_F64, WF_SHAPE(9, 9), 0), DEAL_EVENLY);
    assert_error(wf_linalg_inv(rows), WF_ERROR_SPLIT, "wf_mpi_");
    assert_error(wf_linalg_svdvals(rows), WF_ERROR_SPLIT, "wf_mpi_");
}

static void a_call_is_divided_as_its_descriptor_says(void **state)
{
    (void)state;
    const int64_t options[CALL_MAX_OPTIONS] = {2};
    const wf_array whole = WF_EXPR("floor(8 * $1)", noise(WF_F32, WF_SHAPE(9, 4), 0));
    wf_array expected[2], results[2];
    assert_ok(call_apply(&toy_call, options, &whole, expected));
    for (dealing how = DEAL_EVENLY; how <= DEAL_UNEVENLY; how++) {
        const wf_array rows = world_deal(whole, how);
        assert_ok(call_apply(&toy_call, options, &rows, results));
        const traffic start = traffic_since((traffic){0});
        assert_ok(wf_eval(2, results));
        assert_int_equal(traffic_since(start).messages, 0);
        assert_true(traffic_since(start).launches <= 1);
        for (int which = 0; which < 2; which++) {
            assert_true(wf_mpi_is_split(results[which]));
            assert_same(wf_mpi_gather(results[which]), expected[which], 0);
        }
        const wf_array columns = wf_transpose(rows);
        assert_fails(
            call_apply(&toy_call, options, &columns, results), WF_ERROR_SPLIT,
            "toy: a float32 array of shape (4, 9) is split between the ranks along axis 1, "
            "and running along the split axis");
    }
}

static void gradients_are_divided_as_their_variables_are(void **state)
{
    (void)state;
    const wf_array x = noise(WF_F64, WF_SHAPE(13, 3), 0), w = noise(WF_F64, WF_SHAPE(3), 1);
    check_formula("v = variable(w); grad(mean(exp(x @ v)), v)", x, w, false, 16);
    check_formula("v = variable(x); grad(sum(v[1:] * v[:-1] * w) + max(v), v)", x, w, true, 4);
    check_formula("v = variable(x); grad(sum(v), v)", x, w, true, 0);
    check_formula("v = variable(x); grad(prod(v, axis=0), v, 1)", x, w, true, 16);
    check_formula("v = variable(x); grad(cumprod(tanh(v), axis=1), v, 1)", x, w, true, 0);
    check_formula("v = variable(x); 9 + grad(std(v) + nanvar(v) + nanmax(v), v)", x, w, true, 4);
    check_formula("v = variable(w); grad(sum(v[i32(abs(tile(x, 9)) * 3)]), v)", x, w, false, 0);
}

static void a_periodic_gradient_sends_only_its_halo(void **state)
{
    (void)state;
    enum { ROWS = 1200, ROW_BYTES = 3 * sizeof(double) };
    const char *formula =
        "v = variable(x); grad(sum(pad(v, ((2, 1), (1, 1)), mode='wrap') ** 3), v)";
    const wf_array whole = noise(WF_F64, WF_SHAPE(ROWS, 3), 0), x = world_deal(whole, DEAL_EVENLY);
    const traffic cost = cost_of(apply(formula, x, x));
    assert_in_range(cost.bytes, 0, 8 * ROW_BYTES);
    assert_int_equal(cost.collectives, 0);
    check_formula(formula, whole, whole, true, 0);
}

static void updates_by_replicated_indices_stay_on_their_ranks(void **state)
{
    (void)state;
    enum { ROWS = 1200, ROW_BYTES = 4 * sizeof(float) };
    static const char *const formulas[] = {
        "y = x; y[[0, 700, -1, 700, 5000]] = arange(5)[:, None]; y",
        "scatter(x, [3, 1199, 3, 600], 0.5, axis=0, mode='add')",
        "scatter(x, [3, 1199, 600], [[0.1], [0.2], [0.3]], axis=0, mode='min')",
        "y = zeros_like(x); y[0] = 1; y",
        "v = variable(x); y = v; y[0] = 0; grad(sum(y), v)",
        "v = variable(x); grad(sum(v[:, [1, 2]]), v)"};
    const wf_array whole = noise(WF_F32, WF_SHAPE(ROWS, 4), 0);
    const wf_array x = wf_mpi_split(wf_ones(world_context, WF_F32, wf_shape_of(whole)));
    assert_ok(WF_EVAL(x));
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        const wf_scope scope = wf_scope_begin();
        const traffic cost = cost_of(apply(formulas[at], x, x));
        assert_int_equal(cost.messages + cost.collectives, 0);
        assert_ok(wf_scope_end(scope));
    }
    /* The operand, the result, and which index names each element last. */
    const int64_t own_bytes = (int64_t)ROWS / world_count * ROW_BYTES;
    assert_in_range(wf_count(world_context, WF_COUNT_PEAK_BYTES), own_bytes, 3 * own_bytes + 256);
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        check_formula(formulas[at], whole, whole, true, 0);
}

static void generators_do_not_depend_on_the_ranks(void **state)
{
    (void)state;
    const wf_shape shape = WF_SHAPE(1001, 3);
    const wf_array drawn = wf_mpi_split(wf_random_normal(world_context, WF_F32, shape, 9, 2));
    assert_int_equal(cost_of(drawn).messages, 0);
    assert_in_range(wf_count(world_context, WF_COUNT_PEAK_BYTES), 1, (1001 / world_count + 1) * 12);
    assert_same(wf_mpi_gather(drawn), wf_random_normal(single_context, WF_F32, shape, 9, 2), 0);

    int64_t first, count, own[10];
    const wf_array counted = wf_mpi_split(WF_EXPR_IN(world_context, "arange(10)"));
    assert_ok(wf_mpi_local_rows(counted, &first, &count));
    assert_int_equal(count, 10 / world_count + (world_rank < 10 % world_count));
    assert_ok(wf_mpi_read_local(counted, own, (size_t)count * sizeof *own));
    for (int64_t at = 0; at < count; at++)
        assert_int_equal(own[at], first + at);
}

static void element_wise_work_is_one_kernel_and_no_message(void **state)
{
    (void)state;
    const wf_array x = world_deal(noise(WF_F32, WF_SHAPE(11, 9), 0), DEAL_EVENLY);
    const wf_array w = world_deal(noise(WF_F32, WF_SHAPE(9), 1), DEAL_TO_ALL);
    const traffic cost = cost_of(apply("exp(x) * w + sqrt(x)", x, w));
    assert_int_equal(cost.launches, 1);
    assert_int_equal(cost.messages + cost.collectives, 0);
}

static void a_step_of_sibling_reductions_has_one_collective(void **state)
{
    (void)state;
    const wf_array whole = wf_round(wf_mul(noise(WF_F32, WF_SHAPE(64), 0), wf_int(999)));
    const wf_array x = world_deal(whole, DEAL_EVENLY);
    const char *formula = "sum(x) + max(x) + argmin(x)";
    const wf_array total = apply(formula, x, x);
    assert_contains(WF_INSPECT(WF_AS_PLAN, total), "collective: combine 40 bytes");
    assert_int_equal(cost_of(total).collectives, 1);
    assert_same(total, apply(formula, whole, whole), 0);
}

static wf_array diffuse(wf_array u, int64_t width)
{
    return WF_EXPR("u + 0.1 * (roll(u, width, axis=0) + roll(u, 1, axis=0) - 4 * u + "
                   "roll(u, -1, axis=0) + roll(u, -width, axis=0))",
                   u, width);
}

static void a_step_sends_only_its_halo(void **state)
{
    (void)state;
    enum { COLUMNS = 16, ROW_BYTES = COLUMNS * sizeof(float) };
    for (int64_t rows = 48; rows <= 4800; rows *= 100) {
        for (int64_t width = 1; width <= 3; width += 2) {
            const wf_array whole = noise(WF_F32, WF_SHAPE(rows, COLUMNS), 0);
            const wf_array next = diffuse(world_deal(whole, DEAL_EVENLY), width);
            if (world_count > 1)
                assert_contains(WF_INSPECT(WF_AS_PLAN, next), "message: send");
            const traffic cost = cost_of(next);
            assert_int_equal(cost.bytes, world_count > 1 ? 2 * width * ROW_BYTES : 0);
            assert_int_equal(cost.messages, world_count > 2 ? 2 : world_count - 1);
            assert_int_equal(cost.collectives, 0);
            assert_int_equal(cost.launches, kernels_with_halos(world_count > 1 ? 2 : 0));
            assert_same(wf_mpi_gather(next), diffuse(whole, width), 0);
        }
    }
}

/* It has few kernels, so that it is quick on a device whose memory the host cannot reach. */
static void rows_pass_through_the_host(void **state)
{
    (void)state;
    int32_t own[4];
    for (int at = 0; at < 4; at++)
        own[at] = 4 * world_rank + at;
    const int count = 4 * world_count;
    const wf_array x = wf_mpi_from_local(world_context, WF_I32, WF_SHAPE(4), own);
    assert_ok(wf_mpi_read_local(WF_EXPR("roll(x, 1) + 100 * max(x)", x), own, sizeof own));
    for (int at = 0; at < 4; at++)
        assert_int_equal(own[at], (4 * world_rank + at + count - 1) % count + 100 * (count - 1));
}

static void memory_falls_with_the_ranks(void **state)
{
    (void)state;
    enum { ROWS = 1200, COLUMNS = 100, ROW_BYTES = COLUMNS * sizeof(float) };
    wf_array u =
        wf_mpi_split(wf_random_uniform(world_context, WF_F32, WF_SHAPE(ROWS, COLUMNS), 1, 0));
    for (int step = 0; step < 6; step++) {
        const wf_scope scope = wf_scope_begin();
        wf_assign(&u, step == 0  ? u
                      : step % 2 ? diffuse(u, 1)
                                 : WF_EXPR("u[1:-1] = (u[:-2] + u[2:]) / 2; u", u));
        assert_ok(wf_scope_end(scope));
    }
    const int64_t own_bytes = (int64_t)ROWS / world_count * ROW_BYTES;
    assert_in_range(wf_count(world_context, WF_COUNT_PEAK_BYTES), own_bytes,
                    2 * own_bytes + 4 * ROW_BYTES);
    assert_ok(wf_release(u));
}

/* With nothing assigned, only the limit on depth cuts the graph. */
static void a_long_lazy_loop_is_cut_alike_and_does_not_drift(void **state)
{
    (void)state;
    wf_context *interpreted = wf_mpi_open(MPI_COMM_WORLD, "interp");
    wf_array whole = WF_EXPR_IN(interpreted, "arange(40) ** 3"), x = wf_mpi_split(whole);
    for (int step = 0; step < 200; step++) {
        x = WF_EXPR("pad(x, 1)[2:] + 3 * roll(x, 1)", x);
        whole = WF_EXPR("pad(whole, 1)[2:] + 3 * roll(whole, 1)", whole);
    }
    int64_t count;
    assert_ok(wf_mpi_local_rows(x, NULL, &count));
    assert_in_range(count, 40 / world_count, 40 / world_count + 1);
    assert_same(wf_mpi_gather(x), whole, 0);
    wf_close(interpreted);
}

/* Every step's array is still named by a temporary when the last is evaluated. */
static void a_long_graph_stores_nothing_in_arrays_that_are_still_named(void **state)
{
    (void)state;
    enum { ELEMENTS = 120000, STEPS = 600 };
    const wf_array start = noise(WF_F32, WF_SHAPE(ELEMENTS), 0);
    wf_array u = wf_mpi_split(wf_random_uniform(world_context, WF_F32, WF_SHAPE(ELEMENTS), 5, 0));
    wf_array whole = start, halfway[2] = {u, whole};
    for (int step = 0; step < STEPS; step++) {
        u = WF_EXPR("(roll(u, 1) + roll(u, -1)) / 2", u);
        whole = WF_EXPR("(roll(whole, 1) + roll(whole, -1)) / 2", whole);
        if (step == STEPS / 2)
            memcpy(halfway, (const wf_array[]){u, whole}, sizeof halfway);
    }
    assert_ok(WF_EVAL(u));
    const int64_t own_bytes = (int64_t)sizeof(float) * ELEMENTS / world_count;
    assert_in_range(wf_count(world_context, WF_COUNT_PEAK_BYTES), own_bytes, 5 * own_bytes);
    assert_same(wf_mpi_gather(u), whole, 0);
    assert_same(wf_mpi_gather(halfway[0]), halfway[1], 0);
}

static void a_long_graph_gathers_an_array_once(void **state)
{
    (void)state;
    enum { ELEMENTS = 1200 };
    const wf_array whole = WF_EXPR("int64(9 * $1)", noise(WF_F32, WF_SHAPE(ELEMENTS), 0));
    const wf_array gathered = wf_mpi_gather(world_deal(whole, DEAL_EVENLY));
    wf_array total = gathered, expected = whole;
    for (int step = 0; step < 500; step++) {
        total = WF_EXPR("total * 3 % 101 + gathered", total, gathered);
        expected = WF_EXPR("expected * 3 % 101 + whole", expected, whole);
    }
    assert_int_equal(cost_of(total).messages, world_count - 1);
    assert_same(total, expected, 0);
}

static void pending_data_is_reclaimed_on_every_rank(void **state)
{
    (void)state;
    enum { ELEMENTS = 1 << 20, ROUNDS = 100 };
    float *zeros = calloc(ELEMENTS, sizeof *zeros);
    wf_array total = wf_hold(wf_mpi_from_local(world_context, WF_F32, WF_SHAPE(ELEMENTS), zeros));
    for (int round = 0; round < ROUNDS; round++) {
        const wf_scope scope = wf_scope_begin();
        const wf_array earlier = total;
        total = wf_hold(
            wf_add(total, wf_mpi_from_local(world_context, WF_F32, WF_SHAPE(ELEMENTS), zeros)));
        wf_release(earlier);
        assert_ok(wf_scope_end(scope));
    }
    assert_in_range(wf_count(world_context, WF_COUNT_PEAK_BYTES), 1,
                    ROUNDS / 2 * sizeof *zeros * ELEMENTS);
    assert_ok(wf_release(total));
    free(zeros);
}

static void a_long_message_goes_in_parts(void **state)
{
    (void)state;
    const char *formula = "arange(5000003, dtype=int32)";
    const wf_array whole =
        wf_mpi_gather(wf_mpi_split(wf_expr(world_context, formula, 0, NULL, NULL)));
    assert_values(
        wf_all(wf_equal(whole, wf_expr(world_context, formula, 0, NULL, NULL)), WF_ALL_AXES, false),
        WF_BOOL, WF_SHAPE(), 1);
    if (world_count > 1)
        assert_true(wf_count(world_context, WF_COUNT_BYTES_SENT) > 4 << 20);
}

static void files_round_trip_without_a_whole_copy(void **state)
{
    (void)state;
    const wf_array whole = noise(WF_F64, WF_SHAPE(203, 7), 0);
    const char *path = world_path("split.npy");
    for (dealing how = DEAL_EVENLY; how <= DEAL_TO_ALL; how++) {
        assert_ok(wf_mpi_save_npy(world_deal(wf_add(whole, wf_int(how)), how), path));
        assert_same(wf_load_npy(single_context, path), wf_add(whole, wf_int(how)), 0);
    }
    wf_context *fresh = wf_mpi_open(MPI_COMM_WORLD, harness_device());
    const wf_array loaded = wf_mpi_load_npy(fresh, path);
    assert_ok(wf_mpi_save_npy(loaded, path));
    assert_in_range(wf_count(fresh, WF_COUNT_PEAK_BYTES), 1, (203 / world_count + 1) * 7 * 8);
    assert_same(wf_mpi_gather(loaded), wf_load_npy(single_context, path), 0);
    wf_close(fresh);

    static const char *const fixtures[] = {"data/npy/fortran.npy", "data/npy/big_endian_f8.npy",
                                           "data/npy/empty.npy", "data/npy/rank_0.npy"};
    for (size_t at = 0; at < COUNT_OF(fixtures); at++) {
        const wf_array expected = wf_load_npy(single_context, fixtures[at]);
        assert_ok(wf_mpi_save_npy(wf_mpi_load_npy(world_context, fixtures[at]), path));
        assert_same(wf_load_npy(single_context, path), expected, 0);
    }
}

static void a_file_may_have_a_long_path(void **state)
{
    (void)state;
    enum { PART = 250 };
    char folder[PART + 1] = "", name[3 * PART];
    memset(folder, 'd', PART);
    if (world_rank == 0)
        assert_int_equal(mkdir(harness_scratch_path(folder), S_IRWXU), 0);
    snprintf(name, sizeof name, "%s/%s.npy", folder, folder);
    const wf_array whole = noise(WF_F32, WF_SHAPE(9, 2), 0);
    assert_ok(wf_mpi_save_npy(world_deal(whole, DEAL_EVENLY), world_path(name)));
    assert_same(wf_mpi_gather(wf_mpi_load_npy(world_context, world_path(name))), whole, 0);
}

static void a_path_may_hold_any_character(void **state)
{
    (void)state;
    static const char *const names[] = {"run-12:30/a.npy", "ufs:a.npy", "100%s %n,;'\"\\*\n.npy"};
    if (world_rank == 0)
        assert_int_equal(mkdir(harness_scratch_path("run-12:30"), S_IRWXU), 0);
    const wf_array whole = noise(WF_F32, WF_SHAPE(9, 2), 0);
    for (size_t at = 0; at < COUNT_OF(names); at++) {
        const char *path = world_path(names[at]);
        assert_ok(wf_mpi_save_npy(world_deal(whole, DEAL_EVENLY), path));
        assert_same(wf_mpi_gather(wf_mpi_load_npy(world_context, path)), whole, 0);
    }
}

static void loops_give_what_one_process_does(void **state)
{
    (void)state;
    static const char *const formulas[] = {
        "def mix(u): return roll(u, 1, 0) - roll(u, -1, 0)\nfor i in range(9): x = mix(x) + i\nx",
        "for i in range(7): x[1:-1] = 0.25 * (x[2:] + x[:-2]) + w\nx",
        "for j in range(1, 4): x[:, j] += w[j] * x[:, j - 1]\nx",
        "while x.max() < 50: x = x * 2 + roll(x, 1, 0)\nx",
        "n = 0\nwhile x < 3: x = x * 2 + w; n += 1\nx + n",
        "u = v = variable(x)\nfor i in range(3): u = u * u * w\ngrad(sum(u), v)"};
    const wf_array x = noise(WF_F64, WF_SHAPE(23, 4), 0), w = noise(WF_F64, WF_SHAPE(4), 1);
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        check_formula(formulas[at], x, w, true, 0);
    assert_ok(wf_set(world_context, WF_OPT_MAX_TRIPS, 5));
    assert_fails(WF_EVAL(apply("while x.sum() > 0: x += 1\nx", world_deal(x, DEAL_EVENLY), w)),
                 WF_ERROR_LIMIT, "trips");
}

static void functions_apply_to_split_arrays(void **state)
{
    (void)state;
    const wf_array whole = noise(WF_F32, WF_SHAPE(23, 4), 0), x = world_deal(whole, DEAL_UNEVENLY);
    const double rate = 0.25;
    wf_function *step = WF_COMPILE("x + rate * (roll(x, 1, 0) - x.max(axis=0))", x, rate);
    wf_array result;
    assert_ok(wf_apply(step, &result, (wf_array[]){x, wf_real(0.5)}));
    assert_ok(wf_loop(step, 3, &result, 2, (wf_array[]){result, wf_real(0.5)}));
    assert_true(wf_mpi_is_split(result));
    assert_same(
        wf_mpi_gather(result),
        apply("for i in range(4): x = x + 0.5 * (roll(x, 1, 0) - x.max(axis=0))\nx", whole, whole),
        0);
    float memory[23 * 4] = {0};
    assert_int_equal(wf_call(step, (void *[]){memory}, (const void *[]){memory, &rate}),
                     WF_ERROR_SPLIT);
    wf_function_release(step);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(stencils_are_the_same_bits),
        WORLD_TEST(a_hillshade_is_the_same_bits_in_one_kernel),
        WORLD_TEST(reductions_agree_to_rounding),
        WORLD_TEST(extremes_keep_nan_and_the_first_of_ties),
        WORLD_TEST(indexing_meets_replicated_arrays),
        WORLD_TEST(order_and_windows_work_along_whole_axes),
        WORLD_TEST(complex_numbers_and_transforms_work_along_whole_axes),
        WORLD_TEST(products_split_rows_and_contract_over_them),
        WORLD_TEST(a_product_of_halves_is_rounded_after_the_ranks_have_added_their_parts),
        WORLD_TEST(a_batch_of_matrices_may_be_split_but_not_a_matrix),
        WORLD_TEST(a_call_is_divided_as_its_descriptor_says),
        WORLD_TEST(gradients_are_divided_as_their_variables_are),
        WORLD_TEST(a_periodic_gradient_sends_only_its_halo),
        WORLD_TEST(updates_by_replicated_indices_stay_on_their_ranks),
        WORLD_TEST(loops_give_what_one_process_does),
        WORLD_TEST(functions_apply_to_split_arrays),
        WORLD_TEST(generators_do_not_depend_on_the_ranks),
        WORLD_TEST(element_wise_work_is_one_kernel_and_no_message),
        WORLD_TEST(a_step_of_sibling_reductions_has_one_collective),
        WORLD_TEST(a_step_sends_only_its_halo),
        WORLD_TEST(rows_pass_through_the_host),
        WORLD_TEST(memory_falls_with_the_ranks),
        WORLD_TEST(a_long_lazy_loop_is_cut_alike_and_does_not_drift),
        WORLD_TEST(a_long_graph_stores_nothing_in_arrays_that_are_still_named),
        WORLD_TEST(a_long_graph_gathers_an_array_once),
        WORLD_TEST(pending_data_is_reclaimed_on_every_rank),
        WORLD_TEST(a_long_message_goes_in_parts),
        WORLD_TEST(files_round_trip_without_a_whole_copy),
        WORLD_TEST(a_file_may_have_a_long_path),
        WORLD_TEST(a_path_may_hold_any_character)};
    return RUN_WORLD_SUITE(tests);
}
