#include "codegen/lower/stage.h"

#include "codegen/lower/access.h"
#include "codegen/lower/scan.h"
#include "codegen/lower/sequence.h"
#include "codegen/lower/transpose.h"

#include <string.h>

static bool on_gpu(const lowering *state)
{
    return target_is_gpu(&state->description->device);
}

static int32_t lanes_of(const pass *current)
{
    return current->stage->schedule.lanes;
}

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

/* The same pass with the results for the interior, which keep the same accumulators. */
static pass pass_for_interior(const pass *current)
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
    return ir_index(current->state->code, loop == current->last_loop ? lanes_of(current) : 1);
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
           lanes_of(current);
}

static void run_steps(const pass *current, range span, ir_value step);

/* The same results, over the loops of stage 0. */
static void run_tile_row(const pass *current)
{
    lowering *state = current->state;
    pass row = *current;
    row.stage = &state->description->stages[0];
    row.last_loop = stage_last_loop(row.stage);
    run_steps(&row, state->tile[row.last_loop], ir_index(state->code, lanes_of(&row)));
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

static void run_vector(const pass *current, ir_value live)
{
    lowering *state = current->state;
    const scope outside = scope_enter(state);
    if (lanes_of(current) > 1) {
        state->here.lanes = lanes_of(current);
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

/* NO_VALUE unless the body has a version for the interior that can run here. */
static ir_value find_is_interior(const pass *current)
{
    lowering *state = current->state;
    const int32_t edge = state->description->stages[current->carried.stage].edge;
    if (edge == NO_VALUE || state->here.live != NO_VALUE ||
        current->stage->schedule.level == AT_TILE_ROW)
        return NO_VALUE;
    return ir_name(state->code, "interior",
                   ir_with_number(state->code, OP_EQUAL, scope_index(state, edge), 0));
}

/* How many of a GPU thread's lanes are within the extent; NO_VALUE if always all. */
static ir_value find_left(const pass *current)
{
    const lowering *state = current->state;
    ir *code = state->code;
    const tail_strategy tail = current->stage->schedule.tail;
    if (!on_gpu(state) || tail == TAIL_NONE || tail == TAIL_SHIFTED)
        return NO_VALUE;
    const ir_value rest = ir_binary(code, OP_SUBTRACT, current->ranges[current->last_loop].end,
                                    state->here.variables[current->last_loop]);
    return ir_name(code, "left", ir_divide_up(code, rest, ir_index(code, spacing_of(current))));
}

/* Runs a simpler version of the body where `is_plain` holds, unless that is NO_VALUE. */
static void run_either(const pass *current, ir_value is_plain, bool in_interior,
                       ir_value plain_live, ir_value live)
{
    ir *code = current->state->code;
    if (is_plain != NO_VALUE) {
        const pass plain = in_interior ? pass_for_interior(current) : *current;
        ir_if(code, is_plain);
        run_vector(&plain, plain_live);
        ir_else(code);
    }
    run_vector(current, live);
    if (is_plain != NO_VALUE)
        ir_end(code);
}

void pass_run_body(const pass *current)
{
    ir *code = current->state->code;
    const ir_value left = find_left(current), is_interior = find_is_interior(current);
    ir_value is_plain = is_interior;
    if (left != NO_VALUE &&
        (is_interior != NO_VALUE || current->stage->schedule.tail == TAIL_SPLIT)) {
        is_plain = ir_with_number(code, OP_GREATER_EQUAL, left, lanes_of(current));
        if (is_interior != NO_VALUE)
            is_plain = ir_binary(code, OP_BITWISE_AND, is_interior, is_plain);
    }
    run_either(current, is_plain, is_interior != NO_VALUE, NO_VALUE, left);
}

/* The start of a vector, or of one element, moved back if it would pass the end. */
static ir_value shift_inwards(const pass *current, int32_t loop, ir_value start)
{
    ir *code = current->state->code;
    return expand_pair(code, OP_MINIMUM, start,
                       ir_with_number(code, OP_SUBTRACT, current->ranges[loop].end,
                                      loop == current->last_loop ? lanes_of(current) : 1));
}

/* How many vectors or elements a block's tile has along a loop, with any halo. */
static int32_t steps_in_tile(const pass *current, int32_t loop)
{
    const lowering *state = current->state;
    const kernel_loop *loops = kernel_loops(state->description);
    const int32_t lanes = loop == current->last_loop ? lanes_of(current) : 1;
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
                                     loop == current->last_loop ? lanes_of(current) : 1));
        if (current->stage->schedule.level == AT_TILE) {
            scope_bind(state, loop, shift_inwards(current, loop, start));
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

static const kernel_value *find_peeled_store(const pass *current)
{
    for (int32_t at = 0; at < current->stores.count; at++) {
        const kernel_value *store = lowering_value(current->state, current->stores.items[at]);
        if (store->access.hints & ACCESS_PEELED)
            return store;
    }
    return NULL;
}

/* The first position in the span at which the store's address is a multiple of `unit`. */
static ir_value find_aligned(const pass *current, range span, const kernel_value *store, int unit)
{
    lowering *state = current->state;
    ir *code = state->code;
    const scope outside = scope_enter(state);
    scope_bind(state, current->last_loop, span.begin);
    const ir_value address = scope_index(state, store->operands[0]);
    state->here = outside;
    const ir_value head = ir_with_number(
        code, OP_BITWISE_AND, ir_binary(code, OP_SUBTRACT, ir_index(code, 0), address), unit - 1);
    return ir_name(
        code, "aligned",
        expand_pair(code, OP_MINIMUM, ir_binary(code, OP_ADD, span.begin, head), span.end));
}

/* The part of a span that runs in whole vectors. A streamed store takes whole cache lines, since a
 * line that also gets ordinary stores goes to memory and back between them. */
static range find_whole(const pass *current, range span, const kernel_value *peeled)
{
    ir *code = current->state->code;
    const tail_strategy tail = current->stage->schedule.tail;
    if (on_gpu(current->state) || (!peeled && (tail == TAIL_NONE || tail == TAIL_SHIFTED)))
        return span;
    const int line = peeled ? dtype_count_in(peeled->type, CACHE_LINE) : 0;
    const int unit = line > lanes_of(current) ? line : lanes_of(current);
    const ir_value begin = peeled ? find_aligned(current, span, peeled, unit) : span.begin;
    const ir_value spare = ir_with_number(code, OP_BITWISE_AND,
                                          ir_binary(code, OP_SUBTRACT, span.end, begin), unit - 1);
    return (range){begin, ir_name(code, "tail", ir_binary(code, OP_SUBTRACT, span.end, spare))};
}

static void run_masked(const pass *current, ir_value first, ir_value left)
{
    const scope outside = scope_enter(current->state);
    scope_bind(current->state, current->last_loop, first);
    ir_name(current->state->code, "left", left);
    const ir_value is_interior = find_is_interior(current);
    run_either(current, is_interior, is_interior != NO_VALUE, left, left);
    current->state->here = outside;
}

/* What lies before and after the whole vectors. Both ends share one copy of the body. */
static void run_both_ends(const pass *current, range span, range whole)
{
    ir *code = current->state->code;
    const ir_value lanes = ir_index(code, lanes_of(current));
    const ir_value side =
        ir_loop(code, "side", ir_index(code, 0), ir_index(code, 2), ir_index(code, 1));
    const ir_value is_head = ir_with_number(code, OP_EQUAL, side, 0);
    const ir_value begin = ir_select(code, is_head, span.begin, whole.end);
    const ir_value end = ir_select(code, is_head, whole.begin, span.end);
    const ir_value first = ir_loop(code, "edge", begin, end, lanes);
    run_masked(current, first,
               expand_pair(code, OP_MINIMUM, ir_binary(code, OP_SUBTRACT, end, first), lanes));
    ir_end(code);
    ir_end(code);
}

static void run_steps(const pass *current, range span, ir_value step)
{
    lowering *state = current->state;
    ir *code = state->code;
    const stage_schedule *schedule = &current->stage->schedule;
    const kernel_value *peeled = find_peeled_store(current);
    const range whole = find_whole(current, span, peeled);
    const scope outside = scope_enter(state);
    const ir_value counter = ir_loop(
        code,
        schedule->is_fused || schedule->is_unrolled || schedule->tail == TAIL_SHIFTED ? "step"
                                                                                      : NULL,
        whole.begin, whole.end, step);
    ir_value starts[KERNEL_MAX_LOOPS];
    starts[current->last_loop] =
        schedule->is_unrolled
            ? ir_binary(code, OP_ADD, counter,
                        ir_with_number(code, OP_MULTIPLY, state->member, schedule->lanes))
        : schedule->tail == TAIL_SHIFTED ? shift_inwards(current, current->last_loop, counter)
                                         : counter;
    if (schedule->is_fused)
        pass_locate(current, counter, starts);
    for (int32_t loop = schedule->is_fused ? current->stage->first_loop : current->last_loop;
         loop <= current->last_loop; loop++)
        scope_bind(state, loop, starts[loop]);
    pass_run_body(current);
    ir_end(code);
    state->here = outside;
    if (peeled) {
        run_both_ends(current, span, whole);
    } else if (whole.end != span.end) {
        ir_if(code, ir_binary(code, OP_LESS, whole.end, span.end));
        run_masked(current, whole.end, ir_binary(code, OP_SUBTRACT, span.end, whole.end));
        ir_end(code);
    }
}

/* Threads that share a scan shuffle at every step, so all of them must take the same steps. In the
 * last, those that are past the end repeat its first vector, and store nothing. */
static void run_steps_together(const pass *current, range span, ir_value step)
{
    lowering *state = current->state;
    ir *code = state->code;
    const ir_value own = ir_with_number(code, OP_MULTIPLY, state->member, lanes_of(current));
    /* PoCL loses the running total on its way from the loop into a branch that has barriers, so
     * there the last step is always taken, and may be a whole one. */
    const bool always_ends = state->description->device.features & TARGET_LOOPED_THREADS;
    const ir_value spare = ir_with_number(
        code, OP_ADD,
        ir_modulo(code, ir_with_number(code, OP_SUBTRACT, span.end, always_ends), step),
        always_ends);
    const ir_value tail = ir_name(code, "tail", ir_binary(code, OP_SUBTRACT, span.end, spare));
    const scope outside = scope_enter(state);
    scope_bind(state, current->last_loop,
               ir_binary(code, OP_ADD, ir_loop(code, "step", span.begin, tail, step), own));
    run_vector(current, NO_VALUE);
    ir_end(code);
    state->here = outside;

    if (!always_ends)
        ir_if(code, ir_with_number(code, OP_GREATER, spare, 0));
    const ir_value inside = ir_name(code, "inside", ir_binary(code, OP_LESS, own, spare));
    const ir_value first =
        ir_binary(code, OP_ADD, tail, ir_select(code, inside, own, ir_index(code, 0)));
    pass last = *current;
    last.carried.counts = inside;
    last.may_store = ir_binary(code, OP_BITWISE_AND, current->may_store, inside);
    run_masked(&last, first, ir_binary(code, OP_SUBTRACT, span.end, first));
    if (!always_ends)
        ir_end(code);
}

static void run_innermost(const pass *current, range span)
{
    lowering *state = current->state;
    ir *code = state->code;
    const stage_schedule *schedule = &current->stage->schedule;
    const int32_t unit = schedule->is_fused ? 1 : schedule->lanes;
    const ir_value step = ir_index(code, (int64_t)unit * current->sharing);
    const bool is_together = current->sharing > 1 && current->carried.scans;
    if (current->sharing > 1 && !schedule->is_unrolled && !is_together)
        span.begin = ir_with_number(code, OP_MULTIPLY, state->member,
                                    schedule->layout == LANES_INTERLEAVED ? 1 : unit);
    if (!accumulate_has_blocks(&current->carried)) {
        (is_together ? run_steps_together : run_steps)(current, span, step);
        return;
    }
    const ir_value length = ir_with_number(code, OP_MULTIPLY, step, schedule->sum_block);
    const ir_value block = ir_loop(code, "block", span.begin, span.end, length);
    const ir_value end =
        expand_pair(code, OP_MINIMUM, ir_binary(code, OP_ADD, block, length), span.end);
    (is_together ? run_steps_together
                 : run_steps)(current, (range){block, ir_name(code, "block_end", end)}, step);
    accumulate_end_block(state, &current->carried);
    ir_end(code);
}

void pass_run_loops(const pass *current, int32_t loop)
{
    lowering *state = current->state;
    pass_hoist(current);
    if (loop == current->last_loop) {
        run_innermost(current, current->ranges[loop]);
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
    run_innermost(current, span);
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
    } else if (on_gpu(state) && current->stage->schedule.level == AT_TILE) {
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
        for (int round = on_gpu(state) ? 0 : 1; round < 2; round++) {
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
