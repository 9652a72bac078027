/* Calling a function on the caller's memory. */
#include "jit/backend.h"
#include "src/function/state.h"
#include "src/graph/loan.h"
#include "src/graph/source.h"
#include "src/runtime/read.h"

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
    const wf_status status = compile_variant(function, made);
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
    variant *usual;
    frame *taken = NULL;
    TRY(find_variant(function, (const layout_code[2 * FUNCTION_MOST_ARGUMENTS]){0}, &usual));
    const wf_status status = needs_frame(usual->compiled) ? take_frame(usual, &taken) : WF_OK;
    leave_frame(taken);
    return status;
}

/* On OpenCL, memory is a handle, which is apart from any other and always aligned. */
static wf_status find_layout(const wf_function *function, void *const *results,
                             const void *const *arguments, layout_code *layout)
{
    const size_t count = function->argument_count;
    if (!results || (count > 0 && !arguments))
        return error_set(WF_ERROR_ARGUMENT, "wf_call: the list of results or arguments is NULL");
    const bool is_address = device_backend(function->context->device) != WF_BACKEND_OPENCL;
    for (size_t at = 0; at < count + function->result_count; at++) {
        const function_argument *own = &function->arguments[at];
        const void *memory = at < count ? arguments[at] : results[at - count];
        if (!memory && own->bytes > 0)
            return at < count
                       ? error_set(WF_ERROR_ARGUMENT, "wf_call: argument %s is NULL", own->name)
                       : error_set(WF_ERROR_ARGUMENT, "wf_call: result %zu is NULL", at - count);
        const bool is_number = at < count && own->is_number;
        layout[at] = is_address && !is_number && (uintptr_t)memory % KERNEL_ALIGNMENT != 0;
        for (size_t other = 0; at >= count && own->bytes > 0 && other < at; other++) {
            const function_argument *theirs = &function->arguments[other];
            const void *earlier = other < count ? arguments[other] : results[other - count];
            if ((other < count && theirs->is_number) || theirs->bytes == 0 ||
                (is_address ? !memory_overlaps(memory, own->bytes, earlier, theirs->bytes)
                            : memory != earlier))
                continue;
            if (other >= count || memory != earlier || own->bytes != theirs->bytes)
                return error_set(WF_ERROR_ARGUMENT,
                                 "wf_call: result %zu overlaps %s; it may only be all of an "
                                 "argument's memory",
                                 at - count, other < count ? theirs->name : "another result");
            layout[other] |= (layout_code)(LAYOUT_RESULT * (at - count + 1));
        }
    }
    return WF_OK;
}

static wf_array read_number(const wf_function *function, size_t position, const void *memory)
{
    const wf_dtype dtype = function->arguments[position].type.dtype;
    if (!(function->body->items.items[position].symbol & SYMBOL_WEAK))
        return number_make(dtype, 0, scalar_load(dtype, memory, 0));
    return dtype == WF_F64   ? wf_real(*(const double *)memory)
           : dtype == WF_I64 ? wf_int(*(const int64_t *)memory)
           : dtype == WF_U64 ? wf_uint(*(const uint64_t *)memory)
                             : wf_bool(*(const bool *)memory);
}

static wf_status bind_numbers(const wf_function *function, const void *const *arguments,
                              const int32_t *inputs, uint64_t *slots)
{
    STACK(wf_array, 128) values;
    STACK_INIT(values);
    if (!STACK_RESERVE(values, function->numbers.count))
        return error_out_of_memory();
    const function_number *numbers = function->numbers.items;
    for (size_t at = 0;
         at < function->numbers.count && (size_t)numbers[at].item < function->argument_count; at++)
        values.items[at] =
            read_number(function, (size_t)numbers[at].item, arguments[numbers[at].item]);
    wf_status status = numbers_compute(function, "wf_call", values.items);
    for (size_t at = 0; status == WF_OK && at < function->numbers.count; at++)
        if (numbers[at].is_passed)
            status = numbers_encode(function, at, values.items[at], &slots[*inputs++]);
    STACK_FREE(values);
    return status;
}

static wf_status run(const wf_function *function, const program *compiled, const workspace *memory,
                     void *const *results, const void *const *arguments)
{
    uint64_t on_stack[SLOTS_ON_STACK], *slots = memory ? memory->slots : on_stack;
    program_fill_slots(compiled, memory, slots);
    const int32_t *input = compiled->inputs.items;
    for (size_t at = 0; at < function->argument_count; at++)
        if (!function->arguments[at].is_number)
            slots[*input++] = (uintptr_t)arguments[at];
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
    for (size_t at = 0; at < function->argument_count; at++) {
        const function_argument *each = &function->arguments[at];
        arrays[at] = each->is_number ? read_number(function, at, arguments[at])
                                     : wf_from_host(function->context, each->type.dtype,
                                                    each->type.shape, arguments[at]);
    }
    for (size_t at = 0; at < function->result_count; at++)
        bytes[at] = function->results[at].bytes;
    wf_status status = wf_apply(function, arrays, arrays);
    if (status == WF_OK)
        status = wf_read_many(function->result_count, arrays, results, bytes);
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
    layout_code layout[2 * FUNCTION_MOST_ARGUMENTS];
    TRY(find_layout(function, results, arguments, layout));
    if (!atomic_load_explicit(&function->variants, memory_order_relaxed))
        return interpret_call(function, results, arguments);
    variant *chosen;
    frame *taken = NULL;
    TRY(find_variant(function, layout, &chosen));
    wf_status status = needs_frame(chosen->compiled) ? take_frame(chosen, &taken) : WF_OK;
    if (status == WF_OK)
        status = run(function, chosen->compiled, taken ? taken->memory : NULL, results, arguments);
    leave_frame(taken);
    return status;
}
