#include "src/formula/parser.h"

#include "src/formula/constants.h"

#include <stdio.h>
#include <weft/formula.h>

/* What people bring from C and Python, and what arrays need instead. */
static const struct {
    const char *text, *advice;
} habits[] = {
    {"and", "write (a) & (b)"},
    {"&&", "write (a) & (b)"},
    {"or", "write (a) | (b)"},
    {"||", "write (a) | (b)"},
    {"not", "write ~(a)"},
    {"!", "write ~(a)"},
    {"if", "write where(condition, a, b)"},
    {"for", "a for is a statement, which starts a line"},
    {"?", "write where(condition, a, b)"},
    {"=", "only a name or name[...] can be assigned to, and == compares"},
};

int32_t parser_position(const parser *state, const token *where)
{
    return (int32_t)(where->text.start - state->source);
}

wf_status parser_point_at(const parser *state, const token *where, wf_status status)
{
    diagnostic_point(state->source, parser_position(state, where));
    return status;
}

wf_status parser_unexpected(const parser *state, const char *wanted)
{
    const token *found = state->next;
    for (size_t at = 0; at < sizeof habits / sizeof *habits; at++)
        if (span_is(found->text, habits[at].text))
            return FAIL_AT(state, found, "unexpected '%s': %s", habits[at].text, habits[at].advice);
    if (found->kind == TOKEN_END || found->kind == TOKEN_SEPARATOR)
        return FAIL_AT(state, found, "expected %s before the end of the %s", wanted,
                       found->kind == TOKEN_END ? "formula" : "statement");
    return FAIL_AT(state, found, "expected %s, not '%.*s'", wanted, SPAN_PRINTED(found->text));
}

wf_status parser_unknown_name(const parser *state, const token *name, const char *what)
{
    char dotted[64];
    snprintf(dotted, sizeof dotted, "linalg.%.*s", SPAN_PRINTED(name->text));
    if (!function_find(name->text) && function_find(span_of(dotted)))
        return FAIL_AT(state, name, "unknown %s '%.*s'; did you mean '%s'?", what,
                       SPAN_PRINTED(name->text), dotted);
    if ((function_find(name->text) || span_among(name->text, "linalg|fft")) &&
        token_is_symbol(name + 1, ".") && name[2].kind == TOKEN_NAME)
        return FAIL_AT(state, name, "NumPy's '%.*s.%.*s' is not supported%s",
                       SPAN_PRINTED(name->text), SPAN_PRINTED(name[2].text),
                       span_is(name->text, "random")
                           ? "; random, uniform, normal and integers draw from a seed"
                           : "");
    if (function_find(name->text))
        return FAIL_AT(state, name, "'%.*s' is a function, and can only be called, as in %.*s(...)",
                       SPAN_PRINTED(name->text), SPAN_PRINTED(name->text));
    if (function_is_unsupported(name->text))
        return FAIL_AT(state, name, "NumPy's '%.*s' is not supported", SPAN_PRINTED(name->text));
    suggestion search = {.wanted = name->text};
    function_offer_names(&search);
    constant_offer_names(&search);
    error_format("unknown %s '%.*s'", what, SPAN_PRINTED(name->text));
    suggestion_report(&search);
    return parser_point_at(state, name, WF_ERROR_FORMULA);
}

wf_status parser_descend(parser *state)
{
    if (state->nesting++ <= WF_MAX_FORMULA_NESTING)
        return WF_OK;
    error_format("the formula nests more than %d deep", WF_MAX_FORMULA_NESTING);
    return parser_point_at(state, state->next, WF_ERROR_LIMIT);
}

bool parser_accept(parser *state, const char *symbol)
{
    const bool found = token_is_symbol(state->next, symbol);
    state->next += found;
    return found;
}

wf_status parser_finish_item(parser *state, const token *opening)
{
    const char *closing = token_is_symbol(opening, "(") ? ")" : "]";
    if (parser_accept(state, ",") || token_is_symbol(state->next, closing))
        return WF_OK;
    if (token_ends_statement(state->next))
        return FAIL_AT(state, opening, "this '%c' is never closed", *opening->text.start);
    return parser_unexpected(state, *closing == ')' ? "an operator, ',' or ')'"
                                                    : "an operator, ',' or ']'");
}

void parser_emit(parser *state, const token *where, instruction step, int32_t growth)
{
    step.position = parser_position(state, where);
    LIST_PUSH(state->scratch, state->instructions, step);
    state->height += growth;
    if (state->height > state->sizes.stack_size)
        state->sizes.stack_size = state->height;
}

void parser_emit_constant(parser *state, const token *where, value constant)
{
    const int32_t number = LIST_PUSH(state->scratch, state->constants, constant);
    parser_emit(state, where, (instruction){.code = OPCODE_CONSTANT, .operand = (uint32_t)number},
                1);
}

void parser_emit_sequence(parser *state, const token *where, formula_kind kind, int32_t count)
{
    parser_emit(state, where,
                (instruction){.code = OPCODE_SEQUENCE, .count = count, .operand = kind}, 1 - count);
    state->sizes.storage_size += count;
}

void parser_emit_operator(parser *state, const token *where, const char *name, int32_t count)
{
    const instruction step = {
        .code = OPCODE_OPERATOR, .count = count, .callee = function_find(span_of(name))};
    parser_emit(state, where, step, 1 - count);
}

void parser_end_statement(parser *state, int32_t start)
{
    if (state->instructions.count > start)
        state->instructions.items[state->instructions.count - 1].ends_statement = true;
}
