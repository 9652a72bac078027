#include "src/split/rank_plan.h"

#include <stdlib.h>
#include <string.h>

/* A node that is wanted in more regions than this is stored, and sends halos of its own. */
enum { MOST_REGIONS = 16 };

typedef struct rank_planner {
    arena *scratch;
    const trace *global;
    rank_plan *plan;
    int rank_count;
    int32_t *first;        /* each item's list of regions */
    bool *is_wanted_whole; /* by wf_mpi_gather */
} rank_planner;

static region *region_at(const rank_planner *state, int32_t number)
{
    return &state->plan->regions.items[number];
}

/* `rows` is NULL for a replicated node. */
static int32_t request(rank_planner *state, int32_t position, row_range *rows)
{
    for (int rank = 0; rows && rank < state->rank_count; rank++)
        if (rows[rank].count == 0)
            rows[rank].first = 0;
    for (int32_t at = state->first[position]; at != NO_REGION; at = region_at(state, at)->next)
        if (!rows ||
            memcmp(region_at(state, at)->rows, rows, (size_t)state->rank_count * sizeof *rows) == 0)
            return at;
    const region made = {.array = state->global->items.items[position].array,
                         .position = position,
                         .rows = rows,
                         .next = state->first[position]};
    return state->first[position] = LIST_PUSH(state->scratch, state->plan->regions, made);
}

static row_range *own_rows(const rank_planner *state, const division *of)
{
    row_range *rows = ARENA_NEW(state->scratch, row_range, state->rank_count);
    for (int rank = 0; rank < state->rank_count; rank++)
        rows[rank] = division_rows(of, rank);
    return rows;
}

static int32_t request_own(rank_planner *state, int32_t position)
{
    const division *rows = layout_division(state->global->items.items[position].array);
    return request(state, position, rows ? own_rows(state, rows) : NULL);
}

static row_range *operand_rows(const rank_planner *state, const region *asker, int which)
{
    const division *source = layout_division(asker->array->operands[which]);
    if (!source)
        return NULL;
    row_range *rows = ARENA_NEW(state->scratch, row_range, state->rank_count);
    /* Rank 0 brings the array that a combined scatter starts from, even if it has no values. */
    const bool is_start = asker->combines && asker->array->kind == NODE_SCATTER && which == 0;
    for (int rank = 0; rank < state->rank_count; rank++) {
        const row_range own = asker->rows ? asker->rows[rank] : (row_range){0, 1};
        if (is_start ? rank > 0 : own.count == 0)
            continue;
        const need wanted = need_find(asker->array, which, own);
        rows[rank] = wanted.axis == source->axis ? wanted.rows : (row_range){0, source->extent};
    }
    return rows;
}

static void request_operands(rank_planner *state, int32_t number, const record *described)
{
    const layout *own = region_at(state, number)->array->layout;
    region_at(state, number)->combines = own->combines;
    if (own->combines)
        region_at(state, number)->rows = own_rows(state, &own->work);
    for (int which = 0; which < described->operand_count; which++) {
        const int32_t position = described->operands[which];
        const int32_t found =
            request(state, position, operand_rows(state, region_at(state, number), which));
        region_at(state, number)->operands[which] = found;
        state->is_wanted_whole[position] |= own->is_placed && !own->work.origin;
    }
    region_at(state, number)->operand_count = described->operand_count;
}

static bool is_remote(const rank_planner *state, const region *asked)
{
    for (int rank = 0; asked->rows && rank < state->rank_count; rank++)
        if (!division_holds(&asked->array->layout->work, rank, asked->rows[rank]))
            return true;
    return false;
}

static bool wraps(const rank_planner *state, const region *asked)
{
    for (int rank = 0; rank < state->rank_count; rank++)
        if (asked->rows[rank].first + asked->rows[rank].count > asked->array->layout->work.extent)
            return true;
    return false;
}

/* Whether it is a few updates of an array that is not split, as a pad or a join is. Any other
 * update is made once, in place. */
static bool is_joined(const rank_planner *state, int32_t position)
{
    for (int pieces = 0; pieces < MOST_REGIONS; pieces++) {
        const record described = trace_record(state->global, (size_t)position, NULL);
        if (described.kind != NODE_UPDATE)
            return pieces > 0 && !layout_division(state->global->items.items[position].array);
        position = described.operands[0];
    }
    return false;
}

/* Whether a split node's regions may each be computed from its operands. A row of a reduction or
 * a gather stands for more data than it holds, so it is sent and not made again. */
static bool regions_pass_through(const rank_planner *state, int32_t position)
{
    const node *array = state->global->items.items[position].array;
    const bool is_cheap =
        array->kind == NODE_MAP || node_kind_is_view(array->kind) || is_joined(state, position);
    if (state->is_wanted_whole[position] || (node_kind_is_update(array->kind) && !is_cheap) ||
        array->kind == NODE_CALL)
        return false;
    int count = 0;
    for (int32_t at = state->first[position]; at != NO_REGION; at = region_at(state, at)->next) {
        const region *asked = region_at(state, at);
        if (++count > MOST_REGIONS || (!is_cheap && is_remote(state, asked)) ||
            (wraps(state, asked) && !need_can_wrap(array)))
            return false;
    }
    return true;
}

/* A kept rule that is replicated stays a rule, since each rank may need only its rows of it. */
static bool must_store(const node *array, const record *described)
{
    const layout *own = array->layout;
    if ((described->flags & RECORD_ROOT) || own->combines)
        return true;
    if (own->is_placed)
        return !own->work.origin || atomic_load(&array->handles[HANDLE_KEPT]) > 0;
    return (described->flags & RECORD_KEPT) &&
           (own->work.origin || size_is_storable(array->size, array->footprint));
}

/* Makes the node's other regions out of its own rows. */
static void answer_from(rank_planner *state, int32_t position, int32_t own)
{
    for (int32_t at = state->first[position]; at != NO_REGION; at = region_at(state, at)->next) {
        region *asked = region_at(state, at);
        if (at == own)
            continue;
        asked->source = is_remote(state, asked) ? REGION_FETCHED : REGION_SLICED;
        asked->operands[asked->operand_count++] = own;
        region_at(state, own)->is_stored |= asked->source == REGION_FETCHED;
        LIST_PUSH(state->scratch, state->plan->order, at);
    }
    LIST_PUSH(state->scratch, state->plan->order, own);
}

/* Every request for the item is known by now. Lists its regions, backwards. */
static void answer_item(rank_planner *state, int32_t position)
{
    const record described = trace_record(state->global, (size_t)position, NULL);
    const node *array = state->global->items.items[position].array;
    if (described.kind == NODE_BUFFER) {
        const int32_t own = request_own(state, position);
        answer_from(state, position, own);
        region_at(state, own)->source = REGION_STORED;
        region_at(state, own)->is_stored = false;
    } else if (must_store(array, &described) ||
               (layout_division(array) && !regions_pass_through(state, position))) {
        const int32_t own = request_own(state, position);
        region_at(state, own)->is_stored = must_store(array, &described);
        answer_from(state, position, own);
        request_operands(state, own, &described);
    } else {
        for (int32_t at = state->first[position]; at != NO_REGION;
             at = region_at(state, at)->next) {
            LIST_PUSH(state->scratch, state->plan->order, at);
            request_operands(state, at, &described);
        }
    }
}

static int32_t later(int32_t first, int32_t second)
{
    return first > second ? first : second;
}

/* Whatever is stored or sent comes as early as it can, so that siblings share their messages. */
static void find_earliest_supersteps(const rank_planner *state)
{
    rank_plan *plan = state->plan;
    for (int32_t at = 0; at < plan->order.count; at++) {
        region *each = region_at(state, plan->order.items[at]);
        for (int which = 0; which < each->operand_count; which++) {
            const region *beneath = region_at(state, each->operands[which]);
            const bool waits = beneath->combines ||
                               (each->source == REGION_FETCHED && beneath->source != REGION_STORED);
            each->superstep = later(each->superstep, beneath->superstep + waits);
        }
        each->needed = each->superstep;
        plan->superstep_count = later(plan->superstep_count, each->superstep + 1);
    }
}

/* The rest is built when it is first needed. */
static void put_off_the_rest(const rank_planner *state)
{
    rank_plan *plan = state->plan;
    int32_t *first_use = ARENA_NEW(state->scratch, int32_t, plan->regions.count);
    for (int32_t at = 0; at < plan->regions.count; at++)
        first_use[at] = plan->superstep_count - 1;
    for (int32_t at = plan->order.count - 1; at >= 0; at--) {
        region *each = region_at(state, plan->order.items[at]);
        if (!each->is_stored && each->source != REGION_FETCHED)
            each->superstep = first_use[plan->order.items[at]];
        each->needed = later(each->needed, each->superstep);
        plan->item_needed[each->position] = later(plan->item_needed[each->position], each->needed);
        for (int which = 0; which < each->operand_count; which++) {
            const int32_t beneath = each->operands[which];
            region_at(state, beneath)->needed =
                later(region_at(state, beneath)->needed, each->superstep);
            if (each->superstep < first_use[beneath])
                first_use[beneath] = each->superstep;
        }
    }
}

static void list_transfers(const rank_planner *state, const region *fetched)
{
    const int own = state->plan->ranks->link.rank;
    for (int reader = 0; reader < state->rank_count; reader++) {
        for (row_range rest = fetched->rows[reader], rows; rest.count > 0;) {
            const int owner = division_take(&fetched->array->layout->work, &rest, &rows);
            if ((owner == own) != (reader == own))
                LIST_PUSH(state->scratch, state->plan->transfers,
                          (transfer){fetched->superstep, fetched->operands[0], reader == own,
                                     reader == own ? owner : reader, rows, 0});
        }
    }
}

static int compare_transfers(const void *first, const void *second)
{
    const transfer *x = first, *y = second;
    const int64_t gaps[] = {x->superstep - y->superstep, x->is_incoming - y->is_incoming,
                            x->peer - y->peer, x->region - y->region,
                            x->rows.first - y->rows.first};
    for (size_t at = 0; at < sizeof gaps / sizeof *gaps; at++)
        if (gaps[at] != 0)
            return gaps[at] < 0 ? -1 : 1;
    return 0;
}

/* A row that several regions need is sent once. */
static void merge_transfers(const rank_planner *state)
{
    rank_plan *plan = state->plan;
    transfer *all = plan->transfers.items;
    if (!all)
        return;
    qsort(all, (size_t)plan->transfers.count, sizeof *all, compare_transfers);
    int32_t count = 1;
    for (int32_t at = 1; at < plan->transfers.count; at++) {
        transfer *last = &all[count - 1], next = all[at];
        const bool same_way =
            last->superstep == next.superstep && last->is_incoming == next.is_incoming;
        const int64_t reach = next.rows.first + next.rows.count - last->rows.first;
        if (same_way && last->peer == next.peer && last->region == next.region &&
            next.rows.first <= last->rows.first + last->rows.count) {
            last->rows.count = reach > last->rows.count ? reach : last->rows.count;
            continue;
        }
        if (same_way)
            next.offset =
                last->offset + region_bytes(region_at(state, last->region), last->rows.count);
        all[count++] = next;
    }
    plan->transfers.count = count;
}

void rank_plan_create(arena *scratch, const trace *global, rank_plan *created)
{
    const int32_t items = (int32_t)global->items.count;
    *created = (rank_plan){.ranks = communicator_of(global->context),
                           .item_needed = ARENA_NEW(scratch, int32_t, items)};
    rank_planner state = {.scratch = scratch,
                          .global = global,
                          .plan = created,
                          .rank_count = created->ranks->link.count,
                          .first = ARENA_NEW(scratch, int32_t, items),
                          .is_wanted_whole = ARENA_NEW(scratch, bool, items)};
    for (int32_t position = 0; position < items; position++)
        state.first[position] = NO_REGION;
    for (int32_t position = items - 1; position >= 0; position--)
        answer_item(&state, position);
    for (int32_t low = 0, high = created->order.count - 1; low < high; low++, high--) {
        const int32_t number = created->order.items[low];
        created->order.items[low] = created->order.items[high];
        created->order.items[high] = number;
    }
    find_earliest_supersteps(&state);
    put_off_the_rest(&state);
    for (int32_t at = 0; at < created->regions.count; at++)
        if (region_at(&state, at)->source == REGION_FETCHED)
            list_transfers(&state, region_at(&state, at));
    merge_transfers(&state);
    created->roots = ARENA_NEW(scratch, wf_array, 2 * items);
    for (int way = 0; way < 2; way++)
        created->peer_offsets[way] = ARENA_NEW(scratch, size_t, state.rank_count + 1);
}
