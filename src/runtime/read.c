/* Evaluating for the caller, and handing over the results. */
#include "src/runtime/read.h"

#include "src/graph/growth.h"
#include "src/graph/hooks.h"
#include "src/graph/loan.h"
#include "src/graph/roots.h"
#include "src/graph/shape.h"
#include "src/graph/symbol.h"
#include "support/float_mode.h"

#include <weft/weft.h>

/* A result this small is always stored, since it often stands for a whole pass over the data. */
enum { ALWAYS_STORED_BYTES = 64 };

/* For results that leave the context. `status` is the caller's so far: ranks agree on that too. */
static wf_status evaluate_to_read(const char *caller, wf_status status, size_t count,
                                  const trace_root *roots)
{
    const context_hooks *hooks = roots[0].array->context->hooks;
    if (hooks)
        return hooks->evaluate_to_read(caller, status, count, roots);
    return status == WF_OK ? growth_evaluate(count, roots) : status;
}

static wf_status check_destinations(const root_list *roots, void *const *destinations,
                                    const size_t *bytes)
{
    if (roots->operands.count > 0 && (!destinations || !bytes))
        return error_set(WF_ERROR_ARGUMENT, "wf_read_many: the destinations or sizes are NULL");
    for (size_t at = 0; at < roots->operands.count; at++) {
        const operand *each = &roots->operands.items[at];
        const size_t needed = each->array ? node_bytes(each->array) : wf_dtype_size(each->dtype);
        if (bytes[at] != needed)
            return error_set(
                WF_ERROR_ARGUMENT, "wf_read: a %s array of shape %s takes %zu bytes, not %zu",
                wf_dtype_name(each->dtype),
                each->array ? SHAPE_TEXT(each->array->rank, each->array->extents) : "()", needed,
                bytes[at]);
        if (!destinations[at] && needed > 0)
            return error_set(WF_ERROR_ARGUMENT, "wf_read: the destination is NULL");
        for (size_t other = 0; other < at; other++)
            if (memory_overlaps(destinations[at], needed, destinations[other], bytes[other]))
                return error_set(WF_ERROR_ARGUMENT,
                                 "wf_read_many: destinations %zu and %zu overlap", other, at);
    }
    return WF_OK;
}

/* Swaps a reference to borrowed memory for one to a copy. */
static wf_status make_private(buffer **data)
{
    buffer *original = *data;
    if (!original || !original->borrowed)
        return WF_OK;
    *data = NULL;
    wf_status status = buffer_create(original->owner, original->bytes, data);
    if (status == WF_OK)
        status = buffer_copy(*data, original);
    buffer_release(original);
    return status;
}

static void write_number(const operand *number, void *destination)
{
    const float_mode mode = float_mode_enter();
    scalar_store(dtype_real_of(number->dtype), destination, 0, number->value);
    if (dtype_is_complex(number->dtype))
        scalar_store(WF_F64, destination, 1, (scalar){.real = number->imaginary});
    float_mode_leave(mode);
}

/* Copies out whatever the kernels did not write directly. Every result is secured before the
 * first is written, since a destination may be the memory that another result wraps. */
static wf_status deliver(const root_list *roots, void *const *destinations)
{
    const size_t count = roots->operands.count;
    STACK(buffer *, 8) results;
    STACK_INIT(results);
    wf_status status = STACK_RESERVE(results, count) ? WF_OK : error_out_of_memory();
    wf_context *lender = NULL;
    for (size_t at = 0; status == WF_OK && at < count; at++) {
        node *array = roots->operands.items[at].array;
        buffer *data = array ? node_data(array) : NULL;
        if (data && data->borrowed)
            lender = array->context->local;
        if (data && data->borrowed &&
            (count > 1 ||
             memory_overlaps(data->memory, data->bytes, destinations[at], data->bytes)))
            status = make_private(&data);
        results.items[results.count++] = data;
    }
    for (size_t at = 0; at < results.count; at++) {
        const buffer *data = results.items[at];
        if (status == WF_OK && data && data->bytes > 0)
            status = buffer_download(destinations[at], data);
        else if (status == WF_OK && !roots->operands.items[at].array)
            write_number(&roots->operands.items[at], destinations[at]);
        buffer_release(results.items[at]);
    }
    STACK_FREE(results);
    if (lender)
        stripes_wake(&lender->graph);
    return status;
}

static wf_status read_roots(root_list *roots, void *const *destinations, const size_t *bytes)
{
    const size_t count = roots->operands.count;
    wf_context *context = roots->context;
    const wf_status checked = check_destinations(roots, destinations, bytes);
    if (!context)
        return checked == WF_OK ? deliver(roots, destinations) : checked;
    if (checked != WF_OK)
        return evaluate_to_read("wf_read", checked, roots->arrays.count, roots->arrays.items);

    bool overwrites_loan = false;
    for (size_t at = 0; at < count; at++)
        overwrites_loan |= loans_overlap(context, destinations[at], bytes[at]);
    const bool direct = !overwrites_loan && device_shares_host_memory(context->device);
    for (size_t at = 0, root = 0; direct && at < count; at++) {
        if (!roots->operands.items[at].array)
            continue;
        trace_root *each = &roots->arrays.items[root++];
        each->destination = bytes[at] > ALWAYS_STORED_BYTES ? destinations[at] : NULL;
        each->unaligned = (uintptr_t)destinations[at] % 16 != 0;
    }
    TRY(evaluate_to_read("wf_read", WF_OK, roots->arrays.count, roots->arrays.items));
    TRY(deliver(roots, destinations));
    for (size_t at = 0; overwrites_loan && at < count; at++)
        loans_overwritten(context, destinations[at], bytes[at]);
    return WF_OK;
}

wf_status wf_read_many(size_t count, const wf_array *arrays, void *const *destinations,
                       const size_t *bytes)
{
    root_list roots;
    wf_status status = roots_acquire("wf_read", count, arrays, &roots);
    if (status == WF_OK)
        status = read_roots(&roots, destinations, bytes);
    roots_release(&roots);
    return status;
}

wf_status wf_read(wf_array array, void *destination, size_t bytes)
{
    return wf_read_many(1, &array, &destination, &bytes);
}

/* A NULL `value` goes the way of any read, so that ranks agree on the error. */
static wf_status read_element(const char *caller, wf_array array, wf_dtype wanted, void *value)
{
    operand found;
    TRY(operand_acquire(caller, symbol_fix(array), &found));
    uint64_t bits = 0;
    wf_status status = WF_OK;
    if (dtype_is_complex(found.dtype))
        status = error_set(WF_ERROR_TYPE, "%s: needs a real number, not %s", caller,
                           wf_dtype_name(found.dtype));
    else if (found.array && found.array->size != 1)
        status = error_set(WF_ERROR_SHAPE, "%s: needs one element, but the shape is %s", caller,
                           SHAPE_TEXT(found.array->rank, found.array->extents));
    else if (found.array || !value)
        status = wf_read(array, value ? &bits : NULL, wf_dtype_size(found.dtype));
    operands_release(1, &found);
    TRY(status);

    if (found.array) {
        const float_mode mode = float_mode_enter();
        found.value = scalar_decode(found.dtype, bits);
        float_mode_leave(mode);
    }
    /* As a weak integer, a uint64 is refused where it would wrap. */
    if (found.dtype == WF_U64)
        found.flags |= TAG_WEAK;
    scalar converted;
    TRY(operand_convert_number(caller, &found, wanted, &converted));
    scalar_store(wanted, value, 0, converted);
    return WF_OK;
}

wf_status wf_read_real(wf_array array, double *value)
{
    return read_element("wf_read_real", array, WF_F64, value);
}

wf_status wf_read_int(wf_array array, int64_t *value)
{
    return read_element("wf_read_int", array, WF_I64, value);
}

wf_status array_evaluated_buffer(const char *caller, wf_array array, buffer **retained)
{
    trace_root root = {0};
    TRY(operand_node(caller, array, &root.array));
    wf_status status = evaluate_to_read(caller, WF_OK, 1, &root);
    buffer *data = status == WF_OK ? node_data(root.array) : NULL;
    if (status == WF_OK)
        status = make_private(&data);
    stripes_wake(&root.array->context->local->graph);
    node_release(root.array);
    if (status == WF_OK)
        *retained = data;
    else
        buffer_release(data);
    return status;
}

wf_status array_evaluate_into(wf_array array, buffer *destination)
{
    trace_root root = {.destination = destination->memory, .unaligned = !destination->aligned};
    TRY(operand_node("evaluate into", array, &root.array));
    wf_status status = evaluate_to_read("evaluate into", WF_OK, 1, &root);
    buffer *data = status == WF_OK ? node_data(root.array) : NULL;
    if (data && data->bytes > 0)
        status = buffer_copy(destination, data);
    buffer_release(data);
    stripes_wake(&root.array->context->local->graph);
    node_release(root.array);
    return status;
}
