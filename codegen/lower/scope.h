/* The state of lowering, and what is known inside the loops that are open. Its parts, each of which
 * calls only those before it:
 *
 *   scope.c       loop variables, indices and arithmetic
 *   access.c      loads and stores
 *   transpose.c   the copy of a tile
 *   accumulate.c  the state that a stage carries from step to step
 *   scan.c        one step of a scan
 *   stage.c       the loops of a stage, and the order of values and stages
 *   steps.c       the innermost of those loops; stage.c calls it too
 *   sequence.c    the trips of a `for` or a `while`; stage.c calls it too, for such a stage
 *   lower.c       stage 0, as tasks or threads
 *
 * They recurse only as deep as stages and index expressions go, which the planner bounds. */
#ifndef WEFT_CODEGEN_LOWER_SCOPE_H
#define WEFT_CODEGEN_LOWER_SCOPE_H

#include "codegen/ir/expand.h"
#include "codegen/lower/dependence.h"

typedef struct range {
    ir_value begin, end;
} range;

/* Entering a loop or a branch works on a copy. */
typedef struct scope {
    uint64_t open;
    ir_value variables[KERNEL_MAX_LOOPS]; /* of a vector loop, in the first lane */
    ir_value *values; /* NO_VALUE until computed; an index only in the first lane */
    int32_t lanes;    /* of the vector loop that is open; 1 if there is none */
    int32_t spacing;  /* between the elements of neighbouring lanes */
    ir_value live;    /* how many of them are within its extent; NO_VALUE if all */
} scope;

typedef struct lowering {
    ir *code;
    const kernel *description;
    const dependence *facts;
    scope here;
    range tile[KERNEL_MAX_LOOPS]; /* this task's or block's part of each loop of stage 0 */
    /* Where local buffers begin along each loop. With stages at AT_TILE, a last tile moves back
     * until it is whole. */
    ir_value origins[KERNEL_MAX_LOOPS];
    ir_value member;    /* GPU: the thread's place among those that share an element */
    ir_value is_active; /* GPU: false in threads that only take part in shuffles; or NO_VALUE */
} lowering;

static inline bool lowering_is_for_gpu(const lowering *state)
{
    return target_is_gpu(&state->description->device);
}

static inline const kernel_value *lowering_value(const lowering *state, int32_t value)
{
    return &state->description->values[value];
}

/* For a value that is VALUE_CONSTANT. */
static inline int32_t lowering_constant(const lowering *state, int32_t value)
{
    return (int32_t)lowering_value(state, value)->detail;
}

/* Begins a block, and returns the scope to go back to after it. */
scope scope_enter(lowering *state);
void scope_bind(lowering *state, int32_t loop, ir_value variable);

/* Of a value that is neither a load nor a result, from its operands. */
ir_value scope_compute(lowering *state, const kernel_value *value);

/* An index that depends on no data, with whatever it needs. */
ir_value scope_index(lowering *state, int32_t value);

/* A value that has been computed, in all its lanes. */
ir_value scope_all_lanes(lowering *state, int32_t value);
ir_value scope_lane_numbers(lowering *state);

#endif
