/* Elimination and Cholesky's method, written out with one array for each element of the matrix.
 * All of it is element-wise over the batch, so it fuses, and its gradient needs no rule. */
#include "src/ops/linalg.h"

#include <math.h>

enum { MOST = LINALG_LARGEST_SMALL };

/* A row holds the matrix's elements, and then that row of the right-hand side if there is one. */
typedef struct tableau {
    int side, width;
    wf_array rows[MOST][MOST + 1];
    wf_array is_odd; /* the number of swaps */
} tableau;

static wf_array element(wf_array matrices, int row, int column)
{
    return WF_SLICE(matrices, WF_ELLIPSIS, WF_AT(row), WF_AT(column));
}

/* The measure by which LAPACK too chooses a pivot. */
static wf_array magnitude(wf_array x)
{
    return dtype_is_complex(wf_dtype_of(x))
               ? wf_add(wf_abs(wf_real_part(x)), wf_abs(wf_imag_part(x)))
               : wf_abs(x);
}

static wf_array unless_zero(wf_array x, double otherwise)
{
    return wf_where(wf_equal(x, LITERAL_INT(0)), LITERAL_REAL(otherwise), x);
}

/* Swaps each later row with this one if it has the larger element in this column. */
static void raise_pivot(tableau *work, int step)
{
    wf_array *top = work->rows[step];
    for (int row = step + 1; row < work->side; row++) {
        wf_array *other = work->rows[row];
        const wf_array swaps = wf_greater(magnitude(other[step]), magnitude(top[step]));
        for (int column = step; column < work->width; column++) {
            const wf_array raised = wf_where(swaps, other[column], top[column]);
            other[column] = wf_where(swaps, top[column], other[column]);
            top[column] = raised;
        }
        work->is_odd = wf_is_no_array(work->is_odd) ? swaps : wf_logical_xor(work->is_odd, swaps);
    }
}

/* A pivot of zero makes all later rows NaN, unless `skips_zero`. */
static void eliminate(tableau *work, bool skips_zero)
{
    for (int step = 0; step + 1 < work->side; step++) {
        raise_pivot(work, step);
        const wf_array *top = work->rows[step];
        const wf_array pivot = skips_zero ? unless_zero(top[step], 1) : top[step];
        for (int row = step + 1; row < work->side; row++) {
            wf_array *other = work->rows[row];
            const wf_array factor = wf_div(other[step], pivot);
            for (int column = step + 1; column < work->width; column++)
                other[column] = wf_sub(other[column], wf_mul(factor, top[column]));
        }
    }
}

void linalg_small_pivots(wf_array a, wf_array *pivots)
{
    const int side = (int)wf_extent(a, -1);
    tableau work = {.side = side, .width = side};
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            work.rows[row][column] = element(a, row, column);
    eliminate(&work, true);
    for (int row = 0; row < side; row++)
        pivots[row] = work.rows[row][row];
    if (side > 1)
        pivots[0] = wf_where(work.is_odd, wf_negative(pivots[0]), pivots[0]);
}

/* Each element of `a` keeps a last axis of 1, and so broadcasts along a row of `b`. */
wf_array linalg_small_solve(wf_array a, wf_array b)
{
    const int side = (int)wf_extent(a, -1);
    tableau work = {.side = side, .width = side + 1};
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++)
            work.rows[row][column] =
                WF_SLICE(a, WF_ELLIPSIS, WF_AT(row), WF_RANGE(column, column + 1));
        work.rows[row][side] = WF_SLICE(b, WF_ELLIPSIS, WF_AT(row), WF_WHOLE);
    }
    eliminate(&work, false);
    /* Every unknown depends on the last, so a NaN there reaches them all. */
    work.rows[side - 1][side - 1] = unless_zero(work.rows[side - 1][side - 1], NAN);
    wf_array unknowns[MOST];
    for (int row = side - 1; row >= 0; row--) {
        wf_array rest = work.rows[row][side];
        for (int column = side - 1; column > row; column--)
            rest = wf_sub(rest, wf_mul(work.rows[row][column], unknowns[column]));
        unknowns[row] = wf_div(rest, work.rows[row][row]);
    }
    return wf_stack(-2, (size_t)side, unknowns);
}

wf_array linalg_small_cholesky(wf_array a)
{
    const int side = (int)wf_extent(a, -1);
    wf_array factor[MOST][MOST], rows[MOST], validity = WF_NO_ARRAY;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column <= row; column++) {
            wf_array rest = element(a, row, column);
            for (int step = 0; step < column; step++)
                rest = wf_sub(rest, wf_mul(factor[row][step], wf_conj(factor[column][step])));
            if (column < row) {
                factor[row][column] = wf_div(rest, factor[column][column]);
                continue;
            }
            rest = wf_real_part(rest);
            factor[row][row] = wf_sqrt(rest);
            /* After a pivot that is not positive, the later ones are NaN or negative. */
            validity = wf_greater(rest, LITERAL_INT(0));
        }
    }
    const wf_array one = wf_ones(wf_context_of(a), dtype_real_of(wf_dtype_of(a)), WF_SHAPE());
    const wf_array scale = wf_where(validity, one, LITERAL_REAL(NAN));
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++)
            factor[row][column] =
                wf_mul(column <= row ? factor[row][column] : LITERAL_INT(0), scale);
        rows[row] = wf_stack(-1, (size_t)side, factor[row]);
    }
    return wf_astype(wf_stack(-2, (size_t)side, rows), wf_dtype_of(a));
}
