#include "src/graph/hooks.h"

#include "src/graph/array.h"
#include "src/graph/scope.h"

#include <weft/lifetime.h>

/* A new reference, or NULL for anything but an array of a distributed context. */
static node *distributed_node(wf_array array)
{
    node *found = tag_kind_of(array) == TAG_HANDLE ? handle_node(array) : NULL;
    if (found && found->context->hooks)
        return found;
    node_release(found);
    return NULL;
}

wf_status hooks_check_axis(const char *caller, wf_array array, int axis)
{
    node *found = distributed_node(array);
    const wf_status status = found ? found->context->hooks->check_axis(caller, found, axis) : WF_OK;
    node_release(found);
    return status;
}

wf_status hooks_check_read(const char *caller, wf_array array)
{
    node *found = distributed_node(array);
    const wf_status status = found ? found->context->hooks->check_read(caller, found) : WF_OK;
    node_release(found);
    return status;
}

wf_array hooks_split_like(wf_array array, wf_array model)
{
    operand pair[2];
    wf_context *context;
    wf_status status =
        operands_acquire("split", 2, (const wf_array[]){array, model}, pair, &context);
    if (status != WF_OK)
        return array_error(status);
    if (pair[0].array && pair[1].array && context->hooks) {
        node *placed = NULL;
        status = context->hooks->split_like(pair[0].array, pair[1].array, &placed);
        wf_release(array);
        array = scope_adopt_node(status, placed);
    }
    operands_release(2, pair);
    return array;
}
