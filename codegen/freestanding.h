/* The parts of a C99 file that needs no library. Each is appended to the file as it is first
 * needed, and the caller then adds the function that ties them together. */
#ifndef WEFT_CODEGEN_FREESTANDING_H
#define WEFT_CODEGEN_FREESTANDING_H

#include "codegen/emitters.h"

typedef struct freestanding_kernel {
    const kernel *description;
    const ir *code;
} freestanding_kernel;

typedef struct freestanding_file {
    arena *scratch;
    const char *name; /* which begins each name that the file defines */
    text *out;
    definitions routines; /* their names */
    LIST(freestanding_kernel) kernels;
} freestanding_file;

/* One thread with one lane, and portable maths. */
target freestanding_target(void);

/* What must come first: the headers, and the demands on the compiler. */
extern const char freestanding_preamble[];

/* Both are of a type as it is in memory. */
const char *freestanding_type(int type);
const char *freestanding_constant(const freestanding_file *file, wf_dtype type, uint64_t bits);

/* A kernel's argument: a C expression, or if that is NULL the word that it always is. */
typedef struct freestanding_argument {
    const char *expression;
    uint64_t word;
} freestanding_argument;

/* Adds the kernel, with the known words as constants in it, and appends a call of it to `caller`.
 */
void freestanding_call(freestanding_file *file, const kernel *general,
                       const freestanding_argument *arguments, text *caller);

/* Statements for the caller's function, with no loads or stores. The name of an IR_ARGUMENT may be
 * any C expression, and a variable keeps its name. */
ir *freestanding_begin_code(const freestanding_file *file);
void freestanding_end_code(freestanding_file *file, ir *code, text *caller);

#endif
