#ifndef WEFT_SRC_OPS_FOLD_H
#define WEFT_SRC_OPS_FOLD_H

#include "src/graph/operand.h"

/* An element-wise operation on numbers alone, worked at once. Weak ones behave as Python's do. */
wf_array fold_numbers(operation which, const operand *operands);

#endif
