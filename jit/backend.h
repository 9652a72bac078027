/* The table that each back end fills in. Arguments are checked above it, and no size is 0. */
#ifndef WEFT_JIT_BACKEND_H
#define WEFT_JIT_BACKEND_H

#include "jit/device.h"

#include <weft/device.h>

/* Generated kernels load at most this many bytes at once from a GPU's memory. */
enum { KERNEL_ALIGNMENT = 16 };

enum { BACKEND_MAX_DEVICES = 32, DEVICE_NAME_BYTES = 24, DEVICE_MODEL_BYTES = 128 };

typedef struct device_facts {
    char name[DEVICE_NAME_BYTES]; /* as wf_open takes it; filled in above the table */
    char model[DEVICE_MODEL_BYTES];
    int64_t memory_bytes;
    bool is_software; /* it imitates a GPU, and is opened only by name */
} device_facts;

typedef struct device_list {
    int count, default_index;
    device_facts devices[BACKEND_MAX_DEVICES];
} device_list;

/* What a back end knows about one open device. */
typedef struct connection {
    int index;    /* which device; `open` corrects it when it adopts a queue */
    bool adopted; /* `queue` is the caller's, and is set before `open` */
    void *queue;  /* a CUstream or a cl_command_queue */
    void *state;  /* the back end's own */
    target capabilities;
    text identity;      /* all that a binary depends on, beside the description and Weft's code */
    atomic_int threads; /* CPU: the most that one launch may use */
} connection;

typedef struct compilation {
    const kernel *description;
    const char *source;
    bool wants_binary;
    text binary; /* what `load` takes; filled if it is wanted or if `code` is left NULL */
    void *code;  /* set by a compiler that loads as it builds */
} compilation;

/* What kernels may do with a caller's memory object. */
typedef struct memory_facts {
    size_t bytes;
    bool readable, writable;
} memory_facts;

typedef struct backend {
    const char *name;
    wf_backend id;
    bool on_host; /* memory is the process's own, and work is finished when a call returns */

    /* Loads the libraries and lists at least one device. Succeeds once in a process at most. */
    wf_status (*discover)(device_list *found);
    /* `close` follows `open`, whether or not it succeeded. */
    wf_status (*open)(connection *link);
    void (*close)(connection *link);
    wf_status (*sync)(connection *link);

    /* `deallocate` is ordered after all earlier work, and may come after the queue has gone. */
    wf_status (*allocate)(connection *link, size_t bytes, void **memory);
    void (*deallocate)(connection *link, void *memory, size_t bytes);
    /* Orders later work after the queues that may still be reading a released export, if it can do
     * so now without waiting. NULL where an export's memory is not to be used again. */
    bool (*follow_readers)(connection *link);
    /* NULL where memory is a bare address. */
    wf_status (*inspect)(connection *link, void *memory, memory_facts *facts);
    wf_status (*upload)(connection *link, void *to, const void *from, size_t bytes);
    wf_status (*download)(connection *link, void *to, void *from, size_t bytes);
    wf_status (*copy)(connection *link, void *to, void *from, size_t bytes);

    /* NULL from here on for the interpreter. */
    wf_status (*compile)(connection *link, compilation *job);
    wf_status (*load)(connection *link, const kernel *description, const text *binary, void **code);
    void (*unload)(connection *link, void *code);
    /* A device with a clock of its own sets `nanoseconds`, if that is not NULL. */
    wf_status (*launch)(connection *link, void *code, const kernel *description,
                        const launch *request, int64_t *nanoseconds);
    /* For a vendor's library; each may be NULL. `enter` and `leave`, which passes its status on,
     * go around every use of one. `start_work` follows a use that has put work on the queue. */
    wf_status (*enter)(const connection *link);
    wf_status (*leave)(wf_status status);
    wf_status (*start_work)(connection *link);
    /* NULL without graphs. `record` makes one of the launches and copies that `enqueue` asks for on
     * this thread, and runs none of them. */
    wf_status (*record)(connection *link, wf_status (*enqueue)(void *job), void *job, void **graph);
    wf_status (*replay)(connection *link, void *graph);
    void (*forget)(connection *link, void *graph);
    bool (*is_capturing)(connection *link);
} backend;

/* What a GPU back end starts from, before it asks its device. */
static inline target backend_typical_gpu(language dialect)
{
    return (target){.features = TARGET_FLOAT64 |
                                (dialect == LANGUAGE_GLSL ? TARGET_FMA : TARGET_HALF_CONVERSION),
                    .model = MODEL_GPU,
                    .language = (uint16_t)dialect,
                    .vector_bytes = 16,
                    .block_size = 256,
                    .largest_block = 1024,
                    .warp_size = dialect == LANGUAGE_OPENCL ? 1 : 32,
                    .argument_bytes = dialect == LANGUAGE_CUDA ? 4096 : 1024,
                    .processors = 128};
}

extern const backend interp_backend, cpu_backend, cuda_backend, opencl_backend, vulkan_backend;

#endif
