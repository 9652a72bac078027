/* Computing a description's values, each in the outermost loop that it can be. */
#include "codegen/lower/lowering.h"
#include "codegen/names.h"

#include <stdlib.h>
#include <string.h>

static const kernel_value *value_at(const lowering *state, int32_t value)
{
    return &state->description->values[value];
}

static uint64_t loops_of_nest(const kernel_nest *nest)
{
    return ((UINT64_C(1) << nest->loop_count) - 1) << nest->first_loop;
}

/* A reduction leaves its own loops, and runs inside the last of its parent's. */
static uint64_t loops_outside(const lowering *state, const kernel_value *reduction, uint64_t loops)
{
    const kernel *description = state->description;
    const kernel_nest *nest = &description->nests[reduction->detail];
    const kernel_nest *parent = &description->nests[nest->parent];
    for (int loop = nest->first_loop; loop < nest->first_loop + nest->loop_count; loop++)
        loops |= state->facts[kernel_loops(description)[loop].extent].loops;
    if (parent->loop_count > 0)
        loops |= UINT64_C(1) << (parent->first_loop + parent->loop_count - 1);
    return loops & ~loops_of_nest(nest);
}

static int slope_of(const lowering *state, const kernel_value *index)
{
    if (index->kind == VALUE_LOOP)
        return 1;
    if (index->kind == VALUE_OPERATION && index->operation == OP_CAST)
        return SLOPE_ANY;
    const int first = state->facts[index->operands[0]].slope;
    const int second = state->facts[index->operands[1]].slope;
    if (first == SLOPE_ANY || second == SLOPE_ANY)
        return SLOPE_ANY;
    if (index->kind != VALUE_OPERATION)
        return index->kind == VALUE_QUOTIENT ? 0 : first;
    const kernel_value *factor = value_at(state, index->operands[1]);
    int64_t slope = first == 0 && second == 0 ? 0 : SLOPE_ANY;
    if (index->operation == OP_ADD || index->operation == OP_SUBTRACT)
        slope = index->operation == OP_ADD ? first + second : first - second;
    else if (index->operation == OP_MULTIPLY && factor->kind == VALUE_CONSTANT)
        slope = first * (int64_t)factor->detail;
    return llabs(slope) > KERNEL_PICKED_STRIDE ? SLOPE_ANY : (int)slope;
}

static void analyse_value(lowering *state, int32_t value)
{
    const kernel_value *each = value_at(state, value);
    value_facts found = {.loops = each->kind == VALUE_LOOP ? UINT64_C(1) << each->detail : 0};
    for (int which = 0; which < 3 && each->operands[which] != NO_VALUE; which++) {
        const value_facts *operand = &state->facts[each->operands[which]];
        found.loops |= operand->loops;
        found.stage = operand->stage > found.stage ? operand->stage : found.stage;
        found.late |= operand->late;
        found.seamed |= operand->seamed;
    }
    if (each->kind == VALUE_REDUCE) {
        found.loops = loops_outside(state, each, found.loops);
        found.stage++;
    }
    const bool varies = found.loops & state->vector_loops;
    if (varies && each->type == TYPE_INDEX) {
        found.slope = slope_of(state, each);
        found.seamed |= each->kind != VALUE_LOOP && each->kind != VALUE_OPERATION;
    } else {
        found.late = varies && (found.late || each->kind != VALUE_LOAD);
        found.seamed = false;
    }
    state->facts[value] = found;
}

void values_analyse(lowering *state)
{
    const kernel *description = state->description;
    for (int32_t nest = 0; nest < description->nest_count; nest++) {
        const kernel_nest *each = &description->nests[nest];
        if (each->lanes > 1)
            state->vector_loops |= UINT64_C(1) << (each->first_loop + each->loop_count - 1);
    }
    state->facts = ARENA_NEW(state->code->scratch, value_facts, description->value_count);
    /* Twice, since a loop's extent may come after a reduction over that loop. */
    for (int pass = 0; pass < 2; pass++)
        for (int32_t value = 0; value < description->value_count; value++)
            analyse_value(state, value);
}

position values_enter(lowering *state)
{
    const position outside = state->here;
    const int32_t count = state->description->value_count;
    state->here.values = memcpy(ARENA_NEW(state->code->scratch, ir_value, count), outside.values,
                                (size_t)count * sizeof(ir_value));
    return outside;
}

void values_bind(lowering *state, int32_t loop, ir_value variable)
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
    default: {
        const int last = operation_table[value->operation].arity - 1;
        const int type = value_at(state, value->operands[last])->type;
        return value->operation == OP_CAST ? expand_cast(code, type, value->type, x[0])
                                           : expand_operation(code, value->operation, type, x);
    }
    }
}

ir_value values_lane_numbers(lowering *state)
{
    return ir_add(state->code, (ir_instruction){.opcode = IR_LANE,
                                                .type = TYPE_INDEX,
                                                .lanes = (uint8_t)state->here.lanes,
                                                .operands = {NO_VALUE, NO_VALUE, NO_VALUE}});
}

/* Lanes past the end repeat the last live one, so that every address is valid. */
static ir_value live_lane_numbers(lowering *state)
{
    const ir_value lane = values_lane_numbers(state);
    if (state->here.live == NO_VALUE)
        return lane;
    return expand_pair(state->code, OP_MINIMUM, lane,
                       ir_with_number(state->code, OP_SUBTRACT, state->here.live, 1));
}

/* `known` holds each answer plus one. */
static ir_value spread(lowering *state, int32_t value, ir_value *known)
{
    const kernel_value *each = value_at(state, value);
    const value_facts *facts = &state->facts[value];
    if (each->type != TYPE_INDEX || !lowering_varies(state, value))
        return state->here.values[value];
    if (known[value])
        return known[value] - 1;
    ir_value result;
    if (facts->slope == 1 && !facts->seamed) {
        result = ir_binary(state->code, OP_ADD, state->here.values[value],
                           ir_with_number(state->code, OP_MULTIPLY, live_lane_numbers(state),
                                          state->here.spacing));
    } else {
        ir_value operands[3] = {NO_VALUE, NO_VALUE, NO_VALUE};
        for (int which = 0; which < 3 && each->operands[which] != NO_VALUE; which++)
            operands[which] = spread(state, each->operands[which], known);
        result = apply(state, each, operands);
    }
    known[value] = result + 1;
    return result;
}

ir_value values_all_lanes(lowering *state, int32_t value)
{
    if (value_at(state, value)->type != TYPE_INDEX)
        return state->here.values[value];
    return spread(state, value, ARENA_NEW(state->code->scratch, ir_value, value + 1));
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

static ir_value compute_value(lowering *state, const kernel_value *each)
{
    switch (each->kind) {
    case VALUE_CONSTANT:
        return ir_bits(state->code, ir_register_type(each->type), each->detail);
    case VALUE_PARAMETER:
        return parameter_value(state, each);
    case VALUE_LOOP:
        return state->here.variables[each->detail];
    case VALUE_REDUCE: {
        const ir_value stored = stack_access_tile_row(
            state, state->stack_arrays[each - state->description->values], NO_VALUE);
        return expand_cast(state->code, ir_type(state->code, stored), each->type, stored);
    }
    case VALUE_RECALL:
        return stack_recall(state, each);
    case VALUE_LOAD:
        return access_load(state, each);
    default: {
        ir_value operands[3] = {NO_VALUE, NO_VALUE, NO_VALUE};
        for (int which = 0; which < 3 && each->operands[which] != NO_VALUE; which++)
            operands[which] = each->type == TYPE_INDEX
                                  ? state->here.values[each->operands[which]]
                                  : values_all_lanes(state, each->operands[which]);
        return apply(state, each, operands);
    }
    }
}

/* Marks what the goals still need and the open loops allow, and returns the last stage. */
static int32_t find_due(const lowering *state, const int32_t *goals, int32_t count, bool *due)
{
    int32_t last_stage = 0;
    for (int32_t at = 0; at < count; at++)
        due[goals[at]] = true;
    for (int32_t value = state->description->value_count - 1; value >= 0; value--) {
        const kernel_value *each = value_at(state, value);
        due[value] &= state->here.values[value] == NO_VALUE;
        for (int which = 0; due[value] && !lowering_is_across(state, each) && which < 3 &&
                            each->operands[which] != NO_VALUE;
             which++)
            due[each->operands[which]] = true;
        due[value] &= (state->facts[value].loops & ~state->here.open) == 0;
        if (due[value] && state->facts[value].stage > last_stage)
            last_stage = state->facts[value].stage;
    }
    return last_stage;
}

void values_compute(lowering *state, const int32_t *goals, int32_t count)
{
    const int32_t value_count = state->description->value_count;
    bool *due = ARENA_NEW(state->code->scratch, bool, value_count);
    const int32_t last_stage = find_due(state, goals, count, due);
    /* A GPU thread issues all its loads before it needs the first. */
    const bool loads_first = target_is_gpu(&state->description->device);
    for (int32_t stage = 0; stage <= last_stage; stage++) {
        reduce_stage(state, due, stage);
        for (int pass = loads_first ? 0 : 1; pass < 2; pass++) {
            for (int32_t value = 0; value < value_count; value++) {
                const value_facts *facts = &state->facts[value];
                if (!due[value] || facts->stage != stage || (pass == 0 && facts->late) ||
                    state->here.values[value] != NO_VALUE)
                    continue;
                const ir_value computed = compute_value(state, value_at(state, value));
                state->here.values[value] = computed;
                if (value_at(state, value)->flags & VALUE_HELD)
                    stack_hold(state, value);
            }
        }
    }
}

ir_value values_compute_one(lowering *state, int32_t value)
{
    values_compute(state, &value, 1);
    return state->here.values[value];
}
