/* The set-up lines of the examples that also run over MPI. Each is built twice from one source:
 * as it is, and with EXAMPLE_MPI as NAME_mpi, for `mpirun -n 4 NAME_mpi`. */
#ifndef WEFT_EXAMPLES_SETUP_H
#define WEFT_EXAMPLES_SETUP_H

#include <stdio.h>
#include <stdlib.h>

#ifdef EXAMPLE_MPI

#include <weft/mpi.h>

static inline bool setup_is_first(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank == 0;
}

static inline void setup_finalize(void)
{
    MPI_Finalize();
}

/* Every rank runs the whole program, and only the first is heard. */
static inline wf_context *setup_open(void)
{
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    atexit(setup_finalize);
    if (!setup_is_first() && !freopen("/dev/null", "w", stdout))
        perror("/dev/null");
    return wf_mpi_open(MPI_COMM_WORLD, NULL);
}

#define setup_split(array) wf_mpi_split(array)
#define setup_gather(array) wf_mpi_gather(array)

#else

#include <weft/weft.h>

#define setup_is_first() true
#define setup_open() wf_open(NULL)
#define setup_split(array) (array)
#define setup_gather(array) (array)

#endif

#endif
