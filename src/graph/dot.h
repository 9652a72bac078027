#ifndef WEFT_SRC_GRAPH_DOT_H
#define WEFT_SRC_GRAPH_DOT_H

#include "src/graph/trace.h"
#include "support/text.h"

/* The traced graph, for Graphviz. */
void dot_print(const trace *captured, text *out);

#endif
