/* Assignments, and the statement that gives the results. As in Python, the right side comes first,
 * and then each target from left to right. */
#include "src/formula/parser.h"

/* The next `=` or `+=` outside brackets; NULL if the statement has none. */
static const token *find_sign(const token *at)
{
    for (int depth = 0; !token_ends_statement(at); depth += token_bracket_change(at++))
        if (depth == 0 && (token_is_symbol(at, "=") || augmented_function(at)))
            return at;
    return NULL;
}

static bool ends_targets(const token *at, const target_list *targets)
{
    return at == targets->end || token_bracket_change(at) < 0 || token_is_symbol(at, "=") ||
           token_ends_statement(at);
}

/* How many values the targets from here on unpack; 0 for one target with no comma. */
static int32_t count_targets(const token *at, const target_list *targets)
{
    int32_t commas = 0;
    for (int depth = 0; !token_ends_statement(at) && (depth > 0 || !ends_targets(at, targets));
         depth += token_bracket_change(at++))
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
static wf_status parse_name_target(parser *state, target_list *targets)
{
    const token *name = state->next;
    if (name->kind != TOKEN_NAME)
        return refuse_target(state);
    const bool is_part = token_is_symbol(++state->next, "[");
    if (is_part) {
        int32_t count;
        TRY(names_load(state, name, false));
        TRY(parse_index_items(state, &count));
        parser_emit(state, name + 1, (instruction){.code = OPCODE_UPDATE, .count = count},
                    -count - 1);
    }
    TRY(names_assign(state, name, (meaning){.variable = names_emit_store(state, name)}));
    /* x[0], x[1] = ... has the one result x. */
    if (!is_part || targets->names.count == 0 ||
        !span_equal(targets->names.items[targets->names.count - 1]->text, name->text))
        LIST_PUSH(state->scratch, targets->names, name);
    return WF_OK;
}

static wf_status parse_target(parser *state, target_list *targets)
{
    const token *opening = state->next;
    if (token_bracket_change(opening) <= 0)
        return parse_name_target(state, targets);
    const bool is_list = token_is_symbol(state->next++, "[");
    TRY(parser_descend(state));
    TRY(parse_targets(state, is_list, targets));
    state->nesting--;
    return parser_accept(state, is_list ? "]" : ")") ? WF_OK : refuse_target(state);
}

wf_status parse_targets(parser *state, bool is_list, target_list *targets)
{
    const int32_t counted = count_targets(state->next, targets), count = counted > 0 ? counted : 1;
    if (counted > 0 || is_list)
        parser_emit(state, state->next, (instruction){.code = OPCODE_UNPACK, .count = count},
                    count - 1);
    for (int32_t at = 0; at < count; at++) {
        TRY(parse_target(state, targets));
        if (!parser_accept(state, ",") && !ends_targets(state->next, targets))
            return refuse_target(state);
    }
    return WF_OK;
}

static wf_status finish_statement(const parser *state)
{
    return token_ends_statement(state->next) ? WF_OK : parser_unexpected(state, "an operator");
}

/* `x[i] += y` is `x[i] = x[i] + y`, so its target is parsed twice. */
static wf_status parse_augmented(parser *state, const token *sign, target_list *targets)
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
    TRY(parse_name_target(state, targets));
    if (state->next != sign)
        return refuse_target(state);
    state->next = end;
    return WF_OK;
}

static wf_status parse_assignment(parser *state, const token *last_sign, target_list *targets)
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
        targets->names.count = 0;
        TRY(parse_targets(state, false, targets));
        if (!parser_accept(state, "="))
            return refuse_target(state);
    }
    state->next = end;
    return WF_OK;
}

bool statement_is_return(const token *first)
{
    return span_is(first->text, "return") && !find_sign(first);
}

/* Python's keywords are also names. This is whether one starts what no name could. */
static bool is_keyword(const token *first, const char *keywords)
{
    if (!span_among(first->text, keywords))
        return false;
    if (first[1].kind == TOKEN_NAME || first[1].kind == TOKEN_NUMBER ||
        token_is_symbol(first + 1, "("))
        return true;
    for (int depth = 0; !token_ends_statement(first); depth += token_bracket_change(first++))
        if (depth == 0 && token_is_symbol(first, ":"))
            return true;
    return false;
}

static wf_status refuse_keyword(const parser *state, const token *first)
{
    if (is_keyword(first, "if|elif|else"))
        return FAIL_AT(state, first,
                       "Python's '%.*s' is not supported: write x = where(condition, a, b)",
                       SPAN_PRINTED(first->text));
    if (is_keyword(first, "return"))
        return FAIL_AT(state, first, "'return' is outside a def: the last statement is the result");
    if (is_keyword(first, "class|import|from|del|with|assert|try|raise|global|nonlocal|yield"))
        return FAIL_AT(state, first,
                       "Python's '%.*s' is not supported: a formula is assignments, defs and "
                       "loops, and then its result",
                       SPAN_PRINTED(first->text));
    return WF_OK;
}

wf_status parse_statement(parser *state, target_list *targets)
{
    const token *first = state->next, *sign = find_sign(first);
    targets->names.count = 0;
    if (is_keyword(first, "def"))
        return parse_def(state);
    if (is_keyword(first, "for|while"))
        return parse_loop(state);
    TRY(refuse_keyword(state, first));
    if (sign)
        return (augmented_function(sign) ? parse_augmented : parse_assignment)(state, sign,
                                                                               targets);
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
static wf_status emit_results(parser *state, const token *first, const target_list *assigned)
{
    for (int32_t at = 0; at < assigned->names.count; at++)
        TRY(names_load(state, assigned->names.items[at], false));
    if (state->height == 0)
        return FAIL_AT(state, first,
                       "the formula ends with this '%.*s', and has no result: put one after it, on "
                       "a line that is not indented",
                       SPAN_PRINTED(first->text));
    state->sizes.result_position = parser_position(state, first);
    const instruction *last = &state->instructions.items[state->instructions.count - 1];
    state->sizes.result_count = state->height;
    if (last->code == OPCODE_SEQUENCE && last->operand == FORMULA_TUPLE && last->count > 0) {
        state->sizes.result_count = last->count;
        state->instructions.count--;
    }
    names_mark_last_uses(state);
    return WF_OK;
}

wf_status parse_formula(parser *state)
{
    if (!skip_separators(state))
        return error_set(WF_ERROR_FORMULA, "the formula is empty");
    for (target_list assigned = {0};;) {
        const token *first = state->next;
        const int32_t start = state->instructions.count;
        TRY(parse_statement(state, &assigned));
        if (!skip_separators(state))
            return emit_results(state, first, &assigned);
        if (state->height > 0)
            return FAIL_AT(state, first,
                           "this value is not used: only the last statement is the "
                           "result, and an expression that spans lines needs brackets");
        parser_end_statement(state, start);
    }
}
