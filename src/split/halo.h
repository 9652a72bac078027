/* Rows that cross between ranks. A superstep sends one message to each rank that needs any. */
#ifndef WEFT_SRC_SPLIT_HALO_H
#define WEFT_SRC_SPLIT_HALO_H

#include "src/split/rank_plan.h"
#include "support/text.h"

typedef struct halos {
    const rank_plan *plan;
    const transfer *transfers; /* this superstep's */
    int32_t count;
    bool is_shown; /* nothing is sent, and what would come is a placeholder */
    char *received;
    wf_array failure; /* why that is not all there, or zero */
} halos;

halos halos_find(const rank_plan *plan, int32_t superstep);
void halos_exchange(halos *exchange);
void halos_explain(halos *exchange, const char *prefix, text *out);

/* A REGION_SLICED or REGION_FETCHED, as a temporary. The rank's own rows are not copied. */
wf_array halos_assemble(const halos *exchange, const region *wanted);

void halos_release(halos *exchange);

#endif
