/* Functions, methods and attributes, with their positional and named arguments. */
#include "src/formula/constants.h"
#include "src/formula/parser.h"

#include <weft/array.h>

/* The values of a call that are on the stack so far. */
typedef struct argument_list {
    const token *name;
    const function *callee;
    int32_t count;
    uint32_t parameters, given;
    bool has_keyword, is_method;
} argument_list;

static void add_argument(argument_list *arguments, int parameter)
{
    arguments->parameters |= (uint32_t)parameter << (4 * arguments->count++);
    arguments->given |= 1U << parameter;
}

static bool at_keyword(const parser *state)
{
    return state->next->kind == TOKEN_NAME && token_is_symbol(state->next + 1, "=");
}

static wf_status parse_keyword(parser *state, argument_list *arguments)
{
    const token *keyword = state->next;
    const int parameter = function_parameter(arguments->callee, keyword->text);
    if (parameter < 0) {
        suggestion search = {.wanted = keyword->text};
        for (int at = 0; at < FUNCTION_MOST_PARAMETERS && arguments->callee->parameters[at]; at++)
            suggestion_offer_each(&search, arguments->callee->parameters[at]);
        error_format("%.*s has no parameter '%.*s'", SPAN_PRINTED(arguments->name->text),
                     SPAN_PRINTED(keyword->text));
        suggestion_report(&search);
        return parser_point_at(state, keyword, WF_ERROR_FORMULA);
    }
    if (arguments->given & (1U << parameter))
        return FAIL_AT(state, keyword, "'%.*s' is given twice", SPAN_PRINTED(keyword->text));
    arguments->has_keyword = true;
    add_argument(arguments, parameter);
    state->next += 2;
    return parse_expression(state);
}

static wf_status parse_argument(parser *state, argument_list *arguments)
{
    if (at_keyword(state))
        return parse_keyword(state, arguments);
    if (arguments->has_keyword)
        return FAIL_AT(state, state->next, "an argument with no name cannot follow a named one");
    const int most = arguments->callee->positional;
    if (arguments->count >= most && state->next->kind != TOKEN_END)
        return FAIL_AT(
            state, state->next, "%.*s takes at most %d positional argument%s%s",
            SPAN_PRINTED(arguments->name->text), most, most == 1 ? "" : "s",
            arguments->is_method
                ? ", and what is before the dot is its first; the only modules are np, numpy and xp"
                : "");
    TRY(parse_expression(state));
    add_argument(arguments, arguments->count);
    return WF_OK;
}

static wf_status parse_gathered(parser *state, const token *opening, argument_list *arguments)
{
    int32_t count = 0;
    for (; !token_is_symbol(state->next, ")") && !at_keyword(state); count++) {
        TRY(parse_expression(state));
        TRY(parser_finish_item(state, opening));
    }
    if (count > 1)
        parser_emit_sequence(state, opening, FORMULA_TUPLE, count);
    if (count > 0)
        add_argument(arguments, 1);
    return WF_OK;
}

static wf_status emit_call(parser *state, const argument_list *arguments)
{
    const function *callee = arguments->callee;
    if (span_is(arguments->name->text, "where") && arguments->count < callee->required)
        return FAIL_AT(state, arguments->name,
                       "where needs a condition and two choices; nonzero gives the positions where "
                       "a condition holds");
    for (int parameter = 0; parameter < callee->required; parameter++) {
        if (!(arguments->given & (1U << parameter))) {
            const span missing = function_first_name(callee->parameters[parameter]);
            return FAIL_AT(state, arguments->name, "%.*s needs its argument '%.*s'",
                           SPAN_PRINTED(arguments->name->text), SPAN_PRINTED(missing));
        }
    }
    const instruction step = {.code = OPCODE_CALL,
                              .count = arguments->count,
                              .operand = arguments->parameters,
                              .callee = callee};
    parser_emit(state, arguments->name, step, 1 - arguments->count);
    state->sizes.storage_size += callee->storage;
    return WF_OK;
}

/* float32(x) is astype(x, float32). */
static wf_status parse_conversion(parser *state, const token *name)
{
    const value type = constant_find(name->text, false);
    if (type.kind != FORMULA_DTYPE)
        return parser_unknown_name(state, name, "function");
    state->next++;
    TRY(parse_expression(state));
    if (!parser_accept(state, ")"))
        return parser_unexpected(state, "')'");
    parser_emit_constant(state, name, type);
    argument_list arguments = {.name = name, .callee = function_find(span_of("astype"))};
    add_argument(&arguments, 0);
    add_argument(&arguments, 1);
    return emit_call(state, &arguments);
}

wf_status parse_call(parser *state, const token *name, bool is_method)
{
    argument_list arguments = {
        .name = name, .callee = function_find(name->text), .is_method = is_method};
    if (!arguments.callee)
        return is_method ? parser_unknown_name(state, name, "method")
                         : parse_conversion(state, name);
    const token *opening = state->next++;
    if (is_method)
        add_argument(&arguments, 0);
    if (is_method && arguments.callee->method_gathers)
        TRY(parse_gathered(state, opening, &arguments));
    while (!parser_accept(state, ")")) {
        TRY(parse_argument(state, &arguments));
        TRY(parser_finish_item(state, opening));
    }
    return emit_call(state, &arguments);
}

/* If a call has just been closed, and its tuple has an item of this name, subscripts it. */
static bool emit_field(parser *state, const token *name)
{
    if (state->instructions.count == 0 || !token_is_symbol(name - 2, ")"))
        return false;
    const instruction *last = &state->instructions.items[state->instructions.count - 1];
    const char *fields = last->code == OPCODE_CALL ? last->callee->fields : NULL;
    for (int at = 0; fields && *fields; at++) {
        if (span_equal(name->text, span_next_name(&fields))) {
            parser_emit_constant(state, name, value_of(wf_int(at)));
            parser_emit(state, name, (instruction){.code = OPCODE_INDEX, .count = 1}, -1);
            return true;
        }
    }
    return false;
}

wf_status parse_member(parser *state)
{
    if (state->next->kind != TOKEN_NAME)
        return parser_unexpected(state, "a name after '.'");
    const token *name = state->next++;
    if (token_is_symbol(state->next, "("))
        return parse_call(state, name, true);
    if (emit_field(state, name))
        return WF_OK;
    argument_list arguments = {.name = name, .callee = function_find(name->text)};
    if (!arguments.callee)
        return parser_unknown_name(state, name, "attribute");
    if (!arguments.callee->is_attribute)
        return FAIL_AT(state, name, "'%.*s' is a method, so it needs brackets",
                       SPAN_PRINTED(name->text));
    add_argument(&arguments, 0);
    return emit_call(state, &arguments);
}
