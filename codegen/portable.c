#include "codegen/portable.h"

#include "codegen/ir/expand.h"

#include <math.h>

/* A routine, with room for the bits of its values. None calls itself. */
typedef struct frame {
    const ir *code;
    uint64_t *values;
    ir_value *partners; /* for what opens a block, or leaves one, its end; for an end, its start */
} frame;

struct portable_operation {
    operation which;
    wf_dtype type, result;
    frame own;       /* has no code where IEEE 754 defines the result */
    frame *routines; /* that it calls */
};

static frame make_frame(arena *scratch, const ir *code)
{
    const int32_t count = code->code.count;
    const frame made = {code, ARENA_NEW(scratch, uint64_t, count),
                        ARENA_NEW(scratch, ir_value, count)};
    ir_value *open = ARENA_NEW(scratch, ir_value, count + 1);
    for (ir_value value = 0; value < count; value++) {
        const ir_opcode opcode = ir_at(code, value)->opcode;
        if (opcode == IR_ELSE || opcode == IR_END || opcode == IR_BREAK_UNLESS)
            made.partners[value] = *open;
        if (opcode == IR_ELSE || opcode == IR_END)
            made.partners[*open--] = value;
        if (opcode == IR_LOOP || opcode == IR_IF || opcode == IR_ELSE)
            *++open = value;
    }
    return made;
}

const portable_operation *portable_prepare(arena *scratch, operation which, wf_dtype type,
                                           wf_dtype result)
{
    static const kernel description = {
        .index_bits = 32,
        .device = {.features = TARGET_FLOAT64 | TARGET_PORTABLE_MATH, .language = LANGUAGE_LLVM}};
    portable_operation *made = ARENA_NEW(scratch, portable_operation, 1);
    *made = (portable_operation){.which = which, .type = type, .result = result};
    const operation_row *row = &operation_table[which];
    if (!dtype_is_float(type) || (row->rule != RULE_FLOAT && which != OP_POW))
        return made;
    ir *code = ir_create_routine(ir_create(scratch, &description), row->name, 1);
    ir_value operands[] = {NO_VALUE, NO_VALUE, NO_VALUE};
    for (int at = 0; at < row->arity; at++)
        operands[at] = ir_argument(code, ir_register_type(type));
    ir_return(code, expand_operation(code, which, type, operands));
    ir_finish(code);
    made->own = make_frame(scratch, code);
    made->routines = ARENA_NEW(scratch, frame, code->routines->count);
    for (int32_t at = 0; at < code->routines->count; at++)
        made->routines[at] = make_frame(scratch, code->routines->items[at]);
    return made;
}

static uint64_t compute(const ir *code, const ir_instruction *each, const uint64_t *bits)
{
    if (each->opcode == IR_BITCAST)
        return bits[0];
    if (each->opcode == IR_LOOKUP)
        return code->table.items[bits[0]];
    if (each->opcode == IR_OPERATION && each->operation == OP_WHERE)
        return bits[bits[0] ? 1 : 2];
    const wf_dtype from = ir_machine_type(code, ir_type(code, each->operands[0]));
    const wf_dtype to = ir_machine_type(code, each->type);
    const scalar x[] = {scalar_decode(from, bits[0]), scalar_decode(from, bits[1]),
                        scalar_decode(from, bits[2])};
    return scalar_encode(to, each->opcode == IR_CONVERT
                                 ? scalar_cast(from, to, x[0])
                                 : operation_evaluate(each->operation, from, x));
}

/* Gives the instruction after which to go on. */
static ir_value steer(const frame *running, ir_value at, const uint64_t *x)
{
    const ir_value partner = running->partners[at];
    switch (ir_at(running->code, at)->opcode) {
    case IR_LOOP:
        running->values[at] = x[0];
        return x[0] < x[1] ? at : partner;
    case IR_IF:
        return x[0] ? at : partner;
    case IR_BREAK_UNLESS:
        return x[0] ? at : running->partners[partner];
    case IR_ELSE:
        return partner;
    default: {
        const ir_instruction *opener = ir_at(running->code, partner);
        if (opener->opcode != IR_LOOP)
            return at;
        running->values[partner] += running->values[opener->operands[2]];
        return running->values[partner] < running->values[opener->operands[1]] ? partner : at;
    }
    }
}

/* Recurses as deep as routines call each other. */
static uint64_t run(const frame *routines, const frame *running, const uint64_t *arguments)
{
    uint64_t *values = running->values;
    for (ir_value at = 0;; at++) {
        const ir_instruction *each = ir_at(running->code, at);
        if (each->uses == 0)
            continue;
        uint64_t x[3] = {0};
        for (int which = 0; which < 3 && each->operands[which] != NO_VALUE; which++)
            x[which] = values[each->operands[which]];
        switch (each->opcode) {
        case IR_RETURN:
            return x[0];
        case IR_CONSTANT:
        case IR_ARGUMENT:
            values[at] = each->opcode == IR_CONSTANT ? each->detail : arguments[each->detail];
            break;
        case IR_CALL:
            values[at] = run(routines, &routines[each->detail], x);
            break;
        case IR_VARIABLE:
        case IR_GET:
            values[at] = x[0];
            break;
        case IR_SET:
            values[each->operands[0]] = x[1];
            break;
        default:
            if (each->opcode >= IR_LOOP)
                at = steer(running, at, x);
            else
                values[at] = compute(running->code, each, x);
        }
    }
}

scalar portable_evaluate(const portable_operation *prepared, const scalar *operands)
{
    const wf_dtype type = prepared->type;
    scalar result;
    if (prepared->own.code) {
        uint64_t bits[3] = {0};
        for (int at = 0; at < prepared->own.code->arity; at++)
            bits[at] = scalar_encode(type, operands[at]);
        result = scalar_decode(type, run(prepared->routines, &prepared->own, bits));
    } else {
        result = prepared->which == OP_CAST ? scalar_cast(type, prepared->result, operands[0])
                                            : operation_evaluate(prepared->which, type, operands);
    }
    return expand_makes_canonical(prepared->which, prepared->result) && isnan(result.real)
               ? (scalar){.real = NAN}
               : result;
}
