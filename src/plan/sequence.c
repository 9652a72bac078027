/* Stage 0 covers the domain, and stage 1 makes the trips. A recurrence has a further stage, which
 * stores its initial values where no trip writes.
 *
 * Earlier values are carried in registers. But where each trip writes long rows, a CPU takes a
 * whole tile's row at each trip, so that it goes through memory in order, and reads them back. */
#include "src/graph/shape.h"
#include "src/plan/schedule.h"

#include <string.h>
#include <weft/function.h>

enum {
    TRIP_STAGE = 1,
    LONGEST_DELAY = 8,
    SHORTEST_READ_BACK = 128,
    MOST_REQUESTS = 2048,
    DEEPEST_POSITION = 8,
    NO_AXIS = -1
};

/* start + step * the trip's number */
typedef struct moving_position {
    int64_t start, step;
} moving_position;

typedef struct carried_entry {
    int32_t before, initial, updated, output;
    int axis; /* of a recurrence; otherwise NO_AXIS */
    moving_position written;
    request *value;                  /* that a trip gives it */
    request *carries[LONGEST_DELAY]; /* the values of the last few trips, the latest first */
} carried_entry;

typedef struct sequence {
    planner *state;
    const sequence_request *loop;
    group *owner;
    int32_t count, counter; /* the counter's entry, which is not among the `count`; or NO_ENTRY */
    carried_entry *carried;
    bool *varies, reads_back;
    form_id trip, trips;
} sequence;

static bool find_position(const sequence *job, int32_t position, int depth, moving_position *found)
{
    const entry *each = entry_at(job->state, position);
    *found = (moving_position){0, position == job->counter};
    if (each->size != 1 || each->node.dtype != WF_I64 || depth == DEEPEST_POSITION)
        return false;
    if (each->node.kind == NODE_CONSTANT)
        found->start = each->attributes[0];
    if (node_kind_is_source(each->node.kind))
        return position == job->counter ||
               (each->node.kind == NODE_CONSTANT && found->start == (int32_t)found->start);
    const bool is_map = each->node.kind == NODE_MAP;
    if (node_kind_is_view(each->node.kind) || (is_map && each->node.operation == OP_POSITIVE))
        return find_position(job, each->operands[0], depth + 1, found);
    moving_position x, y;
    if (!is_map || (each->node.operation != OP_ADD && each->node.operation != OP_MULTIPLY) ||
        !find_position(job, each->operands[0], depth + 1, &x) ||
        !find_position(job, each->operands[1], depth + 1, &y))
        return false;
    *found = each->node.operation == OP_ADD
                 ? (moving_position){x.start + y.start, x.step + y.step}
                 : (moving_position){x.start * y.start, x.step * y.start};
    return (each->node.operation == OP_ADD || y.step == 0) &&
           found->start == (int32_t)found->start && found->step == (int32_t)found->step;
}

static bool find_index(const sequence *job, const entry *indexed, moving_position *found)
{
    return (indexed->node.kind == NODE_GATHER || indexed->node.kind == NODE_SCATTER) &&
           find_position(job, indexed->operands[indexed->node.operand_count - 1], 0, found);
}

/* Indices are always in range, so each that moves says how many trips there can be. */
static int64_t bound_trips(const sequence *job)
{
    int64_t most = WF_MAX_TRIPS;
    for (int32_t at = 0; at < job->state->order.count; at++) {
        const entry *each = entry_at(job->state, job->state->order.items[at]);
        moving_position index;
        if (!find_index(job, each, &index) || index.step == 0)
            continue;
        const int64_t extent =
            entry_at(job->state, each->operands[0])->extents[each->attributes[0]];
        most = smaller(most,
                       1 + (index.step > 0 ? extent - 1 - index.start : -index.start) / index.step);
    }
    return larger(most, 1);
}

static carried_entry *find_carried(const sequence *job, int32_t position)
{
    for (carried_entry *each = job->carried; each < job->carried + job->count; each++)
        if (each->before == position || (each->axis != NO_AXIS && each->updated == position))
            return each;
    return NULL;
}

static void read_carried(sequence *job)
{
    const planner *state = job->state;
    job->carried = ARENA_NEW(state->scratch, carried_entry, job->count);
    job->reads_back = state->device.model == MODEL_VECTOR_CPU && job->loop->condition == NO_ENTRY;
    for (int32_t at = 0; at < job->count; at++) {
        carried_entry *each = &job->carried[at];
        *each = (carried_entry){.before = job->loop->carried[at],
                                .initial = entry_at(state, job->loop->initial[at])->canonical,
                                .updated = entry_at(state, job->loop->updated[at])->canonical,
                                .axis = NO_AXIS};
        const entry *updated = entry_at(state, each->updated);
        if (updated->node.kind == NODE_SCATTER && updated->node.operation == OP_REPLACE &&
            updated->operands[0] == each->before && find_index(job, updated, &each->written) &&
            (each->written.step == 1 || each->written.step == -1))
            each->axis = (int)updated->attributes[0];
        job->reads_back &= each->axis != NO_AXIS &&
                           extents_product(updated->extents, each->axis + 1, updated->node.rank) >=
                               SHORTEST_READ_BACK;
    }
}

/* The extents above 1 of what one trip writes. */
static int list_extents(const sequence *job, const carried_entry *each, int64_t *extents)
{
    const entry *array = entry_at(job->state, each->before);
    int rank = 0;
    for (int axis = 0; axis < array->node.rank; axis++)
        if (axis != each->axis && array->extents[axis] > 1)
            extents[rank++] = array->extents[axis];
    return rank;
}

/* Each carried array must cover the domain, or have one element at each trip. */
static bool create_group(sequence *job)
{
    int64_t *domain = ARENA_NEW(job->state->scratch, int64_t, WF_MAX_RANK), own[WF_MAX_RANK];
    int rank = 0;
    for (const carried_entry *each = job->carried; each < job->carried + job->count; each++) {
        const int own_rank = list_extents(job, each, rank == 0 ? domain : own);
        if (entry_at(job->state, each->before)->size == 0 ||
            (rank > 0 && own_rank > 0 &&
             (own_rank != rank || memcmp(own, domain, (size_t)rank * sizeof *own) != 0)))
            return false;
        rank = rank == 0 ? own_rank : rank;
    }
    const entry space = {
        .node.rank = (uint8_t)rank, .extents = domain, .size = extents_product(domain, 0, rank)};
    job->owner = domain_create_group(job->state, &space, false);
    return true;
}

/* The element of a carried array that the kernel's own stands for, at `along` in a recurrence. */
static void own_element(const sequence *job, const carried_entry *each, form_id along,
                        form_id *index)
{
    const entry *array = entry_at(job->state, each->before);
    memset(index, 0, WF_MAX_RANK * sizeof *index);
    for (int axis = 0, next = 0; axis < array->node.rank; axis++)
        if (array->extents[axis] > 1)
            index[axis] = axis == each->axis ? along : job->owner->identity[next++];
}

static request *request_own(const sequence *job, const carried_entry *each, int32_t wanted,
                            form_id along)
{
    form_id index[WF_MAX_RANK];
    own_element(job, each, along, index);
    return group_request(job->state, job->owner, wanted, index, USED_EVERYWHERE);
}

static form_id form_of(const sequence *job, moving_position position)
{
    index_pool *pool = &job->owner->pool;
    return index_add(pool, index_constant(pool, position.start), position.step, job->trip);
}

static request *become(const sequence *job, request *asked, loop_part part, request *first,
                       request *second)
{
    asked->part = part;
    asked->operands = ARENA_NEW(job->state->scratch, request *, 2);
    asked->operands[0] = first;
    asked->operands[1] = second;
    asked->operand_count = (first != NULL) + (second != NULL);
    return asked;
}

static request *add_part(const sequence *job, int32_t typed_as, loop_part part, request *first,
                         request *second)
{
    request *made = ARENA_NEW(job->state->scratch, request, 1);
    *made = (request){.entry = typed_as, .owner = job->owner, .value = NO_VALUE};
    if (part != PART_CARRY)
        LIST_PUSH(job->state->scratch, job->owner->loop_results, made);
    return become(job, made, part, first, second);
}

/* What the array held `delay` + 1 trips ago. Recurses no deeper than LONGEST_DELAY. */
static request *find_carry(const sequence *job, carried_entry *each, int64_t delay)
{
    if (each->carries[delay])
        return each->carries[delay];
    int64_t extents[WF_MAX_RANK];
    const form_id first =
        index_constant(&job->owner->pool, each->written.start - each->written.step * (delay + 1));
    request *carry =
        add_part(job, each->before, PART_CARRY, request_own(job, each, each->initial, first), NULL);
    carry->is_uniform = list_extents(job, each, extents) == 0;
    each->carries[delay] = carry;
    request *next = add_part(job, each->before, PART_NEXT,
                             delay == 0 ? each->value : find_carry(job, each, delay - 1), carry);
    if (each->axis == NO_AXIS)
        each->value = next;
    return carry;
}

static bool answer_carried(const sequence *job, request *asked, carried_entry *each)
{
    form_id own[WF_MAX_RANK];
    const form_id along = each->axis == NO_AXIS ? FORM_ZERO : asked->index[each->axis];
    own_element(job, each, along, own);
    if (memcmp(own, asked->index, sizeof own) != 0)
        return false;
    if (each->axis == NO_AXIS)
        return become(job, asked, PART_SAME, find_carry(job, each, 0), NULL);
    const index_pool *pool = &job->owner->pool;
    const int64_t distance = index_distance(pool, form_of(job, each->written), along);
    const index_range range = index_form_at(pool, along)->range;
    const int64_t start = each->written.start;
    const bool is_untouched = each->written.step > 0 ? range.high < start : range.low > start;
    if (distance == INT64_MAX && !is_untouched)
        return false;
    const int64_t delay = distance == INT64_MAX ? -1 : -distance * each->written.step;
    if (delay > 0 && job->reads_back) {
        request *earlier = request_own(job, each, each->output, along);
        group_answer_by_load(job->state, earlier);
        return become(job, asked, PART_SAME, earlier, NULL);
    }
    if (delay > LONGEST_DELAY)
        return false;
    return become(job, asked, PART_SAME,
                  delay > 0 ? find_carry(job, each, delay - 1)
                  : delay == 0 && asked->entry == each->updated
                      ? each->value
                      : request_own(job, each, each->initial, along),
                  NULL);
}

static bool answer(const sequence *job, request *asked)
{
    const entry *each = entry_at(job->state, asked->entry);
    carried_entry *carried = find_carried(job, asked->entry);
    form_id index[WF_MAX_RANK];
    moving_position position;
    if (carried)
        return answer_carried(job, asked, carried);
    if (asked->entry == job->counter) {
        asked->address = job->trip;
        return become(job, asked, PART_TRIP, NULL, NULL);
    }
    if (each->node.kind == NODE_GATHER && find_index(job, each, &position)) {
        memcpy(index, asked->index, sizeof index);
        index[each->attributes[0]] = form_of(job, position);
        return become(job, asked, PART_SAME,
                      group_request(job->state, job->owner, each->operands[0], index, asked->used),
                      NULL);
    }
    if (each->node.kind == NODE_SCATTER ||
        (each->node.kind == NODE_UPDATE && update_locate(job->state, asked, index) == NO_FORM))
        return false;
    if (each->node.kind == NODE_BUFFER)
        group_answer_by_load(job->state, asked);
    else
        group_answer_inline(job->state, asked);
    return job->owner->requests.count <= MOST_REQUESTS;
}

/* What varies comes first, since a carried value asks for its initial one. */
static bool answer_all(const sequence *job)
{
    const planner *state = job->state;
    for (int varies = 1; varies >= 0; varies--)
        for (int32_t at = state->order.count - 1; at >= 0; at--)
            for (request *asked = entry_at(state, state->order.items[at])->requests;
                 asked && job->varies[state->order.items[at]] == varies; asked = asked->next)
                if (!answer(job, asked))
                    return false;
    return true;
}

static form_id add_stage(const sequence *job, int64_t extent, form_id limit)
{
    const int32_t stage =
        LIST_PUSH(job->state->scratch, job->owner->stages,
                  (group_stage){.anchor = job->owner->output_loops - 1,
                                .schedule.level = job->reads_back ? AT_TILE_ROW : AT_ELEMENT});
    return domain_add_loop(
        job->state, job->owner, stage,
        (group_loop){.extent = extent, .mean_extent = (double)extent, .limit = limit});
}

static void add_store(const sequence *job, const carried_entry *each, request *value, form_id along,
                      int32_t stage)
{
    const entry *array = entry_at(job->state, each->before);
    form_id index[WF_MAX_RANK];
    own_element(job, each, along, index);
    LIST_PUSH(job->state->scratch, job->owner->stores,
              (group_store){.entry = each->output,
                            .value = value,
                            .address = index_flatten(&job->owner->pool, array->node.rank,
                                                     array->extents, index),
                            .reuses = NO_ENTRY,
                            .stage = stage});
}

/* The places that no trip writes follow the last that one does, round the end of the axis. */
static void fill_rest(const sequence *job, const carried_entry *each)
{
    index_pool *pool = &job->owner->pool;
    const int64_t extent = entry_at(job->state, each->before)->extents[each->axis];
    const form_id step =
        add_stage(job, extent, index_add(pool, index_constant(pool, extent), -1, job->trips));
    const form_id along =
        index_modulo(pool,
                     index_add(pool,
                               index_constant(pool, each->written.start +
                                                        (each->written.step < 0 ? 2 * extent : 0)),
                               each->written.step, index_add(pool, step, 1, job->trips)),
                     extent);
    add_store(job, each, request_own(job, each, each->initial, along), along,
              job->owner->stages.count - 1);
}

/* An entry for an output, which the plan commits to `committed`. */
static int32_t add_output(const sequence *job, entry like, int32_t committed)
{
    like.flags = 0;
    like.requests = NULL;
    like.stored = CUT_CARRIED;
    like.next_equal = committed;
    return LIST_PUSH(job->state->scratch, job->state->entries, like);
}

static bool add_trips(sequence *job)
{
    const sequence_request *loop = job->loop;
    index_pool *pool = &job->owner->pool;
    const bool is_while = loop->condition != NO_ENTRY;
    const int64_t most = bound_trips(job);
    const form_id nowhere[WF_MAX_RANK] = {FORM_ZERO};
    const request *trips =
        group_request(job->state, job->owner, loop->trips, nowhere, USED_EVERYWHERE);
    job->trips = index_loaded(pool, trips->number, 0, most + 1);
    /* A `while` tests its condition once more after the last trip that it may make. */
    job->trip = add_stage(job, most + is_while, index_shift(pool, job->trips, is_while));
    job->owner->stages.items[TRIP_STAGE].schedule.carries = true;
    if (!is_while)
        return true;
    const carried_entry tested = {.before = entry_at(job->state, loop->condition)->canonical,
                                  .axis = NO_AXIS};
    int64_t extents[WF_MAX_RANK];
    const int rank = list_extents(job, &tested, extents);
    if (rank > 0 && (rank != job->owner->rank ||
                     memcmp(extents, job->owner->extents, (size_t)rank * sizeof *extents) != 0))
        return false;
    const entry flag = {.node.dtype = WF_BOOL, .extents = job->owner->extents, .size = 1};
    add_part(job, add_output(job, flag, loop->trips), PART_WHILE,
             request_own(job, &tested, tested.before, FORM_ZERO), NULL);
    return true;
}

static bool add_carried(const sequence *job, carried_entry *each)
{
    const bool is_stored = job->loop->is_wanted[each - job->carried] || job->reads_back;
    each->output = add_output(job, *entry_at(job->state, each->before), each->before);
    if (each->axis == NO_AXIS) {
        each->value = request_own(job, each, each->updated, FORM_ZERO);
        find_carry(job, each, 0);
        if (is_stored)
            add_store(job, each, each->value, FORM_ZERO, 0);
        return true;
    }
    each->value =
        request_own(job, each, entry_at(job->state, each->updated)->operands[1], FORM_ZERO);
    if (!is_stored)
        return true;
    add_store(job, each, each->value, form_of(job, each->written), TRIP_STAGE);
    if (job->owner->stages.count == KERNEL_MAX_STAGES)
        return false;
    fill_rest(job, each);
    return true;
}

bool sequence_may_suit(const trace *captured)
{
    for (size_t at = 0; at < captured->items.count; at++) {
        const node_kind kind = trace_record(captured, at, NULL).kind;
        if (kind == NODE_REDUCE || kind == NODE_SCAN || kind == NODE_CALL)
            return false;
    }
    return captured->items.count <= MOST_REQUESTS;
}

group *sequence_create_group(planner *state, const sequence_request *loop)
{
    sequence job = {.state = state,
                    .loop = loop,
                    .count = loop->count - loop->counts,
                    .counter = loop->counts ? loop->carried[loop->count - 1] : NO_ENTRY,
                    .varies = ARENA_NEW(state->scratch, bool, state->entries.count)};
    for (int32_t at = 0; at < loop->count; at++)
        job.varies[loop->carried[at]] = true;
    for (int32_t at = 0; at < state->order.count; at++) {
        const entry *each = entry_at(state, state->order.items[at]);
        for (int which = 0; which < each->node.operand_count; which++)
            job.varies[state->order.items[at]] |= job.varies[each->operands[which]];
    }
    read_carried(&job);
    bool suits = create_group(&job) && add_trips(&job);
    for (int32_t at = 0; suits && at < job.count; at++)
        suits = add_carried(&job, &job.carried[at]);
    return suits && answer_all(&job) ? job.owner : NULL;
}
