/* Element-wise operations on operands that have been looked up, and so need no handles. */
#ifndef WEFT_SRC_GRAPH_ELEMENTWISE_H
#define WEFT_SRC_GRAPH_ELEMENTWISE_H

#include "src/graph/operand.h"

/* Gives what the public function would, with a reference of its own. False if that would fail, or
 * would take several operations. */
bool elementwise_try(operation which, const operand *operands, operand *result);

#endif
