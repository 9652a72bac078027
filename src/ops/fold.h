#ifndef WEFT_SRC_OPS_FOLD_H
#define WEFT_SRC_OPS_FOLD_H

#include "src/graph/operand.h"

/* An element-wise operation on numbers alone, worked at once. Weak ones behave as Python's do. */
wf_array fold_numbers(operation which, const operand *operands);

/* Numbers have no context. So a formula or a function lends its own to this thread while it runs,
 * and its numbers then follow WF_OPT_PORTABLE_MATH. Gives the one to put back; either may be NULL.
 */
const wf_context *fold_lend_context(const wf_context *context);

/* The type that it works in. Weak bools among the operands may be made integers, as Python's are.
 */
wf_status fold_working_type(operation which, operand *operands, wf_dtype *working);

#endif
