/* Fourier transforms, by the device's library and by generated kernels. */
#include "tests/device/child.h"
#include "tests/support/complex_checks.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double PI = 3.14159265358979323846;

static bool has_library(void)
{
    return harness_device_is("cpu") || harness_device_is("cuda");
}

static void results_match_numpy(void **state)
{
    complex_check_answers(*state, "fft");
}

/* The transform of a geometric sequence has a closed form. */
static void check_length(wf_context *context, int64_t length)
{
    const long double decay = 3.0L / (long double)length, last = -expm1l(-3);
    double *given = calloc(3 * (size_t)length, sizeof *given), *terms = given + length;
    for (int64_t at = 0; at < length; at++) {
        given[at] = (double)expl(-decay * (long double)at);
        const long double half =
            PI * (long double)(2 * at > length ? at - length : at) / (long double)length;
        const long double real = -expm1l(-decay) + 2 * expl(-decay) * sinl(half) * sinl(half);
        const long double imaginary = expl(-decay) * sinl(2 * half),
                          size = real * real + imaginary * imaginary;
        terms[2 * at] = (double)(last * real / size);
        terms[2 * at + 1] = (double)(-last * imaginary / size);
    }
    const wf_array x = wf_from_host(context, WF_F64, WF_SHAPE(length), given);
    const wf_array spectrum = wf_fft_fft(x, WF_NONE, -1, WF_FFT_BACKWARD);
    assert_true(
        complex_distance(spectrum, wf_from_host(context, WF_C128, WF_SHAPE(length), terms)) < 16);
    free(given);
}

static void long_and_prime_lengths_are_accurate(void **state)
{
    check_length(*state, 8192);
    if (harness_compiles_slowly() && !harness_is_exhaustive())
        return;
    check_length(*state, 4200);
    check_length(*state, 4099);
}

/* On a GPU with no library, these take one, two and three passes of Weft's own kernels. */
static void powers_of_two_are_right_along_any_axis(void **state)
{
    static const struct {
        int64_t outer, length, inner;
        const char *formula;
    } cases[] = {{5, 64, 1, "fft.fft(complex64(z), axis=1)"},
                 {3, 1024, 1, "fft.ifft(z, axis=1)"},
                 {2, 128, 3, "fft.ifft(z, axis=1)"},
                 {1, 512, 5, "fft.fft(complex64(z), axis=1)"},
                 {1, 32768, 1, "fft.fft(z, axis=1)"}};
    if (harness_device_is("interp"))
        skip(); /* it is the reference */
    wf_context *host = wf_open("interp");
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        const wf_shape shape = WF_SHAPE(cases[at].outer, cases[at].length, cases[at].inner);
        const wf_array z = wf_complex_from(wf_random_uniform(host, WF_F64, shape, 1, 0),
                                           wf_random_normal(host, WF_F64, shape, 1, 1));
        const wf_array copy = wf_copy_to(*state, z);
        const char *const names[] = {"z"};
        assert_true(complex_distance(wf_expr(*state, cases[at].formula, 1, names, &copy),
                                     WF_EXPR(cases[at].formula, z)) < 8);
    }
    wf_close(host);
}

static void gradients_are_slopes(void **state)
{
    static const char *const formulas[] = {
        "sum(abs(fft.fft(z, 64)) * arange(64))", "sum(abs(fft.ifft2(z.reshape(2, 3)) + 1) ** 3)",
        "sum(abs(fft.rfft2(z.real.reshape(3, 2)) + 1j)) + sum(abs(fft.rfft(z.imag, 5) + 1j))",
        "sum(exp(fft.irfft2(z.reshape(2, 3)))) + sum(exp(fft.irfft(z, 9)))"};
    for (size_t at = 0; at < (harness_compiles_slowly() ? 1 : COUNT_OF(formulas)); at++)
        complex_check_gradient(*state, formulas[at]);
}

static void an_inverse_leaves_its_operand_alone(void **state)
{
    const wf_array z = WF_EXPR_IN(*state, "(arange(36) * (1 + 2j)).reshape(4, 9)");
    assert_ok(WF_EVAL(z));
    assert_ok(WF_EVAL(wf_fft_irfftn(z, WF_SHAPE(), WF_ALL_AXES, WF_FFT_BACKWARD)));
    assert_true(complex_distance(z, WF_EXPR_IN(*state, "(arange(36) * (1 + 2j)).reshape(4, 9)")) ==
                0);
}

static void a_loop_and_a_function_may_hold_transforms(void **state)
{
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(4), 1, 2, 3, 4);
    wf_function *turn = WF_COMPILE("k = fft.rfft(float32([0, 1, 0, 0]))\n"
                                   "for i in range(3): x = fft.irfft(fft.rfft(x) * k)\nx",
                                   x);
    wf_array result;
    assert_ok(wf_apply(turn, &result, &x));
    assert_close(result, WF_F32, WF_SHAPE(4), 8, 2, 3, 4, 1);
    wf_function_release(turn);
}

static void more_lengths_than_the_cache_holds_stay_right(void **state)
{
    if (!has_library())
        skip(); /* only a library has plans */
    for (int round = 0; round < 80; round++) {
        const wf_array x = wf_ones(*state, WF_F32, WF_SHAPE(2 + round % 40));
        assert_close(WF_EXPR("fft.rfft(x)[0].real", x), WF_F32, WF_SHAPE(), 8, 2 + round % 40);
    }
}

static void bad_requests_are_named(void **state)
{
    const wf_array x = wf_ones(*state, WF_F32, WF_SHAPE(2, 1));
    assert_error(WF_EXPR("fft.rfft(x * 1j)", x), WF_ERROR_TYPE, "fft.rfft: needs a real array");
    assert_error(WF_EXPR("fft.fft(x, 0)", x), WF_ERROR_SHAPE, "a length must be from 1");
    assert_error(WF_EXPR("fft.irfft(x)", x), WF_ERROR_SHAPE, "a length must be from 1");
    assert_error(WF_EXPR("fft.fft(x, 2 ** 31)", x), WF_ERROR_LIMIT, "2147483647");
    assert_error(WF_EXPR("fft.fft(x, axis=2)", x), WF_ERROR_ARGUMENT, "axis 2 is out of range");
    assert_error(WF_EXPR("fft.fftn(x, axes=(0, 0))", x), WF_ERROR_ARGUMENT, "named twice");
    assert_error(WF_EXPR("fft.fftn(x, (2, 2), 0)", x), WF_ERROR_ARGUMENT, "2 lengths for 1 axes");
    assert_error(WF_EXPR("fft.fft(x, norm='both')", x), WF_ERROR_ARGUMENT, "norm must be");
    assert_error(wf_fft_fft(x, 2, 0, (wf_fft_norm)7), WF_ERROR_ARGUMENT, "not a wf_fft_norm");
    assert_error(wf_fft_fftfreq(*state, WF_I32, 4, wf_real(1)), WF_ERROR_TYPE,
                 "needs a float type");
}

static bool is_library_loaded(void)
{
    static const char *const files[] = {"libfftw3f.so.3", "libcufft.so.12", "libcufft.so.11",
                                        "libcufft.so.10"};
    bool found = false;
    for (size_t at = 0; at < COUNT_OF(files); at++)
        found |= dlopen(files[at], RTLD_LAZY | RTLD_NOLOAD) != NULL;
    return found;
}

static void arithmetic_then_transform(void)
{
    wf_context *context = wf_open(harness_device());
    const wf_array x = WF_EXPR_IN(context, "float32(arange(64)) * 1j");
    assert_ok(WF_EVAL(x));
    assert_false(is_library_loaded());
    const wf_array spectrum = wf_fft_fft(x, WF_NONE, 0, WF_FFT_BACKWARD);
    assert_true(is_library_loaded());
    assert_contains(WF_INSPECT(WF_AS_PLAN, spectrum),
                    "a Fourier transform, by the vendor's library");
    wf_close(context);
}

static void without_library(void)
{
    static const char *const variables[] = {"WEFT_FFTW_LIBRARY", "WEFT_FFTWF_LIBRARY",
                                            "WEFT_CUFFT_LIBRARY"};
    for (size_t at = 0; at < COUNT_OF(variables); at++)
        setenv(variables[at], "absent.so", 1);
    wf_context *context = wf_open(harness_device());
    const wf_array x = wf_ones(context, WF_C64, WF_SHAPE(1 << 18));
    assert_ok(WF_EVAL(x));
    const char *plan = WF_INSPECT(WF_AS_PLAN, wf_fft_fft(x, WF_NONE, 0, WF_FFT_BACKWARD));
    assert_contains(plan,
                    harness_device_is("cpu") ? "one pass of a transform" : "Weft's own kernels");
    assert_true(strtol(plan, NULL, 10) <=
                12); /* six passes, their twiddle factors, and the result */
    check_length(context, 8192);
    check_length(context, 4099);
    powers_of_two_are_right_along_any_axis(&(void *){context});
    wf_close(context);
}

static void the_library_is_loaded_by_the_first_transform(void **state)
{
    (void)state;
    if (!has_library())
        skip(); /* this device has none */
    assert_scenario(arithmetic_then_transform, NULL);
}

static void kernels_stand_in_for_a_missing_library(void **state)
{
    (void)state;
    if (!has_library())
        skip(); /* the other tests already use them */
    assert_scenario(without_library, NULL);
}

int main(int count, char **arguments)
{
    const scenario scenarios[] = {SCENARIO(arithmetic_then_transform), SCENARIO(without_library)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(results_match_numpy),
        DEVICE_TEST(long_and_prime_lengths_are_accurate),
        DEVICE_TEST(powers_of_two_are_right_along_any_axis),
        DEVICE_TEST(gradients_are_slopes),
        DEVICE_TEST(an_inverse_leaves_its_operand_alone),
        DEVICE_TEST(a_loop_and_a_function_may_hold_transforms),
        DEVICE_TEST(more_lengths_than_the_cache_holds_stay_right),
        DEVICE_TEST(bad_requests_are_named),
        DEVICE_TEST(the_library_is_loaded_by_the_first_transform),
        DEVICE_TEST(kernels_stand_in_for_a_missing_library),
    };
    return RUN_SUITE(tests);
}
