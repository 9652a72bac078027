#include "jit/cuda/nvrtc.h"

#include "jit/handlers.h"

#include <stdio.h>
#include <stdlib.h>

static wf_status check(const nvrtc_compiler *compiler, nvrtcResult result, const char *action)
{
    if (result == NVRTC_SUCCESS)
        return WF_OK;
    return error_set(result == NVRTC_ERROR_OUT_OF_MEMORY ? WF_ERROR_MEMORY : WF_ERROR_COMPILE,
                     "NVRTC could not %s: %s", action, compiler->calls.nvrtcGetErrorString(result));
}

static wf_status load(cuda_platform platform, nvrtc_compiler *compiler)
{
    static const char *const files[] = {
        TOOLKIT_FILES("libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2")};
    static const char *const symbols[] = {NVRTC_FUNCTIONS(LIBRARY_NAME) NULL};
    char advice[192], builtins[64];
    snprintf(
        advice, sizeof advice,
        "install it from CUDA %d, the latest toolkit that is no newer than the driver's version "
        "and supports compute capability %d.%d",
        toolkit_newest(platform), platform.capability / 10, platform.capability % 10);
    const library_request request = {.title = "NVRTC",
                                     .advice = advice,
                                     .variable = "WEFT_NVRTC_LIBRARY",
                                     .files = toolkit_suitable(files, platform),
                                     .symbols = symbols};
    TRY(library_load(&request, &compiler->calls, &compiler->library));
    compiler->calls.nvrtcVersion(&compiler->major, &compiler->minor);
    if (compiler->major > platform.driver_version / 1000)
        return error_set(WF_ERROR_UNAVAILABLE,
                         "NVRTC %d.%d is newer than the driver, which runs code from CUDA %d",
                         compiler->major, compiler->minor, platform.driver_version / 1000);
    /* NVRTC opens this by its bare name, and its folder may be off the loader's path. */
    snprintf(builtins, sizeof builtins, "libnvrtc-builtins.so.%d.%d", compiler->major,
             compiler->minor);
    library_load_beside(compiler->library, builtins);
    return WF_OK;
}

static wf_status choose_architecture(nvrtc_compiler *compiler, int capability)
{
    int count = 0;
    TRY(check(compiler, compiler->calls.nvrtcGetNumSupportedArchs(&count),
              "list its architectures"));
    int *listed = calloc((size_t)count + 1, sizeof *listed);
    if (!listed)
        return error_out_of_memory();
    const wf_status status =
        check(compiler, compiler->calls.nvrtcGetSupportedArchs(listed), "list its architectures");
    int best = 0;
    for (int i = 0; i < count; i++)
        if (listed[i] <= capability && listed[i] > best)
            best = listed[i];
    free(listed);
    TRY(status);
    if (best == 0)
        return error_set(WF_ERROR_UNAVAILABLE,
                         "NVRTC %d.%d cannot compile for compute capability %d.%d: name an older "
                         "one in WEFT_NVRTC_LIBRARY",
                         compiler->major, compiler->minor, capability / 10, capability % 10);
    compiler->architecture = best;
    compiler->native = best == capability;
    return WF_OK;
}

wf_status nvrtc_open(cuda_platform platform, nvrtc_compiler *opened)
{
    TRY(load(platform, opened));
    return choose_architecture(opened, platform.capability);
}

void nvrtc_identify(const nvrtc_compiler *compiler, text *out)
{
    library_identify(compiler->library, out);
    text_print(out, "NVRTC %d.%d\n", compiler->major, compiler->minor);
}

static wf_status fetch(const nvrtc_compiler *compiler, nvrtcProgram unit,
                       nvrtcResult (*measure)(nvrtcProgram, size_t *),
                       nvrtcResult (*copy)(nvrtcProgram, char *), text *out)
{
    size_t size = 0;
    TRY(check(compiler, measure(unit, &size), "hand over its output"));
    char *bytes = malloc(size + 1);
    if (!bytes)
        return error_out_of_memory();
    const wf_status status = check(compiler, copy(unit, bytes), "hand over its output");
    if (status == WF_OK)
        text_append_bytes(out, bytes, size);
    free(bytes);
    return status;
}

static wf_status build(const nvrtc_compiler *compiler, nvrtcProgram unit, bool fast_math)
{
    char machine[48];
    snprintf(machine, sizeof machine, "--gpu-architecture=%s_%d",
             compiler->native ? "sm" : "compute", compiler->architecture);
    /* Not --use_fast_math, whose powf and sinf are wrong, not just rough, for some arguments. */
    const char *const strict[] = {
        machine, "--fmad=false", "--prec-div=true", "--prec-sqrt=true", "--ftz=false", "--minimal"};
    const char *const fast[] = {
        machine, "--fmad=true", "--prec-div=false", "--prec-sqrt=false", "--ftz=true", "--minimal"};
    /* The last option, which came with 12.4, spares NVRTC parsing features that no kernel uses. */
    const int count =
        (int)(sizeof fast / sizeof fast[0]) - (100 * compiler->major + compiler->minor < 1204);
    const nvrtcResult result =
        compiler->calls.nvrtcCompileProgram(unit, count, fast_math ? fast : strict);
    if (result == NVRTC_SUCCESS)
        return WF_OK;
    text log = {0};
    (void)fetch(compiler, unit, compiler->calls.nvrtcGetProgramLogSize,
                compiler->calls.nvrtcGetProgramLog, &log);
    const wf_status status = check(compiler, result, "compile a kernel");
    error_format("%s\n%s", wf_last_error(), text_view(&log));
    text_free(&log);
    return status;
}

wf_status nvrtc_compile(const nvrtc_compiler *compiler, const char *source, bool fast_math,
                        text *binary)
{
    nvrtcProgram unit = NULL;
    TRY(check(compiler, compiler->calls.nvrtcCreateProgram(&unit, source, "weft.cu", 0, NULL, NULL),
              "read a kernel"));
    handlers_save();
    wf_status status = build(compiler, unit, fast_math);
    handlers_restore();
    if (status == WF_OK)
        status = compiler->native ? fetch(compiler, unit, compiler->calls.nvrtcGetCUBINSize,
                                          compiler->calls.nvrtcGetCUBIN, binary)
                                  : fetch(compiler, unit, compiler->calls.nvrtcGetPTXSize,
                                          compiler->calls.nvrtcGetPTX, binary);
    compiler->calls.nvrtcDestroyProgram(&unit);
    return status;
}
