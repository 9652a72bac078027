#include "src/ops/weak_integer.h"

#include "src/graph/array.h"

#include <float.h>
#include <math.h>

/* From best to worst. A rounded value has its sign and its leading digits; a lost one has neither.
 */
typedef enum accuracy { EXACT, ROUNDED, LOST } accuracy;

/* A long double holds every integer below 2^64. */
typedef struct whole {
    long double value;
    accuracy known;
} whole;

static whole exactly(long double value)
{
    return (whole){value, EXACT};
}

static whole whole_of(const operand *number)
{
    if (number->dtype == WF_F64)
        return (whole){number->value.real, number->flags & TAG_ROUNDED ? ROUNDED : EXACT};
    return exactly(number->dtype == WF_U64 ? (long double)number->value.natural
                                           : (long double)number->value.integer);
}

static accuracy worse(accuracy first, accuracy second)
{
    return first > second ? first : second;
}

static whole negate(whole number)
{
    return (whole){-number.value, number.known};
}

static whole add(whole first, whole second)
{
    const long double sum = first.value + second.value;
    const accuracy given = worse(first.known, second.known);
    if (given != EXACT && 2 * fabsl(sum) < fmaxl(fabsl(first.value), fabsl(second.value)))
        return (whole){sum, LOST};
    const bool exact = sum - first.value == second.value && sum - second.value == first.value;
    return (whole){sum, worse(given, exact ? EXACT : ROUNDED)};
}

static whole multiply(whole first, whole second)
{
    if (first.value == 0 || second.value == 0)
        return exactly(0);
    const long double product = first.value * second.value;
    const bool exact = fabsl(product) < 0x1p64L || fmal(first.value, second.value, -product) == 0;
    return (whole){product, worse(worse(first.known, second.known), exact ? EXACT : ROUNDED)};
}

static whole power(whole base, whole exponent)
{
    whole result = exactly(1);
    for (long double left = exponent.value; left > 0;) {
        const long double half = floorl(left / 2);
        if (left != 2 * half)
            result = multiply(result, base);
        base = multiply(base, base);
        left = half;
    }
    if (exponent.known != EXACT)
        result.known = LOST;
    return result;
}

static whole divide(operation which, whole dividend, whole divisor)
{
    if (divisor.value == 0)
        return exactly(0);
    const accuracy given = worse(dividend.known, divisor.known);
    const whole rest = {fmodl(dividend.value, divisor.value), given == EXACT ? EXACT : LOST};
    const bool steps_down = rest.value != 0 && (rest.value < 0) != (divisor.value < 0);
    if (which != OP_FLOOR_DIVIDE)
        return which == OP_REMAINDER && steps_down ? add(rest, divisor) : rest;
    const whole multiple = add(exactly(dividend.value), exactly(-rest.value));
    const long double quotient = multiple.value / divisor.value;
    const bool exact = fmal(quotient, divisor.value, -multiple.value) == 0;
    const accuracy known = worse(worse(given, multiple.known), exact ? EXACT : ROUNDED);
    return add((whole){quotient, known}, exactly(steps_down ? -1 : 0));
}

/* -1, 0 or 1, as the first is less than, equal to or greater than the second. */
static whole compare(whole first, whole second)
{
    const whole difference = add(first, negate(second));
    return (whole){(difference.value > 0) - (difference.value < 0),
                   difference.known == LOST ? LOST : EXACT};
}

/* For a comparison, the result is that of `compare`. */
static bool evaluate(operation which, const whole *x, whole *result)
{
    if (operation_table[which].rule == RULE_COMPARE) {
        *result = compare(x[0], x[1]);
        return true;
    }
    if (operation_table[which].rule == RULE_ROUNDING || which == OP_POSITIVE) {
        *result = x[0];
        return true;
    }
    switch (which) {
    case OP_ADD:
    case OP_SUBTRACT:
        *result = add(x[0], which == OP_ADD ? x[1] : negate(x[1]));
        return true;
    case OP_MULTIPLY:
    case OP_FMA:
        *result = add(multiply(x[0], x[1]), x[2]);
        return true;
    case OP_FLOOR_DIVIDE:
    case OP_REMAINDER:
    case OP_FMOD:
        *result = divide(which, x[0], x[1]);
        return true;
    case OP_RECIPROCAL:
        *result = exactly(fabsl(x[0].value) == 1 ? x[0].value : 0);
        return true;
    case OP_NEGATIVE:
    case OP_ABS:
        *result = which == OP_ABS && x[0].value >= 0 ? x[0] : negate(x[0]);
        return true;
    case OP_SIGN:
        *result = compare(x[0], exactly(0));
        return true;
    case OP_SQUARE:
    case OP_POW:
        *result = power(x[0], which == OP_POW ? x[1] : exactly(2));
        return x[1].value >= 0;
    case OP_MINIMUM:
    case OP_MAXIMUM:
        *result = x[(x[0].value < x[1].value) == (which == OP_MAXIMUM)];
        result->known = worse(result->known, compare(x[0], x[1]).known);
        return true;
    case OP_WHERE:
        *result = x[0].value != 0 ? x[1] : x[2];
        return true;
    case OP_BITWISE_INVERT:
        *result = add(negate(x[0]), exactly(-1));
        return true;
    case OP_BITWISE_LEFT_SHIFT:
        *result = x[1].value < 0 ? exactly(0) : multiply(x[0], power(exactly(2), x[1]));
        return true;
    default:
        return false;
    }
}

static wf_array number_of(operation which, whole number, uint32_t flags)
{
    const char *name = operation_table[which].name;
    const long double value = number.value;
    const bool oversized = value < -0x1p63L || value >= 0x1p64L;
    if (fabsl(value) > DBL_MAX)
        return array_error(
            error_set(WF_ERROR_LIMIT, "%s: the integer is beyond the range of float64", name));
    if (number.known == LOST || (number.known == ROUNDED && !oversized))
        return array_error(error_set(WF_ERROR_LIMIT,
                                     "%s: this needs every digit of an integer beyond 64 bits, "
                                     "which is rounded to float64; write it as a float",
                                     name));
    if (oversized) {
        const double held = (double)value;
        flags |= number.known == EXACT && held == value ? 0 : TAG_ROUNDED;
        return number_make(WF_F64, flags | TAG_OVERSIZED, (scalar){.real = held});
    }
    if (value >= 0x1p63L)
        return number_make(WF_U64, flags, (scalar){.natural = (uint64_t)value});
    const scalar values[NODE_MAX_OPERANDS] = {{.integer = (int64_t)value}};
    if (operation_table[which].rule == RULE_COMPARE)
        return number_make(WF_BOOL, flags, operation_evaluate(which, WF_I64, values));
    return number_make(WF_I64, flags, values[0]);
}

bool weak_integer_fold(operation which, const operand *operands, uint32_t flags, wf_array *result)
{
    whole given[NODE_MAX_OPERANDS] = {{0}}, found;
    for (int at = 0; at < operation_table[which].arity; at++)
        given[at] = whole_of(&operands[at]);
    if (!evaluate(which, given, &found))
        return false;
    *result = number_of(which, found, flags);
    return true;
}
