/* Sharing out stage 0: as tasks on a CPU, and as blocks of threads on a GPU. */
#include "codegen/lower/lower.h"

#include "codegen/lower/stage.h"

/* Narrows a loop of stage 0 to the tile that begins at `start`. */
static void enter_tile(pass *current, int32_t loop, ir_value start)
{
    lowering *state = current->state;
    ir *code = state->code;
    range *span = &current->ranges[loop];
    const ir_value length = pass_unit(current, loop);
    span->begin = state->origins[loop] = ir_name(code, "tile_begin", start);
    span->end =
        ir_name(code, "tile_end",
                expand_pair(code, OP_MINIMUM, ir_binary(code, OP_ADD, start, length), span->end));
    state->tile[loop] = *span;
    if (kernel_is_tiled(state->description))
        state->origins[loop] =
            ir_name(code, "origin",
                    expand_pair(code, OP_MAXIMUM, ir_binary(code, OP_SUBTRACT, span->end, length),
                                ir_index(code, 0)));
}

static void run_tiled_block(pass *current)
{
    ir_value starts[KERNEL_MAX_LOOPS] = {0};
    pass_locate(current, ir_builtin_value(current->state->code, IR_BLOCK, "block"), starts);
    for (int32_t loop = 0; loop <= current->last_loop; loop++)
        enter_tile(current, loop, starts[loop]);
    current->state->here.open |= IN_TASK;
    pass_run_tile(current);
}

static void run_tasks(pass *current)
{
    lowering *state = current->state;
    ir *code = state->code;
    if (current->stage->loop_count == 0) {
        pass_run_body(current);
        return;
    }
    pass_hoist(current);
    if (state->description->device.model == MODEL_SCALAR) {
        state->here.open |= IN_TASK;
        pass_run_loops(current, 0);
        return;
    }
    const ir_value first = ir_builtin_value(code, IR_FIRST_TASK, "first");
    const ir_value end = ir_builtin_value(code, IR_END_TASK, "end");
    ir_value starts[KERNEL_MAX_LOOPS] = {0};
    pass_locate(current, ir_loop(code, "task", first, end, ir_index(code, 1)), starts);
    state->here.open |= IN_TASK;

    const kernel_loop *loops = kernel_loops(state->description);
    int32_t first_tiled = 0;
    for (; loops[first_tiled].tile == NO_VALUE; first_tiled++)
        scope_bind(state, first_tiled, starts[first_tiled]);
    for (int32_t loop = first_tiled; loop <= current->last_loop; loop++)
        enter_tile(current, loop, starts[loop]);
    pass_run_loops(current, first_tiled);
    ir_end(code);
}

/* Sets the thread's place among those that share an element, and returns that element's number. */
static ir_value find_element(lowering *state)
{
    ir *code = state->code;
    const thread_schedule threads = state->description->threads;
    const int32_t per_block = state->description->device.block_size / threads.sharing;
    const bool interleaved = threads.stride > 1;
    ir_value high = ir_builtin_value(code, IR_THREAD, "thread");
    const ir_value low =
        ir_take_digit(code, &high, ir_index(code, interleaved ? per_block : threads.sharing));
    state->member = interleaved ? high : low;
    if (threads.sharing > 1)
        ir_name(code, "member", state->member);
    const ir_value earlier =
        ir_with_number(code, OP_MULTIPLY, ir_builtin_value(code, IR_BLOCK, "block"), per_block);
    return ir_binary(code, OP_ADD, earlier, interleaved ? low : high);
}

static void run_threads(pass *current)
{
    lowering *state = current->state;
    ir *code = state->code;
    const kernel_loop *loops = kernel_loops(state->description);
    const stage_schedule *schedule = &current->stage->schedule;
    const bool shares = state->description->threads.sharing > 1;
    ir_value number = find_element(state), within[KERNEL_MAX_LOOPS] = {0},
             starts[KERNEL_MAX_LOOPS] = {0};
    ir_value active = current->last_loop < 0 ? ir_with_number(code, OP_EQUAL, number, 0) : NO_VALUE;

    /* Neighbouring threads fill a tile, if there is one, before they move on to the next. */
    for (int32_t loop = current->last_loop; loop >= 0; loop--) {
        const int32_t lanes = loop == current->last_loop ? schedule->lanes : 1;
        within[loop] = ir_index(code, 0);
        if (loops[loop].tile != NO_VALUE) {
            const ir_value threads =
                ir_with_number(code, OP_DIVIDE, pass_unit(current, loop), lanes);
            within[loop] = ir_with_number(code, OP_MULTIPLY, ir_take_digit(code, &number, threads),
                                          schedule->layout == LANES_INTERLEAVED ? 1 : lanes);
        }
    }
    pass_locate(current, number, starts);
    for (int32_t loop = 0; loop <= current->last_loop; loop++) {
        ir_value at = ir_binary(code, OP_ADD, starts[loop], within[loop]);
        if (loop == pass_outermost_loop(current) || loops[loop].tile != NO_VALUE) {
            const ir_value inside = ir_binary(code, OP_LESS, at, current->ranges[loop].end);
            active = active == NO_VALUE ? inside : ir_binary(code, OP_BITWISE_AND, active, inside);
            /* Threads that are left over repeat the first element's work, and store nothing. */
            if (shares)
                at = ir_select(code, ir_name(code, "active", inside), at, ir_index(code, 0));
        }
        scope_bind(state, loop, at);
    }
    if (shares) {
        state->is_active = active;
        current->may_store = ir_binary(code, OP_BITWISE_AND, active,
                                       ir_with_number(code, OP_EQUAL, state->member, 0));
    } else {
        ir_simple(code, IR_RETURN_UNLESS, WF_BOOL, active, NO_VALUE);
    }
    pass_run_body(current);
}

ir *lower_kernel(arena *scratch, const kernel *description)
{
    ir *code = ir_create(scratch, description);
    lowering state = {.code = code,
                      .description = description,
                      .facts = dependence_analyse(scratch, description),
                      .here = {.values = ARENA_NEW(scratch, ir_value, description->value_count),
                               .lanes = 1,
                               .live = NO_VALUE},
                      .is_active = NO_VALUE};
    for (int32_t value = 0; value < description->value_count; value++)
        state.here.values[value] = NO_VALUE;
    pass outermost = pass_begin(&state, 0);
    for (int32_t value = 0; value < description->value_count; value++) {
        const kernel_value *each = &description->values[value];
        if (each->kind >= VALUE_STORE && !kernel_is_local(description, each->detail) &&
            !value_is_for_interior(each))
            pass_add_result(&outermost, value);
    }
    if (!target_is_gpu(&description->device))
        run_tasks(&outermost);
    else
        (kernel_is_tiled(description) ? run_tiled_block : run_threads)(&outermost);
    ir_finish(code);
    return code;
}
