/* The process's table of handles. Its slots are never freed, and each use of a slot has its own
 * generation, so any stale handle can be recognised. */
#ifndef WEFT_SRC_GRAPH_HANDLE_H
#define WEFT_SRC_GRAPH_HANDLE_H

#include "src/graph/node.h"
#include "src/graph/tag.h"

/* What a handle owns. */
typedef struct holding {
    wf_context *context;
    node *array;
    struct loan *loan; /* if this is the handle that wf_wrap gave */
    char *string;      /* instead of an array */
    handle_kind kind;
} holding;

/* Takes what `owned` holds, and gives it up on failure. */
wf_status handle_create(holding owned, wf_array *handle);

/* A new reference to a TAG_HANDLE's node; NULL if the handle has ended. */
node *handle_node(wf_array handle);

bool handle_is_live(wf_array handle);

/* WF_ERROR_HANDLE, with no message, if it had ended already. Any other failure is loan_end's, and
 * the handle has ended all the same. */
wf_status handle_end(wf_array handle);

/* Ends a handle unless it holds a loan, and says whether it is gone. */
bool handle_end_unless_loan(wf_array handle);

/* Steps `*cursor`, from 0, through the context's live handles. False after the last. */
bool handle_next(const wf_context *context, uint32_t *cursor, wf_array *handle);

#endif
