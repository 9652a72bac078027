/* Stages that are kept for a tile. An entry that a kernel reads at several nearby positions is
 * computed once for each task or block, over the tile and a halo, into a local buffer.
 *
 * Such a stage has a loop for each loop of stage 0, which starts where the tile does and runs
 * `halo` steps further. At step v it computes the element v + low, where `low` is the furthest back
 * that a reader reaches. Past an end of the array that is the element that a roll would find there,
 * or else one that nothing uses. */
#include "src/plan/tile.h"

#include <string.h>

/* Where one request lies along one loop. */
typedef struct reach {
    int32_t loop;      /* the reader's own */
    int64_t low, high; /* from the tile's first element, and from its last */
    form_id shift;     /* the position, less the loop's variable */
    bool wraps;
} reach;

typedef struct footprint {
    int32_t axes[MOST_TILED_LOOPS]; /* the entry's, for each loop of stage 0 */
    int64_t low[MOST_TILED_LOOPS], high[MOST_TILED_LOOPS];
    bool wraps[MOST_TILED_LOOPS];
    int32_t first_reader, last_reader; /* the highest stage and the lowest */
    form_id fixed[WF_MAX_RANK]; /* the first request's index, for the axes that no loop moves */
    bool has_request;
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
    const bool is_first = !all->has_request;
    if (is_first)
        memcpy(all->fixed, asked->index, sizeof all->fixed);
    all->has_request = true;
    uint32_t moved = 0;
    for (int axis = 0; axis < count_axes(owner, each); axis++) {
        if (index_form_at(&owner->pool, asked->index[axis])->term_count == 0 &&
            asked->index[axis] == all->fixed[axis] && inner_extent(owner, each, axis) == 1)
            continue;
        reach found;
        if (!reach_along(asked, each, axis, &found))
            return false;
        const int32_t loop = tile_followed_loop(owner, found.loop);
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

/* A stage with the same halo that runs before every reader, or else the number of a new one. */
static int32_t choose_stage(const group *owner, const footprint *all, const int64_t *halos)
{
    int32_t stage = all->first_reader + 1;
    for (; stage < owner->stages.count; stage++) {
        int64_t theirs[MOST_TILED_LOOPS] = {0};
        tile_find_halos(owner, stage, theirs);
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
    tile_need need = tile_find_need(owner);
    int64_t halos[MOST_TILED_LOOPS] = {0}, sides[MOST_TILED_LOOPS];
    for (int32_t loop = 0; loop < owner->output_loops; loop++) {
        halos[loop] = larger(0, all->high[loop] - all->low[loop]);
        need.halos[loop] = larger(need.halos[loop], halos[loop]);
    }
    *store =
        (group_store){.stage = choose_stage(owner, all, halos), .last_reader = all->last_reader};
    store->local = choose_local(owner, each->node.dtype, store->stage, store->last_reader);
    need.bytes += store->local == owner->locals.count ? dtype_bytes(each->node.dtype) : 0;
    return tile_choose_sides(owner, limits, &need, sides) <= limits->most_overhead;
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
                      tile_offset(owner, found.loop));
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
    memcpy(index, all.fixed, sizeof index);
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
