#include "tests/support/faults.h"

#include "jit/cpu/compiler.h"
#include "jit/cpu/linker.h"
#include "jit/device.h"
#include "support/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static fault current;
static atomic_long calls, live_blocks;

void faults_begin(fault planned)
{
    current = planned;
    calls = 0;
}

bool faults_end(void)
{
    current.kind = FAULT_NONE;
    return calls > current.position;
}

long faults_live_blocks(void)
{
    return live_blocks;
}

static bool strikes(fault_kind kind)
{
    if (kind != current.kind)
        return false;
    const long position = calls++;
    if (current.lasting ? position < current.position : position != current.position)
        return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

/* Begins the definition of `wrapped_NAME`, which takes the library's calls of NAME and can pass
 * them on to `real_NAME`. Each name is also listed in tests/meson.build. */
#define WRAP(result, name, ...)                                  \
    result real_##name(__VA_ARGS__) __asm__("__real_" #name);    \
    result wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    result wrapped_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t bytes)
{
    return strikes(FAULT_HOST) ? NULL : counted(real_malloc(bytes));
}

WRAP(void *, calloc, size_t count, size_t bytes)
{
    return strikes(FAULT_HOST) ? NULL : counted(real_calloc(count, bytes));
}

WRAP(void *, aligned_alloc, size_t alignment, size_t bytes)
{
    return strikes(FAULT_HOST) ? NULL : counted(real_aligned_alloc(alignment, bytes));
}

WRAP(void *, realloc, void *block, size_t bytes)
{
    if (strikes(FAULT_HOST))
        return NULL;
    return block ? real_realloc(block, bytes) : counted(real_realloc(NULL, bytes));
}

WRAP(char *, strdup, const char *string)
{
    return strikes(FAULT_HOST) ? NULL : counted(real_strdup(string));
}

WRAP(char *, strndup, const char *string, size_t most)
{
    return strikes(FAULT_HOST) ? NULL : counted(real_strndup(string, most));
}

WRAP(char *, realpath, const char *path, char *resolved)
{
    if (resolved)
        return real_realpath(path, resolved);
    return strikes(FAULT_HOST) ? NULL : counted(real_realpath(path, NULL));
}

WRAP(void, free, void *block)
{
    live_blocks -= block != NULL;
    real_free(block);
}

WRAP(void *, mmap64, void *address, size_t bytes, int protection, int flags, int file, off_t offset)
{
    return strikes(FAULT_HOST) ? MAP_FAILED
                               : real_mmap64(address, bytes, protection, flags, file, offset);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*body)(void *state), void *state)
{
    return strikes(FAULT_HOST) ? EAGAIN : real_pthread_create(thread, attributes, body, state);
}

WRAP(wf_status, buffer_create, device *owner, size_t bytes, buffer **created)
{
    return strikes(FAULT_BUFFER) ? error_set(WF_ERROR_MEMORY, "the device is full")
                                 : real_buffer_create(owner, bytes, created);
}

WRAP(wf_status, compiler_run, const target *traits, const char *source, compiler_output wanted,
     text *out)
{
    return strikes(FAULT_COMPILE) ? error_set(WF_ERROR_COMPILE, "the compiler failed")
                                  : real_compiler_run(traits, source, wanted, out);
}

WRAP(wf_status, linker_load, const text *object, linked_kernel **loaded)
{
    return strikes(FAULT_COMPILE) ? error_set(WF_ERROR_COMPILE, "the linker failed")
                                  : real_linker_load(object, loaded);
}

WRAP(wf_status, compiled_kernel_acquire, device *owner, const kernel *description,
     compiled_kernel **acquired)
{
    /* A CPU's compiler and linker fail separately. */
    return !device_shares_host_memory(owner) && strikes(FAULT_COMPILE)
               ? error_set(WF_ERROR_COMPILE, "the compiler failed")
               : real_compiled_kernel_acquire(owner, description, acquired);
}

WRAP(wf_status, compiled_kernel_launch, compiled_kernel *compiled, const launch *request)
{
    return strikes(FAULT_LAUNCH) ? error_set(WF_ERROR_DEVICE, "the launch failed")
                                 : real_compiled_kernel_launch(compiled, request);
}

WRAP(wf_status, device_run_library, device *owner, library_function *enqueue, const void *job)
{
    return strikes(FAULT_LAUNCH) ? error_set(WF_ERROR_DEVICE, "the library failed")
                                 : real_device_run_library(owner, enqueue, job);
}
