/* Making functions, and looking at them. */
#include "jit/backend.h"
#include "src/function/state.h"
#include "src/graph/array.h"
#include "src/graph/growth.h"
#include "src/graph/scope.h"
#include "src/runtime/inspect.h"
#include "src/runtime/read.h"
#include "support/float_mode.h"

#include <stdio.h>
#include <weft/weft.h>

static _Thread_local wf_array why_null;

wf_function *function_failed(wf_status status)
{
    why_null = array_error(status);
    return NULL;
}

wf_status function_check(const wf_function *function)
{
    if (function)
        return WF_OK;
    if (tag_kind_of(why_null) != TAG_ERROR)
        return error_set(WF_ERROR_ARGUMENT, "the function is NULL");
    const wf_status status = failure_report(why_null);
    error_format("the function did not compile: %s", wf_last_error());
    return status == WF_OK ? WF_ERROR_ARGUMENT : status;
}

void wf_function_release(wf_function *function)
{
    if (!function)
        return;
    call_free_variants(function);
    for (size_t at = 0; function->arguments && at < function->argument_count; at++)
        free(function->arguments[at].name);
    free(function->arguments);
    while (function->captured_data.count > 0)
        buffer_release(function->captured_data.items[--function->captured_data.count]);
    STACK_FREE(function->captured_data);
    STACK_FREE(function->numbers);
    STACK_FREE(function->guards);
    node_list_clear(&function->captured);
    routine_release(function->body);
    free(function);
}

static function_argument describe(const node *array, bool is_number)
{
    const bool is_address =
        device_backend(array->context->device) != WF_BACKEND_OPENCL && !is_number;
    return (function_argument){.type = {array->dtype, node_shape(array)},
                               .bytes = node_bytes(array),
                               .span = is_address ? node_bytes(array) : 1,
                               .misaligned = is_address ? KERNEL_ALIGNMENT - 1 : 0,
                               .is_number = is_number};
}

static wf_status describe_all(wf_function *function, const node_list *arguments,
                              const node_list *results, const char *const *names)
{
    function->arguments =
        calloc(arguments->count + results->count + 1, sizeof *function->arguments);
    if (!function->arguments)
        return error_out_of_memory();
    function->results = function->arguments + arguments->count;
    for (size_t at = 0; at < function->result_count; at++)
        function->results[at] = describe(results->items[at], false);
    for (size_t at = 0; at < arguments->count; at++) {
        function->arguments[at] =
            describe(arguments->items[at], arguments->items[at]->symbol & SYMBOL_ON_HOST);
        text name = {0};
        if (names && names[at] && *names[at])
            text_append(&name, names[at]);
        else
            text_print(&name, "$%zu", at + 1);
        TRY(text_finish(&name, &function->arguments[at].name));
    }
    return WF_OK;
}

/* Wrapped memory is copied, so that the function does not change with it. */
static wf_status hold_captured(wf_function *function, node **captured)
{
    buffer *data = NULL;
    if (!node_is_scalar(*captured)) {
        trace beneath;
        const wf_status status = node_list_trace(&beneath, 1, captured);
        function->is_callable &= !beneath.has_placeholder;
        trace_release(&beneath);
        TRY(status);
    }
    if (!node_is_scalar(*captured) && function->is_callable) {
        const wf_array array = scope_adopt_node(WF_OK, node_retain(*captured));
        TRY(array_evaluated_buffer("wf_function_make", array, &data));
    }
    if (STACK_PUSH(function->captured_data, data))
        return WF_OK;
    buffer_release(data);
    return error_out_of_memory();
}

static wf_status check_nodes(const wf_function *function, const node_list *arguments,
                             const node_list *results)
{
    for (size_t at = 0; at < arguments->count + results->count; at++) {
        node *each =
            at < arguments->count ? arguments->items[at] : results->items[at - arguments->count];
        if (each->context != function->context)
            return error_set(WF_ERROR_HANDLE,
                             "wf_function_make: the arrays belong to two contexts");
        if (at >= arguments->count)
            continue;
        bool is_placeholder = each->kind == NODE_BUFFER && (each->size == 0 || !each->data);
        for (size_t earlier = 0; earlier < at; earlier++)
            is_placeholder &= arguments->items[earlier] != each;
        if (!is_placeholder)
            return error_set(WF_ERROR_ARGUMENT,
                             "wf_function_make: argument %zu must be a placeholder of its own; "
                             "make one with wf_placeholder",
                             at);
    }
    return WF_OK;
}

static wf_status fill(wf_function *function, const node_list *arguments, node_list *results,
                      const symbol_guard_list *guards, const char *const *names)
{
    TRY(check_nodes(function, arguments, results));
    TRY(describe_all(function, arguments, results, names));
    for (size_t at = 0; at < guards->count; at++)
        if (!node_list_add(results, guards->items[at].symbol))
            return error_out_of_memory();
    TRY(routine_capture(ROUTINE_TAKES_CHEAP, arguments->count, arguments->items, results->count,
                        results->items, &function->captured, &function->body));
    TRY(numbers_find(function, guards));
    for (size_t at = 0; function->is_callable && at < function->captured.count; at++)
        TRY(hold_captured(function, &function->captured.items[at]));
    return function->is_callable && device_target(function->context->device)
               ? call_prepare(function)
               : WF_OK;
}

static wf_status make(wf_context *context, size_t argument_count, const wf_array *arguments,
                      size_t result_count, const wf_array *results, const symbol_guard_list *guards,
                      const char *const *names, wf_function **made)
{
    wf_function *function = *made = calloc(1, sizeof *function);
    if (!function)
        return error_out_of_memory();
    function->context = context;
    function->options = (lent_options){context, trace_options(context)};
    function->argument_count = argument_count;
    function->result_count = result_count;
    function->is_callable = !context->hooks;
    STACK_INIT(function->captured);
    STACK_INIT(function->captured_data);
    STACK_INIT(function->numbers);
    STACK_INIT(function->guards);
    node_list inputs, outputs;
    STACK_INIT(inputs);
    STACK_INIT(outputs);
    wf_status status = node_list_acquire(&inputs, "wf_function_make", argument_count, arguments);
    for (size_t at = 0; status == WF_OK && at < result_count; at++) {
        const wf_array result = symbol_is_number(results[at])
                                    ? wf_full(context, WF_NO_DTYPE, WF_SHAPE(), results[at])
                                    : results[at];
        status = node_list_acquire(&outputs, "wf_function_make", 1, &result);
    }
    if (status == WF_OK)
        status = fill(function, &inputs, &outputs, guards, names);
    node_list_clear(&inputs);
    node_list_clear(&outputs);
    return status;
}

static wf_status check_counts(size_t argument_count, const void *arguments, size_t result_count)
{
    if (argument_count > FUNCTION_MOST_ARGUMENTS || result_count > FUNCTION_MOST_ARGUMENTS)
        return error_set(WF_ERROR_LIMIT, "a function may have at most %d arguments, and %d results",
                         FUNCTION_MOST_ARGUMENTS, FUNCTION_MOST_ARGUMENTS);
    if (result_count == 0 || (argument_count > 0 && !arguments))
        return error_set(WF_ERROR_ARGUMENT,
                         "a function needs a result, and a list of its arguments");
    return WF_OK;
}

static wf_function *finish(wf_scope scope, wf_status status, wf_function *made)
{
    if (status != WF_OK)
        function_failed(status);
    wf_scope_end(scope);
    if (status == WF_OK)
        return made;
    wf_function_release(made);
    (void)failure_report(why_null);
    return NULL;
}

wf_function *wf_function_make(size_t argument_count, const wf_array *placeholders,
                              size_t result_count, const wf_array *results)
{
    const wf_scope scope = wf_scope_begin();
    wf_function *made = NULL;
    wf_context *context = NULL;
    wf_status status = check_counts(argument_count, placeholders, results ? result_count : 0);
    for (size_t at = 0; status == WF_OK && at < argument_count + result_count; at++) {
        const wf_array each = at < argument_count ? placeholders[at] : results[at - argument_count];
        status = wf_check(each);
        context = context ? context : wf_context_of(each);
    }
    if (status == WF_OK && !context)
        status = error_set(WF_ERROR_ARGUMENT, "wf_function_make: needs an array, not only numbers");
    if (status == WF_OK)
        status = make(context, argument_count, placeholders, result_count, results,
                      &(symbol_guard_list){0}, NULL, &made);
    return finish(scope, status, made);
}

static wf_status trace_and_make(const function_request *request, symbol_guard_list *guards,
                                wf_function **made)
{
    TRY(context_check(request->context));
    TRY(check_counts(request->argument_count, request->models, request->result_count));
    wf_array arguments[FUNCTION_MOST_ARGUMENTS], results[FUNCTION_MOST_ARGUMENTS];
    for (size_t at = 0; at < request->argument_count; at++) {
        const wf_array model = request->models[at];
        TRY(wf_check(model));
        if (symbol_is_number(model) && dtype_is_complex(wf_dtype_of(model)))
            return error_set(WF_ERROR_TYPE, "a function's number cannot be complex: pass its "
                                            "parts, and join them with complex(a, b)");
        arguments[at] =
            symbol_is_number(model)
                ? symbol_create(request->context, model, true)
                : wf_placeholder(request->context, wf_dtype_of(model), wf_shape_of(model));
        TRY(wf_check(arguments[at]));
    }
    symbol_guard_list *outer = symbol_guards;
    symbol_guards = guards;
    const lent_options lent =
        trace_lend_options((lent_options){request->context, trace_options(request->context)});
    const wf_status status = request->trace(request->user, arguments, results);
    trace_lend_options(lent);
    symbol_guards = outer;
    TRY(status);
    return make(request->context, request->argument_count, arguments, request->result_count,
                results, guards, request->names, made);
}

wf_function *function_create(const function_request *request)
{
    const wf_scope scope = wf_scope_begin();
    wf_function *made = NULL;
    symbol_guard_list guards;
    STACK_INIT(guards);
    const wf_status status = trace_and_make(request, &guards, &made);
    while (guards.count > 0)
        node_release(guards.items[--guards.count].symbol);
    STACK_FREE(guards);
    return finish(scope, status, made);
}

int64_t wf_function_argument_count(const wf_function *function)
{
    return function_check(function) == WF_OK ? (int64_t)function->argument_count : -1;
}

int64_t wf_function_result_count(const wf_function *function)
{
    return function_check(function) == WF_OK ? (int64_t)function->result_count : -1;
}

wf_array wf_function_result(const wf_function *function, size_t position)
{
    wf_status status = function_check(function);
    if (status == WF_OK && position >= function->result_count)
        status = error_set(WF_ERROR_ARGUMENT, "wf_function_result: there are only %zu results",
                           function->result_count);
    if (status != WF_OK)
        return array_error(status);
    const array_type *type = &function->results[position].type;
    return wf_placeholder(function->context, type->dtype, type->shape);
}

/* A name is the user's text, so only what could be a variable's is printed. */
void function_print_argument(const function_argument *each, text *out)
{
    static const char allowed[] =
        "$_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (each->name)
        text_print(out, "%.*s: ", (int)strspn(each->name, allowed), each->name);
    text_print(out, "%s %s", wf_dtype_name(each->type.dtype),
               each->is_number ? "number"
                               : SHAPE_TEXT(each->type.shape.rank, each->type.shape.extents));
}

static void print_heading(const wf_function *function, const char *prefix, text *out)
{
    text_print(out, "%sA function of%s", prefix, function->argument_count ? "" : " nothing");
    for (size_t at = 0; at < function->argument_count; at++) {
        text_append(out, at > 0 ? ", " : " ");
        function_print_argument(&function->arguments[at], out);
    }
    text_append(out, "\n");
}

static wf_status print_graph(const wf_function *function, text *out)
{
    const wf_scope scope = wf_scope_begin();
    wf_array arrays[2 * FUNCTION_MOST_ARGUMENTS];
    replay graph;
    node_list results;
    STACK_INIT(results);
    wf_status status = replay_begin(&graph, function->body, function->context);
    for (int32_t at = 0; status == WF_OK && at < function->body->input_count; at++) {
        const record *each = &function->body->items.items[at].node;
        status = node_create_placeholder(function->context, each->dtype, each->rank,
                                         routine_extents(function->body, at), &graph.nodes[at]);
    }
    if (status == WF_OK)
        status =
            replay_build(&graph, function->result_count, function->body->outputs.items, &results);
    if (status == WF_OK)
        status = node_list_hand_over(&results, arrays);
    if (status == WF_OK)
        text_append(out, wf_inspect(WF_AS_DOT, function->result_count, arrays, &status));
    replay_end(&graph);
    node_list_clear(&results);
    wf_scope_end(scope);
    return status;
}

wf_status function_request_program(const wf_function *function, program_input_list *inputs,
                                   program_request *request)
{
    static const bool are_aligned[FUNCTION_MOST_ARGUMENTS] = {false};
    TRY(call_list_inputs(function, NULL, inputs));
    *request = (program_request){.context = function->context->local,
                                 .source = function->body,
                                 .input_count = inputs->count,
                                 .output_count = function->result_count,
                                 .inputs = inputs->items,
                                 .is_output_unaligned = are_aligned};
    return WF_OK;
}

static wf_status print_function(const wf_function *function, wf_format format, text *out)
{
    print_heading(function, inspect_line_prefix(format), out);
    if (format == WF_AS_DOT)
        return print_graph(function, out);
    program_request request;
    program_input_list inputs;
    STACK_INIT(inputs);
    wf_status status = function_request_program(function, &inputs, &request);
    if (status == WF_OK)
        status = inspect_program(format, &request, out);
    STACK_FREE(inputs);
    return status;
}

const char *wf_function_inspect(const wf_function *function, wf_format format)
{
    if (format == WF_AS_C)
        return wf_function_export(function, NULL, NULL);
    if (function_check(function) != WF_OK || inspect_check_format(format) != WF_OK)
        return wf_last_error();
    text out = {0};
    const char *result = NULL;
    const float_mode mode = float_mode_enter();
    const lent_options outer = trace_lend_options(function->options);
    const wf_status status =
        inspect_finish(function->context, print_function(function, format, &out), &out, &result);
    trace_lend_options(outer);
    float_mode_leave(mode);
    return status == WF_OK ? result : wf_last_error();
}
