/* An open device, as the graph sees it: memory, kernels and counters, the same for every back
 * end. Every function is safe to call from several threads. Work is ordered as it is asked for. */
#ifndef WEFT_JIT_DEVICE_H
#define WEFT_JIT_DEVICE_H

#include "codegen/kernel.h"
#include "support/text.h"

#include <stdatomic.h>
#include <weft/context.h>
#include <weft/device.h>

typedef struct device device;

/* `name` is a back end's, with an optional number. NULL takes the best device that opens. */
wf_status device_open(const char *name, device **opened);

/* Opens a GPU back end on the caller's CUstream or cl_command_queue. */
wf_status device_adopt(wf_backend id, int index, void *queue, device **opened);

/* The device lives on until its last buffer is released. */
void device_close(device *self);

/* As wf_open would take it: "cpu", "cuda:0". */
const char *device_name(const device *self);

wf_backend device_backend(const device *self);
int device_index(const device *self);
void *device_queue(const device *self); /* its CUstream or cl_command_queue */
struct profile *device_profile(device *self);
bool device_is_profiling(const device *self);

/* NULL for the interpreter, which has buffers but no kernels. */
const target *device_target(const device *self);

/* A target for showing source in `wanted`: the device's own if that is its language, else a
 * typical GPU or this machine's CPU. Needs no driver or compiler. */
target device_target_for(const device *self, language wanted);

/* Whether a buffer's `memory` is an address in this process. */
bool device_shares_host_memory(const device *self);

wf_status device_sync(device *self);

/* WF_OPT_THREADS, WF_OPT_MEMORY_LIMIT or WF_OPT_PROFILE, already checked. */
void device_set(device *self, wf_option option, int64_t value);

/* The most threads that a CPU's work may use. */
int device_threads(const device *self);

/* Any counter but WF_COUNT_HANDLES. */
int64_t device_count(const device *self, wf_counter counter);

/* Counts a library call, or an operation of the interpreter's, as a launch. */
void device_count_launch(device *self);

/* Between two buffers' `memory`, which is either the same or does not overlap. */
wf_status device_copy(device *self, void *to, void *from, size_t bytes);

/* Code that uses a vendor's library, on one back end's connection. */
struct connection;
typedef wf_status library_function(struct connection *link, const void *job);

/* Each calls the function with the device current. The second then starts the work it enqueued. */
wf_status device_prepare_library(device *self, library_function *prepare, const void *job);
wf_status device_run_library(device *self, library_function *enqueue, const void *job);

/* Launches and copies that depend on nothing but `identity` and `words`. */
typedef struct device_replay {
    uint64_t identity[2];
    const uint64_t *words;
    size_t word_count;
    wf_status (*enqueue)(void *job);
    void *job;
    int64_t launches; /* that it makes */
    int64_t times;
    bool is_frequent; /* it is worth recording at first sight, and not only at the second */
} device_replay;

/* Whether device_repeat may be called. It enqueues the work `times` times, as a graph if it can. */
bool device_can_replay(const device *self);
wf_status device_repeat(device *self, const device_replay *request);

/* Whether the caller is capturing the device's stream into a graph of their own. */
bool device_is_capturing(device *self);

enum { BUFFER_ALIGNMENT = 64 };

typedef struct buffer {
    atomic_int references;
    atomic_bool foreign; /* borrowed or exported: others can see it, so it is never overwritten */
    device *owner;
    void *memory; /* a host address, a CUdeviceptr, a cl_mem or a VkDeviceAddress */
    size_t bytes;
    bool aligned; /* starts on a multiple of 16 bytes; Weft's own start on BUFFER_ALIGNMENT */
    bool unreadable, unwritable; /* borrowed: by kernels, so its data must be copied */
    /* The rest is private to jit/. */
    bool borrowed;
    size_t capacity;
    struct shard *home;
    void (*release)(void *user);
    void *user;
} buffer;

/* Uninitialised memory from the pool, with one reference. `bytes` may be 0. When the device or
 * the memory limit refuses, empties the pool and tries once more before WF_ERROR_MEMORY. */
wf_status buffer_create(device *owner, size_t bytes, buffer **created);

/* A buffer over the caller's device memory. `release`, which may be NULL, runs after the last
 * reference has gone and the last launch that uses it has finished; not if this call fails. */
wf_status buffer_borrow(device *owner, void *memory, size_t bytes, void (*release)(void *user),
                        void *user, buffer **created);

/* Cancels the `release` of a borrowed buffer that only the caller holds. */
void buffer_disown(buffer *borrowed);

buffer *buffer_retain(buffer *shared);
void buffer_release(buffer *shared); /* accepts NULL */

/* Each moves all of `to` or `from`. The host's side is finished with on return. */
wf_status buffer_upload(buffer *to, const void *from);
wf_status buffer_download(void *to, const buffer *from);
wf_status buffer_copy(buffer *to, const buffer *from);

/* A compiled kernel. */
typedef struct compiled_kernel compiled_kernel;

/* From the bounded cache, or else compiled, once however many threads ask. Release every
 * one before closing its device. */
wf_status compiled_kernel_acquire(device *owner, const kernel *description,
                                  compiled_kernel **acquired);
void compiled_kernel_release(compiled_kernel *compiled); /* accepts NULL */

typedef struct launch {
    const uint64_t *words; /* one for each parameter */
    int64_t tasks;         /* at least 1; a CPU may run them in any order, on any threads */
    int64_t work;          /* roughly, in simple operations on one element; 50,000 take 1 us */
    int64_t bytes;         /* read and written, for the profile */
} launch;

/* On failure nothing was written. A CPU has finished on return; a GPU need not have. */
wf_status compiled_kernel_launch(compiled_kernel *compiled, const launch *request);

/* For one of a call's own kernels on a GPU. The call as a whole is counted and timed. */
wf_status compiled_kernel_enqueue(compiled_kernel *compiled, const uint64_t *words, int64_t blocks);

/* Appends this CPU's assembly for a description in LANGUAGE_LLVM. Needs no open device. */
wf_status device_assembly(const kernel *description, text *out);

#endif
