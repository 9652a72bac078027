/* No call has two arguments that both add instructions, so
 * the source does not depend on the order in which a compiler evaluates them. */
#include "codegen/ir/expand.h"

#include "codegen/math/math.h"

#include <math.h>

static ir_value number_like(ir *into, ir_value example, double value)
{
    return ir_number(into, ir_type(into, example), value);
}

static ir_value invert(ir *into, ir_value x)
{
    const wf_dtype type = (wf_dtype)ir_type(into, x);
    const uint64_t ones = type == WF_BOOL ? 1 : scalar_encode(type, (scalar){.integer = -1});
    return ir_binary(into, OP_BITWISE_XOR, x, ir_bits(into, type, ones));
}

static ir_value is_nan(ir *into, ir_value x)
{
    return ir_binary(into, OP_NOT_EQUAL, x, x);
}

static ir_value choose_extreme(ir *into, operation which, ir_value x, ir_value y)
{
    ir_value first = ir_binary(into, which == OP_MINIMUM ? OP_LESS : OP_GREATER, x, y);
    if (dtype_is_float(ir_type(into, x)))
        first = ir_binary(into, OP_BITWISE_OR, first, is_nan(into, x));
    return ir_select(into, first, x, y);
}

static ir_value sign_of(ir *into, ir_value x)
{
    const ir_value positive = ir_with_number(into, OP_GREATER, x, 0);
    const ir_value zero = ir_with_number(into, OP_EQUAL, x, 0);
    const ir_value rest = ir_select(into, zero, number_like(into, x, 0), x);
    const ir_value result = ir_select(into, positive, number_like(into, x, 1), rest);
    if (dtype_is_unsigned(ir_type(into, x)))
        return result;
    const ir_value negative = ir_with_number(into, OP_LESS, x, 0);
    return ir_select(into, negative, number_like(into, x, -1), result);
}

/* Whether rounding the quotient down differs from truncating it, given what that leaves. */
static ir_value steps_down(ir *into, ir_value left, ir_value divisor)
{
    const ir_value left_negative = ir_with_number(into, OP_LESS, left, 0);
    const ir_value signs_differ =
        ir_binary(into, OP_BITWISE_XOR, left_negative, ir_with_number(into, OP_LESS, divisor, 0));
    return ir_binary(into, OP_BITWISE_AND, ir_with_number(into, OP_NOT_EQUAL, left, 0),
                     signs_differ);
}

static ir_value negate_integer(ir *into, ir_value x)
{
    return ir_binary(into, OP_SUBTRACT, number_like(into, x, 0), x);
}

static ir_value divide_integers(ir *into, operation which, ir_value x, ir_value y)
{
    const bool is_signed = dtype_is_signed(ir_type(into, x));
    if (ir_at(into, y)->opcode == IR_CONSTANT && ir_at(into, y)->detail == 1)
        return which == OP_FLOOR_DIVIDE ? x : number_like(into, x, 0);
    const ir_value by_zero = ir_with_number(into, OP_EQUAL, y, 0);
    const ir_value by_minus_one = is_signed ? ir_with_number(into, OP_EQUAL, y, -1) : by_zero;
    const ir_value traps =
        is_signed ? ir_binary(into, OP_BITWISE_OR, by_zero, by_minus_one) : by_zero;
    const ir_value safe = ir_select(into, traps, number_like(into, y, 1), y);
    const ir_value left = ir_modulo(into, x, safe);
    if (which == OP_FMOD || (which == OP_REMAINDER && !is_signed))
        return left;
    const ir_value down = steps_down(into, left, y);
    if (which == OP_REMAINDER)
        return ir_select(into, down, ir_binary(into, OP_ADD, left, y), left);
    ir_value quotient = ir_binary(into, OP_DIVIDE, x, safe);
    if (is_signed) {
        quotient = ir_binary(into, OP_SUBTRACT, quotient, ir_convert(into, ir_type(into, x), down));
        quotient = ir_select(into, by_minus_one, negate_integer(into, x), quotient);
    }
    return ir_select(into, by_zero, number_like(into, x, 0), quotient);
}

static ir_value reciprocal_integer(ir *into, ir_value x)
{
    ir_value is_unit = ir_with_number(into, OP_EQUAL, x, 1);
    if (dtype_is_signed(ir_type(into, x)))
        is_unit = ir_binary(into, OP_BITWISE_OR, is_unit, ir_with_number(into, OP_EQUAL, x, -1));
    return ir_select(into, is_unit, x, number_like(into, x, 0));
}

static ir_value raise_integer(ir *into, ir_value x, ir_value y)
{
    const int type = ir_type(into, x);
    const int lanes = ir_at(into, x)->lanes > ir_at(into, y)->lanes ? ir_at(into, x)->lanes
                                                                    : ir_at(into, y)->lanes;
    if (dtype_is_signed(type)) {
        const ir_value negative = ir_with_number(into, OP_LESS, y, 0);
        x = ir_select(into, negative, reciprocal_integer(into, x), x);
    }
    const ir_value power = ir_variable(into, "power", lanes, number_like(into, x, 1));
    const ir_value base = ir_variable(into, "base", lanes, x);
    const ir_value exponent = ir_variable(into, "exponent", lanes, y);
    const ir_value first = ir_index(into, 0),
                   width = ir_index(into, INT64_C(8) * dtype_bytes(type));
    ir_loop(into, "bit", first, width, ir_index(into, 1));
    const ir_value so_far = ir_get(into, power), factor = ir_get(into, base),
                   rest = ir_get(into, exponent);
    const ir_value odd =
        ir_with_number(into, OP_NOT_EQUAL, ir_with_number(into, OP_BITWISE_AND, rest, 1), 0);
    ir_set(into, power, ir_select(into, odd, ir_binary(into, OP_MULTIPLY, so_far, factor), so_far));
    ir_set(into, base, ir_binary(into, OP_MULTIPLY, factor, factor));
    ir_set(into, exponent, ir_with_number(into, OP_BITWISE_RIGHT_SHIFT, rest, 1));
    ir_end(into);
    return ir_get(into, power);
}

static ir_value shift(ir *into, operation which, ir_value x, ir_value count)
{
    const int type = ir_type(into, x), width = 8 * dtype_bytes(type);
    const ir_instruction *known = ir_at(into, count);
    if (known->opcode == IR_CONSTANT && known->detail < (uint64_t)width)
        return ir_binary(into, which, x, count);
    const ir_value within =
        ir_with_number(into, OP_LESS, ir_convert(into, dtype_unsigned_of(width / 8), count), width);
    const ir_value shifted =
        ir_binary(into, which, x, ir_select(into, within, count, number_like(into, x, width - 1)));
    if (which == OP_BITWISE_RIGHT_SHIFT && dtype_is_signed(type))
        return shifted;
    return ir_select(into, within, shifted, number_like(into, x, 0));
}

static ir_value expand_integer(ir *into, operation which, const ir_value *x)
{
    switch (which) {
    case OP_FLOOR_DIVIDE:
    case OP_REMAINDER:
    case OP_FMOD:
        return divide_integers(into, which, x[0], x[1]);
    case OP_RECIPROCAL:
        return reciprocal_integer(into, x[0]);
    case OP_POW:
        return raise_integer(into, x[0], x[1]);
    case OP_NEGATIVE:
        return negate_integer(into, x[0]);
    case OP_ABS:
        return dtype_is_unsigned(ir_type(into, x[0]))
                   ? x[0]
                   : choose_extreme(into, OP_MAXIMUM, x[0], negate_integer(into, x[0]));
    case OP_FMA:
        return ir_binary(into, OP_ADD, ir_binary(into, OP_MULTIPLY, x[0], x[1]), x[2]);
    case OP_BITWISE_INVERT:
        return invert(into, x[0]);
    case OP_BITWISE_LEFT_SHIFT:
    case OP_BITWISE_RIGHT_SHIFT:
        return shift(into, which, x[0], x[1]);
    case OP_PHILOX_LOW:
    case OP_PHILOX_HIGH:
        return expand_philox(into, which, x);
    default:
        return ir_binary(into, which, x[0], x[1]);
    }
}

static ir_value expand_bool(ir *into, operation which, const ir_value *x)
{
    switch (which) {
    case OP_ADD:
    case OP_MAXIMUM:
    case OP_LOGICAL_OR:
        return ir_binary(into, OP_BITWISE_OR, x[0], x[1]);
    case OP_MULTIPLY:
    case OP_MINIMUM:
    case OP_LOGICAL_AND:
        return ir_binary(into, OP_BITWISE_AND, x[0], x[1]);
    case OP_LOGICAL_XOR:
        return ir_binary(into, OP_BITWISE_XOR, x[0], x[1]);
    case OP_LOGICAL_NOT:
    case OP_BITWISE_INVERT:
        return invert(into, x[0]);
    case OP_ABS:
        return x[0];
    default:
        return ir_binary(into, which, x[0], x[1]);
    }
}

static ir_value zero_with_sign_of(ir *into, ir_value x)
{
    return ir_binary(into, OP_COPYSIGN, number_like(into, x, 0), x);
}

static ir_value remainder_float(ir *into, ir_value x, ir_value y)
{
    const ir_value left = ir_binary(into, OP_FMOD, x, y), down = steps_down(into, left, y);
    const ir_value exact = ir_with_number(into, OP_EQUAL, left, 0);
    const ir_value unmoved = ir_select(into, exact, zero_with_sign_of(into, y), left);
    return ir_select(into, down, ir_binary(into, OP_ADD, left, y), unmoved);
}

static ir_value floor_divide_float(ir *into, ir_value x, ir_value y)
{
    const ir_value left = ir_binary(into, OP_FMOD, x, y), down = steps_down(into, left, y);
    ir_value whole = ir_binary(into, OP_DIVIDE, ir_binary(into, OP_SUBTRACT, x, left), y);
    whole = ir_select(into, down, ir_with_number(into, OP_SUBTRACT, whole, 1), whole);
    const ir_value below = ir_unary(into, OP_FLOOR, whole),
                   ratio = ir_binary(into, OP_DIVIDE, x, y);
    const ir_value nearer_above =
        ir_with_number(into, OP_GREATER, ir_binary(into, OP_SUBTRACT, whole, below), 0.5);
    ir_value result = ir_select(into, nearer_above, ir_with_number(into, OP_ADD, below, 1), below);
    const ir_value is_zero = ir_with_number(into, OP_EQUAL, whole, 0);
    result = ir_select(into, is_zero, zero_with_sign_of(into, ratio), result);
    return ir_select(into, ir_with_number(into, OP_EQUAL, y, 0), ratio, result);
}

static ir_value exp_of_minus_size(ir *into, ir_value x)
{
    return ir_unary(into, OP_EXP, ir_unary(into, OP_NEGATIVE, ir_unary(into, OP_ABS, x)));
}

static ir_value sigmoid(ir *into, ir_value x)
{
    const ir_value small = exp_of_minus_size(into, x),
                   negative = ir_with_number(into, OP_LESS, x, 0);
    const ir_value numerator = ir_select(into, negative, small, number_like(into, x, 1));
    return ir_binary(into, OP_DIVIDE, numerator, ir_with_number(into, OP_ADD, small, 1));
}

static ir_value logaddexp(ir *into, ir_value x, ir_value y)
{
    /* Equal infinities would give NaN as their difference. */
    const ir_value equal = ir_binary(into, OP_EQUAL, x, y),
                   difference = ir_binary(into, OP_SUBTRACT, x, y);
    const ir_value gap = ir_select(into, equal, number_like(into, x, 0), difference);
    const ir_value excess = ir_unary(into, OP_LOG1P, exp_of_minus_size(into, gap));
    return ir_binary(into, OP_ADD, choose_extreme(into, OP_MAXIMUM, x, y), excess);
}

static ir_value to_bits(ir *into, ir_value x)
{
    const int type = ir_type(into, x);
    if (!dtype_is_float(type))
        return x;
    return ir_simple(into, IR_BITCAST, dtype_unsigned_of(dtype_bytes(type)), x, NO_VALUE);
}

static ir_value top_bit(ir *into, ir_value bits)
{
    return number_like(into, bits, ldexp(1, 8 * dtype_bytes(ir_type(into, bits)) - 1));
}

/* Compares the widened values, and steps the bits of the stored ones. */
static ir_value next_after(ir *into, const ir_value *stored, const ir_value *x)
{
    const ir_value from = to_bits(into, stored[0]), toward = to_bits(into, stored[1]);
    const ir_value rises = ir_binary(into, OP_LESS, x[0], x[1]);
    const ir_value outward =
        ir_binary(into, OP_EQUAL, rises, ir_with_number(into, OP_GREATER, x[0], 0));
    const ir_value larger = ir_with_number(into, OP_ADD, from, 1);
    ir_value bits = ir_select(into, outward, larger, ir_with_number(into, OP_SUBTRACT, from, 1));
    const ir_value least = ir_with_number(
        into, OP_BITWISE_OR, ir_binary(into, OP_BITWISE_AND, toward, top_bit(into, toward)), 1);
    bits = ir_select(into, ir_with_number(into, OP_EQUAL, x[0], 0), least, bits);
    bits = ir_select(into, ir_binary(into, OP_EQUAL, x[0], x[1]), toward, bits);
    bits = ir_select(into, is_nan(into, x[1]), toward, bits);
    bits = ir_select(into, is_nan(into, x[0]), from, bits);
    return from == stored[0]
               ? bits
               : ir_simple(into, IR_BITCAST, ir_type(into, stored[0]), bits, NO_VALUE);
}

static ir_value expand_float(ir *into, operation which, const ir_value *x)
{
    switch (which) {
    case OP_FLOOR_DIVIDE:
        return floor_divide_float(into, x[0], x[1]);
    case OP_REMAINDER:
        return remainder_float(into, x[0], x[1]);
    case OP_RECIPROCAL:
    case OP_RSQRT: {
        const ir_value divisor = which == OP_RSQRT ? ir_unary(into, OP_SQRT, x[0]) : x[0];
        return ir_binary(into, OP_DIVIDE, number_like(into, divisor, 1), divisor);
    }
    case OP_ISNAN:
        return is_nan(into, x[0]);
    case OP_ISINF:
    case OP_ISFINITE:
        return ir_with_number(into, which == OP_ISINF ? OP_EQUAL : OP_LESS,
                              ir_unary(into, OP_ABS, x[0]), INFINITY);
    case OP_SIGNBIT: {
        const ir_value bits = to_bits(into, x[0]);
        return ir_binary(into, OP_GREATER_EQUAL, bits, top_bit(into, bits));
    }
    case OP_SIGMOID:
        return sigmoid(into, x[0]);
    case OP_LOGADDEXP:
        return logaddexp(into, x[0], x[1]);
    default:
        return ir_apply(into, which, x[0], x[1], x[2]);
    }
}

static ir_value expand_in_register_type(ir *into, operation which, const ir_value *x)
{
    const int type = ir_type(into, x[0]);
    if (type == WF_BOOL)
        return expand_bool(into, which, x);
    if (which == OP_MINIMUM || which == OP_MAXIMUM)
        return choose_extreme(into, which, x[0], x[1]);
    if (which == OP_SIGN)
        return sign_of(into, x[0]);
    if (which == OP_SQUARE)
        return ir_binary(into, OP_MULTIPLY, x[0], x[0]);
    return dtype_is_float(type) ? expand_float(into, which, x) : expand_integer(into, which, x);
}

ir_value expand_operation(ir *function, operation which, int type, const ir_value *operands)
{
    if (which == OP_WHERE)
        return ir_select(function, operands[0], operands[1], operands[2]);
    if (which == OP_POSITIVE)
        return operands[0];
    const int working = dtype_is_half(type) ? WF_F32 : type;
    ir_value widened[3] = {NO_VALUE, NO_VALUE, NO_VALUE};
    for (int each = 0; each < 3 && each < operation_table[which].arity; each++)
        widened[each] = expand_cast(function, type, working, operands[each]);
    if (which == OP_NEXTAFTER)
        return next_after(function, operands, widened);
    const ir_value result = expand_in_register_type(function, which, widened);
    return operation_gives_bool(which) ? result : expand_cast(function, working, type, result);
}

static ir_value make_canonical(ir *into, int type, ir_value x)
{
    if (!dtype_is_half(type))
        return math_call(into, MATH_CANONICAL, (const ir_value[]){x, NO_VALUE, NO_VALUE});
    const ir_value size = ir_with_number(into, OP_BITWISE_AND, x, INT16_MAX);
    const ir_value infinity =
        ir_bits(into, WF_U16, scalar_encode((wf_dtype)type, (scalar){.real = INFINITY}));
    const ir_value nan =
        ir_bits(into, WF_U16, scalar_encode((wf_dtype)type, (scalar){.real = NAN}));
    return ir_select(into, ir_binary(into, OP_GREATER, size, infinity), nan, x);
}

ir_value expand_elementwise(ir *function, operation which, int type, int result,
                            const ir_value *operands)
{
    const bool is_canonical = (function->description->device.features & TARGET_PORTABLE_MATH) &&
                              expand_makes_canonical(which, result);
    ir_value x[3] = {NO_VALUE, NO_VALUE, NO_VALUE};
    for (int each = 0; each < operation_table[which].arity; each++) {
        /* Only the last of a chain needs it, since these treat every NaN alike. */
        const ir_instruction *source = ir_at(function, operands[each]);
        const bool is_needless = is_canonical && which != OP_COPYSIGN &&
                                 source->opcode == IR_CALL && source->operation == MATH_CANONICAL;
        x[each] = is_needless ? source->operands[0] : operands[each];
    }
    const ir_value value = which == OP_CAST ? expand_cast(function, type, result, x[0])
                                            : expand_operation(function, which, type, x);
    return is_canonical ? make_canonical(function, result, value) : value;
}
