#include "codegen/lower/steps.h"

#include <stdlib.h>

/* The store that aligns the pass's streams. It may be made by another pass over the same stage. */
static const kernel_value *find_peeled_store(const pass *current)
{
    const lowering *state = current->state;
    bool streams = false;
    for (int32_t at = 0; at < current->stores.count; at++)
        streams |= lowering_value(state, current->stores.items[at])->access.hints & ACCESS_STREAMED;
    for (int32_t value = 0; streams && value < state->description->value_count; value++) {
        const kernel_value *each = lowering_value(state, value);
        if ((each->access.hints & ACCESS_PEELED) && each->stage == current->carried.stage)
            return each;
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
    if (lowering_is_for_gpu(current->state) ||
        (!peeled && (tail == TAIL_NONE || tail == TAIL_SHIFTED)))
        return span;
    const int line = peeled ? dtype_count_in(peeled->type, CACHE_LINE) : 0;
    const int unit = line > pass_lanes(current) ? line : pass_lanes(current);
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
    const ir_value is_interior = pass_find_is_interior(current);
    pass_run_either(current, is_interior, is_interior != NO_VALUE, left, left);
    current->state->here = outside;
}

/* What lies before and after the whole vectors. Both ends share one copy of the body. */
static void run_both_ends(const pass *current, range span, range whole)
{
    ir *code = current->state->code;
    const ir_value lanes = ir_index(code, pass_lanes(current));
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

/* How much further the vector loop can go, up to `most`, with no change in a stage's edge, which
 * has been computed. An edge is a sum of tests of position, and may test such a sum. */
static ir_value find_reach(const lowering *state, int32_t index, int32_t loop, ir_value most)
{
    ir *code = state->code;
    const kernel_value *each = lowering_value(state, index);
    if (!(state->facts[index].loops >> loop & 1))
        return most;
    if (each->operands[0] == NO_VALUE)
        return ir_index(code, 0);
    const int64_t stride = each->kind == VALUE_OUTSIDE ? (int64_t)each->detail : 0;
    if (stride == 0)
        return find_reach(state, each->operands[1], loop,
                          find_reach(state, each->operands[0], loop, most));
    /* The position is counted from the end that it moves away from. */
    const ir_value bound = state->here.values[each->operands[1]];
    const ir_value given = state->here.values[each->operands[0]];
    const ir_value position = stride > 0 ? given : ir_binary(code, OP_SUBTRACT, bound, given);
    const ir_value side =
        ir_select(code, ir_with_number(code, OP_LESS, position, 0), ir_index(code, -1), bound);
    const ir_value steps = ir_with_number(
        code, OP_DIVIDE, ir_binary(code, OP_SUBTRACT, side, position), (double)llabs(stride));
    return ir_select(code, ir_binary(code, OP_GREATER, position, bound), most,
                     expand_pair(code, OP_MINIMUM, steps, most));
}

/* CPU: the vectors of the interior have a loop of their own, with no test between them. */
static void run_stretches(const pass *current, range whole, ir_value step)
{
    lowering *state = current->state;
    ir *code = state->code;
    const int32_t loop = current->last_loop;
    const ir_value next = ir_variable(code, "next", 1, whole.begin);
    const ir_value last = ir_binary(code, OP_SUBTRACT, whole.end, step);
    const scope outside = scope_enter(state);
    ir_loop(code, "stretch", whole.begin, whole.end, step);
    const ir_value first = expand_pair(code, OP_MINIMUM, ir_get(code, next), last);
    scope_bind(state, loop, first);
    ir_if(code, pass_find_is_interior(current));
    const scope at_first = state->here;
    const ir_value reach =
        find_reach(state, pass_edge(current), loop, ir_binary(code, OP_SUBTRACT, last, first));
    state->here = outside;
    scope_enter(state);
    const ir_value start =
        ir_loop(code, NULL, first,
                ir_with_number(code, OP_ADD, ir_binary(code, OP_ADD, first, reach), 1), step);
    scope_bind(state, loop, start);
    const pass interior = pass_for_interior(current);
    pass_run_vector(&interior, NO_VALUE);
    ir_set(code, next, ir_binary(code, OP_ADD, start, step));
    ir_end(code);
    ir_else(code);
    state->here = at_first;
    pass_run_vector(current, NO_VALUE);
    ir_set(code, next, ir_binary(code, OP_ADD, first, step));
    ir_end(code);
    ir_simple(code, IR_BREAK_UNLESS, WF_BOOL,
              ir_binary(code, OP_LESS, ir_get(code, next), whole.end), NO_VALUE);
    ir_end(code);
    state->here = outside;
}

static void run_whole_steps(const pass *current, range whole, ir_value step)
{
    lowering *state = current->state;
    ir *code = state->code;
    const stage_schedule *schedule = &current->stage->schedule;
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
        : schedule->tail == TAIL_SHIFTED ? pass_shift_inwards(current, current->last_loop, counter)
                                         : counter;
    if (schedule->is_fused)
        pass_locate(current, counter, starts);
    for (int32_t loop = schedule->is_fused ? current->stage->first_loop : current->last_loop;
         loop <= current->last_loop; loop++)
        scope_bind(state, loop, starts[loop]);
    pass_run_body(current);
    ir_end(code);
    state->here = outside;
}

void steps_run(const pass *current, range span, ir_value step)
{
    lowering *state = current->state;
    ir *code = state->code;
    const kernel_value *peeled = find_peeled_store(current);
    const range whole = find_whole(current, span, peeled);
    const bool has_stretches =
        !lowering_is_for_gpu(state) && pass_lanes(current) > 1 && pass_has_interior(current);
    (has_stretches ? run_stretches : run_whole_steps)(current, whole, step);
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
    const ir_value own = ir_with_number(code, OP_MULTIPLY, state->member, pass_lanes(current));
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
    pass_run_vector(current, NO_VALUE);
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

void steps_run_in_blocks(const pass *current, range span)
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
        (is_together ? run_steps_together : steps_run)(current, span, step);
        return;
    }
    const ir_value length = ir_with_number(code, OP_MULTIPLY, step, schedule->sum_block);
    const ir_value block = ir_loop(code, "block", span.begin, span.end, length);
    const ir_value end =
        expand_pair(code, OP_MINIMUM, ir_binary(code, OP_ADD, block, length), span.end);
    (is_together ? run_steps_together
                 : steps_run)(current, (range){block, ir_name(code, "block_end", end)}, step);
    accumulate_end_block(state, &current->carried);
    ir_end(code);
}
