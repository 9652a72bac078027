#include "tests/device/cuda_standin.h"

#include "jit/cuda/cuda_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define DECLARE(result, name, parameters) result name parameters;
CUDA_FUNCTIONS(DECLARE)

enum { INVALID_CONTEXT = 201, ILLEGAL_ADDRESS = 700, CAPTURE_IMPLICIT = 906 };

static standin_state state = {.major = 9, .version = 13000};

standin_state *cuda_standin(void)
{
    return &state;
}

bool cuda_standin_strikes(void)
{
    return ++state.calls == state.failing_call;
}

static CUresult context_health(void)
{
    if (state.bound_contexts == 0 || state.contexts[state.bound_contexts - 1] != &state)
        return INVALID_CONTEXT;
    return state.lost ? ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

static CUresult health(void)
{
    return cuda_standin_strikes() ? state.failure : context_health();
}

/* Giving something back never runs out of memory. */
static CUresult count(int *counter, int change)
{
    const CUresult result = change < 0 ? context_health() : health();
    if (result == CUDA_SUCCESS || (change < 0 && result == ILLEGAL_ADDRESS))
        *counter += change;
    return result;
}

/* For the calls that a capture on another stream forbids, unless the thread's mode is relaxed. */
static void note_unsafe_call(void)
{
    state.broke_capture |= state.capturing && state.capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
}

static CUresult move(void *to, const void *from, size_t bytes, CUstream stream)
{
    (void)stream;
    const CUresult result = health();
    if (result == CUDA_SUCCESS)
        memmove(to, from, bytes);
    return result;
}

CUresult cuInit(unsigned flags)
{
    return flags;
}

CUresult cuDriverGetVersion(int *version)
{
    *version = state.version;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    *name = error == ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : NULL;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **meaning)
{
    *meaning = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : NULL;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *devices)
{
    *devices = 1 + state.has_second_device;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *gpu, int index)
{
    *gpu = index;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice gpu)
{
    snprintf(name, (size_t)size, "stand-in %d", gpu);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice gpu)
{
    (void)gpu;
    *bytes = 1 << 30;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice gpu)
{
    if (attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
        *value = 4;
    else if (gpu == 1)
        *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0;
    else
        *value =
            attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? state.major : state.minor;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice gpu)
{
    (void)gpu;
    *context = (CUcontext)&state;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context)
{
    state.contexts[state.bound_contexts++] = context;
    return context == (CUcontext)&state ? CUDA_SUCCESS : INVALID_CONTEXT;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context)
{
    *context = (CUcontext)&state;
    return count(&state.bound_contexts, -1);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    const CUstreamCaptureMode previous = state.capture_mode;
    state.capture_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    (void)flags;
    const CUresult result = count(&state.streams, 1);
    if (result == CUDA_SUCCESS)
        *stream = (CUstream)&state.streams;
    return result;
}

CUresult cuStreamDestroy_v2(CUstream stream)
{
    (void)stream;
    return count(&state.streams, -1);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    (void)stream;
    *context = (CUcontext)&state;
    return health();
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    *status = CU_STREAM_CAPTURE_STATUS_NONE;
    return state.capturing && stream == STANDIN_LEGACY_STREAM ? CAPTURE_IMPLICIT : health();
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    (void)stream, (void)event, (void)flags;
    state.followed_stream = state.recorded_stream;
    return health();
}

CUresult cuStreamSynchronize(CUstream stream)
{
    (void)stream;
    note_unsafe_call();
    state.waits++;
    return health();
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes)
{
    note_unsafe_call();
    const CUresult result = state.full ? CUDA_ERROR_OUT_OF_MEMORY : count(&state.allocations, 1);
    if (result == CUDA_SUCCESS)
        *address = (uintptr_t)calloc(bytes, 1);
    return result;
}

CUresult cuMemFree_v2(CUdeviceptr address)
{
    note_unsafe_call();
    state.waits++;
    free((void *)(uintptr_t)address);
    return count(&state.allocations, -1);
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    return move((void *)(uintptr_t)to, from, bytes, stream);
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return move(to, (void *)(uintptr_t)from, bytes, stream);
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return move((void *)(uintptr_t)to, (void *)(uintptr_t)from, bytes, stream);
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    *module = (CUmodule)&state.modules;
    snprintf(state.image, sizeof state.image, "%s", (const char *)image);
    state.loaded_cubin = memcmp(image, "\177ELF", 4) == 0;
    return count(&state.modules, 1);
}

CUresult cuModuleUnload(CUmodule module)
{
    (void)module;
    return count(&state.modules, -1);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    (void)name;
    *function = (CUfunction)module;
    return health();
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                        CUstream stream, void **arguments, void **extra)
{
    (void)function, (void)grid_x, (void)grid_y, (void)grid_z, (void)shared, (void)arguments,
        (void)extra;
    state.block_threads = block_x * block_y * block_z;
    state.launch_stream = stream;
    return count(&state.launches, 1);
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode)
{
    (void)stream, (void)mode;
    return health();
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    (void)stream;
    *graph = (CUgraph)&state.graphs;
    return count(&state.graphs, 1);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *made, CUgraph graph, unsigned long long flags)
{
    (void)flags;
    *made = (CUgraphExec)graph;
    return count(&state.graphs, 1);
}

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream)
{
    (void)graph, (void)stream;
    return count(&state.replays, 1);
}

CUresult cuGraphDestroy(CUgraph graph)
{
    (void)graph;
    return count(&state.graphs, -1);
}

CUresult cuGraphExecDestroy(CUgraphExec graph)
{
    (void)graph;
    return count(&state.graphs, -1);
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    (void)flags;
    const CUresult result = count(&state.events, 1);
    if (result == CUDA_SUCCESS)
        *event = (CUevent)&state.events;
    return result;
}

CUresult cuEventDestroy_v2(CUevent event)
{
    (void)event;
    return count(&state.events, -1);
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    (void)event;
    state.recorded_stream = stream;
    state.broke_capture |= state.capturing && stream == STANDIN_LEGACY_STREAM;
    return health();
}

CUresult cuEventSynchronize(CUevent event)
{
    (void)event;
    return health();
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    (void)start, (void)end;
    *milliseconds = 2;
    return health();
}
