/* The examples and weft-mpi, under mpirun, beside the same on one process. */
#include "tests/support/harness.h"
#include "tests/support/process.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 24 };

static char alone_output[PROCESS_TEXT_ROOM];

/* `words` is a program in the build folder, its arguments and NULL. No ranks means no mpirun. */
static int run_words(const char *ranks, const char *const *words)
{
    const char *line[MOST_WORDS] = {getenv("WEFT_MPIRUN"),
                                    "--allow-run-as-root",
                                    "--oversubscribe",
                                    "--bind-to",
                                    "none",
                                    "--quiet",
                                    "-n",
                                    ranks};
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%s/%s", getenv("WEFT_BUILD"), words[0]);
    size_t count = ranks ? 8 : 0;
    line[count++] = program;
    while ((line[count++] = *++words))
        ;
    const int status = process_run(line);
    if (!ranks)
        memcpy(alone_output, process_output, sizeof alone_output);
    return status;
}

#define RUN(ranks, ...) run_words(ranks, (const char *const[]){__VA_ARGS__, NULL})

static const char *after(const char *output, const char *label)
{
    assert_contains(output, label);
    return strstr(output, label) + strlen(label);
}

static double number_after(const char *output, const char *label)
{
    return strtod(after(output, label), NULL);
}

static void assert_memory_is_shared(const char *label, int ranks)
{
    assert_true(number_after(process_output, label) <
                1.1 * number_after(alone_output, label) / ranks);
}

static void assert_same_files(const char *first, const char *second)
{
    assert_int_equal(process_run((const char *[]){"/usr/bin/cmp", first, second, NULL}), 0);
}

static void heat_spreads_round_a_split_ring(void **state)
{
    (void)state;
    assert_int_equal(RUN(NULL, "examples/heat"), 0);
    assert_int_equal(RUN("2", "examples/heat_mpi"), 0);
    assert_true(number_after(process_output, "peak") == number_after(alone_output, "peak"));
    assert_memory_is_shared("most bytes", 2);
}

static void a_split_plate_makes_the_same_picture(void **state)
{
    (void)state;
    const char *alone = harness_scratch_path("alone.pgm"),
               *split = harness_scratch_path("split.pgm");
    assert_int_equal(RUN(NULL, "examples/heat_2d", "127", alone), 0);
    assert_int_equal(RUN("4", "examples/heat_2d_mpi", "127", split), 0);
    assert_string_equal(after(process_output, "centre:"), after(alone_output, "centre:"));
    assert_memory_is_shared("peak bytes:", 4);
    assert_same_files(alone, split);
}

static void conjugate_gradients_converge_as_soon(void **state)
{
    (void)state;
    assert_int_equal(RUN(NULL, "examples/conjugate_gradients", "63"), 0);
    assert_int_equal(RUN("3", "examples/conjugate_gradients_mpi", "63"), 0);
    assert_true(fabs(number_after(process_output, "iterations:") -
                     number_after(alone_output, "iterations:")) <= 2);
    assert_true(number_after(process_output, "largest error:") < 1e-11);
    /* Between ranks the loop runs trip by trip, and holds a seventh array. */
    assert_true(number_after(process_output, "peak bytes:") <
                1.3 * number_after(alone_output, "peak bytes:") / 3);
}

static void k_means_finds_the_same_centres(void **state)
{
    (void)state;
    assert_int_equal(RUN(NULL, "examples/k_means", "20001"), 0);
    assert_int_equal(RUN("3", "examples/k_means_mpi", "20001"), 0);
    assert_string_equal(after(process_output, "centre 0:"), after(alone_output, "centre 0:"));
    assert_memory_is_shared("peak bytes:", 3);
}

static void the_command_prints_what_weft_does(void **state)
{
    (void)state;
#define ARGUMENTS                                                                          \
    "run", "a[2:] - a[:-2] * b * k, max(a, axis=0), f, z, c", "a=f32[1001,4]", "b=f32[4]", \
        "k=2.5", "f=data/npy/fortran.npy", "z=data/npy/single.npz", "c=[1,2]"
    assert_int_equal(RUN(NULL, "tools/weft", ARGUMENTS), 0);
    assert_int_equal(RUN("3", "tools/weft-mpi", ARGUMENTS), 0);
    assert_string_equal(process_output, alone_output);
#undef ARGUMENTS
}

static void the_command_saves_what_weft_does(void **state)
{
    (void)state;
    const char *alone = harness_scratch_path("alone.npy"),
               *split = harness_scratch_path("split.npy");
    const char *formula = "roll(a, 1, axis=0) * a + b[::-1]";
    assert_int_equal(
        RUN(NULL, "tools/weft", "run", formula, "a=f64[37,5]", "b=f64[37,5]", "-o", alone), 0);
    assert_int_equal(RUN("4", "tools/weft-mpi", "run", formula, "a=f64[37,5]", "b=whole:f64[37,5]",
                         "-o", split, "--stats"),
                     0);
    /* The gather and the formula, and on a GPU one more to pick out the row that is sent. */
    assert_string_equal(process_errors, harness_device_is("cpu") ? "kernels: 2\n" : "kernels: 3\n");
    assert_same_files(alone, split);

    assert_int_equal(RUN(NULL, "tools/weft", "run", "k * 2", "k=3", "-o", alone), 0);
    assert_int_equal(RUN("2", "tools/weft-mpi", "run", "k * 2", "k=3", "-o", split), 0);
    assert_same_files(alone, split);
    assert_int_equal(RUN("2", "tools/weft-mpi", "run", "a.T", "a=f32[7,3]", "-o", split), 1);
    assert_contains(process_errors, "NAME=whole:VALUE");
    assert_same_files(alone, split);
}

static void the_command_shows_messages_and_reports_once(void **state)
{
    (void)state;
    assert_int_equal(RUN("2", "tools/weft-mpi", "show", "sum(diff(a, axis=0) ** 2)", "a=f32[8,4]"),
                     0);
    assert_contains(process_output, "message: receive 16 bytes from rank 1");
    assert_contains(process_output, "collective: ");
    assert_int_equal(RUN("2", "tools/weft-mpi", "run", "a", "a=absent.npy"), 1);
    assert_string_equal(process_errors,
                        "weft: rank 0: cannot load absent.npy: No such file or directory\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heat_spreads_round_a_split_ring),
        cmocka_unit_test(a_split_plate_makes_the_same_picture),
        cmocka_unit_test(conjugate_gradients_converge_as_soon),
        cmocka_unit_test(k_means_finds_the_same_centres),
        cmocka_unit_test(the_command_prints_what_weft_does),
        cmocka_unit_test(the_command_saves_what_weft_does),
        cmocka_unit_test(the_command_shows_messages_and_reports_once)};
    return RUN_SUITE(tests);
}
