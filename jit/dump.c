#include "jit/dump.h"

#include "support/library.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool dump_is_wanted(void)
{
    return environment_get("WEFT_DUMP") != NULL;
}

static bool write_file(const char *path, const char *contents)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    const bool written = fputs(contents, file) >= 0;
    return fclose(file) == 0 && written;
}

void dump_source(uint64_t hash, language dialect, const char *source)
{
    static const char *const extensions[] = {[LANGUAGE_LLVM] = "ll",
                                             [LANGUAGE_CUDA] = "cu",
                                             [LANGUAGE_OPENCL] = "cl",
                                             [LANGUAGE_GLSL] = "comp"};
    const char *place = environment_get("WEFT_DUMP");
    if (!place)
        return;
    if (strcmp(place, "stderr") == 0) {
        fprintf(stderr, "%s\n", source);
        return;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/kernel-%016" PRIx64 ".%s", place, hash, extensions[dialect]);
    mkdir(place, 0777);
    if (!write_file(path, source))
        fprintf(stderr, "weft: WEFT_DUMP cannot write %s: %s\n", path, strerror(errno));
}
