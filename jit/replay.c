/* Work that comes again with the same words is recorded once, and replayed in one launch. */
#include "jit/registry.h"
#include "jit/state.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

typedef struct recording {
    cache_item item;
    device *owner;
    void *graph;
    uint64_t identity[2];
    uint64_t words[];
} recording;

static void destroy(cache_item *item)
{
    recording *ended = (recording *)item;
    if (ended->graph && !registry_is_inherited(ended->owner->kind))
        ended->owner->kind->forget(&ended->owner->link, ended->graph);
    free(ended);
}

bool device_can_replay(const device *self)
{
    return self->kind->record && !device_is_profiling(self);
}

bool device_is_capturing(device *self)
{
    return self->kind->is_capturing && !registry_is_inherited(self->kind) &&
           self->kind->is_capturing(&self->link);
}

static wf_status record(device *self, const device_replay *request, const uint64_t key[3],
                        recording **made)
{
    const size_t bytes = request->word_count * sizeof(uint64_t);
    recording *fresh = malloc(sizeof *fresh + bytes + sizeof(uint64_t));
    if (!fresh)
        return error_out_of_memory();
    *fresh = (recording){.owner = self, .identity = {key[0], key[1]}};
    fresh->words[0] = key[2];
    memcpy(fresh->words + 1, request->words, bytes);
    cache_item_init(&fresh->item, fresh->identity, 3 * sizeof *key, 1, destroy);
    const wf_status status =
        self->kind->record(&self->link, request->enqueue, request->job, &fresh->graph);
    if (status == WF_OK) {
        cache_insert(&self->recordings, &fresh->item);
        *made = fresh;
    } else {
        cache_item_release(&fresh->item);
    }
    return status;
}

/* Leaves `*found` NULL for work that is not worth recording yet. */
static wf_status find(device *self, const device_replay *request, recording **found,
                      int64_t *counted)
{
    const size_t bytes = request->word_count * sizeof(uint64_t);
    const uint64_t key[3] = {request->identity[0], request->identity[1],
                             hash_bytes(request->words, bytes)};
    *found = (recording *)cache_find(&self->recordings, key, sizeof key);
    if (*found && memcmp((*found)->words + 1, request->words, bytes) != 0) {
        cache_item_release(&(*found)->item);
        *found = NULL;
        return WF_OK;
    }
    const uint64_t hash = hash_bytes(key, sizeof key);
    if (*found || (atomic_exchange(&self->sightings[hash % SIGHTINGS], hash) != hash &&
                   !request->is_frequent))
        return WF_OK;
    *counted = request->launches;
    return record(self, request, key, found);
}

wf_status device_repeat(device *self, const device_replay *request)
{
    TRY(registry_check_process(self->kind));
    recording *found = NULL;
    int64_t counted = 0;
    /* The caller's own graph takes the launches one by one, and so owes nothing to this cache. */
    wf_status status = request->times == 0 || device_is_capturing(self)
                           ? WF_OK
                           : find(self, request, &found, &counted);
    for (int64_t time = 0; status == WF_OK && time < request->times; time++)
        status =
            found ? self->kind->replay(&self->link, found->graph) : request->enqueue(request->job);
    if (found) {
        atomic_fetch_add(&device_shard(self)->launches,
                         request->launches * request->times - counted);
        cache_item_release(&found->item);
    }
    return status;
}
