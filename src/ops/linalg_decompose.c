/* QR, eigenvalues and singular values, and what is composed of those. */
#include "src/ops/linalg.h"

static int64_t shorter_side(wf_array a)
{
    return wf_extent(a, -1) < wf_extent(a, -2) ? wf_extent(a, -1) : wf_extent(a, -2);
}

/* An identity for each of the matrices, none of which has an element. */
static wf_array identities(wf_array a, int64_t rows, int64_t columns)
{
    wf_shape shape = wf_shape_of(a);
    shape.extents[shape.rank - 2] = rows;
    shape.extents[shape.rank - 1] = columns;
    return wf_broadcast_to(wf_eye(wf_context_of(a), wf_dtype_of(a), rows, columns, 0), shape);
}

static wf_array no_values(wf_array a)
{
    return wf_real_part(linalg_diagonal(a));
}

static bool is_empty(wf_array a)
{
    return wf_check(a) == WF_OK && shorter_side(a) == 0;
}

/* Gives the library the matrices, and not their transposes, so that signs come out as NumPy's do.
 */
static void call_in_order(linalg_routine routine, factor_vectors vectors, wf_array a,
                          wf_array *results)
{
    a = wf_matrix_transpose(a);
    linalg_call(routine, (int)vectors, &a, results);
}

static wf_status finish(const composition *call, size_t count, wf_array *results)
{
    for (size_t at = 0; call->status == WF_OK && results && at < count; at++)
        if (dtype_is_inexact(wf_dtype_of(results[at])))
            results[at] = linalg_narrow(call, results[at]);
    return compose_end_many(call, call->status, count, results);
}

static void qr(wf_array results[2], wf_array a, bool complete)
{
    const int64_t rows = wf_extent(a, -2), kept = complete ? rows : shorter_side(a);
    if (is_empty(a)) {
        results[0] = identities(a, rows, kept);
        results[1] = identities(a, kept, wf_extent(a, -1));
        return;
    }
    call_in_order(LINALG_QR, kept > shorter_side(a) ? VECTORS_SQUARE : VECTORS_THIN, a, results);
    results[0] = wf_matrix_transpose(results[0]);
    results[1] = wf_triu(
        WF_SLICE(wf_matrix_transpose(results[1]), WF_ELLIPSIS, WF_RANGE(0, kept), WF_WHOLE), 0);
}

wf_status wf_linalg_qr(wf_array results[2], wf_array a, bool complete)
{
    const composition call = COMPOSE_BEGIN("qr", a);
    if (call.status == WF_OK && results)
        qr(results, linalg_matrices(&call, a, false), complete);
    return finish(&call, 2, results);
}

static wf_array eigh(wf_array results[2], wf_array a, bool upper, factor_vectors vectors)
{
    if (is_empty(a)) {
        results[1] = a;
        return results[0] = no_values(a);
    }
    call_in_order(LINALG_EIGH, vectors, upper ? linalg_adjoint(a) : a, results);
    results[1] = wf_matrix_transpose(results[1]);
    return results[0];
}

wf_status wf_linalg_eigh(wf_array results[2], wf_array a, bool upper)
{
    const composition call = COMPOSE_BEGIN("eigh", a);
    if (call.status == WF_OK && results)
        eigh(results, linalg_matrices(&call, a, true), upper, VECTORS_THIN);
    return finish(&call, 2, results);
}

wf_array wf_linalg_eigvalsh(wf_array a, bool upper)
{
    const composition call = COMPOSE_BEGIN("eigvalsh", a);
    wf_array results[2];
    return COMPOSE_END(&call, linalg_narrow(&call, eigh(results, linalg_matrices(&call, a, true),
                                                        upper, VECTORS_NONE)));
}

/* Gives the values. There is no complex type of 16-bit floats to narrow the results to. */
static wf_array eig(wf_array results[2], wf_array a, factor_vectors vectors)
{
    if (is_empty(a)) {
        results[1] = wf_complex_from(wf_real_part(a), wf_imag_part(a));
        return results[0] = linalg_diagonal(results[1]);
    }
    call_in_order(LINALG_EIG, vectors, a, results);
    results[1] = wf_matrix_transpose(results[1]);
    return results[0];
}

wf_status wf_linalg_eig(wf_array results[2], wf_array a)
{
    const composition call = COMPOSE_BEGIN("eig", a);
    if (call.status == WF_OK && results)
        eig(results, linalg_matrices(&call, a, true), VECTORS_THIN);
    return compose_end_many(&call, call.status, 2, results);
}

wf_array wf_linalg_eigvals(wf_array a)
{
    const composition call = COMPOSE_BEGIN("eigvals", a);
    wf_array results[2];
    return COMPOSE_END(&call, eig(results, linalg_matrices(&call, a, true), VECTORS_NONE));
}

/* Gives the values. */
static wf_array svd(wf_array results[3], wf_array a, factor_vectors vectors)
{
    const int64_t rows = wf_extent(a, -2), columns = wf_extent(a, -1);
    if (is_empty(a)) {
        results[0] = identities(a, rows, vectors == VECTORS_SQUARE ? rows : 0);
        results[2] = identities(a, vectors == VECTORS_SQUARE ? columns : 0, columns);
        return results[1] = no_values(a);
    }
    call_in_order(LINALG_SVD, vectors == VECTORS_SQUARE && rows == columns ? VECTORS_THIN : vectors,
                  a, results);
    results[0] = wf_matrix_transpose(results[0]);
    results[2] = wf_matrix_transpose(results[2]);
    return results[1];
}

wf_status wf_linalg_svd(wf_array results[3], wf_array a, bool full)
{
    const composition call = COMPOSE_BEGIN("svd", a);
    if (call.status == WF_OK && results)
        svd(results, linalg_matrices(&call, a, false), full ? VECTORS_SQUARE : VECTORS_THIN);
    return finish(&call, 3, results);
}

wf_array wf_linalg_svdvals(wf_array a)
{
    const composition call = COMPOSE_BEGIN("svdvals", a);
    wf_array results[3];
    return COMPOSE_END(
        &call, linalg_narrow(&call, svd(results, linalg_matrices(&call, a, false), VECTORS_NONE)));
}

/* A number for each matrix, to go with each of its singular values. */
static wf_array for_each_value(wf_array number)
{
    return wf_rank(number) > 0 ? wf_expand_dims(number, WF_AXES(-1)) : number;
}

/* Which singular values of `a` do not count as zero. */
static wf_array are_significant(wf_array a, wf_array values, wf_array relative)
{
    if (wf_is_no_array(relative)) {
        const int64_t longer = wf_extent(a, -1) + wf_extent(a, -2) - shorter_side(a);
        relative = wf_real((double)longer * compose_float_limits(wf_dtype_of(a)).epsilon);
    }
    const wf_array largest = WF_SLICE(values, WF_ELLIPSIS, WF_RANGE(0, 1));
    return wf_greater(values, wf_mul(largest, for_each_value(relative)));
}

static wf_array count_true(wf_array truths)
{
    return wf_count_nonzero(truths, WF_AXES(-1), false);
}

/* V times the reciprocals of the singular values that are kept. */
static wf_array scaled_right_vectors(const wf_array parts[3], wf_array kept)
{
    const wf_array reciprocals =
        wf_where(kept, wf_reciprocal(wf_where(kept, parts[1], LITERAL_INT(1))), LITERAL_INT(0));
    return wf_mul(linalg_adjoint(parts[2]), wf_expand_dims(reciprocals, WF_AXES(-2)));
}

static wf_array pinv(wf_array a, wf_array relative)
{
    wf_array parts[3];
    const wf_array kept = are_significant(a, svd(parts, a, VECTORS_THIN), relative);
    return wf_matmul(scaled_right_vectors(parts, kept), linalg_adjoint(parts[0]));
}

wf_array wf_linalg_pinv(wf_array a, wf_array relative)
{
    const composition call = COMPOSE_BEGIN("pinv", a);
    return COMPOSE_END(&call,
                       linalg_narrow(&call, pinv(linalg_matrices(&call, a, false), relative)));
}

static wf_array matrix_rank(const composition *call, wf_array a, wf_array relative,
                            wf_array absolute)
{
    if (!wf_is_no_array(relative) && !wf_is_no_array(absolute))
        return compose_fail(WF_ERROR_ARGUMENT,
                            "takes a relative or an absolute tolerance, not both");
    if (wf_rank(a) < 2)
        return wf_astype(wf_any(a, WF_ALL_AXES, false), WF_I64);
    a = linalg_matrices(call, a, false);
    wf_array parts[3];
    const wf_array values = svd(parts, a, VECTORS_NONE);
    return count_true(wf_is_no_array(absolute) ? are_significant(a, values, relative)
                                               : wf_greater(values, for_each_value(absolute)));
}

wf_array wf_linalg_matrix_rank(wf_array a, wf_array relative, wf_array absolute)
{
    const composition call = COMPOSE_BEGIN_ARRAYS("matrix_rank", a);
    return COMPOSE_END(&call, matrix_rank(&call, a, relative, absolute));
}

static void lstsq(wf_array results[4], wf_array a, wf_array given, wf_array relative)
{
    const wf_array b = linalg_right_side(a, given);
    wf_array parts[3];
    results[3] = svd(parts, wf_check(b) == WF_OK ? a : b, VECTORS_THIN);
    if (!wf_is_no_array(relative) && wf_check(a) == WF_OK)
        relative = wf_where(wf_less(relative, LITERAL_INT(0)),
                            wf_real(compose_float_limits(wf_dtype_of(a)).epsilon), relative);
    const wf_array kept = are_significant(a, results[3], relative);
    const wf_array x =
        wf_matmul(scaled_right_vectors(parts, kept), wf_matmul(linalg_adjoint(parts[0]), b));
    results[0] = wf_rank(given) == 1 ? wf_squeeze(x, WF_AXES(-1)) : x;
    results[1] = wf_sum(wf_square(wf_abs(wf_sub(b, wf_matmul(a, x)))), WF_AXES(-2), false);
    if (wf_extent(a, -2) <= wf_extent(a, -1))
        results[1] = WF_SLICE(results[1], WF_ELLIPSIS, WF_RANGE(0, 0));
    results[2] = wf_astype(count_true(kept), WF_I32);
}

wf_status wf_linalg_lstsq(wf_array results[4], wf_array a, wf_array b, wf_array relative)
{
    const composition call = COMPOSE_BEGIN("lstsq", a, b);
    if (call.status == WF_OK && results)
        lstsq(results, linalg_matrices(&call, a, false), b, relative);
    return finish(&call, 4, results);
}
