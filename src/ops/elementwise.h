/* Element-wise operations by their number. */
#ifndef WEFT_SRC_OPS_ELEMENTWISE_H
#define WEFT_SRC_OPS_ELEMENTWISE_H

#include "src/graph/operand.h"

/* The operation's public function. */
wf_array elementwise_apply(operation which, const wf_array *arrays);

/* The same, for operands that have been looked up, and so need no handles. The result has a
 * reference of its own. False if that would fail, or would take several operations. */
bool elementwise_try(operation which, const operand *operands, operand *result);

#endif
