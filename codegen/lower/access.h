/* Loads and stores, each by the method that its schedule gives. Their operands are computed. */
#ifndef WEFT_CODEGEN_LOWER_ACCESS_H
#define WEFT_CODEGEN_LOWER_ACCESS_H

#include "codegen/lower/scope.h"

ir_value access_load(lowering *state, const kernel_value *load);
void access_store(lowering *state, const int32_t *stores, int32_t count);

/* One IR_LOAD, or with `stored` one IR_STORE, on the buffer that `access` names. */
ir_value access_add(lowering *state, const kernel_value *access, int lanes, ir_value address,
                    ir_value live, ir_value stored);

/* If the load looks ahead: asks for `lanes` elements at that distance from `address`. */
void access_prefetch(lowering *state, const kernel_value *load, int lanes, ir_value address);

#endif
