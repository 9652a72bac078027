#include "tests/mpi/world.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int world_rank, world_count;
wf_context *world_context, *single_context;

static wf_scope test_scope;

static int64_t uneven_start(int rank, int64_t rows)
{
    if (rank == world_count)
        return rows;
    const int64_t start = rank < 2 ? 0 : rank == 2 ? 1 : rows * rank / (world_count + 1);
    return start < 1 && rank >= 2 && rows > 0 ? 1 : start < rows ? start : rows;
}

wf_array world_deal(wf_array whole, dealing how)
{
    if (how != DEAL_UNEVENLY) {
        const wf_array copy = wf_copy_to(world_context, whole);
        const wf_array dealt = how == DEAL_EVENLY ? wf_mpi_split(copy) : copy;
        assert_ok(WF_EVAL(dealt));
        return dealt;
    }
    const int64_t rows = wf_extent(whole, 0);
    const wf_array own = WF_SLICE(
        whole, WF_RANGE(uneven_start(world_rank, rows), uneven_start(world_rank + 1, rows)));
    const size_t bytes = (size_t)wf_bytes(own);
    void *data = malloc(bytes + 1);
    assert_ok(wf_read(own, data, bytes));
    const wf_array dealt =
        wf_mpi_from_local(world_context, wf_dtype_of(own), wf_shape_of(own), data);
    free(data);
    assert_ok(wf_check(dealt));
    return dealt;
}

const char *world_path(const char *name)
{
    static char path[PATH_MAX];
    if (world_rank == 0)
        snprintf(path, sizeof path, "%s", harness_scratch_path(name));
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
    return path;
}

int world_open(void **state)
{
    (void)state;
    world_context = wf_mpi_open(MPI_COMM_WORLD, harness_device());
    assert_ok(wf_sync(world_context));
    single_context = wf_open(harness_device());
    assert_ok(wf_set(single_context, WF_OPT_THREADS, 1));
    test_scope = wf_scope_begin();
    return 0;
}

/* A test releases what it keeps, so nothing may be left. */
int world_close(void **state)
{
    (void)state;
    assert_ok(wf_scope_end(test_scope));
    assert_ok(wf_sync(world_context));
    assert_int_equal(wf_count(world_context, WF_COUNT_HANDLES), 0);
    assert_int_equal(wf_count(world_context, WF_COUNT_LIVE_BYTES), 0);
    wf_close(world_context);
    wf_close(single_context);
    return 0;
}

int world_run(const struct CMUnitTest *tests, size_t count)
{
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_count);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    if (world_rank > 0 && !freopen("/dev/null", "w", stdout))
        return EXIT_FAILURE;
    const int status = harness_run(tests, count);
    fflush(stdout);
    MPI_Finalize();
    return status;
}
