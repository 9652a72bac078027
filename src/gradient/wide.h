/* Floats whose exponent is held apart, so that their products neither overflow nor underflow.
 * Gradients pass through the significand. Temporaries belong to the caller's scope. */
#ifndef WEFT_SRC_GRADIENT_WIDE_H
#define WEFT_SRC_GRADIENT_WIDE_H

#include <weft/types.h>

/* significand * 2^exponent. The significand is float32 or float64, and the exponent int64. */
typedef struct wide {
    wf_array significand, exponent;
} wide;

/* Exact. The significand is within a factor of sqrt(2) of 1 or -1, unless it is 0, infinite or NaN.
 */
wide wide_from(wf_array x);

/* Rounds to the significand's type. */
wf_array wide_round(wide x);

/* `cotangent` times `factor`, where a cotangent of 0 gives 0 whatever the factor. */
wide wide_weigh(wide cotangent, wide factor);
wide wide_multiply(wide x, wide y);
wide wide_add(wide x, wide y);

#endif
