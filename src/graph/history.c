#include "src/graph/history.h"

#include "src/graph/array.h"
#include "src/graph/handle.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"
#include "support/stack.h"

#include <string.h>
#include <weft/gradient.h>

static wf_array with_role(const char *caller, wf_array array, node_role role)
{
    node *source, *made = NULL;
    wf_status status = operand_node_to_build(caller, array, &source);
    if (status != WF_OK)
        return array_error(status);
    const node_fields same = {.kind = NODE_RESHAPE,
                              .dtype = source->dtype,
                              .rank = source->rank,
                              .extents = source->extents,
                              .operands = {source}};
    if (role == ROLE_VARIABLE && !dtype_is_inexact(source->dtype))
        status = error_set(WF_ERROR_TYPE, "%s: needs floats, not %s", caller,
                           wf_dtype_name(source->dtype));
    else
        status = node_create(source->context, &same, &made);
    if (status == WF_OK)
        made->role = (uint8_t)role;
    node_release(source);
    return scope_adopt_node(status, made);
}

wf_array wf_variable(wf_array array)
{
    return with_role("variable", array, ROLE_VARIABLE);
}

wf_array wf_stop_gradient(wf_array array)
{
    return tag_kind_of(array) == TAG_NUMBER ? array
                                            : with_role("stop_gradient", array, ROLE_CONSTANT);
}

void history_remember(node *evaluated)
{
    node **first = &evaluated->context->with_history;
    evaluated->next_with_history = *first;
    evaluated->history_link = first;
    if (*first)
        (*first)->history_link = &evaluated->next_with_history;
    *first = evaluated;
    evaluated->had_history = true;
}

static void unlink_node(node *array)
{
    *array->history_link = array->next_with_history;
    if (array->next_with_history)
        array->next_with_history->history_link = array->history_link;
    array->history_link = NULL;
}

void history_forget(node *dead)
{
    stripes_lock(&dead->context->graph, EVERY_STRIPE);
    if (dead->history_link)
        unlink_node(dead);
    stripes_unlock(&dead->context->graph, EVERY_STRIPE);
}

typedef STACK(node *, 64) node_stack;

/* Leaves in `edges` of `root`, and of all beneath it, whether an operand leads to a live variable.
 */
static bool mark_needed(node *root, uint64_t walk, node_stack *pending)
{
    pending->items[0] = root;
    for (pending->count = root->walk != walk; pending->count > 0;) {
        node *top = pending->items[pending->count - 1], *unvisited = NULL;
        top->edges = false;
        for (int which = 0; which < NODE_MAX_OPERANDS && top->operands[which]; which++) {
            node *beneath = top->operands[which];
            if (beneath->walk != walk)
                unvisited = beneath;
            else if (history_passes_through(top))
                top->edges |= beneath->edges || history_is_live_variable(beneath);
        }
        if (unvisited && !STACK_PUSH(*pending, unvisited))
            return false;
        if (!unvisited)
            pending->items[--pending->count]->walk = walk;
    }
    return true;
}

/* If memory runs out, some history only stays until the next time. */
static void drop_unneeded(wf_context *context)
{
    node_stack pending, dropped;
    STACK_INIT(pending);
    STACK_INIT(dropped);
    stripes_lock(&context->graph, EVERY_STRIPE);
    const uint64_t walk = stripes_number_walk(&context->graph, EVERY_STRIPE);
    for (node *each = context->with_history, *next; each; each = next) {
        next = each->next_with_history;
        if (!mark_needed(each, walk, &pending) || !STACK_RESERVE(dropped, NODE_MAX_OPERANDS))
            break;
        if (each->edges)
            continue;
        for (int which = 0; which < NODE_MAX_OPERANDS; which++)
            dropped.items[dropped.count++] = each->operands[which];
        memset(each->operands, 0, sizeof each->operands);
        unlink_node(each);
    }
    stripes_unlock(&context->graph, EVERY_STRIPE);
    while (dropped.count > 0)
        node_release(dropped.items[--dropped.count]);
    STACK_FREE(pending);
    STACK_FREE(dropped);
}

void history_handle_began(node *variable)
{
    atomic_fetch_add(&variable->variable_handles, 1);
    atomic_fetch_add(&variable->context->variable_handles, 1);
}

void history_handle_ended(node *variable)
{
    atomic_fetch_sub(&variable->context->variable_handles, 1);
    if (atomic_fetch_sub(&variable->variable_handles, 1) == 1)
        drop_unneeded(variable->context);
}

wf_status history_check_unbroken(const char *caller, wf_array handle)
{
    if (handle_is_live(handle))
        return WF_OK;
    return error_set(WF_ERROR_HANDLE, "%s: another thread has released the variable", caller);
}
