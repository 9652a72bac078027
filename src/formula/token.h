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

/* The last token is TOKEN_END. An error's message points into the source. */
wf_status token_split(arena *scratch, const char *source, const token **tokens);

#endif
