/* What the parts of the LLVM emitter share. */
#ifndef WEFT_CODEGEN_LLVM_PRINTER_H
#define WEFT_CODEGEN_LLVM_PRINTER_H

#include "codegen/emitters.h"

typedef struct llvm_printer {
    const ir *function;
    arena *scratch;
    text *out;
    const char **names;
    definitions *declarations;
    int32_t spares; /* temporaries of the printer's own */
} llvm_printer;

/* "<8 x float>", and "v8f32" as it ends an intrinsic's name. */
const char *llvm_type(const llvm_printer *printer, int type, int lanes);
const char *llvm_suffix(const llvm_printer *printer, int type, int lanes);

const char *llvm_constant(const llvm_printer *printer, int type, uint64_t bits);

/* A value in `lanes` lanes; one that has a single lane is spread first. Without, and with, its
 * type. */
const char *llvm_operand(llvm_printer *printer, ir_value value, int lanes);
const char *llvm_typed(llvm_printer *printer, ir_value value, int lanes);

/* Prints an instruction into a new temporary, and returns that. */
PRINTF_LIKE(2, 3) const char *llvm_spare(llvm_printer *printer, const char *format, ...);

/* "<0, 1, ...>" as a constant vector of `type`. */
const char *llvm_sequence(const llvm_printer *printer, int type, int lanes, int first, int step);

/* Gives the instruction that does an IR_LOAD, IR_STORE or IR_PREFETCH, after printing any that it
 * needs. */
const char *llvm_access(llvm_printer *printer, const ir_instruction *access);

/* routine.c */

/* The name of the function that an IR_CALL calls. */
const char *llvm_callee(llvm_printer *printer, const ir_instruction *call);
const char *llvm_lookup(llvm_printer *printer, const ir_instruction *lookup);
void llvm_begin_routine(llvm_printer *printer, const ir *entry);

#endif
