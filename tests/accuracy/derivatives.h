/* What the derivative of each float operation should be. These are the textbook's forms, in long
 * double, whose range holds the product of any few float64 values. Digamma is MPFR's. */
#ifndef WEFT_TESTS_ACCURACY_DERIVATIVES_H
#define WEFT_TESTS_ACCURACY_DERIVATIVES_H

#include "codegen/operation.h"

typedef struct slope {
    long double value; /* NaN where there is none */
    /* If it is larger than the value, an error is counted in the ULPs of this. */
    long double scale;
    /* The rule finds this and then multiplies by the cotangent, so digits that this loses by
     * overflow or underflow stay lost. 1 for a rule that is right for any cotangent. */
    long double factor;
} slope;

/* False if the operation has no reference. There are always three operands, of `type`. */
bool derivative_at(operation which, int operand, wf_dtype type, const double *operands,
                   slope *found);

#endif
