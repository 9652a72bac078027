#include "jit/opencl/memory.h"

static wf_status ask(cl_mem memory, cl_uint question, size_t size, void *answer)
{
    return opencl_check(opencl.clGetMemObjectInfo(memory, question, size, answer, NULL),
                        "inspect the cl_mem");
}

wf_status memory_is_aligned(cl_mem memory, size_t alignment, bool *is_aligned)
{
    void *address = NULL;
    TRY(ask(memory, CL_MEM_HOST_PTR, sizeof address, (void *)&address));
    *is_aligned = (uintptr_t)address % alignment == 0;
    return WF_OK;
}

wf_status memory_inspect(cl_context context, cl_mem memory, memory_facts *facts)
{
    cl_context owner = NULL;
    cl_uint type = 0;
    cl_ulong flags = 0;
    bool is_aligned = false;
    TRY(ask(memory, CL_MEM_CONTEXT, sizeof(cl_context), (void *)&owner));
    if (owner != context)
        return error_set(WF_ERROR_ARGUMENT, "the cl_mem and the queue are of different contexts");
    TRY(ask(memory, CL_MEM_TYPE, sizeof type, &type));
    if (type != CL_MEM_OBJECT_BUFFER)
        return error_set(WF_ERROR_ARGUMENT, "the cl_mem is an image or a pipe, not a buffer");
    TRY(ask(memory, CL_MEM_FLAGS, sizeof flags, &flags));
    TRY(memory_is_aligned(memory, KERNEL_ALIGNMENT, &is_aligned));
    facts->readable = is_aligned && !(flags & CL_MEM_WRITE_ONLY);
    facts->writable = is_aligned && !(flags & CL_MEM_READ_ONLY);
    return ask(memory, CL_MEM_SIZE, sizeof facts->bytes, &facts->bytes);
}

wf_status memory_copy(cl_command_queue queue, cl_mem to, cl_mem from, size_t bytes)
{
    return opencl_check(opencl.clEnqueueCopyBuffer(queue, from, to, 0, 0, bytes, 0, NULL, NULL),
                        "copy");
}

wf_status memory_stage(cl_command_queue queue, cl_mem memory, size_t bytes, bool is_filled,
                       cl_mem *staged)
{
    cl_context context = NULL;
    cl_int result = CL_SUCCESS;
    TRY(ask(memory, CL_MEM_CONTEXT, sizeof(cl_context), (void *)&context));
    cl_mem fresh = opencl.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &result);
    TRY(opencl_check(result, "allocate"));
    const wf_status status = is_filled ? memory_copy(queue, fresh, memory, bytes) : WF_OK;
    if (status == WF_OK)
        *staged = fresh;
    else
        opencl.clReleaseMemObject(fresh);
    return status;
}

wf_status memory_download(cl_command_queue queue, void *to, cl_mem from, size_t bytes)
{
    cl_ulong flags = 0;
    cl_mem source = from;
    TRY(ask(from, CL_MEM_FLAGS, sizeof flags, &flags));
    if (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
        TRY(memory_stage(queue, from, bytes, true, &source));
    const cl_int result =
        opencl.clEnqueueReadBuffer(queue, source, CL_TRUE, 0, bytes, to, 0, NULL, NULL);
    if (source != from)
        opencl.clReleaseMemObject(source);
    return opencl_check(result, "copy from the device");
}
