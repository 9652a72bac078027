/* The gradient through a `for` is made of loops too. A first pass keeps the state at the start of
 * each stretch of about sqrt(trips) trips. Then, from the last stretch to the first, one loop runs
 * the stretch again and keeps every state, and another goes back through those. */
#include "src/gradient/rule_loop.h"

#include "src/gradient/reverse.h"
#include "src/graph/scope.h"
#include "src/graph/symbol.h"
#include "src/ops/loop.h"
#include "src/ops/moving_slice.h"

#include <math.h>
#include <weft/weft.h>

/* A state has `count` arrays, and an adjoint has their cotangents and then the operands'. Where a
 * value has no gradient, an adjoint has "no array". */
typedef struct reversal {
    const block *loop;
    wf_context *context;
    size_t count, adjoint_count;
    wf_array *operands;
    int64_t stretch;
} reversal;

typedef struct stretch {
    const reversal *whole;
    wf_array first;         /* the number of its first trip */
    const wf_array *states; /* stacks, for going back through */
} stretch;

typedef wf_status stretch_trip(const stretch *part, wf_array counter, const wf_array *carried,
                               wf_array *updated);

static wf_status build_outputs(const reversal *job, loop_output which, const wf_array *operands,
                               const wf_array *state, wf_array trip, wf_array *outputs)
{
    node_list inputs, built;
    STACK_INIT(inputs);
    STACK_INIT(built);
    const size_t operand_count = (size_t)job->loop->operand_count;
    wf_status status = node_list_acquire(&inputs, "grad", operand_count, operands);
    if (status == WF_OK && state)
        status = node_list_acquire(&inputs, "grad", job->count, state);
    trip = state && job->loop->counts ? wf_full(job->context, WF_I64, WF_SHAPE(), trip)
                                      : wf_no_array();
    if (status == WF_OK && !wf_is_no_array(trip))
        status = node_list_acquire(&inputs, "grad", 1, &trip);
    replay graph = {0};
    if (status == WF_OK)
        status = loop_replay(&graph, job->loop, inputs.items,
                             state ? inputs.items + operand_count : NULL);
    if (status == WF_OK)
        status = replay_build(&graph, job->count, loop_outputs(job->loop, which), &built);
    if (status == WF_OK)
        status = node_list_hand_over(&built, outputs);
    for (size_t at = 0; status == WF_OK && at < job->count; at++)
        status = wf_check(outputs[at] = wf_astype(outputs[at], wf_dtype_of(outputs[at])));
    replay_end(&graph);
    node_list_clear(&inputs);
    node_list_clear(&built);
    return status;
}

static size_t pack(size_t count, const wf_array *like, const wf_array *spread, wf_array *packed)
{
    size_t used = 0;
    for (size_t at = 0; at < count; at++)
        if (!wf_is_no_array(like[at]))
            packed[used++] = spread[at];
    return used;
}

static void unpack(size_t count, const wf_array *like, const wf_array *packed, wf_array *spread)
{
    for (size_t at = 0; at < count; at++)
        spread[at] = wf_is_no_array(like[at]) ? like[at] : *packed++;
}

/* `work` has room for five adjoints. Without a state, this goes back through the initial values. */
static wf_status pull_with(const reversal *job, const wf_array *state, wf_array trip,
                           const wf_array *adjoint, wf_array *earlier, wf_array *work)
{
    const size_t count = job->count, total = job->adjoint_count;
    wf_array *inputs = work, *variables = work + total, *gradients = variables + total,
             *outputs = gradients + total;
    size_t variable_count = 0;
    for (size_t at = state ? 0 : count; at < total; at++) {
        inputs[at] = state && at < count ? state[at] : job->operands[at - count];
        if (!wf_is_no_array(adjoint[at]))
            variables[variable_count++] = inputs[at] = wf_variable(inputs[at]);
    }
    TRY(build_outputs(job, state ? LOOP_UPDATED : LOOP_INITIAL, inputs + count,
                      state ? inputs : NULL, trip, outputs));
    wf_array *seeds = outputs + total;
    const size_t seed_count = pack(count, adjoint, adjoint, seeds);
    pack(count, adjoint, outputs, outputs);
    TRY(reverse_differentiate(gradients, seed_count, outputs, seeds, variable_count, variables));
    for (size_t at = state ? 0 : count; at < total; at++) {
        const wf_array before = adjoint[at];
        if (wf_is_no_array(before))
            earlier[at] = before;
        else if (at < count || symbol_is_number(before))
            earlier[at] = wf_astype(*gradients++, dtype_working(wf_dtype_of(inputs[at])));
        else
            earlier[at] = wf_add(before, *gradients++);
    }
    return WF_OK;
}

static wf_status pull(const reversal *job, const wf_array *state, wf_array trip,
                      const wf_array *adjoint, wf_array *earlier)
{
    wf_array *work = calloc(5 * job->adjoint_count, sizeof *work);
    const wf_status status =
        work ? pull_with(job, state, trip, adjoint, earlier, work) : error_out_of_memory();
    free(work);
    return status;
}

/* A loop carries only the arrays of a list, and the body is given the list with its gaps. */
typedef struct sparse_loop {
    const stretch *part;
    stretch_trip *trip;
    size_t count;
    const wf_array *like;
    wf_array *carried, *updated;
} sparse_loop;

static wf_status run_trip(void *user, wf_array counter, const wf_array *carried, wf_array *updated)
{
    const sparse_loop *loop = user;
    unpack(loop->count, loop->like, carried, loop->carried);
    TRY(loop->trip(loop->part, counter, loop->carried, loop->updated));
    pack(loop->count, loop->like, loop->updated, updated);
    return WF_OK;
}

/* Makes `trips` trips, or as many backwards if that is negative, and updates `values`. */
static wf_status repeat(const stretch *part, stretch_trip *trip, int64_t trips, size_t count,
                        wf_array *values)
{
    wf_array *work = calloc(4 * count, sizeof *work);
    if (!work)
        return error_out_of_memory();
    sparse_loop loop = {part, trip, count, values, work, work + count};
    wf_array *initial = work + 2 * count, *results = initial + count;
    const wf_status status =
        loop_build(&(loop_request){.context = part->whole->context,
                                   .start = wf_int(trips < 0 ? -trips - 1 : 0),
                                   .stop = wf_int(trips < 0 ? -1 : trips),
                                   .step = wf_int(trips < 0 ? -1 : 1),
                                   .body = run_trip,
                                   .user = &loop,
                                   .count = pack(count, values, values, initial),
                                   .initial = initial},
                   results);
    if (status == WF_OK)
        unpack(count, values, results, values);
    free(work);
    return status;
}

static wf_status advance(const stretch *part, wf_array counter, const wf_array *carried,
                         wf_array *updated)
{
    return build_outputs(part->whole, LOOP_UPDATED, part->whole->operands, carried,
                         wf_add(part->first, counter), updated);
}

/* What these carry is a state, and then a stack for each of its arrays. */
static void push_state(size_t count, wf_array counter, const wf_array *carried, wf_array *updated)
{
    for (size_t at = 0; at < count; at++)
        updated[count + at] =
            moving_slice_set(carried[count + at], carried[at], 1, (const wf_index[]){WF_AT(0)},
                             &(moving_bounds){.start = counter});
}

static wf_status keep_trip(const stretch *part, wf_array counter, const wf_array *carried,
                           wf_array *updated)
{
    push_state(part->whole->count, counter, carried, updated);
    return advance(part, counter, carried, updated);
}

static wf_status keep_stretch(const stretch *part, wf_array counter, const wf_array *carried,
                              wf_array *updated)
{
    const reversal *job = part->whole;
    push_state(job->count, counter, carried, updated);
    memcpy(updated, carried, job->count * sizeof *updated);
    return repeat(&(stretch){.whole = job, .first = wf_mul(counter, wf_int(job->stretch))}, advance,
                  job->stretch, job->count, updated);
}

/* `kept` begins with a state. It is given the last one, and then the stacks. */
static wf_status keep_states(const stretch *part, stretch_trip *trip, int64_t trips, wf_array *kept)
{
    const reversal *job = part->whole;
    for (size_t at = 0; at < job->count; at++) {
        const wf_array layer = wf_expand_dims(kept[at], WF_AXES(0));
        TRY(wf_check(layer));
        wf_shape shape = wf_shape_of(layer);
        shape.extents[0] = trips;
        kept[job->count + at] = wf_zeros(job->context, wf_dtype_of(layer), shape);
    }
    return repeat(part, trip, trips, 2 * job->count, kept);
}

static void fetch_state(const stretch *part, wf_array counter, wf_array *state)
{
    for (size_t at = 0; at < part->whole->count; at++)
        state[at] = moving_slice_get(part->states[at], 1, (const wf_index[]){WF_AT(0)},
                                     &(moving_bounds){.start = counter});
}

static wf_status undo_trip(const stretch *part, wf_array counter, const wf_array *carried,
                           wf_array *updated)
{
    fetch_state(part, counter, updated);
    return pull(part->whole, updated, wf_add(part->first, counter), carried, updated);
}

static wf_status undo_trips(const reversal *job, const wf_array *state, wf_array first,
                            int64_t trips, wf_array *adjoint)
{
    wf_array *kept = calloc(2 * job->count, sizeof *kept);
    if (!kept)
        return error_out_of_memory();
    memcpy(kept, state, job->count * sizeof *kept);
    const stretch part = {job, first, kept + job->count};
    wf_status status = keep_states(&part, keep_trip, trips, kept);
    if (status == WF_OK)
        status = repeat(&part, undo_trip, -trips, job->adjoint_count, adjoint);
    free(kept);
    return status;
}

static wf_status undo_stretch(const stretch *part, wf_array counter, const wf_array *carried,
                              wf_array *updated)
{
    const reversal *job = part->whole;
    wf_array *state = calloc(job->count, sizeof *state);
    if (!state)
        return error_out_of_memory();
    fetch_state(part, counter, state);
    memcpy(updated, carried, job->adjoint_count * sizeof *updated);
    const wf_status status =
        undo_trips(job, state, wf_mul(counter, wf_int(job->stretch)), job->stretch, updated);
    free(state);
    return status;
}

static wf_status reverse(reversal *job, int64_t trips, wf_array *kept, wf_array *adjoint)
{
    job->stretch = (int64_t)ceil(sqrt((double)trips));
    const int64_t stretches = trips > 0 ? trips / job->stretch : 0, done = stretches * job->stretch;
    const stretch all = {.whole = job, .states = kept + job->count};
    TRY(build_outputs(job, LOOP_INITIAL, job->operands, NULL, wf_no_array(), kept));
    TRY(keep_states(&all, keep_stretch, stretches, kept));
    TRY(undo_trips(job, kept, wf_int(done), trips - done, adjoint));
    return repeat(&all, undo_stretch, -stretches, job->adjoint_count, adjoint);
}

static wf_array zeros_for(wf_context *context, wf_dtype dtype, wf_shape shape)
{
    return dtype_is_inexact(dtype) ? wf_zeros(context, dtype_working(dtype), shape) : wf_no_array();
}

/* Marks the items that a trip needs, and not only the initial values. */
static void mark_read(const block *loop, bool *is_read)
{
    for (int32_t at = 0; at < loop->result_count; at++)
        is_read[loop_outputs(loop, LOOP_UPDATED)[at]] = true;
    routine_mark_needed(loop->body, NULL, is_read);
}

static wf_status begin_and_reverse(reversal *job, const node_list *operands,
                                   const wf_array *cotangents, const bool *is_wanted,
                                   wf_array *adjoint)
{
    TRY(node_list_hand_over(operands, job->operands));
    int64_t trips = node_is_scalar(operands->items[0]) ? node_attributes(operands->items[0])[0] : 0;
    if (!node_is_scalar(operands->items[0]))
        TRY(wf_read_int(job->operands[0], &trips));
    for (size_t at = 0; at < job->count; at++) {
        const array_type *type = &job->loop->results[at].type;
        adjoint[at] = wf_is_no_array(cotangents[at])
                          ? zeros_for(job->context, type->dtype, type->shape)
                          : cotangents[at];
    }
    bool *is_read = calloc(job->loop->body->items.count, sizeof *is_read);
    if (!is_read)
        return error_out_of_memory();
    mark_read(job->loop, is_read);
    for (size_t at = 1; at < operands->count; at++)
        if (is_wanted[at] && is_read[(size_t)job->loop->result_count + at - 1])
            adjoint[job->count + at] = zeros_for(job->context, operands->items[at]->dtype,
                                                 node_shape(operands->items[at]));
    free(is_read);
    TRY(reverse(job, trips, adjoint + job->adjoint_count, adjoint));
    /* The number stands for a total that has no term yet. */
    for (size_t at = 0; at < operands->count; at++)
        if (is_wanted[at] && wf_is_no_array(adjoint[job->count + at]))
            adjoint[job->count + at] = wf_real(0);
    return pull(job, NULL, wf_no_array(), adjoint, adjoint);
}

wf_status rule_block(const node *head, const wf_array *cotangents, const bool *is_wanted,
                     wf_array *parts)
{
    const block *loop = head->block;
    if (loop->kind != BLOCK_FOR)
        return error_set(
            WF_ERROR_ARGUMENT, "grad: %s",
            loop->kind == BLOCK_WHILE
                ? "a `while` loop has no gradient; use `for`, with a fixed number of trips"
                : "an external function has no gradient");
    const size_t count = (size_t)(loop->result_count - loop->counts),
                 operand_count = (size_t)loop->operand_count;
    wf_array *work = calloc(3 * count + 2 * operand_count, sizeof *work);
    reversal job = {loop, head->context, count, count + operand_count, work, 0};
    node_list operands;
    STACK_INIT(operands);
    wf_status status = work ? block_list_operands(head, &operands) : error_out_of_memory();
    if (status == WF_OK)
        status = begin_and_reverse(&job, &operands, cotangents, is_wanted, work + operand_count);
    if (status == WF_OK)
        memcpy(parts, work + operand_count + count, operand_count * sizeof *parts);
    node_list_clear(&operands);
    free(work);
    return status;
}
