#include "commands.h"

#include <stdio.h>
#include <string.h>

outcome command_cache(int argc, char **argv)
{
    const bool clears =
        argc == 2 && (strcmp(argv[1], "clear") == 0 || strcmp(argv[1], "--clear") == 0);
    if (argc > 1 && !clears)
        return report_misuse("'weft cache' takes nothing, or 'clear'");
    if (!wf_cache_folder()) {
        puts("the disk cache is off");
        return SUCCEEDED;
    }
    if (clears)
        REQUIRE(report_status(wf_cache_clear()));
    int64_t entries, bytes;
    REQUIRE(report_status(wf_cache_size(&entries, &bytes)));
    printf("folder: %s\nkernels: %lld\nbytes: %lld\n", wf_cache_folder(), (long long)entries,
           (long long)bytes);
    return SUCCEEDED;
}
