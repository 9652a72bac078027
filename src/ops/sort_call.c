#include "src/ops/sort_call.h"

#include "codegen/scalar.h"
#include "jit/sort.h"
#include "src/graph/call.h"

#include <math.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { DESCENDING, GIVES_POSITIONS };

static wf_status find_results(call_site *site)
{
    site->results[0] = site->operands[0];
    if (site->options[GIVES_POSITIONS])
        site->results[0].dtype = WF_I64;
    return WF_OK;
}

static sort_coding coding_of(wf_dtype dtype, bool descending)
{
    const uint64_t sign = UINT64_C(1) << (8 * dtype_bytes(dtype) - 1), rest = sign - 1;
    if (!dtype_is_float(dtype))
        return (sort_coding){.flip = descending ? sign | rest : 0,
                             .bias = dtype_is_signed(dtype) ? sign : 0};
    const uint64_t fraction = (UINT64_C(1) << (dtype == WF_F32 ? 23 : 52)) - 1;
    return (sort_coding){.flip = descending ? sign : 0,
                         .magnitude = rest,
                         .bias = sign - fraction,
                         .infinity = rest - fraction};
}

static sort_job describe_job(const call_site *site, const call_memory *memory)
{
    const array_type *rows = &site->operands[0];
    return (sort_job){.rows = extents_product(rows->shape.extents, 0, rows->shape.rank - 1),
                      .length = rows->shape.extents[rows->shape.rank - 1],
                      .key_bytes = dtype_bytes(rows->dtype),
                      .gives_positions = site->options[GIVES_POSITIONS],
                      .coding = coding_of(rows->dtype, site->options[DESCENDING]),
                      .source = memory->operands[0],
                      .result = memory->results[0],
                      .workspace = memory->workspace};
}

static wf_status find_workspace(const call_site *site, device *owner, size_t *bytes)
{
    const sort_job job = describe_job(site, &(call_memory){0});
    const target *traits = device_target(owner);
    *bytes = !traits                 ? (size_t)job.length * sizeof(int64_t)
             : target_is_gpu(traits) ? gpu_sort_workspace(owner, &job)
                                     : cpu_sort_workspace(&job);
    return WF_OK;
}

static void print(const call_site *site, text *out)
{
    text_print(out, "out0 = %s(in0%s)", site->descriptor->name,
               site->options[DESCENDING] ? ", descending=True" : "");
}

typedef struct compared_row {
    wf_dtype dtype;
    int direction;
    const void *elements;
} compared_row;

#define COMPARE(first, second) (((first) > (second)) - ((first) < (second)))

static int compare_positions(const void *first, const void *second, void *user)
{
    const compared_row *row = user;
    const int64_t left = *(const int64_t *)first, right = *(const int64_t *)second;
    const scalar x = scalar_load(row->dtype, row->elements, left);
    const scalar y = scalar_load(row->dtype, row->elements, right);
    int order = row->direction * (dtype_is_float(row->dtype)    ? COMPARE(x.real, y.real)
                                  : dtype_is_signed(row->dtype) ? COMPARE(x.integer, y.integer)
                                                                : COMPARE(x.natural, y.natural));
    if (order == 0 && dtype_is_float(row->dtype))
        order = COMPARE(isnan(x.real) != 0, isnan(y.real) != 0);
    return order ? order : COMPARE(left, right);
}

static void reference(const call_site *site, const call_memory *memory)
{
    const sort_job job = describe_job(site, memory);
    int64_t *order = job.workspace;
    for (int64_t start = 0; start < job.rows * job.length; start += job.length) {
        compared_row row = {site->operands[0].dtype, site->options[DESCENDING] ? -1 : 1,
                            (const char *)job.source + start * job.key_bytes};
        for (int64_t at = 0; at < job.length; at++)
            order[at] = at;
        qsort_r(order, (size_t)job.length, sizeof *order, compare_positions, &row);
        for (int64_t at = 0; at < job.length; at++)
            scalar_store(site->results[0].dtype, job.result, start + at,
                         job.gives_positions ? (scalar){.integer = order[at]}
                                             : scalar_load(row.dtype, row.elements, order[at]));
    }
}

static wf_status run(const call_site *site, device *owner, const call_memory *memory)
{
    const sort_job job = describe_job(site, memory);
    if (target_is_gpu(device_target(owner)))
        return gpu_sort(owner, &job);
    cpu_sort(owner, &job);
    return WF_OK;
}

static wf_array pull_back(const call_pullback *through, int which)
{
    const wf_array rows = through->operands[which];
    const wf_array order = sort_call_apply(rows, through->options[DESCENDING], true);
    return wf_scatter_along_axis(
        wf_zeros(wf_context_of(rows), wf_dtype_of(through->cotangent), wf_shape_of(rows)), order,
        through->cotangent, -1, WF_SCATTER_SET);
}

static int follow_axis(const call_site *site, int result, int which, int axis)
{
    (void)result;
    return axis < site->operands[which].shape.rank - 1 ? axis : CALL_AXIS_WHOLE;
}

#define SORT_MEMBERS                                                                \
    .summary = "a sort of each row", .operand_count = 1, .result_count = 1,         \
    .find_results = find_results, .find_workspace = find_workspace, .print = print, \
    .reference = reference, .run = run, .follow_axis = follow_axis

static const call_descriptor sort_call = {.name = "sort", SORT_MEMBERS, .pull_back = pull_back};
static const call_descriptor argsort_call = {.name = "argsort", SORT_MEMBERS};

wf_array sort_call_apply(wf_array rows, bool descending, bool gives_positions)
{
    const int64_t options[CALL_MAX_OPTIONS] = {descending, gives_positions};
    wf_array result;
    (void)call_apply(gives_positions ? &argsort_call : &sort_call, options, &rows, &result);
    return result;
}
