/* Stages that are kept for a tile. An entry that a kernel reads at several nearby positions is
 * computed once for each task or block, over the tile and a halo, into a local buffer.
 *
 * Such a stage has a loop for each loop of stage 0, which starts where the tile does and runs
 * `halo` steps further. At step v it computes the element v + low, where `low` is the furthest back
 * that a reader reaches. Past an end of the array that is the element that a roll would find there,
 * or else one that nothing uses. */
#include "src/plan/schedule.h"

#include <math.h>
#include <string.h>

/* Where one request lies along one loop. */
typedef struct reach {
    int32_t loop;      /* the reader's own */
    int64_t low, high; /* from the tile's first element, and from its last */
    form_id shift;     /* the position, less the loop's variable */
    bool wraps;
} reach;

typedef struct tile_need {
    int64_t halos[MOST_TILED_LOOPS];
    int32_t bytes;
} tile_need;

typedef struct footprint {
    int32_t axes[MOST_TILED_LOOPS]; /* the entry's, for each loop of stage 0 */
    int64_t low[MOST_TILED_LOOPS], high[MOST_TILED_LOOPS];
    bool wraps[MOST_TILED_LOOPS];
    int32_t first_reader, last_reader; /* the highest stage and the lowest */
    const request *example;
} footprint;

/* Of a variable that is shifted and clamped, any number of times. */
static int64_t position_at(const index_pool *pool, form_id form, int64_t variable)
{
    const index_atom *atom = index_only_atom(pool, form);
    return index_form_at(pool, form)->constant +
           (atom->kind == ATOM_LOOP
                ? variable
                : larger(0, smaller(position_at(pool, atom->operand, variable), atom->bound)));
}

static bool find_reach(group *owner, form_id form, int64_t extent, reach *found)
{
    index_pool *pool = &owner->pool;
    const index_atom *atom = index_only_atom(pool, form);
    const bool wraps = atom && atom->kind == ATOM_MODULO && atom->bound == extent &&
                       index_form_at(pool, form)->constant == 0;
    if (wraps) {
        form = atom->operand;
        if (index_form_at(pool, form)->constant > extent / 2)
            form = index_shift(pool, form, -extent);
        atom = index_only_atom(pool, form);
    }
    while (atom && atom->kind == ATOM_CLAMP && !wraps)
        atom = index_only_atom(pool, atom->operand);
    if (!atom || atom->kind != ATOM_LOOP)
        return false;
    /* A clamp holds a reader back most at the last tile, and forward most at the first. */
    const int32_t number = atom->operand;
    const group_loop loop = owner->loops.items[number];
    const int64_t last = loop.extent - loop.halo - 1;
    *found =
        (reach){number, position_at(pool, form, last) - last, position_at(pool, form, loop.halo),
                index_add(pool, form, -1, loop.variable), wraps};
    return true;
}

static int32_t followed_loop(const group *owner, int32_t loop)
{
    return loop < owner->output_loops ? loop : owner->loops.items[loop].follows;
}

/* A short last axis that shares a loop counts as part of the axis before it. */
static int count_axes(const group *owner, const entry *each)
{
    const int rank = each->node.rank;
    return rank - (rank > 1 && each->extents[rank - 1] == owner->fused_extent);
}

static int64_t inner_extent(const group *owner, const entry *each, int axis)
{
    return axis == count_axes(owner, each) - 1 && axis < each->node.rank - 1 ? owner->fused_extent
                                                                             : 1;
}

static bool reach_along(const request *asked, const entry *each, int axis, reach *found)
{
    group *owner = asked->owner;
    const int64_t inner = inner_extent(owner, each, axis);
    const form_id along =
        inner == 1 ? asked->index[axis]
                   : index_add(&owner->pool, asked->index[axis + 1], inner, asked->index[axis]);
    return find_reach(owner, along, each->extents[axis] * inner, found);
}

/* Each loop must move one axis, the same for every request, and the other axes must be fixed. */
static bool add_request(const request *asked, const entry *each, footprint *all)
{
    const group *owner = asked->owner;
    const bool is_first = !all->example;
    all->example = is_first ? asked : all->example;
    uint32_t moved = 0;
    for (int axis = 0; axis < count_axes(owner, each); axis++) {
        if (index_form_at(&owner->pool, asked->index[axis])->term_count == 0 &&
            asked->index[axis] == all->example->index[axis] && inner_extent(owner, each, axis) == 1)
            continue;
        reach found;
        if (!reach_along(asked, each, axis, &found))
            return false;
        const int32_t loop = followed_loop(owner, found.loop);
        if (((moved >> loop) & 1) || (!is_first && all->axes[loop] != axis))
            return false;
        moved |= 1U << loop;
        all->axes[loop] = axis;
        all->low[loop] = is_first ? found.low : smaller(all->low[loop], found.low);
        all->high[loop] = is_first ? found.high : larger(all->high[loop], found.high);
        all->wraps[loop] |= found.wraps;
        const int32_t reader = owner->loops.items[found.loop].stage;
        all->first_reader = (int32_t)larger(all->first_reader, reader);
        all->last_reader = (int32_t)smaller(all->last_reader, reader);
    }
    return moved == (1U << owner->output_loops) - 1;
}

static void find_halos(const group *owner, int32_t stage, int64_t *halos)
{
    const group_stage *home = &owner->stages.items[stage];
    for (int32_t at = 0; at < home->loop_count; at++)
        halos[owner->loops.items[home->loops[at]].follows] =
            owner->loops.items[home->loops[at]].halo;
}

/* A stage with the same halo that runs before every reader, or else the number of a new one. */
static int32_t choose_stage(const group *owner, const footprint *all, const int64_t *halos)
{
    int32_t stage = all->first_reader + 1;
    for (; stage < owner->stages.count; stage++) {
        int64_t theirs[MOST_TILED_LOOPS] = {0};
        find_halos(owner, stage, theirs);
        if (memcmp(theirs, halos, sizeof theirs) == 0)
            break;
    }
    return stage;
}

/* A buffer that holds nothing from `stage` to `last_reader`, or else the number of a new one. */
static int32_t choose_local(const group *owner, wf_dtype dtype, int32_t stage, int32_t last_reader)
{
    int32_t local = 0;
    for (; local < owner->locals.count; local++) {
        bool is_free = owner->locals.items[local].type == (int32_t)dtype;
        for (int32_t at = 0; at < owner->tile_stores.count; at++) {
            const group_store *other = owner->tile_stores.items[at];
            is_free &=
                other->local != local || other->stage < last_reader || other->last_reader > stage;
        }
        if (is_free)
            break;
    }
    return local;
}

/* The largest halo along each loop, and the bytes that the local buffers have for each element. */
static tile_need find_need(const group *owner)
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

/* Lengthens whichever side gains most, for as long as the tile fits. Returns its overhead. */
static double choose_sides(const group *owner, const tile_limits *limits, const tile_need *need,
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

static bool can_have_tiles(const tile_limits *limits, const group *owner)
{
    return owner->update == NO_ENTRY && owner->row_anchor == NO_ROW && owner->output_loops > 0 &&
           owner->output_loops <= MOST_TILED_LOOPS && owner->size >= limits->smallest_kernel &&
           owner->loops.items[owner->output_loops - 1].extent >= limits->width_unit &&
           (owner->stages.count == 1 || group_is_tiled(owner)) &&
           owner->stages.count < KERNEL_MAX_STAGES &&
           owner->loops.count + owner->output_loops <= KERNEL_MAX_LOOPS;
}

/* Gives the stage and the local buffer in `store`. */
static bool plan_tile(const planner *state, group *owner, const entry *each, footprint *all,
                      group_store *store)
{
    const tile_limits *limits = &state->scheduler->tiles;
    *all = (footprint){.last_reader = KERNEL_MAX_STAGES};
    if (!can_have_tiles(limits, owner))
        return false;
    for (const request *asked = each->requests; asked; asked = asked->next)
        if (asked->owner == owner && !add_request(asked, each, all))
            return false;
    tile_need need = find_need(owner);
    int64_t halos[MOST_TILED_LOOPS] = {0}, sides[MOST_TILED_LOOPS];
    for (int32_t loop = 0; loop < owner->output_loops; loop++) {
        halos[loop] = larger(0, all->high[loop] - all->low[loop]);
        need.halos[loop] = larger(need.halos[loop], halos[loop]);
    }
    *store =
        (group_store){.stage = choose_stage(owner, all, halos), .last_reader = all->last_reader};
    store->local = choose_local(owner, each->node.dtype, store->stage, store->last_reader);
    need.bytes += store->local == owner->locals.count ? dtype_bytes(each->node.dtype) : 0;
    return choose_sides(owner, limits, &need, sides) <= limits->most_overhead;
}

bool tile_is_possible(const planner *state, group *owner, const entry *each)
{
    footprint all;
    group_store store;
    return plan_tile(state, owner, each, &all, &store);
}

static void add_stage(const planner *state, group *owner, const footprint *all)
{
    const int32_t stage = LIST_PUSH(state->scratch, owner->stages,
                                    (group_stage){.anchor = NO_LOOP, .schedule.level = AT_TILE});
    for (int32_t loop = 0; loop < owner->output_loops; loop++) {
        const int64_t extent = owner->loops.items[loop].extent;
        const int64_t halo = larger(0, all->high[loop] - all->low[loop]);
        domain_add_loop(state, owner, stage,
                        (group_loop){.extent = extent + halo,
                                     .mean_extent = (double)extent,
                                     .limit = NO_FORM,
                                     .follows = loop,
                                     .halo = (int32_t)halo});
    }
}

static form_id offset_in_tile(group *owner, int32_t loop)
{
    return index_tile_offset(&owner->pool, loop, owner->loops.items[loop].extent);
}

/* The request's index becomes its place in the buffer, with one form for each loop of stage 0. */
static void load_from_tile(request *asked, const entry *each, const footprint *all,
                           group_store *store)
{
    group *owner = asked->owner;
    form_id place[WF_MAX_RANK] = {FORM_ZERO};
    for (int32_t loop = 0; loop < owner->output_loops; loop++) {
        reach found = {0};
        reach_along(asked, each, all->axes[loop], &found);
        place[loop] =
            index_add(&owner->pool, index_shift(&owner->pool, found.shift, -all->low[loop]), 1,
                      offset_in_tile(owner, found.loop));
    }
    memcpy(asked->index, place, sizeof place);
    asked->is_load = true;
    asked->producer = store;
    owner->leaves--;
}

bool tile_entry(planner *state, group *owner, int32_t position)
{
    const entry *each = entry_at(state, position);
    index_pool *pool = &owner->pool;
    footprint all;
    group_store *store = ARENA_NEW(state->scratch, group_store, 1);
    if (!plan_tile(state, owner, each, &all, store))
        return false;
    if (store->stage == owner->stages.count)
        add_stage(state, owner, &all);
    if (store->local == owner->locals.count)
        LIST_PUSH(state->scratch, owner->locals, (kernel_local){.type = each->node.dtype});
    LIST_PUSH(state->scratch, owner->tile_stores, store);

    form_id index[WF_MAX_RANK];
    memcpy(index, all.example->index, sizeof index);
    for (int32_t loop = 0; loop < owner->output_loops; loop++) {
        const int axis = all.axes[loop];
        const int64_t inner = inner_extent(owner, each, axis);
        const group_loop *own = &owner->loops.items[owner->stages.items[store->stage].loops[loop]];
        form_id along = index_shift(pool, own->variable, all.low[loop]);
        if (all.wraps[loop])
            along = index_modulo(pool, along, each->extents[axis] * inner);
        index[axis] = index_quotient(pool, along, inner);
        if (inner > 1)
            index[axis + 1] = index_modulo(pool, along, inner);
    }
    for (request *asked = each->requests; asked; asked = asked->next)
        if (asked->owner == owner)
            load_from_tile(asked, each, &all, store);
    store->entry = position;
    store->value = group_request(state, owner, position, index, (usage){1, true});
    return true;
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
    find_halos(owner, store->stage, lengths);
    for (int32_t loop = 0; loop <= last; loop++) {
        lengths[loop] += sides[loop];
        if (loop == last)
            lengths[loop] = pitch_of(lengths[loop], unit);
        size *= lengths[loop];
        place[loop] = offset_in_tile(owner, owner->stages.items[store->stage].loops[loop]);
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
    const tile_need need = find_need(owner);
    int64_t sides[MOST_TILED_LOOPS];
    choose_sides(owner, limits, &need, sides);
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
           owner->loops.items[followed_loop(owner, chosen)].schedule.tile % lanes != 0)
        lanes /= 2;
    if (lanes == 1)
        return;
    schedule_vectorise(owner, chosen, lanes);
    if (loop != owner->output_loops - 1)
        owner->stages.items[stage].schedule.layout = LANES_IN_COLUMN;
}
