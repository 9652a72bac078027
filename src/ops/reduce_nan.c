/* Reductions that skip NaN: each puts a harmless value in its place. */
#include "codegen/dtype.h"
#include "src/graph/array.h"
#include "src/ops/composite.h"

#include <math.h>
#include <weft/weft.h>

typedef wf_array reducer(wf_array, wf_axes, bool);

static wf_array literal(double value)
{
    return array_literal(wf_real(value));
}

static wf_array named(const char *caller, wf_array array, wf_array result)
{
    return array_rename_failure(caller, result, 1, &array);
}

static wf_array reduce_replacing(reducer *reduce, double harmless, wf_array array, wf_axes axes,
                                 bool keepdims)
{
    if (!dtype_is_inexact(wf_dtype_of(array)))
        return reduce(array, axes, keepdims);
    const wf_scope scope = wf_scope_begin();
    const wf_array numbers = wf_where(wf_isnan(array), literal(harmless), array);
    return wf_scope_return(scope, reduce(numbers, axes, keepdims));
}

wf_array wf_nansum(wf_array array, wf_axes axes, bool keepdims)
{
    return named("nansum", array, reduce_replacing(wf_sum, 0, array, axes, keepdims));
}

wf_array wf_nanprod(wf_array array, wf_axes axes, bool keepdims)
{
    return named("nanprod", array, reduce_replacing(wf_prod, 1, array, axes, keepdims));
}

static wf_array find_extreme(reducer *reduce, double harmless, wf_array if_none, wf_array array,
                             wf_axes axes, bool keepdims)
{
    const wf_scope scope = wf_scope_begin();
    wf_array found = reduce_replacing(reduce, harmless, array, axes, keepdims);
    if (wf_check(found) == WF_OK && dtype_is_inexact(wf_dtype_of(array)))
        found = wf_where(wf_all(wf_isnan(array), axes, keepdims), array_literal(if_none), found);
    return wf_scope_return(scope, found);
}

/* For a result that still has the reduced axes. */
static wf_array finish_composite(wf_scope scope, wf_array result, composite function, wf_axes axes,
                                 bool keepdims, wf_dtype dtype)
{
    function.skips_nan = true;
    result = wf_astype(composite_mark_result(result, function), dtype);
    return wf_scope_return(scope, keepdims ? result : wf_squeeze(result, axes));
}

/* Without a rule of its own, the infinity that replaces a NaN would share in a tie. */
static wf_array find_value(bool least, wf_array array, wf_axes axes, bool keepdims)
{
    const wf_dtype dtype = wf_dtype_of(array);
    reducer *reduce = least ? wf_min : wf_max;
    if (!dtype_is_inexact(dtype) || wf_is_weak(array))
        return reduce(array, axes, keepdims);
    const wf_scope scope = wf_scope_begin();
    const wf_array found = find_extreme(reduce, least ? INFINITY : -INFINITY, wf_real(NAN),
                                        composite_mark_argument(array), axes, true);
    const composite function = {.kind = least ? COMPOSITE_NAN_MINIMUM : COMPOSITE_NAN_MAXIMUM};
    return finish_composite(scope, found, function, axes, keepdims, dtype);
}

wf_array wf_nanmin(wf_array array, wf_axes axes, bool keepdims)
{
    return named("nanmin", array, find_value(true, array, axes, keepdims));
}

wf_array wf_nanmax(wf_array array, wf_axes axes, bool keepdims)
{
    return named("nanmax", array, find_value(false, array, axes, keepdims));
}

wf_array wf_nanargmin(wf_array array, wf_axes axes, bool keepdims)
{
    return named("nanargmin", array,
                 find_extreme(wf_argmin, INFINITY, wf_int(-1), array, axes, keepdims));
}

wf_array wf_nanargmax(wf_array array, wf_axes axes, bool keepdims)
{
    return named("nanargmax", array,
                 find_extreme(wf_argmax, -INFINITY, wf_int(-1), array, axes, keepdims));
}

static wf_array widened(wf_array array)
{
    return dtype_is_half(wf_dtype_of(array)) ? wf_astype(array, WF_F32) : array;
}

static wf_array count_numbers(wf_array values, wf_axes axes, bool keepdims)
{
    const wf_array count = wf_count_nonzero(wf_logical_not(wf_isnan(values)), axes, keepdims);
    return wf_astype(count, dtype_real_of(wf_dtype_of(values)));
}

wf_array wf_nanmean(wf_array array, wf_axes axes, bool keepdims)
{
    const wf_dtype dtype = wf_dtype_of(array);
    if (!dtype_is_inexact(dtype))
        return named("nanmean", array, wf_mean(array, axes, keepdims));
    const wf_scope scope = wf_scope_begin();
    const wf_array values = widened(array), total = wf_nansum(values, axes, keepdims);
    const wf_array mean = wf_div(total, count_numbers(values, axes, keepdims));
    return wf_scope_return(scope, named("nanmean", array, wf_astype(mean, dtype)));
}

static wf_array find_spread(bool as_deviation, wf_array array, wf_axes axes, bool keepdims,
                            double correction)
{
    const wf_dtype dtype = wf_dtype_of(array);
    if (!dtype_is_inexact(dtype) || wf_is_weak(array))
        return (as_deviation ? wf_std : wf_var)(array, axes, keepdims, correction);
    const wf_scope scope = wf_scope_begin();
    const wf_array values = widened(array), mean = wf_nanmean(values, axes, true);
    /* Only the array's own NaN is skipped, not one that an infinity makes here. */
    const wf_array gaps =
        wf_where(wf_isnan(values), literal(0), wf_sub(composite_mark_argument(values), mean));
    const wf_array freedom = wf_sub(count_numbers(values, axes, true), wf_real(correction));
    const wf_array divisor = wf_where(wf_greater(freedom, literal(0)), freedom, literal(NAN));
    const wf_array variance =
        wf_div(wf_sum(dtype_is_complex(dtype) ? wf_real_part(wf_mul(gaps, wf_conj(gaps)))
                                              : wf_square(gaps),
                      axes, true),
               divisor);
    const composite function = {.kind = as_deviation ? COMPOSITE_DEVIATION : COMPOSITE_VARIANCE,
                                .correction = correction};
    const wf_array spread = as_deviation ? wf_sqrt(variance) : variance;
    /* A complex argument has no mark, so the gradient passes through the steps above. */
    return dtype_is_complex(dtype)
               ? wf_scope_return(scope, keepdims ? spread : wf_squeeze(spread, axes))
               : finish_composite(scope, spread, function, axes, keepdims, dtype);
}

wf_array wf_nanvar(wf_array array, wf_axes axes, bool keepdims, double correction)
{
    return named("nanvar", array, find_spread(false, array, axes, keepdims, correction));
}

wf_array wf_nanstd(wf_array array, wf_axes axes, bool keepdims, double correction)
{
    return named("nanstd", array, find_spread(true, array, axes, keepdims, correction));
}
