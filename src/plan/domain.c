/* The loops of a new kernel, over the elements that it stores. */
#include "src/plan/schedule.h"

#include <string.h>

form_id domain_add_loop(const planner *state, group *owner, int32_t stage, group_loop added)
{
    const int32_t number = owner->loops.count;
    added.variable = index_loop(&owner->pool, number, added.extent);
    added.stage = stage;
    LIST_PUSH(state->scratch, owner->loops, added);
    group_stage *home = &owner->stages.items[stage];
    home->loops[home->loop_count++] = number;
    return added.variable;
}

static form_id add_output_loop(const planner *state, group *owner, int64_t extent)
{
    return domain_add_loop(
        state, owner, 0,
        (group_loop){.extent = extent, .mean_extent = (double)extent, .limit = NO_FORM});
}

/* The loop along a window comes last, and is the kernel's row. */
static void add_scan_loops(const planner *state, group *owner)
{
    index_pool *pool = &owner->pool;
    const int64_t length = owner->extents[owner->scan.axis], window = owner->scan.window;
    for (int axis = 0; axis < owner->rank; axis++) {
        const int64_t extent =
            axis == owner->scan.axis ? divide_up(length, window) : owner->extents[axis];
        if (extent > 1)
            owner->identity[axis] = add_output_loop(state, owner, extent);
    }
    owner->row_anchor = owner->loops.count - 1;
    form_id *along = &owner->identity[owner->scan.axis];
    const group_loop row = {
        .extent = window,
        .mean_extent = (double)length / (double)divide_up(length, window),
        .limit = window == length ? NO_FORM
                                  : index_add(pool, index_constant(pool, length), -window, *along)};
    *along = index_add(pool, domain_add_loop(state, owner, 0, row), window, *along);
}

static void add_axis_loop(const planner *state, group *owner, int axis)
{
    const int64_t copies = axis == owner->unrolled.axis ? owner->unrolled.copies : 1;
    owner->identity[axis] = index_add(&owner->pool, FORM_ZERO, copies,
                                      add_output_loop(state, owner, owner->extents[axis] / copies));
}

static void add_output_loops(const planner *state, group *owner, const entry *space)
{
    int axes[WF_MAX_RANK], count = 0;
    for (int axis = 0; axis < owner->rank; axis++)
        if (owner->extents[axis] > (axis == owner->unrolled.axis ? owner->unrolled.copies : 1))
            axes[count++] = axis;
    const bool is_fused = count > 1 &&
                          (owner->unrolled.copies == 1 || owner->unrolled.axis < axes[count - 2]) &&
                          state->scheduler->fuses_last_axis(space, owner->extents[axes[count - 1]]);
    for (int at = 0; at < count - (is_fused ? 2 : 0); at++)
        add_axis_loop(state, owner, axes[at]);
    if (!is_fused)
        return;
    const int64_t inner = owner->extents[axes[count - 1]];
    owner->fused_extent = inner;
    const form_id both = add_output_loop(state, owner, owner->extents[axes[count - 2]] * inner);
    owner->identity[axes[count - 2]] = index_quotient(&owner->pool, both, inner);
    owner->identity[axes[count - 1]] = index_modulo(&owner->pool, both, inner);
}

group *domain_create_group(planner *state, const entry *space, bool may_unroll)
{
    group *fresh = ARENA_NEW(state->scratch, group, 1);
    *fresh = (group){.number = state->groups.count,
                     .update = NO_ENTRY,
                     .rank = space->node.rank,
                     .extents = space->extents,
                     .size = space->size,
                     .scan = space->scan,
                     .unrolled.copies = 1,
                     .band = (int32_t)larger(1, space->band),
                     .matrix = space->matrix,
                     .row_anchor = NO_ROW};
    if (may_unroll && fresh->band == 1 && !space->scan.window && state->fusion &&
        state->most_leaves > 4 * LONGEST_STACK)
        fresh->unrolled = state->scheduler->unrolls_outputs(space);
    fresh->has_unrolled = fresh->unrolled.copies > 1;
    index_pool_init(&fresh->pool, state->scratch);
    LIST_PUSH(state->scratch, fresh->stages, (group_stage){.anchor = NO_LOOP});
    if (fresh->scan.window)
        add_scan_loops(state, fresh);
    else
        add_output_loops(state, fresh, space);
    fresh->output_loops = fresh->loops.count;
    LIST_PUSH(state->scratch, state->groups, fresh);
    return fresh;
}

void domain_element(group *owner, int32_t copy, form_id *index)
{
    memcpy(index, owner->identity, sizeof owner->identity);
    index[owner->unrolled.axis] = index_shift(&owner->pool, index[owner->unrolled.axis], copy);
}
