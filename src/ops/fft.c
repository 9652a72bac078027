/* NumPy's fft module: types, lengths, axes and scales. */
#include "src/ops/fft.h"

#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/pairs.h"
#include "src/graph/shape.h"
#include "src/ops/create.h"
#include "src/ops/promote.h"
#include "src/ops/scan.h"

#include <inttypes.h>
#include <math.h>
#include <weft/weft.h>

typedef struct request {
    const char *name;
    fft_kind kind;
    wf_shape lengths; /* of the signal, for each of `axes` */
    wf_axes axes;
    wf_fft_norm norm;
    bool is_of_several; /* fftn and its kin, for which a length of -1 is the axis's extent */
    bool is_hermitian;  /* hfft and ihfft are irfft and rfft with the other sign and scale */
} request;

wf_array fft_resize(wf_array x, int axis, int64_t extent)
{
    if (wf_check(x) != WF_OK || wf_extent(x, axis) == extent)
        return x;
    if (wf_extent(x, axis) > extent)
        return scan_slice_along(x, axis, WF_RANGE(0, extent));
    wf_shape after = {.rank = wf_rank(x)};
    after.extents[axis] = extent - wf_extent(x, axis);
    return wf_pad(x, WF_SHAPE(0), after, WF_PAD_CONSTANT, array_literal(wf_int(0)));
}

static wf_status settle_axes(request *job, int rank)
{
    TRY(rank_check(job->lengths.rank));
    if (job->axes.count == -1) {
        job->axes.count = job->lengths.rank > 0 ? job->lengths.rank : rank;
        for (int at = 0; at < job->axes.count; at++)
            job->axes.axes[at] = at - job->axes.count;
    }
    uint32_t named;
    TRY(axes_resolve(job->name, &job->axes, rank, &named));
    if (job->lengths.rank > 0 && job->lengths.rank != job->axes.count)
        return error_set(WF_ERROR_ARGUMENT,
                         "%s: there are %" PRId64 " lengths for %" PRId64 " axes", job->name,
                         job->lengths.rank, job->axes.count);
    if (job->axes.count == 0 && job->kind >= FFT_FROM_REAL)
        return error_set(WF_ERROR_ARGUMENT, "%s: needs at least one axis", job->name);
    for (int at = 0; at < job->axes.count; at++)
        job->axes.axes[at] += job->axes.axes[at] < 0 ? rank : 0;
    return WF_OK;
}

static wf_status settle(request *job, wf_array x)
{
    node *given = NULL;
    TRY(operand_node(job->name, x, &given));
    node_release(given);
    TRY(pairs_check_rank(wf_rank(x)));
    if (job->norm < WF_FFT_BACKWARD || job->norm > WF_FFT_FORWARD)
        return error_set(WF_ERROR_ARGUMENT, "%s: %d is not a wf_fft_norm", job->name, job->norm);
    if (job->kind == FFT_FROM_REAL && dtype_is_complex(wf_dtype_of(x)))
        return error_set(WF_ERROR_TYPE, "%s: needs a real array, not %s", job->name,
                         wf_dtype_name(wf_dtype_of(x)));
    TRY(settle_axes(job, wf_rank(x)));
    for (int at = 0; at < job->axes.count; at++) {
        TRY(hooks_check_axis(job->name, x, (int)job->axes.axes[at]));
        int64_t *length = &job->lengths.extents[at];
        const int64_t extent = wf_extent(x, (int)job->axes.axes[at]);
        if (*length == -1 && job->is_of_several)
            *length = extent;
        if (job->lengths.rank == 0 || *length == WF_NONE)
            *length =
                job->kind == FFT_TO_REAL && at == job->axes.count - 1 ? 2 * (extent - 1) : extent;
        if (*length < 1 || *length > INT32_MAX)
            return error_set(*length < 1 ? WF_ERROR_SHAPE : WF_ERROR_LIMIT,
                             "%s: a length must be from 1 to %d, not %" PRId64, job->name,
                             INT32_MAX, *length);
    }
    return WF_OK;
}

/* The library takes its axes last. */
static wf_array call_library(fft_kind kind, wf_array x, int count, const int64_t *axes,
                             int64_t length)
{
    const int rank = wf_rank(x);
    wf_axes order = {.count = 0}, back = {.count = rank};
    uint32_t named = 0;
    for (int at = 0; at < count; at++)
        named |= 1U << axes[at];
    for (int axis = 0; axis < rank; axis++)
        if (!axis_in(named, axis))
            order.axes[order.count++] = axis;
    for (int at = 0; at < count; at++)
        order.axes[order.count++] = axes[at];
    for (int axis = 0; axis < rank; axis++)
        back.axes[order.axes[axis]] = axis;
    return wf_permute_dims(fft_by_library(kind, wf_permute_dims(x, order), count, length), back);
}

/* Over the first `count` axes of the request, as many at a time as can be done. The real end of a
 * transform is along the last. Recurses at most once for each axis. */
static wf_array transform_axes(const request *job, fft_kind kind, wf_array x, int count,
                               bool has_library)
{
    if (count == 0 || wf_check(x) != WF_OK)
        return x;
    const int most = has_library ? FFT_MAX_AXES : 1, others = count > most ? count - most : 0;
    const int64_t *axes = &job->axes.axes[others], length = job->lengths.extents[count - 1];
    if (kind == FFT_TO_REAL &&
        wf_check(x = transform_axes(job, FFT_BACKWARD, x, others, has_library)) != WF_OK)
        return x;
    x = has_library ? call_library(kind, x, count - others, axes, length)
                    : fft_generate(kind, x, (int)*axes, length);
    return kind == FFT_TO_REAL ? x
                               : transform_axes(job, kind == FFT_BACKWARD ? kind : FFT_FORWARD, x,
                                                others, has_library);
}

static wf_array scale(const request *job, wf_array x)
{
    const bool is_inverse =
        (job->kind == FFT_BACKWARD || job->kind == FFT_TO_REAL) != job->is_hermitian;
    if (job->norm == (is_inverse ? WF_FFT_FORWARD : WF_FFT_BACKWARD))
        return x;
    const double points = (double)extents_product(job->lengths.extents, 0, job->axes.count);
    return wf_mul(x,
                  array_literal(wf_real(1 / (job->norm == WF_FFT_ORTHO ? sqrt(points) : points))));
}

static wf_array build(const request *job, wf_array x)
{
    wf_context *context = wf_context_of(x);
    const wf_dtype given = dtype_real_of(wf_dtype_of(x));
    const wf_dtype real =
        dtype_is_float(given) ? dtype_working(given) : promote_default_float(context);
    const wf_dtype pair = real == WF_F64 ? WF_C128 : WF_C64;
    const int count = (int)job->axes.count;
    x = wf_astype(job->is_hermitian ? wf_conj(x) : x, job->kind == FFT_FROM_REAL ? real : pair);
    wf_shape result = wf_shape_of(x);
    for (int at = 0; at < count; at++) {
        const int axis = (int)job->axes.axes[at];
        const int64_t length = job->lengths.extents[at];
        const int64_t terms = at == count - 1 ? length / 2 + 1 : length;
        x = fft_resize(x, axis, job->kind == FFT_TO_REAL ? terms : length);
        result.extents[axis] = job->kind == FFT_FROM_REAL ? terms : length;
    }
    if (wf_check(x) != WF_OK)
        return x;
    if (wf_size(x) == 0)
        return wf_zeros(context, job->kind == FFT_TO_REAL ? real : pair, result);
    x = scale(job,
              transform_axes(job, job->kind, x, count, fft_has_library(context->device, real)));
    return job->is_hermitian ? wf_conj(x) : x;
}

static wf_array transform(wf_array x, request job)
{
    if (wf_check(x) != WF_OK)
        return x;
    const wf_status status = settle(&job, x);
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(scope, array_rename_failure(job.name, build(&job, x), 1, &x));
}

wf_array wf_fft_fft(wf_array x, int64_t length, int axis, wf_fft_norm norm)
{
    return transform(
        x, (request){"fft.fft", FFT_FORWARD, {1, {length}}, {1, {axis}}, norm, false, false});
}

wf_array wf_fft_ifft(wf_array x, int64_t length, int axis, wf_fft_norm norm)
{
    return transform(
        x, (request){"fft.ifft", FFT_BACKWARD, {1, {length}}, {1, {axis}}, norm, false, false});
}

wf_array wf_fft_rfft(wf_array x, int64_t length, int axis, wf_fft_norm norm)
{
    return transform(
        x, (request){"fft.rfft", FFT_FROM_REAL, {1, {length}}, {1, {axis}}, norm, false, false});
}

wf_array wf_fft_irfft(wf_array x, int64_t length, int axis, wf_fft_norm norm)
{
    return transform(
        x, (request){"fft.irfft", FFT_TO_REAL, {1, {length}}, {1, {axis}}, norm, false, false});
}

wf_array wf_fft_hfft(wf_array x, int64_t length, int axis, wf_fft_norm norm)
{
    return transform(
        x, (request){"fft.hfft", FFT_TO_REAL, {1, {length}}, {1, {axis}}, norm, false, true});
}

wf_array wf_fft_ihfft(wf_array x, int64_t length, int axis, wf_fft_norm norm)
{
    return transform(
        x, (request){"fft.ihfft", FFT_FROM_REAL, {1, {length}}, {1, {axis}}, norm, false, true});
}

wf_array wf_fft_fftn(wf_array x, wf_shape lengths, wf_axes axes, wf_fft_norm norm)
{
    return transform(x, (request){"fft.fftn", FFT_FORWARD, lengths, axes, norm, true, false});
}

wf_array wf_fft_ifftn(wf_array x, wf_shape lengths, wf_axes axes, wf_fft_norm norm)
{
    return transform(x, (request){"fft.ifftn", FFT_BACKWARD, lengths, axes, norm, true, false});
}

wf_array wf_fft_rfftn(wf_array x, wf_shape lengths, wf_axes axes, wf_fft_norm norm)
{
    return transform(x, (request){"fft.rfftn", FFT_FROM_REAL, lengths, axes, norm, true, false});
}

wf_array wf_fft_irfftn(wf_array x, wf_shape lengths, wf_axes axes, wf_fft_norm norm)
{
    return transform(x, (request){"fft.irfftn", FFT_TO_REAL, lengths, axes, norm, true, false});
}

static wf_array frequencies(const char *caller, wf_context *context, wf_dtype dtype, int64_t length,
                            wf_array spacing, bool is_half)
{
    wf_status status = create_settle_dtype(caller, context, WF_F64, &dtype);
    if (status == WF_OK && !dtype_is_float(dtype))
        status = error_set(WF_ERROR_TYPE, "%s: needs a float type, not %s", caller,
                           wf_dtype_name(dtype));
    if (status == WF_OK && length < 1)
        status = error_set(WF_ERROR_SHAPE, "%s: a length must be at least 1, not %" PRId64, caller,
                           length);
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    wf_array terms = create_positions(context, WF_SHAPE(is_half ? length / 2 + 1 : length));
    if (!is_half)
        terms = wf_where(wf_less(terms, array_literal(wf_int(length - length / 2))), terms,
                         wf_sub(terms, array_literal(wf_int(length))));
    const wf_array step = wf_div(wf_real(1), wf_mul(spacing, wf_int(length)));
    return wf_scope_return(scope,
                           wf_astype(wf_mul(wf_astype(terms, dtype_working(dtype)), step), dtype));
}

wf_array wf_fft_fftfreq(wf_context *context, wf_dtype dtype, int64_t length, wf_array spacing)
{
    return frequencies("fft.fftfreq", context, dtype, length, spacing, false);
}

wf_array wf_fft_rfftfreq(wf_context *context, wf_dtype dtype, int64_t length, wf_array spacing)
{
    return frequencies("fft.rfftfreq", context, dtype, length, spacing, true);
}

static wf_array shift(const char *caller, wf_array x, wf_axes axes, int sign)
{
    if (wf_check(x) != WF_OK)
        return x;
    uint32_t named;
    const wf_status status = axes_resolve(caller, &axes, wf_rank(x), &named);
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    x = array_temporary(x);
    for (int axis = 0; axis < wf_rank(x); axis++)
        if (axis_in(named, axis))
            x = wf_roll(x, sign * (wf_extent(x, axis) / 2), WF_AXES(axis));
    return wf_scope_return(scope, x);
}

wf_array wf_fft_fftshift(wf_array x, wf_axes axes)
{
    return shift("fft.fftshift", x, axes, 1);
}

wf_array wf_fft_ifftshift(wf_array x, wf_axes axes)
{
    return shift("fft.ifftshift", x, axes, -1);
}
