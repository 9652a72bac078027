#include "codegen/lower/run.h"

enum { BLOCK_STEPS = 64 };

static bool on_gpu(const lowering *state)
{
    return target_is_gpu(&state->description->device);
}

static ir_value extent_of(lowering *state, int32_t loop)
{
    return values_compute_one(state, kernel_loops(state->description)[loop].extent);
}

static int32_t spacing_of(const run *current)
{
    const kernel *description = current->state->description;
    if (!current->nest->spread)
        return 1;
    return (int32_t)description->values[kernel_loops(description)[current->last_loop].tile].detail /
           current->nest->lanes;
}

static ir_value divide_up(ir *code, ir_value dividend, ir_value divisor)
{
    const ir_value padded =
        ir_binary(code, OP_ADD, dividend, ir_with_number(code, OP_SUBTRACT, divisor, 1));
    return ir_binary(code, OP_DIVIDE, padded, divisor);
}

void run_compute_operands(const run *current)
{
    lowering *state = current->state;
    int32_t *operands = ARENA_NEW(state->code->scratch, int32_t, 2 * current->job->goals.count);
    int32_t count = 0;
    for (int32_t at = 0; at < current->job->goals.count; at++) {
        const kernel_value *goal = &state->description->values[current->job->goals.items[at]];
        for (int which = 0; which < 2 && goal->operands[which] != NO_VALUE; which++)
            operands[count++] = goal->operands[which];
    }
    values_compute(state, operands, count);
}

static void run_steps(const run *current, range span, ir_value step);

/* Each step of a reduction that goes across the tile takes all of the tile's vectors. */
static void run_across(const run *current)
{
    lowering *state = current->state;
    const kernel_nest *parallel = &state->description->nests[0];
    const run vectors = {.state = state,
                         .job = current->job,
                         .nest = parallel,
                         .last_loop = parallel->loop_count - 1,
                         .sharers = 1,
                         .may_store = NO_VALUE};
    run_steps(&vectors, state->tile[1], ir_index(state->code, parallel->lanes));
}

void run_body(const run *current, ir_value live)
{
    lowering *state = current->state;
    const sweep *job = current->job;
    const position outside = values_enter(state);
    if (current->nest->lanes > 1) {
        state->here.lanes = current->nest->lanes;
        state->here.spacing = spacing_of(current);
        state->here.live = live;
    }
    run_compute_operands(current);
    if (current->may_store != NO_VALUE)
        ir_if(state->code, current->may_store);
    if (current->nest->across) {
        run_across(current);
    } else if (job->accumulators) {
        reduce_accumulate(state, job);
    } else if (job->nest != state->description->store_nest) {
        lower_sweep(state,
                    &(sweep){.nest = state->description->store_nest,
                             .goals = {job->goals.items, job->goals.count, job->goals.capacity}});
    } else {
        for (int32_t at = 0; at < job->goals.count; at++)
            access_store(state, &state->description->values[job->goals.items[at]]);
    }
    if (current->may_store != NO_VALUE)
        ir_end(state->code);
    state->here = outside;
}

static bool has_aligned_access(const kernel *description)
{
    for (int32_t value = 0; value < description->value_count; value++)
        if (description->values[value].flags & VALUE_ALIGNED)
            return true;
    return false;
}

void run_thread_body(const run *current)
{
    lowering *state = current->state;
    ir *code = state->code;
    if (current->nest->lanes == 1 || current->nest->even) {
        run_body(current, NO_VALUE);
        return;
    }
    const ir_value rest = ir_binary(code, OP_SUBTRACT, extent_of(state, current->last_loop),
                                    state->here.variables[current->last_loop]);
    const ir_value left =
        ir_name(code, "left", divide_up(code, rest, ir_index(code, spacing_of(current))));
    /* A team must reach its exchanges together, so it cannot branch around them. */
    const bool has_exchanges = current->job->nest == 0 && state->description->team > 1;
    if (has_exchanges || !(current->nest->spread || state->description->descends ||
                           has_aligned_access(state->description))) {
        run_body(current, left);
        return;
    }
    ir_if(code, ir_with_number(code, OP_GREATER_EQUAL, left, current->nest->lanes));
    run_body(current, NO_VALUE);
    ir_else(code);
    run_body(current, left);
    ir_end(code);
}

ir_value run_unit(const run *current, int32_t loop)
{
    const int32_t tile = kernel_loops(current->state->description)[loop].tile;
    if (tile != NO_VALUE)
        return values_compute_one(current->state, tile);
    return ir_index(current->state->code, loop == current->last_loop ? current->nest->lanes : 1);
}

static ir_value steps_of(const run *current, int32_t loop)
{
    const ir_value extent = extent_of(current->state, loop);
    return divide_up(current->state->code, extent, run_unit(current, loop));
}

ir_value run_take_digit(ir *code, ir_value *number, ir_value radix)
{
    const ir_value digit = ir_modulo(code, *number, radix);
    *number = ir_binary(code, OP_DIVIDE, *number, radix);
    return digit;
}

int32_t run_loop_in_place(const run *current, int32_t place)
{
    const bool swapped = current->state->description->descends && place >= current->last_loop - 1;
    return swapped ? 2 * current->last_loop - 1 - place : place;
}

void run_locate(const run *current, ir_value number, ir_value *starts)
{
    ir *code = current->state->code;
    for (int32_t place = current->last_loop; place >= current->nest->first_loop; place--) {
        const int32_t loop = run_loop_in_place(current, place);
        const ir_value digit = place == current->nest->first_loop
                                   ? number
                                   : run_take_digit(code, &number, steps_of(current, loop));
        starts[loop] = ir_binary(code, OP_MULTIPLY, digit, run_unit(current, loop));
    }
}

/* The narrowest of the run's streamed stores that may begin off a vector's boundary, or NULL. */
static const kernel_value *find_peeled_store(const run *current)
{
    const kernel *description = current->state->description;
    const sweep *job = current->job;
    const bool stores = !job->accumulators && job->nest == description->store_nest;
    const kernel_value *found = NULL;
    for (int32_t at = 0; stores && at < job->goals.count; at++) {
        const kernel_value *store = &description->values[job->goals.items[at]];
        if ((store->flags & (VALUE_STREAMED | VALUE_ALIGNED)) == VALUE_STREAMED &&
            (!found || dtype_bytes(store->type) < dtype_bytes(found->type)))
            found = store;
    }
    return found;
}

/* The first position in the span at which the store's address is a multiple of `unit`. */
static ir_value find_aligned(const run *current, range span, const kernel_value *store, int unit)
{
    lowering *state = current->state;
    ir *code = state->code;
    const position outside = values_enter(state);
    values_bind(state, current->last_loop, span.begin);
    const ir_value address = values_compute_one(state, store->operands[0]);
    state->here = outside;
    const ir_value head = ir_with_number(
        code, OP_BITWISE_AND, ir_binary(code, OP_SUBTRACT, ir_index(code, 0), address), unit - 1);
    return ir_name(
        code, "aligned",
        expand_pair(code, OP_MINIMUM, ir_binary(code, OP_ADD, span.begin, head), span.end));
}

/* The part of a span that runs in whole vectors. A streamed store takes whole cache lines, since a
 * line that also gets ordinary stores goes to memory and back between them. */
static range find_whole(const run *current, range span, const kernel_value *store)
{
    ir *code = current->state->code;
    if (on_gpu(current->state) || (!store && current->nest->even))
        return span;
    const int line = store ? dtype_count_in(store->type, KERNEL_LINE_BYTES) : 0;
    const int unit = line > current->nest->lanes ? line : current->nest->lanes;
    const ir_value begin = store ? find_aligned(current, span, store, unit) : span.begin;
    const ir_value spare = ir_with_number(code, OP_BITWISE_AND,
                                          ir_binary(code, OP_SUBTRACT, span.end, begin), unit - 1);
    return (range){begin, ir_name(code, "tail", ir_binary(code, OP_SUBTRACT, span.end, spare))};
}

static void run_part_of_vector(const run *current, range part)
{
    ir *code = current->state->code;
    ir_if(code, ir_binary(code, OP_LESS, part.begin, part.end));
    values_bind(current->state, current->last_loop, part.begin);
    run_body(current, ir_name(code, "left", ir_binary(code, OP_SUBTRACT, part.end, part.begin)));
    ir_end(code);
}

static void run_part_of_line(const run *current, range part)
{
    ir *code = current->state->code;
    const ir_value lanes = ir_index(code, current->nest->lanes);
    const ir_value first = ir_loop(code, "edge", part.begin, part.end, lanes);
    const position outside = values_enter(current->state);
    values_bind(current->state, current->last_loop, first);
    const ir_value rest = ir_binary(code, OP_SUBTRACT, part.end, first);
    run_body(current, ir_name(code, "left", expand_pair(code, OP_MINIMUM, rest, lanes)));
    current->state->here = outside;
    ir_end(code);
}

/* What lies before and after the whole vectors. Both ends share one copy of the body. */
static void run_ends(const run *current, range span, range whole)
{
    ir *code = current->state->code;
    const ir_value side =
        ir_loop(code, "side", ir_index(code, 0), ir_index(code, 2), ir_index(code, 1));
    const ir_value is_head = ir_with_number(code, OP_EQUAL, side, 0);
    const ir_value begin = ir_select(code, is_head, span.begin, whole.end);
    run_part_of_line(current, (range){begin, ir_select(code, is_head, whole.begin, span.end)});
    ir_end(code);
}

static void run_steps(const run *current, range span, ir_value step)
{
    lowering *state = current->state;
    ir *code = state->code;
    const kernel_value *peeled = find_peeled_store(current);
    const range whole = find_whole(current, span, peeled);
    const bool is_held = current->sharers > 1 && ir_at(code, span.begin)->opcode == IR_CONSTANT;
    const position outside = values_enter(state);
    const ir_value counter =
        ir_loop(code, current->flat || is_held ? "step" : NULL, whole.begin, whole.end, step);
    ir_value starts[KERNEL_MAX_LOOPS];
    starts[current->last_loop] =
        is_held ? ir_binary(code, OP_ADD, counter,
                            ir_with_number(code, OP_MULTIPLY, state->member, current->nest->lanes))
                : counter;
    if (current->flat)
        run_locate(current, counter, starts);
    for (int32_t loop = current->flat ? current->nest->first_loop : current->last_loop;
         loop <= current->last_loop; loop++)
        values_bind(state, loop, starts[loop]);
    if (on_gpu(state))
        run_thread_body(current);
    else
        run_body(current, NO_VALUE);
    ir_end(code);
    if (peeled)
        run_ends(current, span, whole);
    else if (whole.end != span.end)
        run_part_of_vector(current, (range){whole.end, span.end});
    state->here = outside;
}

/* A long float sum goes in blocks, so that no accumulator takes many additions. */
static void run_innermost(const run *current, range span)
{
    lowering *state = current->state;
    ir *code = state->code;
    const int32_t unit = current->flat ? 1 : current->nest->lanes;
    const ir_value step = ir_index(code, (int64_t)unit * current->sharers);
    /* A loop whose bounds are both constants can be unrolled. */
    if (current->sharers > 1 && ir_at(code, span.end)->opcode != IR_CONSTANT)
        span.begin = ir_with_number(code, OP_MULTIPLY, state->member, unit);
    if (!reduce_is_blocked(current->job)) {
        run_steps(current, span, step);
        return;
    }
    const ir_value length = ir_with_number(code, OP_MULTIPLY, step, BLOCK_STEPS);
    const ir_value block = ir_loop(code, "block", span.begin, span.end, length);
    const ir_value end =
        expand_pair(code, OP_MINIMUM, ir_binary(code, OP_ADD, block, length), span.end);
    run_steps(current, (range){block, ir_name(code, "block_end", end)}, step);
    reduce_end_block(state, current->job);
    ir_end(code);
}

void run_loops(const run *current, int32_t loop)
{
    lowering *state = current->state;
    run_compute_operands(current);
    if (loop == current->last_loop) {
        if (current->job->nest == 0)
            reduce_across_tile(state);
        run_innermost(current, current->ranges[loop]);
        return;
    }
    const position outside = values_enter(state);
    const range span = current->ranges[loop];
    values_bind(state, loop,
                ir_loop(state->code, NULL, span.begin, span.end, ir_index(state->code, 1)));
    run_loops(current, loop + 1);
    ir_end(state->code);
    state->here = outside;
}

run run_begin(lowering *state, const sweep *job)
{
    const kernel_nest *nest = &state->description->nests[job->nest];
    run made = {.state = state,
                .job = job,
                .nest = nest,
                .last_loop = nest->first_loop + nest->loop_count - 1,
                .sharers = job->nest != 0 && nest->parent == 0 ? state->description->team : 1,
                .may_store = NO_VALUE};
    for (int32_t loop = nest->first_loop; loop <= made.last_loop; loop++) {
        made.ranges[loop].begin = ir_index(state->code, 0);
        made.ranges[loop].end = extent_of(state, loop);
    }
    return made;
}

void lower_sweep(lowering *state, const sweep *job)
{
    run current = run_begin(state, job);
    current.flat = current.sharers > 1 && current.nest->loop_count > 1;
    if (!current.flat) {
        run_loops(&current, current.nest->first_loop);
        return;
    }
    range span = {ir_index(state->code, 0), ir_index(state->code, 1)};
    for (int32_t loop = current.nest->first_loop; loop <= current.last_loop; loop++)
        span.end = ir_binary(state->code, OP_MULTIPLY, span.end, steps_of(&current, loop));
    run_innermost(&current, span);
}
