/* The shape of a tile, the layout of its local buffers, and the vectors of its stages. */
#include "src/plan/tile.h"

#include <math.h>

void tile_find_halos(const group *owner, int32_t stage, int64_t *halos)
{
    const group_stage *home = &owner->stages.items[stage];
    for (int32_t at = 0; at < home->loop_count; at++)
        halos[owner->loops.items[home->loops[at]].follows] =
            owner->loops.items[home->loops[at]].halo;
}

tile_need tile_find_need(const group *owner)
{
    tile_need need = {{0}, 0};
    for (int32_t loop = owner->output_loops; loop < owner->loops.count; loop++) {
        const group_loop *each = &owner->loops.items[loop];
        need.halos[each->follows] = larger(need.halos[each->follows], each->halo);
    }
    for (int32_t local = 0; local < owner->locals.count; local++)
        need.bytes += dtype_bytes(owner->locals.items[local].type);
    return need;
}

/* An odd number of units keeps a buffer's rows in different sets of a cache. */
static int64_t pitch_of(int64_t length, int64_t unit)
{
    return unit == 1 ? length : (divide_up(length, unit) | 1) * unit;
}

/* How many times a tile with its halo exceeds the tile; infinite if it is too large. */
static double overhead_of(const group *owner, const tile_limits *limits, const tile_need *need,
                          const int64_t *sides)
{
    double points = 1, with_halo = 1;
    for (int32_t loop = 0; loop < owner->output_loops; loop++) {
        const int64_t length = sides[loop] + need->halos[loop];
        points *= (double)sides[loop];
        with_halo *= (double)(loop == owner->output_loops - 1 ? pitch_of(length, limits->pitch_unit)
                                                              : length);
    }
    return with_halo * need->bytes > limits->bytes || points > limits->points ? INFINITY
                                                                              : with_halo / points;
}

/* Lengthens whichever side gains most, for as long as the tile fits. */
double tile_choose_sides(const group *owner, const tile_limits *limits, const tile_need *need,
                         int64_t *sides)
{
    const int32_t last = owner->output_loops - 1;
    int64_t units[MOST_TILED_LOOPS];
    for (int32_t loop = 0; loop <= last; loop++)
        sides[loop] = units[loop] = loop == last       ? limits->width_unit
                                    : loop == last - 1 ? limits->row_unit
                                                       : 1;
    for (int32_t best = 0; best >= 0;) {
        double best_gain = -1;
        int64_t best_side = 0;
        best = -1;
        for (int32_t loop = 0; loop <= last; loop++) {
            const int64_t side = sides[loop];
            const double waste =
                (double)(need->halos[loop] + (loop == last ? limits->run_cost : 0));
            const double gain = waste / (waste + (double)side);
            sides[loop] += divide_up(side / 8 + 1, units[loop]) * units[loop];
            if (side < owner->loops.items[loop].extent && gain >= best_gain &&
                overhead_of(owner, limits, need, sides) < INFINITY) {
                best = loop;
                best_gain = gain;
                best_side = sides[loop];
            }
            sides[loop] = side;
        }
        if (best >= 0)
            sides[best] = best_side;
    }
    return overhead_of(owner, limits, need, sides);
}

static form_id flatten_in_tile(group *owner, const int64_t *lengths, const form_id *place)
{
    return index_flatten(&owner->pool, owner->output_loops, lengths, place);
}

static void place_store(const loop_nest *nest, group_store *store, const int64_t *sides)
{
    group *owner = nest->owner;
    const int32_t last = owner->output_loops - 1;
    const int64_t unit = nest->state->scheduler->tiles.pitch_unit;
    int64_t lengths[MOST_TILED_LOOPS] = {0}, size = 1;
    form_id place[MOST_TILED_LOOPS] = {FORM_ZERO};
    tile_find_halos(owner, store->stage, lengths);
    for (int32_t loop = 0; loop <= last; loop++) {
        lengths[loop] += sides[loop];
        if (loop == last)
            lengths[loop] = pitch_of(lengths[loop], unit);
        size *= lengths[loop];
        place[loop] = tile_offset(owner, owner->stages.items[store->stage].loops[loop]);
    }
    kernel_local *local = &owner->locals.items[store->local];
    local->length = (int32_t)larger(local->length, size);
    store->address = flatten_in_tile(owner, lengths, place);
    for (request *asked = entry_at(nest->state, store->entry)->requests; asked; asked = asked->next)
        if (asked->producer == store)
            asked->address = flatten_in_tile(owner, lengths, asked->index);
}

void tile_lay_out(const loop_nest *nest)
{
    group *owner = nest->owner;
    const tile_limits *limits = &nest->state->scheduler->tiles;
    const tile_need need = tile_find_need(owner);
    int64_t sides[MOST_TILED_LOOPS] = {0};
    tile_choose_sides(owner, limits, &need, sides);
    for (int32_t loop = 0; loop < owner->output_loops; loop++)
        owner->loops.items[loop].schedule =
            (loop_schedule){.tile = sides[loop], .has_constant_tile = target_is_gpu(nest->device)};
    for (int32_t at = 0; at < owner->tile_stores.count; at++)
        place_store(nest, owner->tile_stores.items[at], sides);
}

void tile_vectorise(group *owner, int32_t stage, int32_t loop, int32_t lanes)
{
    const int32_t chosen = owner->stages.items[stage].loops[loop];
    while (lanes > owner->loops.items[chosen].extent ||
           owner->loops.items[tile_followed_loop(owner, chosen)].schedule.tile % lanes != 0)
        lanes /= 2;
    if (lanes == 1)
        return;
    schedule_vectorise(owner, chosen, lanes);
    if (loop != owner->output_loops - 1)
        owner->stages.items[stage].schedule.layout = LANES_IN_COLUMN;
}
