/* What each float function should give, worked out by MPFR. */
#ifndef WEFT_TESTS_ACCURACY_REFERENCES_H
#define WEFT_TESTS_ACCURACY_REFERENCES_H

#include "codegen/operation.h"

#include <mpfr.h>

typedef enum promise {
    WITHIN_ULPS,
    CORRECTLY_ROUNDED,
    ABSOLUTE_BELOW_ONE /* a result smaller than 1 is measured in the ULPs of 1 */
} promise;

typedef struct reference {
    operation which;
    promise promise;
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} reference;

extern const reference references[];
extern const size_t reference_count;

/* Correctly rounded to `type`. There are always three operands. */
double reference_value(const reference *function, wf_dtype type, const double *operands);

#endif
