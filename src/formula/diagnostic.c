#include "src/formula/diagnostic.h"

#include "support/error.h"

#include <stdio.h>

enum { SHOWN_BEFORE = 70, SHOWN_AFTER = 50, LONGEST_COMPARED = 64 };

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r' || byte == '\0';
}

/* Tabs and control characters would move the caret, or reach the reader's terminal. */
static void copy_printable(char *shown, const char *first, const char *last)
{
    for (; first < last; first++)
        *shown++ = (char)((unsigned char)*first < ' ' || *first == 0x7F ? ' ' : *first);
    *shown = '\0';
}

void diagnostic_point(const char *source, int32_t position)
{
    const char *const place = source + position, *line = source;
    int number = 1;
    for (const char *at = source; at < place; at++) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
            line = at + 1;
            number++;
        }
    }
    const char *first = place - line > SHOWN_BEFORE ? place - SHOWN_BEFORE : line, *last = place;
    while (first < place && continues_character(*first))
        first++;
    while (!ends_line(*last) && last - place < SHOWN_AFTER)
        last++;
    while (last > place && continues_character(*last))
        last--;

    char shown[SHOWN_BEFORE + SHOWN_AFTER + 1], margin[32];
    copy_printable(shown, first, last);
    int column =
        snprintf(margin, sizeof margin, "  line %d: %s", number, first > line ? "..." : "");
    for (const char *at = first; at < place; at++)
        column += !continues_character(*at);
    error_format("%s\n%s%s%s\n%*s^", wf_last_error(), margin, shown, ends_line(*last) ? "" : "...",
                 column, "");
}

bool diagnostic_is_pointed(void)
{
    return strstr(wf_last_error(), "\n  line ");
}

static int smaller(int first, int second)
{
    return first < second ? first : second;
}

static bool same_letter(char first, char second)
{
    return (first | ' ') == (second | ' ');
}

/* Insertions, deletions, substitutions and swaps of neighbours; case is free. */
static int edit_distance(span from, span to)
{
    int rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= from.length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= to.length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (int)(i + j);
                continue;
            }
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + !same_letter(from.start[i - 1], to.start[j - 1]));
            if (i > 1 && j > 1 && from.start[i - 1] == to.start[j - 2] &&
                from.start[i - 2] == to.start[j - 1])
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[from.length % 3][to.length];
}

void suggestion_offer(suggestion *search, span name)
{
    if (name.length == 0 || name.length > LONGEST_COMPARED ||
        search->wanted.length > LONGEST_COMPARED || span_equal(name, search->wanted))
        return;
    const int distance = edit_distance(search->wanted, name);
    const int allowed = 1 + (int)search->wanted.length / 4;
    /* Any two names of one letter are one edit apart. */
    if (distance <= allowed && distance < (int)search->wanted.length &&
        (!search->best.start || distance < search->distance)) {
        search->best = name;
        search->distance = distance;
    }
}

void suggestion_offer_each(suggestion *search, const char *names)
{
    while (*names)
        suggestion_offer(search, span_next_name(&names));
}

void suggestion_report(const suggestion *search)
{
    if (search->best.start)
        error_format("%s; did you mean '%.*s'?", wf_last_error(), SPAN_PRINTED(search->best));
}
