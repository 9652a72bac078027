/* A group's loops and what runs in them, as the schedules see them. */
#ifndef WEFT_SRC_PLAN_LOOPS_H
#define WEFT_SRC_PLAN_LOOPS_H

#include "src/plan/planner.h"

/* An operation, load or store. */
typedef struct statement {
    int32_t stage;
    form_id address; /* NO_FORM unless it touches memory */
    int bytes;       /* of its type */
    int cost;
    bool accumulates, scans, is_store;
    bool base_is_aligned;
    request *asked;          /* NULL for a store */
    access_schedule *access; /* NULL unless it touches an array */
} statement;

typedef struct loop_nest {
    const planner *state;
    const target *device;
    group *owner;
    bool scatters;
    LIST(statement) statements;
    LIST(statement) rare_statements; /* which the schedulers leave out of their costs */
} loop_nest;

/* Splits off the row, links the stages into a tree, merges loops and lists the statements. */
loop_nest loops_prepare(const planner *state, group *owner);

statement loops_statement_of(const loop_nest *nest, request *asked);
statement loops_statement_of_store(const loop_nest *nest, group_store *store);

/* How many times the body of a stage runs: for one run of its parent's body, and in all. */
double loops_length(const group *owner, int32_t stage);
double loops_trips(const group *owner, int32_t stage);

bool loops_stage_within(const group *owner, int32_t stage, int32_t ancestor);

/* False for a loop that another's extent depends on. */
bool loops_can_vectorise(const group *owner, int32_t loop);

/* The one among a set of loops that is vectorised, or NO_LOOP. */
int32_t loops_vector_loop(const group *owner, uint64_t loops);

/* Into how many pieces stage 0 is divided: tiles on a CPU, and threads' vectors on a GPU. */
double loops_parallel_steps(const group *owner, bool on_gpu);

/* Whether, apart from the variable of `loop`, the form is a multiple of `unit`. */
bool loops_is_multiple(const group *owner, form_id form, int32_t loop, int64_t unit);

/* Whether each of the stage's vectors is contiguous in the access, and starts on a multiple of its
 * own size or of 16 bytes. */
bool loops_is_aligned(const group *owner, int32_t stage, const statement *access);

/* Moves one of a stage's loops so that `from_end` others come after it. */
void loops_move(group *owner, int32_t loop, int32_t from_end);

/* A loop of stage 0 along which lies an access that `vector_loop` scatters; or NO_LOOP. */
int32_t loops_crosswise(const loop_nest *nest, int32_t vector_loop);

static inline group_loop *loops_innermost(const group *owner, int32_t stage)
{
    const group_stage *home = &owner->stages.items[stage];
    return &owner->loops.items[home->loops[home->loop_count - 1]];
}

static inline int64_t divide_up(int64_t dividend, int64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

/* For an address that is scattered along stage 0's last loop, contiguous along the one before, and
 * depends on no data: its step there, 1 or -1. Otherwise 0. */
int loops_reads_transposed(const group *owner, form_id address);

#endif
