/* With WF_OPT_PORTABLE_MATH, each element-wise result has the interpreter's bits, NaNs included. */
#include "codegen/operation.h"
#include "tests/accuracy/samples.h"
#include "tests/support/harness.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { EXHAUSTIVE_BATCHES = 20 };

static const char *const names[] = {"x", "y", "z"};

static wf_context *open_portable(wf_context *context)
{
    assert_ok(wf_set(context, WF_OPT_PORTABLE_MATH, 1));
    return context;
}

static void upload(wf_context *context, wf_dtype type, const samples *batch, wf_array *operands)
{
    static uint64_t elements[SAMPLE_COUNT];
    for (size_t which = 0; which < MOST_OPERANDS; which++) {
        for (int64_t at = 0; at < SAMPLE_COUNT; at++)
            scalar_store(type, elements, at, (scalar){.real = batch->operands[which][at]});
        operands[which] = wf_from_host(context, type, WF_SHAPE(SAMPLE_COUNT), elements);
    }
}

static void check_bits(const char *formula, const samples *batch, wf_array actual,
                       wf_array expected)
{
    static unsigned char bytes[2][SAMPLE_COUNT * sizeof(double)];
    const size_t size = wf_dtype_size(wf_dtype_of(expected));
    assert_ok(wf_read(actual, bytes[0], SAMPLE_COUNT * size));
    assert_ok(wf_read(expected, bytes[1], SAMPLE_COUNT * size));
    for (size_t at = 0; at < SAMPLE_COUNT; at++) {
        uint64_t bits[2] = {0};
        memcpy(&bits[0], bytes[0] + at * size, size);
        memcpy(&bits[1], bytes[1] + at * size, size);
        if (bits[0] != bits[1])
            fail_msg("%s %s at (%a, %a, %a) has the bits %" PRIx64 ", not %" PRIx64,
                     wf_dtype_name(wf_dtype_of(expected)), formula, batch->operands[0][at],
                     batch->operands[1][at], batch->operands[2][at], bits[0], bits[1]);
    }
}

/* They are evaluated together, so that they take few kernels to compile. */
static void check_formulas(wf_context *context, wf_dtype type, size_t count,
                           const char *const *formulas)
{
    static samples batch;
    wf_context *oracle = open_portable(wf_open("interp"));
    open_portable(context);
    for (uint64_t number = 0; number < (harness_is_exhaustive() ? EXHAUSTIVE_BATCHES : 2);
         number++) {
        const wf_scope scope = wf_scope_begin();
        wf_array own[MOST_OPERANDS], theirs[MOST_OPERANDS], results[OP_COUNT];
        if (number == 1)
            samples_mix_specials(&batch, type);
        else
            samples_draw(&batch, type, number);
        upload(context, type, &batch, own);
        upload(oracle, type, &batch, theirs);
        for (size_t at = 0; at < count; at++)
            results[at] = wf_expr(NULL, formulas[at], MOST_OPERANDS, names, own);
        assert_ok(wf_eval(count, results));
        for (size_t at = 0; at < count; at++)
            check_bits(formulas[at], &batch, results[at],
                       wf_expr(NULL, formulas[at], MOST_OPERANDS, names, theirs));
        assert_ok(wf_scope_end(scope));
    }
    wf_close(oracle);
}

static void skip_on_the_oracle(void)
{
    if (harness_device_is("interp")) {
        print_message("skipped: this is what the others are held to\n");
        skip();
    }
}

static void check_operations(wf_context *context, wf_dtype type)
{
    static const char *const calls[] = {"", "(x)", "(x, y)", "(x, y, z)"};
    char texts[OP_COUNT][64];
    const char *formulas[OP_COUNT];
    size_t count = 0;
    skip_on_the_oracle();
    for (const operation_row *row = operation_table; row < operation_table + OP_ELEMENTWISE_COUNT;
         row++) {
        if (row->rule == RULE_BITS || row->rule == RULE_SHIFT || row->rule == RULE_WORDS)
            continue;
        snprintf(texts[count], sizeof texts[count], "%s%s", row->name, calls[row->arity]);
        formulas[count] = texts[count];
        count++;
    }
    check_formulas(context, type, count, formulas);
}

static void every_float32_operation_has_the_same_bits(void **state)
{
    check_operations(*state, WF_F32);
}

static void every_float64_operation_has_the_same_bits(void **state)
{
    check_operations(*state, WF_F64);
}

static void chains_and_casts_have_the_same_bits(void **state)
{
    static const char *const formulas[] = {
        "exp(x) * sin(y) - log(z)",   "signbit(x / y - sqrt(z))",
        "copysign(z, x * y - x * y)", "where(x < y, -sqrt(x), z % y)",
        "float16(sqrt(x))",           "bfloat16(sqrt(x))",
        "float32(sqrt(x))",           "float64(sqrt(x))"};
    skip_on_the_oracle();
    for (wf_dtype type = WF_F16; type <= WF_F64; type++)
        check_formulas(*state, type, COUNT_OF(formulas), formulas);
}

static void numbers_have_the_bits_of_arrays(void **state)
{
    wf_context *context = open_portable(*state);
    const wf_array one = ARRAY(context, WF_F64, WF_SHAPE(), 1);
    double number = 0;
    wf_function *function = WF_COMPILE("one * sin(number) ** 1.7", one, number);
    for (int step = 1; step <= 30; step++) {
        number = step / 10.0;
        wf_array applied;
        const wf_array expected = WF_EXPR("sin(one * number) ** 1.7", one, number);
        assert_same(WF_EXPR("one * sin(number) ** 1.7", one, number), expected, 0);
        assert_ok(wf_apply(function, &applied, (wf_array[]){one, wf_real(number)}));
        assert_same(applied, expected, 0);
    }
    wf_function_release(function);
}

static void exact_results_are_exact_even_with_fast_math(void **state)
{
    wf_context *context = open_portable(*state);
    assert_ok(wf_set(context, WF_OPT_FAST_MATH, 1));
    const wf_array x = ARRAY(context, WF_F32, WF_SHAPE(1), 1 + 0x1p-12);
    assert_values(WF_EXPR("x * x - (1 + 2**-11)", x), WF_F32, WF_SHAPE(1), 0);
    for (wf_dtype type = WF_F32; type <= WF_F64; type++) {
        const wf_array y = ARRAY(context, type, WF_SHAPE(1), 3);
        assert_values(WF_EXPR("concat((exp2(y), log2(y + 5), log10(y + 997), cbrt(9 * y), hypot(y, "
                              "4), tgamma(y + 8), lgamma(y - 1), pow(y + 7, y), pow(0.75 * y, y / "
                              "6), cos(y - y), erfc(y - y)))",
                              y),
                      type, WF_SHAPE(11), 8, 3, 3, 3, 5, 3628800, 0, 1000, 1.5, 1, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {DEVICE_TEST(every_float32_operation_has_the_same_bits),
                                       DEVICE_TEST(every_float64_operation_has_the_same_bits),
                                       DEVICE_TEST(chains_and_casts_have_the_same_bits),
                                       DEVICE_TEST(numbers_have_the_bits_of_arrays),
                                       DEVICE_TEST(exact_results_are_exact_even_with_fast_math)};
    return RUN_SUITE(tests);
}
