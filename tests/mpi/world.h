/* Runs a cmocka suite on every rank of an mpirun. A failure on any rank ends the whole job, so
 * that the others do not wait for it. */
#ifndef WEFT_TESTS_MPI_WORLD_H
#define WEFT_TESTS_MPI_WORLD_H

#include "tests/support/harness.h"

#include <weft/mpi.h>

extern int world_rank, world_count;

/* Fresh for each test: a context over all ranks, and an ordinary one on the same device. */
extern wf_context *world_context, *single_context;

#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, world_open, world_close)
#define RUN_WORLD_SUITE(tests) world_run(tests, COUNT_OF(tests))

/* How the rows of an array are dealt out. */
typedef enum dealing {
    DEAL_EVENLY,
    DEAL_UNEVENLY, /* rank 0 has none if it has company, and rank 1 has one row */
    DEAL_TO_ALL    /* replicated */
} dealing;

/* The values of an ordinary array, stored in world_context. */
wf_array world_deal(wf_array whole, dealing how);

/* The same path on every rank, in the first one's scratch folder. */
const char *world_path(const char *name);

int world_open(void **state);
int world_close(void **state);
int world_run(const struct CMUnitTest *tests, size_t count);

#endif
