/* An NVRTC 12.0, whose output says only what it was asked for. */
#include "jit/cuda/cuda_api.h"
#include "tests/device/cuda_standin.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define DECLARE(result, name, parameters) result name parameters;
NVRTC_FUNCTIONS(DECLARE)

enum { INVALID_OPTION = 5, COMPILATION = 6, NO_BUILTINS = 7, OUTPUT_BYTES = 64 };

static const int architectures[] = {50, 70, 80, 90};
static const char complaint[] = "the stand-in's log";

struct nvrtc_program {
    char machine[OUTPUT_BYTES - 8];
};

static nvrtcResult health(void)
{
    return cuda_standin_strikes() ? NVRTC_ERROR_OUT_OF_MEMORY : NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult result)
{
    return result == INVALID_OPTION ? "NVRTC_ERROR_INVALID_OPTION" : "NVRTC_ERROR";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    cuda_standin()->nvrtc_questions++;
    *major = 12;
    *minor = 0;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    *count = sizeof architectures / sizeof *architectures;
    return health();
}

nvrtcResult nvrtcGetSupportedArchs(int *listed)
{
    memcpy(listed, architectures, sizeof architectures);
    return health();
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *unit, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names)
{
    cuda_standin()->source_has_atomic_add = strstr(source, "atomicAdd") != NULL;
    (void)name, (void)header_count, (void)headers, (void)header_names;
    const nvrtcResult result = health();
    if (result == NVRTC_SUCCESS) {
        *unit = calloc(1, sizeof **unit);
        cuda_standin()->programs++;
    }
    return result;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *unit)
{
    free(*unit);
    cuda_standin()->programs--;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram unit, int count, const char *const *options)
{
    static const char machine[] = "--gpu-architecture=";
    /* As if this folder were off the loader's path. */
    if (!dlopen("libnvrtc-builtins.so.12.0", RTLD_LAZY | RTLD_NOLOAD))
        return NO_BUILTINS;
    for (int at = 0; at < count; at++) {
        if (strcmp(options[at], "--minimal") == 0)
            return INVALID_OPTION;
        if (strncmp(options[at], machine, strlen(machine)) == 0)
            snprintf(unit->machine, sizeof unit->machine, "%s", options[at] + strlen(machine));
    }
    return cuda_standin()->refuses_source ? COMPILATION : health();
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram unit, size_t *bytes)
{
    (void)unit;
    *bytes = sizeof complaint;
    return health();
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram unit, char *log)
{
    (void)unit;
    memcpy(log, complaint, sizeof complaint);
    return health();
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram unit, size_t *bytes)
{
    (void)unit;
    *bytes = OUTPUT_BYTES;
    return health();
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram unit, char *output)
{
    snprintf(memset(output, 0, OUTPUT_BYTES), OUTPUT_BYTES, "cubin %s", unit->machine);
    return health();
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram unit, size_t *bytes)
{
    return nvrtcGetCUBINSize(unit, bytes);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram unit, char *output)
{
    snprintf(memset(output, 0, OUTPUT_BYTES), OUTPUT_BYTES, "PTX %s", unit->machine);
    return health();
}
