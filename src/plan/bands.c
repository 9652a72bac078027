/* Reductions along the rows and down the columns of one matrix, from one read of it, as in
 * `(a @ x) @ a`. The reduction down the columns is split into bands of a few rows. The kernel for
 * those first reduces each row of a band, and then finds the band in the cache. */
#include "src/plan/schedule.h"

#include <string.h>

enum { TALLEST_BAND = 8, LOWEST_BAND = 5 };

/* Whether an entry has its operand's elements in the same order. */
static bool keeps_order(const entry *each, const entry *source)
{
    int64_t latest = -1;
    bool keeps = each->size == source->size &&
                 (each->node.kind == NODE_MAP || each->node.kind == NODE_VIEW ||
                  each->node.kind == NODE_RESHAPE);
    for (int axis = 0; keeps && each->node.kind == NODE_VIEW && axis < source->node.rank; axis++) {
        const int64_t along = view_axis_at(each->attributes, axis).axis;
        keeps = source->extents[axis] == 1 || along > latest;
        latest = source->extents[axis] == 1 ? latest : along;
    }
    return keeps;
}

/* For a reduction of a matrix along one axis: 1 down its columns and 2 along its rows. Else 0. */
static int find_direction(const entry *each)
{
    int axes = 0, direction = 0;
    for (int axis = 0; each->node.kind == NODE_REDUCE && axis < each->node.rank; axis++) {
        axes += each->extents[axis] * each->attributes[axis] > 1;
        direction += each->attributes[axis] > 1 ? axes : 0;
    }
    return axes == 2 && direction < 3 ? direction : 0;
}

static void follow_matrix(const planner *state, int32_t position)
{
    entry *each = entry_at(state, position);
    const int direction = find_direction(each);
    each->matrix = position;
    each->row_matrix = NO_ENTRY;
    each->follows_columns = direction == 1;
    for (int which = each->node.operand_count - 1; which >= 0; which--) {
        const entry *source = entry_at(state, each->operands[which]);
        if (direction != 0 || keeps_order(each, source))
            each->matrix = each->matrix == position || entry_at(state, source->matrix)->size >=
                                                           entry_at(state, each->matrix)->size
                               ? source->matrix
                               : each->matrix;
        if (source->row_matrix != NO_ENTRY &&
            (each->node.kind == NODE_MAP || node_kind_is_view(each->node.kind)))
            each->row_matrix = source->row_matrix;
        each->follows_columns |= source->follows_columns;
    }
    if (direction == 2)
        each->row_matrix = each->matrix;
}

/* Whether it needs a reduction along the same rows, or one is asked for that does not need it. */
static bool has_partner(const planner *state, const entry *each)
{
    bool found = entry_at(state, each->operands[0])->row_matrix == each->matrix;
    for (int32_t at = 0; !found && at < state->traced; at++) {
        const entry *other = entry_at(state, at);
        found = other->canonical == at && (other->flags & RECORD_ROOT) && !other->follows_columns &&
                other->row_matrix == each->matrix && other->size == entry_window(each);
    }
    return found;
}

void bands_find(planner *state)
{
    for (int32_t position = 0; position < state->traced; position++)
        if (entry_at(state, position)->canonical == position)
            follow_matrix(state, position);
    for (int32_t position = 0; position < state->traced && state->fusion; position++) {
        entry *each = entry_at(state, position);
        if (each->canonical != position || find_direction(each) != 1 ||
            reduction_finds_position(each->node.operation))
            continue;
        const int32_t band = largest_factor(entry_window(each), TALLEST_BAND);
        if (band >= LOWEST_BAND && band < entry_window(each) &&
            state->scheduler->suits_bands(each) && has_partner(state, each))
            each->band = band;
    }
}

void bands_order(planner *state)
{
    bool has_bands = false;
    for (int32_t at = 0; at < state->order.count; at++)
        has_bands |= entry_at(state, state->order.items[at])->band > 1;
    int32_t *later = ARENA_NEW(state->scratch, int32_t, state->order.count), kept = 0, moved = 0;
    for (int32_t at = 0; has_bands && at < state->order.count; at++) {
        const int32_t position = state->order.items[at];
        entry *each = entry_at(state, position);
        /* The planner's own entries have not been marked yet. */
        for (int which = 0; which < each->node.operand_count; which++)
            each->follows_columns |= entry_at(state, each->operands[which])->follows_columns;
        *(each->follows_columns ? &later[moved++] : &state->order.items[kept++]) = position;
    }
    memcpy(state->order.items + kept, later, (size_t)moved * sizeof *later);
}
