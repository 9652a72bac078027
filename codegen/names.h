/* What a kernel's source calls things. No name comes from a user. */
#ifndef WEFT_CODEGEN_NAMES_H
#define WEFT_CODEGEN_NAMES_H

#include "codegen/kernel.h"
#include "support/arena.h"

/* "in0", "out1", "stride2"; past the last parameter, "stack0" */
const char *name_parameter(arena *scratch, const kernel *description, int32_t position);

/* "i", "j", ... */
const char *name_loop(arena *scratch, int32_t loop);

#endif
