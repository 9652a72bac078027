#include "src/runtime/executor.h"
#include "src/runtime/program.h"

/* A graph of this many launches hides the cost of its own. */
enum { GRAPH_LAUNCHES = 32, FEWEST_REPLAYED_LAUNCHES = 2, FEWEST_REPLAYS = 4 };

wf_status program_prepare(program *compiled)
{
    for (size_t at = 0; at < compiled->steps.count; at++) {
        program_step *each = &compiled->steps.items[at];
        if (each->kind == PROGRAM_DEVICE || each->kind == PROGRAM_LIMITED)
            TRY(executor_prepare(compiled->owner, &each->action));
    }
    return WF_OK;
}

wf_status workspace_create(const program *compiled, workspace **created)
{
    workspace *made = calloc(1, sizeof *made + compiled->places.count * sizeof(buffer *));
    wf_status status = made && (made->slots = calloc(compiled->values.count, sizeof *made->slots))
                           ? WF_OK
                           : error_out_of_memory();
    for (size_t at = 0; status == WF_OK && at < compiled->places.count; at++)
        status = buffer_create(compiled->owner, compiled->places.items[at], &made->buffers[at]);
    if (status == WF_OK)
        *created = made;
    else
        workspace_free(compiled, made);
    return status;
}

void workspace_free(const program *compiled, workspace *ended)
{
    if (!ended)
        return;
    for (size_t at = 0; at < compiled->places.count; at++)
        buffer_release(ended->buffers[at]);
    free(ended->slots);
    free(ended);
}

void program_fill_slots(const program *compiled, const workspace *memory, uint64_t *slots)
{
    memcpy(slots, compiled->numbers, compiled->values.count * sizeof *slots);
    for (size_t at = 0; memory && at < compiled->values.count; at++)
        if (compiled->values.items[at].place != NO_PLACE)
            slots[at] = (uintptr_t)memory->buffers[compiled->values.items[at].place]->memory;
}

/* Some runs of a loop's body, or one of a whole program. */
typedef struct repetition {
    const program *compiled;
    const program_step *head; /* NULL for the program */
    uint64_t *slots;
    int64_t runs;
} repetition;

static wf_status run_steps(const program *compiled, const program_step *steps, int32_t count,
                           uint64_t *slots);

static wf_status repeat(void *repetition_pointer)
{
    const repetition *job = repetition_pointer;
    const program_step *head = job->head;
    if (!head)
        return run_steps(job->compiled, job->compiled->steps.items,
                         (int32_t)job->compiled->steps.count, job->slots);
    for (int64_t run = 0; run < job->runs; run++) {
        TRY(executor_check_interruption());
        TRY(run_steps(job->compiled, head + 1, head->loop.length, job->slots));
        for (int32_t at = 0; at < head->slot_count; at += 2) {
            const uint64_t first = job->slots[head->slots[at]];
            job->slots[head->slots[at]] = job->slots[head->slots[at + 1]];
            job->slots[head->slots[at + 1]] = first;
        }
    }
    return WF_OK;
}

/* The runs must leave the slots as they found them. */
static wf_status replay_runs(repetition job, int32_t launches, int64_t replays)
{
    const program *compiled = job.compiled;
    const device_replay request = {
        .identity = {compiled->serial,
                     job.head ? (uint64_t)(job.head - compiled->steps.items) : UINT64_MAX},
        .words = job.slots,
        .word_count = compiled->values.count,
        .enqueue = repeat,
        .job = &job,
        .launches = launches * job.runs,
        .times = replays,
        .is_frequent = replays >= FEWEST_REPLAYS};
    return device_repeat(compiled->owner, &request);
}

static wf_status run_for(repetition job)
{
    const program_loop *loop = &job.head->loop;
    const int64_t trips = (int64_t)job.slots[loop->trips];
    int64_t runs = (loop->remainder ? trips % loop->remainder : trips) / loop->unrolled;
    if (loop->launches > 0 && device_can_replay(job.compiled->owner)) {
        job.runs =
            loop->period * (1 + (int64_t)(GRAPH_LAUNCHES - 1) / (loop->launches * loop->period));
        TRY(replay_runs(job, loop->launches, runs / job.runs));
        runs %= job.runs;
    }
    job.runs = runs;
    return repeat(&job);
}

static wf_status read_flag(const program *compiled, uint64_t memory, bool *is_set)
{
    uint8_t flag = 0;
    const buffer view = {.owner = compiled->owner, .memory = (void *)(uintptr_t)memory, .bytes = 1};
    TRY(buffer_download(&flag, &view));
    *is_set = flag != 0;
    return WF_OK;
}

static wf_status run_while(repetition job)
{
    const program_loop *loop = &job.head->loop;
    const int64_t most = (int64_t)job.slots[loop->trips];
    for (int64_t trips = 0;; trips += job.runs) {
        bool is_going;
        TRY(executor_check_interruption());
        TRY(read_flag(job.compiled, job.slots[loop->going], &is_going));
        if (!is_going)
            return WF_OK;
        if (trips == most)
            return loop_report_limit(most);
        job.runs = most - trips < loop->batch ? most - trips : loop->batch;
        TRY(loop->launches > 0 && job.runs == loop->batch && job.runs % loop->period == 0 &&
                    device_can_replay(job.compiled->owner)
                ? replay_runs(job, loop->launches, 1)
                : repeat(&job));
    }
}

static wf_status run_limited(const program *compiled, const program_step *next,
                             const uint64_t *slots)
{
    buffer flag = {
        .owner = compiled->owner, .memory = (void *)(uintptr_t)slots[next->loop.going], .bytes = 1};
    bool is_going;
    TRY(buffer_upload(&flag, &(uint8_t){0}));
    TRY(executor_run(compiled->owner, &next->action, slots));
    TRY(read_flag(compiled, slots[next->loop.going], &is_going));
    return is_going ? loop_report_limit((int64_t)slots[next->loop.trips]) : WF_OK;
}

static wf_status run_external(const program *compiled, const program_step *next,
                              const uint64_t *slots)
{
    void *memory[BLOCK_MOST_EXTERNAL];
    for (int32_t at = 0; at < next->slot_count; at++)
        memory[at] = (void *)(uintptr_t)slots[next->slots[at]];
    return executor_run_external(compiled->owner, next->external, memory);
}

/* Recurses as deep as loops nest. */
static wf_status run_steps(const program *compiled, const program_step *steps, int32_t count,
                           uint64_t *slots)
{
    for (const program_step *next = steps; next < steps + count; next += 1 + next->loop.length) {
        if (next->kind == PROGRAM_DEVICE)
            TRY(executor_run(compiled->owner, &next->action, slots));
        else if (next->kind == PROGRAM_LOOP)
            TRY((next->loop.going == NO_SLOT ? run_for
                                             : run_while)((repetition){compiled, next, slots, 0}));
        else
            TRY((next->kind == PROGRAM_LIMITED ? run_limited : run_external)(compiled, next,
                                                                             slots));
    }
    return WF_OK;
}

wf_status program_run(const program *compiled, uint64_t *slots)
{
    if (compiled->waits && device_is_capturing(compiled->owner))
        return error_set(WF_ERROR_ARGUMENT,
                         "while: the stream is being captured, and this loop "
                         "must wait for the device to learn whether it has ended");
    if (compiled->launches == 1)
        return executor_run(compiled->owner, &compiled->steps.items->action, slots);
    repetition whole = {compiled, NULL, slots, 1};
    return compiled->launches >= FEWEST_REPLAYED_LAUNCHES && device_can_replay(compiled->owner)
               ? replay_runs(whole, compiled->launches, 1)
               : repeat(&whole);
}
