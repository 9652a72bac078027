#include "src/gradient/special.h"

#include "src/graph/array.h"
#include "src/ops/composite.h"

#include <weft/weft.h>

wf_array special_sech(wf_array x)
{
    return composite_mark_result(
        WF_EXPR("t = exp(-abs($1)); (t + t) / (1 + t * t)", composite_mark_argument(x)),
        (composite){.kind = COMPOSITE_SECH});
}

/* The positive root of digamma is the sum of these two. */
#define ROOT 0x1.762d86356be3fp+0
#define ROOT_REST 0x1.b86a722197829p-54

enum { STEPS = 10 };

static wf_array constant(double value)
{
    return array_literal(wf_real(value));
}

/* For large s, digamma(s) = log(s) - 1/(2s) - p(1/s^2), to within 1e-16 from s = 10 on. This gives
 * (p(u) - p(v)) / (u - v), by synthetic division. */
static wf_array divided_series(wf_array u, wf_array v)
{
    static const double terms[] = {1. / 12,  -691. / 32760, 1. / 132, -1. / 240,
                                   1. / 252, -1. / 120,     1. / 12};
    wf_array coefficient = constant(terms[0]), sum = coefficient;
    for (size_t at = 1; at < sizeof terms / sizeof *terms; at++) {
        coefficient = wf_add(wf_mul(coefficient, v), constant(terms[at]));
        sum = wf_add(wf_mul(sum, u), coefficient);
    }
    return sum;
}

/* digamma(t) - digamma(root), with each stepped up by STEPS. Every term then has the factor
 * t - root and the same sign, so nothing cancels near the root. */
static wf_array digamma_of_positive(wf_array t)
{
    if (wf_check(t) != WF_OK)
        return t;
    const wf_array root = constant(ROOT), rounded = wf_astype(root, wf_dtype_of(t));
    const wf_array rest = wf_add(wf_sub(root, wf_astype(rounded, WF_F64)), constant(ROOT_REST));
    const wf_array gap = wf_sub(wf_sub(t, rounded), wf_astype(rest, wf_dtype_of(t)));
    const wf_array s = wf_add(t, constant(STEPS)), base = wf_add(root, constant(STEPS));
    const wf_array series = divided_series(WF_EXPR("1 / s / s", s), WF_EXPR("base ** -2", base));
    wf_array sum =
        WF_EXPR("gap / s * (0.5 + series * (1 / s + 1 / base)) / base", gap, s, base, series);
    for (int step = STEPS - 1; step >= 0; step--)
        sum = WF_EXPR("sum + gap / (root + $1) / (t + $1)", constant(step), sum, gap, root, t);
    return WF_EXPR("log1p(gap / base) + where(isinf(t), 0, sum)", gap, base, t, sum);
}

/* The tangent never sees a pole that `where` will discard, because its own derivative would be NaN
 * there. */
wf_array special_digamma(wf_array x)
{
    return WF_EXPR("$1 - where(x < 0, pi / tan(pi * where(x < 0, x - round(x), 0.25)), 0)",
                   digamma_of_positive(WF_EXPR("where(x < 0, 1 - x, x)", x)), x);
}
