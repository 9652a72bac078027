/* Runs the weft command, which WEFT_COMMAND names, as a user would. */
#include "tests/support/harness.h"
#include "tests/support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WEFT(...) process_run((const char *[]){getenv("WEFT_COMMAND"), __VA_ARGS__, NULL})

#define assert_prints(status, expected)                \
    do {                                               \
        const int exited = (status);                   \
        assert_string_equal(process_errors, "");       \
        assert_int_equal(exited, 0);                   \
        assert_string_equal(process_output, expected); \
    } while (0)

#define assert_exits(status, expected, message)   \
    do {                                          \
        assert_int_equal(status, expected);       \
        assert_contains(process_errors, message); \
    } while (0)

static void prints_as_numpy_does(void **state)
{
    (void)state;
    static char records[PROCESS_TEXT_ROOM];
    process_read_text("data/printed.txt", records);
    int count = 0;
    for (char *rest = records, *end; (end = strstr(rest, "----\n")); rest = end + 5, count++) {
        *end = '\0';
        const char *formula = strsep(&rest, "\n");
        assert_prints(WEFT("run", formula), rest);
    }
    assert_true(count > 20);
}

static void says_what_to_install_when_only_the_interpreter_is_left(void **state)
{
    (void)state;
#define WITH_NOTHING(...)                                                                  \
    process_run((const char *[]){"env", "-u", "WEFT_DEVICE", "WEFT_LLVM_LIBRARY=absent",   \
                                 "WEFT_CUDA_LIBRARY=absent", "WEFT_OPENCL_LIBRARY=absent", \
                                 "WEFT_VULKAN_LIBRARY=absent", process_wrapper(),          \
                                 getenv("WEFT_COMMAND"), __VA_ARGS__, NULL})
    assert_exits(WITH_NOTHING("run", "a + 1", "a=[1, 2]"), 0, "install LLVM");
    assert_string_equal(process_output, "[2 3]\n");
    assert_prints(WITH_NOTHING("run", "a + 1", "a=[1, 2]", "--device", "interp"), "[2 3]\n");
}

static void takes_numbers_lists_and_files(void **state)
{
    (void)state;
    assert_prints(WEFT("run", "a * k + n", "a=data/npy/rank_1.npy", "k=2.5", "n=-1"),
                  "[-1.   1.5  4. ]\n");
    assert_prints(WEFT("run", "where(t, a, 0), t", "a=[1, 2]", "t=True"), "[1 2]\nTrue\n");
    assert_prints(
        WEFT("run", "g[1] * s", "g=data/npy/several.npz:grid", "s=data/npy/several.npz:scale"),
        "[1.5 2.  2.5]\n");
    assert_prints(WEFT("run", "a", "a=data/npy/single.npz"), "[0 1 2]\n");
}

static void a_formula_may_begin_with_a_minus_sign(void **state)
{
    (void)state;
    assert_prints(WEFT("run", "-offset + 1", "--device", "interp", "offset=3"), "-2\n");
    assert_prints(WEFT("run", "--no-fuse", "-x", "x=3"), "-3\n");
    assert_prints(WEFT("run", "--", "-f", "f=3"), "-3\n");
}

static void random_data_is_seeded_by_name(void **state)
{
    (void)state;
    static char first[PROCESS_TEXT_ROOM];
    assert_int_equal(WEFT("run", "a", "a=f32[2, 3]"), 0);
    memcpy(first, process_output, sizeof first);
    assert_prints(WEFT("run", "a", "b=u8[4]", "a=float32[2,3]"), first);
    assert_prints(WEFT("run",
                       "all(a != b), all((h >= 0) & (h < 1)), abs(mean(h) - 0.5) < 0.05, max(i)",
                       "a=f64[99]", "b=f64[99]", "h=f16[4000]", "i=i16[4000]"),
                  "True\nTrue\nTrue\n99\n");
}

static void saves_each_result_of_a_formula_file(void **state)
{
    const char *formula = harness_scratch_path("formula.txt");
    const char *low = harness_scratch_path("low.npy"), *twice = harness_scratch_path("twice.npy");
    FILE *file = fopen(formula, "w");
    assert_non_null(file);
    fputs("\xEF\xBB\xBF# from Windows\r\ny = np.add(a, a)\r\ny + 1, y\r\n", file);
    fclose(file);
    assert_exits(
        WEFT("run", "-f", formula, "a=data/npy/rank_1.npy", "-o", low, "-o", twice, "--stats"), 0,
        "kernels: ");
    assert_string_equal(process_output, "");
    if (harness_device_is("cpu"))
        assert_string_equal(process_errors, "kernels: 1\n");
    assert_values(wf_load_npy(*state, low), WF_U8, WF_SHAPE(3), 1, 3, 5);
    assert_values(wf_load_npy(*state, twice), WF_U8, WF_SHAPE(3), 0, 2, 4);
}

static void takes_gradients_against_its_inputs(void **state)
{
    (void)state;
    assert_prints(WEFT("run", "all(grad(sum(x * x * k), x) == 4 * x)", "x=f32[5]", "k=2"),
                  "True\n");
    assert_prints(WEFT("run", "k = variable(k); grad(k * k, k)", "k=2.5"), "5.0\n");
    assert_exits(WEFT("run", "grad(k * k, k)", "k=2.5"), 1, "not a variable");
    assert_exits(WEFT("run", "grad(sum(a), a)", "a=[1, 2]"), 1, "it is int64, and only floats");
}

static void shows_each_format(void **state)
{
    (void)state;
    static const char *const formats[][2] = {{"cuda", "__global__"}, {"opencl", "__kernel"},
                                             {"glsl", "#version"},   {"llvm", "define "},
                                             {"plan", "kernel"},     {"dot", "digraph"}};
    for (size_t at = 0; at < COUNT_OF(formats); at++) {
        assert_int_equal(WEFT("show", "exp(a) + 1", "a=f32[4096,4096]", "--as", formats[at][0]), 0);
        assert_contains(process_output, formats[at][1]);
    }
}

static void counts_every_kernel_of_a_long_formula(void **state)
{
    (void)state;
    if (harness_device_is("interp")) {
        print_message("the interpreter follows no plan\n");
        skip();
    }
    static char formula[80 * 11 + 64];
    for (int step = 0; step < 80; step++)
        sprintf(formula + strlen(formula), "x[0] += 1; ");
    assert_int_equal(WEFT("show", formula, "x=f32[100]"), 0);
    assert_int_equal(strtol(process_output, NULL, 10), 80);
    assert_exits(WEFT("run", formula, "x=f32[100]", "--stats"), 0, "kernels: 80\n");
    assert_exits(WEFT("run", formula, "x=f32[100]", "--profile"), 0, "\n      80 ");

    assert_int_equal(WEFT("show", "x[x > 0.5] * 2", "x=f32[100]"), 0);
    const char *note = strstr(process_output, " more kernel");
    assert_non_null(note);
    while (note[-1] != '\n')
        note--;
    sprintf(formula, "kernels: %ld\n", strtol(process_output, NULL, 10) + strtol(note, NULL, 10));
    assert_exits(WEFT("run", "x[x > 0.5] * 2", "x=f32[100]", "--stats"), 0, formula);
}

static void shows_the_plan_of_the_default_device(void **state)
{
    (void)state;
    static char expected[PROCESS_TEXT_ROOM];
    assert_int_equal(WEFT("show", "a @ a", "a=f32[256,256]", "--device", harness_device()), 0);
    memcpy(expected, process_output, sizeof expected);
    assert_prints(WEFT("show", "a @ a", "a=f32[256,256]"), expected);
}

static void benchmarks_and_profiles(void **state)
{
    (void)state;
    assert_int_equal(WEFT("bench", "a * a + 1", "a=f32[100]", "--json"), 0);
    assert_contains(process_output, "\"bytes\": 800, \"fused\": {\"ms\": ");
    assert_contains(process_output, "\"unfused\": {");
    if (harness_device_is("cpu"))
        assert_contains(strstr(process_output, "\"unfused\""), "\"kernels\": 2");
    assert_int_equal(WEFT("bench", "a * k + n, n", "a=f32[100]", "k=0.5", "n=3", "--threads", "1"),
                     0);
    assert_contains(process_output, "\nspeedup ");
    assert_contains(process_output, "\ncompiled ");
    assert_exits(WEFT("bench", "a[a > k]", "a=f32[9]", "k=0.5"), 0,
                 "no compiled function is timed");
    assert_null(strstr(process_output, "compiled"));
    assert_exits(WEFT("run", "exp(a)", "a=f32[3]", "--profile"), 0,
                 harness_device_is("cpu") ? "exp(" : "GB/s");
}

static void bounds_the_trips_of_a_while(void **state)
{
    (void)state;
    const char *formula = "while a < 9: a *= 2\na";
    assert_prints(WEFT("run", formula, "a=[1, 5]", "--max-trips", "4"), "[16 10]\n");
    assert_exits(WEFT("run", formula, "a=[1, 5]", "--max-trips", "3"), 1, "trips");
    assert_exits(WEFT("show", formula, "a=[1, 5]", "--max-trips", "0"), 2, "from 1 up");
}

static void lists_devices_and_clears_the_cache(void **state)
{
    (void)state;
    assert_int_equal(WEFT("devices"), 0);
    assert_contains(process_output, "interp:0");
    assert_contains(process_output, "\ncuda");
    assert_contains(process_output, "\ndefault: ");
    assert_contains(process_output, " ms\n");
    assert_contains(process_output, "\nfastest: ");
    assert_int_equal(setenv("WEFT_CACHE_DIR", harness_scratch_path("cache"), 1), 0);
    assert_prints(WEFT("run", "a + 1", "a=[1]"), "[2]\n");
    assert_int_equal(WEFT("cache"), 0);
    assert_contains(process_output, harness_device_is("cpu") ? "kernels: 1\n" : "kernels: 0\n");
    assert_int_equal(WEFT("cache", "clear"), 0);
    assert_contains(process_output, "kernels: 0\n");
}

static void misuse_exits_with_2(void **state)
{
    (void)state;
    assert_exits(WEFT("walk"), 2, "unknown command 'walk'");
    assert_exits(WEFT("run"), 2, "give a formula");
    assert_exits(WEFT("run", "1", "--json"), 2, "'--json' is not an option of 'weft run'");
    assert_exits(WEFT("run", "1", "-o"), 2, "-o needs a value");
    assert_exits(WEFT("run", "1", "--threads", "x"), 2, "whole number");
    assert_exits(WEFT("run", "a", "a.npy"), 2, "NAME=VALUE");
    assert_exits(WEFT("run", "a", "a=1", "a=2"), 2, "given twice");
    assert_exits(WEFT("run", "a", "a=f32[2x2]"), 2, "a shape is written");
    assert_exits(WEFT("run", "a", "a=f33[2]"), 2, "the type is not");
    assert_exits(WEFT("run", "1, 2", "-o", harness_scratch_path("one.npy")), 2, "has 2 results");
    assert_exits(WEFT("show", "1", "--as", "metal"), 2, "not 'metal'");
    assert_int_equal(WEFT("run", "--help"), 0);
    assert_contains(process_output, "usage: weft run");
}

static void failure_exits_with_1(void **state)
{
    (void)state;
    assert_exits(WEFT("run", "sine(a)", "a=1"), 1, "did you mean 'sin'?\n  line 1: sine(a)\n");
    assert_exits(WEFT("run", "a + b", "a=f32[2]", "b=f32[3]"), 1, "a + b\n            ^");
    assert_exits(WEFT("run", "a", "a=absent.npy"), 1, "absent.npy: No such file");
    assert_exits(WEFT("run", "a", "a=absent.npz:a"), 1, "absent.npz: No such file");
    assert_exits(WEFT("run", "a", "a=data/npy/several.npz"), 1, "  grid\n  scale\n");
    assert_exits(WEFT("run", "a", "a=data/npy/several.npz:gird"), 1, "no array 'gird'");
    assert_exits(WEFT("run", "-f", "absent.txt"), 1, "cannot read absent.txt");
    assert_exits(WEFT("run", "-f", "data/npy/int8.npy"), 1, "zero byte");
    assert_exits(WEFT("run", "1", "--device", "abacus"), 1, "abacus");
    assert_exits(WEFT("run", "1", "-o", harness_scratch_path("absent/a.npy")), 1, "cannot save");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_as_numpy_does),
        cmocka_unit_test(takes_numbers_lists_and_files),
        cmocka_unit_test(says_what_to_install_when_only_the_interpreter_is_left),
        cmocka_unit_test(a_formula_may_begin_with_a_minus_sign),
        cmocka_unit_test(random_data_is_seeded_by_name),
        DEVICE_TEST(saves_each_result_of_a_formula_file),
        cmocka_unit_test(takes_gradients_against_its_inputs),
        cmocka_unit_test(shows_each_format),
        cmocka_unit_test(counts_every_kernel_of_a_long_formula),
        cmocka_unit_test(shows_the_plan_of_the_default_device),
        cmocka_unit_test(benchmarks_and_profiles),
        cmocka_unit_test(bounds_the_trips_of_a_while),
        cmocka_unit_test(lists_devices_and_clears_the_cache),
        cmocka_unit_test(misuse_exits_with_2),
        cmocka_unit_test(failure_exits_with_1),
    };
    return RUN_SUITE(tests);
}
