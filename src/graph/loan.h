/* Wrapped host memory, from wf_wrap until its handle ends. */
#ifndef WEFT_SRC_GRAPH_LOAN_H
#define WEFT_SRC_GRAPH_LOAN_H

#include "src/graph/node.h"

typedef struct loan loan;

/* `source` is the local node of the wrapped array, which the handle that holds the loan holds. */
wf_status loan_begin(node *source, const void *memory, loan **begun);

/* On return Weft will never read the memory again. Fails if an array still needs the data and there
 * is no room for a copy; that array is then an error. */
wf_status loan_end(loan *ending, const node *wrapped);

bool loans_overlap(wf_context *context, const void *memory, size_t bytes);

/* Turns the arrays that wrap any of this memory into errors. */
void loans_overwritten(wf_context *context, const void *memory, size_t bytes);

/* The failure of using a node whose `lost` is set. */
wf_status loan_report_loss(const node *source);

static inline bool memory_overlaps(const void *first, size_t first_bytes, const void *second,
                                   size_t second_bytes)
{
    return first_bytes > 0 && second_bytes > 0 &&
           (uintptr_t)first < (uintptr_t)second + second_bytes &&
           (uintptr_t)second < (uintptr_t)first + first_bytes;
}

#endif
