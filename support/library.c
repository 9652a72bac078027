#include "support/library.h"

#include "support/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *environment_get(const char *variable)
{
    const char *value = secure_getenv(variable);
    return value && *value ? value : NULL;
}

/* Not a file that is there and lacks a dependency, whose reason begins with that one's name. */
static bool is_absent(const char *file, const char *reason)
{
    return strncmp(reason, file, strlen(file)) == 0 && strstr(reason, strerror(ENOENT));
}

static void *open_with_symbols(const char *file, bool is_only_file, const char *const *symbols,
                               char *pointers, text *failures)
{
    void *handle = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!handle) {
        const char *reason = dlerror();
        const bool names_file = strncmp(reason, file, strlen(file)) == 0;
        if (is_only_file || !is_absent(file, reason))
            text_print(failures, "\n  %s%s%s", names_file ? "" : file, names_file ? "" : ": ",
                       reason);
        return NULL;
    }
    for (size_t i = 0; symbols[i]; i++) {
        void *address = dlsym(handle, symbols[i]);
        if (!address) {
            text_print(failures, "\n  %s: it has no %s", file, symbols[i]);
            return NULL;
        }
        memcpy(pointers + i * sizeof address, (const void *)&address, sizeof address);
    }
    return handle;
}

wf_status library_load(const library_request *request, void *pointers, void **handle)
{
    const char *const chosen[] = {environment_get(request->variable), NULL};
    const char *const *files = chosen[0] ? chosen : request->files;
    text failures = {0};
    *handle = NULL;
    for (const char *const *file = files; *file && !*handle; file++)
        *handle = open_with_symbols(*file, !files[1], request->symbols, pointers, &failures);
    if (!*handle)
        error_format("cannot load %s: %s, or name the library in %s%s", request->title,
                     request->advice, request->variable, text_view(&failures));
    text_free(&failures);
    return *handle ? WF_OK : WF_ERROR_UNAVAILABLE;
}

typedef struct loading {
    const library_request *request;
    void *pointers;
} loading;

static wf_status load(void *state)
{
    const loading *job = state;
    void *handle;
    return library_load(job->request, job->pointers, &handle);
}

wf_status library_load_once(library_once *library, const library_request *request, void *pointers)
{
    pthread_mutex_lock(&library->lock);
    wf_status status = WF_OK;
    if (library->absence[0]) {
        status = error_set(WF_ERROR_UNAVAILABLE, "%s", library->absence);
    } else if (!library->loaded) {
        /* Threads that a library starts as it loads inherit the float mode and the signal mask. */
        status = thread_call(load, &(loading){request, pointers});
        library->loaded = status == WF_OK;
        if (status == WF_ERROR_UNAVAILABLE)
            snprintf(library->absence, sizeof library->absence, "%s", wf_last_error());
    }
    pthread_mutex_unlock(&library->lock);
    return status;
}

void library_load_beside(void *handle, const char *file)
{
    struct link_map *map = NULL;
    const char *slash =
        dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) == 0 ? strrchr(map->l_name, '/') : NULL;
    char path[PATH_MAX];
    if (slash && snprintf(path, sizeof path, "%.*s/%s", (int)(slash - map->l_name), map->l_name,
                          file) < PATH_MAX)
        dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

void library_identify(void *handle, text *out)
{
    struct link_map *map = NULL;
    struct stat file;
    if (dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) == 0 && stat(map->l_name, &file) == 0)
        text_print(out, "%s %lld %lld\n", map->l_name, (long long)file.st_size,
                   (long long)file.st_mtime);
}
