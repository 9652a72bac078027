/* The schedule for GPUs. Neighbouring threads go either across the outputs or along the loops
 * inside them, whichever reads memory in order. Where outputs alone would leave the device idle,
 * several threads share each one. */
#include "src/plan/schedule.h"

#include <math.h>

enum {
    WARP = 32,
    THREADS_PER_PROCESSOR = 2048,
    MOST_UNROLLED_STEPS = 8,
    FEWEST_FOR_PRIVATE_BINS = 1 << 16, /* values */
    PRIVATE_BIN_BYTES = 4 << 20,       /* of all the copies, which must stay in the L2 cache */
    VALUES_PER_PRIVATE_BIN = 8,
    TILE_BYTES = 32000, /* OpenCL promises 32 KB, and a driver takes a few bytes of that */
    TILE_LANES = 4,
    WIDEST_CHEAP_ROW = 4,
    WORTH_SCATTERING = 64,
    DEEP_PIPELINE = 4, /* stages; more are bound by shared memory, which longer columns spare */
    LONG_ROW = 16384,
    WORD_LANES = 4, /* of a 32-bit type */
    SCAN_LANES = 16,
    STEPS_PER_THREAD = 8, /* of a row that is read once */
    FULL_WAVES = 4,       /* of threads; with fewer, the last and partial one shows */
    LONG_ROW_UNROLL = 4,  /* so few threads need many loads in flight */
    CROSSWISE_THREADS = 8 /* along the vector loop, in a block that reads a tile */
};

static int32_t power_of_two_within(double wanted, int32_t most)
{
    int32_t power = 1;
    while (power < most && 2.0 * power <= wanted)
        power *= 2;
    return power;
}

/* Of the statements in and under a stage, when neighbouring threads step along `loop`. */
static double memory_cost(const loop_nest *nest, int32_t stage, int32_t loop)
{
    static const double costs[] = {[SLOPE_UNIFORM] = 0.25,
                                   [SLOPE_UNIT] = 1,
                                   [SLOPE_MOSTLY_UNIT] = 1.25,
                                   [SLOPE_SCATTERED] = 8};
    const group *owner = nest->owner;
    double total = 0;
    for (int32_t at = 0; at < nest->statements.count; at++) {
        const statement *each = &nest->statements.items[at];
        if (each->address != NO_FORM && loops_stage_within(owner, each->stage, stage))
            total += loops_trips(owner, each->stage) *
                     costs[index_slope(&owner->pool, each->address, loop)];
    }
    return total;
}

static int32_t best_loop(const loop_nest *nest, int32_t stage, double *cost)
{
    const group *owner = nest->owner;
    const group_stage *home = &owner->stages.items[stage];
    int32_t best = NO_LOOP;
    *cost = INFINITY;
    for (int32_t at = home->loop_count - 1; at >= 0; at--) {
        const double own = memory_cost(nest, stage, home->loops[at]);
        if (own < 0.5 * *cost && loops_can_vectorise(owner, home->loops[at])) {
            *cost = own;
            best = home->loops[at];
        }
    }
    return best;
}

/* Each thread takes enough elements to make its widest access a whole vector. */
static int32_t lanes_for(const loop_nest *nest, int32_t stage)
{
    const group *owner = nest->owner;
    int widest = 2;
    for (int32_t at = 0; at < nest->statements.count; at++) {
        const statement *each = &nest->statements.items[at];
        if (each->address != NO_FORM && each->bytes > widest &&
            loops_trips(owner, each->stage) * 8 > owner->iterations)
            widest = each->bytes;
    }
    const int32_t lanes = nest->device->vector_bytes / widest;
    const int64_t extent = loops_innermost(owner, stage)->extent;
    const bool wasteful = extent % lanes != 0 && extent < (int64_t)(stage == 0 ? 8 : 32) * lanes;
    return owner->iterations < LARGE_ITERATIONS || wasteful ? 1 : lanes;
}

static double longest_child(const group *owner)
{
    double longest = 0;
    for (int32_t stage = 1; stage < owner->stages.count; stage++)
        if (owner->stages.items[stage].parent == 0)
            longest = fmax(longest,
                           loops_length(owner, stage) / owner->stages.items[stage].schedule.lanes);
    return longest;
}

/* If a row is passed over more than once, and is a few whole steps of its threads, its length is
 * compiled in. The device's compiler then unrolls the passes, and keeps the row in registers. */
static void unroll_rows(group *owner)
{
    for (int32_t stage = 1; stage < owner->stages.count && owner->store_stage != 0; stage++) {
        const int64_t lanes = owner->stages.items[stage].schedule.lanes;
        if (lanes > 1 && loops_innermost(owner, stage)->extent <=
                             MOST_UNROLLED_STEPS * lanes * owner->threads.sharing)
            schedule_unroll(owner, stage);
    }
}

/* Whether most of what a stage reads and writes in order would miss the vectors' boundaries. */
static bool is_mostly_unaligned(const loop_nest *nest, int32_t stage, int32_t loop)
{
    int balance = 0;
    for (int32_t at = 0; at < nest->statements.count; at++) {
        const statement *each = &nest->statements.items[at];
        if (each->address != NO_FORM && !(each->is_store && interleave_is_possible(nest)) &&
            index_slope(&nest->owner->pool, each->address, loop) != SLOPE_UNIFORM)
            balance += loops_is_aligned(nest->owner, stage, each) ? -each->cost : each->cost;
    }
    return balance > 0;
}

static bool stores_are_unaligned(const loop_nest *nest)
{
    for (int32_t at = 0; at < nest->statements.count; at++)
        if (nest->statements.items[at].is_store &&
            loops_is_aligned(nest->owner, 0, &nest->statements.items[at]))
            return false;
    return true;
}

/* How many threads each of that many elements may have before the device is full. */
static double threads_to_fill(const loop_nest *nest, double elements)
{
    return (double)nest->device->processors * THREADS_PER_PROCESSOR / elements;
}

/* A scan shuffles at every step, so it takes long steps. Not if it is stored: each thread's stores
 * would then lie apart from its neighbours'. */
static int32_t lanes_along_row(const loop_nest *nest, int32_t stage)
{
    const group *owner = nest->owner;
    const int32_t lanes = lanes_for(nest, stage);
    const int64_t extent = loops_innermost(owner, stage)->extent;
    return lanes > 1 && owner->stages.items[stage].scans && owner->store_stage == 0 &&
                   extent >= (int64_t)2 * WARP * SCAN_LANES
               ? (int32_t)smaller(SCAN_LANES, (int64_t)4 * lanes)
               : lanes;
}

/* Threads beyond those that fill the device only add shuffles, unless they keep a row in their
 * registers for a second pass. */
static double threads_for_row(const loop_nest *nest)
{
    const group *owner = nest->owner;
    const double steps = longest_child(owner);
    if (owner->iterations < LARGE_ITERATIONS)
        return steps > 4 * WARP ? INFINITY : WARP;
    const double most = steps / (owner->stages.items[1].schedule.lanes == 1 ? 4 : 2);
    const double enough = fmax(FULL_WAVES * threads_to_fill(nest, loops_trips(owner, 0)),
                               fmax(WARP, steps / STEPS_PER_THREAD));
    return owner->store_stage == 0 ? fmin(most, enough) : most;
}

static void share_inner_loops(const loop_nest *nest, const int32_t *best)
{
    group *owner = nest->owner;
    for (int32_t stage = 1; stage < owner->stages.count; stage++) {
        if (owner->stages.items[stage].parent != 0)
            continue;
        loops_move(owner, best[stage], 0);
        schedule_vectorise(owner, best[stage], lanes_along_row(nest, stage));
    }
    /* Fewer and larger blocks keep few enough long rows in flight that the cache holds them. */
    const bool has_long_rows = owner->store_stage != 0 &&
                               loops_length(owner, owner->store_stage) * owner->band >= LONG_ROW;
    if (has_long_rows)
        owner->device.block_size = (int32_t)larger(
            owner->device.block_size, owner->device.largest_block / (owner->band > 1 ? 2 : 1));
    schedule_share(nest, power_of_two_within(threads_for_row(nest), nest->device->block_size),
                   false);
    for (int32_t stage = 1; stage < owner->stages.count; stage++)
        if (owner->stages.items[stage].parent == 0 &&
            owner->stages.items[stage].schedule.lanes > 1 && owner->threads.sharing >= WARP &&
            is_mostly_unaligned(nest, stage, best[stage]) && schedule_interleave(owner, stage) &&
            has_long_rows)
            owner->stages.items[stage].schedule.lanes *= LONG_ROW_UNROLL;
    unroll_rows(owner);
}

/* A block takes a tile, so that what it reads across is used up while it is in the cache. False if
 * there is no such tile. */
static bool tile_crosswise(const loop_nest *nest, int32_t best)
{
    group *owner = nest->owner;
    const int32_t crosswise = loops_crosswise(nest, best);
    if (crosswise == NO_LOOP)
        return false;
    /* Stores of single elements need more threads side by side to fill a line. */
    const bool is_unaligned = stores_are_unaligned(nest);
    const int32_t height = power_of_two_within(
        2.0 * (double)owner->loops.items[crosswise].extent - 1,
        nest->device->block_size / (CROSSWISE_THREADS * (is_unaligned ? 2 : 1)));
    const int64_t width =
        (int64_t)nest->device->block_size / height * owner->stages.items[0].schedule.lanes;
    if (height == 1 || owner->loops.items[best].extent < width)
        return false;
    loops_move(owner, crosswise, 1);
    owner->loops.items[crosswise].schedule.tile = height;
    owner->loops.items[best].schedule.tile = width;
    owner->stages.items[0].schedule.layout = is_unaligned ? LANES_INTERLEAVED : LANES_ADJACENT;
    return true;
}

/* With no vector loads to be had, neighbouring threads take neighbouring elements. A thread's own
 * lie down a column, where a stencil reads many of them twice, or else across the warp's run. */
static void interleave_threads(const loop_nest *nest, int32_t best)
{
    group *owner = nest->owner;
    group_stage *parallel = &owner->stages.items[0];
    if (owner->loops.items[best].extent < (int64_t)4 * WARP * parallel->schedule.lanes ||
        !is_mostly_unaligned(nest, 0, best))
        return;
    /* Narrow elements are too many to store one by one. */
    if (parallel->schedule.lanes > WORD_LANES && !stores_are_unaligned(nest))
        return;
    /* A short row gives a thread enough loads, and each further lane would wait for the stores of
     * the one before it. */
    if (owner->unrolled.axis == owner->rank - 1 && owner->unrolled.copies > 2 &&
        parallel->schedule.lanes <= WORD_LANES) {
        parallel->schedule.lanes = 1;
        return;
    }
    const int32_t rows =
        parallel->loop_count > 1 ? parallel->loops[parallel->loop_count - 2] : NO_LOOP;
    if (rows != NO_LOOP &&
        owner->loops.items[rows].extent >= (int64_t)8 * parallel->schedule.lanes &&
        loops_can_vectorise(owner, rows)) {
        parallel->schedule.layout = LANES_IN_COLUMN;
        loops_move(owner, rows, 0);
        return;
    }
    parallel->schedule.layout = LANES_INTERLEAVED;
    owner->loops.items[best].schedule.tile = (int64_t)WARP * parallel->schedule.lanes;
}

static void spread_outputs(const loop_nest *nest, int32_t best)
{
    group *owner = nest->owner;
    group_stage *parallel = &owner->stages.items[0];
    loops_move(owner, best, 0);
    /* With few outputs, more threads are worth more than wider loads. */
    const bool is_sparse =
        owner->stages.count > 1 && loops_trips(owner, 0) < 8.0 * nest->device->processors;
    schedule_vectorise(owner, best, is_sparse ? 1 : lanes_for(nest, 0));
    if (parallel->schedule.lanes > 1 && owner->stages.count == 1 && !tile_crosswise(nest, best))
        interleave_threads(nest, best);

    const double idle = threads_to_fill(nest, loops_parallel_steps(owner, true));
    if (owner->iterations >= LARGE_ITERATIONS)
        schedule_share(nest,
                       power_of_two_within(fmin(idle, longest_child(owner) / (is_sparse ? 4 : 8)),
                                           nest->device->block_size / 4),
                       true);
    else if (longest_child(owner) > 4 * WARP) /* one thread would wait for each load in turn */
        schedule_share(nest, power_of_two_within(WARP, nest->device->block_size / 4), true);
}

static void arrange(loop_nest *nest)
{
    group *owner = nest->owner;
    if (group_is_tiled(owner)) {
        /* A thread takes a few elements down a column, which share most of their loads. */
        for (int32_t stage = 0; stage < owner->stages.count && owner->output_loops > 1; stage++)
            tile_vectorise(owner, stage, owner->output_loops - 2,
                           owner->stages.count > DEEP_PIPELINE ? 2 * TILE_LANES : TILE_LANES);
        return;
    }
    int32_t best[KERNEL_MAX_STAGES] = {0};
    double outputs_cost, inner_cost = 0;
    best[0] = best_loop(nest, 0, &outputs_cost);
    for (int32_t stage = 1; stage < owner->stages.count; stage++) {
        double cost;
        if (owner->stages.items[stage].parent != 0)
            continue;
        best[stage] = best_loop(nest, stage, &cost);
        inner_cost += cost + loops_trips(owner, 0) * 8;
    }
    if (owner->stages.count > 1 && inner_cost < outputs_cost)
        share_inner_loops(nest, best);
    else if (best[0] != NO_LOOP)
        spread_outputs(nest, best[0]);
    for (int32_t loop = 0; loop < owner->loops.count; loop++)
        owner->loops.items[loop].schedule.has_constant_tile = true;
}

static int64_t partial_length(const entry *reduction, int64_t length)
{
    return schedule_partial_length(reduction, length, (partial_sizes){1024, 1024, 1 << 16, 4096});
}

static int64_t private_copies(const entry *scatter, const entry *values)
{
    const double wanted =
        fmin((double)values->size / (double)scatter->size / VALUES_PER_PRIVATE_BIN,
             PRIVATE_BIN_BYTES / (double)entry_bytes(scatter));
    return values->size < FEWEST_FOR_PRIVATE_BINS ? 1
                                                  : power_of_two_within(wanted, PRIVATE_BIN_BYTES);
}

/* What finishes a split reduction stays a loop, since its terms may be unrolled already. Only
 * there is the operand a later entry than the one that was traced. */
static bool unrolls(const entry *reduction)
{
    return reduction->operands[0] <= reduction->node.operands[0] && schedule_unrolls(reduction);
}

/* A thread that has a whole row of more than a few elements scatters its warp's accesses, which
 * only much shared work repays. */
static unrolling unrolls_outputs(const entry *space)
{
    const unrolling chosen = schedule_unrolls_outputs(space);
    const bool scatters = chosen.axis == space->node.rank - 1 && chosen.copies > WIDEST_CHEAP_ROW &&
                          space->shared_cost[chosen.axis] < WORTH_SCATTERING;
    return scatters ? (unrolling){.copies = 1} : chosen;
}

const scheduler gpu_scheduler = {.byte_cost = 8,
                                 .fewest_parallel = 128,
                                 .tiles = {.bytes = TILE_BYTES,
                                           .points = 4096,
                                           .most_overhead = 2,
                                           .cost = 16,
                                           .smallest_kernel = 1 << 17,
                                           .width_unit = WARP,
                                           .row_unit = TILE_LANES,
                                           .pitch_unit = 1,
                                           .run_cost = 8},
                                 .partial_length = partial_length,
                                 .private_copies = private_copies,
                                 .unrolls = unrolls,
                                 .suits_bands = schedule_suits_bands,
                                 .unrolls_outputs = unrolls_outputs,
                                 .fuses_last_axis = schedule_fuses_last_axis,
                                 .arrange = arrange};
