/* The back ends of this process, their devices, and the default among them. */
#ifndef WEFT_JIT_REGISTRY_H
#define WEFT_JIT_REGISTRY_H

#include "jit/backend.h"

typedef struct device_choice {
    const backend *kind;
    int index;
} device_choice;

/* Best first; NULL past the last. */
const backend *registry_at(int rank);
const backend *registry_find(wf_backend id); /* or NULL */

/* Looks for the devices on first use, and remembers the answer. */
wf_status registry_devices(const backend *kind, const device_list **devices);
wf_status registry_facts(device_choice choice, const device_facts **facts);

/* The device that a back end's bare name stands for. */
wf_status registry_default(const backend *kind, device_choice *choice);

/* The same for a caller who named no device, and so must not be given a software one. */
wf_status registry_candidate(const backend *kind, device_choice *choice);

/* Turns "cuda:1" into a device that is present. */
wf_status registry_parse(const char *name, device_choice *choice);

/* The default that the program or WEFT_DEVICE asked for, or NULL. */
const char *registry_requested(void);
wf_status registry_request(const char *name); /* NULL withdraws the program's */

/* A driver's threads and handles do not survive fork, so nothing may call it in the child. */
wf_status registry_check_process(const backend *kind);
bool registry_is_inherited(const backend *kind);

#endif
