/* Reductions: accumulators in the loop, then a fixed tree across lanes and across the team. */
#include "codegen/lower/lowering.h"

/* A reduction's state: `location` is NO_VALUE except for argmin and argmax. */
typedef struct partial {
    ir_value value, location;
} partial;

static const kernel_value *goal_at(const lowering *state, const sweep *job, int32_t at)
{
    return &state->description->values[job->goals.items[at]];
}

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

static ir_value identity_for(ir *code, operation which, int type)
{
    return ir_bits(code, type,
                   scalar_encode((wf_dtype)type, reduction_identity(which, (wf_dtype)type)));
}

static holder add_holder(lowering *state, bool on_stack, const char *name, int lanes,
                         ir_value initial)
{
    if (!on_stack)
        return ir_variable(state->code, name, lanes, initial);
    const holder row = stack_add_tile_row(state, ir_type(state->code, initial));
    stack_access_tile_row(state, row, initial);
    return row;
}

static ir_value get(lowering *state, const accumulator *from, holder which)
{
    if (which == NO_VALUE)
        return NO_VALUE;
    return from->on_stack ? stack_access_tile_row(state, which, NO_VALUE)
                          : ir_get(state->code, which);
}

static void set(lowering *state, const accumulator *to, holder which, ir_value value)
{
    if (which != NO_VALUE && to->on_stack)
        stack_access_tile_row(state, which, value);
    else if (which != NO_VALUE)
        ir_set(state->code, which, value);
}

static accumulator declare(lowering *state, operation which, bool on_stack, int lanes,
                           partial initial)
{
    static const char *const names[OP_COUNT] = {
        [OP_ADD] = "sum",          [OP_MULTIPLY] = "product", [OP_MINIMUM] = "least",
        [OP_MAXIMUM] = "greatest", [OP_ARGMIN] = "least",     [OP_ARGMAX] = "greatest"};
    accumulator made = {add_holder(state, on_stack, names[which], lanes, initial.value), NO_VALUE,
                        NO_VALUE, on_stack};
    if (initial.location != NO_VALUE)
        made.location = add_holder(state, on_stack, "found_at", lanes, initial.location);
    return made;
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

/* For accumulators on the stack, opens a loop over the tile's vectors; end_tile closes it. */
static position begin_tile(lowering *state, const kernel_nest *nest)
{
    if (!nest->across)
        return state->here;
    const position outside = values_enter(state);
    const kernel_nest *parallel = &state->description->nests[0];
    values_bind(state, parallel->loop_count - 1,
                ir_loop(state->code, NULL, state->tile[1].begin, state->tile[1].end,
                        ir_index(state->code, parallel->lanes)));
    return outside;
}

static void end_tile(lowering *state, const kernel_nest *nest, position outside)
{
    if (nest->across)
        ir_end(state->code);
    state->here = outside;
}

void reduce_accumulate(lowering *state, const sweep *reductions)
{
    ir *code = state->code;
    const kernel_nest *nest = &state->description->nests[reductions->nest];
    for (int32_t at = 0; at < reductions->goals.count; at++) {
        const kernel_value *goal = goal_at(state, reductions, at);
        partial next = {state->here.values[goal->operands[0]],
                        goal->operands[1] == NO_VALUE ? NO_VALUE
                                                      : state->here.values[goal->operands[1]]};
        if (nest->lanes > 1 && state->here.live != NO_VALUE) {
            const ir_value live =
                ir_binary(code, OP_LESS, values_lane_numbers(state), state->here.live);
            next.value = ir_select(code, live, next.value,
                                   identity_for(code, goal->operation, ir_type(code, next.value)));
        }
        const accumulator *into = &reductions->accumulators[at];
        partial best = read_accumulator(state, into);
        /* On the stack, a bool is a byte. */
        best.value =
            expand_cast(code, ir_type(code, best.value), ir_type(code, next.value), best.value);
        write_accumulator(state, into,
                          combine(code, goal->operation, best, next, nest->loop_count == 1));
    }
}

bool reduce_is_blocked(const sweep *job)
{
    for (int32_t at = 0; job->accumulators && at < job->goals.count; at++)
        if (job->accumulators[at].total != NO_VALUE)
            return true;
    return false;
}

void reduce_end_block(lowering *state, const sweep *reductions)
{
    ir *code = state->code;
    const kernel_nest *nest = &state->description->nests[reductions->nest];
    const position outside = begin_tile(state, nest);
    for (int32_t at = 0; at < reductions->goals.count; at++) {
        const accumulator *each = &reductions->accumulators[at];
        if (each->total == NO_VALUE)
            continue;
        const ir_value so_far = get(state, each, each->total);
        set(state, each, each->total,
            ir_binary(code, OP_ADD, so_far, get(state, each, each->running)));
        set(state, each, each->running, ir_number(code, ir_type(code, so_far), 0));
    }
    end_tile(state, nest, outside);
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

static ir_value exchange(ir *code, ir_value own, ir_value distance)
{
    if (own == NO_VALUE)
        return NO_VALUE;
    const int type = ir_type(code, own), carried = dtype_bytes(type) < 4 ? WF_I32 : type;
    const ir_value theirs =
        ir_simple(code, IR_EXCHANGE, carried, ir_convert(code, carried, own), distance);
    return expand_cast(code, carried, type, ir_name(code, "theirs", theirs));
}

/* A butterfly, which leaves the result with every member. */
static void across_team(lowering *state, const sweep *reductions, partial *results)
{
    ir *code = state->code;
    accumulator *shared = ARENA_NEW(code->scratch, accumulator, reductions->goals.count);
    for (int32_t at = 0; at < reductions->goals.count; at++)
        shared[at] = declare(state, goal_at(state, reductions, at)->operation, false,
                             ir_at(code, results[at].value)->lanes, results[at]);
    const ir_value zero = ir_index(code, 0), one = ir_index(code, 1);
    const ir_value level =
        ir_loop(code, "level", zero,
                ir_index(code, __builtin_ctz((unsigned)state->description->team)), one);
    const ir_value distance =
        ir_name(code, "distance",
                ir_binary(code, OP_BITWISE_LEFT_SHIFT,
                          ir_index(code, state->description->team_step), level));
    for (int32_t at = 0; at < reductions->goals.count; at++) {
        const partial own = read_accumulator(state, &shared[at]);
        const ir_value value = exchange(code, own.value, distance);
        const partial theirs = {value, exchange(code, own.location, distance)};
        write_accumulator(
            state, &shared[at],
            combine(code, goal_at(state, reductions, at)->operation, own, theirs, false));
    }
    ir_end(code);
    for (int32_t at = 0; at < reductions->goals.count; at++)
        results[at] = read_accumulator(state, &shared[at]);
}

/* PoCL keeps one copy, for all threads, of a variable that only constants reach, even if they take
 * different numbers of steps. A choice that is never taken makes an accumulator the thread's own.
 */
static ir_value starting_value(lowering *state, operation which, int type)
{
    ir *code = state->code;
    const ir_value identity = identity_for(code, which, type);
    if (state->description->team == 1 ||
        !(state->description->device.features & TARGET_LOOPED_THREADS))
        return identity;
    const ir_value never = ir_name(code, "never", ir_with_number(code, OP_LESS, state->member, 0));
    return ir_select(code, never, ir_bits(code, type, !ir_at(code, identity)->detail), identity);
}

static accumulator begin_reduction(lowering *state, const kernel_nest *nest, int32_t value)
{
    ir *code = state->code;
    const kernel_value *goal = &state->description->values[value];
    const int type = state->description->values[goal->operands[0]].type;
    const int lanes = lowering_varies(state, value) ? state->here.lanes : nest->lanes;
    /* Position 0 is right if nothing displaces the identity, since then all are equal. */
    partial initial = {starting_value(state, goal->operation, type), NO_VALUE};
    if (reduction_finds_position(goal->operation))
        initial.location = ir_number(code, goal->type, 0);
    accumulator made = declare(state, goal->operation, nest->across, lanes, initial);
    if (nest->blocked && goal->operation == OP_ADD && dtype_is_float(type))
        made.total = add_holder(state, nest->across, "total", lanes, initial.value);
    return made;
}

static void reduce_together(lowering *state, sweep *reductions)
{
    ir *code = state->code;
    const kernel_nest *nest = &state->description->nests[reductions->nest];
    const int32_t count = reductions->goals.count;
    reductions->accumulators = ARENA_NEW(code->scratch, accumulator, count);
    const position outside = begin_tile(state, nest);
    for (int32_t at = 0; at < count; at++)
        reductions->accumulators[at] = begin_reduction(state, nest, reductions->goals.items[at]);
    end_tile(state, nest, outside);
    lower_sweep(state, reductions);
    if (nest->across) {
        for (int32_t at = 0; at < count; at++) {
            const accumulator *each = &reductions->accumulators[at];
            state->stack_arrays[reductions->goals.items[at]] =
                each->location != NO_VALUE ? each->location
                : each->total != NO_VALUE  ? each->total
                                           : each->running;
        }
        return;
    }

    partial *results = ARENA_NEW(code->scratch, partial, count);
    for (int32_t at = 0; at < count; at++) {
        const accumulator *each = &reductions->accumulators[at];
        results[at] = each->total == NO_VALUE ? read_accumulator(state, each)
                                              : (partial){ir_get(code, each->total), NO_VALUE};
        if (nest->lanes > 1)
            results[at] =
                across_lanes(code, goal_at(state, reductions, at)->operation, results[at]);
    }
    if (state->description->team > 1 && nest->parent == 0)
        across_team(state, reductions, results);
    for (int32_t at = 0; at < count; at++)
        state->here.values[reductions->goals.items[at]] =
            results[at].location == NO_VALUE ? results[at].value : results[at].location;
}

static void run_stage(lowering *state, const bool *due, int32_t stage, bool across)
{
    const kernel *description = state->description;
    for (int32_t nest = 1; nest < description->nest_count; nest++) {
        sweep job = {.nest = nest};
        for (int32_t value = 0; value < description->value_count; value++) {
            const kernel_value *each = &description->values[value];
            if (each->kind == VALUE_REDUCE && each->detail == (uint64_t)nest &&
                state->facts[value].stage == stage && description->nests[nest].across == across &&
                (across || due[value]))
                LIST_PUSH(state->code->scratch, job.goals, value);
        }
        if (job.goals.count > 0)
            reduce_together(state, &job);
    }
}

void reduce_stage(lowering *state, const bool *due, int32_t stage)
{
    run_stage(state, due, stage, false);
}

void reduce_across_tile(lowering *state)
{
    int32_t last_stage = 0;
    for (int32_t value = 0; value < state->description->value_count; value++)
        last_stage =
            state->facts[value].stage > last_stage ? state->facts[value].stage : last_stage;
    for (int32_t stage = 1; stage <= last_stage; stage++)
        run_stage(state, NULL, stage, true);
}
