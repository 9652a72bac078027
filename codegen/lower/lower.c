/* Sharing out the parallel nest: as tasks on a CPU, and as threads and teams on a GPU. */
#include "codegen/lower/lower.h"

#include "codegen/lower/run.h"

static void run_tasks(run *current)
{
    lowering *state = current->state;
    ir *code = state->code;
    if (current->nest->loop_count == 0) {
        run_body(current, NO_VALUE);
        return;
    }
    run_compute_operands(current);
    const ir_value first = ir_builtin_value(code, IR_FIRST_TASK, "first");
    const ir_value end = ir_builtin_value(code, IR_END_TASK, "end");
    ir_value starts[KERNEL_MAX_LOOPS] = {0};
    run_locate(current, ir_loop(code, "task", first, end, ir_index(code, 1)), starts);

    const kernel_loop *loops = kernel_loops(state->description);
    int32_t first_tiled = 0;
    for (; loops[first_tiled].tile == NO_VALUE; first_tiled++)
        values_bind(state, first_tiled, starts[first_tiled]);
    for (int32_t loop = first_tiled; loop <= current->last_loop; loop++) {
        range *span = &current->ranges[loop];
        const ir_value past = ir_binary(code, OP_ADD, starts[loop], run_unit(current, loop));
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
    const int32_t teams_per_group = description->device.block_size / description->team;
    const bool interleaved = description->team_step > 1;
    ir_value high = ir_builtin_value(code, IR_THREAD, "thread");
    const ir_value low = run_take_digit(
        code, &high, ir_index(code, interleaved ? teams_per_group : description->team));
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
            const ir_value threads =
                ir_with_number(code, OP_DIVIDE, run_unit(current, loop), lanes);
            within[loop] = ir_with_number(code, OP_MULTIPLY, run_take_digit(code, &number, threads),
                                          current->nest->spread ? 1 : lanes);
        }
    }
    run_locate(current, number, starts);
    for (int32_t loop = 0; loop <= current->last_loop; loop++) {
        ir_value at = ir_binary(code, OP_ADD, starts[loop], within[loop]);
        if (loop == run_loop_in_place(current, 0) || loops[loop].tile != NO_VALUE) {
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
    run current = run_begin(&state, &stores);
    (target_is_gpu(&description->device) ? run_threads : run_tasks)(&current);
    ir_finish(code);
    return code;
}
