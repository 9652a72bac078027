/* A program's inputs and outputs, and the places of its values. */
#include "jit/backend.h"
#include "src/graph/shape.h"
#include "src/runtime/builder.h"

static void destroy(cache_item *item)
{
    program *ended = (program *)item;
    for (program_step *each = ended->steps.items; each < ended->steps.items + ended->steps.count;
         each++) {
        if (each->action.kind == STEP_KERNEL)
            compiled_kernel_release(atomic_load(&each->action.kernel.compiled));
        block_free(each->external);
        free(each->slots);
    }
    while (ended->plans.count > 0)
        plan_release(ended->plans.items[--ended->plans.count]);
    STACK_FREE(ended->steps);
    STACK_FREE(ended->values);
    STACK_FREE(ended->places);
    STACK_FREE(ended->inputs);
    STACK_FREE(ended->outputs);
    STACK_FREE(ended->plans);
    free(ended->numbers);
    free((void *)item->key);
    free(ended);
}

int32_t program_count_launches(const program_step *steps, int32_t count)
{
    for (int32_t at = 0; at < count; at++)
        if (steps[at].kind != PROGRAM_DEVICE || steps[at].action.kind == STEP_CALL)
            return 0;
    return count;
}

/* How many inputs have the memory of an output, and the slot of the last. */
static int find_overwritten(const builder *state, int32_t output, int32_t *slot)
{
    int count = 0;
    for (size_t at = 0; output != NO_OUTPUT && at < state->request->input_count; at++) {
        if (state->request->inputs[at].overwritten_by == output) {
            *slot = state->made->inputs.items[at];
            count++;
        }
    }
    return count;
}

static wf_status add_input(builder *state, const program_input *input, replay *graph)
{
    const record *described = &graph->source->items.items[input->item].node;
    const int64_t *extents = routine_extents(graph->source, input->item);
    const size_t bytes =
        (size_t)extents_product(extents, 0, described->rank) * wf_dtype_size(described->dtype);
    int32_t slot;
    TRY(builder_add_value(state, input->is_number ? 0 : bytes, &slot));
    builder_value(state, slot)->is_input = true;
    builder_value(state, slot)->alignment = input->is_unaligned ? 0 : KERNEL_ALIGNMENT;
    if (!STACK_PUSH(state->made->inputs, slot))
        return error_out_of_memory();
    node **made = &graph->nodes[input->item];
    if (input->is_number)
        return node_create_filled(graph->context, described->dtype, 0, NULL, (uint64_t)slot, false,
                                  made);
    if (input->is_unaligned && target_is_gpu(state->request->device))
        TRY(builder_copy(state, &slot));
    TRY(node_create_placeholder(graph->context, described->dtype, described->rank, extents, made));
    (*made)->slot = slot;
    return WF_OK;
}

/* `held` keeps the inputs that must not be overwritten. */
static wf_status build_graph(builder *state, node_list *held, node_list *outputs)
{
    const program_request *request = state->request;
    replay graph;
    wf_status status = replay_begin(&graph, request->source, request->context);
    for (size_t at = 0; status == WF_OK && at < request->input_count; at++)
        status = add_input(state, &request->inputs[at], &graph);
    for (size_t at = 0; status == WF_OK && at < request->input_count; at++) {
        const program_input *each = &request->inputs[at];
        int32_t slot;
        if (find_overwritten(state, each->overwritten_by, &slot) != 1 &&
            !node_list_add(held, graph.nodes[each->item]))
            status = error_out_of_memory();
    }
    if (status == WF_OK)
        status =
            replay_build(&graph, request->output_count, request->source->outputs.items, outputs);
    replay_end(&graph);
    return status;
}

static bool can_go_to_caller(const builder *state, int32_t output, const program_value *value)
{
    int32_t overwritten = NO_SLOT;
    const int sharing = find_overwritten(state, output, &overwritten);
    return !value->is_swapped &&
           value->needs <= (state->request->is_output_unaligned[output] ? 0 : KERNEL_ALIGNMENT) &&
           (sharing == 0 ||
            (sharing == 1 && builder_value(state, overwritten)->last < value->first));
}

/* An output is first made a value of its own. Only then is anything copied over an input. */
static wf_status add_outputs(builder *state, const node_list *outputs)
{
    program *made = state->made;
    for (int32_t at = 0; (size_t)at < outputs->count; at++) {
        int32_t slot = outputs->items[at]->slot, overwritten = NO_SLOT;
        bool is_taken = builder_value(state, slot)->is_input &&
                        !(find_overwritten(state, at, &overwritten) == 1 && overwritten == slot);
        for (int32_t earlier = 0; earlier < at; earlier++)
            is_taken |= made->outputs.items[earlier] == slot;
        if (is_taken || slot == EMPTY_SLOT)
            TRY(builder_copy(state, &slot));
        if (!STACK_PUSH(made->outputs, slot))
            return error_out_of_memory();
    }
    for (int32_t at = 0; (size_t)at < outputs->count; at++) {
        int32_t *slot = &made->outputs.items[at];
        program_value *own = builder_value(state, *slot);
        if (state->request->is_output_unaligned && !own->is_input &&
            !can_go_to_caller(state, at, own))
            TRY(builder_copy(state, slot));
        builder_value(state, *slot)->last = INT32_MAX;
        builder_value(state, *slot)->is_input = state->request->is_output_unaligned != NULL;
    }
    return WF_OK;
}

/* Values of one size share a place if their lives do not meet. Memory moves between the slots that
 * swap, so those keep theirs to the end. */
static wf_status find_places(program *made)
{
    int32_t *free_after = calloc(made->values.count, sizeof *free_after);
    made->numbers = calloc(made->values.count, sizeof *made->numbers);
    bool is_found = free_after && made->numbers;
    for (program_value *each = made->values.items;
         is_found && each < made->values.items + made->values.count; each++) {
        made->numbers[each - made->values.items] = each->number;
        if (each->is_input || each->bytes == 0)
            continue;
        size_t place = 0;
        while (place < made->places.count &&
               (made->places.items[place] != each->bytes || free_after[place] >= each->first))
            place++;
        is_found = place < made->places.count || STACK_PUSH(made->places, each->bytes);
        each->place = (int32_t)place;
        free_after[place] = each->is_swapped ? INT32_MAX : each->last;
    }
    free(free_after);
    return is_found ? WF_OK : error_out_of_memory();
}

static wf_status build(builder *state)
{
    node_list held, outputs;
    STACK_INIT(held);
    STACK_INIT(outputs);
    int32_t empty;
    wf_status status = builder_add_value(state, 0, &empty);
    if (status == WF_OK)
        status = build_graph(state, &held, &outputs);
    bool to_caller = state->request->is_output_unaligned;
    for (size_t at = 0; at < state->request->input_count; at++)
        to_caller &= state->request->inputs[at].overwritten_by == NO_OUTPUT;
    if (status == WF_OK)
        status = builder_store(state, &outputs, to_caller);
    if (status == WF_OK)
        status = add_outputs(state, &outputs);
    node_list_clear(&held);
    node_list_clear(&outputs);
    return status == WF_OK ? find_places(state->made) : status;
}

wf_status program_create(const program_request *request, program **created)
{
    static _Atomic uint64_t latest_serial;
    program *made = calloc(1, sizeof *made);
    if (!made)
        return error_out_of_memory();
    cache_item_init(&made->item, NULL, 0, 1, destroy);
    made->owner = request->context->device;
    made->serial = atomic_fetch_add(&latest_serial, 1);
    STACK_INIT(made->steps);
    STACK_INIT(made->values);
    STACK_INIT(made->places);
    STACK_INIT(made->inputs);
    STACK_INIT(made->outputs);
    STACK_INIT(made->plans);
    const wf_status status = build(&(builder){request, made, -1});
    made->launches = program_count_launches(made->steps.items, (int32_t)made->steps.count);
    if (status == WF_OK)
        *created = made;
    else
        program_release(made);
    return status;
}

wf_status program_snapshot_begin(program_snapshot *begun, const node_list *results)
{
    STACK_INIT(begun->inputs);
    STACK_INIT(begun->described);
    begun->whole = NULL;
    TRY(routine_capture(ROUTINE_TAKES_ALL, 0, NULL, results->count, results->items, &begun->inputs,
                        &begun->whole));
    for (size_t at = 0; at < begun->inputs.count; at++) {
        node *each = begun->inputs.items[at];
        buffer *data = node_is_scalar(each) ? NULL : node_data(each);
        const program_input added = {.item = (int32_t)at,
                                     .overwritten_by = NO_OUTPUT,
                                     .is_number = node_is_scalar(each),
                                     .is_unaligned = data && !data->aligned};
        buffer_release(data);
        if (!STACK_PUSH(begun->described, added))
            return error_out_of_memory();
    }
    wf_context *context = results->items[0]->context;
    begun->request = (program_request){.context = context,
                                       .device = device_target(context->device),
                                       .source = begun->whole,
                                       .input_count = begun->described.count,
                                       .output_count = results->count,
                                       .inputs = begun->described.items};
    return WF_OK;
}

void program_snapshot_end(program_snapshot *ended)
{
    routine_release(ended->whole);
    STACK_FREE(ended->described);
    node_list_clear(&ended->inputs);
}
