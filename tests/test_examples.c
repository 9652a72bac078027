/* Runs each program in the folder that WEFT_EXAMPLES names, and holds it to a known answer. */
#include "tests/support/harness.h"
#include "tests/support/process.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void run_example(const char *name, const char *size, const char *path)
{
    char program[PATH_MAX];
    assert_non_null(getenv("WEFT_EXAMPLES"));
    snprintf(program, sizeof program, "%s/%s", getenv("WEFT_EXAMPLES"), name);
    const int status = process_run((const char *[]){program, size, path, NULL});
    assert_string_equal(process_errors, "");
    assert_int_equal(status, 0);
}

/* The number at `position` among those that follow the label. */
static double printed(const char *label, int position)
{
    assert_contains(process_output, label);
    char *rest = strstr(process_output, label) + strlen(label);
    double number = NAN;
    for (int at = 0; at <= position; at++) {
        const char *start = rest;
        number = strtod(start, &rest);
        assert_ptr_not_equal(start, rest);
    }
    return number;
}

static void assert_printed(const char *label, int position, double expected, double tolerance)
{
    if (!(fabs(printed(label, position) - expected) <= tolerance))
        fail_msg("number %d after '%s' is not %.12g:\n%s", position, label, expected,
                 process_output);
}

static void assert_loop_is_steady(void)
{
    assert_contains(process_output, "after warm-up: 0 compiles, 0 allocations");
}

static double normal_below(double x)
{
    return erfc(-x / sqrt(2)) / 2;
}

/* The price, delta, vega, rho, theta and gamma of the call that both examples value. */
static void closed_forms(double strike, double figures[6])
{
    const double spot = 100, volatility = 0.2, rate = 0.05, years = 1.5;
    const double spread = volatility * sqrt(years);
    const double d1 = (log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread;
    const double density = exp(-d1 * d1 / 2) / sqrt(2 * M_PI);
    const double paid = strike * exp(-rate * years) * normal_below(d1 - spread);
    figures[0] = spot * normal_below(d1) - paid;
    figures[1] = normal_below(d1);
    figures[2] = spot * density * sqrt(years);
    figures[3] = years * paid;
    figures[4] = -spot * density * volatility / (2 * sqrt(years)) - rate * paid;
    figures[5] = density / (spot * spread);
}

static void greeks_match_the_closed_forms(void **state)
{
    (void)state;
    run_example("black_scholes", NULL, NULL);
    assert_loop_is_steady();
    for (int strike = 80; strike <= 120; strike += 10) {
        char label[32];
        double figures[6];
        snprintf(label, sizeof label, "strike %3d:", strike);
        closed_forms(strike, figures);
        for (int at = 0; at < 6; at++)
            assert_printed(label, at, figures[at], 1e-9);
    }
}

static void monte_carlo_converges_in_under_ten_megabytes(void **state)
{
    (void)state;
    const char *paths = harness_device_is("interp") ? "200000"
                        : harness_compiles_slowly() ? "20000000"
                                                    : "100000000";
    run_example("monte_carlo", paths, NULL);
    assert_loop_is_steady();
    double figures[6];
    closed_forms(110, figures);
    /* The discounted payoff has a standard deviation of about 15.9. */
    const double error = 15.9 / sqrt(strtod(paths, NULL));
    assert_printed("standard error:", 0, error, error / 20);
    assert_printed("price:", 0, figures[0], 4 * error);
    assert_true(printed("peak bytes:", 0) < 1e7);
}

/* The patch is an eigenvector of the stencil, and the slope beneath it does not change. */
static void the_plate_cools_at_the_known_rate(void **state)
{
    (void)state;
    const char *path = harness_scratch_path("heat.pgm");
    run_example("heat_2d", "32", path);
    assert_true(printed("peak bytes:", 0) < 6 * 33 * 33 * sizeof(double));
    assert_printed("centre:", 0, 0.5 + pow(1 - 8 * 0.2 * pow(sin(M_PI / 64), 2), 500), 1e-11);

    static const char header[] = "P5\n33 33\n255\n";
    enum { HEADER_BYTES = sizeof header - 1 };
    uint8_t picture[2048];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t bytes = fread(picture, 1, sizeof picture, file);
    fclose(file);
    assert_int_equal(bytes, HEADER_BYTES + 33 * 33);
    assert_memory_equal(picture, header, HEADER_BYTES);
    for (int row = 0; row < 33; row++) {
        assert_int_equal(picture[HEADER_BYTES + row * 33], 0);
        assert_int_equal(picture[HEADER_BYTES + row * 33 + 32], 255);
    }
}

/* The stencil is exact for a solution that is quadratic along each axis. */
static void conjugate_gradients_find_the_exact_solution(void **state)
{
    (void)state;
    run_example("conjugate_gradients", "31", NULL);
    assert_true(printed("peak bytes:", 0) < 16 * 31 * 31 * sizeof(double));
    assert_printed("largest error:", 0, 0, 1e-10);
    assert_true(printed("iterations:", 0) < 100);
}

static void the_image_pipeline_finds_the_disc(void **state)
{
    (void)state;
    run_example("image_pipeline", "96", NULL);
    assert_printed("radius:", 0, 0.3, 0.005);
    assert_printed("is from", 0, 0.3, 0.02);
    assert_printed(" to", 0, 0.3, 0.02);
}

static void k_means_finds_the_clouds(void **state)
{
    (void)state;
    static const double clouds[4][2] = {{-4, -3}, {5, -2}, {3, 6}, {-5, 4}};
    run_example("k_means", "10000", NULL);
    assert_loop_is_steady();
    for (int cloud = 0; cloud < 4; cloud++) {
        char label[32];
        snprintf(label, sizeof label, "centre %d:", cloud);
        for (int axis = 0; axis < 2; axis++)
            assert_printed(label, axis, clouds[cloud][axis], 0.04);
    }
}

static void adam_recovers_the_model(void **state)
{
    (void)state;
    static const double weights[] = {1.5, -2, 0.5, 1};
    run_example("logistic_regression", "500", NULL);
    assert_loop_is_steady();
    for (int at = 0; at < 4; at++)
        assert_printed("weights:", at, weights[at], 1e-3);
    assert_printed("bias:", 0, -0.75, 1e-3);
}

/* On the real axis, the set runs from -2 to 1/4. The 13 columns are a quarter apart. */
static void the_mandelbrot_set_has_its_known_ends(void **state)
{
    (void)state;
    run_example("mandelbrot", "13", NULL);
    assert_contains(process_output, "\n##########   \n");
    assert_contains(process_output, "after warm-up: 0 compiles");
}

static void the_spectral_solver_is_exact_to_rounding(void **state)
{
    (void)state;
    run_example("spectral_solver", "48", NULL);
    const char *report = strstr(process_output, "largest error ");
    assert_non_null(report);
    assert_true(strtod(report + strlen("largest error "), NULL) < 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(greeks_match_the_closed_forms),
        cmocka_unit_test(monte_carlo_converges_in_under_ten_megabytes),
        cmocka_unit_test(the_plate_cools_at_the_known_rate),
        cmocka_unit_test(conjugate_gradients_find_the_exact_solution),
        cmocka_unit_test(the_mandelbrot_set_has_its_known_ends),
        cmocka_unit_test(the_image_pipeline_finds_the_disc),
        cmocka_unit_test(the_spectral_solver_is_exact_to_rounding),
        cmocka_unit_test(k_means_finds_the_clouds),
        cmocka_unit_test(adam_recovers_the_model)};
    return RUN_SUITE(tests);
}
