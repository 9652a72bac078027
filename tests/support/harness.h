/* Runs a cmocka suite on the device that WEFT_DEVICE names, which is "cpu" if it is not set.
 *
 *     static void adds(void **state)
 *     {
 *         wf_context *context = *state;
 *         wf_array x = ARRAY(context, WF_F32, WF_SHAPE(2), 1, 2);
 *         assert_values(wf_add(x, x), WF_F32, WF_SHAPE(2), 2, 4);
 *     }
 *
 *     int main(void)
 *     {
 *         const struct CMUnitTest tests[] = {DEVICE_TEST(adds)};
 *         return RUN_SUITE(tests);
 *     }
 *
 * An absent device skips the suite, unless WEFT_TEST_REQUIRE lists it. WEFT_TEST_FILTER is a
 * pattern, such as "roll*", that picks tests. Suites start in the tests/ folder. */
#ifndef WEFT_TESTS_SUPPORT_HARNESS_H
#define WEFT_TESTS_SUPPORT_HARNESS_H

#include "tests/support/assertions.h"

#define COUNT_OF(items) (sizeof(items) / sizeof((items)[0]))

/* The test finds a fresh context in `*state`. */
#define DEVICE_TEST(test) cmocka_unit_test_setup_teardown(test, harness_open, harness_close)
#define RUN_SUITE(tests) harness_run(tests, COUNT_OF(tests))

const char *harness_device(void);
/* Whether the device is of this kind: "cuda:1" is "cuda". */
bool harness_device_is(const char *kind);

/* Whether the device may be PoCL or lavapipe, which take a second to compile a kernel. */
bool harness_compiles_slowly(void);

/* Whether it is lavapipe, which takes minutes to compile a kernel with hundreds of loads or sines.
 */
bool harness_is_lavapipe(wf_context *context);

/* Whether WEFT_TEST_EXHAUSTIVE asks for the long form of a suite. */
bool harness_is_exhaustive(void);

/* A number from the environment. */
uint64_t harness_setting(const char *name, uint64_t otherwise);

/* A path in a folder that is removed when the suite ends. Valid for the next seven calls. */
const char *harness_scratch_path(const char *name);

/* Prints the last error, and gives main's exit status: a skip, unless the device is required. */
int harness_report_absence(const char *name);

int harness_open(void **state);
int harness_close(void **state);
int harness_run(const struct CMUnitTest *tests, size_t count);

#endif
