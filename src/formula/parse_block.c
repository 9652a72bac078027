/* Blocks, their indentation, and the loops that own them. */
#include "src/formula/parser.h"
#include "src/graph/array.h"

#include <weft/array.h>

static bool ends_line(const token *at)
{
    return at->kind == TOKEN_END || (at->kind == TOKEN_SEPARATOR && *at->text.start != ';');
}

static const token *skip_separators(const token *at)
{
    while (at->kind == TOKEN_SEPARATOR)
        at++;
    return at;
}

static bool extends(span longer, span shorter)
{
    return longer.length > shorter.length &&
           span_equal((span){longer.start, shorter.length}, shorter);
}

/* Whether the line that starts at `first` belongs to the block of `header`. */
static wf_status is_inside(const parser *state, const token *header, const token *first,
                           bool *inside)
{
    const span outer = header->indentation, own = first->indentation;
    *inside = first->kind != TOKEN_END && extends(own, outer);
    if (first->kind == TOKEN_END || *inside || span_equal(own, outer) || extends(outer, own))
        return WF_OK;
    return FAIL_AT(state, first, "bad indentation: tabs and spaces are mixed in different ways");
}

wf_status parse_block_extent(parser *state, const token *header, block *found)
{
    if (!parser_accept(state, ":"))
        return parser_unexpected(state, "':'");
    const bool is_one_line = !ends_line(state->next);
    *found = (block){.first = skip_separators(state->next), .end = state->next};
    for (bool inside = true; inside;) {
        while (!ends_line(found->end))
            found->end++;
        const token *next = skip_separators(found->end);
        TRY(is_inside(state, header, next, &inside));
        if (inside && is_one_line)
            return FAIL_AT(state, next,
                           "bad indentation: the body of the '%.*s' above ended with its line",
                           SPAN_PRINTED(header->text));
        found->end = inside ? next : found->end;
    }
    if (found->first >= found->end)
        return FAIL_AT(state, found->first->kind == TOKEN_END ? header : found->first,
                       "bad indentation: '%.*s' needs an indented block after its ':'",
                       SPAN_PRINTED(header->text));
    return WF_OK;
}

/* Steps to the block's next statement, which is at or past its end if there is none. */
static wf_status find_statement(parser *state, const block *body)
{
    const token *first = state->next = skip_separators(state->next);
    if (first >= body->end || span_equal(first->indentation, body->first->indentation))
        return WF_OK;
    return FAIL_AT(state, first, "bad indentation: this line does not line up with its block");
}

static bool is_alone(const token *first, const char *names)
{
    return span_among(first->text, names) && token_ends_statement(first + 1);
}

static wf_status parse_inner_statement(parser *state, bool in_loop)
{
    const token *first = state->next;
    if (is_alone(first, "pass") ||
        (first->kind == TOKEN_STRING && token_ends_statement(first + 1))) {
        state->next++;
        return WF_OK;
    }
    if (is_alone(first, "break|continue"))
        return FAIL_AT(state, first, "Python's '%.*s' is not supported: %s",
                       SPAN_PRINTED(first->text),
                       span_is(first->text, "break")
                           ? "write a while, with the reason to go on as its condition"
                           : "keep the old value with x = where(skip, x, new)");
    if (in_loop && statement_is_return(first))
        return FAIL_AT(state, first, "'return' cannot be inside a loop: indent it less");
    const int32_t start = state->instructions.count, height = state->height;
    target_list assigned = {0};
    TRY(parse_statement(state, &assigned));
    if (state->height > height)
        return FAIL_AT(state, first, "this value is not used: %s",
                       in_loop ? "the result goes after the loop, on a line that is not indented"
                               : "a def gives its result with return");
    /* The statements of a def are part of the statement that calls it. */
    if (in_loop)
        parser_end_statement(state, start);
    return WF_OK;
}

wf_status parse_block(parser *state, const block *body, bool in_loop)
{
    state->next = body->first;
    while (state->next < body->end && (in_loop || !statement_is_return(state->next))) {
        TRY(parse_inner_statement(state, in_loop));
        TRY(find_statement(state, body));
    }
    return WF_OK;
}

static wf_status parse_iterable(parser *state);

static void emit_integer(parser *state, const token *where, int64_t integer)
{
    parser_emit_constant(state, where, value_of(array_literal(wf_int(integer))));
}

/* Leaves the arguments of range, zip, reversed or enumerate on the stack. */
static wf_status parse_iterator_arguments(parser *state, const token *name, int32_t *count)
{
    const bool is_range = span_is(name->text, "range"), counts = span_is(name->text, "enumerate");
    const int32_t most = is_range ? 3 : counts ? 2 : span_is(name->text, "zip") ? INT32_MAX : 1;
    state->next += 2;
    for (*count = 0; !parser_accept(state, ")"); ++*count) {
        const bool is_start = counts && *count > 0;
        if (is_start && span_is(state->next->text, "start") &&
            token_is_symbol(state->next + 1, "="))
            state->next += 2;
        TRY(is_range || is_start ? parse_expression(state) : parse_iterable(state));
        TRY(parser_finish_item(state, name + 1));
    }
    if (*count == 0 || *count > most)
        return FAIL_AT(state, name, "%.*s cannot take %d arguments", SPAN_PRINTED(name->text),
                       *count);
    return WF_OK;
}

static bool at_iterator(const parser *state)
{
    const token *name = state->next;
    return span_among(name->text, "range|zip|reversed|enumerate") &&
           token_is_symbol(name + 1, "(") && !names_find(state, name->text).definition;
}

static wf_status parse_iterable(parser *state)
{
    const token *name = state->next;
    if (!at_iterator(state))
        return parse_expression(state);
    int32_t count;
    TRY(parser_descend(state));
    TRY(parse_iterator_arguments(state, name, &count));
    state->nesting--;
    formula_kind kind = span_is(name->text, "range")      ? FORMULA_RANGE
                        : span_is(name->text, "reversed") ? FORMULA_REVERSED
                                                          : FORMULA_ZIP;
    if (span_is(name->text, "enumerate")) {
        if (count++ == 1)
            emit_integer(state, name, 0);
        count = 2;
        kind = FORMULA_ENUMERATE;
    }
    parser_emit_sequence(state, name, kind, count);
    /* For the tuple that each trip is given. */
    state->sizes.storage_size += count;
    return WF_OK;
}

/* Parses the header as far as its ':', and leaves what it runs over on the stack. */
static wf_status parse_for_header(parser *state, const token **in)
{
    *in = state->next;
    for (int depth = 0; depth != 0 || *in == state->next || !span_is((*in)->text, "in"); ++*in) {
        if (token_ends_statement(*in))
            return FAIL_AT(state, state->next - 1, "expected 'in', as in: for i in range(n):");
        depth += token_bracket_change(*in);
    }
    state->next = *in + 1;
    return at_iterator(state) ? parse_iterable(state) : parse_expressions(state);
}

/* What follows the OPCODE_FOR or OPCODE_WHILE at `start`, up to its first OPCODE_CARRY. */
static wf_status parse_trip(parser *state, const token *header, const token *in, int32_t start)
{
    block body = {0};
    if (!in) {
        TRY(parse_expression(state));
        state->height--;
        state->instructions.items[start].operand = (uint32_t)(state->instructions.count - start);
    }
    TRY(parse_block_extent(state, header, &body));
    if (in) {
        target_list targets = {.end = in};
        state->next = header + 1;
        TRY(parse_targets(state, false, &targets));
        if (state->next != in)
            return parser_unexpected(state, "'in'");
        parser_end_statement(state, start);
    }
    TRY(parse_block(state, &body, true));
    state->next = body.end;
    return WF_OK;
}

wf_status parse_loop(parser *state)
{
    const token *header = state->next++, *in = NULL;
    if (state->depth == BYTECODE_MOST_LOOPS) {
        error_format("loops nest more than %d deep", BYTECODE_MOST_LOOPS);
        return parser_point_at(state, header, WF_ERROR_LIMIT);
    }
    if (span_is(header->text, "for"))
        TRY(parse_for_header(state, &in));
    /* Each trip's item takes the place on the stack of what the loop runs over. */
    const int32_t start = state->instructions.count;
    parser_emit(state, header, (instruction){.code = in ? OPCODE_FOR : OPCODE_WHILE, .operand = 1},
                0);
    changed_list changed = {0}, *const enclosing = state->changed;
    state->changed = &changed;
    state->depth++;
    const wf_status status = parse_trip(state, header, in, start);
    state->depth--;
    state->changed = enclosing;
    TRY(status);
    state->instructions.items[start].count = state->instructions.count - start;
    state->instructions.items[start].carry_count = changed.count;
    for (int32_t at = 0; at < changed.count; at++)
        names_emit_carry(state, &changed.items[at], start);
    parser_emit(state, header, (instruction){.code = OPCODE_END}, 0);
    return WF_OK;
}
