/* The calls of libshaderc that Weft makes, over glslang's archives. Debian 12's libshaderc cannot
 * be loaded, and running glslangValidator for each kernel would take the suites several times as
 * long. */
#include "jit/vulkan/shaderc_api.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdlib.h>

#define DECLARE(result, name, parameters) result name parameters;
SHADERC_FUNCTIONS(DECLARE)

struct shaderc_compiler {
    int unused;
};

struct shaderc_compile_options {
    uint32_t version;
};

struct shaderc_compilation_result {
    glslang_shader_t *shader;
    glslang_program_t *program;
    const char *log;
};

shaderc_compiler_t shaderc_compiler_initialize(void)
{
    static struct shaderc_compiler only;
    return glslang_initialize_process() ? &only : NULL;
}

shaderc_compile_options_t shaderc_compile_options_initialize(void)
{
    static struct shaderc_compile_options only;
    return &only;
}

void shaderc_compile_options_set_target_env(shaderc_compile_options_t options, unsigned environment,
                                            uint32_t version)
{
    (void)environment;
    options->version = version;
}

shaderc_compilation_result_t shaderc_compile_into_spv(shaderc_compiler_t compiler,
                                                      const char *source, size_t length,
                                                      unsigned kind, const char *name,
                                                      const char *entry,
                                                      shaderc_compile_options_t options)
{
    (void)compiler, (void)length, (void)kind, (void)name, (void)entry;
    const glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                                   .stage = GLSLANG_STAGE_COMPUTE,
                                   .client = GLSLANG_CLIENT_VULKAN,
                                   .client_version =
                                       (glslang_target_client_version_t)options->version,
                                   .target_language = GLSLANG_TARGET_SPV,
                                   .target_language_version = GLSLANG_TARGET_SPV_1_5,
                                   .code = source,
                                   .default_version = 460,
                                   .resource = glslang_default_resource()};
    shaderc_compilation_result_t result = calloc(1, sizeof *result);
    if (!result)
        return NULL;
    result->shader = glslang_shader_create(&input);
    result->program = glslang_program_create();
    glslang_program_add_shader(result->program, result->shader);
    if (!glslang_shader_preprocess(result->shader, &input) ||
        !glslang_shader_parse(result->shader, &input))
        result->log = glslang_shader_get_info_log(result->shader);
    else if (!glslang_program_link(result->program,
                                   GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT))
        result->log = glslang_program_get_info_log(result->program);
    else
        glslang_program_SPIRV_generate_with_options(
            result->program, input.stage, &(glslang_spv_options_t){.disable_optimizer = true});
    return result;
}

size_t shaderc_result_get_length(shaderc_compilation_result_t result)
{
    return sizeof(uint32_t) * glslang_program_SPIRV_get_size(result->program);
}

const char *shaderc_result_get_bytes(shaderc_compilation_result_t result)
{
    return (const char *)glslang_program_SPIRV_get_ptr(result->program);
}

const char *shaderc_result_get_error_message(shaderc_compilation_result_t result)
{
    return result->log;
}

void shaderc_result_release(shaderc_compilation_result_t result)
{
    glslang_program_delete(result->program);
    glslang_shader_delete(result->shader);
    free(result);
}
