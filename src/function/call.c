/* Calling a function on the caller's memory. */
#include "src/function/state.h"

#include <sched.h>
#include <weft/weft.h>

enum { SLOTS_ON_STACK = 256 };

wf_status call_list_inputs(const wf_function *function, const layout_code *layout,
                           program_input_list *inputs)
{
    if (!STACK_RESERVE(*inputs, (size_t)function->body->input_count + function->numbers.count))
        return error_out_of_memory();
    for (size_t at = 0; at < (size_t)function->body->input_count; at++) {
        const bool is_argument = at < function->argument_count;
        const layout_code code = layout && is_argument ? layout[at] : 0;
        if (is_argument ? !function->arguments[at].is_number
                        : !node_is_scalar(function->captured.items[at - function->argument_count]))
            inputs->items[inputs->count++] =
                (program_input){.item = (int32_t)at,
                                .overwritten_by = code / LAYOUT_RESULT - 1,
                                .is_unaligned = code & LAYOUT_UNALIGNED};
    }
    for (size_t at = 0; at < function->numbers.count; at++)
        if (function->numbers.items[at].is_passed)
            inputs->items[inputs->count++] =
                (program_input){.item = function->numbers.items[at].item,
                                .overwritten_by = NO_OUTPUT,
                                .is_number = true};
    return WF_OK;
}

static size_t layout_bytes(const wf_function *function)
{
    return (function->argument_count + function->result_count) * sizeof(layout_code);
}

static void free_variant(variant *ended)
{
    for (int at = 0; ended->compiled && at < FUNCTION_FRAMES; at++)
        workspace_free(ended->compiled, ended->frames[at].memory);
    program_release(ended->compiled);
    free(ended);
}

void call_free_variants(wf_function *function)
{
    for (variant *each = atomic_load(&function->variants), *next; each; each = next) {
        next = each->next;
        free_variant(each);
    }
}

static wf_status compile_variant(const wf_function *function, variant *made)
{
    bool is_unaligned[FUNCTION_MOST_ARGUMENTS];
    for (size_t at = 0; at < function->result_count; at++)
        is_unaligned[at] = made->layout[function->argument_count + at] & LAYOUT_UNALIGNED;
    program_input_list inputs;
    STACK_INIT(inputs);
    wf_status status = call_list_inputs(function, made->layout, &inputs);
    if (status == WF_OK)
        status =
            program_create(&(program_request){.context = function->context,
                                              .device = device_target(function->context->device),
                                              .source = function->body,
                                              .input_count = inputs.count,
                                              .output_count = function->result_count,
                                              .inputs = inputs.items,
                                              .is_output_unaligned = is_unaligned},
                           &made->compiled);
    STACK_FREE(inputs);
    return status == WF_OK ? program_prepare(made->compiled) : status;
}

static bool has_layout(const wf_function *function, const variant *known, const layout_code *layout)
{
    for (size_t at = 0; at < function->argument_count + function->result_count; at++)
        if (known->layout[at] != layout[at])
            return false;
    return true;
}

/* Two threads may both add the same one, and that only wastes a little. */
static wf_status find_variant(wf_function *function, const layout_code *layout, variant **found)
{
    variant *first = atomic_load_explicit(&function->variants, memory_order_acquire);
    for (*found = first; *found; *found = (*found)->next)
        if (has_layout(function, *found, layout))
            return WF_OK;
    const size_t bytes =
        sizeof(variant) + (layout_bytes(function) / CACHE_LINE_BYTES + 1) * CACHE_LINE_BYTES;
    variant *made = aligned_alloc(_Alignof(variant), bytes);
    if (!made)
        return error_out_of_memory();
    memset(made, 0, bytes);
    memcpy(made->layout, layout, layout_bytes(function));
    const lent_options outer = trace_lend_options(function->options);
    const wf_status status = compile_variant(function, made);
    trace_lend_options(outer);
    if (status != WF_OK) {
        free_variant(made);
        return status;
    }
    made->next = first;
    while (!atomic_compare_exchange_weak(&function->variants, &made->next, made))
        continue;
    *found = made;
    return WF_OK;
}

static bool needs_frame(const program *compiled)
{
    return compiled->places.count > 0 || compiled->values.count > SLOTS_ON_STACK;
}

/* The first that is free, so there are only as many workspaces as there have been calls at once. */
static wf_status take_frame(variant *chosen, frame **taken)
{
    for (size_t at = 0;; at = (at + 1) % FUNCTION_FRAMES) {
        *taken = &chosen->frames[at];
        if (!atomic_load_explicit(&(*taken)->is_taken, memory_order_relaxed) &&
            !atomic_exchange_explicit(&(*taken)->is_taken, true, memory_order_acquire))
            return (*taken)->memory ? WF_OK : workspace_create(chosen->compiled, &(*taken)->memory);
        if (at == FUNCTION_FRAMES - 1)
            sched_yield();
    }
}

static void leave_frame(frame *taken)
{
    if (taken)
        atomic_store_explicit(&taken->is_taken, false, memory_order_release);
}

wf_status call_prepare(wf_function *function)
{
    frame *taken = NULL;
    TRY(find_variant(function, (const layout_code[2 * FUNCTION_MOST_ARGUMENTS]){0},
                     &function->usual));
    const wf_status status =
        needs_frame(function->usual->compiled) ? take_frame(function->usual, &taken) : WF_OK;
    leave_frame(taken);
    return status;
}

/* Notes in `layout[earlier]` that a result has that argument's memory, if it may. */
static wf_status check_overlap(const wf_function *function, size_t result, size_t earlier,
                               bool is_same_start, layout_code *layout)
{
    const function_argument *other = &function->arguments[earlier];
    const bool is_argument = earlier < function->argument_count;
    if ((is_argument && other->is_number) || other->bytes == 0 ||
        function->results[result].bytes == 0)
        return WF_OK;
    layout[earlier] |= (layout_code)(LAYOUT_RESULT * (result + 1));
    if (is_argument && is_same_start && other->bytes == function->results[result].bytes)
        return WF_OK;
    return error_set(WF_ERROR_ARGUMENT,
                     "wf_call: result %zu overlaps %s; it may only be all of an argument's memory",
                     result, is_argument ? other->name : "another result");
}

static wf_status find_layout(const wf_function *function, void *const *results,
                             const void *const *arguments, layout_code *layout)
{
    const size_t count = function->argument_count;
    if (!results || (count > 0 && !arguments))
        return error_set(WF_ERROR_ARGUMENT, "wf_call: the list of results or arguments is NULL");
    const function_argument *own = function->arguments;
    uintptr_t starts[2 * FUNCTION_MOST_ARGUMENTS];
    for (size_t at = 0; at < count + function->result_count; at++) {
        const uintptr_t start = starts[at] =
            (uintptr_t)(at < count ? arguments[at] : results[at - count]);
        if (start == 0 && own[at].bytes > 0)
            return at < count
                       ? error_set(WF_ERROR_ARGUMENT, "wf_call: argument %s is NULL", own[at].name)
                       : error_set(WF_ERROR_ARGUMENT, "wf_call: result %zu is NULL", at - count);
        layout[at] = (start & own[at].misaligned) != 0;
        for (size_t earlier = 0; at >= count && earlier < at; earlier++)
            if (start - starts[earlier] < own[earlier].span ||
                starts[earlier] - start < own[at].span)
                TRY(check_overlap(function, at - count, earlier, start == starts[earlier], layout));
    }
    return WF_OK;
}

/* A quick look that passes only what find_layout would find to be aligned and apart. */
static bool is_usual(const wf_function *function, void *const *results,
                     const void *const *arguments)
{
    const function_argument *const first = function->arguments, *const end = function->results;
    if (!results || !arguments || function->result_count > 1)
        return false;
    const uintptr_t result = (uintptr_t)*results;
    uintptr_t stray = result & end->misaligned;
    for (const function_argument *each = first; each < end; each++) {
        const uintptr_t start = (uintptr_t)*arguments++;
        stray |= start & each->misaligned;
        if (start == 0 || result - start < each->span || start - result < end->span)
            return false;
    }
    return result != 0 && stray == 0;
}

static wf_array read_number(const function_number *number, const void *memory)
{
    scalar value;
    if (number->is_weak && (number->dtype == WF_F64 || number->dtype == WF_I64)) {
        memcpy(&value, memory, sizeof value);
        return number_make(number->dtype, TAG_WEAK, value);
    }
    value = scalar_load(number->dtype, memory, 0);
    return !number->is_weak          ? number_make(number->dtype, 0, value)
           : number->dtype == WF_U64 ? wf_uint(value.natural)
                                     : wf_bool(value.natural);
}

static wf_status bind_numbers(const wf_function *function, const void *const *arguments,
                              const int32_t *inputs, uint64_t *slots)
{
    STACK(wf_array, 128) values;
    STACK_INIT(values);
    if (!STACK_RESERVE(values, function->numbers.count))
        return error_out_of_memory();
    const function_number *numbers = function->numbers.items,
                          *end = numbers + function->numbers.count;
    for (size_t at = 0; at < function->number_arguments; at++)
        values.items[at] = read_number(&numbers[at], arguments[numbers[at].item]);
    wf_status status =
        function->has_arithmetic ? numbers_compute(function, "wf_call", values.items) : WF_OK;
    for (const function_number *each = numbers; status == WF_OK && each < end; each++) {
        if (!each->is_passed)
            continue;
        const operand known = operand_of_number(values.items[each->source]);
        status = operand_encode("wf_call", &known, each->dtype, &slots[*inputs++]);
    }
    if (values.items != values.first)
        STACK_FREE(values);
    return status;
}

static wf_status run(const wf_function *function, const program *compiled, const workspace *memory,
                     void *const *results, const void *const *arguments)
{
    uint64_t on_stack[SLOTS_ON_STACK], *slots = memory ? memory->slots : on_stack;
    program_fill_slots(compiled, memory, slots);
    const int32_t *input = compiled->inputs.items;
    const void *const *given = arguments;
    for (const function_argument *each = function->arguments; each < function->results;
         each++, given++)
        if (!each->is_number)
            slots[*input++] = (uintptr_t)*given;
    for (size_t at = 0; at < function->captured_data.count; at++)
        if (function->captured_data.items[at])
            slots[*input++] = (uintptr_t)function->captured_data.items[at]->memory;
    for (size_t at = 0; at < function->result_count; at++)
        slots[compiled->outputs.items[at]] = (uintptr_t)results[at];
    if (function->numbers.count > 0)
        TRY(bind_numbers(function, arguments, input, slots));
    return program_run(compiled, slots);
}

/* The interpreter has no programs, so it applies the function to copies. */
static wf_status interpret_call(const wf_function *function, void *const *results,
                                const void *const *arguments)
{
    wf_array arrays[FUNCTION_MOST_ARGUMENTS];
    size_t bytes[FUNCTION_MOST_ARGUMENTS];
    const wf_scope scope = wf_scope_begin();
    for (size_t at = 0, numbers = 0; at < function->argument_count; at++) {
        const function_argument *each = &function->arguments[at];
        arrays[at] = each->is_number
                         ? read_number(&function->numbers.items[numbers++], arguments[at])
                         : wf_from_host(function->context, each->type.dtype, each->type.shape,
                                        arguments[at]);
    }
    for (size_t at = 0; at < function->result_count; at++)
        bytes[at] = function->results[at].bytes;
    const lent_options outer = trace_lend_options(function->options);
    wf_status status = wf_apply(function, arrays, arrays);
    if (status == WF_OK)
        status = wf_read_many(function->result_count, arrays, results, bytes);
    trace_lend_options(outer);
    wf_scope_end(scope);
    return status;
}

static wf_status refuse(const wf_function *function)
{
    if (function->context->hooks)
        return error_set(WF_ERROR_SPLIT, "wf_call: a context that has several ranks has no plain "
                                         "memory to call a function on; use wf_apply");
    return error_set(WF_ERROR_ARGUMENT,
                     "wf_call: the function needs a placeholder that is not among its arguments");
}

wf_status wf_call(wf_function *function, void *const *results, const void *const *arguments)
{
    if (!function || !function->is_callable)
        return function ? refuse(function) : function_check(function);
    variant *chosen = function->usual;
    if (!chosen || !is_usual(function, results, arguments)) {
        layout_code layout[2 * FUNCTION_MOST_ARGUMENTS] = {0};
        TRY(find_layout(function, results, arguments, layout));
        if (!chosen)
            return interpret_call(function, results, arguments);
        TRY(find_variant(function, layout, &chosen));
    }
    frame *taken = NULL;
    wf_status status = needs_frame(chosen->compiled) ? take_frame(chosen, &taken) : WF_OK;
    if (status == WF_OK)
        status = run(function, chosen->compiled, taken ? taken->memory : NULL, results, arguments);
    leave_frame(taken);
    return status;
}
