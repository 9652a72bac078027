/* The processes that share a context: messages between two, and combining across all.
 *
 * A rank that has failed still makes every call. It sends empty messages in place of full ones,
 * and needs no memory to receive. */
#ifndef WEFT_SRC_SPLIT_COMMUNICATOR_H
#define WEFT_SRC_SPLIT_COMMUNICATOR_H

#include "src/graph/hooks.h"
#include "src/split/transport.h"

typedef struct communicator {
    transport link;
    wf_context *local;
    buffer *empty;     /* has no bytes and no memory */
    void *drain;       /* takes a message for which there is no room */
    wf_array deferred; /* this rank's first failure since the last agreement, or zero */
    wf_array cause;    /* the latest failure to be agreed on, other than missing rows; or zero */
    int64_t messages, bytes_sent, collectives;
} communicator;

wf_status communicator_create(wf_context *local, const transport *link, communicator **created);

/* Leaves the transport and the local context open. */
void communicator_free(communicator *ranks);

static inline communicator *communicator_of(const wf_context *distributed)
{
    return distributed->hooks_state;
}

/* Fails unless the context is distributed. */
wf_status communicator_check(const char *caller, const wf_context *context);

/* Keeps a failure, with the thread's message, for the next agreement. Accepts WF_OK. */
void communicator_defer(communicator *ranks, wf_status status);

/* Messages of any length; one of length 0 is left out. NULL bytes send a failure, or discard what
 * comes. Says whether all that was expected is there. */
bool communicator_sendrecv(communicator *ranks, message_buffer outgoing, message_buffer incoming);

typedef struct allreduce {
    /* Two blocks of `bytes`, or NULL on a rank that has deferred a failure. Each starts with a
     * word that says what is being combined. `own` has this rank's part, and then the result. */
    void *own, *spare;
    size_t bytes;
    /* Leaves the result in the part of the lower ranks. May be NULL. */
    void (*combine)(void *lower, const void *higher, const void *user);
    const void *user;
    /* What this rank does, to follow "rank 1 " if the first words differ. May be NULL. */
    const char *claim;
} allreduce;

/* One collective. Every rank gets the same bits, or the same failure. */
wf_status communicator_allreduce(communicator *ranks, allreduce *job);

/* The hooks `agree` and `all`. */
wf_status communicator_agree(communicator *ranks, wf_status status, uint64_t subject,
                             const char *claim);
bool communicator_all(communicator *ranks, bool holds);

#endif
