/* A recursive-descent parser that emits postfix code as it goes. Every cycle of calls passes
 * through parser_descend, which bounds the depth. */
#ifndef WEFT_SRC_FORMULA_PARSER_H
#define WEFT_SRC_FORMULA_PARSER_H

#include "src/formula/bytecode.h"
#include "src/formula/token.h"

typedef struct variable {
    span name;
    uint32_t number;
    struct variable *next;
} variable;

typedef struct parser {
    arena *scratch;
    const char *source;
    const token *next;
    int nesting;
    LIST(instruction) instructions;
    LIST(value) constants;
    LIST(input) inputs;
    variable **variables; /* a hash table */
    size_t bucket_count;
    int32_t height;
    bytecode sizes;
} parser;

/* Errors that point at a token. */
int32_t parser_position(const parser *state, const token *where);
wf_status parser_point_at(const parser *state, const token *where, wf_status status);
wf_status parser_unexpected(const parser *state, const char *wanted);
wf_status parser_unknown_name(const parser *state, const token *name, const char *what);

#define FAIL_AT(state, where, ...)                                                                \
    (error_format(__VA_ARGS__), diagnostic_point((state)->source, parser_position(state, where)), \
     WF_ERROR_FORMULA)

/* Raises `nesting`, or refuses. */
wf_status parser_descend(parser *state);

/* Takes the symbol if it is next. */
bool parser_accept(parser *state, const char *symbol);
/* After an item in brackets: takes the comma, unless the closing bracket is next. */
wf_status parser_finish_item(parser *state, const token *opening);

/* `growth` is what the step adds to the height of the stack. */
void parser_emit(parser *state, const token *where, instruction step, int32_t growth);
void parser_emit_constant(parser *state, const token *where, value constant);
void parser_emit_sequence(parser *state, const token *where, formula_kind kind, int32_t count);
void parser_emit_operator(parser *state, const token *where, const char *name, int32_t count);
void parser_emit_variable(parser *state, const token *name, opcode code);

/* parse_call.c */

/* The opening bracket is next. A method's first argument is on the stack already. */
wf_status parse_call(parser *state, const token *name, bool is_method);
/* The method or attribute after a '.'. */
wf_status parse_member(parser *state);

/* parse_expression.c */

wf_status parse_expression(parser *state);
/* One expression, or several that commas make into a tuple. */
wf_status parse_expressions(parser *state);
wf_status parse_power(parser *state);
/* The '[' is next. Leaves `count` items on the stack. */
wf_status parse_index_items(parser *state, int32_t *count);
/* The function of an augmented assignment, such as `+=`; or NULL. */
const char *augmented_function(const token *sign);

/* parse_statement.c */

wf_status parse_formula(parser *state);

#endif
