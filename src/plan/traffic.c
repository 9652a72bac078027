/* The part of the CPU's scheduler that helps memory along, for arrays too large for the caches. */
#include "src/plan/schedule.h"

#include <stdlib.h>

enum {
    UNCACHED_BYTES = 8 << 20,
    AHEAD_BYTES = 1024, /* along a run, which the hardware follows too */
    JUMP_AHEAD_BYTES = 4096,
    LONGEST_PREFETCHED_ROW_BYTES = 64 << 10,
    SHORTEST_STREAMED_BYTES = 512,
    FEWEST_PEELED_VECTORS = 8,
    NEARBY_ELEMENTS = 1 << 15, /* read this long ago, it is still in a cache */
    SHORTEST_OFF_LINE_BYTES = 12 << 10
};

/* How much of a loop runs without a break. */
static int64_t run_of(const group_loop *loop)
{
    return loop->schedule.tile && loop->schedule.tile < loop->extent ? loop->schedule.tile
                                                                     : loop->extent;
}

static int32_t last_loop(const group *owner, int32_t stage, int32_t from_end)
{
    const group_stage *home = &owner->stages.items[stage];
    return home->loops[home->loop_count - 1 - from_end];
}

/* For a kernel that reads `bytes` in one piece at each step of `loop`. */
static int64_t steps_ahead(const group *owner, form_id address, int32_t loop, int64_t bytes)
{
    const int64_t steps = divide_up(JUMP_AHEAD_BYTES, bytes);
    /* Any further, and the address could overflow. */
    if (steps >= owner->loops.items[loop].extent)
        return 0;
    return steps * index_step_along(&owner->pool, address, loop).stride;
}

/* Later passes over a row find it in the cache, so memory would idle unless they fetch the next. */
static int64_t rows_ahead(const group *owner, form_id address, int32_t stage, int64_t row_bytes)
{
    const group_stage *pass = &owner->stages.items[stage];
    if (pass->anchor == NO_LOOP || pass->anchor != owner->row_anchor || pass->loop_count > 1 ||
        row_bytes < JUMP_AHEAD_BYTES || row_bytes > LONGEST_PREFETCHED_ROW_BYTES)
        return 0;
    return steps_ahead(owner, address, pass->anchor, row_bytes);
}

static int64_t distance_ahead(const group *owner, const entry *array, form_id address)
{
    const bool transposes =
        owner->stages.items[owner->stages.count - 1].schedule.level == AT_TILE_TRANSPOSED;
    const index_range range = index_form_at(&owner->pool, address)->range;
    if (entry_bytes(array) < UNCACHED_BYTES || range.indirect || range.loops == 0 ||
        owner->iterations * dtype_bytes(array->node.dtype) < UNCACHED_BYTES)
        return 0;
    const int64_t bytes = dtype_bytes(array->node.dtype);
    const int32_t stage = owner->loops.items[deepest_loop(range.loops)].stage;
    int32_t vector_stage = stage;
    while (vector_stage != 0 && owner->stages.items[vector_stage].schedule.lanes == 1)
        vector_stage = owner->stages.items[vector_stage].parent;
    if (owner->stages.items[vector_stage].schedule.lanes == 1)
        return 0;
    const int32_t vector_loop = last_loop(owner, vector_stage, 0);
    const group_loop *along = &owner->loops.items[vector_loop];
    if (transposes && loops_reads_transposed(owner, address))
        return steps_ahead(owner, address, vector_loop,
                           owner->loops.items[last_loop(owner, 0, 1)].schedule.tile * bytes);
    if (stage != vector_stage)
        return steps_ahead(owner, address, last_loop(owner, stage, 0),
                           bytes * (owner->stages.items[stage].schedule.level == AT_TILE_ROW
                                        ? run_of(along)
                                        : owner->stages.items[vector_stage].schedule.lanes));
    if (group_is_tiled(owner) && owner->output_loops > 1)
        return steps_ahead(owner, address, last_loop(owner, stage, 1),
                           run_of(loops_innermost(owner, 0)) * bytes);
    if (transposes && stage == 0)
        return steps_ahead(owner, address, last_loop(owner, 0, 1), run_of(along) * bytes);
    const int64_t stride = index_coefficient(&owner->pool, address, vector_loop);
    if (llabs(stride) > LONGEST_RUN_STRIDE)
        return 0;
    const int64_t next_row = rows_ahead(owner, address, stage, along->extent * bytes);
    return next_row ? next_row : (stride < 0 ? -1 : 1) * AHEAD_BYTES / bytes;
}

/* Whether each run of the stores begins where the one before it ended. */
static bool runs_join(const group *owner, int32_t stage, form_id address)
{
    const group_loop *last = loops_innermost(owner, stage);
    const bool has_own = owner->stages.items[stage].loop_count > 1;
    if (run_of(last) < last->extent ||
        (!has_own && (stage == 0 || owner->stages.items[0].loop_count == 0)))
        return false;
    const int32_t before = has_own ? last_loop(owner, stage, 1) : last_loop(owner, 0, 0);
    return index_stride(&owner->pool, address, before) == last->extent;
}

/* A caller's large arrays often begin at the same place in their pages, as Weft's own do not. On
 * Zen 3, several streams then run up to five times slower, unless every load keeps in step with
 * them. So only the first is a stream. */
static bool may_disturb_streams(const loop_nest *nest, const group_store *store)
{
    const group *owner = nest->owner;
    bool is_in_step = true;
    for (int32_t at = 0; at < owner->requests.count; at++) {
        const request *asked = owner->requests.items[at];
        is_in_step &= !asked->is_load || asked->address == store->address ||
                      entry_bytes(entry_at(nest->state, asked->entry)) < UNCACHED_BYTES;
    }
    return !is_in_step && store->entry != owner->stores.items[0].entry &&
           (entry_at(nest->state, store->entry)->flags & RECORD_DIRECT);
}

/* Streaming pays only for whole cache lines, so it wants long runs. */
static bool is_worth_streaming(const loop_nest *nest, const group_store *store)
{
    const group *owner = nest->owner;
    const entry *array = entry_at(nest->state, store->entry);
    const int32_t lanes = owner->stages.items[store->stage].schedule.lanes;
    if (entry_bytes(array) < UNCACHED_BYTES || store->reuses != NO_ENTRY ||
        owner->update != NO_ENTRY || lanes == 1 || may_disturb_streams(nest, store))
        return false;
    const int32_t loop = last_loop(owner, store->stage, 0);
    const int64_t bytes = dtype_bytes(array->node.dtype);
    const int64_t run_bytes = run_of(&owner->loops.items[loop]) * bytes;
    if (loops_is_multiple(owner, store->address, loop, lanes))
        return run_bytes >= SHORTEST_STREAMED_BYTES ||
               runs_join(owner, store->stage, store->address);
    /* Where the buffer's lines begin is unknown, each run's end shares one with ordinary stores. */
    return run_bytes >=
               (array->flags & RECORD_DIRECT ? SHORTEST_OFF_LINE_BYTES : SHORTEST_STREAMED_BYTES) &&
           run_bytes >= FEWEST_PEELED_VECTORS * bytes * lanes;
}

bool traffic_streams_run(const loop_nest *nest, const group_store *first)
{
    const entry *array = entry_at(nest->state, first->entry);
    const int32_t lanes = nest->owner->stages.items[first->stage].schedule.lanes;
    for (int32_t at = 0; at < nest->owner->stores.count; at++)
        if (nest->owner->stores.items[at].access.hints & ACCESS_PEELED)
            return false;
    return lanes * dtype_bytes(array->node.dtype) >= NARROWEST_STREAMED_BYTES &&
           is_worth_streaming(nest, first);
}

void traffic_schedule(const loop_nest *nest)
{
    const group *owner = nest->owner;
    const entry *entries = nest->state->entries.items;
    for (int32_t at = 0; at < owner->requests.count; at++) {
        request *asked = owner->requests.items[at];
        if (schedule_is_transposed(asked))
            asked = asked->producer->value;
        if (asked->is_load && !asked->producer)
            asked->prefetch = distance_ahead(owner, &entries[asked->entry], asked->address);
    }
    for (int32_t at = 0; at < owner->stores.count; at++) {
        group_store *store = &owner->stores.items[at];
        if (is_worth_streaming(nest, store))
            schedule_stream(nest, store);
    }
}

void traffic_share_prefetches(const group *owner)
{
    for (int32_t at = 0; at < owner->requests.count; at++) {
        request *load = owner->requests.items[at];
        for (int32_t other = 0; load->prefetch > 0 && other < owner->requests.count; other++) {
            const request *ahead = owner->requests.items[other];
            const int64_t lead = index_distance(&owner->pool, load->address, ahead->address);
            if (ahead->prefetch > 0 && ahead->entry == load->entry && lead > 0 &&
                lead <= NEARBY_ELEMENTS)
                load->prefetch = 0;
        }
    }
}
