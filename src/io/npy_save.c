#include "src/io/npy_header.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/weft.h>

typedef struct contents {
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

/* mkstemp would ignore the umask. Gives -1 and errno on failure. */
static int create_beside(const char *path, mode_t mode, char draft[PATH_MAX])
{
    static atomic_uint drafts;
    const char *slash = strrchr(path, '/');
    const int folder_length = slash ? (int)(slash + 1 - path) : 0;
    int descriptor;
    do {
        if (snprintf(draft, PATH_MAX, "%.*s.weft-%ld-%u.tmp", folder_length, path, (long)getpid(),
                     atomic_fetch_add(&drafts, 1)) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (descriptor < 0 && errno == EEXIST);
    return descriptor;
}

/* `older` describes the file that is being replaced, or is NULL. */
static int write_then_rename(const char *path, const contents *file, const struct stat *older)
{
    char draft[PATH_MAX];
    const mode_t mode = older ? older->st_mode & 0777 : 0666;
    const int descriptor = create_beside(path, mode, draft);
    if (descriptor < 0)
        return errno;
    /* Some file systems have no modes, and the draft is no more open than the older file. */
    if (older)
        (void)fchmod(descriptor, mode);
    int failure = write_and_close(descriptor, file, older != NULL);
    if (!failure && rename(draft, path) != 0)
        failure = errno;
    if (failure)
        unlink(draft);
    return failure;
}

static int write_file(const char *path, const contents *file)
{
    struct stat older;
    if (stat(path, &older) != 0)
        return errno == ENOENT ? write_then_rename(path, file, NULL) : errno;
    if (!S_ISREG(older.st_mode)) {
        const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return descriptor < 0 ? errno : write_and_close(descriptor, file, false);
    }
    /* A rename alone would replace a symbolic link, or a file that is read-only. */
    char target[PATH_MAX];
    if (!realpath(path, target) || access(target, W_OK) != 0)
        return errno;
    return write_then_rename(target, file, &older);
}

wf_status wf_save_npy(wf_array array, const char *path)
{
    TRY(wf_check(array));
    if (!path)
        return error_set(WF_ERROR_ARGUMENT, "the path to save to is NULL");
    const int64_t bytes = wf_bytes(array);
    if (bytes < 0)
        return WF_ERROR_LIMIT;
    contents file = {.data_bytes = (size_t)bytes, .data = malloc((size_t)bytes + 1)};
    if (!file.data)
        return error_set(WF_ERROR_MEMORY, "cannot save %s: no host memory for its %lld bytes", path,
                         (long long)bytes);
    wf_status status = wf_read(array, file.data, file.data_bytes);
    if (status == WF_OK) {
        file.header_bytes = npy_header_write(wf_dtype_of(array), wf_shape_of(array), file.header);
        const int failure = write_file(path, &file);
        if (failure)
            status = error_set(WF_ERROR_FILE, "cannot save %s: %s", path, strerror(failure));
    }
    free(file.data);
    return status;
}
