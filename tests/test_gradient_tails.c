/* Gradients of functions that are composed of others, where their parts overflow, underflow or
 * cancel. Rows of seeded values are held to closed forms in long double. */
#include "codegen/scalar.h"
#include "tests/accuracy/samples.h"
#include "tests/support/harness.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef long double real;

enum { MOST_LENGTH = 300, ROWS = 64 };

/* PoCL takes minutes to compile the rows' kernels for every type. */
static bool takes_rows_of(wf_dtype type)
{
    return type == WF_F32 || !harness_compiles_slowly() || harness_is_exhaustive();
}

/* A row of x, and the cotangent: one value for a reduction, and otherwise a row. */
typedef struct row {
    int length;
    real x[MOST_LENGTH], g[MOST_LENGTH];
} row;

/* Gives the gradient of element `at`, and the size that its error is measured against. */
typedef real closed_form(const row *given, int at, real *scale);

typedef struct function {
    const char *formula;
    closed_form *exact;
    double ulps; /* in float32 and float64 */
} function;

static real rounded(wf_dtype type, real value)
{
    return scalar_narrow(type, (scalar){.real = (double)value}).real;
}

static int digits_of(wf_dtype type)
{
    return type == WF_F16 ? 11 : type == WF_BF16 ? 8 : type == WF_F32 ? 24 : 53;
}

static real error_of(wf_dtype type, real actual, real expected, real scale)
{
    const real ulps = actual == 0 && rounded(type, expected) == 0
                          ? 0
                          : ulps_between(type, actual, rounded(type, expected));
    if (isnan(actual) || !(scale > fabsl(expected)))
        return ulps;
    return fminl(ulps,
                 ceill(ldexpl(fabsl(actual - expected), digits_of(type) - 1 - ilogbl(scale))));
}

static wf_array upload(wf_context *context, wf_dtype type, const row *rows, bool cotangents)
{
    static real values[ROWS * MOST_LENGTH];
    const int length = rows[0].length;
    for (int at = 0; at < ROWS * length; at++)
        values[at] = (cotangents ? rows[at / length].g : rows[at / length].x)[at % length];
    return array_of_values(context, type, WF_SHAPE(ROWS, length), (size_t)ROWS * length, values);
}

static void check_rows(wf_context *context, wf_dtype type, const row *rows, function checked)
{
    if (!takes_rows_of(type))
        return;
    const wf_scope scope = wf_scope_begin();
    const int length = rows[0].length;
    const wf_array x = wf_variable(upload(context, type, rows, false));
    const wf_array g = upload(context, type, rows, true), y = WF_EXPR(checked.formula, x);
    real *actual = read_values(WF_EXPR(
        wf_rank(y) == 1 ? "grad(y, x, g[:, 0])" : "grad(y, x, g[:, :y.shape[1]])", x, y, g));
    assert_ok(wf_scope_end(scope));
    real worst = 0;
    for (int at = 0; at < ROWS * length; at++) {
        real scale = 0;
        const real expected = checked.exact(&rows[at / length], at % length, &scale);
        const real ulps = error_of(type, actual[at], expected, scale);
        if (ulps > (dtype_is_half(type) ? 1 : checked.ulps))
            fail_msg("%s in %s: element %d of row %d has %Lg, not %Lg: %Lg ULP", checked.formula,
                     wf_dtype_name(type), at % length, at / length, actual[at], expected, ulps);
        worst = fmaxl(worst, ulps);
    }
    free(actual);
    print_message("%s %-8s %3d long, %2.0Lf ULP: %s\n", harness_device(), wf_dtype_name(type),
                  length, worst, checked.formula);
}

/* Finite values from the type's whole range. */
static real draw(wf_dtype type)
{
    static samples batch;
    static wf_dtype drawn;
    static size_t used;
    static uint64_t number;
    for (;;) {
        if (drawn != type || used == SAMPLE_COUNT) {
            number = drawn == type ? number + 1 : 1;
            samples_draw(&batch, drawn = type, number);
            used = 0;
        }
        const double value = batch.operands[0][used++];
        if (isfinite(value))
            return value;
    }
}

/* From -1 to 1. */
static real draw_fraction(wf_dtype type)
{
    int exponent;
    const real significand = frexpl(draw(type), &exponent);
    return significand == 0 ? 0 : 2 * significand - copysignl(1, significand);
}

/* Cotangents are normal numbers. Every other row has ones. */
static real draw_cotangent(wf_dtype type, int number)
{
    const real value = draw(type);
    return number % 2 || fabsl(value) < (type == WF_F64 ? DBL_MIN : FLT_MIN) ? 1 : value;
}

/* The gap of element `at` from the mean of the numbers, and the largest gap and the sum of their
 * squares. Measuring from the first number keeps a shared offset from costing digits. */
static real gap_from_mean(const row *given, int at, real *largest, real *squares, int *count)
{
    real origin = NAN, total = 0;
    *count = 0;
    for (int each = 0; each < given->length; each++) {
        if (isnan(given->x[each]))
            continue;
        origin = ++*count == 1 ? given->x[each] : origin;
        total += given->x[each] - origin;
    }
    *largest = *squares = 0;
    for (int each = 0; each < given->length; each++) {
        const real gap = isnan(given->x[each]) ? 0 : given->x[each] - origin - total / *count;
        *largest = fmaxl(*largest, fabsl(gap));
        *squares += gap * gap;
    }
    return isnan(given->x[at]) ? 0 : given->x[at] - origin - total / *count;
}

static real of_variance(const row *given, int at, real *scale)
{
    real largest, squares;
    int count;
    const real gap = gap_from_mean(given, at, &largest, &squares, &count);
    *scale = fabsl(2 * given->g[0] * largest / count);
    return 2 * given->g[0] * gap / count;
}

static real of_sample_deviation(const row *given, int at, real *scale)
{
    real largest, squares;
    int count;
    const real gap = gap_from_mean(given, at, &largest, &squares, &count);
    const real factor = squares == 0 ? 0 : given->g[0] / sqrtl(squares * (count - 1));
    *scale = fabsl(factor * largest);
    return factor * gap;
}

static real of_mean(const row *given, int at, real *scale)
{
    int count = 0;
    for (int each = 0; each < given->length; each++)
        count += !isnan(given->x[each]);
    *scale = 0;
    return isnan(given->x[at]) ? 0 : given->g[0] / count;
}

static real of_maximum(const row *given, int at, real *scale)
{
    int ties = 0;
    *scale = 0;
    for (int each = 0; each < given->length; each++) {
        if (given->x[each] > given->x[at])
            return 0;
        ties += given->x[each] == given->x[at];
    }
    return ties == 0 ? 0 : given->g[0] / ties;
}

/* Rows that are equal, a few floats apart, of one size, and of every size. */
static void draw_spreads(row *rows, wf_dtype type, int length)
{
    for (int number = 0; number < ROWS; number++) {
        const real least = scalar_decode(type, 40).real;
        const real largest = scalar_decode(type, scalar_encode(type, (scalar){INFINITY}) - 40).real;
        const real size = number < 8 ? least : number < 16 ? largest : draw(type);
        const int kind = number / 2 % 4;
        rows[number] = (row){.length = length, .g = {draw_cotangent(type, number)}};
        /* A variance's derivative can be subnormal, and then no cotangent restores its digits. */
        if (fabsl(size) < (type == WF_F64 ? DBL_MIN * 0x1p60 : FLT_MIN * 0x1p30))
            rows[number].g[0] = 1;
        for (int at = 0; at < length; at++)
            rows[number].x[at] =
                kind == 3
                    ? draw(type)
                    : rounded(type, size * (kind == 0   ? 1
                                            : kind == 1 ? 1 - ldexpl(fabsl(draw_fraction(type)),
                                                                     3 - digits_of(type))
                                                        : draw_fraction(type)));
    }
}

static void means_and_spreads_hold_over_the_whole_range(void **state)
{
    static row rows[ROWS];
    static const function functions[][4] = {{{"var(x, axis=1)", of_variance, 6},
                                             {"std(x, axis=1, ddof=1)", of_sample_deviation, 6},
                                             {"mean(x, axis=1)", of_mean, 0},
                                             {"max(x, axis=1)", of_maximum, 0}},
                                            {{"nanvar(x, axis=1)", of_variance, 6},
                                             {"nanstd(x, axis=1, ddof=1)", of_sample_deviation, 6},
                                             {"nanmean(x, axis=1)", of_mean, 0},
                                             {"-nanmin(-x, axis=1)", of_maximum, 0}}};
    for (wf_dtype type = WF_F16; type <= WF_F64; type++) {
        draw_spreads(rows, type, 37);
        for (size_t at = 0; at < COUNT_OF(functions[0]); at++)
            check_rows(*state, type, rows, functions[0][at]);
        for (int number = 0; number < ROWS; number++)
            rows[number].x[number % 37] = rows[number].x[number % 5] = NAN;
        for (size_t at = 0; at < COUNT_OF(functions[1]); at++)
            check_rows(*state, type, rows, functions[1][at]);
    }
}

static real of_product(const row *given, int at, real *scale)
{
    real product = given->g[0];
    for (int each = 0; each < given->length; each++)
        product *= each == at ? 1 : given->x[each];
    *scale = 0;
    return product;
}

static real of_cumulative_product(const row *given, int at, real *scale)
{
    real product = 1, total = 0;
    *scale = 0;
    for (int each = 0; each < given->length; each++) {
        product *= each == at ? 1 : given->x[each];
        total += each < at ? 0 : given->g[each] * product;
        *scale += each < at ? 0 : fabsl(given->g[each] * product);
    }
    return total;
}

/* Factors of every size, of which each fourth brings the product back to near 1 as far as it can.
 * Some rows have zeros, and some have few cotangents. */
static void draw_factors(row *rows, wf_dtype type, int length)
{
    for (int number = 0; number < ROWS; number++) {
        real product = 1;
        rows[number].length = length;
        for (int at = 0; at < length; at++) {
            real x = draw(type);
            if (x == 0 || at % 4 == 3 || fabsl(logl(fabsl(product))) > 2000) {
                const real wanted = fabsl(1.3L / product);
                const real most =
                    scalar_decode(type, scalar_encode(type, (scalar){INFINITY}) - 1).real;
                x = rounded(type, fminl(fmaxl(wanted, scalar_decode(type, 1).real), most));
            }
            product *= x;
            const bool is_zero =
                (number % 8 > 5 && at == number % length) || (number % 8 > 6 && at == length - 2);
            rows[number].x[at] = is_zero ? 0 : x;
            rows[number].g[at] = number % 3 == 0 && at != number % length && at > 0
                                     ? 0
                                     : draw_cotangent(type, number);
        }
    }
}

/* A product of n factors has n roundings, which mostly cancel. */
static void products_hold_where_parts_of_them_leave_the_range(void **state)
{
    static row rows[ROWS];
    for (wf_dtype type = WF_F16; type <= WF_F64; type++) {
        draw_factors(rows, type, 21);
        check_rows(*state, type, rows, (function){"prod(x, axis=1)", of_product, 10});
        check_rows(*state, type, rows, (function){"cumprod(x, axis=1)", of_cumulative_product, 10});
        draw_factors(rows, type, MOST_LENGTH);
        check_rows(*state, type, rows, (function){"prod(x, axis=1)", of_product, 50});
    }
}

static void a_long_product_holds_though_its_significands_overflow(void **state)
{
    const wf_array x =
        WF_EXPR_IN(*state, "variable(f32(where(arange(2 * $1) < $1, 1.25, 0.8)))", 999);
    const real all = powl(1.25L * 0.8F, 999);
    assert_close(WF_EXPR("grad(prod(x), x)[::1997]", x), WF_F32, WF_SHAPE(2), 999, all / 1.25L,
                 all / 0.8F);
    assert_close(WF_EXPR("grad(prod(x * where(arange(1998) == 5, f32(-1), 1)), x)[0]", x), WF_F32,
                 WF_SHAPE(), 999, -all / 1.25L);
}

static real softmax_of(const row *given, int at)
{
    real total = 0;
    for (int each = 0; each < given->length; each++)
        total += expl(given->x[each] - given->x[at]);
    return 1 / total;
}

static real largest_cotangent(const row *given)
{
    real largest = 0;
    for (int each = 0; each < given->length; each++)
        largest = fmaxl(largest, fabsl(given->g[each]));
    return largest;
}

static real of_logsumexp(const row *given, int at, real *scale)
{
    *scale = fabsl(given->g[0]);
    return given->g[0] * softmax_of(given, at);
}

static real of_softmax(const row *given, int at, real *scale)
{
    real mean = 0;
    for (int each = 0; each < given->length; each++)
        mean += given->g[each] * softmax_of(given, each);
    *scale = largest_cotangent(given);
    return softmax_of(given, at) * (given->g[at] - mean);
}

static real of_log_softmax(const row *given, int at, real *scale)
{
    real total = 0;
    for (int each = 0; each < given->length; each++)
        total += given->g[each];
    *scale = given->length * largest_cotangent(given);
    return given->g[at] - softmax_of(given, at) * total;
}

/* Weft has no such functions, so these are the formulas that its users write. */
static void the_softmax_family_holds_for_any_logits(void **state)
{
#define SHIFTED \
    "m = max(x, axis=1, keepdims=True); e = exp(x - m); s = sum(e, axis=1, keepdims=True); "
    static row rows[ROWS];
    static const function functions[] = {{SHIFTED "(log(s) + m)[:, 0]", of_logsumexp, 6},
                                         {SHIFTED "e / s", of_softmax, 6},
                                         {SHIFTED "x - m - log(s)", of_log_softmax, 6}};
    for (wf_dtype type = WF_F32; type <= WF_F64; type++) {
        draw_spreads(rows, type, 10);
        for (int at = 0; at < ROWS * 10; at++)
            rows[at / 10].g[at % 10] = draw_fraction(type);
        for (size_t at = 0; at < COUNT_OF(functions); at++)
            check_rows(*state, type, rows, functions[at]);
    }
}

/* `formula` sees `values` as the variable x. */
static wf_array at_values(wf_context *context, const char *values, const char *formula)
{
    const wf_array x = wf_variable(wf_expr(context, values, 0, NULL, NULL));
    return WF_EXPR(formula, x);
}

static void equal_elements_have_a_deviation_with_no_slope(void **state)
{
    assert_values(at_values(*state, "f32([3, 3, 3])", "abs(grad(std(x), x))"), WF_F32, WF_SHAPE(3),
                  0, 0, 0);
    assert_close(at_values(*state, "f32([3, 3, 3])",
                           "grad((x - mean(x)) / (std(x) + 1e-5), x, f32([3, 0, 0]))"),
                 WF_F32, WF_SHAPE(3), 2, 2 / (real)1e-5F, -1 / (real)1e-5F, -1 / (real)1e-5F);
    assert_values(at_values(*state, "full(100003, 0.1, f32)", "any(grad(std(x) + nanstd(x), x))"),
                  WF_BOOL, WF_SHAPE(), 0);
    assert_values(at_values(*state, "[[nan, nan], [nan, 2]]", "any(grad(nanstd(x, axis=1), x, 1))"),
                  WF_BOOL, WF_SHAPE(), 0);
}

static void saturated_functions_keep_their_slopes(void **state)
{
    assert_close(at_values(*state, "f32([15, 20])", "grad(sigmoid(x), x, 1)"), WF_F32, WF_SHAPE(2),
                 8, 1 / (2 + 2 * coshl(15)), 1 / (2 + 2 * coshl(20)));
    assert_close(at_values(*state, "f32(10)", "grad(tanh(x), x)"), WF_F32, WF_SHAPE(), 8,
                 powl(coshl(10), -2));
    assert_close(at_values(*state, "f32(2**-130)", "grad(sum(f32([0, 2**-140]) / x), x)"), WF_F32,
                 WF_SHAPE(), 0, -0x1p120);
    assert_values(at_values(*state, "f16(300)", "grad(atan(x), x, 1000)"), WF_F16, WF_SHAPE(),
                  1000.0L / 90001);
}

static void powers_that_are_multiplied_out_hold_where_the_square_does_not(void **state)
{
    assert_values(at_values(*state, "f32([2.**-100, -2.**100, 2.**100])",
                            "grad(x ** 3, x, f32([2.**100, 2.**-100, 0]))"),
                  WF_F32, WF_SHAPE(3), 0x3p-100, 0x3p100, 0);
    assert_values(at_values(*state, "[2.**-600, -2.**600, 2.**600]",
                            "grad(x ** 4, x, [2.**1000, 2.**-1000, 0])"),
                  WF_F64, WF_SHAPE(3), 0x4p-800, -0x4p800, 0);
    assert_values(at_values(*state, "f32([0, 2])", "grad(grad(x ** 3 + x ** 4, x, 1), x, 1)"),
                  WF_F32, WF_SHAPE(2), 0, 60);
}

static void higher_derivatives_hold_near_zero_and_in_the_tails(void **state)
{
#define SECOND(function) "grad(grad(" function ", x, 1), x, 1)"
    const real small = 0x1p-20;
    assert_close(at_values(*state, "f32([2**-20, -30])", SECOND("tanh(x)")), WF_F32, WF_SHAPE(2),
                 16, -2 * tanhl(small) / powl(coshl(small), 2), 2 / powl(coshl(30), 2));
    assert_close(at_values(*state, "f32([2**-19, -60])", SECOND("sigmoid(x)")), WF_F32, WF_SHAPE(2),
                 16, -tanhl(small) / powl(2 * coshl(small), 2), powl(2 * coshl(30), -2));
    assert_values(at_values(*state, "f64(0)", "grad(" SECOND("tanh(x)") ", x)"), WF_F64, WF_SHAPE(),
                  -2);
    assert_close(at_values(*state, "[1e-20, 20]", SECOND("erf(x)")), WF_F64, WF_SHAPE(2), 16,
                 -2 * M_2_SQRTPIl * 1e-20, -40 * M_2_SQRTPIl * expl(-400));
    assert_close(at_values(*state, "[1e-20, 1e90]", SECOND("atan(x)")), WF_F64, WF_SHAPE(2), 16,
                 -2 * 1e-20, -2 / powl(1e90, 3));
    assert_close(at_values(*state, "[0.0, 0, 0, -3]", SECOND("x ** [0, 1, 2, 3]") " + 0"), WF_F64,
                 WF_SHAPE(4), 16, 0, 0, 2, -18);
    assert_values(at_values(*state, "[0.0, 2]", "grad(grad(x[0] / x[1], x)[1], x) + 0"), WF_F64,
                  WF_SHAPE(2), -0.25, 0);
    assert_values(at_values(*state, "[0.0, 3, 0, 5]", "grad(grad(sum(cumprod(x)), x)[0], x) + 0"),
                  WF_F64, WF_SHAPE(4), 0, 1, 18, 0);
}

static void a_cotangent_of_zero_ignores_what_overflowed(void **state)
{
    assert_values(at_values(*state, "f32([0, 1e20, 1e20, 0])", "grad(cumprod(x)[1], x)"), WF_F32,
                  WF_SHAPE(4), 1e20, 0, 0, 0);
    assert_values(at_values(*state, "f32(concat([[2], full(999, 1e20)]))",
                            "grad(cumulative_prod(x, include_initial=True)[2], x)[:3]"),
                  WF_F32, WF_SHAPE(3), 1e20, 2, 0);
    assert_values(
        at_values(*state, "f32([[2, 3, 4], [1e30, 1e30, 1e30]])", "grad(prod(x, axis=1)[0], x)"),
        WF_F32, WF_SHAPE(2, 3), 12, 8, 6, 0, 0, 0);
    assert_values(at_values(*state, "f32([0, 100])", "grad((exp(x) + sinh(x) + x ** 30)[0], x)"),
                  WF_F32, WF_SHAPE(2), 2, 0);
    assert_values(
        at_values(*state, "f32([1e-42, 1e-41, 1e-40])", "any(grad(x ** -0.98841673, x, 0))"),
        WF_BOOL, WF_SHAPE(), 0);
}

static void products_pass_over_their_own_infinity_or_nan(void **state)
{
    assert_values(at_values(*state, "[[2, -inf, 3], [2, nan, 3], [inf, 0, 3]]",
                            "grad(prod(x, axis=1), x, 1)"),
                  WF_F64, WF_SHAPE(3, 3), -INFINITY, 6, -INFINITY, NAN, 6, NAN, 0, INFINITY, NAN);
    assert_values(at_values(*state, "[2, 3, inf, nan]", "grad(cumprod(x)[1], x)"), WF_F64,
                  WF_SHAPE(4), 3, 2, 0, 0);
    assert_values(at_values(*state, "[2, nan, 3]", "grad(nanprod(x) + nancumprod(x)[2], x)"),
                  WF_F64, WF_SHAPE(3), 6, 0, 4);
}

static void singular_points_have_their_conventions(void **state)
{
    assert_values(at_values(*state, "f16([1e-5, 0, inf])", "grad(x ** 0, x, 1)"), WF_F16,
                  WF_SHAPE(3), 0, 0, 0);
    assert_values(at_values(*state, "f32(0)", "grad(atan2(x, x), x)"), WF_F32, WF_SHAPE(), 0);
    assert_values(at_values(*state, "[nan, -inf]", "grad(nanmax(x), x)"), WF_F64, WF_SHAPE(2), 0,
                  1);
}

static void cotangents_of_16_bit_floats_stay_in_float32(void **state)
{
    /* In float16, the first would underflow and the second overflow between their steps. */
    assert_values(at_values(*state, "f16(1)", "grad(x * 4096 * 2**-14 * 2**-14, x)"), WF_F16,
                  WF_SHAPE(), 0x1p-16);
    assert_values(at_values(*state, "f16(1)", "grad(x * 2**-10 * 1024 * 1024, x)"), WF_F16,
                  WF_SHAPE(), 1024);
    const wf_array x = wf_variable(wf_ones(*state, WF_BF16, WF_SHAPE()));
    wf_array y = x;
    for (int step = 1; step < 320; step++)
        y = wf_add(y, x);
    assert_values(WF_EXPR("grad(y, x)", y, x), WF_BF16, WF_SHAPE(), 320);
}

static void a_gather_of_many_repeats_has_an_accurate_gradient(void **state)
{
    assert_close(at_values(*state, "ones(1, f32)", "grad(mean(x[zeros(2000000, i32)]), x)"), WF_F32,
                 WF_SHAPE(1), 1, 1);
    assert_close(at_values(*state, "ones(200000, f32)", "grad(mean(x[zeros(20000, i32)]), x)[0]"),
                 WF_F32, WF_SHAPE(), 1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(means_and_spreads_hold_over_the_whole_range),
        DEVICE_TEST(products_hold_where_parts_of_them_leave_the_range),
        DEVICE_TEST(a_long_product_holds_though_its_significands_overflow),
        DEVICE_TEST(the_softmax_family_holds_for_any_logits),
        DEVICE_TEST(equal_elements_have_a_deviation_with_no_slope),
        DEVICE_TEST(saturated_functions_keep_their_slopes),
        DEVICE_TEST(powers_that_are_multiplied_out_hold_where_the_square_does_not),
        DEVICE_TEST(higher_derivatives_hold_near_zero_and_in_the_tails),
        DEVICE_TEST(a_cotangent_of_zero_ignores_what_overflowed),
        DEVICE_TEST(products_pass_over_their_own_infinity_or_nan),
        DEVICE_TEST(singular_points_have_their_conventions),
        DEVICE_TEST(cotangents_of_16_bit_floats_stay_in_float32),
        DEVICE_TEST(a_gather_of_many_repeats_has_an_accurate_gradient)};
    return RUN_SUITE(tests);
}
