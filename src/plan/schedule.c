/* The choices that all schedulers make in the same way, and what follows from any schedule. */
#include "src/plan/schedule.h"

#include <math.h>
#include <stdlib.h>

enum {
    FEWEST_TO_UNROLL_FOR = 64, /* results; for fewer, a kernel for each length is not worth it */
    LONGEST_SUM_STEPS = 128,   /* in one accumulator; more would lose accuracy */
    SUM_BLOCK_STEPS = 64,
    WORTH_SHARING = 8,         /* the cost for one element */
    WORTH_UNROLLING = 1 << 17, /* and for them all */
    STACK_COST = 32,
    MOST_UNROLLED_COST = 1000,
    REGISTER_ROWS = 4
};

const scheduler *scheduler_for(const target *traits)
{
    return target_is_gpu(traits)           ? &gpu_scheduler
           : traits->model == MODEL_SCALAR ? &scalar_scheduler
                                           : &cpu_scheduler;
}

int64_t schedule_partial_length(const entry *reduction, int64_t length, partial_sizes sizes)
{
    int64_t outer = 1, inner = 1; /* the kept extents before, and after, the reduced axes */
    bool seen = false;
    for (int axis = 0; axis < reduction->node.rank; axis++) {
        inner = reduction->attributes[axis] > 1 ? 1 : inner * reduction->extents[axis];
        seen |= reduction->attributes[axis] > 1;
        outer *= seen ? 1 : reduction->extents[axis];
    }
    const bool has_enough_rows = outer >= sizes.enough_rows && length <= 1 << 20;
    if (has_enough_rows || reduction->size * length <= LARGE_ITERATIONS || length < 256)
        return length;
    if (inner > 1) {
        const int64_t parts = smaller(sizes.most_parts, sizes.column_results / reduction->size);
        return larger(64, length / larger(1, parts));
    }
    const int64_t chosen = divide_up(larger(sizes.shortest, length / 4096), 1024) * 1024;
    return length < 2 * chosen ? length : chosen;
}

bool schedule_suits_bands(const entry *reduction)
{
    const int64_t rows = entry_window(reduction), row_bytes = (int64_t)entry_bytes(reduction);
    return rows >= 1024 && row_bytes >= 1 << 10 && row_bytes <= 64 << 10 &&
           rows * row_bytes >= 32 << 20;
}

bool schedule_unrolls(const entry *reduction)
{
    return reduction->size >= FEWEST_TO_UNROLL_FOR;
}

/* A short axis is unrolled whole. Where each of two long axes shares a load at every step of a
 * reduction, as in a matrix product, the first is unrolled a little and the second is vectorised.
 */
unrolling schedule_unrolls_outputs(const entry *space)
{
    unrolling best = {.copies = 1};
    double most_shared = 0;
    int long_axes = 0, first_long = 0;
    for (int axis = 0; axis < space->node.rank; axis++) {
        const int64_t extent = space->extents[axis];
        const double shared = space->shared_cost[axis];
        if (extent == 1 || shared < WORTH_SHARING ||
            (double)space->size * (isinf(shared) ? STACK_COST : shared) < WORTH_UNROLLING)
            continue;
        const bool is_vector = extent == SHORT_AXIS && (axis == space->node.rank - 1);
        const bool is_short =
            isinf(shared)
                ? extent <= LONGEST_STACK
                : extent <= LONGEST_UNROLLED && !is_vector &&
                      (space->has_reduction || space->cost * (double)extent < MOST_UNROLLED_COST);
        if (is_short && shared > most_shared) {
            best = (unrolling){axis, (int32_t)extent};
            most_shared = shared;
        }
        if (!is_short && space->has_reduction && long_axes++ == 0)
            first_long = axis;
    }
    return best.copies == 1 && long_axes > 1
               ? (unrolling){first_long, largest_factor(space->extents[first_long], REGISTER_ROWS)}
               : best;
}

/* An axis too short to fill a vector is fused, so that the stores, and loads like them, stay
 * contiguous. Not if a reduction along it can then be hoisted. */
bool schedule_fuses_last_axis(const entry *space, int64_t extent)
{
    return !space->has_short_rows && extent < SHORT_AXIS && space->size >= LARGE_ITERATIONS;
}

void schedule_vectorise(group *owner, int32_t loop, int32_t lanes)
{
    loops_move(owner, loop, 0);
    owner->stages.items[owner->loops.items[loop].stage].schedule.lanes = (uint8_t)lanes;
}

void schedule_share(const loop_nest *nest, int32_t sharing, bool is_spread)
{
    group *owner = nest->owner;
    const int32_t block_size = nest->device->block_size;
    if (sharing > 1 && owner->scan.window &&
        loops_innermost(owner, owner->store_stage)->limit != NO_FORM)
        sharing = is_spread ? 1 : block_size;
    owner->threads =
        (thread_schedule){sharing, is_spread && sharing > 1 ? block_size / sharing : 1};
}

bool schedule_unroll(group *owner, int32_t stage)
{
    group_stage *home = &owner->stages.items[stage];
    group_loop *only = loops_innermost(owner, stage);
    if (home->parent != 0 || home->loop_count != 1 || only->limit != NO_FORM || home->scans ||
        home->schedule.layout != LANES_ADJACENT ||
        only->extent % ((int64_t)home->schedule.lanes * owner->threads.sharing) != 0)
        return false;
    only->schedule.has_constant_extent = true;
    home->schedule.is_unrolled = owner->threads.sharing > 1;
    return true;
}

bool schedule_interleave(group *owner, int32_t stage)
{
    group_stage *home = &owner->stages.items[stage];
    if (stage == 0 || home->parent != 0 || home->loop_count != 1 || home->scans ||
        home->schedule.is_unrolled || home->schedule.lanes == 1 || owner->threads.sharing == 1)
        return false;
    home->schedule.layout = LANES_INTERLEAVED;
    return true;
}

static const group_store *first_peeled(const group *owner)
{
    for (int32_t at = 0; at < owner->stores.count; at++)
        if (owner->stores.items[at].access.hints & ACCESS_PEELED)
            return &owner->stores.items[at];
    return NULL;
}

/* A loop is peeled for one address, so the other streams must lie whole vectors away from that. */
static bool suits_other_streams(group *owner, const group_store *store, bool is_aligned)
{
    for (int32_t at = 0; at < owner->stores.count; at++) {
        const group_store *other = &owner->stores.items[at];
        if (other->stage == store->stage && other->access.hints &&
            (!is_aligned || (other->access.hints & ACCESS_PEELED)) &&
            !loops_is_multiple(owner, index_add(&owner->pool, store->address, -1, other->address),
                               NO_LOOP, MOST_LANES))
            return false;
    }
    return true;
}

bool schedule_stream(const loop_nest *nest, group_store *store)
{
    group *owner = nest->owner;
    const entry *array = &nest->state->entries.items[store->entry];
    const group_stage *home = &owner->stages.items[store->stage];
    const int32_t lanes = home->schedule.lanes;
    if (lanes * dtype_bytes(array->node.dtype) < NARROWEST_STREAMED_BYTES || nest->scatters ||
        (array->flags & RECORD_UNALIGNED))
        return false;
    const int32_t loop = home->loops[home->loop_count - 1];
    const bool is_aligned = loops_is_multiple(owner, store->address, loop, lanes);
    /* Accumulators for a tile's row are read in whole vectors, from the row's start. A peeled head
     * runs last, which would take a scan or a reduction out of order. */
    const bool can_peel =
        !owner->scan.window && store->stage == owner->store_stage &&
        (owner->stages.count == 1 || owner->stages.items[1].schedule.level != AT_TILE_ROW);
    if (index_slope(&owner->pool, store->address, loop) != SLOPE_UNIT ||
        !(is_aligned || can_peel) || !suits_other_streams(owner, store, is_aligned))
        return false;
    store->access.hints = ACCESS_STREAMED | (array->flags & RECORD_DIRECT ? 0 : ACCESS_ON_LINE) |
                          (is_aligned ? 0 : ACCESS_PEELED);
    return true;
}

/* A loop is peeled for one store, and the narrowest aligns the others. */
static void peel_for_narrowest(const loop_nest *nest)
{
    group *owner = nest->owner;
    group_store *chosen = NULL;
    const entry *entries = nest->state->entries.items;
    for (group_store *each = owner->stores.items; each < owner->stores.items + owner->stores.count;
         each++) {
        if ((each->access.hints & ACCESS_PEELED) &&
            (!chosen || dtype_bytes(entries[each->entry].node.dtype) <=
                            dtype_bytes(entries[chosen->entry].node.dtype)))
            chosen = each;
        each->access.hints &= (uint8_t)~ACCESS_PEELED;
    }
    if (chosen)
        chosen->access.hints |= ACCESS_PEELED;
}

static void choose_method(const loop_nest *nest, const statement *each)
{
    const group *owner = nest->owner;
    const int32_t loop =
        loops_vector_loop(owner, index_form_at(&owner->pool, each->address)->range.loops);
    if (loop == NO_LOOP)
        return;
    const int32_t stage = owner->loops.items[loop].stage;
    const index_step step = index_step_along(&owner->pool, each->address, loop);
    bool is_run = step.is_known && step.stride == 1 && !step.has_boundary;
    if (target_is_gpu(nest->device))
        is_run = !(each->is_store && nest->scatters) &&
                 owner->stages.items[stage].schedule.level != AT_TILE &&
                 loops_is_aligned(owner, stage, each);
    else if (!each->is_store && step.is_known &&
             llabs(step.stride) <= (owner->is_specialised ? LONGEST_RUN_STRIDE : 1))
        is_run =
            run_half_length(owner->stages.items[stage].schedule.lanes, (int)llabs(step.stride)) > 0;
    if (!is_run)
        return;
    each->access->method = ACCESS_RUN;
    each->access->stride = (int8_t)step.stride;
    each->access->hints |= step.has_boundary ? ACCESS_BOUNDED : 0;
}

static bool has_run(const loop_nest *nest)
{
    for (int32_t at = 0; at < nest->statements.count; at++)
        if (nest->statements.items[at].access &&
            nest->statements.items[at].access->method == ACCESS_RUN)
            return true;
    return false;
}

static tail_strategy choose_tail(const loop_nest *nest, int32_t stage)
{
    const group *owner = nest->owner;
    const stage_schedule *schedule = &owner->stages.items[stage].schedule;
    if (schedule->lanes == 1)
        return TAIL_NONE;
    if (schedule->level == AT_TILE)
        return TAIL_SHIFTED;
    if (stage != 0 && schedule->layout == LANES_INTERLEAVED)
        return TAIL_SPLIT;
    const group_loop *last = loops_innermost(owner, stage);
    const int64_t unit =
        schedule->layout == LANES_INTERLEAVED ? last->schedule.tile : schedule->lanes;
    if (first_peeled(owner) && first_peeled(owner)->stage == stage)
        return TAIL_PEELED;
    if (owner->is_specialised && last->extent % unit == 0 &&
        (last->limit == NO_FORM || loops_is_multiple(owner, last->limit, NO_LOOP, schedule->lanes)))
        return TAIL_NONE;
    /* Threads must reach their shuffles together, so they cannot branch around them. */
    const bool shuffles = stage == 0 && owner->threads.sharing > 1;
    const bool gains = schedule->layout != LANES_ADJACENT || has_run(nest);
    return target_is_gpu(nest->device) && (shuffles || !gains) ? TAIL_MASKED : TAIL_SPLIT;
}

bool schedule_sums_in_blocks(group *owner, int32_t stage)
{
    group_stage *home = &owner->stages.items[stage];
    const int32_t sharing = home->parent == 0 ? owner->threads.sharing : 1;
    if (stage != 0 && !group_is_tiled(owner) && !group_is_sequence(owner) &&
        (stage != owner->store_stage || home->scans) &&
        loops_length(owner, stage) / home->schedule.lanes / sharing > LONGEST_SUM_STEPS)
        home->schedule.sum_block = SUM_BLOCK_STEPS;
    return home->schedule.sum_block != 0;
}

static void finish_stage(const loop_nest *nest, int32_t stage)
{
    group *owner = nest->owner;
    group_stage *home = &owner->stages.items[stage];
    const int32_t sharing = stage != 0 && home->parent == 0 ? owner->threads.sharing : 1;
    home->schedule.tail = (uint8_t)choose_tail(nest, stage);
    home->schedule.is_fused = sharing > 1 && home->loop_count > 1;
    schedule_sums_in_blocks(owner, stage);
}

void schedule_group(const planner *state, group *owner)
{
    loop_nest nest = loops_prepare(state, owner);
    if (group_is_sequence(owner)) {
        schedule_sequence(&nest);
    } else {
        state->scheduler->arrange(&nest);
        peel_for_narrowest(&nest);
        interior_specialise(&nest);
        traffic_share_prefetches(owner);
    }
    for (int32_t at = 0; at < nest.rare_statements.count; at++)
        LIST_PUSH(state->scratch, nest.statements, nest.rare_statements.items[at]);
    for (int32_t at = 0; at < nest.statements.count; at++)
        if (nest.statements.items[at].access)
            choose_method(&nest, &nest.statements.items[at]);
    interleave_accesses(&nest);
    for (int32_t stage = 0; stage < owner->stages.count; stage++)
        finish_stage(&nest, stage);
    const bool has_threads = target_is_gpu(nest.device) && !group_is_tiled(owner);
    const double steps = loops_parallel_steps(owner, has_threads) * owner->threads.sharing;
    owner->tasks = (int64_t)ceil(has_threads ? steps / nest.device->block_size : steps);
}
