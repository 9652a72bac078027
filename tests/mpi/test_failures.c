/* What goes wrong on one rank is an error on all, and what would redistribute is refused.
 * It needs two ranks or more. */
#include "src/split/private_api.h"
#include "tests/mpi/world.h"

#include <dirent.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <weft/host.h>

static wf_array stored_ramp(int64_t rows)
{
    const wf_array ramp = wf_mpi_split(WF_EXPR_IN(world_context, "arange(rows) * 1.0", rows));
    assert_ok(WF_EVAL(ramp));
    return ramp;
}

static void limit_second_rank(bool limited)
{
    const int64_t live = wf_count(world_context, WF_COUNT_LIVE_BYTES);
    assert_ok(
        wf_set(world_context, WF_OPT_MEMORY_LIMIT, limited && world_rank == 1 ? live + 64 : 0));
}

static void a_failed_kernel_is_reported_by_all_and_can_be_retried(void **state)
{
    (void)state;
    const wf_array x = stored_ramp(1000), doubled = wf_mul(x, wf_int(2));
    const wf_array total = wf_sum(doubled, WF_ALL_AXES, false);
    limit_second_rank(true);
    assert_ok(WF_EVAL(doubled));
    assert_fails(wf_sync(world_context), WF_ERROR_MEMORY, "rank 1: ");
    double value;
    assert_fails(wf_read_real(wf_max(wf_roll(doubled, 1, WF_AXES(0)), WF_ALL_AXES, false), &value),
                 WF_ERROR_MEMORY, "memory limit");
    limit_second_rank(false);
    assert_values(total, WF_F64, WF_SHAPE(), 999000);
}

/* The failed rank's neighbours miss their halos. */
static void a_stencil_loop_ends_on_every_rank_with_the_cause(void **state)
{
    (void)state;
    const wf_array start = stored_ramp(1000);
    wf_array u = wf_keep(start);
    limit_second_rank(true);
    for (int step = 0; step < 50; step++) {
        const wf_scope scope = wf_scope_begin();
        wf_assign(&u, WF_EXPR("(roll(u, 1) + roll(u, -1)) / 2", u));
        assert_ok(wf_scope_end(scope));
    }
    double value;
    assert_fails(wf_read_real(WF_EXPR("max(u)", u), &value), WF_ERROR_MEMORY, "rank 1: ");
    limit_second_rank(false);
    assert_fails(wf_read_real(WF_EXPR("u[0]", u), &value), WF_ERROR_SPLIT, "had failed");
    assert_contains(wf_last_error(), "memory limit");
    assert_values(WF_EXPR("sum(start)", start), WF_F64, WF_SHAPE(), 499500);
    assert_ok(wf_release(u));
}

static void a_rank_that_keeps_failing_gives_up_in_step(void **state)
{
    (void)state;
    const wf_array start = stored_ramp(1000);
    wf_array u = wf_keep(start);
    limit_second_rank(true);
    for (int step = 0; step < 30; step++) {
        const wf_scope scope = wf_scope_begin();
        wf_assign(&u, wf_negative(u));
        assert_ok(wf_scope_end(scope));
    }
    limit_second_rank(false);
    for (int tries = 0; tries < 2; tries++)
        assert_fails(WF_EVAL(WF_EXPR("sum(u)", u)), WF_ERROR_MEMORY, "rank 1: ");
    assert_ok(wf_release(u));
}

static void a_long_graph_that_fails_on_one_rank_can_be_retried(void **state)
{
    (void)state;
    wf_array u = stored_ramp(1000), early = u;
    for (int step = 0; step < 300; step++) {
        u = WF_EXPR("roll(u, 1) + 1", u);
        early = step == 149 ? u : early;
    }
    double value;
    limit_second_rank(true);
    assert_fails(wf_read_real(WF_EXPR("sum(u)", u), &value), WF_ERROR_MEMORY, "rank 1: ");
    limit_second_rank(false);
    assert_values(WF_EXPR("sum(early)", early), WF_F64, WF_SHAPE(), 499500 + 150 * 1000);
}

static void data_that_one_rank_cannot_take_fails_on_all(void **state)
{
    (void)state;
    static const double data[100];
    double value;
    limit_second_rank(true);
    const wf_array copied = wf_from_host(world_context, WF_F64, WF_SHAPE(100), data);
    assert_fails(wf_read_real(WF_SLICE(copied, WF_AT(0)), &value), WF_ERROR_MEMORY, "rank 1: ");
    assert_error(wf_mpi_from_local(world_context, WF_F64, WF_SHAPE(100), data), WF_ERROR_MEMORY,
                 "rank 1: ");
    limit_second_rank(false);
    assert_fails(wf_read_real(WF_SLICE(copied, WF_AT(0)), &value), WF_ERROR_MEMORY, "rank 1: ");
}

static void a_copy_that_fails_on_one_rank_fails_on_all(void **state)
{
    (void)state;
    double value;
    wf_context *own = wf_open("interp");
    assert_ok(wf_set(own, WF_OPT_MEMORY_LIMIT, world_rank == 1 ? 64 : 0));
    const wf_array copied = wf_copy_to(world_context, WF_EXPR_IN(own, "arange(100)"));
    assert_fails(wf_read_real(WF_EXPR("sum(copied)", copied), &value), WF_ERROR_MEMORY, "rank 1: ");
    assert_ok(wf_set(own, WF_OPT_MEMORY_LIMIT, 0));
    assert_values(WF_EXPR("sum($1)", wf_copy_to(world_context, WF_EXPR_IN(own, "arange(100)"))),
                  WF_I64, WF_SHAPE(), 4950);
    wf_close(own);
}

static void lent_memory_that_one_gpu_cannot_take_fails_on_all(void **state)
{
    (void)state;
    if (harness_device_is("cpu")) {
        print_message("a CPU borrows the memory, and copies nothing\n");
        skip();
    }
    static const double data[100];
    double value;
    limit_second_rank(true);
    const wf_array lent =
        wf_host_wrap(world_context, WF_F64, WF_SHAPE(50), (const int64_t[]){2}, data, NULL, NULL);
    limit_second_rank(false);
    assert_fails(wf_read_real(WF_EXPR("sum(lent)", lent), &value), WF_ERROR_MEMORY, "rank 1: ");
}

static void assert_loss_is_shared(wf_array lost, wf_array x, wf_status status, const char *part)
{
    double value;
    assert_fails(wf_read_real(WF_EXPR("sum(roll(lost + x, 1))", lost, x), &value), status, part);
    assert_values(WF_EXPR("sum(x)", x), WF_F64, WF_SHAPE(), 4950);
}

static void wrapped_memory_that_one_rank_loses_fails_on_all(void **state)
{
    (void)state;
    static double data[100], elsewhere[100];
    const wf_array x = stored_ramp(100);
    wf_array wrapped = wf_wrap(world_context, WF_F64, WF_SHAPE(100), data);
    const wf_array lazy = wf_negative(wrapped);
    limit_second_rank(true);
    assert_ok(wf_release(wrapped));
    limit_second_rank(false);
    /* A GPU has had its own copy from the start. */
    if (harness_device_is("cpu"))
        assert_loss_is_shared(lazy, x, WF_ERROR_MEMORY, "rank 1: ");

    wrapped = wf_wrap(world_context, WF_F64, WF_SHAPE(100), data);
    assert_ok(wf_read(wf_mpi_gather(x), world_rank == 1 ? data : elsewhere, sizeof data));
    assert_loss_is_shared(wrapped, x, WF_ERROR_HANDLE, "rank 1: ");
    assert_fails(wf_read(wrapped, elsewhere, sizeof elsewhere), WF_ERROR_HANDLE, "rank 1: ");
}

static void bad_arguments_on_one_rank_fail_on_all(void **state)
{
    (void)state;
    static double data[100];
    const bool is_odd = world_rank == 1;
    assert_error(wf_mpi_from_local(world_context, WF_F64, WF_SHAPE(2, is_odd ? 3 : 4), data),
                 WF_ERROR_SPLIT, "same types and shapes");
    assert_error(wf_mpi_from_local(world_context, WF_F64, WF_SHAPE(2), is_odd ? NULL : data),
                 WF_ERROR_ARGUMENT, "rank 1: ");
    const wf_array x = stored_ramp(world_count), total = WF_EXPR("sum(x)", x);
    assert_fails(wf_mpi_read_local(x, data, is_odd ? 16 : 8), WF_ERROR_ARGUMENT,
                 "rank 1: wf_mpi_read_local: this rank's rows take 8 bytes, not 16");
    assert_fails(wf_read(total, is_odd ? NULL : data, 8), WF_ERROR_ARGUMENT, "rank 1: ");
    int64_t whole;
    assert_fails(wf_read_real(total, is_odd ? NULL : data), WF_ERROR_ARGUMENT, "rank 1: ");
    assert_fails(wf_read_int(total, is_odd ? NULL : &whole), WF_ERROR_ARGUMENT, "rank 1: ");
    const char *path = world_path("one.npy");
    assert_fails(wf_mpi_save_npy(x, is_odd ? "other.npy" : path), WF_ERROR_ARGUMENT,
                 "rank 1: cannot save other.npy: the ranks write one file");
    assert_fails(wf_mpi_save_npy(x, is_odd ? NULL : path), WF_ERROR_FILE, "rank 1: ");
    assert_error(wf_load_npy(single_context, path), WF_ERROR_FILE, "No such file");
    assert_fails(wf_mpi_agree(world_context, is_odd ? wf_check(wf_fail("mine")) : WF_OK),
                 WF_ERROR_USER, "rank 1: mine");
    assert_fails(WF_EVAL((is_odd ? wf_min : wf_max)(x, WF_ALL_AXES, false)), WF_ERROR_SPLIT,
                 "not made the same calls");
    assert_null(wf_mpi_open(MPI_COMM_WORLD, is_odd ? "abacus" : harness_device()));
    assert_contains(wf_last_error(), "rank 1: ");
    assert_null(wf_mpi_open(MPI_COMM_WORLD, is_odd ? "interp" : harness_device()));
    assert_contains(wf_last_error(), "one back end");
    assert_null(wf_mpi_open(MPI_COMM_NULL, NULL));
    assert_error(wf_mpi_split(wf_ones(single_context, WF_F32, WF_SHAPE(4))), WF_ERROR_ARGUMENT,
                 "wf_mpi_open");
}

static void a_mismatch_names_the_lowest_rank_that_differs(void **state)
{
    (void)state;
    static const double data[8];
    const wf_array x = stored_ramp(world_count);
    for (int odd = 1; odd < world_count; odd++) {
        char wanted[200];
        const bool differs = world_rank >= odd;
        const wf_shape shape = WF_SHAPE(1, differs ? 3 + world_rank - odd : 2);
        snprintf(wanted, sizeof wanted,
                 "rank 0 gives wf_mpi_from_local float64 (1, 2), but rank %d gives "
                 "wf_mpi_from_local float64 (1, 3)",
                 odd);
        assert_error(wf_mpi_from_local(world_context, WF_F64, shape, data), WF_ERROR_SPLIT, wanted);
        snprintf(wanted, sizeof wanted, "rank %d differs from rank 0", odd);
        assert_fails(WF_EVAL((differs ? wf_min : wf_max)(x, WF_ALL_AXES, false)), WF_ERROR_SPLIT,
                     wanted);
        snprintf(wanted, sizeof wanted, "but rank %d makes another call", odd);
        assert_fails(differs ? wf_mpi_agree(world_context, WF_OK)
                             : wf_check(wf_load_npy(world_context, "data/npy/int32.npy")),
                     WF_ERROR_SPLIT, wanted);
    }
}

static void a_bad_file_on_one_rank_fails_on_all(void **state)
{
    (void)state;
    wf_array (*const loaders[])(wf_context *, const char *) = {wf_mpi_load_npy, wf_load_npy};
    for (size_t at = 0; at < COUNT_OF(loaders); at++) {
        const bool is_odd = world_rank == 1;
        const char *good = "data/npy/float32.npy";
        assert_error(loaders[at](world_context, is_odd ? "absent.npy" : good), WF_ERROR_FILE,
                     "rank 1: cannot load absent.npy: No such file");
        assert_error(loaders[at](world_context, is_odd ? "data/npy/long_complex.npy" : good),
                     WF_ERROR_FILE, "complex numbers");
        assert_error(loaders[at](world_context, is_odd ? "data/npy/int32.npy" : good),
                     WF_ERROR_SPLIT, "same types and shapes: rank 0 loads float32 (");
        assert_contains(wf_last_error(), "float32.npy, but rank 1 loads int32 (");
        assert_ok(wf_check(loaders[at](world_context, good)));
    }
    const wf_array x = stored_ramp(9), total = WF_EXPR("sum(x)", x);
    const char *path = world_path("total.npy");
    assert_fails(wf_save_npy(total, world_rank == 1 ? NULL : path), WF_ERROR_ARGUMENT, "rank 1: ");
    assert_fails(wf_save_npy(total, world_rank == 1 ? "absent/new.npy" : path), WF_ERROR_FILE,
                 "rank 1: cannot save absent/new.npy: No such file");
    assert_ok(wf_save_npy(total, path));
    assert_values(wf_load_npy(single_context, path), WF_F64, WF_SHAPE(), 36);
}

static int count_drafts(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(path, '/') - path), path);
    DIR *listing = opendir(folder);
    int count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        count += strncmp(entry->d_name, ".weft-", 6) == 0;
    return listing && closedir(listing) == 0 ? count : -1;
}

static void a_failed_save_leaves_the_old_file_whole(void **state)
{
    (void)state;
    const char *path = world_path("old.npy");
    const wf_array x = stored_ramp(300000), next = wf_add(x, wf_int(1));
    assert_ok(wf_mpi_save_npy(stored_ramp(3), path));
    limit_second_rank(true);
    assert_fails(wf_mpi_save_npy(next, path), WF_ERROR_MEMORY, "rank 1: ");
    limit_second_rank(false);

    /* The second rank's rows lie past what it may write. */
    struct rlimit usual, small;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    small = (struct rlimit){world_rank == 1 ? 500000 : usual.rlim_cur, usual.rlim_max};
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &small), 0);
    assert_fails(wf_mpi_save_npy(x, path), WF_ERROR_FILE, "rank 1: cannot save");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_ok(wf_sync(world_context));

    assert_values(wf_load_npy(single_context, path), WF_F64, WF_SHAPE(3), 0, 1, 2);
    assert_int_equal(count_drafts(path), 0);
    assert_fails(wf_mpi_save_npy(x, "absent/new.npy"), WF_ERROR_FILE, "No such file");
    assert_fails(wf_mpi_save_npy(x, "data"), WF_ERROR_FILE, "regular file");
}

static void a_redistribution_is_refused_by_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"x + x.T", "add: "},
        {"x @ x", "matmul: "},
        {"outer(x[:, 0], x[:, 0])", "outer: "},
        {"x[::-1]", "flip or slice: "},
        {"tile(x, (2, 1))", "tile: "},
        {"reshape(x.T, -1)", "reshape: "},
        {"concat([x, x])", "concat: "},
        {"take(x, arange(3), axis=0)", "take: "},
        {"cumulative_sum(x, axis=0)", "cumulative_sum: "},
        {"y = x; y[astype(x[:, 0], int32)] = 0; y", "scatter: "},
        {"v = variable(x[0]); grad(sum(scatter(x, [1], v, axis=0, mode='add') ** 2), v)", "grad: "},
        {"sort(x, axis=0)", "sort: "},
        {"fft.fft(x, axis=0)",
         "fft.fft: a float32 array of shape (100, 100) is split between the ranks along axis 0"},
        {"fft.ifft(x * 1j, axis=0)", "fft.ifft: a complex64 array of shape (100, 100) is split"},
        {"fft.irfft2(x)", "fft.irfft2: "},
        {"median(x)", "median: "},
        {"unique(x)", "unique: "},
        {"sliding_window_view(x, 3, 0)", "sliding_window_view: "},
        {"pad(x, 1, 'reflect')", "pad: "},
        {"segment_sum(x, [0, 5])", "segment_sum: "},
        {"x[x > 0]", "take_mask: "},
        {"y = x; y[1:] = x.T[1:]; y", "set_slice: "}};
    const wf_array whole = wf_ones(world_context, WF_F32, WF_SHAPE(100, 100));
    const wf_array x = wf_mpi_split(whole), gathered = wf_mpi_gather(x);
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        assert_error(wf_expr(NULL, cases[at][0], 1, (const char *[]){"x"}, &x), WF_ERROR_SPLIT,
                     cases[at][1]);
        assert_contains(wf_last_error(), "wf_mpi_gather");
        assert_ok(wf_check(wf_expr(NULL, cases[at][0], 1, (const char *[]){"x"}, &gathered)));
    }
    static float out[100 * 100];
    assert_fails(wf_read(x, out, sizeof out), WF_ERROR_SPLIT, "wf_read: ");
    assert_contains(wf_last_error(), "wf_mpi_read_local");
    assert_error(wf_copy_to(single_context, x), WF_ERROR_SPLIT, "wf_copy_to: ");
    assert_contains(wf_last_error(), "wf_mpi_gather");
    /* It is far too large to make room for. */
    const wf_array huge = wf_mpi_split(wf_ones(world_context, WF_F32, WF_SHAPE(INT64_C(1) << 50)));
    assert_fails(wf_save_npy(huge, world_path("new.npy")), WF_ERROR_SPLIT, "wf_save_npy: ");
    assert_fails(wf_mpi_save_npy(wf_transpose(x), world_path("new.npy")), WF_ERROR_SPLIT, "axis 1");
}

static void another_release_gets_no_private_api(void **state)
{
    (void)state;
    assert_null(wf_private_seam(PRIVATE_API_VERSION + 1));
    assert_contains(wf_last_error(), "same release");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_failed_kernel_is_reported_by_all_and_can_be_retried),
        WORLD_TEST(a_stencil_loop_ends_on_every_rank_with_the_cause),
        WORLD_TEST(a_rank_that_keeps_failing_gives_up_in_step),
        WORLD_TEST(a_long_graph_that_fails_on_one_rank_can_be_retried),
        WORLD_TEST(data_that_one_rank_cannot_take_fails_on_all),
        WORLD_TEST(wrapped_memory_that_one_rank_loses_fails_on_all),
        WORLD_TEST(a_copy_that_fails_on_one_rank_fails_on_all),
        WORLD_TEST(lent_memory_that_one_gpu_cannot_take_fails_on_all),
        WORLD_TEST(bad_arguments_on_one_rank_fail_on_all),
        WORLD_TEST(a_mismatch_names_the_lowest_rank_that_differs),
        WORLD_TEST(a_bad_file_on_one_rank_fails_on_all),
        WORLD_TEST(a_failed_save_leaves_the_old_file_whole),
        WORLD_TEST(another_release_gets_no_private_api),
        WORLD_TEST(a_redistribution_is_refused_by_name)};
    return RUN_WORLD_SUITE(tests);
}
