/* Weft's own maths functions, as routines in the loop IR.
 *
 * They use only operations that IEEE 754 defines exactly. So a function gives the same bits in
 * any lane, and with TARGET_PORTABLE_MATH on any device. */
#ifndef WEFT_CODEGEN_MATH_MATH_H
#define WEFT_CODEGEN_MATH_MATH_H

#include "codegen/ir/ir.h"

/* An operation, or one of these. */
typedef enum math_routine {
    MATH_CANONICAL = OP_COUNT, /* its argument, with one NaN for them all */
    MATH_HUGE_SINE,
    MATH_HUGE_TANGENT,
    MATH_ANGLE_WORD,
    MATH_LONG_FMOD,
    MATH_LGAMMA_ZERO,
    MATH_ROUTINE_COUNT
} math_routine;

/* Whether the target takes Weft's routine for an operation on floats, and not its language's. */
bool math_is_own(const ir *function, operation which, int type);

/* Whether the device's fused multiply-add serves at this point of the function. */
bool math_has_fma(const ir *function, int type);

/* Adds an IR_CALL, and at the first such call its routine. Unused operands are NO_VALUE. */
ir_value math_call(ir *caller, int which, const ir_value *operands);

#endif
