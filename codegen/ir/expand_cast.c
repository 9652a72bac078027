#include "codegen/ir/expand.h"

#include <math.h>

static ir_value bitcast(ir *function, int type, ir_value operand)
{
    return ir_simple(function, IR_BITCAST, type, operand, NO_VALUE);
}

static bool converts_float16(const ir *function)
{
    const target *device = &function->description->device;
    return device->features & TARGET_HALF_CONVERSION;
}

static ir_value widen_half(ir *into, int from, ir_value half)
{
    if (from == WF_F16 && converts_float16(into))
        return ir_simple(into, IR_FROM_FLOAT16, WF_F32, half, NO_VALUE);
    const ir_value bits = ir_convert(into, WF_U32, half);
    if (from == WF_BF16)
        return bitcast(into, WF_F32, ir_with_number(into, OP_BITWISE_LEFT_SHIFT, bits, 16));

    /* No step has a subnormal float32, which a device may flush. */
    const ir_value size = ir_with_number(into, OP_BITWISE_AND, bits, 0x7FFF);
    const ir_value placed = ir_with_number(into, OP_BITWISE_LEFT_SHIFT, size, 13);
    const ir_value normal = ir_with_number(into, OP_ADD, placed, 0x38000000);
    const ir_value lifted = bitcast(into, WF_F32, ir_with_number(into, OP_ADD, placed, 0x38800000));
    const ir_value subnormal =
        bitcast(into, WF_U32, ir_with_number(into, OP_SUBTRACT, lifted, 0x1p-14));
    const ir_value finite =
        ir_select(into, ir_with_number(into, OP_LESS, size, 0x400), subnormal, normal);
    const ir_value special = ir_with_number(into, OP_BITWISE_OR, placed, 0x7F800000);
    const ir_value magnitude =
        ir_select(into, ir_with_number(into, OP_LESS, size, 0x7C00), finite, special);
    const ir_value sign = ir_with_number(into, OP_BITWISE_LEFT_SHIFT,
                                         ir_with_number(into, OP_BITWISE_AND, bits, 0x8000), 16);
    return bitcast(into, WF_F32, ir_binary(into, OP_BITWISE_OR, magnitude, sign));
}

/* Drops the low `count` bits, rounding to nearest with ties to even. */
static ir_value round_off(ir *into, ir_value bits, int count)
{
    const ir_value odd = ir_with_number(
        into, OP_BITWISE_AND, ir_with_number(into, OP_BITWISE_RIGHT_SHIFT, bits, count), 1);
    const ir_value biased = ir_with_number(into, OP_ADD, bits, ldexp(1, count - 1) - 1);
    return ir_with_number(into, OP_BITWISE_RIGHT_SHIFT, ir_binary(into, OP_ADD, biased, odd),
                          count);
}

static ir_value narrow_to_half(ir *into, int to, ir_value single)
{
    if (to == WF_F16 && converts_float16(into))
        return ir_simple(into, IR_TO_FLOAT16, WF_U16, single, NO_VALUE);
    const ir_value bits = bitcast(into, WF_U32, single);
    const ir_value is_nan = ir_binary(into, OP_NOT_EQUAL, single, single);
    if (to == WF_BF16) {
        const ir_value rounded = round_off(into, bits, 16);
        return ir_convert(into, WF_U16,
                          ir_select(into, is_nan, ir_number(into, WF_U32, 0x7FC0), rounded));
    }

    /* Adding a half leaves a subnormal's rounded fraction in the low bits. */
    const ir_value size = ir_with_number(into, OP_BITWISE_AND, bits, 0x7FFFFFFF);
    const ir_value aligned =
        bitcast(into, WF_U32, ir_with_number(into, OP_ADD, bitcast(into, WF_F32, size), 0.5));
    const ir_value subnormal = ir_with_number(into, OP_SUBTRACT, aligned, 0x3F000000);
    const ir_value normal =
        round_off(into, ir_with_number(into, OP_SUBTRACT, size, 0x38000000), 13);
    ir_value result =
        ir_select(into, ir_with_number(into, OP_LESS, size, 0x38800000), subnormal, normal);
    const ir_value is_finite = ir_with_number(into, OP_LESS, size, 0x47800000);
    result = ir_select(into, is_finite, result, ir_number(into, WF_U32, 0x7C00));
    result = ir_select(into, is_nan, ir_number(into, WF_U32, 0x7E00), result);
    const ir_value sign = ir_with_number(
        into, OP_BITWISE_AND, ir_with_number(into, OP_BITWISE_RIGHT_SHIFT, bits, 16), 0x8000);
    return ir_convert(into, WF_U16, ir_binary(into, OP_BITWISE_OR, result, sign));
}

/* To float32, truncating and setting the last bit if anything was lost. Rounding that again to 16
 * bits is the same as rounding once. */
static ir_value round_to_odd(ir *into, ir_value wide)
{
    const ir_value nearest = ir_convert(into, WF_F32, wide),
                   back = ir_convert(into, WF_F64, nearest);
    const ir_value back_size = ir_unary(into, OP_ABS, back), size = ir_unary(into, OP_ABS, wide);
    const ir_value overshot =
        ir_convert(into, WF_U32, ir_binary(into, OP_GREATER, back_size, size));
    const ir_value inexact = ir_convert(into, WF_U32, ir_binary(into, OP_NOT_EQUAL, back, wide));
    const ir_value truncated =
        ir_binary(into, OP_SUBTRACT, bitcast(into, WF_U32, nearest), overshot);
    return bitcast(into, WF_F32, ir_binary(into, OP_BITWISE_OR, truncated, inexact));
}

static ir_value saturate(ir *into, wf_dtype to, ir_value real)
{
    const double low = (double)dtype_lowest(to);
    const double past_high = ldexp(1, 8 * dtype_bytes(to) - dtype_is_signed(to));
    const ir_value above_low = ir_with_number(into, OP_GREATER, real, low);
    const ir_value inside =
        ir_binary(into, OP_BITWISE_AND, above_low, ir_with_number(into, OP_LESS, real, past_high));
    const ir_value safe = ir_select(into, inside, real, ir_number(into, ir_type(into, real), 0));
    ir_value result = ir_convert(into, to, safe);
    const ir_value too_high = ir_with_number(into, OP_GREATER_EQUAL, real, past_high);
    result = ir_select(into, too_high, ir_number(into, to, INFINITY), result);
    if (dtype_is_unsigned(to))
        return result;
    const ir_value too_low = ir_with_number(into, OP_LESS_EQUAL, real, low);
    return ir_select(into, too_low, ir_number(into, to, low), result);
}

/* round_to_odd for an integer, with no need of float64. */
static ir_value integer_to_odd(ir *into, wf_dtype from, ir_value whole)
{
    const ir_value nearest = ir_convert(into, WF_F32, whole), back = saturate(into, from, nearest);
    const ir_value overshot =
        ir_select(into, ir_with_number(into, OP_GREATER, whole, 0),
                  ir_binary(into, OP_GREATER, back, whole), ir_binary(into, OP_LESS, back, whole));
    const ir_value inexact = ir_convert(into, WF_U32, ir_binary(into, OP_NOT_EQUAL, back, whole));
    const ir_value truncated = ir_binary(into, OP_SUBTRACT, bitcast(into, WF_U32, nearest),
                                         ir_convert(into, WF_U32, overshot));
    return bitcast(into, WF_F32, ir_binary(into, OP_BITWISE_OR, truncated, inexact));
}

/* For Arm, LLVM converts a vector of 64-bit integers to float32 through float64, and so rounds
 * twice. This folds the bits that float64 would lose into one, which makes the first step exact. */
static ir_value fit_float64(ir *into, ir_value whole)
{
    const target *device = &into->description->device;
    if (device->model != MODEL_VECTOR_CPU || (device->features & TARGET_X86))
        return whole;
    const ir_value low = ir_with_number(into, OP_BITWISE_AND, whole, 0x7FF);
    const ir_value sticky =
        ir_with_number(into, OP_BITWISE_AND, ir_with_number(into, OP_ADD, low, 0x7FF), 0x800);
    const ir_value folded =
        ir_binary(into, OP_BITWISE_OR, ir_binary(into, OP_SUBTRACT, whole, low), sticky);
    const ir_value size = ir_unary(into, OP_ABS, ir_convert(into, WF_F64, whole));
    return ir_select(into, ir_with_number(into, OP_LESS, size, 0x1p53), whole, folded);
}

ir_value expand_cast(ir *function, int from, int to, ir_value operand)
{
    if (from == to)
        return operand;
    if (dtype_is_half(from)) {
        operand = widen_half(function, from, operand);
        from = WF_F32;
    }
    if (to == WF_BOOL)
        return ir_with_number(function, OP_NOT_EQUAL, operand, 0);
    if (to == WF_BF16 && !dtype_is_float(from) && dtype_bytes(from) >= 4)
        return narrow_to_half(function, to, integer_to_odd(function, (wf_dtype)from, operand));
    if (dtype_is_half(to))
        return narrow_to_half(function, to,
                              from == WF_F64 ? round_to_odd(function, operand)
                                             : ir_convert(function, WF_F32, operand));
    if (dtype_is_float(from) && !dtype_is_float(to))
        return saturate(function, (wf_dtype)to, operand);
    if (to == WF_F32 && (from == WF_I64 || from == WF_U64))
        operand = fit_float64(function, operand);
    return ir_convert(function, to, operand);
}
