#include "src/ops/carried.h"

#include "src/graph/shape.h"
#include "src/graph/symbol.h"

#include <weft/weft.h>

wf_status carried_replace(wf_array *place, wf_array value)
{
    const wf_array before = *place;
    *place = wf_is_no_array(value) ? value : wf_hold(value);
    wf_release(before);
    return tag_kind_of(*place) == TAG_ERROR ? failure_report(*place) : WF_OK;
}

wf_status carried_begin(carried_values *begun, const loop_request *request)
{
    *begun = (carried_values){.request = request,
                              .now = calloc(2 * request->count + 1, sizeof(wf_array))};
    if (!begun->now)
        return error_out_of_memory();
    begun->next = begun->now + request->count;
    for (size_t at = 0; at < request->count; at++)
        TRY(carried_replace(&begun->now[at], request->initial[at]));
    return WF_OK;
}

void carried_end(carried_values *ended)
{
    for (size_t at = 0; ended->now && at < 2 * ended->request->count; at++)
        wf_release(ended->now[at]);
    wf_release(ended->condition);
    free(ended->now);
}

wf_status carried_test(carried_values *values)
{
    const wf_scope scope = wf_scope_begin();
    wf_array condition = {0};
    wf_status status = values->request->test(values->request->user, values->now, &condition);
    if (status == WF_OK)
        status = carried_replace(&values->condition, wf_astype(condition, WF_BOOL));
    wf_scope_end(scope);
    return status;
}

static wf_status report_change(const loop_request *request, size_t at, wf_array before,
                               wf_array after)
{
    const wf_dtype first = wf_dtype_of(before), second = wf_dtype_of(after);
    const wf_shape from = wf_shape_of(before), to = wf_shape_of(after);
    if (request->names && request->names[at])
        error_format("'%s'", request->names[at]);
    else
        error_format("value %zu", at);
    return error_set(first == second ? WF_ERROR_SHAPE : WF_ERROR_TYPE,
                     "%s: %s is carried round the loop, so it must keep its type and shape, but a "
                     "trip changes it from %s %s to %s %s",
                     request->test ? "while" : "for", wf_last_error(), wf_dtype_name(first),
                     SHAPE_TEXT(from.rank, from.extents), wf_dtype_name(second),
                     SHAPE_TEXT(to.rank, to.extents));
}

static wf_status settle(carried_values *values, size_t at, wf_array updated)
{
    const wf_array before = values->now[at];
    const bool was_array = !wf_is_no_array(before) && !symbol_is_number(before);
    if (was_array && symbol_is_number(updated))
        updated = wf_full(wf_context_of(before), wf_dtype_of(before), wf_shape_of(before), updated);
    if (values->request->test && wf_size(values->condition) != 1)
        updated =
            wf_where(values->condition, updated, wf_is_no_array(before) ? wf_bool(false) : before);
    TRY(carried_replace(&values->next[at], updated));
    wf_shape from = was_array ? wf_shape_of(before) : WF_SHAPE();
    const wf_shape to = wf_shape_of(updated);
    /* What began as a number may take several trips to reach its whole shape. */
    if (symbol_is_number(values->request->initial[at]))
        (void)shape_broadcast(&from, (int)to.rank, to.extents);
    return !was_array || (wf_dtype_of(before) == wf_dtype_of(updated) && shape_equal(&from, &to))
               ? WF_OK
               : report_change(values->request, at, before, updated);
}

wf_status carried_advance(carried_values *values, wf_array counter)
{
    const loop_request *request = values->request;
    wf_array *updated = calloc(request->count + 1, sizeof *updated);
    if (!updated)
        return error_out_of_memory();
    const wf_scope scope = wf_scope_begin();
    wf_status status = request->body(request->user, counter, values->now, updated);
    for (size_t at = 0; status == WF_OK && at < request->count; at++)
        if (!wf_is_no_array(updated[at]))
            status = settle(values, at, updated[at]);
    wf_scope_end(scope);
    free(updated);
    return status;
}
