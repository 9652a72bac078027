#include "src/formula/checkpoint.h"

#include "src/graph/growth.h"
#include "src/graph/handle.h"

#include <weft/evaluate.h>

/* So few masks do not make a loop, and what is built on them should fuse. */
enum { MOST_WITHOUT_STORING = 2 };

typedef STACK(wf_array, 16) array_stack;

static node *node_of(const value *item)
{
    return item->kind == FORMULA_ARRAY && tag_kind_of(item->array) == TAG_HANDLE
               ? handle_node(item->array)
               : NULL;
}

static node *argument_at(const checkpoint *state, int32_t at)
{
    return node_of(&state->variables[state->compiled->inputs[at].variable]);
}

static void measure_arguments(checkpoint *state)
{
    for (int32_t at = 0; at < state->compiled->input_count; at++) {
        node *argument = argument_at(state, at);
        if (argument && argument->serial > state->newest_argument)
            state->newest_argument = argument->serial;
        if (argument && atomic_load(&argument->depth) == 0 && argument->size > state->most_elements)
            state->most_elements = argument->size;
        node_release(argument);
    }
}

/* A lazy argument must stay so under any name, or a second call would meet another graph. */
static bool is_argument(const checkpoint *state, const node *array)
{
    bool found = false;
    for (int32_t at = 0;
         array->serial <= state->newest_argument && at < state->compiled->input_count; at++) {
        node *argument = argument_at(state, at);
        found |= argument == array;
        node_release(argument);
    }
    return found;
}

static bool is_worth_storing(const checkpoint *state, const node *array)
{
    return !array->context->hooks && atomic_load(&array->depth) > node_kind_is_view(array->kind) &&
           size_is_storable(array->size, array->footprint) &&
           size_is_storable(array->size, state->most_elements) && !is_argument(state, array);
}

/* Recurses no deeper than sequences nest. */
static void collect(const checkpoint *state, const value *item, array_stack *chosen)
{
    for (int32_t at = 0; value_is_sequence(item) && item->has_handles && at < item->count; at++)
        collect(state, &item->items[at], chosen);
    node *array = node_of(item);
    if (array && is_worth_storing(state, array))
        (void)STACK_PUSH(*chosen, item->array);
    node_release(array);
}

/* A gradient's rules are formulas too, and run inside a statement of the caller's. */
static bool is_outermost(void)
{
    return growth_pauses == 1;
}

checkpoint checkpoint_begin(const bytecode *compiled, const value *variables)
{
    if (is_outermost())
        growth_largest_evaluated = -1;
    return (checkpoint){
        .compiled = compiled, .variables = variables, .since = compiled->instructions};
}

void checkpoint_after_statement(checkpoint *state, const instruction *end)
{
    if (growth_largest_evaluated < 0 || !is_outermost())
        return;
    if (growth_largest_evaluated > state->most_elements)
        state->most_elements = growth_largest_evaluated;
    if (++state->evaluating_statements == MOST_WITHOUT_STORING)
        measure_arguments(state);
    array_stack chosen;
    STACK_INIT(chosen);
    for (; state->evaluating_statements > MOST_WITHOUT_STORING && state->since < end;
         state->since++)
        if (state->since->code == OPCODE_STORE)
            collect(state, &state->variables[state->since->operand], &chosen);
        else if (state->since->code == OPCODE_CARRY)
            collect(state, &state->variables[state->since->carry.after], &chosen);
    if (chosen.count > 0)
        (void)wf_eval(chosen.count, chosen.items);
    STACK_FREE(chosen);
    growth_largest_evaluated = -1;
}
