/* The derivatives of prod and cumulative_prod. A product of some elements can be out of range where
 * the gradient is not, so both work in wide numbers. */
#include "src/gradient/rule.h"
#include "src/gradient/wide.h"
#include "src/graph/array.h"
#include "src/ops/scan.h"

#include <stdlib.h>
#include <weft/weft.h>

/* A product of this many significands is within float32's range in any order. */
enum { SAFE_FACTORS = 200 };

/* Keeps the axes. Where the significands could leave the range between them, their logarithms are
 * added in their place, which is about as accurate for so many factors but is never exact. */
static wide multiply_all(wide x, wf_axes axes, int64_t length)
{
    const wide direct = {wf_prod(x.significand, axes, true), wf_sum(x.exponent, axes, true)};
    if (length <= SAFE_FACTORS)
        return direct;
    const wf_array logarithms = wf_log2(wf_abs(x.significand));
    const wf_array is_safe =
        wf_less(wf_sum(wf_abs(logarithms), axes, true), array_literal(wf_int(SAFE_FACTORS / 2)));
    const wf_array total = wf_sum(logarithms, axes, true);
    const wf_array whole = WF_EXPR("where(is_safe, 0, round(total))", is_safe, total);
    const wf_array product = direct.significand;
    const wf_array negatives = wf_count_nonzero(wf_signbit(x.significand), axes, true);
    return (wide){WF_EXPR("size = exp2(where(is_safe, 0, total - whole))\n"
                          "where(is_safe, product, where(negatives % 2 == 1, -size, size))",
                          is_safe, total, whole, product, negatives),
                  wf_add(direct.exponent, wf_astype(whole, WF_I64))};
}

static wf_array count_others(wf_array condition, wf_axes axes)
{
    return wf_sub(wf_count_nonzero(condition, axes, true), condition);
}

/* For each element, what the zeros, infinities and NaNs among the others multiply to, apart from
 * an infinity's sign. A lone zero is that element and not the constant 0, so that the second
 * derivative is right too. */
static wf_array multiply_irregular_others(wf_array x, wf_axes axes)
{
    const wf_array is_zero = WF_EXPR("x == 0", x);
    const wf_array zero = WF_EXPR("where(is_zero, x, 0)", is_zero, x);
    const wf_array other_zero = wf_sub(wf_sum(zero, axes, true), zero);
    const wf_array zeros = count_others(is_zero, axes);
    const wf_array infinities = count_others(wf_isinf(x), axes);
    const wf_array nans = count_others(wf_isnan(x), axes);
    return WF_EXPR("factor = where(zeros == 0, 1, where(zeros == 1, other_zero, 0))\n"
                   "factor = where((infinities > 0) & (zeros == 0), inf, factor)\n"
                   "where((nans > 0) | ((infinities > 0) & (zeros > 0)), nan, factor)",
                   zeros, other_zero, infinities, nans);
}

/* Divides the product of all by each element, since that needs no scan along the axes. */
wf_array rule_prod(const pullback *through, wf_axes axes)
{
    const wf_array x = through->operands[0];
    const wide own = wide_from(WF_EXPR("where(isfinite(x) & (x != 0), x, copysign(1, x))", x));
    const wide all = multiply_all(own, axes, wf_size(x) / through->array->size);
    const wide others = {
        wf_mul(wf_div(all.significand, own.significand), multiply_irregular_others(x, axes)),
        wf_sub(all.exponent, own.exponent)};
    return wide_round(wide_weigh(wide_from(through->cotangent), others));
}

/* Element i along the axis becomes element i + by, or `beyond` if there is none. */
static wf_array shift(wf_array x, int axis, int64_t by, int64_t beyond)
{
    wf_shape before = {.rank = wf_rank(x)}, after = before;
    (by < 0 ? &before : &after)->extents[axis] = llabs(by);
    return wf_pad(scan_slice_along(x, axis, by > 0 ? WF_RANGE(by, WF_NONE) : WF_RANGE(0, by)),
                  before, after, WF_PAD_CONSTANT, array_literal(wf_int(beyond)));
}

static wide shift_wide(wide x, int axis, int64_t by, int64_t beyond)
{
    return (wide){shift(x.significand, axis, by, beyond), shift(x.exponent, axis, by, 0)};
}

/* The share of x[i] is before[i] * after[i], where before[i] = x[0] * ... * x[i - 1] and
 * after[i] = g[i] + x[i + 1] * after[i + 1]. Each step doubles the number of elements that these
 * cover. link[i] is the product that takes after[i + span] to after[i]. */
wf_array rule_cumulative_prod(const pullback *through, int axis)
{
    const wide x = wide_from(through->operands[0]);
    wide before = shift_wide(x, axis, -1, 1), link = shift_wide(x, axis, 1, 1);
    wide after = wide_from(through->cotangent);
    for (int64_t span = 1; span < through->array->extents[axis]; span *= 2) {
        after = wide_add(after, wide_weigh(shift_wide(after, axis, span, 0), link));
        link = wide_multiply(link, shift_wide(link, axis, span, 1));
        before = wide_multiply(before, shift_wide(before, axis, -span, 1));
    }
    return wide_round(wide_weigh(after, before));
}
