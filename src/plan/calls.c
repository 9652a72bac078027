/* Gathers the results of each call, so that it runs once for all of them. */
#include "src/graph/call_node.h"
#include "src/graph/shape.h"
#include "src/plan/planner.h"

#include <string.h>

static bool is_same_call(const entry *first, const entry *other)
{
    return other->node.kind == NODE_CALL &&
           memcmp(first->operands, other->operands, sizeof first->operands) == 0 &&
           memcmp(first->attributes, other->attributes, offsetof(call_attributes, result)) == 0;
}

/* An entry for memory that the call writes, but that has no node in the trace. */
static int32_t add_output(planner *state, planned_call *call, const array_type *type)
{
    int64_t *extents = ARENA_NEW(state->scratch, int64_t, WF_MAX_RANK);
    memcpy(extents, type->shape.extents, sizeof type->shape.extents);
    const entry added = {.node = {.kind = NODE_CALL,
                                  .dtype = (uint8_t)type->dtype,
                                  .rank = (uint8_t)type->shape.rank},
                         .extents = extents,
                         .size = extents_product(extents, 0, type->shape.rank),
                         .canonical = state->entries.count,
                         .next_equal = NO_ENTRY,
                         .forced = CUT_CALL_RESULT,
                         .call = call};
    LIST_PUSH(state->scratch, state->order, added.canonical);
    return LIST_PUSH(state->scratch, state->entries, added);
}

/* `first` is the place in the order of the call's earliest result. */
static void gather_call(planner *state, const trace *captured, int32_t first)
{
    planned_call *call = ARENA_NEW(state->scratch, planned_call, 1);
    call->first = state->order.items[first];
    call->site = call_site_in_trace(captured, (size_t)call->first);
    const int results = call->output_count = call->site.descriptor->result_count;
    for (int result = 0; result < results; result++)
        call->outputs[result] = NO_ENTRY;
    for (int32_t at = first, found = 0; at < state->order.count && found < results; at++) {
        entry *each = &state->entries.items[state->order.items[at]];
        if (each->call || !is_same_call(&state->entries.items[call->first], each))
            continue;
        each->call = call;
        call->outputs[call_attributes_read(each->attributes).result] = state->order.items[at];
        found++;
    }
    for (int result = 0; result < results; result++)
        if (call->outputs[result] == NO_ENTRY)
            call->outputs[result] = add_output(state, call, &call->site.results[result]);
    if (call->site.workspace_bytes > 0)
        call->outputs[call->output_count++] = add_output(
            state, call, &(array_type){WF_U8, WF_SHAPE((int64_t)call->site.workspace_bytes)});
}

void calls_gather(planner *state, const trace *captured)
{
    for (int32_t at = 0; at < state->order.count; at++) {
        const entry *each = &state->entries.items[state->order.items[at]];
        if (each->node.kind == NODE_CALL && !each->call)
            gather_call(state, captured, at);
    }
}
