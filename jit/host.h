/* The process's own memory as a device's, for the interpreter and the CPU back end. */
#ifndef WEFT_JIT_HOST_H
#define WEFT_JIT_HOST_H

#include "jit/backend.h"

void host_describe(const char *model, device_list *found);
void host_close(connection *link);
wf_status host_sync(connection *link);
wf_status host_allocate(connection *link, size_t bytes, void **memory);
void host_deallocate(connection *link, void *memory, size_t bytes);
wf_status host_upload(connection *link, void *to, const void *from, size_t bytes);
wf_status host_copy(connection *link, void *to, void *from, size_t bytes);

#define HOST_BACKEND_MEMBERS                                                            \
    .on_host = true, .close = host_close, .sync = host_sync, .allocate = host_allocate, \
    .deallocate = host_deallocate, .upload = host_upload, .download = host_copy

#endif
