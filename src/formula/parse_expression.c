/* Operators, brackets and subscripts. */
#include "src/formula/constants.h"
#include "src/formula/parser.h"
#include "src/graph/array.h"

enum { COMPARISON = 1, NOT_AN_OPERATOR = 0 };

typedef struct operator_row {
    const char *symbol, *function;
    int precedence;
} operator_row;

/* ** binds tighter than a sign on its left, so parse_unary takes it and not parse_binary. */
static const operator_row binary_operators[] = {
    {"<", "less", COMPARISON},
    {"<=", "less_equal", COMPARISON},
    {">", "greater", COMPARISON},
    {">=", "greater_equal", COMPARISON},
    {"==", "equal", COMPARISON},
    {"!=", "not_equal", COMPARISON},
    {"|", "bitwise_or", 2},
    {"^", "bitwise_xor", 3},
    {"&", "bitwise_and", 4},
    {"<<", "bitwise_left_shift", 5},
    {">>", "bitwise_right_shift", 5},
    {"+", "add", 6},
    {"-", "subtract", 6},
    {"*", "multiply", 7},
    {"@", "matmul", 7},
    {"/", "divide", 7},
    {"//", "floor_divide", 7},
    {"%", "remainder", 7},
    {"**", "pow", NOT_AN_OPERATOR},
};

static const operator_row unary_operators[] = {
    {"-", "negative", 0}, {"+", "positive", 0}, {"~", "bitwise_invert", 0}};

static wf_status parse_binary(parser *state, int least_precedence);
static wf_status parse_unary(parser *state);

wf_status parse_expression(parser *state)
{
    return parse_binary(state, COMPARISON);
}

static wf_status parse_slice_part(parser *state)
{
    const token *next = state->next;
    if (!token_is_symbol(next, ":") && !token_is_symbol(next, ",") && !token_is_symbol(next, "]"))
        return parse_expression(state);
    parser_emit_constant(state, next, (value){.kind = FORMULA_NONE});
    return WF_OK;
}

static wf_status parse_index_item(parser *state)
{
    const token *first = state->next;
    TRY(token_is_symbol(first, ":") ? parse_slice_part(state) : parse_expression(state));
    if (!parser_accept(state, ":"))
        return WF_OK;
    TRY(parse_slice_part(state));
    if (parser_accept(state, ":"))
        TRY(parse_slice_part(state));
    else
        parser_emit_constant(state, first, (value){.kind = FORMULA_NONE});
    parser_emit_sequence(state, first, FORMULA_SLICE, 3);
    return WF_OK;
}

wf_status parse_index_items(parser *state, int32_t *count)
{
    const token *opening = state->next++;
    *count = 0;
    do {
        TRY(parse_index_item(state));
        TRY(parser_finish_item(state, opening));
        ++*count;
    } while (!parser_accept(state, "]"));
    return WF_OK;
}

static wf_status parse_subscript(parser *state)
{
    const token *opening = state->next;
    int32_t count;
    TRY(parse_index_items(state, &count));
    parser_emit(state, opening, (instruction){.code = OPCODE_INDEX, .count = count}, -count);
    return WF_OK;
}

/* A list, a tuple, or an expression in brackets. */
static wf_status parse_brackets(parser *state)
{
    const token *opening = state->next++;
    const bool is_list = token_is_symbol(opening, "[");
    int32_t count = 0;
    for (; !parser_accept(state, is_list ? "]" : ")"); count++) {
        TRY(parse_expression(state));
        TRY(parser_finish_item(state, opening));
    }
    if (is_list || count != 1 || token_is_symbol(state->next - 2, ","))
        parser_emit_sequence(state, opening, is_list ? FORMULA_LIST : FORMULA_TUPLE, count);
    return WF_OK;
}

/* Whether a function such as maximum.accumulate is called here. Gives its name as one token. */
static bool join_dotted_name(const token *name, token *joined)
{
    if (!token_is_symbol(name + 1, ".") || name[2].kind != TOKEN_NAME ||
        !token_is_symbol(name + 3, "("))
        return false;
    *joined = *name;
    joined->text.length = (size_t)(name[2].text.start - name->text.start) + name[2].text.length;
    return function_find(joined->text);
}

/* A def or a parameter hides the built-in function of the same name, but a variable does not. */
static wf_status parse_plain_call(parser *state)
{
    const token *name = state->next++;
    const meaning found = names_find(state, name->text);
    if (state->only_checks)
        return parse_unknown_call(state);
    if (found.definition)
        return parse_def_call(state, name, found.definition);
    return parse_call(state, found.built_in ? found.built_in : name, false);
}

static wf_status parse_name(parser *state)
{
    const token *name = token_skip_module(state->next);
    const bool qualified = name != state->next;
    if (span_is(name->text, "not"))
        return parser_unexpected(state, "a value");
    if (span_is(name->text, "lambda") && name[1].kind == TOKEN_NAME)
        return FAIL_AT(state, name, "Python's 'lambda' is not supported: write a def");
    if (!qualified && token_is_symbol(name + 1, "("))
        return parse_plain_call(state);
    token joined;
    const bool is_dotted = join_dotted_name(name, &joined);
    state->next = name + (is_dotted ? 3 : 1);
    if (token_is_symbol(state->next, "("))
        return parse_call(state, is_dotted ? &joined : name, false);
    if (!qualified)
        return names_load(state, name, false);
    const value constant = constant_find(name->text, true);
    if (constant.kind == FORMULA_ABSENT)
        return parser_unknown_name(state, name, "constant");
    parser_emit_constant(state, name, constant);
    return WF_OK;
}

static wf_status parse_atom(parser *state)
{
    const token *first = state->next;
    if (first->kind == TOKEN_NAME)
        return parse_name(state);
    if (token_is_symbol(first, "(") || token_is_symbol(first, "["))
        return parse_brackets(state);
    if (first->kind == TOKEN_NUMBER)
        parser_emit_constant(state, first, value_of(array_literal(first->number)));
    else if (first->kind == TOKEN_STRING)
        parser_emit_constant(state, first,
                             (value){.kind = FORMULA_STRING,
                                     .string = {first->text.start + 1, first->text.length - 2}});
    else if (token_is_symbol(first, "..."))
        parser_emit_constant(state, first, (value){.kind = FORMULA_ELLIPSIS});
    else
        return parser_unexpected(state, "a value");
    state->next++;
    return WF_OK;
}

wf_status parse_power(parser *state)
{
    TRY(parse_atom(state));
    for (;;) {
        if (parser_accept(state, "."))
            TRY(parse_member(state));
        else if (token_is_symbol(state->next, "["))
            TRY(parse_subscript(state));
        else
            break;
    }
    const token *symbol = state->next;
    if (parser_accept(state, "**")) {
        TRY(parse_unary(state));
        parser_emit_operator(state, symbol, "pow", 2);
    }
    return WF_OK;
}

static wf_status parse_signed(parser *state)
{
    const token *symbol = state->next;
    for (size_t at = 0; at < sizeof unary_operators / sizeof *unary_operators; at++) {
        if (parser_accept(state, unary_operators[at].symbol)) {
            TRY(parse_unary(state));
            parser_emit_operator(state, symbol, unary_operators[at].function, 1);
            return WF_OK;
        }
    }
    return parse_power(state);
}

static wf_status parse_unary(parser *state)
{
    TRY(parser_descend(state));
    const wf_status status = parse_signed(state);
    state->nesting--;
    return status;
}

static const operator_row *find_binary(span symbol)
{
    for (size_t at = 0; at < sizeof binary_operators / sizeof *binary_operators; at++)
        if (span_is(symbol, binary_operators[at].symbol))
            return &binary_operators[at];
    return NULL;
}

static wf_status parse_binary(parser *state, int least_precedence)
{
    TRY(parse_unary(state));
    for (bool compared = false;;) {
        const token *symbol = state->next;
        const operator_row *row = find_binary(symbol->text);
        if (!row || row->precedence < least_precedence)
            return WF_OK;
        if (row->precedence == COMPARISON && compared)
            return FAIL_AT(state, symbol,
                           "comparisons do not chain, and & binds tighter than they do: write (a < "
                           "b) & (b < c)");
        compared = row->precedence == COMPARISON;
        state->next++;
        TRY(parse_binary(state, row->precedence + 1));
        parser_emit_operator(state, symbol, row->function, 2);
    }
}

wf_status parse_expressions(parser *state)
{
    const token *first = state->next;
    int32_t count = 0;
    do {
        TRY(parse_expression(state));
        count++;
    } while (parser_accept(state, ",") && !token_ends_statement(state->next) &&
             !token_is_symbol(state->next, ":"));
    if (token_is_symbol(state->next - 1, ",") || count > 1)
        parser_emit_sequence(state, first, FORMULA_TUPLE, count);
    return WF_OK;
}

const char *augmented_function(const token *sign)
{
    if (sign->kind != TOKEN_SYMBOL)
        return NULL;
    const span symbol = {sign->text.start, sign->text.length - 1};
    const operator_row *row = symbol.start[symbol.length] == '=' ? find_binary(symbol) : NULL;
    return row && row->precedence != COMPARISON ? row->function : NULL;
}
