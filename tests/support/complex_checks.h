/* Checks of results that may be complex. */
#ifndef WEFT_TESTS_SUPPORT_COMPLEX_CHECKS_H
#define WEFT_TESTS_SUPPORT_COMPLEX_CHECKS_H

#include "tests/support/harness.h"

/* The largest distance between two arrays' elements, in epsilons of the second's type times its
 * largest magnitude. Infinite if their types or shapes differ, or for a NaN. */
long double complex_distance(wf_array actual, wf_array expected);

/* Runs a group of data/complex.txt; oracle/write_complex.py gives the format. OpenCL, which is slow
 * to compile, takes a sample unless WEFT_TEST_EXHAUSTIVE is set. */
void complex_check_answers(wf_context *context, const char *group);

/* Holds the gradient of a real formula of the complex `z`, which has six elements, to central
 * differences along both parts of each. */
void complex_check_gradient(wf_context *context, const char *formula);

#endif
