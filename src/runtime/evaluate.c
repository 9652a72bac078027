/* From a graph to launches: trace it, find or make its plan, and run that step by step. */
#include "src/runtime/evaluate.h"

#include "src/interp/interpret.h"
#include "src/plan/plan.h"
#include "src/runtime/blocks.h"
#include "src/runtime/executor.h"
#include "src/runtime/segments.h"

#include <string.h>

/* A plan's entries are the trace's items, then the planner's own, which have no node. */
static wf_status add_planner_items(trace *captured, const plan *chosen)
{
    while (captured->items.count < (size_t)chosen->entry_count)
        if (!STACK_PUSH(captured->items, (trace_item){0}))
            return error_out_of_memory();
    return WF_OK;
}

/* The plan knows that no other node needs the buffer; only its count can tell whether anything
 * else does. The references that it may have are the trace's and its node's. */
static bool can_overwrite(const trace_item *item)
{
    return !atomic_load(&item->data->foreign) &&
           atomic_load(&item->data->references) == 1 + item->node_has_data;
}

/* Gives an output its memory, unless an earlier step has. */
static wf_status place_output(trace *captured, const plan_output *output, uint64_t *slots)
{
    trace_item *items = captured->items.items, *item = &items[output->entry];
    if (item->data)
        return WF_OK;
    if (output->reuses != NO_ENTRY && can_overwrite(&items[output->reuses]))
        item->data = buffer_retain(items[output->reuses].data);
    else if (!output->direct)
        TRY(buffer_create(captured->context->device, output->bytes, &item->data));
    slots[output->entry] = (uintptr_t)(item->data ? item->data->memory : item->destination);
    return WF_OK;
}

static void bind_inputs(const trace *captured, const plan *chosen, uint64_t *slots)
{
    const trace_item *items = captured->items.items;
    for (size_t at = 0; at < captured->items.count; at++)
        if (items[at].data)
            slots[at] = (uintptr_t)items[at].data->memory;
    memcpy(slots + chosen->entry_count, chosen->numbers,
           (size_t)chosen->number_count * sizeof *slots);
    for (int32_t at = 0; at < chosen->scalar_count; at++) {
        const plan_scalar number = chosen->scalars[at];
        slots[number.slot] = (uint64_t)node_attributes(items[number.entry].array)[0];
    }
}

/* A step's results go to their nodes before the next step begins, so a failure loses nothing, and
 * a retry does not repeat an update that was made in place. */
static wf_status run_step(trace *captured, plan_step *next, uint64_t *slots)
{
    device *owner = captured->context->device;
    TRY(executor_check_interruption());
    TRY(executor_prepare(owner, &next->action));
    for (int32_t at = 0; at < next->output_count; at++)
        TRY(place_output(captured, &next->outputs[at], slots));
    TRY(executor_run(owner, &next->action, slots));
    trace_item *items = captured->items.items;
    for (int32_t at = 0; at < next->commit_count; at++) {
        const plan_commit commit = next->commits[at];
        if (commit.entry != commit.from)
            items[commit.entry].data = buffer_retain(items[commit.from].data);
        trace_commit(captured, (size_t)commit.entry);
    }
    for (int32_t at = 0; at < next->retired_count; at++)
        trace_retire(captured, (size_t)next->retired[at]);
    return WF_OK;
}

static wf_status run_plan(trace *captured, const plan *chosen)
{
    TRY(add_planner_items(captured, chosen));
    STACK(uint64_t, 256) slots;
    STACK_INIT(slots);
    if (!STACK_RESERVE(slots, (size_t)chosen->entry_count + (size_t)chosen->number_count))
        return error_out_of_memory();
    bind_inputs(captured, chosen, slots.items);
    wf_status status = WF_OK;
    for (int32_t at = 0; status == WF_OK && at < chosen->step_count; at++)
        status = run_step(captured, &chosen->steps[at], slots.items);
    STACK_FREE(slots);
    return status;
}

/* `chosen` is where the plan waits between this and run_kernels. */
static wf_status find_plan(const trace *captured, void *chosen_pointer, double *peak_bytes)
{
    plan **chosen = chosen_pointer;
    plan_release(*chosen);
    cache *plans = &captured->context->plans[stripe_of_thread()];
    *chosen =
        (plan *)cache_find(plans, captured->words.items, captured->words.count * sizeof(int64_t));
    if (!*chosen) {
        TRY(plan_create(captured, device_target(captured->context->device), chosen));
        cache_insert(plans, &(*chosen)->item);
    }
    *peak_bytes = (*chosen)->peak_bytes;
    return WF_OK;
}

static wf_status run_kernels(trace *captured, void *chosen)
{
    return run_plan(captured, *(plan **)chosen);
}

static wf_status run_interpreter(trace *captured, void *unused)
{
    (void)unused;
    TRY(executor_check_interruption());
    return interpret(captured);
}

/* Runs nothing if it meets a block. */
static wf_status attempt(size_t count, const trace_root *roots, int64_t halvings, bool *has_block)
{
    trace captured;
    wf_status status = trace_capture(&captured, TRACE_TO_EVALUATE, count, roots);
    captured.words.items[0] += halvings * TRACE_SMALLER;
    plan *chosen = NULL;
    const segment_runner runner = device_target(captured.context->device)
                                      ? (segment_runner){find_plan, run_kernels, &chosen}
                                      : (segment_runner){.run = run_interpreter};
    if (status == WF_OK && captured.has_placeholder)
        status = trace_report_placeholder();
    *has_block = status == WF_OK && captured.has_block;
    if (status == WF_OK && !*has_block && trace_is_pending(&captured))
        status = segments_run(&captured, &runner);
    plan_release(chosen);
    trace_release(&captured);
    return status;
}

static wf_status evaluate(size_t count, const trace_root *roots)
{
    /* Only the driver can tell that a kernel wants more registers or threads than there are. */
    wf_status status = WF_ERROR_LIMIT;
    bool has_block = false;
    for (int64_t halvings = 0; status == WF_ERROR_LIMIT && halvings <= TRACE_MOST_HALVINGS;
         halvings++)
        status = attempt(count, roots, halvings, &has_block);
    if (!has_block)
        return status;
    TRY(blocks_evaluate(count, roots));
    return evaluate(count, roots);
}

wf_context *evaluate_open_context(wf_status opening, device *opened)
{
    if (opening != WF_OK)
        return context_failed(opening);
    wf_context *context;
    const wf_status status = context_create(opened, evaluate, &context);
    if (status == WF_OK)
        return context;
    device_close(opened);
    return context_failed(status);
}
