/* Scatters. Where many values go into few bins, they go into private copies of the bins, and a
 * reduction then combines the copies. A CPU gives each copy a window of the values, as one task. A
 * GPU deals the values out in turn, so that the threads that run together seldom meet. */
#include "src/plan/schedule.h"

static int64_t *words_of(const planner *state, int64_t first, int64_t second)
{
    int64_t *words = ARENA_NEW(state->scratch, int64_t, 2);
    words[0] = first;
    words[1] = second;
    return words;
}

/* An entry of the model's type and shape, unless the caller changes them. */
static entry entry_like(const planner *state, int32_t model, node_kind kind, operation which)
{
    const entry *like = entry_at(state, model);
    return (entry){.node = {.kind = (uint8_t)kind,
                            .operation = (uint8_t)which,
                            .dtype = like->node.dtype,
                            .rank = like->node.rank,
                            .operand_count = 1},
                   .operands = {model},
                   .extents = like->extents,
                   .size = like->size};
}

/* Of a matrix with a row for each copy. */
static int32_t add_column_reduction(planner *state, int32_t matrix, operation which)
{
    entry total = entry_like(state, matrix, NODE_REDUCE, which);
    total.attributes = words_of(state, total.extents[0], 1);
    total.size = total.extents[1];
    total.extents = words_of(state, 1, total.size);
    return entries_add(state, total);
}

/* A sum starts from +0, but a bin that got nothing except -0 must stay -0. */
static int32_t add_sign_of_zero(planner *state, int32_t matrix, int32_t sum)
{
    entry signs = entry_like(state, matrix, NODE_MAP, OP_SIGNBIT);
    signs.node.dtype = WF_BOOL;
    const int32_t magnitude = entries_add(state, entry_like(state, sum, NODE_MAP, OP_ABS));
    entry choice = entry_like(state, sum, NODE_MAP, OP_WHERE);
    choice.node.operand_count = 3;
    choice.operands[0] = add_column_reduction(state, entries_add(state, signs), OP_MINIMUM);
    choice.operands[1] = entries_add(state, entry_like(state, magnitude, NODE_MAP, OP_NEGATIVE));
    choice.operands[2] = sum;
    return entries_add(state, choice);
}

/* The copies lie one after another along axis 0. */
static int32_t add_private_scatter(planner *state, int32_t position, int64_t copies)
{
    entry partial = *entry_at(state, position);
    const wf_dtype dtype = partial.node.dtype;
    int64_t *extents = ARENA_NEW(state->scratch, int64_t, partial.node.rank);
    for (int axis = 0; axis < partial.node.rank; axis++)
        extents[axis] = partial.extents[axis] * (axis == 0 ? copies : 1);
    const uint64_t bits = scalar_encode(dtype, scatter_identity(partial.node.operation, dtype));
    partial.extents = extents;
    partial.size *= copies;
    partial.private_copies = copies;
    partial.forced = CUT_PRIVATE_BINS;
    partial.operands[0] = entries_add(
        state, (entry){.node = {.kind = NODE_CONSTANT, .dtype = dtype, .rank = partial.node.rank},
                       .extents = extents,
                       .attributes = words_of(state, (int64_t)bits, 0),
                       .size = partial.size});
    return entries_add(state, partial);
}

void scatter_privatise(planner *state, int32_t position)
{
    entry whole = *entry_at(state, position);
    const operation which = whole.node.operation;
    if (which == OP_REPLACE || whole.node.rank == WF_MAX_RANK)
        return;
    const entry *values = entry_at(state, whole.operands[1]);
    const int64_t length = values->extents[whole.attributes[0]];
    int64_t copies = smaller(state->scheduler->private_copies(&whole, values), length / 2);
    if (copies < 2)
        return;
    if (state->scheduler->scatters_in_order)
        copies = divide_up(length, divide_up(length, copies));

    entry rows = entry_like(state, add_private_scatter(state, position, copies), NODE_RESHAPE, 0);
    rows.node.rank = 2;
    rows.extents = words_of(state, copies, whole.size);
    const int32_t matrix = entries_add(state, rows);
    entry bins = entry_like(state, position, NODE_RESHAPE, 0);
    bins.operands[0] = add_column_reduction(state, matrix, which);
    if (which == OP_ADD && dtype_is_float(whole.node.dtype))
        bins.operands[0] = add_sign_of_zero(state, matrix, bins.operands[0]);
    whole.node.kind = NODE_MAP;
    whole.node.operand_count = 2;
    whole.operands[1] = entries_add(state, bins);
    *entry_at(state, position) = whole;
}

static form_id add_loop(const planner *state, group *owner, int64_t extent, form_id limit)
{
    if (extent == 1)
        return FORM_ZERO;
    return domain_add_loop(
        state, owner, 0,
        (group_loop){.extent = extent, .mean_extent = (double)extent, .limit = limit});
}

/* The kernel's row runs along a window and the axes after it. Gives the window's number. */
static form_id add_window_loops(const planner *state, group *owner, const entry *scatter)
{
    index_pool *pool = &owner->pool;
    form_id copy = FORM_ZERO;
    for (int axis = 0; axis < owner->rank; axis++) {
        const int64_t extent = owner->extents[axis];
        if (axis != scatter->attributes[0]) {
            owner->identity[axis] = add_loop(state, owner, extent, NO_FORM);
            continue;
        }
        const int64_t window = divide_up(extent, scatter->private_copies);
        copy = add_loop(state, owner, scatter->private_copies, NO_FORM);
        owner->row_anchor = owner->loops.count - 1;
        const form_id left = index_add(pool, index_constant(pool, extent), -window, copy);
        owner->identity[axis] = index_add(pool, add_loop(state, owner, window, left), window, copy);
    }
    owner->output_loops = owner->loops.count;
    return copy;
}

static bool is_in_order(const planner *state, const entry *scatter)
{
    return state->scheduler->scatters_in_order && !scatter->attributes[SCATTER_IS_DISTINCT];
}

group *scatter_create_group(planner *state, const entry *scatter, form_id *offset)
{
    entry space = *entry_at(state, scatter->operands[1]);
    const entry *indices = entry_at(state, scatter->operands[2]);
    group *fresh;
    form_id copy = FORM_ZERO;
    if (scatter->private_copies && is_in_order(state, scatter)) {
        fresh = domain_create_group(state, &(entry){.extents = space.extents, .size = space.size},
                                    false);
        fresh->rank = space.node.rank;
        copy = add_window_loops(state, fresh, scatter);
    } else {
        if (indices->scan.window && indices->size == space.size && !is_in_order(state, scatter))
            space.scan = indices->scan;
        fresh = domain_create_group(state, &space, false);
        if (scatter->private_copies)
            copy = index_modulo(&fresh->pool, fresh->identity[scatter->attributes[0]],
                                scatter->private_copies);
    }
    *offset = index_add(&fresh->pool, FORM_ZERO, scatter->size / larger(1, scatter->private_copies),
                        copy);
    return fresh;
}

bool scatter_is_serial(const planner *state, const group *owner)
{
    if (owner->update == NO_ENTRY)
        return false;
    const entry *update = entry_at(state, owner->update);
    return update->node.kind == NODE_SCATTER && is_in_order(state, update) &&
           !update->private_copies;
}

/* Two steps of a loop cannot meet if the address has a term for the loop's own variable. */
double scatter_keep_order(const loop_nest *nest)
{
    group *owner = nest->owner;
    const group_stage *parallel = &owner->stages.items[0];
    double steps = 1;
    if (!nest->scatters || !is_in_order(nest->state, entry_at(nest->state, owner->update)))
        return steps;
    for (int32_t at = 0; at < parallel->loop_count; at++) {
        group_loop *each = &owner->loops.items[parallel->loops[at]];
        const int64_t unit = at == parallel->loop_count - 1 ? parallel->schedule.lanes : 1;
        if (index_coefficient(&owner->pool, owner->stores.items[0].address, parallel->loops[at]) ==
            0) {
            each->schedule.tile = divide_up(each->extent, unit) * unit;
            steps *= (double)each->extent;
        }
    }
    return steps;
}
