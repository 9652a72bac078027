/* The state that the parts of lowering share. They recurse only as deep as nests and index
 * expressions go, which the planner bounds. */
#ifndef WEFT_CODEGEN_LOWER_LOWERING_H
#define WEFT_CODEGEN_LOWER_LOWERING_H

#include "codegen/ir/expand.h"

enum { SLOPE_ANY = KERNEL_PICKED_STRIDE + 1 };

typedef struct value_facts {
    uint64_t loops; /* that it depends on */
    int32_t stage;  /* how many reductions, one after another, it has to wait for */
    bool late;      /* differs by lane, and is not simply an index or a load at one */
    /* Of an index: what it adds from lane to lane, if that is a small constant, or SLOPE_ANY; and
     * whether that holds only between the seams of a roll, pad or reshape. */
    int slope;
    bool seamed;
} value_facts;

/* What is known inside the loops that are open. Entering a loop works on a copy. */
typedef struct position {
    uint64_t open;
    ir_value variables[KERNEL_MAX_LOOPS]; /* of a vector loop, in the first lane */
    ir_value *values; /* NO_VALUE until computed; an index only in the first lane */
    int32_t lanes;    /* of the vector loop that is open; 1 if there is none */
    int32_t spacing;  /* between the elements of neighbouring lanes */
    ir_value live;    /* how many of them are within its extent; NO_VALUE if all */
} position;

typedef struct range {
    ir_value begin, end;
} range;

typedef struct lowering {
    ir *code;
    const kernel *description;
    value_facts *facts;
    uint64_t vector_loops;
    position here;
    ir_value *stack_arrays; /* for each value that has one: its number, as a load's `detail` */
    range tile[2];          /* CPU: this task's share of the last two loops of nest 0 */
    ir_value member;        /* GPU: the thread's place in its team */
} lowering;

/* An IR_VARIABLE; or in a sweep across a tile, the number of an array on the stack. */
typedef ir_value holder;

typedef struct accumulator {
    holder running;
    holder location; /* argmin and argmax: where `running` was found; otherwise NO_VALUE */
    holder total;    /* a blocked sum: takes `running` after each block; otherwise NO_VALUE */
    bool on_stack;
} accumulator;

/* What a nest's loops are run for: reductions, or the stores. */
typedef struct sweep {
    int32_t nest;
    LIST(int32_t) goals;
    accumulator *accumulators; /* one for each goal; NULL for the stores */
} sweep;

static inline bool lowering_is_across(const lowering *state, const kernel_value *value)
{
    return value->kind == VALUE_REDUCE && state->description->nests[value->detail].across;
}

static inline bool lowering_varies(const lowering *state, int32_t value)
{
    return state->facts[value].loops & state->vector_loops;
}

/* lower_values.c */
void values_analyse(lowering *state);
/* Begins a block, and returns the position to go back to after it. */
position values_enter(lowering *state);
void values_bind(lowering *state, int32_t loop, ir_value variable);
/* Computes all that the goals need and the open loops allow. */
void values_compute(lowering *state, const int32_t *goals, int32_t count);
ir_value values_compute_one(lowering *state, int32_t value);
/* A value that has been computed, in all its lanes. */
ir_value values_all_lanes(lowering *state, int32_t value);
ir_value values_lane_numbers(lowering *state);

/* lower_access.c */
ir_value access_load(lowering *state, const kernel_value *load);
void access_store(lowering *state, const kernel_value *store);

/* One IR_LOAD, or with `stored` one IR_STORE, on the buffer that `access` names. */
ir_value access_add(lowering *state, const kernel_value *access, int lanes, ir_value address,
                    ir_value live, ir_value stored);

/* If the load looks ahead: asks for `lanes` elements at that distance from `address`. */
void access_prefetch(lowering *state, const kernel_value *load, int lanes, ir_value address);

/* lower_stack.c */
void stack_stage_tile(lowering *state);
ir_value stack_load_staged(lowering *state, const kernel_value *load);
/* An array with an element for each step of the tile's last loop, and the open vector of it. */
holder stack_add_tile_row(lowering *state, int type);
ir_value stack_access_tile_row(lowering *state, holder row, ir_value stored);
void stack_hold(lowering *state, int32_t value);
ir_value stack_recall(lowering *state, const kernel_value *recall);

/* lower_reduce.c */
/* Runs those of one stage that `due` picks, all that share a nest together. */
void reduce_stage(lowering *state, const bool *due, int32_t stage);
/* Runs the reductions that go across the tile, and leaves their results on the stack. */
void reduce_across_tile(lowering *state);
void reduce_accumulate(lowering *state, const sweep *reductions);
bool reduce_is_blocked(const sweep *job);
void reduce_end_block(lowering *state, const sweep *reductions);

/* lower_run.c: runs the loops of a nest other than 0. */
void lower_sweep(lowering *state, const sweep *job);

#endif
