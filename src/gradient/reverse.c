/* The reverse pass. A trace lists the graph operands first, so one sweep forward finds what depends
 * on the variables, and one sweep back has each cotangent complete before it passes it on. */
#include "src/gradient/reverse.h"

#include "src/gradient/rule.h"
#include "src/gradient/rule_loop.h"
#include "src/graph/array.h"
#include "src/graph/growth.h"
#include "src/graph/history.h"
#include "src/graph/hooks.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/graph/trace.h"
#include "src/ops/loop.h"

#include <stdlib.h>
#include <weft/weft.h>

typedef struct adjoint {
    wf_array cotangent; /* held; "no array" stands for zero */
    bool is_wanted, depends;
} adjoint;

typedef struct sweep {
    const char *caller;
    size_t count;
    node **variables; /* each counts as a handle, so that its history stays */
    size_t output_count;
    node **outputs;
    trace graph;
    adjoint *adjoints;
} sweep;

static wf_status acquire_variable(sweep *pass, size_t at, wf_array given)
{
    operand found;
    TRY(operand_acquire(pass->caller, given, &found));
    if (!found.array || found.array->role != ROLE_VARIABLE) {
        const wf_dtype dtype = found.array ? (wf_dtype)found.array->dtype : WF_F64;
        node_release(found.array);
        if (!dtype_is_inexact(dtype))
            return error_set(WF_ERROR_ARGUMENT,
                             "%s: item %zu is not a variable; it is %s, and only floats can be",
                             pass->caller, at, wf_dtype_name(dtype));
        return error_set(WF_ERROR_ARGUMENT,
                         "%s: item %zu is not a variable; make one with wf_variable(x), or "
                         "x = variable(x) in a formula, and build the result from that",
                         pass->caller, at);
    }
    pass->variables[at] = found.array;
    history_handle_began(found.array);
    return history_check_unbroken(pass->caller, given);
}

static void release_variable(node *variable)
{
    if (variable)
        history_handle_ended(variable);
    node_release(variable);
}

static wf_status acquire(sweep *pass, const wf_array *outputs, const wf_array *variables)
{
    for (size_t at = 0; at < pass->output_count; at++)
        TRY(wf_check(outputs[at]));
    pass->variables = calloc(pass->count + pass->output_count, sizeof(node *));
    if (!pass->variables)
        return error_out_of_memory();
    for (size_t at = 0; at < pass->count; at++)
        TRY(acquire_variable(pass, at, variables[at]));
    pass->outputs = pass->variables + pass->count;
    for (size_t at = 0; at < pass->output_count; at++)
        TRY(operand_node(pass->caller, outputs[at], &pass->outputs[at]));
    if (!dtype_is_inexact(pass->outputs[0]->dtype))
        return error_set(WF_ERROR_TYPE, "%s: only floats have gradients, and the result is %s",
                         pass->caller, wf_dtype_name(pass->outputs[0]->dtype));
    for (size_t at = 0; at < pass->count; at++)
        if (pass->variables[at]->context != pass->outputs[0]->context)
            return error_set(WF_ERROR_HANDLE, "%s: variable %zu belongs to another context",
                             pass->caller, at);
    return WF_OK;
}

/* NULL for a variable that no output is built on. */
static adjoint *adjoint_of(const sweep *pass, const node *variable)
{
    for (size_t at = 0; at < pass->graph.items.count; at++)
        if (pass->graph.items.items[at].array == variable)
            return &pass->adjoints[at];
    return NULL;
}

static void mark_dependants(sweep *pass)
{
    for (size_t at = 0; at < pass->count; at++) {
        adjoint *wanted = adjoint_of(pass, pass->variables[at]);
        if (wanted)
            wanted->is_wanted = wanted->depends = true;
    }
    for (size_t at = 0; at < pass->graph.items.count; at++) {
        if (!history_passes_through(pass->graph.items.items[at].array))
            continue;
        const record each = trace_record(&pass->graph, at, NULL);
        for (int which = 0; which < each.operand_count; which++)
            pass->adjoints[at].depends |= pass->adjoints[each.operands[which]].depends;
    }
}

static wf_status accumulate(adjoint *into, wf_array part)
{
    if (tag_kind_of(part) == TAG_NONE)
        return WF_OK;
    const wf_array before = into->cotangent;
    into->cotangent = wf_hold(tag_kind_of(before) == TAG_NONE ? part : wf_add(before, part));
    wf_release(before);
    return wf_check(into->cotangent);
}

static wf_status share_handle(const sweep *pass, size_t position, wf_array *handle)
{
    *handle = scope_adopt_node(WF_OK, node_retain(pass->graph.items.items[position].array));
    return wf_check(*handle);
}

/* The record of the mark on a composite's argument. */
static record find_argument(const sweep *pass, size_t position)
{
    for (;;) {
        const record each = trace_record(&pass->graph, position, NULL);
        if (pass->graph.items.items[position].array->role == ROLE_COMPOSITE_ARGUMENT)
            return each;
        int which = 0;
        while (!pass->adjoints[each.operands[which]].depends)
            which++;
        position = (size_t)each.operands[which];
    }
}

static wf_status pull_back(sweep *pass, size_t position)
{
    pullback through = {.array = pass->graph.items.items[position].array,
                        .cotangent = pass->adjoints[position].cotangent};
    const record each = through.array->role == ROLE_COMPOSITE_RESULT
                            ? find_argument(pass, position)
                            : trace_record(&pass->graph, position, NULL);
    TRY(share_handle(pass, position, &through.result));
    /* These rules store their result. Were it replicated, every rank would hold it whole. */
    if (through.array->kind == NODE_UPDATE || through.array->kind == NODE_GATHER)
        through.cotangent = hooks_split_like(array_temporary(through.cotangent), through.result);
    for (int which = 0; which < each.operand_count; which++)
        TRY(share_handle(pass, (size_t)each.operands[which], &through.operands[which]));
    for (int which = 0; which < each.operand_count; which++) {
        adjoint *beneath = &pass->adjoints[each.operands[which]];
        if (beneath->depends)
            TRY(accumulate(beneath,
                           array_rename_refusal(pass->caller, rule_apply(&through, which))));
    }
    return WF_OK;
}

/* Lists where a block's operands are in the trace. Those beneath a bundle that does not depend on a
 * variable may not be there, and are left as -1. */
static void find_operands(const sweep *pass, size_t head, int32_t count, int32_t *positions)
{
    record each = trace_record(&pass->graph, head, NULL);
    for (int32_t at = 0; at < count; at++) {
        if (at > 0 && at % 2 == 0 && each.operand_count > 0)
            each = trace_record(&pass->graph, (size_t)each.operands[2], NULL);
        positions[at] = each.operand_count > 0 ? each.operands[at % 2] : -1;
    }
}

/* A block's results have kept their cotangents until this, its head, has its turn. */
static wf_status pull_back_block(sweep *pass, size_t position)
{
    const node *head = pass->graph.items.items[position].array;
    const size_t results = (size_t)head->block->result_count,
                 count = (size_t)head->block->operand_count;
    wf_array *cotangents =
        calloc(results + count, sizeof *cotangents + sizeof(int32_t) + sizeof(bool));
    if (!cotangents)
        return error_out_of_memory();
    wf_array *parts = cotangents + results;
    int32_t *positions = (int32_t *)(parts + count);
    bool *is_wanted = (bool *)(positions + count), has_cotangent = false;
    for (size_t at = position + 1; at < pass->graph.items.count; at++) {
        const record each = trace_record(&pass->graph, at, NULL);
        if (each.kind != NODE_RESULT || (size_t)each.operands[0] != position)
            continue;
        cotangents[node_attributes(pass->graph.items.items[at].array)[0]] =
            pass->adjoints[at].cotangent;
        has_cotangent |= !wf_is_no_array(pass->adjoints[at].cotangent);
    }
    find_operands(pass, position, (int32_t)count, positions);
    for (size_t at = 0; at < count; at++)
        is_wanted[at] =
            has_cotangent && positions[at] >= 0 && pass->adjoints[positions[at]].depends;
    wf_status status = has_cotangent ? rule_block(head, cotangents, is_wanted, parts) : WF_OK;
    for (size_t at = 0; status == WF_OK && at < count; at++)
        if (is_wanted[at])
            status = accumulate(&pass->adjoints[positions[at]], parts[at]);
    free(cotangents);
    return status;
}

static wf_status sweep_back(sweep *pass, const wf_array *cotangents)
{
    for (size_t at = 0; at < pass->output_count; at++) {
        const node *y = pass->outputs[at];
        const wf_array seed =
            wf_full(y->context, dtype_working(y->dtype), node_shape(y), cotangents[at]);
        const wf_status status = accumulate(adjoint_of(pass, y), seed);
        wf_release(seed);
        TRY(status);
    }
    for (size_t at = pass->graph.items.count; at-- > 0;) {
        adjoint *each = &pass->adjoints[at];
        const node *array = pass->graph.items.items[at].array;
        const bool is_head = array->kind == NODE_BUNDLE && array->block;
        if (!each->depends || array->kind == NODE_RESULT ||
            (!is_head && tag_kind_of(each->cotangent) == TAG_NONE))
            continue;
        const wf_scope scope = wf_scope_begin();
        const wf_status status = (is_head ? pull_back_block : pull_back)(pass, at);
        wf_scope_end(scope);
        TRY(status);
        if (!each->is_wanted) {
            wf_release(each->cotangent);
            each->cotangent = (wf_array){0};
        }
    }
    return WF_OK;
}

static wf_status hand_over(const sweep *pass, wf_array *gradients)
{
    for (size_t at = 0; at < pass->count; at++) {
        const node *variable = pass->variables[at];
        const adjoint *found = adjoint_of(pass, variable);
        gradients[at] = found && tag_kind_of(found->cotangent) != TAG_NONE
                            ? wf_astype(found->cotangent, variable->dtype)
                            : wf_zeros(variable->context, variable->dtype, node_shape(variable));
        const wf_array model = scope_adopt_node(WF_OK, node_retain(pass->variables[at]));
        gradients[at] = hooks_split_like(gradients[at], model);
        wf_release(model);
        TRY(wf_check(gradients[at]));
    }
    return WF_OK;
}

/* Refusing makes a loop that is being traced build each trip, so that the sweep sees them all. */
static wf_status check_earlier_trips(const sweep *pass)
{
    for (size_t at = 0; pass->graph.has_placeholder && at < pass->graph.items.count; at++) {
        const node *array = pass->graph.items.items[at].array;
        for (size_t which = 0; dtype_is_inexact(array->dtype) && which < pass->count; which++)
            if (loop_carries_since(array, pass->variables[which]))
                return error_set(WF_ERROR_ARGUMENT, "%s: the variable is older than the loop",
                                 pass->caller);
    }
    return WF_OK;
}

static wf_status run(sweep *pass, const wf_array *cotangents, wf_array *gradients)
{
    TRY(check_earlier_trips(pass));
    pass->adjoints = calloc(pass->graph.items.count, sizeof *pass->adjoints);
    if (!pass->adjoints)
        return error_out_of_memory();
    mark_dependants(pass);
    growth_pauses++;
    wf_status status = sweep_back(pass, cotangents);
    growth_pauses--;
    if (status == WF_OK)
        status = hand_over(pass, gradients);
    for (size_t at = 0; at < pass->graph.items.count; at++)
        wf_release(pass->adjoints[at].cotangent);
    free(pass->adjoints);
    return status;
}

static wf_status check_cotangent(const sweep *pass, const wf_array *cotangent)
{
    const node *y = pass->outputs[0];
    if (!cotangent && y->size != 1)
        return error_set(WF_ERROR_SHAPE,
                         "grad: the result has shape %s, not one element; sum it, or give a "
                         "cotangent",
                         SHAPE_TEXT(y->rank, y->extents));
    if (!cotangent && dtype_is_complex(y->dtype))
        return error_set(
            WF_ERROR_TYPE,
            "grad: the result is %s; take its real part or its absolute value, or give a cotangent",
            wf_dtype_name(y->dtype));
    if (!cotangent)
        return WF_OK;
    TRY(wf_check(*cotangent));
    const wf_shape given = wf_shape_of(*cotangent), wanted = node_shape(y);
    wf_shape both = wanted;
    if (!shape_broadcast(&both, (int)given.rank, given.extents) || !shape_equal(&both, &wanted))
        return error_set(WF_ERROR_SHAPE,
                         "vjp: a cotangent of shape %s does not fit a result of shape %s",
                         SHAPE_TEXT(given.rank, given.extents), SHAPE_TEXT(y->rank, y->extents));
    return WF_OK;
}

/* The trace stops at the oldest variable. Otherwise each step of an unevaluated descent would trace
 * all the steps before it. */
static wf_status capture_and_run(sweep *pass, const wf_array *cotangents, wf_array *gradients)
{
    trace_root *roots = calloc(pass->output_count, sizeof *roots);
    if (!roots)
        return error_out_of_memory();
    roots->oldest_variable = UINT64_MAX;
    for (size_t at = 0; at < pass->count; at++)
        if (pass->variables[at]->serial < roots->oldest_variable)
            roots->oldest_variable = pass->variables[at]->serial;
    for (size_t at = 0; at < pass->output_count; at++)
        roots[at].array = pass->outputs[at];
    wf_status status =
        trace_capture(&pass->graph, TRACE_TO_DIFFERENTIATE, pass->output_count, roots);
    free(roots);
    if (status == WF_OK)
        status = run(pass, cotangents, gradients);
    trace_release(&pass->graph);
    return status;
}

wf_status reverse_differentiate(wf_array *gradients, size_t output_count, const wf_array *outputs,
                                const wf_array *cotangent, size_t count, const wf_array *variables)
{
    sweep pass = {
        .caller = cotangent ? "vjp" : "grad", .count = count, .output_count = output_count};
    wf_status status =
        count > 0 && variables && gradients
            ? acquire(&pass, outputs, variables)
            : error_set(WF_ERROR_ARGUMENT,
                        "%s: needs at least one variable, and room for its gradient", pass.caller);
    if (status == WF_OK)
        status = check_cotangent(&pass, cotangent);
    if (status == WF_OK)
        status = capture_and_run(
            &pass, cotangent ? cotangent : (wf_array[]){array_literal(wf_int(1))}, gradients);
    const wf_array failure = status == WF_OK ? (wf_array){0} : array_error(status);
    for (size_t at = 0; at < count; at++) {
        if (status != WF_OK && gradients)
            gradients[at] = failure;
        if (pass.variables)
            release_variable(pass.variables[at]);
    }
    for (size_t at = 0; pass.outputs && at < output_count; at++)
        node_release(pass.outputs[at]);
    free(pass.variables);
    return status;
}

wf_status wf_grad(wf_array *gradients, wf_array y, size_t count, const wf_array *variables)
{
    return reverse_differentiate(gradients, 1, &y, NULL, count, variables);
}

wf_status wf_vjp(wf_array *gradients, wf_array y, wf_array cotangent, size_t count,
                 const wf_array *variables)
{
    return reverse_differentiate(gradients, 1, &y, &cotangent, count, variables);
}
