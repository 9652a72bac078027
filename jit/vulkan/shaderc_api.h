/* The part of libshaderc that Weft calls.
 * A test defines WEFT_VENDOR_HEADERS to hold the lists against the library's own header. */
#ifndef WEFT_JIT_VULKAN_SHADERC_API_H
#define WEFT_JIT_VULKAN_SHADERC_API_H

#include "support/library.h"

#define SHADERC_CONSTANTS(X)        \
    X(shaderc_compute_shader, 2)    \
    X(shaderc_target_env_vulkan, 0) \
    X(shaderc_env_version_vulkan_1_2, 1 << 22 | 2 << 12)

#ifndef WEFT_VENDOR_HEADERS
typedef struct shaderc_compiler *shaderc_compiler_t;
typedef struct shaderc_compile_options *shaderc_compile_options_t;
typedef struct shaderc_compilation_result *shaderc_compilation_result_t;
enum { SHADERC_CONSTANTS(LIBRARY_CONSTANT) };
#endif

#define SHADERC_FUNCTIONS(X)                                                           \
    X(shaderc_compiler_t, shaderc_compiler_initialize, (void))                         \
    X(shaderc_compile_options_t, shaderc_compile_options_initialize, (void))           \
    X(void, shaderc_compile_options_set_target_env,                                    \
      (shaderc_compile_options_t, unsigned, uint32_t))                                 \
    X(shaderc_compilation_result_t, shaderc_compile_into_spv,                          \
      (shaderc_compiler_t, const char *, size_t, unsigned, const char *, const char *, \
       shaderc_compile_options_t))                                                     \
    X(size_t, shaderc_result_get_length, (shaderc_compilation_result_t))               \
    X(const char *, shaderc_result_get_bytes, (shaderc_compilation_result_t))          \
    X(const char *, shaderc_result_get_error_message, (shaderc_compilation_result_t))  \
    X(void, shaderc_result_release, (shaderc_compilation_result_t))

#endif
