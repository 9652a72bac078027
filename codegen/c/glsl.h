/* How a Vulkan compute shader takes its arguments. The push constants hold a header, and then
 * either the parameters or the address of a buffer that holds them. */
#ifndef WEFT_CODEGEN_C_GLSL_H
#define WEFT_CODEGEN_C_GLSL_H

#include "codegen/kernel.h"
#include "support/text.h"

enum {
    GLSL_PUSHED_BYTES = 128, /* every device takes so many */
    /* A parameter takes at least 4 bytes, so this is 4 times the target's `argument_bytes`. */
    GLSL_MOST_ARGUMENT_BYTES = 4096
};

typedef struct glsl_header {
    uint32_t first_block; /* of this dispatch; a launch may take several */
    uint32_t hidden_zero; /* 0, which the driver's compiler cannot see */
    /* With TARGET_CAPPED_LOOPS, a thread ends with a loop of two trips. If the driver leaves that
     * loop early, it may have left others early, and the thread sets the word at this address. */
    uint64_t cut_short;
} glsl_header;

/* Opens the block of push constants, and declares the header. */
#define GLSL_ARGUMENTS_BEGIN                      \
    "layout(push_constant) uniform arguments {\n" \
    "    uint first_block, hidden_zero;\n"        \
    "    uint64_t cut_short;\n"

/* Mesa 22.3 wrongly compares an int that was converted to int64_t with a constant. */
#define GLSL_WIDEN "int64_t widen(int value)\n{\n    return pack64(ivec2(value, value >> 31));\n}\n"

/* A step of Newton's method comes within a float of the root, and Tuckerman's test picks the right
 * one. Small numbers are scaled by 2^100, so that no fma meets a subnormal. */
#define GLSL_ROOT                                                      \
    "// Correctly rounded, as this device's own is not.\n"             \
    "float root_f32(float x)\n{\n"                                     \
    "    float y = x * (x < 1e-20f ? 1.2676506e30f : 1.0f);\n"         \
    "    float inverse = inversesqrt(y), near = y * inverse;\n"        \
    "    near = fma(fma(-near, near, y), 0.5f * inverse, near);\n"     \
    "    float below = uintBitsToFloat(floatBitsToUint(near) - 1U);\n" \
    "    float above = uintBitsToFloat(floatBitsToUint(near) + 1U);\n" \
    "    float root = fma(-below, near, y) <= 0.0f ? below : near;\n"  \
    "    root = fma(-above, near, y) > 0.0f ? above : root;\n"         \
    "    root *= x < 1e-20f ? 8.881784e-16f : 1.0f;\n"                 \
    "    return x + x == abs(x) ? x : root; // x is a zero or infinity\n}\n"

bool glsl_pushes_arguments(const kernel *description);

/* Lays out a launch's words as the shader declares them, and gives their size. */
size_t glsl_pack_arguments(const kernel *description, const uint64_t *words, char *packed);

/* The version, the extensions and the size of a block. */
void glsl_print_header(const target *device, text *out);

/* The entry point, which calls KERNEL_ENTRY. */
void glsl_print_main(const target *device, text *out);

#endif
