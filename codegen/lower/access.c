#include "codegen/lower/access.h"

#include "codegen/names.h"

#include <stdlib.h>

ir_value access_add(lowering *state, const kernel_value *access, int lanes, ir_value address,
                    ir_value live, ir_value stored)
{
    arena *scratch = state->code->scratch;
    const char *buffer = name_parameter(scratch, state->description, (int32_t)access->detail);
    const bool whole = lanes > 1 && live == NO_VALUE && ir_at(state->code, address)->lanes == 1;
    return ir_add(state->code, (ir_instruction){.opcode = stored == NO_VALUE ? IR_LOAD : IR_STORE,
                                                .type = (uint8_t)ir_memory_type(access->type),
                                                .lanes = (uint8_t)lanes,
                                                .hints = whole ? access->access.hints : 0,
                                                .operands = {address, live, stored},
                                                .detail = access->detail,
                                                .name = arena_print(
                                                    scratch, "%s_%s",
                                                    stored == NO_VALUE ? "from" : "to", buffer)});
}

/* A GPU has no masked form of a whole access. */
static bool is_contiguous(const lowering *state, const kernel_value *access)
{
    return access->access.method == ACCESS_RUN && access->access.stride == 1 &&
           !(access->access.hints & ACCESS_BOUNDED) &&
           (!lowering_is_for_gpu(state) || state->here.live == NO_VALUE);
}

static ir_value both(ir *code, ir_value first, ir_value second)
{
    if (first == NO_VALUE || second == NO_VALUE)
        return first == NO_VALUE ? second : first;
    return ir_binary(code, OP_BITWISE_AND, first, second);
}

/* The lowest and the highest that a boundary's operand is across the lanes, from `first`. */
static range span_of(lowering *state, const kernel_value *boundary, ir_value first)
{
    const int stride = (int)(int64_t)boundary->detail;
    const ir_value last =
        ir_with_number(state->code, OP_ADD, first, stride * (state->here.lanes - 1));
    return stride > 0 ? (range){first, last} : (range){last, first};
}

static ir_value misses_boundary(lowering *state, int32_t value)
{
    ir *code = state->code;
    const kernel_value *index = lowering_value(state, value);
    const ir_value operand = state->here.values[index->operands[0]];
    const ir_value bound = state->here.values[index->operands[1]];
    const range span = span_of(state, index,
                               index->kind == VALUE_WRAP    ? state->here.values[value]
                               : index->kind == VALUE_CLAMP ? operand
                                                            : ir_modulo(code, operand, bound));
    const ir_value from_start = ir_with_number(code, OP_GREATER_EQUAL, span.begin, 0);
    return both(
        code, from_start,
        ir_binary(code, index->kind == VALUE_CLAMP ? OP_LESS_EQUAL : OP_LESS, span.end, bound));
}

/* Also counts the boundaries that differ from lane to lane. */
static ir_value misses_all_boundaries(lowering *state, int32_t address, int *count)
{
    bool *involved = ARENA_NEW(state->code->scratch, bool, address + 1);
    ir_value clear = NO_VALUE;
    involved[address] = true;
    for (int32_t value = address; value >= 0; value--) {
        const kernel_value *each = lowering_value(state, value);
        if (!involved[value] || !state->facts[value].varies || each->operands[0] == NO_VALUE)
            continue;
        involved[each->operands[0]] = involved[each->operands[1]] = true;
        *count += value_has_boundary(each);
        if (value_has_boundary(each) && each->detail != 0)
            clear = both(state->code, clear, misses_boundary(state, value));
    }
    return clear;
}

/* For an address with one boundary: whether a clamp holds every lane at the same element. NO_VALUE
 * if the address is not that simple. */
static ir_value is_clamped_flat(lowering *state, int32_t address)
{
    const kernel_value *index = lowering_value(state, address);
    while (index->kind == VALUE_OPERATION) {
        const bool first_varies = state->facts[index->operands[0]].varies;
        if (first_varies && state->facts[index->operands[1]].varies)
            return NO_VALUE;
        index = lowering_value(state, index->operands[first_varies ? 0 : 1]);
    }
    if (index->kind != VALUE_CLAMP)
        return NO_VALUE;
    const range span = span_of(state, index, state->here.values[index->operands[0]]);
    const ir_value before = ir_with_number(state->code, OP_LESS_EQUAL, span.end, 0);
    return ir_binary(state->code, OP_BITWISE_OR, before,
                     ir_binary(state->code, OP_GREATER_EQUAL, span.begin,
                               state->here.values[index->operands[1]]));
}

void access_prefetch(lowering *state, const kernel_value *load, int lanes, ir_value address)
{
    if (load->operands[1] == NO_VALUE)
        return;
    ir *code = state->code;
    const ir_value ahead = ir_binary(code, OP_ADD, address, scope_index(state, load->operands[1]));
    for (int lane = 0; lane < lanes; lane += dtype_count_in(load->type, CACHE_LINE))
        ir_at(code, access_add(state, load, 1, ir_with_number(code, OP_ADD, ahead, lane), NO_VALUE,
                               NO_VALUE))
            ->opcode = IR_PREFETCH;
}

static ir_value load_strided(lowering *state, const kernel_value *load, ir_value lowest, int stride)
{
    ir *code = state->code;
    const int lanes = state->here.lanes, half = run_half_length(lanes, stride);
    const ir_value rest = ir_with_number(code, OP_ADD, lowest, (lanes - 1) * stride + 1 - half);
    const ir_value low = access_add(state, load, half, lowest, NO_VALUE, NO_VALUE);
    const ir_value high = access_add(state, load, half, rest, NO_VALUE, NO_VALUE);
    return ir_add(code, (ir_instruction){.opcode = IR_PICK,
                                         .type = (uint8_t)ir_type(code, low),
                                         .lanes = (uint8_t)lanes,
                                         .operands = {low, high, NO_VALUE},
                                         .detail = (uint64_t)stride});
}

static ir_value load_run(lowering *state, const kernel_value *load, int step)
{
    ir *code = state->code;
    const ir_value first = state->here.values[load->operands[0]];
    const int lanes = state->here.lanes, stride = abs(step);
    if (step == 0)
        return access_add(state, load, 1, first, NO_VALUE, NO_VALUE);
    if (state->here.live != NO_VALUE)
        return access_add(state, load, lanes, first, state->here.live, NO_VALUE);
    const ir_value lowest =
        step > 0 ? first : ir_with_number(code, OP_SUBTRACT, first, (lanes - 1) * stride);
    access_prefetch(state, load, lanes * stride, lowest);
    const ir_value rising = stride == 1 ? access_add(state, load, lanes, lowest, NO_VALUE, NO_VALUE)
                                        : load_strided(state, load, lowest, stride);
    return step > 0 ? rising : ir_simple(code, IR_REVERSE, ir_type(code, rising), rising, NO_VALUE);
}

static ir_value gather(lowering *state, const kernel_value *load)
{
    return access_add(state, load, state->here.lanes, scope_all_lanes(state, load->operands[0]),
                      NO_VALUE, NO_VALUE);
}

/* Only the vectors that straddle a boundary are gathered. */
static ir_value load_between_boundaries(lowering *state, const kernel_value *load)
{
    ir *code = state->code;
    const int32_t address = load->operands[0];
    int boundaries = 0;
    const ir_value clear = misses_all_boundaries(state, address, &boundaries);
    if (clear == NO_VALUE)
        return load_run(state, load, load->access.stride);
    const ir_value result = ir_variable(code, "loaded", state->here.lanes,
                                        ir_bits(code, ir_memory_type(load->type), 0));
    ir_if(code, clear);
    ir_set(code, result, load_run(state, load, load->access.stride));
    ir_else(code);
    const ir_value flat = boundaries == 1 ? is_clamped_flat(state, address) : NO_VALUE;
    if (flat != NO_VALUE) {
        ir_if(code, flat);
        ir_set(code, result, load_run(state, load, 0));
        ir_else(code);
    }
    ir_set(code, result, gather(state, load));
    if (flat != NO_VALUE)
        ir_end(code);
    ir_end(code);
    return ir_get(code, result);
}

/* Merges `by` with any constant that ends the address, so that equal addresses are one value. */
static ir_value shift_address(ir *code, ir_value address, int64_t by)
{
    const ir_instruction last = *ir_at(code, address);
    if (last.opcode == IR_OPERATION &&
        (last.operation == OP_ADD || last.operation == OP_SUBTRACT) &&
        ir_at(code, last.operands[1])->opcode == IR_CONSTANT) {
        by += (last.operation == OP_ADD ? 1 : -1) * (int64_t)ir_at(code, last.operands[1])->detail;
        address = last.operands[0];
    }
    return ir_binary(code, by < 0 ? OP_SUBTRACT : OP_ADD, address, ir_index(code, llabs(by)));
}

/* Uses an earlier load of the same vector, if no store or branch lies between them. */
static ir_value load_once(lowering *state, const kernel_value *load, int lanes, ir_value address)
{
    const ir *code = state->code;
    for (ir_value at = code->code.count - 1; at >= 0 && ir_at(code, at)->opcode < IR_STORE; at--) {
        const ir_instruction *known = ir_at(code, at);
        if (known->opcode == IR_LOAD && known->detail == load->detail && known->lanes == lanes &&
            known->operands[0] == address)
            return at;
    }
    return access_add(state, load, lanes, address, NO_VALUE, NO_VALUE);
}

/* GPU: takes a run from the aligned vectors that hold it. It begins `place` elements into the
 * first. */
static ir_value load_from_vectors(lowering *state, const kernel_value *load)
{
    ir *code = state->code;
    const access_schedule access = load->access;
    const int lanes = access.stride == 0 ? 1 : state->here.lanes;
    const int width = access.stride == 0
                          ? dtype_count_in(load->type, state->description->device.vector_bytes)
                          : lanes;
    const ir_value first = state->here.values[load->operands[0]];
    ir_value run = NO_VALUE, vector = NO_VALUE;
    for (int lane = 0, element = access.place; lane < lanes; lane++, element += access.stride) {
        const int within = element % width;
        if (lane == 0 || within < access.stride)
            vector = load_once(state, load, width,
                               shift_address(code, first, element - within - access.place));
        else if (access.stride == 1)
            continue;
        const ir_value rest =
            access.stride == 1 && within == 0
                ? vector
                : ir_extract(code, vector, within, access.stride == 1 ? lanes : 1);
        run = lane == 0 ? rest
                        : ir_add(code, (ir_instruction){.opcode = IR_SLIDE,
                                                        .type = (uint8_t)ir_type(code, rest),
                                                        .lanes = (uint8_t)lanes,
                                                        .operands = {rest, run, NO_VALUE},
                                                        .detail = (uint64_t)lane});
    }
    return run;
}

static ir_value load_stored(lowering *state, const kernel_value *load)
{
    const int32_t address = load->operands[0];
    if (lowering_is_for_gpu(state) && load->access.method == ACCESS_RUN &&
        (load->access.stride == 0 || state->here.live == NO_VALUE))
        return load_from_vectors(state, load);
    if (!state->facts[address].varies)
        return load_run(state, load, 0);
    const bool can_mask = load->access.stride == 1 && !lowering_is_for_gpu(state);
    if (load->access.method == ACCESS_GATHER || (state->here.live != NO_VALUE && !can_mask))
        return gather(state, load);
    return load->access.hints & ACCESS_BOUNDED ? load_between_boundaries(state, load)
                                               : load_run(state, load, load->access.stride);
}

ir_value access_load(lowering *state, const kernel_value *load)
{
    const ir_value stored = load_stored(state, load);
    return load->type == WF_BOOL ? expand_cast(state->code, WF_U8, WF_BOOL, stored) : stored;
}

static void combine_run(lowering *state, const kernel_value *store, int lanes, ir_value address,
                        ir_value live, ir_value value)
{
    ir *code = state->code;
    if (store->operation == OP_REPLACE) {
        ir_if(code, ir_with_number(code, OP_GREATER_EQUAL, address, 0));
        access_add(state, store, lanes, address, live, value);
        ir_end(code);
        return;
    }
    const ir_value old = access_add(state, store, lanes, address, live, NO_VALUE);
    access_add(state, store, lanes, address, live, expand_pair(code, store->operation, old, value));
}

/* A branch for each lane would be hard to predict, so there is only one, for them all. */
static void replace_lanes(lowering *state, const kernel_value *store, ir_value addresses,
                          ir_value value)
{
    ir *code = state->code;
    ir_value signs = addresses;
    for (int half = state->here.lanes / 2; half > 0; half /= 2)
        signs = both(code, ir_extract(code, signs, 0, half), ir_extract(code, signs, half, half));
    ir_if(code, ir_with_number(code, OP_GREATER_EQUAL, signs, 0));
    ir_at(code, access_add(state, store, state->here.lanes, addresses, state->here.live, value))
        ->hints = ACCESS_SKIPS;
    ir_end(code);
}

static void store_combined(lowering *state, const kernel_value *store, ir_value value)
{
    ir *code = state->code;
    const ir_value live = state->here.live;
    if (is_contiguous(state, store)) {
        combine_run(state, store, state->here.lanes, state->here.values[store->operands[0]], live,
                    value);
        return;
    }
    const ir_value addresses = scope_all_lanes(state, store->operands[0]);
    const bool on_gpu = lowering_is_for_gpu(state);
    if (!on_gpu && store->operation == OP_REPLACE && ir_at(code, addresses)->lanes > 1) {
        replace_lanes(state, store, addresses, value);
        return;
    }
    if (on_gpu && store->operation != OP_REPLACE) {
        ir_instruction *atomic =
            ir_at(code, access_add(state, store, state->here.lanes, addresses, live, value));
        atomic->opcode = IR_ATOMIC;
        atomic->operation = store->operation;
        return;
    }
    for (int lane = 0; lane < state->here.lanes; lane++) {
        if (live != NO_VALUE)
            ir_if(code, ir_with_number(code, OP_GREATER, live, lane));
        const ir_value address = ir_extract(code, addresses, lane, 1);
        combine_run(state, store, 1, address, NO_VALUE, ir_extract(code, value, lane, 1));
        if (live != NO_VALUE)
            ir_end(code);
    }
}

static ir_value value_to_store(lowering *state, const kernel_value *store)
{
    return ir_convert(state->code, ir_memory_type(store->type),
                      state->here.values[store->operands[1]]);
}

static void store_alone(lowering *state, const kernel_value *store)
{
    const ir_value stored = value_to_store(state, store);
    if (store->kind == VALUE_SCATTER) {
        store_combined(state, store, stored);
        return;
    }
    const ir_value address = is_contiguous(state, store)
                                 ? state->here.values[store->operands[0]]
                                 : scope_all_lanes(state, store->operands[0]);
    /* A loop may carry one number beside its vectors. */
    const bool is_uniform = !state->facts[store->operands[0]].varies;
    access_add(state, store, is_uniform ? 1 : state->here.lanes, address,
               is_uniform ? NO_VALUE : state->here.live, stored);
}

/* Deals out the lanes of `count` vectors, which lie `step` apart, in turn. It works in rounds, one
 * for each prime factor of the count, and so recurses at most four deep. */
static void interleave(const lowering *state, const ir_value *vectors, int count, int step,
                       ir_value *run)
{
    if (count == 1) {
        run[0] = vectors[0];
        return;
    }
    int ways = 2;
    while (count % ways != 0)
        ways++;
    const int length = count / ways, lanes = state->here.lanes;
    ir_value parts[MOST_INTERLEAVED] = {0};
    for (int way = 0; way < ways; way++)
        interleave(state, vectors + (ptrdiff_t)way * step, length, step * ways,
                   parts + (ptrdiff_t)way * length);
    for (int at = 0; at < count; at++) {
        run[at] = parts[at / ways];
        for (int way = 0; way < ways; way++)
            run[at] =
                ir_add(state->code,
                       (ir_instruction){
                           .opcode = IR_WEAVE,
                           .type = (uint8_t)ir_type(state->code, vectors[0]),
                           .lanes = (uint8_t)lanes,
                           .operands = {run[at], parts[way * length + at / ways], NO_VALUE},
                           .name = "woven",
                           .detail = ir_weave_encode((ir_weave){ways, way, at % ways * lanes})});
    }
}

static void store_interleaved(lowering *state, const kernel_value *first, const int32_t *stores,
                              int32_t count)
{
    ir_value vectors[MOST_INTERLEAVED] = {0}, run[MOST_INTERLEAVED] = {0};
    for (int32_t at = 0; at < count; at++) {
        const kernel_value *each = lowering_value(state, stores[at]);
        if (each->detail == first->detail)
            vectors[each->access.place] = value_to_store(state, each);
    }
    interleave(state, vectors, first->access.stride, 1, run);
    const ir_value start = state->here.values[first->operands[0]];
    for (int at = 0; at < first->access.stride; at++)
        access_add(state, first, state->here.lanes,
                   ir_with_number(state->code, OP_ADD, start, at * state->here.lanes), NO_VALUE,
                   run[at]);
}

/* Not if only some of them wait for a reduction: those are stored in a later pass. */
static bool has_whole_run(const lowering *state, const kernel_value *store, const int32_t *stores,
                          int32_t count)
{
    int found = 0;
    for (int32_t at = 0; at < count; at++)
        found += lowering_value(state, stores[at])->detail == store->detail;
    return store->access.stride > 1 && found == store->access.stride;
}

void access_store(lowering *state, const int32_t *stores, int32_t count)
{
    for (int32_t at = 0; at < count; at++) {
        const kernel_value *each = lowering_value(state, stores[at]);
        if (!has_whole_run(state, each, stores, count) || state->here.live != NO_VALUE)
            store_alone(state, each);
        else if (each->access.place == 0)
            store_interleaved(state, each, stores, count);
    }
}
