#include "tests/fuzz/fuzz.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BYTES = 1 << 16 };

static char *scratch_folder;

void fuzz_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: %s is false; the last error is: %s\n", file, line, condition,
            wf_last_error());
    abort();
}

wf_context *fuzz_interpreter(void)
{
    static wf_context *context;
    if (!context) {
        context = wf_open("interp");
        require(wf_set(context, WF_OPT_MEMORY_LIMIT, MOST_BYTES) == WF_OK);
    }
    return context;
}

void fuzz_check_idle(wf_context *context)
{
    require(wf_count(context, WF_COUNT_HANDLES) == 0);
    require(wf_count(context, WF_COUNT_LIVE_BYTES) == 0);
    int32_t values[] = {1, 2};
    const wf_scope scope = wf_scope_begin();
    const wf_array x = wf_from_host(context, WF_I32, WF_SHAPE(2), values);
    require(wf_read(wf_mul(x, wf_int(3)), values, sizeof values) == WF_OK);
    require(values[0] == 3 && values[1] == 6);
    require(wf_scope_end(scope) == WF_OK);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

char *fuzz_scratch_path(const char *name)
{
    if (!scratch_folder) {
        const char *parent = getenv("TMPDIR");
        require(asprintf(&scratch_folder, "%s/weft-fuzz-XXXXXX", parent ? parent : "/tmp") > 0);
        require(mkdtemp(scratch_folder) && atexit(remove_scratch_folder) == 0);
    }
    char *path;
    require(asprintf(&path, "%s/%s", scratch_folder, name) > 0);
    return path;
}

void fuzz_write_file(const char *path, const void *contents, size_t size)
{
    FILE *file = fopen(path, "wb");
    require(file && fwrite(contents, 1, size, file) == size && fclose(file) == 0);
}
