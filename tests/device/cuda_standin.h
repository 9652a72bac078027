/* A CUDA driver with one device, whose memory is the host's and whose kernels do nothing. */
#ifndef WEFT_TESTS_DEVICE_CUDA_STANDIN_H
#define WEFT_TESTS_DEVICE_CUDA_STANDIN_H

#include <stdbool.h>
#include <stddef.h>

#define CUDA_STANDIN_LIBRARY "libcuda_standin.so"

typedef struct standin_state {
    /* Set by a test. */
    int major, minor;
    bool full, lost;
    /* Kept by the driver. */
    int bound_contexts, allocations, modules, streams, events, launches;
    bool loaded_cubin;
    unsigned block_threads;
    void *launch_stream;
} standin_state;

standin_state *cuda_standin(void);

#endif
