#include "codegen/phrase.h"

#include <string.h>

phrase phrase_atom(const char *words)
{
    return (phrase){words, words[0] == '-' ? BINDS_AS_PREFIX : BINDS_TIGHTLY};
}

const char *phrase_operand(arena *scratch, phrase inner, binding least)
{
    return inner.binds >= least ? inner.words : arena_print(scratch, "(%s)", inner.words);
}

static binding binding_of(const char *symbol)
{
    if (strchr("+-", symbol[0]))
        return BINDS_AS_SUM;
    if (strchr("*/%", symbol[0]))
        return BINDS_AS_PRODUCT;
    const bool is_shift = symbol[0] == symbol[1] && symbol[0] != '=';
    return strchr("<>=!", symbol[0]) && !is_shift ? BINDS_AS_COMPARISON : BINDS_LOOSELY;
}

phrase phrase_infix(arena *scratch, phrase left, const char *symbol, phrase right)
{
    const binding own = binding_of(symbol);
    const bool joins_conditions = strcmp(symbol, "&&") == 0 || strcmp(symbol, "||") == 0;
    const binding on_right = joins_conditions       ? BINDS_AS_COMPARISON
                             : own == BINDS_LOOSELY ? BINDS_AS_PREFIX
                                                    : own + 1;
    const char *first = phrase_operand(scratch, left, own >= BINDS_AS_SUM ? own : on_right);
    return (phrase){
        arena_print(scratch, "%s %s %s", first, symbol, phrase_operand(scratch, right, on_right)),
        own};
}

phrase phrase_prefix(arena *scratch, const char *symbol, phrase operand)
{
    const binding least = operand.words[0] == '-' ? BINDS_TIGHTLY : BINDS_AS_PREFIX;
    return (phrase){arena_print(scratch, "%s%s", symbol, phrase_operand(scratch, operand, least)),
                    BINDS_AS_PREFIX};
}

phrase phrase_call(arena *scratch, const char *function, int count, const phrase *arguments)
{
    const char *list = arguments[0].words;
    for (int which = 1; which < count; which++)
        list = arena_print(scratch, "%s, %s", list, arguments[which].words);
    return phrase_atom(arena_print(scratch, "%s(%s)", function, list));
}
