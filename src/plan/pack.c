/* Rewrites that let a product read its operands in order.
 *
 * In `sum(a[:, None] * b[None], axis=2)`, neighbouring results read `b` a whole row apart, again
 * for each row of `a`. A transposed copy of `b` costs little, and is read in order. */
#include "src/plan/planner.h"

enum {
    FEWEST_ELEMENTS = 1 << 22,
    FEWEST_READS = 64,
    NARROWEST = 16,
    FEWEST_RESULTS = 1 << 16,
    UNROLLED_TERMS = 4,
    MOST_TERM_ENTRIES = 2
};

void pack_find_reduced_axes(const planner *state)
{
    for (int32_t position = state->traced - 1; position >= 0; position--) {
        const entry *each = entry_at(state, position);
        const bool passes_on = each->node.kind == NODE_MAP || each->node.kind == NODE_REDUCE ||
                               each->node.kind == NODE_VIEW || each->node.kind == NODE_RESHAPE;
        for (int which = 0;
             passes_on && each->canonical == position && which < each->node.operand_count;
             which++) {
            entry *source = entry_at(state, each->operands[which]);
            for (int axis = 0; axis < each->node.rank; axis++) {
                const int moving = estimate_moving_axis(each, which, source, axis);
                const bool is_reduced =
                    ((each->reduced_axes >> axis) & 1) ||
                    (each->node.kind == NODE_REDUCE && each->attributes[axis] > 1);
                if (is_reduced && moving >= 0)
                    source->reduced_axes |= 1U << moving;
            }
        }
    }
}

static int32_t add_swapped(planner *state, int32_t source, int first, int second, cut_reason forced)
{
    const entry *from = entry_at(state, source);
    int64_t *extents = ARENA_NEW(state->scratch, int64_t, from->node.rank);
    view_axis *axes = ARENA_NEW(state->scratch, view_axis, from->node.rank);
    for (int axis = 0; axis < from->node.rank; axis++) {
        axes[axis] = (view_axis){.axis = axis == first    ? second
                                         : axis == second ? first
                                                          : axis,
                                 .step = 1};
        extents[axes[axis].axis] = from->extents[axis];
    }
    return entries_add(state, (entry){.node = {.kind = NODE_VIEW,
                                               .dtype = from->node.dtype,
                                               .rank = from->node.rank,
                                               .operand_count = 1},
                                      .operands = {source},
                                      .extents = extents,
                                      .attributes = (const int64_t *)axes,
                                      .size = from->size,

                                      .forced = forced});
}

static void pack_operand(planner *state, int32_t position, int which)
{
    const entry *each = entry_at(state, position), *source = entry_at(state, each->operands[which]);
    const int extra = each->node.rank - source->node.rank;
    int innermost = -1, last_kept = -1;
    int64_t reads = 1;
    for (int axis = 0; axis < each->node.rank; axis++) {
        const bool has_axis = axis >= extra && source->extents[axis - extra] > 1;
        const bool is_kept = each->extents[axis] > 1 && !((each->reduced_axes >> axis) & 1);
        innermost = has_axis ? axis : innermost;
        last_kept = is_kept ? axis : last_kept;
        reads *= is_kept && !has_axis ? each->extents[axis] : 1;
    }
    if (reads < FEWEST_READS || last_kept < extra || innermost <= last_kept ||
        source->extents[last_kept - extra] < NARROWEST)
        return;
    const int32_t packed =
        add_swapped(state, each->operands[which], last_kept - extra, innermost - extra, CUT_PACKED);
    const int32_t view = add_swapped(state, packed, last_kept - extra, innermost - extra, CUT_NONE);
    entry_at(state, position)->operands[which] = view;
}

/* The entries that are shaped as the terms of any reduction that could share this one's kernel. */
static int count_term_entries(const planner *state, const entry *reduction, int along)
{
    int count = 0;
    for (int32_t position = 0; position < state->traced; position++) {
        const entry *each = entry_at(state, position);
        count += each->canonical == position && each->node.rank == reduction->node.rank &&
                 each->extents[along] > 1 && each->size == reduction->size * each->extents[along];
    }
    return count;
}

/* A GPU thread that computes part of a product walks along rows of the first operand. With a few
 * terms unrolled in each step, it loads a vector from each row, and not one element. Many or
 * long terms would fill the kernel if they were unrolled, and would then be stored whole. */
static void unroll_terms(planner *state, int32_t position)
{
    entry part = *entry_at(state, position);
    const entry *terms = entry_at(state, part.operands[0]);
    const int rank = part.node.rank;
    const int64_t length = entry_window(&part);
    int along = -1, shared_axes = 0;
    for (int axis = 0; axis < rank; axis++) {
        along = part.attributes[axis] == length ? axis : along;
        shared_axes += part.extents[axis] > 1 && terms->shared_cost[axis] > 0;
    }
    if (position >= state->traced || along < 0 || shared_axes < 2 || length <= LONGEST_UNROLLED ||
        length % UNROLLED_TERMS != 0 || part.size < FEWEST_RESULTS || part.band ||
        reduction_finds_position(part.node.operation) ||
        count_term_entries(state, &part, along) > MOST_TERM_ENTRIES)
        return;
    int64_t *extents = ARENA_NEW(state->scratch, int64_t, 3 * rank);
    int64_t *windows = extents + rank, *steps = windows + rank;
    for (int axis = 0; axis < rank; axis++) {
        windows[axis] = axis == along ? UNROLLED_TERMS : 1;
        steps[axis] = part.attributes[axis] / windows[axis];
        extents[axis] = part.extents[axis] * steps[axis];
    }
    part.extents = extents;
    part.attributes = windows;
    part.size *= steps[along];
    part.forced = CUT_NONE;
    const int32_t added = entries_add(state, part);
    entry_at(state, position)->operands[0] = added;
    entry_at(state, position)->attributes = steps;
}

void pack_operands(planner *state, int32_t position)
{
    if (entry_at(state, position)->node.kind == NODE_REDUCE && state->fusion &&
        target_is_gpu(&state->device))
        unroll_terms(state, position);
    const entry *each = entry_at(state, position);
    if (each->node.kind != NODE_MAP || each->size < FEWEST_ELEMENTS || !state->fusion)
        return;
    /* Packing adds entries, which may move `each`. */
    const int operand_count = each->node.operand_count;
    for (int which = 0; which < operand_count; which++)
        pack_operand(state, position, which);
}
