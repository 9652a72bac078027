#include "src/graph/array.h"
#include "src/graph/call_node.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"

#include <string.h>
#include <weft/weft.h>

enum { ATTRIBUTE_WORDS = CALL_MAX_OPTIONS + 3 };

_Static_assert(sizeof(call_attributes) == ATTRIBUTE_WORDS * sizeof(int64_t),
               "padding would make equal calls differ");
_Static_assert((int)CALL_MAX_OPERANDS <= (int)NODE_MAX_OPERANDS, "a node holds every operand");

call_attributes call_attributes_read(const int64_t *attributes)
{
    call_attributes found;
    memcpy(&found, attributes, sizeof found);
    return found;
}

static call_site begin_site(const call_attributes *of)
{
    call_site site = {.descriptor = of->descriptor, .workspace_bytes = (size_t)of->workspace_bytes};
    memcpy(site.options, of->options, sizeof site.options);
    return site;
}

static wf_status find_types(call_site *site, node *const *operands)
{
    for (int which = 0; which < CALL_MAX_OPERANDS && operands[which]; which++)
        site->operands[which] = (array_type){operands[which]->dtype, node_shape(operands[which])};
    return site->descriptor->find_results(site);
}

call_site call_site_of_node(const node *result)
{
    const call_attributes attributes = call_attributes_of(result);
    call_site site = begin_site(&attributes);
    (void)find_types(&site, result->operands);
    return site;
}

call_site call_site_in_trace(const trace *captured, size_t position)
{
    const int64_t *words;
    const record result = trace_record(captured, position, &words);
    const call_attributes attributes = call_attributes_read(words + result.rank);
    call_site site = begin_site(&attributes);
    site.fast_math = captured->words.items[0] & TRACE_FAST_MATH;
    for (int which = 0; which < result.operand_count; which++) {
        const record each = trace_record(captured, (size_t)result.operands[which], &words);
        site.operands[which] = (array_type){each.dtype, wf_shape_make(each.rank, words)};
    }
    (void)site.descriptor->find_results(&site);
    return site;
}

static wf_status create_results(call_attributes attributes, node_fields fields, wf_array *results)
{
    const call_descriptor *descriptor = attributes.descriptor;
    wf_context *context = fields.operands[0]->context;
    call_site site = begin_site(&attributes);
    TRY(find_types(&site, fields.operands));
    if (descriptor->find_workspace)
        TRY(descriptor->find_workspace(&site, context->device, &site.workspace_bytes));
    attributes.workspace_bytes = (int64_t)site.workspace_bytes;
    fields.attributes = &attributes;
    for (; attributes.result < descriptor->result_count; attributes.result++) {
        const array_type *type = &site.results[attributes.result];
        fields.dtype = type->dtype;
        fields.rank = (int)type->shape.rank;
        fields.extents = type->shape.extents;
        results[attributes.result] = scope_create_node(context, &fields);
        TRY(wf_check(results[attributes.result]));
    }
    return WF_OK;
}

static wf_status build(const call_attributes *attributes, const wf_array *arrays, wf_array *results)
{
    const char *name = attributes->descriptor->name;
    const size_t count = (size_t)attributes->descriptor->operand_count;
    operand operands[CALL_MAX_OPERANDS];
    wf_context *context;
    TRY(operands_acquire_to_build(name, count, arrays, operands, &context));
    node_fields fields = {.kind = NODE_CALL, .attribute_count = ATTRIBUTE_WORDS};
    bool are_arrays = count > 0;
    for (size_t which = 0; which < count; which++)
        are_arrays &= (fields.operands[which] = operands[which].array) != NULL;
    const wf_status status =
        are_arrays ? create_results(*attributes, fields, results)
                   : error_set(WF_ERROR_ARGUMENT, "%s: needs arrays, not numbers", name);
    operands_release(count, operands);
    return status;
}

wf_status call_apply(const call_descriptor *descriptor, const int64_t options[CALL_MAX_OPTIONS],
                     const wf_array *operands, wf_array *results)
{
    call_attributes attributes = {.descriptor = descriptor};
    if (options)
        memcpy(attributes.options, options, sizeof attributes.options);
    wf_array made[CALL_MAX_RESULTS] = {{0}};
    const wf_status status = build(&attributes, operands, made);
    const wf_array failure = status == WF_OK ? (wf_array){0} : array_error(status);
    for (int result = 0; result < descriptor->result_count; result++) {
        results[result] = status == WF_OK ? made[result] : failure;
        if (status != WF_OK)
            wf_release(made[result]);
    }
    return status;
}
