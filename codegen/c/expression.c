/* The loop IR's values as C expressions. Integer arithmetic goes through unsigned types, so that
 * it wraps. Recursion is bounded by how deeply emit.c lets expressions nest. */
#include "codegen/c/printer.h"
#include "codegen/names.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { WARP = 32 };

const char *c_type(const c_printer *printer, int type)
{
    return printer->dialect->types[ir_machine_type(printer->function, type)];
}

const char *c_whole_type(c_printer *printer, int type, int lanes)
{
    if (lanes == 1)
        return c_type(printer, type);
    const wf_dtype element = ir_machine_type(printer->function, type);
    const int bytes = lanes * dtype_bytes(element);
    const char *name = arena_print(printer->scratch, "%sx%d", dtype_short_name(element), lanes);
    definitions_add(printer->scratch, &printer->helpers,
                    arena_print(printer->scratch,
                                "typedef struct __attribute__((aligned(%d))) { %s at[%d]; } %s;\n",
                                bytes < 16 ? bytes : 16, c_type(printer, type), lanes, name));
    return name;
}

static phrase cast(const c_printer *printer, int type, phrase operand)
{
    return phrase_prefix(printer->scratch,
                         arena_print(printer->scratch, "(%s)", c_type(printer, type)), operand);
}

phrase c_constant(const c_printer *printer, int of_type, uint64_t bits)
{
    arena *scratch = printer->scratch;
    const wf_dtype type = of_type == TYPE_INDEX ? WF_I32 : (wf_dtype)of_type;
    const scalar value = scalar_decode(type, bits);
    const char *length = dtype_bytes(type) == 8 ? printer->dialect->long_suffix : "";
    if (type == WF_BOOL)
        return phrase_atom(value.natural ? "true" : "false");
    if (dtype_is_float(type) && !isfinite(value.real))
        return phrase_atom(arena_print(scratch, "%s(0x%" PRIx64 "U%s) /* %s */",
                                       printer->dialect->bitcasts[type], bits, length,
                                       isnan(value.real) ? "NaN"
                                       : value.real > 0  ? "inf"
                                                         : "-inf"));
    /* The lowest integer has no literal of its own type. */
    if (dtype_is_signed(type) && dtype_bytes(type) >= 4 && value.integer == dtype_lowest(type))
        return phrase_atom(arena_print(scratch, "(%" PRId64 "%s - 1)", value.integer + 1, length));
    char digits[SCALAR_TEXT_BYTES];
    scalar_format(type, value, digits);
    if (dtype_is_float(type))
        return phrase_atom(arena_print(scratch, "%s%s", digits, type == WF_F32 ? "f" : ""));
    return phrase_atom(arena_print(scratch, "%s%s%s", digits,
                                   type == WF_U32 || type == WF_U64 ? "U" : "", length));
}

static phrase infix(c_printer *printer, const ir_instruction *each, const char *symbol, phrase *x)
{
    arena *scratch = printer->scratch;
    if (each->type == WF_BOOL && operation_table[each->operation].rule == RULE_BITS) {
        if (each->operation == OP_BITWISE_XOR && strcmp(x[1].words, "true") == 0)
            return phrase_prefix(scratch, "!", x[0]);
        symbol = each->operation == OP_BITWISE_AND  ? "&&"
                 : each->operation == OP_BITWISE_OR ? "||"
                                                    : "!=";
    }
    if (!dtype_is_integer(each->type) || each->type == WF_U32 || each->type == WF_U64)
        return phrase_infix(scratch, x[0], symbol, x[1]);
    const bool can_overflow =
        each->opcode == IR_OPERATION &&
        (each->operation <= OP_MULTIPLY || each->operation == OP_BITWISE_LEFT_SHIFT);
    if (can_overflow)
        x[0] = cast(printer, dtype_bytes(each->type) == 8 ? WF_U64 : WF_U32, x[0]);
    const phrase result = phrase_infix(scratch, x[0], symbol, x[1]);
    return can_overflow || dtype_bytes(each->type) < 4 ? cast(printer, each->type, result) : result;
}

static phrase operation_phrase(c_printer *printer, const ir_instruction *each, phrase *x)
{
    arena *scratch = printer->scratch;
    const operation_row *row = &operation_table[each->operation];
    if (row->form == FORM_INFIX)
        return infix(printer, each, row->c, x);
    if (row->form == FORM_PREFIX)
        return phrase_prefix(scratch, row->c, x[0]);
    if (row->form != FORM_SELECTION)
        return phrase_call(
            scratch,
            arena_print(scratch, "%s%s", row->c,
                        each->type == WF_F32 ? printer->dialect->float32_suffix : ""),
            row->arity, x);
    for (int which = 0; which < 3; which++)
        x[which].words = phrase_operand(scratch, x[which], BINDS_AS_COMPARISON);
    return (phrase){arena_print(scratch, "%s ? %s : %s", x[0].words, x[1].words, x[2].words),
                    BINDS_LOOSELY};
}

static const char *fill_template(const c_printer *printer, const char *template, const char *type)
{
    const char *filled = "";
    for (const char *mark; (mark = strchr(template, '$')); template = mark + 1)
        filled = arena_print(printer->scratch, "%s%.*s%s", filled, (int)(mark - template), template,
                             type);
    return arena_print(printer->scratch, "%s%s", filled, template);
}

static phrase shuffle(c_printer *printer, const ir_instruction *each, phrase *x)
{
    arena *scratch = printer->scratch;
    const kernel *description = printer->function->description;
    const c_dialect *dialect = printer->dialect;
    if (dialect->shuffle_in_warp &&
        description->threads.sharing * description->threads.stride <= WARP)
        return phrase_call(scratch, dialect->shuffle_in_warp, 3,
                           (const phrase[]){phrase_atom("0xffffffff"), x[0], x[1]});
    const char *type = c_type(printer, each->type), *brief = dtype_short_name((wf_dtype)each->type);
    const char *name = arena_print(scratch, "shuffle_%s", brief);
    x[2] = phrase_atom(arena_print(scratch, "mailboxes_%s", brief));
    definitions_add(
        scratch, &printer->helpers,
        arena_print(
            scratch,
            "// The value of the thread whose number differs in the bit `distance`.\n%s%s %s%s",
            dialect->function, type, name, fill_template(printer, dialect->shuffle, type)));
    definitions_add(scratch, &printer->shared_arrays,
                    arena_print(scratch, "%s%s %s[%d];", dialect->shared, type, x[2].words,
                                description->device.block_size));
    return phrase_call(scratch, name, 3, x);
}

const char *c_memory(c_printer *printer, const ir_instruction *access, const char *lane)
{
    const char *buffer =
        name_parameter(printer->scratch, printer->function->description, (int32_t)access->detail);
    const char *element = arena_print(printer->scratch, "%s[%s]", buffer,
                                      c_use(printer, access->operands[0], lane).words);
    if (!c_is_whole_access(printer->function, access))
        return element;
    return arena_print(printer->scratch, "*(%s%s%s *)&%s", printer->dialect->global,
                       access->opcode == IR_LOAD ? "const " : "",
                       c_whole_type(printer, access->type, access->lanes), element);
}

static phrase apply(c_printer *printer, const ir_instruction *each, phrase *x)
{
    switch (each->opcode) {
    case IR_OPERATION:
        return operation_phrase(printer, each, x);
    case IR_CALL: {
        const ir *routine = printer->function->routines->items[each->detail];
        return phrase_call(printer->scratch, routine->name, routine->arity, x);
    }
    case IR_LOOKUP:
        return phrase_atom(arena_print(printer->scratch, "table[%s]", x[0].words));
    case IR_MODULO:
        return infix(printer, each, "%", x);
    case IR_CONVERT:
        return cast(printer, each->type, x[0]);
    case IR_BITCAST:
        return phrase_call(printer->scratch, printer->dialect->bitcasts[each->type], 1, x);
    case IR_SHUFFLE:
        return shuffle(printer, each, x);
    case IR_FROM_FLOAT16:
        definitions_add(printer->scratch, &printer->helpers, printer->dialect->from_float16);
        return phrase_call(printer->scratch, "from_float16", 1, x);
    case IR_TO_FLOAT16:
        definitions_add(printer->scratch, &printer->helpers, printer->dialect->to_float16);
        return phrase_call(printer->scratch, "to_float16", 1, x);
    default:
        return x[0];
    }
}

phrase c_compute(c_printer *printer, ir_value value, const char *lane)
{
    const ir_instruction *each = ir_at(printer->function, value);
    switch (each->opcode) {
    case IR_CONSTANT:
        return c_constant(printer, each->type, each->detail);
    case IR_PARAMETER:
    case IR_ARGUMENT:
        return phrase_atom(printer->names[value]);
    case IR_BUILTIN:
        return phrase_atom(each->detail == IR_BLOCK ? printer->dialect->block
                                                    : printer->dialect->thread);
    case IR_LANE:
        return phrase_atom(lane);
    case IR_LOAD:
        return phrase_atom(c_memory(printer, each, lane));
    case IR_EXTRACT: {
        const int first = (int)each->detail;
        const char *shifted = each->lanes == 1 ? arena_print(printer->scratch, "%d", first)
                              : first == 0     ? lane
                                           : arena_print(printer->scratch, "%s + %d", lane, first);
        return c_use(printer, each->operands[0], shifted);
    }
    case IR_WEAVE: {
        const ir_weave weave = ir_weave_decode(each->detail);
        const char *element = arena_print(printer->scratch, "(%s + %d)", lane, weave.first);
        const char *taken = arena_print(printer->scratch, "%s / %d", element, weave.count);
        const char *other = c_use(printer, each->operands[0], lane).words;
        return (phrase){arena_print(printer->scratch, "%s %% %d == %d ? %s : %s", element,
                                    weave.count, weave.place,
                                    c_use(printer, each->operands[1], taken).words, other),
                        BINDS_LOOSELY};
    }
    case IR_SLIDE: {
        const int by = (int)each->detail;
        const char *below = arena_print(printer->scratch, "%s - %d", lane, by);
        const char *fill = c_use(printer, each->operands[1], lane).words;
        return (phrase){arena_print(printer->scratch, "%s < %d ? %s : %s", lane, by, fill,
                                    c_use(printer, each->operands[0], below).words),
                        BINDS_LOOSELY};
    }
    default: {
        phrase x[3] = {phrase_atom(""), phrase_atom(""), phrase_atom("")};
        for (int which = 0; which < 3 && each->operands[which] != NO_VALUE; which++)
            x[which] = c_use(printer, each->operands[which], lane);
        return apply(printer, each, x);
    }
    }
}

phrase c_use(c_printer *printer, ir_value value, const char *lane)
{
    const c_placement *placement = &printer->placements[value];
    if (!placement->is_statement)
        return c_compute(printer, value, lane);
    if (!placement->is_struct)
        return phrase_atom(printer->names[value]);
    return phrase_atom(arena_print(printer->scratch, "%s.at[%s]", printer->names[value], lane));
}
