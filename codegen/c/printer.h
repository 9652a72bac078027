/* What the parts of the C emitter share. A value with several lanes is computed in a loop
 * over `lane`, and is a small struct if it outlives that loop. */
#ifndef WEFT_CODEGEN_C_PRINTER_H
#define WEFT_CODEGEN_C_PRINTER_H

#include "codegen/c/dialect.h"
#include "codegen/emitters.h"
#include "codegen/phrase.h"

typedef struct c_placement {
    bool is_statement; /* otherwise it is written where it is used */
    bool is_struct;
    int32_t lane_loop; /* which one its statement is in; 0 for none */
} c_placement;

typedef struct c_printer {
    const ir *function;
    arena *scratch;
    const c_dialect *dialect;
    c_placement *placements;
    const char **names;
    definitions helpers, shared_arrays;
    LIST(const char *) lines;
    int depth;
} c_printer;

/* Gives a printer that holds the lines of the function's body. */
c_printer c_print_body(const ir *function);
void c_print_lines(const c_printer *printer, text *out);
void c_print_helpers(const c_printer *printer, text *out);
void c_print_routines(const ir *function, text *out);
void c_print_locals(const c_printer *printer, const char *indent, text *out);
void c_print_routine(const ir *routine, text *out);

const char *c_type(const c_printer *printer, int type);

/* The type of a whole value; for several lanes, defines the struct. */
const char *c_whole_type(c_printer *printer, int type, int lanes);

phrase c_constant(const c_printer *printer, int type, uint64_t bits);

/* A use of a value, in the lane that the C expression `lane` names. */
phrase c_use(c_printer *printer, ir_value value, const char *lane);

/* How a value is computed, even if it has a name. */
phrase c_compute(c_printer *printer, ir_value value, const char *lane);

/* The element, or whole vector, that a load or store touches. */
const char *c_memory(c_printer *printer, const ir_instruction *access, const char *lane);

/* The call that does an IR_ATOMIC. */
const char *c_atomic(c_printer *printer, const ir_instruction *atomic);

/* GLSL's forms of some of those, and their parts. */
const char *glsl_memory(c_printer *printer, const ir_instruction *access, const char *lane);
const char *glsl_address(c_printer *printer, const ir_instruction *access, const char *lane);
const char *glsl_pointer(c_printer *printer, int type, int lanes, bool is_constant);
const char *glsl_lanes(c_printer *printer, wf_dtype element, int lanes);
const char *glsl_free_name(arena *scratch, const char *name);
void glsl_print_table(const c_printer *printer, text *out);
phrase glsl_shuffle(c_printer *printer, wf_dtype type, phrase *x);

static inline bool c_is_glsl(const ir *function)
{
    return function->description->device.language == LANGUAGE_GLSL;
}

/* GLSL cannot read a shared array as another type. */
static inline bool c_is_whole_access(const ir *function, const ir_instruction *each)
{
    return (each->opcode == IR_LOAD || each->opcode == IR_STORE) && each->lanes > 1 &&
           ir_at(function, each->operands[0])->lanes == 1 &&
           !(c_is_glsl(function) && kernel_is_local(function->description, each->detail));
}

#endif
