#include "src/split/communicator.h"

#include "src/graph/array.h"
#include "src/graph/tag.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wf_status communicator_create(wf_context *local, const transport *link, communicator **created)
{
    communicator *ranks = calloc(1, sizeof *ranks);
    void *drain = malloc(MESSAGE_MOST_BYTES);
    const wf_status status = ranks && drain
                                 ? buffer_borrow(local->device, NULL, 0, NULL, NULL, &ranks->empty)
                                 : error_out_of_memory();
    if (status != WF_OK) {
        free(ranks);
        free(drain);
        return status;
    }
    ranks->link = *link;
    ranks->local = local;
    ranks->drain = drain;
    *created = ranks;
    return WF_OK;
}

void communicator_free(communicator *ranks)
{
    buffer_release(ranks->empty);
    free(ranks->drain);
    free(ranks);
}

wf_status communicator_check(const char *caller, const wf_context *context)
{
    TRY(context_check(context));
    return context->hooks
               ? WF_OK
               : error_set(WF_ERROR_ARGUMENT, "%s: needs a context from wf_mpi_open", caller);
}

static bool has_failed(const communicator *ranks)
{
    return tag_kind_of(ranks->deferred) == TAG_ERROR;
}

void communicator_defer(communicator *ranks, wf_status status)
{
    if (status != WF_OK && !has_failed(ranks))
        ranks->deferred = array_error(status);
}

static message_buffer portion_of(const message_buffer *whole, size_t done)
{
    if (done >= whole->length)
        return (message_buffer){.rank = NO_RANK};
    const size_t left = whole->length - done;
    return (message_buffer){whole->rank, whole->bytes ? (char *)whole->bytes + done : NULL,
                            left < MESSAGE_MOST_BYTES ? left : MESSAGE_MOST_BYTES};
}

bool communicator_sendrecv(communicator *ranks, message_buffer outgoing, message_buffer incoming)
{
    bool complete = incoming.bytes || incoming.length == 0;
    for (size_t done = 0; done < outgoing.length || done < incoming.length;
         done += MESSAGE_MOST_BYTES) {
        message_buffer sent = portion_of(&outgoing, done), received = portion_of(&incoming, done);
        const size_t expected = received.length;
        if (!sent.bytes)
            sent.length = 0;
        if (!received.bytes)
            received.bytes = ranks->drain;
        const wf_status status = ranks->link.sendrecv(ranks->link.state, &sent, &received);
        communicator_defer(ranks, status);
        complete &= status == WF_OK && received.length == expected;
        ranks->messages += sent.rank != NO_RANK;
        ranks->bytes_sent += (int64_t)sent.length;
    }
    return complete;
}

typedef struct butterfly {
    communicator *ranks;
    allreduce *job;
    bool sound; /* no failure has been heard of */
} butterfly;

/* Sends this rank's part to `to`, and takes that of `from` into the spare block. */
static void send_and_receive(butterfly *state, int to, int from)
{
    const allreduce *job = state->job;
    const message_buffer outgoing = {to, state->sound ? job->own : NULL,
                                     to == NO_RANK ? 0 : job->bytes};
    const message_buffer incoming = {from, job->spare, from == NO_RANK ? 0 : job->bytes};
    state->sound &= communicator_sendrecv(state->ranks, outgoing, incoming);
}

static void take_spare(allreduce *job)
{
    void *own = job->own;
    job->own = job->spare;
    job->spare = own;
}

static void merge(butterfly *state, int partner)
{
    allreduce *job = state->job;
    state->sound = state->sound && memcmp(job->own, job->spare, sizeof(uint64_t)) == 0;
    if (partner < state->ranks->link.rank)
        take_spare(job);
    if (state->sound && job->combine)
        job->combine(job->own, job->spare, job->user);
}

/* Recursive doubling. The ranks past a power of two first pair off, so that every step joins
 * neighbouring runs of ranks, and both sides of it do the same arithmetic. */
static bool combine_everywhere(communicator *ranks, allreduce *job, bool sound)
{
    butterfly state = {ranks, job, sound && job->own && job->spare};
    const int rank = ranks->link.rank;
    const int places = 1 << (31 - __builtin_clz((unsigned)ranks->link.count));
    const int pairs = ranks->link.count - places;
    const bool is_paired = rank < 2 * pairs;
    ranks->collectives++;
    if (is_paired && rank % 2 == 0) {
        send_and_receive(&state, rank + 1, NO_RANK);
        send_and_receive(&state, NO_RANK, rank + 1);
        take_spare(job);
        return state.sound;
    }
    if (is_paired) {
        send_and_receive(&state, NO_RANK, rank - 1);
        merge(&state, rank - 1);
    }
    const int place = is_paired ? rank / 2 : rank - pairs;
    for (int bit = 1; bit < places; bit *= 2) {
        const int other = place ^ bit, partner = other < pairs ? 2 * other + 1 : other + pairs;
        send_and_receive(&state, partner, partner);
        merge(&state, partner);
    }
    if (is_paired)
        send_and_receive(&state, rank - 1, NO_RANK);
    return state.sound;
}

/* What one rank brought to a collective that failed. */
typedef struct witness {
    uint64_t subject;
    int64_t rank;
    char claim[HOOKS_CLAIM_BYTES];
} witness;

typedef struct verdict {
    uint64_t subject;
    witness first, dissenter; /* the lowest rank, and the lowest to differ from it, if one does */
    int32_t status, rank;
    char message[ERROR_MESSAGE_BYTES];
} verdict;

/* A rank that only missed another's rows does not know the cause. */
static int weight_of(const verdict *found)
{
    return found->status == WF_OK ? 0 : found->status == WF_ERROR_SPLIT ? 1 : 2;
}

static bool has_dissent(const verdict *found)
{
    return found->dissenter.subject != found->first.subject;
}

static void keep_cause(void *lower, const void *higher, const void *user)
{
    (void)user;
    verdict *kept = lower;
    const verdict *next = higher;
    if (weight_of(next) > weight_of(kept))
        *kept = *next;
    else if (!has_dissent(kept))
        kept->dissenter =
            next->first.subject != kept->first.subject ? next->first : next->dissenter;
}

/* `found` is NULL if the ranks are too far out of step to have compared. */
static wf_status report_mismatch(const verdict *found)
{
    static const char rule[] =
        "the ranks have not made the same calls, on arrays of the same types and shapes";
    if (!found || !has_dissent(found))
        return error_set(WF_ERROR_SPLIT, "%s", rule);
    const witness *first = &found->first, *other = &found->dissenter;
    if (!first->claim[0] && !other->claim[0])
        return error_set(WF_ERROR_SPLIT, "%s: rank %" PRId64 " differs from rank 0", rule,
                         other->rank);
    return error_set(WF_ERROR_SPLIT, "%s: rank 0 %s, but rank %" PRId64 " %s", rule,
                     first->claim[0] ? first->claim : "makes another call", other->rank,
                     other->claim[0] ? other->claim : "makes another call");
}

static wf_status agree_on_cause(communicator *ranks, uint64_t subject, const char *claim)
{
    verdict own = {.first = {subject, ranks->link.rank, ""}, .rank = ranks->link.rank}, spare = {0};
    snprintf(own.first.claim, sizeof own.first.claim, "%s", claim ? claim : "");
    own.dissenter = own.first;
    if (has_failed(ranks)) {
        own.status = (int32_t)failure_report(ranks->deferred);
        snprintf(own.message, sizeof own.message, "%s", wf_last_error());
    }
    allreduce job = {.own = &own, .spare = &spare, .bytes = sizeof own, .combine = keep_cause};
    const bool heard = combine_everywhere(ranks, &job, true);
    const verdict *found = job.own;
    ranks->deferred = (wf_array){0};
    if (!heard || found->status == WF_OK)
        return report_mismatch(heard ? found : NULL);
    const wf_status status = (wf_status)found->status;
    if (status == WF_ERROR_SPLIT && tag_kind_of(ranks->cause) == TAG_ERROR) {
        (void)failure_report(ranks->cause);
        return error_set(status, "rank %d: %s; earlier, %s", found->rank, found->message,
                         wf_last_error());
    }
    error_format("rank %d: %s", found->rank, found->message);
    if (status != WF_ERROR_SPLIT)
        ranks->cause = array_error(status);
    return status;
}

wf_status communicator_allreduce(communicator *ranks, allreduce *job)
{
    const uint64_t subject = job->own ? *(const uint64_t *)job->own : 0;
    return combine_everywhere(ranks, job, !has_failed(ranks))
               ? WF_OK
               : agree_on_cause(ranks, subject, job->claim);
}

wf_status communicator_agree(communicator *ranks, wf_status status, uint64_t subject,
                             const char *claim)
{
    uint64_t spare = 0;
    allreduce job = {.own = &subject, .spare = &spare, .bytes = sizeof spare, .claim = claim};
    communicator_defer(ranks, status);
    return communicator_allreduce(ranks, &job);
}

bool communicator_all(communicator *ranks, bool holds)
{
    uint64_t own = 0, spare = 0;
    allreduce job = {.own = &own, .spare = &spare, .bytes = sizeof own};
    return combine_everywhere(ranks, &job, holds);
}
