/* How ranks reach each other. libweft-mpi supplies it. */
#ifndef WEFT_SRC_SPLIT_TRANSPORT_H
#define WEFT_SRC_SPLIT_TRANSPORT_H

#include <weft/types.h>

enum { NO_RANK = -1, PARCEL_MOST_BYTES = 4 << 20 };

typedef struct parcel {
    int rank; /* NO_RANK if there is nothing to send, or to receive */
    void *bytes;
    size_t length;
} parcel;

typedef struct transport {
    void *state;
    int rank, count;
    /* Sends one message while it receives another, whose length it sets. Neither is longer than
     * PARCEL_MOST_BYTES. Messages between two ranks arrive in order. */
    wf_status (*swap)(void *state, const parcel *outgoing, parcel *incoming);
    void (*close)(void *state);
} transport;

/* The rows of a split array that lie on this rank, in host memory. */
typedef struct local_rows {
    const void *data;
    size_t bytes, bytes_before; /* the second counts the rows of the lower ranks */
} local_rows;

#endif
