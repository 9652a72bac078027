#ifndef WEFT_SRC_SPLIT_CONTEXT_H
#define WEFT_SRC_SPLIT_CONTEXT_H

#include "src/split/transport.h"

/* A distributed context over a new, ordinary one. On success it owns that and the transport. */
wf_status split_open(wf_context *local, const transport *link, wf_context **opened);

#endif
