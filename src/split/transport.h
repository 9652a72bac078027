/* How ranks reach each other. libweft-mpi supplies it. */
#ifndef WEFT_SRC_SPLIT_TRANSPORT_H
#define WEFT_SRC_SPLIT_TRANSPORT_H

#include <weft/types.h>

enum { NO_RANK = -1, MESSAGE_MOST_BYTES = 4 << 20 };

typedef struct message_buffer {
    int rank; /* NO_RANK if there is nothing to send, or to receive */
    void *bytes;
    size_t length;
} message_buffer;

typedef struct transport {
    void *state;
    int rank, count;
    /* Sends one message while it receives another, whose length it sets. Neither is longer than
     * MESSAGE_MOST_BYTES. Messages between two ranks arrive in order. */
    wf_status (*sendrecv)(void *state, const message_buffer *outgoing, message_buffer *incoming);
    void (*close)(void *state);
} transport;

/* The rows of a split array that lie on this rank, in host memory. */
typedef struct local_rows {
    const void *data;
    size_t bytes, bytes_before; /* the second counts the rows of the lower communicator */
} local_rows;

#endif
