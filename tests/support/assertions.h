/* Assertions about arrays. A failure is reported at the line of the test. */
#ifndef WEFT_TESTS_SUPPORT_ASSERTIONS_H
#define WEFT_TESTS_SUPPORT_ASSERTIONS_H

#include <weft/weft.h>

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Values are long double, which holds every 64-bit integer and every float exactly. */
#define VALUES(...) WF_DETAIL_LIST(long double, __VA_ARGS__)
#define HERE __FILE__, __LINE__

/* A buffer on the device that holds these values, which the type must be able to hold. */
#define ARRAY(context, dtype, shape, ...) \
    array_of_values(context, dtype, shape, VALUES(__VA_ARGS__))

/* The array has this type and shape, and these values in row-major order, once they are rounded
 * to the type. Any NaN equals any NaN, and the two zeros differ. */
#define assert_values(array, dtype, shape, ...) \
    check_values(HERE, array, dtype, shape, 0, VALUES(__VA_ARGS__))
/* The same, but floats may be `ulps` units in the last place away. */
#define assert_close(array, dtype, shape, ulps, ...) \
    check_values(HERE, array, dtype, shape, ulps, VALUES(__VA_ARGS__))
/* Type and shape alone; evaluates nothing. */
#define assert_layout(array, dtype, shape) check_layout(HERE, array, dtype, shape)
/* Two arrays, of any contexts, agree in type, shape and values. */
#define assert_same(array, expected, ulps) check_same(HERE, array, expected, ulps)

#define assert_ok(status) check_status(HERE, status, WF_OK, NULL)
/* The call or the array fails with `expected`, and its message contains `part`. */
#define assert_fails(status, expected, part) check_status(HERE, status, expected, part)
#define assert_error(array, expected, part) check_status(HERE, wf_check(array), expected, part)
#define assert_contains(string, part) check_contains(HERE, string, part)

wf_array array_of_values(wf_context *context, wf_dtype dtype, wf_shape shape, size_t count,
                         const long double *values);

/* Reads every element, converting on the host. The caller frees the result. */
long double *read_values(wf_array array);

/* How many units in the last place of `dtype` lie between two values; for integers, the
 * difference. 0 for two NaNs, and infinite for one. */
long double ulps_between(wf_dtype dtype, long double actual, long double expected);

void check_values(const char *file, int line, wf_array array, wf_dtype dtype, wf_shape shape,
                  double ulps, size_t count, const long double *expected);
void check_layout(const char *file, int line, wf_array array, wf_dtype dtype, wf_shape shape);
void check_same(const char *file, int line, wf_array array, wf_array expected, double ulps);
void check_status(const char *file, int line, wf_status status, wf_status expected,
                  const char *part);
void check_contains(const char *file, int line, const char *string, const char *part);

#endif
