/* Rows that cross between ranks. A stage sends one message to each rank that needs any. */
#ifndef WEFT_SRC_SPLIT_HALO_H
#define WEFT_SRC_SPLIT_HALO_H

#include "src/split/schedule.h"
#include "support/text.h"

typedef struct halos {
    const schedule *plan;
    const transfer *transfers; /* this stage's */
    int32_t count;
    bool is_shown; /* nothing is sent, and what would come is a placeholder */
    char *received;
    wf_array failure; /* why that is not all there, or zero */
} halos;

halos halos_find(const schedule *plan, int32_t stage);
void halos_exchange(halos *stage);
void halos_explain(halos *stage, const char *prefix, text *out);

/* A WINDOW_SLICED or WINDOW_FETCHED, as a temporary. The rank's own rows are not copied. */
wf_array halos_assemble(const halos *stage, const window *wanted);

void halos_release(halos *stage);

#endif
