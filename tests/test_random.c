/* Random numbers: the published bits, the distributions, and what they cost. */
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DRAWS = 100000 };

static double real_of(wf_array array)
{
    double value = NAN;
    assert_ok(wf_read_real(array, &value));
    return value;
}

/* The mean of DRAWS terms of this deviation is within five standard errors. */
static void assert_mean(long double total, double expected, double deviation)
{
    assert_true(fabsl(total / DRAWS - expected) < 5 * deviation / sqrt(DRAWS));
}

/* The three philox4x32 10 lines of Random123's kat_vectors, two words to a value. */
static void philox_gives_the_published_vectors(void **state)
{
    const wf_array position = ARRAY(*state, WF_U64, WF_SHAPE(3), 0, UINT64_MAX, 0x85a308d3243f6a88);
    const wf_array stream = ARRAY(*state, WF_U64, WF_SHAPE(3), 0, UINT64_MAX, 0x0370734413198a2e);
    const wf_array seed = ARRAY(*state, WF_U64, WF_SHAPE(3), 0, UINT64_MAX, 0x299f31d0a4093822);
    assert_values(wf_philox_low(position, seed, stream), WF_U64, WF_SHAPE(3), 0xe169c58d6627e8d5,
                  0x41c83b0e408f276d, 0x94fdccebd16cfe09);
    assert_values(WF_EXPR("philox_high(position, seed, stream)", position, seed, stream), WF_U64,
                  WF_SHAPE(3), 0x9b00dbd8bc57ac4c, 0x6d5451fda20bc7c6, 0x24126ea15001e420);
}

static void a_uniform_number_is_the_top_bits_of_its_block(void **state)
{
    assert_values(wf_random_uniform(*state, WF_NO_DTYPE, WF_SHAPE(), 0, 0), WF_F64, WF_SHAPE(),
                  (0xe169c58d6627e8d5 >> 11) * 0x1p-53L);
    assert_values(wf_random_uniform(*state, WF_F32, WF_SHAPE(1), 0, 0), WF_F32, WF_SHAPE(1),
                  0x0.e169c5p0);
    assert_values(wf_random_uniform(*state, WF_F16, WF_SHAPE(1), 0, 0), WF_F16, WF_SHAPE(1),
                  0x0.e16p0);
    assert_values(wf_random_uniform(*state, WF_BF16, WF_SHAPE(1), 0, 0), WF_BF16, WF_SHAPE(1),
                  0x0.e1p0);
}

static void the_bits_depend_on_no_device_shape_or_thread_count(void **state)
{
    wf_context *interpreter = wf_open("interp");
    const wf_array expected =
        wf_random_uniform(interpreter, WF_F32, WF_SHAPE(DRAWS), UINT64_MAX, 7);
    for (int threads = 1; threads <= 3; threads += 2) {
        assert_ok(wf_set(*state, WF_OPT_THREADS, threads));
        assert_same(WF_EXPR_IN(*state,
                               "random((100, 1000), float32, seed=2**64 - 1, stream=7).ravel()",
                               threads),
                    expected, 0);
    }
    wf_close(interpreter);
}

static void normal_numbers_have_the_moments_and_tails_of_the_distribution(void **state)
{
    for (wf_dtype dtype = WF_F32; dtype <= WF_F64; dtype++) {
        long double *z = read_values(wf_random_normal(*state, dtype, WF_SHAPE(DRAWS), 3, 0));
        long double *other = read_values(wf_random_normal(*state, dtype, WF_SHAPE(DRAWS), 3, 1));
        long double sum = 0, squares = 0, fourths = 0, above_two = 0, products = 0;
        for (size_t at = 0; at < DRAWS; at++) {
            sum += z[at];
            squares += z[at] * z[at];
            fourths += z[at] * z[at] * z[at] * z[at];
            above_two += z[at] > 2;
            products += z[at] * other[at];
        }
        free(z);
        free(other);
        assert_mean(sum, 0, 1);
        assert_mean(squares, 1, sqrt(2));
        assert_mean(fourths, 3, sqrt(96));
        assert_mean(above_two, erfc(sqrt(2)) / 2, 0.15);
        assert_mean(products, 0, 1);
    }
}

static void a_formula_shifts_and_scales_as_numpys_generator_does(void **state)
{
    const wf_array z = wf_random_normal(*state, WF_F64, WF_SHAPE(2), 5, 0);
    const wf_array u = wf_random_uniform(*state, WF_F32, WF_SHAPE(2), 5, 1);
    assert_same(WF_EXPR("normal([10, 20], 2, seed=5)", z), WF_EXPR("[10, 20] + 2 * z", z), 0);
    assert_same(WF_EXPR("uniform(-1, 3, 2, dtype=float32, seed=5, stream=1)", u),
                WF_EXPR("4 * u - 1", u), 0);
}

static void an_integer_is_the_range_times_the_block_as_a_fraction(void **state)
{
    /* floor(count * 0x9b00dbd8bc57ac4ce169c58d6627e8d5 / 2^128), from Python's integers. */
    static const struct {
        uint64_t count, expected;
    } cases[] = {{0x1, 0x0},
                 {0x3e8, 0x25d},
                 {0x100000001, 0x9b00dbd9},
                 {0x8000000000003039, 0x4d806dec5e2bf359},
                 {0xffffffffffffffff, 0x9b00dbd8bc57ac4c},
                 {0xfffffffffffffff7, 0x9b00dbd8bc57ac47}};
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_values(wf_random_integers(*state, WF_U64, WF_SHAPE(), wf_int(0),
                                         wf_uint(cases[at].count), 0, 0),
                      WF_U64, WF_SHAPE(), cases[at].expected);
    assert_values(WF_EXPR_IN(*state, "integers(2**64, dtype=uint64, seed=$1)", 0), WF_U64,
                  WF_SHAPE(), 0x9b00dbd8bc57ac4c);
    assert_values(WF_EXPR_IN(*state, "integers(-128, 128, 1, int8, seed=$1)", 0), WF_I8,
                  WF_SHAPE(1), 0x9b - 128);
}

static void integers_cover_their_range_evenly(void **state)
{
    long double counts[6] = {0};
    long double *rolls = read_values(
        wf_random_integers(*state, WF_NO_DTYPE, WF_SHAPE(DRAWS), wf_int(-2), wf_int(4), 11, 0));
    for (size_t at = 0; at < DRAWS; at++) {
        assert_true(rolls[at] >= -2 && rolls[at] < 4);
        counts[(int)rolls[at] + 2]++;
    }
    free(rolls);
    for (size_t at = 0; at < COUNT_OF(counts); at++)
        assert_mean(counts[at], 1.0 / 6, sqrt(5) / 6);
}

static void a_new_seed_gives_new_numbers_with_no_compiling(void **state)
{
    double previous = 0;
    int64_t built = 0;
    for (int seed = 0; seed < 4; seed++) {
        const double last = real_of(WF_EXPR_IN(
            *state, "standard_normal($2, float32, seed=seed, stream=seed // 2)[-1]", seed, DRAWS));
        assert_true(last != previous);
        previous = last;
        const int64_t now =
            wf_count(*state, WF_COUNT_COMPILES) + wf_count(*state, WF_COUNT_DISK_HITS);
        assert_true(seed == 0 || now == built);
        built = now;
    }
}

static void ten_million_numbers_are_summed_without_being_stored(void **state)
{
    if (harness_device_is("interp"))
        skip();
    const wf_array z = wf_random_normal(*state, WF_F32, WF_SHAPE(10000000), 1, 0);
    assert_true(fabs(real_of(wf_sum(z, WF_ALL_AXES, false))) < 5 * sqrt(1e7));
    assert_true(wf_count(*state, WF_COUNT_PEAK_BYTES) < 100000);
}

static void float32_numbers_need_no_float64(void **state)
{
    const char *source =
        WF_INSPECT(WF_AS_OPENCL, wf_random_normal(*state, WF_F32, WF_SHAPE(99), 1, 0));
    assert_contains(source, "cos(");
    assert_null(strstr(source, "double"));
}

static void bad_requests_are_refused(void **state)
{
    const wf_shape one = WF_SHAPE(1);
    assert_error(wf_random_uniform(*state, WF_I32, one, 0, 0), WF_ERROR_TYPE, "a float type");
    assert_error(wf_random_normal(*state, WF_F32, WF_SHAPE(-1), 0, 0), WF_ERROR_SHAPE, "-1");
    assert_error(wf_random_integers(*state, WF_F32, one, wf_int(0), wf_int(2), 0, 0), WF_ERROR_TYPE,
                 "an integer type");
    assert_error(wf_random_integers(*state, WF_I8, one, wf_int(2), wf_int(2), 0, 0),
                 WF_ERROR_ARGUMENT, "above low");
    assert_error(wf_random_integers(*state, WF_I8, one, wf_int(0), wf_real(2.5), 0, 0),
                 WF_ERROR_TYPE, "whole numbers");
    assert_int_not_equal(
        wf_check(wf_random_integers(*state, WF_I8, one, wf_int(0), wf_int(129), 0, 0)), WF_OK);
    assert_error(wf_philox_low(wf_real(1), wf_int(0), wf_int(0)), WF_ERROR_TYPE, "needs integers");
    assert_error(WF_EXPR_IN(*state, "random($1)", 3), WF_ERROR_ARGUMENT, "needs a seed");
    assert_layout(wf_random_normal(*state, WF_F16, WF_SHAPE(0, 2), 0, 0), WF_F16, WF_SHAPE(0, 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(philox_gives_the_published_vectors),
        DEVICE_TEST(a_uniform_number_is_the_top_bits_of_its_block),
        DEVICE_TEST(the_bits_depend_on_no_device_shape_or_thread_count),
        DEVICE_TEST(normal_numbers_have_the_moments_and_tails_of_the_distribution),
        DEVICE_TEST(a_formula_shifts_and_scales_as_numpys_generator_does),
        DEVICE_TEST(an_integer_is_the_range_times_the_block_as_a_fraction),
        DEVICE_TEST(integers_cover_their_range_evenly),
        DEVICE_TEST(a_new_seed_gives_new_numbers_with_no_compiling),
        DEVICE_TEST(ten_million_numbers_are_summed_without_being_stored),
        DEVICE_TEST(float32_numbers_need_no_float64),
        DEVICE_TEST(bad_requests_are_refused),
    };
    return RUN_SUITE(tests);
}
