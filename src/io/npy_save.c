#include "src/graph/hooks.h"
#include "src/io/draft.h"
#include "src/io/npy_header.h"
#include "support/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/weft.h>

typedef struct contents {
    const char *path;
    char header[NPY_MOST_WRITTEN_BYTES];
    size_t header_bytes, data_bytes;
    void *data;
} contents;

/* The functions that give an int give 0 or an errno. */

static int write_all(int descriptor, const char *bytes, size_t count)
{
    while (count > 0) {
        const ssize_t written = write(descriptor, bytes, count);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0) {
            bytes += written;
            count -= (size_t)written;
        }
    }
    return 0;
}

static int write_and_close(int descriptor, const contents *file, bool durably)
{
    int failure = write_all(descriptor, file->header, file->header_bytes);
    if (!failure)
        failure = write_all(descriptor, file->data, file->data_bytes);
    if (!failure && durably && fsync(descriptor) != 0)
        failure = errno;
    if (close(descriptor) != 0 && !failure)
        failure = errno;
    return failure;
}

static int write_file(const char *path, const contents *file)
{
    draft fresh;
    const int failure = draft_begin(path, &fresh);
    return failure ? failure
                   : draft_finish(&fresh, write_and_close(fresh.descriptor, file, fresh.replaces));
}

static wf_status save(void *state)
{
    const contents *file = state;
    const int failure = write_file(file->path, file);
    return failure ? error_set(WF_ERROR_FILE, "cannot save %s: %s", file->path, strerror(failure))
                   : WF_OK;
}

static wf_status make_room(wf_array array, contents *file)
{
    if (!file->path)
        return error_set(WF_ERROR_ARGUMENT, "the path to save to is NULL");
    const int64_t bytes = wf_bytes(array);
    if (bytes < 0)
        return WF_ERROR_LIMIT;
    file->data_bytes = (size_t)bytes;
    file->data = malloc(file->data_bytes + 1);
    return file->data
               ? WF_OK
               : error_set(WF_ERROR_MEMORY, "cannot save %s: no host memory for its %lld bytes",
                           file->path, (long long)bytes);
}

wf_status wf_save_npy(wf_array array, const char *path)
{
    TRY(wf_check(array));
    TRY(hooks_check_read("wf_save_npy", array));
    wf_context *context = wf_context_of(array);
    contents file = {.path = path};
    wf_status status = hooks_agree(context, make_room(array, &file));
    if (status == WF_OK)
        status = wf_read(array, file.data, file.data_bytes);
    if (status == WF_OK) {
        file.header_bytes = npy_header_write(wf_dtype_of(array), wf_shape_of(array), file.header);
        /* On the caller's thread, a closed pipe or a limit on file size would be a fatal signal. */
        status = hooks_agree(context, thread_call(save, &file));
    }
    free(file.data);
    return status;
}
