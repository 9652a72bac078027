/* Sums over segments, which are a call, and the sparse product that is built on them. */
#include "jit/segments.h"

#include "codegen/scalar.h"
#include "src/graph/call.h"
#include "src/graph/hooks.h"
#include "src/ops/order.h"
#include "src/ops/promote.h"

#include <inttypes.h>
#include <weft/weft.h>

enum { VALUES, OFFSETS };

static wf_status find_results(call_site *site)
{
    site->results[0] = site->operands[VALUES];
    site->results[0].shape.extents[0] = site->operands[OFFSETS].shape.extents[0] - 1;
    return WF_OK;
}

static segments_job describe_job(const call_site *site, const call_memory *memory)
{
    const wf_shape *shape = &site->operands[VALUES].shape;
    return (segments_job){.dtype = site->operands[VALUES].dtype,
                          .offset_type = site->operands[OFFSETS].dtype,
                          .rows = shape->extents[0],
                          .columns = extents_product(shape->extents, 1, shape->rank),
                          .segments = site->results[0].shape.extents[0],
                          .values = memory->operands[VALUES],
                          .offsets = memory->operands[OFFSETS],
                          .result = memory->results[0],
                          .workspace = memory->workspace};
}

static wf_status find_workspace(const call_site *site, device *owner, size_t *bytes)
{
    const segments_job job = describe_job(site, &(call_memory){0});
    const target *traits = device_target(owner);
    *bytes = traits && target_is_gpu(traits) ? gpu_segments_workspace(&job) : 0;
    return WF_OK;
}

static void print(const call_site *site, text *out)
{
    (void)site;
    text_append(out, "out0 = segment_sum(in0, in1)");
}

static void reference(const call_site *site, const call_memory *memory)
{
    const segments_job job = describe_job(site, memory);
    for (int64_t at = 0; at < job.segments * job.columns; at++) {
        const int64_t segment = at / job.columns, column = at % job.columns;
        const int64_t start = scalar_load(job.offset_type, job.offsets, segment).integer;
        const int64_t end = scalar_load(job.offset_type, job.offsets, segment + 1).integer;
        long double real = 0;
        scalar sum = {.natural = 0};
        for (int64_t row = start < 0 ? 0 : start; row < end && row < job.rows; row++) {
            const scalar term = scalar_load(job.dtype, job.values, row * job.columns + column);
            if (dtype_is_float(job.dtype))
                sum.real = (double)(real += term.real);
            else
                sum.natural += term.natural;
        }
        scalar_store(job.dtype, job.result, at, sum);
    }
}

static wf_status run(const call_site *site, device *owner, const call_memory *memory)
{
    const segments_job job = describe_job(site, memory);
    if (target_is_gpu(device_target(owner)))
        return gpu_sum_segments(owner, &job);
    cpu_sum_segments(owner, &job);
    return WF_OK;
}

/* Each row takes its segment's cotangent. The zeros are for the rows outside every segment. */
static wf_array pull_back(const call_pullback *through, int which)
{
    if (which == OFFSETS)
        return WF_NO_ARRAY;
    const wf_array g = through->cotangent, offsets = through->operands[OFFSETS];
    const int64_t rows = wf_extent(through->operands[VALUES], 0);
    return WF_EXPR("none = zeros_like(g[:1])\n"
                   "concat((none, g, none))[searchsorted(offsets, arange(rows), 'right')]",
                   g, offsets, rows);
}

static int follow_axis(const call_site *site, int result, int which, int axis)
{
    (void)site;
    (void)result;
    return which == VALUES && axis > 0 ? axis : CALL_AXIS_WHOLE;
}

static const call_descriptor segments_call = {.name = "segment_sum",
                                              .summary = "a sum over each segment",
                                              .operand_count = 2,
                                              .result_count = 1,
                                              .find_results = find_results,
                                              .find_workspace = find_workspace,
                                              .print = print,
                                              .reference = reference,
                                              .run = run,
                                              .pull_back = pull_back,
                                              .follow_axis = follow_axis};

static wf_status check_integers(const char *caller, const char *role, wf_array line)
{
    TRY(order_check_line(caller, role, line));
    if (!dtype_is_integer(wf_dtype_of(line)))
        return error_set(WF_ERROR_TYPE, "%s: %s must be integers, not %s", caller, role,
                         wf_dtype_name(wf_dtype_of(line)));
    return WF_OK;
}

static wf_status check_segments(const char *caller, wf_array values, const char *role,
                                wf_array offsets)
{
    TRY(order_check_array(caller, values));
    TRY(check_integers(caller, role, offsets));
    if (wf_size(offsets) == 0)
        return error_set(WF_ERROR_SHAPE, "%s: %s must have one element more than there are sums",
                         caller, role);
    if (wf_rank(values) == 0)
        return error_set(WF_ERROR_SHAPE, "%s: needs an array that has an axis", caller);
    return hooks_check_axis(caller, values, 0);
}

static wf_array sum_segments(wf_array values, wf_array offsets)
{
    if (wf_check(values) != WF_OK)
        return values;
    if (dtype_is_complex(wf_dtype_of(values)))
        return wf_complex_from(sum_segments(wf_real_part(values), offsets),
                               sum_segments(wf_imag_part(values), offsets));
    const wf_dtype dtype = promote_for_total(wf_dtype_of(values));
    wf_shape shape = wf_shape_of(values);
    shape.extents[0] = wf_size(offsets) - 1;
    if (wf_size(values) == 0 || shape.extents[0] == 0)
        return wf_zeros(wf_context_of(values), dtype, shape);
    if (wf_dtype_of(offsets) == WF_U64)
        offsets = wf_minimum(offsets, wf_int(INT64_MAX));
    const wf_array operands[] = {wf_astype(values, dtype_working(dtype)),
                                 wf_dtype_of(offsets) == WF_I32 ? offsets
                                                                : wf_astype(offsets, WF_I64)};
    wf_array sums;
    (void)call_apply(&segments_call, NULL, operands, &sums);
    return wf_astype(sums, dtype);
}

wf_array wf_segment_sum(wf_array values, wf_array offsets)
{
    const wf_scope scope = wf_scope_begin();
    const wf_status status = check_segments("segment_sum", values, "the offsets", offsets);
    return order_finish("segment_sum", scope, status,
                        status == WF_OK ? sum_segments(values, offsets) : values);
}

static wf_status check_matrix(wf_array data, wf_array indices, wf_array indptr, wf_array dense)
{
    TRY(order_check_line("csr_matmul", "data", data));
    TRY(check_integers("csr_matmul", "indices", indices));
    TRY(check_segments("csr_matmul", dense, "indptr", indptr));
    if (wf_size(data) != wf_size(indices))
        return error_set(WF_ERROR_SHAPE,
                         "csr_matmul: data has %" PRId64 " elements, but indices has %" PRId64,
                         wf_size(data), wf_size(indices));
    if (wf_rank(dense) > 2)
        return error_set(WF_ERROR_SHAPE,
                         "csr_matmul: the dense operand must have 1 or 2 axes, not %d",
                         wf_rank(dense));
    return WF_OK;
}

wf_array wf_csr_matmul(wf_array data, wf_array indices, wf_array indptr, wf_array dense)
{
    const wf_scope scope = wf_scope_begin();
    const wf_status status = check_matrix(data, indices, indptr, dense);
    if (status != WF_OK)
        return order_finish("csr_matmul", scope, status, dense);
    const wf_dtype dtype = order_common_type(data, dense);
    if (wf_rank(dense) == 2)
        data = wf_expand_dims(data, WF_AXES(1));
    const wf_array terms =
        wf_mul(wf_astype(data, dtype_working(dtype)), wf_take(dense, indices, 0));
    return order_finish("csr_matmul", scope, WF_OK, wf_astype(sum_segments(terms, indptr), dtype));
}
