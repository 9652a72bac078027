/* The CPU's maths functions, compiled alone: against long double, and at every lane count. */
#include "codegen/emit.h"
#include "codegen/math/functions.h"
#include "jit/cpu/compiler.h"
#include "jit/cpu/linker.h"
#include "jit/cpu/machine.h"
#include "tests/support/harness.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 1 << 14 };

typedef struct function {
    const char *name;
    long double (*unary)(long double);
    long double (*binary)(long double, long double);
    double float64_ulps; /* where glibc's own bound is above 4 */
} function;

#define UNARY(name)             \
    {                           \
#name, name##l, NULL, 4 \
    }
#define BINARY(name)            \
    {                           \
#name, NULL, name##l, 4 \
    }
static const function functions[] = {UNARY(acos),
                                     UNARY(acosh),
                                     UNARY(asin),
                                     UNARY(asinh),
                                     UNARY(atan),
                                     UNARY(atanh),
                                     UNARY(cbrt),
                                     UNARY(cos),
                                     UNARY(cosh),
                                     UNARY(erf),
                                     UNARY(exp),
                                     UNARY(exp2),
                                     UNARY(expm1),
                                     UNARY(log),
                                     UNARY(log10),
                                     UNARY(log1p),
                                     UNARY(log2),
                                     UNARY(sin),
                                     UNARY(sinh),
                                     UNARY(tan),
                                     UNARY(tanh),
                                     UNARY(lgamma),
                                     BINARY(atan2),
                                     BINARY(hypot),
                                     BINARY(pow),
                                     BINARY(fmod),
                                     {"erfc", erfcl, NULL, 5},
                                     {"tgamma", tgammal, NULL, 9}};

static const double specials[] = {0,
                                  -0.0,
                                  1,
                                  -1,
                                  0.5,
                                  -0.5,
                                  2,
                                  -2,
                                  3,
                                  -3,
                                  INFINITY,
                                  -INFINITY,
                                  NAN,
                                  FLT_MAX,
                                  -FLT_MAX,
                                  FLT_MIN,
                                  FLT_TRUE_MIN,
                                  DBL_MAX,
                                  DBL_TRUE_MIN,
                                  88.72,
                                  -103.9,
                                  -87.4,
                                  16777215,
                                  -16777215,
                                  M_PI,
                                  M_PI / 2};

/* The same values in either type. */
typedef union column {
    float narrow[SAMPLES];
    double wide[SAMPLES];
} column;

static column first, second, results, other_results;

static long double element(const column *values, wf_dtype type, size_t i)
{
    return type == WF_F32 ? values->narrow[i] : values->wide[i];
}

/* Every pair of special values; then, in turn, any bits at all and numbers of everyday sizes. */
static void fill(column *values, wf_dtype type, size_t special_step, uint64_t seed)
{
    for (size_t i = 0; i < SAMPLES; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        double value = ldexp((double)(int64_t)seed, -62 + 3 * (int)(i % 4));
        if (i < COUNT_OF(specials) * COUNT_OF(specials)) {
            value = specials[i / special_step % COUNT_OF(specials)];
        } else if (i % 4 == 3) {
            const uint32_t high = (uint32_t)(seed >> 32);
            float narrow;
            memcpy(&narrow, &high, sizeof narrow);
            memcpy(&value, &seed, sizeof value);
            value = type == WF_F32 ? narrow : value;
        }
        value = isnan(value) ? NAN : value;
        if (type == WF_F32)
            values->narrow[i] = (float)value;
        else
            values->wide[i] = value;
    }
}

/* A kernel whose task i maps vector i of words[0] and words[1] to vector i of words[2]. */
static void write_kernel(const target *device, const math_use *use, text *source)
{
    const int bits = use->type == WF_F32 ? 32 : 64;
    text type = {0}, suffix = {0};
    const char *scalar = bits == 32 ? "float" : "double";
    if (use->lanes == 1) {
        text_append(&type, scalar);
    } else {
        text_print(&type, "<%d x %s>", use->lanes, scalar);
        text_print(&suffix, "v%d", use->lanes);
    }
    const char *vector = text_view(&type);
    text_append(source, "define void @" KERNEL_ENTRY "(ptr %words, i64 %first, i64 %end) #1 {\n"
                        "entry:\n  br label %loop\n"
                        "loop:\n  %i = phi i64 [%first, %entry], [%next, %loop]\n");
    for (int n = 0; n < 3; n++)
        text_print(source,
                   "  %%word%d = getelementptr ptr, ptr %%words, i64 %d\n"
                   "  %%base%d = load ptr, ptr %%word%d\n"
                   "  %%at%d = getelementptr %s, ptr %%base%d, i64 %%i\n"
                   "  %%in%d = load %s, ptr %%at%d, align 4\n",
                   n, n, n, n, n, vector, n, n, vector, n);
    text_print(source, "  %%out = call %s @weft.%s.%sf%d(%s %%in0", vector, use->name,
               text_view(&suffix), bits, vector);
    if (use->arity == 2)
        text_print(source, ", %s %%in1", vector);
    text_print(source,
               ")\n  store %s %%out, ptr %%at2, align 4\n"
               "  %%next = add i64 %%i, 1\n  %%more = icmp slt i64 %%next, %%end\n"
               "  br i1 %%more, label %%loop, label %%done\ndone:\n  ret void\n}\n"
               "attributes #0 = { alwaysinline nounwind }\n"
               "attributes #1 = { nounwind \"min-legal-vector-width\"=\"512\" }\n",
               vector);
    llvm_math_define(device, use, 1, source);
    text_free(&type);
    text_free(&suffix);
}

static linked_kernel *build(const target *device, const math_use *use)
{
    text source = {0}, object = {0};
    linked_kernel *loaded = NULL;
    write_kernel(device, use, &source);
    assert_ok(compiler_run(device, text_view(&source), OUTPUT_OBJECT, &object));
    assert_ok(linker_load(&object, &loaded));
    text_free(&source);
    text_free(&object);
    return loaded;
}

static void compute(const target *device, const math_use *use, column *out)
{
    linked_kernel *loaded = build(device, use);
    const uint64_t words[] = {(uintptr_t)&first, (uintptr_t)&second, (uintptr_t)out};
    workers_run(loaded->entry, words, SAMPLES / use->lanes, 2);
    linker_unload(loaded);
}

static void check_accuracy(const function *tested, wf_dtype type)
{
    for (size_t i = 0; i < SAMPLES; i++) {
        const long double x = element(&first, type, i), y = element(&second, type, i);
        const long double exact = tested->unary ? tested->unary(x) : tested->binary(x, y);
        const long double expected = type == WF_F32 ? (float)exact : (double)exact;
        const long double actual = element(&results, type, i);
        const bool wrong_zero = exact == 0 && !signbit(actual) != !signbit(exact);
        if (wrong_zero ||
            ulps_between(type, actual, expected) > (type == WF_F32 ? 4 : tested->float64_ulps))
            fail_msg("%s %s(%La, %La) is %La, not %La", wf_dtype_name(type), tested->name, x, y,
                     actual, expected);
    }
}

static void check_same_bits(const math_use *use)
{
    for (size_t i = 0; i < SAMPLES; i++) {
        const long double a = element(&results, use->type, i);
        const long double b = element(&other_results, use->type, i);
        if (isnan(a) ? !isnan(b) : a != b || !signbit(a) != !signbit(b))
            fail_msg("%s %s(%La) is %La, but %La in %d lanes", wf_dtype_name(use->type), use->name,
                     element(&first, use->type, i), a, b, use->lanes);
    }
}

static void check_functions(const char *features, const char *vector_math)
{
    static const int lane_counts[] = {1, 2, 64};
    setenv("WEFT_CPU_FEATURES", features, 1);
    setenv("WEFT_VECTOR_MATH", vector_math, 1);
    const target device = machine_target();
    for (wf_dtype type = WF_F32; type <= WF_F64; type++) {
        fill(&first, type, 1, 1);
        fill(&second, type, COUNT_OF(specials), 2);
        for (const function *tested = functions; tested < functions + COUNT_OF(functions);
             tested++) {
            math_use use = {tested->name, tested->unary ? 1 : 2, type,
                            device.vector_bytes / (int)wf_dtype_size(type)};
            compute(&device, &use, &results);
            check_accuracy(tested, type);
            for (size_t i = 0; i < COUNT_OF(lane_counts); i++) {
                use.lanes = lane_counts[i];
                compute(&device, &use, &other_results);
                check_same_bits(&use);
            }
        }
    }
}

static void functions_are_right_at_the_full_width(void **state)
{
    (void)state;
    check_functions("", "");
}

static void functions_are_right_with_avx2(void **state)
{
    (void)state;
    check_functions("avx2", "");
}

static void functions_are_right_with_sse2(void **state)
{
    (void)state;
    check_functions("sse2", "");
}

static void functions_are_right_without_a_vector_library(void **state)
{
    (void)state;
    check_functions("", "off");
}

typedef struct swept {
    const char *name;
    double (*reference)(double); /* NULL for pow */
} swept;

/* Consecutive floats; and exponents that spread their powers over the whole range, and past it. */
static void fill_run(uint64_t start, uint64_t step, int arity)
{
    for (size_t i = 0; i < SAMPLES; i++) {
        const uint32_t bits = (uint32_t)(start + i * step), scrambled = bits * 2654435761U;
        memcpy(&first.narrow[i], &bits, sizeof bits);
        if (arity == 2)
            second.narrow[i] = (float)(int32_t)scrambled * 0x1.4p-24F / log2f(first.narrow[i]);
    }
}

static double worst_error(const swept *tested, const linked_kernel *loaded, int lanes)
{
    const uint64_t words[] = {(uintptr_t)&first, (uintptr_t)&second, (uintptr_t)&results};
    workers_run(loaded->entry, words, SAMPLES / lanes, 1);
    double worst = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const float x = first.narrow[i], actual = results.narrow[i];
        const double exact =
            tested->reference ? tested->reference(x) : pow((double)x, second.narrow[i]);
        int exponent = 0;
        frexp(fmax(fabs(exact), FLT_MIN), &exponent);
        const bool special = !isfinite((float)exact);
        const double error = ldexp(fabs(actual - exact), FLT_MANT_DIG - exponent);
        if (special ? ulps_between(WF_F32, actual, (float)exact) != 0 : !(error <= 4))
            fail_msg("%s(%a, %a) is %a, not %a", tested->name, x, second.narrow[i], actual, exact);
        worst = special || error < worst ? worst : error;
    }
    return worst;
}

/* WEFT_TEST_SWEEP_STEP=1 tries every float32, which takes minutes for each function. */
static void inlined_functions_are_within_four_ulps_over_all_floats(void **state)
{
    (void)state;
    static const swept inlined[] = {
        {"exp", exp}, {"log", log}, {"tanh", tanh}, {"sin", sin}, {"pow", NULL}};
    const char *setting = getenv("WEFT_TEST_SWEEP_STEP");
    const uint64_t step = setting ? strtoull(setting, NULL, 10) : 4099;
    unsetenv("WEFT_CPU_FEATURES");
    unsetenv("WEFT_VECTOR_MATH");
    const target device = machine_target();
    for (const swept *tested = inlined; tested < inlined + COUNT_OF(inlined); tested++) {
        const math_use use = {tested->name, tested->reference ? 1 : 2, WF_F32, 16};
        linked_kernel *loaded = build(&device, &use);
        double worst = 0;
        for (uint64_t bits = 0; bits <= UINT32_MAX; bits += step * SAMPLES) {
            fill_run(bits, step, use.arity);
            worst = fmax(worst, worst_error(tested, loaded, use.lanes));
        }
        linker_unload(loaded);
        print_message("%s: %.2f ULP\n", tested->name, worst);
    }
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
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(functions_are_right_at_the_full_width),
        DEVICE_TEST(functions_are_right_with_avx2),
        DEVICE_TEST(functions_are_right_with_sse2),
        DEVICE_TEST(functions_are_right_without_a_vector_library),
        DEVICE_TEST(inlined_functions_are_within_four_ulps_over_all_floats),
        DEVICE_TEST(broken_source_is_an_error_with_the_log)};
    return RUN_SUITE(tests);
}
