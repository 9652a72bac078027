/* One kernel in the making: the requests that pass down through its entries. */
#include "src/plan/schedule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    REQUESTS_PER_LEAF = 6,
    MOST_FORMS = 2048,
    WORTH_THREADS = 1 << 20, /* additions */
    COSTLY_FOR_ONE_THREAD = 64
};

/* Whether an entry of this kind is safe to compute at an index that is out of range. */
static bool passes_index_on(const entry *each)
{
    /* A long step could take a stray index past the range of its type. */
    bool has_unit_steps = each->node.kind == NODE_VIEW;
    for (int axis = 0; has_unit_steps && axis < each->node.attribute_count / VIEW_AXIS_WORDS;
         axis++)
        has_unit_steps = llabs(view_axis_at(each->attributes, axis).step) <= 1;
    return has_unit_steps || each->node.kind == NODE_MAP || each->node.kind == NODE_UPDATE ||
           each->node.kind == NODE_BUFFER;
}

request *group_request(planner *state, group *owner, int32_t wanted, const form_id *index,
                       usage used)
{
    entry *source = entry_at(state, wanted);
    /* A reduction's loop runs whether or not a choice above it takes the result. */
    if (group_needs_stage(state, source))
        used.share = 1;
    request made = {.entry = wanted,
                    .owner = owner,
                    .used = {used.share, used.may_stray && passes_index_on(source)},
                    .number = owner->requests.count,
                    .next = source->requests,
                    .value = NO_VALUE};
    const bool is_filled = source->node.kind == NODE_SCALAR || source->node.kind == NODE_CONSTANT;
    for (int axis = 0; axis < source->node.rank && !is_filled; axis++) {
        const int64_t highest = source->extents[axis] - 1;
        made.index[axis] = highest > 0 && made.used.may_stray == used.may_stray
                               ? index[axis]
                               : index_clamp(&owner->pool, index[axis], highest);
        const index_range range = index_form_at(&owner->pool, made.index[axis])->range;
        made.loops |= range.loops;
        made.indirect |= range.indirect;
    }
    for (request *known = source->requests; known; known = known->next) {
        if (known->owner == owner && memcmp(known->index, made.index, sizeof made.index) == 0) {
            known->used = (usage){fmax(known->used.share, used.share),
                                  known->used.may_stray || made.used.may_stray};
            return known;
        }
    }
    source->requests = ARENA_NEW(state->scratch, request, 1);
    *source->requests = made;
    LIST_PUSH(state->scratch, owner->requests, source->requests);
    owner->leaves += source->node.kind != NODE_CONSTANT;
    return source->requests;
}

static int32_t enclosing_loop(const group *owner, int32_t loop)
{
    const group_stage *home = &owner->stages.items[owner->loops.items[loop].stage];
    return loop == home->loops[0] ? home->anchor : loop - 1;
}

double group_trips(const group *owner, int32_t loop)
{
    double trips = 1;
    for (; loop != NO_LOOP; loop = enclosing_loop(owner, loop))
        trips *= owner->loops.items[loop].mean_extent;
    return trips;
}

static bool is_unrolled(const planner *state, const entry *reduction)
{
    const int64_t window = entry_window(reduction);
    return window == 1 || (window <= LONGEST_UNROLLED &&
                           (reduction->band > 1 || state->scheduler->unrolls(reduction)) &&
                           (reduction->forced != CUT_PARTIAL || reduction->band > 1) &&
                           !reduction_finds_position(reduction->node.operation) &&
                           state->most_leaves > 2 * LONGEST_UNROLLED);
}

bool group_needs_stage(const planner *state, const entry *each)
{
    return each->node.kind == NODE_REDUCE && !is_unrolled(state, each);
}

bool group_rows_suffice(const planner *state, const group *owner, int32_t anchor)
{
    /* A row's stage would not know of a store inside one of its reductions. */
    for (int32_t at = 0; at < owner->stores.count; at++)
        if (owner->stores.items[at].stage != 0)
            return false;
    bool is_small = true;
    for (int32_t loop = 0; loop < owner->loops.count; loop++)
        is_small &= group_trips(owner, loop) <= LARGE_ITERATIONS / 2.0;
    return is_small || group_trips(owner, anchor) >= state->scheduler->fewest_parallel;
}

int32_t group_anchor(const planner *state, const request *asked)
{
    const group *owner = asked->owner;
    const int32_t deepest = deepest_loop(asked->loops);
    const int32_t last_output = owner->output_loops - 1;
    if (!group_needs_stage(state, entry_at(state, asked->entry)) || deepest == last_output)
        return deepest;
    if (deepest > last_output) {
        const group_stage *home = &owner->stages.items[owner->loops.items[deepest].stage];
        return home->loops[home->loop_count - 1];
    }
    /* A loaded index may itself need a reduction that could not be hoisted. */
    if (asked->indirect)
        return last_output;
    if (owner->row_anchor != NO_ROW)
        return deepest <= owner->row_anchor ? owner->row_anchor : last_output;
    return group_rows_suffice(state, owner, deepest) ? deepest : last_output;
}

/* Whether the kernel's row runs along a window of the scan, one element at each step. */
static bool follows_scan(const request *asked, const entry *scan)
{
    const group *owner = asked->owner;
    const int extra = owner->rank - scan->node.rank;
    return extra >= 0 && scan->size == owner->size &&
           scan_order_equal(owner->scan,
                            (scan_order){scan->scan.axis + extra, scan->scan.window}) &&
           memcmp(asked->index, owner->identity + extra, scan->node.rank * sizeof(form_id)) == 0 &&
           memcmp(scan->extents, owner->extents + extra, scan->node.rank * sizeof(int64_t)) == 0;
}

/* A reduction's stage whose one loop runs along the whole of the scan's axis, and no other; or 0.
 */
static int32_t find_scanning_stage(const request *asked, const entry *scan)
{
    const group *owner = asked->owner;
    const int32_t deepest = deepest_loop(asked->loops);
    if (deepest < owner->output_loops || owner->scan.window || group_is_tiled(owner))
        return 0;
    const group_loop *along = &owner->loops.items[deepest];
    bool follows = owner->stages.items[along->stage].loop_count == 1 && along->limit == NO_FORM &&
                   along->extent == scan->scan.window && scan->node.operand_count == 1;
    for (int axis = 0; axis < scan->node.rank; axis++)
        follows &=
            axis == scan->scan.axis
                ? asked->index[axis] == along->variable
                : !((index_form_at(&owner->pool, asked->index[axis])->range.loops >> deepest) & 1);
    return follows ? along->stage : 0;
}

cut_reason group_objection(const planner *state, const request *asked)
{
    const group *owner = asked->owner;
    const entry *each = entry_at(state, asked->entry);
    if (each->node.kind == NODE_SCAN)
        return follows_scan(asked, each) || find_scanning_stage(asked, each) ? CUT_NONE : CUT_SCAN;
    if (each->node.kind == NODE_UPDATE && update_choice_divides(state, asked))
        return CUT_FLATTENED;
    const bool is_loop = group_needs_stage(state, each), has_row = owner->row_anchor != NO_ROW;
    if (is_loop && group_is_tiled(owner))
        return CUT_TILE;
    /* It would run inside the row, but what needs it may have been hoisted out. */
    if (is_loop && asked->indirect && has_row && deepest_loop(asked->loops) <= owner->row_anchor)
        return CUT_GATHERED;

    const bool is_serial = scatter_is_serial(state, owner);
    const double parallel = is_serial ? 1
                            : has_row ? group_trips(owner, owner->row_anchor)
                                      : (double)owner->size;
    const bool is_heavy =
        (is_loop || (is_serial && each->cost > COSTLY_FOR_ONE_THREAD)) &&
        each->cost * group_trips(owner, group_anchor(state, asked)) > WORTH_THREADS;
    return is_heavy && parallel < state->scheduler->fewest_parallel &&
                   (double)each->size > 2 * parallel
               ? CUT_PARALLEL
               : CUT_NONE;
}

bool group_has_room(const planner *state, const group *owner, const entry *added, int32_t requests)
{
    const bool is_view = node_kind_is_view(added->node.kind);
    int64_t operands = added->node.operand_count;
    if (group_needs_stage(state, added)) {
        /* One stage is held back for a row. */
        if (owner->stages.count + requests >= KERNEL_MAX_STAGES ||
            owner->loops.count + requests * added->node.rank > KERNEL_MAX_LOOPS)
            return false;
    } else if (added->node.kind == NODE_REDUCE) {
        operands = entry_window(added);
    }
    const int32_t most_requests = state->most_leaves * REQUESTS_PER_LEAF * (is_view ? 2 : 1);
    return owner->pool.forms.count < MOST_FORMS &&
           owner->requests.count + requests * operands <= most_requests &&
           (operands <= 1 || owner->leaves + requests * (operands - 1) <= state->most_leaves);
}

static void follow_view(index_pool *pool, const entry *view, const entry *source,
                        const form_id *index, form_id *viewed)
{
    for (int axis = 0; axis < source->node.rank; axis++) {
        const view_axis rule = view_axis_at(view->attributes, axis);
        form_id along = index_constant(pool, rule.offset);
        if (rule.axis >= 0)
            along = index_add(pool, along, rule.step, index[rule.axis]);
        if (rule.mode == VIEW_WRAP)
            along = index_modulo(pool, along, source->extents[axis]);
        else if (rule.mode == VIEW_CLAMP)
            along = index_clamp(pool, along, source->extents[axis] - 1);
        viewed[axis] = along;
    }
}

void group_follow_index(planner *state, group *owner, const entry *through, const form_id *index,
                        form_id *followed)
{
    const entry *source = entry_at(state, through->operands[0]);
    if (through->node.kind == NODE_VIEW || through->node.kind == NODE_UPDATE) {
        follow_view(&owner->pool, through, source, index, followed);
        return;
    }
    const int64_t axis = through->attributes[0];
    const request *indices = group_request(
        state, owner, through->operands[through->node.operand_count - 1], index, USED_EVERYWHERE);
    memcpy(followed, index, source->node.rank * sizeof *index);
    followed[axis] =
        index_loaded(&owner->pool, indices->number, indices->loops, source->extents[axis]);
}

/* Asks for an operand, which broadcasts against an index of rank `rank`. */
static void ask(planner *state, request *asked, int which, int rank, const form_id *index)
{
    const int32_t wanted = entry_at(state, asked->entry)->operands[which];
    asked->operands[asked->operand_count++] =
        group_request(state, asked->owner, wanted,
                      index + (rank - entry_at(state, wanted)->node.rank), asked->used);
}

static void answer_view(planner *state, request *asked, const entry *view)
{
    index_pool *pool = &asked->owner->pool;
    const entry *source = entry_at(state, view->operands[0]);
    form_id index[WF_MAX_RANK] = {FORM_ZERO};
    if (view->node.kind == NODE_VIEW || view->node.kind == NODE_GATHER) {
        group_follow_index(state, asked->owner, view, asked->index, index);
    } else if (view->node.kind == NODE_RESHAPE) {
        index_unflatten(pool, index_flatten(pool, view->node.rank, view->extents, asked->index),
                        source->node.rank, source->extents, index);
    } else {
        index[0] = index_constant(pool, view->attributes[0]);
        for (int axis = 0; axis < view->node.rank; axis++)
            index[0] = index_add(pool, index[0], view->attributes[axis + 1], asked->index[axis]);
    }
    ask(state, asked, 0, source->node.rank, index);
}

/* A position has one operand; the others have one for each element of the window. */
static void answer_unrolled(planner *state, request *asked, const entry *reduction)
{
    const int rank = reduction->node.rank;
    const int64_t window = entry_window(reduction);
    index_pool *pool = &asked->owner->pool;
    asked->owner->has_unrolled |= window > 1;
    for (int64_t element = 0; element < window; element++) {
        form_id index[WF_MAX_RANK] = {FORM_ZERO};
        int64_t rest = element;
        for (int axis = rank - 1; axis >= 0; axis--) {
            const int64_t span = reduction->attributes[axis];
            index[axis] =
                index_add(pool, index_constant(pool, rest % span), span, asked->index[axis]);
            rest /= span;
        }
        ask(state, asked, reduction->node.operand_count - 1, rank, index);
    }
}

/* Reductions over the same loops in the same place share their variables, and so their work. */
static int32_t find_stage(const planner *state, group *owner, int32_t anchor, int32_t count,
                          const group_loop *loops)
{
    for (int32_t stage = 1; stage < owner->stages.count; stage++) {
        const group_stage *known = &owner->stages.items[stage];
        bool same = known->anchor == anchor && known->loop_count == count;
        for (int32_t at = 0; same && at < count; at++)
            same = owner->loops.items[known->loops[at]].extent == loops[at].extent &&
                   owner->loops.items[known->loops[at]].limit == loops[at].limit;
        if (same)
            return stage;
    }
    const int32_t stage = LIST_PUSH(state->scratch, owner->stages, (group_stage){.anchor = anchor});
    for (int32_t at = 0; at < count; at++)
        domain_add_loop(state, owner, stage, loops[at]);
    return stage;
}

static void answer_by_stage(planner *state, request *asked, const entry *reduction)
{
    group *owner = asked->owner;
    index_pool *pool = &owner->pool;
    const int rank = reduction->node.rank;
    const int64_t *windows = reduction->attributes;
    const int64_t *spans = entry_at(state, reduction->operands[0])->extents;
    group_loop loops[WF_MAX_RANK] = {{0}};
    int32_t count = 0;
    for (int axis = 0; axis < rank; axis++) {
        if (windows[axis] == 1)
            continue;
        loops[count++] =
            (group_loop){.extent = windows[axis],
                         .mean_extent = (double)spans[axis] / (double)reduction->extents[axis],
                         .limit = windows[axis] == spans[axis]
                                      ? NO_FORM
                                      : index_add(pool, index_constant(pool, spans[axis]),
                                                  -windows[axis], asked->index[axis])};
    }
    const int32_t anchor = group_anchor(state, asked);
    if (anchor < owner->output_loops - 1)
        owner->row_anchor = anchor;
    asked->stage = find_stage(state, owner, anchor, count, loops);

    form_id index[WF_MAX_RANK] = {FORM_ZERO};
    const int32_t *loop = owner->stages.items[asked->stage].loops;
    for (int axis = 0; axis < rank; axis++)
        index[axis] = windows[axis] == 1 ? asked->index[axis]
                                         : index_add(pool, owner->loops.items[*loop++].variable,
                                                     windows[axis], asked->index[axis]);
    for (int which = 0; which < reduction->node.operand_count; which++)
        ask(state, asked, which, rank, index);
}

static void answer_scan(planner *state, request *asked, const entry *scan)
{
    const int32_t stage = find_scanning_stage(asked, scan);
    asked->owner->stages.items[stage].scans |= stage != 0;
    form_id index[WF_MAX_RANK];
    memcpy(index, asked->index, sizeof index);
    ask(state, asked, 0, scan->node.rank, index);
    index[scan->scan.axis] =
        index_quotient(&asked->owner->pool, index[scan->scan.axis], scan->scan.window);
    if (scan->node.operand_count > 1)
        ask(state, asked, 1, scan->node.rank, index);
}

/* Without an interior, both sides of a choice are computed for every element. */
static bool may_have_interior(const planner *state, const request *asked)
{
    const group *owner = asked->owner;
    const entry *base = entry_at(state, entry_at(state, asked->entry)->operands[0]);
    const bool has_inner_loop = base->has_reduction && base->passes > 0;
    return !asked->indirect && !owner->scan.window && !has_inner_loop &&
           (owner->update == NO_ENTRY || entry_at(state, owner->update)->node.kind != NODE_SCATTER);
}

static void answer_update(planner *state, request *asked, const entry *update)
{
    form_id in_values[WF_MAX_RANK] = {FORM_ZERO};
    const form_id guard = update_locate(state, asked, in_values);
    const index_range range = index_form_at(&asked->owner->pool, guard)->range;
    if (range.low == 0) {
        const double written =
            (double)entry_at(state, update->operands[1])->size / (double)update->size;
        const bool is_rare = range.high > 0 && written < INTERIOR_SHARE &&
                             may_have_interior(state, asked) &&
                             (double)update->size * written < (double)asked->owner->size / 2;
        asked->operands[asked->operand_count++] =
            group_request(state, asked->owner, update->operands[1], in_values,
                          (usage){asked->used.share * (is_rare ? written : 1),
                                  asked->used.may_stray || range.high > 0});
    }
    if (range.high > 0)
        ask(state, asked, 0, update->node.rank, asked->index);
    asked->guard = asked->operand_count == 2 ? guard : FORM_ZERO;
}

void group_answer_inline(planner *state, request *asked)
{
    const entry *each = entry_at(state, asked->entry);
    if (node_kind_is_source(each->node.kind))
        return;
    asked->owner->leaves--;
    asked->operands = ARENA_NEW(state->scratch, request *, LONGEST_UNROLLED);
    if (node_kind_is_view(each->node.kind) || each->node.kind == NODE_GATHER)
        answer_view(state, asked, each);
    else if (group_needs_stage(state, each))
        answer_by_stage(state, asked, each);
    else if (each->node.kind == NODE_REDUCE)
        answer_unrolled(state, asked, each);
    else if (each->node.kind == NODE_UPDATE)
        answer_update(state, asked, each);
    else if (each->node.kind == NODE_SCAN)
        answer_scan(state, asked, each);
    else
        for (int which = 0; which < each->node.operand_count; which++)
            ask(state, asked, which, each->node.rank, asked->index);
}

/* A stray index need only stay within the buffer. Just past the end of a row it may read the next,
 * which spares a clamp along each axis. */
void group_answer_by_load(const planner *state, request *asked)
{
    const entry *each = entry_at(state, asked->entry);
    index_pool *pool = &asked->owner->pool;
    bool strays = false;
    for (int axis = 0; axis < each->node.rank && asked->used.may_stray; axis++) {
        const int64_t highest = each->extents[axis] - 1;
        const index_range range = index_form_at(pool, asked->index[axis])->range;
        const int64_t beyond = larger(-range.low, range.high - highest);
        if (beyond > each->extents[axis] / SHORT_AXIS)
            asked->index[axis] = index_clamp(pool, asked->index[axis], highest);
        else
            strays |= beyond > 0;
    }
    asked->is_load = true;
    asked->used.may_stray = strays;
    asked->address = index_flatten(pool, each->node.rank, each->extents, asked->index);
    if (strays)
        asked->address = index_clamp(pool, asked->address, each->size - 1);
}
