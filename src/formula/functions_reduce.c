/* Reductions. Each takes the array and its axes first. What follows NumPy's `out` is keyword-only.
 */
#include "src/formula/invocation.h"

#include <weft/weft.h>

static wf_array convert(wf_array array, wf_dtype dtype)
{
    return dtype == WF_NO_DTYPE ? array : wf_astype(array, dtype);
}

static value call_plain(invocation *current)
{
    const wf_array x = argument_subject(current);
    const wf_axes axes = argument_axes(current, 1);
    return value_of(current->callee->reduction(x, axes, argument_truth(current, 2, false)));
}

/* Python's max(a, b) is a common slip, and deserves better than a complaint about the axis. */
static value call_extreme(invocation *current)
{
    const value *axis = &current->arguments[1];
    if (axis->kind == FORMULA_ARRAY &&
        (!value_is_integer(axis) || wf_is_weak(argument_array(current, 0))))
        invocation_fail(
            current, WF_ERROR_TYPE,
            "the second argument is an axis of the first; minimum and maximum compare two "
            "arrays or numbers");
    return call_plain(current);
}

static value call_typed(invocation *current)
{
    const wf_dtype dtype = argument_dtype(current, 2, WF_NO_DTYPE);
    const wf_array x = convert(argument_subject(current), dtype);
    const wf_axes axes = argument_axes(current, 1);
    return value_of(
        convert(current->callee->reduction(x, axes, argument_truth(current, 3, false)), dtype));
}

static value call_spread(invocation *current, wf_array (*spread)(wf_array, wf_axes, bool, double))
{
    const wf_dtype dtype = argument_dtype(current, 2, WF_NO_DTYPE);
    const wf_array x = convert(argument_subject(current), dtype);
    const wf_axes axes = argument_axes(current, 1);
    const bool keepdims = argument_truth(current, 3, false);
    return value_of(convert(spread(x, axes, keepdims, argument_real(current, 4, 0)), dtype));
}

static value call_var(invocation *current)
{
    return call_spread(current, wf_var);
}

static value call_std(invocation *current)
{
    return call_spread(current, wf_std);
}

static value call_nanvar(invocation *current)
{
    return call_spread(current, wf_nanvar);
}

static value call_nanstd(invocation *current)
{
    return call_spread(current, wf_nanstd);
}

#define PLAIN .parameters = {"x|a", "axis", "keepdims"}, 1, 2
#define TYPED .parameters = {"x|a", "axis", "dtype", "keepdims"}, 1, 3
#define SPREAD .parameters = {"x|a", "axis", "dtype", "keepdims", "correction|ddof"}, 1, 3

const function functions_reduce[] = {
    {"sum", call_typed, TYPED, .reduction = wf_sum},
    {"prod", call_typed, TYPED, .reduction = wf_prod},
    {"mean", call_typed, TYPED, .reduction = wf_mean},
    {"var", call_var, SPREAD},
    {"std", call_std, SPREAD},
    {"min|amin", call_extreme, PLAIN, .reduction = wf_min},
    {"max|amax", call_extreme, PLAIN, .reduction = wf_max},
    {"argmin", call_plain, PLAIN, .reduction = wf_argmin},
    {"argmax", call_plain, PLAIN, .reduction = wf_argmax},
    {"any", call_plain, PLAIN, .reduction = wf_any},
    {"all", call_plain, PLAIN, .reduction = wf_all},
    {"count_nonzero", call_plain, PLAIN, .reduction = wf_count_nonzero},
    {"nansum", call_typed, TYPED, .reduction = wf_nansum},
    {"nanprod", call_typed, TYPED, .reduction = wf_nanprod},
    {"nanmean", call_typed, TYPED, .reduction = wf_nanmean},
    {"nanvar", call_nanvar, SPREAD},
    {"nanstd", call_nanstd, SPREAD},
    {"nanmin", call_plain, PLAIN, .reduction = wf_nanmin},
    {"nanmax", call_plain, PLAIN, .reduction = wf_nanmax},
    {"nanargmin", call_plain, PLAIN, .reduction = wf_nanargmin},
    {"nanargmax", call_plain, PLAIN, .reduction = wf_nanargmax},
    {.names = NULL},
};
