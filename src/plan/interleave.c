/* An unrolled innermost axis gives a store for each copy, as in out[3i], out[3i + 1] and
 * out[3i + 2]. Between them they fill a run, so their lanes can be interleaved and stored whole. */
#include "src/plan/schedule.h"

static const group_store *version_of(const group_store *store, bool in_interior)
{
    return in_interior ? store->interior : store;
}

/* An output's stores are listed together, with copy 0 last. Gives that copy's address if they fill
 * a run along the vector loop, and otherwise NO_FORM. */
static form_id find_run(const loop_nest *nest, const group_store *store, bool in_interior)
{
    group *owner = nest->owner;
    const int32_t copies = owner->unrolled.copies;
    const group_stage *home = &owner->stages.items[store->stage];
    if (copies == 1 || copies > MOST_INTERLEAVED || store->stage != owner->store_stage ||
        home->schedule.lanes == 1 || !version_of(store, in_interior))
        return NO_FORM;
    const group_store *first = store + store->copy;
    const form_id start = version_of(first, in_interior)->address;
    const int32_t loop = home->loops[home->loop_count - 1];
    for (int32_t copy = 1; copy < copies; copy++)
        if (version_of(first - copy, in_interior)->address !=
            index_shift(&owner->pool, start, copy))
            return NO_FORM;
    return index_stride(&owner->pool, start, loop) == copies ? start : NO_FORM;
}

static bool is_aligned(const loop_nest *nest, const group_store *store, form_id start)
{
    const group_stage *home = &nest->owner->stages.items[store->stage];
    return !(entry_at(nest->state, store->entry)->flags & RECORD_UNALIGNED) &&
           home->schedule.layout != LANES_INTERLEAVED &&
           loops_is_multiple(nest->owner, start, home->loops[home->loop_count - 1],
                             home->schedule.lanes);
}

static bool is_whole(const loop_nest *nest, const group_store *store, form_id start)
{
    return start != NO_FORM && (!target_is_gpu(nest->device) || is_aligned(nest, store, start));
}

bool interleave_is_possible(const loop_nest *nest)
{
    const group_store *store = nest->owner->stores.items;
    return is_whole(nest, store, find_run(nest, store, false));
}

void interleave_stores(const loop_nest *nest)
{
    const group *owner = nest->owner;
    for (int32_t at = 0; at < owner->stores.count; at++) {
        group_store *store = &owner->stores.items[at];
        for (int in_interior = 0; in_interior < 2; in_interior++) {
            const form_id start = find_run(nest, store, in_interior);
            if (!is_whole(nest, store, start))
                continue;
            const bool streams = !target_is_gpu(nest->device) && is_aligned(nest, store, start) &&
                                 traffic_streams_run(nest, store + store->copy);
            (in_interior ? store->interior : store)->access =
                (access_schedule){.method = ACCESS_RUN,
                                  .stride = (int8_t)owner->unrolled.copies,
                                  .hints = streams ? ACCESS_STREAMED : 0,
                                  .place = (uint8_t)store->copy};
        }
    }
}
