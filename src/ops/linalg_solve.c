/* Solves, inverses, determinants and Cholesky factors: in generated kernels, or by a library. */
#include "src/ops/create.h"
#include "src/ops/linalg.h"
#include "src/ops/promote.h"

#include <math.h>

/* Up to the first side a kernel is always generated. Up to LINALG_LARGEST_SMALL one takes long to
 * compile, which only a batch repays. */
enum { ALWAYS_SMALL = 4, LEAST_SMALL_BATCH = 256 };

wf_array linalg_matrices(const composition *call, wf_array a, bool square)
{
    const wf_shape shape = wf_shape_of(a);
    if (shape.rank < 2 ||
        (square && shape.extents[shape.rank - 1] != shape.extents[shape.rank - 2]))
        return compose_fail(WF_ERROR_SHAPE, "needs %smatrices in the last two axes, not shape %s",
                            square ? "square " : "", SHAPE_TEXT(shape.rank, shape.extents));
    return wf_astype(a, dtype_working(compose_inexact_type(call)));
}

wf_array linalg_narrow(const composition *call, wf_array result)
{
    return dtype_is_half(call->dtype) ? wf_astype(result, call->dtype) : result;
}

static wf_shape batch_of(wf_array matrices)
{
    wf_shape shape = wf_shape_of(matrices);
    shape.rank -= 2;
    return shape;
}

wf_array linalg_right_side(wf_array a, wf_array b)
{
    if (wf_check(a) != WF_OK)
        return a;
    const wf_shape left = wf_shape_of(a), right = wf_shape_of(b);
    wf_shape batch = batch_of(a);
    const char *fault = NULL;
    if (right.rank == 0 || right.extents[right.rank > 1 ? right.rank - 2 : 0] != wf_extent(a, -2))
        fault = "b needs a row for each of a's; a batch of vectors is b[..., None]";
    else if (right.rank > 2 && !shape_broadcast(&batch, (int)right.rank - 2, right.extents))
        fault = "the batches do not broadcast";
    if (fault)
        return compose_fail(WF_ERROR_SHAPE, "shapes %s and %s do not fit: %s",
                            SHAPE_TEXT(left.rank, left.extents),
                            SHAPE_TEXT(right.rank, right.extents), fault);
    return wf_astype(right.rank == 1 ? wf_expand_dims(b, WF_AXES(1)) : b, wf_dtype_of(a));
}

static int64_t count_matrices(wf_array matrices)
{
    const wf_shape batch = batch_of(matrices);
    return extents_product(batch.extents, 0, batch.rank);
}

static bool is_small(wf_array a)
{
    const int64_t side = wf_extent(a, -1);
    /* A complex matrix takes about as many operations as a real one of twice its side. */
    const int64_t effort = dtype_is_complex(wf_dtype_of(a)) ? 2 * side : side;
    return effort <= ALWAYS_SMALL ||
           (effort <= LINALG_LARGEST_SMALL && count_matrices(a) >= LEAST_SMALL_BATCH) ||
           (side <= LINALG_LARGEST_SMALL && !linalg_has_library(wf_context_of(a), wf_dtype_of(a)));
}

/* NaN for each matrix that failed. As a product, it makes the gradient NaN too. */
static wf_array spoil(wf_array matrices, wf_array failed)
{
    if (wf_check(matrices) != WF_OK)
        return matrices;
    const wf_array one =
        wf_ones(wf_context_of(matrices), dtype_real_of(wf_dtype_of(matrices)), WF_SHAPE());
    return wf_mul(matrices,
                  wf_expand_dims(wf_where(failed, LITERAL_REAL(NAN), one), WF_AXES(-2, -1)));
}

/* `array` has `inner` axes after its batch. One that is a single item only gains axes. */
static wf_array over_batch(wf_array array, int inner, wf_shape batch, bool may_share)
{
    if (wf_check(array) != WF_OK)
        return array;
    const wf_shape own = wf_shape_of(array);
    const bool is_shared = may_share && extents_product(own.extents, 0, own.rank - inner) == 1;
    for (int axis = 0; is_shared && axis < batch.rank; axis++)
        batch.extents[axis] = 1;
    for (int back = inner; back > 0; back--)
        batch.extents[batch.rank++] = own.extents[own.rank - back];
    return shape_equal(&batch, &own) ? array : wf_broadcast_to(array, batch);
}

/* The library factors the transpose of `a`, so it solves with the transpose of that. */
static wf_array solve_by_library(wf_array a, wf_array b, wf_shape batch)
{
    wf_array factors[2], x;
    linalg_call(LINALG_LU, 0, &a, factors);
    const wf_array operands[] = {over_batch(factors[0], 2, batch, true),
                                 over_batch(factors[1], 1, batch, true),
                                 over_batch(wf_matrix_transpose(b), 2, batch, false)};
    linalg_call(LINALG_SOLVE, true, operands, &x);
    const wf_array is_zero = wf_equal(linalg_diagonal(factors[0]), LITERAL_INT(0));
    return spoil(wf_matrix_transpose(x), wf_any(is_zero, WF_AXES(-1), false));
}

/* `b` is from linalg_right_side, so it is the error if `a` is one. */
static wf_array solve(wf_array a, wf_array b)
{
    if (wf_check(b) != WF_OK)
        return b;
    wf_shape batch = batch_of(a);
    const wf_shape other = batch_of(b);
    (void)shape_broadcast(&batch, (int)other.rank, other.extents);
    if (wf_size(a) == 0 || wf_size(b) == 0)
        return over_batch(b, 2, batch, false);
    return is_small(a) ? linalg_small_solve(a, b) : solve_by_library(a, b, batch);
}

static wf_array solve_checked(const composition *call, wf_array a, wf_array b)
{
    a = linalg_matrices(call, a, true);
    const wf_array x = linalg_narrow(call, solve(a, linalg_right_side(a, b)));
    return wf_rank(b) == 1 ? wf_squeeze(x, WF_AXES(-1)) : x;
}

wf_array wf_linalg_solve(wf_array a, wf_array b)
{
    const composition call = COMPOSE_BEGIN("solve", a, b);
    return COMPOSE_END(&call, solve_checked(&call, a, b));
}

static wf_array identity_like(wf_array a)
{
    if (wf_check(a) != WF_OK)
        return a;
    return wf_eye(wf_context_of(a), wf_dtype_of(a), wf_extent(a, -1), wf_extent(a, -1), 0);
}

static wf_array invert(const composition *call, wf_array a)
{
    a = linalg_matrices(call, a, true);
    return linalg_narrow(call, solve(a, identity_like(a)));
}

wf_array wf_linalg_inv(wf_array a)
{
    const composition call = COMPOSE_BEGIN("inv", a);
    return COMPOSE_END(&call, invert(&call, a));
}

static wf_array matrix_power(const composition *call, wf_array a, int64_t exponent)
{
    const wf_array checked = linalg_matrices(call, a, true);
    if (wf_check(checked) != WF_OK)
        return checked;
    if (exponent == 0)
        return wf_broadcast_to(identity_like(a), wf_shape_of(a));
    wf_array square = exponent < 0 ? invert(call, a) : array_temporary(a), power = WF_NO_ARRAY;
    for (uint64_t bits = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent; bits;
         bits >>= 1) {
        if (bits & 1)
            power = wf_is_no_array(power) ? square : wf_matmul(power, square);
        if (bits > 1)
            square = wf_matmul(square, square);
    }
    return power;
}

wf_array wf_linalg_matrix_power(wf_array a, int64_t exponent)
{
    const composition call = COMPOSE_BEGIN("matrix_power", a);
    return COMPOSE_END(&call, matrix_power(&call, a, exponent));
}

/* Numbers whose product is the determinant: an array for each, or one with them in its last axis.
 */
typedef struct pivots {
    int count; /* 0 for the second form */
    wf_array items[LINALG_LARGEST_SMALL];
} pivots;

static pivots find_pivots(const composition *call, wf_array a)
{
    a = linalg_matrices(call, a, true);
    if (wf_check(a) != WF_OK || wf_size(a) == 0)
        return (pivots){.items = {linalg_diagonal(a)}};
    const int64_t side = wf_extent(a, -1);
    if (is_small(a)) {
        pivots found = {.count = (int)side};
        linalg_small_pivots(a, found.items);
        return found;
    }
    wf_array factors[2];
    linalg_call(LINALG_DETERMINANT, 0, &a, factors);
    /* The library counts rows from 1. Each that it swapped changes the sign. */
    const wf_array rows = wf_add(create_positions(call->context, WF_SHAPE(side)), LITERAL_INT(1));
    const wf_array diagonal = linalg_diagonal(factors[0]);
    return (pivots){
        .items = {wf_where(wf_equal(factors[1], rows), diagonal, wf_negative(diagonal))}};
}

static wf_array combine(const pivots *found, wf_array (*each)(wf_array), bool multiplies)
{
    wf_array total = each(found->items[0]);
    for (int at = 1; at < found->count; at++)
        total = (multiplies ? wf_mul : wf_add)(total, each(found->items[at]));
    return found->count > 0 ? total : (multiplies ? wf_prod : wf_sum)(total, WF_AXES(-1), false);
}

static wf_array log_magnitude(wf_array x)
{
    return wf_log(wf_abs(x));
}

static wf_array widened(wf_array x)
{
    return wf_astype(x, dtype_is_complex(wf_dtype_of(x)) ? WF_C128 : WF_F64);
}

/* A long product may overflow on the way to a result that does not, so that is a sum of logarithms.
 */
static wf_array determinant(const composition *call, wf_array a)
{
    const pivots found = find_pivots(call, a);
    const wf_dtype dtype = wf_dtype_of(found.items[0]);
    if (found.count > 0 && dtype_real_of(dtype) == WF_F32 &&
        promote_default_float(call->context) == WF_F64)
        return wf_astype(combine(&found, widened, true), dtype);
    if (found.count > 0)
        return combine(&found, array_temporary, true);
    return wf_mul(combine(&found, wf_sign, true), wf_exp(combine(&found, log_magnitude, false)));
}

wf_array wf_linalg_det(wf_array a)
{
    const composition call = COMPOSE_BEGIN("det", a);
    return COMPOSE_END(&call, linalg_narrow(&call, wf_add(determinant(&call, a), LITERAL_INT(0))));
}

wf_status wf_linalg_slogdet(wf_array results[2], wf_array a)
{
    const composition call = COMPOSE_BEGIN("slogdet", a);
    if (call.status == WF_OK && results) {
        const pivots found = find_pivots(&call, a);
        /* Adding 0 leaves no negative zero. */
        results[0] = linalg_narrow(&call, wf_add(combine(&found, wf_sign, true), LITERAL_INT(0)));
        results[1] = linalg_narrow(&call, combine(&found, log_magnitude, false));
    }
    return compose_end_many(&call, call.status, 2, results);
}

/* The library's upper triangle is the lower one here. */
static wf_array cholesky(wf_array a)
{
    if (wf_check(a) != WF_OK || wf_size(a) == 0)
        return a;
    if (is_small(a))
        return linalg_small_cholesky(a);
    wf_array results[2];
    linalg_call(LINALG_CHOLESKY, 0, &a, results);
    /* Not every library reports a NaN as a failure. */
    const wf_array last = WF_SLICE(results[0], WF_ELLIPSIS, WF_AT(-1), WF_AT(-1));
    return spoil(wf_tril(results[0], 0), wf_logical_or(results[1], wf_isnan(last)));
}

wf_array wf_linalg_cholesky(wf_array a, bool upper)
{
    const composition call = COMPOSE_BEGIN("cholesky", a);
    wf_array (*const turn)(wf_array) = upper ? wf_matrix_transpose : array_temporary;
    return COMPOSE_END(&call,
                       linalg_narrow(&call, turn(cholesky(turn(linalg_matrices(&call, a, true))))));
}
