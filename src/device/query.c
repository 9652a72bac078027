/* The version, the back ends, finding and opening their devices, and the disk cache. */
#include "jit/disk_cache.h"
#include "jit/registry.h"
#include "src/device/fastest.h"
#include "src/device/share.h"
#include "src/graph/context.h"
#include "src/runtime/evaluate.h"

#define SPELL(token) #token
#define SPELL_VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

int wf_version(void)
{
    return WF_VERSION;
}

const char *wf_version_string(void)
{
    return SPELL_VERSION(WF_VERSION_MAJOR, WF_VERSION_MINOR, WF_VERSION_PATCH);
}

static wf_status find_devices(wf_backend id, const device_list **devices)
{
    const backend *kind = registry_find(id);
    if (!kind)
        return error_set(WF_ERROR_ARGUMENT, "%d is not a wf_backend", (int)id);
    return registry_devices(kind, devices);
}

wf_status wf_backend_check(wf_backend id)
{
    const device_list *devices = NULL;
    return find_devices(id, &devices);
}

unsigned wf_backend_mask(void)
{
    unsigned mask = 0;
    for (int rank = 0; registry_at(rank); rank++)
        if (wf_backend_check(registry_at(rank)->id) == WF_OK)
            mask |= registry_at(rank)->id;
    return mask;
}

int wf_backend_count(void)
{
    return __builtin_popcount(wf_backend_mask());
}

const char *wf_backend_name(wf_backend id)
{
    const backend *kind = registry_find(id);
    return kind ? kind->name : NULL;
}

int wf_device_count(wf_backend id)
{
    const device_list *devices = NULL;
    return find_devices(id, &devices) == WF_OK ? devices->count : 0;
}

static const device_facts *find_facts(wf_backend id, int index)
{
    const device_facts *facts = NULL;
    if (wf_backend_check(id) != WF_OK ||
        registry_facts((device_choice){registry_find(id), index}, &facts) != WF_OK)
        return NULL;
    return facts;
}

const char *wf_device_model(wf_backend id, int index)
{
    const device_facts *facts = find_facts(id, index);
    return facts ? facts->model : NULL;
}

int64_t wf_device_memory(wf_backend id, int index)
{
    const device_facts *facts = find_facts(id, index);
    return facts ? facts->memory_bytes : -1;
}

const char *wf_default_device(void)
{
    const char *requested = registry_requested();
    const device_facts *facts = NULL;
    device_choice choice;
    if (requested && fastest_resolve(&requested) == WF_OK &&
        registry_parse(requested, &choice) == WF_OK)
        facts = find_facts(choice.kind->id, choice.index);
    for (int rank = 0; !requested && !facts && registry_at(rank); rank++)
        if (registry_candidate(registry_at(rank), &choice) == WF_OK)
            facts = find_facts(choice.kind->id, choice.index);
    return facts ? facts->name : NULL;
}

wf_status wf_set_default_device(const char *name)
{
    TRY(fastest_resolve(&name));
    return registry_request(name);
}

wf_context *wf_open(const char *device_wanted)
{
    const char *name = device_wanted ? device_wanted : registry_requested();
    device *opened = NULL;
    wf_status status = fastest_resolve(&name);
    if (status == WF_OK)
        status = device_open(name, &opened);
    return evaluate_open_context(status, opened);
}

wf_backend wf_context_backend(wf_context *context)
{
    return context_check(context) == WF_OK ? device_backend(context->device) : WF_NO_BACKEND;
}

int wf_context_device(wf_context *context)
{
    return context_check(context) == WF_OK ? device_index(context->device) : -1;
}

const char *wf_context_name(wf_context *context)
{
    return context_check(context) == WF_OK ? device_name(context->device) : NULL;
}

wf_backend wf_array_backend(wf_array array)
{
    wf_context *context = NULL;
    return share_context_of(array, &context) == WF_OK ? wf_context_backend(context) : WF_NO_BACKEND;
}

int wf_array_device(wf_array array)
{
    wf_context *context = NULL;
    return share_context_of(array, &context) == WF_OK ? wf_context_device(context) : -1;
}

const char *wf_cache_folder(void)
{
    static _Thread_local char folder[PATH_MAX];
    return disk_cache_folder(folder) ? folder : NULL;
}

wf_status wf_cache_size(int64_t *entries, int64_t *bytes)
{
    int64_t unwanted = 0;
    return disk_cache_measure(entries ? entries : &unwanted, bytes ? bytes : &unwanted);
}

wf_status wf_cache_clear(void)
{
    return disk_cache_clear();
}
