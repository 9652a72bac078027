#include "compiled_call.h"

#include <stdlib.h>
#include <weft/cuda.h>
#include <weft/host.h>
#include <weft/opencl.h>
#include <weft/vulkan.h>

static wf_status borrow(compiled_call *call, size_t at, wf_array array)
{
    if (!wf_context_of(array)) {
        call->memory[at] = &call->numbers[at];
        return wf_read(array, &call->numbers[at], (size_t)wf_bytes(array));
    }
    if (wf_array_backend(array) == WF_BACKEND_OPENCL)
        return wf_opencl_memory(array, (void **)&call->memory[at], &call->owners[at]);
    if (wf_array_backend(array) == WF_BACKEND_VULKAN)
        return wf_vulkan_pointer(array, &call->memory[at], &call->owners[at]);
    return (wf_array_backend(array) == WF_BACKEND_CUDA ? wf_cuda_pointer : wf_host_pointer)(
        array, &call->memory[at], &call->owners[at]);
}

/* The memory of an array that nothing reads again, so it may be overwritten. */
static wf_status allocate_result(compiled_call *call, wf_context *context, size_t at)
{
    const wf_scope scope = wf_scope_begin();
    const wf_array model = wf_function_result(call->function, at - call->argument_count);
    const wf_status status =
        borrow(call, at, wf_zeros(context, wf_dtype_of(model), wf_shape_of(model)));
    wf_scope_end(scope);
    return status;
}

wf_status compiled_call_open(compiled_call *call, const session *current)
{
    const size_t inputs = current->given->input_count, count = inputs + current->result_count;
    *call = (compiled_call){.function =
                                wf_compile(current->context, current->formula, inputs,
                                           (const char *const *)current->names, current->inputs),
                            .argument_count = inputs,
                            .count = count,
                            .memory = allocate_or_exit(count, sizeof(void *)),
                            .owners = allocate_or_exit(count, sizeof(wf_export *)),
                            .numbers = allocate_or_exit(count, sizeof(uint64_t))};
    /* A function that is NULL fails with the reason. */
    wf_status status = call->function ? WF_OK : compiled_call_run(call);
    for (size_t at = 0; status == WF_OK && at < count; at++)
        status = at < inputs ? borrow(call, at, current->inputs[at])
                             : allocate_result(call, current->context, at);
    return status;
}

wf_status compiled_call_run(const compiled_call *call)
{
    return wf_call(call->function, (void *const *)call->memory + call->argument_count,
                   call->memory);
}

void compiled_call_close(compiled_call *call)
{
    wf_function_release(call->function);
    for (size_t at = 0; at < call->count; at++)
        wf_export_release(call->owners[at]);
    free((void *)call->memory);
    free((void *)call->owners);
    free(call->numbers);
}
