/* Norms of vectors and matrices. */
#include "src/ops/linalg.h"

#include <math.h>

/* The largest of no magnitudes is 0, which is also their sum. */
static wf_array extreme(wf_array magnitudes, wf_axes axes, bool keepdims, bool largest)
{
    return (!largest                   ? wf_min
            : wf_size(magnitudes) == 0 ? wf_sum
                                       : wf_max)(magnitudes, axes, keepdims);
}

static wf_array vector_norm(wf_array x, wf_axes axes, bool keepdims, double order)
{
    if (order == 2) {
        wf_array squares = wf_square(wf_real_part(x));
        if (dtype_is_complex(wf_dtype_of(x)))
            squares = wf_add(squares, wf_square(wf_imag_part(x)));
        return wf_sqrt(wf_sum(squares, axes, keepdims));
    }
    x = wf_abs(x);
    if (isinf(order))
        return extreme(x, axes, keepdims, order > 0);
    if (order == 0)
        return wf_astype(wf_count_nonzero(x, axes, keepdims), wf_dtype_of(x));
    if (order == 1)
        return wf_sum(x, axes, keepdims);
    return wf_pow(wf_sum(wf_pow(x, wf_real(order)), axes, keepdims), wf_real(1 / order));
}

static wf_array named_norm(const char *caller, wf_array x, wf_axes axes, bool keepdims,
                           double order)
{
    const composition call = COMPOSE_BEGIN_ARRAYS(caller, x);
    const wf_dtype working = dtype_working(compose_inexact_type(&call));
    return COMPOSE_END(
        &call, linalg_narrow(&call, vector_norm(wf_astype(x, working), axes, keepdims, order)));
}

wf_array wf_linalg_vector_norm(wf_array x, wf_axes axes, bool keepdims, double order)
{
    return named_norm("vector_norm", x, axes, keepdims, order);
}

wf_array wf_linalg_norm(wf_array x, wf_axes axes, bool keepdims)
{
    return named_norm("norm", x, axes, keepdims, 2);
}

static wf_array matrix_norm(wf_array a, wf_matrix_norm kind)
{
    const wf_axes last = WF_AXES(-1);
    switch (kind) {
    case WF_NORM_FROBENIUS:
        return vector_norm(a, WF_AXES(-2, -1), false, 2);
    case WF_NORM_NUCLEAR:
        return wf_sum(wf_linalg_svdvals(a), last, false);
    case WF_NORM_LARGEST_SINGULAR:
    case WF_NORM_LEAST_SINGULAR:
        return extreme(wf_linalg_svdvals(a), last, false, kind == WF_NORM_LARGEST_SINGULAR);
    case WF_NORM_LARGEST_COLUMN:
    case WF_NORM_LEAST_COLUMN:
        return extreme(wf_sum(wf_abs(a), WF_AXES(-2), false), last, false,
                       kind == WF_NORM_LARGEST_COLUMN);
    case WF_NORM_LARGEST_ROW:
    case WF_NORM_LEAST_ROW:
        return extreme(wf_sum(wf_abs(a), last, false), last, false, kind == WF_NORM_LARGEST_ROW);
    }
    return compose_fail(WF_ERROR_ARGUMENT, "%d is not a kind of norm", (int)kind);
}

wf_array wf_linalg_matrix_norm(wf_array a, bool keepdims, wf_matrix_norm kind)
{
    const composition call = COMPOSE_BEGIN("matrix_norm", a);
    const wf_axes kept = keepdims ? WF_AXES(-2, -1) : WF_AXES();
    return COMPOSE_END(
        &call,
        wf_expand_dims(linalg_narrow(&call, matrix_norm(linalg_matrices(&call, a, false), kind)),
                       kept));
}
