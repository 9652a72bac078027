/* Wording an error in a formula: where it is, and what may have been meant. */
#ifndef WEFT_SRC_FORMULA_DIAGNOSTIC_H
#define WEFT_SRC_FORMULA_DIAGNOSTIC_H

#include "src/formula/span.h"

#include <stdint.h>

/* Adds to the thread's message the line that holds `position`, with a caret beneath it. */
void diagnostic_point(const char *source, int32_t position);
/* Whether the message has such a line already. */
bool diagnostic_is_pointed(void);

/* The search for the name nearest to one that is not known. Starts as {.wanted = name}. */
typedef struct suggestion {
    span wanted, best;
    int distance;
} suggestion;

void suggestion_offer(suggestion *search, span name);
void suggestion_offer_each(suggestion *search, const char *names);

/* Adds "; did you mean ...?" to the thread's message, if any name was near. */
void suggestion_report(const suggestion *search);

#endif
