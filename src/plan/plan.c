/* Runs the planner's passes, and turns their groups into steps: what each may overwrite, commit
 * and let go of. */
#include "src/plan/schedule.h"

#include <math.h>

enum { MOST_LEAVES = 96, FEWEST_LEAVES = 3, SMALLEST_BLOCK = 32 };
enum { MANY_FULL_CUTS = 8, WIDE_GAIN = 4 };

#define KEEP_LIST(state, list) \
    arena_keep((state)->scratch, (list).items, (size_t)(list).count * sizeof *(list).items)

typedef struct plan_job {
    const trace *captured;
    const sequence_request *loop; /* or NULL */
    const target *device_traits;
    plan *made;
} plan_job;

/* Groups run from the highest number down. */
static int32_t turn_of(const planner *state, const entry *stored)
{
    return state->groups.count - 1 - stored->group;
}

/* For each entry, the turn of the last group that needs it. Partial results have no node to hold
 * them, so what they are made from is needed until they are finished, in case that fails. */
static int32_t *find_last_needs(const planner *state)
{
    int32_t *last = ARENA_NEW(state->scratch, int32_t, state->entries.count);
    for (int32_t at = state->order.count - 1; at >= 0; at--) {
        const int32_t position = state->order.items[at];
        const entry *each = &state->entries.items[position];
        if (each->stored != CUT_NONE && turn_of(state, each) > last[position])
            last[position] = turn_of(state, each);
        const int32_t until = each->stored != CUT_NONE && position < state->traced
                                  ? turn_of(state, each)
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
        for (int which = 0; which < each->traced_operands; which++)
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
           lives->last_need[position] == turn_of(state, result) && source->size == result->size &&
           entry_bytes(source) == entry_bytes(result) &&
           !update_reads_clash(state, owner, store, position);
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
        if (asked->is_load && !asked->producer &&
            can_reuse(state, lives, owner, store, asked->entry))
            store->reuses = asked->entry;
    }
}

/* Whether it does arithmetic in a float type, or on one, that the device cannot keep strict. */
static bool is_inexact(const kernel *description, const kernel_value *value, wf_dtype working)
{
    const uint32_t features = description->device.features;
    const bool computes = value->kind == VALUE_OPERATION || value->kind == VALUE_REDUCE ||
                          value->kind == VALUE_SCAN ||
                          (value->kind == VALUE_SCATTER && value->operation != OP_REPLACE);
    if (!computes || (features & TARGET_FAST_MATH) ||
        !(features & (working == WF_F64 ? TARGET_INEXACT_FLOAT64 : TARGET_INEXACT_FLOAT32)))
        return false;
    return dtype_working(value->type) == working ||
           dtype_working(description->values[value->operands[0]].type) == working;
}

static wf_status check_support(const group *owner)
{
    const kernel *description = owner->description;
    const uint32_t features = description->device.features;
    for (int32_t at = 0; at < description->value_count; at++) {
        const kernel_value *value = &description->values[at];
        if (value->type == WF_F64 && !(features & TARGET_FLOAT64))
            return error_set(WF_ERROR_UNAVAILABLE,
                             "this device has no float64; use float32 arrays, and set "
                             "WF_OPT_DEFAULT_FLOAT to WF_F32");
        if (value->kind == VALUE_SCATTER && value->operation != OP_REPLACE &&
            dtype_bytes(value->type) == 8 && (features & TARGET_NO_ATOMICS_64))
            return error_set(WF_ERROR_UNAVAILABLE,
                             "this device has no 64-bit atomics, which a scatter into %s needs; "
                             "use a 32-bit type",
                             wf_dtype_name(value->type));
        const bool is_wide = is_inexact(description, value, WF_F64);
        if (is_wide || is_inexact(description, value, WF_F32))
            return error_set(WF_ERROR_UNAVAILABLE,
                             "this device cannot keep to strict %s (subnormals, or correctly "
                             "rounded division); set WF_OPT_FAST_MATH to accept that",
                             is_wide ? "float64" : "float32");
    }
    if (target_is_gpu(&description->device) && owner->tasks > INT32_MAX)
        return error_set(WF_ERROR_LIMIT, "a kernel is past the limit of 2^31 thread groups");
    return WF_OK;
}

static plan_output describe_output(const planner *state, int32_t position, int32_t reuses)
{
    const entry *each = entry_at(state, position);
    return (plan_output){.entry = position,
                         .reuses = reuses,
                         .direct = each->flags & RECORD_DIRECT,
                         .reason = each->stored,
                         .bytes = entry_bytes(each),
                         .shape = wf_shape_make(each->node.rank, each->extents)};
}

static void keep_outputs(const planner *state, const lifetimes *lives, const group *owner,
                         plan_step *kept)
{
    LIST(plan_output) outputs = {0};
    LIST(plan_commit) commits = {0};
    for (int32_t at = owner->stores.count - 1; at >= 0; at--) {
        const group_store *store = &owner->stores.items[at];
        if (store->copy > 0)
            continue;
        const plan_output output = describe_output(state, store->entry, store->reuses);
        LIST_PUSH(state->scratch, outputs, output);
        for (int32_t equal = store->entry;
             equal != NO_ENTRY && equal < state->traced && !output.direct;
             equal = state->entries.items[equal].next_equal)
            if (is_committed(state, lives, equal))
                LIST_PUSH(state->scratch, commits, (plan_commit){equal, store->entry});
    }
    kept->output_count = outputs.count;
    kept->commit_count = commits.count;
    kept->outputs = KEEP_LIST(state, outputs);
    kept->commits = KEEP_LIST(state, commits);
}

/* Each buffer counts once, however often it is read, and for no more than the kernel touches. */
static int64_t bytes_moved(const planner *state, const group *owner)
{
    double total = 0;
    for (int32_t at = 0; at < owner->description->parameter_count; at++) {
        const kernel_parameter parameter = kernel_parameters(owner->description)[at];
        if (!parameter_is_buffer(parameter))
            continue;
        double touched =
            parameter.kind == PARAMETER_OUTPUT ? owner->iterations * owner->unrolled.copies : 0;
        for (int32_t asked = 0; asked < owner->requests.count; asked++)
            touched +=
                owner->requests.items[asked]->entry == owner->bindings[at] ? owner->iterations : 0;
        total += fmin(touched, (double)state->entries.items[owner->bindings[at]].size) *
                 dtype_bytes(parameter.type);
    }
    return (int64_t)fmin(total, 0x1p62);
}

/* The steps so far, and the slots that they have added after the entries'. */
typedef struct step_list {
    LIST(plan_step) steps;
    LIST(uint64_t) numbers;
    LIST(plan_scalar) scalars;
} step_list;

/* A scalar has a slot apart from its entry's, which may also be stored as an array. */
static int32_t slot_for(const planner *state, step_list *list, kernel_parameter parameter,
                        int64_t binding)
{
    if (parameter_is_buffer(parameter))
        return (int32_t)binding;
    const int32_t slot =
        state->entries.count + LIST_PUSH(state->scratch, list->numbers, (uint64_t)binding);
    if (parameter.kind == PARAMETER_SCALAR)
        LIST_PUSH(state->scratch, list->scalars, (plan_scalar){slot, (int32_t)binding});
    return slot;
}

static device_step keep_kernel(const planner *state, const group *owner, step_list *list)
{
    const kernel *description = owner->description;
    const int32_t count = description->parameter_count;
    int32_t *arguments = ARENA_NEW(state->scratch, int32_t, count);
    for (int32_t at = 0; at < count; at++)
        arguments[at] =
            slot_for(state, list, kernel_parameters(description)[at], owner->bindings[at]);
    return (device_step){
        .kind = STEP_KERNEL,
        .kernel = {.description = arena_keep(state->scratch, description, description->bytes),
                   .arguments =
                       arena_keep(state->scratch, arguments, (size_t)count * sizeof *arguments),
                   .tasks = owner->tasks,
                   .work = (int64_t)fmin(owner->work, 0x1p62),
                   .bytes = bytes_moved(state, owner)}};
}

static device_step keep_call(const planner *state, const planned_call *call)
{
    const call_descriptor *descriptor = call->site.descriptor;
    const int results = descriptor->result_count;
    call_step kept = {.site = arena_keep(state->scratch, &call->site, sizeof call->site),
                      .workspace = call->output_count > results ? call->outputs[results] : NO_SLOT};
    for (int which = 0; which < descriptor->operand_count; which++)
        kept.operands[which] = state->entries.items[call->first].operands[which];
    for (int which = 0; which < results; which++)
        kept.results[which] = call->outputs[which];
    return (device_step){.kind = STEP_CALL, .call = kept};
}

/* An update's kernel writes only part of its output, which must first hold the base. */
static plan_step copy_base(const planner *state, const group *owner, const plan_output *output)
{
    const int32_t base = state->entries.items[owner->update].operands[0];
    return (plan_step){.action = {.kind = STEP_COPY, .copy = {output->entry, base, output->bytes}},
                       .output_count = 1,
                       .outputs = output};
}

/* A reshape that takes over its operand's memory needs no kernel. Its step is a copy, which does
 * nothing unless the memory turns out to be shared. */
static bool only_reshapes(const planner *state, const group *owner)
{
    const group_store *store = owner->stores.items;
    const entry *each = entry_at(state, store->entry);
    return owner->stores.count == 1 && each->node.kind == NODE_RESHAPE &&
           store->reuses == each->operands[0];
}

static device_step keep_action(const planner *state, const group *owner, step_list *list)
{
    if (owner->call)
        return keep_call(state, owner->call);
    if (!only_reshapes(state, owner))
        return keep_kernel(state, owner, list);
    const group_store *store = owner->stores.items;
    return (device_step){
        .kind = STEP_COPY,
        .copy = {store->entry, store->reuses, entry_bytes(entry_at(state, store->entry))}};
}

/* The last group retires nothing, since the whole trace goes after it. Roots stay, for the segments
 * that follow. */
static wf_status keep_steps(const planner *state, const lifetimes *lives, step_list *list)
{
    const int32_t count = state->groups.count;
    LIST(int32_t) *retired = arena_allocate(state->scratch, (size_t)count, sizeof *retired);
    for (int32_t position = 0; position < state->entries.count; position++) {
        const int32_t turn = lives->last_need[state->entries.items[position].canonical];
        if (turn < count - 1 && !(state->entries.items[position].node.flags & RECORD_ROOT))
            LIST_PUSH(state->scratch, retired[turn], position);
    }
    for (int32_t turn = 0; turn < count; turn++) {
        const group *owner = state->groups.items[count - 1 - turn];
        if (!owner->call)
            TRY(check_support(owner));
        plan_step kept = {.action = keep_action(state, owner, list),
                          .retired_count = retired[turn].count,
                          .retired = KEEP_LIST(state, retired[turn])};
        keep_outputs(state, lives, owner, &kept);
        if (owner->update != NO_ENTRY)
            LIST_PUSH(state->scratch, list->steps, copy_base(state, owner, kept.outputs));
        LIST_PUSH(state->scratch, list->steps, kept);
    }
    return WF_OK;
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
    for (int32_t turn = 0; turn < state->groups.count; turn++) {
        const group *owner = state->groups.items[state->groups.count - 1 - turn];
        double reused = 0;
        for (int32_t at = 0; at < owner->stores.count; at++)
            if (owner->stores.items[at].copy == 0)
                *(owner->stores.items[at].reuses == NO_ENTRY ? &live : &reused) +=
                    (double)entry_bytes(&state->entries.items[owner->stores.items[at].entry]);
        peak = fmax(peak, live);
        live += reused - freed[turn];
    }
    return peak;
}

/* False if a schedule has shown that the graph should be cut elsewhere. */
static bool fuse_and_schedule(planner *state, lifetimes *lives)
{
    fuse_entries(state);
    *lives = (lifetimes){find_last_needs(state), find_survivors(state)};
    bool is_settled = true;
    for (int32_t number = 0; number < state->groups.count; number++) {
        group *owner = state->groups.items[number];
        if (owner->call)
            continue;
        for (group_store *store = owner->stores.items;
             store < owner->stores.items + owner->stores.count; store++)
            if (store == owner->stores.items || store[-1].entry != store->entry)
                choose_reuse(state, lives, owner, store);
            else
                store->reuses = store[-1].reuses;
        schedule_group(state, owner);
        is_settled &= !revise_cuts(state, owner);
    }
    return is_settled;
}

/* False if a kernel has more parameters than the device takes. */
static bool attempt(planner *state, lifetimes *lives)
{
    while (!fuse_and_schedule(state, lives))
        continue;
    for (int32_t number = 0; number < state->groups.count; number++)
        if (!state->groups.items[number]->call &&
            !describe_group(state, state->groups.items[number]))
            return false;
    return true;
}

static void destroy(cache_item *item)
{
    plan *ended = (plan *)item;
    for (plan_step *each = ended->steps; each < ended->steps + ended->step_count; each++)
        if (each->action.kind == STEP_KERNEL)
            compiled_kernel_release(atomic_load(&each->action.kernel.compiled));
    arena_result_free(ended->memory);
}

/* Where many values are live at once, as in the elimination of an 8 by 8 matrix, one cut for a full
 * kernel leads to dozens more. Kernels of twice the size then serve, if there are far fewer. */
static bool is_shattered(const planner *state)
{
    int32_t cuts = 0;
    for (int32_t at = 0; at < state->order.count; at++)
        cuts += entry_at(state, state->order.items[at])->stored == CUT_KERNEL_FULL;
    return cuts >= MANY_FULL_CUTS && state->most_leaves == MOST_LEAVES;
}

/* `*chosen` has read the trace, and `spare` has not. `*chosen` may become `spare`. */
static wf_status plan_graph(planner **chosen, planner *spare, const trace *captured,
                            step_list *list, double *peak_bytes)
{
    planner *state = *chosen;
    lifetimes lives, wide_lives;
    while (!attempt(state, &lives))
        if ((state->most_leaves /= 2) < FEWEST_LEAVES)
            return error_set(WF_ERROR_LIMIT,
                             "one operation needs more than the device's %d bytes "
                             "of kernel arguments",
                             state->device.argument_bytes);
    if (is_shattered(state)) {
        spare->most_leaves *= 2;
        entries_read(spare, captured);
        if (attempt(spare, &wide_lives) && spare->groups.count * WIDE_GAIN <= state->groups.count) {
            state = *chosen = spare;
            lives = wide_lives;
        }
    }
    *peak_bytes = find_peak(state, &lives);
    return keep_steps(state, &lives, list);
}

/* Adds no step if the loop does not suit one kernel. */
static wf_status plan_sequence(planner *state, const sequence_request *loop, step_list *list)
{
    group *owner = sequence_create_group(state, loop);
    if (!owner)
        return WF_OK;
    schedule_group(state, owner);
    if (!describe_group(state, owner))
        return WF_OK;
    TRY(check_support(owner));
    LIST(plan_output) outputs = {0};
    LIST(plan_commit) commits = {0};
    for (int32_t at = 0; at < owner->description->parameter_count; at++) {
        if (kernel_parameters(owner->description)[at].kind != PARAMETER_OUTPUT)
            continue;
        const int32_t position = (int32_t)owner->bindings[at];
        LIST_PUSH(state->scratch, outputs, describe_output(state, position, NO_ENTRY));
        LIST_PUSH(state->scratch, commits,
                  (plan_commit){entry_at(state, position)->next_equal, position});
    }
    const plan_step kept = {.action = keep_kernel(state, owner, list),
                            .output_count = outputs.count,
                            .commit_count = commits.count,
                            .outputs = KEEP_LIST(state, outputs),
                            .commits = KEEP_LIST(state, commits)};
    LIST_PUSH(state->scratch, list->steps, kept);
    return WF_OK;
}

static wf_status make_plan(arena *scratch, void *job_pointer)
{
    plan_job *job = job_pointer;
    const trace *captured = job->captured;
    const int64_t halvings = captured->words.items[0] / TRACE_SMALLER;
    planner state = {.scratch = scratch,
                     .device = *job->device_traits,
                     .scheduler = scheduler_for(job->device_traits),
                     .fusion = captured->words.items[0] & TRACE_FUSION,
                     .is_looped = captured->words.items[0] & TRACE_LOOPED,
                     .most_leaves = MOST_LEAVES >> halvings};
    for (int64_t done = 0; done < halvings && state.device.block_size > SMALLEST_BLOCK; done++)
        state.device.largest_block = state.device.block_size /= 2;
    if ((captured->words.items[0] & TRACE_FAST_MATH) &&
        !(state.device.features & TARGET_PORTABLE_MATH))
        state.device.features |= TARGET_FAST_MATH;
    if (captured->words.items[0] & TRACE_PORTABLE_MATH)
        state.device.features |= TARGET_PORTABLE_MATH;
    planner spare = state, *chosen = &state;
    entries_read(chosen, captured);

    step_list list = {0};
    double peak_bytes = 0;
    TRY(job->loop ? plan_sequence(chosen, job->loop, &list)
                  : plan_graph(&chosen, &spare, captured, &list, &peak_bytes));

    const size_t key_bytes = captured->words.count * sizeof(int64_t);
    const plan made = {.entry_count = chosen->entries.count,
                       .number_count = list.numbers.count,
                       .scalar_count = list.scalars.count,
                       .step_count = list.steps.count,
                       .numbers = KEEP_LIST(chosen, list.numbers),
                       .scalars = KEEP_LIST(chosen, list.scalars),
                       .peak_bytes = peak_bytes,
                       .steps = KEEP_LIST(chosen, list.steps)};
    job->made = arena_keep(scratch, &made, sizeof made);
    cache_item_init(&job->made->item, arena_keep(scratch, captured->words.items, key_bytes),
                    key_bytes, (size_t)chosen->groups.count + key_bytes / 16384, destroy);
    return WF_OK;
}

static wf_status run_job(plan_job job, plan **created)
{
    arena_result *memory;
    TRY(arena_run_for_result(make_plan, &job, &memory));
    job.made->memory = memory;
    *created = job.made;
    return WF_OK;
}

wf_status plan_create(const trace *captured, const target *device_traits, plan **created)
{
    return run_job((plan_job){.captured = captured, .device_traits = device_traits}, created);
}

wf_status plan_create_sequence(const trace *captured, const sequence_request *loop,
                               const target *device_traits, plan **created)
{
    *created = NULL;
    if (sequence_may_suit(captured))
        TRY(run_job((plan_job){captured, loop, device_traits, NULL}, created));
    if (*created && (*created)->step_count == 0) {
        plan_release(*created);
        *created = NULL;
    }
    return WF_OK;
}
