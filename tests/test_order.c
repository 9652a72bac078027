/* Sorts and segments at the sizes where their methods change, what fuses, and gradients. The oracle
 * has the small cases. */
#include "tests/support/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool precedes(long double first, long double second, bool descending)
{
    return !isnan(first) && (isnan(second) || (descending ? first > second : first < second));
}

/* Each position is in range and follows the last in a strict order, so they are a permutation. */
static void check_sorts(wf_array x, bool descending)
{
    const wf_scope scope = wf_scope_begin();
    long double *given = read_values(x), *sorted = read_values(wf_sort(x, -1, descending));
    long double *order = read_values(wf_argsort(x, -1, descending));
    const int64_t length = wf_extent(x, -1), size = wf_size(x);
    for (int64_t at = 0; at < size; at++) {
        assert_true(order[at] >= 0 && order[at] < length);
        const long double element = given[at - at % length + (int64_t)order[at]];
        assert_true(element == sorted[at] || (isnan(element) && isnan(sorted[at])));
        assert_true(at % length == 0 || precedes(sorted[at - 1], element, descending) ||
                    (!precedes(element, sorted[at - 1], descending) && order[at - 1] < order[at]));
    }
    free(given);
    free(sorted);
    free(order);
    assert_ok(wf_scope_end(scope));
}

/* Made on the host, so that no device compiles anything for it. A quarter are from a few values. */
static wf_array draw(wf_context *context, wf_dtype dtype, int64_t rows, int64_t length)
{
    static const long double few[] = {0, -0.0L, 1, -1, NAN, -NAN, INFINITY, -INFINITY};
    long double *values = malloc((size_t)(rows * length) * sizeof *values);
    assert_non_null(values);
    uint64_t state = (uint64_t)length;
    for (int64_t at = 0; at < rows * length; at++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const int64_t whole = (int64_t)state >> (dtype == WF_I64 ? 0 : 40);
        values[at] = (state >> 20) % 4 == 0 ? few[(state >> 24) % (dtype == WF_I64 ? 4 : 8)]
                     : dtype == WF_I64      ? (long double)whole
                                            : ldexpl(whole, -(int)((state >> 24) % 40));
    }
    const wf_array array =
        array_of_values(context, dtype, WF_SHAPE(rows, length), (size_t)(rows * length), values);
    free(values);
    return array;
}

static void rows_of_every_length_sort_stably_with_nan_last(void **state)
{
    /* A GPU's tile holds 1,792, 4,352 or 8,448 keys. A CPU divides a row from 131,072 on. */
    static const int64_t shapes[][2] = {{300, 17}, {70, 25},  {9, 449},  {3, 1792},
                                        {2, 1793}, {1, 4353}, {3, 8449}, {2, 270001}};
    for (size_t at = 0; at < COUNT_OF(shapes) - harness_device_is("interp"); at++) {
        check_sorts(draw(*state, WF_F32, shapes[at][0], shapes[at][1]), at % 2);
        check_sorts(draw(*state, at % 2 ? WF_I64 : WF_F64, shapes[at][0], shapes[at][1]),
                    at % 4 < 2);
    }
}

/* A CPU merges these, in runs whose lengths follow from the row's. */
static void short_rows_of_each_length_sort(void **state)
{
    for (int length = 17; length <= (harness_device_is("cpu") ? 300 : 20); length++)
        check_sorts(draw(*state, length / 2 % 2 ? WF_F32 : WF_F64, 3, length), length / 4 % 2);
}

static void rows_that_are_sorted_or_nearly_constant_sort(void **state)
{
    const wf_array i = WF_EXPR_IN(*state, "arange(140000, dtype=int32)");
    check_sorts(i, true);
    check_sorts(WF_EXPR("i * 0", i), false);
    check_sorts(WF_EXPR("where(i == 777, 2147483647, i % 3)", i), false);
}

/* A network that sorts every row of zeros and ones sorts every row. */
static void networks_sort_every_row_of_zeros_and_ones(void **state)
{
    if (!harness_device_is("interp"))
        skip();
    for (int n = 2; n <= 12; n++)
        assert_values(WF_EXPR_IN(*state,
                                 "bits = uint8(arange(2**n)[:, None] >> arange(n) & 1)\n"
                                 "ones = sum(bits, axis=1, keepdims=True)\n"
                                 "all(sort(bits) == (arange(n) + ones >= n))",
                                 n),
                      WF_BOOL, WF_SHAPE(), 1);
}

static void short_medians_equal_those_of_a_full_sort(void **state)
{
    if (!harness_device_is("interp"))
        skip();
    for (int n = 1; n <= 33; n++) {
        const wf_array x = WF_EXPR_IN(*state, "integers(0, 50, (200, n), seed=n)", n);
        assert_same(wf_median(x, WF_AXES(1), false),
                    WF_EXPR("s = sort(pad(x, ((0, 0), (0, 20)), constant_values=99))\n"
                            "(s[:, (n - 1) // 2] + s[:, n // 2]) / 2",
                            x, n),
                    0);
    }
}

static void short_sorts_windows_and_searches_are_one_kernel(void **state)
{
    static const char *const formulas[] = {
        "median(sliding_window_view(x, (3, 3)), axis=(2, 3))",
        "sum(sliding_window_view(pad(x, 4), (9, 9)) * x[:9, :9], axis=(2, 3))",
        "sort(2 * x[:, :16]) + 1", "argsort(x.reshape(-1, 8))", "searchsorted(x[0], x)"};
    if (harness_device_is("interp"))
        skip();
    const wf_array x = draw(*state, WF_F32, 300, 400);
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        assert_memory_equal(WF_INSPECT(WF_AS_PLAN, WF_EXPR(formulas[at], x)), "1 kernel\n", 9);
    assert_contains(WF_INSPECT(WF_AS_PLAN, WF_EXPR("sliding_window_view(x, 70, 1)", x)),
                    "in0[i * stride0 + j + k]");
}

enum { TERMS = 150000, SEGMENTS = 7000, MOST_COLUMNS = 35 };

static void check_product(wf_context *context, const int32_t *offsets, int columns)
{
    enum { ROWS = 101 };
    static int32_t indices[TERMS];
    static float weights[TERMS], x[ROWS * MOST_COLUMNS], expected[SEGMENTS * MOST_COLUMNS];
    for (int at = 0; at < TERMS; at++) {
        indices[at] = at * 13 % ROWS;
        weights[at] = (float)(at * 7 % 23 - 9);
    }
    for (int at = 0; at < ROWS * columns; at++)
        x[at] = (float)(at % 11 - 4);
    for (int at = 0; at < SEGMENTS * columns; at++) {
        expected[at] = 0;
        for (int term = offsets[at / columns]; term < offsets[at / columns + 1]; term++)
            expected[at] += weights[term] * x[indices[term] * columns + at % columns];
    }
    const wf_array data = wf_from_host(context, WF_F32, WF_SHAPE(TERMS), weights);
    const wf_array picks = wf_from_host(context, WF_I32, WF_SHAPE(TERMS), indices);
    const wf_array cuts = wf_from_host(context, WF_I32, WF_SHAPE(SEGMENTS + 1), offsets);
    const wf_array dense = wf_from_host(context, WF_F32, WF_SHAPE(ROWS, columns), x);
    const wf_array sums = wf_from_host(context, WF_F32, WF_SHAPE(SEGMENTS, columns), expected);
    assert_same(wf_csr_matmul(data, picks, cuts, dense), sums, 0);
    if (columns == 3)
        assert_same(
            WF_EXPR("segment_sum(data[:, None] * dense[picks], cuts)", data, dense, picks, cuts),
            sums, 0);
    /* Offsets that fall give any sums, but must not fail. */
    assert_ok(WF_EVAL(wf_csr_matmul(data, picks, wf_flip(cuts, WF_ALL_AXES), dense)));
}

/* One segment is longer than a CPU's task, and more are empty in a row than a GPU's tile holds. */
static void segments_of_every_length_are_summed(void **state)
{
    static int32_t offsets[SEGMENTS + 1] = {2500};
    for (int at = 0; at < SEGMENTS; at++)
        offsets[at + 1] = offsets[at] + (at == 1700               ? 90000
                                         : at > 2000 && at < 6000 ? 0
                                         : at % 100 == 0          ? 250 + at / 9
                                                                  : at % 19);
    assert_true(offsets[SEGMENTS] < TERMS - 2500);
    check_product(*state, offsets, 1);
    check_product(*state, offsets, 3);
    if (!harness_device_is("interp"))
        check_product(*state, offsets, MOST_COLUMNS);
}

static void offsets_are_clipped_and_a_segment_keeps_its_nan_to_itself(void **state)
{
    const wf_array values = ARRAY(*state, WF_F32, WF_SHAPE(5), 1, 2, NAN, 8, 16);
    const wf_array offsets = ARRAY(*state, WF_I32, WF_SHAPE(6), -9, 2, 3, INT32_MAX, 5, 9);
    assert_values(wf_segment_sum(values, offsets), WF_F32, WF_SHAPE(5), 3, NAN, 24, 0, 0);
    const wf_array indices = ARRAY(*state, WF_I32, WF_SHAPE(5), -1, 99, 2, INT32_MIN, 1);
    assert_values(wf_csr_matmul(values, indices, offsets, values), WF_F32, WF_SHAPE(5), 48, NAN, 40,
                  0, 0);
}

static void gradients_match_differences(void **state)
{
    static const char *const formulas[] = {
        "sort(x)",
        "sort(x[:7], descending=True)",
        "top_k(x, 3)[0]",
        "median(x[:9])",
        "quantile(x, [0.3, 0.9])",
        "nanmedian(x)",
        "unique(x)",
        "sliding_window_view(x.reshape(4, 5), (2, 3))",
        "pad(x[:4], (2, 9), 'reflect')",
        "convolve(x[:12], x[12:], 'same')",
        "interp(x[:8], sort(x[8:14]), x[14:])",
        "histogram(arange(20) % 7, 3, weights=x)[0]",
        "segment_sum(x, [2, 2, 7, 18])",
        "csr_matmul(x[:4], [9, -1, 0, 2], [1, 2, 4], x[12:])",
        "segment_sum(x.reshape(5, 2, 2), [1, 3, 4])",
        "csr_matmul(x[:6], [0, 2, 1, 1, 3, 0], [0, 2, 2, 6], x[12:].reshape(4, 2))"};
    if (!harness_device_is("interp") && !harness_is_exhaustive())
        skip();
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        char formula[512];
        snprintf(formula, sizeof formula,
                 "def f(x):\n"
                 "    y = ravel(%s)\n"
                 "    return sum(y * cos(arange(len(y))))\n"
                 "x, d = variable(sin(arange(20) * 2.3)), cos(arange(20) * 1.7) * 1e-6\n"
                 "sum(grad(f(x), x) * d) / (f(x + d) - f(x - d)) * 2",
                 formulas[at]);
        double ratio = 0;
        assert_ok(wf_read_real(WF_EXPR_IN(*state, formula), &ratio));
        if (!(fabs(ratio - 1) < 1e-6))
            fail_msg("%s: the ratio is %g", formulas[at], ratio);
    }
}

static void a_sort_runs_in_a_loop_of_a_compiled_function(void **state)
{
    const wf_array x = draw(*state, WF_F32, 2, 40);
    wf_function *f = WF_COMPILE("for i in range(3): x = sort(-x)\nx", x);
    wf_array result;
    assert_ok(wf_apply(f, &result, &x));
    assert_same(wf_abs(result), WF_EXPR("abs(sort(-x))", x), 0);
    wf_function_release(f);
}

static void errors_name_their_cause(void **state)
{
    static const struct {
        const char *formula;
        wf_status status;
        const char *part;
    } cases[] = {
        {"median(x * 1j)", WF_ERROR_TYPE, "median: not defined for complex numbers"},
        {"top_k(x, 9)[0]", WF_ERROR_ARGUMENT, "from 0 to the axis's extent, 3, not 9"},
        {"percentile(x, [50, 150])", WF_ERROR_ARGUMENT, "q must be from 0 to 100, not 150"},
        {"quantile(x, 0.5, method='hazen')", WF_ERROR_ARGUMENT, "linear|lower|higher"},
        {"searchsorted(x, 1)", WF_ERROR_SHAPE, "must have one axis, not shape (2, 3)"},
        {"sliding_window_view(x, 4, 1)", WF_ERROR_SHAPE, "4 does not fit axis 1, of extent 3"},
        {"sliding_window_view(x, 2)", WF_ERROR_ARGUMENT, "each of 2 axes, but has 1"},
        {"histogram(x, 2, 5)[0]", WF_ERROR_ARGUMENT, "range must be a pair"},
        {"segment_sum(x, x[0])", WF_ERROR_TYPE, "offsets must be integers, not float32"},
        {"csr_matmul(x[0], [0, 1], [0, 2], x)", WF_ERROR_SHAPE, "3 elements, but indices has 2"},
    };
    const wf_array x = wf_ones(*state, WF_F32, WF_SHAPE(2, 3));
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_error(WF_EXPR(cases[at].formula, x), cases[at].status, cases[at].part);
    assert_error(wf_quantile(x, wf_real(NAN), WF_ALL_AXES, false, WF_QUANTILE_LINEAR),
                 WF_ERROR_ARGUMENT, "q must be from 0 to 1");
    wf_array values, counts;
    assert_fails(wf_unique(wf_fail("earlier"), true, &values, NULL, NULL, &counts), WF_ERROR_USER,
                 "earlier");
    assert_error(counts, WF_ERROR_USER, "earlier");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(rows_of_every_length_sort_stably_with_nan_last),
        DEVICE_TEST(short_rows_of_each_length_sort),
        DEVICE_TEST(rows_that_are_sorted_or_nearly_constant_sort),
        DEVICE_TEST(networks_sort_every_row_of_zeros_and_ones),
        DEVICE_TEST(short_medians_equal_those_of_a_full_sort),
        DEVICE_TEST(short_sorts_windows_and_searches_are_one_kernel),
        DEVICE_TEST(segments_of_every_length_are_summed),
        DEVICE_TEST(offsets_are_clipped_and_a_segment_keeps_its_nan_to_itself),
        DEVICE_TEST(gradients_match_differences),
        DEVICE_TEST(a_sort_runs_in_a_loop_of_a_compiled_function),
        DEVICE_TEST(errors_name_their_cause),
    };
    return RUN_SUITE(tests);
}
