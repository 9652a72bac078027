/* A CUDA driver whose memory is the host's and whose kernels do nothing. */
#ifndef WEFT_TESTS_DEVICE_CUDA_STANDIN_H
#define WEFT_TESTS_DEVICE_CUDA_STANDIN_H

#include <stdbool.h>
#include <stddef.h>

#define CUDA_STANDIN_LIBRARY "libcuda_standin.so"
/* A driver and an NVRTC that each lack one function. */
#define INCOMPLETE_LIBRARY "libcuda_incomplete.so"

#define STANDIN_LEGACY_STREAM ((void *)1)

typedef struct standin_state {
    /* Set by a test. */
    int major, minor, version;
    bool full, lost, refuses_source;
    bool has_second_device; /* of compute capability 9.0 */
    bool capturing;         /* the program is capturing a graph on a blocking stream of its own */
    int failing_call;       /* counted from 1, among those that may fail; 0 for none */
    unsigned failure;       /* the driver's result for that call */
    /* Kept by the driver. */
    int bound_contexts, allocations, modules, streams, events, graphs, replays, launches;
    int calls, programs, nvrtc_questions;
    void *contexts[4]; /* the stack of those that are bound */
    char image[32];    /* the start of the latest module */
    bool loaded_cubin, source_has_atomic_add;
    unsigned block_threads;
    void *launch_stream, *recorded_stream, *followed_stream;
    int waits; /* calls that may hold the host until the device has finished */
    unsigned capture_mode;
    bool broke_capture;
} standin_state;

standin_state *cuda_standin(void);

/* Counts a call, and gives whether it is the one to fail. */
bool cuda_standin_strikes(void);

/* For a suite: closes the context, and asserts that the driver holds nothing more. */
struct wf_context;
void cuda_standin_close(struct wf_context *context);

#endif
