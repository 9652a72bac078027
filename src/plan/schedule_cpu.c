/* The schedule for vector CPUs: one vector loop on each path through the nests, chosen by cost,
 * and tiles of the two innermost parallel loops as tasks. */
#include "src/plan/loops.h"

#include <math.h>
#include <stdlib.h>

enum {
    TASK_WORK = 1 << 16,
    HORIZONTAL_COST = 12, /* of combining an accumulator's lanes */
    LONG_CHAIN_COST = 15,
    LANE_BY_LANE_COST = 200,
    MOST_LANES = 64,
    FEWEST_STAGED = 16,
    STAGED_RUN_BYTES = 256, /* read in one piece from each line of the source */
    STAGED_BYTES = 65536,
    CROSSWISE_TILE = 128
};

/* Enough lanes to fill a register with the commonest working type. */
static int32_t register_lanes(const target *device_traits, const loop_view *view)
{
    int widest = 1;
    bool has_four = false;
    for (int32_t at = 0; at < view->chores.count; at++) {
        const int bytes = view->chores.items[at].bytes;
        widest = bytes > widest ? bytes : widest;
        has_four |= bytes == 4;
    }
    return device_traits->vector_bytes / (has_four ? 4 : widest);
}

static double access_cost(const group *owner, const chore *access, int32_t loop, int32_t lanes)
{
    const slope along = index_slope(&owner->pool, access->address, loop);
    const int64_t stride = llabs(index_stride(&owner->pool, access->address, loop));
    if (!access->is_store && stride > 1 && stride <= KERNEL_PICKED_STRIDE)
        return (double)stride + 1;
    return along == SLOPE_SCATTERED ? 1.5 * lanes : along == SLOPE_MOSTLY_UNIT ? 2 : 1;
}

/* Of a nest and all inside it. */
static double vector_cost(const loop_view *view, int32_t nest, int32_t loop, int32_t lanes)
{
    const group *owner = view->owner;
    const int64_t extent = owner->loops.items[loop].extent;
    /* A last, partial vector costs about two whole ones. */
    const double vectors = (double)(divide_up(extent, lanes) + (extent % lanes != 0));
    double total = 0;
    for (int32_t at = 0; at < view->chores.count; at++) {
        const chore *each = &view->chores.items[at];
        if (!loops_nest_within(owner, each->nest, nest))
            continue;
        const double cost = each->address == NO_FORM
                                ? each->cost
                                : each->cost * access_cost(owner, each, loop, lanes);
        total += loops_trips(owner, each->nest) * vectors / (double)extent * cost;
        if (each->accumulates && each->nest == nest)
            total += loops_trips(owner, owner->nests.items[nest].parent) * HORIZONTAL_COST;
    }
    return total;
}

/* Chooses the nest's vector loop, or leaves it NO_LOOP for the nests inside to have their own.
 * Returns the cost. Recurses no deeper than there are nests. */
static double choose_loops(const loop_view *view, int32_t nest, int32_t lanes, int32_t *chosen)
{
    const group *owner = view->owner;
    const group_nest *home = &owner->nests.items[nest];
    double best = 0;
    bool is_leaf = true;
    for (int32_t at = 0; at < view->chores.count; at++)
        if (view->chores.items[at].nest == nest)
            best += loops_trips(owner, nest) * view->chores.items[at].cost;
    for (int32_t child = 1; child < owner->nests.count; child++) {
        if (owner->nests.items[child].parent != nest)
            continue;
        best += choose_loops(view, child, lanes, chosen);
        is_leaf = false;
    }
    /* A small kernel takes the plain choice, so that its size never brings another. */
    const bool small = owner->iterations < LARGE_ITERATIONS / 8.0;
    chosen[nest] = NO_LOOP;
    for (int32_t at = home->loop_count - 1; at >= 0; at--) {
        const double cost = vector_cost(view, nest, home->loops[at], lanes);
        const bool better = is_leaf && chosen[nest] == NO_LOOP ? true : !small && cost < 0.9 * best;
        if (better && loops_can_vectorise(owner, home->loops[at])) {
            chosen[nest] = home->loops[at];
            best = cost;
        }
    }
    return best;
}

/* Several registers at once hide the latency of an accumulator, or of a maths function's long
 * chain of steps. */
static int32_t widen(const loop_view *view, int32_t nest, int32_t lanes)
{
    int accumulators = 0, chores = 0;
    bool has_long_chain = false, has_slow_lanes = false;
    const group_nest *home = &view->owner->nests.items[nest];
    for (int32_t at = 0; at < view->chores.count; at++) {
        const chore *each = &view->chores.items[at];
        if (!loops_nest_within(view->owner, each->nest, nest))
            continue;
        chores++;
        accumulators += each->accumulates;
        has_long_chain |= each->cost >= LONG_CHAIN_COST;
        has_slow_lanes |= each->cost >= LANE_BY_LANE_COST ||
                          (each->address != NO_FORM &&
                           index_slope(&view->owner->pool, each->address,
                                       home->loops[home->loop_count - 1]) == SLOPE_SCATTERED);
    }

    if (view->owner->iterations < LARGE_ITERATIONS || chores > 128 ||
        (accumulators == 0 && !has_long_chain))
        return lanes;
    int32_t registers =
        has_slow_lanes || accumulators > 3 || chores > 64 || (accumulators > 1 && chores > 16) ? 2
                                                                                               : 4;
    const int64_t extent = loops_innermost(view->owner, nest)->extent;
    while (registers > 1 &&
           (registers * lanes > MOST_LANES || extent < (int64_t)4 * registers * lanes))
        registers /= 2;
    return registers * lanes;
}

/* Whether a reduction walks down the columns of something that is read only once. */
static bool walks_columns(const loop_view *view, int32_t nest)
{
    const group *owner = view->owner;
    const group_nest *parallel = &owner->nests.items[0];
    bool found = false;
    for (int32_t at = 0; at < view->chores.count; at++) {
        const chore *each = &view->chores.items[at];
        if (each->nest != nest || each->address == NO_FORM)
            continue;
        bool read_once = index_slope(&owner->pool, each->address,
                                     parallel->loops[parallel->loop_count - 1]) != SLOPE_SCATTERED;
        for (int32_t loop = 0; loop < parallel->loop_count; loop++)
            read_once &=
                index_slope(&owner->pool, each->address, parallel->loops[loop]) != SLOPE_UNIFORM;
        found |= read_once;
    }
    return found;
}

/* Such reductions take a whole tile of columns at each step, so that memory is read in order. */
static bool choose_across(const loop_view *view)
{
    group *owner = view->owner;
    const group_nest *parallel = &owner->nests.items[0];
    if (parallel->lanes == 1 || owner->iterations < LARGE_ITERATIONS ||
        loops_innermost(owner, 0)->extent <= parallel->lanes)
        return false;
    int accumulators = 0;
    for (int32_t at = 0; at < view->chores.count; at++)
        accumulators +=
            view->chores.items[at].accumulates ? (view->chores.items[at].bytes > 4 ? 8 : 4) : 0;
    bool any = false;
    for (int32_t nest = 1; nest < owner->nests.count; nest++)
        any |= owner->nests.items[nest].parent == 0 && walks_columns(view, nest);
    if (!any || owner->store_nest != 0 || 2 * accumulators * KERNEL_ACROSS_ELEMENTS > STAGED_BYTES)
        return false;
    /* All or none, since one that stayed inside would run again at each step of the others. */
    for (int32_t nest = 1; nest < owner->nests.count; nest++)
        owner->nests.items[nest].across = owner->nests.items[nest].parent == 0;
    return true;
}

static int64_t tile_of(double wanted, int64_t extent, int64_t multiple)
{
    return divide_up((int64_t)fmax(1, fmin(wanted, (double)extent)), multiple) * multiple;
}

/* Sizes the tiles so that all which are staged fit in STAGED_BYTES. False if none should be. */
static bool choose_staging(const loop_view *view, int32_t crosswise)
{
    group *owner = view->owner;
    group_loop *across = &owner->loops.items[crosswise], *along = loops_innermost(owner, 0);
    int64_t bytes = 0, widest = 1;
    for (int32_t at = 0; at < view->chores.count; at++) {
        const chore *each = &view->chores.items[at];
        if (each->address == NO_FORM || each->is_store || !loops_reads_across(owner, each->address))
            continue;
        bytes += each->bytes;
        widest = each->bytes > widest ? each->bytes : widest;
    }
    if (bytes == 0 || across->extent < FEWEST_STAGED || along->extent < FEWEST_STAGED ||
        owner->iterations < LARGE_ITERATIONS)
        return false;
    int64_t height = FEWEST_STAGED;
    while (2 * height <= across->extent && 2 * height * widest <= STAGED_RUN_BYTES &&
           height < CROSSWISE_TILE)
        height *= 2;
    const int64_t width = STAGED_BYTES / (height * bytes) / MOST_LANES * MOST_LANES;
    if (width == 0)
        return false;
    across->tile = height;
    along->tile = width;
    return true;
}

static void choose_tiles(const loop_view *view)
{
    group *owner = view->owner;
    const group_nest *parallel = &owner->nests.items[0];
    const int32_t count = parallel->loop_count;
    owner->tasks = 1;
    /* Any two elements of a scatter may meet, so it is one task. */
    for (int32_t at = 0; view->scatters && at < count; at++) {
        group_loop *each = &owner->loops.items[parallel->loops[at]];
        each->tile = tile_of(INFINITY, each->extent, parallel->lanes);
    }
    if (count == 0 || view->scatters)
        return;
    double points = TASK_WORK * loops_trips(owner, 0) / fmax(owner->work, 1);
    double width = points;
    const bool across = choose_across(view);
    if (across)
        width = KERNEL_ACROSS_ELEMENTS;
    const int32_t crosswise = parallel->lanes > 1 && !across
                                  ? loops_crosswise(view, parallel->loops[count - 1])
                                  : NO_LOOP;
    if (crosswise != NO_LOOP) {
        /* Each cache line that is read across is used up while it is still in the cache. */
        loops_move(owner, crosswise, 1);
        const double height = fmin((double)owner->loops.items[crosswise].extent, CROSSWISE_TILE);
        width = fmin(points, 32.0 * CROSSWISE_TILE / height);
        points = fmax(points, width * height);
        owner->stages = choose_staging(view, crosswise);
    }
    group_loop *last = loops_innermost(owner, 0);
    if (!owner->stages)
        last->tile = tile_of(width, last->extent, parallel->lanes);
    if (count > 1 && !owner->stages) {
        group_loop *before = &owner->loops.items[parallel->loops[count - 2]];
        before->tile = tile_of(points / (double)last->tile, before->extent, 1);
    }
    for (int32_t at = 0; at < count; at++) {
        const group_loop *each = &owner->loops.items[parallel->loops[at]];
        owner->tasks *= each->tile ? divide_up(each->extent, each->tile) : each->extent;
    }
}

void schedule_for_cpu(const target *device_traits, const loop_view *view)
{
    group *owner = view->owner;
    const int32_t lanes = register_lanes(device_traits, view);
    int32_t chosen[KERNEL_MAX_NESTS] = {0};
    choose_loops(view, 0, lanes, chosen);
    for (int32_t nest = 0; nest < owner->nests.count; nest++) {
        bool is_outermost = chosen[nest] != NO_LOOP;
        for (int32_t outer = nest; is_outermost && outer != 0;) {
            outer = owner->nests.items[outer].parent;
            is_outermost = chosen[outer] == NO_LOOP;
        }
        if (!is_outermost)
            continue;
        loops_move(owner, chosen[nest], 0);
        owner->nests.items[nest].lanes = widen(view, nest, lanes);
    }
    choose_tiles(view);
}
