/* The schedule for vector CPUs: one vector loop on each path through the stages, chosen by cost,
 * and tiles of the two innermost parallel loops as tasks. */
#include "src/graph/shape.h"
#include "src/plan/schedule.h"

#include <math.h>
#include <stdlib.h>

enum {
    TASK_WORK = 1 << 16,
    HORIZONTAL_COST = 12, /* of combining an accumulator's lanes */
    LANE_BY_LANE_COST = 200,
    TRANSPOSED_RUN_BYTES = 256, /* read in one piece from each line of the source */
    WORTH_KEEPING = 16,         /* the cost of a value that a row keeps for its second pass */
    CROSSWISE_TILE = 128,
    CACHE_WAY_BYTES = 4096,
    DEEP_STATEMENTS = 48,
    DEEP_FUNCTIONS = 8,
    SHORTEST_SCATTERED_RUN = 128, /* of a row whose columns are divided between tasks */
    MOST_STRIDED_COST = 12,
    MOST_COPIES = 64,
    VALUES_PER_PRIVATE_BIN = 8
};

/* Enough lanes to fill a register with the commonest working type. */
static int32_t register_lanes(const loop_nest *nest)
{
    int widest = 1;
    bool has_four = false;
    for (int32_t at = 0; at < nest->statements.count; at++) {
        const int bytes = nest->statements.items[at].bytes;
        widest = bytes > widest ? bytes : widest;
        has_four |= bytes == 4;
    }
    return nest->device->vector_bytes / (has_four ? 4 : widest);
}

static double access_cost(const group *owner, const statement *access, int32_t loop, int32_t lanes)
{
    const slope along = index_slope(&owner->pool, access->address, loop);
    const index_step step = index_step_along(&owner->pool, access->address, loop);
    const int64_t stride = step.is_known ? llabs(step.stride) : 0;
    if ((!access->is_store || (stride == owner->unrolled.copies && !step.has_boundary)) &&
        stride > 1 && stride <= LONGEST_RUN_STRIDE)
        return (double)stride + 1 + step.has_boundary;
    if (along != SLOPE_SCATTERED)
        return along == SLOPE_MOSTLY_UNIT ? 2 : 1;
    /* Lines that share a set of the cache evict each other between an inner loop's steps. */
    const bool shares_set = stride > 0 && stride * access->bytes % CACHE_WAY_BYTES == 0 &&
                            access->stage != owner->loops.items[loop].stage;
    return (shares_set ? 4.5 : 1.5) * lanes;
}

/* Of a stage and all inside it. */
static double vector_cost(const loop_nest *nest, int32_t stage, int32_t loop, int32_t lanes)
{
    const group *owner = nest->owner;
    const int64_t extent = owner->loops.items[loop].extent;
    /* A last, partial vector costs about two whole ones. */
    const double vectors = (double)(divide_up(extent, lanes) + (extent % lanes != 0));
    double total = 0;
    for (int32_t at = 0; at < nest->statements.count; at++) {
        const statement *each = &nest->statements.items[at];
        if (!loops_stage_within(owner, each->stage, stage))
            continue;
        const double cost = each->address == NO_FORM
                                ? each->cost
                                : each->cost * access_cost(owner, each, loop, lanes);
        total += loops_trips(owner, each->stage) * vectors / (double)extent * cost;
        if (each->scans && each->stage == stage)
            total += loops_trips(owner, stage) * vectors / (double)extent * HORIZONTAL_COST;
        if (each->accumulates && each->stage == stage)
            total += loops_trips(owner, owner->stages.items[stage].parent) * HORIZONTAL_COST;
    }
    return total;
}

/* Chooses the stage's vector loop, or leaves it NO_LOOP for the stages inside to have their own.
 * Returns the cost. Recurses no deeper than there are stages. */
static double choose_loops(const loop_nest *nest, int32_t stage, int32_t lanes, int32_t *chosen)
{
    const group *owner = nest->owner;
    const group_stage *home = &owner->stages.items[stage];
    double best = 0;
    bool is_leaf = true;
    for (int32_t at = 0; at < nest->statements.count; at++)
        if (nest->statements.items[at].stage == stage)
            best += loops_trips(owner, stage) * nest->statements.items[at].cost;
    for (int32_t child = 1; child < owner->stages.count; child++) {
        if (owner->stages.items[child].parent != stage)
            continue;
        best += choose_loops(nest, child, lanes, chosen);
        is_leaf = false;
    }
    /* A small kernel takes the plain choice, so that its size never brings another. */
    const bool small = owner->iterations < LARGE_ITERATIONS / 8.0;
    chosen[stage] = NO_LOOP;
    for (int32_t at = home->loop_count - 1; at >= 0; at--) {
        const double cost = vector_cost(nest, stage, home->loops[at], lanes);
        const bool better =
            is_leaf && chosen[stage] == NO_LOOP ? true : !small && cost < 0.9 * best;
        if (better && loops_can_vectorise(owner, home->loops[at])) {
            chosen[stage] = home->loops[at];
            best = cost;
        }
    }
    return best;
}

/* Whether a row's first or last vector is gathered, which costs more the wider it is. */
static bool has_boundary_in_row(const group *owner, form_id address, int32_t loop)
{
    const index_atom *whole = index_only_atom(&owner->pool, address);
    return index_step_along(&owner->pool,
                            whole && whole->kind == ATOM_CLAMP ? whole->operand : address, loop)
        .has_boundary;
}

/* Whether a pad, a join or an update chooses by position. */
static bool has_choice(const group *owner)
{
    for (int32_t at = 0; at < owner->requests.count; at++)
        if (owner->requests.items[at]->guard != FORM_ZERO)
            return true;
    return false;
}

/* Several registers at once hide the latency of an accumulator, or of a maths function's long
 * chain of steps. */
static int32_t widen(const loop_nest *nest, int32_t stage, int32_t lanes)
{
    int accumulators = 0, statements = 0;
    bool has_long_chain = false, has_slow_lanes = false, has_ends = false;
    const group_stage *home = &nest->owner->stages.items[stage];
    for (int32_t at = 0; at < nest->statements.count; at++) {
        const statement *each = &nest->statements.items[at];
        if (group_is_tiled(nest->owner) ? each->stage != stage
                                        : !loops_stage_within(nest->owner, each->stage, stage))
            continue;
        statements++;
        accumulators += each->accumulates || (each->scans && each->stage != stage);
        has_ends |=
            each->address != NO_FORM &&
            has_boundary_in_row(nest->owner, each->address, home->loops[home->loop_count - 1]);
        has_long_chain |= each->cost >= LONG_CHAIN_COST;
        has_slow_lanes |= each->cost >= LANE_BY_LANE_COST ||
                          (each->address != NO_FORM &&
                           index_slope(&nest->owner->pool, each->address,
                                       home->loops[home->loop_count - 1]) == SLOPE_SCATTERED);
    }

    const group *owner = nest->owner;
    const bool is_large = owner->iterations >= LARGE_ITERATIONS;
    const bool is_tiled = group_is_tiled(owner);
    int32_t registers = 1;
    /* Many steps of a simulation are one long chain too, even over few elements. */
    if (accumulators == 0 && !has_slow_lanes && !is_tiled &&
        (has_long_chain
             ? entry_at(nest->state, owner->stores.items[0].entry)->chain >= DEEP_FUNCTIONS
             : statements > DEEP_STATEMENTS * owner->stores.count))
        registers = has_long_chain ? 8 : 4;
    else if (is_large && statements <= 128 && (accumulators > 0 || has_long_chain))
        registers = has_slow_lanes || accumulators > 3 || statements > 64 ||
                            (accumulators > 1 && statements > 16)
                        ? 2
                        : 4;
    /* A tile's indices, or the test for the interior, would cost as much as the work. */
    else if (is_large && !has_slow_lanes &&
             (is_tiled ||
              (owner->stores.count <= 2 && statements <= DEEP_STATEMENTS && has_choice(owner))))
        registers = 4;
    /* Each of many streams must fill its cache line at once. */
    else if (is_large && !has_slow_lanes && owner->stores.count > 2)
        registers = CACHE_LINE / nest->device->vector_bytes;
    const int64_t extent = loops_innermost(nest->owner, stage)->extent;
    while (registers > 1 && (registers * lanes > MOST_LANES ||
                             extent < (int64_t)(has_ends ? 32 : 4) * registers * lanes))
        registers /= 2;
    return registers * lanes;
}

/* Whether a reduction walks down the columns of something that is read only once. Not if it also
 * runs along the rows of a transposed array, whose lines would leave the cache between steps. */
static bool walks_columns(const loop_nest *nest, int32_t stage)
{
    const group *owner = nest->owner;
    const group_stage *parallel = &owner->stages.items[0];
    const group_stage *own = &owner->stages.items[stage];
    bool found = false;
    for (int32_t at = 0; at < nest->statements.count; at++) {
        const statement *each = &nest->statements.items[at];
        if (each->stage != stage || each->address == NO_FORM)
            continue;
        const int32_t along = parallel->loops[parallel->loop_count - 1];
        bool read_once = index_slope(&owner->pool, each->address, along) != SLOPE_SCATTERED;
        if (llabs(index_coefficient(&owner->pool, each->address, along)) * each->bytes >=
                CACHE_LINE &&
            index_slope(&owner->pool, each->address, own->loops[own->loop_count - 1]) !=
                SLOPE_SCATTERED)
            return false;
        for (int32_t loop = 0; loop < parallel->loop_count; loop++)
            read_once &=
                index_slope(&owner->pool, each->address, parallel->loops[loop]) != SLOPE_UNIFORM;
        /* A sliding window reads the same line again at its next step. */
        for (int32_t loop = 0; loop < own->loop_count; loop++) {
            const slope step = index_slope(&owner->pool, each->address, own->loops[loop]);
            read_once &= step != SLOPE_UNIT && step != SLOPE_MOSTLY_UNIT;
        }
        found |= read_once;
    }
    return found;
}

/* Such reductions take a whole row of a tile at each step, so that memory is read in order. */
static bool accumulate_rows(const loop_nest *nest)
{
    const group *owner = nest->owner;
    const int32_t lanes = owner->stages.items[0].schedule.lanes;
    if (lanes == 1 || owner->iterations < LARGE_ITERATIONS ||
        loops_innermost(owner, 0)->extent <= lanes)
        return false;
    bool any = false;
    for (int32_t stage = 1; stage < owner->stages.count; stage++)
        any |= owner->stages.items[stage].parent == 0 && walks_columns(nest, stage);
    return any && schedule_accumulate_rows(nest);
}

static int64_t tile_of(double wanted, int64_t extent, int64_t multiple)
{
    return divide_up((int64_t)fmax(1, fmin(wanted, (double)extent)), multiple) * multiple;
}

static bool transpose_tiles(const loop_nest *nest, int32_t crosswise)
{
    const group *owner = nest->owner;
    int widest = 1;
    for (int32_t at = 0; at < nest->statements.count; at++) {
        const statement *each = &nest->statements.items[at];
        if (each->access && !each->is_store && loops_reads_transposed(owner, each->address))
            widest = each->bytes > widest ? each->bytes : widest;
    }
    int32_t height = TRANSPOSED_BLOCK_BYTES;
    while (2 * height <= smaller(owner->loops.items[crosswise].extent, CROSSWISE_TILE) &&
           2 * height * widest <= TRANSPOSED_RUN_BYTES)
        height *= 2;
    return owner->iterations >= LARGE_ITERATIONS && schedule_transpose_tiles(nest, height);
}

static void tile_scatter(const loop_nest *nest, double points)
{
    const group *owner = nest->owner;
    const group_stage *parallel = &owner->stages.items[0];
    points /= scatter_keep_order(nest);
    for (int32_t at = parallel->loop_count - 1; at >= 0; at--) {
        group_loop *each = &owner->loops.items[parallel->loops[at]];
        const bool is_last = at == parallel->loop_count - 1;
        if (each->schedule.tile)
            continue;
        if (is_last && owner->store_stage == 0)
            points = fmax(points, SHORTEST_SCATTERED_RUN);
        each->schedule.tile = tile_of(points, each->extent, is_last ? parallel->schedule.lanes : 1);
        points /= (double)each->schedule.tile;
    }
}

static void choose_tiles(const loop_nest *nest)
{
    group *owner = nest->owner;
    const int32_t count = owner->stages.items[0].loop_count,
                  lanes = owner->stages.items[0].schedule.lanes;
    if (count == 0)
        return;
    double points = TASK_WORK * loops_trips(owner, 0) / fmax(owner->work, 1);
    if (nest->scatters) {
        tile_scatter(nest, points);
        return;
    }
    const bool in_rows = accumulate_rows(nest);
    double width = in_rows ? LONGEST_TILE_ROW : points;
    const int32_t crosswise = lanes != 1 && !in_rows
                                  ? loops_crosswise(nest, owner->stages.items[0].loops[count - 1])
                                  : NO_LOOP;
    if (crosswise != NO_LOOP) {
        /* Each cache line that is read across is used up while it is still in the cache. */
        loops_move(owner, crosswise, 1);
        if (transpose_tiles(nest, crosswise))
            return;
        const double height = fmin((double)owner->loops.items[crosswise].extent, CROSSWISE_TILE);
        width = fmin(points, 32.0 * CROSSWISE_TILE / height);
        points = fmax(points, width * height);
    }
    group_loop *last = loops_innermost(owner, 0);
    last->schedule.tile = tile_of(width, last->extent, lanes);
    if (count > 1) {
        group_loop *before = &owner->loops.items[owner->stages.items[0].loops[count - 2]];
        before->schedule.tile = tile_of(points / (double)last->schedule.tile, before->extent, 1);
    }
}

/* Requests lie in the order from the results down, so this keeps the last costly value of a row. */
static void keep_costly_row(const loop_nest *nest)
{
    for (int32_t at = 0; at < nest->owner->requests.count; at++) {
        request *asked = nest->owner->requests.items[at];
        const entry *each = &nest->state->entries.items[asked->entry];
        if (each->cost >= WORTH_KEEPING && dtype_is_float(each->node.dtype) &&
            schedule_keep_row(nest, asked))
            return;
    }
}

/* Tiles of equal size leave least to repeat in the last. */
static void arrange_tiles(const loop_nest *nest, int32_t lanes)
{
    group *owner = nest->owner;
    for (int32_t loop = 0; loop < owner->output_loops; loop++) {
        group_loop *each = &owner->loops.items[loop];
        const int64_t even = divide_up(each->extent, divide_up(each->extent, each->schedule.tile));
        each->schedule.tile =
            tile_of((double)even, each->extent, loop == owner->output_loops - 1 ? MOST_LANES : 1);
    }
    for (int32_t stage = 0; stage < owner->stages.count; stage++)
        tile_vectorise(owner, stage, owner->output_loops - 1, widen(nest, stage, lanes));
    traffic_schedule(nest);
}

static void arrange(loop_nest *nest)
{
    group *owner = nest->owner;
    const int32_t lanes = register_lanes(nest);
    if (group_is_tiled(owner)) {
        arrange_tiles(nest, lanes);
        return;
    }
    int32_t chosen[KERNEL_MAX_STAGES] = {0};
    choose_loops(nest, 0, lanes, chosen);
    for (int32_t stage = 0; stage < owner->stages.count; stage++) {
        bool is_outermost = chosen[stage] != NO_LOOP;
        for (int32_t outer = stage; is_outermost && outer != 0;) {
            outer = owner->stages.items[outer].parent;
            is_outermost = chosen[outer] == NO_LOOP;
        }
        if (!is_outermost)
            continue;
        loops_move(owner, chosen[stage], 0);
        schedule_vectorise(owner, chosen[stage], widen(nest, stage, lanes));
    }
    choose_tiles(nest);
    keep_costly_row(nest);
    traffic_schedule(nest);
}

static int64_t partial_length(const entry *reduction, int64_t length)
{
    return schedule_partial_length(reduction, length, (partial_sizes){16, 256, 1 << 17, 16384});
}

/* The axes before the scatter's own give tasks too. */
static int64_t private_copies(const entry *scatter, const entry *values)
{
    const int64_t lines = extents_product(values->extents, 0, (int)scatter->attributes[0]);
    return smaller(smaller(MOST_COPIES / lines, values->size / lines / LARGE_ITERATIONS),
                   values->size / scatter->size / VALUES_PER_PRIVATE_BIN);
}

/* A short last axis that shares a loop is gathered wherever an operand is not in step with it.
 * Unrolled, it has strided runs instead. That pays unless there are many loads. */
static unrolling unrolls_outputs(const entry *space)
{
    const unrolling shared = schedule_unrolls_outputs(space);
    if (shared.copies > 1 || !space->breaks_rows)
        return shared;
    const int last = space->node.rank - 1;
    const double window = space->node.kind == NODE_REDUCE ? (double)entry_window(space) : 1;
    const int64_t extent = space->extents[last];
    return extent <= LONGEST_UNROLLED && extent != SHORT_AXIS &&
                   space->cost <= MOST_STRIDED_COST * window &&
                   (double)space->size * window >= LARGE_ITERATIONS * (double)extent
               ? (unrolling){last, (int32_t)extent}
               : shared;
}

const scheduler cpu_scheduler = {
    .byte_cost = 4,
    .cached_bytes = 1 << 20,
    .fewest_parallel = 16,
    .scatters_in_order = true,
    .private_copies = private_copies,
    .tiles = {.bytes = LOCAL_BYTES,
              .points = 1 << 15,
              .most_overhead = 2,
              .cost = 16,
              .smallest_kernel = 1 << 21, /* the caches hold a smaller one whole */
              .width_unit = MOST_LANES,
              .row_unit = 1,
              .pitch_unit = 16,
              .run_cost = 64},
    .partial_length = partial_length,
    .unrolls = schedule_unrolls,
    .unrolls_outputs = unrolls_outputs,
    .suits_bands = schedule_suits_bands,
    .fuses_last_axis = schedule_fuses_last_axis,
    .arrange = arrange};
