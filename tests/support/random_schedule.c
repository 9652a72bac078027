#include "tests/support/random_schedule.h"

#include "src/plan/schedule.h"

static uint64_t first_state, state;

void random_schedule_seed(uint64_t seed)
{
    first_state = state = seed * 0x9E3779B97F4A7C15U;
}

static int64_t below(int64_t bound)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(state >> 33) % bound;
}

/* From `least` to `most`. */
static int32_t power_of_two(int32_t least, int32_t most)
{
    return least << below(__builtin_ctz((unsigned)most) - __builtin_ctz((unsigned)least) + 1);
}

/* Fusion asks the same question many times, and must get the same answer. */
static bool holds_for(const entry *each)
{
    return ((first_state + (uint64_t)each->size) * 0xD6E8FEB86659FD93U) >> 63;
}

static bool fuses_last_axis(const entry *space, int64_t extent)
{
    return extent < 20 && holds_for(space);
}

static unrolling unrolls_outputs(const entry *space)
{
    const int32_t axis = space->node.rank ? (int32_t)below(space->node.rank) : 0;
    if (space->node.rank == 0 || below(3) > 0)
        return (unrolling){.copies = 1};
    return (unrolling){axis, largest_factor(space->extents[axis], 2 + (int32_t)below(4))};
}

static int64_t partial_length(const entry *reduction, int64_t length)
{
    (void)reduction;
    return below(2) ? length : 2 + below(length);
}

static int64_t private_copies(const entry *scatter, const entry *values)
{
    (void)values;
    return scatter->size > 4096 ? 1 : below(12);
}

static void shuffle_loops(group *owner)
{
    owner->is_specialised = below(2);
    for (int32_t stage = 0; stage < owner->stages.count; stage++) {
        group_stage *home = &owner->stages.items[stage];
        for (int32_t left = home->loop_count; left > 0; left--)
            loops_move(owner, home->loops[below(home->loop_count)], 0);
        if (stage != 0 && below(3) == 0)
            home->schedule.sum_block = (uint8_t)(1 + below(5));
    }
}

static bool vectorise_last_loop(group *owner, int32_t stage, int32_t most_lanes)
{
    const group_stage *home = &owner->stages.items[stage];
    if (home->loop_count == 0 || !loops_can_vectorise(owner, home->loops[home->loop_count - 1]))
        return false;
    schedule_vectorise(owner, home->loops[home->loop_count - 1], power_of_two(2, most_lanes));
    return true;
}

static void vectorise_somewhere(group *owner, int32_t stage, int32_t most_lanes)
{
    bool is_leaf = true;
    for (int32_t child = 1; child < owner->stages.count; child++)
        is_leaf &= owner->stages.items[child].parent != stage;
    if (below(is_leaf ? 8 : 2) > 0 && vectorise_last_loop(owner, stage, most_lanes))
        return;
    for (int32_t child = 1; child < owner->stages.count; child++)
        if (owner->stages.items[child].parent == stage)
            vectorise_somewhere(owner, child, most_lanes);
}

/* False unless the group has stages that are kept for a tile. */
static bool vectorise_tiles(const loop_nest *nest)
{
    group *owner = nest->owner;
    if (!group_is_tiled(owner))
        return false;
    owner->is_specialised = below(4) > 0;
    for (int32_t stage = 0; stage < owner->stages.count; stage++) {
        const bool in_column = target_is_gpu(nest->device) && owner->output_loops > 1 && below(2);
        tile_vectorise(owner, stage, owner->output_loops - 1 - in_column, power_of_two(1, 8));
    }
    return true;
}

static void tile_tasks(const loop_nest *nest)
{
    group *owner = nest->owner;
    const bool in_rows = !nest->scatters && below(2) && schedule_accumulate_rows(nest);
    if (below(4) > 0 && schedule_transpose_tiles(nest, power_of_two(16, 32)))
        return;
    const group_stage *parallel = &owner->stages.items[0];
    for (int32_t at = parallel->loop_count - 1; at >= 0; at--) {
        group_loop *each = &owner->loops.items[parallel->loops[at]];
        const int64_t unit = at == parallel->loop_count - 1 ? parallel->schedule.lanes : 1;
        const int64_t most = in_rows ? smaller(each->extent, LONGEST_TILE_ROW) : each->extent;
        const int64_t wanted = below(2) ? most : 1 + below(most);
        each->schedule =
            (loop_schedule){divide_up(wanted, unit) * unit, .has_constant_tile = below(2)};
        if (!nest->scatters && below(2))
            break;
    }
    scatter_keep_order(nest);
}

static void arrange_for_cpu(loop_nest *nest)
{
    group *owner = nest->owner;
    if (!vectorise_tiles(nest)) {
        shuffle_loops(owner);
        vectorise_somewhere(owner, 0, below(4) ? 16 : MOST_LANES);
        tile_tasks(nest);
    }
    for (int32_t at = 0; at < owner->requests.count; at++) {
        request *asked = owner->requests.items[at];
        if (owner->locals.count < 2 && !group_is_tiled(owner) && below(2))
            schedule_keep_row(nest, asked);
        if (schedule_is_transposed(asked))
            asked = asked->producer->value;
        if (asked->is_load && !asked->producer && below(2))
            asked->prefetch = below(2000) - 1000;
    }
    for (int32_t at = 0; at < owner->stores.count; at++)
        if (below(2))
            schedule_stream(nest, &owner->stores.items[at]);
}

static void lay_out_threads(group *owner)
{
    group_stage *parallel = &owner->stages.items[0];
    const int32_t lanes = parallel->schedule.lanes, choice = (int32_t)below(4);
    if (choice == 0 && lanes > 1 && parallel->loop_count > 1) {
        parallel->schedule.layout = LANES_IN_COLUMN;
        return;
    }
    for (int32_t at = parallel->loop_count - 1; choice > 1 && at >= 0; at--) {
        const int32_t unit = at == parallel->loop_count - 1 ? lanes : 1;
        owner->loops.items[parallel->loops[at]].schedule =
            (loop_schedule){(int64_t)unit * power_of_two(1, 8), .has_constant_tile = true};
        if (choice == 2 && lanes > 1)
            parallel->schedule.layout = LANES_INTERLEAVED;
        if (below(2))
            break;
    }
}

static void arrange_for_gpu(loop_nest *nest)
{
    group *owner = nest->owner;
    if (vectorise_tiles(nest))
        return;
    shuffle_loops(owner);
    vectorise_somewhere(owner, 0, 4);
    lay_out_threads(owner);
    if (owner->stages.count > 1 && below(4) > 0) {
        const int32_t sharing = power_of_two(2, nest->device->block_size);
        schedule_share(nest, sharing, below(2));
    }
    for (int32_t stage = 1; stage < owner->stages.count; stage++)
        if (!(below(3) == 0 && schedule_interleave(owner, stage)) &&
            loops_length(owner, stage) <= 2048 && below(4) > 0)
            schedule_unroll(owner, stage);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
const scheduler *__real_scheduler_for(const target *traits);
const scheduler *__wrap_scheduler_for(const target *traits);

const scheduler *__wrap_scheduler_for(const target *traits)
{
    static scheduler chosen;
    chosen = *__real_scheduler_for(traits);
    if (first_state != 0) {
        chosen.partial_length = partial_length;
        chosen.private_copies = private_copies;
        chosen.tiles = (tile_limits){.bytes = 16384,
                                     .points = power_of_two(8, 256),
                                     .most_overhead = 100,
                                     .cost = below(4) ? -100 : 16,
                                     .width_unit = power_of_two(1, 4),
                                     .row_unit = power_of_two(1, 2),
                                     .pitch_unit = power_of_two(1, 4),
                                     .run_cost = below(4)};
        chosen.unrolls = chosen.suits_bands = holds_for;
        chosen.unrolls_outputs = unrolls_outputs;
        chosen.fuses_last_axis = fuses_last_axis;
        chosen.arrange = target_is_gpu(traits) ? arrange_for_gpu : arrange_for_cpu;
    }
    return &chosen;
}
// NOLINTEND(bugprone-reserved-identifier)
