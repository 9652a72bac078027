#include "src/device/fastest.h"

#include "jit/disk_cache.h"
#include "jit/registry.h"
#include "support/hash.h"
#include "support/thread.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

/* The kernel is long enough for a GPU to make up for its launch, and short enough to interpret. */
enum { ELEMENTS = 1 << 20, MOST_RUNS = 20, ENOUGH_NANOSECONDS = 50000000, MOST_DEVICES = 128 };

typedef struct ranking {
    int count;
    const device_facts *devices[MOST_DEVICES];
    int64_t nanoseconds[MOST_DEVICES]; /* 0 for a device that could not run the kernel */
} ranking;

static wf_status run_once(wf_context *context, wf_array x)
{
    const wf_scope scope = wf_scope_begin();
    wf_status status = WF_EVAL(WF_EXPR("exp(-x * x) * x + 1", x));
    if (status == WF_OK)
        status = wf_sync(context);
    (void)wf_scope_end(scope);
    return status;
}

/* The first run compiles, and is not counted. */
static wf_status time_runs(wf_context *context, const float *numbers, int64_t *best)
{
    const wf_array x = wf_from_host(context, WF_F32, WF_SHAPE(ELEMENTS), numbers);
    TRY(run_once(context, x));
    const int64_t first = clock_nanoseconds();
    int64_t start = first, least = INT64_MAX;
    for (int run = 0; run < MOST_RUNS && start - first < ENOUGH_NANOSECONDS; run++) {
        TRY(run_once(context, x));
        const int64_t end = clock_nanoseconds();
        least = end - start < least ? end - start : least;
        start = end;
    }
    *best = least;
    return WF_OK;
}

static wf_status time_device(const char *name, int64_t *nanoseconds)
{
    float *numbers = malloc(ELEMENTS * sizeof *numbers);
    if (!numbers)
        return error_out_of_memory();
    for (int at = 0; at < ELEMENTS; at++)
        numbers[at] = (float)at / ELEMENTS;
    const wf_scope scope = wf_scope_begin();
    wf_context *context = wf_open(name);
    const wf_status status = time_runs(context, numbers, nanoseconds);
    (void)wf_scope_end(scope);
    wf_close(context);
    free(numbers);
    return status;
}

/* The key changes with the devices, with the CPUs that this thread may use, and with Weft. */
static wf_status list_devices(ranking *table, text *key)
{
    text_print(key, "%s\ntimings with %d CPUs\n", generator_build_id, thread_available_cpus());
    for (int rank = 0; registry_at(rank); rank++) {
        const device_list *list = NULL;
        const wf_status status = registry_devices(registry_at(rank), &list);
        if (status == WF_ERROR_MEMORY)
            return status;
        for (int at = 0; status == WF_OK && at < list->count && table->count < MOST_DEVICES; at++) {
            const device_facts *facts = table->devices[table->count++] = &list->devices[at];
            text_print(key, "%s %s %" PRId64 "\n", facts->name, facts->model, facts->memory_bytes);
        }
    }
    return key->failed ? error_out_of_memory() : WF_OK;
}

/* Gives whether the timings are worth keeping: a full GPU may have room the next time. */
static bool recall_or_time(ranking *table, const text *key)
{
    const size_t bytes = (size_t)table->count * sizeof table->nanoseconds[0];
    text kept = {0};
    const bool is_known = disk_cache_read(key, &kept) && kept.length == bytes;
    if (is_known)
        memcpy(table->nanoseconds, kept.characters, bytes);
    text_free(&kept);
    if (is_known)
        return true;
    bool is_lasting = true;
    for (int at = 0; at < table->count; at++) {
        const wf_status status = time_device(table->devices[at]->name, &table->nanoseconds[at]);
        is_lasting &= status == WF_OK || status == WF_ERROR_UNAVAILABLE;
    }
    text_append_bytes(&kept, table->nanoseconds, bytes);
    if (is_lasting)
        disk_cache_write(key, &kept);
    text_free(&kept);
    return is_lasting;
}

static wf_status rank_devices(ranking *table)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static ranking latest;
    static uint64_t latest_hash;
    text key = {0};
    const wf_status status = list_devices(table, &key);
    if (status == WF_OK) {
        const uint64_t hash = hash_bytes(key.characters, key.length);
        pthread_mutex_lock(&lock);
        if (latest.count > 0 && latest_hash == hash) {
            *table = latest;
        } else if (recall_or_time(table, &key)) {
            latest = *table;
            latest_hash = hash;
        }
        pthread_mutex_unlock(&lock);
    }
    text_free(&key);
    return status;
}

wf_status fastest_resolve(const char **name)
{
    if (!*name || strcmp(*name, "fastest") != 0)
        return WF_OK;
    ranking table = {0};
    TRY(rank_devices(&table));
    int best = -1;
    for (int at = 0; at < table.count; at++)
        if (table.nanoseconds[at] > 0 &&
            (best < 0 || table.nanoseconds[at] < table.nanoseconds[best]))
            best = at;
    if (best < 0)
        return error_set(WF_ERROR_UNAVAILABLE, "no device could be timed: %s", wf_last_error());
    *name = table.devices[best]->name;
    return WF_OK;
}

static wf_status find_timing(wf_backend id, int index, int64_t *nanoseconds)
{
    const device_facts *facts = NULL;
    ranking table = {0};
    TRY(wf_backend_check(id));
    TRY(registry_facts((device_choice){registry_find(id), index}, &facts));
    TRY(rank_devices(&table));
    for (int at = 0; at < table.count; at++)
        if (table.devices[at] == facts)
            *nanoseconds = table.nanoseconds[at];
    /* A failure's reason is not kept, so it takes another try to tell it. */
    return *nanoseconds > 0 ? WF_OK : time_device(facts->name, nanoseconds);
}

int64_t wf_device_timing(wf_backend id, int index)
{
    int64_t nanoseconds = 0;
    return find_timing(id, index, &nanoseconds) == WF_OK ? nanoseconds : -1;
}
