/* Cuts that only a CPU's schedule shows the need for. A kernel that goes through a large array out
 * of order costs more than a further pass over that array. */
#include "src/plan/loops.h"

#include <stdlib.h>

enum {
    FEWEST_ELEMENTS = 1 << 17,
    SHORTEST_SIDE = 16,
    FEWEST_COLUMN_BYTES = 4 << 20,
    SHORTEST_JUMP_BYTES = 1024
};

#define SMALLEST_SHARE 0.25

/* Whether the lanes lie far apart in a large array, and not because of loaded indices. */
static bool is_crosswise(const group *owner, form_id address, access_schedule access)
{
    const index_range range = index_form_at(&owner->pool, address)->range;
    const int32_t vector_loop = loops_vector_loop(owner, range.loops);
    return access.method == ACCESS_GATHER && !range.indirect && vector_loop != NO_LOOP &&
           range.high - range.low >= FEWEST_ELEMENTS &&
           index_slope(&owner->pool, address, vector_loop) == SLOPE_SCATTERED;
}

static bool has_crosswise_access(const group *owner)
{
    bool found = false;
    for (int32_t at = 0; at < owner->requests.count; at++) {
        const request *asked = owner->requests.items[at];
        found |= asked->is_load && !asked->producer && asked->used.share >= SMALLEST_SHARE &&
                 is_crosswise(owner, asked->address, asked->access);
    }
    for (int32_t at = 0; at < owner->stores.count; at++)
        found |=
            is_crosswise(owner, owner->stores.items[at].address, owner->stores.items[at].access);
    return found;
}

static bool is_large_transpose(const planner *state, const entry *each)
{
    if (each->node.kind != NODE_VIEW || each->size < FEWEST_ELEMENTS)
        return false;
    const entry *source = entry_at(state, each->operands[0]);
    const int last = each->node.rank - 1, theirs = source->node.rank - 1;
    const int64_t moved_to = theirs < 0 ? -1 : view_axis_at(each->attributes, theirs).axis;
    return moved_to >= 0 && moved_to < last && each->size <= source->size &&
           smaller(each->extents[last], each->extents[moved_to]) >= SHORTEST_SIDE;
}

/* The entry is then stored, and joins no other kernel. False if that changes nothing. */
static bool cut_at(entry *each, cut_reason reason)
{
    const bool is_free = each->forced == CUT_NONE && !node_kind_is_source(each->node.kind);
    if (is_free)
        each->forced = reason;
    return is_free;
}

/* A kernel transposes in registers only if it reads the array plainly and has no inner loop in the
 * way. So a transpose is cut off from its users or its operand, and if need be from both. */
static bool cut_transpose(const planner *state, const group *owner)
{
    for (int32_t at = 0; at < owner->requests.count; at++) {
        entry *view = entry_at(state, owner->requests.items[at]->entry);
        if (owner->requests.items[at]->is_load || !is_large_transpose(state, view))
            continue;
        entry *source = entry_at(state, view->operands[0]);
        if ((owner->stages.count > 1 && cut_at(view, CUT_TRANSPOSE)) ||
            cut_at(source, CUT_TRANSPOSE) || cut_at(view, CUT_TRANSPOSE))
            return true;
    }
    return false;
}

/* The stage whose steps take a load down the columns of an array that it reads once; or 0. */
static int32_t find_walk_down_columns(const planner *state, const request *load)
{
    const group *owner = load->owner;
    const entry *array = entry_at(state, load->entry);
    const index_range range = index_form_at(&owner->pool, load->address)->range;
    const int32_t loop = deepest_loop(range.loops);
    if (load->producer || range.indirect || loop == NO_LOOP || load->access.method != ACCESS_RUN ||
        entry_bytes(array) < FEWEST_COLUMN_BYTES)
        return 0;
    const int32_t stage = owner->loops.items[loop].stage;
    const stage_schedule *schedule = &owner->stages.items[stage].schedule;
    const int64_t jump = llabs(index_coefficient(&owner->pool, load->address, loop));
    return schedule->lanes == 1 && schedule->level == AT_ELEMENT &&
                   jump * dtype_bytes(array->node.dtype) >= SHORTEST_JUMP_BYTES &&
                   owner->loops.items[loop].extent >= SHORTEST_SIDE &&
                   loops_trips(owner, stage) < 2 * (double)array->size
               ? stage
               : 0;
}

/* A reduction down columns takes whole rows at each step only if its kernel neither scans nor runs
 * by rows. */
static bool cut_columns(const planner *state, const group *owner)
{
    uint32_t stages = 0;
    for (int32_t at = 0; at < owner->requests.count; at++)
        if (owner->requests.items[at]->is_load)
            stages |= 1U << find_walk_down_columns(state, owner->requests.items[at]);
    bool has_cut = false;
    for (int32_t at = 0; at < owner->requests.count; at++) {
        const request *asked = owner->requests.items[at];
        entry *reduction = entry_at(state, asked->entry);
        has_cut |= asked->stage != 0 && (stages >> asked->stage & 1) &&
                   reduction->stored == CUT_NONE && cut_at(reduction, CUT_COLUMNS);
    }
    return has_cut;
}

bool revise_cuts(const planner *state, const group *owner)
{
    if (state->device.model != MODEL_VECTOR_CPU || !state->fusion ||
        owner->iterations < FEWEST_ELEMENTS)
        return false;
    return (has_crosswise_access(owner) && cut_transpose(state, owner)) ||
           cut_columns(state, owner);
}
