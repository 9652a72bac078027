/* The CPU's maths functions: with each set of instructions, at each lane count, and over float32.
 */
#include "codegen/emit.h"
#include "codegen/operation.h"
#include "jit/cpu/compiler.h"
#include "jit/cpu/linker.h"
#include "jit/cpu/machine.h"
#include "tests/accuracy/samples.h"
#include "tests/support/harness.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPEATS = 8 /* which make a kernel large enough to be widened */, SINGLES = 64 };

static wf_array apply(const char *name, int arity, wf_array x, wf_array y)
{
    char formula[64];
    snprintf(formula, sizeof formula, arity == 1 ? "%s(x)" : "%s(x, y)", name);
    return WF_EXPR(formula, x, y);
}

static wf_array upload(wf_context *context, wf_dtype type, const double *values)
{
    const wf_array array =
        wf_astype(wf_from_host(context, WF_F64, WF_SHAPE(SAMPLE_COUNT), values), type);
    assert_ok(WF_EVAL(array));
    return array;
}

static wf_array stored(const char *formula, wf_array x)
{
    const int repeats = REPEATS;
    const wf_array array = WF_EXPR(formula, x, repeats);
    assert_ok(WF_EVAL(array));
    return array;
}

static void check_lane_counts(const operation_row *row, wf_array x, wf_array y)
{
    const wf_array usual = stored("x", apply(row->name, row->arity, x, y));
    /* Each repeat begins in another lane. */
    static const char longer[] = "copy(tile(x[1:], repeats))";
    assert_same(apply(row->name, row->arity, stored(longer, x), stored(longer, y)),
                stored(longer, usual), 0);
    for (int at = 0; at < SAMPLE_COUNT; at += SAMPLE_COUNT / SINGLES + 1)
        assert_same(apply(row->name, row->arity, stored("x", WF_EXPR("x[at]", x, at)),
                          stored("x", WF_EXPR("y[at]", y, at))),
                    WF_EXPR("usual[at]", usual, at), 0);
}

/* SSE2 cannot fuse, and so has the portable results. */
static void check_features(const char *features, bool is_portable)
{
    static samples batch;
    setenv("WEFT_CPU_FEATURES", features, 1);
    wf_context *context = wf_open("cpu"), *oracle = wf_open("interp");
    unsetenv("WEFT_CPU_FEATURES");
    assert_ok(wf_set(oracle, WF_OPT_PORTABLE_MATH, 1));
    for (int turn = 0; turn < 4; turn++) {
        const wf_dtype type = turn % 2 ? WF_F64 : WF_F32;
        if (turn < 2)
            samples_draw(&batch, type, 1);
        else
            samples_mix_specials(&batch, type);
        const wf_array x = upload(context, type, batch.operands[0]),
                       y = upload(context, type, batch.operands[1]);
        for (const operation_row *row = operation_table; row < operation_table + OP_COUNT; row++) {
            if (row->form != FORM_LIBRARY)
                continue;
            const wf_scope scope = wf_scope_begin();
            if (is_portable)
                assert_same(apply(row->name, row->arity, x, y),
                            apply(row->name, row->arity, upload(oracle, type, batch.operands[0]),
                                  upload(oracle, type, batch.operands[1])),
                            0);
            else
                check_lane_counts(row, x, y);
            assert_ok(wf_scope_end(scope));
        }
    }
    wf_close(context);
    wf_close(oracle);
}

static void no_result_depends_on_its_lane(void **state)
{
    (void)state;
    check_features("", false);
    if (machine_target().vector_bytes > 32)
        check_features("avx2", false);
}

static void sse2_gives_the_portable_results(void **state)
{
    (void)state;
    if (!(machine_target().features & TARGET_X86)) {
        print_message("skipped: this CPU is not x86\n");
        skip();
    }
    check_features("sse2", true);
}

enum { RUN = 1 << 16 };

/* Floats `step` apart; and exponents that spread their powers over the whole range, and past it. */
static void fill_run(uint64_t start, uint64_t step, float *first, float *second)
{
    for (size_t at = 0; at < RUN; at++) {
        const uint32_t bits = (uint32_t)(start + at * step), scrambled = bits * 2654435761U;
        memcpy(&first[at], &bits, sizeof bits);
        second[at] = (float)(int32_t)scrambled * 0x1.4p-24F / log2f(first[at]);
    }
}

/* The C library's double is exact, in a float32's last place. */
static double worst_error(wf_context *context, operation which, uint64_t start, uint64_t step)
{
    static float first[RUN], second[RUN], results[RUN];
    const operation_row *row = &operation_table[which];
    const double bound = which == OP_ERFC ? 4 : 2;
    fill_run(start, step, first, second);
    const wf_scope scope = wf_scope_begin();
    assert_ok(
        wf_read(apply(row->name, row->arity, wf_from_host(context, WF_F32, WF_SHAPE(RUN), first),
                      wf_from_host(context, WF_F32, WF_SHAPE(RUN), second)),
                results, sizeof results));
    assert_ok(wf_scope_end(scope));
    double worst = 0;
    for (size_t at = 0; at < RUN; at++) {
        const scalar operands[] = {{.real = first[at]}, {.real = second[at]}};
        const double exact = operation_evaluate(which, WF_F64, operands).real;
        int exponent = 0;
        frexp(fmax(fabs(exact), FLT_MIN), &exponent);
        /* Overflow counts as the float after the largest. */
        const double error = isnan(exact) && isnan(results[at]) ? 0
                             : isinf(results[at]) || isinf(exact)
                                 ? (double)ulps_between(WF_F32, results[at], (float)exact)
                                 : ldexp(fabs(results[at] - exact), FLT_MANT_DIG - exponent);
        if (!(error <= bound))
            fail_msg("%s(%a, %a) is %a, not %a", row->name, first[at], second[at], results[at],
                     exact);
        worst = fmax(worst, error);
    }
    return worst;
}

/* WEFT_TEST_SWEEP_STEP=1 tries every float32, which takes minutes for each function. */
static void functions_keep_their_bounds_over_all_floats(void **state)
{
    const uint64_t step = harness_setting("WEFT_TEST_SWEEP_STEP", 16411);
    assert_ok(
        wf_set(*state, WF_OPT_PORTABLE_MATH, (int64_t)harness_setting("WEFT_TEST_PORTABLE", 0)));
    for (operation which = 0; which < OP_COUNT; which++) {
        if (operation_table[which].form != FORM_LIBRARY)
            continue;
        double worst = 0;
        for (uint64_t bits = 0; bits <= UINT32_MAX; bits += step * RUN)
            worst = fmax(worst, worst_error(*state, which, bits, step));
        print_message("%s: %.2f ULP\n", operation_table[which].name, worst);
    }
}

/* Just below 1/4, the logarithm that erf is found from has a last place twice the result's. */
static void erf_keeps_its_bound_with_no_fused_multiply_add(void **state)
{
    assert_ok(wf_set(*state, WF_OPT_PORTABLE_MATH, 1));
    const uint64_t first = 0x3E500000, last = 0x3E680000; /* 0.203 and 0.227 */
    for (uint64_t bits = first; bits < last; bits += RUN)
        worst_error(*state, OP_ERF, bits, 1);
}

/* Written into one kernel, a hundred sines would take LLVM many seconds. */
static void a_kernel_with_many_functions_calls_them(void **state)
{
    const wf_array x = stored("x", WF_EXPR_IN(*state, "linspace(-9, 9, 10001)"));
    wf_array fused = x, stepped = x;
    for (int step = 1; step <= 100; step++) {
        fused = wf_sin(fused);
        stepped = stored("sin(x)", stepped);
        if (step == 2)
            assert_contains(WF_INSPECT(WF_AS_LLVM, fused), "> %x) #0 {");
    }
    assert_null(strstr(WF_INSPECT(WF_AS_LLVM, fused), "> %x) #0 {"));
    assert_same(fused, stepped, 0);
}

static void broken_source_is_an_error_with_the_log(void **state)
{
    (void)state;
    const target device = machine_target();
    text object = {0};
    assert_fails(compiler_run(&device, "define nonsense", OUTPUT_OBJECT, &object), WF_ERROR_COMPILE,
                 "define nonsense");
    assert_ok(compiler_run(&device,
                           "declare void @absent()\n"
                           "define void @" KERNEL_ENTRY "() { call void @absent() ret void }",
                           OUTPUT_OBJECT, &object));
    linked_kernel *loaded = NULL;
    assert_fails(linker_load(&object, &loaded), WF_ERROR_COMPILE, "absent");
    text_free(&object);
}

int main(void)
{
    const struct CMUnitTest tests[] = {DEVICE_TEST(no_result_depends_on_its_lane),
                                       DEVICE_TEST(sse2_gives_the_portable_results),
                                       DEVICE_TEST(functions_keep_their_bounds_over_all_floats),
                                       DEVICE_TEST(erf_keeps_its_bound_with_no_fused_multiply_add),
                                       DEVICE_TEST(a_kernel_with_many_functions_calls_them),
                                       DEVICE_TEST(broken_source_is_an_error_with_the_log)};
    return RUN_SUITE(tests);
}
