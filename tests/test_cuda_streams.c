/* On a true GPU: Weft neither waits for the program's other streams nor breaks their capture. */
#include "jit/cuda/cuda_api.h"
#include "tests/support/harness.h"

#include <stdatomic.h>
#include <unistd.h>
#include <weft/cuda.h>

enum { ELEMENTS = 1 << 20, PATIENCE_MILLISECONDS = 3000, CAPTURE_GLOBALLY = 0 };

#define PROGRAM_FUNCTIONS(X)                                            \
    CUDA_FUNCTIONS(X)                                                   \
    X(CUresult, cuLaunchHostFunc, (CUstream, void (*)(void *), void *)) \
    X(CUresult, cuMemsetD32Async, (CUdeviceptr, unsigned, size_t, CUstream))

static struct {
    PROGRAM_FUNCTIONS(LIBRARY_POINTER)
} driver;

#define assert_cuda(call) assert_int_equal(driver.call, CUDA_SUCCESS)

/* A stream of the program's, and memory for its work. */
typedef struct program_stream {
    CUstream stream;
    CUdeviceptr memory;
} program_stream;

static program_stream begin_program(wf_context *context, unsigned flags)
{
    static const char *const files[] = {"libcuda.so.1", NULL};
    static const char *const symbols[] = {PROGRAM_FUNCTIONS(LIBRARY_NAME) NULL};
    const library_request request = {"the CUDA driver", "install it", "WEFT_CUDA_LIBRARY", files,
                                     symbols};
    void *library = NULL;
    CUdevice gpu = 0;
    CUcontext primary = NULL;
    program_stream own = {0};
    assert_ok(library_load(&request, &driver, &library));
    assert_cuda(cuDeviceGet(&gpu, wf_context_device(context)));
    assert_cuda(cuDevicePrimaryCtxRetain(&primary, gpu));
    assert_cuda(cuCtxPushCurrent_v2(primary));
    assert_cuda(cuStreamCreate(&own.stream, flags));
    assert_cuda(cuMemAlloc_v2(&own.memory, sizeof(int32_t)));
    return own;
}

static void end_program(program_stream own)
{
    CUcontext primary = NULL;
    assert_cuda(cuStreamSynchronize(own.stream));
    assert_cuda(cuMemFree_v2(own.memory));
    assert_cuda(cuStreamDestroy_v2(own.stream));
    assert_cuda(cuCtxPopCurrent_v2(&primary));
}

static atomic_bool is_open, gave_up;

static void wait_at_gate(void *unused)
{
    (void)unused;
    for (int waited = 0; !is_open && waited < PATIENCE_MILLISECONDS; waited++)
        usleep(1000);
    gave_up = !is_open;
}

/* Holds up the stream's later work until `is_open` is set. */
static void close_gate(CUstream stream)
{
    is_open = gave_up = false;
    assert_cuda(cuLaunchHostFunc(stream, wait_at_gate, NULL));
}

static wf_export *export_filled(wf_context *context, int value, const void **address)
{
    const wf_scope scope = wf_scope_begin();
    wf_export *owner = NULL;
    assert_ok(wf_cuda_pointer(wf_full(context, WF_I32, WF_SHAPE(ELEMENTS), wf_int(value)), address,
                              &owner));
    assert_ok(wf_scope_end(scope));
    return owner;
}

static void exporting_in_a_loop_does_not_wait_for_another_stream(void **state)
{
    const program_stream own = begin_program(*state, CU_STREAM_NON_BLOCKING);
    const void *address;
    wf_export *owner = export_filled(*state, 7, &address);
    close_gate(own.stream);
    for (int round = 0; round < 3; round++) {
        wf_export_release(owner);
        owner = export_filled(*state, 7, &address);
    }
    wf_export_release(owner);
    assert_ok(wf_sync(*state));
    is_open = true;
    end_program(own);
    assert_false(gave_up);
}

static void a_blocking_stream_may_still_read_a_released_export(void **state)
{
    const program_stream own = begin_program(*state, 0);
    const void *address, *next;
    wf_export_release(export_filled(*state, 8, &address));
    wf_export *owner = export_filled(*state, 7, &address);
    assert_ok(wf_sync(*state));
    close_gate(own.stream);
    assert_cuda(cuMemcpyDtoDAsync_v2(own.memory, (uintptr_t)address, sizeof(int32_t), own.stream));
    wf_export_release(owner);
    wf_export_release(export_filled(*state, 8, &next));
    assert_ptr_equal(next, address);
    usleep(100000);
    is_open = true;
    int32_t seen = 0;
    assert_cuda(cuMemcpyDtoHAsync_v2(&seen, own.memory, sizeof seen, own.stream));
    end_program(own);
    assert_false(gave_up);
    assert_int_equal(seen, 7);
}

static void a_capture_on_another_stream_is_not_broken(void **state)
{
    for (unsigned flags = 0; flags <= CU_STREAM_NON_BLOCKING; flags++) {
        const program_stream own = begin_program(*state, flags);
        const void *address;
        CUgraph graph = NULL;
        wf_export *owner = export_filled(*state, 7, &address);
        assert_cuda(cuStreamBeginCapture_v2(own.stream, CAPTURE_GLOBALLY));
        assert_cuda(cuMemsetD32Async(own.memory, 1, 1, own.stream));
        wf_export_release(owner);
        wf_export_release(export_filled(*state, 7, &address));
        assert_values(WF_EXPR_IN(*state, "sum(arange($1))", 1001), WF_I64, WF_SHAPE(), 500500);
        /* This empties the pool. */
        assert_ok(wf_set(*state, WF_OPT_MEMORY_LIMIT, 0));
        assert_cuda(cuStreamEndCapture(own.stream, &graph));
        assert_cuda(cuGraphDestroy(graph));
        end_program(own);
    }
}

static void a_call_can_be_captured_into_the_programs_own_graph(void **state)
{
    const program_stream own = begin_program(*state, CU_STREAM_NON_BLOCKING);
    wf_context *context = wf_cuda_open(wf_context_device(*state), own.stream);
    const wf_array x = wf_placeholder(context, WF_I32, WF_SHAPE(1));
    wf_function *steps =
        WF_COMPILE("for i in range(200):\n x = x + int32(sum(concat((x, x)) % 2 + 1))\nx", x);
    wf_function *waits = WF_COMPILE("while x < 9:\n x = x + 1\nx", x);
    void *memory = (void *)(uintptr_t)own.memory;
    CUgraph graph = NULL;
    CUgraphExec runnable = NULL;
    assert_cuda(cuMemsetD32Async(own.memory, 1, 1, own.stream));
    assert_cuda(cuStreamBeginCapture_v2(own.stream, CAPTURE_GLOBALLY));
    assert_ok(wf_call(steps, &memory, (const void *[]){memory}));
    assert_fails(wf_call(waits, &memory, (const void *[]){memory}), WF_ERROR_ARGUMENT,
                 "being captured");
    assert_cuda(cuStreamEndCapture(own.stream, &graph));
    assert_cuda(cuGraphInstantiateWithFlags(&runnable, graph, 0));
    for (int time = 0; time < 3; time++)
        assert_cuda(cuGraphLaunch(runnable, own.stream));
    int32_t seen = 0;
    assert_cuda(cuMemcpyDtoHAsync_v2(&seen, own.memory, sizeof seen, own.stream));
    assert_cuda(cuStreamSynchronize(own.stream));
    assert_int_equal(seen, 1 + 3 * 200 * 4);
    assert_cuda(cuGraphExecDestroy(runnable));
    assert_cuda(cuGraphDestroy(graph));
    wf_function_release(steps);
    wf_function_release(waits);
    wf_close(context);
    end_program(own);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(exporting_in_a_loop_does_not_wait_for_another_stream),
        DEVICE_TEST(a_blocking_stream_may_still_read_a_released_export),
        DEVICE_TEST(a_capture_on_another_stream_is_not_broken),
        DEVICE_TEST(a_call_can_be_captured_into_the_programs_own_graph)};
    return RUN_SUITE(tests);
}
