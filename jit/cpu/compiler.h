/* LLVM IR text to machine code. Each call has an LLVM context of its own, so calls may overlap. */
#ifndef WEFT_JIT_CPU_COMPILER_H
#define WEFT_JIT_CPU_COMPILER_H

#include "codegen/target.h"
#include "support/text.h"

typedef enum compiler_output { OUTPUT_OBJECT, OUTPUT_ASSEMBLY } compiler_output;

/* Appends to `out`. LLVM must be loaded. */
wf_status compiler_run(const target *device, const char *source, compiler_output form, text *out);

#endif
