/* The ICD loader, and what its devices can do. */
#ifndef WEFT_JIT_OPENCL_PLATFORM_H
#define WEFT_JIT_OPENCL_PLATFORM_H

#include "jit/backend.h"
#include "jit/opencl/opencl_api.h"

typedef struct opencl_api {
    OPENCL_FUNCTIONS(LIBRARY_POINTER)
} opencl_api;

/* Valid once platform_discover has succeeded. */
extern opencl_api opencl;

wf_status opencl_check(cl_int result, const char *action);

/* Lists the usable devices of every platform, GPUs first. */
wf_status platform_discover(device_list *found);
cl_device_id platform_device(int index);
wf_status platform_index(cl_device_id id, int *index);

/* Weft's own context on a device: made on first use, shared, and never released. */
wf_status platform_context(int index, cl_context *context);

bool platform_is_cpu(cl_device_id id);
wf_status platform_describe(cl_device_id id, target *capabilities, text *identity);

#endif
