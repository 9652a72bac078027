/* What an entry would cost if everything beneath it were inline, in additions of one element. An
 * operand's cost is divided among its users, so that work that they share is counted once. */
#include "src/plan/planner.h"

#include <math.h>

/* Reductions of reductions multiply. */
#define MOST_COST 1e12

enum { GATHER_COST = 12, CHOICE_COST = 2 };

static double own_cost(const entry *each)
{
    switch (each->node.kind) {
    case NODE_MAP:
    case NODE_REDUCE:
    case NODE_SCAN:
        return operation_table[each->node.operation].cost *
               (dtype_bytes(each->node.dtype) == 8 ? 2 : 1);
    case NODE_UPDATE:
        return CHOICE_COST;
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

/* The axis of an operand that moves with one of the entry's; or -1. */
static int find_moving(const entry *each, int which, const entry *source, int axis)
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
        const int moving = find_moving(each, which, source, axis);
        if (each->node.kind == NODE_UPDATE && which == 1 &&
            (moving < 0 || source->extents[moving] < each->extents[axis]))
            each->shared_cost[axis] = each->extents[axis] <= LONGEST_STACK ? INFINITY : 0;
        else if (moving >= 0 && source->extents[moving] > 1)
            each->shared_cost[axis] +=
                source->forced == CUT_NONE ? window * source->shared_cost[moving] : 0;
        else if (each->node.kind != NODE_RESHAPE)
            each->shared_cost[axis] += window * (source->forced == CUT_NONE ? source->cost : 1);
    }
}

static bool breaks_rows(const entry *each, const entry *source)
{
    const int last = each->node.rank - 1, theirs = source->node.rank - 1;
    if (last < 1 || each->extents[last] == 1 || source->size == 1)
        return false;
    if (each->node.kind == NODE_REDUCE)
        return each->attributes[last] == 1 && each->attributes[last - 1] > 1;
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

void estimate_entry(const planner *state, entry *each)
{
    const double window = each->node.kind == NODE_REDUCE ? (double)entry_window(each) : 1;
    const int64_t last_window = each->node.kind == NODE_REDUCE && each->node.rank > 0
                                    ? each->attributes[each->node.rank - 1]
                                    : 1;
    each->has_short_rows = last_window > 1 && last_window < SHORT_AXIS;
    each->has_reduction = window > 1;
    each->cost = own_cost(each);
    each->traffic = 0;
    for (int which = 0; which < each->node.operand_count && !each->is_in_place; which++) {
        const entry *source = entry_at(state, each->operands[which]);
        /* What is broadcast is hoisted or stored, so each element bears only its share. */
        const double share =
            fmin(1, (double)source->size / ((double)each->size * window)) / source->users;
        each->cost += fmax(source->cost * share, fmin(source->cost, 1));
        each->traffic += source->traffic * share;
        each->has_short_rows |= source->has_short_rows && source->forced == CUT_NONE;
        each->has_reduction |=
            source->has_reduction && source->forced == CUT_NONE && source->size >= each->size;
        each->breaks_rows |= breaks_rows(each, source);
        add_shared_costs(each, which, source, window);
        if (each->node.kind == NODE_MAP && source->size == each->size && !each->scan.window &&
            source->scan.window && source->forced == CUT_NONE)
            each->scan = (scan_order){source->scan.axis + each->node.rank - source->node.rank,
                                      source->scan.window};
    }
    const bool is_loaded = each->node.kind == NODE_BUFFER || each->forced != CUT_NONE;
    each->cost = is_loaded ? 1 : fmin(each->cost * window, MOST_COST);
    each->traffic =
        is_loaded ? dtype_bytes(each->node.dtype) : fmin(each->traffic * window, MOST_COST);
}
