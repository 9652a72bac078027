/* Which kernel stores an entry: one that is already there, or a new one. */
#include "src/graph/shape.h"
#include "src/plan/loops.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STORES = 32, MOST_STAGGER = 4, JOIN_CANDIDATES = 16 };

static void add_store(const planner *state, group *host, int32_t position, group_store added)
{
    added.entry = position;
    added.reuses = NO_ENTRY;
    LIST_PUSH(state->scratch, host->stores, added);
}

/* The stores of `position`, whose values are those of `computed` at the host's own elements. Where
 * the host's loops go further, they store its last element again. */
static group *store_elements(planner *state, group *host, int32_t position, int32_t computed)
{
    const entry *each = entry_at(state, position), *space = entry_at(state, computed);
    for (int32_t copy = host->unrolled.copies - 1; copy >= 0; copy--) {
        form_id element[WF_MAX_RANK], written[WF_MAX_RANK];
        domain_element(host, copy, element);
        for (int axis = 0; axis < host->rank; axis++)
            if (space->extents[axis] < host->extents[axis])
                element[axis] = index_clamp(&host->pool, element[axis], space->extents[axis] - 1);
        if (each->is_in_place)
            group_follow_index(state, host, each, element, written);
        const form_id address =
            each->is_in_place ? index_flatten(&host->pool, each->node.rank, each->extents, written)
                              : index_flatten(&host->pool, host->rank, space->extents, element);
        add_store(
            state, host, position,
            (group_store){.value = group_request(state, host, computed, element, USED_EVERYWHERE),
                          .address = address,
                          .copy = copy});
    }
    return host;
}

/* A reshape has its operand's elements in the same order, and looping over those spares every
 * division. */
static bool loops_over_operand(const planner *state, const entry *each)
{
    return each->node.kind == NODE_RESHAPE &&
           entry_at(state, each->operands[0])->node.rank > each->node.rank;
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

/* As the fields of a staggered grid are. */
static bool is_nearly(const entry *each, int rank, const int64_t *extents)
{
    bool is_near = each->node.rank == rank && each->size >= LARGE_ITERATIONS &&
                   !each->scan.window && !each->is_in_place && !each->has_reduction;
    for (int axis = 0; is_near && axis < rank; axis++)
        is_near =
            llabs(each->extents[axis] - extents[axis]) <= smaller(MOST_STAGGER, extents[axis] / 32);
    return is_near;
}

static bool is_within(const entry *each, const group *host)
{
    bool is_inside = true;
    for (int axis = 0; axis < host->rank; axis++)
        is_inside &= each->extents[axis] <= host->extents[axis];
    return is_inside;
}

/* If roots have nearly the same shape, and one feeds another, the loops cover the largest. */
static group *create_for_roots(planner *state, int32_t position)
{
    entry space = *entry_at(state, position);
    const entry *own = entry_at(state, position);
    int64_t *extents = ARENA_NEW(state->scratch, int64_t, WF_MAX_RANK);
    space.extents = memcpy(extents, own->extents, own->node.rank * sizeof *extents);
    bool is_linked = false, differs = false;
    for (int32_t at = 0; at < position && (own->flags & RECORD_ROOT) && state->fusion &&
                         is_nearly(own, own->node.rank, own->extents);
         at++) {
        const entry *other = entry_at(state, at);
        if (!(other->flags & RECORD_ROOT) || other->canonical != at ||
            other->node.kind == NODE_BUFFER || !is_nearly(other, own->node.rank, own->extents))
            continue;
        is_linked |= other->users > 0;
        for (int axis = 0; axis < own->node.rank; axis++) {
            differs |= other->extents[axis] != own->extents[axis];
            extents[axis] = larger(extents[axis], other->extents[axis]);
        }
    }
    space.size = extents_product(extents, 0, own->node.rank);
    group *host = domain_create_group(state, is_linked && differs ? &space : own, true);
    host->is_staggered = is_linked && differs;
    return host;
}

static bool has_same_domain(const planner *state, group *host, const entry *each)
{
    const bool is_same =
        host->rank == each->node.rank &&
        memcmp(host->extents, each->extents, (size_t)host->rank * sizeof(int64_t)) == 0;
    if (!(is_same || (host->is_staggered && is_nearly(each, host->rank, host->extents) &&
                      is_within(each, host))) ||
        !scan_order_equal(host->scan, each->scan) ||
        (group_is_tiled(host) && group_needs_stage(state, each)) ||
        !group_has_room(state, host, each, count_requests(host, each) + host->unrolled.copies))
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

/* The index of an entry that has one element for each of the host's rows, and so follows its first
 * loops. Returns the last of those, or NO_LOOP if the entry has another shape. */
static int32_t follow_rows(group *host, const entry *each, int32_t copy, form_id *index)
{
    int32_t loop = 0;
    for (int axis = 0; axis < each->node.rank; axis++) {
        if (each->extents[axis] == 1)
            continue;
        if (loop >= host->output_loops - 1 ||
            host->loops.items[loop].extent * host->band != each->extents[axis])
            return NO_LOOP;
        index[axis] = index_add(&host->pool, index_constant(&host->pool, copy), host->band,
                                host->loops.items[loop++].variable);
    }
    return loop - 1;
}

/* Stores something like each row's mean beside the rows that need it, or that read its matrix. */
static bool join_rows(planner *state, group *host, int32_t position)
{
    const entry *each = entry_at(state, position);
    form_id index[WF_MAX_RANK] = {FORM_ZERO};
    const int32_t anchor = follow_rows(host, each, 0, index), requests = count_requests(host, each);
    if (anchor == NO_LOOP || !each->has_reduction || each->forced != CUT_NONE ||
        host->scan.window || group_is_tiled(host) || host->unrolled.copies > 1 ||
        host->fused_extent || !group_has_room(state, host, each, requests + host->band) ||
        (host->row_anchor == NO_ROW ? !group_rows_suffice(state, host, anchor)
                                    : host->row_anchor != anchor) ||
        (requests == 0 ? host->band == 1 || each->row_matrix != host->matrix
                       : requests != host->band))
        return false;
    for (const request *asked = each->requests; asked; asked = asked->next)
        if (asked->owner == host && asked->loops != (UINT64_C(2) << anchor) - 1)
            return false;
    host->row_anchor = anchor;
    for (int32_t copy = host->band - 1; copy >= 0; copy--) {
        follow_rows(host, each, copy, index);
        add_store(state, host, position,
                  (group_store){
                      .value = group_request(state, host, position, index, USED_EVERYWHERE),
                      .address = index_flatten(&host->pool, each->node.rank, each->extents, index),
                      .is_per_row = true,
                      .copy = copy});
    }
    return true;
}

static bool has_space(const group *host)
{
    return host->update == NO_ENTRY && !host->call &&
           host->stores.count + host->unrolled.copies * host->band <= MOST_STORES;
}

static bool join_elements(planner *state, group *host, int32_t position)
{
    const entry *each = entry_at(state, position);
    if (loops_over_operand(state, each))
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
                          ? scatter_create_group(state, each, &offset)
                          : domain_create_group(state, entry_at(state, each->operands[1]), true);
        host->update = position;
        entry_at(state, each->operands[0])->lowest_group = host->number + 1;
        group_store *first = store_elements(state, host, position, each->operands[1])->stores.items;
        first->address = index_add(&host->pool, first->address, 1, offset);
        return host;
    }
    const bool may_join = state->fusion && each->stored != CUT_KERNEL_FULL &&
                          each->forced != CUT_TRANSPOSE && each->forced != CUT_COLUMNS &&
                          total->objection == CUT_NONE;
    const int64_t first = larger(larger(total->last_group, each->lowest_group),
                                 state->groups.count - JOIN_CANDIDATES);
    for (int round = 0; round < 2 && may_join; round++)
        for (int64_t number = first; number < state->groups.count; number++)
            if (has_space(state->groups.items[number]) &&
                (round == 0 ? join_rows : join_elements)(state, state->groups.items[number],
                                                         position))
                return state->groups.items[number];
    if (loops_over_operand(state, each))
        return store_elements(state,
                              domain_create_group(state, entry_at(state, each->operands[0]), true),
                              position, each->operands[0]);
    return store_elements(state, create_for_roots(state, position), position, position);
}

/* The call must run before every reader of any result, so its group is founded at the result whose
 * turn comes last. */
void store_call(planner *state, const planned_call *call)
{
    const entry *first = &state->entries.items[call->first];
    group *host = domain_create_group(state, first, false);
    host->call = call;
    for (int which = 0; which < first->node.operand_count; which++)
        state->entries.items[first->operands[which]].lowest_group = host->number + 1;
    for (int32_t at = call->output_count - 1; at >= 0; at--) {
        state->entries.items[call->outputs[at]].group = host->number;
        LIST_PUSH(state->scratch, host->stores,
                  (group_store){.entry = call->outputs[at], .reuses = NO_ENTRY});
    }
}
