#include "tests/device/cuda_standin.h"
#include "tests/support/harness.h"

void cuda_standin_close(wf_context *context)
{
    const standin_state *driver = cuda_standin();
    assert_int_equal(driver->bound_contexts, 0);
    wf_close(context);
    assert_int_equal(driver->bound_contexts, 0);
    assert_int_equal(driver->capture_mode, 0);
    assert_int_equal(driver->allocations, 0);
    assert_int_equal(driver->modules, 0);
    assert_int_equal(driver->streams, 0);
    assert_int_equal(driver->events, 0);
    assert_int_equal(driver->graphs, 0);
    assert_int_equal(driver->programs, 0);
}
