/* Assignments, and the statement that gives the results. */
#include "src/formula/parser.h"

/* The names to the left of '=', which are every second token from `first`. */
typedef struct targets {
    const token *first;
    int32_t count;
    bool is_tuple;
} targets;

/* Takes the names and the '=', or takes nothing and gives a count of 0. */
static targets parse_targets(parser *state)
{
    const bool bracketed = token_is_symbol(state->next, "(");
    targets found = {.first = state->next + bracketed};
    const token *at = found.first;
    while (at->kind == TOKEN_NAME) {
        found.count++;
        if (!token_is_symbol(++at, ","))
            break;
        found.is_tuple = true;
        at++;
    }
    if (found.count == 0 || (bracketed && !token_is_symbol(at++, ")")) || !token_is_symbol(at, "="))
        return (targets){0};
    state->next = at + 1;
    return found;
}

static void emit_targets(parser *state, targets names, opcode code)
{
    for (ptrdiff_t at = 0; at < names.count; at++)
        parser_emit_variable(state, names.first + 2 * at, code);
}

/* The `=` or `+=` of a statement that changes a variable or a part of it; NULL for any other. */
static const token *find_change(const token *name)
{
    if (name->kind != TOKEN_NAME)
        return NULL;
    const token *at = name + 1;
    if (!token_is_symbol(at, "["))
        return augmented_function(at) ? at : NULL;
    int32_t depth = 0;
    do {
        depth += token_is_symbol(at, "[") - token_is_symbol(at, "]");
        at++;
    } while (depth > 0 && !token_ends_statement(at));
    return token_is_symbol(at, "=") || augmented_function(at) ? at : NULL;
}

/* Leaves the variable's new value on the stack. `x[i] += y` is `x[i] = x[i] + y`, so its target is
 * parsed twice. */
static wf_status parse_change(parser *state, const token *sign)
{
    const token *name = state->next;
    const char *augmented = augmented_function(sign);
    int32_t count = 0;
    if (sign != name + 1) {
        parser_emit_variable(state, state->next++, OPCODE_LOAD);
        TRY(parse_index_items(state, &count));
    }
    if (augmented) {
        state->next = name;
        TRY(parse_power(state));
    }
    state->next = sign + 1;
    TRY(augmented ? parse_expression(state) : parse_expressions(state));
    if (augmented)
        parser_emit_operator(state, sign, augmented, 2);
    if (count > 0)
        parser_emit(state, name + 1, (instruction){.code = OPCODE_UPDATE, .count = count},
                    -count - 1);
    return WF_OK;
}

/* An expression leaves its value on the stack, and `assigned` empty. */
static wf_status parse_statement(parser *state, targets *assigned)
{
    const token *first = state->next, *sign = find_change(first);
    if (sign) {
        *assigned = (targets){.first = first, .count = 1};
        TRY(parse_change(state, sign));
    } else {
        *assigned = parse_targets(state);
        TRY(parse_expressions(state));
    }
    if (assigned->is_tuple)
        parser_emit(state, first, (instruction){.code = OPCODE_UNPACK, .count = assigned->count},
                    assigned->count - 1);
    emit_targets(state, *assigned, OPCODE_STORE);
    return token_ends_statement(state->next) ? WF_OK : parser_unexpected(state, "an operator");
}

static bool skip_separators(parser *state)
{
    while (state->next->kind == TOKEN_SEPARATOR)
        state->next++;
    return state->next->kind != TOKEN_END;
}

/* Leaves each result on the stack by itself. */
static void emit_results(parser *state, targets assigned)
{
    emit_targets(state, assigned, OPCODE_LOAD);
    const instruction *last = &state->instructions.items[state->instructions.count - 1];
    state->sizes.result_count = state->height;
    if (last->code == OPCODE_SEQUENCE && last->operand == VALUE_TUPLE && last->count > 0) {
        state->sizes.result_count = last->count;
        state->instructions.count--;
    }
}

wf_status parse_formula(parser *state)
{
    if (!skip_separators(state))
        return error_set(WF_ERROR_FORMULA, "the formula is empty");
    for (;;) {
        const token *first = state->next;
        targets assigned;
        TRY(parse_statement(state, &assigned));
        if (!skip_separators(state)) {
            state->sizes.result_position = parser_position(state, first);
            emit_results(state, assigned);
            return WF_OK;
        }
        if (assigned.count == 0)
            return FAIL_AT(state, first,
                           "this value is not used: only the last statement is the "
                           "result, and an expression that spans lines needs brackets");
    }
}
