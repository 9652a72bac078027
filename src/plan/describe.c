/* From a scheduled group to a kernel description. This is where numbers become parameters, except
 * for the small ones that describe_index.c chooses to compile in. Recursion is bounded by
 * a group's size. */
#include "src/plan/describer.h"

#include <string.h>

static uint64_t buffer_parameter(describer *out, parameter_kind kind, int32_t position)
{
    for (int32_t at = 0; at < out->parameters.count; at++)
        if (out->parameters.items[at].kind == kind && out->bindings.items[at] == position)
            return (uint64_t)at;
    return describer_add_parameter(out, kind, entry_at(out->state, position)->node.dtype, position);
}

/* Until pack knows how many parameters there are. */
static uint64_t local_buffer(int32_t local)
{
    return (uint64_t)STEP_MAX_PARAMETERS * STEP_MAX_PARAMETERS + (uint64_t)local;
}

static bool has_interior(const describer *out, int32_t stage)
{
    return out->owner->stages.items[stage].edge != FORM_ZERO;
}

static int32_t describe_producer(describer *out, group_store *store);

/* A stage at AT_TILE follows the one above it, whose inputs it may overwrite. */
static int32_t describe_earlier_stage(describer *out, int32_t stage)
{
    for (int32_t at = 0; at < out->owner->tile_stores.count; at++)
        if (out->owner->tile_stores.items[at]->stage == stage + 1)
            return describe_producer(out, out->owner->tile_stores.items[at]);
    return NO_VALUE;
}

static int32_t describe_store(describer *out, const group_store *store, uint64_t number,
                              bool is_local)
{
    const int32_t earlier = describe_earlier_stage(out, store->stage);
    const int32_t stored = describe_request(out, store->value);
    kernel_value value = value_make(VALUE_STORE, out->values.items[stored].type, number,
                                    describe_form(out, store->address, is_local), stored);
    value.stage = (uint8_t)store->stage;
    value.access = store->access;
    value.operands[OPERAND_AFTER] = earlier;
    const int32_t general = describer_add(out, value);
    if (store->interior && has_interior(out, store->stage)) {
        const int32_t interior = describe_store(out, store->interior, number, is_local);
        out->values.items[interior].operands[OPERAND_GENERAL] = general;
    }
    return general;
}

static int32_t describe_producer(describer *out, group_store *store)
{
    if (store->described)
        return store->described - 1;
    const uint64_t number = local_buffer(store->local);
    const int32_t result = store->address == NO_FORM ? describe_request(out, store->value)
                                                     : describe_store(out, store, number, true);
    out->values.items[result].detail = number;
    store->described = result + 1;
    return result;
}

static int32_t describe_load(describer *out, const request *asked, wf_dtype dtype)
{
    const int32_t producer = asked->producer ? describe_producer(out, asked->producer) : NO_VALUE;
    const uint64_t number = asked->producer ? local_buffer(asked->producer->local)
                                            : buffer_parameter(out, PARAMETER_INPUT, asked->entry);
    kernel_value value =
        value_make(VALUE_LOAD, dtype, number, describe_address(out, asked), NO_VALUE);
    if (asked->prefetch)
        value.operands[1] = describe_number(out, PARAMETER_AHEAD, asked->prefetch, false);
    value.operands[OPERAND_AFTER] = producer;
    value.access = asked->access;
    return describer_add(out, value);
}

/* A view has one operand, and an unrolled reduction one for each element. */
static int32_t describe_folded(describer *out, const request *asked, const record *described)
{
    int32_t result = describe_request(out, asked->operands[0]);
    /* A sum starts from +0, even if its terms are all -0. */
    if (described->kind == NODE_REDUCE && described->operation == OP_ADD &&
        dtype_is_float(described->dtype))
        result = describer_add_operation(
            out, OP_ADD, described->dtype,
            describer_add(out, value_make(VALUE_CONSTANT, described->dtype, 0, NO_VALUE, NO_VALUE)),
            result);
    for (int32_t at = 1; at < asked->operand_count; at++)
        result = describer_add_operation(out, described->operation, described->dtype, result,
                                         describe_request(out, asked->operands[at]));
    return result;
}

static int32_t describe_guarded(describer *out, const request *asked, wf_dtype dtype)
{
    const int32_t guard = describe_form(out, asked->guard, false);
    const int32_t is_inside = describer_add_operation(
        out, OP_EQUAL, WF_BOOL, guard, describe_number(out, PARAMETER_OFFSET, 0, true));
    kernel_value value =
        value_make(VALUE_OPERATION, dtype, 0, is_inside, describe_request(out, asked->operands[0]));
    value.operation = OP_WHERE;
    value.operands[2] = describe_request(out, asked->operands[1]);
    return describer_add(out, value);
}

static int32_t describe_computed(describer *out, const request *asked, const record *described)
{
    kernel_value value = value_make(asked->stage ? VALUE_REDUCE : VALUE_OPERATION, described->dtype,
                                    0, NO_VALUE, NO_VALUE);
    value.operation = described->operation;
    value.stage = (uint8_t)asked->stage;
    for (int32_t at = 0; at < asked->operand_count; at++)
        value.operands[at] = describe_request(out, asked->operands[at]);
    const int32_t general = describer_add(out, value);
    if (asked->interior_term && has_interior(out, asked->stage)) {
        value.operands[0] = describe_request(out, asked->interior_term);
        value.operands[OPERAND_GENERAL] = general;
        describer_add(out, value);
    }
    return general;
}

static int32_t describe_scan(describer *out, const request *asked, const entry *scan)
{
    kernel_value value = value_make(VALUE_SCAN, scan->node.dtype, scan->is_exclusive,
                                    describe_request(out, asked->operands[0]), NO_VALUE);
    value.operation = scan->node.operation;
    value.stage = (uint8_t)(out->owner->scan.window
                                ? out->owner->store_stage
                                : out->owner->loops.items[deepest_loop(asked->loops)].stage);
    const int32_t in_window = describer_add(out, value);
    return asked->operand_count == 1
               ? in_window
               : describer_add_operation(out, value.operation, value.type,
                                         describe_request(out, asked->operands[1]), in_window);
}

static int32_t describe_source(describer *out, const request *asked, const entry *each)
{
    const int type = each->node.dtype;
    if (each->node.kind == NODE_INDEX)
        return describer_add_operation(out, OP_CAST, type,
                                       describe_form(out, asked->index[0], false), NO_VALUE);
    const bool is_constant = each->node.kind == NODE_CONSTANT;
    const uint64_t detail =
        is_constant ? (uint64_t)each->attributes[0]
                    : describer_add_parameter(out, PARAMETER_SCALAR, type, asked->entry);
    return describer_add(out, value_make(is_constant ? VALUE_CONSTANT : VALUE_PARAMETER, type,
                                         detail, NO_VALUE, NO_VALUE));
}

static int32_t describe_part(describer *out, const request *asked, wf_dtype dtype)
{
    if (asked->part == PART_TRIP)
        return describer_add_operation(out, OP_CAST, dtype,
                                       describe_form(out, asked->address, false), NO_VALUE);
    const int32_t first = describe_request(out, asked->operands[0]);
    if (asked->part == PART_SAME)
        return first;
    kernel_value value =
        asked->part == PART_CARRY
            ? value_make(VALUE_CARRY, dtype, !asked->is_uniform, first, NO_VALUE)
        : asked->part == PART_NEXT
            ? value_make(VALUE_NEXT, dtype, 0, first, describe_request(out, asked->operands[1]))
            : value_make(VALUE_WHILE, dtype, buffer_parameter(out, PARAMETER_OUTPUT, asked->entry),
                         first, NO_VALUE);
    value.stage = 1;
    return describer_add(out, value);
}

int32_t describe_request(describer *out, request *asked)
{
    if (asked->value != NO_VALUE)
        return asked->value;
    const entry *each = entry_at(out->state, asked->entry);
    if (asked->part != PART_NONE)
        asked->value = describe_part(out, asked, each->node.dtype);
    else if (asked->is_load)
        asked->value = describe_load(out, asked, each->node.dtype);
    else if (node_kind_is_source(each->node.kind))
        asked->value = describe_source(out, asked, each);
    else if (asked->guard != FORM_ZERO)
        asked->value = describe_guarded(out, asked, each->node.dtype);
    else if (each->node.kind == NODE_SCAN)
        asked->value = describe_scan(out, asked, each);
    else if (each->node.kind == NODE_MAP || asked->stage != 0)
        asked->value = describe_computed(out, asked, &each->node);
    else
        asked->value = describe_folded(out, asked, &each->node);
    return asked->value;
}

static void mark_aliased(describer *out, uint64_t output, int32_t reused)
{
    for (int32_t at = 0; at < out->parameters.count; at++)
        if (out->parameters.items[at].kind == PARAMETER_INPUT && out->bindings.items[at] == reused)
            out->parameters.items[at].may_alias = out->parameters.items[output].may_alias = true;
}

static void describe_output(describer *out, const group_store *store)
{
    const entry *array = entry_at(out->state, store->entry);
    const uint64_t parameter = buffer_parameter(out, PARAMETER_OUTPUT, store->entry);
    const int32_t value = describe_store(out, store, parameter, false);
    if (array->node.kind == NODE_SCATTER) {
        out->values.items[value].kind = VALUE_SCATTER;
        out->values.items[value].operation = array->node.operation;
    }
    /* Only a GPU's source promises that buffers are apart. */
    if (out->state->device.model != MODEL_VECTOR_CPU && store->reuses != NO_ENTRY)
        mark_aliased(out, parameter, store->reuses);
}

/* Numbers loops so that each comes after those that enclose it. */
static int32_t number_loops(describer *out, kernel *header, int32_t stage, int32_t next)
{
    const group *owner = out->owner;
    const group_stage *home = &owner->stages.items[stage];
    header->stages[stage] = (kernel_stage){.parent = (uint8_t)home->parent,
                                           .first_loop = (uint8_t)next,
                                           .loop_count = (uint8_t)home->loop_count,
                                           .schedule = home->schedule};
    for (int32_t at = 0; at < home->loop_count; at++)
        out->loop_numbers[home->loops[at]] = next++;
    for (int32_t child = 1; child < owner->stages.count; child++)
        if (owner->stages.items[child].parent == stage)
            next = number_loops(out, header, child, next);
    return next;
}

static kernel_loop describe_loop(describer *out, const group_loop *each)
{
    const loop_schedule *schedule = &each->schedule;
    if (out->owner->stages.items[each->stage].schedule.level == AT_TILE)
        return (kernel_loop){describe_number(out, PARAMETER_EXTENT, each->halo, true), NO_VALUE,
                             out->loop_numbers[each->follows]};
    kernel_loop described = {
        describe_number(out, PARAMETER_EXTENT, each->extent, schedule->has_constant_extent),
        NO_VALUE, NO_LOOP};
    if (each->limit != NO_FORM)
        described.extent = describer_add_operation(out, OP_MINIMUM, TYPE_INDEX, described.extent,
                                                   describe_form(out, each->limit, false));
    if (schedule->tile)
        described.tile =
            describe_number(out, PARAMETER_TILE, schedule->tile, schedule->has_constant_tile);
    return described;
}

/* Half of the range is left for lanes and threads that run past the end. */
static int32_t index_bits(const describer *out)
{
    const group *owner = out->owner;
    const double limit = 1 << 30;
    bool narrow = (double)owner->pool.magnitude < limit &&
                  (double)owner->tasks * owner->device.block_size < limit;
    for (int32_t stage = 0; stage < owner->stages.count; stage++)
        narrow &= loops_length(owner, stage) < limit;
    /* A CPU widens each narrow index to use it, which shows in a loop's updates of cached arrays.
     * They are worth that only in vectors. */
    bool has_vectors = owner->device.model != MODEL_VECTOR_CPU || !out->state->is_looped ||
                       owner->update == NO_ENTRY ||
                       entry_at(out->state, owner->update)->node.kind != NODE_UPDATE;
    for (int32_t at = 0; at < owner->requests.count; at++) {
        const request *asked = owner->requests.items[at];
        has_vectors |=
            asked->guard != FORM_ZERO ||
            (asked->is_load && (asked->access.method != ACCESS_RUN || asked->access.hints));
    }
    narrow &= has_vectors;
    return narrow ? 32 : 64;
}

static const kernel *pack(const describer *out, kernel *header, const kernel_loop *loops)
{
    for (kernel_value *each = out->values.items; each < out->values.items + out->values.count;
         each++)
        if (each->kind >= VALUE_LOAD && each->detail >= local_buffer(0))
            each->detail += (uint64_t)out->parameters.count - local_buffer(0);
    header->value_count = out->values.count;
    header->local_count = out->owner->locals.count;
    header->parameter_count = out->parameters.count;
    const struct {
        const void *items;
        size_t bytes;
    } parts[] = {
        {header, sizeof *header},
        {out->values.items, (size_t)header->value_count * sizeof(kernel_value)},
        {loops, (size_t)header->loop_count * sizeof(kernel_loop)},
        {out->owner->locals.items, (size_t)header->local_count * sizeof(kernel_local)},
        {out->parameters.items, (size_t)header->parameter_count * sizeof(kernel_parameter)}};
    enum { PARTS = sizeof parts / sizeof *parts };
    for (int part = 0; part < PARTS; part++)
        header->bytes += (uint32_t)parts[part].bytes;
    char *block = ARENA_NEW(out->state->scratch, char, header->bytes), *next = block;
    for (int part = 0; part < PARTS; part++)
        if (parts[part].items)
            next = mempcpy(next, parts[part].items, parts[part].bytes);
    return (const kernel *)block;
}

static bool fits_device(const kernel *description)
{
    size_t bytes = 0;
    for (int32_t at = 0; at < description->parameter_count; at++) {
        const size_t size = kernel_parameter_bytes(description, at);
        bytes = (bytes + size - 1) / size * size + size;
    }
    return description->parameter_count <= STEP_MAX_PARAMETERS &&
           bytes <= (size_t)description->device.argument_bytes;
}

bool describe_group(const planner *state, group *owner)
{
    describer out = describer_begin(state, owner);
    kernel header = {.stage_count = owner->stages.count,
                     .index_bits = index_bits(&out),
                     .threads = owner->threads,
                     .device = owner->device};
    header.loop_count = number_loops(&out, &header, 0, 0);

    for (int32_t at = 0; at < owner->loop_results.count; at++)
        describe_request(&out, owner->loop_results.items[at]);
    /* Stores were found from the last backwards. */
    for (int32_t at = owner->stores.count - 1; at >= 0; at--)
        describe_request(&out, owner->stores.items[at].value);
    for (int32_t at = owner->stores.count - 1; at >= 0; at--)
        describe_output(&out, &owner->stores.items[at]);
    kernel_loop loops[KERNEL_MAX_LOOPS] = {{0}};
    for (int32_t loop = 0; loop < owner->loops.count; loop++)
        if (!owner->loops.items[loop].merged)
            loops[out.loop_numbers[loop]] = describe_loop(&out, &owner->loops.items[loop]);
    for (int32_t stage = 0; stage < owner->stages.count; stage++)
        header.stages[stage].edge =
            has_interior(&out, stage) ? describe_form(&out, owner->stages.items[stage].edge, false)
                                      : NO_VALUE;

    owner->description = pack(&out, &header, loops);
    owner->bindings = out.bindings.items;
    return fits_device(owner->description);
}
