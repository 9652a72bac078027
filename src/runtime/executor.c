#include "src/runtime/executor.h"

#include "jit/profile.h"
#include "support/hash.h"
#include "support/thread.h"

#include <stdlib.h>
#include <string.h>

_Thread_local wf_status (*executor_interruption)(void);

wf_status executor_prepare(device *owner, device_step *action)
{
    if (action->kind != STEP_KERNEL ||
        atomic_load_explicit(&action->kernel.compiled, memory_order_acquire))
        return WF_OK;
    compiled_kernel *fresh, *earlier = NULL;
    TRY(compiled_kernel_acquire(owner, action->kernel.description, &fresh));
    if (!atomic_compare_exchange_strong(&action->kernel.compiled, &earlier, fresh))
        compiled_kernel_release(fresh);
    return WF_OK;
}

static void *memory_in(const uint64_t *slots, int32_t slot)
{
    return (void *)(uintptr_t)slots[slot];
}

static wf_status run_kernel(const kernel_step *action, const uint64_t *slots)
{
    uint64_t words[STEP_MAX_PARAMETERS];
    const int32_t count = action->description->parameter_count;
    for (int32_t at = 0; at < count; at++)
        words[at] = slots[action->arguments[at]];
    return compiled_kernel_launch(atomic_load_explicit(&action->compiled, memory_order_acquire),
                                  &(launch){words, action->tasks, action->work, action->bytes});
}

static int64_t bytes_of(const array_type *arrays, int count)
{
    int64_t total = 0;
    for (int at = 0; at < count; at++)
        total += (int64_t)array_type_bytes(&arrays[at]);
    return total;
}

static wf_status prepare_row(device *owner, const call_site *site, uint64_t *hash)
{
    text line = {0};
    site->descriptor->print(site, &line);
    text_append(&line, "\n");
    char *formula;
    TRY(text_finish(&line, &formula));
    *hash = hash_bytes(formula, strlen(formula));
    const wf_status status = profile_prepare(device_profile(owner), *hash, NULL, formula);
    free(formula);
    return status;
}

static wf_status run_timed(const call_site *site, device *owner, const call_memory *memory)
{
    const call_descriptor *descriptor = site->descriptor;
    uint64_t hash;
    TRY(prepare_row(owner, site, &hash));
    TRY(device_sync(owner));
    const int64_t start = clock_nanoseconds();
    TRY(descriptor->run(site, owner, memory));
    TRY(device_sync(owner));
    profile_record(device_profile(owner), hash, clock_nanoseconds() - start,
                   bytes_of(site->operands, descriptor->operand_count) +
                       bytes_of(site->results, descriptor->result_count));
    return WF_OK;
}

static wf_status run_call(device *owner, const call_step *action, const uint64_t *slots)
{
    const call_descriptor *descriptor = action->site->descriptor;
    call_memory memory = {0};
    for (int which = 0; which < descriptor->operand_count; which++)
        memory.operands[which] = memory_in(slots, action->operands[which]);
    for (int which = 0; which < descriptor->result_count; which++)
        memory.results[which] = memory_in(slots, action->results[which]);
    if (action->workspace != NO_SLOT)
        memory.workspace = memory_in(slots, action->workspace);
    TRY((device_is_profiling(owner) ? run_timed : descriptor->run)(action->site, owner, &memory));
    device_count_launch(owner);
    return WF_OK;
}

wf_status executor_run(device *owner, const device_step *action, const uint64_t *slots)
{
    switch (action->kind) {
    case STEP_KERNEL:
        return run_kernel(&action->kernel, slots);
    case STEP_COPY:
        return device_copy(owner, memory_in(slots, action->copy.to),
                           memory_in(slots, action->copy.from), action->copy.bytes);
    case STEP_CALL:
        break;
    }
    return run_call(owner, &action->call, slots);
}

typedef struct external_job {
    const block *external;
    void *const *memory;
    void *stream;
} external_job;

static wf_status call_external(struct connection *link, const void *job_pointer)
{
    (void)link;
    const external_job *job = job_pointer;
    const block *external = job->external;
    const wf_status status =
        external->run(job->memory, (const void *const *)job->memory + external->result_count,
                      job->stream, external->user);
    return status == WF_OK
               ? WF_OK
               : error_set(status, "external: the function failed, with status %d", (int)status);
}

wf_status executor_run_external(device *owner, const block *external, void *const *memory)
{
    device_count_launch(owner);
    return device_run_library(owner, call_external,
                              &(external_job){external, memory, device_queue(owner)});
}
