#include "src/io/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* mkstemp would ignore the umask. Gives -1 and errno on failure. */
static int create_beside(const char *path, mode_t mode, char name[PATH_MAX])
{
    static atomic_uint drafts;
    const char *slash = strrchr(path, '/');
    const int folder_length = slash ? (int)(slash + 1 - path) : 0;
    int descriptor;
    do {
        if (snprintf(name, PATH_MAX, "%.*s.weft-%ld-%u.tmp", folder_length, path, (long)getpid(),
                     atomic_fetch_add(&drafts, 1)) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (descriptor < 0 && errno == EEXIST);
    return descriptor;
}

int draft_begin(const char *path, draft *begun)
{
    struct stat older;
    begun->replaces = begun->is_direct = false;
    if (stat(path, &older) != 0) {
        if (errno != ENOENT)
            return errno;
        if (snprintf(begun->target, PATH_MAX, "%s", path) >= PATH_MAX)
            return ENAMETOOLONG;
        begun->descriptor = create_beside(path, 0666, begun->path);
    } else if (!S_ISREG(older.st_mode)) {
        begun->is_direct = true;
        begun->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        /* A rename alone would replace a symbolic link, or a file that is read-only. */
        if (!realpath(path, begun->target) || access(begun->target, W_OK) != 0)
            return errno;
        begun->replaces = true;
        begun->descriptor = create_beside(begun->target, older.st_mode & 0777, begun->path);
        /* Some file systems have no modes, and the draft is no more open than the older file. */
        if (begun->descriptor >= 0)
            (void)fchmod(begun->descriptor, older.st_mode & 0777);
    }
    return begun->descriptor < 0 ? errno : 0;
}

int draft_finish(const draft *written, int failure)
{
    if (written->is_direct)
        return failure;
    if (!failure && rename(written->path, written->target) != 0)
        failure = errno;
    if (failure)
        unlink(written->path);
    return failure;
}
