/* A device that refuses large kernels only when they reach it. */
#include "jit/device.h"
#include "tests/support/harness.h"

enum { TERMS = 60 };

static int32_t most_parameters, most_threads, refusals;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
wf_status __real_compiled_kernel_acquire(device *owner, const kernel *description,
                                         compiled_kernel **acquired);
wf_status __wrap_compiled_kernel_acquire(device *owner, const kernel *description,
                                         compiled_kernel **acquired);

wf_status __wrap_compiled_kernel_acquire(device *owner, const kernel *description,
                                         compiled_kernel **acquired)
{
    if (description->parameter_count <= most_parameters &&
        description->device.block_size <= most_threads)
        return __real_compiled_kernel_acquire(owner, description, acquired);
    refusals++;
    return error_set(WF_ERROR_LIMIT, "too many resources");
}
// NOLINTEND(bugprone-reserved-identifier)

/* 1 + 2 + ... + TERMS, twice, from a buffer each. */
static wf_array add_terms(wf_context *context)
{
    wf_array total = wf_int(0);
    for (int term = 1; term <= TERMS; term++)
        total = wf_add(total, ARRAY(context, WF_I32, WF_SHAPE(2), term, term));
    return wf_sum(total, WF_ALL_AXES, false);
}

static void a_refused_kernel_is_split(void **state)
{
    most_parameters = TERMS / 3;
    most_threads = 64;
    refusals = 0;
    assert_values(add_terms(*state), WF_I64, WF_SHAPE(), TERMS * (TERMS + 1));
    assert_in_range(refusals, 1, 3);
}

static void a_kernel_that_never_fits_is_an_error(void **state)
{
    most_parameters = 1;
    most_threads = INT32_MAX;
    const wf_array total = add_terms(*state);
    assert_fails(WF_EVAL(total), WF_ERROR_LIMIT, "too many resources");
    most_parameters = INT32_MAX;
    assert_values(total, WF_I64, WF_SHAPE(), TERMS * (TERMS + 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {DEVICE_TEST(a_refused_kernel_is_split),
                                       DEVICE_TEST(a_kernel_that_never_fits_is_an_error)};
    return RUN_SUITE(tests);
}
