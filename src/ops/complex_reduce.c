#include "src/graph/array.h"
#include "src/ops/complex.h"
#include "src/ops/create.h"

#include <math.h>
#include <weft/weft.h>

/* Marks the first NaN's places if there is one, and otherwise the extreme's. */
static wf_array mark_extremes(operation which, wf_array array, wf_axes axes)
{
    const bool is_least = which == OP_MINIMUM || which == OP_ARGMIN;
    wf_array (*const extreme)(wf_array, wf_axes, bool) = is_least ? wf_min : wf_max;
    const wf_array x = wf_real_part(array), y = wf_imag_part(array), is_nan = wf_isnan(array);
    const wf_array leads = wf_equal(x, extreme(x, axes, true));
    const wf_array best =
        extreme(wf_where(leads, y, wf_real(is_least ? INFINITY : -INFINITY)), axes, true);
    return wf_where(wf_any(is_nan, axes, true), is_nan, wf_logical_and(leads, wf_equal(y, best)));
}

wf_array complex_extreme(operation which, wf_array array, wf_axes axes)
{
    const wf_array first = wf_argmax(mark_extremes(which, array, axes), axes, true);
    if (reduction_finds_position(which))
        return first;
    wf_shape windows = wf_shape_of(array);
    for (int axis = 0; axis < windows.rank; axis++)
        windows.extents[axis] = wf_extent(first, axis) == 1 ? windows.extents[axis] : 1;
    const wf_array is_first = wf_equal(create_positions(wf_context_of(array), windows), first);
    const wf_array lowest = wf_real(-INFINITY);
    return wf_complex_from(wf_max(wf_where(is_first, wf_real_part(array), lowest), axes, true),
                           wf_max(wf_where(is_first, wf_imag_part(array), lowest), axes, true));
}

static wf_array swap_with_first(wf_array array, int64_t axis)
{
    wf_axes order = {.count = wf_rank(array)};
    for (int64_t each = 0; each < order.count; each++)
        order.axes[each] = each == 0 ? axis : each == axis ? 0 : each;
    return wf_permute_dims(array, order);
}

wf_array complex_prod(wf_array array, wf_axes axes)
{
    for (int64_t at = 0; at < axes.count; at++)
        array =
            swap_with_first(WF_EXPR("p = $1[0]\nfor j in range(1, len($1)): p = p * $1[j]\np[None]",
                                    swap_with_first(array, axes.axes[at])),
                            axes.axes[at]);
    return array;
}

wf_array complex_cumulative_prod(wf_array array, int axis)
{
    const wf_array z = swap_with_first(array, axis);
    return swap_with_first(WF_EXPR("for j in range(1, len(z)): z[j] = z[j - 1] * z[j]\nz", z),
                           axis);
}
