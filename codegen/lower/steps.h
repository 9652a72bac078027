/* The innermost loop of a pass: its whole vectors, and the ends that do not fill one. */
#ifndef WEFT_CODEGEN_LOWER_STEPS_H
#define WEFT_CODEGEN_LOWER_STEPS_H

#include "codegen/lower/stage.h"

void steps_run(const pass *current, range span, ir_value step);

/* The same in the schedule's own step, and in the blocks of a long sum if there are any. */
void steps_run_in_blocks(const pass *current, range span);

#endif
