/* NumPy 2's rules for the type of a result. */
#ifndef WEFT_SRC_OPS_PROMOTE_H
#define WEFT_SRC_OPS_PROMOTE_H

#include "src/graph/operand.h"

/* float64 for NULL. */
wf_dtype promote_default_float(const wf_context *context);

/* numpy.result_type. `context` may be NULL. */
wf_dtype promote_operands(const wf_context *context, size_t count, const operand *operands);

/* The type that an element-wise operation works in. */
wf_status promote_for_operation(const wf_context *context, operation which, const operand *operands,
                                wf_dtype *working);

/* The type of a sum or product of elements of `dtype`. */
wf_dtype promote_for_total(wf_dtype dtype);

#endif
