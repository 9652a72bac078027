/* The gradient of each float operation against each operand, over each type's whole range, with a
 * cotangent of 1 and with cotangents over the whole range too. Operations of one operand take every
 * 16-bit float, except on the slow interpreter. WEFT_TEST_EXHAUSTIVE=1 does that there too, and
 * takes fifty times as many samples. */
#include "tests/accuracy/derivatives.h"
#include "tests/accuracy/samples.h"
#include "tests/support/harness.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXHAUSTIVE_BATCHES = 100, HALF_BOUND = 1, USUAL_BOUND = 12 };
enum { MOST_RULES = OP_ELEMENTWISE_COUNT * MOST_OPERANDS };

typedef struct batch {
    samples points;
    double cotangents[SAMPLE_COUNT];
} batch;

/* One operand of one operation, and its worst case so far. */
typedef struct rule {
    operation which;
    int operand;
    long double ulps, actual, expected;
    double operands[MOST_OPERANDS], cotangent;
    size_t compared;
} rule;

typedef struct rules {
    wf_dtype type;
    size_t count;
    rule items[MOST_RULES];
} rules;

/* These rules pass on the error of a library function whose own bound is above 4 ULP, twice in the
 * case of pow. tests/test_accuracy.c has those bounds. */
static double bound_of(const rule *each, wf_dtype type)
{
    if (dtype_is_half(type))
        return HALF_BOUND;
    if (each->which == OP_TGAMMA)
        return USUAL_BOUND + (harness_device_is("opencl") ? 16 : 10);
    if (each->which == OP_POW && harness_device_is("opencl"))
        return USUAL_BOUND + 2 * (16 - 4);
    return USUAL_BOUND;
}

static wf_array apply(operation which, const wf_array *operands)
{
    static const char *const calls[] = {"", "(x)", "(x, y)", "(x, y, z)"};
    char formula[64];
    snprintf(formula, sizeof formula, "%s%s", operation_table[which].name,
             calls[operation_table[which].arity]);
    return wf_expr(NULL, formula, MOST_OPERANDS, (const char *[]){"x", "y", "z"}, operands);
}

/* Every operation that gives a float, so that a new one cannot go without a reference. */
static void list_rules(wf_context *context, wf_dtype type, rules *found)
{
    const wf_array x = wf_ones(context, type, WF_SHAPE());
    *found = (rules){.type = type};
    for (int which = 0; which < OP_ELEMENTWISE_COUNT; which++)
        if (wf_dtype_of(apply(which, (const wf_array[]){x, x, x})) == type)
            for (int operand = 0; operand < operation_table[which].arity; operand++)
                found->items[found->count++] = (rule){.which = which, .operand = operand};
    assert_true(found->count >= 70);
}

static double rounded(wf_dtype type, long double value)
{
    return scalar_narrow(type, (scalar){.real = (double)value}).real;
}

static bool is_normal(wf_dtype type, long double value)
{
    return fabsl(value) >= (type == WF_F64 ? DBL_MIN : FLT_MIN) &&
           fabsl(value) <= (type == WF_F64 ? DBL_MAX : FLT_MAX);
}

/* Whether docs/gradients.md promises anything here. */
static bool is_promised(const rule *each, wf_dtype type, const double *operands, double cotangent,
                        const slope *exact)
{
    scalar values[MOST_OPERANDS];
    bool is_finite = true;
    for (int at = 0; at < MOST_OPERANDS; at++) {
        values[at].real = operands[at];
        is_finite &= at >= operation_table[each->which].arity || isfinite(operands[at]);
    }
    if (!is_finite || isnan(exact->value) || isinf(exact->value)) {
        for (int at = 0; at < operation_table[each->which].arity; at++)
            if (isnan(operands[at]))
                return false;
        if (isnan(exact->value) || cotangent != 1)
            return false;
    }
    if (isnan(operation_evaluate(each->which, WF_F64, values).real))
        return false;
    /* A subnormal tgamma has lost digits that digamma would magnify. PoCL's loses them sooner. */
    if (each->which == OP_TGAMMA && !is_normal(type, exact->factor) && fabsl(exact->factor) < 1)
        return false;
    if (each->which == OP_TGAMMA && harness_device_is("opencl") &&
        operands[0] < (type == WF_F64 ? -170 : -34))
        return false;
    /* PoCL's float64 exp overflows a little early. */
    if ((each->which == OP_EXP || each->which == OP_EXPM1) && harness_device_is("opencl") &&
        operands[0] > 709.78271 && operands[0] < 709.78272)
        return false;
    return cotangent == 1 || cotangent == 0 || exact->factor == 0 || is_normal(type, exact->factor);
}

/* An error against `scale` is counted in the type that the rule works in. */
static long double error_of(wf_dtype type, long double actual, long double expected,
                            long double scale)
{
    const double nearest = rounded(type, expected);
    if (actual == nearest)
        return 0;
    const long double ulps = ulps_between(type, actual, nearest);
    if (!(fabsl(scale) > fabsl(expected)) || isnan(actual))
        return ulps;
    const int digits = type == WF_F64 ? DBL_MANT_DIG : FLT_MANT_DIG;
    const long double of_scale =
        ceill(ldexpl(fabsl(actual - expected), digits - 1 - ilogbl(scale)));
    return fminl(ulps, dtype_is_half(type) ? ceill(of_scale / USUAL_BOUND) : of_scale);
}

static void compare(rule *each, wf_dtype type, const batch *given, wf_array gradient)
{
    assert_layout(gradient, type, WF_SHAPE(SAMPLE_COUNT));
    long double *actual = read_values(gradient);
    for (size_t at = 0; at < SAMPLE_COUNT; at++) {
        rule here = *each;
        for (size_t operand = 0; operand < MOST_OPERANDS; operand++)
            here.operands[operand] = given->points.operands[operand][at];
        here.cotangent = given->cotangents[at];
        slope exact;
        if (!derivative_at(each->which, each->operand, type, here.operands, &exact))
            fail_msg("%s has no case in tests/accuracy/derivatives.c",
                     operation_table[each->which].name);
        if (!is_promised(each, type, here.operands, here.cotangent, &exact))
            continue;
        here.actual = actual[at];
        here.expected = here.cotangent * exact.value;
        here.ulps = error_of(type, here.actual, here.expected, here.cotangent * exact.scale);
        if (here.ulps > each->ulps)
            *each = here;
        each->compared++;
    }
    free(actual);
}

static wf_array upload(wf_context *context, wf_dtype type, const double *values)
{
    const wf_array array =
        wf_astype(wf_from_host(context, WF_F64, WF_SHAPE(SAMPLE_COUNT), values), type);
    assert_ok(WF_EVAL(array));
    return array;
}

/* Takes the operations of one operand, or else the others. They are evaluated together, so that
 * they take few kernels to compile. */
static void measure(wf_context *context, rules *all, const batch *given, bool unary)
{
    const wf_scope scope = wf_scope_begin();
    const wf_array cotangent = upload(context, all->type, given->cotangents);
    wf_array operands[MOST_OPERANDS], gradients[MOST_RULES];
    rule *taken[MOST_RULES];
    size_t count = 0;
    for (size_t at = 0; at < MOST_OPERANDS; at++)
        operands[at] = wf_variable(upload(context, all->type, given->points.operands[at]));
    for (rule *each = all->items; each < all->items + all->count; each++) {
        if ((operation_table[each->which].arity == 1) != unary)
            continue;
        assert_ok(WF_VJP(&gradients[count], apply(each->which, operands), cotangent,
                         operands[each->operand]));
        taken[count++] = each;
    }
    assert_ok(wf_eval(count, gradients));
    for (size_t at = 0; at < count; at++)
        compare(taken[at], all->type, given, gradients[at]);
    assert_ok(wf_scope_end(scope));
}

/* Each set of points comes twice: with a cotangent of 1, then with zeros and normal numbers. */
static void draw_batch(batch *made, wf_dtype type, uint64_t number)
{
    samples_draw(&made->points, type, UINT32_MAX + number);
    for (size_t at = 0; at < SAMPLE_COUNT; at++) {
        const double drawn = made->points.operands[0][at];
        made->cotangents[at] = number % 2 == 0 ? 1 : is_normal(type, drawn) ? drawn : 0;
    }
    samples_draw(&made->points, type, number / 2);
}

static bool report(const rule *each, wf_dtype type)
{
    const double bound = bound_of(each, type);
    print_message("%s %s %-12s %c %2.0Lf ULP", harness_device(), wf_dtype_name(type),
                  operation_table[each->which].name, "xyz"[each->operand], each -> ulps);
    if (each->ulps > bound)
        print_message(", OVER %.0f: (%a, %a, %a) with cotangent %a gives %a, not %a", bound,
                      each->operands[0], each->operands[1], each->operands[2], each->cotangent,
                      (double)each->actual, (double)each->expected);
    print_message("\n");
    assert_true(each->compared > SAMPLE_COUNT / 4);
    return each->ulps <= bound;
}

static void check_type(wf_context *context, wf_dtype type)
{
    static batch given;
    static rules all;
    list_rules(context, type, &all);
    const uint64_t batches = harness_is_exhaustive() ? EXHAUSTIVE_BATCHES : 2;
    for (uint64_t number = 0; number < batches; number++) {
        draw_batch(&given, type, number);
        measure(context, &all, &given, true);
        measure(context, &all, &given, false);
    }
    const bool sweeps =
        dtype_is_half(type) && (harness_is_exhaustive() || !harness_device_is("interp"));
    for (uint64_t first = 0; sweeps && first <= UINT16_MAX; first += SAMPLE_COUNT) {
        for (size_t at = 0; at < SAMPLE_COUNT; at++) {
            given.points.operands[0][at] = scalar_decode(type, (first + at) & UINT16_MAX).real;
            given.cotangents[at] = 1;
        }
        measure(context, &all, &given, true);
    }
    int failures = 0;
    for (size_t at = 0; at < all.count; at++)
        failures += !report(&all.items[at], type);
    assert_int_equal(failures, 0);
}

static void float16_rules_keep_their_bounds(void **state)
{
    check_type(*state, WF_F16);
}

static void bfloat16_rules_keep_their_bounds(void **state)
{
    check_type(*state, WF_BF16);
}

static void float32_rules_keep_their_bounds(void **state)
{
    check_type(*state, WF_F32);
}

static void float64_rules_keep_their_bounds(void **state)
{
    check_type(*state, WF_F64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(float16_rules_keep_their_bounds), DEVICE_TEST(bfloat16_rules_keep_their_bounds),
        DEVICE_TEST(float32_rules_keep_their_bounds), DEVICE_TEST(float64_rules_keep_their_bounds)};
    return RUN_SUITE(tests);
}
