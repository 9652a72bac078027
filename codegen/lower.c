/* Running a description's nests: as tasks and vector loops on a CPU, and as threads and teams on
 * a GPU. */
#include "codegen/lower.h"

#include "codegen/lowering.h"

enum { BLOCK_STEPS = 64 };

/* A sweep in progress. */
typedef struct run {
    lowering *state;
    const sweep *job;
    const kernel_nest *nest;
    int32_t last_loop;
    range ranges[KERNEL_MAX_LOOPS];
    int32_t sharers;    /* the threads that the innermost loop is dealt out to */
    bool flat;          /* that loop counts through all the nest's loops at once */
    ir_value may_store; /* false in a thread that only keeps its team company; or NO_VALUE */
} run;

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

static void compute_operands(const run *current)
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

/* All of the nest's variables are bound. Every load comes before any store, which is what lets an
 * output take an input's place. */
static void run_body(const run *current, ir_value live)
{
    lowering *state = current->state;
    const sweep *job = current->job;
    const position outside = values_enter(state);
    if (current->nest->lanes > 1) {
        state->here.lanes = current->nest->lanes;
        state->here.spacing = spacing_of(current);
        state->here.live = live;
    }
    compute_operands(current);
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

/* A GPU thread's vector may be the last of its row. */
static void run_thread_body(const run *current)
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
    if (has_exchanges || !(current->nest->spread || has_aligned_access(state->description))) {
        run_body(current, left);
        return;
    }
    ir_if(code, ir_with_number(code, OP_GREATER_EQUAL, left, current->nest->lanes));
    run_body(current, NO_VALUE);
    ir_else(code);
    run_body(current, left);
    ir_end(code);
}

/* How far one step of a task, thread or flat count takes a loop. */
static ir_value unit_of(const run *current, int32_t loop)
{
    const int32_t tile = kernel_loops(current->state->description)[loop].tile;
    if (tile != NO_VALUE)
        return values_compute_one(current->state, tile);
    return ir_index(current->state->code, loop == current->last_loop ? current->nest->lanes : 1);
}

static ir_value steps_of(const run *current, int32_t loop)
{
    const ir_value extent = extent_of(current->state, loop);
    return divide_up(current->state->code, extent, unit_of(current, loop));
}

/* Takes the lowest digit off `*number`. */
static ir_value take_digit(ir *code, ir_value *number, ir_value radix)
{
    const ir_value digit = ir_modulo(code, *number, radix);
    *number = ir_binary(code, OP_DIVIDE, *number, radix);
    return digit;
}

/* Where each of the nest's loops stands at step `number`. The outermost may be past its end. */
static void locate(const run *current, ir_value number, ir_value *starts)
{
    ir *code = current->state->code;
    for (int32_t loop = current->last_loop; loop >= current->nest->first_loop; loop--) {
        const ir_value digit = loop == current->nest->first_loop
                                   ? number
                                   : take_digit(code, &number, steps_of(current, loop));
        starts[loop] = ir_binary(code, OP_MULTIPLY, digit, unit_of(current, loop));
    }
}

static void run_steps(const run *current, range span, ir_value step)
{
    lowering *state = current->state;
    ir *code = state->code;
    const bool has_tail = !on_gpu(state) && !current->nest->even;
    const ir_value whole_end =
        has_tail ? ir_name(code, "tail",
                           ir_with_number(code, OP_BITWISE_AND, span.end, -current->nest->lanes))
                 : span.end;
    const bool is_held = current->sharers > 1 && ir_at(code, span.begin)->opcode == IR_CONSTANT;
    const position outside = values_enter(state);
    const ir_value counter =
        ir_loop(code, current->flat || is_held ? "step" : NULL, span.begin, whole_end, step);
    ir_value starts[KERNEL_MAX_LOOPS];
    starts[current->last_loop] =
        is_held ? ir_binary(code, OP_ADD, counter,
                            ir_with_number(code, OP_MULTIPLY, state->member, current->nest->lanes))
                : counter;
    if (current->flat)
        locate(current, counter, starts);
    for (int32_t loop = current->flat ? current->nest->first_loop : current->last_loop;
         loop <= current->last_loop; loop++)
        values_bind(state, loop, starts[loop]);
    if (on_gpu(state))
        run_thread_body(current);
    else
        run_body(current, NO_VALUE);
    ir_end(code);
    if (has_tail) {
        ir_if(code, ir_binary(code, OP_LESS, whole_end, span.end));
        values_bind(state, current->last_loop, whole_end);
        run_body(current, ir_name(code, "left", ir_binary(code, OP_SUBTRACT, span.end, whole_end)));
        ir_end(code);
    }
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

static void run_loops(const run *current, int32_t loop)
{
    lowering *state = current->state;
    compute_operands(current);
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

static run begin_run(lowering *state, const sweep *job)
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
    run current = begin_run(state, job);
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

static void run_tasks(run *current)
{
    lowering *state = current->state;
    ir *code = state->code;
    if (current->nest->loop_count == 0) {
        run_body(current, NO_VALUE);
        return;
    }
    compute_operands(current);
    const ir_value first = ir_builtin_value(code, IR_FIRST_TASK, "first");
    const ir_value end = ir_builtin_value(code, IR_END_TASK, "end");
    ir_value starts[KERNEL_MAX_LOOPS] = {0};
    locate(current, ir_loop(code, "task", first, end, ir_index(code, 1)), starts);

    const kernel_loop *loops = kernel_loops(state->description);
    int32_t first_tiled = 0;
    for (; loops[first_tiled].tile == NO_VALUE; first_tiled++)
        values_bind(state, first_tiled, starts[first_tiled]);
    for (int32_t loop = first_tiled; loop <= current->last_loop; loop++) {
        range *span = &current->ranges[loop];
        const ir_value past = ir_binary(code, OP_ADD, starts[loop], unit_of(current, loop));
        span->begin = ir_name(code, "tile_begin", starts[loop]);
        span->end = ir_name(code, "tile_end", expand_pair(code, OP_MINIMUM, past, span->end));
    }
    state->tile[1] = current->ranges[current->last_loop];
    if (current->last_loop > 0) {
        state->tile[0] = current->ranges[current->last_loop - 1];
        stack_stage_tile(state);
    }
    run_loops(current, first_tiled);
    ir_end(code);
}

/* Sets the thread's place in its team, and returns the number of that team. */
static ir_value find_team(lowering *state)
{
    ir *code = state->code;
    const kernel *description = state->description;
    const int32_t teams_per_group = description->device.group_size / description->team;
    const bool interleaved = description->team_step > 1;
    ir_value high = ir_builtin_value(code, IR_THREAD, "thread");
    const ir_value low =
        take_digit(code, &high, ir_index(code, interleaved ? teams_per_group : description->team));
    state->member = interleaved ? high : low;
    if (description->team > 1)
        ir_name(code, "member", state->member);
    const ir_value earlier = ir_with_number(
        code, OP_MULTIPLY, ir_builtin_value(code, IR_GROUP, "group"), teams_per_group);
    return ir_binary(code, OP_ADD, earlier, interleaved ? low : high);
}

static void run_threads(run *current)
{
    lowering *state = current->state;
    ir *code = state->code;
    const kernel_loop *loops = kernel_loops(state->description);
    const bool in_teams = state->description->team > 1;
    ir_value number = find_team(state), within[KERNEL_MAX_LOOPS] = {0},
             starts[KERNEL_MAX_LOOPS] = {0};
    ir_value active = current->last_loop < 0 ? ir_with_number(code, OP_EQUAL, number, 0) : NO_VALUE;

    /* Neighbouring threads fill a tile, if there is one, before they move on to the next. */
    for (int32_t loop = current->last_loop; loop >= 0; loop--) {
        const int32_t lanes = loop == current->last_loop ? current->nest->lanes : 1;
        within[loop] = ir_index(code, 0);
        if (loops[loop].tile != NO_VALUE) {
            const ir_value threads = ir_with_number(code, OP_DIVIDE, unit_of(current, loop), lanes);
            within[loop] = ir_with_number(code, OP_MULTIPLY, take_digit(code, &number, threads),
                                          current->nest->spread ? 1 : lanes);
        }
    }
    locate(current, number, starts);
    for (int32_t loop = 0; loop <= current->last_loop; loop++) {
        ir_value at = ir_binary(code, OP_ADD, starts[loop], within[loop]);
        if (loop == 0 || loops[loop].tile != NO_VALUE) {
            const ir_value inside = ir_binary(code, OP_LESS, at, current->ranges[loop].end);
            active = active == NO_VALUE ? inside : ir_binary(code, OP_BITWISE_AND, active, inside);
            /* A team that is left over repeats the first one's work, and stores nothing. */
            if (in_teams)
                at = ir_select(code, ir_name(code, "active", inside), at, ir_index(code, 0));
        }
        values_bind(state, loop, at);
    }
    if (!in_teams)
        ir_simple(code, IR_RETURN_UNLESS, WF_BOOL, active, NO_VALUE);
    else if (state->description->store_nest != 0)
        current->may_store = active;
    else
        current->may_store = ir_binary(code, OP_BITWISE_AND, active,
                                       ir_with_number(code, OP_EQUAL, state->member, 0));
    run_thread_body(current);
}

ir *lower_kernel(arena *scratch, const kernel *description)
{
    ir *code = ARENA_NEW(scratch, ir, 1);
    *code = (ir){.scratch = scratch, .description = description};
    lowering state = {.code = code,
                      .description = description,
                      .stack_arrays = ARENA_NEW(scratch, ir_value, description->value_count),
                      .here = {.values = ARENA_NEW(scratch, ir_value, description->value_count),
                               .lanes = 1,
                               .live = NO_VALUE}};
    values_analyse(&state);
    sweep stores = {.nest = 0};
    for (int32_t value = 0; value < description->value_count; value++) {
        state.here.values[value] = NO_VALUE;
        if (description->values[value].kind == VALUE_STORE)
            LIST_PUSH(scratch, stores.goals, value);
    }
    run current = begin_run(&state, &stores);
    (on_gpu(&state) ? run_threads : run_tasks)(&current);
    ir_finish(code);
    return code;
}
