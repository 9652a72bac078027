/* NumPy's numerical staples. Each is composed of other operations, so it fuses and has gradients.
 */
#ifndef WEFT_NUMERIC_H
#define WEFT_NUMERIC_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* Whether |x - y| <= absolute + relative * |y|, or the two are the same infinity. The tolerances
 * broadcast; NumPy's defaults are 1e-5 and 1e-8. wf_allclose gives one bool, of rank 0. */
WF_API wf_array wf_isclose(wf_array x, wf_array y, wf_array relative, wf_array absolute,
                           bool equal_nan);
WF_API wf_array wf_allclose(wf_array x, wf_array y, wf_array relative, wf_array absolute,
                            bool equal_nan);

/* Replaces NaN and the two infinities. WF_NO_ARRAY stands for 0, and for the type's limits. */
WF_API wf_array wf_nan_to_num(wf_array x, wf_array for_nan, wf_array for_positive,
                              wf_array for_negative);

/* As wf_minimum and wf_maximum, but a number wins over NaN. */
WF_API wf_array wf_fmin(wf_array x, wf_array y);
WF_API wf_array wf_fmax(wf_array x, wf_array y);

/* To a multiple of 10^-decimals, with ties to even. Like NumPy, it scales, rounds and scales back.
 */
WF_API wf_array wf_round_to(wf_array x, int decimals);

/* The covariances of a matrix's rows, each of which holds the observations of one variable. The
 * divisor is their number less `correction`. `frequencies` and `weights` are NumPy's fweights and
 * aweights, or WF_NO_ARRAY. */
WF_API wf_array wf_cov(wf_array variables, double correction, wf_array frequencies,
                       wf_array weights);
WF_API wf_array wf_corrcoef(wf_array variables);

/* The slope along an axis, by central differences; at the ends, by one-sided ones of order 1 or 2.
 * `spacing` is the distance between samples, or a vector of their coordinates. */
WF_API wf_array wf_gradient(wf_array samples, wf_array spacing, int axis, int edge_order);

WF_END_DECLARATIONS

#endif
