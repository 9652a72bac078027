#include "jit/cpu/machine.h"
#include "jit/registry.h"
#include "jit/state.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { CACHED_RECORDINGS = 64, CACHED_PROGRAMS = 1024 };

static void destroy(device *self)
{
    if (!registry_is_inherited(self->kind))
        self->kind->close(&self->link);
    text_free(&self->link.identity);
    profile_clear(&self->timings);
    free(self);
}

static device *create(const backend *kind)
{
    device *self = aligned_alloc(_Alignof(device), sizeof *self);
    if (!self)
        return NULL;
    memset(self, 0, sizeof *self);
    self->kind = kind;
    cache_init(&self->kernels, CACHED_PROGRAMS);
    cache_init(&self->recordings, CACHED_RECORDINGS);
    pthread_mutex_init(&self->timings.lock, NULL);
    for (int i = 0; i < COMPILE_LOCKS; i++)
        pthread_mutex_init(&self->compile_locks[i], NULL);
    for (int i = 0; i <= DEVICE_SHARDS; i++) {
        pthread_mutex_init(&self->shards[i].lock, NULL);
        atomic_init(&self->shards[i].users, 1);
    }
    atomic_init(&self->shards_in_use, DEVICE_SHARDS + 1);
    atomic_init(&self->link.threads, thread_available_cpus());
    return self;
}

static wf_status connect_device(device *self)
{
    TRY(self->kind->open(&self->link));
    if (self->link.identity.failed)
        return error_out_of_memory();
    return registry_facts((device_choice){self->kind, self->link.index}, &self->facts);
}

/* `queue` is NULL, or points to the caller's queue, which may itself be NULL. */
static wf_status open_choice(device_choice choice, void *const *queue, device **opened)
{
    const device_list *present = NULL;
    TRY(registry_devices(choice.kind, &present));
    device *self = create(choice.kind);
    if (!self)
        return error_out_of_memory();
    self->link.index = choice.index;
    self->link.adopted = queue != NULL;
    self->link.queue = queue ? *queue : NULL;
    const wf_status status = connect_device(self);
    if (status == WF_OK)
        *opened = self;
    else
        destroy(self);
    return status;
}

static wf_status open_best(device **opened)
{
    wf_status status = WF_ERROR_UNAVAILABLE;
    for (int rank = 0; status != WF_OK && registry_at(rank); rank++) {
        device_choice choice;
        status = registry_candidate(registry_at(rank), &choice);
        if (status == WF_OK)
            status = open_choice(choice, NULL, opened);
        /* A passing shortage or a bad setting must not leave the caller on the interpreter. */
        if (status != WF_ERROR_UNAVAILABLE && registry_at(rank)->on_host)
            break;
    }
    return status;
}

wf_status device_open(const char *name, device **opened)
{
    if (!name)
        return open_best(opened);
    device_choice choice;
    TRY(registry_parse(name, &choice));
    return open_choice(choice, NULL, opened);
}

wf_status device_adopt(wf_backend id, int index, void *queue, device **opened)
{
    const device_choice choice = {registry_find(id), index};
    const device_facts *facts = NULL;
    TRY(registry_facts(choice, &facts));
    return open_choice(choice, &queue, opened);
}

void device_leave(device *self, shard *home)
{
    if (atomic_fetch_sub(&home->users, 1) == 1 && atomic_fetch_sub(&self->shards_in_use, 1) == 1)
        destroy(self);
}

void device_close(device *self)
{
    if (!self)
        return;
    if (!registry_is_inherited(self->kind))
        (void)self->kind->sync(&self->link);
    cache_clear(&self->recordings);
    cache_clear(&self->kernels);
    atomic_store(&self->closed, true);
    buffer_empty_pool(self);

    int finished = 0;
    atomic_fetch_add(&self->shards_in_use, 1);
    for (int i = 0; i <= DEVICE_SHARDS; i++)
        finished += atomic_fetch_sub(&self->shards[i].users, 1) == 1;
    if (atomic_fetch_sub(&self->shards_in_use, finished + 1) == finished + 1)
        destroy(self);
}

shard *device_shard(device *self)
{
    return &self->shards[thread_number() % DEVICE_SHARDS];
}

const char *device_name(const device *self)
{
    return self->facts->name;
}

wf_backend device_backend(const device *self)
{
    return self->kind->id;
}

int device_index(const device *self)
{
    return self->link.index;
}

void *device_queue(const device *self)
{
    return self->link.queue;
}

bool device_is_profiling(const device *self)
{
    return atomic_load_explicit(&self->profiling, memory_order_relaxed);
}

struct profile *device_profile(device *self)
{
    return &self->timings;
}

const target *device_target(const device *self)
{
    return self->kind->compile ? &self->link.capabilities : NULL;
}

target device_target_for(const device *self, language wanted)
{
    const target *own = self ? device_target(self) : NULL;
    if (own && own->language == (int32_t)wanted)
        return *own;
    return wanted == LANGUAGE_LLVM ? machine_target() : backend_typical_gpu(wanted);
}

bool device_shares_host_memory(const device *self)
{
    return self->kind->on_host;
}

wf_status device_sync(device *self)
{
    TRY(registry_check_process(self->kind));
    return self->kind->sync(&self->link);
}

wf_status device_copy(device *self, void *to, void *from, size_t bytes)
{
    TRY(registry_check_process(self->kind));
    return bytes == 0 || to == from ? WF_OK : self->kind->copy(&self->link, to, from, bytes);
}

wf_status device_prepare_library(device *self, library_function *prepare, const void *job)
{
    TRY(registry_check_process(self->kind));
    if (!self->kind->enter)
        return prepare(&self->link, job);
    TRY(self->kind->enter(&self->link));
    return self->kind->leave(prepare(&self->link, job));
}

wf_status device_run_library(device *self, library_function *enqueue, const void *job)
{
    TRY(device_prepare_library(self, enqueue, job));
    return self->kind->start_work ? self->kind->start_work(&self->link) : WF_OK;
}

void device_set(device *self, wf_option option, int64_t value)
{
    if (option == WF_OPT_THREADS) {
        const int threads = value < INT_MAX ? (int)value : INT_MAX;
        atomic_store(&self->link.threads, threads > 0 ? threads : thread_available_cpus());
    } else if (option == WF_OPT_MEMORY_LIMIT) {
        atomic_store(&self->memory_limit, value);
        buffer_empty_pool(self);
    } else if (option == WF_OPT_PROFILE) {
        atomic_store(&self->profiling, value != 0);
    }
}

int device_threads(const device *self)
{
    return atomic_load_explicit(&self->link.threads, memory_order_relaxed);
}

static int64_t count_launches(const device *self)
{
    int64_t total = 0;
    for (int i = 0; i < DEVICE_SHARDS; i++)
        total += atomic_load(&self->shards[i].launches);
    return total;
}

int64_t device_count(const device *self, wf_counter counter)
{
    switch (counter) {
    case WF_COUNT_LAUNCHES:
        return count_launches(self);
    case WF_COUNT_COMPILES:
        return atomic_load(&self->compiles);
    case WF_COUNT_PEAK_BYTES:
        return atomic_load(&self->peak_bytes);
    case WF_COUNT_LIVE_BYTES:
        return atomic_load(&self->live_bytes);
    case WF_COUNT_ALLOCATIONS:
        return atomic_load(&self->allocations);
    case WF_COUNT_DISK_HITS:
        return atomic_load(&self->disk_hits);
    default:
        return -1;
    }
}

void device_count_launch(device *self)
{
    atomic_fetch_add_explicit(&device_shard(self)->launches, 1, memory_order_relaxed);
}
