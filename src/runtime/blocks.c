#include "src/runtime/blocks.h"

#include "src/runtime/executor.h"
#include "src/runtime/program.h"

static wf_status evaluate_arrays(wf_context *context, const node_list *nodes, bool with_numbers)
{
    trace_root *roots = calloc(nodes->count + 1, sizeof *roots);
    if (!roots)
        return error_out_of_memory();
    size_t count = 0;
    for (size_t at = 0; at < nodes->count; at++)
        if (with_numbers || !node_is_scalar(nodes->items[at]))
            roots[count++].array = nodes->items[at];
    const wf_status status = count > 0 ? context->evaluate(count, roots) : WF_OK;
    free(roots);
    return status;
}

static wf_status run_external(wf_context *context, block *external, const node_list *operands)
{
    void *memory[BLOCK_MOST_EXTERNAL];
    buffer *held[BLOCK_MOST_EXTERNAL];
    for (int32_t at = 0; at < external->result_count; at++) {
        struct block_result *each = &external->results[at];
        if (!each->data)
            TRY(buffer_create(context->device, array_type_bytes(&each->type), &each->data));
        memory[at] = each->data->memory;
    }
    for (size_t at = 0; at < operands->count; at++)
        memory[(size_t)external->result_count + at] =
            (held[at] = node_data(operands->items[at]))->memory;
    const wf_status status = executor_run_external(context->device, external, memory);
    for (size_t at = 0; at < operands->count; at++)
        buffer_release(held[at]);
    return status;
}

/* Builds and evaluates some of the body's outputs. `carried` may be NULL. */
static wf_status interpret_outputs(const block *loop, const node_list *operands,
                                   node *const *carried, size_t count, const int32_t *items,
                                   node_list *built)
{
    replay trip;
    wf_status status = loop_replay(&trip, loop, operands->items, carried);
    if (status == WF_OK)
        status = replay_build(&trip, count, items, built);
    replay_end(&trip);
    return status == WF_OK ? evaluate_arrays(trip.context, built, true) : status;
}

static wf_status interpret_test(const block *loop, const node_list *operands,
                                const node_list *state, bool *is_going)
{
    node_list built;
    STACK_INIT(built);
    const wf_status status = interpret_outputs(loop, operands, state->items, 1,
                                               loop_outputs(loop, LOOP_CONDITION) + 1, &built);
    buffer *data = status == WF_OK ? node_data(built.items[0]) : NULL;
    *is_going = data && *(const uint8_t *)data->memory;
    buffer_release(data);
    node_list_clear(&built);
    return status;
}

static wf_status interpret_loop(block *loop, const node_list *operands)
{
    const size_t count = (size_t)loop->result_count;
    const int64_t trips = node_attributes(operands->items[0])[0];
    node_list states[2], *now = states;
    STACK_INIT(states[0]);
    STACK_INIT(states[1]);
    wf_status status =
        interpret_outputs(loop, operands, NULL, count, loop_outputs(loop, LOOP_INITIAL), now);
    for (int64_t trip = 0; status == WF_OK; trip++) {
        bool is_going = trip < trips;
        if (loop->kind == BLOCK_WHILE)
            status = interpret_test(loop, operands, now, &is_going);
        if (status != WF_OK || !is_going)
            break;
        node_list *next = &states[now == states];
        status = trip == trips ? loop_report_limit(trips)
                               : interpret_outputs(loop, operands, now->items, count,
                                                   loop_outputs(loop, LOOP_UPDATED), next);
        node_list_clear(now);
        now = next;
    }
    for (size_t at = 0; status == WF_OK && at < count; at++)
        loop->results[at].data = node_data(now->items[at]);
    node_list_clear(now);
    return status;
}

/* The key begins with a negative word, as no plan's does. */
static wf_status find_program(const program_request *request, program **found)
{
    wf_context *context = request->context;
    const int64_t options = ~trace_options(context);
    text key = {0};
    text_append_bytes(&key, &options, sizeof options);
    text_append_bytes(&key, request->inputs, request->input_count * sizeof *request->inputs);
    text_append_bytes(&key, request->source->words.items,
                      request->source->words.count * sizeof(int64_t));
    cache *programs = &context->plans[stripe_of_thread()];
    wf_status status = key.failed ? error_out_of_memory() : WF_OK;
    if (status == WF_OK &&
        !(*found = (program *)cache_find(programs, key.characters, key.length)) &&
        (status = program_create(request, found)) == WF_OK) {
        cache_item_init(&(*found)->item, key.characters, key.length, (*found)->steps.count + 1,
                        (*found)->item.destroy);
        cache_insert(programs, &(*found)->item);
        return WF_OK;
    }
    text_free(&key);
    return status;
}

/* Each result takes whichever buffer has ended up in its slot. */
static void take_results(const program *compiled, const workspace *memory, const node_list *results,
                         block *loop)
{
    for (size_t at = 0; at < compiled->outputs.count; at++) {
        const int32_t slot = compiled->outputs.items[at];
        buffer **data = &loop->results[node_attributes(results->items[at])[0]].data;
        for (size_t place = 0; !*data; place++)
            if ((uintptr_t)memory->buffers[place]->memory == memory->slots[slot])
                *data = buffer_retain(memory->buffers[place]);
    }
}

/* The trace pins the inputs' data. */
static wf_status run_program(program *compiled, const node_list *inputs, const node_list *results,
                             block *loop)
{
    workspace *memory = NULL;
    trace pinned;
    wf_status status = node_list_trace(&pinned, inputs->count, inputs->items);
    if (status == WF_OK)
        status = program_prepare(compiled);
    if (status == WF_OK)
        status = workspace_create(compiled, &memory);
    if (status == WF_OK) {
        program_fill_slots(compiled, memory, memory->slots);
        for (size_t at = 0; at < inputs->count; at++)
            memory->slots[compiled->inputs.items[at]] =
                node_is_scalar(inputs->items[at]) ? (uint64_t)node_attributes(inputs->items[at])[0]
                                                  : (uintptr_t)pinned.items.items[at].data->memory;
        status = program_run(compiled, memory->slots);
    }
    if (status == WF_OK)
        take_results(compiled, memory, results, loop);
    workspace_free(compiled, memory);
    trace_release(&pinned);
    return status;
}

static wf_status run_loop(wf_context *context, block *loop, const node_list *operands)
{
    if (!node_is_scalar(operands->items[0]))
        return loop_report_unknown_trips();
    if (!device_target(context->device))
        return interpret_loop(loop, operands);
    node_list results;
    STACK_INIT(results);
    wf_status status = block_apply(context, block_copy(loop), operands->items, &results);
    size_t wanted = 0;
    for (size_t at = 0; at < results.count; at++) {
        if (loop->results[at].is_released || results.items[at]->size == 0)
            node_release(results.items[at]);
        else
            results.items[wanted++] = results.items[at];
    }
    results.count = wanted;
    if (status == WF_OK) {
        program_snapshot whole;
        program *compiled = NULL;
        status = program_snapshot_begin(&whole, &results);
        if (status == WF_OK)
            status = find_program(&whole.request, &compiled);
        if (status == WF_OK)
            status = run_program(compiled, &whole.inputs, &results, loop);
        program_release(compiled);
        program_snapshot_end(&whole);
    }
    node_list_clear(&results);
    return status;
}

static wf_status run_block(const node *head)
{
    block *applied = head->block;
    node_list operands;
    STACK_INIT(operands);
    wf_status status = block_list_operands(head, &operands);
    if (status == WF_OK)
        status = evaluate_arrays(head->context, &operands, applied->kind == BLOCK_EXTERNAL);
    if (status == WF_OK)
        status = (applied->kind == BLOCK_EXTERNAL ? run_external : run_loop)(head->context, applied,
                                                                             &operands);
    applied->has_run = status == WF_OK;
    node_list_clear(&operands);
    return status;
}

/* If another thread has given the node its data meanwhile, the block no longer has it. */
static wf_status evaluate_result(trace *whole, size_t position, const node *head)
{
    trace_item *item = &whole->items.items[position];
    block *applied = head->block;
    pthread_mutex_lock(&applied->lock);
    const wf_status status = applied->has_run ? WF_OK : run_block(head);
    buffer **data = &applied->results[node_attributes(item->array)[0]].data;
    if (status == WF_OK && *data) {
        item->data = *data;
        *data = NULL;
        trace_commit(whole, position);
    }
    pthread_mutex_unlock(&applied->lock);
    return status;
}

wf_status blocks_evaluate(size_t count, const trace_root *roots)
{
    trace whole;
    node_list heads;
    STACK_INIT(heads);
    wf_status status = trace_capture(&whole, TRACE_TO_LOOK, count, roots);
    for (size_t at = 0; status == WF_OK && at < whole.items.count; at++) {
        const record each = trace_record(&whole, at, NULL);
        if (each.kind == NODE_RESULT &&
            !node_list_add(&heads, whole.items.items[each.operands[0]].array))
            status = error_out_of_memory();
    }
    /* What is not pinned is freed as soon as the blocks above it have run. */
    for (size_t at = 0; status == WF_OK && at < whole.items.count; at++)
        if (trace_record(&whole, at, NULL).kind != NODE_RESULT)
            trace_retire(&whole, at);
    for (size_t at = 0, next = 0; status == WF_OK && next < heads.count; at++) {
        if (!whole.items.items[at].array)
            continue;
        status = evaluate_result(&whole, at, heads.items[next]);
        node_release(heads.items[next]);
        heads.items[next++] = NULL;
        trace_retire(&whole, at);
    }
    node_list_clear(&heads);
    trace_release(&whole);
    return status;
}
