#include "codegen/lower/accumulate.h"

#include "codegen/lower/access.h"

/* A reduction's state: `location` is NO_VALUE except for argmin and argmax. */
typedef struct partial {
    ir_value value, location;
} partial;

/* Whether `next` displaces `best`. NaN wins; among equals the lower position does, which is always
 * `best`'s if they are `in_order`. */
static ir_value displaces(ir *code, operation which, partial best, partial next, bool in_order)
{
    const ir_value loses = ir_binary(code, which == OP_ARGMIN ? OP_GREATER_EQUAL : OP_LESS_EQUAL,
                                     next.value, best.value);
    ir_value wins = ir_binary(code, OP_BITWISE_XOR, loses, ir_bits(code, WF_BOOL, 1));
    ir_value ties = ir_binary(code, OP_EQUAL, next.value, best.value);
    if (dtype_is_float(ir_type(code, best.value))) {
        wins = ir_binary(code, OP_BITWISE_AND, wins,
                         ir_binary(code, OP_EQUAL, best.value, best.value));
        ties = ir_binary(code, OP_BITWISE_OR, ties,
                         ir_binary(code, OP_NOT_EQUAL, next.value, next.value));
    }
    if (in_order)
        return wins;
    const ir_value earlier = ir_binary(code, OP_LESS, next.location, best.location);
    return ir_binary(code, OP_BITWISE_OR, wins, ir_binary(code, OP_BITWISE_AND, ties, earlier));
}

static partial combine(ir *code, operation which, partial best, partial next, bool in_order)
{
    if (!reduction_finds_position(which))
        return (partial){expand_pair(code, which, best.value, next.value), NO_VALUE};
    const ir_value wins = ir_name(code, "wins", displaces(code, which, best, next, in_order));
    const ir_value value = ir_select(code, wins, next.value, best.value);
    return (partial){value, ir_select(code, wins, next.location, best.location)};
}

ir_value accumulate_identity(ir *code, operation which, int type)
{
    return ir_bits(code, type,
                   scalar_encode((wf_dtype)type, reduction_identity(which, (wf_dtype)type)));
}

static const stage_schedule *schedule_of(const lowering *state, int32_t stage)
{
    return &state->description->stages[stage].schedule;
}

static bool is_in_buffer(const lowering *state, const accumulator *of)
{
    return schedule_of(state, lowering_value(state, of->value)->stage)->level == AT_TILE_ROW;
}

/* The vector of a buffer of accumulators at which the tile's last loop stands. The buffer is a
 * whole number of vectors long, so the last needs no mask. */
static ir_value access_row(lowering *state, ir_value buffer, ir_value stored)
{
    ir *code = state->code;
    const kernel *description = state->description;
    const int32_t loop = stage_last_loop(&description->stages[0]);
    const int type = kernel_locals(description)[buffer - description->parameter_count].type;
    const ir_value at =
        ir_binary(code, OP_SUBTRACT, state->here.variables[loop], state->tile[loop].begin);
    const ir_value loaded =
        access_add(state, &(kernel_value){.type = (uint8_t)type, .detail = (uint64_t)buffer},
                   schedule_of(state, 0)->lanes, at, NO_VALUE,
                   stored == NO_VALUE ? NO_VALUE : ir_convert(code, ir_memory_type(type), stored));
    return stored == NO_VALUE && type == WF_BOOL ? expand_cast(code, WF_U8, WF_BOOL, loaded)
                                                 : loaded;
}

static ir_value get(lowering *state, const accumulator *from, ir_value which)
{
    if (which == NO_VALUE)
        return NO_VALUE;
    return is_in_buffer(state, from) ? access_row(state, which, NO_VALUE)
                                     : ir_get(state->code, which);
}

static void set(lowering *state, const accumulator *to, ir_value which, ir_value value)
{
    if (which != NO_VALUE && is_in_buffer(state, to))
        access_row(state, which, value);
    else if (which != NO_VALUE)
        ir_set(state->code, which, value);
}

static partial read_accumulator(lowering *state, const accumulator *from)
{
    const ir_value value = get(state, from, from->running);
    return (partial){value, get(state, from, from->location)};
}

static void write_accumulator(lowering *state, const accumulator *to, partial written)
{
    set(state, to, to->running, written.value);
    set(state, to, to->location, written.location);
}

/* For accumulators in buffers, opens a loop over the row's vectors; end_row closes it. */
static scope begin_row(lowering *state, int32_t stage)
{
    if (schedule_of(state, stage)->level != AT_TILE_ROW)
        return state->here;
    const scope outside = scope_enter(state);
    const int32_t loop = stage_last_loop(&state->description->stages[0]);
    scope_bind(state, loop,
               ir_loop(state->code, NULL, state->tile[loop].begin, state->tile[loop].end,
                       ir_index(state->code, schedule_of(state, 0)->lanes)));
    return outside;
}

static void end_row(lowering *state, int32_t stage, scope outside)
{
    if (schedule_of(state, stage)->level == AT_TILE_ROW)
        ir_end(state->code);
    state->here = outside;
}

/* PoCL keeps one copy, for all threads, of a variable that only constants reach, even if they take
 * different numbers of steps. A choice that is never taken makes an accumulator the thread's own.
 */
static ir_value starting_value(lowering *state, operation which, int type)
{
    ir *code = state->code;
    const ir_value identity = accumulate_identity(code, which, type);
    if (state->description->threads.sharing == 1 ||
        !(state->description->device.features & TARGET_LOOPED_THREADS))
        return identity;
    const ir_value never = ir_name(code, "never", ir_with_number(code, OP_LESS, state->member, 0));
    return ir_select(code, never, ir_bits(code, type, !ir_at(code, identity)->detail), identity);
}

static accumulator declare(lowering *state, int32_t value, int lanes, partial initial)
{
    static const char *const names[OP_COUNT] = {
        [OP_ADD] = "sum",          [OP_MULTIPLY] = "product", [OP_MINIMUM] = "least",
        [OP_MAXIMUM] = "greatest", [OP_ARGMIN] = "least",     [OP_ARGMAX] = "greatest"};
    const char *name = names[lowering_value(state, value)->operation];
    accumulator made = {value, ir_variable(state->code, name, lanes, initial.value), NO_VALUE,
                        NO_VALUE};
    if (initial.location != NO_VALUE)
        made.location = ir_variable(state->code, "found_at", lanes, initial.location);
    return made;
}

static accumulator begin_reduction(lowering *state, int32_t value)
{
    ir *code = state->code;
    const kernel_value *reduction = lowering_value(state, value);
    const stage_schedule *schedule = schedule_of(state, reduction->stage);
    const int type = lowering_value(state, reduction->operands[0])->type;
    const bool finds = reduction_finds_position(reduction->operation);
    const bool has_total =
        schedule->sum_block && reduction->operation == OP_ADD && dtype_is_float(type);
    /* Position 0 is right if nothing displaces the identity, since then all are equal. */
    const partial initial = {starting_value(state, reduction->operation, type),
                             finds ? ir_number(code, reduction->type, 0) : NO_VALUE};
    if (schedule->level != AT_TILE_ROW) {
        const int lanes = state->facts[value].varies ? state->here.lanes : schedule->lanes;
        accumulator made = declare(state, value, lanes, initial);
        if (has_total)
            made.total = ir_variable(code, "total", lanes, initial.value);
        return made;
    }
    const ir_value result = (ir_value)reduction->detail;
    const accumulator made = {value, result + (finds || has_total), finds ? result : NO_VALUE,
                              has_total ? result : NO_VALUE};
    write_accumulator(state, &made, initial);
    set(state, &made, made.total, initial.value);
    return made;
}

void accumulate_begin(lowering *state, carried_state *carried)
{
    accumulator *all = carried->accumulators.items;
    const scope outside = begin_row(state, carried->stage);
    for (int32_t at = 0; at < carried->accumulators.count; at++)
        all[at] = begin_reduction(state, all[at].value);
    end_row(state, carried->stage, outside);
}

void accumulate_step(lowering *state, const carried_state *carried)
{
    ir *code = state->code;
    const kernel_stage *stage = &state->description->stages[carried->stage];
    for (int32_t at = 0; at < carried->accumulators.count; at++) {
        const accumulator *into = &carried->accumulators.items[at];
        const kernel_value *reduction = lowering_value(state, into->value);
        if (reduction->kind == VALUE_SCAN)
            continue;
        partial next = {state->here.values[reduction->operands[0]],
                        into->location == NO_VALUE ? NO_VALUE
                                                   : state->here.values[reduction->operands[1]]};
        if (stage->schedule.lanes > 1 && state->here.live != NO_VALUE) {
            const ir_value live =
                ir_binary(code, OP_LESS, scope_lane_numbers(state), state->here.live);
            next.value = ir_select(
                code, live, next.value,
                accumulate_identity(code, reduction->operation, ir_type(code, next.value)));
        }
        if (carried->counts != NO_VALUE)
            next.value = ir_select(
                code, carried->counts, next.value,
                accumulate_identity(code, reduction->operation, ir_type(code, next.value)));
        write_accumulator(state, into,
                          combine(code, reduction->operation, read_accumulator(state, into), next,
                                  stage->loop_count == 1));
    }
}

bool accumulate_has_blocks(const carried_state *carried)
{
    for (int32_t at = 0; at < carried->accumulators.count; at++)
        if (carried->accumulators.items[at].total != NO_VALUE)
            return true;
    return false;
}

void accumulate_end_block(lowering *state, const carried_state *carried)
{
    ir *code = state->code;
    const scope outside = begin_row(state, carried->stage);
    for (int32_t at = 0; at < carried->accumulators.count; at++) {
        const accumulator *each = &carried->accumulators.items[at];
        if (each->total == NO_VALUE)
            continue;
        const ir_value so_far = get(state, each, each->total);
        set(state, each, each->total,
            ir_binary(code, OP_ADD, so_far, get(state, each, each->running)));
        set(state, each, each->running, ir_number(code, ir_type(code, so_far), 0));
    }
    end_row(state, carried->stage, outside);
}

static partial extract_partial(ir *code, partial whole, int first, int lanes)
{
    const ir_value value = ir_extract(code, whole.value, first, lanes);
    return (partial){value, whole.location == NO_VALUE
                                ? NO_VALUE
                                : ir_extract(code, whole.location, first, lanes)};
}

static partial across_lanes(ir *code, operation which, partial whole)
{
    for (int half = ir_at(code, whole.value)->lanes / 2; half > 0; half /= 2) {
        const partial low = extract_partial(code, whole, 0, half);
        whole = combine(code, which, low, extract_partial(code, whole, half, half), false);
    }
    return whole;
}

ir_value accumulate_shuffle(ir *code, ir_value own, ir_value distance)
{
    if (own == NO_VALUE)
        return NO_VALUE;
    const int type = ir_type(code, own), carried = dtype_bytes(type) < 4 ? WF_I32 : type;
    const ir_value theirs =
        ir_simple(code, IR_SHUFFLE, carried, ir_convert(code, carried, own), distance);
    return expand_cast(code, carried, type, ir_name(code, "theirs", theirs));
}

ir_value accumulate_begin_levels(lowering *state)
{
    ir *code = state->code;
    const thread_schedule threads = state->description->threads;
    const ir_value zero = ir_index(code, 0), one = ir_index(code, 1);
    const ir_value level =
        ir_loop(code, "level", zero, ir_index(code, __builtin_ctz((unsigned)threads.sharing)), one);
    return ir_name(code, "distance",
                   ir_binary(code, OP_BITWISE_LEFT_SHIFT, ir_index(code, threads.stride), level));
}

/* A butterfly, which leaves the result with every thread. */
static void across_threads(lowering *state, const carried_state *carried, int32_t count,
                           partial *results)
{
    ir *code = state->code;
    accumulator *shared = ARENA_NEW(code->scratch, accumulator, count);
    for (int32_t at = 0; at < count; at++)
        shared[at] = declare(state, carried->accumulators.items[at].value,
                             ir_at(code, results[at].value)->lanes, results[at]);
    const ir_value distance = accumulate_begin_levels(state);
    for (int32_t at = 0; at < count; at++) {
        const partial own = read_accumulator(state, &shared[at]);
        const ir_value value = accumulate_shuffle(code, own.value, distance);
        const partial theirs = {value, accumulate_shuffle(code, own.location, distance)};
        write_accumulator(
            state, &shared[at],
            combine(code, lowering_value(state, shared[at].value)->operation, own, theirs, false));
    }
    ir_end(code);
    for (int32_t at = 0; at < count; at++)
        results[at] = read_accumulator(state, &shared[at]);
}

void accumulate_finish(lowering *state, const carried_state *carried)
{
    ir *code = state->code;
    const stage_schedule *schedule = schedule_of(state, carried->stage);
    int32_t count = 0;
    while (schedule->level != AT_TILE_ROW && count < carried->accumulators.count &&
           lowering_value(state, carried->accumulators.items[count].value)->kind == VALUE_REDUCE)
        count++;
    partial *results = ARENA_NEW(code->scratch, partial, count);
    for (int32_t at = 0; at < count; at++) {
        const accumulator *each = &carried->accumulators.items[at];
        results[at] = each->total == NO_VALUE ? read_accumulator(state, each)
                                              : (partial){ir_get(code, each->total), NO_VALUE};
        if (schedule->lanes > 1)
            results[at] =
                across_lanes(code, lowering_value(state, each->value)->operation, results[at]);
    }
    if (count > 0 && stage_sharing(state->description, carried->stage) > 1)
        across_threads(state, carried, count, results);
    for (int32_t at = 0; at < count; at++)
        state->here.values[carried->accumulators.items[at].value] =
            results[at].location == NO_VALUE ? results[at].value : results[at].location;
}
