/* Expressions as text, with no more brackets than they need. */
#ifndef WEFT_CODEGEN_PHRASE_H
#define WEFT_CODEGEN_PHRASE_H

#include "support/arena.h"

/* Only the orders that C and Python share, and that every reader knows. */
typedef enum binding {
    BINDS_LOOSELY, /* always bracketed as an operand */
    BINDS_AS_COMPARISON,
    BINDS_AS_SUM,
    BINDS_AS_PRODUCT,
    BINDS_AS_PREFIX,
    BINDS_TIGHTLY
} binding;

typedef struct phrase {
    const char *words;
    binding binds;
} phrase;

phrase phrase_atom(const char *words); /* a negative number binds as a prefix */
const char *phrase_operand(arena *scratch, phrase inner, binding least);
phrase phrase_infix(arena *scratch, phrase left, const char *symbol, phrase right);
phrase phrase_prefix(arena *scratch, const char *symbol, phrase operand);
phrase phrase_call(arena *scratch, const char *function, int count, const phrase *arguments);

#endif
