/* A transform as a library call. The call sees complex arrays as pairs of reals. */
#include "src/graph/array.h"
#include "src/graph/call.h"
#include "src/graph/context.h"
#include "src/ops/complex.h"
#include "src/ops/create.h"
#include "src/ops/fft.h"

#include <inttypes.h>
#include <weft/weft.h>

enum { KIND, RANK, LENGTH }; /* the options */

static const fft_library *library_of(const device *owner)
{
    const wf_backend which = device_backend(owner);
    return which == WF_BACKEND_CPU    ? &fftw_transforms
           : which == WF_BACKEND_CUDA ? &cufft_transforms
                                      : NULL;
}

bool fft_has_library(device *owner, wf_dtype real)
{
    const fft_library *library = library_of(owner);
    return library && device_prepare_library(owner, library->prepare, &real) == WF_OK;
}

static int count_batch_axes(const call_site *site)
{
    return (int)(site->operands[0].shape.rank - site->options[RANK]) -
           (site->options[KIND] != FFT_FROM_REAL);
}

static wf_status find_results(call_site *site)
{
    site->results[0] = site->operands[0];
    wf_shape *shape = &site->results[0].shape;
    if (site->options[KIND] == FFT_FROM_REAL) {
        shape->extents[shape->rank - 1] = site->options[LENGTH] / 2 + 1;
        shape->extents[shape->rank++] = 2;
    } else if (site->options[KIND] == FFT_TO_REAL) {
        shape->extents[--shape->rank - 1] = site->options[LENGTH];
    }
    return WF_OK;
}

/* For a copy of an input that the library may overwrite. */
static wf_status find_workspace(const call_site *site, device *owner, size_t *bytes)
{
    (void)owner;
    *bytes = site->options[KIND] == FFT_TO_REAL ? array_type_bytes(&site->operands[0]) : 0;
    return WF_OK;
}

static void print(const call_site *site, text *out)
{
    static const char *const names[] = {"fftn", "ifftn", "rfftn", "irfftn"};
    text_print(out, "out0 = %s(in0) over %" PRId64 " %s, unscaled", names[site->options[KIND]],
               site->options[RANK], site->options[RANK] == 1 ? "axis" : "axes");
}

static wf_status run(const call_site *site, device *owner, const call_memory *memory)
{
    const array_type *input = &site->operands[0];
    const int first = count_batch_axes(site);
    fft_job job = {.shape = {.kind = site->options[KIND],
                             .is_double = input->dtype == WF_F64,
                             .batches = extents_product(input->shape.extents, 0, first),
                             .rank = site->options[RANK]},
                   .input = memory->workspace ? memory->workspace : memory->operands[0],
                   .output = memory->results[0]};
    for (int axis = 0; axis < job.shape.rank; axis++)
        job.shape.lengths[axis] = input->shape.extents[first + axis];
    job.shape.lengths[job.shape.rank - 1] = site->options[LENGTH];
    if (memory->workspace)
        TRY(device_copy(owner, memory->workspace, memory->operands[0], site->workspace_bytes));
    TRY(device_prepare_library(owner, library_of(owner)->prepare, &input->dtype));
    return device_run_library(owner, library_of(owner)->transform, &job);
}

/* Each transform's adjoint runs the other way. A term of a half spectrum stands for two, unless it
 * is its own mirror image. */
static wf_array pull_back(const call_pullback *through, int which)
{
    (void)which;
    const fft_kind kind = (fft_kind)through->options[KIND];
    const int rank = (int)through->options[RANK];
    const int64_t length = through->options[LENGTH];
    wf_array g = through->cotangent;
    if (wf_check(g) != WF_OK)
        return g;
    if (kind == FFT_TO_REAL) {
        const wf_array twice =
            wf_mul(create_positions(wf_context_of(g), WF_SHAPE(length / 2 + 1)), wf_int(2));
        const wf_array is_alone = wf_equal(wf_remainder(twice, wf_int(length)), wf_int(0));
        g = fft_by_library(FFT_FROM_REAL, g, rank, length);
        return complex_to_pairs(wf_where(is_alone, g, wf_add(g, g)));
    }
    g = complex_from_pairs(g);
    g = fft_by_library(kind == FFT_BACKWARD ? FFT_FORWARD : FFT_BACKWARD,
                       fft_resize(g, wf_rank(g) - 1, length), rank, length);
    return kind == FFT_FROM_REAL ? wf_real_part(g) : complex_to_pairs(g);
}

static int follow_axis(const call_site *site, int result, int which, int axis)
{
    (void)result;
    (void)which;
    return axis < count_batch_axes(site) ? axis : CALL_AXIS_WHOLE;
}

/* The interpreter has no library, so it needs no reference. */
static const call_descriptor fft_call = {.name = "fft",
                                         .summary = "a Fourier transform, by the vendor's library",
                                         .operand_count = 1,
                                         .result_count = 1,
                                         .find_results = find_results,
                                         .find_workspace = find_workspace,
                                         .print = print,
                                         .run = run,
                                         .pull_back = pull_back,
                                         .follow_axis = follow_axis};

/* Only the first term of the last axis, and the middle one, have their mirror images in the half
 * spectrum. NumPy's result is that of their Hermitian part. */
static wf_array make_hermitian(wf_array x, int rank, int64_t length)
{
    const wf_index own_mirrors[] = {WF_ELLIPSIS,
                                    WF_STEP(0, WF_NONE, length % 2 ? length : length / 2)};
    const wf_array terms = wf_slice(x, 2, own_mirrors);
    wf_array mirrored = wf_conj(terms);
    for (int axis = -rank; axis < -1; axis++)
        mirrored = wf_roll(wf_flip(mirrored, WF_AXES(axis)), 1, WF_AXES(axis));
    const wf_array half = array_literal(wf_real(0.5));
    return wf_set_slice(x, wf_add(wf_mul(terms, half), wf_mul(mirrored, half)), 2, own_mirrors);
}

wf_array fft_by_library(fft_kind kind, wf_array x, int rank, int64_t length)
{
    if (wf_check(x) != WF_OK)
        return x;
    if (kind == FFT_TO_REAL && library_of(wf_context_of(x)->device)->needs_symmetry)
        x = make_hermitian(x, rank, length);
    const wf_array input = kind == FFT_FROM_REAL ? x : complex_to_pairs(x);
    wf_array result;
    (void)call_apply(&fft_call, (const int64_t[CALL_MAX_OPTIONS]){kind, rank, length}, &input,
                     &result);
    return kind == FFT_TO_REAL ? result : complex_from_pairs(result);
}
