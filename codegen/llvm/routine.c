/* Routines in LLVM IR, and calls to them. */
#include "codegen/llvm/printer.h"

/* LLVM's time grows faster than a function's length, and in a long kernel calls cost nothing. */
enum { MOST_INLINED = 2000, SHORT_ROUTINE = 16 };

static const char *parameters(const llvm_printer *printer, const ir *routine, const char *type)
{
    const char *list = "";
    for (int at = 0; at < routine->arity; at++)
        list = arena_print(printer->scratch, "%s%s%s %%%s", list, at > 0 ? ", " : "", type,
                           ir_at(routine, at)->name);
    return list;
}

/* Defines a function that calls a routine of one lane for each of `lanes`, and gives its name. */
static const char *define_for_lanes(llvm_printer *printer, const ir *routine, int lanes)
{
    arena *scratch = printer->scratch;
    const char *element = llvm_type(printer, ir_type(routine, 0), 1);
    const char *vector = llvm_type(printer, ir_type(routine, 0), lanes);
    const char *name = arena_print(scratch, "%s.each%d", routine->name, lanes);
    const char *taken = "", *passed = "";
    for (int at = 0; at < routine->arity; at++) {
        const char *own = ir_at(routine, at)->name;
        taken = arena_print(scratch, "%s  %%%s.one = extractelement %s %%%s, i32 %%lane\n", taken,
                            own, vector, own);
        passed = arena_print(scratch, "%s%s%s %%%s.one", passed, at > 0 ? ", " : "", element, own);
    }
    definitions_add(
        scratch, printer->declarations,
        arena_print(scratch,
                    "define internal %s @%s(%s) #1 {\n"
                    "entry:\n  br label %%each\neach:\n"
                    "  %%lane = phi i32 [ 0, %%entry ], [ %%next, %%each ]\n"
                    "  %%earlier = phi %s [ poison, %%entry ], [ %%all, %%each ]\n"
                    "%s  %%one = call %s @%s(%s)\n"
                    "  %%all = insertelement %s %%earlier, %s %%one, i32 %%lane\n"
                    "  %%next = add i32 %%lane, 1\n  %%more = icmp ult i32 %%next, %d\n"
                    "  br i1 %%more, label %%each, label %%done\ndone:\n  ret %s %%all\n}\n",
                    vector, name, parameters(printer, routine, vector), vector, taken, element,
                    routine->name, passed, vector, element, lanes, vector));
    return name;
}

const char *llvm_callee(llvm_printer *printer, const ir_instruction *call)
{
    const ir *routine = printer->function->routines->items[call->detail];
    return call->lanes == routine->lanes ? routine->name
                                         : define_for_lanes(printer, routine, call->lanes);
}

const char *llvm_lookup(llvm_printer *printer, const ir_instruction *lookup)
{
    const ir *routine = printer->function;
    const char *type = llvm_type(printer, lookup->type, 1), *list = "";
    for (int32_t at = 0; at < routine->table.count; at++)
        list = arena_print(printer->scratch, "%s%s%s %s", list, at > 0 ? ", " : "", type,
                           llvm_constant(printer, lookup->type, routine->table.items[at]));
    definitions_add(printer->scratch, printer->declarations,
                    arena_print(printer->scratch, "@%s.table = private constant [%d x %s] [%s]",
                                routine->name, routine->table.count, type, list));
    return arena_print(printer->scratch, "load %s, ptr %s", type,
                       llvm_spare(printer, "getelementptr %s, ptr @%s.table, %s", type,
                                  routine->name, llvm_typed(printer, lookup->operands[0], 1)));
}

/* How many instructions the kernel would gain if all that it calls were written into it. */
static int64_t inlined_length(const ir *entry)
{
    int64_t length = 0;
    for (ir_value value = 0; value < entry->code.count; value++) {
        const ir_instruction *call = ir_at(entry, value);
        if (call->opcode != IR_CALL || call->uses == 0)
            continue;
        const ir *routine = entry->routines->items[call->detail];
        length += routine->is_out_of_line ? 0 : routine->code.count;
    }
    return length;
}

void llvm_begin_routine(llvm_printer *printer, const ir *entry)
{
    const ir *routine = printer->function;
    const bool is_called = routine->is_out_of_line || (routine->code.count > SHORT_ROUTINE &&
                                                       inlined_length(entry) > MOST_INLINED);
    const char *type = llvm_type(printer, ir_type(routine, 0), routine->lanes);
    text_print(printer->out, "define internal %s @%s(%s) #%d {\nentry:\n", type, routine->name,
               parameters(printer, routine, type), is_called);
}
