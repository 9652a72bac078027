#ifndef WEFT_CODEGEN_LOWER_TRANSPOSE_H
#define WEFT_CODEGEN_LOWER_TRANSPOSE_H

#include "codegen/lower/scope.h"

/* Runs a store at AT_TILE_TRANSPOSED. Its value is a load that is contiguous along the last loop
 * but one, and its own address is contiguous along the last, so memory is touched in order on both
 * sides. */
void transpose_tile(lowering *state, const kernel_value *store);

#endif
