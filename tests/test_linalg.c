/* Linear algebra against its definitions. tests/oracle/linalg_cases.py holds it to NumPy's values.
 */
#include "tests/device/child.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A batch of this many has its matrices of up to 8 rows in generated kernels. */
enum { MANY = 256 };

/* Normal numbers. Every device is given the same, and compiles no kernel for them. */
static wf_array draw(wf_context *context, wf_dtype dtype, wf_shape shape, int seed)
{
    wf_context *host = wf_open("interp");
    const wf_array real = wf_random_normal(host, WF_F64, shape, (uint64_t)seed, 0);
    const wf_array imaginary = wf_random_normal(host, WF_F64, shape, (uint64_t)seed, 1);
    const wf_array drawn = wf_copy_to(
        context, wf_astype(dtype >= WF_C64 ? wf_complex_from(real, imaginary) : real, dtype));
    wf_close(host);
    return drawn;
}

/* The formula, of `a` and `b`, gives differences that must be nearly zero. */
static void check_small(const char *difference, wf_array a, wf_array b, double tolerance)
{
    char formula[1024];
    snprintf(formula, sizeof formula, "def h(m): return conj(m.mT)\n%s", difference);
    wf_context *host = wf_open("interp");
    const wf_array found =
        wf_expr(NULL, formula, 2, (const char *[]){"a", "b"}, (wf_array[]){a, b});
    double largest = NAN;
    assert_ok(wf_read_real(wf_max(wf_abs(wf_copy_to(host, found)), WF_ALL_AXES, false), &largest));
    wf_close(host);
    if (!(largest <= tolerance))
        fail_msg("%s is %g for %s matrices of %d by %d", difference, largest,
                 wf_dtype_name(wf_dtype_of(a)), (int)wf_extent(a, -2), (int)wf_extent(a, -1));
}

static const wf_dtype every_type[] = {WF_F32, WF_F64, WF_C64, WF_C128};

static double tolerance_of(wf_dtype dtype)
{
    return dtype == WF_F32 || dtype == WF_C64 ? 2e-4 : 1e-12;
}

static void a_library_solves_and_factors_every_type(void **state)
{
    static const char *const differences[] = {
        "x = linalg.solve(a, b); (a @ x - b) / abs(x).max()",
        "m = a @ h(a); l = linalg.cholesky(tril(m)); (l @ h(l) - m) / 12 + triu(l, 1)",
        "linalg.det(a) * linalg.det(linalg.inv(a)) - 1",
        "w, v = linalg.eigh(triu(a + h(a)), 'U'); (a + h(a)) @ v - v * w[:, None]",
        "w, v = linalg.eig(a); a @ v - v * w[:, None]",
        "linalg.vector_norm(linalg.eig(a).eigenvectors, axis=1) - 1",
        "w = linalg.eigvals(a); stack((w.sum(1) - linalg.trace(a), w.prod(1) / linalg.det(a) - 1))",
        "q, r = linalg.qr(b, 'complete'); concat((q @ r - b, h(q) @ q - eye(12)), -1)",
        "u, s, vh = linalg.svd(b, full_matrices=False); u * s[:, None] @ vh - b"};
    for (size_t type = 0; type < COUNT_OF(every_type); type++) {
        const wf_array a = draw(*state, every_type[type], WF_SHAPE(2, 12, 12), 1);
        const wf_array b = draw(*state, every_type[type], WF_SHAPE(2, 12, 3), 2);
        for (size_t at = 0; at < COUNT_OF(differences); at++)
            check_small(differences[at], a, b, tolerance_of(every_type[type]));
    }
}

static void a_large_matrix_is_solved(void **state)
{
    check_small("x = linalg.solve(a, b); (a @ x - b) / abs(x).max()",
                draw(*state, WF_F64, WF_SHAPE(300, 300), 1), draw(*state, WF_F64, WF_SHAPE(300), 2),
                1e-11);
}

/* A whole batch goes through generated kernels, and its first matrix alone through the library. */
static void generated_kernels_agree_with_the_library(void **state)
{
    const int largest = harness_device_is("interp") || harness_is_exhaustive() ? 8 : 5;
    for (int side = 5; side <= largest; side++) {
        const wf_array a = draw(*state, WF_F64, WF_SHAPE(MANY, side, side), side);
        const wf_array b = draw(*state, WF_F64, WF_SHAPE(MANY, side, 1), 2);
        assert_null(strstr(WF_INSPECT(WF_AS_PLAN, wf_linalg_solve(a, b)), "library"));
        check_small("x = linalg.solve(a, b); (a @ x - b) / abs(x).max(1, keepdims=True)", a, b,
                    1e-13);
        check_small("linalg.inv(a)[:9] - linalg.inv(a[:9])", a, b, 1e-9);
        check_small("linalg.det(a)[:9] / linalg.det(a[:9]) - 1", a, b, 1e-11);
        check_small("m = a @ a.mT; linalg.cholesky(m)[:9] - linalg.cholesky(m[:9])", a, b, 1e-9);
    }
}

static void small_solves_fuse_with_their_neighbours(void **state)
{
    if (harness_device_is("interp"))
        skip();
    const wf_array a = draw(*state, WF_F32, WF_SHAPE(50000, 3, 3), 1);
    const wf_array x = WF_EXPR("linalg.solve(a + 1, a[..., :1]) * 2", a);
    assert_int_equal(strtol(WF_INSPECT(WF_AS_PLAN, x), NULL, 10), 1);
    const wf_array largest = draw(*state, WF_F32, WF_SHAPE(5000, 8, 8), 1);
    const wf_array sides = draw(*state, WF_F32, WF_SHAPE(5000, 8, 1), 2);
    assert_int_equal(strtol(WF_INSPECT(WF_AS_PLAN, wf_linalg_solve(largest, sides)), NULL, 10), 1);
}

static void pivoting_keeps_a_tiny_element_off_the_diagonal(void **state)
{
    const wf_array a = ARRAY(*state, WF_F64, WF_SHAPE(2, 2), 1e-30, 1, 1, 1);
    assert_values(wf_linalg_solve(a, ARRAY(*state, WF_F64, WF_SHAPE(2), 1, 2)), WF_F64, WF_SHAPE(2),
                  1, 1);
}

/* The first matrix of the batch is sound, and each other one must be NaN throughout. */
static void check_spoilt(const char *function, wf_array a)
{
    char formula[256];
    snprintf(formula, sizeof formula, "x = isnan(%s); concat((x[:1], ~x[1:]))", function);
    check_small(formula, a, a, 0);
}

static void a_failure_makes_only_its_own_matrix_nan(void **state)
{
    for (int side = 3; side <= 9; side += 6) {
        const wf_array sound = wf_eye(*state, WF_F64, side, side, 0), last = wf_int(side - 1);
        const wf_array singular =
            WF_EXPR("p = arange(last + 1); stack((sound, sound * (p != 0), sound * (p != last)))",
                    sound, last);
        const wf_array indefinite = WF_EXPR(
            "stack((sound, singular[2], 2 * singular[1] - sound, sound * nan))", sound, singular);
        const wf_array infinite = WF_EXPR("stack((sound, sound + inf, sound * nan))", sound);
        assert_ok(WF_EVAL(singular, indefinite, infinite));
        check_spoilt("linalg.inv(a)", singular);
        check_spoilt("linalg.solve(a, a[0, 1])", singular);
        check_spoilt("linalg.cholesky(a)", indefinite);
        check_spoilt("linalg.eigh(a).eigenvectors", infinite);
        check_spoilt("linalg.eig(a).eigenvectors.imag", infinite);
        check_spoilt("linalg.svdvals(a)", infinite);
        assert_values(wf_linalg_det(singular), WF_F64, WF_SHAPE(3), 1, 0, 0);
    }
}

static void a_determinant_does_not_overflow_on_its_way(void **state)
{
    check_small(
        "linalg.det(diag(a)) - 1",
        ARRAY(*state, WF_F32, WF_SHAPE(10), 1e30, 1e30, 1e30, 1, 1, 1, 1, 1e-30, 1e-30, 1e-30),
        wf_int(0), 1e-4);
}

/* The derivative of a weighted sum of the function's values, in the direction `b`. */
static void check_gradient(const char *function, wf_array a, wf_array b)
{
    char formula[768];
    snprintf(formula, sizeof formula,
             "def f(m):\n"
             "    y = (%s).ravel()\n"
             "    return sum((y.real + 2 * y.imag) * cos(arange(y.size)))\n"
             "x = variable(a); slope = sum(real(conj(grad(f(x), x)) * b))\n"
             "(f(a + 1e-6 * b) - f(a - 1e-6 * b)) / 2e-6 / slope - 1",
             function);
    check_small(formula, a, b, 1e-5);
}

static void gradients_agree_with_differences(void **state)
{
    static const char *const functions[] = {"linalg.solve(m, m[0, 0] ** 2)",
                                            "linalg.slogdet(m).logabsdet",
                                            "linalg.cholesky(m + 20 * eye(len(m[0])))",
                                            "linalg.inv(m)",
                                            "linalg.solve(m[0], m ** 2)",
                                            "linalg.det(m)",
                                            "linalg.eigvalsh(m)",
                                            "abs(linalg.eigh(m, 'U').eigenvectors)",
                                            "linalg.qr(m[..., 1:]).Q",
                                            "linalg.qr(m[..., 1:]).R",
                                            "linalg.svdvals(m[..., 1:])",
                                            "linalg.svd(m[:, 1:]).S",
                                            "linalg.pinv(m[..., 1:].real)",
                                            "linalg.lstsq(m[:, 1:].real, m[0, 0, 1:].real)[0]"};
    /* The rules are the same on every device, so one that must compile them takes only the first.
     */
    const bool takes_all = harness_device_is("interp") || harness_is_exhaustive();
    for (int variant = 0; variant < (takes_all ? 4 : 1); variant++) {
        const int side = variant % 2 ? 2 : 9;
        const wf_dtype dtype = variant < 2 ? WF_F64 : WF_C128;
        const wf_array a = draw(*state, dtype, WF_SHAPE(2, side, side), 3);
        const wf_array b = draw(*state, dtype, WF_SHAPE(2, side, side), 4);
        for (size_t at = 0; at < (takes_all ? COUNT_OF(functions) : 3); at++)
            check_gradient(functions[at], a, b);
        if (takes_all)
            check_small(
                "def f(m): return sum(real(conj(grad(linalg.slogdet(m).logabsdet.sum() + "
                "linalg.inv(m).real.sum(), m)) * b))\n"
                "x = variable(a); slope = sum(real(conj(grad(f(x), x)) * b))\n"
                "(f(variable(a + 1e-6 * b)) - f(variable(a - 1e-6 * b))) / 2e-6 / slope - 1",
                a, b, 1e-5);
    }
}

static void a_gradient_with_no_rule_is_refused(void **state)
{
    const wf_array x = wf_variable(draw(*state, WF_F64, WF_SHAPE(3, 2), 1));
    assert_error(WF_EXPR("grad(linalg.svd(x).U.sum(), x)", x), WF_ERROR_ARGUMENT, "full_matrices");
    assert_error(WF_EXPR("grad(linalg.qr(x.T).R.sum(), x)", x), WF_ERROR_ARGUMENT, "wide matrix");
    assert_error(WF_EXPR("grad(linalg.pinv(x * 1j).imag.sum(), x)", x), WF_ERROR_ARGUMENT,
                 "complex matrix");
}

static void solves_run_in_loops(void **state)
{
    const wf_array a = draw(*state, WF_F64, WF_SHAPE(9, 9), 1);
    const wf_array b = draw(*state, WF_F64, WF_SHAPE(9), 2);
    check_small("m = a / 10 + eye(9); x = b\n"
                "for _ in range(20): x = linalg.solve(m, x)\n"
                "linalg.matrix_power(m, 20) @ x - b",
                a, b, 1e-8);
}

static void a_compiled_function_factors_each_argument(void **state)
{
    wf_array a = draw(*state, WF_F64, WF_SHAPE(9, 9), 1), inverse;
    wf_function *invert = WF_COMPILE("linalg.inv(a) * linalg.svdvals(a)[0]", a);
    for (int seed = 2; seed < 5; seed++) {
        a = draw(*state, WF_F64, WF_SHAPE(9, 9), seed);
        assert_ok(wf_apply(invert, &inverse, &a));
        check_small("a @ b / linalg.norm(a, 2) - eye(9)", a, inverse, 1e-11);
    }
    wf_function_release(invert);
}

static void the_plan_says_where_the_work_is_done(void **state)
{
    if (harness_device_is("interp"))
        skip();
    const wf_array a = draw(*state, WF_F32, WF_SHAPE(9, 9), 1);
    const char *host = harness_device_is("cpu") ? "by LAPACK\n" : "through the host";
    assert_contains(WF_INSPECT(WF_AS_PLAN, wf_linalg_svdvals(a)), host);
    assert_contains(WF_INSPECT(WF_AS_PLAN, wf_linalg_inv(a)),
                    harness_device_is("cuda") ? "by cuSOLVER" : host);
}

static void halves_are_worked_in_float32(void **state)
{
    assert_values(wf_linalg_inv(ARRAY(*state, WF_F16, WF_SHAPE(2, 2), 17, 16, 18, 17)), WF_F16,
                  WF_SHAPE(2, 2), 17, -16, -18, 17);
}

static void bad_operands_are_named(void **state)
{
    const wf_array wide = wf_ones(*state, WF_F32, WF_SHAPE(2, 3));
    const wf_array square = wf_ones(*state, WF_F32, WF_SHAPE(2, 3, 3));
    assert_error(wf_linalg_inv(wide), WF_ERROR_SHAPE, "inv: needs square matrices");
    assert_error(wf_linalg_det(wf_real(2)), WF_ERROR_SHAPE, "not shape ()");
    assert_error(wf_linalg_cholesky(wf_real(2), true), WF_ERROR_SHAPE, "not shape ()");
    assert_error(wf_linalg_solve(square, wide), WF_ERROR_SHAPE, "b[..., None]");
    assert_error(wf_linalg_solve(square, wf_ones(*state, WF_F32, WF_SHAPE(3, 3, 1))),
                 WF_ERROR_SHAPE, "the batches do not broadcast");
    assert_error(wf_linalg_pinv(wf_fail("mine"), WF_NO_ARRAY), WF_ERROR_USER, "mine");
    assert_error(wf_linalg_matrix_norm(wide, false, (wf_matrix_norm)8), WF_ERROR_ARGUMENT, "kind");
    assert_error(wf_linalg_svdvals(wf_ones(*state, WF_F32, WF_SHAPE(INT64_C(1) << 31, 1))),
                 WF_ERROR_LIMIT, "too large");
    wf_array results[4];
    assert_fails(wf_linalg_eigh(results, wide, false), WF_ERROR_SHAPE, "eigh: needs square");
    assert_error(results[1], WF_ERROR_SHAPE, "eigh: needs square");
    assert_fails(wf_linalg_eig(results, wide), WF_ERROR_SHAPE, "eig: needs square");
    assert_error(WF_EXPR("m = variable(square); grad(sum(linalg.eigvals(m).real), m)", square),
                 WF_ERROR_TYPE, "no gradient");
    assert_fails(wf_linalg_lstsq(results, wide, square, WF_NO_ARRAY), WF_ERROR_SHAPE, "do not fit");
    assert_fails(wf_linalg_svd(results, WF_NO_ARRAY, true), WF_ERROR_HANDLE, "svd");
    assert_fails(wf_linalg_qr(NULL, wide, false), WF_ERROR_ARGUMENT, "NULL");
}

static bool has_loaded_a_solver(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    char line[1024];
    bool found = false;
    while (fgets(line, sizeof line, maps))
        found |= strstr(line, "libopenblas") || strstr(line, "liblapack") ||
                 strstr(line, "libflexiblas") || strstr(line, "libcusolver");
    fclose(maps);
    return found;
}

/* It must be the first test. */
static void no_library_is_loaded_until_one_is_needed(void **state)
{
    assert_ok(WF_EVAL(wf_linalg_inv(wf_eye(*state, WF_F32, 2, 2, 0))));
    assert_false(has_loaded_a_solver());
    assert_ok(WF_EVAL(wf_linalg_inv(wf_eye(*state, WF_F32, 9, 9, 0))));
    assert_true(has_loaded_a_solver());
}

static void without_lapack(void)
{
    wf_context *context = wf_open(harness_device_is("cuda") ? "interp" : harness_device());
    const wf_array a = draw(context, WF_F64, WF_SHAPE(5, 5), 1);
    check_small("linalg.inv(a) @ a - eye(5)", a, a, 1e-12);
    assert_error(wf_linalg_svdvals(a), WF_ERROR_UNAVAILABLE, "install OpenBLAS");
    assert_error(wf_linalg_det(wf_eye(context, WF_F32, 9, 9, 0)), WF_ERROR_UNAVAILABLE, "LAPACK");
    wf_close(context);
}

static void small_matrices_need_no_lapack_and_others_say_what_to_install(void **state)
{
    (void)state;
    assert_scenario(without_lapack, "WEFT_LAPACK_LIBRARY=/no/such/library.so");
}

int main(int count, char **arguments)
{
    static const scenario scenarios[] = {SCENARIO(without_lapack)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(no_library_is_loaded_until_one_is_needed),
        DEVICE_TEST(a_library_solves_and_factors_every_type),
        DEVICE_TEST(a_large_matrix_is_solved),
        DEVICE_TEST(generated_kernels_agree_with_the_library),
        DEVICE_TEST(small_solves_fuse_with_their_neighbours),
        DEVICE_TEST(pivoting_keeps_a_tiny_element_off_the_diagonal),
        DEVICE_TEST(a_failure_makes_only_its_own_matrix_nan),
        DEVICE_TEST(a_determinant_does_not_overflow_on_its_way),
        DEVICE_TEST(gradients_agree_with_differences),
        DEVICE_TEST(a_gradient_with_no_rule_is_refused),
        DEVICE_TEST(solves_run_in_loops),
        DEVICE_TEST(a_compiled_function_factors_each_argument),
        DEVICE_TEST(the_plan_says_where_the_work_is_done),
        DEVICE_TEST(halves_are_worked_in_float32),
        DEVICE_TEST(small_matrices_need_no_lapack_and_others_say_what_to_install),
        DEVICE_TEST(bad_operands_are_named),
    };
    return RUN_SUITE(tests);
}
