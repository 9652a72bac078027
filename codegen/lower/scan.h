#ifndef WEFT_CODEGEN_LOWER_SCAN_H
#define WEFT_CODEGEN_LOWER_SCAN_H

#include "codegen/lower/accumulate.h"

/* Gives a VALUE_SCAN at the present step, and moves its accumulator on. Lanes and threads that are
 * past the end of the loop come after all the others, so what they hold does not matter. */
ir_value scan_step(lowering *state, const carried_state *carried, int32_t value);

#endif
