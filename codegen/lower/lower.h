/* Lowering: from a description to loops, for every back end. */
#ifndef WEFT_CODEGEN_LOWER_LOWER_H
#define WEFT_CODEGEN_LOWER_LOWER_H

#include "codegen/ir/ir.h"

ir *lower_kernel(arena *scratch, const kernel *description);

#endif
