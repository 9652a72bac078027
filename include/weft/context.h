/* Contexts: opening a device, its options and its counters. */
#ifndef WEFT_CONTEXT_H
#define WEFT_CONTEXT_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* Opens "cpu", "cuda", "opencl", "vulkan" or "interp", with an optional device number: "cuda:1".
 * "fastest" times the devices once, and opens the one that took least time.
 * NULL takes the default: that of wf_set_default_device, else WEFT_DEVICE, else the first in the
 * order cuda, cpu, opencl, vulkan, interp that opens. It passes over a software Vulkan device.
 * Gives NULL on failure; calls that are given that NULL fail with the reason. */
WF_API wf_context *wf_open(const char *device);

/* Ends every handle of the context. No other thread may be using it. Accepts NULL. */
WF_API void wf_close(wf_context *context);

/* Waits until the device has finished all that was launched. */
WF_API wf_status wf_sync(wf_context *context);

typedef enum wf_option {
    WF_OPT_THREADS = 0,       /* CPU threads; 0, the default, is one per CPU in the affinity mask */
    WF_OPT_FUSION = 1,        /* 1 by default; 0 runs one kernel per operation */
    WF_OPT_FAST_MATH = 2,     /* 0 by default; 1 allows contraction and approximate functions */
    WF_OPT_MEMORY_LIMIT = 3,  /* bytes of array memory; 0, the default, is no limit */
    WF_OPT_DEFAULT_FLOAT = 4, /* WF_F64 by default, or WF_F32: the type where NumPy picks float64
                                 though no operand has it, as for integers divided */
    WF_OPT_PROFILE = 5,       /* 0 by default; 1 times each launch */
    WF_OPT_MAX_TRIPS = 6,     /* of a `while` loop, before it is an error; 1,000,000 by default */
    WF_OPT_PORTABLE_MATH = 7  /* 0 by default; 1 gives element-wise results the same bits on every
                                 device, and overrides WF_OPT_FAST_MATH */
} wf_option;

WF_API wf_status wf_set(wf_context *context, wf_option option, int64_t value);
/* -1 on failure. */
WF_API int64_t wf_get(wf_context *context, wf_option option);

typedef enum wf_counter {
    WF_COUNT_LAUNCHES = 0,    /* kernels launched; for the interpreter, operations evaluated */
    WF_COUNT_COMPILES = 1,    /* kernels compiled from source */
    WF_COUNT_PEAK_BYTES = 2,  /* the most that WF_COUNT_LIVE_BYTES has been */
    WF_COUNT_HANDLES = 3,     /* live handles */
    WF_COUNT_LIVE_BYTES = 4,  /* device memory that arrays hold now */
    WF_COUNT_ALLOCATIONS = 5, /* times that the device was asked for new memory */
    WF_COUNT_DISK_HITS = 6,   /* kernels loaded from the disk cache */
    /* These three are 0 unless the context is from wf_mpi_open. */
    WF_COUNT_MESSAGES = 7,   /* that this rank has sent, those of collectives included */
    WF_COUNT_BYTES_SENT = 8, /* in those messages */
    WF_COUNT_COLLECTIVES = 9 /* times that all ranks have combined results or agreed on errors */
} wf_counter;

/* -1 on failure. */
WF_API int64_t wf_count(wf_context *context, wf_counter counter);

WF_END_DECLARATIONS

#endif
