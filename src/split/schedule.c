#include "src/split/schedule.h"

#include <stdlib.h>
#include <string.h>

/* A node that is wanted in more windows than this is stored, and sends halos of its own. */
enum { MOST_WINDOWS = 16 };

typedef struct scheduler {
    arena *scratch;
    const trace *global;
    schedule *plan;
    int ranks;
    int32_t *first;        /* each item's list of windows */
    bool *is_wanted_whole; /* by wf_mpi_gather */
} scheduler;

static window *window_at(const scheduler *state, int32_t number)
{
    return &state->plan->windows.items[number];
}

/* `rows` is NULL for a replicated node. */
static int32_t request(scheduler *state, int32_t position, span *rows)
{
    for (int rank = 0; rows && rank < state->ranks; rank++)
        if (rows[rank].count == 0)
            rows[rank].first = 0;
    for (int32_t at = state->first[position]; at != NO_WINDOW; at = window_at(state, at)->next)
        if (!rows ||
            memcmp(window_at(state, at)->rows, rows, (size_t)state->ranks * sizeof *rows) == 0)
            return at;
    const window made = {.array = state->global->items.items[position].array,
                         .position = position,
                         .rows = rows,
                         .next = state->first[position]};
    return state->first[position] = LIST_PUSH(state->scratch, state->plan->windows, made);
}

static span *own_rows(const scheduler *state, const division *of)
{
    span *rows = ARENA_NEW(state->scratch, span, state->ranks);
    for (int rank = 0; rank < state->ranks; rank++)
        rows[rank] = division_rows(of, rank);
    return rows;
}

static int32_t request_own(scheduler *state, int32_t position)
{
    const division *rows = share_division(state->global->items.items[position].array);
    return request(state, position, rows ? own_rows(state, rows) : NULL);
}

static span *operand_rows(const scheduler *state, const window *asker, int which)
{
    const division *source = share_division(asker->array->operands[which]);
    if (!source)
        return NULL;
    span *rows = ARENA_NEW(state->scratch, span, state->ranks);
    /* Rank 0 brings the array that a combined scatter starts from, even if it has no values. */
    const bool is_start = asker->combines && asker->array->kind == NODE_SCATTER && which == 0;
    for (int rank = 0; rank < state->ranks; rank++) {
        const span own = asker->rows ? asker->rows[rank] : (span){0, 1};
        if (is_start ? rank > 0 : own.count == 0)
            continue;
        const need wanted = need_find(asker->array, which, own);
        rows[rank] = wanted.axis == source->axis ? wanted.rows : (span){0, source->extent};
    }
    return rows;
}

static void request_operands(scheduler *state, int32_t number, const record *described)
{
    const share *own = window_at(state, number)->array->layout;
    window_at(state, number)->combines = own->combines;
    if (own->combines)
        window_at(state, number)->rows = own_rows(state, &own->work);
    for (int which = 0; which < described->operand_count; which++) {
        const int32_t position = described->operands[which];
        const int32_t found =
            request(state, position, operand_rows(state, window_at(state, number), which));
        window_at(state, number)->operands[which] = found;
        state->is_wanted_whole[position] |= own->is_placed && !own->work.origin;
    }
    window_at(state, number)->operand_count = described->operand_count;
}

static bool is_remote(const scheduler *state, const window *asked)
{
    for (int rank = 0; asked->rows && rank < state->ranks; rank++)
        if (!division_holds(&asked->array->layout->work, rank, asked->rows[rank]))
            return true;
    return false;
}

static bool wraps(const scheduler *state, const window *asked)
{
    for (int rank = 0; rank < state->ranks; rank++)
        if (asked->rows[rank].first + asked->rows[rank].count > asked->array->layout->work.extent)
            return true;
    return false;
}

/* Whether a split node's windows may each be computed from its operands. A row of a reduction or
 * a gather stands for more data than it holds, so it is sent and not made again. */
static bool windows_pass_through(const scheduler *state, int32_t position)
{
    const node *array = state->global->items.items[position].array;
    if (state->is_wanted_whole[position] || node_kind_is_update(array->kind) ||
        array->kind == NODE_CALL)
        return false;
    const bool is_cheap = array->kind == NODE_MAP || node_kind_is_view(array->kind);
    int count = 0;
    for (int32_t at = state->first[position]; at != NO_WINDOW; at = window_at(state, at)->next) {
        const window *asked = window_at(state, at);
        if (++count > MOST_WINDOWS || (!is_cheap && is_remote(state, asked)) ||
            (wraps(state, asked) && !need_can_wrap(array)))
            return false;
    }
    return true;
}

/* A kept rule that is replicated stays a rule, since each rank may need only its rows of it. */
static bool must_store(const node *array, const record *described)
{
    const share *own = array->layout;
    if ((described->flags & RECORD_ROOT) || own->combines)
        return true;
    if (own->is_placed)
        return !own->work.origin || atomic_load(&array->handles[HANDLE_KEPT]) > 0;
    return (described->flags & RECORD_KEPT) &&
           (own->work.origin || size_is_storable(array->size, array->footprint));
}

/* Makes the node's other windows out of its own rows. */
static void answer_from(scheduler *state, int32_t position, int32_t own)
{
    for (int32_t at = state->first[position]; at != NO_WINDOW; at = window_at(state, at)->next) {
        window *asked = window_at(state, at);
        if (at == own)
            continue;
        asked->source = is_remote(state, asked) ? WINDOW_FETCHED : WINDOW_SLICED;
        asked->operands[asked->operand_count++] = own;
        window_at(state, own)->is_stored |= asked->source == WINDOW_FETCHED;
        LIST_PUSH(state->scratch, state->plan->order, at);
    }
    LIST_PUSH(state->scratch, state->plan->order, own);
}

/* Every request for the item is known by now. Lists its windows, backwards. */
static void answer_item(scheduler *state, int32_t position)
{
    const record described = trace_record(state->global, (size_t)position, NULL);
    const node *array = state->global->items.items[position].array;
    if (described.kind == NODE_BUFFER) {
        const int32_t own = request_own(state, position);
        answer_from(state, position, own);
        window_at(state, own)->source = WINDOW_STORED;
        window_at(state, own)->is_stored = false;
    } else if (must_store(array, &described) ||
               (share_division(array) && !windows_pass_through(state, position))) {
        const int32_t own = request_own(state, position);
        window_at(state, own)->is_stored = must_store(array, &described);
        answer_from(state, position, own);
        request_operands(state, own, &described);
    } else {
        for (int32_t at = state->first[position]; at != NO_WINDOW;
             at = window_at(state, at)->next) {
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
static void find_earliest_stages(const scheduler *state)
{
    schedule *plan = state->plan;
    for (int32_t at = 0; at < plan->order.count; at++) {
        window *each = window_at(state, plan->order.items[at]);
        for (int which = 0; which < each->operand_count; which++) {
            const window *beneath = window_at(state, each->operands[which]);
            const bool waits = beneath->combines ||
                               (each->source == WINDOW_FETCHED && beneath->source != WINDOW_STORED);
            each->stage = later(each->stage, beneath->stage + waits);
        }
        each->needed = each->stage;
        plan->stage_count = later(plan->stage_count, each->stage + 1);
    }
}

/* The rest is built when it is first needed. */
static void put_off_the_rest(const scheduler *state)
{
    schedule *plan = state->plan;
    int32_t *first_use = ARENA_NEW(state->scratch, int32_t, plan->windows.count);
    for (int32_t at = 0; at < plan->windows.count; at++)
        first_use[at] = plan->stage_count - 1;
    for (int32_t at = plan->order.count - 1; at >= 0; at--) {
        window *each = window_at(state, plan->order.items[at]);
        if (!each->is_stored && each->source != WINDOW_FETCHED)
            each->stage = first_use[plan->order.items[at]];
        each->needed = later(each->needed, each->stage);
        plan->item_needed[each->position] = later(plan->item_needed[each->position], each->needed);
        for (int which = 0; which < each->operand_count; which++) {
            const int32_t beneath = each->operands[which];
            window_at(state, beneath)->needed =
                later(window_at(state, beneath)->needed, each->stage);
            if (each->stage < first_use[beneath])
                first_use[beneath] = each->stage;
        }
    }
}

static void list_transfers(const scheduler *state, const window *fetched)
{
    const int own = state->plan->team->link.rank;
    for (int reader = 0; reader < state->ranks; reader++) {
        for (span rest = fetched->rows[reader], rows; rest.count > 0;) {
            const int owner = division_take(&fetched->array->layout->work, &rest, &rows);
            if ((owner == own) != (reader == own))
                LIST_PUSH(state->scratch, state->plan->transfers,
                          (transfer){fetched->stage, fetched->operands[0], reader == own,
                                     reader == own ? owner : reader, rows, 0});
        }
    }
}

static int compare_transfers(const void *first, const void *second)
{
    const transfer *x = first, *y = second;
    const int64_t gaps[] = {x->stage - y->stage, x->is_incoming - y->is_incoming, x->peer - y->peer,
                            x->window - y->window, x->rows.first - y->rows.first};
    for (size_t at = 0; at < sizeof gaps / sizeof *gaps; at++)
        if (gaps[at] != 0)
            return gaps[at] < 0 ? -1 : 1;
    return 0;
}

/* A row that several windows need is sent once. */
static void merge_transfers(const scheduler *state)
{
    schedule *plan = state->plan;
    transfer *all = plan->transfers.items;
    if (!all)
        return;
    qsort(all, (size_t)plan->transfers.count, sizeof *all, compare_transfers);
    int32_t count = 1;
    for (int32_t at = 1; at < plan->transfers.count; at++) {
        transfer *last = &all[count - 1], next = all[at];
        const bool same_way = last->stage == next.stage && last->is_incoming == next.is_incoming;
        const int64_t reach = next.rows.first + next.rows.count - last->rows.first;
        if (same_way && last->peer == next.peer && last->window == next.window &&
            next.rows.first <= last->rows.first + last->rows.count) {
            last->rows.count = reach > last->rows.count ? reach : last->rows.count;
            continue;
        }
        if (same_way)
            next.offset =
                last->offset + window_bytes(window_at(state, last->window), last->rows.count);
        all[count++] = next;
    }
    plan->transfers.count = count;
}

void schedule_create(arena *scratch, const trace *global, schedule *created)
{
    const int32_t items = (int32_t)global->items.count;
    *created = (schedule){.team = ranks_of(global->context),
                          .item_needed = ARENA_NEW(scratch, int32_t, items)};
    scheduler state = {.scratch = scratch,
                       .global = global,
                       .plan = created,
                       .ranks = created->team->link.count,
                       .first = ARENA_NEW(scratch, int32_t, items),
                       .is_wanted_whole = ARENA_NEW(scratch, bool, items)};
    for (int32_t position = 0; position < items; position++)
        state.first[position] = NO_WINDOW;
    for (int32_t position = items - 1; position >= 0; position--)
        answer_item(&state, position);
    for (int32_t low = 0, high = created->order.count - 1; low < high; low++, high--) {
        const int32_t number = created->order.items[low];
        created->order.items[low] = created->order.items[high];
        created->order.items[high] = number;
    }
    find_earliest_stages(&state);
    put_off_the_rest(&state);
    for (int32_t at = 0; at < created->windows.count; at++)
        if (window_at(&state, at)->source == WINDOW_FETCHED)
            list_transfers(&state, window_at(&state, at));
    merge_transfers(&state);
    created->roots = ARENA_NEW(scratch, wf_array, 2 * items);
    for (int way = 0; way < 2; way++)
        created->peer_offsets[way] = ARENA_NEW(scratch, size_t, state.ranks + 1);
}
