/* Complex numbers: NumPy's answers, C's branch cuts, gradients and refusals. */
#include "tests/support/complex_checks.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef long double complex wide;

static void results_match_numpy(void **state)
{
    complex_check_answers(*state, "complex");
}

static wide wide_reciprocal(wide z)
{
    return 1 / z;
}

static const struct {
    const char *formula;
    wide (*exact)(wide);
    bool is_periodic; /* so a huge angle says nothing */
} functions[] = {
    {"sqrt(z)", csqrtl, false},   {"log(z)", clogl, false},     {"1 / z", wide_reciprocal, false},
    {"exp(z)", cexpl, true},      {"sin(z)", csinl, true},      {"cos(z)", ccosl, true},
    {"tan(z)", ctanl, true},      {"sinh(z)", csinhl, true},    {"cosh(z)", ccoshl, true},
    {"tanh(z)", ctanhl, true},    {"asin(z)", casinl, false},   {"acos(z)", cacosl, false},
    {"atan(z)", catanl, false},   {"asinh(z)", casinhl, false}, {"acosh(z)", cacoshl, false},
    {"atanh(z)", catanhl, false},
};

/* A part that is too large for the type must be that infinity. The others are held to the size of
 * the whole, and to their signs, which say which side of a cut they are on. */
static bool is_near(wide actual, wide exact, bool is_double)
{
    const long double largest = is_double ? DBL_MAX : FLT_MAX,
                      least = is_double ? DBL_MIN : FLT_MIN;
    const long double allowed = 16 * (is_double ? DBL_EPSILON : FLT_EPSILON) * cabsl(exact) + least;
    const long double ours[] = {creall(actual), cimagl(actual)},
                      theirs[] = {creall(exact), cimagl(exact)};
    bool agrees = true;
    for (int part = 0; part < 2; part++)
        agrees &= fabsl(theirs[part]) > largest
                      ? ours[part] == copysignl(INFINITY, theirs[part])
                      : fabsl(ours[part] - theirs[part]) <= allowed &&
                            (theirs[part] == 0 || !signbit(ours[part]) == !signbit(theirs[part]) ||
                             ours[part] == 0);
    return agrees;
}

static void check_function(wf_context *context, size_t which, bool is_double)
{
    const double huge = is_double ? DBL_MAX * 0.9 : (float)(FLT_MAX * 0.9);
    const double sizes[] = {0,      0x1p-100, 0x1p-12, 0.375, 0.9375,
                            1,      1.0625,   2.5,     30,    is_double ? 710 : 89,
                            0x1p70, huge};
    const int count = 2 * ((int)COUNT_OF(sizes) - (functions[which].is_periodic ? 2 : 0));
    long double parts[2 * COUNT_OF(sizes)];
    for (int at = 0; at < count; at++)
        parts[at] = at % 2 ? -sizes[at / 2] : sizes[at / 2];
    const wf_array x = array_of_values(context, is_double ? WF_F64 : WF_F32, WF_SHAPE(count),
                                       (size_t)count, parts);
    const wf_array z = WF_EXPR("complex(x[:, None], x)", x),
                   result = WF_EXPR(functions[which].formula, z);
    assert_int_equal(wf_dtype_of(result), wf_dtype_of(z));
    assert_ok(WF_EVAL(result));
    long double *real = read_values(wf_real_part(result)),
                *imaginary = read_values(wf_imag_part(result));
    for (int at = 0; at < count * count; at++) {
        const wide given = __builtin_complex(parts[at / count], parts[at % count]),
                   exact = functions[which].exact(given);
        if (!isnan(creall(exact)) && !isnan(cimagl(exact)) &&
            !is_near(__builtin_complex(real[at], imaginary[at]), exact, is_double))
            fail_msg("%s at %Lg%+Lgj is %Lg%+Lgj, not %Lg%+Lgj", functions[which].formula,
                     creall(given), cimagl(given), real[at], imaginary[at], creall(exact),
                     cimagl(exact));
    }
    free(real);
    free(imaginary);
}

static void functions_keep_their_branch_cuts_and_do_not_overflow(void **state)
{
    const size_t stride = harness_compiles_slowly() && !harness_is_exhaustive() ? 5 : 1;
    for (size_t at = 0; at < 2 * COUNT_OF(functions); at += stride)
        check_function(*state, at / 2, at % 2);
}

/* Beside NaN, C leaves a part's sign open. */
static bool is_same_special(long double ours, long double theirs, bool has_sign)
{
    if (!has_sign)
        ours = fabsl(ours), theirs = fabsl(theirs);
    return isnan(theirs) ? isnan(ours) : ours == theirs || fabsl(ours - theirs) < 1e-13L;
}

static void infinities_and_nan_follow_annex_g(void **state)
{
    static const struct {
        const char *formula;
        double x, y, real, imaginary;
    } cases[] = {
        {"exp(z)", INFINITY, NAN, INFINITY, NAN},
        {"expm1(z)", INFINITY, INFINITY, INFINITY, NAN},
        {"sinh(z)", 0, INFINITY, 0, NAN},
        {"sinh(z)", INFINITY, NAN, INFINITY, NAN},
        {"sinh(z)", NAN, 0, NAN, 0},
        {"cosh(z)", 0, NAN, NAN, 0},
        {"cosh(z)", INFINITY, INFINITY, INFINITY, NAN},
        {"tanh(z)", 30, INFINITY, NAN, NAN},
        {"tanh(z)", 0, NAN, 0, NAN},
        {"tanh(z)", NAN, 0, NAN, 0},
        {"tanh(z)", -INFINITY, NAN, -1, 0},
        {"acos(z)", 0, NAN, M_PI / 2, NAN},
        {"acos(z)", NAN, INFINITY, NAN, -INFINITY},
        {"acosh(z)", -INFINITY, NAN, INFINITY, NAN},
        {"asinh(z)", NAN, 0, NAN, 0},
        {"asinh(z)", NAN, INFINITY, INFINITY, NAN},
        {"atanh(z)", 0, NAN, 0, NAN},
        {"atanh(z)", INFINITY, NAN, 0, NAN},
        {"1 / sign(z).real + 0j", -0.0, 0, INFINITY, 0},
    };
    const size_t stride = harness_device_is("opencl") && !harness_is_exhaustive() ? 5 : 1;
    for (size_t at = 0; at < COUNT_OF(cases); at += stride) {
        const wf_array z =
            wf_from_host(*state, WF_C128, WF_SHAPE(), (double[]){cases[at].x, cases[at].y});
        double parts[2];
        assert_ok(wf_read(WF_EXPR(cases[at].formula, z), parts, sizeof parts));
        if (!is_same_special(parts[0], cases[at].real, !isnan(parts[1])) ||
            !is_same_special(parts[1], cases[at].imaginary, !isnan(parts[0])))
            fail_msg("%s at %g%+gj is %g%+gj", cases[at].formula, cases[at].x, cases[at].y,
                     parts[0], parts[1]);
    }
}

static void a_gradient_is_the_slope_along_each_part(void **state)
{
    static const char *const formulas[] = {
        "sum(abs(z * z[::-1] + 1j) ** 2)",
        "sum(exp(z) / (z + 3)).imag + sum(sqrt(z) * log(z)).real",
        "abs(prod(z)) + sum(angle(cumsum(z)))", "vecdot(z, z[::-1] * 2j + z.imag).real",
        "w = z\nfor i in range(3): w = w * w * 0.3 + z\nsum(w).imag"};
    for (size_t at = 0; at < (harness_compiles_slowly() ? 1 : COUNT_OF(formulas)); at++)
        complex_check_gradient(*state, formulas[at]);
}

static void memory_is_laid_out_as_in_c(void **state)
{
    const float complex given[] = {1 + 2 * I, 3 - 4 * I};
    float complex product[2];
    const wf_array z = wf_from_host(*state, WF_C64, WF_SHAPE(2), given);
    assert_ok(wf_read(wf_mul(z, wf_complex(0, 1)), product, sizeof product));
    assert_true(product[0] == -2 + I && product[1] == 4 + 3 * I);
    wf_function *square = WF_COMPILE("z * z", z);
    wf_array result;
    assert_ok(wf_apply(square, &result, &z));
    assert_values(wf_imag_part(result), WF_F32, WF_SHAPE(2), 4, -24);
    wf_function_release(square);
}

static void a_complex_loop_is_one_kernel(void **state)
{
    const float given[] = {0, 0, 1, 0, 0.5F, 0.5F, -1, 1};
    const wf_array c = wf_from_host(*state, WF_C64, WF_SHAPE(4), given);
    const wf_array counts =
        WF_EXPR("z = c; n = 0\nwhile (abs(z) <= 2) & (n < 50): z = z * z + c; n += 1\nn", c);
    const int64_t before = wf_count(*state, WF_COUNT_LAUNCHES);
    assert_values(counts, WF_I64, WF_SHAPE(4), 50, 2, 4, 2);
    if (!harness_device_is("interp"))
        assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES) - before, 1);
}

static void what_needs_reals_refuses_complex_numbers(void **state)
{
    static const char *const formulas[] = {"floor(z)",
                                           "z // 2",
                                           "z % 2",
                                           "z & z",
                                           "atan2(z, z)",
                                           "erf(z)",
                                           "z.astype(float32)",
                                           "z[z]",
                                           "bincount(z)",
                                           "arange(2j)",
                                           "complex(z, 1)",
                                           "x = z.real; x[0] = 1j; x"};
    const wf_array z = wf_ones(*state, WF_C64, WF_SHAPE(3));
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        if (wf_check(WF_EXPR(formulas[at], z)) != WF_ERROR_TYPE)
            fail_msg("%s gave: %s", formulas[at], wf_last_error());
    assert_error(WF_EXPR("z.reshape(3,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)", z), WF_ERROR_LIMIT,
                 "at most 15");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(results_match_numpy),
        DEVICE_TEST(functions_keep_their_branch_cuts_and_do_not_overflow),
        DEVICE_TEST(infinities_and_nan_follow_annex_g),
        DEVICE_TEST(a_gradient_is_the_slope_along_each_part),
        DEVICE_TEST(memory_is_laid_out_as_in_c),
        DEVICE_TEST(a_complex_loop_is_one_kernel),
        DEVICE_TEST(what_needs_reals_refuses_complex_numbers),
    };
    return RUN_SUITE(tests);
}
