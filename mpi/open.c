/* Opening a device on every rank, or on none. */
#include "mpi/transport.h"

#include "support/thread.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* This rank's place among those that share its memory. */
typedef struct neighbourhood {
    int rank, threads;
} neighbourhood;

static neighbourhood survey_node(MPI_Comm communicator)
{
    neighbourhood found = {0, 0};
    MPI_Comm node;
    if (MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node) !=
        MPI_SUCCESS)
        return found;
    int count = 1;
    cpu_set_t own, all;
    if (sched_getaffinity(0, sizeof own, &own) != 0)
        CPU_ZERO(&own);
    all = own;
    MPI_Comm_rank(node, &found.rank);
    MPI_Comm_size(node, &count);
    MPI_Allreduce(&own, &all, sizeof own, MPI_BYTE, MPI_BOR, node);
    MPI_Comm_free(&node);
    const int fair = CPU_COUNT(&all) > count ? CPU_COUNT(&all) / count : 1;
    found.threads = fair < CPU_COUNT(&own) ? fair : CPU_COUNT(&own);
    return found;
}

/* The default device always has a number, which is the user's choice only if it is not 0 or comes
 * from the environment. */
static wf_context *open_device(const char *device, int local_rank)
{
    const char *requested = device ? device : getenv("WEFT_DEVICE");
    const char *name = device ? device : wf_default_device();
    if (!name || (requested && strchr(requested, ':')))
        return wf_open(device);
    for (unsigned bit = WF_BACKEND_CUDA; wf_backend_name((wf_backend)bit); bit *= 2) {
        const char *kind = wf_backend_name((wf_backend)bit);
        char numbered[64];
        snprintf(numbered, sizeof numbered, "%s:0", kind);
        if (strcmp(name, kind) != 0 && strcmp(name, numbered) != 0)
            continue;
        const int count = wf_device_count((wf_backend)bit);
        if (count < 2)
            break;
        snprintf(numbered, sizeof numbered, "%s:%d", kind, local_rank % count);
        return wf_open(numbered);
    }
    return wf_open(device);
}

/* Replicated results must be the same bits everywhere, so all ranks need the same back end. */
static wf_status agree_on_opening(MPI_Comm communicator, wf_status status, wf_backend backend)
{
    struct {
        int status;
        char message[ERROR_MESSAGE_BYTES];
    } cause = {(int)status, ""};
    snprintf(cause.message, sizeof cause.message, "%s", wf_last_error());
    int rank = 0;
    MPI_Comm_rank(communicator, &rank);
    int lowest[] = {status == WF_OK ? INT_MAX : rank, (int)backend, -(int)backend};
    TRY(transport_check(MPI_Allreduce(MPI_IN_PLACE, lowest, 3, MPI_INT, MPI_MIN, communicator),
                        WF_ERROR_DEVICE));
    if (lowest[0] != INT_MAX) {
        TRY(transport_check(MPI_Bcast(&cause, sizeof cause, MPI_BYTE, lowest[0], communicator),
                            WF_ERROR_DEVICE));
        transport_api()->set_message("rank %d: %s", lowest[0], cause.message);
        return (wf_status)cause.status;
    }
    if (lowest[1] == -lowest[2])
        return WF_OK;
    transport_api()->set_message(
        "wf_mpi_open: some ranks have opened %s and others %s; name one back end for all",
        wf_backend_name((wf_backend)lowest[1]), wf_backend_name((wf_backend)-lowest[2]));
    return WF_ERROR_UNAVAILABLE;
}

static wf_status copy_communicator(MPI_Comm given, MPI_Comm *copy)
{
    int started = 0, finalized = 0, is_inter = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finalized);
    const bool is_running = started && !finalized;
    if (is_running && given != MPI_COMM_NULL)
        MPI_Comm_test_inter(given, &is_inter);
    if (!is_running || given == MPI_COMM_NULL || is_inter) {
        transport_api()->set_message("wf_mpi_open: %s",
                                     is_running ? "needs an intracommunicator that is not null"
                                                : "call it between MPI_Init and MPI_Finalize");
        return WF_ERROR_ARGUMENT;
    }
    TRY(transport_check(MPI_Comm_dup(given, copy), WF_ERROR_DEVICE));
    MPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN);
    return WF_OK;
}

wf_context *wf_mpi_open(MPI_Comm communicator, const char *device)
{
    const seam *library = transport_api();
    if (!library)
        return NULL;
    MPI_Comm own = MPI_COMM_NULL;
    wf_status status = copy_communicator(communicator, &own);
    if (status != WF_OK)
        return library->context_failed(status);

    const neighbourhood place = survey_node(own);
    wf_context *context = open_device(device, place.rank);
    status = wf_set(context, WF_OPT_THREADS,
                    place.threads < MOST_THREADS ? place.threads : MOST_THREADS);
    if (status == WF_OK)
        status = transport_attach(&context, own);
    const bool is_attached = status == WF_OK;
    status =
        agree_on_opening(own, status, is_attached ? wf_context_backend(context) : WF_NO_BACKEND);
    if (status == WF_OK)
        return context;
    library->context_failed(status);
    wf_close(context);
    if (!is_attached)
        MPI_Comm_free(&own);
    return NULL;
}
