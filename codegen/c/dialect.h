/* Where the languages that are like C differ. In a template, $ stands for a type. */
#ifndef WEFT_CODEGEN_C_DIALECT_H
#define WEFT_CODEGEN_C_DIALECT_H

#include "codegen/dtype.h"
#include "codegen/target.h"

typedef struct c_dialect {
    const char *types[DTYPE_COUNT];
    const char *long_suffix;
    const char *float32_suffix; /* of a maths function's name */
    const char *strict_preamble, *float64_preamble;
    const char *kernel_before_size, *kernel_after_size; /* around the block's size */
    const char *global, *shared, *restricted;
    const char *block, *thread, *barrier;
    const char *bitcasts[DTYPE_COUNT];     /* to each type */
    const char *from_float16, *to_float16; /* definitions */
    const char *shuffle;                   /* the parameters and body of a definition */
    /* Atomic functions, for 32 and for 64 bits; then one that adds floats, if there is one. */
    const char *atomic_add[2], *atomic_min[2], *atomic_max[2], *atomic_swap_if[2],
        *atomic_float_add;
    const char *atomic64_preamble;
    const char *function;        /* what a definition begins with */
    const char *unroll;          /* a line before a short loop, or NULL */
    const char *table;           /* and what that of a routine's constant list does */
    const char *shuffle_in_warp; /* an intrinsic that needs no shared memory, or NULL */
} c_dialect;

const c_dialect *c_dialect_of(const target *device);

#endif
