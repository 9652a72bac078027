/* A def is inlined: each call parses its body again, with its parameters bound to new variables. */
#include "src/formula/constants.h"
#include "src/formula/parser.h"

/* Each def may call the one before it twice, so a short formula could ask for any number. */
enum { MOST_INLINED_TOKENS = 1 << 21, MOST_PARAMETERS = 255 };

typedef struct parameter {
    const token *name;
    bool has_default;
    meaning fallback;
} parameter;

struct definition {
    const token *name;
    LIST(parameter) parameters;
    int32_t positional; /* those after a '*' must be named */
    block body;
    name_scope *scope;
    bool was_called, is_running;
};

static bool ends_argument(const token *at)
{
    return token_is_symbol(at, ",") || token_is_symbol(at, ")");
}

/* An argument or a default. A function's bare name may also be a variable's, so it means both. */
static wf_status parse_meaning(parser *state, meaning *given)
{
    const token *first = state->next, *name = token_skip_module(first);
    *given = (meaning){.variable = NO_VARIABLE};
    const bool is_bare = name->kind == TOKEN_NAME && ends_argument(name + 1);
    if (is_bare && name == first)
        *given = names_find(state, name->text);
    if (given->definition) {
        state->next++;
        return WF_OK;
    }
    const bool is_function = is_bare && function_find(name->text);
    if (is_function || (is_bare && constant_find(name->text, false).kind == FORMULA_DTYPE))
        given->built_in = given->built_in ? given->built_in : name;
    if (!given->built_in || (name != first && !is_function)) {
        TRY(parse_expression(state));
    } else {
        if (name == first)
            TRY(names_load(state, name, true));
        else
            parser_emit_constant(state, name, constant_find(name->text, true));
        state->next = name + 1;
    }
    given->variable = names_emit_store(state, first);
    return WF_OK;
}

static int32_t find_parameter(const definition *callee, span name)
{
    for (int32_t at = 0; at < callee->parameters.count; at++)
        if (span_equal(callee->parameters.items[at].name->text, name))
            return at;
    return -1;
}

/* An annotation means nothing, as in Python. */
static void skip_annotation(parser *state)
{
    for (int depth = 0; !token_ends_statement(state->next); state->next++) {
        if (depth == 0 && span_among(state->next->text, ",|)|=|:"))
            return;
        depth += token_bracket_change(state->next);
    }
}

static wf_status parse_parameter(parser *state, definition *made)
{
    const int32_t count = made->parameters.count;
    if (token_is_symbol(state->next, "*") && token_is_symbol(state->next + 1, ",")) {
        made->positional = count;
        state->next++;
        return WF_OK;
    }
    if (state->next->kind != TOKEN_NAME)
        return parser_unexpected(state, "a parameter's name");
    parameter added = {.name = state->next++};
    if (count == MOST_PARAMETERS) {
        error_format("a def may have %d parameters", MOST_PARAMETERS);
        return parser_point_at(state, added.name, WF_ERROR_LIMIT);
    }
    if (find_parameter(made, added.name->text) >= 0)
        return FAIL_AT(state, added.name, "two parameters are named '%.*s'",
                       SPAN_PRINTED(added.name->text));
    if (parser_accept(state, ":"))
        skip_annotation(state);
    added.has_default = parser_accept(state, "=");
    if (added.has_default)
        TRY(parse_meaning(state, &added.fallback));
    else if (count > 0 && count < made->positional && made->parameters.items[count - 1].has_default)
        return FAIL_AT(state, added.name, "a parameter with no default cannot follow one with one");
    LIST_PUSH(state->scratch, made->parameters, added);
    return WF_OK;
}

wf_status parse_def(parser *state)
{
    const token *header = state->next++;
    if (state->scope->depth < state->depth)
        return FAIL_AT(state, header,
                       "a def cannot be inside a loop: move it above, where it still reads the "
                       "loop's variables");
    if (state->next->kind != TOKEN_NAME)
        return parser_unexpected(state, "a name after 'def'");
    definition *made = ARENA_NEW(state->scratch, definition, 1);
    *made = (definition){.name = state->next++, .positional = INT32_MAX, .scope = state->scope};
    if (!parser_accept(state, "("))
        return parser_unexpected(state, "'('");
    while (!parser_accept(state, ")")) {
        TRY(parse_parameter(state, made));
        TRY(parser_finish_item(state, made->name + 1));
    }
    if (made->positional > made->parameters.count)
        made->positional = made->parameters.count;
    if (parser_accept(state, "-") && parser_accept(state, ">"))
        skip_annotation(state);
    TRY(parse_block_extent(state, header, &made->body));
    state->next = made->body.end;
    LIST_PUSH(state->scratch, state->definitions, made);
    return names_assign(state, made->name, (meaning){.variable = NO_VARIABLE, .definition = made});
}

/* Finds the parameter that the next argument is for, and takes its keyword. `*positional` counts
 * those with no name, and is -1 after one with a name. */
static wf_status choose_parameter(parser *state, const definition *callee, int32_t *positional,
                                  int32_t *chosen)
{
    const token *first = state->next;
    if (first->kind == TOKEN_NAME && token_is_symbol(first + 1, "=")) {
        state->next += 2;
        *positional = -1;
        *chosen = find_parameter(callee, first->text);
        if (*chosen >= 0)
            return WF_OK;
        suggestion search = {.wanted = first->text};
        for (int32_t at = 0; at < callee->parameters.count; at++)
            suggestion_offer(&search, callee->parameters.items[at].name->text);
        error_format("%.*s has no parameter '%.*s'", SPAN_PRINTED(callee->name->text),
                     SPAN_PRINTED(first->text));
        suggestion_report(&search);
        return parser_point_at(state, first, WF_ERROR_FORMULA);
    }
    if (*positional < 0)
        return FAIL_AT(state, first, "an argument with no name cannot follow a named one");
    if (*positional == callee->positional)
        return FAIL_AT(state, first, "%.*s takes at most %d positional argument%s",
                       SPAN_PRINTED(callee->name->text), callee->positional,
                       callee->positional == 1 ? "" : "s");
    *chosen = (*positional)++;
    return WF_OK;
}

/* The parameter gets a variable of its own, since a loop in the body may assign to it. */
static meaning copy_default(parser *state, const parameter *absent)
{
    meaning copy = absent->fallback;
    if (!copy.definition) {
        names_emit_load(state, absent->name, copy.variable, copy.built_in);
        copy.variable = names_emit_store(state, absent->name);
    }
    return copy;
}

/* Gives whether any argument may be a function. */
static wf_status parse_arguments(parser *state, const token *name, const definition *callee,
                                 const name_scope *inner, bool *takes_function)
{
    const token *opening = state->next++;
    bool *is_given = ARENA_NEW(state->scratch, bool, callee->parameters.count);
    for (int32_t positional = 0, chosen; !parser_accept(state, ")");) {
        const token *first = state->next;
        if (first->kind == TOKEN_END)
            return parser_finish_item(state, opening);
        TRY(choose_parameter(state, callee, &positional, &chosen));
        if (is_given[chosen])
            return FAIL_AT(state, first, "'%.*s' is given twice", SPAN_PRINTED(first->text));
        is_given[chosen] = true;
        meaning given;
        TRY(parse_meaning(state, &given));
        *takes_function |= given.definition || given.built_in;
        names_bind(state, inner, callee->parameters.items[chosen].name, given);
        TRY(parser_finish_item(state, opening));
    }
    for (int32_t at = 0; at < callee->parameters.count; at++) {
        const parameter *each = &callee->parameters.items[at];
        if (!is_given[at] && !each->has_default)
            return FAIL_AT(state, name, "%.*s needs its argument '%.*s'",
                           SPAN_PRINTED(callee->name->text), SPAN_PRINTED(each->name->text));
        if (!is_given[at])
            names_bind(state, inner, each->name, copy_default(state, each));
    }
    return WF_OK;
}

/* Leaves what it returns on the stack. */
static wf_status parse_body(parser *state, const definition *callee)
{
    TRY(parse_block(state, &callee->body, false));
    if (state->next >= callee->body.end)
        return FAIL_AT(state, callee->name,
                       "%.*s has no return: arrays are values, so a def changes nothing outside it",
                       SPAN_PRINTED(callee->name->text));
    state->next++;
    TRY(parse_expressions(state));
    if (!token_ends_statement(state->next))
        return parser_unexpected(state, "an operator");
    while (state->next < callee->body.end && state->next->kind == TOKEN_SEPARATOR)
        state->next++;
    if (state->next < callee->body.end)
        return FAIL_AT(state, state->next, "this follows a return, and would never run");
    return WF_OK;
}

static wf_status open_body(parser *state, const token *name, const definition *callee,
                           name_scope **inner)
{
    const size_t token_count = (size_t)(callee->body.end - callee->name);
    state->inlined_tokens += token_count;
    if (state->inlined_tokens > MOST_INLINED_TOKENS) {
        error_format("with its defs written out at each call, the formula is longer than %d "
                     "tokens; a loop repeats without growing",
                     MOST_INLINED_TOKENS);
        return parser_point_at(state, name, WF_ERROR_LIMIT);
    }
    *inner = names_open(state, callee->scope, token_count);
    return WF_OK;
}

wf_status parse_def_call(parser *state, const token *name, definition *callee)
{
    name_scope *inner = NULL, *const outer = state->scope;
    bool takes_function = false;
    TRY(open_body(state, name, callee, &inner));
    TRY(parse_arguments(state, name, callee, inner, &takes_function));
    /* A step of rk4(f, y) may use rk4(g, y), which ends. If not, the limit on nesting stops it. */
    const bool was_running = callee->is_running;
    if (was_running && !takes_function)
        return FAIL_AT(state, name, "%.*s calls itself, and recursion is not supported: use a loop",
                       SPAN_PRINTED(callee->name->text));
    TRY(parser_descend(state));
    const token *const next = state->next;
    callee->was_called = callee->is_running = true;
    state->scope = inner;
    TRY(parse_body(state, callee));
    state->scope = outer;
    callee->is_running = was_running;
    state->next = next;
    state->nesting--;
    return WF_OK;
}

wf_status parse_unknown_call(parser *state)
{
    const token *opening = state->next++;
    int32_t count = 0;
    for (; !parser_accept(state, ")"); count++) {
        meaning given;
        if (state->next->kind == TOKEN_NAME && token_is_symbol(state->next + 1, "="))
            state->next += 2;
        TRY(parse_meaning(state, &given));
        TRY(parser_finish_item(state, opening));
    }
    parser_emit_sequence(state, opening, FORMULA_TUPLE, 0);
    return WF_OK;
}

wf_status parse_uncalled_defs(const parser *state)
{
    parser check = {.scratch = state->scratch,
                    .source = state->source,
                    .definitions = state->definitions,
                    .only_checks = true};
    for (int32_t at = 0; at < check.definitions.count; at++) {
        definition each = *check.definitions.items[at];
        each.scope = NULL;
        if (each.was_called)
            continue;
        TRY(open_body(&check, each.name, &each, &check.scope));
        TRY(parse_body(&check, &each));
    }
    return WF_OK;
}
