/* Float32 functions that are written into the kernel, for CPUs with TARGET_FMA. A call to a
 * library costs more than its own time: it spills every vector register of the loop around it. */
#ifndef WEFT_CODEGEN_MATH_INLINE_H
#define WEFT_CODEGEN_MATH_INLINE_H

#include "codegen/math/builder.h"

typedef struct inlined_function {
    const char *name;
    bool needs_library; /* for rare arguments */
    /* `library` is the symbol of the library's form, at the same number of lanes. */
    term (*write)(builder *code, const term *arguments, const char *library);
} inlined_function;

/* NULL if the function has no inlined form. */
const inlined_function *inlined_function_find(const char *name, bool fast_math);

#endif
