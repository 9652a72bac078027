/* One in-order command queue. OpenCL itself keeps a released object until its commands finish. */
#include "codegen/emit.h"
#include "jit/opencl/memory.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct opencl_state {
    cl_device_id id;
    cl_context context;
    cl_ulong memory_bytes;
    bool holds_queue;
    /* A CPU driver compiles and runs on threads in this process, and crashes if the process exits
     * under them. So on a CPU, a launch waits. */
    bool waits;
} opencl_state;

typedef struct opencl_code {
    cl_kernel entry;
    pthread_mutex_t lock; /* arguments belong to the kernel object, from setting to enqueueing */
} opencl_code;

static wf_status create_queue(connection *link, opencl_state *state)
{
    cl_int result = CL_SUCCESS;
    state->id = platform_device(link->index);
    TRY(platform_context(link->index, &state->context));
    link->queue =
        opencl.clCreateCommandQueue(state->context, state->id, CL_QUEUE_PROFILING_ENABLE, &result);
    return opencl_check(result, "create a queue");
}

static wf_status ask_queue(const connection *link, cl_uint question, size_t size, void *answer)
{
    return opencl_check(opencl.clGetCommandQueueInfo(link->queue, question, size, answer, NULL),
                        "inspect the queue");
}

static wf_status adopt_queue(connection *link, opencl_state *state)
{
    cl_ulong properties = 0;
    TRY(ask_queue(link, CL_QUEUE_PROPERTIES, sizeof properties, &properties));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return error_set(WF_ERROR_ARGUMENT, "the queue must run its commands in order");
    TRY(ask_queue(link, CL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&state->id));
    TRY(ask_queue(link, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&state->context));
    TRY(platform_index(state->id, &link->index));
    return opencl_check(opencl.clRetainCommandQueue(link->queue), "retain the queue");
}

static wf_status opencl_open(connection *link)
{
    opencl_state *state = link->state = calloc(1, sizeof *state);
    if (!state)
        return error_out_of_memory();
    TRY(link->adopted ? adopt_queue(link, state) : create_queue(link, state));
    state->holds_queue = true;
    state->waits = platform_is_cpu(state->id);
    TRY(opencl_check(opencl.clGetDeviceInfo(state->id, CL_DEVICE_GLOBAL_MEM_SIZE,
                                            sizeof state->memory_bytes, &state->memory_bytes, NULL),
                     "ask for its memory"));
    return platform_describe(state->id, &link->capabilities, &link->identity);
}

static void opencl_close(connection *link)
{
    opencl_state *state = link->state;
    if (state && state->holds_queue)
        opencl.clReleaseCommandQueue(link->queue);
    free(state);
}

static wf_status opencl_sync(connection *link)
{
    return opencl_check(opencl.clFinish(link->queue), "finish its work");
}

static wf_status opencl_allocate(connection *link, size_t bytes, void **memory)
{
    const opencl_state *state = link->state;
    /* Some drivers accept any size, and fail only when the buffer is first used. */
    if (bytes > (size_t)state->memory_bytes)
        return error_set(WF_ERROR_MEMORY, "the OpenCL device has only %zu bytes",
                         (size_t)state->memory_bytes);
    cl_int result = CL_SUCCESS;
    *memory = opencl.clCreateBuffer(state->context, CL_MEM_READ_WRITE, bytes, NULL, &result);
    return opencl_check(result, "allocate");
}

static void opencl_deallocate(connection *link, void *memory, size_t bytes)
{
    (void)link;
    (void)bytes;
    opencl.clReleaseMemObject(memory);
}

static wf_status opencl_inspect(connection *link, void *memory, memory_facts *facts)
{
    const opencl_state *state = link->state;
    return memory_inspect(state->context, memory, facts);
}

static wf_status opencl_upload(connection *link, void *to, const void *from, size_t bytes)
{
    return opencl_check(
        opencl.clEnqueueWriteBuffer(link->queue, to, CL_TRUE, 0, bytes, from, 0, NULL, NULL),
        "copy to the device");
}

static wf_status opencl_download(connection *link, void *to, void *from, size_t bytes)
{
    return memory_download(link->queue, to, from, bytes);
}

static wf_status opencl_copy(connection *link, void *to, void *from, size_t bytes)
{
    return memory_copy(link->queue, to, from, bytes);
}

static void add_build_log(const opencl_state *state, cl_program unit)
{
    size_t size = 0;
    opencl.clGetProgramBuildInfo(unit, state->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && opencl.clGetProgramBuildInfo(unit, state->id, CL_PROGRAM_BUILD_LOG, size, log,
                                            NULL) == CL_SUCCESS)
        error_format("%s\n%s", wf_last_error(), log);
    free(log);
}

/* Without -w, some drivers print a count of warnings. */
static const char *build_options(const kernel *description)
{
    const uint32_t features = description->device.features;
    if (features & TARGET_FAST_MATH)
        return "-cl-std=CL1.2 -w -cl-mad-enable";
    return features & TARGET_INEXACT_FLOAT32
               ? "-cl-std=CL1.2 -w"
               : "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt";
}

static wf_status build(const opencl_state *state, cl_program unit, const kernel *description,
                       void **code)
{
    cl_int result =
        opencl.clBuildProgram(unit, 1, &state->id, build_options(description), NULL, NULL);
    const wf_status status = opencl_check(result, "compile a kernel");
    if (status != WF_OK) {
        add_build_log(state, unit);
        return status;
    }
    cl_kernel entry = opencl.clCreateKernel(unit, KERNEL_ENTRY, &result);
    TRY(opencl_check(result, "find a kernel's entry"));
    opencl_code *built = malloc(sizeof *built);
    if (!built) {
        opencl.clReleaseKernel(entry);
        return error_out_of_memory();
    }
    built->entry = entry;
    pthread_mutex_init(&built->lock, NULL);
    *code = built;
    return WF_OK;
}

/* Gives nothing in a caller's context of several devices, whose kernels then skip the disk. */
static void fetch_binary(cl_program unit, text *binary)
{
    cl_uint devices = 0;
    size_t size = 0;
    opencl.clGetProgramInfo(unit, CL_PROGRAM_NUM_DEVICES, sizeof devices, &devices, NULL);
    if (devices == 1)
        opencl.clGetProgramInfo(unit, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *bytes = size ? malloc(size) : NULL;
    if (bytes && opencl.clGetProgramInfo(unit, CL_PROGRAM_BINARIES, sizeof bytes, (void *)&bytes,
                                         NULL) == CL_SUCCESS)
        text_append_bytes(binary, bytes, size);
    free(bytes);
}

static wf_status opencl_compile(connection *link, compilation *job)
{
    const opencl_state *state = link->state;
    cl_int result = CL_SUCCESS;
    cl_program unit =
        opencl.clCreateProgramWithSource(state->context, 1, &job->source, NULL, &result);
    TRY(opencl_check(result, "read a kernel"));
    const wf_status status = build(state, unit, job->description, &job->code);
    if (status == WF_OK && job->wants_binary)
        fetch_binary(unit, &job->binary);
    opencl.clReleaseProgram(unit);
    return status;
}

static wf_status opencl_load(connection *link, const kernel *description, const text *binary,
                             void **code)
{
    const opencl_state *state = link->state;
    const unsigned char *bytes = (const unsigned char *)binary->characters;
    cl_int result = CL_SUCCESS;
    cl_program unit = opencl.clCreateProgramWithBinary(state->context, 1, &state->id,
                                                       &binary->length, &bytes, NULL, &result);
    TRY(opencl_check(result, "load a kernel"));
    const wf_status status = build(state, unit, description, code);
    opencl.clReleaseProgram(unit);
    return status;
}

static void opencl_unload(connection *link, void *code)
{
    (void)link;
    opencl_code *built = code;
    opencl.clReleaseKernel(built->entry);
    free(built);
}

static wf_status enqueue(const connection *link, cl_kernel entry, const kernel *description,
                         const launch *request, cl_event *event)
{
    for (int32_t i = 0; i < description->parameter_count; i++)
        TRY(opencl_check(opencl.clSetKernelArg(entry, (cl_uint)i,
                                               kernel_parameter_bytes(description, i),
                                               &request->words[i]),
                         "pass an argument"));
    const size_t group = (size_t)description->device.block_size;
    const size_t threads = (size_t)request->tasks * group;
    const cl_int result = opencl.clEnqueueNDRangeKernel(link->queue, entry, 1, NULL, &threads,
                                                        &group, 0, NULL, event);
    const wf_status status = opencl_check(result, "launch a kernel");
    /* Here it can mean too many registers for the group, which a smaller kernel may not need. */
    return result == CL_OUT_OF_RESOURCES ? WF_ERROR_LIMIT : status;
}

/* A caller's queue may keep no times. */
static void read_time(cl_event event, int64_t *nanoseconds)
{
    cl_ulong start = 0, end = 0;
    if (opencl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                       NULL) == CL_SUCCESS &&
        opencl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) ==
            CL_SUCCESS)
        *nanoseconds = (int64_t)(end - start);
}

static wf_status start_work(connection *link)
{
    const opencl_state *state = link->state;
    return state->waits ? opencl_sync(link)
                        : opencl_check(opencl.clFlush(link->queue), "start work");
}

static wf_status opencl_launch(connection *link, void *code, const kernel *description,
                               const launch *request, int64_t *nanoseconds)
{
    opencl_code *built = code;
    cl_event event = NULL;
    pthread_mutex_lock(&built->lock);
    wf_status status =
        enqueue(link, built->entry, description, request, nanoseconds ? &event : NULL);
    pthread_mutex_unlock(&built->lock);
    TRY(status);
    status = nanoseconds ? opencl_sync(link) : start_work(link);
    if (nanoseconds) {
        read_time(event, nanoseconds);
        opencl.clReleaseEvent(event);
    }
    return status;
}

const backend opencl_backend = {.name = "opencl",
                                .id = WF_BACKEND_OPENCL,
                                .discover = platform_discover,
                                .open = opencl_open,
                                .close = opencl_close,
                                .sync = opencl_sync,
                                .allocate = opencl_allocate,
                                .deallocate = opencl_deallocate,
                                .inspect = opencl_inspect,
                                .upload = opencl_upload,
                                .download = opencl_download,
                                .copy = opencl_copy,
                                .compile = opencl_compile,
                                .load = opencl_load,
                                .unload = opencl_unload,
                                .launch = opencl_launch,
                                .start_work = start_work};
