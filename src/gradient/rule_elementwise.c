/* The derivatives of element-wise operations: for each operand, a formula for its share of the
 * cotangent, or NULL where that is zero. A row of operations.def does not compile without one. */
#include "src/gradient/rule.h"

#include <weft/weft.h>

typedef struct derivative {
    const char *shares[NODE_MAX_OPERANDS];
    wf_array (*extra)(wf_array x);
} derivative;

/* Reflects a negative argument, steps up by 10, and there takes the asymptotic series, whose next
 * term is below 1e-16. The tangent never sees a pole that `where` will discard, because its own
 * derivative would be NaN there. */
static wf_array digamma(wf_array argument)
{
    const wf_dtype dtype = wf_dtype_of(argument);
    const wf_array x = wf_astype(argument, dtype == WF_F64 ? WF_F64 : WF_F32);
    const wf_array result =
        WF_EXPR("t = where(x < 0, 1 - x, x); s = t + 10; u = 1 / (s * s)\n"
                "series = 1/240 - u * (1/132 - u * (691/32760 - u / 12))\n"
                "series = u * (1/12 - u * (1/120 - u * (1/252 - u * series)))\n"
                "steps = 1/(t + 9) + 1/(t + 8) + 1/(t + 7) + 1/(t + 6) + 1/(t + 5)\n"
                "steps = steps + 1/(t + 4) + 1/(t + 3) + 1/(t + 2) + 1/(t + 1) + 1/t\n"
                "reflection = where(x < 0, pi / tan(pi * where(x < 0, x - round(x), 0.25)), 0)\n"
                "log(s) - 0.5 / s - series - steps - reflection",
                x);
    return wf_astype(result, dtype);
}

#define RULE(name, ...) static const derivative derivative_##name = {.shares = {__VA_ARGS__}}
#define FLAT(name) RULE(name, NULL)

RULE(add, "g", "g");
RULE(subtract, "g", "-g");
RULE(multiply, "g * y", "g * x");
RULE(divide, "g / y", "-(g / y) * r");
RULE(pow, "g * y * x ** where((x == 0) & (y == 0), 1, y - 1)", "g * r * log(where(x == 0, 1, x))");
RULE(remainder, "g", "-g * floor_divide(x, y)");
RULE(fmod, "g", "-g * round((x - r) / y)");
RULE(negative, "-g");
RULE(positive, "g");
RULE(abs, "g * sign(x)");
RULE(square, "g * (2 * x)");
RULE(reciprocal, "-g * r * r");
RULE(fma, "g * y", "g * x", "g");
RULE(minimum, "where(x < y, g, where(x == y, 0.5 * g, 0))",
     "where(y < x, g, where(x == y, 0.5 * g, 0))");
RULE(maximum, "where(x > y, g, where(x == y, 0.5 * g, 0))",
     "where(y > x, g, where(x == y, 0.5 * g, 0))");
RULE(where, NULL, "where(x, g, 0)", "where(x, 0, g)");
RULE(sqrt, "0.5 * g / r");
RULE(rsqrt, "-0.5 * g * r / x");
RULE(cbrt, "g / (3 * r * r)");
RULE(exp, "g * r");
RULE(exp2, "g * r * log(2)");
RULE(expm1, "g * exp(x)");
RULE(log, "g / x");
RULE(log2, "g / (x * log(2))");
RULE(log10, "g / (x * log(10))");
RULE(log1p, "g / (1 + x)");
RULE(sin, "g * cos(x)");
RULE(cos, "-g * sin(x)");
RULE(tan, "g * (1 + r * r)");
RULE(asin, "g / sqrt((1 - x) * (1 + x))");
RULE(acos, "-g / sqrt((1 - x) * (1 + x))");
RULE(atan, "g / (1 + x * x)");
RULE(sinh, "g * cosh(x)");
RULE(cosh, "g * sinh(x)");
RULE(tanh, "g * ((1 - r) * (1 + r))");
RULE(asinh, "g / hypot(x, 1)");
RULE(acosh, "g / (sqrt(x - 1) * sqrt(x + 1))");
RULE(atanh, "g / ((1 - x) * (1 + x))");
RULE(erf, "g * (2 / sqrt(pi)) * exp(-x * x)");
RULE(erfc, "g * (-2 / sqrt(pi)) * exp(-x * x)");
RULE(sigmoid, "g * (r * (1 - r))");
RULE(atan2, "h = hypot(x, y); g * (y / h) / h", "h = hypot(x, y); -g * (x / h) / h");
RULE(hypot, "g * (x / where(r == 0, 1, r))", "g * (y / where(r == 0, 1, r))");
RULE(logaddexp, "g * sigmoid(where(isinf(x) & (x == y), 0, x - y))",
     "g * sigmoid(where(isinf(x) & (x == y), 0, y - x))");
RULE(copysign, "where(signbit(x) == signbit(y), g, -g)");
RULE(nextafter, "g");
static const derivative derivative_tgamma = {{"g * r * extra"}, digamma};
static const derivative derivative_lgamma = {{"g * extra"}, digamma};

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

wf_array rule_map(const pullback *through, int which)
{
    if (through->array->operation == OP_CAST)
        return wf_astype(through->cotangent, wf_dtype_of(through->operands[0]));
    const derivative *rule = derivatives[through->array->operation];
    const wf_array none = {0};
    if (!rule->shares[which])
        return none;
    return rule_formula(through, rule->shares[which],
                        rule->extra ? rule->extra(through->operands[0]) : none);
}
