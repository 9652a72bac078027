/* Sums over segments. A sparse product is the same call with two more operands, so that its terms
 * are never stored. */
#include "jit/segments.h"

#include "codegen/scalar.h"
#include "src/graph/call.h"
#include "src/graph/hooks.h"
#include "src/ops/order.h"
#include "src/ops/promote.h"

#include <inttypes.h>
#include <weft/weft.h>

enum { VALUES, OFFSETS, WEIGHTS, INDICES };

static wf_status find_results(call_site *site)
{
    site->results[0] = site->operands[VALUES];
    site->results[0].shape.extents[0] = site->operands[OFFSETS].shape.extents[0] - 1;
    return WF_OK;
}

static segments_job describe_job(const call_site *site, const call_memory *memory)
{
    const wf_shape *shape = &site->operands[VALUES].shape;
    const bool is_weighted = site->descriptor->operand_count > WEIGHTS;
    return (segments_job){.dtype = site->operands[VALUES].dtype,
                          .index_type = site->operands[OFFSETS].dtype,
                          .is_weighted = is_weighted,
                          .terms = site->operands[is_weighted ? WEIGHTS : VALUES].shape.extents[0],
                          .rows = shape->extents[0],
                          .columns = extents_product(shape->extents, 1, shape->rank),
                          .segments = site->results[0].shape.extents[0],
                          .values = memory->operands[VALUES],
                          .offsets = memory->operands[OFFSETS],
                          .weights = memory->operands[WEIGHTS],
                          .indices = memory->operands[INDICES],
                          .result = memory->results[0],
                          .workspace = memory->workspace};
}

static wf_status find_workspace(const call_site *site, device *owner, size_t *bytes)
{
    const segments_job job = describe_job(site, &(call_memory){0});
    const target *traits = device_target(owner);
    *bytes = traits && target_is_gpu(traits) ? gpu_segments_workspace(owner, &job) : 0;
    return WF_OK;
}

static void print(const call_site *site, text *out)
{
    text_append(out, site->descriptor->operand_count > WEIGHTS
                         ? "out0 = csr_matmul(in2, in3, in1, in0)"
                         : "out0 = segment_sum(in0, in1)");
}

static void reference(const call_site *site, const call_memory *memory)
{
    const segments_job job = describe_job(site, memory);
    for (int64_t at = 0; at < job.segments * job.columns; at++) {
        const int64_t segment = at / job.columns, column = at % job.columns;
        const bool is_float = dtype_is_float(job.dtype);
        long double real = 0;
        scalar sum = {.natural = 0},
               weight = is_float ? (scalar){.real = 1} : (scalar){.natural = 1};
        for (int64_t term = segments_offset(&job, segment);
             term < segments_offset(&job, segment + 1); term++) {
            const scalar value =
                scalar_load(job.dtype, job.values, segments_row(&job, term) * job.columns + column);
            if (job.is_weighted)
                weight = scalar_load(job.dtype, job.weights, term);
            if (is_float)
                sum.real = (double)(real += weight.real * value.real);
            else
                sum.natural += weight.natural * value.natural;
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

/* Each term takes its segment's cotangent, or zero if it is in none. */
static wf_array spread_cotangent(const call_pullback *through, int counted)
{
    const wf_array g = through->cotangent, offsets = through->operands[OFFSETS];
    const int64_t terms = wf_extent(through->operands[counted], 0);
    return WF_EXPR("i = searchsorted(offsets, arange(terms), 'right') - 1\n"
                   "where((i >= 0) & (i < len(g)), g[i].T, 0).T",
                   g, offsets, terms);
}

static wf_array pull_back_sums(const call_pullback *through, int which)
{
    return which == VALUES ? spread_cotangent(through, VALUES) : WF_NO_ARRAY;
}

static wf_array pull_back_product(const call_pullback *through, int which)
{
    const wf_array g = spread_cotangent(through, WEIGHTS), x = through->operands[VALUES];
    const wf_array weights = through->operands[WEIGHTS], indices = through->operands[INDICES];
    if (which == WEIGHTS)
        return WF_EXPR("sum((g * x[indices]).reshape(len(g), -1), axis=1)", g, x, indices);
    return which == VALUES ? WF_EXPR("rows = clip(int64(indices), -len(x), len(x) - 1)\n"
                                     "scatter(zeros_like(x), rows, (g.T * weights).T, mode='add')",
                                     g, x, weights, indices)
                           : WF_NO_ARRAY;
}

static int follow_axis(const call_site *site, int result, int which, int axis)
{
    (void)site;
    (void)result;
    return which == VALUES && axis > 0 ? axis : CALL_AXIS_WHOLE;
}

#define SEGMENTS_MEMBERS                                                               \
    .result_count = 1, .find_results = find_results, .find_workspace = find_workspace, \
    .print = print, .reference = reference, .run = run, .follow_axis = follow_axis

static const call_descriptor sums_call = {.name = "segment_sum",
                                          .summary = "a sum over each segment",
                                          .operand_count = 2,
                                          .pull_back = pull_back_sums,
                                          SEGMENTS_MEMBERS};
static const call_descriptor product_call = {.name = "csr_matmul",
                                             .summary = "a sparse product",
                                             .operand_count = 4,
                                             .pull_back = pull_back_product,
                                             SEGMENTS_MEMBERS};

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

static wf_array convert_indices(wf_array indices, wf_dtype dtype)
{
    if (wf_dtype_of(indices) == WF_U64)
        indices = wf_minimum(indices, wf_int(INT64_MAX));
    return wf_astype(indices, dtype);
}

/* For real operands, of which the last two may be absent. The result has the working type. */
static wf_array sum_real_terms(wf_array values, wf_array offsets, wf_array weights,
                               wf_array indices, wf_dtype working)
{
    const bool is_weighted = !wf_is_no_array(indices);
    const bool is_narrow =
        wf_dtype_of(offsets) == WF_I32 && (!is_weighted || wf_dtype_of(indices) == WF_I32);
    wf_array operands[CALL_MAX_OPERANDS] = {wf_astype(values, working),
                                            convert_indices(offsets, is_narrow ? WF_I32 : WF_I64)},
             sums;
    if (is_weighted) {
        operands[WEIGHTS] = wf_astype(weights, working);
        operands[INDICES] = convert_indices(indices, is_narrow ? WF_I32 : WF_I64);
    }
    (void)call_apply(is_weighted ? &product_call : &sums_call, NULL, operands, &sums);
    return sums;
}

static wf_array sum_terms(wf_array values, wf_array offsets, wf_array weights, wf_array indices,
                          wf_dtype dtype)
{
    const bool is_weighted = !wf_is_no_array(indices);
    wf_shape shape = wf_shape_of(values);
    shape.extents[0] = wf_size(offsets) - 1;
    if (wf_size(values) == 0 || shape.extents[0] == 0 || (is_weighted && wf_size(indices) == 0))
        return wf_zeros(wf_context_of(values), dtype, shape);
    const wf_dtype working = dtype_working(promote_for_total(dtype_real_of(dtype)));
    if (!dtype_is_complex(dtype))
        return wf_astype(sum_real_terms(values, offsets, weights, indices, working), dtype);
    if (is_weighted)
        values = WF_EXPR("(values[indices].T * weights).T", values, indices, weights);
    return wf_complex_from(
        sum_real_terms(wf_real_part(values), offsets, WF_NO_ARRAY, WF_NO_ARRAY, working),
        sum_real_terms(wf_imag_part(values), offsets, WF_NO_ARRAY, WF_NO_ARRAY, working));
}

wf_array wf_segment_sum(wf_array values, wf_array offsets)
{
    const wf_scope scope = wf_scope_begin();
    const wf_status status = check_segments("segment_sum", values, "the offsets", offsets);
    if (status == WF_OK)
        values = sum_terms(values, offsets, WF_NO_ARRAY, WF_NO_ARRAY,
                           promote_for_total(wf_dtype_of(values)));
    return order_finish("segment_sum", scope, status, values);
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
    if (wf_extent(dense, 0) == 0 && wf_size(data) > 0)
        return error_set(WF_ERROR_SHAPE,
                         "csr_matmul: the dense operand has no rows for the indices to name");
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
    if (status == WF_OK)
        dense = sum_terms(dense, indptr, data, indices, order_common_type(data, dense));
    return order_finish("csr_matmul", scope, status, dense);
}
