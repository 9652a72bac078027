/* Each operation and cast, with its meaning for every input, out of the IR's primitives. Written
 * once here, it gives the same bits on every device. */
#ifndef WEFT_CODEGEN_IR_EXPAND_H
#define WEFT_CODEGEN_IR_EXPAND_H

#include "codegen/ir/ir.h"

/* `type` is the description's type of the last operand. */
ir_value expand_operation(ir *function, operation which, int type, const ir_value *operands);

static inline ir_value expand_pair(ir *function, operation which, ir_value first, ir_value second)
{
    return expand_operation(function, which, ir_type(function, first),
                            (const ir_value[]){first, second, NO_VALUE});
}

/* OP_PHILOX_LOW or OP_PHILOX_HIGH. The IR shares the rounds between them. */
ir_value expand_philox(ir *function, operation which, const ir_value *operands);

ir_value expand_cast(ir *function, int from, int to, ir_value operand);

/* An operation or a cast of the user's, whose result has the description's type `result`. */
ir_value expand_elementwise(ir *function, operation which, int type, int result,
                            const ir_value *operands);

/* Whether portable maths gives the one canonical NaN. Devices differ in the NaNs that they make. */
static inline bool expand_makes_canonical(operation which, int result)
{
    return dtype_is_float(result) && which != OP_WHERE && which != OP_POSITIVE;
}

#endif
