/* WF_OPT_FAST_MATH makes results rough, and never wrong. */
#include "tests/support/harness.h"
#include "tests/support/workload_checks.h"

#include <math.h>
#include <stdlib.h>

static wf_context *relaxed(void **state)
{
    assert_ok(wf_set(*state, WF_OPT_FAST_MATH, 1));
    return *state;
}

static void workloads_match_float64(void **state)
{
    assert_workloads_match_float64(relaxed(state));
}

/* The results span the normal floats, and the bases crowd near 1. */
static void pow_is_near_over_its_range(void **state)
{
    enum { COUNT = 100000 };
    static float bases[COUNT], exponents[COUNT], powers[COUNT];
    unsigned short seed[3] = {1, 2, 3};
    for (int at = 0; at < COUNT; at++) {
        bases[at] = (float)exp2(120 * pow(2 * erand48(seed) - 1, 7));
        const double logarithm = bases[at] == 1 ? 1 : log2((double)bases[at]);
        exponents[at] = (float)(125 * (2 * erand48(seed) - 1) / logarithm);
    }
    wf_context *context = relaxed(state);
    assert_ok(wf_read(wf_pow(wf_wrap(context, WF_F32, WF_SHAPE(COUNT), bases),
                             wf_wrap(context, WF_F32, WF_SHAPE(COUNT), exponents)),
                      powers, sizeof powers));
    for (int at = 0; at < COUNT; at++) {
        const double expected = pow((double)bases[at], (double)exponents[at]);
        if (!(fabs(powers[at] - expected) <= 2e-5 * expected))
            fail_msg("pow(%a, %a) is %a, not %a", bases[at], exponents[at], powers[at], expected);
    }
}

static void pow_keeps_its_special_cases(void **state)
{
    wf_context *context = relaxed(state);
    const wf_shape shape = WF_SHAPE(12);
    const wf_array bases =
        ARRAY(context, WF_F32, shape, -2, -2, -2, 0, 0, 0, 1, NAN, 0.5, 8, 8, INFINITY);
    const wf_array exponents =
        ARRAY(context, WF_F32, shape, 3, 2, 0.5, 0, 2, -1, NAN, 0, INFINITY, 0x1p127, -0x1p127, -1);
    assert_close(wf_pow(bases, exponents), WF_F32, shape, 4, -8, 4, NAN, 1, 0, INFINITY, 1, 1, 0,
                 INFINITY, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {DEVICE_TEST(workloads_match_float64),
                                       DEVICE_TEST(pow_is_near_over_its_range),
                                       DEVICE_TEST(pow_keeps_its_special_cases)};
    return RUN_SUITE(tests);
}
