/* The derivatives of element-wise operations. A row of operations.def does not compile without one.
 *
 * A RULE has a formula for each operand's share of the cotangent, or NULL where that is zero. It
 * orders its steps so that none leaves the range unless the share does. A SLOPE has the derivatives
 * alone, for functions where that would cost a second call of the maths library.
 *
 * The formulas know the cotangent g, the result r, the operands x, y and z, and `extra`. `one`
 * has the type of g, so that a choice between numbers does not become float64. `tiny` and `largest`
 * are the ends of the normal numbers, and `huge` is rule_huge's. */
#include "src/gradient/rule.h"
#include "src/gradient/special.h"
#include "src/graph/array.h"
#include "src/ops/elementwise.h"

#include <float.h>
#include <weft/weft.h>

typedef struct derivative {
    const char *shares[NODE_MAX_OPERANDS];
    bool is_slope[NODE_MAX_OPERANDS];
    wf_array (*extra)(wf_array x);
} derivative;

static wf_array half_sech_of_half(wf_array x)
{
    return WF_EXPR("0.5 * $1", special_sech(WF_EXPR("0.5 * x", x)));
}

#define DERIVATIVE(name, ...) static const derivative derivative_##name = {__VA_ARGS__}
#define RULE(name, ...) DERIVATIVE(name, .shares = {__VA_ARGS__})
#define SLOPE(name, ...) DERIVATIVE(name, .shares = {__VA_ARGS__}, .is_slope = {true, true})
#define FLAT(name) RULE(name, NULL)

/* For g * n / d^2: a power of two k, such that p = (g * k) * (n * k) is normal. Dividing that twice
 * by d * k then moves straight towards the answer. k is 1 from `tiny` to `most`. */
#define SCALED_PRODUCT(most)                                              \
    "p = abs(g * n); lost = (p < tiny) & (g != 0) & (n != 0)\n"           \
    "k = where(p > " most ", 0.5 * sqrt(tiny), where(lost, huge, one))\n" \
    "p = (g * k) * (n * k)\n"

#define DIVISOR_SHARE "n = -x; " SCALED_PRODUCT("largest") "d = y * k; p / d / d"

/* It scales down sooner, so that hypot does not overflow. */
#define ATAN2_SHARE(numerator)                                       \
    "n = " numerator "; n = where(isinf(n), 0, n)\n" SCALED_PRODUCT( \
        "huge") "d = hypot(x * k, y * k); d = where(d == 0, 1, d); p / d / d"

/* The result may have overflowed, or lost digits as a subnormal, so it is found again. */
#define HYPOT_SLOPE(own)                                                                       \
    "m = maximum(abs(x), abs(y))\n"                                                            \
    "x = where(isinf(m), sign(x) * isinf(x), x); y = where(isinf(m), sign(y) * isinf(y), y)\n" \
    "k = where(m < tiny, huge, where(m > huge, 0.5, one))\n"                                   \
    "h = hypot(x * k, y * k); " own " * k / where(h == 0, 1, h)"

/* The exponential magnifies what the subtraction rounds off, so that is put back. */
#define LOGADDEXP_SLOPE(own, other)                                          \
    "a = " own "; b = " other "; d = where(isinf(a) & (a == b), 0, a - b)\n" \
    "v = d - a; lost = (a - (d - v)) - (b + v)\n"                            \
    "s = sigmoid(d); s + s * (1 - s) * stop_gradient(where(abs(lost) < 1, lost, 0))"

/* So does exp(-x^2) with the square. */
#define ERF_SHARE(factor)                                  \
    "t = clip(x, -40, 40); s = t * t; h = exp(-0.5 * s)\n" \
    "c = " factor "; (g * h) * (h * (c - c * stop_gradient(fma(t, t, -s))))"

/* y * |x|^t, with the sign put back, and a correction for what t = y - 1 rounds off. Far from 1 it
 * is the square of sqrt(|y|) * |x|^(t / 2), so that the cotangent can meet each half in turn. A
 * half is kept finite, even with the correction, so that a cotangent of 0 gives 0. */
#define POW_SHARE                                                                         \
    "y = clip(y, -largest, largest); size = where(signbit(x), -x, x); is_zero = y == 0\n" \
    "t = where(is_zero & ~(size >= tiny), 0, y - 1)\n"                                    \
    "lost = where(abs(y) > 1, (y - t) - 1, y - (t + 1))\n"                                \
    "is_regular = isfinite(x) & (x != 0); l = log(where(is_regular, size, 1))\n"          \
    "c = 1 + stop_gradient(clip(lost * l, -0.25, 0.25))\n"                                \
    "c = where(signbit(x) & (y == 2 * floor(0.5 * y)), -c, c)\n"                          \
    "c = where(is_regular & (x < 0) & (y != floor(y)), nan, c)\n"                         \
    "is_far = ((abs(t * l) > log(huge)) | (abs(y) < 1e-7)) & ~is_zero\n"                  \
    "h = size ** where(is_far, 0.5 * t, t)\n"                                             \
    "s = minimum(sqrt(where(is_zero, 1, abs(y))) * h, 0.75 * largest)\n"                  \
    "(g * where(is_far, s, 1)) * (where(is_far, copysign(s, y), y * h) * c)"

RULE(add, "g", "g");
RULE(subtract, "g", "-g");
RULE(multiply, "g * y", "g * x");
RULE(divide, "g / y", DIVISOR_SHARE);
DERIVATIVE(pow,
           {POW_SHARE, "b = where((x == 0) | (isinf(x) & (y < 0)), 1, x)\n"
                       "h = b ** (0.5 * y); h * log(b) * h"},
           .is_slope = {false, true});
DERIVATIVE(remainder, {"g", "-floor_divide(x, y)"}, .is_slope = {false, true});
DERIVATIVE(fmod, {"g", "-round((x - r) / y)"}, .is_slope = {false, true});
RULE(negative, "-g");
RULE(positive, "g");
RULE(abs, "g * sign(x)");
RULE(square, "2 * (g * x)");
RULE(reciprocal, "-g / x / x");
RULE(fma, "g * y", "g * x", "g");
RULE(minimum, "where(x < y, g, where(x == y, 0.5 * g, 0))",
     "where(y < x, g, where(x == y, 0.5 * g, 0))");
RULE(maximum, "where(x > y, g, where(x == y, 0.5 * g, 0))",
     "where(y > x, g, where(x == y, 0.5 * g, 0))");
RULE(where, NULL, "where(x, g, 0)", "where(x, 0, g)");
RULE(sqrt, "g / (2 * r)");
RULE(rsqrt, "g * (-0.5 * r) / x");
RULE(cbrt, "g / (3 * r * r)");
/* As SLOPE(exp, "r"), but naming g once. Twice would double the planner's estimate of its cost, and
 * split the gradient of a softmax into several kernels. */
RULE(exp, "g * minimum(r, largest) * where(isinf(r), largest, one)");
SLOPE(exp2, "is_large = x > 64; exp2(x - is_large) * where(is_large, log(4), one * log(2))");
SLOPE(expm1, "exp(x)");
RULE(log, "g / x");
RULE(log2, "g / x * (1 / log(2))");
RULE(log10, "g * (1 / log(10)) / x");
RULE(log1p, "g / (1 + x)");
RULE(sin, "g * cos(x)");
RULE(cos, "-g * sin(x)");
RULE(tan, "g * (1 + r * r)");
RULE(asin, "g / sqrt((1 - x) * (1 + x))");
RULE(acos, "-g / sqrt((1 - x) * (1 + x))");
RULE(atan, "is_far = abs(x) > 1e9; a = where(is_far, x, 1); b = where(is_far, 0, x)\n"
           "g / a / (a + b * b)");
SLOPE(sinh, "cosh(x)");
SLOPE(cosh, "sinh(x)");
DERIVATIVE(tanh, {"g * extra * extra"}, .extra = special_sech);
/* CUDA's hypot rounds the largest float up to infinity. */
RULE(asinh, "g / where(abs(x) > huge, abs(x), hypot(x, 1))");
RULE(acosh, "g / (sqrt(x - 1) * sqrt(x + 1))");
RULE(atanh, "g / ((1 - x) * (1 + x))");
RULE(erf, ERF_SHARE("2 / sqrt(pi)"));
RULE(erfc, ERF_SHARE("-2 / sqrt(pi)"));
DERIVATIVE(sigmoid, {"g * extra * extra"}, .extra = half_sech_of_half);
RULE(atan2, ATAN2_SHARE("y"), ATAN2_SHARE("-x"));
SLOPE(hypot, HYPOT_SLOPE("x"), HYPOT_SLOPE("y"));
SLOPE(logaddexp, LOGADDEXP_SLOPE("x", "y"), LOGADDEXP_SLOPE("y", "x"));
RULE(copysign, "where(signbit(x) == signbit(y), g, -g)");
RULE(nextafter, "g");
DERIVATIVE(tgamma, {"r * extra"}, {true}, special_digamma);
DERIVATIVE(lgamma, {"extra"}, {true}, special_digamma);

/* Constant between their steps. */
FLAT(floor_divide);
FLAT(sign);
FLAT(floor);
FLAT(ceil);
FLAT(trunc);
FLAT(round);

/* Never float. */
FLAT(equal);
FLAT(not_equal);
FLAT(less);
FLAT(less_equal);
FLAT(greater);
FLAT(greater_equal);
FLAT(isnan);
FLAT(isinf);
FLAT(isfinite);
FLAT(signbit);
FLAT(logical_and);
FLAT(logical_or);
FLAT(logical_xor);
FLAT(logical_not);
FLAT(bitwise_and);
FLAT(bitwise_or);
FLAT(bitwise_xor);
FLAT(bitwise_invert);
FLAT(bitwise_left_shift);
FLAT(bitwise_right_shift);
FLAT(philox_low);
FLAT(philox_high);

static const derivative *const derivatives[OP_ELEMENTWISE_COUNT] = {
#define OPERATION(id, name, ...) [OP_##id] = &derivative_##name,
#include "codegen/operations.def"
#undef OPERATION
};

/* A 16-bit result has lost digits and range that the share may need, so it is found again. */
static pullback widen(const pullback *through)
{
    pullback widened = *through;
    const operation which = (operation)through->array->operation;
    if (!dtype_is_half(through->array->dtype))
        return widened;
    for (int at = which == OP_WHERE; at < operation_table[which].arity; at++)
        widened.operands[at] = wf_astype(through->operands[at], WF_F32);
    widened.result = elementwise_apply(which, widened.operands);
    return widened;
}

/* Dividing once, after the sum, keeps the gradient of a softmax cheap enough to be one kernel. */
static wf_array share_of_broadcast_divisor(const pullback *through)
{
    const wf_array y = through->operands[1], terms = wf_mul(through->cotangent, through->result);
    return wf_div(rule_sum_to_shape(terms, wf_shape_of(y)), wf_negative(y));
}

wf_array rule_map(const pullback *through, int which)
{
    const wf_array g = through->cotangent, none = {0};
    if (through->array->operation == OP_CAST)
        return wf_astype(g, dtype_working(wf_dtype_of(through->operands[0])));
    const derivative *rule = derivatives[through->array->operation];
    if (!rule->shares[which])
        return none;
    const pullback at = widen(through);
    if (through->array->operation == OP_DIVIDE && which == 1 &&
        wf_size(at.operands[1]) < through->array->size)
        return share_of_broadcast_divisor(&at);
    const bool is_float64 = through->array->dtype == WF_F64;
    static const char *const names[] = {"g",     "r",   "x",    "y",    "z",
                                        "extra", "one", "tiny", "huge", "largest"};
    const wf_array values[] = {g,
                               at.result,
                               at.operands[0],
                               at.operands[1],
                               at.operands[2],
                               rule->extra ? rule->extra(at.operands[0]) : none,
                               wf_ones(through->array->context, wf_dtype_of(g), WF_SHAPE()),
                               array_literal(wf_real(is_float64 ? DBL_MIN : FLT_MIN)),
                               rule_huge(through->array->dtype),
                               array_literal(wf_real(is_float64 ? DBL_MAX : FLT_MAX))};
    const wf_array share =
        wf_expr(NULL, rule->shares[which], sizeof values / sizeof *values, names, values);
    return rule->is_slope[which] ? rule_weigh(g, share) : share;
}
