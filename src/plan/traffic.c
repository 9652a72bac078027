#include "src/plan/traffic.h"

#include "src/plan/loops.h"

#include <stdlib.h>

enum {
    UNCACHED_BYTES = 8 << 20,
    AHEAD_BYTES = 1024, /* along a run, which the hardware follows too */
    JUMP_AHEAD_BYTES = 4096,
    LONGEST_PREFETCHED_ROW_BYTES = 64 << 10,
    SHORTEST_STREAMED_BYTES = 512,
    FEWEST_PEELED_VECTORS = 8,
    SHORTEST_OFF_LINE_BYTES = 12 << 10
};

/* How much of a loop runs without a break. */
static int64_t run_of(const group_loop *loop)
{
    return loop->tile && loop->tile < loop->extent ? loop->tile : loop->extent;
}

static int32_t last_loop(const group *owner, int32_t nest, int32_t from_end)
{
    const group_nest *home = &owner->nests.items[nest];
    return home->loops[home->loop_count - 1 - from_end];
}

/* For a kernel that reads `bytes` in one piece at each step of `loop`. */
static int64_t steps_ahead(const group *owner, form_id address, int32_t loop, int64_t bytes)
{
    const int64_t steps = divide_up(JUMP_AHEAD_BYTES, bytes);
    /* Any further, and the address could overflow. */
    if (steps >= owner->loops.items[loop].extent)
        return 0;
    return steps * index_coefficient(&owner->pool, address, loop);
}

/* Later passes over a row find it in the cache, so memory would idle unless they fetch the next. */
static int64_t rows_ahead(const group *owner, form_id address, int32_t nest, int64_t row_bytes)
{
    const group_nest *pass = &owner->nests.items[nest];
    if (pass->anchor == NO_LOOP || pass->anchor != owner->row_anchor || pass->loop_count > 1 ||
        row_bytes < JUMP_AHEAD_BYTES || row_bytes > LONGEST_PREFETCHED_ROW_BYTES)
        return 0;
    return steps_ahead(owner, address, pass->anchor, row_bytes);
}

int64_t traffic_lookahead(const group *owner, const entry *array, form_id address)
{
    const index_range range = index_form_at(&owner->pool, address)->range;
    if (entry_bytes(array) < UNCACHED_BYTES || range.indirect || range.loops == 0 ||
        owner->iterations * dtype_bytes(array->node.dtype) < UNCACHED_BYTES)
        return 0;
    const int64_t bytes = dtype_bytes(array->node.dtype);
    const int32_t nest = owner->loops.items[deepest_loop(range.loops)].nest;
    int32_t vector_nest = nest;
    while (vector_nest != 0 && owner->nests.items[vector_nest].lanes == 1)
        vector_nest = owner->nests.items[vector_nest].parent;
    if (owner->nests.items[vector_nest].lanes == 1)
        return 0;
    const int32_t vector_loop = last_loop(owner, vector_nest, 0);
    const group_loop *along = &owner->loops.items[vector_loop];
    if (owner->stages && loops_reads_across(owner, address))
        return steps_ahead(owner, address, vector_loop,
                           owner->loops.items[last_loop(owner, 0, 1)].tile * bytes);
    if (nest != vector_nest)
        return steps_ahead(owner, address, last_loop(owner, nest, 0),
                           bytes * (owner->nests.items[nest].across
                                        ? run_of(along)
                                        : owner->nests.items[vector_nest].lanes));
    if (owner->stages && nest == 0)
        return steps_ahead(owner, address, last_loop(owner, 0, 1), run_of(along) * bytes);
    const int64_t stride = index_coefficient(&owner->pool, address, vector_loop);
    if (llabs(stride) > KERNEL_PICKED_STRIDE)
        return 0;
    const int64_t next_row = rows_ahead(owner, address, nest, along->extent * bytes);
    return next_row ? next_row : (stride < 0 ? -1 : 1) * AHEAD_BYTES / bytes;
}

/* Whether each run of the stores begins where the one before it ended. */
static bool runs_join(const group *owner, form_id address)
{
    const int32_t nest = owner->store_nest;
    const group_loop *last = loops_innermost(owner, nest);
    const bool has_own = owner->nests.items[nest].loop_count > 1;
    if (run_of(last) < last->extent ||
        (!has_own && (nest == 0 || owner->nests.items[0].loop_count == 0)))
        return false;
    const int32_t before = has_own ? last_loop(owner, nest, 1) : last_loop(owner, 0, 0);
    return index_stride(&owner->pool, address, before) == last->extent;
}

/* Streaming pays only for whole cache lines, so it wants long runs. */
uint8_t traffic_store_flags(const group *owner, const group_store *store, const entry *array)
{
    const group_nest *home = &owner->nests.items[owner->store_nest];
    if (entry_bytes(array) < UNCACHED_BYTES || store->reuses != NO_ENTRY ||
        owner->update != NO_ENTRY || home->lanes == 1)
        return 0;
    const int32_t loop = last_loop(owner, owner->store_nest, 0);
    const chore access = loops_access(array, store->address);
    const int64_t run_bytes = run_of(&owner->loops.items[loop]) * access.bytes;
    if ((run_bytes < SHORTEST_STREAMED_BYTES && !runs_join(owner, store->address)) ||
        home->lanes * access.bytes < KERNEL_STREAMED_BYTES || !access.base_is_aligned ||
        index_slope(&owner->pool, store->address, loop) != SLOPE_UNIT)
        return 0;
    const uint8_t streamed = VALUE_STREAMED | (array->flags & RECORD_DIRECT ? 0 : VALUE_ON_LINE);
    if (loops_is_multiple(owner, store->address, loop, home->lanes))
        return streamed | VALUE_ALIGNED;
    /* Accumulators for a tile are read in whole vectors, from the tile's start. */
    for (int32_t nest = 1; nest < owner->nests.count; nest++)
        if (owner->nests.items[nest].across)
            return 0;
    /* Where the buffer's lines begin is unknown, each run's end shares one with ordinary stores. */
    const int64_t shortest =
        streamed & VALUE_ON_LINE ? SHORTEST_STREAMED_BYTES : SHORTEST_OFF_LINE_BYTES;
    const bool is_long = run_bytes >= shortest &&
                         run_bytes >= (int64_t)FEWEST_PEELED_VECTORS * home->lanes * access.bytes;
    return is_long ? streamed : 0;
}
