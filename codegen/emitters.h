/* The printers behind emit.h. */
#ifndef WEFT_CODEGEN_EMITTERS_H
#define WEFT_CODEGEN_EMITTERS_H

#include "codegen/ir/ir.h"
#include "support/text.h"

void emit_llvm(const ir *function, text *out);
void emit_c(const ir *function, text *out);
void emit_glsl(const ir *function, text *out);
void emit_formula_lines(arena *scratch, const kernel *description, const char *prefix, text *out);
void emit_schedule_lines(arena *scratch, const kernel *description, const uint64_t *words,
                         int64_t tasks, int depth, text *out);

/* Definitions that a source needs once, in the order of their first use. */
typedef struct definitions {
    LIST(const char *) texts;
} definitions;

void definitions_add(arena *scratch, definitions *needed, const char *definition);

#endif
