/* A piece of a longer string. */
#ifndef WEFT_SRC_FORMULA_SPAN_H
#define WEFT_SRC_FORMULA_SPAN_H

#include <stdbool.h>
#include <string.h>

typedef struct span {
    const char *start;
    size_t length;
} span;

/* A very long name is cut, so that it leaves room for the message. */
enum { SPAN_MOST_PRINTED = 80 };

static inline int span_printed_length(span piece)
{
    return piece.length < SPAN_MOST_PRINTED ? (int)piece.length : SPAN_MOST_PRINTED;
}

/* The arguments of "%.*s". */
#define SPAN_PRINTED(piece) span_printed_length(piece), (piece).start

static inline span span_of(const char *string)
{
    return (span){string, strlen(string)};
}

static inline bool span_equal(span first, span second)
{
    return first.length == second.length &&
           (first.length == 0 || (first.start[0] == second.start[0] &&
                                  memcmp(first.start, second.start, first.length) == 0));
}

static inline bool span_is(span piece, const char *string)
{
    return span_equal(piece, span_of(string));
}

/* Takes the first of the '|'-separated names off the front of `*names`. */
static inline span span_next_name(const char **names)
{
    const span name = {*names, strcspn(*names, "|")};
    *names += name.length + (name.start[name.length] == '|');
    return name;
}

static inline bool span_among(span piece, const char *names)
{
    while (*names)
        if (span_equal(piece, span_next_name(&names)))
            return true;
    return false;
}

/* <ctype.h> would depend on the locale. */
static inline bool character_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline bool character_in_name(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_' || character_is_digit(character);
}

#endif
