/* The parts of CBLAS that Weft calls, with 32-bit integers.
 * A test defines WEFT_VENDOR_HEADERS to hold the lists against the real header. */
#ifndef WEFT_JIT_CPU_BLAS_API_H
#define WEFT_JIT_CPU_BLAS_API_H

#include "support/library.h"

#define BLAS_CONSTANTS(X) X(CblasRowMajor, 101) X(CblasNoTrans, 111) X(CblasTrans, 112)

#ifndef WEFT_VENDOR_HEADERS
typedef unsigned CBLAS_LAYOUT, CBLAS_TRANSPOSE;
enum { BLAS_CONSTANTS(LIBRARY_CONSTANT) };
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type. */
#define BLAS_PRODUCT(real)                                                                   \
    (CBLAS_LAYOUT, CBLAS_TRANSPOSE, CBLAS_TRANSPOSE, int, int, int, real, const real *, int, \
     const real *, int, real, real *, int)
/* NOLINTEND(bugprone-macro-parentheses) */

#define BLAS_FUNCTIONS(X) \
    X(void, cblas_sgemm, BLAS_PRODUCT(float)) X(void, cblas_dgemm, BLAS_PRODUCT(double))

#endif
