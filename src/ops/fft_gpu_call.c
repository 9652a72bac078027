/* A complex transform along any one axis, by the kernels in jit/gpu/fft.c. */
#include "src/graph/call.h"
#include "src/ops/fft.h"

#include <inttypes.h>
#include <weft/weft.h>

enum { AXIS, IS_BACKWARD }; /* the options */

static gpu_fft_job describe(const array_type *pairs, int axis)
{
    const int64_t *extents = pairs->shape.extents;
    return (gpu_fft_job){.dtype = pairs->dtype,
                         .outer = extents_product(extents, 0, axis),
                         .length = extents[axis],
                         .inner = extents_product(extents, axis + 1, pairs->shape.rank - 1)};
}

static wf_status find_results(call_site *site)
{
    site->results[0] = site->operands[0];
    return WF_OK;
}

static wf_status find_workspace(const call_site *site, device *owner, size_t *bytes)
{
    const gpu_fft_job job = describe(&site->operands[0], (int)site->options[AXIS]);
    *bytes = gpu_fft_passes(owner, &job) > 1 ? array_type_bytes(&site->operands[0]) : 0;
    return WF_OK;
}

static void print(const call_site *site, text *out)
{
    text_print(out, "out0 = %s(in0, axis=%" PRId64 "), unscaled",
               site->options[IS_BACKWARD] ? "ifft" : "fft", site->options[AXIS]);
}

static wf_status run(const call_site *site, device *owner, const call_memory *memory)
{
    gpu_fft_job job = describe(&site->operands[0], (int)site->options[AXIS]);
    job.is_backward = site->options[IS_BACKWARD];
    job.input = memory->operands[0];
    job.output = memory->results[0];
    job.workspace = memory->workspace;
    return gpu_fft(owner, &job);
}

static wf_array pull_back(const call_pullback *through, int which)
{
    (void)which;
    return fft_on_gpu(through->cotangent, (int)through->options[AXIS],
                      !through->options[IS_BACKWARD]);
}

static int follow_axis(const call_site *site, int result, int which, int axis)
{
    (void)result;
    (void)which;
    return axis == site->options[AXIS] || axis == site->operands[0].shape.rank - 1 ? CALL_AXIS_WHOLE
                                                                                   : axis;
}

/* Only a GPU builds it, so it needs no reference. */
static const call_descriptor fft_gpu_call = {.name = "fft",
                                             .summary =
                                                 "a Fourier transform, by Weft's own kernels",
                                             .operand_count = 1,
                                             .result_count = 1,
                                             .find_results = find_results,
                                             .find_workspace = find_workspace,
                                             .print = print,
                                             .run = run,
                                             .pull_back = pull_back,
                                             .follow_axis = follow_axis};

wf_array fft_on_gpu(wf_array pairs, int axis, bool is_backward)
{
    wf_array result;
    (void)call_apply(&fft_gpu_call, (const int64_t[CALL_MAX_OPTIONS]){axis, is_backward}, &pairs,
                     &result);
    return result;
}
