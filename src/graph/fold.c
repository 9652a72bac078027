#include "src/graph/fold.h"

#include "src/graph/array.h"
#include "src/graph/promote.h"
#include "support/float_mode.h"

#include <math.h>

/* A long double holds every 64-bit integer. */
static long double exact_value(const operand *number)
{
    if (number->dtype == WF_F64)
        return number->value.real;
    return number->dtype == WF_U64 ? (long double)number->value.natural
                                   : (long double)number->value.integer;
}

static long double power_by_squaring(long double base, uint64_t exponent)
{
    long double result = 1;
    for (; exponent; exponent >>= 1) {
        if (exponent & 1)
            result *= base;
        base *= base;
    }
    return result;
}

/* Python's integers do not wrap. False for an operation that cannot leave the operands' range. */
static bool fold_unbounded(operation which, const operand *operands, long double *result)
{
    long double x[NODE_MAX_OPERANDS] = {0};
    for (int at = 0; at < operation_table[which].arity; at++)
        x[at] = exact_value(&operands[at]);
    const uint64_t count = x[1] < 0 ? 0 : x[1] > 0x1p63L ? UINT64_MAX : (uint64_t)x[1];
    switch (which) {
    case OP_ADD:
    case OP_SUBTRACT:
        *result = which == OP_ADD ? x[0] + x[1] : x[0] - x[1];
        return true;
    case OP_MULTIPLY:
    case OP_FMA:
        *result = x[0] * x[1] + x[2];
        return true;
    case OP_NEGATIVE:
    case OP_ABS:
        *result = which == OP_ABS && x[0] >= 0 ? x[0] : -x[0];
        return true;
    case OP_SQUARE:
    case OP_POW:
        *result = power_by_squaring(x[0], which == OP_POW ? count : 2);
        return true;
    case OP_BITWISE_LEFT_SHIFT:
        *result = x[0] == 0 || x[1] < 0 ? 0 : x[0] * power_by_squaring(2, count);
        return true;
    default:
        return false;
    }
}

static wf_array weak_integer(long double value, uint32_t flags)
{
    if (value < -0x1p63L || value >= 0x1p64L)
        return number_make(WF_F64, flags | TAG_OVERSIZED, (scalar){.real = (double)value});
    if (value < 0x1p63L)
        return number_make(WF_I64, flags, (scalar){.integer = (int64_t)value});
    return number_make(WF_U64, flags, (scalar){.natural = (uint64_t)value});
}

/* The type for weak integers, which may be of either sign and any size. */
static wf_dtype weak_integer_type(operation which, const operand *operands)
{
    const operation_row *row = &operation_table[which];
    bool negative = false, large = false, oversized = false;
    for (int at = row->rule == RULE_SELECT; at < row->arity; at++) {
        negative |= exact_value(&operands[at]) < 0;
        large |= operands[at].dtype == WF_U64;
        oversized |= operands[at].dtype == WF_F64;
    }
    if (large && !negative && !oversized)
        return WF_U64;
    const bool on_bits = row->rule == RULE_BITS || row->rule == RULE_SHIFT;
    return (large || oversized) && !on_bits ? WF_F64 : WF_I64;
}

static wf_array fold_in_strict_mode(operation which, const operand *given)
{
    const operation_row *row = &operation_table[which];
    const bool keeps_bool = row->rule == RULE_BITS || row->rule == RULE_SELECT;
    operand operands[NODE_MAX_OPERANDS] = {{0}};
    uint32_t flags = TAG_WEAK | TAG_LITERAL;
    for (int at = 0; at < row->arity; at++)
        flags &= given[at].flags;
    for (int at = 0; at < row->arity; at++) {
        operands[at] = given[at];
        if ((flags & TAG_WEAK) && given[at].dtype == WF_BOOL && !keeps_bool)
            operands[at].dtype = WF_I64;
    }

    wf_dtype working;
    wf_status status = promote_for_operation(NULL, which, operands, &working);
    if (status == WF_OK && (flags & TAG_WEAK) && working == WF_I64) {
        long double exact;
        if (which == OP_POW && exact_value(&operands[1]) < 0)
            working = WF_F64;
        else if (fold_unbounded(which, operands, &exact))
            return weak_integer(exact, flags);
        else
            working = weak_integer_type(which, operands);
    }

    scalar values[NODE_MAX_OPERANDS] = {{0}};
    for (int at = 0; status == WF_OK && at < row->arity; at++) {
        const wf_dtype wanted = row->rule == RULE_SELECT && at == 0 ? WF_BOOL : working;
        status = operand_convert_number(row->name, &operands[at], wanted, &values[at]);
    }
    if (status != WF_OK)
        return array_error(status);
    const bool passes_through = row->rule == RULE_ROUNDING && !dtype_is_float(working);
    const scalar result = passes_through ? values[0] : operation_evaluate(which, working, values);
    if (operation_gives_bool(which))
        return number_make(WF_BOOL, flags, result);
    if ((flags & TAG_WEAK) && working == WF_U64)
        return weak_integer((long double)result.natural, flags);
    return number_make(working, flags, result);
}

wf_array fold_numbers(operation which, const operand *operands)
{
    const float_mode mode = float_mode_enter();
    const wf_array result = fold_in_strict_mode(which, operands);
    float_mode_leave(mode);
    return result;
}
