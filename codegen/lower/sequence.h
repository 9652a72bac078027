#ifndef WEFT_CODEGEN_LOWER_SEQUENCE_H
#define WEFT_CODEGEN_LOWER_SEQUENCE_H

#include "codegen/lower/scope.h"

/* Runs a stage that carries values from trip to trip, for all of its results at once. */
void sequence_run(lowering *state, int32_t stage);

#endif
