/* Splits a formula into tokens. */
#ifndef WEFT_SRC_FORMULA_TOKEN_H
#define WEFT_SRC_FORMULA_TOKEN_H

#include "src/formula/span.h"
#include "support/arena.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_SEPARATOR, /* ';', or a line end outside brackets */
    TOKEN_NAME,      /* $1 too */
    TOKEN_NUMBER,
    TOKEN_STRING, /* its text includes the quotes */
    TOKEN_SYMBOL
} token_kind;

typedef struct token {
    token_kind kind;
    span text;
    span indentation; /* of the line on which its statement starts */
    wf_array number;
} token;

static inline bool token_is_symbol(const token *candidate, const char *symbol)
{
    return candidate->kind == TOKEN_SYMBOL && span_is(candidate->text, symbol);
}

static inline bool token_ends_statement(const token *candidate)
{
    return candidate->kind == TOKEN_END || candidate->kind == TOKEN_SEPARATOR;
}

static inline int token_bracket_change(const token *at)
{
    return (token_is_symbol(at, "(") || token_is_symbol(at, "[")) -
           (token_is_symbol(at, ")") || token_is_symbol(at, "]"));
}

/* The name in `np.name`; otherwise `first`. */
static inline const token *token_skip_module(const token *first)
{
    const bool is_qualified = span_among(first->text, "np|numpy|xp") &&
                              token_is_symbol(first + 1, ".") && first[2].kind == TOKEN_NAME;
    return is_qualified ? first + 2 : first;
}

/* The last token is TOKEN_END. An error's message points into the source. */
wf_status token_split(arena *scratch, const char *source, const token **tokens);

#endif
