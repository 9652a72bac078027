/* What this process can run on, the disk cache of compiled kernels, and the profile.
 * Asking about a back end loads its libraries. The answers hold for the life of the process. */
#ifndef WEFT_DEVICE_H
#define WEFT_DEVICE_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* The version of these headers; wf_version gives the library's, in WF_VERSION's form. */
#define WF_VERSION_MAJOR 0
#define WF_VERSION_MINOR 2
#define WF_VERSION_PATCH 0
#define WF_VERSION (WF_VERSION_MAJOR * 10000 + WF_VERSION_MINOR * 100 + WF_VERSION_PATCH)
WF_API int wf_version(void);
WF_API const char *wf_version_string(void);

/* Each is one bit of a mask. */
typedef enum wf_backend {
    WF_NO_BACKEND = 0,
    WF_BACKEND_INTERP = 1,
    WF_BACKEND_CPU = 2,
    WF_BACKEND_CUDA = 4,
    WF_BACKEND_OPENCL = 8,
    WF_BACKEND_VULKAN = 16
} wf_backend;

/* The back ends that have a device here, and how many those are. */
WF_API unsigned wf_backend_mask(void);
WF_API int wf_backend_count(void);

/* As wf_open takes it: "cuda". NULL for any other value, so this visits every back end:
 *     for (unsigned bit = 1; wf_backend_name((wf_backend)bit); bit *= 2) */
WF_API const char *wf_backend_name(wf_backend backend);

/* WF_OK if the back end has a device. If not, wf_last_error says why: each library tried, its
 * error, and what to install. */
WF_API wf_status wf_backend_check(wf_backend backend);

/* Devices are numbered from 0 within a back end. A missing back end has none. */
WF_API int wf_device_count(wf_backend backend);
/* The maker's name for it, valid for the life of the process; NULL on failure. */
WF_API const char *wf_device_model(wf_backend backend, int index);
/* Its memory in bytes; -1 on failure. */
WF_API int64_t wf_device_memory(wf_backend backend, int index);
/* The nanoseconds that it took for the kernel by which wf_open("fastest") chooses; -1 on failure.
 * The first call times every device, unless the disk cache has their timings. */
WF_API int64_t wf_device_timing(wf_backend backend, int index);

/* The device that wf_open(NULL) tries first, as wf_open takes it: the one set here, else
 * WEFT_DEVICE, else the first present. Valid for the life of the process; NULL on failure. */
WF_API const char *wf_default_device(void);
/* For the whole process. Fails if there is no such device. NULL undoes it. */
WF_API wf_status wf_set_default_device(const char *device);

/* Where a context runs. On failure these give WF_NO_BACKEND, -1 and NULL. */
WF_API wf_backend wf_context_backend(wf_context *context);
WF_API int wf_context_device(wf_context *context);
WF_API const char *wf_context_name(wf_context *context); /* as wf_open takes it: "cuda:0" */

/* The same for an array. A weak scalar is on no device, which is a failure. */
WF_API wf_backend wf_array_backend(wf_array array);
WF_API int wf_array_device(wf_array array);

/* Evaluates `array` and gives a copy of it in `context`, which may be on any back end. */
WF_API wf_array wf_copy_to(wf_context *context, wf_array array);

/* The disk cache's folder: WEFT_CACHE_DIR, else "weft" in the XDG cache folder. NULL if the cache
 * is off. Valid until the calling thread asks again. */
WF_API const char *wf_cache_folder(void);
/* How many kernels it holds, and their bytes. Either pointer may be NULL. */
WF_API wf_status wf_cache_size(int64_t *entries, int64_t *bytes);
/* Removes Weft's entries, and no other file. */
WF_API wf_status wf_cache_clear(void);

/* While WF_OPT_PROFILE is 1, each launch waits for the device and is added to its kernel's row.
 * Rows are numbered from 0 in order of first launch. Bytes over nanoseconds is GB/s. */
typedef enum wf_profile_field {
    WF_PROFILE_LAUNCHES = 0,
    WF_PROFILE_NANOSECONDS = 1, /* on the device, over all launches */
    WF_PROFILE_BYTES = 2        /* read and written, over all launches */
} wf_profile_field;

/* The number of rows, and one figure of a row; -1 on failure. */
WF_API int64_t wf_profile_count(wf_context *context);
WF_API int64_t wf_profile_get(wf_context *context, int64_t row, wf_profile_field field);
/* What the row's kernel computes, one statement a line. Valid until the profile is cleared or the
 * context closed; NULL on failure. */
WF_API const char *wf_profile_formula(wf_context *context, int64_t row);
WF_API wf_status wf_profile_clear(wf_context *context);

WF_END_DECLARATIONS

#endif
