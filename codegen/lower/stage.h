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

static inline int32_t pass_lanes(const pass *current)
{
    return current->stage->schedule.lanes;
}

static inline int32_t pass_edge(const pass *current)
{
    return current->state->description->stages[current->carried.stage].edge;
}

pass pass_begin(lowering *state, int32_t stage);

/* Whether the body has a version for the interior that can run here. */
bool pass_has_interior(const pass *current);

/* Whether the present vector is in the interior; NO_VALUE unless pass_has_interior. */
ir_value pass_find_is_interior(const pass *current);

/* The same pass with the results for the interior, which keep the same accumulators. */
pass pass_for_interior(const pass *current);

/* The result of another stage only becomes needed. */
void pass_add_result(pass *current, int32_t value);

/* Computes all that the pass needs and the open loops allow. */
void pass_hoist(const pass *current);

/* Runs the loops from `loop` inwards. */
void pass_run_loops(const pass *current, int32_t loop);

/* With all the stage's variables bound. Every load comes before any store, which is what lets an
 * output take an input's place. On a GPU, the thread's vector may be the last of its row. */
void pass_run_body(const pass *current);

/* The body as it is, for a vector with that many live lanes; or NO_VALUE for all. */
void pass_run_vector(const pass *current, ir_value live);

/* Runs a simpler version of the body where `is_plain` holds, unless that is NO_VALUE. */
void pass_run_either(const pass *current, ir_value is_plain, bool in_interior, ir_value plain_live,
                     ir_value live);

/* The start of a vector, or of one element, moved back if it would pass the end. */
ir_value pass_shift_inwards(const pass *current, int32_t loop, ir_value start);

/* GPU: has the block's threads take the vectors of the stage's ranges in turn. */
void pass_run_tile(const pass *current);

/* How far one step of a task, a thread or a fused loop takes a loop. */
ir_value pass_unit(const pass *current, int32_t loop);

/* The loop that changes slowest when a number counts through all of them. */
int32_t pass_outermost_loop(const pass *current);

/* Where each loop stands at step `number` of that count. The outermost may be past its end. */
void pass_locate(const pass *current, ir_value number, ir_value *starts);

#endif
