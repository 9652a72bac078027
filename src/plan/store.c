/* Which kernel stores an entry: one that is already there, or a new one. */
#include "src/plan/loops.h"

#include <string.h>

enum { MOST_STORES = 32, JOIN_CANDIDATES = 16 };

static void add_store(const planner *state, group *host, int32_t position, group_store added)
{
    added.entry = position;
    added.reuses = NO_ENTRY;
    LIST_PUSH(state->scratch, host->stores, added);
}

/* The stores of `position`, whose values are those of `computed` at the host's own elements. */
static group *store_elements(planner *state, group *host, int32_t position, int32_t computed)
{
    const entry *each = entry_at(state, position);
    for (int32_t copy = host->unrolled.copies - 1; copy >= 0; copy--) {
        form_id element[WF_MAX_RANK], written[WF_MAX_RANK];
        domain_element(host, copy, element);
        if (each->is_in_place)
            group_follow_index(state, host, each, element, written);
        const form_id address =
            each->is_in_place ? index_flatten(&host->pool, each->node.rank, each->extents, written)
                              : index_flatten(&host->pool, host->rank, host->extents, element);
        add_store(
            state, host, position,
            (group_store){.value = group_request(state, host, computed, element, USED_EVERYWHERE),
                          .address = address,
                          .copy = copy});
    }
    return host;
}

static bool is_own_element(group *host, const request *asked)
{
    bool is_own = false;
    for (int32_t copy = 0; copy < host->unrolled.copies; copy++) {
        form_id element[WF_MAX_RANK];
        domain_element(host, copy, element);
        is_own |= memcmp(asked->index, element, sizeof element) == 0;
    }
    return is_own;
}

static int32_t count_requests(const group *host, const entry *each)
{
    int32_t count = 0;
    for (const request *asked = each->requests; asked; asked = asked->next)
        count += asked->owner == host;
    return count;
}

static bool has_same_domain(const planner *state, group *host, const entry *each)
{
    if (host->rank != each->node.rank || !scan_order_equal(host->scan, each->scan) ||
        memcmp(host->extents, each->extents, (size_t)host->rank * sizeof(int64_t)) != 0 ||
        !group_has_room(state, host, each, host->unrolled.copies))
        return false;
    bool is_used = false;
    for (const request *asked = each->requests; asked; asked = asked->next) {
        if (asked->owner == host && !is_own_element(host, asked))
            return fuse_can_repeat(state, host, each);
        is_used |= asked->owner == host;
    }
    if (is_used)
        return true;
    /* The host does not use this entry, so all of the entry's operands are new to it. They need
     * room, or the kernel would be cut beneath the entry. A small kernel that runs by rows has too
     * few tasks to take on more work. */
    return host->leaves < state->most_leaves / 2 &&
           (host->row_anchor == NO_ROW || host->size > LARGE_ITERATIONS);
}

/* How many loops take a form once through an axis: one, or two for the windows of a long reduction
 * and the positions in each. 0 if it misses an element, or meets one twice. */
static int loops_through_axis(group *owner, form_id form, int64_t extent)
{
    const index_form each = *index_form_at(&owner->pool, form);
    const group_loop *loops[2] = {NULL, NULL};
    for (int32_t at = 0; at < each.term_count; at++) {
        const index_atom *atom = &owner->pool.atoms.items[each.terms[at].atom];
        if (atom->kind != ATOM_LOOP || each.term_count > 2 || each.constant != 0)
            return 0;
        loops[at] = &owner->loops.items[atom->operand];
    }
    if (each.term_count < 2)
        return loops[0] && form == loops[0]->variable && loops[0]->extent == extent &&
               loops[0]->limit == NO_FORM;
    const int64_t window = loops[1]->extent;
    const form_id start = index_add(&owner->pool, FORM_ZERO, window, loops[0]->variable);
    const bool is_whole =
        form == index_add(&owner->pool, start, 1, loops[1]->variable) &&
        loops[0]->extent == divide_up(extent, window) &&
        loops[1]->limit == index_add(&owner->pool, index_constant(&owner->pool, extent), -1, start);
    return is_whole ? 2 : 0;
}

/* A request inside one of the host's reductions that meets each element of the entry once. */
static request *find_whole_pass(const planner *state, group *host, const entry *each)
{
    for (request *asked = each->requests; asked && each->forced != CUT_PARTIAL;
         asked = asked->next) {
        const int32_t deepest = deepest_loop(asked->loops);
        if (asked->owner != host || deepest < host->output_loops || host->row_anchor != NO_ROW ||
            group_is_tiled(host))
            continue;
        const group_stage *home = &host->stages.items[host->loops.items[deepest].stage];
        int loops = 0;
        bool is_whole = home->anchor == host->output_loops - 1;
        for (int axis = 0; is_whole && axis < each->node.rank; axis++) {
            const int found = loops_through_axis(host, asked->index[axis], each->extents[axis]);
            is_whole = found > 0 || each->extents[axis] == 1;
            loops += found;
        }
        if (is_whole && loops == host->output_loops + home->loop_count &&
            loops == __builtin_popcountll(asked->loops) &&
            (count_requests(host, each) == 1 || fuse_can_repeat(state, host, each)))
            return asked;
    }
    return NULL;
}

static bool join(planner *state, group *host, int32_t position)
{
    const entry *each = entry_at(state, position);
    if (host->update != NO_ENTRY || host->call ||
        host->stores.count + host->unrolled.copies > MOST_STORES)
        return false;
    if (has_same_domain(state, host, each))
        return store_elements(state, host, position, position);
    request *asked = find_whole_pass(state, host, each);
    if (asked)
        add_store(state, host, position,
                  (group_store){.value = asked,
                                .address = index_flatten(&host->pool, each->node.rank,
                                                         each->extents, asked->index),
                                .stage = host->loops.items[deepest_loop(asked->loops)].stage});
    return asked;
}

group *store_entry(planner *state, int32_t position, const demand *total)
{
    const entry *each = entry_at(state, position);
    if (each->is_in_place) {
        form_id offset = FORM_ZERO;
        group *host = each->node.kind == NODE_SCATTER
                          ? scatter_found_group(state, each, &offset)
                          : domain_found_group(state, entry_at(state, each->operands[1]), true);
        host->update = position;
        entry_at(state, each->operands[0])->lowest_group = host->number + 1;
        group_store *first = store_elements(state, host, position, each->operands[1])->stores.items;
        first->address = index_add(&host->pool, first->address, 1, offset);
        return host;
    }
    /* A reshape has its operand's elements in the same order, and looping over those spares every
     * division. */
    if (each->node.kind == NODE_RESHAPE &&
        entry_at(state, each->operands[0])->node.rank > each->node.rank)
        return store_elements(state,
                              domain_found_group(state, entry_at(state, each->operands[0]), true),
                              position, each->operands[0]);
    const bool may_join =
        state->fusion && each->stored != CUT_KERNEL_FULL && total->objection == CUT_NONE;
    for (int64_t number = larger(larger(total->last_group, each->lowest_group),
                                 state->groups.count - JOIN_CANDIDATES);
         may_join && number < state->groups.count; number++)
        if (join(state, state->groups.items[number], position))
            return state->groups.items[number];
    return store_elements(state, domain_found_group(state, each, true), position, position);
}

/* The call must run before every reader of any result, so its group is founded at the result whose
 * turn comes last. */
void store_call(planner *state, const planned_call *call)
{
    const entry *first = &state->entries.items[call->first];
    group *host = domain_found_group(state, first, false);
    host->call = call;
    for (int which = 0; which < first->node.operand_count; which++)
        state->entries.items[first->operands[which]].lowest_group = host->number + 1;
    for (int32_t at = call->output_count - 1; at >= 0; at--) {
        state->entries.items[call->outputs[at]].group = host->number;
        LIST_PUSH(state->scratch, host->stores,
                  (group_store){.entry = call->outputs[at], .reuses = NO_ENTRY});
    }
}
