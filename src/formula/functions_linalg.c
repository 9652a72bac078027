/* NumPy's linalg. Its cross and tensordot are rows of functions_numeric.c. */
#include "src/formula/invocation.h"
#include "src/ops/compose.h"

#include <math.h>

static value call_solve(invocation *current)
{
    const wf_array a = argument_array(current, 0);
    return value_of(wf_linalg_solve(a, argument_array(current, 1)));
}

static value call_matrix_power(invocation *current)
{
    const wf_array a = argument_array(current, 0);
    return value_of(wf_linalg_matrix_power(a, argument_integer(current, 1, 1)));
}

static value call_slogdet(invocation *current)
{
    wf_array results[2];
    return invocation_tuple(current, wf_linalg_slogdet(results, argument_array(current, 0)), 2,
                            results);
}

static value call_cholesky(invocation *current)
{
    const wf_array a = argument_array(current, 0);
    return value_of(wf_linalg_cholesky(a, argument_truth(current, 1, false)));
}

static value call_eigh(invocation *current)
{
    wf_array results[2];
    const bool upper = argument_choice(current, 1, "L|U", 0);
    return invocation_tuple(current, wf_linalg_eigh(results, argument_array(current, 0), upper), 2,
                            results);
}

static value call_eig(invocation *current)
{
    wf_array results[2];
    return invocation_tuple(current, wf_linalg_eig(results, argument_array(current, 0)), 2,
                            results);
}

static value call_eigvalsh(invocation *current)
{
    const bool upper = argument_choice(current, 1, "L|U", 0);
    return value_of(wf_linalg_eigvalsh(argument_array(current, 0), upper));
}

static value call_qr(invocation *current)
{
    enum { REDUCED, COMPLETE, ONLY_R };
    wf_array results[2];
    const int mode = argument_choice(current, 1, "reduced|complete|r", 0);
    const wf_status status = wf_linalg_qr(results, argument_array(current, 0), mode == COMPLETE);
    return mode == ONLY_R ? value_of(results[1]) : invocation_tuple(current, status, 2, results);
}

static value call_svd(invocation *current)
{
    wf_array results[3];
    const wf_array a = argument_array(current, 0);
    const bool full = argument_truth(current, 1, true);
    return argument_truth(current, 2, true)
               ? invocation_tuple(current, wf_linalg_svd(results, a, full), 3, results)
               : value_of(wf_linalg_svdvals(a));
}

static value call_pinv(invocation *current)
{
    const wf_array a = argument_array(current, 0);
    return value_of(wf_linalg_pinv(a, argument_array_or(current, 1, WF_NO_ARRAY)));
}

static value call_matrix_rank(invocation *current)
{
    const wf_array a = argument_subject(current);
    const wf_array absolute = argument_array_or(current, 1, WF_NO_ARRAY);
    return value_of(wf_linalg_matrix_rank(a, argument_array_or(current, 2, WF_NO_ARRAY), absolute));
}

static value call_lstsq(invocation *current)
{
    wf_array results[4];
    const wf_array a = argument_array(current, 0), b = argument_array(current, 1);
    const wf_array relative = argument_array_or(current, 2, WF_NO_ARRAY);
    return invocation_tuple(current, wf_linalg_lstsq(results, a, b, relative), 4, results);
}

static value call_vector_norm(invocation *current)
{
    const wf_array x = argument_subject(current);
    const wf_axes axes = argument_axes(current, 1);
    const bool keepdims = argument_truth(current, 2, false);
    return value_of(wf_linalg_vector_norm(x, axes, keepdims, argument_real(current, 3, 2)));
}

static wf_matrix_norm argument_matrix_norm(invocation *current, int parameter)
{
    static const double orders[] = {
        [WF_NORM_LARGEST_COLUMN] = 1,     [WF_NORM_LEAST_COLUMN] = -1,
        [WF_NORM_LARGEST_SINGULAR] = 2,   [WF_NORM_LEAST_SINGULAR] = -2,
        [WF_NORM_LARGEST_ROW] = INFINITY, [WF_NORM_LEAST_ROW] = -INFINITY};
    if (current->arguments[parameter].kind != FORMULA_ARRAY)
        return (wf_matrix_norm)argument_choice(current, parameter, "fro|nuc", 0);
    const double order = argument_real(current, parameter, 0);
    for (int kind = WF_NORM_LARGEST_COLUMN; kind <= WF_NORM_LEAST_ROW; kind++)
        if (order == orders[kind])
            return (wf_matrix_norm)kind;
    invocation_fail(current, WF_ERROR_ARGUMENT,
                    "for a matrix, ord must be 'fro', 'nuc', or 1, 2 or inf with either sign");
    return WF_NORM_FROBENIUS;
}

static value call_matrix_norm(invocation *current)
{
    const wf_array a = argument_array(current, 0);
    const bool keepdims = argument_truth(current, 1, false);
    return value_of(wf_linalg_matrix_norm(a, keepdims, argument_matrix_norm(current, 2)));
}

/* One axis makes it a vector's norm, and two a matrix's. */
static value call_norm(invocation *current)
{
    const wf_array x = argument_subject(current);
    wf_axes axes = argument_axes(current, 2);
    const bool keepdims = argument_truth(current, 3, false);
    if (wf_check(x) != WF_OK || (axes.count < 0 && !value_is_given(&current->arguments[1])))
        return value_of(wf_linalg_norm(x, axes, keepdims));
    if (axes.count < 0)
        axes = (wf_axes){wf_rank(x), {0, 1}};
    if (axes.count == 1)
        return value_of(wf_linalg_vector_norm(x, axes, keepdims, argument_real(current, 1, 2)));
    if (axes.count != 2)
        return value_of(
            compose_fail(WF_ERROR_ARGUMENT, "needs 1 or 2 axes, not %d", (int)axes.count));
    uint32_t mask;
    int rows = 0, columns = 0;
    invocation_check(current, axes_resolve("norm", &axes, wf_rank(x), &mask));
    invocation_check(current, axis_resolve("norm", axes.axes[0], wf_rank(x), &rows));
    invocation_check(current, axis_resolve("norm", axes.axes[1], wf_rank(x), &columns));
    if (current->failed)
        return value_of(current->failure);
    const wf_array norms = wf_linalg_matrix_norm(compose_move_last(x, rows, columns), false,
                                                 argument_matrix_norm(current, 1));
    return value_of(keepdims ? wf_expand_dims(norms, axes) : norms);
}

static value call_diagonal(invocation *current)
{
    const wf_array a = argument_array(current, 0);
    return value_of(wf_diagonal(a, argument_integer(current, 1, 0), -2, -1));
}

static value call_trace(invocation *current)
{
    const wf_dtype dtype = argument_dtype(current, 2, WF_NO_DTYPE);
    const wf_array a = argument_array(current, 0);
    const int64_t offset = argument_integer(current, 1, 0);
    return value_of(dtype == WF_NO_DTYPE
                        ? wf_trace(a, offset, -2, -1)
                        : wf_astype(wf_trace(wf_astype(a, dtype), offset, -2, -1), dtype));
}

static wf_array outer_of_vectors(wf_array x, wf_array y)
{
    const int ranks[] = {wf_rank(x), wf_rank(y)};
    return ranks[0] < 0 || ranks[1] < 0 || (ranks[0] == 1 && ranks[1] == 1)
               ? wf_outer(x, y)
               : compose_fail(WF_ERROR_SHAPE, "needs two vectors; outer flattens its operands");
}

#define MATRICES .parameters = {"x|a"}, 1, 1
#define TRIANGLE .parameters = {"x|a", "UPLO"}, 1, 2

const function functions_linalg[] = {
    {"linalg.solve", call_solve, .parameters = {"x1|a", "x2|b"}, 2, 2},
    {"linalg.inv", .unary = wf_linalg_inv, MATRICES},
    {"linalg.matrix_power", call_matrix_power, .parameters = {"x|a", "n"}, 2, 2},
    {"linalg.det", .unary = wf_linalg_det, MATRICES},
    {"linalg.slogdet", call_slogdet, MATRICES, .storage = 2, .fields = "sign|logabsdet"},
    {"linalg.cholesky", call_cholesky, .parameters = {"x|a", "upper"}, 1, 1},
    {"linalg.eigh", call_eigh, TRIANGLE, .storage = 2, .fields = "eigenvalues|eigenvectors"},
    {"linalg.eig", call_eig, MATRICES, .storage = 2, .fields = "eigenvalues|eigenvectors"},
    {"linalg.eigvals", .unary = wf_linalg_eigvals, MATRICES},
    {"linalg.eigvalsh", call_eigvalsh, TRIANGLE},
    {"linalg.qr", call_qr, .parameters = {"x|a", "mode"}, 1, 2, .storage = 2, .fields = "Q|R"},
    {"linalg.svd", call_svd, .parameters = {"x|a", "full_matrices", "compute_uv"}, 1, 3,
     .storage = 3, .fields = "U|S|Vh"},
    {"linalg.svdvals", .unary = wf_linalg_svdvals, MATRICES},
    {"linalg.pinv", call_pinv, .parameters = {"x|a", "rtol|rcond"}, 1, 2},
    {"linalg.matrix_rank", call_matrix_rank, .parameters = {"x|A", "tol", "rtol"}, 1, 2},
    {"linalg.lstsq", call_lstsq, .parameters = {"a", "b", "rcond"}, 2, 3, .storage = 4},
    {"linalg.vector_norm", call_vector_norm, .parameters = {"x", "axis", "keepdims", "ord"}, 1, 1},
    {"linalg.matrix_norm", call_matrix_norm, .parameters = {"x", "keepdims", "ord"}, 1, 1},
    {"linalg.norm", call_norm, .parameters = {"x", "ord", "axis", "keepdims"}, 1, 4},
    {"linalg.diagonal", call_diagonal, .parameters = {"x", "offset"}, 1, 1},
    {"linalg.trace", call_trace, .parameters = {"x", "offset", "dtype"}, 1, 1},
    {"linalg.outer", .binary = outer_of_vectors, .parameters = {"x1", "x2"}, 2, 2},
    {.names = NULL},
};
