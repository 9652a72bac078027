/* The maths functions of CPU kernels, as LLVM IR text.
 *
 * A function gives the same bits for an argument whatever the number of lanes and whichever lane
 * it is in, so that fusion never changes a result. */
#ifndef WEFT_CODEGEN_MATH_FUNCTIONS_H
#define WEFT_CODEGEN_MATH_FUNCTIONS_H

#include "codegen/target.h"
#include "support/text.h"

/* A function of the C maths library that a kernel uses. */
typedef struct math_use {
    const char *name; /* the name of its double form: "exp", "atan2" */
    int arity;
    wf_dtype type; /* WF_F32 or WF_F64 */
    int lanes;     /* a power of two up to 128; 1 is a scalar, not a vector of one */
} math_use;

/* Appends to a module, for each of the distinct `uses`, an internal function that is named like
 * @weft.exp.v16f32 or @weft.exp.f32, and whatever those need. The module defines attributes #0
 * for functions that are always inlined. Beyond the C runtime's symbols, it may refer only to
 * the routines in `device->vector_functions`. It declares llvm.fmuladd, so no other part may. */
void llvm_math_define(const target *device, const math_use *uses, size_t count, text *out);

/* Writes the symbol of the vector routine that bit number `bit` of `vector_functions` stands
 * for on this device, so that the back end can look for it. False if there is none. */
enum { MATH_SYMBOL_BYTES = 48 };
bool llvm_math_symbol(const target *device, int bit, char symbol[MATH_SYMBOL_BYTES]);

#endif
