/* The schedule for GPUs. Neighbouring threads go either across the outputs or along the loops
 * inside them, whichever reads memory in order. Where outputs alone would leave the device idle,
 * a team of threads shares each one. */
#include "src/plan/loops.h"

#include <math.h>

enum {
    WARP = 32,
    THREADS_PER_PROCESSOR = 2048,
    MOST_HELD_STEPS = 8,
    CROSSWISE_THREADS = 8 /* along the vector loop, in a group that reads a tile */
};

static int32_t power_of_two_within(double wanted, int32_t most)
{
    int32_t power = 1;
    while (power < most && 2.0 * power <= wanted)
        power *= 2;
    return power;
}

/* Of the chores in and under a nest, when neighbouring threads step along `loop`. */
static double memory_cost(const loop_view *view, int32_t nest, int32_t loop)
{
    static const double costs[] = {[SLOPE_UNIFORM] = 0.25,
                                   [SLOPE_UNIT] = 1,
                                   [SLOPE_MOSTLY_UNIT] = 1.25,
                                   [SLOPE_SCATTERED] = 8};
    const group *owner = view->owner;
    double total = 0;
    for (int32_t at = 0; at < view->chores.count; at++) {
        const chore *each = &view->chores.items[at];
        if (each->address != NO_FORM && loops_nest_within(owner, each->nest, nest))
            total += loops_trips(owner, each->nest) *
                     costs[index_slope(&owner->pool, each->address, loop)];
    }
    return total;
}

static int32_t best_loop(const loop_view *view, int32_t nest, double *cost)
{
    const group *owner = view->owner;
    const group_nest *home = &owner->nests.items[nest];
    int32_t best = NO_LOOP;
    *cost = INFINITY;
    for (int32_t at = home->loop_count - 1; at >= 0; at--) {
        const double own = memory_cost(view, nest, home->loops[at]);
        if (own < 0.5 * *cost && loops_can_vectorise(owner, home->loops[at])) {
            *cost = own;
            best = home->loops[at];
        }
    }
    return best;
}

/* Each thread takes enough elements to make its widest access a whole vector. */
static int32_t lanes_for(const target *device_traits, const loop_view *view, int32_t nest)
{
    const group *owner = view->owner;
    int widest = 2;
    for (int32_t at = 0; at < view->chores.count; at++) {
        const chore *each = &view->chores.items[at];
        if (each->address != NO_FORM && each->bytes > widest &&
            loops_trips(owner, each->nest) * 8 > owner->iterations)
            widest = each->bytes;
    }
    const int32_t lanes = device_traits->vector_bytes / widest;
    const int64_t extent = loops_innermost(owner, nest)->extent;
    const bool wasteful = extent % lanes != 0 && extent < (int64_t)(nest == 0 ? 8 : 32) * lanes;
    return owner->iterations < LARGE_ITERATIONS || wasteful ? 1 : lanes;
}

static double longest_child(const group *owner)
{
    double longest = 0;
    for (int32_t nest = 1; nest < owner->nests.count; nest++)
        if (owner->nests.items[nest].parent == 0)
            longest = fmax(longest, loops_length(owner, nest) / owner->nests.items[nest].lanes);
    return longest;
}

/* If a row is passed over more than once, and is a few whole steps of the team, its length is
 * compiled in. The device's compiler then unrolls the passes, and keeps the row in registers. */
static void hold_rows(group *owner)
{
    for (int32_t nest = 1; nest < owner->nests.count && owner->store_nest != 0; nest++) {
        const group_nest *home = &owner->nests.items[nest];
        group_loop *row = loops_innermost(owner, nest);
        const int64_t step = (int64_t)home->lanes * owner->team;
        row->is_literal = home->parent == 0 && home->loop_count == 1 && home->lanes > 1 &&
                          row->limit == NO_FORM && row->extent % step == 0 &&
                          row->extent / step <= MOST_HELD_STEPS;
    }
}

/* Whether most of what nest 0 reads and writes in order would miss the vectors' boundaries. */
static bool is_mostly_unaligned(const loop_view *view, int32_t loop)
{
    int balance = 0;
    for (int32_t at = 0; at < view->chores.count; at++) {
        const chore *each = &view->chores.items[at];
        if (each->address != NO_FORM &&
            index_slope(&view->owner->pool, each->address, loop) != SLOPE_UNIFORM)
            balance += loops_is_aligned(view->owner, 0, each) ? -each->cost : each->cost;
    }
    return balance > 0;
}

static bool stores_are_unaligned(const loop_view *view)
{
    for (int32_t at = 0; at < view->chores.count; at++)
        if (view->chores.items[at].is_store &&
            loops_is_aligned(view->owner, 0, &view->chores.items[at]))
            return false;
    return true;
}

static void schedule_along(const target *device_traits, const loop_view *view, const int32_t *best)
{
    group *owner = view->owner;
    for (int32_t nest = 1; nest < owner->nests.count; nest++) {
        if (owner->nests.items[nest].parent != 0)
            continue;
        loops_move(owner, best[nest], 0);
        owner->nests.items[nest].lanes = lanes_for(device_traits, view, nest);
    }
    const double steps = longest_child(owner);
    if (owner->iterations < LARGE_ITERATIONS)
        owner->team =
            power_of_two_within(steps > 4 * WARP ? INFINITY : WARP, device_traits->block_size);
    else
        owner->team = power_of_two_within(steps / (owner->nests.items[1].lanes == 1 ? 4 : 2),
                                          device_traits->block_size);
    hold_rows(owner);
}

/* A group takes a tile, so that what it reads across is used up while it is in the cache. False if
 * there is no such tile. */
static bool tile_crosswise(const target *device_traits, const loop_view *view, int32_t best)
{
    group *owner = view->owner;
    const int32_t crosswise = loops_crosswise(view, best);
    if (crosswise == NO_LOOP)
        return false;
    /* Stores of single elements need more threads side by side to fill a line. */
    const bool is_unaligned = stores_are_unaligned(view);
    const int32_t height = power_of_two_within(
        2.0 * (double)owner->loops.items[crosswise].extent - 1,
        device_traits->block_size / (CROSSWISE_THREADS * (is_unaligned ? 2 : 1)));
    const int64_t width = (int64_t)device_traits->block_size / height * owner->nests.items[0].lanes;
    if (height == 1 || owner->loops.items[best].extent < width)
        return false;
    loops_move(owner, crosswise, 1);
    owner->loops.items[crosswise].tile = height;
    owner->loops.items[best].tile = width;
    owner->nests.items[0].spread = is_unaligned;
    return true;
}

/* With no vector loads to be had, neighbouring threads take neighbouring elements. A thread's own
 * lie down a column, where a stencil reads many of them twice, or else across the warp's run. */
static void interleave_threads(const loop_view *view, int32_t best)
{
    group *owner = view->owner;
    group_nest *parallel = &owner->nests.items[0];
    if (owner->loops.items[best].extent < (int64_t)4 * WARP * parallel->lanes ||
        !is_mostly_unaligned(view, best))
        return;
    const int32_t rows =
        parallel->loop_count > 1 ? parallel->loops[parallel->loop_count - 2] : NO_LOOP;
    owner->descends = rows != NO_LOOP &&
                      owner->loops.items[rows].extent >= (int64_t)8 * parallel->lanes &&
                      loops_can_vectorise(owner, rows);
    if (owner->descends) {
        loops_move(owner, rows, 0);
        return;
    }
    parallel->spread = true;
    owner->loops.items[best].tile = (int64_t)WARP * parallel->lanes;
}

/* Returns how many threads, or teams, the outputs take. */
static double schedule_across(const target *device_traits, const loop_view *view, int32_t best)
{
    group *owner = view->owner;
    group_nest *parallel = &owner->nests.items[0];
    loops_move(owner, best, 0);
    /* With few outputs, more threads are worth more than wider loads. */
    const bool is_sparse =
        owner->nests.count > 1 && loops_trips(owner, 0) < 8.0 * device_traits->processors;
    parallel->lanes = is_sparse ? 1 : lanes_for(device_traits, view, 0);
    if (parallel->lanes > 1 && owner->nests.count == 1 &&
        !tile_crosswise(device_traits, view, best))
        interleave_threads(view, best);

    double points = 1;
    for (int32_t at = 0; at < parallel->loop_count; at++) {
        const group_loop *each = &owner->loops.items[parallel->loops[at]];
        const int64_t padded =
            each->tile ? divide_up(each->extent, each->tile) * each->tile : each->extent;
        points *= (double)divide_up(padded, at == parallel->loop_count - 1 ? parallel->lanes : 1);
    }
    const double idle = (double)device_traits->processors * THREADS_PER_PROCESSOR / points;
    if (owner->iterations >= LARGE_ITERATIONS)
        owner->team = power_of_two_within(fmin(idle, longest_child(owner) / (is_sparse ? 4 : 8)),
                                          device_traits->block_size / 4);
    if (owner->team > 1)
        owner->team_step = device_traits->block_size / owner->team;
    return points;
}

void schedule_for_gpu(const target *device_traits, const loop_view *view)
{
    group *owner = view->owner;
    int32_t best[KERNEL_MAX_NESTS] = {0};
    double across, along = 0;
    best[0] = best_loop(view, 0, &across);
    for (int32_t nest = 1; nest < owner->nests.count; nest++) {
        double cost;
        if (owner->nests.items[nest].parent != 0)
            continue;
        best[nest] = best_loop(view, nest, &cost);
        along += cost + loops_trips(owner, 0) * 8;
    }
    double points = loops_trips(owner, 0);
    if (owner->nests.count > 1 && along < across)
        schedule_along(device_traits, view, best);
    else if (best[0] != NO_LOOP)
        points = schedule_across(device_traits, view, best[0]);
    owner->tasks = (int64_t)ceil(points * owner->team / device_traits->block_size);
}
