/* One stream in the device's primary context, which the CUDA runtime shares. Every entry pushes
 * that context and pops it, so the caller's current one is left as it was. */
#include "jit/backend.h"

#include "codegen/emit.h"
#include "jit/cuda/cublas.h"
#include "jit/cuda/cuda_api.h"
#include "jit/cuda/cufft.h"
#include "jit/cuda/cusolver.h"
#include "jit/cuda/nvrtc.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STACK_PARAMETERS = 256, LEGACY_STREAM = 1, PER_THREAD_STREAM = 2 };

typedef struct cuda_state {
    CUcontext context;
    cuda_platform platform;
    nvrtc_compiler compiler;
    cublas_session cublas;
    cusolver_session cusolver;
    cufft_session cufft;
} cuda_state;

typedef struct cuda_kernel {
    CUmodule module;
    CUfunction function;
} cuda_kernel;

static struct {
    CUDA_FUNCTIONS(LIBRARY_POINTER)
} driver;
static int driver_version;

static wf_status check(CUresult result, const char *action)
{
    if (result == CUDA_SUCCESS)
        return WF_OK;
    const char *name = NULL, *meaning = NULL;
    driver.cuGetErrorName(result, &name);
    driver.cuGetErrorString(result, &meaning);
    error_format("CUDA could not %s: %s (%s, %u)", action, meaning ? meaning : "unknown error",
                 name ? name : "code", result);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return WF_ERROR_MEMORY;
    return result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ? WF_ERROR_LIMIT : WF_ERROR_DEVICE;
}

/* In any other mode than the relaxed one, allocating or waiting here would break a graph capture
 * on one of the program's streams. This holds the caller's mode between enter and leave. */
static _Thread_local CUstreamCaptureMode capture_mode;

static wf_status enter(const connection *link)
{
    const cuda_state *state = link->state;
    TRY(check(driver.cuCtxPushCurrent_v2(state->context), "bind its context"));
    capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    driver.cuThreadExchangeStreamCaptureMode(&capture_mode);
    return WF_OK;
}

static wf_status leave(wf_status status)
{
    CUcontext popped = NULL;
    driver.cuThreadExchangeStreamCaptureMode(&capture_mode);
    driver.cuCtxPopCurrent_v2(&popped);
    return status;
}

/* While this thread records a graph, its launches and copies go to a stream of their own. Other
 * threads can then go on using the context's. */
static _Thread_local CUstream recording_stream;

static CUstream stream_of(const connection *link)
{
    return recording_stream ? recording_stream : link->queue;
}

static CUdeviceptr address_of(const void *memory)
{
    return (uintptr_t)memory;
}

static wf_status describe(int index, device_facts *facts)
{
    CUdevice gpu = 0;
    size_t bytes = 0;
    TRY(check(driver.cuDeviceGet(&gpu, index), "find a device"));
    TRY(check(driver.cuDeviceGetName(facts->model, DEVICE_MODEL_BYTES - 1, gpu), "name a device"));
    TRY(check(driver.cuDeviceTotalMem_v2(&bytes, gpu), "measure a device"));
    facts->memory_bytes = (int64_t)bytes;
    return WF_OK;
}

static wf_status ask(CUdevice gpu, CUdevice_attribute attribute, int *value)
{
    return check(driver.cuDeviceGetAttribute(value, attribute, gpu), "describe a device");
}

static wf_status find_platform(int index, cuda_platform *platform)
{
    CUdevice gpu = 0;
    int major = 0, minor = 0;
    TRY(check(driver.cuDeviceGet(&gpu, index), "find a device"));
    TRY(ask(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major));
    TRY(ask(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor));
    *platform = (cuda_platform){driver_version, 10 * major + minor};
    return WF_OK;
}

/* The default is the first device that has a compiler. The others keep their numbers. */
static wf_status choose_default(device_list *found)
{
    wf_status status = WF_ERROR_UNAVAILABLE;
    for (int index = 0; index < found->count && status == WF_ERROR_UNAVAILABLE; index++) {
        cuda_platform platform;
        nvrtc_compiler compiler;
        TRY(find_platform(index, &platform));
        status = nvrtc_open(platform, &compiler);
        found->default_index = index;
    }
    return status;
}

static wf_status cuda_discover(device_list *found)
{
    static const char *const files[] = {"libcuda.so.1", NULL};
    static const char *const symbols[] = {CUDA_FUNCTIONS(LIBRARY_NAME) NULL};
    const library_request request = {.title = "the CUDA driver",
                                     .advice = "install NVIDIA's driver",
                                     .variable = "WEFT_CUDA_LIBRARY",
                                     .files = files,
                                     .symbols = symbols};
    void *library = NULL;
    int count = 0;
    TRY(library_load(&request, &driver, &library));
    if (check(driver.cuInit(0), "start") != WF_OK)
        return WF_ERROR_UNAVAILABLE;
    TRY(check(driver.cuDriverGetVersion(&driver_version), "tell its version"));
    TRY(check(driver.cuDeviceGetCount(&count), "count its devices"));
    if (count == 0)
        return error_set(WF_ERROR_UNAVAILABLE, "the CUDA driver reports no device");
    for (; found->count < count && found->count < BACKEND_MAX_DEVICES; found->count++)
        TRY(describe(found->count, &found->devices[found->count]));
    return choose_default(found);
}

static wf_status create_stream(connection *link)
{
    CUstream stream = NULL;
    TRY(check(driver.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "create a stream"));
    link->queue = stream;
    return WF_OK;
}

static wf_status check_adopted_stream(const connection *link)
{
    const cuda_state *state = link->state;
    if ((uintptr_t)link->queue == PER_THREAD_STREAM)
        return error_set(WF_ERROR_ARGUMENT, "the per-thread default stream is a different stream "
                                            "on each thread, and a context needs a single one");
    CUcontext owner = NULL;
    TRY(check(driver.cuStreamGetCtx(link->queue, &owner), "inspect the stream"));
    if (owner != state->context)
        return error_set(WF_ERROR_ARGUMENT, "the stream is not in the primary context of cuda:%d",
                         link->index);
    return WF_OK;
}

static wf_status cuda_open(connection *link)
{
    cuda_state *state = link->state = calloc(1, sizeof *state);
    if (!state)
        return error_out_of_memory();
    CUdevice gpu = 0;
    link->capabilities = backend_typical_gpu(LANGUAGE_CUDA);
    TRY(check(driver.cuDeviceGet(&gpu, link->index), "find a device"));
    TRY(ask(gpu, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &link->capabilities.processors));
    TRY(find_platform(link->index, &state->platform));
    cublas_begin(&state->cublas, state->platform);
    cufft_begin(&state->cufft, state->platform);
    cusolver_begin(&state->cusolver, state->platform);
    TRY(nvrtc_open(state->platform, &state->compiler));
    if (state->compiler.architecture < 60)
        link->capabilities.features |= TARGET_NO_FLOAT64_ATOMIC_ADD;
    nvrtc_identify(&state->compiler, &link->identity);
    text_print(&link->identity, "driver %d, device %d", driver_version, state->platform.capability);
    /* Never released, as in the CUDA runtime: making it again takes a large part of a second. */
    TRY(check(driver.cuDevicePrimaryCtxRetain(&state->context, gpu), "create a context"));
    TRY(enter(link));
    return leave(link->adopted ? check_adopted_stream(link) : create_stream(link));
}

static void cuda_close(connection *link)
{
    cuda_state *state = link->state;
    if (state && state->cublas.handle && enter(link) == WF_OK) {
        cublas_end(&state->cublas);
        leave(WF_OK);
    }
    if (state && state->cufft.plans.newest && enter(link) == WF_OK) {
        cache_clear(&state->cufft.plans);
        leave(WF_OK);
    }
    if (state && state->cusolver.handle && enter(link) == WF_OK) {
        cusolver_end(&state->cusolver);
        leave(WF_OK);
    }
    if (state && !link->adopted && link->queue && enter(link) == WF_OK) {
        driver.cuStreamDestroy_v2(link->queue);
        leave(WF_OK);
    }
    free(link->state);
}

static wf_status finish(const connection *link)
{
    return check(driver.cuStreamSynchronize(link->queue), "finish its work");
}

static wf_status cuda_sync(connection *link)
{
    TRY(enter(link));
    return leave(finish(link));
}

static wf_status cuda_allocate(connection *link, size_t bytes, void **memory)
{
    CUdeviceptr address = 0;
    TRY(enter(link));
    TRY(leave(check(driver.cuMemAlloc_v2(&address, bytes), "allocate")));
    *memory = (void *)(uintptr_t)address;
    return WF_OK;
}

static void cuda_deallocate(connection *link, void *memory, size_t bytes)
{
    (void)bytes;
    if (enter(link) != WF_OK)
        return;
    /* For memory from cuMemAlloc, the driver itself lets queued work finish first. */
    driver.cuMemFree_v2(address_of(memory));
    leave(WF_OK);
}

static bool is_capturing(CUstream stream)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    return driver.cuStreamIsCapturing(stream, &status) != CUDA_SUCCESS ||
           status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/* PyTorch and CuPy drop a tensor while their default stream may still be reading it. The legacy
 * stream also stands for every blocking one, and cannot be used while any of them is captured. */
static bool cuda_follow_readers(connection *link)
{
    if (enter(link) != WF_OK)
        return false;
    CUstream legacy = (CUstream)LEGACY_STREAM;
    CUevent event = NULL;
    const bool follows = !is_capturing(legacy) && !is_capturing(link->queue) &&
                         driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING) == CUDA_SUCCESS &&
                         driver.cuEventRecord(event, legacy) == CUDA_SUCCESS &&
                         driver.cuStreamWaitEvent(link->queue, event, 0) == CUDA_SUCCESS;
    if (event)
        driver.cuEventDestroy_v2(event);
    leave(WF_OK);
    return follows;
}

/* The wait matters for pinned host memory, which the device reads or writes later. */
static wf_status finish_transfer(const connection *link, CUresult started)
{
    TRY(check(started, "copy between host and device"));
    return finish(link);
}

static wf_status cuda_upload(connection *link, void *to, const void *from, size_t bytes)
{
    TRY(enter(link));
    return leave(finish_transfer(
        link, driver.cuMemcpyHtoDAsync_v2(address_of(to), from, bytes, link->queue)));
}

static wf_status cuda_download(connection *link, void *to, void *from, size_t bytes)
{
    TRY(enter(link));
    return leave(finish_transfer(
        link, driver.cuMemcpyDtoHAsync_v2(to, address_of(from), bytes, link->queue)));
}

static wf_status cuda_copy(connection *link, void *to, void *from, size_t bytes)
{
    TRY(enter(link));
    return leave(
        check(driver.cuMemcpyDtoDAsync_v2(address_of(to), address_of(from), bytes, stream_of(link)),
              "copy"));
}

static wf_status cuda_compile(connection *link, compilation *job)
{
    const cuda_state *state = link->state;
    return nvrtc_compile(&state->compiler, job->source,
                         job->description->device.features & TARGET_FAST_MATH, &job->binary);
}

static wf_status load_module(const text *binary, cuda_kernel *loaded)
{
    TRY(check(driver.cuModuleLoadData(&loaded->module, binary->characters), "load a kernel"));
    const wf_status status =
        check(driver.cuModuleGetFunction(&loaded->function, loaded->module, KERNEL_ENTRY),
              "find a kernel's entry");
    if (status != WF_OK)
        driver.cuModuleUnload(loaded->module);
    return status;
}

static wf_status cuda_load(connection *link, const kernel *description, const text *binary,
                           void **code)
{
    (void)description;
    TRY(enter(link));
    cuda_kernel *loaded = malloc(sizeof *loaded);
    const wf_status status = leave(loaded ? load_module(binary, loaded) : error_out_of_memory());
    if (status == WF_OK)
        *code = loaded;
    else
        free(loaded);
    return status;
}

static void cuda_unload(connection *link, void *code)
{
    cuda_kernel *loaded = code;
    if (enter(link) == WF_OK) {
        driver.cuStreamSynchronize(link->queue);
        driver.cuModuleUnload(loaded->module);
        leave(WF_OK);
    }
    free(loaded);
}

static wf_status enqueue(const connection *link, const cuda_kernel *loaded,
                         const kernel *description, const launch *request)
{
    if (request->tasks > INT32_MAX)
        return error_set(WF_ERROR_LIMIT, "a CUDA grid cannot hold %" PRId64 " blocks",
                         request->tasks);
    /* The driver knows each parameter's size, and a value is in its word's low bytes. */
    const size_t count = (size_t)description->parameter_count;
    void *few[STACK_PARAMETERS];
    void **arguments = count <= STACK_PARAMETERS ? few : (void **)malloc(count * sizeof(void *));
    if (!arguments)
        return error_out_of_memory();
    for (size_t i = 0; i < count; i++)
        arguments[i] = (void *)&request->words[i];
    const CUresult result = driver.cuLaunchKernel(loaded->function, (unsigned)request->tasks, 1, 1,
                                                  (unsigned)description->device.block_size, 1, 1, 0,
                                                  stream_of(link), arguments, NULL);
    if (arguments != few)
        free((void *)arguments);
    return check(result, "launch a kernel");
}

static wf_status enqueue_timed(const connection *link, const cuda_kernel *loaded,
                               const kernel *description, const launch *request,
                               int64_t *nanoseconds)
{
    CUevent start = NULL, end = NULL;
    wf_status status = check(driver.cuEventCreate(&start, CU_EVENT_DEFAULT), "create an event");
    if (status == WF_OK)
        status = check(driver.cuEventCreate(&end, CU_EVENT_DEFAULT), "create an event");
    if (status == WF_OK)
        status = check(driver.cuEventRecord(start, link->queue), "record an event");
    if (status == WF_OK)
        status = enqueue(link, loaded, description, request);
    float milliseconds = 0;
    if (status == WF_OK && driver.cuEventRecord(end, link->queue) == CUDA_SUCCESS &&
        driver.cuEventSynchronize(end) == CUDA_SUCCESS &&
        driver.cuEventElapsedTime(&milliseconds, start, end) == CUDA_SUCCESS)
        *nanoseconds = (int64_t)(milliseconds * 1e6);
    if (start)
        driver.cuEventDestroy_v2(start);
    if (end)
        driver.cuEventDestroy_v2(end);
    return status;
}

static wf_status cuda_launch(connection *link, void *code, const kernel *description,
                             const launch *request, int64_t *nanoseconds)
{
    TRY(enter(link));
    return leave(nanoseconds ? enqueue_timed(link, code, description, request, nanoseconds)
                             : enqueue(link, code, description, request));
}

static wf_status capture(CUstream stream, wf_status (*enqueue_all)(void *job), void *job,
                         CUgraphExec *made)
{
    TRY(check(driver.cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_RELAXED),
              "begin a graph"));
    const CUstreamCaptureMode callers_mode = capture_mode;
    recording_stream = stream;
    wf_status status = enqueue_all(job);
    recording_stream = NULL;
    capture_mode = callers_mode;
    CUgraph graph = NULL;
    const CUresult ended = driver.cuStreamEndCapture(stream, &graph);
    if (status == WF_OK)
        status = check(ended, "record a graph");
    if (status == WF_OK)
        status = check(driver.cuGraphInstantiateWithFlags(made, graph, 0), "prepare a graph");
    if (graph)
        driver.cuGraphDestroy(graph);
    return status;
}

static wf_status cuda_record(connection *link, wf_status (*enqueue_all)(void *job), void *job,
                             void **graph)
{
    TRY(enter(link));
    CUstream stream = NULL;
    CUgraphExec made = NULL;
    wf_status status =
        check(driver.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "create a stream");
    if (status == WF_OK) {
        status = capture(stream, enqueue_all, job, &made);
        driver.cuStreamDestroy_v2(stream);
    }
    *graph = made;
    return leave(status);
}

static wf_status cuda_replay(connection *link, void *graph)
{
    TRY(enter(link));
    return leave(check(driver.cuGraphLaunch(graph, link->queue), "launch a graph"));
}

/* The driver frees a graph that is still running once it has finished. */
static void cuda_forget(connection *link, void *graph)
{
    if (enter(link) != WF_OK)
        return;
    driver.cuGraphExecDestroy(graph);
    leave(WF_OK);
}

static bool cuda_is_capturing(connection *link)
{
    if (enter(link) != WF_OK)
        return false;
    const bool found = is_capturing(link->queue);
    leave(WF_OK);
    return found;
}

cublas_session *cuda_cublas_session(const connection *link)
{
    return &((cuda_state *)link->state)->cublas;
}

cufft_session *cuda_cufft_session(const connection *link)
{
    return &((cuda_state *)link->state)->cufft;
}

cusolver_session *cuda_cusolver_session(const connection *link)
{
    return &((cuda_state *)link->state)->cusolver;
}

const backend cuda_backend = {.name = "cuda",
                              .id = WF_BACKEND_CUDA,
                              .discover = cuda_discover,
                              .open = cuda_open,
                              .close = cuda_close,
                              .sync = cuda_sync,
                              .allocate = cuda_allocate,
                              .deallocate = cuda_deallocate,
                              .follow_readers = cuda_follow_readers,
                              .upload = cuda_upload,
                              .download = cuda_download,
                              .copy = cuda_copy,
                              .compile = cuda_compile,
                              .load = cuda_load,
                              .unload = cuda_unload,
                              .launch = cuda_launch,
                              .enter = enter,
                              .leave = leave,
                              .record = cuda_record,
                              .replay = cuda_replay,
                              .forget = cuda_forget,
                              .is_capturing = cuda_is_capturing};
