/* Running a stage's loops, and inside them the values and stages that its results need. Each value
 * is computed in the outermost loop that it can be. */
#ifndef WEFT_CODEGEN_LOWER_STAGE_H
#define WEFT_CODEGEN_LOWER_STAGE_H

#include "codegen/lower/accumulate.h"

/* One pass over a stage's loops. */
typedef struct pass {
    lowering *state;
    const kernel_stage *stage;
    LIST(int32_t) needed; /* the values that its innermost loop must have */
    LIST(int32_t) stores;
    carried_state carried;
    range ranges[KERNEL_MAX_LOOPS];
    int32_t last_loop, sharing;
    ir_value may_store; /* or NO_VALUE */
} pass;

pass pass_begin(lowering *state, int32_t stage);

/* The result of another stage only becomes needed. */
void pass_add_result(pass *current, int32_t value);

/* Computes all that the pass needs and the open loops allow. */
void pass_hoist(const pass *current);

/* Runs the loops from `loop` inwards. */
void pass_run_loops(const pass *current, int32_t loop);

/* With all the stage's variables bound. Every load comes before any store, which is what lets an
 * output take an input's place. On a GPU, the thread's vector may be the last of its row. */
void pass_run_body(const pass *current);

/* GPU: has the block's threads take the vectors of the stage's ranges in turn. */
void pass_run_tile(const pass *current);

/* How far one step of a task, a thread or a fused loop takes a loop. */
ir_value pass_unit(const pass *current, int32_t loop);

/* The loop that changes slowest when a number counts through all of them. */
int32_t pass_outermost_loop(const pass *current);

/* Where each loop stands at step `number` of that count. The outermost may be past its end. */
void pass_locate(const pass *current, ir_value number, ir_value *starts);

#endif
