/* Deciding where to cut the graph: bytes moved against work repeated. Costs are in additions of
 * one element. */
#include "src/plan/schedule.h"

#include <string.h>

enum {
    LAUNCH_COST = 20000,
    HIDDEN_COST = 4, /* per element: this much work hides behind the wait for memory */
    ROW_CUT_FACTOR = 8,
    MOST_REPEATS = 32,
    MOST_STORES = 24,
    SMALL_PART = 16,
    JOIN_CANDIDATES = 16
};

/* What the requests for an entry add up to. */
typedef struct demand {
    int32_t requests, groups;
    int32_t last_group; /* the highest number, which runs first; -1 if there is no request */
    double elements;
    bool fits;
    cut_reason objection;
} demand;

static demand measure_demand(const planner *state, const entry *each)
{
    demand total = {.last_group = -1, .fits = true};
    for (const request *asked = each->requests; asked; asked = asked->next) {
        total.requests++;
        if (total.objection == CUT_NONE)
            total.objection = group_objection(state, asked);
        total.elements += group_trips(asked->owner, group_anchor(state, asked));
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
    const double byte_cost = state->scheduler->byte_cost;
    if (repeated < 1)
        return false;
    const double inline_cost = repeated * (each->cost - HIDDEN_COST) +
                               (total->groups - 1) * size * each->traffic * byte_cost;
    const double store_cost =
        (1 + total->groups) * (double)entry_bytes(each) * byte_cost + total->elements + LAUNCH_COST;
    /* A cut through a row kernel makes both halves read its inputs, and repeat its reductions. */
    const bool splits_rows = total->groups == 1 && each->requests->owner->row_anchor != NO_ROW &&
                             each->size == each->requests->owner->size;
    return inline_cost > store_cost * (splits_rows ? ROW_CUT_FACTOR : 1) ||
           total->requests > MOST_REPEATS;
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
    if (each->forced != CUT_NONE || node_kind_is_source(each->node.kind))
        return each->forced;
    if (!total->fits)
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
    return cheaper_to_store(state, each, total) ? CUT_REPEATED : CUT_NONE;
}

/* A group can also store an entry of its own shape, if it needs none but its own element. */
static bool can_join(const planner *state, const group *host, const entry *each)
{
    if (host->update != NO_ENTRY || host->call || host->rank != each->node.rank ||
        memcmp(host->extents, each->extents, (size_t)host->rank * sizeof(int64_t)) != 0 ||
        !scan_order_equal(host->scan, each->scan) || host->stores.count >= MOST_STORES ||
        !group_has_room(state, host, each, 1))
        return false;
    bool asks = false;
    for (const request *asked = each->requests; asked; asked = asked->next) {
        if (asked->owner == host && !node_kind_is_source(each->node.kind) &&
            memcmp(asked->index, host->identity, sizeof asked->index) != 0)
            return false;
        asks |= asked->owner == host;
    }
    /* A newcomer brings operands of its own, and should neither be cut short at once, nor be held
     * to the few rows of a small kernel. */
    return asks || (host->leaves < state->most_leaves / 2 &&
                    (host->row_anchor == NO_ROW || host->size > LARGE_ITERATIONS));
}

static group *group_to_store(planner *state, const entry *each, const demand *total)
{
    int32_t number =
        total->last_group > each->lowest_group ? total->last_group : each->lowest_group;
    const bool may_join =
        state->fusion && each->stored != CUT_KERNEL_FULL && total->objection == CUT_NONE;
    if (number < state->groups.count - JOIN_CANDIDATES)
        number = state->groups.count - JOIN_CANDIDATES;
    for (; may_join && number < state->groups.count; number++)
        if (can_join(state, state->groups.items[number], each))
            return state->groups.items[number];
    return group_found(state, each);
}

static bool stores_operand(const planner *state, const entry *each)
{
    return each->node.kind == NODE_RESHAPE &&
           state->entries.items[each->operands[0]].node.rank > each->node.rank;
}

static group *store_whole(planner *state, int32_t position, const demand *total)
{
    const entry *each = &state->entries.items[position];
    /* A reshape has its operand's elements in the same order, and looping over those spares every
     * division. */
    const int32_t computed = stores_operand(state, each) ? each->operands[0] : position;
    const entry *space = &state->entries.items[computed];
    group *host =
        computed == position ? group_to_store(state, each, total) : group_found(state, space);
    const group_store store = {
        .entry = position,
        .value = group_request(state, host, computed, host->identity),
        .address = index_flatten(&host->pool, host->rank, host->extents, host->identity),
        .reuses = NO_ENTRY};
    LIST_PUSH(state->scratch, host->stores, store);
    return host;
}

static group *store_update(planner *state, int32_t position)
{
    const entry *update = &state->entries.items[position];
    const entry *values = &state->entries.items[update->operands[1]];
    group *host = group_found(state, values);
    host->update = position;
    state->entries.items[update->operands[0]].lowest_group = host->number + 1;
    form_id written[WF_MAX_RANK];
    group_follow_index(state, host, update, host->identity, written);
    const group_store store = {
        .entry = position,
        .value = group_request(state, host, update->operands[1], host->identity),
        .address = index_flatten(&host->pool, update->node.rank, update->extents, written),
        .reuses = NO_ENTRY};
    LIST_PUSH(state->scratch, host->stores, store);
    return host;
}

/* The call must run before every reader of any result, so its group is founded at the result whose
 * turn comes last. */
static void store_call(planner *state, const planned_call *call)
{
    const entry *first = &state->entries.items[call->first];
    group *host = group_found(state, first);
    host->call = call;
    for (int which = 0; which < first->node.operand_count; which++)
        state->entries.items[first->operands[which]].lowest_group = host->number + 1;
    for (int32_t at = call->output_count - 1; at >= 0; at--) {
        state->entries.items[call->outputs[at]].group = host->number;
        LIST_PUSH(state->scratch, host->stores,
                  (group_store){.entry = call->outputs[at], .reuses = NO_ENTRY});
    }
}

static void fuse_entry(planner *state, int32_t position)
{
    entry *each = &state->entries.items[position];
    const demand total = measure_demand(state, each);
    each->stored = reason_to_store(state, each, &total);
    if (each->stored == CUT_BEFORE_UPDATE)
        each->lowest_group = state->groups.count;
    const group *host = NULL;
    if (each->call && each->call->first == position)
        store_call(state, each->call);
    if (each->stored != CUT_NONE && !each->call) {
        host = node_kind_is_update(each->node.kind) ? store_update(state, position)
                                                    : store_whole(state, position, &total);
        each->group = host->number;
    }
    const bool is_rule = node_kind_is_source(each->node.kind) && each->node.kind != NODE_BUFFER;
    for (request *asked = each->requests; asked; asked = asked->next) {
        if (each->node.kind == NODE_BUFFER || each->call ||
            (host && asked->owner != host && !is_rule))
            group_answer_by_load(state, asked);
        else
            group_answer_inline(state, asked);
    }
}

/* An update that reads what it overwrites gets its values stored first, so that it can still be
 * made in place. If it writes most of the array, a copy costs as little. Says whether any did. */
static bool separate_overlaps(planner *state)
{
    bool changed = false;
    for (int32_t number = 0; number < state->groups.count; number++) {
        const group *each = state->groups.items[number];
        if (each->update == NO_ENTRY)
            continue;
        const entry *update = &state->entries.items[each->update];
        entry *values = &state->entries.items[update->operands[1]];
        if (values->forced == CUT_NONE && values->node.kind != NODE_BUFFER &&
            values->size <= update->size / 2 &&
            group_reads_clash(state, each, &each->stores.items[0], update->operands[0])) {
            values->forced = CUT_OVERLAP;
            changed = true;
        }
    }
    return changed;
}

void fuse_entries(planner *state)
{
    do {
        state->groups.count = 0;
        for (int32_t position = 0; position < state->entries.count; position++) {
            entry *each = &state->entries.items[position];
            each->requests = NULL;
            each->lowest_group = 0;
        }
        for (int32_t at = state->order.count - 1; at >= 0; at--)
            fuse_entry(state, state->order.items[at]);
    } while (separate_overlaps(state));
}
