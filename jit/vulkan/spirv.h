/* Strict floats in SPIR-V. GLSL cannot ask for IEEE's modes, and its `precise` reaches only the
 * operations that flow into a variable, so both are added to the compiled module. */
#ifndef WEFT_JIT_VULKAN_SPIRV_H
#define WEFT_JIT_VULKAN_SPIRV_H

#include "support/text.h"

typedef enum float_control {
    MODE_KEEPS_SUBNORMALS,
    MODE_KEEPS_SPECIALS, /* signed zeros, infinities and NaN */
    MODE_ROUNDS_TO_EVEN,
    MODE_COUNT
} float_control;

typedef struct spirv_floats {
    bool has_float64;
    bool offers[MODE_COUNT][2]; /* for float32, and for float64 */
} spirv_floats;

/* Appends the module with each mode that the device offers. The driver may neither fuse nor
 * reorder float operations, except with `may_contract` those of the kernel's own function. */
wf_status spirv_control_floats(const text *module, const spirv_floats *device_floats,
                               bool may_contract, text *out);

#endif
