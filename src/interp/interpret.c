#include "src/interp/interpret.h"

#include "src/graph/call_node.h"
#include "src/graph/shape.h"
#include "src/interp/compute.h"
#include "support/float_mode.h"

static dense dense_of(const trace_item *item)
{
    const node *array = item->array;
    return (dense){array->dtype, array->rank, array->extents, array->size, item->data->memory};
}

/* Runs the whole call for each result, and throws the other results away. */
static wf_status compute_call(const trace *captured, size_t position, const dense *operands)
{
    const trace_item *item = &captured->items.items[position];
    const call_site site = call_site_in_trace(captured, position);
    const int64_t wanted = call_attributes_of(item->array).result;
    device *owner = captured->context->device;
    buffer *results[CALL_MAX_RESULTS] = {NULL}, *workspace = NULL;
    results[wanted] = buffer_retain(item->data);
    wf_status status =
        site.workspace_bytes > 0 ? buffer_create(owner, site.workspace_bytes, &workspace) : WF_OK;
    for (int which = 0; status == WF_OK && which < site.descriptor->result_count; which++) {
        if (which != wanted)
            status = buffer_create(owner, array_type_bytes(&site.results[which]), &results[which]);
    }
    if (status == WF_OK) {
        call_memory memory = {.workspace = workspace ? workspace->memory : NULL};
        for (int which = 0; which < CALL_MAX_OPERANDS; which++)
            memory.operands[which] = operands[which].elements;
        for (int which = 0; which < CALL_MAX_RESULTS; which++)
            memory.results[which] = results[which] ? results[which]->memory : NULL;
        if (site.descriptor->reference)
            site.descriptor->reference(&site, &memory);
        else
            status = site.descriptor->run(&site, owner, &memory);
    }
    for (int which = 0; which < CALL_MAX_RESULTS; which++)
        buffer_release(results[which]);
    buffer_release(workspace);
    return status;
}

static wf_status compute_item(trace *captured, size_t position, const record *described)
{
    trace_item *items = captured->items.items, *item = &items[position];
    device *owner = captured->context->device;
    TRY(buffer_create(owner, node_bytes(item->array), &item->data));
    dense operands[NODE_MAX_OPERANDS] = {{0}};
    for (int which = 0; which < described->operand_count; which++)
        operands[which] = dense_of(&items[described->operands[which]]);
    const dense result = dense_of(item);

    const float_mode mode = float_mode_enter();
    wf_status status = WF_OK;
    if (described->kind == NODE_CALL)
        status = compute_call(captured, position, operands);
    else if (described->kind == NODE_MAP && (captured->words.items[0] & TRACE_PORTABLE_MATH))
        status = compute_portable_map(described->operation, operands, &result);
    else
        compute_node(described->kind, described->operation, node_attributes(item->array), operands,
                     &result);
    float_mode_leave(mode);
    TRY(status);
    device_count_launch(owner);
    return WF_OK;
}

wf_status interpret(trace *captured)
{
    const size_t count = captured->items.count;
    size_t *last_use = calloc(count, sizeof *last_use + sizeof(bool));
    if (!last_use)
        return error_out_of_memory();
    bool *survives = (bool *)(last_use + count);
    trace_find_survivors(captured, survives);
    for (size_t at = 0; at < count; at++) {
        const record each = trace_record(captured, at, NULL);
        /* A root stays, for the segments that follow. */
        last_use[at] = each.flags & RECORD_ROOT ? count : at;
        for (int which = 0; which < each.operand_count; which++)
            if (last_use[each.operands[which]] < at)
                last_use[each.operands[which]] = at;
    }
    wf_status status = WF_OK;
    for (size_t at = 0; status == WF_OK && at < count; at++) {
        const record each = trace_record(captured, at, NULL);
        if (each.kind != NODE_BUFFER)
            status = compute_item(captured, at, &each);
        /* A node that nothing else can reach takes its data too, so that its operands are freed. */
        if (status == WF_OK && each.kind != NODE_BUFFER &&
            (!survives[at] || (each.flags & (RECORD_ROOT | RECORD_KEPT))) &&
            (each.operand_count > 0 || (each.flags & RECORD_ROOT)))
            trace_commit(captured, at);
        for (int which = 0; which < each.operand_count; which++)
            if (last_use[each.operands[which]] == at)
                trace_retire(captured, (size_t)each.operands[which]);
    }
    free(last_use);
    return status;
}
