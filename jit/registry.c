#include "jit/registry.h"

#include "support/library.h"
#include "support/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The CPU comes before OpenCL, whose first device may well be the same CPU. */
static const backend *const backends[] = {&cuda_backend, &cpu_backend, &opencl_backend,
                                          &vulkan_backend, &interp_backend};
enum { BACKEND_COUNT = sizeof backends / sizeof backends[0] };

typedef struct discovery {
    const backend *kind;
    bool settled;
    wf_status status;
    unsigned generation;
    device_list found;
    char message[ERROR_MESSAGE_BYTES];
} discovery;

static discovery discoveries[BACKEND_COUNT];
static pthread_mutex_t discovery_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(const char *) requested;

const backend *registry_at(int rank)
{
    return rank < BACKEND_COUNT ? backends[rank] : NULL;
}

const backend *registry_find(wf_backend id)
{
    for (int rank = 0; rank < BACKEND_COUNT; rank++)
        if (backends[rank]->id == id)
            return backends[rank];
    return NULL;
}

static discovery *discovery_of(const backend *kind)
{
    int rank = 0;
    while (rank < BACKEND_COUNT - 1 && backends[rank] != kind)
        rank++;
    return &discoveries[rank];
}

static wf_status discover(void *state)
{
    discovery *search = state;
    const backend *kind = search->kind;
    search->found.count = 0;
    TRY(kind->discover(&search->found));
    for (int i = 0; i < search->found.count; i++)
        snprintf(search->found.devices[i].name, DEVICE_NAME_BYTES, kind->on_host ? "%s" : "%s:%d",
                 kind->name, i);
    return WF_OK;
}

wf_status registry_devices(const backend *kind, const device_list **devices)
{
    discovery *search = discovery_of(kind);
    pthread_mutex_lock(&discovery_lock);
    if (!search->settled) {
        search->kind = kind;
        search->generation = process_generation();
        search->status = kind->compile ? thread_call(discover, search) : discover(search);
        search->settled = search->status != WF_ERROR_MEMORY;
        snprintf(search->message, sizeof search->message, "%s", wf_last_error());
    }
    const wf_status status = search->status;
    if (status != WF_OK)
        error_format("%s", search->message);
    pthread_mutex_unlock(&discovery_lock);
    *devices = &search->found;
    return status == WF_OK ? registry_check_process(kind) : status;
}

wf_status registry_facts(device_choice choice, const device_facts **facts)
{
    const device_list *list = NULL;
    TRY(registry_devices(choice.kind, &list));
    if (choice.index < 0 || choice.index >= list->count)
        return error_set(WF_ERROR_UNAVAILABLE, "there is no device %s:%d; %s has %d, from 0",
                         choice.kind->name, choice.index, choice.kind->name, list->count);
    *facts = &list->devices[choice.index];
    return WF_OK;
}

wf_status registry_default(const backend *kind, device_choice *choice)
{
    const device_list *list = NULL;
    TRY(registry_devices(kind, &list));
    *choice = (device_choice){kind, list->default_index};
    return WF_OK;
}

wf_status registry_candidate(const backend *kind, device_choice *choice)
{
    TRY(registry_default(kind, choice));
    if (discovery_of(kind)->found.devices[choice->index].is_software)
        return error_set(WF_ERROR_UNAVAILABLE, "%s has only a software device", kind->name);
    return WF_OK;
}

/* Reads ":number". */
static bool parse_index(const char *suffix, int *index)
{
    const size_t digits = strspn(suffix + 1, "0123456789");
    if (*suffix != ':' || digits == 0 || digits > 9 || suffix[1 + digits] != '\0')
        return false;
    *index = (int)strtol(suffix + 1, NULL, 10);
    return true;
}

wf_status registry_parse(const char *name, device_choice *choice)
{
    for (int rank = 0; rank < BACKEND_COUNT; rank++) {
        const size_t length = strlen(backends[rank]->name);
        if (strcmp(name, backends[rank]->name) == 0)
            return registry_default(backends[rank], choice);
        if (strncmp(name, backends[rank]->name, length) == 0 &&
            parse_index(name + length, &choice->index)) {
            const device_facts *facts = NULL;
            choice->kind = backends[rank];
            return registry_facts(*choice, &facts);
        }
    }
    return error_set(
        WF_ERROR_ARGUMENT,
        "unknown device \"%.64s\": expected cpu, cuda, opencl, vulkan or interp, with an "
        "optional number as in cuda:1, or fastest",
        name);
}

const char *registry_requested(void)
{
    const char *name = atomic_load(&requested);
    return name ? name : environment_get("WEFT_DEVICE");
}

wf_status registry_request(const char *name)
{
    const device_facts *facts = NULL;
    if (name) {
        device_choice choice;
        TRY(registry_parse(name, &choice));
        TRY(registry_facts(choice, &facts));
    }
    atomic_store(&requested, facts ? facts->name : NULL);
    return WF_OK;
}

bool registry_is_inherited(const backend *kind)
{
    return !kind->on_host && discovery_of(kind)->generation != process_generation();
}

wf_status registry_check_process(const backend *kind)
{
    if (registry_is_inherited(kind))
        return error_set(WF_ERROR_DEVICE,
                         "%s was started before fork, and cannot be used in the child", kind->name);
    return WF_OK;
}
