/* The numbers of SPIR-V that Weft reads and writes.
 * A test defines WEFT_VENDOR_HEADERS to hold the list against Khronos's own headers. */
#ifndef WEFT_JIT_VULKAN_SPIRV_API_H
#define WEFT_JIT_VULKAN_SPIRV_API_H

#include "support/library.h"

#define SPIRV_CONSTANTS(X)                            \
    X(GLSLstd450Fma, 50)                              \
    X(SpvCapabilityDenormPreserve, 4464)              \
    X(SpvCapabilityFloat64, 10)                       \
    X(SpvCapabilityRoundingModeRTE, 4467)             \
    X(SpvCapabilitySignedZeroInfNanPreserve, 4466)    \
    X(SpvDecorationNoContraction, 42)                 \
    X(SpvExecutionModeDenormPreserve, 4459)           \
    X(SpvExecutionModeRoundingModeRTE, 4462)          \
    X(SpvExecutionModeSignedZeroInfNanPreserve, 4461) \
    X(SpvMagicNumber, 119734787)                      \
    X(SpvOpCapability, 17)                            \
    X(SpvOpCodeMask, 65535)                           \
    X(SpvOpDecorate, 71)                              \
    X(SpvOpEntryPoint, 15)                            \
    X(SpvOpExecutionMode, 16)                         \
    X(SpvOpExtInst, 12)                               \
    X(SpvOpFunction, 54)                              \
    X(SpvOpTypeVoid, 19)                              \
    X(SpvOpFAdd, 129)                                 \
    X(SpvOpFDiv, 136)                                 \
    X(SpvOpFMul, 133)                                 \
    X(SpvOpFNegate, 127)                              \
    X(SpvOpFSub, 131)                                 \
    X(SpvWordCountShift, 16)

#ifndef WEFT_VENDOR_HEADERS
enum { SPIRV_CONSTANTS(LIBRARY_CONSTANT) };
#endif

#endif
