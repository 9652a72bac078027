/* Each result of a call is a NODE_CALL of its own, with the call's operands. The planner runs the
 * call once for all the results that are in one trace, just as it merges equal nodes. */
#ifndef WEFT_SRC_GRAPH_CALL_NODE_H
#define WEFT_SRC_GRAPH_CALL_NODE_H

#include "src/graph/call.h"
#include "src/graph/trace.h"

/* The attributes of a NODE_CALL. */
typedef struct call_attributes {
    const call_descriptor *descriptor;
    int64_t options[CALL_MAX_OPTIONS];
    int64_t workspace_bytes;
    int64_t result; /* which of the call's results the node is */
} call_attributes;

call_attributes call_attributes_read(const int64_t *attributes);

static inline call_attributes call_attributes_of(const node *result)
{
    return call_attributes_read(node_attributes(result));
}

/* For a node that no other thread can be evaluating. */
call_site call_site_of_node(const node *result);

call_site call_site_in_trace(const trace *captured, size_t position);

#endif
