/* Runs the planner's stages, and turns their groups into steps: what each may overwrite, commit
 * and let go of. */
#include "src/plan/planner.h"

#include <math.h>

enum { MOST_LEAVES = 96, FEWEST_LEAVES = 3, SMALLEST_GROUP = 32 };

typedef struct plan_job {
    const trace *captured;
    const target *device_traits;
    plan *made;
} plan_job;

static int32_t step_of(const planner *state, const entry *stored)
{
    return state->groups.count - 1 - stored->group;
}

/* For each entry, the last step that needs it. Partial results have no node to hold them, so what
 * they are made from is needed until they are finished, in case that fails. */
static int32_t *find_last_needs(const planner *state)
{
    int32_t *last = ARENA_NEW(state->scratch, int32_t, state->entries.count);
    for (int32_t at = state->order.count - 1; at >= 0; at--) {
        const int32_t position = state->order.items[at];
        const entry *each = &state->entries.items[position];
        if (each->stored != CUT_NONE && step_of(state, each) > last[position])
            last[position] = step_of(state, each);
        const int32_t until = each->stored != CUT_NONE && position < state->traced
                                  ? step_of(state, each)
                                  : last[position];
        for (int which = 0; which < each->node.operand_count; which++)
            if (until > last[each->operands[which]])
                last[each->operands[which]] = until;
    }
    return last;
}

/* Which of the trace's nodes something could still reach once the evaluation is over. */
static bool *find_survivors(const planner *state)
{
    bool *survives = ARENA_NEW(state->scratch, bool, state->entries.count);
    for (int32_t position = state->traced - 1; position >= 0; position--) {
        const entry *each = &state->entries.items[position];
        survives[position] |= (each->node.flags & RECORD_EXTERNAL) != 0;
        const bool drops_operands =
            state->entries.items[each->canonical].stored != CUT_NONE &&
            (each->node.flags & (RECORD_CLAIMED | RECORD_HISTORY)) == RECORD_CLAIMED;
        for (int which = 0; which < each->node.operand_count; which++)
            survives[each->node.operands[which]] |= survives[position] && !drops_operands;
    }
    return survives;
}

typedef struct lifetimes {
    const int32_t *last_need;
    const bool *survives;
} lifetimes;

/* Whether a node takes the data that a step stores for it. One that the caller can still reach
 * stays lazy unless it is asked for or kept, so that an evaluation changes no later one's plan. The
 * others take it, so that a failure after an update in place loses nothing. */
static bool is_committed(const planner *state, const lifetimes *lives, int32_t position)
{
    return !lives->survives[position] ||
           (state->entries.items[position].node.flags & (RECORD_ROOT | RECORD_KEPT));
}

/* Whether an entry's buffer is still needed after the plan has run. */
static bool outlives_plan(const planner *state, const lifetimes *lives, int32_t position)
{
    const entry *each = &state->entries.items[position];
    if (each->node.kind != NODE_BUFFER)
        return each->flags & (RECORD_ROOT | RECORD_KEPT);
    return each->flags & RECORD_SCRATCH ? each->flags & RECORD_EXTERNAL : lives->survives[position];
}

static bool can_reuse(const planner *state, const lifetimes *lives, const group *owner,
                      const group_store *store, int32_t position)
{
    const entry *source = &state->entries.items[position];
    const entry *result = &state->entries.items[store->entry];
    for (int32_t at = 0; at < owner->stores.count; at++)
        if (owner->stores.items[at].reuses == position)
            return false;
    return !outlives_plan(state, lives, position) && !(source->flags & RECORD_FOREIGN) &&
           !(result->flags & RECORD_DIRECT) &&
           lives->last_need[position] == step_of(state, result) && source->size == result->size &&
           entry_bytes(source) == entry_bytes(result) &&
           !group_reads_clash(state, owner, store, position);
}

static void choose_reuse(const planner *state, const lifetimes *lives, const group *owner,
                         group_store *store)
{
    if (owner->update != NO_ENTRY) {
        const int32_t base = state->entries.items[owner->update].operands[0];
        if (can_reuse(state, lives, owner, store, base))
            store->reuses = base;
        return;
    }
    for (int32_t at = 0; at < owner->requests.count && store->reuses == NO_ENTRY; at++) {
        const request *asked = owner->requests.items[at];
        if (asked->is_load && can_reuse(state, lives, owner, store, asked->entry))
            store->reuses = asked->entry;
    }
}

static wf_status check_support(const plan_step *step)
{
    const kernel *description = step->description;
    const uint32_t features = description->device.features;
    for (int32_t at = 0; at < description->value_count; at++) {
        const kernel_value *value = &description->values[at];
        const bool computes = value->kind == VALUE_OPERATION || value->kind == VALUE_REDUCE;
        if (value->type == WF_F64 && !(features & TARGET_FLOAT64))
            return error_set(WF_ERROR_UNAVAILABLE,
                             "this device has no float64; use float32 arrays, and set "
                             "WF_OPT_DEFAULT_FLOAT to WF_F32");
        if (value->kind == VALUE_STORE && (value->flags & VALUE_COMBINED) &&
            dtype_bytes(value->type) == 8 && (features & TARGET_NO_ATOMICS_64))
            return error_set(WF_ERROR_UNAVAILABLE,
                             "this device has no 64-bit atomics, which a scatter into %s needs; "
                             "use a 32-bit type",
                             wf_dtype_name(value->type));
        if (computes && dtype_is_float(value->type) && value->type != WF_F64 &&
            (features & TARGET_INEXACT_FLOAT32) && !(features & TARGET_FAST_MATH))
            return error_set(WF_ERROR_UNAVAILABLE,
                             "this device cannot keep to strict float32 (subnormals, or correctly "
                             "rounded division); set WF_OPT_FAST_MATH to accept that");
    }
    if (target_is_gpu(&description->device) && step->tasks > INT32_MAX)
        return error_set(WF_ERROR_LIMIT, "a kernel is past the limit of 2^31 thread groups");
    return WF_OK;
}

static void keep_outputs(const planner *state, const lifetimes *lives, const group *owner,
                         plan_step *step)
{
    LIST(plan_output) outputs = {0};
    LIST(plan_commit) commits = {0};
    for (int32_t at = owner->stores.count - 1; at >= 0; at--) {
        const group_store *store = &owner->stores.items[at];
        const entry *each = &state->entries.items[store->entry];
        const plan_output output = {.entry = store->entry,
                                    .reuses = store->reuses,
                                    .starts_as =
                                        owner->update == NO_ENTRY ? NO_ENTRY : each->operands[0],
                                    .direct = each->flags & RECORD_DIRECT,
                                    .reason = each->stored,
                                    .bytes = entry_bytes(each),
                                    .shape = wf_shape_make(each->node.rank, each->extents)};
        LIST_PUSH(state->scratch, outputs, output);
        for (int32_t equal = store->entry;
             equal != NO_ENTRY && equal < state->traced && !output.direct;
             equal = state->entries.items[equal].next_equal)
            if (is_committed(state, lives, equal))
                LIST_PUSH(state->scratch, commits, (plan_commit){equal, store->entry});
    }
    step->output_count = outputs.count;
    step->commit_count = commits.count;
    step->outputs =
        arena_keep(state->scratch, outputs.items, (size_t)outputs.count * sizeof(plan_output));
    step->commits =
        arena_keep(state->scratch, commits.items, (size_t)commits.count * sizeof(plan_commit));
}

/* Each buffer counts once, however often it is read, and for no more than the kernel touches. */
static int64_t bytes_moved(const planner *state, const group *owner, const plan_step *step)
{
    double total = 0;
    for (int32_t at = 0; at < step->description->parameter_count; at++) {
        const kernel_parameter parameter = kernel_parameters(step->description)[at];
        if (!parameter_is_buffer(parameter))
            continue;
        double touched = parameter.kind == PARAMETER_OUTPUT ? owner->iterations : 0;
        for (int32_t asked = 0; asked < owner->requests.count; asked++)
            touched +=
                owner->requests.items[asked]->entry == step->bindings[at] ? owner->iterations : 0;
        total += fmin(touched, (double)state->entries.items[step->bindings[at]].size) *
                 dtype_bytes(parameter.type);
    }
    return (int64_t)fmin(total, 0x1p62);
}

static int64_t extent_from_end(const entry *matrices, int back)
{
    return matrices->extents[matrices->node.rank - back];
}

static int64_t count_matrices(const entry *matrices)
{
    return matrices->size / (extent_from_end(matrices, 1) * extent_from_end(matrices, 2));
}

static void keep_product(const planner *state, const group *owner, plan_step *step)
{
    const entry *result = &state->entries.items[owner->stores.items[0].entry];
    const entry *left = &state->entries.items[result->operands[0]];
    const entry *right = &state->entries.items[result->operands[1]];
    step->product =
        (matrix_product){.dtype = result->node.dtype,
                         .batches = count_matrices(result),
                         .rows = extent_from_end(result, 2),
                         .columns = extent_from_end(result, 1),
                         .depth = extent_from_end(left, result->attributes[0] ? 2 : 1),
                         .transposed = {result->attributes[0], result->attributes[1]},
                         .shared = {count_matrices(left) == 1, count_matrices(right) == 1},
                         .fast_math = state->device.features & TARGET_FAST_MATH};
    const int64_t operands[] = {result->operands[0], result->operands[1]};
    step->bindings = arena_keep(state->scratch, operands, sizeof operands);
}

static wf_status keep_step(const planner *state, const lifetimes *lives, const group *owner,
                           plan_step *step)
{
    keep_outputs(state, lives, owner, step);
    if (owner->is_product) {
        keep_product(state, owner, step);
        return WF_OK;
    }
    TRY(check_support(step));
    const kernel *description = step->description;
    step->bytes = bytes_moved(state, owner, step);
    step->work = (int64_t)fmin(owner->work, 0x1p62);
    step->bindings = arena_keep(state->scratch, step->bindings,
                                (size_t)description->parameter_count * sizeof(int64_t));
    step->description = arena_keep(state->scratch, description, description->bytes);
    return WF_OK;
}

/* The last step retires nothing, since the whole trace goes after it. Roots stay, for the segments
 * that follow. */
static void keep_retirements(const planner *state, const int32_t *last_need, plan_step *steps)
{
    LIST(int32_t) *lists =
        arena_allocate(state->scratch, (size_t)state->groups.count, sizeof *lists);
    for (int32_t position = 0; position < state->entries.count; position++) {
        const int32_t step = last_need[state->entries.items[position].canonical];
        if (step < state->groups.count - 1 &&
            !(state->entries.items[position].node.flags & RECORD_ROOT))
            LIST_PUSH(state->scratch, lists[step], position);
    }
    for (int32_t step = 0; step < state->groups.count; step++) {
        steps[step].retired_count = lists[step].count;
        steps[step].retired = arena_keep(state->scratch, lists[step].items,
                                         (size_t)lists[step].count * sizeof(int32_t));
    }
}

static double find_peak(const planner *state, const lifetimes *lives)
{
    double *freed = ARENA_NEW(state->scratch, double, state->groups.count), live = 0, peak = 0;
    for (int32_t at = 0; at < state->order.count; at++) {
        const int32_t position = state->order.items[at];
        const entry *each = &state->entries.items[position];
        if ((each->stored != CUT_NONE || each->node.kind == NODE_BUFFER) &&
            !outlives_plan(state, lives, position))
            freed[lives->last_need[position]] += (double)entry_bytes(each);
    }
    for (int32_t step = 0; step < state->groups.count; step++) {
        const group *owner = state->groups.items[state->groups.count - 1 - step];
        double reused = 0;
        for (int32_t at = 0; at < owner->stores.count; at++)
            *(owner->stores.items[at].reuses == NO_ENTRY ? &live : &reused) +=
                (double)entry_bytes(&state->entries.items[owner->stores.items[at].entry]);
        peak = fmax(peak, live);
        live += reused - freed[step];
    }
    return peak;
}

/* Gives NULL if a kernel has more parameters than the device takes. */
static plan_step *attempt(planner *state, lifetimes *lives)
{
    fuse_entries(state);
    *lives = (lifetimes){find_last_needs(state), find_survivors(state)};
    plan_step *steps = ARENA_NEW(state->scratch, plan_step, state->groups.count);
    for (int32_t number = 0; number < state->groups.count; number++) {
        group *owner = state->groups.items[number];
        plan_step *step = &steps[state->groups.count - 1 - number];
        if (owner->is_product)
            continue;
        for (int32_t at = 0; at < owner->stores.count; at++)
            choose_reuse(state, lives, owner, &owner->stores.items[at]);
        schedule_group(state, owner);
        step->tasks = owner->tasks;
        if (!describe_group(state, owner, step))
            return NULL;
    }
    return steps;
}

static void destroy(cache_item *item)
{
    plan *ended = (plan *)item;
    for (int32_t step = 0; step < ended->step_count; step++)
        program_release(atomic_load(&ended->steps[step].compiled));
    arena_result_free(ended->memory);
}

static wf_status make_plan(arena *scratch, void *job_pointer)
{
    plan_job *job = job_pointer;
    const trace *captured = job->captured;
    const int64_t halvings = captured->words.items[0] / TRACE_SMALLER;
    planner state = {.scratch = scratch,
                     .device = *job->device_traits,
                     .fusion = captured->words.items[0] & TRACE_FUSION,
                     .most_leaves = MOST_LEAVES >> halvings};
    for (int64_t done = 0; done < halvings && state.device.block_size > SMALLEST_GROUP; done++)
        state.device.block_size /= 2;
    if (captured->words.items[0] & TRACE_FAST_MATH)
        state.device.features |= TARGET_FAST_MATH;
    entries_read(&state, captured);

    lifetimes lives;
    plan_step *steps;
    while (!(steps = attempt(&state, &lives)))
        if ((state.most_leaves /= 2) < FEWEST_LEAVES)
            return error_set(WF_ERROR_LIMIT,
                             "one operation needs more than the device's %d bytes "
                             "of kernel arguments",
                             state.device.argument_bytes);
    const int32_t count = state.groups.count;
    for (int32_t step = 0; step < count; step++)
        TRY(keep_step(&state, &lives, state.groups.items[count - 1 - step], &steps[step]));
    keep_retirements(&state, lives.last_need, steps);

    const size_t key_bytes = captured->words.count * sizeof(int64_t);
    const plan made = {.entry_count = state.entries.count,
                       .step_count = count,
                       .peak_bytes = find_peak(&state, &lives),
                       .steps = arena_keep(scratch, steps, (size_t)count * sizeof *steps)};
    job->made = arena_keep(scratch, &made, sizeof made);
    cache_item_init(&job->made->item, arena_keep(scratch, captured->words.items, key_bytes),
                    key_bytes, (size_t)count + key_bytes / 16384, destroy);
    return WF_OK;
}

wf_status plan_create(const trace *captured, const target *device_traits, plan **created)
{
    plan_job job = {captured, device_traits, NULL};
    arena_result *memory;
    TRY(arena_run_for_result(make_plan, &job, &memory));
    job.made->memory = memory;
    *created = job.made;
    return WF_OK;
}
