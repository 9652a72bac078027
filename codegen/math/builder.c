#include "codegen/math/builder.h"

#include <inttypes.h>
#include <string.h>

static const char *const element_names[] = {"i1", "i32", "i64", "float", "double"};

static void write_type(const builder *code, lane_type type)
{
    if (code->lanes == 1)
        text_append(code->out, element_names[type]);
    else
        text_print(code->out, "<%d x %s>", code->lanes, element_names[type]);
}

/* LLVM spells a constant of either float type as the bits of a double. */
static void write_number(text *out, term value)
{
    if (value.type < LANE_F32) {
        text_print(out, "%" PRId64, (int64_t)value.constant);
        return;
    }
    const double rounded = value.type == LANE_F32 ? (float)value.constant : value.constant;
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    text_print(out, "0x%016" PRIX64, bits);
}

static void write_value(const builder *code, term value)
{
    if (!value.is_constant) {
        text_print(code->out, "%%v%d", value.number);
    } else if (code->lanes == 1) {
        write_number(code->out, value);
    } else {
        /* A splat, in the one short form that every version of LLVM reads. */
        const char *element = element_names[value.type];
        text_print(code->out, "shufflevector (<1 x %s> <%s ", element, element);
        write_number(code->out, value);
        text_print(code->out, ">, <1 x %s> poison, <%d x i32> zeroinitializer)", element,
                   code->lanes);
    }
}

static void write_operands(const builder *code, const term *operands, int count)
{
    for (int i = 0; i < count; i++) {
        text_append(code->out, i ? ", " : "");
        write_type(code, operands[i].type);
        text_append(code->out, " ");
        write_value(code, operands[i]);
    }
}

static term begin_instruction(builder *code, lane_type type, const char *instruction)
{
    text_print(code->out, "\n  %%v%d = %s ", code->values, instruction);
    return (term){.type = type, .number = code->values++};
}

term term_constant(term like, double value)
{
    return (term){.type = like.type, .is_constant = true, .constant = value};
}

term term_binary(builder *code, const char *instruction, term left, term right)
{
    const term result =
        begin_instruction(code, strstr(instruction, "cmp") ? LANE_BOOL : left.type, instruction);
    write_operands(code, &left, 1);
    text_append(code->out, ", ");
    write_value(code, right);
    return result;
}

term term_with(builder *code, const char *instruction, term left, double right)
{
    return term_binary(code, instruction, left, term_constant(left, right));
}

term term_cast(builder *code, const char *instruction, term value, lane_type type)
{
    const term result = begin_instruction(code, type, instruction);
    write_operands(code, &value, 1);
    text_append(code->out, " to ");
    write_type(code, type);
    return result;
}

term term_select(builder *code, term condition, term chosen, term otherwise)
{
    const term result = begin_instruction(code, chosen.type, "select");
    write_operands(code, (const term[]){condition, chosen, otherwise}, 3);
    return result;
}

static void write_fma(const builder *code, lane_type type, const term *operands)
{
    write_type(code, type);
    text_append(code->out, " @llvm.fmuladd.");
    if (code->lanes > 1)
        text_print(code->out, "v%d", code->lanes);
    text_append(code->out, type == LANE_F32 ? "f32(" : "f64(");
    write_operands(code, operands, 3);
    text_append(code->out, ")");
}

term term_fma(builder *code, term left, term right, term addend)
{
    const term result = begin_instruction(code, left.type, "call");
    write_fma(code, left.type, (const term[]){left, right, addend});
    return result;
}

void term_declare_fma(builder *code)
{
    for (lane_type type = LANE_F32; type <= LANE_F64; type++) {
        text_append(code->out, "declare ");
        write_fma(code, type,
                  (const term[]){
                      {.type = type}, {.type = type, .number = 1}, {.type = type, .number = 2}});
        text_append(code->out, "\n");
    }
}

static const term function_arguments[] = {{.type = LANE_F32}, {.type = LANE_F32, .number = 1}};

static void write_signature(const builder *code, const char *symbol, int arity)
{
    write_type(code, LANE_F32);
    text_print(code->out, " @%s(", symbol);
    write_operands(code, function_arguments, arity);
    text_append(code->out, ")");
}

void term_begin_function(builder *code, const char *symbol, int arity, term *arguments)
{
    memcpy(arguments, function_arguments, (size_t)arity * sizeof *arguments);
    code->values = arity;
    text_append(code->out, "\ndefine internal ");
    write_signature(code, symbol, arity);
    text_append(code->out, " #0 {\nentry:");
}

void term_return(builder *code, term result)
{
    text_append(code->out, "\n  ret ");
    write_operands(code, &result, 1);
    text_append(code->out, "\n}\n");
}

term term_unless(builder *code, term usual, term rare, const char *symbol, int arity)
{
    text_append(code->out, "\n  %mask = bitcast ");
    write_operands(code, &rare, 1);
    text_print(code->out,
               " to i%d\n  %%any = icmp ne i%d %%mask, 0\n"
               "  br i1 %%any, label %%rare, label %%done, !prof !{!\"branch_weights\", i32 1, "
               "i32 10000}\nrare:",
               code->lanes, code->lanes);
    const term careful = begin_instruction(code, LANE_F32, "call");
    write_signature(code, symbol, arity);
    const term mixed = term_select(code, rare, careful, usual);
    text_append(code->out, "\n  br label %done\ndone:");
    const term result = begin_instruction(code, LANE_F32, "phi");
    write_type(code, LANE_F32);
    text_print(code->out, " [%%v%d, %%entry], [%%v%d, %%rare]", usual.number, mixed.number);
    return result;
}
