/* The interpreter: one node at a time, one element at a time. It shares nothing with planning or
 * lowering, which makes it their oracle, and it needs nothing installed. */
#ifndef WEFT_SRC_INTERP_INTERPRET_H
#define WEFT_SRC_INTERP_INTERPRET_H

#include "src/graph/trace.h"

/* Stores the roots and the kept nodes; never writes to a root's destination. */
wf_status interpret(trace *captured);

#endif
