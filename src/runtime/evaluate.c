/* From a graph to launches: trace it, find or make its plan, and run that step by step. */
#include "src/runtime/evaluate.h"

#include "src/interp/interpret.h"
#include "src/plan/plan.h"
#include "src/runtime/growth.h"
#include "src/runtime/segments.h"
#include "src/split/split.h"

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

static wf_status place_output(trace *captured, const plan_output *output)
{
    trace_item *items = captured->items.items, *item = &items[output->entry];
    if (output->direct)
        return WF_OK;
    if (output->reuses != NO_ENTRY && can_overwrite(&items[output->reuses])) {
        item->data = buffer_retain(items[output->reuses].data);
        return WF_OK;
    }
    TRY(buffer_create(captured->context->device, output->bytes, &item->data));
    return output->starts_as == NO_ENTRY ? WF_OK
                                         : buffer_copy(item->data, items[output->starts_as].data);
}

static void *memory_of(const trace_item *item)
{
    return item->data ? item->data->memory : item->destination;
}

static uint64_t word_for(const trace_item *item, parameter_kind kind)
{
    if (kind == PARAMETER_SCALAR)
        return (uint64_t)node_attributes(item->array)[0];
    return (uintptr_t)memory_of(item);
}

static wf_status program_for(device *owner, plan_step *step, program **found)
{
    *found = atomic_load_explicit(&step->compiled, memory_order_acquire);
    if (*found)
        return WF_OK;
    program *fresh;
    TRY(program_acquire(owner, step->description, &fresh));
    if (atomic_compare_exchange_strong(&step->compiled, found, fresh))
        *found = fresh;
    else
        program_release(fresh);
    return WF_OK;
}

static wf_status launch_step(trace *captured, plan_step *step)
{
    program *compiled;
    TRY(program_for(captured->context->device, step, &compiled));
    for (int32_t at = 0; at < step->output_count; at++)
        TRY(place_output(captured, &step->outputs[at]));

    uint64_t words[PLAN_MAX_PARAMETERS];
    const kernel_parameter *parameters = kernel_parameters(step->description);
    for (int32_t at = 0; at < step->description->parameter_count; at++) {
        const int64_t binding = step->bindings[at];
        words[at] = parameters[at].type == TYPE_INDEX
                        ? (uint64_t)binding
                        : word_for(&captured->items.items[binding], parameters[at].kind);
    }
    return program_launch(compiled, &(launch){words, step->tasks, step->work, step->bytes});
}

static wf_status launch_product(trace *captured, const plan_step *step)
{
    const trace_item *items = captured->items.items;
    TRY(place_output(captured, &step->outputs[0]));
    return product_launch(
        captured->context->device, &step->product, memory_of(&items[step->bindings[0]]),
        memory_of(&items[step->bindings[1]]), memory_of(&items[step->outputs[0].entry]));
}

/* Each step's results go to their nodes before the next begins, so a failure loses nothing, and
 * a retry does not repeat an update that was made in place. */
static wf_status run_plan(trace *captured, const plan *chosen)
{
    TRY(add_planner_items(captured, chosen));
    trace_item *items = captured->items.items;
    for (int32_t number = 0; number < chosen->step_count; number++) {
        plan_step *step = &chosen->steps[number];
        TRY(step->description ? launch_step(captured, step) : launch_product(captured, step));
        for (int32_t at = 0; at < step->commit_count; at++) {
            const plan_commit commit = step->commits[at];
            if (commit.entry != commit.from)
                items[commit.entry].data = buffer_retain(items[commit.from].data);
            trace_commit(captured, (size_t)commit.entry);
        }
        for (int32_t at = 0; at < step->retired_count; at++)
            trace_retire(captured, (size_t)step->retired[at]);
    }
    return WF_OK;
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
    return interpret(captured);
}

static wf_status attempt(size_t count, const trace_root *roots, int64_t halvings)
{
    trace captured;
    wf_status status = trace_capture(&captured, TRACE_TO_EVALUATE, count, roots);
    captured.words.items[0] += halvings * TRACE_SMALLER;
    plan *chosen = NULL;
    const segment_runner runner = device_target(captured.context->device)
                                      ? (segment_runner){find_plan, run_kernels, &chosen}
                                      : (segment_runner){.run = run_interpreter};
    if (status == WF_OK && trace_is_pending(&captured))
        status = segments_run(&captured, &runner);
    plan_release(chosen);
    trace_release(&captured);
    return status;
}

wf_status evaluate_once(size_t count, const trace_root *roots)
{
    if (split_applies(roots[0].array->context))
        return split_evaluate(count, roots);
    /* Only the driver can tell that a kernel wants more registers or threads than there are. */
    wf_status status = WF_ERROR_LIMIT;
    for (int64_t halvings = 0; status == WF_ERROR_LIMIT && halvings <= TRACE_MOST_HALVINGS;
         halvings++)
        status = attempt(count, roots, halvings);
    return status;
}

wf_status evaluate(size_t count, const trace_root *roots)
{
    const wf_status status = evaluate_once(count, roots);
    if (status != WF_ERROR_MEMORY || roots[0].array->context->ranks)
        return status;
    growth_reclaim(roots[0].array->context);
    return evaluate_once(count, roots);
}
