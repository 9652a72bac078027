#include "mpi/transport.h"

#include <stdlib.h>

typedef struct channel {
    MPI_Comm communicator;
} channel;

wf_status transport_check(int code, wf_status status)
{
    if (code == MPI_SUCCESS)
        return WF_OK;
    char words[MPI_MAX_ERROR_STRING] = "an unknown MPI error";
    int length;
    MPI_Error_string(code, words, &length);
    transport_api()->set_message("%s", words);
    return status;
}

static int peer_of(const message_buffer *message)
{
    return message->rank == NO_RANK ? MPI_PROC_NULL : message->rank;
}

static wf_status sendrecv(void *state, const message_buffer *outgoing, message_buffer *incoming)
{
    const channel *own = state;
    MPI_Status outcome;
    const int code = MPI_Sendrecv(outgoing->bytes, (int)outgoing->length, MPI_BYTE,
                                  peer_of(outgoing), 0, incoming->bytes, (int)incoming->length,
                                  MPI_BYTE, peer_of(incoming), 0, own->communicator, &outcome);
    int kind = MPI_SUCCESS, length = 0;
    MPI_Error_class(code, &kind);
    if (code == MPI_SUCCESS)
        MPI_Get_count(&outcome, MPI_BYTE, &length);
    incoming->length = (size_t)length;
    /* A message that is too long is, like one that is too short, for libweft to explain. */
    return kind == MPI_ERR_TRUNCATE ? WF_OK : transport_check(code, WF_ERROR_DEVICE);
}

static void close_channel(void *state)
{
    channel *own = state;
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (!finalized)
        MPI_Comm_free(&own->communicator);
    free(own);
}

wf_status transport_attach(wf_context **context, MPI_Comm communicator)
{
    channel *own = malloc(sizeof *own);
    if (!own) {
        transport_api()->set_message("out of host memory");
        return WF_ERROR_MEMORY;
    }
    own->communicator = communicator;
    transport link = {.state = own, .sendrecv = sendrecv, .close = close_channel};
    MPI_Comm_rank(communicator, &link.rank);
    MPI_Comm_size(communicator, &link.count);
    const wf_status status = transport_api()->open(*context, &link, context);
    if (status != WF_OK)
        free(own);
    return status;
}

MPI_Comm transport_communicator(const transport *link)
{
    return ((const channel *)link->state)->communicator;
}
