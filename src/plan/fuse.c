/* Deciding where to cut the graph: bytes moved against work repeated. Costs are in additions of
 * one element. */
#include "src/plan/schedule.h"

enum {
    LAUNCH_COST = 20000,
    HIDDEN_COST = 4, /* per element: this much work hides behind the wait for memory */
    ROW_CUT_FACTOR = 8,
    CACHE_GAIN = 4,
    MOST_CACHED_PASSES = 2,
    MOST_REPEATS = 32,
    SMALL_PART = 16
};

/* Of all the groups, or of `only` if it is not NULL. */
static demand measure_demand(const planner *state, const entry *each, const group *only)
{
    demand total = {.last_group = -1, .fits = true};
    for (const request *asked = each->requests; asked; asked = asked->next) {
        if (only && asked->owner != only)
            continue;
        total.requests++;
        if (total.objection == CUT_NONE)
            total.objection = group_objection(state, asked);
        total.elements += asked->used.share * group_trips(asked->owner, group_anchor(state, asked));
        int32_t in_group = 0;
        const request *first_in_group = NULL;
        for (int32_t at = 0; at < asked->owner->requests.count; at++)
            if (asked->owner->requests.items[at]->entry == asked->entry && in_group++ == 0)
                first_in_group = asked->owner->requests.items[at];
        total.groups += asked == first_in_group;
        total.fits &= group_has_room(state, asked->owner, each, in_group);
        if (asked->owner->number > total.last_group)
            total.last_group = asked->owner->number;
    }
    return total;
}

static bool cheaper_to_store(const planner *state, const entry *each, const demand *total)
{
    const double size = (double)each->size, repeated = total->elements - size;
    if (repeated < 1)
        return false;
    const double cached_bytes = (double)state->scheduler->cached_bytes;
    const bool is_cached = (double)entry_bytes(each) <= cached_bytes;
    const bool waits_for_memory =
        total->elements * dtype_bytes(each->node.dtype) > cached_bytes * total->requests;
    /* A cut through a row kernel makes both halves read its inputs, and repeat its reductions. But
     * each further pass over a row repeats the work of all before it. */
    const group *user = state->groups.items[total->last_group];
    const bool splits_rows = total->groups == 1 && user->row_anchor != NO_ROW &&
                             each->size == user->size &&
                             (!is_cached || each->passes < MOST_CACHED_PASSES);
    const double byte_cost =
        state->scheduler->byte_cost / (is_cached && !splits_rows ? CACHE_GAIN : 1);
    const double inline_cost = repeated * (each->cost - (waits_for_memory ? HIDDEN_COST : 1)) +
                               (total->groups - 1) * size * each->traffic * byte_cost;
    const double store_cost =
        (1 + total->groups) * (double)entry_bytes(each) * byte_cost + total->elements + LAUNCH_COST;
    return inline_cost > store_cost * (splits_rows ? ROW_CUT_FACTOR : 1) ||
           total->requests > MOST_REPEATS;
}

/* A tile computes each element once, but adds a store, and a load for each request. */
static bool repays_tile(const planner *state, const entry *each, const demand *total)
{
    const group *owner = state->groups.items[total->last_group];
    const double repeats = total->elements * owner->unrolled.copies / (double)owner->size;
    return (repeats - 1) * each->cost > state->scheduler->tiles.cost + 2 * repeats || !total->fits;
}

static bool is_better_tiled(const planner *state, const entry *each, const demand *total)
{
    if (!state->fusion || total->groups != 1 || total->requests < 2 ||
        total->objection != CUT_NONE || each->node.kind == NODE_VIEW ||
        node_kind_is_source(each->node.kind) || each->forced != CUT_NONE ||
        group_needs_stage(state, each))
        return false;
    group *owner = state->groups.items[total->last_group];
    return repays_tile(state, each, total) && group_has_room(state, owner, each, 1) &&
           tile_is_possible(state, owner, each);
}

bool fuse_can_repeat(const planner *state, group *owner, const entry *each)
{
    demand own = measure_demand(state, each, owner);
    own.elements += (double)each->size;
    return node_kind_is_source(each->node.kind) ||
           (each->forced == CUT_NONE && (is_better_tiled(state, each, &own) ||
                                         (own.fits && !cheaper_to_store(state, each, &own))));
}

/* Whether each request lies wholly inside or wholly outside what an update writes. */
static bool needs_no_choice(const planner *state, const entry *update)
{
    for (const request *asked = update->requests; asked; asked = asked->next) {
        form_id in_values[WF_MAX_RANK];
        const form_id guard = update_locate(state, asked, in_values);
        if (guard == NO_FORM)
            return false;
        const index_range range = index_form_at(&asked->owner->pool, guard)->range;
        if (range.low == 0 && range.high > 0)
            return false;
    }
    return true;
}

/* An update in place is skipped if each reader lies wholly inside or outside what it writes. Its
 * base then need not be stored either. */
static cut_reason forced_reason(const planner *state, const entry *each)
{
    const bool is_spared =
        each->lowest_group == 0 && !each->call && state->fusion &&
        (!each->requests ||
         (each->is_in_place ? needs_no_choice(state, each) && !(each->flags & RECORD_KEPT)
                            : each->forced == CUT_UPDATE_BASE));
    return is_spared ? CUT_NONE : each->forced;
}

/* In `s += x[0]; x[0] = 1`, a kernel that reads x[0] after the update would force it into a copy.
 */
static bool is_read_after_update(const planner *state, const entry *each)
{
    const entry *source = &state->entries.items[each->operands[0]];
    if (!source->is_updated || each->size > source->size / SMALL_PART)
        return false;
    for (const request *asked = each->requests; asked; asked = asked->next)
        if (asked->owner->number < source->lowest_group - 1)
            return true;
    return false;
}

static cut_reason reason_to_store(const planner *state, const entry *each, const demand *total)
{
    if (each->node.kind == NODE_BUFFER)
        return CUT_NONE;
    if (each->flags & RECORD_ROOT)
        return each->flags & RECORD_HELD      ? CUT_KEPT
               : each->flags & RECORD_CARRIED ? CUT_SEGMENT
                                              : CUT_ASKED;
    const cut_reason forced = forced_reason(state, each);
    if (forced != CUT_NONE || node_kind_is_source(each->node.kind) || !each->requests)
        return forced;
    const bool is_tiled = is_better_tiled(state, each, total);
    if (!total->fits && !is_tiled)
        return CUT_KERNEL_FULL;
    if (is_read_after_update(state, each))
        return CUT_BEFORE_UPDATE;
    if (node_kind_is_view(each->node.kind))
        return CUT_NONE;
    if (!state->fusion)
        return CUT_UNFUSED;
    if (total->objection != CUT_NONE)
        return total->objection;
    if ((each->flags & RECORD_KEPT) && total->elements > (double)each->size - 1)
        return CUT_KEPT;
    return !is_tiled && (each->stays_stored || cheaper_to_store(state, each, total)) ? CUT_REPEATED
                                                                                     : CUT_NONE;
}

static demand fuse_entry(planner *state, int32_t position)
{
    entry *each = &state->entries.items[position];
    demand total = measure_demand(state, each, NULL);
    each->stored = reason_to_store(state, each, &total);
    if (each->stored == CUT_BEFORE_UPDATE)
        each->lowest_group = state->groups.count;
    group *host = NULL;
    if (each->call && each->call->first == position)
        store_call(state, each->call);
    if (each->stored != CUT_NONE && !each->call) {
        host = store_entry(state, position, &total);
        each->group = host->number;
    }
    group *computer = host ? host : each->requests ? each->requests->owner : NULL;
    if (computer && total.requests > 1) {
        const demand own = measure_demand(state, each, host);
        total.was_tiled =
            is_better_tiled(state, each, &own) && tile_entry(state, computer, position);
    }
    const bool is_rule = node_kind_is_source(each->node.kind) && each->node.kind != NODE_BUFFER;
    for (request *asked = each->requests; asked; asked = asked->next) {
        if (asked->is_load)
            continue;
        if (each->node.kind == NODE_BUFFER || each->call ||
            (host && asked->owner != host && !is_rule))
            group_answer_by_load(state, asked);
        else
            group_answer_inline(state, asked);
    }
    return total;
}

static void fuse_all(planner *state, demand *demands)
{
    state->groups.count = 0;
    for (int32_t position = 0; position < state->entries.count; position++) {
        entry_at(state, position)->requests = NULL;
        entry_at(state, position)->lowest_group = 0;
    }
    for (int32_t at = state->order.count - 1; at >= 0; at--)
        demands[state->order.items[at]] = fuse_entry(state, state->order.items[at]);
}

/* Fusion goes from the roots down, so it may store or tile an entry for the cost of an operand that
 * it then stores or tiles too. This goes back up, keeps those that still pay, and says whether any
 * did not. */
static bool estimate_again(planner *state, const demand *demands)
{
    int32_t kept = 0, dropped = 0;
    for (int32_t at = 0; at < state->order.count; at++) {
        const int32_t position = state->order.items[at];
        kept += entry_at(state, position)->stored == CUT_REPEATED || demands[position].was_tiled;
    }
    for (int32_t at = 0; kept > 1 && at < state->order.count; at++) {
        entry *each = entry_at(state, state->order.items[at]);
        const demand *total = &demands[state->order.items[at]];
        estimate_entry(state, each);
        each->stays_stored = each->stored == CUT_REPEATED && cheaper_to_store(state, each, total);
        each->stays_tiled = total->was_tiled && repays_tile(state, each, total);
        dropped += each->stored == CUT_REPEATED ? !each->stays_stored
                                                : total->was_tiled && !each->stays_tiled;
    }
    return dropped > 0;
}

void fuse_entries(planner *state)
{
    demand *demands = ARENA_NEW(state->scratch, demand, state->entries.count);
    fuse_all(state, demands);
    if (estimate_again(state, demands))
        fuse_all(state, demands);
    while (update_revise(state))
        fuse_all(state, demands);
}
