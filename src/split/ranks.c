#include "src/split/ranks.h"

#include "src/graph/array.h"
#include "src/graph/tag.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wf_status ranks_create(wf_context *local, const transport *link, ranks **created)
{
    ranks *team = calloc(1, sizeof *team);
    void *drain = malloc(PARCEL_MOST_BYTES);
    const wf_status status = team && drain
                                 ? buffer_borrow(local->device, NULL, 0, NULL, NULL, &team->empty)
                                 : error_out_of_memory();
    if (status != WF_OK) {
        free(team);
        free(drain);
        return status;
    }
    team->link = *link;
    team->local = local;
    team->drain = drain;
    *created = team;
    return WF_OK;
}

void ranks_free(ranks *team)
{
    buffer_release(team->empty);
    free(team->drain);
    free(team);
}

wf_status ranks_check(const char *caller, const wf_context *context)
{
    TRY(context_check(context));
    return context->hooks
               ? WF_OK
               : error_set(WF_ERROR_ARGUMENT, "%s: needs a context from wf_mpi_open", caller);
}

static bool has_failed(const ranks *team)
{
    return tag_kind_of(team->deferred) == TAG_ERROR;
}

void ranks_defer(ranks *team, wf_status status)
{
    if (status != WF_OK && !has_failed(team))
        team->deferred = array_error(status);
}

static parcel portion_of(const parcel *whole, size_t done)
{
    if (done >= whole->length)
        return (parcel){.rank = NO_RANK};
    const size_t left = whole->length - done;
    return (parcel){whole->rank, whole->bytes ? (char *)whole->bytes + done : NULL,
                    left < PARCEL_MOST_BYTES ? left : PARCEL_MOST_BYTES};
}

bool ranks_swap(ranks *team, parcel outgoing, parcel incoming)
{
    bool complete = incoming.bytes || incoming.length == 0;
    for (size_t done = 0; done < outgoing.length || done < incoming.length;
         done += PARCEL_MOST_BYTES) {
        parcel sent = portion_of(&outgoing, done), received = portion_of(&incoming, done);
        const size_t expected = received.length;
        if (!sent.bytes)
            sent.length = 0;
        if (!received.bytes)
            received.bytes = team->drain;
        const wf_status status = team->link.swap(team->link.state, &sent, &received);
        ranks_defer(team, status);
        complete &= status == WF_OK && received.length == expected;
        team->messages += sent.rank != NO_RANK;
        team->bytes_sent += (int64_t)sent.length;
    }
    return complete;
}

typedef struct butterfly {
    ranks *team;
    combination *job;
    bool sound; /* no failure has been heard of */
} butterfly;

/* Sends this rank's part to `to`, and takes that of `from` into the spare block. */
static void trade(butterfly *state, int to, int from)
{
    const combination *job = state->job;
    const parcel outgoing = {to, state->sound ? job->own : NULL, to == NO_RANK ? 0 : job->bytes};
    const parcel incoming = {from, job->spare, from == NO_RANK ? 0 : job->bytes};
    state->sound &= ranks_swap(state->team, outgoing, incoming);
}

static void take_spare(combination *job)
{
    void *own = job->own;
    job->own = job->spare;
    job->spare = own;
}

static void merge(butterfly *state, int partner)
{
    combination *job = state->job;
    state->sound = state->sound && memcmp(job->own, job->spare, sizeof(uint64_t)) == 0;
    if (partner < state->team->link.rank)
        take_spare(job);
    if (state->sound && job->combine)
        job->combine(job->own, job->spare, job->user);
}

/* Recursive doubling. The ranks past a power of two first pair off, so that every step joins
 * neighbouring runs of ranks, and both sides of it do the same arithmetic. */
static bool combine_everywhere(ranks *team, combination *job, bool sound)
{
    butterfly state = {team, job, sound && job->own && job->spare};
    const int rank = team->link.rank;
    const int places = 1 << (31 - __builtin_clz((unsigned)team->link.count));
    const int pairs = team->link.count - places;
    const bool is_paired = rank < 2 * pairs;
    team->collectives++;
    if (is_paired && rank % 2 == 0) {
        trade(&state, rank + 1, NO_RANK);
        trade(&state, NO_RANK, rank + 1);
        take_spare(job);
        return state.sound;
    }
    if (is_paired) {
        trade(&state, NO_RANK, rank - 1);
        merge(&state, rank - 1);
    }
    const int place = is_paired ? rank / 2 : rank - pairs;
    for (int bit = 1; bit < places; bit *= 2) {
        const int other = place ^ bit, partner = other < pairs ? 2 * other + 1 : other + pairs;
        trade(&state, partner, partner);
        merge(&state, partner);
    }
    if (is_paired)
        trade(&state, rank - 1, NO_RANK);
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

static wf_status agree_on_cause(ranks *team, uint64_t subject, const char *claim)
{
    verdict own = {.first = {subject, team->link.rank, ""}, .rank = team->link.rank}, spare = {0};
    snprintf(own.first.claim, sizeof own.first.claim, "%s", claim ? claim : "");
    own.dissenter = own.first;
    if (has_failed(team)) {
        own.status = (int32_t)failure_report(team->deferred);
        snprintf(own.message, sizeof own.message, "%s", wf_last_error());
    }
    combination job = {.own = &own, .spare = &spare, .bytes = sizeof own, .combine = keep_cause};
    const bool heard = combine_everywhere(team, &job, true);
    const verdict *found = job.own;
    team->deferred = (wf_array){0};
    if (!heard || found->status == WF_OK)
        return report_mismatch(heard ? found : NULL);
    const wf_status status = (wf_status)found->status;
    if (status == WF_ERROR_SPLIT && tag_kind_of(team->cause) == TAG_ERROR) {
        (void)failure_report(team->cause);
        return error_set(status, "rank %d: %s; earlier, %s", found->rank, found->message,
                         wf_last_error());
    }
    error_format("rank %d: %s", found->rank, found->message);
    if (status != WF_ERROR_SPLIT)
        team->cause = array_error(status);
    return status;
}

wf_status ranks_combine(ranks *team, combination *job)
{
    const uint64_t subject = job->own ? *(const uint64_t *)job->own : 0;
    return combine_everywhere(team, job, !has_failed(team))
               ? WF_OK
               : agree_on_cause(team, subject, job->claim);
}

wf_status ranks_agree(ranks *team, wf_status status, uint64_t subject, const char *claim)
{
    uint64_t spare = 0;
    combination job = {.own = &subject, .spare = &spare, .bytes = sizeof spare, .claim = claim};
    ranks_defer(team, status);
    return ranks_combine(team, &job);
}

bool ranks_all(ranks *team, bool holds)
{
    uint64_t own = 0, spare = 0;
    combination job = {.own = &own, .spare = &spare, .bytes = sizeof own};
    return combine_everywhere(team, &job, holds);
}
