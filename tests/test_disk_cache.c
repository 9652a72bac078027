#include "jit/disk_cache.h"
#include "tests/device/child.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Computes in a fresh context, and says how many kernels that compiled. */
static int64_t compute(void)
{
    wf_context *context = wf_open(harness_device());
    const wf_array x = ARRAY(context, WF_F32, WF_SHAPE(3), 1, 2, 3);
    assert_values(WF_EXPR("2 * x + 1", x), WF_F32, WF_SHAPE(3), 3, 5, 7);
    const int64_t compiles = wf_count(context, WF_COUNT_COMPILES);
    assert_int_equal(compiles + wf_count(context, WF_COUNT_DISK_HITS), 1);
    wf_close(context);
    return compiles;
}

static void compute_somehow(void)
{
    compute();
}

static void compute_without_compiling(void)
{
    assert_int_equal(compute(), 0);
}

static int use_empty_cache(void **state)
{
    (void)state;
    setenv("WEFT_CACHE_DIR", harness_scratch_path("nested/cache"), 1);
    unsetenv("WEFT_CACHE_BYTES");
    return wf_cache_clear() == WF_OK ? 0 : -1;
}

static int64_t count_entries(void)
{
    int64_t entries = -1;
    assert_ok(wf_cache_size(&entries, NULL));
    return entries;
}

static int open_only_entry(struct stat *facts)
{
    glob_t found;
    assert_int_equal(glob(harness_scratch_path("nested/cache/*.weft"), 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    const int file = open(found.gl_pathv[0], O_RDWR | O_CLOEXEC);
    globfree(&found);
    assert_int_equal(fstat(file, facts), 0);
    return file;
}

static void a_second_process_compiles_nothing(void **state)
{
    (void)state;
    assert_int_equal(compute(), 1);
    assert_scenario(compute_without_compiling, NULL);
}

static void eight_processes_share_a_cold_cache(void **state)
{
    (void)state;
    pid_t children[8];
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i] = child_start("compute_somehow", NULL);
    for (size_t i = 0; i < COUNT_OF(children); i++)
        child_assert_success(children[i]);
    /* On Vulkan, a process also keeps what its probe of the device found. */
    assert_int_equal(count_entries(), 1 + harness_device_is("vulkan"));
    compute_without_compiling();
}

static void a_damaged_or_shared_entry_is_replaced(void **state)
{
    (void)state;
    enum { TRUNCATED, EMPTIED, KEY_CHANGED, CODE_CHANGED, WRITABLE_BY_ALL, DAMAGE_COUNT };
    compute();
    for (int damage = 0; damage < DAMAGE_COUNT; damage++) {
        struct stat facts;
        const int file = open_only_entry(&facts);
        assert_int_equal(facts.st_mode & 0777, 0600);
        if (damage <= EMPTIED)
            assert_int_equal(ftruncate(file, damage == EMPTIED ? 0 : facts.st_size - 1), 0);
        else if (damage == WRITABLE_BY_ALL)
            assert_int_equal(fchmod(file, 0666), 0);
        else
            assert_int_equal(pwrite(file, "?!", 2, damage == KEY_CHANGED ? 30 : facts.st_size - 9),
                             2);
        close(file);
        assert_int_equal(compute(), 1);
    }
    compute_without_compiling();
}

static void an_unwritable_folder_is_only_a_miss(void **state)
{
    (void)state;
    /* Permissions do not stop root, but a file in the way stops anyone. */
    assert_int_equal(close(creat(harness_scratch_path("file"), 0600)), 0);
    setenv("WEFT_CACHE_DIR", harness_scratch_path("file/cache"), 1);
    assert_int_equal(compute() + compute(), 2);
    assert_int_equal(mkdir(harness_scratch_path("read-only"), 0500), 0);
    setenv("WEFT_CACHE_DIR", harness_scratch_path("read-only"), 1);
    assert_int_equal(compute(), 1);
}

static void the_environment_places_the_cache_or_turns_it_off(void **state)
{
    (void)state;
    setenv("WEFT_CACHE_DIR", "off", 1);
    assert_null(wf_cache_folder());
    assert_int_equal(compute() + compute(), 2);
    unsetenv("WEFT_CACHE_DIR");
    setenv("XDG_CACHE_HOME", harness_scratch_path("xdg"), 1);
    assert_string_equal(wf_cache_folder(), harness_scratch_path("xdg/weft"));
    unsetenv("XDG_CACHE_HOME");
}

static void clearing_spares_other_files(void **state)
{
    (void)state;
    compute();
    const char *other = harness_scratch_path("nested/cache/notes.txt");
    assert_int_equal(close(creat(other, 0600)), 0);
    assert_int_equal(count_entries(), 1);
    assert_ok(wf_cache_clear());
    assert_int_equal(count_entries(), 0);
    assert_int_equal(access(other, F_OK), 0);
}

static void the_cache_stays_under_its_cap(void **state)
{
    (void)state;
    setenv("WEFT_CACHE_BYTES", "20000", 1);
    text key = {0}, binary = {0};
    text_print(&binary, "%1000d", 0);
    for (int i = 0; i < 100; i++) {
        text_append(&key, "k");
        disk_cache_write(&key, &binary);
    }
    text_free(&key);
    text_free(&binary);
    int64_t bytes = 0;
    assert_ok(wf_cache_size(NULL, &bytes));
    assert_in_range(bytes, 10000, 20000);
}

#define CACHE_TEST(test) cmocka_unit_test_setup(test, use_empty_cache)

int main(int count, char **arguments)
{
    const scenario scenarios[] = {SCENARIO(compute_somehow), SCENARIO(compute_without_compiling)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    const struct CMUnitTest tests[] = {CACHE_TEST(a_second_process_compiles_nothing),
                                       CACHE_TEST(eight_processes_share_a_cold_cache),
                                       CACHE_TEST(a_damaged_or_shared_entry_is_replaced),
                                       CACHE_TEST(an_unwritable_folder_is_only_a_miss),
                                       CACHE_TEST(the_environment_places_the_cache_or_turns_it_off),
                                       CACHE_TEST(clearing_spares_other_files),
                                       CACHE_TEST(the_cache_stays_under_its_cap)};
    return RUN_SUITE(tests);
}
