#include "codegen/lower/stage.h"

#include "codegen/lower/access.h"
#include "codegen/lower/scan.h"
#include "codegen/lower/sequence.h"
#include "codegen/lower/steps.h"
#include "codegen/lower/transpose.h"

#include <string.h>

static range range_with_halo(lowering *state, int32_t loop)
{
    const kernel_loop *own = &kernel_loops(state->description)[loop];
    state->origins[loop] = state->origins[own->follows];
    return (range){state->origins[loop],
                   ir_binary(state->code, OP_ADD, state->tile[own->follows].end,
                             scope_index(state, own->extent))};
}

pass pass_begin(lowering *state, int32_t stage)
{
    const kernel_stage *described = &state->description->stages[stage];
    pass made = {.state = state,
                 .stage = described,
                 .carried = {.stage = stage, .counts = NO_VALUE},
                 .last_loop = stage_last_loop(described),
                 .sharing = stage_sharing(state->description, stage),
                 .may_store = NO_VALUE};
    for (int32_t loop = described->first_loop; loop <= made.last_loop; loop++)
        made.ranges[loop] =
            described->schedule.level == AT_TILE
                ? range_with_halo(state, loop)
                : (range){ir_index(state->code, 0),
                          scope_index(state, kernel_loops(state->description)[loop].extent)};
    return made;
}

void pass_add_result(pass *current, int32_t value)
{
    arena *scratch = current->state->code->scratch;
    const kernel_value *result = lowering_value(current->state, value);
    if (result->stage != current->carried.stage) {
        LIST_PUSH(scratch, current->needed, value);
        return;
    }
    if (result->kind == VALUE_REDUCE)
        LIST_PUSH(scratch, current->carried.accumulators, (accumulator){.value = value});
    else
        LIST_PUSH(scratch, current->stores, value);
    for (int which = 0; which < VALUE_OPERANDS; which++)
        if (result->operands[which] != NO_VALUE && which != OPERAND_GENERAL)
            LIST_PUSH(scratch, current->needed, result->operands[which]);
}

static int32_t find_for_interior(const kernel *description, int32_t result)
{
    for (int32_t value = result; value < description->value_count; value++)
        if (value_is_result(&description->values[value]) &&
            description->values[value].operands[OPERAND_GENERAL] == result)
            return value;
    return result;
}

pass pass_for_interior(const pass *current)
{
    const kernel *description = current->state->description;
    pass interior = *current;
    memset(&interior.needed, 0, sizeof interior.needed);
    memset(&interior.stores, 0, sizeof interior.stores);
    memset(&interior.carried.accumulators, 0, sizeof interior.carried.accumulators);
    for (int32_t at = 0; at < current->stores.count; at++)
        pass_add_result(&interior, find_for_interior(description, current->stores.items[at]));
    for (int32_t at = 0; at < current->carried.accumulators.count; at++) {
        accumulator same = current->carried.accumulators.items[at];
        same.value = find_for_interior(description, same.value);
        pass_add_result(&interior, same.value);
        interior.carried.accumulators.items[at] = same;
    }
    return interior;
}

ir_value pass_unit(const pass *current, int32_t loop)
{
    const int32_t tile = kernel_loops(current->state->description)[loop].tile;
    if (tile != NO_VALUE)
        return scope_index(current->state, tile);
    return ir_index(current->state->code, loop == current->last_loop ? pass_lanes(current) : 1);
}

static ir_value steps_of(const pass *current, int32_t loop)
{
    return ir_divide_up(current->state->code, current->ranges[loop].end, pass_unit(current, loop));
}

/* The loop that has a place among the digits of a count. */
static int32_t loop_in_place(const pass *current, int32_t place)
{
    const bool is_swapped =
        current->stage->schedule.layout == LANES_IN_COLUMN && place >= current->last_loop - 1;
    return is_swapped ? 2 * current->last_loop - 1 - place : place;
}

int32_t pass_outermost_loop(const pass *current)
{
    return loop_in_place(current, current->stage->first_loop);
}

void pass_locate(const pass *current, ir_value number, ir_value *starts)
{
    ir *code = current->state->code;
    for (int32_t place = current->last_loop; place >= current->stage->first_loop; place--) {
        const int32_t loop = loop_in_place(current, place);
        const ir_value digit = place == current->stage->first_loop
                                   ? number
                                   : ir_take_digit(code, &number, steps_of(current, loop));
        starts[loop] = ir_binary(code, OP_MULTIPLY, digit, pass_unit(current, loop));
    }
}

static int32_t spacing_of(const pass *current)
{
    const lowering *state = current->state;
    if (current->stage->schedule.layout != LANES_INTERLEAVED)
        return 1;
    if (current->sharing > 1)
        return current->sharing;
    return lowering_constant(state, kernel_loops(state->description)[current->last_loop].tile) /
           pass_lanes(current);
}

/* The same results, over the loops of stage 0. */
static void run_tile_row(const pass *current)
{
    lowering *state = current->state;
    pass row = *current;
    row.stage = &state->description->stages[0];
    row.last_loop = stage_last_loop(row.stage);
    steps_run(&row, state->tile[row.last_loop], ir_index(state->code, pass_lanes(&row)));
}

static void run_stores(const pass *current)
{
    lowering *state = current->state;
    const bool is_guarded = current->may_store != NO_VALUE && current->stores.count > 0;
    if (is_guarded)
        ir_if(state->code, current->may_store);
    access_store(state, current->stores.items, current->stores.count);
    if (is_guarded)
        ir_end(state->code);
}

void pass_run_vector(const pass *current, ir_value live)
{
    lowering *state = current->state;
    const scope outside = scope_enter(state);
    if (pass_lanes(current) > 1) {
        state->here.lanes = pass_lanes(current);
        state->here.spacing = spacing_of(current);
        state->here.live = live;
    }
    pass_hoist(current);
    if (current->stage->schedule.level == AT_TILE_ROW) {
        run_tile_row(current);
    } else {
        accumulate_step(state, &current->carried);
        run_stores(current);
    }
    state->here = outside;
}

bool pass_has_interior(const pass *current)
{
    return pass_edge(current) != NO_VALUE && current->state->here.live == NO_VALUE &&
           current->stage->schedule.level != AT_TILE_ROW;
}

ir_value pass_find_is_interior(const pass *current)
{
    lowering *state = current->state;
    if (!pass_has_interior(current))
        return NO_VALUE;
    return ir_name(
        state->code, "interior",
        ir_with_number(state->code, OP_EQUAL, scope_index(state, pass_edge(current)), 0));
}

/* How many of a GPU thread's lanes are within the extent; NO_VALUE if always all. */
static ir_value find_left(const pass *current)
{
    const lowering *state = current->state;
    ir *code = state->code;
    const tail_strategy tail = current->stage->schedule.tail;
    if (!lowering_is_for_gpu(state) || tail == TAIL_NONE || tail == TAIL_SHIFTED)
        return NO_VALUE;
    const ir_value rest = ir_binary(code, OP_SUBTRACT, current->ranges[current->last_loop].end,
                                    state->here.variables[current->last_loop]);
    return ir_name(code, "left", ir_divide_up(code, rest, ir_index(code, spacing_of(current))));
}

void pass_run_either(const pass *current, ir_value is_plain, bool in_interior, ir_value plain_live,
                     ir_value live)
{
    ir *code = current->state->code;
    if (is_plain != NO_VALUE) {
        const pass plain = in_interior ? pass_for_interior(current) : *current;
        ir_if(code, is_plain);
        pass_run_vector(&plain, plain_live);
        ir_else(code);
    }
    pass_run_vector(current, live);
    if (is_plain != NO_VALUE)
        ir_end(code);
}

void pass_run_body(const pass *current)
{
    ir *code = current->state->code;
    const ir_value left = find_left(current), is_interior = pass_find_is_interior(current);
    ir_value is_plain = is_interior;
    if (left != NO_VALUE &&
        (is_interior != NO_VALUE || current->stage->schedule.tail == TAIL_SPLIT)) {
        is_plain = ir_with_number(code, OP_GREATER_EQUAL, left, pass_lanes(current));
        if (is_interior != NO_VALUE)
            is_plain = ir_binary(code, OP_BITWISE_AND, is_interior, is_plain);
    }
    pass_run_either(current, is_plain, is_interior != NO_VALUE, NO_VALUE, left);
}

ir_value pass_shift_inwards(const pass *current, int32_t loop, ir_value start)
{
    ir *code = current->state->code;
    return expand_pair(code, OP_MINIMUM, start,
                       ir_with_number(code, OP_SUBTRACT, current->ranges[loop].end,
                                      loop == current->last_loop ? pass_lanes(current) : 1));
}

/* How many vectors or elements a block's tile has along a loop, with any halo. */
static int32_t steps_in_tile(const pass *current, int32_t loop)
{
    const lowering *state = current->state;
    const kernel_loop *loops = kernel_loops(state->description);
    const int32_t lanes = loop == current->last_loop ? pass_lanes(current) : 1;
    const int32_t length = current->stage->schedule.level == AT_TILE
                               ? lowering_constant(state, loops[loops[loop].follows].tile) +
                                     lowering_constant(state, loops[loop].extent)
                               : lowering_constant(state, loops[loop].tile);
    return (length + lanes - 1) / lanes;
}

void pass_run_tile(const pass *current)
{
    lowering *state = current->state;
    ir *code = state->code;
    int64_t count = 1;
    for (int32_t loop = current->stage->first_loop; loop <= current->last_loop; loop++)
        count *= steps_in_tile(current, loop);
    pass_hoist(current);
    const scope outside = scope_enter(state);
    ir_value number =
        ir_loop(code, "turn", ir_builtin_value(code, IR_THREAD, "thread"), ir_index(code, count),
                ir_index(code, state->description->device.block_size));
    ir_value inside = NO_VALUE;
    for (int32_t place = current->last_loop; place >= current->stage->first_loop; place--) {
        const int32_t loop = loop_in_place(current, place);
        const ir_value digit =
            place == current->stage->first_loop
                ? number
                : ir_take_digit(code, &number, ir_index(code, steps_in_tile(current, loop)));
        const ir_value start =
            ir_binary(code, OP_ADD, current->ranges[loop].begin,
                      ir_with_number(code, OP_MULTIPLY, digit,
                                     loop == current->last_loop ? pass_lanes(current) : 1));
        if (current->stage->schedule.level == AT_TILE) {
            scope_bind(state, loop, pass_shift_inwards(current, loop, start));
            continue;
        }
        scope_bind(state, loop, start);
        const ir_value fits = ir_binary(code, OP_LESS, start, current->ranges[loop].end);
        inside = inside == NO_VALUE ? fits : ir_binary(code, OP_BITWISE_AND, inside, fits);
    }
    if (inside != NO_VALUE)
        ir_if(code, inside);
    pass_run_body(current);
    if (inside != NO_VALUE)
        ir_end(code);
    ir_end(code);
    state->here = outside;
}

void pass_run_loops(const pass *current, int32_t loop)
{
    lowering *state = current->state;
    pass_hoist(current);
    if (loop == current->last_loop) {
        steps_run_in_blocks(current, current->ranges[loop]);
        return;
    }
    const scope outside = scope_enter(state);
    const range span = current->ranges[loop];
    scope_bind(state, loop,
               ir_loop(state->code, NULL, span.begin, span.end, ir_index(state->code, 1)));
    pass_run_loops(current, loop + 1);
    ir_end(state->code);
    state->here = outside;
}

static void run_fused_loops(const pass *current)
{
    ir *code = current->state->code;
    range span = {ir_index(code, 0), ir_index(code, 1)};
    for (int32_t loop = current->stage->first_loop; loop <= current->last_loop; loop++)
        span.end = ir_binary(code, OP_MULTIPLY, span.end, steps_of(current, loop));
    steps_run_in_blocks(current, span);
}

/* Threads that are not active skip a stage that only stores, and otherwise skip its stores. */
static void run_pass(pass *current)
{
    lowering *state = current->state;
    const bool is_skipped =
        state->is_active != NO_VALUE && current->carried.accumulators.count == 0;
    if (is_skipped)
        ir_if(state->code, state->is_active);
    else
        current->may_store = state->is_active;
    accumulate_begin(state, &current->carried);
    const scope outside = scope_enter(state);
    if (current->stage->schedule.is_fused) {
        run_fused_loops(current);
    } else if (lowering_is_for_gpu(state) && current->stage->schedule.level == AT_TILE) {
        pass_run_tile(current);
        ir_simple(state->code, IR_BARRIER, WF_BOOL, NO_VALUE, NO_VALUE);
    } else {
        pass_run_loops(current, current->stage->first_loop);
    }
    state->here = outside;
    if (is_skipped)
        ir_end(state->code);
}

/* Gives an accumulator to each of the stage's scans that the pass needs. */
static void add_scans(pass *current)
{
    const kernel *description = current->state->description;
    arena *scratch = current->state->code->scratch;
    bool *is_needed = ARENA_NEW(scratch, bool, description->value_count);
    for (int32_t at = 0; at < current->needed.count; at++)
        is_needed[current->needed.items[at]] = true;
    for (int32_t value = description->value_count - 1; value >= 0; value--) {
        const kernel_value *each = &description->values[value];
        if (!is_needed[value] || current->state->here.values[value] != NO_VALUE)
            continue;
        for (int which = 0; which < VALUE_OPERANDS; which++)
            if (each->operands[which] != NO_VALUE)
                is_needed[each->operands[which]] = true;
        if (each->kind == VALUE_SCAN && each->stage == current->carried.stage) {
            current->carried.scans = true;
            LIST_PUSH(scratch, current->carried.accumulators, (accumulator){.value = value});
        }
    }
}

static void run_stage(lowering *state, int32_t stage, const int32_t *results, int32_t count)
{
    const stage_schedule *schedule = &state->description->stages[stage].schedule;
    if (schedule->carries && schedule->level == AT_ELEMENT) {
        sequence_run(state, stage);
        return;
    }
    pass current = pass_begin(state, stage);
    for (int32_t at = 0; at < count; at++)
        if (current.stage->schedule.level == AT_TILE_TRANSPOSED)
            transpose_tile(state, lowering_value(state, results[at]));
        else
            pass_add_result(&current, results[at]);
    add_scans(&current);
    if (current.needed.count > 0)
        run_pass(&current);
    /* A result that is in memory has no value, and this only marks it as done. */
    for (int32_t at = 0; at < count; at++)
        state->here.values[results[at]] = ir_index(state->code, 0);
    accumulate_finish(state, &current.carried);
}

/* Marks what the pass still needs and the open loops allow, and returns the last phase of that. */
static int32_t find_due(const pass *current, bool *due)
{
    const lowering *state = current->state;
    int32_t last_phase = 0;
    for (int32_t at = 0; at < current->needed.count; at++)
        due[current->needed.items[at]] = true;
    for (int32_t value = state->description->value_count - 1; value >= 0; value--) {
        const kernel_value *each = lowering_value(state, value);
        due[value] &= state->here.values[value] == NO_VALUE;
        for (int which = 0; due[value] && which < VALUE_OPERANDS; which++)
            if (each->operands[which] != NO_VALUE)
                due[each->operands[which]] = true;
        due[value] &= (state->facts[value].loops & ~state->here.open) == 0;
        if (due[value] && state->facts[value].phase > last_phase)
            last_phase = state->facts[value].phase;
    }
    return last_phase;
}

static void run_due_stages(lowering *state, const bool *due, int32_t phase)
{
    const kernel *description = state->description;
    for (int32_t turn = 1; turn < description->stage_count; turn++) {
        const int32_t stage = kernel_stage_in_turn(description, turn);
        LIST(int32_t) results = {0};
        for (int32_t value = 0; value < description->value_count; value++) {
            const kernel_value *each = &description->values[value];
            if (due[value] && value_is_result(each) && each->stage == stage &&
                state->facts[value].phase == phase)
                LIST_PUSH(state->code->scratch, results, value);
        }
        if (results.count > 0)
            run_stage(state, stage, results.items, results.count);
    }
}

void pass_hoist(const pass *current)
{
    lowering *state = current->state;
    const int32_t count = state->description->value_count;
    bool *due = ARENA_NEW(state->code->scratch, bool, count);
    const int32_t last_phase = find_due(current, due);
    for (int32_t phase = 0; phase <= last_phase; phase++) {
        run_due_stages(state, due, phase);
        /* A GPU thread issues all its loads before it needs the first. */
        for (int round = lowering_is_for_gpu(state) ? 0 : 1; round < 2; round++) {
            for (int32_t value = 0; value < count; value++) {
                const dependence *facts = &state->facts[value];
                if (!due[value] || facts->phase != phase || (round == 0 && facts->needs_load) ||
                    state->here.values[value] != NO_VALUE)
                    continue;
                const kernel_value *each = lowering_value(state, value);
                const ir_value computed = each->kind == VALUE_LOAD ? access_load(state, each)
                                          : each->kind == VALUE_SCAN
                                              ? scan_step(state, &current->carried, value)
                                              : scope_compute(state, each);
                state->here.values[value] = computed;
            }
        }
    }
}
