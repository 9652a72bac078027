/* Generators at the ends of their ranges, and with arrays for parameters. */
#include "tests/support/harness.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static wf_array make(void **state, const char *formula)
{
    return wf_expr(*state, formula, 0, NULL, NULL);
}

/* Release 0.1.0 gave these. */
static void draws_that_were_in_range_keep_their_bits(void **state)
{
    static const struct {
        const char *formula;
        wf_dtype dtype;
        long double values[3];
    } cases[] = {
        {"uniform(10, 11, 3, dtype=bf16, seed=1)", WF_BF16, {0x1.5cp+3, 0x1.5cp+3, 0x1.52p+3}},
        {"uniform(-0.7, 1000, 3, dtype=f16, seed=1)", WF_F16, {0x1.bf4p+9, 0x1.b5p+9, 0x1.16p+9}},
        {"uniform(0.1, 0.3, 3, dtype=f32, seed=1)",
         WF_F32,
         {0x1.1da1a6p-2, 0x1.196b0ap-2, 0x1.b0be14p-3}},
        {"uniform(-1e300, 1e-300, 3, seed=1)",
         WF_F64,
         {-0x1.42110bef45bbp+993, -0x1.80fb07a3dbb4p+993, -0x1.531195038caffp+995}},
        {"uniform(f16([1, 2, 3]), 7.3, dtype=f32, seed=1)",
         WF_F32,
         {0x1.a8c816p+2, 0x1.a88adep+2, 0x1.592d3cp+2}},
        {"uniform(i8([1, 2, 3]), 100, dtype=f16, seed=1)",
         WF_F16,
         {0x1.664p+6, 0x1.5e8p+6, 0x1.c78p+5}},
        {"normal(0.1, 300, 3, dtype=f16, seed=1)", WF_F16, {-0x1.104p+5, -0x1.59cp+6, 0x1.1e4p+8}},
        {"normal(-7, 0.3, 3, dtype=bf16, seed=1)", WF_BF16, {-0x1.c2p+2, -0x1.c6p+2, -0x1.aep+2}},
        {"integers(-2**63, 2**31, 3, seed=1)",
         WF_I64,
         {-2663081947122375052, -3171888417883853459, -723220008930479998}},
        {"integers(1, 2**64 - 1, 3, uint64, seed=1)",
         WF_U64,
         {13120580176409928384U, 12102967235123903047U, 17000304051890399885U}},
        {"integers(-100, 100, 3, int8, seed=1)", WF_I8, {42, 31, 84}},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        check_values(HERE, make(state, cases[at].formula), cases[at].dtype, WF_SHAPE(3), 0, 3,
                     cases[at].values);
}

/* Each draw is in range, and is the plain formula's value wherever that is. The ends are passed as
 * numbers, as arrays of the result's type, and as wider arrays. */
static void check_uniform(void **state, const char *type, double low, double high)
{
    static const char *const forms[] = {"a = low; b = high",
                                        "a = astype(low, T); b = astype(high, T)",
                                        "a = f64(low); b = f64(high)"};
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        char formula[400];
        snprintf(formula, sizeof formula,
                 "T = %s; %s; x = uniform(a, b, 5000, dtype=T, seed=1)\n"
                 "plain = astype(a + (b - a) * random(5000, T, seed=1), T)\n"
                 "all((a <= x) & (x < b) & ((x == plain) | ~((a <= plain) & (plain < b))))",
                 type, forms[form]);
        int64_t holds = 0;
        assert_ok(wf_read_int(WF_EXPR_IN(*state, formula, low, high), &holds));
        if (!holds)
            fail_msg("%s from %g to %g, with %s", type, low, high, forms[form]);
    }
}

static void uniform_draws_stay_in_their_range(void **state)
{
    static const struct {
        const char *name;
        double least, epsilon, largest;
    } types[] = {{"f16", 0x1p-24, 0x1p-10, 65504},
                 {"bf16", 0x1p-133, 0x1p-7, 0x1.fep127},
                 {"f32", FLT_TRUE_MIN, FLT_EPSILON, FLT_MAX},
                 {"f64", DBL_TRUE_MIN, DBL_EPSILON, DBL_MAX}};
    for (size_t at = 0; at < COUNT_OF(types); at++) {
        const double least = types[at].least, largest = types[at].largest;
        const double ranges[][2] = {{10, 11},
                                    {0.1, 0.3},
                                    {-1, 0},
                                    {1, 1 + types[at].epsilon},
                                    {-least, 2 * least},
                                    {-largest, largest},
                                    {largest / 3, largest}};
        for (size_t range = 0; range < COUNT_OF(ranges); range++)
            check_uniform(state, types[at].name, ranges[range][0], ranges[range][1]);
    }
    assert_values(make(state, "uniform(3, 3, 2, dtype=f16, seed=1)"), WF_F16, WF_SHAPE(2), 3, 3);
}

static void a_width_that_overflows_or_wraps_still_spreads_the_draws(void **state)
{
    assert_same(make(state, "uniform(-40000, 40000, 99, dtype=f16, seed=1)"),
                make(state, "f16(80000 * f32(random(99, f16, seed=1)) - 40000)"), 0);
    assert_same(make(state, "uniform(-2.0**1023, 2.0**1023, 99, seed=1)"),
                make(state, "uniform(-1, 1, 99, seed=1) * 2.0**1023"), 0);
    assert_same(make(state, "uniform(i8([-100]), i8([100]), 99, seed=1)"),
                make(state, "uniform(-100, 100, 99, seed=1)"), 0);
    assert_same(make(state, "uniform(i8([-100]), 300, 99, seed=1)"),
                make(state, "uniform(-100, 300, 99, seed=1)"), 0);
}

static void a_normal_draw_overflows_only_if_its_value_does(void **state)
{
    assert_same(make(state, "normal(0, 2**17, 99, dtype=f16, seed=1)"),
                make(state, "f16(f32(standard_normal(99, f16, seed=1)) * 2**17)"), 0);
    assert_same(make(state, "normal(-2.0**1023, 2.0**1023, 99, seed=1)"),
                make(state, "normal(-1, 1, 99, seed=1) * 2.0**1023"), 0);
}

static void integers_take_arrays_for_bounds(void **state)
{
    const wf_array low = ARRAY(*state, WF_I8, WF_SHAPE(2, 1), -100, 7);
    const wf_array high = ARRAY(*state, WF_U64, WF_SHAPE(3), 8, 1000, 0x1p63);
    long double *drawn =
        read_values(wf_random_integers(*state, WF_I64, WF_SHAPE(2, 3), low, high, 1, 0));
    const wf_array highs[] = {wf_int(8), wf_int(1000), wf_uint(UINT64_C(1) << 63)};
    for (int at = 0; at < 6; at++) {
        long double *alone = read_values(wf_random_integers(
            *state, WF_I64, WF_SHAPE(6), wf_int(at < 3 ? -100 : 7), highs[at % 3], 1, 0));
        assert_true(drawn[at] == alone[at]);
        free(alone);
    }
    free(drawn);
    assert_layout(WF_EXPR("integers(low, high, seed=1)", low, high), WF_I64, WF_SHAPE(2, 3));
    assert_values(make(state, "integers([1, 1], seed=1)"), WF_I64, WF_SHAPE(2), 0, 0);
    assert_values(make(state, "integers(i32([5, 127]), i32([-3, 999]), dtype=i8, seed=1)"), WF_I8,
                  WF_SHAPE(2), 5, 127);
    assert_same(make(state, "integers(u64([0]), 2**64, 3, u64, seed=1)"),
                make(state, "philox_high(arange(3), 1, 0)"), 0);
}

static void integers_stay_below_a_bound_of_any_type(void **state)
{
    const wf_array two = wf_astype(wf_int(2), WF_I32);
    const wf_array coins = wf_random_integers(*state, WF_I8, WF_SHAPE(99), wf_int(0), two, 1, 0);
    assert_values(wf_max(coins, WF_ALL_AXES, false), WF_I8, WF_SHAPE(), 1);
    assert_same(make(state, "integers(0, 2, 99, bool, seed=1)"), wf_astype(coins, WF_BOOL), 0);
}

static void arange_holds_at_the_ends_of_its_range(void **state)
{
    assert_values(make(state, "arange(0, 1, inf)"), WF_F64, WF_SHAPE(1), 0);
    assert_values(make(state, "arange(2, 1, -inf, f16)"), WF_F16, WF_SHAPE(1), 2);
    assert_values(make(state, "arange(0, 1e-300, 1e300)"), WF_F64, WF_SHAPE(1), 0);
    assert_layout(make(state, "arange(0, -1, inf)"), WF_F64, WF_SHAPE(0));
    assert_layout(make(state, "arange(1, 1, inf)"), WF_F64, WF_SHAPE(0));
    assert_values(make(state, "arange(1, 1e5, 7e4, f16)"), WF_F16, WF_SHAPE(2), 1, INFINITY);
    assert_values(make(state, "arange(-7e4, 1e4, 3.5e4, f16)"), WF_F16, WF_SHAPE(3), -INFINITY,
                  -35000, 0);
    assert_values(make(state, "k = 2.0**127; arange(-1.5 * k, 2 * k, k, f32)"), WF_F32, WF_SHAPE(4),
                  -0x1.8p127, -0x1p126, 0x1p126, 0x1.8p127);
    assert_values(make(state, "k = 2.0**1023; arange(-1.5 * k, 1.6 * k, k)"), WF_F64, WF_SHAPE(4),
                  -0x1.8p1023, -0x1p1022, 0x1p1022, 0x1.8p1023);
    assert_values(make(state, "arange(-2**63, 2**63 - 1, 2**63 - 1)"), WF_I64, WF_SHAPE(3),
                  INT64_MIN, -1, INT64_MAX - 1);
}

static void linspace_holds_at_the_ends_of_its_range(void **state)
{
    assert_values(wf_linspace(*state, WF_F64, -DBL_MAX, DBL_MAX, 3, true), WF_F64, WF_SHAPE(3),
                  -DBL_MAX, 0, DBL_MAX);
    assert_values(make(state, "linspace(0, 2 * 5e-324, 6)"), WF_F64, WF_SHAPE(6), 0, 0,
                  DBL_TRUE_MIN, DBL_TRUE_MIN, 2 * DBL_TRUE_MIN, 2 * DBL_TRUE_MIN);
    assert_values(make(state, "linspace(f32([-2.0**127, 0]), f32([2.0**127, 1e-45]), 4, False)"),
                  WF_F32, WF_SHAPE(4, 2), -0x1p127, 0, -0x1p126, 0, 0, 0, 0x1p126, FLT_TRUE_MIN);
    assert_values(make(state, "linspace(0, inf, 3)"), WF_F64, WF_SHAPE(3), NAN, INFINITY, INFINITY);
    assert_ok(wf_set(*state, WF_OPT_DEFAULT_FLOAT, WF_F32));
    assert_values(wf_linspace(*state, WF_NO_DTYPE, -FLT_MAX, FLT_MAX, 2, false), WF_F32,
                  WF_SHAPE(2), -FLT_MAX, 0);
}

static void linspace_takes_arrays_for_ends(void **state)
{
    const wf_array start = ARRAY(*state, WF_I8, WF_SHAPE(2), -100, 50);
    assert_values(wf_linspace_between(*state, WF_NO_DTYPE, start, wf_int(100), 3, true), WF_F64,
                  WF_SHAPE(3, 2), -100, 50, 0, 75, 100, 100);
    assert_values(WF_EXPR("linspace(min(start), [0, 1], 3, dtype=int32, axis=-1)", start), WF_I32,
                  WF_SHAPE(2, 3), -100, -50, 0, -100, -50, 1);
    assert_values(make(state, "linspace(f16(-60000), f16(60000), 3)"), WF_F16, WF_SHAPE(3), -60000,
                  0, 60000);
    assert_values(make(state, "v = variable(2); grad(sum(linspace(v, 3 * v, 5)), v)"), WF_F64,
                  WF_SHAPE(), 10);
}

static void bad_parameters_are_named(void **state)
{
    static const struct {
        const char *formula;
        wf_status status;
        const char *part;
    } cases[] = {
        {"normal(0, -1, 3, seed=1)", WF_ERROR_ARGUMENT, "normal: scale is negative"},
        {"normal([0, 1], [[1], [-1]], seed=1)", WF_ERROR_ARGUMENT, "scale is negative"},
        {"uniform(0, inf, seed=1)", WF_ERROR_ARGUMENT, "high must be finite"},
        {"uniform(nan, 1, seed=1)", WF_ERROR_ARGUMENT, "low must be finite"},
        {"uniform(0, 1e5, dtype=f16, seed=1)", WF_ERROR_ARGUMENT, "finite in float16"},
        {"uniform([0, 1], [1, 2, 3], seed=1)", WF_ERROR_SHAPE, "shapes (2,) and (3,)"},
        {"uniform([0, 1], 3, 3, seed=1)", WF_ERROR_SHAPE, "(2,) does not fit the size (3,)"},
        {"integers([[1], [6]], [6, 7], seed=1)", WF_ERROR_ARGUMENT, "high must be above low"},
        {"integers([-1, 0], 5, dtype=u8, seed=1)", WF_ERROR_TYPE, "low does not fit in uint8"},
        {"integers(0, 257, dtype=u8, seed=1)", WF_ERROR_TYPE, "high - 1 does not fit in uint8"},
        {"integers(0, f32([5]), seed=1)", WF_ERROR_TYPE, "whole numbers, not float32"},
        {"linspace([0, 1], [5, 6, 7])", WF_ERROR_SHAPE, "ends of shapes (2,) and (3,)"},
        {"linspace([0, 1], 5, axis=2)", WF_ERROR_ARGUMENT, "linspace: axis 2"},
        {"arange(0, inf)", WF_ERROR_LIMIT, "inf steps"},
        {"arange(0, inf, inf)", WF_ERROR_ARGUMENT, "NaN"}};
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_error(make(state, cases[at].formula), cases[at].status, cases[at].part);
    const wf_array pair = wf_ones(*state, WF_I32, WF_SHAPE(2));
    assert_error(wf_random_integers(*state, WF_I32, WF_SHAPE(3), wf_int(0), pair, 1, 0),
                 WF_ERROR_SHAPE, "random_integers: a parameter of shape (2,)");
    wf_context *other = wf_open("interp");
    assert_error(wf_linspace_between(other, WF_F32, pair, pair, 3, true), WF_ERROR_HANDLE,
                 "another context");
    wf_close(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(draws_that_were_in_range_keep_their_bits),
        DEVICE_TEST(uniform_draws_stay_in_their_range),
        DEVICE_TEST(a_width_that_overflows_or_wraps_still_spreads_the_draws),
        DEVICE_TEST(a_normal_draw_overflows_only_if_its_value_does),
        DEVICE_TEST(integers_take_arrays_for_bounds),
        DEVICE_TEST(integers_stay_below_a_bound_of_any_type),
        DEVICE_TEST(arange_holds_at_the_ends_of_its_range),
        DEVICE_TEST(linspace_holds_at_the_ends_of_its_range),
        DEVICE_TEST(linspace_takes_arrays_for_ends),
        DEVICE_TEST(bad_parameters_are_named)};
    return RUN_SUITE(tests);
}
