/* Each float function against MPFR, over its whole range. An error is counted in floats from the
 * correctly rounded result, as glibc's and CUDA's tables count it.
 * WEFT_TEST_EXHAUSTIVE=1 takes a hundred times as many samples. */
#include "tests/accuracy/references.h"
#include "tests/accuracy/samples.h"
#include "tests/support/harness.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXHAUSTIVE_BATCHES = 100, USUAL_BOUND = 4, OWN_BOUND = 2 };

/* Where a library documents more than USUAL_BOUND. */
typedef struct allowance {
    const char *device, *function;
    double ulps[2];         /* float32, float64 */
    double unbounded[2][2]; /* for each, the arguments between which it has no bound */
} allowance;

static const allowance allowances[] = {
    /* The glibc manual, "Known Maximum Errors in Math Functions". */
    {"interp", "erfc", .ulps = {4, 5}},
    {"interp", "tgamma", .ulps = {4, 9}},
    /* The CUDA C++ Programming Guide, "Mathematical Functions". */
    {"cuda", "erfc", .ulps = {4, 5}},
    {"cuda", "tgamma", .ulps = {5, 10}},
    {"cuda", "lgamma", {6, 4}, {{-10.001, -2.264}, {-23.0001, -2.2637}}},
    /* PoCL 3.1 breaks the specification here: its exp overflows a little early, and its tgamma
     * loses digits as it nears underflow, and then the sign of zero. */
    {"pocl", "exp", {4, 4}, {{0, 0}, {709.78271, 709.78272}}},
    {"pocl", "tgamma", {16, 16}, {{-INFINITY, -34}, {-INFINITY, -170}}},
    /* The OpenCL C specification, "Relative Error as ULPs". */
    {"opencl", "atan", .ulps = {5, 5}},
    {"opencl", "atan2", .ulps = {6, 6}},
    {"opencl", "atanh", .ulps = {5, 5}},
    {"opencl", "erf", .ulps = {16, 16}},
    {"opencl", "erfc", .ulps = {16, 16}},
    {"opencl", "pow", .ulps = {16, 16}},
    {"opencl", "tan", .ulps = {5, 5}},
    {"opencl", "tanh", .ulps = {5, 5}},
    {"opencl", "tgamma", .ulps = {16, 16}},
    {"opencl", "lgamma", {4, 4}, {{-INFINITY, INFINITY}, {-INFINITY, INFINITY}}},
};

typedef struct worst_case {
    long double ulps, actual;
    double operands[MOST_OPERANDS], expected;
} worst_case;

typedef struct finding {
    worst_case bounded, unbounded;
} finding;

/* PoCL names a device after the driver within it. */
static bool runs_on(const char *device)
{
    if (strcmp(device, "pocl") != 0 || !harness_device_is("opencl"))
        return harness_device_is(device);
    const char *number = strchr(harness_device(), ':');
    const char *name =
        wf_device_model(WF_BACKEND_OPENCL, number ? (int)strtol(number + 1, NULL, 10) : 0);
    return strncmp(name, "pthread-", 8) == 0 || strncmp(name, "cpu-", 4) == 0;
}

static bool takes_own_functions(wf_context *context)
{
    return wf_get(context, WF_OPT_PORTABLE_MATH) || harness_device_is("cpu") ||
           harness_device_is("vulkan");
}

static allowance allowance_for(wf_context *context, const reference *function)
{
    const operation which = function->which;
    if (takes_own_functions(context) && function->promise != CORRECTLY_ROUNDED) {
        const double ulps =
            which == OP_ERFC || which == OP_TGAMMA || which == OP_LGAMMA || which == OP_FLOOR_DIVIDE
                ? USUAL_BOUND
                : OWN_BOUND;
        return (allowance){.ulps = {ulps, ulps}};
    }
    for (const allowance *each = allowances; each < allowances + COUNT_OF(allowances); each++)
        if (runs_on(each->device) &&
            strcmp(each->function, operation_table[function->which].name) == 0)
            return *each;
    const double ulps = function->promise == CORRECTLY_ROUNDED ? 0 : USUAL_BOUND;
    return (allowance){.ulps = {ulps, ulps}};
}

static long double error_of(const reference *function, wf_dtype type, long double actual,
                            double expected)
{
    if (function->promise == ABSOLUTE_BELOW_ONE && fabs(expected) < 1 && isfinite(actual))
        return ceill(fabsl(actual - expected) / (type == WF_F32 ? FLT_EPSILON : DBL_EPSILON));
    if (actual == 0 && expected == 0)
        return !signbit(actual) == !signbit(expected) ? 0 : INFINITY;
    return ulps_between(type, actual, expected);
}

static void compare(const reference *function, wf_dtype type, const samples *batch, wf_array result,
                    finding *found)
{
    const allowance allowed = allowance_for(wf_context_of(result), function);
    const double *unbounded = allowed.unbounded[type == WF_F64];
    long double *actual = read_values(result);
    for (size_t at = 0; at < SAMPLE_COUNT; at++) {
        worst_case each = {.actual = actual[at]};
        for (size_t operand = 0; operand < MOST_OPERANDS; operand++)
            each.operands[operand] = batch->operands[operand][at];
        each.expected = reference_value(function, type, each.operands);
        each.ulps = error_of(function, type, each.actual, each.expected);
        /* Even without a bound, a pole or a NaN must be where it belongs. */
        const bool is_bounded =
            !(unbounded[0] < each.operands[0] && each.operands[0] < unbounded[1]) ||
            isnan(each.actual) || isnan(each.expected) || isinf(each.expected);
        worst_case *worst = is_bounded ? &found->bounded : &found->unbounded;
        if (each.ulps > worst->ulps)
            *worst = each;
    }
    free(actual);
}

/* The floats around each negative zero of lgamma, and those nearest to a multiple of pi/2.
 * Other libraries lose bits there: glibc's cos is 8 ULP out. */
static void add_hard_arguments(samples *batch, wf_dtype type)
{
    double *next = batch->operands[0] + SAMPLE_COUNT;
    *--next = type == WF_F32 ? 0x1.f37c8ap95 : 0x1.6ac5b262ca1ffp849;
    for (int halves = 4; halves < 40; halves++) {
        /* lgamma is positive at a pole, and negative halfway to the next. */
        double above = -((halves + 1) >> 1), below = -(halves | 1) / 2.0;
        for (int step = 0; step < 64; step++)
            *(lgammal((above + below) / 2) > 0 ? &above : &below) = (above + below) / 2;
        const uint64_t nearest = scalar_encode(type, (scalar){.real = below});
        for (uint64_t bits = nearest - 3; bits <= nearest + 3; bits++)
            *--next = scalar_decode(type, bits).real;
    }
}

/* The functions are evaluated together, so that they take few kernels to compile. */
static void measure_batch(wf_context *context, wf_dtype type, uint64_t number, finding *findings)
{
    static samples batch;
    static const char *const calls[] = {"", "(x)", "(x, y)", "(x, y, z)"};
    samples_draw(&batch, type, number);
    if (number == 0 && takes_own_functions(context))
        add_hard_arguments(&batch, type);
    const wf_scope scope = wf_scope_begin();
    wf_array operands[MOST_OPERANDS], results[OP_ELEMENTWISE_COUNT];
    for (size_t at = 0; at < MOST_OPERANDS; at++) {
        operands[at] = wf_astype(
            wf_from_host(context, WF_F64, WF_SHAPE(SAMPLE_COUNT), batch.operands[at]), type);
        assert_ok(WF_EVAL(operands[at]));
    }
    for (size_t at = 0; at < reference_count; at++) {
        const operation_row *row = &operation_table[references[at].which];
        char formula[64];
        snprintf(formula, sizeof formula, "%s%s", row->name, calls[row->arity]);
        results[at] =
            wf_expr(NULL, formula, MOST_OPERANDS, (const char *[]){"x", "y", "z"}, operands);
    }
    assert_ok(wf_eval(reference_count, results));
    for (size_t at = 0; at < reference_count; at++)
        compare(&references[at], type, &batch, results[at], &findings[at]);
    assert_ok(wf_scope_end(scope));
}

/* Gives whether the function keeps its bound. */
static bool report(wf_context *context, const reference *function, wf_dtype type,
                   const finding *found)
{
    const worst_case *worst = &found->bounded;
    const double bound = allowance_for(context, function).ulps[type == WF_F64];
    print_message("%s %s %-12s %2.0Lf ULP", harness_device(), wf_dtype_name(type),
                  operation_table[function->which].name, worst->ulps);
    if (found->unbounded.ulps > 0)
        print_message(", and %.3Lg at %.17g, where it has no bound", found->unbounded.ulps,
                      found->unbounded.operands[0]);
    if (worst->ulps > bound)
        print_message(", OVER %.0f: (%a, %a, %a) gives %a, not %a", bound, worst->operands[0],
                      worst->operands[1], worst->operands[2], (double)worst->actual,
                      worst->expected);
    print_message("\n");
    return worst->ulps <= bound;
}

static void check_type(wf_context *context, wf_dtype type)
{
    finding findings[OP_ELEMENTWISE_COUNT] = {0};
    const uint64_t batches = harness_is_exhaustive() ? EXHAUSTIVE_BATCHES : 1;
    for (uint64_t number = 0; number < batches; number++)
        measure_batch(context, type, number, findings);
    int failures = 0;
    for (size_t at = 0; at < reference_count; at++)
        failures += !report(context, &references[at], type, &findings[at]);
    assert_int_equal(failures, 0);
}

static void float32_functions_keep_their_bounds(void **state)
{
    check_type(*state, WF_F32);
}

static void float64_functions_keep_their_bounds(void **state)
{
    check_type(*state, WF_F64);
}

/* The portable suite holds every other device to the interpreter's bits. */
static void portable_functions_keep_their_bounds(void **state)
{
    if (!harness_device_is("interp")) {
        print_message("skipped: the interpreter has the same bits\n");
        skip();
    }
    assert_ok(wf_set(*state, WF_OPT_PORTABLE_MATH, 1));
    check_type(*state, WF_F32);
    check_type(*state, WF_F64);
}

/* nextafter counts in one type's floats, and the oracle suite holds it. */
static void every_float_function_has_a_reference(void **state)
{
    (void)state;
    bool covered[OP_ELEMENTWISE_COUNT] = {[OP_NEXTAFTER] = true};
    for (size_t at = 0; at < reference_count; at++)
        covered[references[at].which] = true;
    for (int which = 0; which < OP_ELEMENTWISE_COUNT; which++) {
        const operation_row *row = &operation_table[which];
        if ((row->rule == RULE_FLOAT || row->form == FORM_LIBRARY || row->form == FORM_INTRINSIC) &&
            !covered[which])
            fail_msg("%s has no row in tests/accuracy/references.c", row->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_float_function_has_a_reference),
                                       DEVICE_TEST(float32_functions_keep_their_bounds),
                                       DEVICE_TEST(float64_functions_keep_their_bounds),
                                       DEVICE_TEST(portable_functions_keep_their_bounds)};
    return RUN_SUITE(tests);
}
