/* A group's loops and what runs in them, as the schedules see them. */
#ifndef WEFT_SRC_PLAN_LOOPS_H
#define WEFT_SRC_PLAN_LOOPS_H

#include "src/plan/planner.h"

/* An operation, load or store. */
typedef struct chore {
    int32_t nest;

    form_id address; /* NO_FORM unless it touches memory */
    int bytes;       /* of its type */
    int cost;
    bool accumulates, is_store;
    bool base_is_aligned;
} chore;

typedef struct loop_view {
    group *owner;
    bool scatters;
    LIST(chore) chores;
} loop_view;

/* Splits off the row, links the nests into a tree, merges loops and lists the chores. */
loop_view loops_prepare(const planner *state, group *owner);

/* How many times the body of a nest runs: for one run of its parent's body, and in all. */
double loops_length(const group *owner, int32_t nest);
double loops_trips(const group *owner, int32_t nest);

bool loops_nest_within(const group *owner, int32_t nest, int32_t ancestor);

/* False for a loop that another's extent depends on. */
bool loops_can_vectorise(const group *owner, int32_t loop);

/* A load or store, which is in no nest yet. */
chore loops_access(const entry *array, form_id address);

/* Whether, apart from the variable of `loop`, the form is a multiple of `unit`. */
bool loops_is_multiple(const group *owner, form_id form, int32_t loop, int64_t unit);

/* Whether each of the nest's vectors is contiguous in the access, and starts on a multiple of its
 * own size or of 16 bytes. */
bool loops_is_aligned(const group *owner, int32_t nest, const chore *access);

/* Moves one of a nest's loops so that `from_end` others come after it. */
void loops_move(group *owner, int32_t loop, int32_t from_end);

/* A loop of nest 0 along which lies an access that `vector_loop` scatters; or NO_LOOP. */
int32_t loops_crosswise(const loop_view *view, int32_t vector_loop);

static inline group_loop *loops_innermost(const group *owner, int32_t nest)
{
    const group_nest *home = &owner->nests.items[nest];
    return &owner->loops.items[home->loops[home->loop_count - 1]];
}

static inline int64_t divide_up(int64_t dividend, int64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

/* For an address that is scattered along nest 0's last loop, contiguous along the one before, and
 * depends on no data: its step there, 1 or -1. Otherwise 0. */
int loops_reads_across(const group *owner, form_id address);

void schedule_for_cpu(const target *device_traits, const loop_view *view);
void schedule_for_gpu(const target *device_traits, const loop_view *view);

#endif
