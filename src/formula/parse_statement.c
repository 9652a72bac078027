/* Assignments, and the statement that gives the results. As in Python, the right side comes first,
 * and then each target from left to right. */
#include "src/formula/parser.h"

/* The names that a statement assigns to, which are its results if it is the last. */
typedef LIST(const token *) name_list;

static int bracket_change(const token *at)
{
    return (token_is_symbol(at, "(") || token_is_symbol(at, "[")) -
           (token_is_symbol(at, ")") || token_is_symbol(at, "]"));
}

/* The next `=` or `+=` outside brackets; NULL if the statement has none. */
static const token *find_sign(const token *at)
{
    for (int depth = 0; !token_ends_statement(at); depth += bracket_change(at++))
        if (depth == 0 && (token_is_symbol(at, "=") || augmented_function(at)))
            return at;
    return NULL;
}

static bool ends_targets(const token *at)
{
    return bracket_change(at) < 0 || token_is_symbol(at, "=") || token_ends_statement(at);
}

/* How many values the targets from here on unpack; 0 for one target with no comma. */
static int32_t count_targets(const token *at)
{
    int32_t commas = 0;
    for (int depth = 0; !token_ends_statement(at) && (depth > 0 || !ends_targets(at));
         depth += bracket_change(at++))
        commas += depth == 0 && token_is_symbol(at, ",");
    return commas + (commas > 0 && !token_is_symbol(at - 1, ","));
}

static wf_status refuse_target(const parser *state)
{
    if (token_is_symbol(state->next, "["))
        return FAIL_AT(
            state, state->next,
            "arrays are values, so a part of a part cannot be assigned to: write x[i, j] "
            "for x[i][j]");
    return FAIL_AT(state, state->next,
                   "only a name or name[...] can be assigned to, and == compares");
}

/* Takes the value on top of the stack. */
static wf_status parse_name_target(parser *state, name_list *names)
{
    const token *name = state->next;
    if (name->kind != TOKEN_NAME)
        return refuse_target(state);
    const bool is_part = token_is_symbol(++state->next, "[");
    if (is_part) {
        int32_t count;
        parser_emit_variable(state, name, OPCODE_LOAD);
        TRY(parse_index_items(state, &count));
        parser_emit(state, name + 1, (instruction){.code = OPCODE_UPDATE, .count = count},
                    -count - 1);
    }
    parser_emit_variable(state, name, OPCODE_STORE);
    /* x[0], x[1] = ... has the one result x. */
    if (!is_part || names->count == 0 ||
        !span_equal(names->items[names->count - 1]->text, name->text))
        LIST_PUSH(state->scratch, *names, name);
    return WF_OK;
}

static wf_status parse_targets(parser *state, bool is_list, name_list *names);

static wf_status parse_target(parser *state, name_list *names)
{
    const token *opening = state->next;
    if (bracket_change(opening) <= 0)
        return parse_name_target(state, names);
    const bool is_list = token_is_symbol(state->next++, "[");
    TRY(parser_descend(state));
    TRY(parse_targets(state, is_list, names));
    state->nesting--;
    return parser_accept(state, is_list ? "]" : ")") ? WF_OK : refuse_target(state);
}

static wf_status parse_targets(parser *state, bool is_list, name_list *names)
{
    const int32_t counted = count_targets(state->next), count = counted > 0 ? counted : 1;
    if (counted > 0 || is_list)
        parser_emit(state, state->next, (instruction){.code = OPCODE_UNPACK, .count = count},
                    count - 1);
    for (int32_t at = 0; at < count; at++) {
        TRY(parse_target(state, names));
        if (!parser_accept(state, ",") && !ends_targets(state->next))
            return refuse_target(state);
    }
    return WF_OK;
}

static wf_status finish_statement(const parser *state)
{
    return token_ends_statement(state->next) ? WF_OK : parser_unexpected(state, "an operator");
}

/* `x[i] += y` is `x[i] = x[i] + y`, so its target is parsed twice. */
static wf_status parse_augmented(parser *state, const token *sign, name_list *names)
{
    const token *first = state->next;
    TRY(parse_power(state));
    if (token_is_symbol(state->next, ","))
        return FAIL_AT(state, state->next,
                       "with '%.*s', only a name or name[...] can be assigned to, not several",
                       SPAN_PRINTED(sign->text));
    if (state->next != sign)
        return refuse_target(state);
    state->next++;
    TRY(parse_expression(state));
    TRY(finish_statement(state));
    parser_emit_operator(state, sign, augmented_function(sign), 2);
    const token *end = state->next;
    state->next = first;
    TRY(parse_name_target(state, names));
    if (state->next != sign)
        return refuse_target(state);
    state->next = end;
    return WF_OK;
}

static wf_status parse_assignment(parser *state, const token *last_sign, name_list *names)
{
    const token *first = state->next;
    for (const token *next; (next = find_sign(last_sign + 1)) && token_is_symbol(next, "=");)
        last_sign = next;
    state->next = last_sign + 1;
    TRY(parse_expressions(state));
    TRY(finish_statement(state));
    const token *end = state->next;
    for (state->next = first; state->next <= last_sign;) {
        if (find_sign(state->next) != last_sign)
            parser_emit(state, state->next, (instruction){.code = OPCODE_DUPLICATE}, 1);
        names->count = 0;
        TRY(parse_targets(state, false, names));
        if (!parser_accept(state, "="))
            return refuse_target(state);
    }
    state->next = end;
    return WF_OK;
}

/* An expression leaves its value on the stack, and `names` empty. */
static wf_status parse_statement(parser *state, name_list *names)
{
    const token *first = state->next, *sign = find_sign(first);
    if (span_among(first->text, "for|while|def|class|import|from|return|del|with|assert") &&
        first[1].kind == TOKEN_NAME)
        return FAIL_AT(
            state, first,
            "Python's '%.*s' is not supported: a formula is assignments, and then its result",
            SPAN_PRINTED(first->text));
    names->count = 0;
    if (sign)
        return (augmented_function(sign) ? parse_augmented : parse_assignment)(state, sign, names);
    TRY(parse_expressions(state));
    return finish_statement(state);
}

static bool skip_separators(parser *state)
{
    while (state->next->kind == TOKEN_SEPARATOR)
        state->next++;
    return state->next->kind != TOKEN_END;
}

/* Leaves each result on the stack by itself. */
static void emit_results(parser *state, const name_list *assigned)
{
    for (int32_t at = 0; at < assigned->count; at++)
        parser_emit_variable(state, assigned->items[at], OPCODE_LOAD);
    const instruction *last = &state->instructions.items[state->instructions.count - 1];
    state->sizes.result_count = state->height;
    if (last->code == OPCODE_SEQUENCE && last->operand == FORMULA_TUPLE && last->count > 0) {
        state->sizes.result_count = last->count;
        state->instructions.count--;
    }
}

static void mark_last_uses(parser *state)
{
    bool *is_used_later = ARENA_NEW(state->scratch, bool, state->sizes.variable_count);
    for (int32_t at = 0; at < state->inputs.count; at++)
        is_used_later[state->inputs.items[at].variable] = true;
    for (int32_t at = state->instructions.count - 1; at >= 0; at--) {
        instruction *step = &state->instructions.items[at];
        if (step->code == OPCODE_LOAD || step->code == OPCODE_STORE) {
            step->is_last_use = !is_used_later[step->operand];
            is_used_later[step->operand] = true;
        }
    }
}

wf_status parse_formula(parser *state)
{
    if (!skip_separators(state))
        return error_set(WF_ERROR_FORMULA, "the formula is empty");
    for (name_list assigned = {0};;) {
        const token *first = state->next;
        TRY(parse_statement(state, &assigned));
        if (!skip_separators(state)) {
            state->sizes.result_position = parser_position(state, first);
            emit_results(state, &assigned);
            mark_last_uses(state);
            return WF_OK;
        }
        if (assigned.count == 0)
            return FAIL_AT(state, first,
                           "this value is not used: only the last statement is the "
                           "result, and an expression that spans lines needs brackets");
        state->instructions.items[state->instructions.count - 1].ends_statement = true;
    }
}
