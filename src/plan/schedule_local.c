/* Scheduling a value into a local buffer: a stage stores it, and its users load it. */
#include "src/plan/schedule.h"

enum {
    /* Before each row of a transposed tile, for the blocks that are moved back from a far edge. It
     * also puts the rows in different sets of the cache. */
    TILE_MARGIN = 16
};

static int32_t add_local(const loop_nest *nest, wf_dtype dtype, int64_t length)
{
    return LIST_PUSH(nest->state->scratch, nest->owner->locals,
                     (kernel_local){dtype, (int32_t)length});
}

static wf_dtype dtype_of(const loop_nest *nest, const request *asked)
{
    return nest->state->entries.items[asked->entry].node.dtype;
}

/* Turns a request into a load of what `store` writes. */
static void load_from_local(const loop_nest *nest, request *asked, group_store store,
                            form_id address)
{
    const access_schedule contiguous = {.method = ACCESS_RUN, .stride = 1};
    store.access = asked->access = contiguous;
    asked->producer = ARENA_NEW(nest->state->scratch, group_store, 1);
    *asked->producer = store;
    asked->is_load = true;
    asked->address = address;
    asked->prefetch = 0;
}

bool schedule_accumulate_rows(const loop_nest *nest)
{
    group *owner = nest->owner;
    int bytes = 0;
    for (int32_t at = 0; at < nest->statements.count; at++) {
        if (nest->statements.items[at].scans)
            return false;
        if (nest->statements.items[at].accumulates)
            bytes += nest->statements.items[at].bytes > 4 ? 16 : 8;
    }
    if (bytes == 0 || owner->stages.items[0].schedule.lanes == 1 || owner->store_stage != 0 ||
        bytes * LONGEST_TILE_ROW > LOCAL_BYTES)
        return false;
    /* All or none, since one that stayed inside would run again at each step of the others. */
    for (int32_t stage = 1; stage < owner->stages.count; stage++)
        if (owner->stages.items[stage].parent == 0)
            owner->stages.items[stage].schedule.level = AT_TILE_ROW;
    const group_stage *parallel = &owner->stages.items[0];
    const form_id offset = index_tile_offset(
        &owner->pool, parallel->loops[parallel->loop_count - 1], LONGEST_TILE_ROW);
    for (int32_t at = 0; at < owner->requests.count; at++) {
        request *asked = owner->requests.items[at];
        if (asked->stage == 0 || owner->stages.items[asked->stage].parent != 0)
            continue;
        request *reduction = ARENA_NEW(nest->state->scratch, request, 1);
        *reduction = *asked;
        const int32_t local = add_local(nest, dtype_of(nest, asked), LONGEST_TILE_ROW);
        const record *described = &nest->state->entries.items[asked->entry].node;
        if (reduction_finds_position(described->operation) ||
            (described->operation == OP_ADD && dtype_is_float(described->dtype) &&
             schedule_sums_in_blocks(owner, asked->stage)))
            add_local(nest, dtype_of(nest, asked->operands[0]), LONGEST_TILE_ROW);
        load_from_local(
            nest, asked,
            (group_store){
                .value = reduction, .address = NO_FORM, .stage = asked->stage, .local = local},
            offset);
    }
    return true;
}

bool schedule_is_transposed(const request *load)
{
    return load->producer && load->producer->value->is_load && !load->producer->value->producer &&
           load->owner->stages.items[load->producer->stage].schedule.level == AT_TILE_TRANSPOSED;
}

static void transpose_load(const loop_nest *nest, statement *each, int32_t stage)
{
    group *owner = nest->owner;
    index_pool *pool = &owner->pool;
    const group_stage *parallel = &owner->stages.items[0];
    const int32_t *last = &parallel->loops[parallel->loop_count - 1];
    const int64_t height = owner->loops.items[last[-1]].schedule.tile;
    const int64_t width = owner->loops.items[last[0]].schedule.tile, pitch = width + TILE_MARGIN;
    const int64_t margin = smaller(nest->device->vector_bytes / each->bytes, height) * pitch;
    const form_id row = index_add(pool, index_constant(pool, margin), pitch,
                                  index_tile_offset(pool, last[-1], height));
    const form_id address = index_add(pool, row, 1, index_tile_offset(pool, last[0], width));

    request *source = ARENA_NEW(nest->state->scratch, request, 1);
    *source = *each->asked;
    source->access = (access_schedule){
        .method = ACCESS_RUN, .stride = (int8_t)loops_reads_transposed(owner, each->address)};
    const int32_t local = add_local(nest, dtype_of(nest, source), margin + height * pitch);
    load_from_local(
        nest, each->asked,
        (group_store){.value = source, .address = address, .stage = stage, .local = local},
        address);
    each->access = NULL;
}

static bool is_read_transposed(const loop_nest *nest, const statement *each)
{
    return each->access && !each->is_store && loops_reads_transposed(nest->owner, each->address);
}

bool schedule_transpose_tiles(const loop_nest *nest, int32_t height)
{
    group *owner = nest->owner;
    const group_stage *parallel = &owner->stages.items[0];
    if (parallel->loop_count < 2 || parallel->schedule.lanes == 1 || nest->scatters ||
        owner->locals.count > 0 || owner->stages.count == KERNEL_MAX_STAGES)
        return false;
    group_loop *across = &owner->loops.items[parallel->loops[parallel->loop_count - 2]];
    group_loop *along = loops_innermost(owner, 0);
    int64_t bytes = 0;
    for (int32_t at = 0; at < nest->statements.count; at++)
        bytes += is_read_transposed(nest, &nest->statements.items[at])
                     ? nest->statements.items[at].bytes
                     : 0;
    const int64_t width = bytes == 0 ? 0 : LOCAL_BYTES / (height * bytes) / MOST_LANES * MOST_LANES;
    if (width == 0 || height < TRANSPOSED_BLOCK_BYTES || across->extent < height ||
        along->extent < TRANSPOSED_BLOCK_BYTES)
        return false;
    across->schedule = (loop_schedule){.tile = height, .has_constant_tile = true};
    along->schedule = (loop_schedule){.tile = width, .has_constant_tile = true};
    const int32_t stage = LIST_PUSH(
        nest->state->scratch, owner->stages,
        (group_stage){.anchor = NO_LOOP, .schedule = {.level = AT_TILE_TRANSPOSED, .lanes = 1}});
    for (int32_t at = 0; at < nest->statements.count; at++)
        if (is_read_transposed(nest, &nest->statements.items[at]))
            transpose_load(nest, &nest->statements.items[at], stage);
    return true;
}

/* The one loop of a vectorised stage that runs once for each row, and is short enough to keep. */
static const group_loop *row_loop(const group *owner, int32_t stage)
{
    const group_stage *home = &owner->stages.items[stage];
    if (stage == 0 || home->parent != 0 || home->loop_count != 1 || home->schedule.lanes == 1)
        return NULL;
    const group_loop *only = loops_innermost(owner, stage);
    return only->extent <= LONGEST_KEPT_ROW && only->limit == NO_FORM ? only : NULL;
}

/* Whether `other` is the same element as `asked`, with another stage's loop in place of `own`. */
static bool is_same_along_row(const request *asked, const group_loop *own, const request *other)
{
    const group *owner = asked->owner;
    if (other->entry != asked->entry || other->loops == 0)
        return false;
    const int32_t stage = owner->loops.items[deepest_loop(other->loops)].stage;
    const group_loop *theirs = stage == owner->store_stage ? NULL : row_loop(owner, stage);
    bool same = theirs && theirs->extent == own->extent, moves = false;
    for (int axis = 0; same && axis < WF_MAX_RANK; axis++) {
        moves |= asked->index[axis] == own->variable;
        same = asked->index[axis] == own->variable ? other->index[axis] == theirs->variable
                                                   : other->index[axis] == asked->index[axis];
    }
    return same && moves;
}

bool schedule_keep_row(const loop_nest *nest, request *asked)
{
    group *owner = nest->owner;
    const group_loop *own = row_loop(owner, owner->store_stage);
    if (!own || asked->is_load || nest->state->entries.items[asked->entry].node.kind != NODE_MAP)
        return false;
    for (int32_t at = 0; at < owner->requests.count; at++) {
        request *other = owner->requests.items[at];
        if (!is_same_along_row(asked, own, other))
            continue;
        const int32_t stage = owner->loops.items[deepest_loop(other->loops)].stage;
        const group_store store = {.value = other,
                                   .address = row_loop(owner, stage)->variable,
                                   .stage = stage,
                                   .local =
                                       add_local(nest, dtype_of(nest, asked), LONGEST_KEPT_ROW)};
        load_from_local(nest, asked, store, own->variable);
        return true;
    }
    return false;
}
