/* An update has two forms. In place, a kernel writes only its values, over the base or a copy of
 * it. As a choice, each element is the values' or the base's according to its position, and so it
 * fuses like any other operation. Pads and joins are updates too. */
#include "src/plan/schedule.h"

#include <stdlib.h>

enum { MOST_PIECES = 8, SMALLEST_WALLED_VOLUME = 2048 };

static bool is_in_memory(const entry *each)
{
    return each->node.kind == NODE_BUFFER || each->forced != CUT_NONE ||
           (each->flags & (RECORD_ROOT | RECORD_KEPT));
}

int64_t update_written_extent(const planner *state, const entry *update, int axis)
{
    const int64_t along = view_axis_at(update->attributes, axis).axis;
    return along < 0 ? 1 : entry_at(state, update->operands[1])->extents[along];
}

static bool writes_most(const planner *state, const entry *update)
{
    return entry_at(state, update->operands[1])->size >= update->size - update->size / 4;
}

static void put_in_place(const planner *state, entry *update)
{
    entry *base = entry_at(state, update->operands[0]);
    update->is_in_place = base->is_updated = true;
    update->pieces = 0;
    entry_force(update, CUT_UPDATE);
    entry_force(base, CUT_UPDATE_BASE);
}

static bool has_unit_steps(const planner *state, const entry *update)
{
    bool is_unit = update->node.kind == NODE_UPDATE;
    for (int axis = 0; is_unit && axis < update->node.rank; axis++)
        is_unit = update_written_extent(state, update, axis) == 1 ||
                  llabs(view_axis_at(update->attributes, axis).step) == 1;
    return is_unit;
}

/* Whether its values cover only part of an axis that is short enough to unroll. */
static bool is_stacked(const planner *state, const entry *update)
{
    for (int axis = 0; axis < update->node.rank; axis++)
        if (update_written_extent(state, update, axis) < update->extents[axis])
            return update->extents[axis] <= LONGEST_STACK;
    return false;
}

/* A wall that is copied after a step repeats the step's work wherever the kernel leaves its
 * interior. With short rows that is too often, for a column or for the face of a volume. */
static bool is_wall_of_short_rows(const planner *state, const entry *update)
{
    const entry *base = entry_at(state, update->operands[0]);
    const int last = update->node.rank - 1;
    const bool is_costly = entry_at(state, update->operands[1])->cost > 0 &&
                           (last > 1 || view_axis_at(update->attributes, last).axis < 0);
    return last > 0 && base->follows_step && is_costly &&
           update->size >= (last > 1 ? SMALLEST_WALLED_VOLUME : LARGE_ITERATIONS) &&
           update->extents[last] > LONGEST_STACK && update->extents[last] < SHORTEST_SPLIT_ROW;
}

/* In a loop, a CPU launches a kernel in less time than it takes to choose at the ends of a few
 * rows. The extra passes cost little while the array stays in a cache. */
static bool is_cached_in_loop(const planner *state, const entry *update)
{
    return state->is_looped && !target_is_gpu(&state->device) &&
           entry_bytes(update) <= state->scheduler->cached_bytes &&
           is_in_memory(entry_at(state, update->operands[0]));
}

/* A choice visits every element, which is free only if that must be done anyway. */
void update_choose_form(planner *state, entry *update)
{
    const entry *base = entry_at(state, update->operands[0]);
    const entry *values = entry_at(state, update->operands[1]);
    const bool is_most = writes_most(state, update);
    update->follows_step = is_most || base->follows_step;
    update->pieces = is_most ? 1 : base->pieces + (int32_t)larger(1, values->pieces);
    if (!has_unit_steps(state, update) || is_cached_in_loop(state, update) ||
        (!is_most && (is_in_memory(base) || is_wall_of_short_rows(state, update))) ||
        update->pieces > (is_stacked(state, update) ? LONGEST_STACK : MOST_PIECES))
        put_in_place(state, update);
}

form_id update_locate(const planner *state, const request *asked, form_id *in_values)
{
    index_pool *pool = &asked->owner->pool;
    const entry *update = entry_at(state, asked->entry);
    if (!has_unit_steps(state, update))
        return NO_FORM;
    form_id guard = FORM_ZERO;
    for (int axis = 0; axis < update->node.rank; axis++) {
        const view_axis rule = view_axis_at(update->attributes, axis);
        const int64_t extent = update_written_extent(state, update, axis);
        const form_id along = index_add(pool, FORM_ZERO, rule.step < 0 ? -1 : 1,
                                        index_shift(pool, asked->index[axis], -rule.offset));
        if (rule.axis >= 0)
            in_values[rule.axis] = along;
        if (extent < update->extents[axis])
            guard = index_add(pool, guard, 1, index_outside(pool, along, extent - 1));
    }
    return guard;
}

bool update_choice_divides(const planner *state, const request *asked)
{
    const entry *update = entry_at(state, asked->entry);
    const index_pool *pool = &asked->owner->pool;
    const int32_t loop = deepest_loop(asked->loops);
    if (target_is_gpu(&state->device) || update->size < LARGE_ITERATIONS ||
        group_trips(asked->owner, loop) < (double)update->size / 4)
        return false;
    for (int axis = 0; axis < update->node.rank; axis++) {
        const index_atom *atom = index_only_atom(pool, asked->index[axis]);
        if (update_written_extent(state, update, axis) < update->extents[axis] && atom &&
            atom->kind == ATOM_MODULO && atom->bound >= SHORT_AXIS &&
            index_form_at(pool, atom->operand)->range.high >= 3 * atom->bound &&
            deepest_loop(atom->range.loops) == loop)
            return true;
    }
    return false;
}

/* Whether a request stays clear, along some axis, of all that an update writes. */
static bool misses_update(const planner *state, const group *owner, const request *asked)
{
    const entry *update = entry_at(state, owner->update);
    for (int axis = 0; axis < update->node.rank && !asked->used.may_stray; axis++) {
        const view_axis rule = view_axis_at(update->attributes, axis);
        const int64_t reach = rule.axis < 0 ? 0 : rule.step * (owner->extents[rule.axis] - 1);
        const index_range read = index_form_at(&owner->pool, asked->index[axis])->range;
        if (read.high < rule.offset + (reach < 0 ? reach : 0) ||
            read.low > rule.offset + (reach > 0 ? reach : 0))
            return true;
    }
    return false;
}

/* Recurses as deep as a group's requests go. */
static bool needs_reduction(const request *asked, bool *is_seen)
{
    bool needs = false;
    for (int32_t at = 0; at < asked->operand_count && !needs; at++) {
        const request *operand = asked->operands[at];
        const bool is_new = !is_seen[operand->number];
        is_seen[operand->number] = true;
        needs = operand->stage != 0 || operand->indirect ||
                (is_new && needs_reduction(operand, is_seen));
    }
    return needs;
}

/* Whether the kernel visits each element of the store once. A staggered one repeats some, and a
 * reduction that needs another passes over its loops again. */
static bool runs_once(const planner *state, const group *owner, const group_store *store)
{
    bool is_once = owner->stages.count == 1 + (store->stage != 0) && !owner->is_staggered &&
                   !store->is_per_row;
    bool *is_seen = ARENA_NEW(state->scratch, bool, owner->requests.count);
    for (int32_t at = 0; is_once && at < owner->requests.count; at++)
        is_once = owner->requests.items[at]->stage == 0 ||
                  !needs_reduction(owner->requests.items[at], is_seen);
    return is_once;
}

/* One thread then reads the element before it writes it. */
static bool reads_own_element(const planner *state, const group_store *store, const request *asked)
{
    const group *owner = asked->owner;
    bool is_own = false;
    for (int32_t at = 0; at < owner->stores.count; at++)
        is_own |= owner->stores.items[at].entry == store->entry &&
                  owner->stores.items[at].address == asked->address;
    return is_own && runs_once(state, owner, store);
}

bool update_reads_clash(const planner *state, const group *owner, const group_store *store,
                        int32_t source)
{
    for (int32_t at = 0; at < owner->requests.count; at++) {
        const request *asked = owner->requests.items[at];
        if (asked->entry != source)
            continue;
        if (entry_at(state, store->entry)->node.kind == NODE_SCATTER)
            return true;
        if (!reads_own_element(state, store, asked) &&
            (owner->update == NO_ENTRY || !misses_update(state, owner, asked)))
            return true;
    }
    return false;
}

/* An update that reads what it overwrites gets its values stored first, so that it can still be
 * made in place. If it writes half of the array, a copy costs as little. */
static bool separate_overlap(const planner *state, const entry *update)
{
    const group *host = state->groups.items[update->group];
    entry *values = entry_at(state, update->operands[1]);
    if (values->forced != CUT_NONE || values->node.kind == NODE_BUFFER ||
        values->size > update->size / 2 ||
        !update_reads_clash(state, host, &host->stores.items[0], update->operands[0]))
        return false;
    values->forced = CUT_OVERLAP;
    return true;
}

bool update_revise(planner *state)
{
    bool changed = false;
    for (int32_t at = 0; at < state->order.count; at++) {
        entry *each = entry_at(state, state->order.items[at]);
        if (!node_kind_is_update(each->node.kind))
            continue;
        const entry *base = entry_at(state, each->operands[0]);
        if (each->is_in_place) {
            changed |= each->stored != CUT_NONE && separate_overlap(state, each);
        } else if ((base->stored != CUT_NONE || base->is_in_place) && !writes_most(state, each)) {
            put_in_place(state, each);
            changed = true;
        }
    }
    return changed;
}
