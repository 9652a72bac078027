#include "jit/cuda/nvrtc.h"

#include "jit/cuda/cuda_api.h"
#include "jit/handlers.h"

#include <stdio.h>
#include <stdlib.h>

static struct {
    NVRTC_FUNCTIONS(LIBRARY_POINTER)
} nvrtc;
static void *library;

static wf_status check(nvrtcResult result, const char *action)
{
    if (result == NVRTC_SUCCESS)
        return WF_OK;
    return error_set(result == NVRTC_ERROR_OUT_OF_MEMORY ? WF_ERROR_MEMORY : WF_ERROR_COMPILE,
                     "NVRTC could not %s: %s", action, nvrtc.nvrtcGetErrorString(result));
}

wf_status nvrtc_load(int driver_version)
{
    /* Two for each major version. A driver runs the code of its own and of earlier ones. */
    static const char *const files[] = {"libnvrtc.so.13",
                                        "/usr/local/cuda/lib64/libnvrtc.so.13",
                                        "libnvrtc.so.12",
                                        "/usr/local/cuda/lib64/libnvrtc.so.12",
                                        "libnvrtc.so.11.2",
                                        "/usr/local/cuda/lib64/libnvrtc.so.11.2",
                                        NULL};
    static const char *const symbols[] = {NVRTC_FUNCTIONS(LIBRARY_NAME) NULL};
    const size_t too_new = (size_t)(driver_version < 13000) + (driver_version < 12000);
    const library_request request = {
        .title = "NVRTC",
        .advice = "install it from a CUDA toolkit, 11.8 to 13, whose major version is no newer "
                  "than the driver's",
        .variable = "WEFT_NVRTC_LIBRARY",
        .files = files + 2 * too_new,
        .symbols = symbols};
    return library_load(&request, &nvrtc, &library);
}

void nvrtc_identify(text *out)
{
    int major = 0, minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    library_identify(library, out);
    text_print(out, "NVRTC %d.%d\n", major, minor);
}

wf_status nvrtc_choose(int capability, architecture *chosen)
{
    int count = 0;
    TRY(check(nvrtc.nvrtcGetNumSupportedArchs(&count), "list its architectures"));
    int *listed = calloc((size_t)count + 1, sizeof *listed);
    if (!listed)
        return error_out_of_memory();
    const wf_status status = check(nvrtc.nvrtcGetSupportedArchs(listed), "list its architectures");
    int best = 0;
    for (int i = 0; i < count; i++)
        if (listed[i] <= capability && listed[i] > best)
            best = listed[i];
    free(listed);
    TRY(status);
    if (best == 0)
        return error_set(WF_ERROR_UNAVAILABLE,
                         "this NVRTC cannot compile for compute capability %d.%d: name an older "
                         "one in WEFT_NVRTC_LIBRARY",
                         capability / 10, capability % 10);
    *chosen = (architecture){best, best == capability};
    return WF_OK;
}

static wf_status fetch(nvrtcProgram unit, nvrtcResult (*measure)(nvrtcProgram, size_t *),
                       nvrtcResult (*copy)(nvrtcProgram, char *), text *out)
{
    size_t size = 0;
    TRY(check(measure(unit, &size), "hand over its output"));
    char *bytes = malloc(size + 1);
    if (!bytes)
        return error_out_of_memory();
    const wf_status status = check(copy(unit, bytes), "hand over its output");
    if (status == WF_OK)
        text_append_bytes(out, bytes, size);
    free(bytes);
    return status;
}

static wf_status build(nvrtcProgram unit, architecture goal, bool fast_math)
{
    char machine[48];
    snprintf(machine, sizeof machine, "--gpu-architecture=%s_%d", goal.native ? "sm" : "compute",
             goal.number);
    /* Not --use_fast_math, whose powf and sinf are wrong, not just rough, for some arguments. */
    const char *const strict[] = {
        machine, "--fmad=false", "--prec-div=true", "--prec-sqrt=true", "--ftz=false", "--minimal"};
    const char *const fast[] = {
        machine, "--fmad=true", "--prec-div=false", "--prec-sqrt=false", "--ftz=true", "--minimal"};
    /* The last option, which came with 12.4, spares NVRTC parsing features that no kernel uses. */
    int major = 0, minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    const int count = (int)(sizeof fast / sizeof fast[0]) - (100 * major + minor < 1204);
    const nvrtcResult result = nvrtc.nvrtcCompileProgram(unit, count, fast_math ? fast : strict);
    if (result == NVRTC_SUCCESS)
        return WF_OK;
    text log = {0};
    (void)fetch(unit, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog, &log);
    const wf_status status = check(result, "compile a kernel");
    error_format("%s\n%s", wf_last_error(), text_view(&log));
    text_free(&log);
    return status;
}

wf_status nvrtc_compile(const char *source, architecture goal, bool fast_math, text *binary)
{
    nvrtcProgram unit = NULL;
    TRY(check(nvrtc.nvrtcCreateProgram(&unit, source, "weft.cu", 0, NULL, NULL), "read a kernel"));
    handlers_save();
    wf_status status = build(unit, goal, fast_math);
    handlers_restore();
    if (status == WF_OK)
        status = goal.native ? fetch(unit, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN, binary)
                             : fetch(unit, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX, binary);
    nvrtc.nvrtcDestroyProgram(&unit);
    return status;
}
