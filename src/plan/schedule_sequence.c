/* The schedule of a kernel that makes a loop's trips. Only its domain can run in parallel. Each
 * trip waits for the one before, so a CPU takes several vectors at once. */
#include "src/plan/schedule.h"

#include <math.h>
#include <weft/function.h>

enum {
    USUAL_TRIPS = 64, /* of a loop whose number is not bounded by an array */
    TASK_WORK = 1 << 17,
    SCATTERED_LANES = 4,
    TRIPS_AHEAD = 8,
    ROW_TILE = 1024,
    SMALL_BLOCK = 64,
    CHEAP_TRIP_COST = 32,
    TRIPS_BETWEEN_LIMITS = 8
};

static bool is_in_trip(const statement *each)
{
    return each->address != NO_FORM && each->stage == 1;
}

static int32_t choose_lanes(const loop_nest *nest, int32_t loop)
{
    const group *owner = nest->owner;
    int widest = 2, registers = 2;
    for (const statement *each = nest->statements.items;
         each < nest->statements.items + nest->statements.count; each++) {
        const wf_dtype dtype =
            each->asked ? entry_at(nest->state, each->asked->entry)->node.dtype : WF_BOOL;
        if ((dtype_is_float(dtype) || is_in_trip(each)) && each->bytes > widest)
            widest = each->bytes;
        if (is_in_trip(each) && index_slope(&owner->pool, each->address, loop) == SLOPE_SCATTERED)
            return SCATTERED_LANES;
        if (is_in_trip(each))
            registers = 4 * CACHE_LINE / nest->device->vector_bytes;
    }
    return (int32_t)smaller(registers * nest->device->vector_bytes / widest, MOST_LANES);
}

/* Each trip starts a new run of memory, which the hardware cannot foresee. */
static void prefetch_trips(const loop_nest *nest, int32_t loop, int64_t ahead)
{
    const group *owner = nest->owner;
    for (const statement *each = nest->statements.items;
         each < nest->statements.items + nest->statements.count; each++)
        if (is_in_trip(each) && each->asked &&
            index_slope(&owner->pool, each->address, loop) == SLOPE_UNIT)
            each->asked->prefetch =
                ahead * index_stride(&owner->pool, each->address, owner->stages.items[1].loops[0]);
}

void schedule_sequence(const loop_nest *nest)
{
    group *owner = nest->owner;
    const double trips =
        loops_length(owner, 1) < WF_MAX_TRIPS ? loops_length(owner, 1) : USUAL_TRIPS;
    double cost = 1;
    for (int32_t at = 0; at < nest->statements.count; at++)
        cost += nest->statements.items[at].cost;
    /* A trip is bound by the latency of its operations, and not by their number. */
    owner->work = loops_length(owner, 0) * trips * cost * 2;
    if (target_is_gpu(nest->device)) {
        if (cost < CHEAP_TRIP_COST && owner->loop_results.count > 0 &&
            owner->loop_results.items[0]->part == PART_WHILE)
            owner->stages.items[1].schedule.carries = TRIPS_BETWEEN_LIMITS;
        if (owner->size < (int64_t)owner->device.processors * owner->device.block_size)
            owner->device.block_size = (int32_t)smaller(owner->device.block_size, SMALL_BLOCK);
        return;
    }
    if (owner->stages.items[0].loop_count == 0 || nest->device->model == MODEL_SCALAR)
        return;
    const group_stage *parallel = &owner->stages.items[0];
    const int32_t loop = parallel->loops[parallel->loop_count - 1];
    group_loop *last = &owner->loops.items[loop];
    if (owner->stages.items[1].schedule.level == AT_TILE_ROW) {
        schedule_vectorise(owner, loop, nest->device->vector_bytes / 4);
        last->schedule.tile =
            divide_up(divide_up(last->extent, divide_up(last->extent, ROW_TILE)), MOST_LANES) *
            MOST_LANES;
        prefetch_trips(nest, loop, 1);
        return;
    }
    int32_t lanes = choose_lanes(nest, loop);
    while (lanes >= 2 * last->extent)
        lanes /= 2;
    schedule_vectorise(owner, loop, lanes);
    last->schedule.tile = lanes * (int64_t)fmax(1, TASK_WORK / (trips * cost * lanes));
    prefetch_trips(nest, loop, TRIPS_AHEAD);
}
