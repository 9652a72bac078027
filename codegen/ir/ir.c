#include "codegen/ir/ir.h"

#include "codegen/math/math.h"
#include "codegen/names.h"

#include <string.h>

ir *ir_create(arena *scratch, const kernel *description)
{
    ir *made = ARENA_NEW(scratch, ir, 1);
    *made = (ir){.scratch = scratch,
                 .description = description,
                 .routines = ARENA_NEW(scratch, ir_routines, 1)};
    return made;
}

ir *ir_create_routine(const ir *caller, const char *name, int lanes)
{
    ir *made = ARENA_NEW(caller->scratch, ir, 1);
    *made = (ir){.scratch = caller->scratch,
                 .description = caller->description,
                 .routines = caller->routines,
                 .name = name,
                 .lanes = lanes};
    return made;
}

ir_value ir_argument(ir *routine, int type)
{
    const int position = routine->arity++;
    return ir_add(routine, (ir_instruction){.opcode = IR_ARGUMENT,
                                            .type = (uint8_t)type,
                                            .lanes = (uint8_t)routine->lanes,
                                            .operands = {NO_VALUE, NO_VALUE, NO_VALUE},
                                            .detail = (uint64_t)position,
                                            .name = position == 0   ? "x"
                                                    : position == 1 ? "y"
                                                                    : "z"});
}

void ir_return(ir *routine, ir_value result)
{
    ir_simple(routine, IR_RETURN, ir_type(routine, result), result, NO_VALUE);
}

int ir_widest(const ir *function, const ir_value *operands)
{
    int widest = 1;
    for (int which = 0; which < 3; which++)
        if (operands[which] != NO_VALUE && ir_at(function, operands[which])->lanes > widest)
            widest = ir_at(function, operands[which])->lanes;
    return widest;
}

static bool is_same(const ir_instruction *first, const ir_instruction *second)
{
    return first->opcode == second->opcode && first->detail == second->detail &&
           first->operation == second->operation && first->type == second->type &&
           first->lanes == second->lanes &&
           memcmp(first->operands, second->operands, sizeof first->operands) == 0;
}

ir_value ir_add(ir *function, ir_instruction instruction)
{
    if (instruction.lanes == 0)
        instruction.lanes = (uint8_t)ir_widest(function, instruction.operands);
    if (instruction.opcode >= IR_LOAD)
        return LIST_PUSH(function->scratch, function->code, instruction);

    for (int32_t at = function->visible.count - 1; at >= 0; at--) {
        const ir_value known = function->visible.items[at];
        if (known != NO_VALUE && is_same(ir_at(function, known), &instruction))
            return known;
    }
    const ir_value fresh = LIST_PUSH(function->scratch, function->code, instruction);
    LIST_PUSH(function->scratch, function->visible, fresh);
    return fresh;
}

ir_value ir_simple(ir *function, ir_opcode opcode, int type, ir_value first, ir_value second)
{
    return ir_add(function, (ir_instruction){.opcode = (uint8_t)opcode,
                                             .type = (uint8_t)type,
                                             .operands = {first, second, NO_VALUE}});
}

static ir_value add_leaf(ir *function, ir_opcode opcode, int type, uint64_t detail)
{
    return ir_add(function, (ir_instruction){.opcode = (uint8_t)opcode,
                                             .type = (uint8_t)type,
                                             .operands = {NO_VALUE, NO_VALUE, NO_VALUE},
                                             .detail = detail});
}

ir_value ir_bits(ir *function, int type, uint64_t bits)
{
    return add_leaf(function, IR_CONSTANT, type, bits);
}

ir_value ir_index(ir *function, int64_t value)
{
    return ir_bits(function, TYPE_INDEX, (uint64_t)value);
}

ir_value ir_number(ir *function, int type, double value)
{
    if (type == TYPE_INDEX)
        return ir_index(function, (int64_t)value);
    const scalar converted = scalar_cast(WF_F64, (wf_dtype)type, (scalar){.real = value});
    return ir_bits(function, type, scalar_encode((wf_dtype)type, converted));
}

ir_value ir_builtin_value(ir *function, ir_builtin which, const char *name)
{
    return ir_name(function, name, add_leaf(function, IR_BUILTIN, TYPE_INDEX, which));
}

static bool is_index_constant(const ir *function, ir_value value, int64_t wanted)
{
    const ir_instruction *found = ir_at(function, value);
    return found->opcode == IR_CONSTANT && found->type == TYPE_INDEX &&
           found->detail == (uint64_t)wanted;
}

/* Spares the reader index arithmetic that does nothing; NO_VALUE if it does something. */
static ir_value simplify_index(ir *function, operation which, ir_value first, ir_value second)
{
    const int64_t neutral = which == OP_MULTIPLY || which == OP_DIVIDE;
    if (which != OP_ADD && which != OP_SUBTRACT && !neutral)
        return NO_VALUE;
    if (is_index_constant(function, second, neutral))
        return first;
    if ((which == OP_ADD || which == OP_MULTIPLY) && is_index_constant(function, first, neutral))
        return second;
    const ir_instruction left = *ir_at(function, first), right = *ir_at(function, second);
    if (left.type != TYPE_INDEX || left.opcode != IR_CONSTANT || right.opcode != IR_CONSTANT)
        return NO_VALUE;
    const scalar pair[] = {{.natural = left.detail}, {.natural = right.detail}};
    const operation on_host = which == OP_DIVIDE ? OP_FLOOR_DIVIDE : which;
    return ir_index(function, operation_evaluate(on_host, WF_I64, pair).integer);
}

ir_value ir_apply(ir *function, operation which, ir_value first, ir_value second, ir_value third)
{
    const ir_value simpler = simplify_index(function, which, first, second);
    if (simpler != NO_VALUE)
        return simpler;
    if (math_is_own(function, which, ir_type(function, first)))
        return math_call(function, which, (const ir_value[]){first, second, third});
    const int type = operation_gives_bool(which)
                         ? WF_BOOL
                         : ir_type(function, which == OP_WHERE ? second : first);
    return ir_add(function, (ir_instruction){.opcode = IR_OPERATION,
                                             .operation = (uint8_t)which,
                                             .type = (uint8_t)type,
                                             .operands = {first, second, third}});
}

ir_value ir_unary(ir *function, operation which, ir_value operand)
{
    return ir_apply(function, which, operand, NO_VALUE, NO_VALUE);
}

ir_value ir_binary(ir *function, operation which, ir_value first, ir_value second)
{
    return ir_apply(function, which, first, second, NO_VALUE);
}

ir_value ir_with_number(ir *function, operation which, ir_value first, double second)
{
    return ir_binary(function, which, first, ir_number(function, ir_type(function, first), second));
}

ir_value ir_select(ir *function, ir_value condition, ir_value if_true, ir_value if_false)
{
    return ir_apply(function, OP_WHERE, condition, if_true, if_false);
}

ir_value ir_modulo(ir *function, ir_value dividend, ir_value divisor)
{
    if (is_index_constant(function, divisor, 1))
        return ir_index(function, 0);
    return ir_simple(function, IR_MODULO, ir_type(function, dividend), dividend, divisor);
}

ir_value ir_divide_up(ir *function, ir_value dividend, ir_value divisor)
{
    const ir_value padded =
        ir_binary(function, OP_ADD, dividend, ir_with_number(function, OP_SUBTRACT, divisor, 1));
    return ir_binary(function, OP_DIVIDE, padded, divisor);
}

ir_value ir_take_digit(ir *function, ir_value *number, ir_value radix)
{
    const ir_value digit = ir_modulo(function, *number, radix);
    *number = ir_binary(function, OP_DIVIDE, *number, radix);
    return digit;
}

ir_value ir_convert(ir *function, int type, ir_value operand)
{
    if (ir_type(function, operand) == type)
        return operand;
    return ir_simple(function, IR_CONVERT, type, operand, NO_VALUE);
}

ir_value ir_extract(ir *function, ir_value whole, int first, int lanes)
{
    if (ir_at(function, whole)->lanes == 1)
        return whole;
    return ir_add(function, (ir_instruction){.opcode = IR_EXTRACT,
                                             .type = (uint8_t)ir_type(function, whole),
                                             .lanes = (uint8_t)lanes,
                                             .operands = {whole, NO_VALUE, NO_VALUE},
                                             .detail = (uint64_t)first});
}

ir_value ir_any(ir *function, ir_value condition)
{
    if (ir_at(function, condition)->lanes == 1)
        return condition;
    return ir_add(function, (ir_instruction){.opcode = IR_ANY,
                                             .type = WF_BOOL,
                                             .lanes = 1,
                                             .operands = {condition, NO_VALUE, NO_VALUE}});
}

ir_value ir_name(ir *function, const char *name, ir_value value)
{
    if (!ir_at(function, value)->name)
        ir_at(function, value)->name = name;
    return value;
}

ir_value ir_variable(ir *function, const char *name, int lanes, ir_value initial)
{
    return ir_add(function, (ir_instruction){.opcode = IR_VARIABLE,
                                             .type = (uint8_t)ir_type(function, initial),
                                             .lanes = (uint8_t)lanes,
                                             .operands = {initial, NO_VALUE, NO_VALUE},
                                             .name = name});
}

ir_value ir_get(ir *function, ir_value variable)
{
    return ir_simple(function, IR_GET, ir_type(function, variable), variable, NO_VALUE);
}

void ir_set(ir *function, ir_value variable, ir_value value)
{
    ir_simple(function, IR_SET, ir_type(function, variable), variable, value);
}

static void begin_block(ir *function)
{
    LIST_PUSH(function->scratch, function->visible, NO_VALUE);
}

static void end_block(ir *function, ir_opcode opcode)
{
    while (function->visible.items[--function->visible.count] != NO_VALUE)
        continue;
    ir_simple(function, opcode, WF_BOOL, NO_VALUE, NO_VALUE);
}

ir_value ir_loop(ir *function, const char *name, ir_value begin, ir_value end, ir_value step)
{
    begin_block(function);
    return ir_add(function, (ir_instruction){.opcode = IR_LOOP,
                                             .type = TYPE_INDEX,
                                             .operands = {begin, end, step},
                                             .name = name});
}

void ir_if(ir *function, ir_value condition)
{
    begin_block(function);
    ir_simple(function, IR_IF, WF_BOOL, condition, NO_VALUE);
}

void ir_else(ir *function)
{
    end_block(function, IR_ELSE);
    begin_block(function);
}

void ir_end(ir *function)
{
    end_block(function, IR_END);
}

/* Recurses as deep as routines call each other. */
void ir_finish(ir *function)
{
    function->is_used = true;
    for (ir_value value = function->code.count - 1; value >= 0; value--) {
        ir_instruction *each = ir_at(function, value);
        each->uses += each->opcode >= IR_STORE;
        for (int which = 0; which < 3 && each->uses > 0; which++)
            if (each->operands[which] != NO_VALUE)
                ir_at(function, each->operands[which])->uses++;
        if (each->opcode == IR_CALL && each->uses > 0 &&
            !function->routines->items[each->detail]->is_used)
            ir_finish(function->routines->items[each->detail]);
    }
}

const char **ir_unique_names(const ir *function, const bool *wants_name)
{
    const char **names = ARENA_NEW(function->scratch, const char *, function->code.count);
    int32_t temporaries = 0;
    for (ir_value value = 0; value < function->code.count; value++) {
        const ir_instruction *each = ir_at(function, value);
        if (each->opcode == IR_PARAMETER) {
            names[value] =
                name_parameter(function->scratch, function->description, (int32_t)each->detail);
        } else if (each->opcode == IR_ARGUMENT) {
            names[value] = each->name;
        } else if (wants_name[value] && !each->name) {
            names[value] = arena_print(function->scratch, "t%d", temporaries++);
        } else if (wants_name[value]) {
            int32_t earlier = 0;
            for (ir_value other = 0; other < value; other++)
                earlier += wants_name[other] && ir_at(function, other)->name &&
                           strcmp(ir_at(function, other)->name, each->name) == 0;
            names[value] = earlier
                               ? arena_print(function->scratch, "%s_%d", each->name, earlier + 1)
                               : each->name;
        }
    }
    return names;
}
