/* The files in data/npy come from NumPy, through oracle/write_fixtures.py. */
#include "codegen/dtype.h"
#include "tests/support/harness.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FILE_ROOM = 1024 };

static const char *fixture(const char *name)
{
    static char path[128];
    snprintf(path, sizeof path, "data/npy/%s.npy", name);
    return path;
}

static size_t read_file(const char *path, char contents[FILE_ROOM])
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t bytes = fread(contents, 1, FILE_ROOM, file);
    fclose(file);
    return bytes;
}

static void assert_grid(wf_array array, wf_dtype dtype)
{
    if (dtype == WF_BOOL)
        assert_values(array, dtype, WF_SHAPE(2, 3), 0, 1, 1, 1, 1, 1);
    else if (dtype == WF_C64 || dtype == WF_C128)
        assert_grid(WF_EXPR("array.real + 7 * array.imag", array),
                    dtype == WF_C64 ? WF_F32 : WF_F64);
    else
        assert_values(array, dtype, WF_SHAPE(2, 3), 0, 1, 2, 3, 4, 5);
    assert_int_equal(wf_dtype_of(array), dtype);
}

static wf_array load_with_header(wf_context *context, const char *dictionary)
{
    char contents[FILE_ROOM] = "\x93NUMPY\x01";
    const int length = snprintf(contents + 10, FILE_ROOM - 10, "%s", dictionary);
    contents[8] = (char)length;
    return wf_load_npy_memory(context, contents, 10 + (size_t)length + 8);
}

static void loads_every_type(void **state)
{
    for (wf_dtype dtype = 0; dtype_is_valid(dtype); dtype++)
        assert_grid(wf_load_npy(*state, fixture(wf_dtype_name(dtype))), dtype);
}

static void loads_either_byte_order_and_every_version(void **state)
{
    assert_grid(wf_load_npy(*state, fixture("big_endian_i2")), WF_I16);
    assert_grid(wf_load_npy(*state, fixture("big_endian_u4")), WF_U32);
    assert_grid(wf_load_npy(*state, fixture("big_endian_f2")), WF_F16);
    assert_grid(wf_load_npy(*state, fixture("big_endian_f8")), WF_F64);
    assert_grid(wf_load_npy(*state, fixture("big_endian_c8")), WF_C64);
    assert_grid(wf_load_npy(*state, fixture("version_2")), WF_F32);
    assert_grid(wf_load_npy(*state, fixture("version_3")), WF_F32);
}

static void loads_fortran_order_rank_0_and_empty(void **state)
{
    assert_values(wf_load_npy(*state, fixture("fortran")), WF_I32, WF_SHAPE(2, 3, 2), 0, 1, 2, 3, 4,
                  5, 6, 7, 8, 9, 10, 11);
    assert_values(wf_load_npy(*state, fixture("rank_0")), WF_F64, WF_SHAPE(), 2.5);
    assert_layout(wf_load_npy(*state, fixture("empty")), WF_F32, WF_SHAPE(0, 3));
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 3);
}

static void assert_saved_as_numpy_does(wf_context *context, const char *name)
{
    char ours[FILE_ROOM], theirs[FILE_ROOM];
    const char *path = harness_scratch_path("saved.npy");
    assert_ok(wf_save_npy(wf_load_npy(context, fixture(name)), path));
    const size_t bytes = read_file(fixture(name), theirs);
    assert_int_equal(read_file(path, ours), bytes);
    assert_memory_equal(ours, theirs, bytes);
}

static void saves_the_same_bytes_as_numpy(void **state)
{
    for (wf_dtype dtype = 0; dtype_is_valid(dtype); dtype++)
        assert_saved_as_numpy_does(*state, wf_dtype_name(dtype));
    assert_saved_as_numpy_does(*state, "rank_0");
    assert_saved_as_numpy_does(*state, "rank_1");
    assert_saved_as_numpy_does(*state, "empty");
}

static void names_what_it_cannot_load(void **state)
{
    assert_error(wf_load_npy(*state, fixture("long_complex")), WF_ERROR_FILE,
                 "unusual width ('<c32')");
    assert_error(wf_load_npy(*state, fixture("strings")), WF_ERROR_FILE, "holds strings");
    assert_error(wf_load_npy(*state, fixture("structured")), WF_ERROR_FILE, "a structured array");
    assert_error(wf_load_npy(*state, fixture("dates")), WF_ERROR_FILE, "dates or times");
    assert_error(wf_load_npy(*state, "data/npy/single.npz"), WF_ERROR_FILE, ".npz archive");
    assert_error(wf_load_npy(*state, "data/printed.txt"), WF_ERROR_FILE, "not a .npy file");
    assert_error(wf_load_npy(*state, "absent.npy"), WF_ERROR_FILE, "absent.npy: No such file");
    assert_error(wf_load_npy(*state, "data"), WF_ERROR_FILE, "Is a directory");
    assert_error(wf_load_npy(*state, NULL), WF_ERROR_ARGUMENT, "NULL");
    assert_error(wf_load_npy_memory(*state, "\x93NUMPY\x04\0\0\0", 10), WF_ERROR_FILE,
                 "version is 4.0");
    assert_error(wf_load_npy_memory(*state, "\x93NUMPY\x02\0\0\0\0\x7f", 12), WF_ERROR_LIMIT,
                 "header has");
}

static void refuses_a_damaged_header(void **state)
{
    static const struct {
        const char *dictionary, *message;
        wf_status status;
    } cases[] = {
        {"", "expected '{'", WF_ERROR_FILE},
        {"{'descr': '<f4', 'shape': ()}", "no 'fortran_order'", WF_ERROR_FILE},
        {"{'descr': '|O'}", "pickled", WF_ERROR_FILE},
        {"{'descr': '<f4}", "closing quote", WF_ERROR_FILE},
        {"{'colour': 1}", "unknown key, 'colour'", WF_ERROR_FILE},
        {"{'fortran_order': 1}", "True or False", WF_ERROR_FILE},
        {"{'shape': (-1,)}", "extent of 0 or more", WF_ERROR_FILE},
        {"{'shape': (1 2)}", "in the shape", WF_ERROR_FILE},
        {"{'shape': (99999999999999999999,)}", "64 bits", WF_ERROR_LIMIT},
        {"{'shape': (1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)}", "rank is above 16", WF_ERROR_LIMIT},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296)}", "64 bits",
         WF_ERROR_LIMIT},
        {"{'descr': '|u1', 'fortran_order': False, 'shape': (1000000000000,)}",
         "promises 1000000000000 bytes of data, and there are 8", WF_ERROR_FILE},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_error(load_with_header(*state, cases[at].dictionary), cases[at].status,
                     cases[at].message);
    assert_int_equal(wf_count(*state, WF_COUNT_PEAK_BYTES), 0);
    assert_values(load_with_header(*state, "{\"shape\":(2L,),'descr':'<i4','fortran_order':True}"),
                  WF_I32, WF_SHAPE(2), 0, 0);
}

static void refuses_every_truncation(void **state)
{
    char contents[FILE_ROOM];
    const size_t bytes = read_file(fixture("int16"), contents);
    for (size_t kept = 0; kept < bytes; kept++)
        assert_error(wf_load_npy_memory(*state, contents, kept), WF_ERROR_FILE, "cannot load");
    assert_grid(wf_load_npy_memory(*state, contents, bytes), WF_I16);
}

static void goes_through_a_pipe(void **state)
{
    int ends[2];
    char path[32];
    assert_int_equal(pipe(ends), 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    assert_ok(wf_save_npy(wf_load_npy(*state, fixture("float32")), path));
    close(ends[1]);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    assert_grid(wf_load_npy(*state, path), WF_F32);
    close(ends[0]);
}

static void a_failed_save_leaves_the_old_file_whole(void **state)
{
    const char *folder = harness_scratch_path("kept"), *path = harness_scratch_path("kept/a.npy");
    assert_int_equal(mkdir(folder, 0700), 0);
    assert_ok(wf_save_npy(wf_load_npy(*state, fixture("int8")), path));
    const wf_array large = wf_keep(wf_ones(*state, WF_F64, WF_SHAPE(1000)));
    assert_ok(WF_EVAL(large));

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}), 0);
    const wf_status status = wf_save_npy(large, path);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_fails(status, WF_ERROR_FILE, "File too large");
    assert_fails(wf_save_npy(wf_fail("earlier"), path), WF_ERROR_USER, "earlier");
    assert_fails(wf_save_npy(large, harness_scratch_path("absent/a.npy")), WF_ERROR_FILE,
                 "No such file");

    assert_grid(wf_load_npy(*state, path), WF_I8);
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(folder), 0); /* so no draft was left in it */
}

static void *read_one_byte_and_close(void *descriptor)
{
    char byte;
    if (read(*(int *)descriptor, &byte, 1) == 1)
        close(*(int *)descriptor);
    return NULL;
}

static void a_closed_pipe_is_an_error_and_no_signal(void **state)
{
    int ends[2];
    char path[32];
    pthread_t reader;
    assert_int_equal(pipe(ends), 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    assert_int_equal(pthread_create(&reader, NULL, read_one_byte_and_close, ends), 0);
    assert_fails(wf_save_npy(wf_ones(*state, WF_U8, WF_SHAPE(1 << 20)), path), WF_ERROR_FILE,
                 "Broken pipe");
    pthread_join(reader, NULL);
    close(ends[1]);
}

/* The kernel kills the child as soon as it writes to any file in the folder. */
static void a_save_that_is_killed_leaves_the_old_file_whole(void **state)
{
    const char *folder = harness_scratch_path("killed"),
               *path = harness_scratch_path("killed/a.npy");
    assert_int_equal(mkdir(folder, 0700), 0);
    assert_ok(wf_save_npy(wf_load_npy(*state, fixture("int8")), path));
    const pid_t child = fork();
    if (child == 0) {
        const int watched = open(folder, O_RDONLY | O_DIRECTORY);
        if (fcntl(watched, F_SETSIG, SIGKILL) != 0 || fcntl(watched, F_NOTIFY, DN_MODIFY) != 0)
            _exit(ENOSYS);
        _exit(wf_save_npy(wf_ones(wf_open("interp"), WF_F64, WF_SHAPE(1000)), path));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == ENOSYS) {
        print_message("this kernel cannot signal a change to a folder\n");
        skip();
    }
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    assert_grid(wf_load_npy(*state, path), WF_I8);
    assert_ok(wf_save_npy(wf_int(7), path));
    assert_values(wf_load_npy(*state, path), WF_I64, WF_SHAPE(), 7);
}

static void a_save_keeps_links_and_permissions(void **state)
{
    const char *target = harness_scratch_path("target.npy"),
               *alias = harness_scratch_path("alias.npy");
    assert_ok(wf_save_npy(wf_real(1), target));
    assert_int_equal(chmod(target, 0640), 0);
    assert_int_equal(symlink(target, alias), 0);
    assert_ok(wf_save_npy(wf_int(7), alias));
    assert_values(wf_load_npy(*state, target), WF_I64, WF_SHAPE(), 7);
    struct stat facts;
    assert_int_equal(stat(target, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(loads_every_type),
        DEVICE_TEST(loads_either_byte_order_and_every_version),
        DEVICE_TEST(loads_fortran_order_rank_0_and_empty),
        DEVICE_TEST(saves_the_same_bytes_as_numpy),
        DEVICE_TEST(names_what_it_cannot_load),
        DEVICE_TEST(refuses_a_damaged_header),
        DEVICE_TEST(refuses_every_truncation),
        DEVICE_TEST(goes_through_a_pipe),
        DEVICE_TEST(a_failed_save_leaves_the_old_file_whole),
        DEVICE_TEST(a_closed_pipe_is_an_error_and_no_signal),
        DEVICE_TEST(a_save_that_is_killed_leaves_the_old_file_whole),
        DEVICE_TEST(a_save_keeps_links_and_permissions),
    };
    return RUN_SUITE(tests);
}
