#include "codegen/lower/sequence.h"

#include "codegen/lower/access.h"
#include "codegen/lower/stage.h"

typedef struct trips {
    pass current;
    LIST(int32_t) nexts;
    ir_value *variables; /* for each VALUE_CARRY */
    const kernel_value *test;
    ir_value made; /* of a `while`: a variable, which counts its trips */
} trips;

static void need(pass *current, int32_t value)
{
    LIST_PUSH(current->state->code->scratch, current->needed, value);
}

static void list_results(trips *loop, int32_t stage)
{
    lowering *state = loop->current.state;
    for (int32_t value = 0; value < state->description->value_count; value++) {
        const kernel_value *each = lowering_value(state, value);
        if (!value_is_result(each) || each->stage != stage)
            continue;
        if (each->kind == VALUE_STORE) {
            pass_add_result(&loop->current, value);
            continue;
        }
        need(&loop->current, each->operands[0]);
        if (each->kind == VALUE_WHILE) {
            loop->test = each;
        } else {
            need(&loop->current, each->operands[1]);
            LIST_PUSH(state->code->scratch, loop->nexts, value);
        }
    }
}

/* Leaves the loop once the condition fails in every lane that is live. */
static void test_condition(trips *loop)
{
    lowering *state = loop->current.state;
    ir *code = state->code;
    pass first = loop->current;
    first.needed = (__typeof__(first.needed)){0};
    need(&first, loop->test->operands[0]);
    pass_hoist(&first);
    ir_value holds = state->here.values[loop->test->operands[0]];
    if (ir_at(code, holds)->lanes > 1 && state->here.live != NO_VALUE)
        holds = ir_binary(code, OP_BITWISE_AND, holds,
                          ir_binary(code, OP_LESS, scope_lane_numbers(state), state->here.live));
    ir_simple(code, IR_BREAK_UNLESS, WF_BOOL, ir_any(code, holds), NO_VALUE);
    ir_set(code, loop->made,
           ir_with_number(code, OP_ADD, state->here.variables[loop->current.last_loop], 1));
}

static void pass_on(const trips *loop)
{
    lowering *state = loop->current.state;
    ir *code = state->code;
    ir_value *updated = ARENA_NEW(code->scratch, ir_value, loop->nexts.count);
    for (int32_t at = 0; at < loop->nexts.count; at++) {
        updated[at] = state->here.values[lowering_value(state, loop->nexts.items[at])->operands[0]];
        /* A copy, since a variable must not be read after it is set. */
        if (ir_at(code, updated[at])->opcode == IR_GET)
            updated[at] = ir_get(
                code, ir_variable(code, "before", ir_at(code, updated[at])->lanes, updated[at]));
    }
    for (int32_t at = 0; at < loop->nexts.count; at++)
        ir_set(code, loop->variables[lowering_value(state, loop->nexts.items[at])->operands[1]],
               updated[at]);
}

static void run_trip(trips *loop, ir_value number)
{
    lowering *state = loop->current.state;
    ir *code = state->code;
    const scope outside = scope_enter(state);
    scope_bind(state, loop->current.last_loop, number);
    for (int32_t at = 0; at < loop->nexts.count; at++) {
        const int32_t carry = lowering_value(state, loop->nexts.items[at])->operands[1];
        state->here.values[carry] = ir_get(code, loop->variables[carry]);
    }
    if (loop->test)
        test_condition(loop);
    pass_hoist(&loop->current);
    access_store(state, loop->current.stores.items, loop->current.stores.count);
    pass_on(loop);
    state->here = outside;
}

void sequence_run(lowering *state, int32_t stage)
{
    ir *code = state->code;
    trips loop = {.current = pass_begin(state, stage),
                  .variables = ARENA_NEW(code->scratch, ir_value, state->description->value_count)};
    list_results(&loop, stage);
    pass_hoist(&loop.current);
    for (int32_t at = 0; at < loop.nexts.count; at++) {
        const int32_t value = lowering_value(state, loop.nexts.items[at])->operands[1];
        const kernel_value *carry = lowering_value(state, value);
        loop.variables[value] = ir_variable(code, "carried", carry->detail ? state->here.lanes : 1,
                                            state->here.values[carry->operands[0]]);
    }
    if (loop.test)
        loop.made = ir_variable(code, "made", 1, ir_index(code, 0));
    const ir_value end = loop.current.ranges[loop.current.last_loop].end;
    const int together = loop.current.stage->schedule.carries;
    const ir_value first = ir_loop(code, "trip", ir_index(code, 0), end, ir_index(code, together));
    for (int next = 0; next < together; next++)
        run_trip(&loop, ir_with_number(code, OP_ADD, first, next));
    ir_end(code);
    for (int32_t value = 0; value < state->description->value_count; value++) {
        const kernel_value *each = lowering_value(state, value);
        if (value_is_result(each) && each->stage == stage)
            state->here.values[value] = each->kind == VALUE_NEXT
                                            ? ir_get(code, loop.variables[each->operands[1]])
                                            : ir_index(code, 0);
    }
    if (!loop.test)
        return;
    ir_if(code, ir_binary(code, OP_GREATER_EQUAL, ir_get(code, loop.made), end));
    ir_add(code,
           (ir_instruction){.opcode = IR_STORE,
                            .type = WF_U8,
                            .operands = {ir_index(code, 0), NO_VALUE, ir_bits(code, WF_U8, 1)},
                            .detail = loop.test->detail});
    ir_end(code);
}
