#include "src/runtime/builder.h"

#include "jit/backend.h"
#include "src/runtime/segments.h"

wf_status builder_add_value(builder *state, size_t bytes, int32_t *slot)
{
    *slot = (int32_t)state->made->values.count;
    const int32_t now = (int32_t)state->made->steps.count;
    const program_value added = {.place = NO_PLACE,
                                 .bytes = bytes,
                                 .first = now,
                                 .last = now,
                                 .alignment = BUFFER_ALIGNMENT};
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a stack always has its items. */
    return STACK_PUSH(state->made->values, added) ? WF_OK : error_out_of_memory();
}

void builder_touch(const builder *state, int32_t slot)
{
    program_value *used = builder_value(state, slot);
    const int32_t latest = (int32_t)state->made->steps.count - 1;
    used->last = used->last > latest ? used->last : latest;
}

wf_status builder_add_step(builder *state, program_step added)
{
    if ((added.slot_count > 0 && !added.slots) || !STACK_PUSH(state->made->steps, added)) {
        free(added.slots);
        block_free(added.external);
        return error_out_of_memory();
    }
    for (int32_t at = 0; at < added.slot_count; at++)
        builder_touch(state, added.slots[at]);
    return WF_OK;
}

wf_status builder_copy_to(builder *state, int32_t to, int32_t from)
{
    const copy_step copy = {to, from, builder_value(state, from)->bytes};
    if (to == from || copy.bytes == 0)
        return WF_OK;
    TRY(builder_add_step(state, (program_step){.action = {.kind = STEP_COPY, .copy = copy}}));
    builder_touch(state, to);
    builder_touch(state, from);
    return WF_OK;
}

wf_status builder_copy(builder *state, int32_t *slot)
{
    const int32_t from = *slot;
    TRY(builder_add_value(state, builder_value(state, from)->bytes, slot));
    return builder_copy_to(state, *slot, from);
}

void builder_explain(const builder *state, const char *line)
{
    if (state->request->explained)
        text_print(&state->request->explained->kernels, "\n%s\n", line);
}

/* The alignment that a step assumes of an output. */
static int alignment_needed(const builder *state, const device_step *action, int32_t entry)
{
    if (target_is_gpu(state->request->device))
        return KERNEL_ALIGNMENT;
    int needed = 0;
    for (int32_t at = 0;
         action->kind == STEP_KERNEL && at < action->kernel.description->value_count; at++) {
        const kernel_value *each = &action->kernel.description->values[at];
        if (each->kind == VALUE_STORE && (each->access.hints & ACCESS_STREAMED) &&
            action->kernel.arguments[each->detail] == entry && needed != CACHE_LINE)
            needed = each->access.hints & ACCESS_ON_LINE ? CACHE_LINE : NARROWEST_STREAMED_BYTES;
    }
    return needed;
}

/* `slots` has one for each of the plan's, or NO_SLOT. */
static wf_status place_outputs(builder *state, const plan_step *next, const plan_step *end,
                               int32_t *slots)
{
    /* An update's copy and kernel list the same output, and the kernel may assume more of it. */
    const device_step *writer = &next[next + 1 < end && next[1].outputs == next->outputs].action;
    for (const plan_output *each = next->outputs; each < next->outputs + next->output_count;
         each++) {
        const int needed = alignment_needed(state, writer, each->entry);
        const program_value *earlier =
            each->reuses == NO_ENTRY ? NULL : builder_value(state, slots[each->reuses]);
        if (slots[each->entry] == NO_SLOT && earlier && !earlier->is_shared &&
            earlier->alignment >= needed)
            slots[each->entry] = slots[each->reuses];
        else if (slots[each->entry] == NO_SLOT)
            TRY(builder_add_value(state, each->bytes, &slots[each->entry]));
        program_value *own = builder_value(state, slots[each->entry]);
        own->needs = own->needs > needed ? own->needs : needed;
    }
    return WF_OK;
}

static wf_status add_action(builder *state, const device_step *action, const int32_t *slots)
{
    if (action->kind == STEP_COPY)
        return builder_copy_to(state, slots[action->copy.to], slots[action->copy.from]);
    program_step added = {.action.kind = action->kind};
    if (action->kind == STEP_KERNEL) {
        const kernel_step *own = &action->kernel;
        added.slot_count = own->description->parameter_count;
        added.slots = calloc((size_t)added.slot_count, sizeof *added.slots);
        for (int32_t at = 0; added.slots && at < added.slot_count; at++)
            added.slots[at] = slots[own->arguments[at]];
        added.action.kernel = (kernel_step){.description = own->description,
                                            .arguments = added.slots,
                                            .tasks = own->tasks,
                                            .work = own->work,
                                            .bytes = own->bytes};
        return builder_add_step(state, added);
    }
    added.action.call = action->call;
    TRY(builder_add_step(state, added));
    call_step *call = &state->made->steps.items[state->made->steps.count - 1].action.call;
    for (int which = 0; which < call->site->descriptor->operand_count; which++)
        builder_touch(state, call->operands[which] = slots[call->operands[which]]);
    for (int which = 0; which < call->site->descriptor->result_count; which++)
        builder_touch(state, call->results[which] = slots[call->results[which]]);
    if (call->workspace != NO_SLOT)
        builder_touch(state, call->workspace = slots[call->workspace]);
    return WF_OK;
}

static wf_status bind_numbers(builder *state, const trace *planned, const plan *chosen,
                              int32_t *slots)
{
    for (int32_t at = 0; at < chosen->number_count; at++) {
        TRY(builder_add_value(state, 0, &slots[chosen->entry_count + at]));
        builder_value(state, slots[chosen->entry_count + at])->number = chosen->numbers[at];
    }
    for (const plan_scalar *each = chosen->scalars; each < chosen->scalars + chosen->scalar_count;
         each++) {
        const node *number = planned->items.items[each->entry].array;
        if (number->kind == NODE_SCALAR)
            slots[each->slot] = builder_slot_of(number);
        else
            builder_value(state, slots[each->slot])->number = (uint64_t)node_attributes(number)[0];
    }
    return WF_OK;
}

static wf_status add_steps(builder *state, const trace *planned, const plan *chosen, int32_t *own,
                           int32_t *by_origin)
{
    const trace_item *items = planned->items.items;
    for (int32_t at = 0; at < chosen->entry_count; at++)
        own[at] = (size_t)at < planned->items.count &&
                          trace_record(planned, (size_t)at, NULL).kind == NODE_BUFFER
                      ? by_origin[items[at].origin]
                      : NO_SLOT;
    TRY(bind_numbers(state, planned, chosen, own));
    for (const plan_step *next = chosen->steps; next < chosen->steps + chosen->step_count; next++) {
        TRY(place_outputs(state, next, chosen->steps + chosen->step_count, own));
        TRY(add_action(state, &next->action, own));
        for (int32_t at = 0; at < next->output_count; at++)
            if (next->outputs[at].direct)
                by_origin[items[next->outputs[at].entry].origin] = own[next->outputs[at].entry];
        for (int32_t at = 0, roots = 0; at < next->commit_count; at++) {
            const plan_commit commit = next->commits[at];
            roots = at > 0 && next->commits[at - 1].from == commit.from ? roots : 0;
            roots += (trace_record(planned, (size_t)commit.entry, NULL).flags & RECORD_ROOT) != 0;
            builder_value(state, own[commit.from])->is_shared |= roots > 1;
            by_origin[items[commit.entry].origin] = own[commit.from];
        }
    }
    return WF_OK;
}

wf_status builder_add_plan(builder *state, const trace *planned, plan *chosen, int32_t *slots)
{
    if (!STACK_PUSH(state->made->plans, chosen))
        return error_out_of_memory();
    atomic_fetch_add(&chosen->item.references, 1);
    if (state->request->explained)
        TRY(explain_segment(state->request->explained, planned, chosen));
    int32_t *own = calloc((size_t)chosen->entry_count + (size_t)chosen->number_count, sizeof *own);
    const wf_status status =
        own ? add_steps(state, planned, chosen, own, slots) : error_out_of_memory();
    free(own);
    return status;
}

void builder_settle(node *computed, int32_t slot)
{
    for (int which = 0; which < NODE_MAX_OPERANDS; which++) {
        node_release(computed->operands[which]);
        computed->operands[which] = NULL;
    }
    computed->kind = NODE_BUFFER;
    computed->operation = computed->attribute_count = computed->role = 0;
    computed->remark = NULL;
    computed->slot = slot;
    atomic_store(&computed->depth, 0);
}

/* The planning of one trace. */
typedef struct stage {
    builder *state;
    plan *latest;
    int32_t *slots;
} stage;

static wf_status plan_segment(const trace *segment, void *stage_pointer, double *peak_bytes)
{
    stage *current = stage_pointer;
    plan_release(current->latest);
    current->latest = NULL;
    TRY(plan_create(segment, current->state->request->device, &current->latest));
    *peak_bytes = current->latest->peak_bytes;
    return WF_OK;
}

static wf_status add_segment(trace *segment, void *stage_pointer)
{
    stage *current = stage_pointer;
    return builder_add_plan(current->state, segment, current->latest, current->slots);
}

static wf_status store_traced(builder *state, trace *whole, const node_list *roots)
{
    const size_t count = whole->items.count;
    if (state->outermost_loop >= 0)
        whole->words.items[0] |= TRACE_LOOPED;
    if (state->request->explained)
        TRY(explain_begin_trace(state->request->explained, whole));
    stage current = {state, NULL, calloc(count + roots->count, sizeof(int32_t))};
    if (!current.slots)
        return error_out_of_memory();
    int32_t *places = current.slots + count;
    for (size_t at = 0; at < count; at++)
        current.slots[at] = whole->items.items[at].array->slot;
    for (size_t at = 0; at < roots->count; at++)
        places[at] = roots->items[at]->position;
    const wf_status status =
        segments_run(whole, &(segment_runner){plan_segment, add_segment, &current});
    for (size_t at = 0; status == WF_OK && at < roots->count; at++)
        builder_settle(roots->items[at], current.slots[places[at]]);
    plan_release(current.latest);
    free(current.slots);
    return status;
}

static wf_status add_external(builder *state, const block *external, const node_list *operands,
                              int32_t *results)
{
    for (int32_t at = 0; at < external->result_count; at++) {
        TRY(builder_add_value(state, array_type_bytes(&external->results[at].type), &results[at]));
    }
    program_step added = {.kind = PROGRAM_EXTERNAL,
                          .slot_count = external->result_count + external->operand_count,
                          .external = block_copy(external)};
    added.slots = added.external ? calloc((size_t)added.slot_count, sizeof *added.slots) : NULL;
    for (int32_t at = 0; added.slots && at < added.slot_count; at++)
        added.slots[at] = at < external->result_count
                              ? results[at]
                              : operands->items[at - external->result_count]->slot;
    builder_explain(state, "the caller's own function runs here");
    return builder_add_step(state, added);
}

/* A loop takes its numbers as they are. */
static wf_status store_operands(builder *state, const block *applied, node_list *operands)
{
    if (applied->kind == BLOCK_EXTERNAL)
        return builder_store(state, operands, false);
    node_list arrays;
    STACK_INIT(arrays);
    bool is_listed = true;
    for (size_t at = 0; at < operands->count; at++)
        is_listed &=
            node_is_scalar(operands->items[at]) || node_list_add(&arrays, operands->items[at]);
    const wf_status status =
        is_listed ? builder_store(state, &arrays, false) : error_out_of_memory();
    node_list_clear(&arrays);
    return status;
}

/* The results let go of the block first, so that it has the last references to its operands. */
static wf_status add_block(builder *state, const node_list *results)
{
    const node *head = results->items[0]->operands[0];
    block *applied = block_copy(head->block);
    int32_t *slots =
        applied ? calloc((size_t)applied->result_count, sizeof *slots + sizeof(bool)) : NULL;
    bool *is_wanted = slots ? (bool *)(slots + applied->result_count) : NULL;
    node_list operands;
    STACK_INIT(operands);
    wf_status status = slots ? block_list_operands(head, &operands) : error_out_of_memory();
    for (size_t at = 0; status == WF_OK && at < results->count; at++) {
        const int32_t number = (int32_t)node_attributes(results->items[at])[0];
        is_wanted[number] = true;
        builder_settle(results->items[at], number);
    }
    explanation *explained = state->request->explained;
    const bool was_for_block = explained && explained->is_for_block;
    if (explained)
        explained->is_for_block = true;
    if (status == WF_OK)
        status = store_operands(state, applied, &operands);
    if (status == WF_OK)
        status = applied->kind == BLOCK_EXTERNAL
                     ? add_external(state, applied, &operands, slots)
                     : builder_add_loop(state, applied, &operands, is_wanted, slots);
    for (size_t at = 0; status == WF_OK && at < results->count; at++)
        results->items[at]->slot = slots[results->items[at]->slot];
    if (explained)
        explained->is_for_block = was_for_block;
    node_list_clear(&operands);
    free(slots);
    block_free(applied);
    return status;
}

/* Adds the first block beneath the roots, if there is one, and otherwise the roots themselves. */
static wf_status store_next(builder *state, const node_list *roots, bool to_caller, bool *is_done)
{
    trace_root *wanted = calloc(roots->count, sizeof *wanted);
    if (!wanted)
        return error_out_of_memory();
    size_t count = 0;
    for (size_t at = 0; at < roots->count; at++)
        if (roots->items[at]->kind != NODE_BUFFER)
            wanted[count++] =
                (trace_root){.array = roots->items[at], .destination = to_caller ? state : NULL};
    *is_done = true;
    if (count == 0) {
        free(wanted);
        return WF_OK;
    }
    node_list results, pending;
    STACK_INIT(results);
    STACK_INIT(pending);
    trace whole;
    wf_status status = trace_capture(&whole, TRACE_TO_LOOK, count, wanted);
    for (size_t at = 0; status == WF_OK && at < whole.items.count; at++) {
        node *each = whole.items.items[at].array;
        if (each->kind == NODE_RESULT &&
            (results.count == 0 || each->operands[0] == results.items[0]->operands[0]) &&
            !node_list_add(&results, each))
            status = error_out_of_memory();
    }
    for (size_t at = 0; status == WF_OK && results.count == 0 && at < count; at++)
        status = node_list_add(&pending, wanted[at].array) ? WF_OK : error_out_of_memory();
    *is_done = results.count == 0;
    if (status == WF_OK && *is_done)
        status = store_traced(state, &whole, &pending);
    trace_release(&whole);
    if (status == WF_OK && !*is_done)
        status = add_block(state, &results);
    node_list_clear(&results);
    node_list_clear(&pending);
    free(wanted);
    return status;
}

wf_status builder_store(builder *state, node_list *roots, bool to_caller)
{
    for (size_t at = 0; at < roots->count; at++) {
        node *number = roots->items[at];
        if (!node_is_scalar(number))
            continue;
        const node_fields same = {.kind = NODE_MAP,
                                  .operation = OP_POSITIVE,
                                  .dtype = number->dtype,
                                  .rank = number->rank,
                                  .extents = number->extents,
                                  .operands = {number}};
        TRY(node_create(number->context, &same, &roots->items[at]));
        node_release(number);
    }
    for (bool is_done = roots->count == 0; !is_done;)
        TRY(store_next(state, roots, to_caller, &is_done));
    return WF_OK;
}
