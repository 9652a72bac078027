#include "tests/support/harness.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77, PATHS_KEPT = 8 };

static char scratch_folder[PATH_MAX / 2];

const char *harness_device(void)
{
    const char *device = getenv("WEFT_DEVICE");
    return device && *device ? device : "cpu";
}

bool harness_device_is(const char *kind)
{
    const char *device = harness_device();
    return strcspn(device, ":") == strlen(kind) && strncmp(device, kind, strlen(kind)) == 0;
}

bool harness_compiles_slowly(void)
{
    return harness_device_is("opencl") || harness_device_is("vulkan");
}

bool harness_is_lavapipe(wf_context *context)
{
    return wf_context_backend(context) == WF_BACKEND_VULKAN &&
           strstr(wf_device_model(WF_BACKEND_VULKAN, wf_context_device(context)), "llvmpipe");
}

uint64_t harness_setting(const char *name, uint64_t otherwise)
{
    const char *given = getenv(name);
    return given ? strtoull(given, NULL, 10) : otherwise;
}

bool harness_is_exhaustive(void)
{
    const char *setting = getenv("WEFT_TEST_EXHAUSTIVE");
    return setting && strcmp(setting, "1") == 0;
}

const char *harness_scratch_path(const char *name)
{
    static char paths[PATHS_KEPT][PATH_MAX];
    static size_t made;
    if (!scratch_folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/weft-test-XXXXXX",
                 parent ? parent : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
    }
    char *path = paths[made++ % PATHS_KEPT];
    snprintf(path, PATH_MAX, "%s/%s", scratch_folder, name);
    return path;
}

int harness_open(void **state)
{
    *state = wf_open(harness_device());
    if (!*state)
        print_error("%s\n", wf_last_error());
    return *state ? 0 : -1;
}

int harness_close(void **state)
{
    wf_close(*state);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int finish(int status)
{
    if (scratch_folder[0])
        nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return status;
}

int harness_report_absence(const char *name)
{
    const char *required = getenv("WEFT_TEST_REQUIRE");
    const bool fails = required && strstr(required, name);
    printf("%s: no %s device: %s\n", fails ? "FAILED" : "skipped", name, wf_last_error());
    return finish(fails ? EXIT_FAILURE : EXIT_SKIPPED);
}

int harness_run(const struct CMUnitTest *tests, size_t count)
{
    wf_context *probe = wf_open(harness_device());
    if (!probe)
        return harness_report_absence(harness_device());
    wf_close(probe);

    const char *filter = getenv("WEFT_TEST_FILTER");
    if (filter)
        cmocka_set_test_filter(filter);
    const int failures = _cmocka_run_group_tests(harness_device(), tests, count, NULL, NULL);
    return finish(failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
