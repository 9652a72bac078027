/* A CBLAS that shares its work by OpenMP, as some builds of OpenBLAS and BLIS do. It multiplies
 * only matrices that are not transposed. */
#include "jit/cpu/blas_api.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define DECLARE(result, name, parameters) result name parameters;
BLAS_FUNCTIONS(DECLARE)

#ifdef _OPENMP
#define IN_PARALLEL _Pragma("omp parallel for num_threads(2)")
#else
#define IN_PARALLEL
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type. */
#define DEFINE_PRODUCT(name, real)                                                             \
    void name(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE left_form, CBLAS_TRANSPOSE right_form,      \
              int rows, int columns, int depth, real scale, const real *left, int left_stride, \
              const real *right, int right_stride, real kept, real *result, int result_stride) \
    {                                                                                          \
        (void)layout, (void)left_form, (void)right_form, (void)scale, (void)kept;              \
        IN_PARALLEL                                                                            \
        for (int row = 0; row < rows; row++)                                                   \
            for (int column = 0; column < columns; column++) {                                 \
                real sum = 0;                                                                  \
                for (int at = 0; at < depth; at++)                                             \
                    sum += left[row * left_stride + at] * right[at * right_stride + column];   \
                result[row * result_stride + column] = sum;                                    \
            }                                                                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_PRODUCT(cblas_sgemm, float)
DEFINE_PRODUCT(cblas_dgemm, double)
