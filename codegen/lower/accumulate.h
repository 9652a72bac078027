/* The state that a stage carries from step to step: an accumulator for each reduction or scan. At
 * the end a reduction's is combined by a fixed tree, across the lanes and then across the threads.
 */
#ifndef WEFT_CODEGEN_LOWER_ACCUMULATE_H
#define WEFT_CODEGEN_LOWER_ACCUMULATE_H

#include "codegen/lower/scope.h"

/* Each is an IR_VARIABLE; or at AT_TILE_ROW, the number of a local buffer. */
typedef struct accumulator {
    int32_t value; /* in the description */
    ir_value running;
    ir_value location; /* argmin and argmax: where `running` was found; otherwise NO_VALUE */
    ir_value total;    /* a sum in blocks: takes `running` after each; otherwise NO_VALUE */
} accumulator;

/* Of one pass over a stage. */
typedef struct carried_state {
    int32_t stage;
    bool scans;
    ir_value counts; /* GPU: false in a thread that takes a step only for a scan's shuffles; or
                        NO_VALUE */
    LIST(accumulator) accumulators; /* the reductions', and then the scans' */
} carried_state;

/* Before the stage's loops. Only the `value` of each accumulator is set. */
void accumulate_begin(lowering *state, carried_state *carried);

/* In the innermost loop, once the operands are computed. */
void accumulate_step(lowering *state, const carried_state *carried);

bool accumulate_has_blocks(const carried_state *carried);
void accumulate_end_block(lowering *state, const carried_state *carried);

/* After the loops: gives each reduction its value. */
void accumulate_finish(lowering *state, const carried_state *carried);

ir_value accumulate_identity(ir *code, operation which, int type);

/* GPU: `own`, as the thread has it whose number differs in the bit `distance`. */
ir_value accumulate_shuffle(ir *code, ir_value own, ir_value distance);

/* GPU: opens a loop over the bits of a thread's number in which those that share an element differ,
 * and returns the bit. */
ir_value accumulate_begin_levels(lowering *state);

#endif
