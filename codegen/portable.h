/* An element-wise operation's portable result on the host, by running its loop IR. */
#ifndef WEFT_CODEGEN_PORTABLE_H
#define WEFT_CODEGEN_PORTABLE_H

#include "codegen/operation.h"
#include "support/arena.h"

typedef struct portable_operation portable_operation;

/* `type` is that of the last operand, and `result` matters only to a cast. */
const portable_operation *portable_prepare(arena *scratch, operation which, wf_dtype type,
                                           wf_dtype result);

/* For one thread at a time. The caller sets the floating-point mode. */
scalar portable_evaluate(const portable_operation *prepared, const scalar *operands);

#endif
