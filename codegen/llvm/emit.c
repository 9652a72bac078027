/* Prints the loop IR as LLVM IR, with explicit vectors. Variables are stack slots, which LLVM
 * turns into registers. */
#include "codegen/emit.h"
#include "codegen/llvm/printer.h"
#include "codegen/names.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const ir_instruction *at(const llvm_printer *printer, ir_value value)
{
    return ir_at(printer->function, value);
}

static int bits_of(const llvm_printer *printer, int type)
{
    return type == WF_BOOL ? 1 : 8 * dtype_bytes(ir_machine_type(printer->function, type));
}

const char *llvm_type(const llvm_printer *printer, int type, int lanes)
{
    const char *element = type == WF_F64   ? "double"
                          : type == WF_F32 ? "float"
                          : type == WF_F16
                              ? "half"
                              : arena_print(printer->scratch, "i%d", bits_of(printer, type));
    return lanes == 1 ? element : arena_print(printer->scratch, "<%d x %s>", lanes, element);
}

const char *llvm_suffix(const llvm_printer *printer, int type, int lanes)
{
    const char *element = arena_print(printer->scratch, "%c%d", dtype_is_float(type) ? 'f' : 'i',
                                      bits_of(printer, type));
    return lanes == 1 ? element : arena_print(printer->scratch, "v%d%s", lanes, element);
}

const char *llvm_spare(llvm_printer *printer, const char *format, ...)
{
    char instruction[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(instruction, sizeof instruction, format, arguments);
    va_end(arguments);
    const char *name = arena_print(printer->scratch, "%%s%d", printer->spares++);
    text_print(printer->out, "  %s = %s\n", name, instruction);
    return name;
}

const char *llvm_sequence(const llvm_printer *printer, int type, int lanes, int first, int step)
{
    enum { ITEM_BYTES = 16 };
    const char *element = llvm_type(printer, type, 1);
    char *list = ARENA_NEW(printer->scratch, char, lanes *ITEM_BYTES + 1), *next = list;
    for (int lane = 0; lane < lanes; lane++)
        next += snprintf(next, ITEM_BYTES, "%s%s %d%s%s", lane ? ", " : "<", element,
                         first + lane * step, dtype_is_float(type) ? ".0" : "",
                         lane == lanes - 1 ? ">" : "");
    return list;
}

/* A float is written as the bits of the double that it equals. */
const char *llvm_constant(const llvm_printer *printer, int of_type, uint64_t bits)
{
    const wf_dtype type = ir_machine_type(printer->function, of_type);
    if (type == WF_BOOL)
        return bits ? "true" : "false";
    if (dtype_is_float(type))
        return arena_print(printer->scratch, "0x%016" PRIX64, scalar_decode(type, bits).natural);
    return arena_print(printer->scratch, "%" PRId64,
                       scalar_decode(dtype_signed_of(dtype_bytes(type)), bits).integer);
}

const char *llvm_operand(llvm_printer *printer, ir_value value, int lanes)
{
    const ir_instruction *source = at(printer, value);
    const char *own = source->opcode == IR_CONSTANT
                          ? llvm_constant(printer, source->type, source->detail)
                          : arena_print(printer->scratch, "%%%s", printer->names[value]);
    if (source->lanes == lanes)
        return own;
    if (source->opcode == IR_CONSTANT && source->detail == 0)
        return "zeroinitializer";
    const char *type = llvm_type(printer, source->type, lanes);
    const char *first = llvm_spare(printer, "insertelement %s poison, %s %s, i32 0", type,
                                   llvm_type(printer, source->type, 1), own);
    return llvm_spare(printer, "shufflevector %s %s, %s poison, <%d x i32> zeroinitializer", type,
                      first, type, lanes);
}

const char *llvm_typed(llvm_printer *printer, ir_value value, int lanes)
{
    const char *operand = llvm_operand(printer, value, lanes);
    return arena_print(printer->scratch, "%s %s",
                       llvm_type(printer, at(printer, value)->type, lanes), operand);
}

static bool is_signed(int type)
{
    return type == TYPE_INDEX || dtype_is_signed(type);
}

static const char *float_flags(const llvm_printer *printer, int type)
{
    return ir_is_relaxed(printer->function) && dtype_is_float(type)
               ? " contract arcp afn nsz reassoc"
               : "";
}

/* Of a routine, or of an intrinsic. */
static const char *call_text(llvm_printer *printer, const ir_instruction *call)
{
    arena *scratch = printer->scratch;
    const char *type = llvm_type(printer, call->type, call->lanes), *types = type;
    const char *arguments = llvm_typed(printer, call->operands[0], call->lanes);
    for (int which = 1; which < 3 && call->operands[which] != NO_VALUE; which++) {
        arguments = arena_print(scratch, "%s, %s", arguments,
                                llvm_typed(printer, call->operands[which], call->lanes));
        types = arena_print(scratch, "%s, %s", types, type);
    }
    if (call->opcode == IR_CALL)
        return arena_print(scratch, "call %s @%s(%s)", type, llvm_callee(printer, call), arguments);
    const char *name =
        arena_print(scratch, "@llvm.%s.%s", operation_table[call->operation].llvm_float,
                    llvm_suffix(printer, call->type, call->lanes));
    definitions_add(scratch, printer->declarations,
                    arena_print(scratch, "declare %s %s(%s)", type, name, types));
    return arena_print(scratch, "call%s %s %s(%s)", float_flags(printer, call->type), type, name,
                       arguments);
}

static const char *binary_text(llvm_printer *printer, const ir_instruction *each,
                               const char *opcode, const char *flags)
{
    const char *first = llvm_typed(printer, each->operands[0], each->lanes);
    return arena_print(printer->scratch, "%s%s %s, %s", opcode, flags, first,
                       llvm_operand(printer, each->operands[1], each->lanes));
}

static const char *operation_text(llvm_printer *printer, const ir_instruction *each)
{
    const operation_row *row = &operation_table[each->operation];
    const int type = at(printer, each->operands[0])->type;
    if (row->form == FORM_INTRINSIC)
        return call_text(printer, each);
    if (row->form == FORM_PREFIX)
        return arena_print(printer->scratch, "%s %s", row->llvm_float,
                           llvm_typed(printer, each->operands[0], each->lanes));
    if (row->form == FORM_SELECTION) {
        const char *condition = llvm_typed(printer, each->operands[0], each->lanes);
        const char *if_true = llvm_typed(printer, each->operands[1], each->lanes);
        return arena_print(printer->scratch, "select %s, %s, %s", condition, if_true,
                           llvm_typed(printer, each->operands[2], each->lanes));
    }
    const bool cannot_wrap =
        each->type == TYPE_INDEX && each->lanes == 1 && each->operation <= OP_MULTIPLY;
    return binary_text(printer, each,
                       dtype_is_float(type) ? row->llvm_float
                       : is_signed(type)    ? row->llvm_signed
                                            : row->llvm_unsigned,
                       cannot_wrap ? " nsw" : float_flags(printer, each->type));
}

static const char *conversion_opcode(const llvm_printer *printer, int from, int to)
{
    const int growth = bits_of(printer, to) - bits_of(printer, from);
    if (dtype_is_float(from) && dtype_is_float(to))
        return growth > 0 ? "fpext" : "fptrunc";
    if (dtype_is_float(from))
        return is_signed(to) ? "fptosi" : "fptoui";
    if (dtype_is_float(to))
        return is_signed(from) ? "sitofp" : "uitofp";
    return growth < 0 ? "trunc" : growth == 0 ? "bitcast" : is_signed(from) ? "sext" : "zext";
}

static const char *cast_text(llvm_printer *printer, const ir_instruction *each)
{
    const char *operand = llvm_typed(printer, each->operands[0], each->lanes), *opcode = "bitcast";
    if (each->opcode == IR_FROM_FLOAT16 || each->opcode == IR_TO_FLOAT16) {
        const bool widens = each->opcode == IR_FROM_FLOAT16;
        const char *half = llvm_type(printer, WF_F16, each->lanes);
        operand = arena_print(
            printer->scratch, "%s %s", half,
            llvm_spare(printer, "%s %s to %s", widens ? "bitcast" : "fptrunc", operand, half));
        opcode = widens ? "fpext" : "bitcast";
    } else if (each->opcode == IR_CONVERT) {
        opcode = conversion_opcode(printer, at(printer, each->operands[0])->type, each->type);
    }
    return arena_print(printer->scratch, "%s %s to %s", opcode, operand,
                       llvm_type(printer, each->type, each->lanes));
}

static const char *shuffle_text(llvm_printer *printer, const ir_instruction *each)
{
    const int lanes = at(printer, each->operands[0])->lanes;
    const char *whole = llvm_typed(printer, each->operands[0], lanes);
    if (each->lanes == 1)
        return arena_print(printer->scratch, "extractelement %s, i32 %d", whole, (int)each->detail);
    const bool reverses = each->opcode == IR_REVERSE;
    return arena_print(printer->scratch, "shufflevector %s, %s poison, <%d x i32> %s", whole,
                       llvm_type(printer, each->type, lanes), each->lanes,
                       llvm_sequence(printer, WF_I32, each->lanes,
                                     reverses ? lanes - 1 : (int)each->detail, reverses ? -1 : 1));
}

/* Which lane of the two operands, laid end to end, a zip, slide, pick or weave takes. */
static int source_lane(const ir_instruction *each, int operand_lanes, int lane)
{
    const int detail = (int)each->detail, block = dtype_count_in(each->type, 16);
    if (each->opcode == IR_SLIDE)
        return lane < detail ? operand_lanes : lane - detail;
    if (each->opcode == IR_WEAVE) {
        const ir_weave weave = ir_weave_decode(each->detail);
        const int element = weave.first + lane;
        return element % weave.count == weave.place ? operand_lanes + element / weave.count : lane;
    }
    if (each->opcode != IR_PICK)
        return lane - lane % block + (each->opcode == IR_ZIP_HIGH ? block / 2 : 0) +
               lane % block / 2 + lane % 2 * operand_lanes;
    const int overlap = 2 * operand_lanes - ((each->lanes - 1) * detail + 1);
    return lane * detail + (lane * detail < operand_lanes ? 0 : overlap);
}

static const char *merge_text(llvm_printer *printer, const ir_instruction *each)
{
    const int lanes = each->opcode == IR_PICK ? at(printer, each->operands[0])->lanes : each->lanes;
    const char *order = "";
    for (int lane = 0; lane < each->lanes; lane++)
        order = arena_print(printer->scratch, "%s%si32 %d", order, lane > 0 ? ", " : "",
                            source_lane(each, lanes, lane));
    const char *first = llvm_typed(printer, each->operands[0], lanes);
    return arena_print(printer->scratch, "shufflevector %s, %s, <%d x i32> <%s>", first,
                       llvm_typed(printer, each->operands[1], lanes), each->lanes, order);
}

/* For Arm, LLVM 15 takes the maximum of a mask's lanes without clearing their unused bits, and so
 * misses some that are true. Whole bytes have none. */
static const char *any_text(llvm_printer *printer, ir_value condition)
{
    int bits = at(printer, condition)->lanes;
    const char *mask = llvm_typed(printer, condition, bits);
    if (!(printer->function->description->device.features & TARGET_X86)) {
        const char *bytes = llvm_type(printer, WF_I8, bits);
        mask = arena_print(printer->scratch, "%s %s", bytes,
                           llvm_spare(printer, "sext %s to %s", mask, bytes));
        bits *= 8;
    }
    return arena_print(printer->scratch, "icmp ne i%d %s, 0", bits,
                       llvm_spare(printer, "bitcast %s to i%d", mask, bits));
}

static const char *value_text(llvm_printer *printer, const ir_instruction *each)
{
    const char *type = llvm_type(printer, each->type, each->lanes);
    switch (each->opcode) {
    case IR_BUILTIN:
        return arena_print(printer->scratch, "%s i64 %%%s_task to %s",
                           conversion_opcode(printer, WF_I64, TYPE_INDEX), each->name, type);
    case IR_LANE:
        return arena_print(printer->scratch, "add %s zeroinitializer, %s", type,
                           llvm_sequence(printer, TYPE_INDEX, each->lanes, 0, 1));
    case IR_OPERATION:
        return operation_text(printer, each);
    case IR_CALL:
        return call_text(printer, each);
    case IR_LOOKUP:
        return llvm_lookup(printer, each);
    case IR_MODULO:
        return binary_text(printer, each, is_signed(each->type) ? "srem" : "urem", "");
    case IR_EXTRACT:
    case IR_REVERSE:
        return shuffle_text(printer, each);
    case IR_SLIDE:
    case IR_ZIP_LOW:
    case IR_ZIP_HIGH:
    case IR_PICK:
    case IR_WEAVE:
        return merge_text(printer, each);
    case IR_ANY:
        return any_text(printer, each->operands[0]);
    case IR_LOAD:
        return llvm_access(printer, each);
    case IR_GET:
        return arena_print(printer->scratch, "load %s, ptr %%%s", type,
                           printer->names[each->operands[0]]);
    default:
        return cast_text(printer, each);
    }
}

/* A loop tests its variable before the first step and after each, so a step takes one branch. */
static void print_loop_test(llvm_printer *printer, ir_value loop, const char *variable,
                            const char *onward)
{
    const char *name = printer->names[loop];
    const char *more =
        llvm_spare(printer, "icmp slt %s %s, %s", llvm_type(printer, TYPE_INDEX, 1), variable,
                   llvm_operand(printer, at(printer, loop)->operands[1], 1));
    text_print(printer->out, "  br i1 %s, label %%%s.%s, label %%%s.done\n", more, name, onward,
               name);
}

static void print_loop(llvm_printer *printer, ir_value loop)
{
    const char *name = printer->names[loop];
    const char *first = llvm_operand(printer, at(printer, loop)->operands[0], 1);
    print_loop_test(printer, loop, first, "enter");
    text_print(printer->out, "%s.enter:\n  br label %%%s.body\n%s.body:\n", name, name, name);
    text_print(printer->out, "  %%%s = phi %s [ %s, %%%s.enter ], [ %%%s.next, %%%s.step ]\n", name,
               llvm_type(printer, TYPE_INDEX, 1), first, name, name, name);
}

static void print_end(llvm_printer *printer, ir_value opened, bool has_else)
{
    const char *name = printer->names[opened];
    if (at(printer, opened)->opcode == IR_LOOP) {
        text_print(printer->out, "  br label %%%s.step\n%s.step:\n  %%%s.next = add nsw %s, %%%s\n",
                   name, name, name, llvm_typed(printer, at(printer, opened)->operands[2], 1),
                   name);
        print_loop_test(printer, opened, arena_print(printer->scratch, "%%%s.next", name), "body");
    } else if (has_else) {
        text_print(printer->out, "  br label %%%s.done\n", name);
    } else {
        text_print(printer->out, "  br label %%%s.done\n%s.else:\n  br label %%%s.done\n", name,
                   name, name);
    }
    text_print(printer->out, "%s.done:\n", name);
}

typedef struct open_block {
    ir_value opened;
    bool has_else;
} open_block;

static void print_body(llvm_printer *printer)
{
    for (ir_value value = 0; value < printer->function->code.count; value++)
        if (at(printer, value)->opcode == IR_VARIABLE)
            text_print(printer->out, "  %%%s = alloca %s\n", printer->names[value],
                       llvm_type(printer, at(printer, value)->type, at(printer, value)->lanes));
    open_block *top = ARENA_NEW(printer->scratch, open_block, printer->function->code.count + 1);
    for (ir_value value = 0; value < printer->function->code.count; value++) {
        const ir_instruction *each = at(printer, value);
        const char *name = printer->names[value];
        if (each->uses == 0 || each->opcode <= IR_ARGUMENT)
            continue;
        if (each->opcode < IR_STORE) {
            const char *instruction = value_text(printer, each);
            text_print(printer->out, "  %%%s = %s\n", name, instruction);
        } else if (each->opcode == IR_STORE || each->opcode == IR_PREFETCH) {
            const char *instruction = llvm_access(printer, each);
            text_print(printer->out, "  %s\n", instruction);
        } else if (each->opcode == IR_VARIABLE || each->opcode == IR_SET) {
            const bool sets = each->opcode == IR_SET;
            const char *stored = llvm_typed(printer, each->operands[sets], each->lanes);
            text_print(printer->out, "  store %s, ptr %%%s\n", stored,
                       sets ? printer->names[each->operands[0]] : name);
        } else if (each->opcode == IR_LOOP) {
            *++top = (open_block){value, false};
            print_loop(printer, value);
        } else if (each->opcode == IR_IF) {
            *++top = (open_block){value, false};
            text_print(
                printer->out, "  br %s, label %%%s.then, label %%%s.else%s\n%s.then:\n",
                llvm_typed(printer, each->operands[0], 1), name, name,
                each->detail == IR_RARELY ? ", !prof !{!\"branch_weights\", i32 1, i32 10000}" : "",
                name);
        } else if (each->opcode == IR_RETURN) {
            text_print(printer->out, "  ret %s\n}\n\n",
                       llvm_typed(printer, each->operands[0], printer->function->lanes));
        } else if (each->opcode == IR_BREAK_UNLESS) {
            text_print(printer->out, "  br %s, label %%%s.stay, label %%%s.done\n%s.stay:\n",
                       llvm_typed(printer, each->operands[0], 1), name, printer->names[top->opened],
                       name);
        } else if (each->opcode == IR_ELSE) {
            top->has_else = true;
            text_print(printer->out, "  br label %%%s.done\n%s.else:\n",
                       printer->names[top->opened], printer->names[top->opened]);
        } else {
            print_end(printer, top->opened, top->has_else);
            top--;
        }
    }
}

/* Returns whether any store bypasses the cache. */
static bool print_entry(llvm_printer *printer)
{
    const kernel *description = printer->function->description;
    text_append(printer->out, "define void @" KERNEL_ENTRY
                              "(ptr %words, i64 %first_task, i64 %end_task) #1 {\nentry:\n");
    for (int32_t number = 0; number < description->parameter_count; number++) {
        const kernel_parameter parameter = kernel_parameters(description)[number];
        const char *word = llvm_spare(printer, "getelementptr i64, ptr %%words, i32 %d", number);
        text_print(printer->out, "  %%%s = load %s, ptr %s\n",
                   name_parameter(printer->scratch, description, number),
                   parameter_is_buffer(parameter)
                       ? "ptr"
                       : llvm_type(printer, ir_memory_type(parameter.type), 1),
                   word);
    }
    bool streams = false, stages = false;
    for (ir_value value = 0; value < printer->function->code.count; value++) {
        const ir_instruction *each = at(printer, value);
        const bool is_access = each->opcode == IR_LOAD || each->opcode == IR_STORE;
        streams |= is_access && (each->hints & ACCESS_STREAMED);
        stages |= is_access && each->operands[1] != NO_VALUE && dtype_bytes(each->type) < 4;
        stages |= is_access && (each->hints & ACCESS_SKIPS);
    }
    for (int32_t number = 0; number < description->local_count; number++) {
        const kernel_local local = kernel_locals(description)[number];
        text_print(
            printer->out, "  %%%s = alloca [%d x %s], align 64\n",
            name_parameter(printer->scratch, description, description->parameter_count + number),
            local.length, llvm_type(printer, ir_memory_type(local.type), 1));
    }
    if (stages)
        text_append(printer->out, "  %staging = alloca [64 x i16], align 64\n");
    return streams;
}

static llvm_printer make_printer(const ir *function, definitions *declarations, text *out)
{
    bool *wants_name = ARENA_NEW(function->scratch, bool, function->code.count);
    for (ir_value value = 0; value < function->code.count; value++) {
        const ir_instruction *each = ir_at(function, value);
        wants_name[value] = each->uses > 0 && each->opcode != IR_CONSTANT &&
                            each->opcode != IR_STORE && each->opcode != IR_PREFETCH &&
                            each->opcode != IR_SET && each->opcode != IR_ELSE &&
                            each->opcode != IR_END && each->opcode != IR_RETURN;
    }
    return (llvm_printer){.function = function,
                          .scratch = function->scratch,
                          .out = out,
                          .names = ir_unique_names(function, wants_name),
                          .declarations = declarations};
}

void emit_llvm(const ir *function, text *out)
{
    definitions declarations = {0};
    llvm_printer printer = make_printer(function, &declarations, out);
    const bool streams = print_entry(&printer);
    print_body(&printer);
    text_print(out, "%s  ret void\n}\n\n", streams ? "  fence seq_cst\n" : "");
    for (int32_t each = 0; each < function->routines->count; each++) {
        if (!function->routines->items[each]->is_used)
            continue;
        printer = make_printer(function->routines->items[each], &declarations, out);
        llvm_begin_routine(&printer, function);
        print_body(&printer);
    }
    for (int32_t each = 0; each < declarations.texts.count; each++)
        text_print(out, "%s\n", declarations.texts.items[each]);
    const target *device = &function->description->device;
    for (int group = 0; group < 2; group++)
        text_print(out,
                   "attributes #%d = { %snounwind \"min-legal-vector-width\"=\"%d\" "
                   "\"prefer-vector-width\"=\"%d\" }\n",
                   group, group == 0 ? "alwaysinline " : "", 8 * device->vector_bytes,
                   8 * device->vector_bytes);
}
