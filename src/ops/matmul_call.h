/* Large matrix products, by the device's vendor library. */
#ifndef WEFT_SRC_OPS_MATMUL_CALL_H
#define WEFT_SRC_OPS_MATMUL_CALL_H

#include "jit/gemm.h"
#include "src/graph/call.h"

/* Its two operands have one type, which matmul_prepare accepts. Each holds one matrix, or one for
 * each of the result's. Options 0 and 1 say whether each is stored as its transpose. */
extern const call_descriptor matmul_call;

/* Whether the library's int arithmetic holds these sizes. Loads nothing. */
bool matmul_fits(const device *owner, const gemm_shape *shape);

/* Loads the library on first use. Fails with the reason if there is none for this type. */
wf_status matmul_prepare(device *owner, wf_dtype dtype);

#endif
