/* One element on the host. The caller sets the floating-point mode. */
#ifndef WEFT_CODEGEN_SCALAR_H
#define WEFT_CODEGEN_SCALAR_H

#include "codegen/dtype.h"

/* Any float is held exactly in `real`. Integers are extended to 64 bits; bool is 0 or 1. */
typedef union scalar {
    double real;
    int64_t integer;
    uint64_t natural;
} scalar;

/* To and from an element's bits, in the low bytes of a word. */
uint64_t scalar_encode(wf_dtype type, scalar value);
scalar scalar_decode(wf_dtype type, uint64_t bits);

scalar scalar_load(wf_dtype type, const void *elements, int64_t position);
void scalar_store(wf_dtype type, void *elements, int64_t position, scalar value);

/* Rounds a double, or wraps a 64-bit integer, to what `type` can hold. */
scalar scalar_narrow(wf_dtype type, scalar value);

scalar scalar_cast(wf_dtype from, wf_dtype to, scalar value);

/* The shortest decimal that reads back as the same value, with a point whatever the locale. */
enum { SCALAR_TEXT_BYTES = 40 };
void scalar_format(wf_dtype type, scalar value, char text[SCALAR_TEXT_BYTES]);

#endif
