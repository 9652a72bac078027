/* An unrolled innermost axis gives a store for each copy, as in out[3i], out[3i + 1] and
 * out[3i + 2]. Between them they fill a run, so their lanes can be interleaved and stored whole.
 * A GPU does the reverse for neighbouring loads, and takes them from the same aligned vectors. */
#include "src/plan/schedule.h"

#include <stdlib.h>

enum { LONGEST_SHARED_STRIDE = 4 };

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

static bool has_neighbour(const group *owner, const request *load, int64_t reach)
{
    for (int32_t at = 0; at < owner->requests.count; at++) {
        const request *other = owner->requests.items[at];
        const int64_t distance = llabs(index_distance(&owner->pool, load->address, other->address));
        if (other->is_load && other->entry == load->entry && distance > 0 && distance < reach)
            return true;
    }
    return false;
}

/* A load's place in its first vector is compiled in, so a load with no neighbour is left alone:
 * `x[k:]` would need a kernel for each k. */
static void share_vectors(const loop_nest *nest, const statement *load)
{
    group *owner = nest->owner;
    const index_form address = *index_form_at(&owner->pool, load->address);
    const int32_t loop = loops_vector_loop(owner, address.range.loops);
    int64_t width = nest->device->vector_bytes / load->bytes, stride = 0;
    if (loop != NO_LOOP) {
        const stage_schedule along = owner->stages.items[owner->loops.items[loop].stage].schedule;
        stride = index_stride(&owner->pool, load->address, loop);
        width = along.lanes;
        if (stride < 1 || stride > LONGEST_SHARED_STRIDE || along.layout != LANES_ADJACENT ||
            along.level == AT_TILE)
            return;
    }
    const int64_t place = address.constant & (width - 1);
    if (load->base_is_aligned && entry_at(nest->state, load->asked->entry)->size % width == 0 &&
        loops_is_multiple(owner, index_shift(&owner->pool, load->address, -place), loop, width) &&
        has_neighbour(owner, load->asked, width))
        *load->access = (access_schedule){
            .method = ACCESS_RUN, .stride = (int8_t)stride, .place = (uint8_t)place};
}

void interleave_accesses(const loop_nest *nest)
{
    const group *owner = nest->owner;
    for (int32_t at = 0; at < nest->statements.count; at++) {
        const statement *each = &nest->statements.items[at];
        if (target_is_gpu(nest->device) && owner->is_specialised && each->access &&
            !each->is_store && each->access->method == ACCESS_GATHER)
            share_vectors(nest, each);
    }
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
