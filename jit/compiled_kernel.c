/* From a description to a loaded kernel: the memory cache, then the disk cache, then a compiler. */
#include "codegen/emit.h"
#include "jit/disk_cache.h"
#include "jit/dump.h"
#include "jit/registry.h"
#include "jit/state.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

struct compiled_kernel {
    cache_item item;
    device *owner;
    void *code;
    kernel *description;
};

static void destroy(cache_item *item)
{
    compiled_kernel *self = (compiled_kernel *)item;
    device *owner = self->owner;
    if (self->code && !registry_is_inherited(owner->kind))
        owner->kind->unload(&owner->link, self->code);
    free(self->description);
    free(self);
}

static bool load_from_disk(compiled_kernel *self, const text *key)
{
    device *owner = self->owner;
    text binary = {0};
    const bool loaded =
        disk_cache_read(key, &binary) &&
        owner->kind->load(&owner->link, self->description, &binary, &self->code) == WF_OK;
    text_free(&binary);
    if (loaded)
        atomic_fetch_add(&owner->disk_hits, 1);
    return loaded;
}

static wf_status compile(compiled_kernel *self, const text *key, const char *source)
{
    device *owner = self->owner;
    compilation job = {
        .description = self->description, .source = source, .wants_binary = disk_cache_is_usable()};
    wf_status status = owner->kind->compile(&owner->link, &job);
    self->code = job.code;
    if (status == WF_OK && !self->code)
        status = job.binary.failed
                     ? error_out_of_memory()
                     : owner->kind->load(&owner->link, self->description, &job.binary, &self->code);
    if (status == WF_OK) {
        atomic_fetch_add(&owner->compiles, 1);
        disk_cache_write(key, &job.binary);
    }
    text_free(&job.binary);
    return status;
}

static wf_status write_source(const compiled_kernel *self, text *source)
{
    TRY(emit_source(self->description, source));
    if (source->failed)
        return error_out_of_memory();
    dump_source(self->item.hash, (language)self->description->device.language, text_view(source));
    return WF_OK;
}

static wf_status build(void *state)
{
    compiled_kernel *self = state;
    text key = {0}, source = {0};
    text_print(&key, "%s\n%s\n%s\n", generator_build_id, self->owner->kind->name,
               text_view(&self->owner->link.identity));
    text_append_bytes(&key, self->description, self->description->bytes);

    const bool loaded = load_from_disk(self, &key);
    wf_status status = !loaded || dump_is_wanted() ? write_source(self, &source) : WF_OK;
    if (status == WF_OK && !loaded)
        status = compile(self, &key, text_view(&source));
    text_free(&key);
    text_free(&source);
    return status;
}

static wf_status create(device *owner, const kernel *description, compiled_kernel **created)
{
    compiled_kernel *self = calloc(1, sizeof *self);
    kernel *copy = malloc(description->bytes);
    if (!self || !copy) {
        free(self);
        free(copy);
        return error_out_of_memory();
    }
    self->owner = owner;
    self->description = memcpy(copy, description, description->bytes);
    cache_item_init(&self->item, copy, description->bytes, 1, destroy);
    const wf_status status = thread_call(build, self);
    if (status != WF_OK) {
        compiled_kernel_release(self);
        return status;
    }
    cache_insert(&owner->kernels, &self->item);
    *created = self;
    return WF_OK;
}

static compiled_kernel *find(device *owner, const kernel *description)
{
    return (compiled_kernel *)cache_find(&owner->kernels, description, description->bytes);
}

wf_status compiled_kernel_acquire(device *owner, const kernel *description,
                                  compiled_kernel **acquired)
{
    TRY(registry_check_process(owner->kind));
    *acquired = find(owner, description);
    if (*acquired)
        return WF_OK;
    pthread_mutex_t *lock =
        &owner->compile_locks[hash_bytes(description, description->bytes) % COMPILE_LOCKS];
    pthread_mutex_lock(lock);
    *acquired = find(owner, description);
    const wf_status status = *acquired ? WF_OK : create(owner, description, acquired);
    pthread_mutex_unlock(lock);
    return status;
}

void compiled_kernel_release(compiled_kernel *compiled)
{
    if (compiled)
        cache_item_release(&compiled->item);
}

static wf_status launch_timed(compiled_kernel *self, const launch *request)
{
    device *owner = self->owner;
    TRY(profile_prepare(&owner->timings, self->item.hash, self->description, NULL));
    TRY(device_sync(owner));
    int64_t nanoseconds = -1;
    const int64_t start = clock_nanoseconds();
    TRY(owner->kind->launch(&owner->link, self->code, self->description, request, &nanoseconds));
    TRY(device_sync(owner));
    profile_record(&owner->timings, self->item.hash,
                   nanoseconds < 0 ? clock_nanoseconds() - start : nanoseconds, request->bytes);
    return WF_OK;
}

wf_status compiled_kernel_launch(compiled_kernel *compiled, const launch *request)
{
    device *owner = compiled->owner;
    TRY(registry_check_process(owner->kind));
    if (atomic_load_explicit(&owner->profiling, memory_order_relaxed))
        TRY(launch_timed(compiled, request));
    else
        TRY(owner->kind->launch(&owner->link, compiled->code, compiled->description, request,
                                NULL));
    device_count_launch(owner);
    return WF_OK;
}

wf_status compiled_kernel_enqueue(compiled_kernel *compiled, const uint64_t *words, int64_t blocks)
{
    device *owner = compiled->owner;
    return owner->kind->launch(&owner->link, compiled->code, compiled->description,
                               &(launch){.words = words, .tasks = blocks}, NULL);
}
