/* Large matrix products, and when their library is loaded. The oracle has the small ones.
 * CLBlast's kernels take a minute to compile, so it takes part only with WEFT_TEST_EXHAUSTIVE. */
#include "src/graph/context.h"
#include "src/ops/matmul_call.h"
#include "tests/device/child.h"

#include <fenv.h>
#include <link.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 67, DEPTH = 71, COLUMNS = 59, BATCHES = 3 };

/* Small whole numbers, whose sums are exact in any order. */
static wf_array filled(wf_context *context, wf_dtype dtype, wf_shape shape)
{
    int64_t size = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        size *= shape.extents[axis];
    long double *values = calloc((size_t)size, sizeof *values);
    for (int64_t at = 0; at < size; at++)
        values[at] = (long double)((at * at + size) % 1009 % 9 - 4);
    const wf_array array = array_of_values(context, dtype, shape, (size_t)size, values);
    free(values);
    return array;
}

static void assert_is_product(wf_array product, wf_array x, wf_array y)
{
    wf_context *interpreter = wf_open("interp");
    wf_array copies[2] = {x, y};
    for (int side = 0; side < 2; side++) {
        long double *values = read_values(copies[side]);
        copies[side] =
            array_of_values(interpreter, wf_dtype_of(copies[side]), wf_shape_of(copies[side]),
                            (size_t)wf_size(copies[side]), values);
        free(values);
    }
    assert_same(product,
                WF_EXPR("sum($1[..., None] * $2[..., None, :, :], axis=-2)", copies[0], copies[1]),
                0);
    wf_close(interpreter);
}

static void need_library(wf_context *context)
{
    if (matmul_prepare(context->device, WF_F32) != WF_OK)
        skip();
}

static void a_library_reads_transposed_and_shared_operands_where_they_lie(void **state)
{
    need_library(*state);
    for (unsigned form = 0; form < 16; form++) {
        const int64_t left = form & 4U ? BATCHES : 1, right = form & 8U ? BATCHES : 1;
        const wf_array x =
            form & 1U ? WF_EXPR("$1.mT", filled(*state, WF_F32, WF_SHAPE(left, DEPTH, ROWS)))
                      : filled(*state, WF_F32, WF_SHAPE(left, ROWS, DEPTH));
        const wf_array y =
            form & 2U ? WF_EXPR("$1.mT", filled(*state, WF_F32, WF_SHAPE(right, COLUMNS, DEPTH)))
                      : filled(*state, WF_F32, WF_SHAPE(right, DEPTH, COLUMNS));
        const wf_array product = wf_matmul(x, y);
        const int64_t launches = wf_count(*state, WF_COUNT_LAUNCHES);
        assert_ok(WF_EVAL(product));
        assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES), launches + 1);
        assert_is_product(product, x, y);
    }
}

static void plain_matrices_take_one_library_call_and_no_kernel(void **state)
{
    need_library(*state);
    const wf_array x = filled(*state, WF_F32, WF_SHAPE(DEPTH, ROWS));
    const wf_array product = WF_EXPR("x.T @ x", x);
    assert_ok(WF_EVAL(product));
    assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES), 1);
    assert_int_equal(wf_count(*state, WF_COUNT_COMPILES) + wf_count(*state, WF_COUNT_DISK_HITS), 0);
    assert_is_product(product, wf_transpose(x), x);
}

static void large_products_broadcast_promote_and_take_lazy_operands(void **state)
{
    const wf_array x = wf_flip(filled(*state, WF_F32, WF_SHAPE(2, 1, ROWS, DEPTH)), WF_AXES(-1));
    const wf_array y = wf_add(filled(*state, WF_F64, WF_SHAPE(BATCHES, DEPTH, COLUMNS)), wf_int(1));
    assert_is_product(wf_matmul(x, y), x, y);
}

static void gradients_pass_through_large_products_of_unequal_rank(void **state)
{
    const wf_array x = wf_variable(filled(*state, WF_F32, WF_SHAPE(2, DEPTH, ROWS)));
    const wf_array y = wf_variable(filled(*state, WF_F32, WF_SHAPE(DEPTH, COLUMNS)));
    const wf_array w = filled(*state, WF_F32, WF_SHAPE(2, ROWS, COLUMNS));
    assert_same(WF_EXPR("grad(sum(x.mT @ y * w), x)", x, y, w), WF_EXPR("y @ w.mT", y, w), 0);
    assert_same(WF_EXPR("grad(sum(x.mT @ y * w), y)", x, y, w), WF_EXPR("sum(x @ w, 0)", x, w), 0);
}

static void what_the_destination_held_does_not_reach_the_result(void **state)
{
    static float result[ROWS * ROWS];
    const wf_array poison = wf_full(*state, WF_F32, WF_SHAPE(ROWS, ROWS), wf_real(NAN));
    assert_ok(wf_read(wf_keep(poison), result, sizeof result));
    const wf_array x = wf_ones(*state, WF_F32, WF_SHAPE(ROWS, ROWS));
    assert_ok(wf_read(wf_matmul(x, x), result, sizeof result));
    for (size_t at = 0; at < COUNT_OF(result); at++)
        assert_true(result[at] == ROWS);
}

/* TF32 would lose the 2^-20, and rounding upward would keep the 2^-30. */
static void precision_is_full_whatever_the_callers_rounding(void **state)
{
    static float result[ROWS * ROWS];
    const wf_array x =
        WF_EXPR_IN(*state, "x = zeros(($1, $1), f32); x[:, :2] = [1 + 2**-20, 2**-30]; x", ROWS);
    const wf_array product = wf_matmul(x, wf_ones(*state, WF_F32, WF_SHAPE(ROWS, ROWS)));
    fesetround(FE_UPWARD);
    const wf_status status = wf_read(product, result, sizeof result);
    fesetround(FE_TONEAREST);
    assert_ok(status);
    for (size_t at = 0; at < COUNT_OF(result); at++)
        assert_true(result[at] == 1 + 0x1p-20F);
}

static void halves_accumulate_in_float32(void **state)
{
    const wf_array x = wf_ones(*state, WF_F16, WF_SHAPE(4096));
    assert_values(wf_matmul(x, x), WF_F16, WF_SHAPE(), 4096);
}

static void shapes_that_do_not_fit_are_named(void **state)
{
    const wf_array x = wf_ones(*state, WF_F32, WF_SHAPE(2, 3, 4));
    assert_error(wf_matmul(x, x), WF_ERROR_SHAPE, "(2, 3, 4) and (2, 3, 4)");
    assert_error(WF_EXPR("x @ ones((3, 4, 1))", x), WF_ERROR_SHAPE, "batches");
    assert_error(wf_matmul(x, wf_int(2)), WF_ERROR_SHAPE, "no axes");
    assert_error(wf_matmul(wf_fail("earlier"), x), WF_ERROR_USER, "earlier");
}

static int is_blas(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    const char *name = strrchr(library->dlpi_name, '/');
    return name && (strstr(name, "blas") || strstr(name, "blis"));
}

static void thin_then_large(void)
{
    wf_context *context = wf_open(harness_device());
    const wf_array x = filled(context, WF_F32, WF_SHAPE(ROWS, ROWS));
    assert_ok(WF_EVAL(WF_EXPR("exp(x) @ x[0]", x)));
    assert_false(dl_iterate_phdr(is_blas, NULL));
    assert_ok(wf_check(wf_matmul(x, x)));
    const bool loaded = dl_iterate_phdr(is_blas, NULL);
    assert_true(loaded || matmul_prepare(context->device, WF_F32) != WF_OK);
    wf_close(context);
}

static void no_blas_is_loaded_before_a_large_product(void **state)
{
    (void)state;
    assert_scenario(thin_then_large, NULL);
}

static void without_library(void)
{
    wf_context *context = wf_open(harness_device());
    const wf_array x = filled(context, WF_F32, WF_SHAPE(ROWS, ROWS)), product = wf_matmul(x, x);
    assert_contains(WF_INSPECT(WF_AS_PLAN, product), "no BLAS library");
    assert_is_product(product, x, x);
    wf_close(context);
}

static void a_kernel_stands_in_for_a_missing_library_and_the_plan_says_so(void **state)
{
    (void)state;
    assert_scenario(without_library, harness_device_is("cuda") ? "WEFT_CUBLAS_LIBRARY=absent.so"
                                     : harness_device_is("opencl")
                                         ? "WEFT_CLBLAST_LIBRARY=absent.so"
                                         : "WEFT_BLAS_LIBRARY=absent.so");
}

int main(int count, char **arguments)
{
    const scenario scenarios[] = {SCENARIO(thin_then_large), SCENARIO(without_library)};
    if (!getenv("WEFT_TEST_EXHAUSTIVE"))
        setenv("WEFT_CLBLAST_LIBRARY", "absent.so", 1);
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(a_library_reads_transposed_and_shared_operands_where_they_lie),
        DEVICE_TEST(plain_matrices_take_one_library_call_and_no_kernel),
        DEVICE_TEST(large_products_broadcast_promote_and_take_lazy_operands),
        DEVICE_TEST(gradients_pass_through_large_products_of_unequal_rank),
        DEVICE_TEST(what_the_destination_held_does_not_reach_the_result),
        DEVICE_TEST(precision_is_full_whatever_the_callers_rounding),
        DEVICE_TEST(halves_accumulate_in_float32),
        DEVICE_TEST(shapes_that_do_not_fit_are_named),
        DEVICE_TEST(no_blas_is_loaded_before_a_large_product),
        DEVICE_TEST(a_kernel_stands_in_for_a_missing_library_and_the_plan_says_so),
    };
    return RUN_SUITE(tests);
}
