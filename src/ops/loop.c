#include "src/graph/array.h"
#include "src/graph/block.h"
#include "src/graph/growth.h"
#include "src/graph/pairs.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/graph/symbol.h"
#include "src/ops/carried.h"
#include "src/ops/create.h"

#include <inttypes.h>
#include <weft/weft.h>

/* A loop whose body is being traced. */
typedef struct tracing {
    const loop_request *request;
    wf_array trips;
    wf_array trip;         /* a symbol: 0, 1, 2, ... */
    uint64_t first_serial; /* the trip's, which is older than the placeholders */
    carried_values values;
    wf_array *initial; /* temporaries, in the types that the trips have settled on */
    bool is_refused;   /* building it trip by trip would be wrong too */
    struct tracing *outer;
} tracing;

static _Thread_local tracing *innermost;

static wf_array literal(int64_t value)
{
    return array_literal(wf_int(value));
}

static wf_status check_bound(wf_array bound)
{
    TRY(wf_check(bound));
    if (!symbol_is_number(bound) || dtype_is_float(wf_dtype_of(bound)))
        return error_set(WF_ERROR_TYPE, "range: needs integers, not %s",
                         symbol_is_number(bound) ? "a float" : "an array");
    return WF_OK;
}

static wf_status count_trips(wf_array start, wf_array stop, wf_array step, wf_array *trips)
{
    int64_t stride, count;
    TRY(check_bound(start));
    TRY(check_bound(stop));
    TRY(check_bound(step));
    TRY(wf_read_int(step, &stride));
    if (stride == 0)
        return error_set(WF_ERROR_ARGUMENT, "range: the step is 0");
    const wf_array steps = wf_floor_divide(wf_sub(start, stop), wf_int(stride));
    *trips = wf_maximum(wf_negative(steps), wf_int(0));
    if (symbol_flags(*trips) & SYMBOL_ON_HOST)
        return symbol_confine(*trips, 0, WF_MAX_TRIPS);
    *trips = symbol_read(*trips);
    TRY(wf_check(*trips));
    if (wf_read_int(*trips, &count) != WF_OK || count > WF_MAX_TRIPS)
        return error_set(WF_ERROR_LIMIT, "range: a loop may make at most %d trips", WF_MAX_TRIPS);
    return WF_OK;
}

wf_array loop_count_trips(wf_array start, wf_array stop, wf_array step)
{
    wf_array trips = {0};
    const wf_status status = count_trips(start, stop, step, &trips);
    return status == WF_OK ? trips : array_error(status);
}

bool loop_find_trips(const struct node *symbol, int64_t *trips)
{
    for (const tracing *each = innermost; each; each = each->outer)
        if (each->first_serial == symbol->serial)
            return !each->request->test && wf_read_int(each->trips, trips) == WF_OK;
    return false;
}

bool loop_carries_since(const struct node *array, const struct node *older)
{
    if (array->kind != NODE_BUFFER || array->data)
        return false;
    for (const tracing *each = innermost; each; each = each->outer)
        if (older->serial < each->first_serial && each->first_serial < array->serial)
            return true;
    return false;
}

static wf_array placeholder_like(wf_context *context, wf_array model)
{
    if (symbol_is_number(model))
        return symbol_create(context, model, false);
    const wf_dtype dtype = dtype_real_of(wf_dtype_of(model));
    const wf_array made = wf_placeholder(context, dtype, wf_shape_of(model));
    return dtype == wf_dtype_of(model)
               ? made
               : wf_complex_from(made, wf_placeholder(context, dtype, wf_shape_of(model)));
}

static wf_array find_counter(const tracing *job)
{
    const loop_request *request = job->request;
    if (request->test)
        return job->trip;
    const wf_array step = symbol_read(request->step);
    const wf_array moved =
        create_holds(wf_equal(step, wf_int(1))) ? job->trip : wf_mul(job->trip, step);
    return create_holds(wf_equal(request->start, wf_int(0))) ? moved
                                                             : wf_add(moved, request->start);
}

static wf_status trace_once(tracing *job)
{
    const loop_request *request = job->request;
    for (size_t at = 0; at < request->count; at++)
        if (!wf_is_no_array(request->initial[at]))
            TRY(carried_replace(&job->values.now[at],
                                placeholder_like(request->context, job->initial[at])));
    if (request->test)
        TRY(carried_test(&job->values));
    return carried_advance(&job->values, find_counter(job));
}

/* Whether the first trip would still see the number, rounded at most to float32. */
static bool survives_in(wf_dtype dtype, wf_array number)
{
    const wf_dtype from = wf_dtype_of(number);
    if (dtype_is_inexact(dtype) && dtype_bytes(dtype) >= 4)
        return true;
    if (symbol_is(number))
        return from == WF_BOOL || (dtype != WF_BOOL && !dtype_is_inexact(from));
    return create_holds(wf_equal(wf_astype(wf_astype(number, dtype), WF_F64), number));
}

/* Gives what began as a number the type and shape of its update, and says whether that changed it.
 */
static bool retype(wf_context *context, wf_array *initial, wf_array updated)
{
    const wf_dtype from = wf_dtype_of(*initial), to = wf_dtype_of(updated);
    const wf_shape before = wf_shape_of(*initial), after = wf_shape_of(updated);
    if (!symbol_is_number(*initial) && shape_equal(&before, &after))
        return false;
    if (!wf_is_weak(updated) || !wf_is_weak(*initial))
        *initial =
            wf_full(context, wf_is_weak(updated) ? from : to, wf_shape_of(updated), *initial);
    else if (to > from)
        *initial = wf_mul(*initial, to == WF_F64 ? wf_real(1) : wf_int(1));
    else
        return false;
    return true;
}

static wf_status trace_until_settled(tracing *job)
{
    const loop_request *request = job->request;
    /* bool, integer, float and array are the most kinds that one value passes through. */
    for (size_t round = 0; round <= 4 * request->count; round++) {
        TRY(trace_once(job));
        bool changed = false;
        for (size_t at = 0; at < request->count; at++) {
            TRY(wf_check(job->values.next[at]));
            if (wf_is_weak(job->values.next[at]) &&
                dtype_is_complex(wf_dtype_of(job->values.next[at])))
                return error_set(WF_ERROR_TYPE, "it carries a complex number");
            if (symbol_is_number(job->initial[at]) && !wf_is_weak(job->values.next[at]) &&
                !survives_in(wf_dtype_of(job->values.next[at]), job->initial[at]))
                return error_set(WF_ERROR_TYPE, "a number does not fit the type of its update");
            if (!wf_is_no_array(request->initial[at]))
                changed |= retype(request->context, &job->initial[at], job->values.next[at]);
        }
        if (!changed)
            return WF_OK;
    }
    return error_set(WF_ERROR_TYPE, "what it carries keeps changing its type or shape");
}

static wf_status add_converted(node_list *list, wf_context *context, wf_array value, wf_dtype dtype)
{
    operand found;
    TRY(operand_acquire("loop", value, &found));
    node *converted = NULL;
    wf_status status = WF_OK;
    if (found.array && found.array->context != context)
        status = error_set(WF_ERROR_HANDLE, "loop: the arrays belong to two contexts");
    else if (found.array && found.dtype == dtype)
        converted = node_retain(found.array);
    else
        status = operand_convert("loop", context, &found, dtype, &converted);
    if (status == WF_OK && !node_list_add(list, converted))
        status = error_out_of_memory();
    node_release(converted);
    operands_release(1, &found);
    return status;
}

/* The block carries a complex array as its two parts, so that each element stays by itself. */
static wf_status add_parts(node_list *list, wf_context *context, wf_array value, wf_dtype dtype)
{
    if (!dtype_is_complex(dtype))
        return add_converted(list, context, value, dtype);
    TRY(add_converted(list, context, wf_real_part(value), dtype_real_of(dtype)));
    return add_converted(list, context, wf_imag_part(value), dtype_real_of(dtype));
}

/* What the block is made from. The trip's number is carried last. */
typedef struct loop_parts {
    node_list arguments, outputs, operands, results;
} loop_parts;

static wf_status list_parts(tracing *job, loop_parts *parts)
{
    wf_context *context = job->request->context;
    const size_t count = job->request->count;
    wf_array *now = job->values.now, *next = job->values.next;
    for (size_t at = 0; at < count; at++) {
        if (!wf_is_no_array(now[at]))
            continue;
        TRY(carried_replace(&now[at], placeholder_like(context, next[at])));
        job->initial[at] = wf_zeros(context, wf_dtype_of(next[at]), wf_shape_of(next[at]));
    }
    for (size_t at = 0; at < count; at++)
        TRY(add_parts(&parts->arguments, context, now[at], wf_dtype_of(now[at])));
    TRY(node_list_acquire(&parts->arguments, "loop", 1, &job->trip));
    for (int updated = 0; updated < 2; updated++) {
        for (size_t at = 0; at < count; at++)
            TRY(add_parts(&parts->outputs, context, (updated ? next : job->initial)[at],
                          wf_dtype_of(now[at])));
        TRY(add_converted(&parts->outputs, context,
                          updated ? wf_add(job->trip, literal(1)) : literal(0), WF_I64));
    }
    if (job->request->test) {
        const wf_array condition =
            wf_full(context, WF_BOOL, wf_shape_of(job->values.condition), job->values.condition);
        const wf_array tests[] = {condition, wf_size(condition) == 1
                                                 ? wf_reshape(condition, WF_SHAPE())
                                                 : wf_any(condition, WF_ALL_AXES, false)};
        TRY(node_list_acquire(&parts->outputs, "while", 2, tests));
    }
    /* A count is never compiled in. */
    return add_converted(&parts->operands, context,
                         symbol_is(job->trips) ? job->trips : wf_int((int64_t)job->trips.bits),
                         WF_I64);
}

static bool keeps_elements(const routine *body, int32_t position, int which)
{
    const record *each = &body->items.items[position].node;
    const int64_t *attributes = routine_extents(body, position) + each->rank;
    const int32_t source = each->operands[which];
    bool keeps = each->kind == NODE_VIEW;
    for (int axis = 0, latest = -1; keeps && axis < body->items.items[source].node.rank; axis++) {
        const view_axis rule = view_axis_at(attributes, axis);
        const int64_t extent = routine_extents(body, source)[axis];
        keeps = extent == 1 || (rule.axis > latest && rule.step == 1 && rule.offset == 0 &&
                                routine_extents(body, position)[rule.axis] == extent);
        latest = extent == 1 ? latest : (int)rule.axis;
    }
    return keeps || each->kind == NODE_MAP || each->kind == NODE_RESHAPE ||
           each->kind == NODE_BUNDLE || each->kind == NODE_RESULT ||
           (each->kind == NODE_GATHER && which == 1);
}

/* Elements that stop by themselves must not depend on one another. */
static wf_status check_own_elements(const block *loop)
{
    bool *varies = loop_find_varying(loop), is_own = true;
    if (!varies)
        return error_out_of_memory();
    /* The items after these only ask whether the condition holds anywhere. */
    int32_t last = 0;
    for (size_t at = 0; at + 1 < loop->body->outputs.count; at++)
        last = loop->body->outputs.items[at] > last ? loop->body->outputs.items[at] : last;
    for (int32_t at = 0; at <= last; at++) {
        const record *each = &loop->body->items.items[at].node;
        for (int which = 0; which < each->operand_count; which++)
            is_own &= !varies[each->operands[which]] || keeps_elements(loop->body, at, which);
    }
    free(varies);
    return is_own ? WF_OK
                  : error_set(WF_ERROR_ARGUMENT,
                              "while: the condition is an array, so each element stops by itself, "
                              "and may read what the loop carries only at its own element; use "
                              "any(...) for one condition");
}

/* Whether anything but its own increment uses the trip's number. */
static bool uses_trip(const routine *body, int32_t trip)
{
    int users = 0;
    for (size_t at = 0; at < body->items.count; at++)
        for (int which = 0; which < body->items.items[at].node.operand_count; which++)
            users += body->items.items[at].node.operands[which] == trip;
    for (size_t at = 0; at < body->outputs.count; at++)
        users += body->outputs.items[at] == trip;
    return users > 1;
}

static void remove_node(node_list *list, size_t at)
{
    node_release(list->items[at]);
    memmove((void *)(list->items + at), (void *)(list->items + at + 1),
            (--list->count - at) * sizeof(node *));
}

static wf_status capture_body(loop_parts *parts, routine **body)
{
    while (parts->operands.count > 1)
        remove_node(&parts->operands, 1);
    return routine_capture(ROUTINE_TAKES_CHEAP, parts->arguments.count, parts->arguments.items,
                           parts->outputs.count, parts->outputs.items, &parts->operands, body);
}

static wf_status create_block(tracing *job, loop_parts *parts)
{
    block fields = {.kind = job->request->test ? BLOCK_WHILE : BLOCK_FOR};
    TRY(list_parts(job, parts));
    const size_t count = parts->arguments.count - 1;
    TRY(capture_body(parts, &fields.body));
    fields.counts = uses_trip(fields.body, (int32_t)count);
    if (!fields.counts) {
        routine_release(fields.body);
        remove_node(&parts->arguments, count);
        remove_node(&parts->outputs, 2 * count + 1);
        remove_node(&parts->outputs, count);
        TRY(capture_body(parts, &fields.body));
    }
    fields.operand_count = (int32_t)parts->operands.count;
    fields.result_count = (int32_t)parts->arguments.count;
    block *made = block_create(&fields);
    routine_release(fields.body);
    for (int32_t at = 0; made && at < made->result_count; at++)
        made->results[at].type =
            (array_type){parts->arguments.items[at]->dtype, node_shape(parts->arguments.items[at])};
    const wf_status status = made && job->request->test && wf_size(job->values.condition) != 1
                                 ? check_own_elements(made)
                                 : WF_OK;
    if (status != WF_OK) {
        job->is_refused = true;
        block_free(made);
        return status;
    }
    TRY(block_apply(job->request->context, made, parts->operands.items, &parts->results));
    for (size_t at = 0; at < count; at++)
        parts->results.items[at]->symbol = parts->arguments.items[at]->symbol;
    for (size_t at = 0; at < job->request->count; at++) {
        node **own = &parts->results.items[at], *joined;
        if (!dtype_is_complex(wf_dtype_of(job->values.now[at])))
            continue;
        TRY(pairs_join(own[0], own[1], &joined));
        remove_node(&parts->results, at + 1);
        node_release(*own);
        *own = joined;
    }
    return WF_OK;
}

/* Gives the results' nodes in `parts`. */
static wf_status trace_loop(tracing *job, loop_parts *parts)
{
    const loop_request *request = job->request;
    job->initial = calloc(request->count, sizeof *job->initial);
    if (!job->initial)
        return error_out_of_memory();
    memcpy(job->initial, request->initial, request->count * sizeof *job->initial);
    TRY(carried_begin(&job->values, request));
    TRY(wf_check(job->trip = symbol_create(request->context, wf_int(0), false)));
    node *trip = handle_node(job->trip);
    job->first_serial = trip->serial;
    node_release(trip);
    job->outer = innermost;
    innermost = job;
    growth_pauses++;
    wf_status status = trace_until_settled(job);
    innermost = job->outer;
    if (status == WF_OK)
        status = create_block(job, parts);
    growth_pauses--;
    return status;
}

static wf_status build_node(tracing *job, wf_array *results)
{
    loop_parts parts;
    node_list *lists[] = {&parts.arguments, &parts.outputs, &parts.operands, &parts.results};
    for (int at = 0; at < 4; at++)
        STACK_INIT(*lists[at]);
    const wf_scope scope = wf_scope_begin();
    wf_status status = trace_loop(job, &parts);
    wf_scope_end(scope);
    carried_end(&job->values);
    free(job->initial);
    if (status == WF_OK)
        status = node_list_hand_over(&parts.results, results);
    for (int at = 0; at < 4; at++)
        node_list_clear(lists[at]);
    return status;
}

wf_status loop_build(const loop_request *request, wf_array *results)
{
    wf_context *context = request->context;
    if (context && context->hooks)
        return loop_unroll(request, "A loop is written out trip by trip, as it is between ranks.",
                           results);
    tracing job = {.request = request};
    if (!request->test)
        TRY(count_trips(request->start, request->stop, request->step, &job.trips));
    else if (context)
        job.trips = wf_int(context_option(context, WF_OPT_MAX_TRIPS));
    if (!context || (request->count == 0 && request->test) ||
        (!request->test && create_holds(wf_equal(job.trips, wf_int(0)))))
        return loop_unroll(request, NULL, results);
    if (request->count == 0)
        return WF_OK;
    /* Numbers alone are worked out on the host, so that they can still set a shape afterwards. */
    bool has_array = false;
    const wf_status status = build_node(&job, results);
    for (size_t at = 0; status == WF_OK && at < request->count; at++)
        has_array |= !wf_is_weak(results[at]) || symbol_is(request->initial[at]);
    if (status == WF_ERROR_MEMORY || job.is_refused ||
        (status == WF_OK && (has_array || symbol_guards || innermost || symbol_is(job.trips))))
        return status;
    /* A `while` is written out by running it, which cannot be done on placeholders. */
    if (request->test && symbol_guards && status == WF_ERROR_ARGUMENT)
        return error_set(status,
                         "while: a compiled loop must not need to know a value that changes, as a "
                         "mask, a shape or an index by a carried number does (%s)",
                         wf_last_error());
    if (request->test && symbol_guards && status != WF_OK)
        return status;
    return loop_unroll(request,
                       "A loop is written out trip by trip, because its body needs to know a value "
                       "that changes: for a mask, a shape, or the length or range of a slice.",
                       results);
}
