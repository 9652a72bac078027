/* A recursive-descent parser that emits postfix code as it goes. Every cycle of calls passes
 * through parser_descend, which bounds the depth. */
#ifndef WEFT_SRC_FORMULA_PARSER_H
#define WEFT_SRC_FORMULA_PARSER_H

#include "src/formula/bytecode.h"
#include "src/formula/token.h"

enum { NO_VARIABLE = -1 };

typedef struct variable {
    int depth;                       /* of the loops around its assignment */
    int32_t input;                   /* -1 if it is none */
    int32_t last_read, last_carried; /* the latest instructions to do so */
    bool is_from_loop;               /* it is what a loop leaves in a name */
} variable;

typedef struct definition definition;

/* What a name stands for: a def, or a variable. A parameter may be a built-in function as well. */
typedef struct meaning {
    int32_t variable;
    definition *definition;
    const token *built_in;
} meaning;

typedef struct name_entry {
    span name;
    meaning meaning;
    bool is_outer; /* it has been read from an enclosing scope */
    int32_t last_read_from_loop;
    struct name_entry *next;
} name_entry;

/* The names of the formula, or of one call of a def. */
typedef struct name_scope {
    struct name_scope *parent;
    name_entry **buckets;
    size_t bucket_count;
    int depth; /* of the loops around it */
} name_scope;

/* A name that a loop's body assigns to, and the variable that it had before. */
typedef struct changed_name {
    const token *name;
    name_entry *entry;
    int32_t before;
} changed_name;

typedef LIST(changed_name) changed_list;

typedef struct parser {
    arena *scratch;
    const char *source;
    const token *next;
    int nesting;
    LIST(instruction) instructions;
    LIST(value) constants;
    LIST(input) inputs;
    LIST(variable) variables;
    LIST(definition *) definitions;
    name_scope *scope;
    int depth;             /* of loops */
    changed_list *changed; /* by the innermost */
    size_t inlined_tokens;
    bool only_checks; /* the syntax of a def, whose parameters may be any function */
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
/* Ends the statement whose instructions start at `start`, if it has any. */
void parser_end_statement(parser *state, int32_t start);

/* names.c */

name_scope *names_open(parser *state, name_scope *parent, size_t token_count);
meaning names_find(const parser *state, span name);
/* Pushes the name's value. An optional one may turn out to have none. */
wf_status names_load(parser *state, const token *name, bool is_optional);
void names_emit_load(parser *state, const token *where, int32_t number, bool is_optional);
/* Pops a value into a new variable. */
int32_t names_emit_store(parser *state, const token *where);
/* The first is for a parameter, and the second for a statement in the current scope. */
void names_bind(parser *state, const name_scope *scope, const token *name, meaning given);
wf_status names_assign(parser *state, const token *name, meaning given);
/* After the body of the loop whose first instruction is `loop_start`. */
void names_emit_carry(parser *state, const changed_name *changed, int32_t loop_start);
void names_mark_last_uses(parser *state);

/* parse_block.c */

/* Its tokens. `end` is the end of its last line. */
typedef struct block {
    const token *first, *end;
} block;

/* Takes the ':' that ends a header, and finds the block by its indentation. */
wf_status parse_block_extent(parser *state, const token *header, block *found);
/* The body of a loop; or of a def, as far as its `return`. */
wf_status parse_block(parser *state, const block *body, bool in_loop);
wf_status parse_loop(parser *state);

/* parse_def.c */

wf_status parse_def(parser *state);
/* For these two, the opening bracket is next. The second is for `only_checks`. */
wf_status parse_def_call(parser *state, const token *name, definition *callee);
wf_status parse_unknown_call(parser *state);
/* Finds the syntax errors that no call has. */
wf_status parse_uncalled_defs(const parser *state);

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

/* The names that a statement assigns to, which are its results if it is the last. */
typedef struct target_list {
    LIST(const token *) names;
    const token *end; /* the `in` of a for */
} target_list;

/* Takes the value on top of the stack. */
wf_status parse_targets(parser *state, bool is_list, target_list *targets);
bool statement_is_return(const token *first);
/* An expression leaves its value on the stack. */
wf_status parse_statement(parser *state, target_list *targets);
wf_status parse_formula(parser *state);

#endif
