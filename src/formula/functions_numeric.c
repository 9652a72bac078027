/* The functions of numeric.h, and the contractions. */
#include "src/formula/invocation.h"
#include "src/ops/compose.h"

#include <stdlib.h>

enum { MOST_SPACINGS = 5, MOST_FACTORS = 6 };

static value compare(invocation *current,
                     wf_array (*test)(wf_array, wf_array, wf_array, wf_array, bool))
{
    const wf_array x = argument_array(current, 0), y = argument_array(current, 1);
    const wf_array relative = argument_array_or(current, 2, LITERAL_REAL(1e-5));
    const wf_array absolute = argument_array_or(current, 3, LITERAL_REAL(1e-8));
    return value_of(test(x, y, relative, absolute, argument_truth(current, 4, false)));
}

static value call_isclose(invocation *current)
{
    return compare(current, wf_isclose);
}

static value call_allclose(invocation *current)
{
    return compare(current, wf_allclose);
}

static value call_nan_to_num(invocation *current)
{
    wf_array given[4];
    for (int at = 0; at < 4; at++)
        given[at] = at ? argument_array_or(current, at, WF_NO_ARRAY) : argument_array(current, 0);
    return value_of(wf_nan_to_num(given[0], given[1], given[2], given[3]));
}

static value call_round(invocation *current)
{
    const wf_array x = argument_array(current, 0);
    return value_of(wf_round_to(x, argument_axis(current, 1, 0)));
}

/* The first two arguments as rows of observations. The third says whether they are rows already. */
static wf_array gather_variables(invocation *current)
{
    wf_array sets[2];
    const size_t count = value_is_given(&current->arguments[1]) ? 2 : 1;
    const bool are_rows = argument_truth(current, 2, true);
    for (size_t at = 0; at < count; at++) {
        sets[at] = argument_array(current, (int)at);
        sets[at] = are_rows ? sets[at] : wf_transpose(sets[at]);
    }
    return count == 1 ? sets[0] : wf_vstack(count, sets);
}

static value call_cov(invocation *current)
{
    const wf_array variables = gather_variables(current);
    const double correction = argument_real(current, 4, !argument_truth(current, 3, false));
    const wf_array frequencies = argument_array_or(current, 5, WF_NO_ARRAY);
    return value_of(
        wf_cov(variables, correction, frequencies, argument_array_or(current, 6, WF_NO_ARRAY)));
}

static value call_corrcoef(invocation *current)
{
    return value_of(wf_corrcoef(gather_variables(current)));
}

/* Several axes give a tuple. */
static value call_gradient(invocation *current)
{
    const wf_array samples = argument_subject(current);
    invocation_check(current, wf_check(samples));
    wf_axes axes = argument_axes(current, MOST_SPACINGS + 1);
    for (int axis = 0; axes.count < 0 && axis < wf_rank(samples); axis++)
        axes.axes[axis] = axis;
    axes.count = axes.count < 0 ? wf_rank(samples) : axes.count;
    uint32_t mask;
    invocation_check(current, axes_resolve("gradient", &axes, wf_rank(samples), &mask));
    int spacings = 0;
    while (spacings < MOST_SPACINGS && value_is_given(&current->arguments[1 + spacings]))
        spacings++;
    if (spacings > 1 && spacings != axes.count)
        invocation_fail(current, WF_ERROR_ARGUMENT, "there are %d spacings for %d axes", spacings,
                        (int)axes.count);
    const int order = argument_axis(current, MOST_SPACINGS + 2, 1);
    if (current->failed)
        return value_of(current->failure);
    wf_array slopes[WF_MAX_RANK];
    for (int at = 0; at < axes.count; at++) {
        const wf_array spacing =
            argument_array_or(current, spacings > 1 ? 1 + at : 1, LITERAL_INT(1));
        slopes[at] = wf_gradient(samples, spacing, (int)axes.axes[at], order);
    }
    return axes.count == 1 ? value_of(slopes[0])
                           : invocation_tuple(current, WF_OK, (size_t)axes.count, slopes);
}

static value call_einsum(invocation *current)
{
    const value *subscripts = &current->arguments[0];
    if (subscripts->kind != FORMULA_STRING)
        return value_of(
            compose_fail(WF_ERROR_TYPE, "the subscripts must be a string, such as 'ij,jk->ik'"));
    wf_array operands[MOST_FACTORS];
    const size_t count = argument_arrays(current, 1, MOST_FACTORS, operands);
    char *terminated = strndup(subscripts->string.start, subscripts->string.length);
    if (!terminated)
        return value_of(array_error(error_out_of_memory()));
    const wf_array result = wf_einsum(terminated, count, operands);
    free(terminated);
    return value_of(result);
}

/* The axes are a count, of the first's last and the second's first, or a pair of lists. */
static value call_tensordot(invocation *current)
{
    const wf_array x = argument_subject(current), y = argument_array(current, 1);
    const value *given = &current->arguments[2];
    wf_axes axes[2] = {{0}};
    if (value_is_sequence(given) && given->count == 2) {
        for (int side = 0; side < 2; side++) {
            const wf_shape listed = argument_item_shape(current, 2, &given->items[side]);
            axes[side] = wf_axes_make((size_t)listed.rank, listed.extents);
        }
    } else {
        const int64_t count = argument_integer(current, 2, 2);
        if (count < 0 || count > WF_MAX_RANK)
            return value_of(
                compose_fail(WF_ERROR_ARGUMENT, "cannot sum over %lld axes", (long long)count));
        for (int64_t at = 0; at < count; at++) {
            axes[0].axes[axes[0].count++] = at - count;
            axes[1].axes[axes[1].count++] = at;
        }
    }
    return value_of(wf_tensordot(x, y, axes[0], axes[1]));
}

static value call_trace(invocation *current)
{
    const wf_dtype dtype = argument_dtype(current, 4, WF_NO_DTYPE);
    const wf_array x = argument_subject(current);
    const int64_t offset = argument_integer(current, 1, 0);
    const int first = argument_axis(current, 2, 0), second = argument_axis(current, 3, 1);
    return value_of(dtype == WF_NO_DTYPE
                        ? wf_trace(x, offset, first, second)
                        : wf_astype(wf_trace(wf_astype(x, dtype), offset, first, second), dtype));
}

static value call_cross(invocation *current)
{
    const wf_array x = argument_subject(current), y = argument_array(current, 1);
    return value_of(wf_cross(x, y, argument_axis(current, 2, -1)));
}

#define CLOSENESS .parameters = {"a", "b", "rtol", "atol", "equal_nan"}, 2, 5

const function functions_numeric[] = {
    {"isclose", call_isclose, CLOSENESS},
    {"allclose", call_allclose, CLOSENESS},
    {"nan_to_num", call_nan_to_num, .parameters = {"x", "nan", "posinf", "neginf"}, 1, 1},
    {"fmin", .binary = wf_fmin, .parameters = {"x1", "x2"}, 2, 2},
    {"fmax", .binary = wf_fmax, .parameters = {"x1", "x2"}, 2, 2},
    /* It hides the operation table's row, and is that operation if it has one argument. */
    {"round", call_round, .parameters = {"x|a", "decimals"}, 1, 2, .is_operation = true,
     .operation = OP_ROUND},
    {"cov", call_cov, .parameters = {"m", "y", "rowvar", "bias", "ddof", "fweights", "aweights"}, 1,
     7},
    {"corrcoef", call_corrcoef, .parameters = {"x", "y", "rowvar"}, 1, 3},
    {"gradient", call_gradient,
     .parameters = {"f", "dx1", "dx2", "dx3", "dx4", "dx5", "axis", "edge_order"}, 1,
     1 + MOST_SPACINGS, .storage = WF_MAX_RANK},
    {"einsum", call_einsum,
     .parameters = {"subscripts", "x1", "x2", "x3", "x4", "x5", "x6", "optimize"}, 2,
     1 + MOST_FACTORS},
    {"tensordot|linalg.tensordot", call_tensordot, .parameters = {"x1|a", "x2|b", "axes"}, 2, 3},
    {"trace", call_trace, .parameters = {"x|a", "offset", "axis1", "axis2", "dtype"}, 1, 5},
    {"cross|linalg.cross", call_cross, .parameters = {"x1|a", "x2|b", "axis"}, 2, 2},
    {.names = NULL},
};
