#include "src/gradient/wide.h"

#include "src/gradient/rule.h"
#include "src/graph/array.h"

#include <float.h>
#include <weft/weft.h>

wide wide_from(wf_array x)
{
    const wf_array exponent =
        wf_astype(WF_EXPR("where(isfinite(x) & (x != 0), round(log2(abs(x))), 0)", x), WF_I64);
    return (wide){wide_round((wide){x, wf_negative(exponent)}), exponent};
}

/* In two factors, since one normal power of two does not span the range with its subnormals. */
wf_array wide_round(wide x)
{
    if (wf_check(x.significand) != WF_OK)
        return x.significand;
    const wf_dtype dtype = wf_dtype_of(x.significand);
    const int64_t most = 2 * (int64_t)(1 - (dtype == WF_F64 ? DBL_MIN_EXP : FLT_MIN_EXP));
    const wf_array clipped =
        wf_clip(x.exponent, array_literal(wf_int(-most)), array_literal(wf_int(most)));
    const wf_array exponent = wf_astype(wf_astype(clipped, WF_I32), dtype);
    return WF_EXPR("half = trunc(0.5 * exponent); $1 * exp2(half) * exp2(exponent - half)",
                   x.significand, exponent);
}

/* Takes a product of two significands back to near 1. */
static wide carry(wf_array product, wf_array exponent)
{
    const wf_array above = WF_EXPR("abs(product) > 1.42", product);
    const wf_array below = WF_EXPR("(abs(product) < 0.7) & (product != 0)", product);
    return (wide){WF_EXPR("where(above, 0.5 * product, where(below, 2 * product, product))",
                          product, above, below),
                  WF_EXPR("exponent + above - below", exponent, above, below)};
}

wide wide_weigh(wide cotangent, wide factor)
{
    return carry(rule_weigh(cotangent.significand, factor.significand),
                 wf_add(cotangent.exponent, factor.exponent));
}

wide wide_multiply(wide x, wide y)
{
    return carry(wf_mul(x.significand, y.significand), wf_add(x.exponent, y.exponent));
}

/* The exponent of a zero must not push the other term out of range. */
wide wide_add(wide x, wide y)
{
    const wf_array exponent = WF_EXPR("where(($3 == 0) | (($1 != 0) & ($2 > $4)), $2, $4)",
                                      x.significand, x.exponent, y.significand, y.exponent);
    return (wide){wf_add(wide_round((wide){x.significand, wf_sub(x.exponent, exponent)}),
                         wide_round((wide){y.significand, wf_sub(y.exponent, exponent)})),
                  exponent};
}
