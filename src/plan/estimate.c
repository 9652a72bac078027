/* What an entry would cost if everything beneath it were inline, in additions of one element. */
#include "src/plan/planner.h"

#include <math.h>
#include <string.h>

/* Reductions of reductions multiply. */
#define MOST_COST 1e12
#define MOST_TRAFFIC 256.0

enum {
    MOST_VISITED = 64,
    GATHER_COST = 12,
    CHOICE_COST = 2,
    BOUNDED_COST = 8,
    ROW_END_COST = 1000
};

static bool is_loaded(const entry *each)
{
    return each->node.kind == NODE_BUFFER || each->forced != CUT_NONE || each->stays_stored ||
           each->stays_tiled;
}

/* The vector at the end of each row of a roll or a pad is gathered. */
static double boundary_cost(const entry *view)
{
    const int axes = view->node.attribute_count / VIEW_AXIS_WORDS;
    const view_axis last = axes ? view_axis_at(view->attributes, axes - 1) : (view_axis){0};
    return last.mode == VIEW_PLAIN || last.axis < 0
               ? 0
               : fmin(GATHER_COST, ROW_END_COST / (double)view->extents[last.axis]);
}

/* A join near the middle of a row leaves no interior, so a CPU tests the boundaries of each load
 * beneath it. */
static double choice_cost(const planner *state, const entry *update)
{
    const int last = update->node.rank - 1;
    if (target_is_gpu(&state->device) || last < 0 || update->extents[last] <= LONGEST_STACK)
        return CHOICE_COST;
    const double share =
        (double)update_written_extent(state, update, last) / (double)update->extents[last];
    return fmax(share, 1 - share) < USUAL_SHARE ? BOUNDED_COST : CHOICE_COST;
}

static double own_cost(const planner *state, const entry *each)
{
    switch (each->node.kind) {
    case NODE_MAP:
    case NODE_REDUCE:
    case NODE_SCAN:
        return operation_table[each->node.operation].cost *
               (dtype_bytes(each->node.dtype) == 8 ? 2 : 1);
    case NODE_UPDATE:
        return choice_cost(state, each);
    case NODE_VIEW:
        return boundary_cost(each);
    default:
        return each->node.kind == NODE_GATHER ? GATHER_COST : 0;
    }
}

/* The axis of a reshape's operand that is the same as one of its own; or -1. */
static int find_reshaped(const entry *each, const entry *source, int axis)
{
    int64_t before = 1, theirs = 1;
    for (int earlier = 0; earlier < axis; earlier++)
        before *= each->extents[earlier];
    for (int other = 0; other < source->node.rank; theirs *= source->extents[other++])
        if (theirs == before && source->extents[other] == each->extents[axis])
            return other;
    return -1;
}

int estimate_moving_axis(const entry *each, int which, const entry *source, int axis)
{
    if (each->node.kind == NODE_RESHAPE)
        return find_reshaped(each, source, axis);
    if (each->node.kind == NODE_UPDATE && which == 1)
        return (int)view_axis_at(each->attributes, axis).axis;
    if (each->node.kind != NODE_VIEW)
        return axis + source->node.rank - each->node.rank;
    for (int other = 0; other < source->node.rank; other++)
        if (view_axis_at(each->attributes, other).axis == axis)
            return other;
    return -1;
}

static void add_shared_costs(entry *each, int which, const entry *source, double window)
{
    const bool is_indexed = each->node.kind == NODE_STRIDED || each->node.kind == NODE_GATHER;
    for (int axis = 0; axis < each->node.rank && source->size > 1 && !is_indexed; axis++) {
        if (each->node.kind == NODE_REDUCE && each->attributes[axis] > 1)
            continue;
        const int moving = estimate_moving_axis(each, which, source, axis);
        if (each->node.kind == NODE_UPDATE && which == 1 &&
            (moving < 0 || source->extents[moving] < each->extents[axis]))
            each->shared_cost[axis] = each->extents[axis] <= LONGEST_STACK ? INFINITY : 0;
        else if (moving >= 0 && source->extents[moving] > 1)
            each->shared_cost[axis] += is_loaded(source) ? 0 : window * source->shared_cost[moving];
        else if (each->node.kind != NODE_RESHAPE)
            each->shared_cost[axis] += window * (is_loaded(source) ? 1 : source->cost);
    }
}

static bool breaks_rows(const entry *each, const entry *source)
{
    const int last = each->node.rank - 1, theirs = source->node.rank - 1;
    if (last < 1 || each->extents[last] == 1 || source->size == 1)
        return false;
    if (each->node.kind == NODE_REDUCE)
        return each->attributes[last] == 1 && each->attributes[last - 1] > 1;
    if (each->node.kind == NODE_UPDATE)
        return source->size < each->size;
    if (each->node.kind != NODE_VIEW && each->node.kind != NODE_MAP)
        return false;
    if (source->extents[theirs] != each->extents[last] || theirs == 0 ||
        (source->breaks_rows && source->forced == CUT_NONE))
        return true;
    if (each->node.kind == NODE_MAP)
        return source->extents[theirs - 1] != each->extents[last - 1];
    const view_axis rule = view_axis_at(each->attributes, theirs);
    return rule.axis != last || rule.step != 1 || rule.offset != 0;
}

typedef struct tally {
    double elements; /* that the entry computes, or combines */
    double cost, traffic;
    int32_t visit, visited;
} tally;

/* Counts each entry beneath once, however many paths lead to it. A reduction makes a pass of its
 * own, and so counts everything again. Recurses no deeper than MOST_VISITED. */
static void tally_operands(const planner *state, const entry *each, tally *total)
{
    for (int which = 0; which < each->node.operand_count; which++) {
        entry *source = entry_at(state, each->operands[which]);
        /* Each further view of it is at least one more load. */
        if (source->visit == total->visit) {
            total->cost += each->node.kind == NODE_VIEW;
            continue;
        }
        source->visit = total->visit;
        /* What is broadcast is hoisted or stored, so each element bears only its share. */
        const double share = fmin(1, (double)source->size / total->elements);
        if (is_loaded(source)) {
            total->cost += 1;
            total->traffic += share * dtype_bytes(source->node.dtype);
        } else if (source->node.kind == NODE_REDUCE || ++total->visited > MOST_VISITED) {
            total->cost += share * source->cost;
            total->traffic += share * source->traffic;
        } else {
            total->cost += share * own_cost(state, source);
            tally_operands(state, source, total);
        }
    }
}

void estimate_entry(planner *state, entry *each)
{
    const bool reduces = each->node.kind == NODE_REDUCE;
    const double window = reduces ? (double)entry_window(each) : 1;
    const int64_t last_window =
        reduces && each->node.rank > 0 ? each->attributes[each->node.rank - 1] : 1;
    each->has_short_rows = last_window > 1 && last_window < SHORT_AXIS;
    each->has_reduction = window > 1;
    each->passes = each->chain = 0;
    memset(each->shared_cost, 0, sizeof each->shared_cost);
    for (int which = 0; which < each->node.operand_count && !each->is_in_place; which++) {
        const entry *source = entry_at(state, each->operands[which]);
        add_shared_costs(each, which, source, window);
        each->chain = (int32_t)larger(each->chain, (is_loaded(source) ? 0 : source->chain) +
                                                       (own_cost(state, each) >= LONG_CHAIN_COST));
        each->breaks_rows |= breaks_rows(each, source);
        each->passes = (int32_t)larger(each->passes, (is_loaded(source) ? 0 : source->passes) +
                                                         (window > LONGEST_UNROLLED));
        if (source->forced != CUT_NONE)
            continue;
        each->has_short_rows |= source->has_short_rows;
        each->has_reduction |= source->has_reduction && source->size >= each->size;
        if (each->node.kind == NODE_MAP && source->size == each->size && !each->scan.window &&
            source->scan.window)
            each->scan = (scan_order){source->scan.axis + each->node.rank - source->node.rank,
                                      source->scan.window};
    }
    tally total = {.elements = (double)each->size * window,
                   .cost = own_cost(state, each),
                   .visit = ++state->visits};
    tally_operands(state, each, &total);
    each->cost = each->forced == CUT_NONE ? fmin(total.cost * window, MOST_COST) : 1;
    each->traffic = fmin(total.traffic, MOST_TRAFFIC) * window;
}
