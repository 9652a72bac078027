/* Factoring as library calls. A complex array goes to a call as pairs, in a last axis of 2. */
#include "src/graph/context.h"
#include "src/ops/complex.h"
#include "src/ops/linalg.h"

#include <inttypes.h>
#include <stdlib.h>

/* LAPACK's 32-bit length of the workspace for vectors overflows a little past this. */
enum { LARGEST_SPECTRAL_SIDE = 20000 };

typedef enum place { ON_HOST, THROUGH_HOST, BY_CUSOLVER } place;

static factor_kind kind_of(int64_t routine)
{
    static const factor_kind kinds[] = {
        [LINALG_LU] = FACTOR_LU,       [LINALG_DETERMINANT] = FACTOR_LU,
        [LINALG_SOLVE] = FACTOR_SOLVE, [LINALG_CHOLESKY] = FACTOR_CHOLESKY,
        [LINALG_QR] = FACTOR_QR,       [LINALG_EIGH] = FACTOR_EIGH,
        [LINALG_SVD] = FACTOR_SVD,     [LINALG_EIG] = FACTOR_EIG};
    return kinds[routine];
}

/* The operand that has the results' batch: A, or for a solve B. */
static int main_operand(const call_site *site)
{
    return site->options[LINALG_ROUTINE] == LINALG_SOLVE ? 2 : 0;
}

static int batch_rank(const call_site *site)
{
    return (int)site->operands[main_operand(site)].shape.rank - 2 -
           dtype_is_complex((int)site->options[LINALG_TYPE]);
}

/* All but the arrays. */
static factor_job describe(const call_site *site)
{
    const int64_t *extents = site->operands[main_operand(site)].shape.extents;
    const int rank = batch_rank(site);
    return (factor_job){.kind = kind_of(site->options[LINALG_ROUTINE]),
                        .dtype = (wf_dtype)site->options[LINALG_TYPE],
                        .rows = (int)extents[rank + 1],
                        .columns = (int)extents[rank],
                        .vectors = (factor_vectors)site->options[LINALG_VARIANT],
                        .transposed = site->options[LINALG_VARIANT],
                        .count = extents_product(extents, 0, rank),
                        .workspace_bytes = site->workspace_bytes};
}

static array_type batch_of(const call_site *site, wf_dtype dtype, wf_shape each)
{
    array_type type = {dtype_real_of(dtype), site->operands[main_operand(site)].shape};
    type.shape.rank = batch_rank(site);
    for (int axis = 0; axis < each.rank; axis++)
        type.shape.extents[type.shape.rank++] = each.extents[axis];
    if (dtype_is_complex(dtype))
        type.shape.extents[type.shape.rank++] = 2;
    return type;
}

static wf_status find_results(call_site *site)
{
    const factor_job job = describe(site);
    const int shorter = job.rows < job.columns ? job.rows : job.columns;
    const int thin = job.vectors == VECTORS_NONE ? 0 : shorter;
    const int left = job.vectors == VECTORS_SQUARE ? job.rows : thin;
    const int right = job.vectors == VECTORS_SQUARE ? job.columns : thin;
    const array_type same = site->operands[main_operand(site)];
    const array_type values = batch_of(site, same.dtype, WF_SHAPE(shorter));
    const array_type vectors = batch_of(site, job.dtype, WF_SHAPE(left, job.rows));
    array_type *results = site->results;
    if (job.kind == FACTOR_EIG) {
        const wf_dtype complex_type = same.dtype == WF_F32 ? WF_C64 : WF_C128;
        results[0] = batch_of(site, complex_type, WF_SHAPE(shorter));
        results[1] = batch_of(site, complex_type, WF_SHAPE(left, job.rows));
        return WF_OK;
    }
    results[0] = job.kind == FACTOR_EIGH ? values : job.kind >= FACTOR_QR ? vectors : same;
    results[1] = job.kind == FACTOR_LU         ? batch_of(site, WF_I32, WF_SHAPE(job.rows))
                 : job.kind == FACTOR_CHOLESKY ? batch_of(site, WF_I32, WF_SHAPE())
                 : job.kind == FACTOR_QR       ? same
                 : job.kind == FACTOR_EIGH     ? vectors
                                               : values;
    results[2] = batch_of(site, job.dtype, WF_SHAPE(job.columns, right));
    return WF_OK;
}

static wf_status ask_cusolver(device *owner, const factor_job *job, size_t *bytes)
{
    return device_prepare_library(owner, cusolver_prepare, &(factor_query){job, bytes});
}

static wf_status find_workspace(const call_site *site, device *owner, size_t *bytes)
{
    const factor_job job = describe(site);
    *bytes = 0;
    return site->options[LINALG_PLACE] == BY_CUSOLVER ? ask_cusolver(owner, &job, bytes)
                                                      : lapack_prepare();
}

static void print(const call_site *site, text *out)
{
    static const char *const places[] = {
        [ON_HOST] = "LAPACK",
        [THROUGH_HOST] = "LAPACK, through the host: the device has no library for it",
        [BY_CUSOLVER] = "cuSOLVER"};
    const call_descriptor *call = site->descriptor;
    for (int result = 0; result < call->result_count; result++)
        text_print(out, "%sout%d", result ? ", " : "", result);
    text_print(out, " = %s(%s), by %s", call->name, main_operand(site) ? "in0, in1, in2" : "in0",
               places[site->options[LINALG_PLACE]]);
}

/* `inner` axes hold one item of the batch. */
static factor_array lay_out(const array_type *type, void *memory, int inner)
{
    const int rank = (int)type->shape.rank - inner;
    const int64_t elements = extents_product(type->shape.extents, rank, type->shape.rank);
    return (factor_array){memory, (size_t)elements * wf_dtype_size(type->dtype)};
}

static factor_job lay_out_job(const call_site *site, const call_memory *memory)
{
    factor_job job = describe(site);
    const int rank = batch_rank(site);
    for (int which = 0; which < site->descriptor->operand_count; which++) {
        const array_type *type = &site->operands[which];
        job.operands[which] = lay_out(type, memory->operands[which], (int)type->shape.rank - rank);
        if (extents_product(type->shape.extents, 0, rank) == 1)
            job.operands[which].stride = 0;
    }
    for (int which = 0; which < site->descriptor->result_count; which++) {
        const array_type *type = &site->results[which];
        job.results[which] = lay_out(type, memory->results[which], (int)type->shape.rank - rank);
    }
    job.workspace = memory->workspace;
    /* The right-hand sides for one matrix lie end to end, so one call solves them all. */
    if (job.kind == FACTOR_SOLVE && job.operands[0].stride == 0 && job.count > 1 &&
        job.count * job.columns <= INT32_MAX) {
        job.columns *= (int)job.count;
        job.count = 1;
    }
    return job;
}

static wf_status run_staged(const call_site *site, device *owner, const call_memory *memory,
                            call_memory *staged)
{
    for (int which = 0; which < site->descriptor->operand_count; which++) {
        const buffer from = {.owner = owner,
                             .memory = memory->operands[which],
                             .bytes = array_type_bytes(&site->operands[which])};
        if (!(staged->operands[which] = malloc(from.bytes)))
            return error_out_of_memory();
        TRY(buffer_download(staged->operands[which], &from));
    }
    for (int which = 0; which < site->descriptor->result_count; which++)
        if (!(staged->results[which] = malloc(array_type_bytes(&site->results[which]) + 1)))
            return error_out_of_memory();
    const factor_job job = lay_out_job(site, staged);
    TRY(lapack_factor(&job));
    for (int which = 0; which < site->descriptor->result_count; which++) {
        buffer to = {.owner = owner,
                     .memory = memory->results[which],
                     .bytes = array_type_bytes(&site->results[which])};
        TRY(buffer_upload(&to, staged->results[which]));
    }
    return WF_OK;
}

static wf_status run_through_host(const call_site *site, device *owner, const call_memory *memory)
{
    if (device_is_capturing(owner))
        return error_set(
            WF_ERROR_UNAVAILABLE,
            "%s goes through the host, which a stream that is being captured cannot do",
            site->descriptor->name);
    call_memory staged = {0};
    const wf_status status = run_staged(site, owner, memory, &staged);
    for (int which = 0; which < FACTOR_MOST_ARRAYS; which++) {
        free(staged.operands[which]);
        free(staged.results[which]);
    }
    return status;
}

static wf_status run(const call_site *site, device *owner, const call_memory *memory)
{
    const factor_job job = lay_out_job(site, memory);
    if (job.count == 0)
        return WF_OK;
    if (site->options[LINALG_PLACE] == ON_HOST)
        return lapack_factor(&job);
    if (site->options[LINALG_PLACE] == THROUGH_HOST)
        return run_through_host(site, owner, memory);
    TRY(device_copy(owner, memory->results[0], memory->operands[main_operand(site)],
                    array_type_bytes(&site->results[0])));
    return device_run_library(owner, cusolver_factor, &job);
}

static int follow_axis(const call_site *site, int result, int which, int axis)
{
    (void)result;
    (void)which;
    return axis < batch_rank(site) ? axis : CALL_AXIS_WHOLE;
}

#define DESCRIPTOR(title, work, operands, results)                                                 \
    {                                                                                              \
        .name = (title), .summary = work ", by a library", .operand_count = (operands),            \
        .result_count = (results), .find_results = find_results, .find_workspace = find_workspace, \
        .print = print, .run = run, .pull_back = linalg_pull_back, .follow_axis = follow_axis      \
    }

static const call_descriptor descriptors[] = {
    [LINALG_LU] = DESCRIPTOR("lu", "an LU factorisation", 1, 2),
    [LINALG_DETERMINANT] = DESCRIPTOR("lu", "an LU factorisation for a determinant", 1, 2),
    [LINALG_SOLVE] = DESCRIPTOR("lu_solve", "a solve with LU factors", 3, 1),
    [LINALG_CHOLESKY] = DESCRIPTOR("cholesky", "a Cholesky factorisation", 1, 2),
    [LINALG_QR] = DESCRIPTOR("qr", "a QR factorisation", 1, 2),
    [LINALG_EIGH] = DESCRIPTOR("eigh", "a Hermitian eigenvalue problem", 1, 2),
    [LINALG_SVD] = DESCRIPTOR("svd", "a singular value decomposition", 1, 3),
    [LINALG_EIG] = DESCRIPTOR("eig", "an eigenvalue problem", 1, 2)};

static wf_status find_place(device *owner, factor_kind kind, wf_dtype dtype, place *found)
{
    *found = device_shares_host_memory(owner) ? ON_HOST : THROUGH_HOST;
    if (device_backend(owner) == WF_BACKEND_CUDA && kind <= FACTOR_CHOLESKY) {
        const factor_job probe = {.kind = FACTOR_SOLVE, .dtype = dtype};
        size_t bytes;
        const wf_status status = ask_cusolver(owner, &probe, &bytes);
        if (status != WF_ERROR_UNAVAILABLE) {
            *found = BY_CUSOLVER;
            return status;
        }
    }
    return lapack_prepare();
}

bool linalg_has_library(wf_context *context, wf_dtype dtype)
{
    place found;
    return find_place(context->device, FACTOR_LU, dtype, &found) == WF_OK;
}

static wf_status check_sides(factor_kind kind, int variant, wf_array matrices)
{
    const int64_t first = wf_extent(matrices, -1), second = wf_extent(matrices, -2);
    const bool is_spectral = kind >= FACTOR_EIGH && variant != VECTORS_NONE;
    if (first > INT32_MAX || second > INT32_MAX ||
        (is_spectral && first > LARGEST_SPECTRAL_SIDE && second > LARGEST_SPECTRAL_SIDE))
        return error_set(WF_ERROR_LIMIT,
                         "a matrix with sides of %" PRId64 " and %" PRId64
                         " is too large for LAPACK's integers",
                         first, second);
    return WF_OK;
}

static wf_status build(linalg_routine routine, int variant, const wf_array *operands,
                       wf_array *results)
{
    const call_descriptor *descriptor = &descriptors[routine];
    const factor_kind kind = kind_of(routine);
    wf_array pairs[CALL_MAX_OPERANDS];
    for (int which = 0; which < descriptor->operand_count; which++) {
        TRY(wf_check(operands[which]));
        pairs[which] = dtype_is_complex(wf_dtype_of(operands[which]))
                           ? complex_to_pairs(operands[which])
                           : operands[which];
    }
    TRY(check_sides(kind, variant, operands[descriptor->operand_count - 1]));
    const wf_dtype dtype = wf_dtype_of(operands[0]);
    place where;
    TRY(find_place(wf_context_of(operands[0])->device, kind, dtype, &where));
    TRY(call_apply(descriptor, (int64_t[]){routine, dtype, variant, where}, pairs, results));
    const int values = kind == FACTOR_EIGH ? 0 : kind == FACTOR_QR ? -1 : 1;
    for (int which = 0; which < descriptor->result_count; which++)
        if (kind == FACTOR_EIG || (dtype_is_complex(dtype) && which != values))
            results[which] = complex_from_pairs(results[which]);
    return WF_OK;
}

void linalg_call(linalg_routine routine, int variant, const wf_array *operands, wf_array *results)
{
    const wf_status status = build(routine, variant, operands, results);
    for (int which = 0; status != WF_OK && which < descriptors[routine].result_count; which++)
        results[which] = which ? results[0] : array_error(status);
}
