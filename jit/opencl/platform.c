#include "jit/opencl/platform.h"

#include "jit/handlers.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DIMENSIONS = 16, STRING_BYTES = 1024 };

opencl_api opencl;
static cl_device_id device_ids[BACKEND_MAX_DEVICES];
static cl_context contexts[BACKEND_MAX_DEVICES];

static const char *error_name(cl_int result)
{
#define NAME_ERROR(name, value) \
    case name:                  \
        return #name;
    switch (result) {
        OPENCL_ERRORS(NAME_ERROR)
    default:
        return "error";
    }
}

wf_status opencl_check(cl_int result, const char *action)
{
    if (result == CL_SUCCESS)
        return WF_OK;
    error_format("OpenCL could not %s: %s (%d)", action, error_name(result), result);
    switch (result) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
        return WF_ERROR_MEMORY;
    case CL_BUILD_PROGRAM_FAILURE:
        return WF_ERROR_COMPILE;
    case CL_INVALID_WORK_GROUP_SIZE:
        return WF_ERROR_LIMIT;
    default:
        return WF_ERROR_DEVICE;
    }
}

static wf_status ask(cl_device_id id, cl_uint question, size_t size, void *answer)
{
    return opencl_check(opencl.clGetDeviceInfo(id, question, size, answer, NULL),
                        "describe a device");
}

static wf_status ask_extension(cl_device_id id, const char *name, bool *is_present)
{
    size_t size = 0;
    TRY(opencl_check(opencl.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &size),
                     "describe a device"));
    char *names = calloc(size + 1, 1);
    if (!names)
        return error_out_of_memory();
    const wf_status status = ask(id, CL_DEVICE_EXTENSIONS, size, names);
    *is_present = strstr(names, name) != NULL;
    free(names);
    return status;
}

/* The embedded profile may lack 64-bit integers, which kernels use for indices. */
static bool has_int64(cl_device_id id)
{
    char profile_name[STRING_BYTES] = "";
    bool is_extended = false;
    return ask(id, CL_DEVICE_PROFILE, sizeof profile_name - 1, profile_name) == WF_OK &&
           (strcmp(profile_name, "EMBEDDED_PROFILE") != 0 ||
            (ask_extension(id, "cles_khr_int64", &is_extended) == WF_OK && is_extended));
}

static bool is_usable(cl_device_id id)
{
    char version[STRING_BYTES] = "";
    cl_uint compiles = 0;
    return ask(id, CL_DEVICE_VERSION, sizeof version - 1, version) == WF_OK &&
           strncmp(version, "OpenCL 1.0", 10) != 0 && strncmp(version, "OpenCL 1.1", 10) != 0 &&
           ask(id, CL_DEVICE_COMPILER_AVAILABLE, sizeof compiles, &compiles) == WF_OK && compiles &&
           has_int64(id);
}

static void add_device(cl_device_id id, device_list *found)
{
    char model[STRING_BYTES] = "";
    cl_ulong bytes = 0;
    for (int i = 0; i < found->count; i++)
        if (device_ids[i] == id)
            return;
    if (found->count == BACKEND_MAX_DEVICES || !is_usable(id) ||
        ask(id, CL_DEVICE_NAME, sizeof model - 1, model) != WF_OK ||
        ask(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof bytes, &bytes) != WF_OK)
        return;
    device_facts *facts = &found->devices[found->count];
    snprintf(facts->model, sizeof facts->model, "%.*s", DEVICE_MODEL_BYTES - 1, model);
    facts->memory_bytes = (int64_t)bytes;
    device_ids[found->count++] = id;
}

/* A broken platform must not hide the others. */
static void add_devices(cl_platform_id platform, cl_ulong type, device_list *found)
{
    cl_device_id ids[BACKEND_MAX_DEVICES];
    cl_uint count = 0;
    if (opencl.clGetDeviceIDs(platform, type, BACKEND_MAX_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < BACKEND_MAX_DEVICES; i++)
        add_device(ids[i], found);
}

static wf_status find_devices(device_list *found)
{
    static const char *const files[] = {"libOpenCL.so.1", "libOpenCL.so", NULL};
    static const char *const symbols[] = {OPENCL_FUNCTIONS(LIBRARY_NAME) NULL};
    static const cl_ulong types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR,
                                     CL_DEVICE_TYPE_CPU};
    const library_request request = {
        .title = "the OpenCL loader",
        .advice = "install it (on Debian or Ubuntu, ocl-icd-libopencl1) and a device's driver",
        .variable = "WEFT_OPENCL_LIBRARY",
        .files = files,
        .symbols = symbols};
    void *library = NULL;
    TRY(library_load(&request, &opencl, &library));

    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (opencl.clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (size_t type = 0; type < sizeof types / sizeof types[0]; type++)
        for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
            add_devices(platforms[i], types[type], found);
    if (found->count == 0)
        return error_set(WF_ERROR_UNAVAILABLE,
                         "the OpenCL loader found %u platforms, and no device with OpenCL 1.2, "
                         "a compiler and 64-bit integers: install your GPU's driver, or "
                         "pocl-opencl-icd for the CPU",
                         count);
    return WF_OK;
}

wf_status platform_discover(device_list *found)
{
    handlers_save();
    const wf_status status = find_devices(found);
    handlers_restore();
    return status;
}

cl_device_id platform_device(int index)
{
    return device_ids[index];
}

wf_status platform_index(cl_device_id id, int *index)
{
    for (*index = 0; *index < BACKEND_MAX_DEVICES; ++*index)
        if (device_ids[*index] == id)
            return WF_OK;
    return error_set(
        WF_ERROR_UNAVAILABLE,
        "the queue's device is a sub-device, or lacks OpenCL 1.2, a compiler or 64-bit integers");
}

wf_status platform_context(int index, cl_context *context)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cl_int result = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    if (!contexts[index])
        contexts[index] = opencl.clCreateContext(NULL, 1, &device_ids[index], NULL, NULL, &result);
    *context = contexts[index];
    pthread_mutex_unlock(&lock);
    return opencl_check(result, "create a context");
}

bool platform_is_cpu(cl_device_id id)
{
    cl_ulong type = 0;
    return ask(id, CL_DEVICE_TYPE, sizeof type, &type) == WF_OK && (type & CL_DEVICE_TYPE_CPU);
}

enum { NVIDIA_COMPUTE_CAPABILITY_MAJOR = 0x4000 }; /* of cl_nv_device_attribute_query */

static wf_status ask_features(cl_device_id id, uint32_t *features)
{
    const cl_ulong exact =
        CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    cl_ulong single = 0, twice = 0;
    TRY(ask(id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof single, &single));
    TRY(ask(id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof twice, &twice));
    bool adds = false, compares = false;
    TRY(ask_extension(id, "cl_khr_int64_base_atomics", &adds));
    TRY(ask_extension(id, "cl_khr_int64_extended_atomics", &compares));
    bool is_nvidia = false;
    cl_uint capability = 0;
    TRY(ask_extension(id, "cl_nv_device_attribute_query", &is_nvidia));
    if (is_nvidia)
        TRY(ask(id, NVIDIA_COMPUTE_CAPABILITY_MAJOR, sizeof capability, &capability));
    *features = (capability >= 6 ? TARGET_PTX_ATOMIC_ADD : 0) | (twice ? TARGET_FLOAT64 : 0) |
                (adds && compares ? 0 : TARGET_NO_ATOMICS_64) |
                ((single & exact) == exact ? 0 : TARGET_INEXACT_FLOAT32) |
                (platform_is_cpu(id) ? TARGET_LOOPED_THREADS : TARGET_HALF_CONVERSION);
    return WF_OK;
}

static wf_status ask_limits(cl_device_id id, target *capabilities)
{
    size_t group = 0, items[MOST_DIMENSIONS] = {0}, arguments = 0;
    cl_uint units = 0;
    TRY(ask(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group));
    TRY(ask(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items));
    TRY(ask(id, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof arguments, &arguments));
    TRY(ask(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units));
    group = group < items[0] ? group : items[0];
    while (capabilities->largest_block > 1 && (size_t)capabilities->largest_block > group)
        capabilities->largest_block /= 2;
    if (capabilities->block_size > capabilities->largest_block)
        capabilities->block_size = capabilities->largest_block;
    /* Drivers that offer more than CUDA does use some of it themselves. */
    const int32_t most = backend_typical_gpu(LANGUAGE_CUDA).argument_bytes;
    capabilities->argument_bytes = arguments < (size_t)most ? (int32_t)arguments : most;
    capabilities->processors = (int32_t)units;
    return WF_OK;
}

wf_status platform_describe(cl_device_id id, target *capabilities, text *identity)
{
    static const cl_uint names[] = {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    *capabilities = backend_typical_gpu(LANGUAGE_OPENCL);
    TRY(ask_features(id, &capabilities->features));
    TRY(ask_limits(id, capabilities));
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        char name[STRING_BYTES] = "";
        TRY(ask(id, names[i], sizeof name - 1, name));
        text_print(identity, "%s\n", name);
    }
    return WF_OK;
}
