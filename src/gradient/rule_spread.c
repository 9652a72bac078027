/* The derivatives of var and std, and of their forms that skip NaN. */
#include "src/gradient/rule.h"
#include "src/graph/array.h"

#include <weft/weft.h>

typedef struct sample {
    wf_axes axes;
    wf_array is_skipped; /* "no array" if none is */
    wf_array count;
} sample;

static wf_array without_skipped(const sample *of, wf_array values)
{
    return wf_is_weak(of->count) ? values
                                 : wf_where(of->is_skipped, array_literal(wf_int(0)), values);
}

static wf_array mean_of(const sample *of, wf_array values)
{
    return wf_div(wf_sum(values, of->axes, true), of->count);
}

/* The gaps from the mean are found again, scaled down if the result overflowed, and for std scaled
 * up if their squares may have underflowed. The mean is rounded, so the gaps keep an offset, which
 * is taken off too. Gaps that are far smaller than that offset mean equal elements. */
wf_array rule_spread(const pullback *through, wf_axes axes, composite function)
{
    const wf_array x = through->operands[0], r = through->result;
    const wf_dtype dtype = through->array->dtype;
    sample of = {.axes = axes, .count = wf_int(wf_size(x) / through->array->size)};
    if (function.skips_nan) {
        of.is_skipped = wf_isnan(x);
        of.count = wf_astype(wf_count_nonzero(wf_logical_not(of.is_skipped), axes, true), dtype);
    }
    const bool is_variance = function.kind == COMPOSITE_VARIANCE;
    const wf_array freedom = wf_maximum(wf_sub(of.count, wf_real(function.correction)), wf_real(0));
    const wf_array huge = wf_astype(rule_huge(dtype), dtype);
    const wf_array down = WF_EXPR("where(isfinite(r), 1, 1 / huge)", r, huge);
    const wf_array scaled = wf_mul(without_skipped(&of, x), down);
    wf_array gaps = without_skipped(&of, wf_sub(scaled, wf_stop_gradient(mean_of(&of, scaled))));
    if (!is_variance)
        gaps = WF_EXPR("gaps * where(r < rsqrt(huge), huge, 1)", gaps, r, huge);
    const wf_array offset = mean_of(&of, gaps);
    gaps = without_skipped(&of, wf_sub(gaps, offset));
    const wf_array factor =
        is_variance ? WF_EXPR("2 / (freedom * down)", freedom, down)
                    : WF_EXPR("size = sqrt(where($1 == 0, 1, $1))\n"
                              "is_flat = ($1 == 0) | (size < abs(offset) * sqrt(count) * 2**-20)\n"
                              "where(is_flat, 0, rsqrt(freedom) / size)",
                              wf_sum(wf_square(gaps), axes, true), offset, of.count, freedom);
    return without_skipped(&of, rule_weigh(through->cotangent, wf_mul(gaps, factor)));
}
