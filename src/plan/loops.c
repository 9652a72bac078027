#include "src/plan/schedule.h"

static void link_stages(const planner *state, group *owner)
{
    const int32_t reductions_end = owner->stages.count;
    if (owner->row_anchor != NO_ROW) {
        group_stage row = {.anchor = owner->row_anchor, .scans = owner->scan.window != 0};
        owner->store_stage = owner->stages.count;
        for (int32_t loop = owner->row_anchor + 1; loop < owner->output_loops; loop++) {
            row.loops[row.loop_count++] = loop;
            owner->loops.items[loop].stage = owner->store_stage;
        }
        owner->stages.items[0].loop_count = owner->row_anchor + 1;
        LIST_PUSH(state->scratch, owner->stages, row);
    }
    for (int32_t stage = 1; stage < reductions_end; stage++) {
        group_stage *each = &owner->stages.items[stage];
        each->parent = each->anchor == NO_LOOP ? 0 : owner->loops.items[each->anchor].stage;
    }
    for (int32_t stage = 0; stage < owner->stages.count; stage++)
        owner->stages.items[stage].schedule.lanes = 1;
}

/* Marks the forms that the kernel will compute; the pool also holds steps on the way to them. */
static bool *find_used_forms(const planner *state, const group *owner)
{
    const index_pool *pool = &owner->pool;
    bool *used = ARENA_NEW(state->scratch, bool, pool->forms.count);
    for (int32_t at = 0; at < owner->requests.count; at++) {
        const request *asked = owner->requests.items[at];
        used[asked->guard] = true;
        if (asked->is_load)
            used[asked->address] = true;
        else if (state->entries.items[asked->entry].node.kind == NODE_INDEX)
            used[asked->index[0]] = true;
    }
    for (int32_t at = 0; at < owner->stores.count; at++)
        used[owner->stores.items[at].address] = true;
    for (int32_t loop = 0; loop < owner->loops.count; loop++)
        if (owner->loops.items[loop].limit != NO_FORM)
            used[owner->loops.items[loop].limit] = true;
    for (form_id form = pool->forms.count - 1; form >= 0; form--) {
        const index_form *each = index_form_at(pool, form);
        for (int32_t at = 0; used[form] && at < each->term_count; at++) {
            const index_atom *atom = &pool->atoms.items[each->terms[at].atom];
            if (atom_is_derived(atom))
                used[atom->operand] = true;
        }
    }
    return used;
}

/* Whether every index takes a step of `outer` as a whole run of `inner`. */
static bool can_merge(const group *owner, const bool *used, int32_t form_count, int32_t outer,
                      int32_t inner)
{
    const group_loop *run = &owner->loops.items[inner];
    int64_t step;
    if (run->limit != NO_FORM ||
        __builtin_mul_overflow(run->extent, owner->loops.items[outer].extent, &step))
        return false;
    for (form_id form = 0; form < form_count; form++)
        if (used[form] && (__builtin_mul_overflow(index_coefficient(&owner->pool, form, inner),
                                                  run->extent, &step) ||
                           step != index_coefficient(&owner->pool, form, outer)))
            return false;
    return true;
}

static void merge_loops(const planner *state, group *owner)
{
    const bool *used = find_used_forms(state, owner);
    const int32_t form_count = owner->pool.forms.count;
    for (int32_t stage = 0; stage < owner->stages.count; stage++) {
        group_stage *home = &owner->stages.items[stage];
        for (int32_t at = home->loop_count - 2; at >= 0; at--) {
            if (!can_merge(owner, used, form_count, home->loops[at], home->loops[at + 1]))
                continue;
            group_loop *outer = &owner->loops.items[home->loops[at]];
            group_loop *inner = &owner->loops.items[home->loops[at + 1]];
            if (outer->limit != NO_FORM)
                inner->limit = index_add(&owner->pool, FORM_ZERO, inner->extent, outer->limit);
            inner->extent *= outer->extent;
            outer->merged = true;
            owner->pool.merged_loops |= UINT64_C(1) << home->loops[at] | UINT64_C(1)
                                                                             << home->loops[at + 1];
            loops_move(owner, home->loops[at], 0);
            home->loop_count--;
        }
    }
}

static int32_t stage_of_loops(const group *owner, uint64_t loops)
{
    return loops ? owner->loops.items[deepest_loop(loops)].stage : 0;
}

static statement statement_for(const entry *array, form_id address)
{
    return (statement){.address = address,
                       .bytes = dtype_bytes(array->node.dtype),
                       .cost = 1,
                       .base_is_aligned = !(array->flags & RECORD_UNALIGNED)};
}

statement loops_statement_of(const loop_nest *nest, request *asked)
{
    const entry *array = entry_at(nest->state, asked->entry);
    statement each = statement_for(array, asked->is_load ? asked->address : NO_FORM);
    each.asked = asked;
    each.access = asked->is_load ? &asked->access : NULL;
    each.base_is_aligned &= !asked->producer;
    each.accumulates = asked->stage != 0;
    each.scans = !asked->is_load && array->node.kind == NODE_SCAN;
    each.stage = each.accumulates ? asked->stage : stage_of_loops(nest->owner, asked->loops);
    if (!asked->is_load)
        each.cost = operation_table[array->node.operation].cost;
    return each;
}

statement loops_statement_of_store(const loop_nest *nest, group_store *store)
{
    statement each = statement_for(entry_at(nest->state, store->entry), store->address);
    each.stage = store->stage;
    each.access = &store->access;
    each.base_is_aligned &= nest->owner->stages.items[store->stage].schedule.level != AT_TILE;
    each.cost = 2;
    each.is_store = true;
    return each;
}

static void list_statements(const planner *state, loop_nest *nest)
{
    const group *owner = nest->owner;
    for (int32_t at = 0; at < owner->requests.count; at++) {
        request *asked = owner->requests.items[at];
        const node_kind kind = entry_at(state, asked->entry)->node.kind;
        if (!asked->is_load && kind != NODE_MAP && kind != NODE_REDUCE && kind != NODE_SCAN)
            continue;
        if (asked->used.share >= INTERIOR_SHARE || asked->stage != 0)
            LIST_PUSH(state->scratch, nest->statements, loops_statement_of(nest, asked));
        else
            LIST_PUSH(state->scratch, nest->rare_statements, loops_statement_of(nest, asked));
    }
    for (int32_t at = 0; at < owner->stores.count; at++) {
        group_store *store = &owner->stores.items[at];
        store->stage = store->stage || store->is_per_row ? store->stage : owner->store_stage;
        LIST_PUSH(state->scratch, nest->statements, loops_statement_of_store(nest, store));
    }
    for (int32_t at = 0; at < owner->tile_stores.count; at++)
        LIST_PUSH(state->scratch, nest->statements,
                  loops_statement_of_store(nest, owner->tile_stores.items[at]));
}

loop_nest loops_prepare(const planner *state, group *owner)
{
    loop_nest nest = {.state = state,
                      .device = &owner->device,
                      .owner = owner,
                      .scatters = owner->update != NO_ENTRY &&
                                  state->entries.items[owner->update].node.kind == NODE_SCATTER};
    owner->device = state->device;
    link_stages(state, owner);
    if (group_is_tiled(owner))
        tile_lay_out(&nest);
    else
        merge_loops(state, owner);
    list_statements(state, &nest);
    for (int32_t at = 0; at < nest.statements.count; at++) {
        const double trips = loops_trips(owner, nest.statements.items[at].stage);
        owner->work += trips * nest.statements.items[at].cost;
        if (trips > owner->iterations)
            owner->iterations = trips;
    }
    owner->threads = (thread_schedule){.sharing = 1, .stride = 1};
    owner->is_specialised = owner->iterations >= LARGE_ITERATIONS;
    return nest;
}

double loops_length(const group *owner, int32_t stage)
{
    const group_stage *home = &owner->stages.items[stage];
    double length = 1;
    for (int32_t at = 0; at < home->loop_count; at++)
        length *= (double)owner->loops.items[home->loops[at]].extent;
    return length;
}

double loops_trips(const group *owner, int32_t stage)
{
    if (owner->stages.items[stage].schedule.level == AT_TILE)
        return loops_length(owner, stage);
    double trips = loops_length(owner, 0);
    for (; stage != 0; stage = owner->stages.items[stage].parent)
        trips *= loops_length(owner, stage);
    return trips;
}

bool loops_stage_within(const group *owner, int32_t stage, int32_t ancestor)
{
    while (stage != ancestor && stage != 0)
        stage = owner->stages.items[stage].parent;
    return stage == ancestor;
}

bool loops_can_vectorise(const group *owner, int32_t loop)
{
    for (int32_t other = 0; other < owner->loops.count; other++) {
        const form_id limit = owner->loops.items[other].limit;
        if (limit != NO_FORM && ((index_form_at(&owner->pool, limit)->range.loops >> loop) & 1))
            return false;
    }
    return true;
}

int32_t loops_vector_loop(const group *owner, uint64_t loops)
{
    for (int32_t stage = 0; stage < owner->stages.count; stage++) {
        const group_stage *home = &owner->stages.items[stage];
        if (home->schedule.lanes > 1 && ((loops >> home->loops[home->loop_count - 1]) & 1))
            return home->loops[home->loop_count - 1];
    }
    return NO_LOOP;
}

double loops_parallel_steps(const group *owner, bool on_gpu)
{
    const group_stage *parallel = &owner->stages.items[0];
    double steps = 1;
    for (int32_t at = 0; at < parallel->loop_count; at++) {
        const group_loop *each = &owner->loops.items[parallel->loops[at]];
        const int64_t lanes = at == parallel->loop_count - 1 ? parallel->schedule.lanes : 1;
        const int64_t unit = each->schedule.tile ? each->schedule.tile : lanes;
        steps *= (double)(divide_up(each->extent, unit) * (on_gpu ? unit / lanes : 1));
    }
    return steps;
}

bool loops_is_multiple(const group *owner, form_id form, int32_t loop, int64_t unit)
{
    const index_form *each = index_form_at(&owner->pool, form);
    bool multiple = each->constant % unit == 0;
    for (int32_t at = 0; at < each->term_count; at++) {
        const index_atom *atom = &owner->pool.atoms.items[each->terms[at].atom];
        if (atom->kind != ATOM_LOOP ||
            (atom->operand != loop && !owner->loops.items[atom->operand].merged))
            multiple &= each->terms[at].coefficient % unit == 0;
    }
    return multiple;
}

bool loops_is_aligned(const group *owner, int32_t stage, const statement *access)
{
    const group_stage *home = &owner->stages.items[stage];
    const int32_t loop = home->loops[home->loop_count - 1], per_boundary = 16 / access->bytes;
    return access->base_is_aligned && home->schedule.layout != LANES_INTERLEAVED &&
           index_slope(&owner->pool, access->address, loop) == SLOPE_UNIT &&
           loops_is_multiple(owner, access->address, loop,
                             home->schedule.lanes < per_boundary ? home->schedule.lanes
                                                                 : per_boundary);
}

void loops_move(group *owner, int32_t loop, int32_t from_end)
{
    group_stage *home = &owner->stages.items[owner->loops.items[loop].stage];
    for (int32_t at = 0; at < home->loop_count - 1 - from_end; at++) {
        if (home->loops[at] != loop)
            continue;
        home->loops[at] = home->loops[at + 1];
        home->loops[at + 1] = loop;
    }
}

int32_t loops_crosswise(const loop_nest *nest, int32_t vector_loop)
{
    const group *owner = nest->owner;
    const group_stage *parallel = &owner->stages.items[0];
    for (int32_t at = nest->statements.count - 1; at >= 0; at--) {
        const form_id address = nest->statements.items[at].address;
        if (address == NO_FORM ||
            index_slope(&owner->pool, address, vector_loop) != SLOPE_SCATTERED)
            continue;
        for (int32_t other = 0; other < parallel->loop_count; other++) {
            const slope along = index_slope(&owner->pool, address, parallel->loops[other]);
            if (along == SLOPE_UNIT || along == SLOPE_MOSTLY_UNIT)
                return parallel->loops[other];
        }
    }
    return NO_LOOP;
}

int loops_reads_transposed(const group *owner, form_id address)
{
    const group_stage *parallel = &owner->stages.items[0];
    const int32_t *last = &parallel->loops[parallel->loop_count - 1];
    const index_range range = index_form_at(&owner->pool, address)->range;
    if (range.indirect || stage_of_loops(owner, range.loops) != 0 ||
        index_slope(&owner->pool, address, last[0]) != SLOPE_SCATTERED)
        return 0;
    const int64_t stride = index_stride(&owner->pool, address, last[-1]);
    return stride == 1 || stride == -1 ? (int)stride : 0;
}
