/* Runs bytecode by calling the public interface. A run allocates nothing of its own unless it
 * has a loop, or its frame is too large for the stack. */
#include "src/formula/machine.h"

#include "src/formula/checkpoint.h"
#include "src/formula/constants.h"
#include "src/formula/invocation.h"
#include "src/formula/subscript.h"
#include "src/graph/array.h"
#include "src/graph/growth.h"
#include "src/graph/handle.h"
#include "src/graph/symbol.h"

#include <stdlib.h>
#include <weft/weft.h>

enum { SMALL_FRAME = 256 };

span machine_name_at(const machine *state, const instruction *step)
{
    span name = {state->compiled->source + step->position, 0};
    while (character_in_name(name.start[name.length]) || name.start[name.length] == '$')
        name.length++;
    /* As in fft.rfft. */
    span dotted = {name.start, name.length + (name.start[name.length] == '.')};
    while (character_in_name(dotted.start[dotted.length]))
        dotted.length++;
    return dotted.length > name.length && function_find(dotted) ? dotted : name;
}

static wf_array error_at(const machine *state, int32_t position, wf_status status)
{
    diagnostic_point(state->compiled->source, position);
    return array_error(status);
}

/* The message names what the formula says, not the operations that it is composed of. */
static wf_array error_in_step(const machine *state, const instruction *step, wf_status status)
{
    if (step->code == OPCODE_FOR || step->code == OPCODE_WHILE)
        return diagnostic_is_pointed() ? array_error(status)
                                       : error_at(state, step->position, status);
    span name = step->code == OPCODE_CALL ? machine_name_at(state, step) : span_of("");
    if (step->code == OPCODE_OPERATOR)
        name = function_first_name(step->callee->names);
    /* The manual lists what ranks refuse by the C function, so a subscript's refusal keeps that. */
    if (name.length > 0 || status != WF_ERROR_SPLIT)
        error_rename(name.start, name.length);
    return error_at(state, step->position, status);
}

static wf_status explain_unbound(const machine *state, span name, int64_t problem)
{
    if (problem == BINDING_AMBIGUOUS)
        return error_set(WF_ERROR_FORMULA,
                         "two arguments are named '%.*s': pick one by its "
                         "position, as in $1",
                         SPAN_PRINTED(name));
    if (name.start[0] == '$')
        return error_set(WF_ERROR_FORMULA,
                         "there is no argument %.*s: they count from $1, and "
                         "there are %zu",
                         SPAN_PRINTED(name), state->bound->count);
    suggestion search = {.wanted = name};
    for (size_t position = 0; position < state->bound->count; position++)
        suggestion_offer(&search, binding_name(state->bound, position));
    for (int32_t at = 0; at < state->compiled->instruction_count; at++) {
        const instruction *step = &state->compiled->instructions[at];
        if (step->code == OPCODE_STORE)
            suggestion_offer(&search, machine_name_at(state, step));
    }
    constant_offer_names(&search);
    error_format("unknown name '%.*s'", SPAN_PRINTED(name));
    suggestion_report(&search);
    invocation_mention_unnamed(state->bound);
    return WF_ERROR_FORMULA;
}

/* Nothing is evaluated while a formula runs, so its arguments are held to their bounds first. */
static wf_status check_argument(wf_array argument)
{
    node *array = tag_kind_of(argument) == TAG_HANDLE ? handle_node(argument) : NULL;
    if (array)
        growth_limit(array);
    node_release(array);
    return wf_check(argument);
}

static bool bind_input(machine *state, const input *wanted, wf_array *failure)
{
    const int32_t position = (int32_t)(wanted->name.start - state->compiled->source);
    const int64_t found = binding_find(state->bound, wanted->name);
    if (found == BINDING_NOT_FOUND && wanted->fallback.kind != FORMULA_ABSENT) {
        state->variables[wanted->variable] = wanted->fallback;
        return true;
    }
    if (wanted->is_optional && (found < 0 || wf_check(state->bound->values[found]) != WF_OK))
        return true;
    if (found < 0) {
        *failure = error_at(state, position, explain_unbound(state, wanted->name, found));
        return false;
    }
    const wf_array argument = state->bound->values[found];
    state->variables[wanted->variable] = value_of(argument);
    const wf_status status = check_argument(argument);
    /* An earlier failure flows through as it is, but a bad handle needs its name. */
    if (status != WF_OK)
        *failure =
            tag_kind_of(argument) == TAG_ERROR ? argument : error_at(state, position, status);
    return status == WF_OK;
}

static value *store_items(machine *state, const value *items, int32_t count)
{
    value *stored = state->storage;
    memcpy(stored, items, (size_t)count * sizeof *items);
    state->storage += count;
    return stored;
}

static wf_status to_array(const machine *state, const value *item, wf_array *array)
{
    if (item->kind == FORMULA_ARRAY) {
        *array = item->array;
        return WF_OK;
    }
    if (!value_is_sequence(item))
        return error_set(WF_ERROR_TYPE, "expected an array or a number, not %s",
                         value_describe(item));
    wf_context *context;
    TRY(binding_require_context(state->bound, &context));
    *array = value_sequence_to_array(context, item, WF_NO_DTYPE);
    return wf_check(*array);
}

static wf_status push_array(machine *state, wf_array array)
{
    value *pushed = state->top++;
    pushed->kind = FORMULA_ARRAY;
    pushed->array = array;
    return value_check_fresh(array);
}

static wf_status apply(machine *state, const function *callee, const value *operands)
{
    wf_array arrays[3] = {{0}};
    for (int at = 0; at < callee->required; at++)
        TRY(to_array(state, &operands[at], &arrays[at]));
    if (callee->binary)
        return push_array(state, callee->binary(arrays[0], arrays[1]));
    if (callee->unary)
        return push_array(state, callee->unary(arrays[0]));
    return push_array(state, callee->ternary(arrays[0], arrays[1], arrays[2]));
}

static wf_status run_operator(machine *state, const instruction *step)
{
    state->top -= step->count;
    /* Python would join or repeat tuples, so taking them as arrays would give another answer. */
    if (state->top[0].kind == FORMULA_TUPLE || state->top[step->count - 1].kind == FORMULA_TUPLE)
        return error_set(WF_ERROR_TYPE, "operators do not take tuples; an array is written [1, 2]");
    return apply(state, step->callee, state->top);
}

static wf_status invoke(machine *state, invocation *current)
{
    if (!current->callee->handler)
        return apply(state, current->callee, current->arguments);
    const value result = current->callee->handler(current);
    if (current->failed || result.kind == FORMULA_ARRAY)
        return push_array(state, current->failed ? current->failure : result.array);
    *state->top++ = result;
    return WF_OK;
}

static wf_status run_call(machine *state, const instruction *step)
{
    invocation current = {.callee = step->callee, .storage = state->storage, .bound = state->bound};
    state->storage += step->callee->storage;
    state->top -= step->count;
    for (int32_t at = 0; at < step->count; at++)
        current.arguments[instruction_parameter(step, at)] = state->top[at];
    return invoke(state, &current);
}

wf_status machine_call(const bindings *bound, const function *callee, const value *arguments,
                       value *storage, value *result)
{
    invocation current = {.callee = callee, .storage = storage, .bound = bound};
    memcpy(current.arguments, arguments, sizeof current.arguments);
    return invoke(&(machine){.bound = bound, .top = result}, &current);
}

/* A symbol goes to `*moving`, unless that is NULL. */
static wf_status to_position(const value *item, const char *role, int64_t *position,
                             wf_array *moving)
{
    if (!moving || !value_is_integer(item) || !symbol_is(item->array))
        return value_to_integer(item, span_of(role), position);
    *position = 0;
    *moving = item->array;
    return WF_OK;
}

static wf_status to_bound(const value *item, int64_t *bound, wf_array *moving)
{
    *bound = WF_NONE;
    if (item->kind == FORMULA_NONE)
        return WF_OK;
    TRY(to_position(item, "each part of a slice", bound, moving));
    *bound += *bound == WF_NONE;
    return WF_OK;
}

static wf_status to_index(const value *item, wf_index *index, moving_bounds *moving)
{
    *index = (wf_index){.kind = item->kind == FORMULA_NONE ? WF_INDEX_NEW_AXIS : WF_INDEX_ELLIPSIS};
    if (item->kind == FORMULA_NONE || item->kind == FORMULA_ELLIPSIS)
        return WF_OK;
    if (item->kind != FORMULA_SLICE) {
        index->kind = WF_INDEX_AT;
        return to_position(item, "an index", &index->start, moving ? &moving->start : NULL);
    }
    index->kind = WF_INDEX_RANGE;
    TRY(to_bound(&item->items[0], &index->start, moving ? &moving->start : NULL));
    TRY(to_bound(&item->items[1], &index->stop, moving ? &moving->stop : NULL));
    return to_bound(&item->items[2], &index->step, NULL);
}

static int32_t clamp_bound(int64_t bound, int32_t fallback, int32_t count)
{
    if (bound == WF_NONE)
        return fallback;
    bound += bound < 0 ? count : 0;
    return (int32_t)(bound < 0 ? 0 : bound > count ? count : bound);
}

/* x.shape[0] and x.shape[1:]. */
static wf_status index_tuple(machine *state, value tuple, int32_t count, const wf_index *index)
{
    if (count == 1 && index->kind == WF_INDEX_AT) {
        if (index->start < -tuple.count || index->start >= tuple.count)
            return error_set(WF_ERROR_ARGUMENT, "index %lld is out of range for a tuple of %d",
                             (long long)index->start, tuple.count);
        *state->top++ = tuple.items[index->start + (index->start < 0 ? tuple.count : 0)];
        return WF_OK;
    }
    if (count != 1 || index->kind != WF_INDEX_RANGE || (index->step != 1 && index->step != WF_NONE))
        return error_set(WF_ERROR_TYPE, "a tuple takes one integer, or one slice with no step");
    const int32_t start = clamp_bound(index->start, 0, tuple.count);
    const int32_t stop = clamp_bound(index->stop, tuple.count, tuple.count);
    TRY(value_sequence(FORMULA_TUPLE, tuple.items + start, stop > start ? stop - start : 0,
                       state->top));
    state->top++->has_handles = tuple.has_handles;
    return WF_OK;
}

static wf_status to_subscript(const machine *state, const value *items, int32_t count,
                              bool takes_arrays, subscript *chosen)
{
    if (count == 1 && items->kind == FORMULA_TUPLE) {
        count = items->count;
        items = items->items;
    }
    if (count > SUBSCRIPT_MOST_ITEMS)
        return error_set(WF_ERROR_LIMIT, "%d indices are more than any array can take", count);
    chosen->count = count;
    chosen->is_moving = false;
    for (int32_t at = 0; at < count; at++) {
        const value *item = &items[at];
        wf_array *array = &chosen->arrays[at];
        moving_bounds *moving = &chosen->bounds[at];
        *array = moving->start = moving->stop = (wf_array){0, 0};
        if (!takes_arrays || !(value_is_sequence(item) ||
                               (item->kind == FORMULA_ARRAY && !wf_is_weak(item->array)))) {
            TRY(to_index(item, &chosen->items[at], takes_arrays ? moving : NULL));
            chosen->is_moving |= !wf_is_no_array(moving->start) || !wf_is_no_array(moving->stop);
            continue;
        }
        TRY(to_array(state, item, array));
        /* An empty list has no type of its own. */
        if (value_is_sequence(item) && wf_size(*array) == 0)
            *array = wf_astype(*array, WF_I64);
    }
    return WF_OK;
}

static wf_status run_index(machine *state, int32_t count)
{
    state->top -= count + 1;
    const value indexed = *state->top;
    subscript chosen;
    TRY(to_subscript(state, state->top + 1, count, indexed.kind != FORMULA_TUPLE, &chosen));
    if (indexed.kind == FORMULA_TUPLE)
        return index_tuple(state, indexed, chosen.count, chosen.items);
    wf_array array;
    TRY(to_array(state, &indexed, &array));
    return push_array(state, subscript_get(array, &chosen));
}

static wf_status run_update(machine *state, int32_t count)
{
    state->top -= count + 2;
    if (state->top[1].kind == FORMULA_TUPLE)
        return error_set(WF_ERROR_TYPE, "a tuple's items cannot be assigned to");
    subscript chosen;
    wf_array array, assigned;
    TRY(to_subscript(state, state->top + 2, count, true, &chosen));
    TRY(to_array(state, state->top + 1, &array));
    TRY(to_array(state, state->top, &assigned));
    return push_array(state, subscript_set(array, &chosen, assigned));
}

wf_status machine_subscript(const bindings *bound, wf_array array, const value *key,
                            const value *assigned, value *result)
{
    value stack[3] = {assigned ? *assigned : (value){0}, value_of(array), *key};
    machine state = {.bound = bound, .top = stack + 3};
    TRY((assigned ? run_update : run_index)(&state, 1));
    *result = state.top[-1];
    return WF_OK;
}

/* A sequence gives its items, and an array its rows. */
static wf_status run_unpack(machine *state, int32_t count)
{
    const value packed = *--state->top;
    const bool has_rows = packed.kind == FORMULA_ARRAY && wf_rank(packed.array) > 0;
    if (!has_rows && !value_is_sequence(&packed))
        return error_set(WF_ERROR_TYPE, "%d names need a tuple, or an array with rows, not %s",
                         count, value_describe(&packed));
    const int64_t length = has_rows ? wf_extent(packed.array, 0) : packed.count;
    if (length != count)
        return error_set(WF_ERROR_FORMULA, "%d names are assigned %lld values", count,
                         (long long)length);
    for (int32_t at = count; at-- > 0;) {
        if (has_rows)
            TRY(push_array(state, WF_SLICE(packed.array, WF_AT(at))));
        else
            *state->top++ = packed.items[at];
    }
    return WF_OK;
}

static wf_status run_sequence(machine *state, const instruction *step)
{
    state->top -= step->count;
    const value *items = store_items(state, state->top, step->count);
    return value_sequence((formula_kind)step->operand, items, step->count, state->top++);
}

static wf_status run_load(machine *state, const instruction *step)
{
    *state->top = state->variables[step->operand];
    if (state->top++->kind != FORMULA_ABSENT || step->is_optional)
        return WF_OK;
    return error_set(WF_ERROR_FORMULA,
                     "'%.*s' has no value here; it may be a function, or be set only in a loop "
                     "that made no trip",
                     SPAN_PRINTED(machine_name_at(state, step)));
}

static wf_status run_instruction(machine *state, const instruction *step)
{
    switch ((opcode)step->code) {
    case OPCODE_CONSTANT:
        *state->top++ = state->compiled->constants[step->operand];
        break;
    case OPCODE_LOAD:
        return run_load(state, step);
    case OPCODE_STORE:
        return value_hold(--state->top, &state->variables[step->operand]);
    case OPCODE_DUPLICATE:
        *state->top = state->top[-1];
        state->top++;
        break;
    case OPCODE_SEQUENCE:
        return run_sequence(state, step);
    case OPCODE_UNPACK:
        return run_unpack(state, step->count);
    case OPCODE_INDEX:
        return run_index(state, step->count);
    case OPCODE_UPDATE:
        return run_update(state, step->count);
    case OPCODE_OPERATOR:
        return run_operator(state, step);
    case OPCODE_CALL:
        return run_call(state, step);
    case OPCODE_FOR:
    case OPCODE_WHILE:
        return run_loop(state, step);
    case OPCODE_CARRY:
    case OPCODE_END:
        break;
    }
    return WF_OK;
}

static wf_status to_result(const machine *state, const value *item, wf_array *result)
{
    for (int32_t at = 0; item->kind == FORMULA_TUPLE && at < item->count; at++)
        if (!value_is_integer(&item->items[at]))
            return error_set(WF_ERROR_TYPE,
                             "a result cannot be a tuple: unpack it, and list several results "
                             "in the last statement, with commas");
    return to_array(state, item, result);
}

static void release_dead(machine *state, const instruction *first, const instruction *end)
{
    for (; first < end; first++)
        if (first->is_last_use && first->depth == state->depth)
            value_release(&state->variables[first->operand]);
}

static bool run_instructions(machine *state, const instruction *step, const instruction *end,
                             wf_array *failure)
{
    for (; step < end; step = instruction_after(step)) {
        const wf_status status = run_instruction(state, step);
        if (status != WF_OK) {
            *failure = error_in_step(state, step, status);
            return false;
        }
    }
    return true;
}

/* The results get handles of their own, since the variables that they come from are let go. */
static bool give_results(machine *state, wf_array *results)
{
    const int32_t count = state->compiled->result_count;
    for (int32_t at = 0; at < count; at++) {
        wf_status status = to_result(state, &state->top[at - count], &results[at]);
        if (status == WF_OK && state->compiled->variable_count > state->compiled->input_count)
            status = value_check_fresh(results[at] = array_temporary(results[at]));
        if (status != WF_OK) {
            *results = error_at(state, state->compiled->result_position, status);
            return false;
        }
    }
    return true;
}

/* Runs each statement in a scope of its own, and then the instructions after the last. The caller
 * lets go of the variables of those from `*first` on. */
static bool run_statements(machine *state, const instruction **first, const instruction *end,
                           checkpoint *stored, wf_array *failure)
{
    bool going = true;
    for (const instruction *last = *first; going && last < end; last = instruction_after(last)) {
        if (!last->ends_statement)
            continue;
        const wf_scope scope = wf_scope_begin();
        going = run_instructions(state, *first, last + 1, failure);
        wf_scope_end(scope);
        release_dead(state, *first, last + 1);
        *first = last + 1;
        if (going && stored)
            checkpoint_after_statement(stored, *first);
    }
    return going && run_instructions(state, *first, end, failure);
}

wf_status machine_run(machine *state, const instruction *first, const instruction *end,
                      wf_array *last)
{
    wf_array failure;
    bool going = run_statements(state, &first, end, NULL, &failure);
    if (going && last) {
        wf_status status = to_array(state, --state->top, last);
        if (status == WF_OK)
            status = value_check_fresh(*last = array_temporary(*last));
        going = status == WF_OK;
        if (!going)
            failure = error_at(state, end[-1].position, status);
    }
    release_dead(state, first, end);
    return going ? WF_OK : failure_report(failure);
}

static bool run(machine *state, wf_array *results)
{
    for (int32_t at = 0; at < state->compiled->input_count; at++)
        if (!bind_input(state, &state->compiled->inputs[at], results))
            return false;
    growth_pauses++;
    const instruction *first = state->compiled->instructions;
    const instruction *const end = first + state->compiled->instruction_count;
    checkpoint stored = checkpoint_begin(state->compiled, state->variables);
    const bool succeeded =
        run_statements(state, &first, end, &stored, results) && give_results(state, results);
    release_dead(state, first, end);
    growth_pauses--;
    return succeeded;
}

bool bytecode_run(const bytecode *compiled, const bindings *bound, wf_array *results)
{
    const size_t size = (size_t)compiled->variable_count + (size_t)compiled->stack_size +
                        (size_t)compiled->storage_size;
    value small[SMALL_FRAME];
    value *frame = size <= SMALL_FRAME ? small : malloc(size * sizeof *frame);
    if (!frame) {
        *results = array_error(error_out_of_memory());
        return false;
    }
    memset(frame, 0, size * sizeof *frame);
    machine state = {.compiled = compiled,
                     .bound = bound,
                     .variables = frame,
                     .top = frame + compiled->variable_count,
                     .storage = frame + compiled->variable_count + compiled->stack_size};
    const bool succeeded = run(&state, results);
    if (frame != small)
        free(frame);
    return succeeded;
}
