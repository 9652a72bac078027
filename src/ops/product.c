/* Building products: a multiplication and a sum, or a call where a library is faster. */
#include "src/graph/array.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/ops/matmul_call.h"
#include "src/ops/promote.h"

#include <weft/weft.h>

/* Below any of these, fusing with the neighbours gains more than a library's blocking does. */
enum {
    LIBRARY_LEAST_EXTENT = 16,
    LIBRARY_THINNEST = 512, /* elements in the smaller operand */
    LIBRARY_LEAST_MULTIPLICATIONS = 1 << 18
};

static const char no_library[] =
    "The device has no BLAS library, so a generated kernel does a large matrix product.";

/* Two operands. Their temporaries belong to `scope`. */
typedef struct factors {
    const char *caller;
    wf_scope scope;
    wf_context *context;
    wf_dtype dtype;
    wf_array arrays[2];
    wf_shape shapes[2]; /* as they were given */
} factors;

static wf_status begin(const char *caller, wf_array x, wf_array y, factors *job)
{
    *job = (factors){.caller = caller, .scope = wf_scope_begin(), .arrays = {x, y}};
    operand pair[2];
    TRY(operands_acquire(caller, 2, job->arrays, pair, &job->context));
    job->dtype = promote_operands(job->context, 2, pair);
    for (int side = 0; side < 2; side++)
        if (pair[side].array)
            job->shapes[side] = node_shape(pair[side].array);
    operands_release(2, pair);
    if (job->shapes[0].rank == 0 || job->shapes[1].rank == 0)
        return error_set(WF_ERROR_SHAPE, "%s: an operand has no axes; * multiplies by a scalar",
                         caller);
    return WF_OK;
}

static wf_status refuse_shapes(const factors *job, const char *reason)
{
    return error_set(WF_ERROR_SHAPE, "%s: shapes %s and %s do not fit: %s", job->caller,
                     SHAPE_TEXT(job->shapes[0].rank, job->shapes[0].extents),
                     SHAPE_TEXT(job->shapes[1].rank, job->shapes[1].extents), reason);
}

static wf_array sum_of_products(wf_dtype dtype, wf_array x, wf_array y, int axis,
                                const char *remark)
{
    const wf_dtype working = dtype_is_half(dtype) ? WF_F32 : dtype;
    const wf_array sums =
        wf_sum(wf_mul(wf_astype(x, working), wf_astype(y, working)), WF_AXES(axis), true);
    node *fresh;
    if (remark && operand_node("matmul", sums, &fresh) == WF_OK) {
        fresh->remark = remark;
        node_release(fresh);
    }
    return wf_astype(wf_squeeze(sums, WF_AXES(axis)), dtype);
}

static bool swaps_last_axes(const node *view, const node *source)
{
    bool swaps = view->rank == source->rank;
    for (int axis = 0; swaps && axis < source->rank; axis++) {
        const view_axis along = view_axis_at(node_attributes(view), axis);
        const int wanted = axis < source->rank - 2 ? axis : 2 * source->rank - 3 - axis;
        swaps = along.axis == wanted && along.step == 1 && along.offset == 0 &&
                view->extents[wanted] == source->extents[axis];
    }
    return swaps;
}

/* Replaces a transposing view by its source, which a library reads where it lies. */
static bool take_transposed(wf_array *matrices)
{
    node *view, *source = NULL;
    if (operand_node("matmul", *matrices, &view) != WF_OK)
        return false;
    stripes_lock(&view->context->graph, view->stripe);
    if (!view->data && view->kind == NODE_VIEW && view->role == ROLE_ORDINARY &&
        view->operands[0] && swaps_last_axes(view, view->operands[0]))
        source = node_retain(view->operands[0]);
    stripes_unlock(&view->context->graph, view->stripe);
    node_release(view);
    if (source)
        *matrices = scope_adopt_node(WF_OK, source);
    return source != NULL;
}

static int64_t count_matrices(const wf_shape *shape)
{
    return extents_product(shape->extents, 0, shape->rank - 2);
}

/* A single matrix, or one for each of the result's. */
static wf_array as_batch(wf_array matrices, wf_shape result)
{
    const wf_shape own = wf_shape_of(matrices);
    if (own.rank < 2 || count_matrices(&own) == 1 ||
        count_matrices(&own) == count_matrices(&result))
        return matrices;
    for (int back = 1; back <= 2; back++)
        result.extents[result.rank - back] = own.extents[own.rank - back];
    return wf_broadcast_to(matrices, result);
}

/* The type in which the library can do this product, or WF_NO_DTYPE. MPI ranks may each sum a part,
 * so there 16-bit floats are widened even for a library that has them: the total must round once.
 */
static wf_dtype prepare_library(const factors *job)
{
    device *owner = job->context->device;
    if (dtype_is_half(job->dtype) && !job->context->hooks &&
        matmul_prepare(owner, job->dtype) == WF_OK)
        return job->dtype;
    const wf_dtype working = dtype_working(job->dtype);
    return matmul_prepare(owner, working) == WF_OK ? working : WF_NO_DTYPE;
}

static wf_array multiply_by_library(const factors *job, wf_dtype working, const wf_shape *result)
{
    int64_t transposed[CALL_MAX_OPTIONS] = {0};
    wf_array batches[2], product;
    for (int side = 0; side < 2; side++) {
        batches[side] = job->arrays[side];
        transposed[side] = take_transposed(&batches[side]);
        batches[side] = as_batch(wf_astype(batches[side], working), *result);
    }
    (void)call_apply(&matmul_call, transposed, batches, &product);
    return wf_astype(product, job->dtype);
}

/* A real factor needs only two real products, and not four. */
static wf_array multiply_parts(const factors *job)
{
    wf_array parts[2][2];
    bool is_complex[2];
    for (int side = 0; side < 2; side++) {
        is_complex[side] = dtype_is_complex(wf_dtype_of(job->arrays[side]));
        parts[side][0] = wf_astype(wf_real_part(job->arrays[side]), dtype_real_of(job->dtype));
        parts[side][1] = wf_astype(wf_imag_part(job->arrays[side]), dtype_real_of(job->dtype));
    }
    return wf_expr(NULL,
                   !is_complex[0]   ? "complex($1 @ $3, $1 @ $4)"
                   : !is_complex[1] ? "complex($1 @ $3, $2 @ $3)"
                                    : "complex($1 @ $3 - $2 @ $4, $1 @ $4 + $2 @ $3)",
                   4, NULL, (const wf_array[]){parts[0][0], parts[0][1], parts[1][0], parts[1][1]});
}

static bool suits_library(const factors *job, const wf_shape *result, int64_t depth)
{
    const gemm_shape shape = {.batches = count_matrices(result),
                              .rows = result->extents[result->rank - 2],
                              .columns = result->extents[result->rank - 1],
                              .depth = depth};
    const int64_t smaller_side = shape.rows < shape.columns ? shape.rows : shape.columns;
    return dtype_is_inexact(job->dtype) && shape.rows >= LIBRARY_LEAST_EXTENT &&
           shape.columns >= LIBRARY_LEAST_EXTENT && depth >= LIBRARY_LEAST_EXTENT &&
           (double)smaller_side * (double)depth > LIBRARY_THINNEST &&
           (double)(shape.batches * shape.rows * shape.columns) * (double)depth >=
               LIBRARY_LEAST_MULTIPLICATIONS &&
           matmul_fits(job->context->device, &shape);
}

/* For operands of rank 2 or more. */
static wf_status multiply_matrices(const factors *job, wf_array *product)
{
    wf_shape result = wf_shape_of(job->arrays[0]), right = wf_shape_of(job->arrays[1]);
    const int64_t depth = result.extents[result.rank - 1];
    if (right.extents[right.rank - 2] != depth)
        return refuse_shapes(job, "the first's rows and the second's columns differ in length");
    result.extents[result.rank - 1] = right.extents[right.rank - 2] = 1;
    if (!shape_broadcast(&result, (int)right.rank, right.extents))
        return refuse_shapes(job, "the batches do not broadcast");
    int64_t size;
    TRY(shape_size(result.rank, result.extents, &size));
    const bool is_large = suits_library(job, &result, depth);
    const wf_dtype working = is_large ? prepare_library(job) : WF_NO_DTYPE;
    if (is_large && dtype_is_complex(job->dtype))
        *product = multiply_parts(job);
    else if (working != WF_NO_DTYPE)
        *product = multiply_by_library(job, working, &result);
    else if (result.rank == WF_MAX_RANK)
        return error_set(WF_ERROR_LIMIT, "%s: an operand's rank, %d, is past the limit of %d",
                         job->caller, WF_MAX_RANK, WF_MAX_RANK - 1);
    else
        *product = sum_of_products(job->dtype, wf_expand_dims(job->arrays[0], WF_AXES(-1)),
                                   wf_expand_dims(job->arrays[1], WF_AXES(-3)), -2,
                                   is_large ? no_library : NULL);
    return WF_OK;
}

static wf_status multiply(factors *job, wf_array *product)
{
    wf_axes added = {0};
    for (int side = 0; side < 2; side++) {
        if (job->shapes[side].rank == 1) {
            added.axes[added.count++] = side - 2;
            job->arrays[side] = wf_expand_dims(job->arrays[side], WF_AXES(side - 2));
            TRY(wf_check(job->arrays[side]));
        }
    }
    TRY(multiply_matrices(job, product));
    *product = wf_squeeze(*product, added);
    return WF_OK;
}

wf_array wf_matmul(wf_array x, wf_array y)
{
    factors job;
    wf_status status = begin("matmul", x, y, &job);
    if (status == WF_OK)
        status = multiply(&job, &x);
    return wf_scope_return(job.scope, status == WF_OK ? array_rename_refusal(job.caller, x)
                                                      : array_error(status));
}

static wf_status move_axis_last(factors *job, int side, int axis)
{
    wf_axes order = {.count = job->shapes[side].rank};
    TRY(axis_resolve(job->caller, axis, order.count, &axis));
    for (int at = 0; at < order.count; at++)
        order.axes[at] = at == order.count - 1 ? axis : at + (at >= axis);
    job->arrays[side] = wf_permute_dims(job->arrays[side], order);
    return wf_check(job->arrays[side]);
}

static wf_status check_vectors(const factors *job)
{
    wf_shape first = wf_shape_of(job->arrays[0]);
    const wf_shape second = wf_shape_of(job->arrays[1]);
    if (first.extents[first.rank - 1] != second.extents[second.rank - 1])
        return refuse_shapes(job, "the vectors differ in length");
    if (!shape_broadcast(&first, (int)second.rank, second.extents))
        return refuse_shapes(job, "the other axes do not broadcast");
    return WF_OK;
}

wf_array wf_vecdot(wf_array x, wf_array y, int axis)
{
    factors job;
    wf_status status = begin("vecdot", x, y, &job);
    for (int side = 0; side < 2 && status == WF_OK; side++)
        status = move_axis_last(&job, side, axis);
    if (status == WF_OK)
        status = check_vectors(&job);
    return wf_scope_return(
        job.scope,
        status == WF_OK
            ? array_rename_refusal(job.caller, sum_of_products(job.dtype, wf_conj(job.arrays[0]),
                                                               job.arrays[1], -1, NULL))
            : array_error(status));
}

wf_array wf_outer(wf_array x, wf_array y)
{
    const wf_scope scope = wf_scope_begin();
    const wf_array column = wf_reshape(x, WF_SHAPE(-1, 1));
    wf_array product = wf_mul(column, wf_reshape(y, WF_SHAPE(-1)));
    if (tag_kind_of(x) != TAG_ERROR && tag_kind_of(y) != TAG_ERROR)
        product = array_rename_failure("outer", array_rename_refusal("outer", product), 0, NULL);
    return wf_scope_return(scope, product);
}
