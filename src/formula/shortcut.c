/* The commonest formulas are short and element-wise, and their handles would cost more than their
 * nodes. This builds the nodes alone. It gives up at the first difficulty, and leaves the error's
 * wording to the machine. */
#include "src/formula/bytecode.h"
#include "src/graph/growth.h"
#include "src/graph/scope.h"
#include "src/ops/elementwise.h"

#include <weft/lifetime.h>

enum { MOST_INSTRUCTIONS = 128 };

/* No instruction adds more than one to any of these. */
typedef struct shortcut {
    operand variables[MOST_INSTRUCTIONS], stack[MOST_INSTRUCTIONS], *top;
    node *owned[MOST_INSTRUCTIONS]; /* the operands only borrow */
    int owned_count;
} shortcut;

static bool is_element_wise(const bytecode *compiled, const instruction *step)
{
    if (step->code == OPCODE_CONSTANT)
        return compiled->constants[step->operand].kind == FORMULA_ARRAY;
    if (step->code != OPCODE_OPERATOR && step->code != OPCODE_CALL)
        return step->code == OPCODE_LOAD || step->code == OPCODE_STORE;
    for (int32_t at = 0; step->code == OPCODE_CALL && at < step->count; at++)
        if (instruction_parameter(step, at) != at)
            return false;
    return step->callee->is_operation &&
           step->count == operation_table[step->callee->operation].arity;
}

bool shortcut_suits(const bytecode *compiled)
{
    bool suits = compiled->instruction_count <= MOST_INSTRUCTIONS;
    for (int32_t at = 0; suits && at < compiled->instruction_count; at++)
        suits = is_element_wise(compiled, &compiled->instructions[at]);
    return suits;
}

static void own(shortcut *state, const operand *made)
{
    if (made->array)
        state->owned[state->owned_count++] = made->array;
}

static bool bind_input(shortcut *state, const input *wanted, const bindings *bound)
{
    const int64_t found = binding_find(bound, wanted->name);
    if (found < 0 && (found != BINDING_NOT_FOUND || wanted->fallback.kind != FORMULA_ARRAY))
        return false;
    operand *variable = &state->variables[wanted->variable];
    if (operand_acquire("", found < 0 ? wanted->fallback.array : bound->values[found], variable) !=
        WF_OK)
        return false;
    own(state, variable);
    if (variable->array)
        growth_limit(variable->array);
    return !variable->array || atomic_load(&variable->array->context->lost_nodes) == 0;
}

static bool run_instruction(shortcut *state, const bytecode *compiled, const instruction *step)
{
    if (step->code == OPCODE_CONSTANT)
        return operand_acquire("", compiled->constants[step->operand].array, state->top++) == WF_OK;
    if (step->code == OPCODE_LOAD) {
        *state->top++ = state->variables[step->operand];
    } else if (step->code == OPCODE_STORE) {
        state->variables[step->operand] = *--state->top;
    } else {
        operand made;
        state->top -= step->count;
        if (!elementwise_try(step->callee->operation, state->top, &made))
            return false;
        own(state, &made);
        *state->top++ = made;
    }
    return true;
}

static bool give_results(const shortcut *state, wf_array *results)
{
    const ptrdiff_t count = state->top - state->stack;
    wf_array made[MOST_INSTRUCTIONS];
    for (ptrdiff_t at = 0; at < count; at++) {
        const operand *each = &state->stack[at];
        made[at] = each->array ? scope_adopt_node(WF_OK, node_retain(each->array))
                   : dtype_is_complex(each->dtype)
                       ? tag_make_complex(each->value.real, each->imaginary)
                       : number_make(each->dtype, each->flags, each->value);
        if (tag_kind_of(made[at]) != TAG_ERROR)
            continue;
        while (at-- > 0)
            wf_release(made[at]);
        return false;
    }
    memcpy(results, made, (size_t)count * sizeof *made);
    return true;
}

bool shortcut_run(const bytecode *compiled, const bindings *bound, wf_array *results)
{
    shortcut state;
    state.top = state.stack;
    state.owned_count = 0;
    bool going = true;
    for (int32_t at = 0; going && at < compiled->input_count; at++)
        going = bind_input(&state, &compiled->inputs[at], bound);
    for (int32_t at = 0; going && at < compiled->instruction_count; at++)
        going = run_instruction(&state, compiled, &compiled->instructions[at]);
    going = going && give_results(&state, results);
    while (state.owned_count > 0)
        node_release(state.owned[--state.owned_count]);
    return going;
}
