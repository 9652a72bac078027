/* Prints the loop IR in a language that is like C: decides which values get a statement, gathers
 * the lane-wise ones into loops, and lays out the kernel. */
#include "codegen/emit.h"
#include "codegen/c/printer.h"
#include "codegen/names.h"

#include <string.h>

enum {
    MOST_NESTED = 6, /* operations in one expression */
    MOST_UNROLLED = 8
};

static const ir_instruction *at(const c_printer *printer, ir_value value)
{
    return ir_at(printer->function, value);
}

static bool moves_lanes(const ir_instruction *each)
{
    return each->opcode == IR_EXTRACT || each->opcode == IR_SLIDE || each->opcode == IR_WEAVE;
}

static bool is_free_to_repeat(const ir_instruction *each)
{
    return each->opcode <= IR_ARGUMENT || each->opcode == IR_LANE || each->opcode == IR_GET ||
           (moves_lanes(each) && each->opcode != IR_WEAVE);
}

/* A pure value is written into its one user, unless something with an effect comes between. */
static void choose_statements(c_printer *printer)
{
    const int32_t count = printer->function->code.count;
    int32_t *sizes = ARENA_NEW(printer->scratch, int32_t, count);
    ir_value last_effect = -1;
    for (ir_value value = 0; value < count; value++) {
        const ir_instruction *each = at(printer, value);
        if (each->uses == 0)
            continue;
        printer->placements[value].is_statement = !is_free_to_repeat(each);
        sizes[value] = 1;
        for (int which = 0; which < 3 && !moves_lanes(each); which++) {
            const ir_value used = each->operands[which];
            if (used == NO_VALUE || used < last_effect || is_free_to_repeat(at(printer, used)))
                continue;
            const ir_instruction *operand = at(printer, used);
            const bool is_plain = operand->opcode == IR_LOAD
                                      ? !c_is_whole_access(printer->function, operand)
                                      : operand->opcode < IR_LOAD && !operand->name;
            if (is_plain && operand->uses == 1 && sizes[value] + sizes[used] <= MOST_NESTED) {
                printer->placements[used].is_statement = false;
                sizes[value] += sizes[used];
            }
        }
        if (each->opcode >= IR_STORE)
            last_effect = value;
    }
}

static bool is_lane_wise(const c_printer *printer, const ir_instruction *each)
{
    return each->lanes > 1 &&
           !(each->opcode == IR_LOAD && c_is_whole_access(printer->function, each));
}

/* Makes a struct of each vector that the statement in lane loop `loop` reads from outside it. */
static void mark_structs(c_printer *printer, ir_value user, int32_t loop)
{
    const ir_instruction *each = at(printer, user);
    for (int which = 0; which < 3; which++) {
        const ir_value used = each->operands[which];
        if (used == NO_VALUE)
            continue;
        c_placement *placement = &printer->placements[used];
        if (!placement->is_statement)
            mark_structs(printer, used, moves_lanes(each) ? -1 : loop);
        else if (at(printer, used)->lanes > 1 &&
                 (placement->lane_loop != loop || moves_lanes(each)))
            placement->is_struct = true;
    }
}

static void gather_lane_loops(c_printer *printer)
{
    int32_t loops = 0;
    int lanes = 1;
    for (ir_value value = 0; value < printer->function->code.count; value++) {
        const ir_instruction *each = at(printer, value);
        c_placement *placement = &printer->placements[value];
        if (!placement->is_statement)
            continue;
        const int own = is_lane_wise(printer, each) ? each->lanes : 1;
        loops += own != lanes || each->opcode == IR_WEAVE; /* it reads lanes that come later */
        lanes = own;
        placement->lane_loop = own > 1 ? loops : 0;
        placement->is_struct = each->lanes > 1 && (each->opcode == IR_VARIABLE ||
                                                   c_is_whole_access(printer->function, each));
        mark_structs(printer, value, placement->lane_loop);
    }
}

static void add_line(c_printer *printer, const char *line)
{
    const char *indented = arena_print(printer->scratch, "%*s%s\n", 4 * printer->depth, "", line);
    LIST_PUSH(printer->scratch, printer->lines, indented);
}

#define LINE(printer, ...) add_line(printer, arena_print((printer)->scratch, __VA_ARGS__))

static const char *use(c_printer *printer, ir_value value)
{
    return c_use(printer, value, "lane").words;
}

static void print_store(c_printer *printer, ir_value value)
{
    const ir_instruction *store = at(printer, value);
    const char *statement;
    if (store->opcode == IR_ATOMIC) {
        statement = c_atomic(printer, store);
    } else {
        const char *stored = use(printer, store->operands[2]);
        statement =
            arena_print(printer->scratch, "%s = %s",
                        printer->placements[value].is_struct ? use(printer, value)
                                                             : c_memory(printer, store, "lane"),
                        stored);
    }
    if (store->operands[1] == NO_VALUE || store->lanes == 1) {
        LINE(printer, "%s;", statement);
        return;
    }
    LINE(printer, "if (lane < %s)", use(printer, store->operands[1]));
    LINE(printer, "    %s;", statement);
}

static void print_control(c_printer *printer, ir_value value)
{
    const ir_instruction *each = at(printer, value);
    const char *name = printer->names[value];
    printer->depth -= each->opcode == IR_ELSE || each->opcode == IR_END;
    if (each->opcode == IR_LOOP) {
        const char *begin = use(printer, each->operands[0]),
                   *step = use(printer, each->operands[2]);
        const phrase more = phrase_infix(printer->scratch, phrase_atom(name), "<",
                                         c_use(printer, each->operands[1], "lane"));
        if (printer->dialect->unroll && at(printer, each->operands[1])->opcode == IR_CONSTANT &&
            at(printer, each->operands[1])->detail / at(printer, each->operands[2])->detail <=
                MOST_UNROLLED)
            add_line(printer, printer->dialect->unroll);
        LINE(printer, "for (%s %s = %s; %s; %s%s) {", c_type(printer, TYPE_INDEX), name, begin,
             more.words, name,
             strcmp(step, "1") == 0 ? "++" : arena_print(printer->scratch, " += %s", step));
    } else if (each->opcode == IR_IF) {
        LINE(printer, "if (%s) {", use(printer, each->operands[0]));
    } else if (each->opcode == IR_RETURN) {
        LINE(printer, "return %s;", use(printer, each->operands[0]));
    } else if (each->opcode == IR_RETURN_UNLESS || each->opcode == IR_BREAK_UNLESS) {
        LINE(printer, "if (%s)",
             phrase_prefix(printer->scratch, "!", c_use(printer, each->operands[0], "lane")).words);
        add_line(printer, each->opcode == IR_RETURN_UNLESS ? "    return;" : "    break;");
    } else {
        add_line(printer, each->opcode == IR_ELSE ? "} else {" : "}");
    }
    printer->depth += each->opcode == IR_LOOP || each->opcode == IR_IF || each->opcode == IR_ELSE;
}

static void print_statement(c_printer *printer, ir_value value)
{
    const ir_instruction *each = at(printer, value);
    const c_placement *placement = &printer->placements[value];
    if (each->opcode >= IR_LOOP) {
        print_control(printer, value);
    } else if (each->opcode == IR_STORE || each->opcode == IR_ATOMIC) {
        print_store(printer, value);
    } else if (each->opcode == IR_BARRIER) {
        LINE(printer, "%s;", printer->dialect->barrier);
    } else if (each->opcode == IR_SET) {
        const char *variable = use(printer, each->operands[0]);
        LINE(printer, "%s = %s;", variable, use(printer, each->operands[1]));
    } else if (placement->is_struct && placement->lane_loop) {
        LINE(printer, "%s = %s;", use(printer, value), c_compute(printer, value, "lane").words);
    } else {
        const char *type =
            c_whole_type(printer, each->type, placement->is_struct ? each->lanes : 1);
        /* Clang follows both sides of each constant that is a choice, in exponential time. */
        const bool is_choice = each->opcode == IR_OPERATION && each->operation == OP_WHERE;
        /* glslang works out a constant's float32 arithmetic in float64. */
        LINE(printer, "%s%s %s = %s;",
             each->opcode == IR_VARIABLE || is_choice || c_is_glsl(printer->function) ? ""
                                                                                      : "const ",
             type, printer->names[value], c_compute(printer, value, "lane").words);
    }
}

/* Returns the loop's last statement. */
static ir_value print_lane_loop(c_printer *printer, ir_value first)
{
    const c_placement *placements = printer->placements;
    LIST(ir_value) members = {0};
    for (ir_value value = first; value < printer->function->code.count; value++)
        if (placements[value].lane_loop == placements[first].lane_loop)
            LIST_PUSH(printer->scratch, members, value);
    for (int32_t each = 0; each < members.count; each++) {
        const ir_instruction *member = at(printer, members.items[each]);
        if (placements[members.items[each]].is_struct)
            LINE(printer, "%s %s;", c_whole_type(printer, member->type, member->lanes),
                 printer->names[members.items[each]]);
    }
    add_line(printer, printer->dialect->unroll);
    LINE(printer, "for (int lane = 0; lane < %d; lane++) {", at(printer, first)->lanes);
    printer->depth++;
    for (int32_t each = 0; each < members.count; each++)
        print_statement(printer, members.items[each]);
    printer->depth--;
    add_line(printer, "}");
    ir_value last = first;
    for (int32_t each = 0; each < members.count; each++) {
        last = members.items[each];
        if (at(printer, last)->opcode == IR_STORE && placements[last].is_struct)
            LINE(printer, "%s = %s;", c_memory(printer, at(printer, last), "lane"),
                 printer->names[last]);
    }
    return last;
}

static void print_signature(const c_printer *printer, text *out)
{
    const kernel *description = printer->function->description;
    const c_dialect *dialect = printer->dialect;
    text_print(out, "%s%d%s " KERNEL_ENTRY "(", dialect->kernel_before_size,
               description->device.block_size, dialect->kernel_after_size);
    for (int32_t number = 0; number < description->parameter_count; number++) {
        const kernel_parameter parameter = kernel_parameters(description)[number];
        const char *type = c_type(printer, ir_memory_type(parameter.type));
        text_append(out, number > 0 ? ",\n    " : "\n    ");
        if (parameter_is_buffer(parameter))
            text_print(out, "%s%s%s *%s", dialect->global,
                       parameter.kind == PARAMETER_INPUT ? "const " : "", type,
                       parameter.may_alias ? "" : dialect->restricted);
        else
            text_print(out, "%s ", type);
        text_append(out, name_parameter(printer->scratch, description, number));
    }
    text_append(out, ")\n");
}

static void print_preamble(const c_printer *printer, text *out)
{
    const kernel *description = printer->function->description;
    const size_t before = out->length;
    bool has_float64 = false;
    for (int32_t value = 0; value < description->value_count; value++)
        has_float64 |= description->values[value].type == WF_F64;
    text_print(out, "%s%s", has_float64 ? printer->dialect->float64_preamble : "",
               description->device.features & TARGET_FAST_MATH ? ""
                                                               : printer->dialect->strict_preamble);
    if (out->length > before)
        text_append(out, "\n");
}

void c_print_locals(const c_printer *printer, const char *indent, text *out)
{
    const kernel *description = printer->function->description;
    for (int32_t number = 0; number < description->local_count; number++) {
        const kernel_local local = kernel_locals(description)[number];
        text_print(
            out, "%s%s%s %s[%d];\n", indent, printer->dialect->shared,
            c_type(printer, ir_memory_type(local.type)),
            name_parameter(printer->scratch, description, description->parameter_count + number),
            local.length);
    }
}

c_printer c_print_body(const ir *function)
{
    const int32_t count = function->code.count;
    c_printer printer = {.function = function,
                         .scratch = function->scratch,
                         .dialect = c_dialect_of(&function->description->device),
                         .placements = ARENA_NEW(function->scratch, c_placement, count),
                         .depth = 1};
    choose_statements(&printer);
    gather_lane_loops(&printer);
    bool *wants_name = ARENA_NEW(printer.scratch, bool, count);
    for (ir_value value = 0; value < count; value++) {
        const ir_opcode opcode = at(&printer, value)->opcode;
        wants_name[value] = opcode == IR_STORE ? printer.placements[value].is_struct
                                               : printer.placements[value].is_statement &&
                                                     opcode != IR_SET && opcode != IR_ATOMIC &&
                                                     opcode != IR_BARRIER && opcode <= IR_LOOP;
    }
    printer.names = ir_unique_names(function, wants_name);
    for (ir_value value = 0; c_is_glsl(function) && value < count; value++)
        if (printer.names[value])
            printer.names[value] = glsl_free_name(printer.scratch, printer.names[value]);
    for (ir_value value = 0; value < count; value++) {
        if (printer.placements[value].lane_loop)
            value = print_lane_loop(&printer, value);
        else if (printer.placements[value].is_statement)
            print_statement(&printer, value);
    }
    return printer;
}

void c_print_lines(const c_printer *printer, text *out)
{
    for (int32_t each = 0; each < printer->lines.count; each++)
        text_append(out, printer->lines.items[each]);
}

static void print_table(const c_printer *printer, text *out)
{
    enum { IN_A_LINE = 4 };
    const ir *routine = printer->function;
    const int type = ir_type(routine, 0);
    text_print(out, "    %s%s table[%d] = {", printer->dialect->table, c_type(printer, type),
               routine->table.count);
    for (int32_t each = 0; each < routine->table.count; each++)
        text_print(out, "%s%s%s", each % IN_A_LINE ? " " : "\n        ",
                   c_constant(printer, type, routine->table.items[each]).words,
                   each + 1 < routine->table.count ? "," : "};\n");
}

void c_print_routine(const ir *routine, text *out)
{
    const c_printer printer = c_print_body(routine);
    const char *type = c_type(&printer, ir_type(routine, 0));
    if (routine->table.count > 0 && c_is_glsl(routine))
        glsl_print_table(&printer, out);
    text_print(out, "%s%s %s(", printer.dialect->function, type, routine->name);
    for (int each = 0; each < routine->arity; each++)
        text_print(out, "%s%s %s", each > 0 ? ", " : "", type, printer.names[each]);
    text_append(out, ")\n{\n");
    if (routine->table.count > 0 && !c_is_glsl(routine))
        print_table(&printer, out);
    c_print_lines(&printer, out);
    text_append(out, "}\n\n");
}

void c_print_helpers(const c_printer *printer, text *out)
{
    for (int32_t each = 0; each < printer->helpers.texts.count; each++)
        text_print(out, "%s\n", printer->helpers.texts.items[each]);
}

void c_print_routines(const ir *function, text *out)
{
    for (int32_t each = 0; each < function->routines->count; each++)
        if (function->routines->items[each]->is_used)
            c_print_routine(function->routines->items[each], out);
}

void emit_c(const ir *function, text *out)
{
    const c_printer printer = c_print_body(function);
    print_preamble(&printer, out);
    c_print_helpers(&printer, out);
    c_print_routines(function, out);
    print_signature(&printer, out);
    text_append(out, "{\n");
    c_print_locals(&printer, "    ", out);
    for (int32_t each = 0; each < printer.shared_arrays.texts.count; each++)
        text_print(out, "    %s\n", printer.shared_arrays.texts.items[each]);
    c_print_lines(&printer, out);
    text_append(out, "}\n");
}
