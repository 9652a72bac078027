/* Functions on lazy arrays: applied once, as the body of a loop, and the caller's own. */
#include "src/function/state.h"
#include "src/graph/array.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/ops/loop.h"

#include <weft/weft.h>

static wf_status fail_all(wf_status status, size_t count, wf_array *results)
{
    const wf_array failure = status == WF_OK ? (wf_array){0} : array_error(status);
    for (size_t at = 0; status != WF_OK && results && at < count; at++)
        results[at] = failure;
    return status;
}

static wf_status bind_array(const wf_function *function, size_t position, wf_array given,
                            node **bound)
{
    const function_argument *wanted = &function->arguments[position];
    const array_type *type = &wanted->type;
    if (symbol_is_number(given) && (wf_is_weak(given) || wf_dtype_of(given) == type->dtype))
        given = wf_full(function->context, type->dtype, type->shape, given);
    TRY(operand_node_to_build("wf_apply", given, bound));
    const wf_shape shape = node_shape(*bound);
    if ((*bound)->context != function->context)
        return error_set(WF_ERROR_HANDLE, "wf_apply: %s belongs to another context", wanted->name);
    if ((*bound)->dtype == type->dtype && shape_equal(&shape, &type->shape))
        return WF_OK;
    return error_set((*bound)->dtype == type->dtype ? WF_ERROR_SHAPE : WF_ERROR_TYPE,
                     "wf_apply: %s must be %s %s, not %s %s", wanted->name,
                     wf_dtype_name(type->dtype), SHAPE_TEXT(type->shape.rank, type->shape.extents),
                     wf_dtype_name((*bound)->dtype), SHAPE_TEXT(shape.rank, shape.extents));
}

/* A weak number may stand for one of a wider kind, as 2 does for 2.0. */
static wf_status check_number(const wf_function *function, size_t position, wf_array *given)
{
    const function_argument *wanted = &function->arguments[position];
    TRY(wf_check(*given));
    const bool is_weak = function->body->items.items[position].symbol & SYMBOL_WEAK;
    const wf_dtype dtype = wanted->type.dtype, own = wf_dtype_of(*given);
    if (!symbol_is_number(*given) || (is_weak != wf_is_weak(*given) && is_weak) ||
        (dtype_is_float(own) && !dtype_is_float(dtype)) || (dtype == WF_BOOL && own != WF_BOOL))
        return error_set(WF_ERROR_TYPE, "wf_apply: %s must be a number that %s can hold, not %s",
                         wanted->name, wf_dtype_name(dtype),
                         symbol_is_number(*given) ? wf_dtype_name(own) : "an array");
    if (!is_weak)
        *given = wf_astype(*given, dtype);
    else if (own != dtype)
        *given = wf_mul(*given, dtype == WF_F64 ? wf_real(1) : wf_int(1));
    return WF_OK;
}

static wf_status bind_numbers(const wf_function *function, const wf_array *arguments,
                              wf_array *values, replay *graph)
{
    const function_number *numbers = function->numbers.items;
    for (size_t at = 0; at < function->number_arguments; at++) {
        values[at] = arguments[numbers[at].item];
        TRY(check_number(function, (size_t)numbers[at].item, &values[at]));
    }
    TRY(numbers_compute(function, "wf_apply", values));
    for (size_t at = 0; at < function->numbers.count; at++) {
        const int32_t item = numbers[at].item;
        operand known;
        if (!numbers[at].is_passed || graph->nodes[item])
            continue;
        TRY(operand_acquire("wf_apply", values[at], &known));
        known.flags &= ~(uint32_t)TAG_LITERAL;
        const wf_status status =
            operand_convert("wf_apply", function->context, &known,
                            function->body->items.items[item].node.dtype, &graph->nodes[item]);
        operands_release(1, &known);
        TRY(status);
    }
    return WF_OK;
}

static wf_status build(const wf_function *function, const wf_array *arguments, replay *graph,
                       node_list *built)
{
    if (function->argument_count > 0 && !arguments)
        return error_set(WF_ERROR_ARGUMENT, "wf_apply: the list of arguments is NULL");
    for (size_t at = 0; at < function->argument_count; at++)
        if (!function->arguments[at].is_number)
            TRY(bind_array(function, at, arguments[at], &graph->nodes[at]));
    for (size_t at = 0; at < function->captured.count; at++)
        graph->nodes[function->argument_count + at] = node_retain(function->captured.items[at]);
    wf_array *values = calloc(function->numbers.count + 1, sizeof *values);
    const wf_status status =
        values ? bind_numbers(function, arguments, values, graph) : error_out_of_memory();
    free(values);
    TRY(status);
    return replay_build(graph, function->result_count, function->body->outputs.items, built);
}

wf_status wf_apply(const wf_function *function, wf_array *results, const wf_array *arguments)
{
    if (!results)
        return error_set(WF_ERROR_ARGUMENT, "wf_apply: the place for the results is NULL");
    /* With no function there is no count, but there is always one result. */
    TRY(fail_all(function_check(function), 1, results));
    replay graph;
    node_list built;
    STACK_INIT(built);
    const wf_scope scope = wf_scope_begin();
    wf_status status = replay_begin(&graph, function->body, function->context);
    if (status == WF_OK)
        status = build(function, arguments, &graph, &built);
    wf_scope_end(scope);
    replay_end(&graph);
    if (status == WF_OK)
        status = node_list_hand_over(&built, results);
    node_list_clear(&built);
    return fail_all(status, function->result_count, results);
}

typedef struct function_loop {
    const wf_function *body, *condition;
    size_t count;
    const wf_array *arguments;
} function_loop;

static wf_status apply_to_state(const function_loop *loop, const wf_function *function,
                                wf_array counter, const wf_array *carried, wf_array *results)
{
    wf_array arguments[FUNCTION_MOST_ARGUMENTS + 1];
    memcpy(arguments, loop->arguments, loop->count * sizeof *arguments);
    memcpy(arguments, carried, loop->body->result_count * sizeof *arguments);
    arguments[loop->count] = counter;
    return wf_apply(function, results, arguments);
}

static wf_status run_body(void *user, wf_array counter, const wf_array *carried, wf_array *updated)
{
    const function_loop *loop = user;
    return apply_to_state(loop, loop->body, counter, carried, updated);
}

static wf_status run_test(void *user, const wf_array *carried, wf_array *condition)
{
    const function_loop *loop = user;
    return apply_to_state(loop, loop->condition, wf_no_array(), carried, condition);
}

static wf_status check_loop(const char *caller, const function_loop *loop, const wf_array *results)
{
    const wf_function *body = loop->body, *condition = loop->condition;
    if (!results || !loop->arguments)
        return error_set(WF_ERROR_ARGUMENT, "%s: the results or the arguments are NULL", caller);
    if (loop->count != body->argument_count &&
        (condition || loop->count + 1 != body->argument_count))
        return error_set(WF_ERROR_ARGUMENT, "%s: the body takes %zu arguments, and is given %zu",
                         caller, body->argument_count, loop->count);
    if (loop->count < body->result_count)
        return error_set(WF_ERROR_ARGUMENT,
                         "%s: the body has %zu results, and so needs as many arguments to carry "
                         "them, not %zu",
                         caller, body->result_count, loop->count);
    if (condition && (condition->argument_count != loop->count || condition->result_count != 1))
        return error_set(
            WF_ERROR_ARGUMENT,
            "%s: the condition must take %zu arguments, as the body does, and have one "
            "result",
            caller, loop->count);
    for (size_t at = 0; at < loop->count; at++)
        TRY(wf_check(loop->arguments[at]));
    return WF_OK;
}

static wf_status build_loop(const char *caller, function_loop *loop, int64_t trips,
                            wf_array *results)
{
    const wf_function *body = loop->body;
    TRY(check_loop(caller, loop, results));
    const char *names[FUNCTION_MOST_ARGUMENTS];
    wf_array made[FUNCTION_MOST_ARGUMENTS], initial[FUNCTION_MOST_ARGUMENTS];
    for (size_t at = 0; at < body->result_count; at++) {
        const function_argument *each = &body->arguments[at];
        if (each->is_number)
            return error_set(WF_ERROR_ARGUMENT,
                             "%s: %s is carried, so the body must be compiled with an array for it",
                             caller, each->name);
        names[at] = each->name;
        initial[at] =
            symbol_is_number(loop->arguments[at])
                ? wf_full(body->context, each->type.dtype, each->type.shape, loop->arguments[at])
                : loop->arguments[at];
    }
    TRY(loop_build(&(loop_request){.context = body->context,
                                   .start = wf_int(0),
                                   .stop = wf_int(trips),
                                   .step = wf_int(1),
                                   .test = loop->condition ? run_test : NULL,
                                   .body = run_body,
                                   .user = loop,
                                   .count = body->result_count,
                                   .initial = initial,
                                   .names = names},
                   made));
    memcpy(results, made, body->result_count * sizeof *made);
    return WF_OK;
}

wf_status wf_loop(const wf_function *body, int64_t trips, wf_array *results, size_t count,
                  const wf_array *arguments)
{
    TRY(fail_all(function_check(body), 1, results));
    return fail_all(
        build_loop("wf_loop", &(function_loop){body, NULL, count, arguments}, trips, results),
        body->result_count, results);
}

wf_status wf_loop_while(const wf_function *condition, const wf_function *body, wf_array *results,
                        size_t count, const wf_array *arguments)
{
    TRY(fail_all(function_check(body), 1, results));
    wf_status status = function_check(condition);
    if (status == WF_OK)
        status = build_loop("wf_loop_while", &(function_loop){body, condition, count, arguments}, 0,
                            results);
    return fail_all(status, body->result_count, results);
}

/* `nodes` has the models, and then the arguments. */
static wf_status apply_external(const block *fields, const node_list *nodes, node_list *built)
{
    wf_context *context = nodes->items[0]->context;
    for (size_t at = 0; at < nodes->count; at++)
        if (nodes->items[at]->context != context)
            return error_set(WF_ERROR_HANDLE, "wf_external: the arrays belong to two contexts");
    if (context->hooks)
        return error_set(WF_ERROR_SPLIT, "wf_external: a context that has several ranks has no "
                                         "plain memory to give the function");
    block *made = block_create(fields);
    for (int32_t at = 0; made && at < made->result_count; at++)
        made->results[at].type =
            (array_type){nodes->items[at]->dtype, node_shape(nodes->items[at])};
    return block_apply(context, made, nodes->items + fields->result_count, built);
}

wf_status wf_external(wf_external_function *run, void *user, size_t result_count, wf_array *results,
                      const wf_array *models, size_t argument_count, const wf_array *arguments)
{
    wf_status status = WF_OK;
    if (!run || result_count == 0 || !results || !models || (argument_count > 0 && !arguments))
        status = error_set(WF_ERROR_ARGUMENT,
                           "wf_external: needs a function, at least one result, and its lists");
    else if (result_count > BLOCK_MOST_EXTERNAL ||
             argument_count > BLOCK_MOST_EXTERNAL - result_count)
        status =
            error_set(WF_ERROR_LIMIT, "wf_external: takes at most %d results and arguments in all",
                      BLOCK_MOST_EXTERNAL);
    node_list nodes, built;
    STACK_INIT(nodes);
    STACK_INIT(built);
    if (status == WF_OK)
        status = node_list_acquire(&nodes, "wf_external", result_count, models);
    if (status == WF_OK)
        status = node_list_acquire(&nodes, "wf_external", argument_count, arguments);
    if (status == WF_OK)
        status = apply_external(&(block){.kind = BLOCK_EXTERNAL,
                                         .operand_count = (int32_t)argument_count,
                                         .result_count = (int32_t)result_count,
                                         .run = run,
                                         .user = user},
                                &nodes, &built);
    if (status == WF_OK)
        status = node_list_hand_over(&built, results);
    node_list_clear(&nodes);
    node_list_clear(&built);
    return fail_all(status, result_count, results);
}
