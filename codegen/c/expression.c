/* The loop IR's values as C expressions. Integer arithmetic goes through unsigned types, so that
 * it wraps. Recursion is bounded by how deeply emit.c lets expressions nest. */
#include "codegen/c/glsl.h"
#include "codegen/c/printer.h"
#include "codegen/names.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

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
    definitions_add(
        printer->scratch, &printer->helpers,
        c_is_glsl(printer->function)
            ? arena_print(printer->scratch, "struct %s { %s; };\n", name,
                          glsl_lanes(printer, element, lanes))
            : arena_print(printer->scratch,
                          "typedef struct __attribute__((aligned(%d))) { %s at[%d]; } %s;\n",
                          bytes < 16 ? bytes : 16, c_type(printer, type), lanes, name));
    return name;
}

static phrase cast(const c_printer *printer, int type, phrase operand)
{
    if (c_is_glsl(printer->function))
        return phrase_call(printer->scratch, c_type(printer, type), 1, &operand);
    return phrase_prefix(printer->scratch,
                         arena_print(printer->scratch, "(%s)", c_type(printer, type)), operand);
}

static bool hides_zeros(const c_printer *printer)
{
    const uint32_t features = printer->function->description->device.features;
    return (features & (TARGET_FOLDS_ZEROS | TARGET_FAST_MATH)) == TARGET_FOLDS_ZEROS;
}

phrase c_constant(const c_printer *printer, int of_type, uint64_t bits)
{
    arena *scratch = printer->scratch;
    const bool is_short = (int64_t)bits == (int32_t)bits;
    const wf_dtype type = of_type != TYPE_INDEX ? (wf_dtype)of_type : is_short ? WF_I32 : WF_I64;
    const scalar value = scalar_decode(type, bits);
    const char *length = dtype_bytes(type) == 8 ? printer->dialect->long_suffix : "";
    if (type == WF_BOOL)
        return phrase_atom(value.natural ? "true" : "false");
    const bool is_glsl = c_is_glsl(printer->function);
    if (dtype_is_float(type) && value.real == 0 && hides_zeros(printer))
        return phrase_atom(arena_print(scratch, "%s(hidden_zero | 0x%" PRIx64 "U%s)",
                                       printer->dialect->bitcasts[type], bits, length));
    /* These may be the bits of a 16-bit float's zeros. */
    if (type == WF_U16 && (bits & INT16_MAX) == 0 && hides_zeros(printer))
        return phrase_atom(arena_print(scratch, "uint16_t(hidden_zero | 0x%" PRIx64 "U)", bits));
    /* glslang may read a subnormal's digits as 0. */
    if (is_glsl && dtype_is_float(type) && value.real != 0 &&
        fabs(value.real) < (type == WF_F32 ? FLT_MIN : DBL_MIN))
        return phrase_atom(arena_print(scratch, "%s(0x%" PRIx64 "U%s)",
                                       printer->dialect->bitcasts[type], bits, length));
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
        return phrase_atom(arena_print(scratch, "%s%s", digits,
                                       type == WF_F32 ? "f"
                                       : is_glsl      ? "lf"
                                                      : ""));
    if (is_glsl && dtype_bytes(type) < 4)
        return cast(printer, type, phrase_atom(digits));
    return phrase_atom(arena_print(scratch, "%s%s%s", digits,
                                   type == WF_U32 || type == WF_U64 ? "U" : "", length));
}

/* Integers wrap and keep their types. Bools have no order, and % takes no negative operand. */
static phrase glsl_infix(c_printer *printer, const ir_instruction *each, const char *symbol,
                         phrase *x)
{
    arena *scratch = printer->scratch;
    if (ir_type(printer->function, each->operands[0]) == WF_BOOL && strchr("<>", symbol[0]))
        for (int which = 0; which < 2; which++)
            x[which] = cast(printer, WF_U32, x[which]);
    if (each->opcode != IR_MODULO || !dtype_is_signed(each->type))
        return phrase_infix(scratch, x[0], symbol, x[1]);
    const char *type = c_type(printer, each->type);
    const char *name = arena_print(scratch, "modulo_%s", dtype_short_name((wf_dtype)each->type));
    definitions_add(scratch, &printer->helpers,
                    arena_print(scratch, "%s %s(%s x, %s y)\n{\n    return x - x / y * y;\n}\n",
                                type, name, type, type));
    return phrase_call(scratch, name, 2, x);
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
    if (c_is_glsl(printer->function))
        return glsl_infix(printer, each, symbol, x);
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

/* Where a Vulkan device rounds float32 loosely. */
static phrase exact_phrase(c_printer *printer, const ir_instruction *each, phrase *x)
{
    const uint32_t features = printer->function->description->device.features;
    if (each->type != WF_F32 || ir_is_relaxed(printer->function))
        return operation_phrase(printer, each, x);
    if (each->operation == OP_SQRT && (features & TARGET_CORRECTED_ROOT)) {
        definitions_add(printer->scratch, &printer->helpers, GLSL_ROOT);
        return phrase_call(printer->scratch, "root_f32", 1, x);
    }
    if (each->operation != OP_DIVIDE || !(features & TARGET_WIDENED_DIVISION))
        return operation_phrase(printer, each, x);
    /* float64 has digits enough that its quotient rounds correctly to float32. */
    for (int which = 0; which < 2; which++)
        x[which] = cast(printer, WF_F64, x[which]);
    return cast(printer, WF_F32, operation_phrase(printer, each, x));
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
        description->threads.sharing * description->threads.stride <= description->device.warp_size)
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
    if (c_is_glsl(printer->function))
        return glsl_memory(printer, access, lane);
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

static phrase convert(c_printer *printer, const ir_instruction *each, phrase *x)
{
    arena *scratch = printer->scratch;
    const ir *function = printer->function;
    const wf_dtype from = ir_machine_type(function, ir_type(function, each->operands[0]));
    /* The integer may be a 0 that the driver can see, once it has unrolled a loop. */
    if (dtype_is_float(each->type) && !dtype_is_float(from) && hides_zeros(printer))
        x[0] = phrase_infix(scratch, x[0], from == WF_BOOL ? "!=" : "|",
                            cast(printer, from, phrase_atom("hidden_zero")));
    if (!c_is_glsl(function) || from != WF_I32 || ir_machine_type(function, each->type) != WF_I64)
        return cast(printer, each->type, x[0]);
    definitions_add(scratch, &printer->helpers, GLSL_WIDEN);
    return phrase_call(scratch, "widen", 1, x);
}

static phrase apply(c_printer *printer, const ir_instruction *each, phrase *x)
{
    switch (each->opcode) {
    case IR_OPERATION:
        return exact_phrase(printer, each, x);
    case IR_CALL: {
        const ir *routine = printer->function->routines->items[each->detail];
        return phrase_call(printer->scratch, routine->name, routine->arity, x);
    }
    case IR_LOOKUP:
        if (c_is_glsl(printer->function))
            return phrase_call(printer->scratch,
                               arena_print(printer->scratch, "%s_table", printer->function->name),
                               1, x);
        return phrase_atom(arena_print(printer->scratch, "table[%s]", x[0].words));
    case IR_MODULO:
        return infix(printer, each, "%", x);
    case IR_CONVERT:
        return convert(printer, each, x);
    case IR_BITCAST:
        return phrase_call(printer->scratch, printer->dialect->bitcasts[each->type], 1, x);
    case IR_SHUFFLE:
        return c_is_glsl(printer->function)
                   ? glsl_shuffle(printer, ir_machine_type(printer->function, each->type), x)
                   : shuffle(printer, each, x);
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

/* GLSL gives these as uint: the numbers of the block and the thread, and narrow parameters. */
static phrase given(const c_printer *printer, ir_value value)
{
    const ir_instruction *each = ir_at(printer->function, value);
    const bool is_builtin = each->opcode == IR_BUILTIN;
    const phrase name = phrase_atom(!is_builtin                ? printer->names[value]
                                    : each->detail == IR_BLOCK ? printer->dialect->block
                                                               : printer->dialect->thread);
    const bool is_narrow = each->type != TYPE_INDEX && dtype_bytes(each->type) < 4;
    return c_is_glsl(printer->function) && (is_builtin || is_narrow)
               ? cast(printer, each->type, name)
               : name;
}

phrase c_compute(c_printer *printer, ir_value value, const char *lane)
{
    const ir_instruction *each = ir_at(printer->function, value);
    switch (each->opcode) {
    case IR_CONSTANT:
        return c_constant(printer, each->type, each->detail);
    case IR_PARAMETER:
    case IR_ARGUMENT:
    case IR_BUILTIN:
        return given(printer, value);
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
