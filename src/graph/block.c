#include "src/graph/block.h"

#include <inttypes.h>

block *block_create(const block *fields)
{
    block *made = calloc(1, sizeof *made + (size_t)fields->result_count * sizeof *made->results);
    if (!made)
        return NULL;
    *made = (block){.kind = fields->kind,
                    .operand_count = fields->operand_count,
                    .result_count = fields->result_count,
                    .counts = fields->counts,
                    .body = fields->body ? routine_retain(fields->body) : NULL,
                    .run = fields->run,
                    .user = fields->user,
                    .lock = PTHREAD_MUTEX_INITIALIZER};
    return made;
}

block *block_copy(const block *original)
{
    block *made = block_create(original);
    for (int32_t at = 0; made && at < made->result_count; at++)
        made->results[at].type = original->results[at].type;
    return made;
}

void block_free(block *ended)
{
    if (!ended)
        return;
    for (int32_t at = 0; at < ended->result_count; at++)
        buffer_release(ended->results[at].data);
    routine_release(ended->body);
    free(ended);
}

const char *block_name(block_kind kind)
{
    return kind == BLOCK_FOR ? "for" : kind == BLOCK_WHILE ? "while" : "external";
}

void block_identify(const block *of, int64_t words[BLOCK_IDENTITY_WORDS])
{
    const int64_t identity[BLOCK_IDENTITY_WORDS] = {of->kind,          of->operand_count,
                                                    of->result_count,  of->counts,
                                                    (intptr_t)of->run, (intptr_t)of->user};
    memcpy(words, identity, sizeof identity);
}

/* A bundle is a float so that gradients pass through it. */
static wf_status bundle_operands(wf_context *context, int32_t count, node *const *operands,
                                 node **head)
{
    *head = NULL;
    for (int32_t first = count > 0 ? (count - 1) / 2 * 2 : 0; first >= 0; first -= 2) {
        node *rest = *head;
        const node_fields fields = {.kind = NODE_BUNDLE,
                                    .dtype = WF_F32,
                                    .operands = {first < count ? operands[first] : NULL,
                                                 first + 1 < count ? operands[first + 1] : NULL,
                                                 rest}};
        const wf_status status = node_create(context, &fields, head);
        node_release(rest);
        TRY(status);
    }
    return WF_OK;
}

wf_status block_apply(wf_context *context, block *applied, node *const *operands,
                      node_list *results)
{
    node *head;
    wf_status status = applied && STACK_RESERVE(*results, (size_t)applied->result_count)
                           ? bundle_operands(context, applied->operand_count, operands, &head)
                           : error_out_of_memory();
    if (status != WF_OK) {
        block_free(applied);
        return status;
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there is always one bundle. */
    head->block = applied;
    for (int64_t at = 0; status == WF_OK && at < applied->result_count - applied->counts; at++) {
        const array_type *type = &applied->results[at].type;
        const node_fields fields = {.kind = NODE_RESULT,
                                    .dtype = type->dtype,
                                    .rank = (int)type->shape.rank,
                                    .extents = type->shape.extents,
                                    .operands = {head},
                                    .attribute_count = 1,
                                    .attributes = &at};
        status = node_create(context, &fields, &results->items[results->count]);
        results->count += status == WF_OK;
    }
    node_release(head);
    return status;
}

/* A bundle is never evaluated, so its operands never change. */
wf_status block_list_operands(const node *head, node_list *operands)
{
    for (; head; head = head->operands[2])
        for (int which = 0; which < 2 && head->operands[which]; which++)
            if (!node_list_add(operands, head->operands[which]))
                return error_out_of_memory();
    return WF_OK;
}

wf_status loop_replay(replay *begun, const block *loop, node *const *operands, node *const *carried)
{
    TRY(replay_begin(begun, loop->body, operands[0]->context));
    for (int32_t at = 0; carried && at < loop->result_count; at++)
        begun->nodes[at] = node_retain(carried[at]);
    for (int32_t at = 1; at < loop->operand_count; at++)
        begun->nodes[loop->result_count + at - 1] = node_retain(operands[at]);
    return WF_OK;
}

bool *loop_find_varying(const block *loop)
{
    bool *varies = calloc(loop->body->items.count, sizeof *varies);
    for (int32_t at = 0; varies && (size_t)at < loop->body->items.count; at++) {
        const record *each = &loop->body->items.items[at].node;
        varies[at] = at < loop->result_count;
        for (int which = 0; which < each->operand_count; which++)
            varies[at] |= varies[each->operands[which]];
    }
    return varies;
}

wf_status loop_report_limit(int64_t trips)
{
    return error_set(WF_ERROR_LIMIT,
                     "while: the loop has not ended after %" PRId64
                     " trips, which is the limit that WF_OPT_MAX_TRIPS sets",
                     trips);
}

wf_status loop_report_unknown_trips(void)
{
    return error_set(WF_ERROR_ARGUMENT,
                     "for: the number of trips must be known before any kernel runs");
}
