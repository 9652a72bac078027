/* Arithmetic on weak integers, which do not wrap. A result within 64 bits is exact, one beyond
 * them is held as a float64, and one that would need the digits lost by that is an error. */
#ifndef WEFT_SRC_OPS_WEAK_INTEGER_H
#define WEFT_SRC_OPS_WEAK_INTEGER_H

#include "src/graph/operand.h"

/* The result has `flags`. False for an operation on bits, which a 64-bit type must do, and for a
 * negative power, which is a float. Needs the strict floating-point mode. */
bool weak_integer_fold(operation which, const operand *operands, uint32_t flags, wf_array *result);

#endif
