#ifndef WEFT_SRC_OPS_FOLD_H
#define WEFT_SRC_OPS_FOLD_H

#include "src/graph/operand.h"

/* An element-wise operation on numbers alone, worked at once. Weak ones behave as Python's do.
 * Numbers have no context, so they follow the options that are lent to the thread. */
wf_array fold_numbers(operation which, const operand *operands);

/* The type that it works in. Weak bools among the operands may be made integers, as Python's are.
 */
wf_status fold_working_type(operation which, operand *operands, wf_dtype *working);

#endif
