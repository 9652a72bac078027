#include "codegen/lower/scope.h"

#include "codegen/names.h"

#include <string.h>

scope scope_enter(lowering *state)
{
    const scope outside = state->here;
    const int32_t count = state->description->value_count;
    state->here.values = memcpy(ARENA_NEW(state->code->scratch, ir_value, count), outside.values,
                                (size_t)count * sizeof(ir_value));
    return outside;
}

void scope_bind(lowering *state, int32_t loop, ir_value variable)
{
    state->here.open |= UINT64_C(1) << loop;
    state->here.variables[loop] =
        ir_name(state->code, name_loop(state->code->scratch, loop), variable);
}

static ir_value apply(lowering *state, const kernel_value *value, const ir_value *x)
{
    ir *code = state->code;
    switch (value->kind) {
    case VALUE_QUOTIENT:
        return ir_binary(code, OP_DIVIDE, x[0], x[1]);
    case VALUE_MODULO:
        return ir_modulo(code, x[0], x[1]);
    case VALUE_WRAP: {
        const ir_value inside = ir_binary(code, OP_LESS, x[0], x[1]);
        return ir_select(code, inside, x[0], ir_binary(code, OP_SUBTRACT, x[0], x[1]));
    }
    case VALUE_CLAMP:
        return expand_pair(code, OP_MINIMUM, expand_pair(code, OP_MAXIMUM, x[0], ir_index(code, 0)),
                           x[1]);
    case VALUE_OUTSIDE: {
        /* As an unsigned number, a negative one is above any bound. */
        const int type = state->description->index_bits == 32 ? WF_U32 : WF_U64;
        const ir_value position = ir_convert(code, type, x[0]);
        return ir_convert(code, TYPE_INDEX,
                          ir_binary(code, OP_GREATER, position, ir_convert(code, type, x[1])));
    }
    default: {
        const int last = operation_table[value->operation].arity - 1;
        const int type = lowering_value(state, value->operands[last])->type;
        return expand_elementwise(code, value->operation, type, value->type, x);
    }
    }
}

ir_value scope_lane_numbers(lowering *state)
{
    return ir_add(state->code, (ir_instruction){.opcode = IR_LANE,
                                                .type = TYPE_INDEX,
                                                .lanes = (uint8_t)state->here.lanes,
                                                .operands = {NO_VALUE, NO_VALUE, NO_VALUE}});
}

/* Lanes past the end repeat the last live one, so that every address is valid. */
static ir_value lane_offsets(lowering *state)
{
    ir_value lane = scope_lane_numbers(state);
    if (state->here.live != NO_VALUE)
        lane = expand_pair(state->code, OP_MINIMUM, lane,
                           ir_with_number(state->code, OP_SUBTRACT, state->here.live, 1));
    return ir_with_number(state->code, OP_MULTIPLY, lane, state->here.spacing);
}

/* `known` holds each answer plus one. */
static ir_value broadcast_index(lowering *state, int32_t value, ir_value *known)
{
    const kernel_value *each = lowering_value(state, value);
    if (each->type != TYPE_INDEX || !state->facts[value].varies)
        return state->here.values[value];
    if (known[value])
        return known[value] - 1;
    ir_value operands[VALUE_OPERANDS];
    for (int which = 0; which < VALUE_OPERANDS; which++)
        operands[which] = each->operands[which] == NO_VALUE
                              ? NO_VALUE
                              : broadcast_index(state, each->operands[which], known);
    const ir_value result =
        operands[0] == NO_VALUE
            ? ir_binary(state->code, OP_ADD, state->here.values[value], lane_offsets(state))
            : apply(state, each, operands);
    known[value] = result + 1;
    return result;
}

ir_value scope_all_lanes(lowering *state, int32_t value)
{
    if (lowering_value(state, value)->type != TYPE_INDEX)
        return state->here.values[value];
    return broadcast_index(state, value, ARENA_NEW(state->code->scratch, ir_value, value + 1));
}

static ir_value parameter_value(lowering *state, const kernel_value *parameter)
{
    const ir_value stored =
        ir_add(state->code, (ir_instruction){.opcode = IR_PARAMETER,
                                             .type = (uint8_t)ir_memory_type(parameter->type),
                                             .operands = {NO_VALUE, NO_VALUE, NO_VALUE},
                                             .detail = parameter->detail});
    return parameter->type == WF_BOOL ? expand_cast(state->code, WF_U8, WF_BOOL, stored) : stored;
}

ir_value scope_compute(lowering *state, const kernel_value *value)
{
    switch (value->kind) {
    case VALUE_CONSTANT:
        return ir_bits(state->code, ir_register_type(value->type), value->detail);
    case VALUE_PARAMETER:
        return parameter_value(state, value);
    case VALUE_LOOP:
        return state->here.variables[value->detail];
    case VALUE_TILE_OFFSET:
        return ir_binary(state->code, OP_SUBTRACT, state->here.variables[value->detail],
                         state->origins[value->detail]);
    default: {
        ir_value operands[VALUE_OPERANDS];
        for (int which = 0; which < VALUE_OPERANDS; which++) {
            const int32_t operand = value->operands[which];
            operands[which] = operand == NO_VALUE         ? NO_VALUE
                              : value->type == TYPE_INDEX ? state->here.values[operand]
                                                          : scope_all_lanes(state, operand);
        }
        return apply(state, value, operands);
    }
    }
}

ir_value scope_index(lowering *state, int32_t value)
{
    if (state->here.values[value] != NO_VALUE)
        return state->here.values[value];
    const kernel_value *each = lowering_value(state, value);
    for (int which = 0; which < VALUE_OPERANDS; which++)
        if (each->operands[which] != NO_VALUE)
            scope_index(state, each->operands[which]);
    return state->here.values[value] = scope_compute(state, each);
}
