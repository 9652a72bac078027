#include "src/graph/routine.h"

#include "src/graph/block.h"
#include "src/graph/scope.h"
#include "src/graph/symbol.h"

enum { MOST_CHEAP_ITEMS = 96, OUTSIDE = -1 };

bool node_list_add(node_list *list, node *added)
{
    return STACK_RESERVE(*list, 1) && STACK_PUSH(*list, node_retain(added));
}

void node_list_clear(node_list *list)
{
    while (list->count > 0)
        node_release(list->items[--list->count]);
    STACK_FREE(*list);
    STACK_INIT(*list);
}

wf_status node_list_acquire(node_list *list, const char *caller, size_t count,
                            const wf_array *arrays)
{
    if (!STACK_RESERVE(*list, count))
        return error_out_of_memory();
    for (size_t at = 0; at < count; at++, list->count++)
        TRY(operand_node(caller, arrays[at], &list->items[list->count]));
    return WF_OK;
}

wf_status node_list_hand_over(const node_list *list, wf_array *arrays)
{
    for (size_t at = 0; at < list->count; at++) {
        arrays[at] = scope_adopt_node(WF_OK, node_retain(list->items[at]));
        if (tag_kind_of(arrays[at]) == TAG_ERROR)
            return failure_report(arrays[at]);
    }
    return WF_OK;
}

static wf_status trace_nodes(trace *captured, trace_purpose purpose, size_t count,
                             node *const *nodes)
{
    trace_root *roots = calloc(count, sizeof *roots);
    if (!roots) {
        trace_init(captured, nodes[0]->context, TRACE_TO_LOOK, 0);
        return error_out_of_memory();
    }
    for (size_t at = 0; at < count; at++)
        roots[at].array = nodes[at];
    const wf_status status = trace_capture(captured, purpose, count, roots);
    free(roots);
    return status;
}

wf_status node_list_trace(trace *captured, size_t count, node *const *nodes)
{
    return trace_nodes(captured, TRACE_TO_LOOK, count, nodes);
}

typedef struct traced_item {
    bool depends, is_needed, is_inside;
    int32_t place; /* in the routine */
} traced_item;

typedef struct capture {
    trace graph;
    traced_item *marks;
    routine *made;
} capture;

static bool is_cheap(const record *described, const node *array)
{
    return (described->kind == NODE_MAP || described->kind == NODE_UPDATE ||
            described->kind == NODE_GATHER || node_kind_is_view(described->kind)) &&
           array->role == ROLE_ORDINARY && !(array->symbol & SYMBOL_ON_HOST) &&
           !(described->flags & RECORD_KEPT);
}

static void choose_items(capture *job, routine_reach reach)
{
    const int32_t count = (int32_t)job->graph.items.count;
    for (int32_t at = 0; at < count; at++) {
        const record each = trace_record(&job->graph, (size_t)at, NULL);
        for (int which = 0; which < each.operand_count; which++)
            job->marks[at].depends |= job->marks[each.operands[which]].depends;
    }
    for (int32_t at = count - 1, cheap = 0; at >= 0; at--) {
        const record each = trace_record(&job->graph, (size_t)at, NULL);
        traced_item *mark = &job->marks[at];
        if (!mark->is_needed || each.kind == NODE_BUFFER || each.kind == NODE_SCALAR)
            continue;
        mark->is_inside = mark->depends || reach == ROUTINE_TAKES_ALL || each.operand_count == 0 ||
                          each.kind == NODE_BUNDLE ||
                          (is_cheap(&each, job->graph.items.items[at].array) &&
                           (node_kind_is_view(each.kind) || cheap++ < MOST_CHEAP_ITEMS));
        for (int which = 0; mark->is_inside && which < each.operand_count; which++)
            job->marks[each.operands[which]].is_needed = true;
    }
}

static bool add_words(routine *made, size_t count, const void *words)
{
    if (!STACK_RESERVE(made->words, count))
        return false;
    memcpy(made->words.items + made->words.count, words, count * sizeof(int64_t));
    made->words.count += count;
    return true;
}

static bool add_item(routine *made, const node *array, record described)
{
    described.flags = 0;
    routine_item added = {.node = described,
                          .first_word = made->words.count + RECORD_WORDS,
                          .role = array->role,
                          .symbol = array->symbol,
                          .remark = array->remark};
    if (!STACK_RESERVE(made->items, 1) || !add_words(made, RECORD_WORDS, &described) ||
        !add_words(made, (size_t)described.rank + described.attribute_count, array->extents))
        return false;
    if (described.kind != NODE_BUNDLE || !array->block)
        return STACK_PUSH(made->items, added);
    int64_t identity[BLOCK_IDENTITY_WORDS];
    block_identify(array->block, identity);
    const routine *body = array->block->body;
    return add_words(made, BLOCK_IDENTITY_WORDS, identity) &&
           (!body || add_words(made, body->words.count, body->words.items)) &&
           (added.block = block_copy(array->block)) && STACK_PUSH(made->items, added);
}

static bool add_input(routine *made, const node *array)
{
    made->input_count++;
    return add_item(made, array, (record){.dtype = (uint8_t)array->dtype, .rank = array->rank});
}

static bool add_items(capture *job, node_list *captured)
{
    bool going = true;
    for (int inside = 0; inside < 2; inside++) {
        for (size_t at = 0; going && at < job->graph.items.count; at++) {
            traced_item *mark = &job->marks[at];
            if (!mark->is_needed || mark->place != OUTSIDE || mark->is_inside != inside)
                continue;
            node *array = job->graph.items.items[at].array;
            record each = trace_record(&job->graph, at, NULL);
            for (int which = 0; which < each.operand_count; which++)
                each.operands[which] = job->marks[each.operands[which]].place;
            mark->place = (int32_t)job->made->items.count;
            going = inside ? add_item(job->made, array, each)
                           : add_input(job->made, array) && node_list_add(captured, array);
        }
    }
    return going;
}

/* NULL if the node is not in the trace. */
static traced_item *find_mark(const capture *job, const node *array)
{
    for (size_t at = job->graph.items.count; at-- > 0;)
        if (job->graph.items.items[at].array == array)
            return &job->marks[at];
    return NULL;
}

static bool fill(capture *job, routine_reach reach, size_t argument_count, node *const *arguments,
                 size_t output_count, node *const *outputs, node_list *captured)
{
    for (size_t at = 0; at < job->graph.items.count; at++)
        job->marks[at].place = OUTSIDE;
    for (size_t at = 0; at < argument_count; at++) {
        traced_item *mark = find_mark(job, arguments[at]);
        if (mark)
            *mark = (traced_item){.depends = true, .place = (int32_t)at};
        if (!add_input(job->made, arguments[at]))
            return false;
    }
    for (size_t at = 0; at < output_count; at++)
        find_mark(job, outputs[at])->is_needed = true;
    choose_items(job, reach);
    bool going = add_items(job, captured);
    for (size_t at = 0; going && at < output_count; at++) {
        const int32_t place = find_mark(job, outputs[at])->place;
        going = STACK_PUSH(job->made->outputs, place) && add_words(job->made, 1, &(int64_t){place});
    }
    return going;
}

wf_status routine_capture(routine_reach reach, size_t argument_count, node *const *arguments,
                          size_t output_count, node *const *outputs, node_list *captured,
                          routine **made)
{
    capture job = {.made = calloc(1, sizeof(routine))};
    if (!job.made)
        return error_out_of_memory();
    atomic_init(&job.made->references, 1);
    STACK_INIT(job.made->items);
    STACK_INIT(job.made->outputs);
    STACK_INIT(job.made->words);
    wf_status status =
        trace_nodes(&job.graph, reach == ROUTINE_TAKES_CHEAP ? TRACE_TO_BUILD_ON : TRACE_TO_LOOK,
                    output_count, outputs);
    if (status == WF_OK &&
        !((job.marks = calloc(job.graph.items.count, sizeof *job.marks)) &&
          fill(&job, reach, argument_count, arguments, output_count, outputs, captured)))
        status = error_out_of_memory();
    trace_release(&job.graph);
    free(job.marks);
    if (status == WF_OK)
        *made = job.made;
    else
        routine_release(job.made);
    return status;
}

/* Recurses as deep as loops nest. */
void routine_release(routine *shared)
{
    if (!shared || atomic_fetch_sub_explicit(&shared->references, 1, memory_order_acq_rel) != 1)
        return;
    for (size_t at = 0; at < shared->items.count; at++)
        block_free(shared->items.items[at].block);
    STACK_FREE(shared->items);
    STACK_FREE(shared->outputs);
    STACK_FREE(shared->words);
    free(shared);
}

void routine_mark_needed(const routine *of, node *const *known, bool *is_needed)
{
    for (size_t at = of->items.count; at-- > 0;) {
        const record *each = &of->items.items[at].node;
        is_needed[at] &= !known || !known[at];
        for (int which = 0; is_needed[at] && which < each->operand_count; which++)
            is_needed[each->operands[which]] = true;
    }
}

wf_status replay_begin(replay *begun, const routine *source, wf_context *context)
{
    *begun = (replay){source, context, calloc(source->items.count, sizeof(node *))};
    return begun->nodes ? WF_OK : error_out_of_memory();
}

void replay_end(replay *ended)
{
    for (size_t at = 0; ended->nodes && at < ended->source->items.count; at++)
        node_release(ended->nodes[at]);
    free((void *)ended->nodes);
    ended->nodes = NULL;
}

static wf_status build_item(replay *current, int32_t position)
{
    const routine_item *item = &current->source->items.items[position];
    const int64_t *extents = routine_extents(current->source, position);
    node_fields fields = {.kind = item->node.kind,
                          .operation = item->node.operation,
                          .dtype = item->node.dtype,
                          .rank = item->node.rank,
                          .extents = extents,
                          .attribute_count = item->node.attribute_count,
                          .attributes = extents + item->node.rank};
    for (int which = 0; which < item->node.operand_count; which++)
        fields.operands[which] = current->nodes[item->node.operands[which]];
    TRY(node_create(current->context, &fields, &current->nodes[position]));
    node *made = current->nodes[position];
    made->role = item->role;
    made->symbol = item->symbol & ~SYMBOL_ON_HOST;
    made->remark = item->remark;
    return !item->block || (made->block = block_copy(item->block)) ? WF_OK : error_out_of_memory();
}

wf_status replay_build(replay *current, size_t count, const int32_t *items, node_list *built)
{
    const int32_t total = (int32_t)current->source->items.count;
    bool *is_needed = calloc((size_t)total, sizeof *is_needed);
    if (!is_needed)
        return error_out_of_memory();
    for (size_t at = 0; at < count; at++)
        is_needed[items[at]] = true;
    routine_mark_needed(current->source, current->nodes, is_needed);
    wf_status status = WF_OK;
    for (int32_t at = 0; status == WF_OK && at < total; at++)
        if (is_needed[at])
            status = build_item(current, at);
    free(is_needed);
    for (size_t at = 0; status == WF_OK && at < count; at++)
        if (!node_list_add(built, current->nodes[items[at]]))
            status = error_out_of_memory();
    return status;
}
