/* Making temporaries. */
#ifndef WEFT_SRC_GRAPH_SCOPE_H
#define WEFT_SRC_GRAPH_SCOPE_H

#include "src/graph/handle.h"

/* Takes what `owned` holds. Gives an error array on failure. */
wf_array scope_adopt(holding owned);

/* A temporary for a node that was just made, whose reference it takes; or, if `status` says that
 * making it failed, an error array. */
wf_array scope_adopt_node(wf_status status, node *made);

/* node_create, as a temporary. */
wf_array scope_create_node(wf_context *context, const node_fields *fields);

#endif
