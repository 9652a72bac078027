/* Complex nodes. One is either data, or a NODE_RESHAPE that only renames its operand: a real node
 * whose last axis holds the two parts, or another complex node of the same shape. So nothing that
 * plans, interprets, differentiates or splits a graph meets complex arithmetic. */
#ifndef WEFT_SRC_GRAPH_PAIRS_H
#define WEFT_SRC_GRAPH_PAIRS_H

#include "src/graph/node.h"

static inline wf_status pairs_check_rank(int rank)
{
    return rank < WF_MAX_RANK
               ? WF_OK
               : error_set(WF_ERROR_LIMIT, "a complex array's rank may be at most %d",
                           WF_MAX_RANK - 1);
}

/* Each gives a new reference. These two undo each other. */
wf_status pairs_of(node *array, node **pairs);
wf_status pairs_to_complex(node *pairs, node **array);

/* For parts of one float type and one shape. */
wf_status pairs_join(node *real, node *imaginary, node **array);

/* Part 0 is the real one. */
wf_status pairs_part(node *array, int part, node **found);

/* Whether a node of these fields may exist as it is. */
bool pairs_allow(const node_fields *fields);

/* node_create for any other complex node, which it makes of the same work on pairs. */
wf_status pairs_create(wf_context *context, const node_fields *fields, node **created);

#endif
