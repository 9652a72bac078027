/* The parts of LAPACK that Weft calls, with 32-bit integers. Each size_t at the end is the length
 * of a Fortran string. A test holds the list against the real header. */
#ifndef WEFT_JIT_CPU_LAPACK_API_H
#define WEFT_JIT_CPU_LAPACK_API_H

#include "support/library.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `number` and `real` are types. */
#define LAPACK_FOR_ANY(X, letter, number, form_q)                                                  \
    X(void, letter##getrf_, (const int *, const int *, number *, const int *, int *, int *))       \
    X(void, letter##getrs_,                                                                        \
      (const char *, const int *, const int *, const number *, const int *, const int *, number *, \
       const int *, int *, size_t))                                                                \
    X(void, letter##potrf_, (const char *, const int *, number *, const int *, int *, size_t))     \
    X(void, letter##geqrf_,                                                                        \
      (const int *, const int *, number *, const int *, number *, number *, const int *, int *))   \
    X(void, form_q,                                                                                \
      (const int *, const int *, const int *, number *, const int *, const number *, number *,     \
       const int *, int *))

#define LAPACK_FOR_REAL(X, letter, real)                                                          \
    LAPACK_FOR_ANY(X, letter, real, letter##orgqr_)                                               \
    X(void, letter##syevd_,                                                                       \
      (const char *, const char *, const int *, real *, const int *, real *, real *, const int *, \
       int *, const int *, int *, size_t, size_t))                                                \
    X(void, letter##gesdd_,                                                                       \
      (const char *, const int *, const int *, real *, const int *, real *, real *, const int *,  \
       real *, const int *, real *, const int *, int *, int *, size_t))                           \
    X(void, letter##geev_,                                                                        \
      (const char *, const char *, const int *, real *, const int *, real *, real *, real *,      \
       const int *, real *, const int *, real *, const int *, int *, size_t, size_t))

#define LAPACK_FOR_COMPLEX(X, letter, number, real)                                              \
    LAPACK_FOR_ANY(X, letter, number, letter##ungqr_)                                            \
    X(void, letter##heevd_,                                                                      \
      (const char *, const char *, const int *, number *, const int *, real *, number *,         \
       const int *, real *, const int *, int *, const int *, int *, size_t, size_t))             \
    X(void, letter##gesdd_,                                                                      \
      (const char *, const int *, const int *, number *, const int *, real *, number *,          \
       const int *, number *, const int *, number *, const int *, real *, int *, int *, size_t)) \
    X(void, letter##geev_,                                                                       \
      (const char *, const char *, const int *, number *, const int *, number *, number *,       \
       const int *, number *, const int *, number *, const int *, real *, int *, size_t, size_t))
/* NOLINTEND(bugprone-macro-parentheses) */

#define LAPACK_FUNCTIONS(X)                         \
    LAPACK_FOR_REAL(X, s, float)                    \
    LAPACK_FOR_REAL(X, d, double)                   \
    LAPACK_FOR_COMPLEX(X, c, float _Complex, float) \
    LAPACK_FOR_COMPLEX(X, z, double _Complex, double)

#endif
