/* From GLSL to SPIR-V: by libshaderc, or else by running glslangValidator, which is slower. */
#ifndef WEFT_JIT_VULKAN_COMPILER_H
#define WEFT_JIT_VULKAN_COMPILER_H

#include "support/text.h"

/* The other calls need this one to have succeeded. */
wf_status shader_compiler_find(void);

/* Appends what changes whenever the compiler's version does. */
void shader_compiler_identify(text *out);

wf_status shader_compiler_run(const char *source, text *module);

#endif
