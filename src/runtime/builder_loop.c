/* A loop in a program: one kernel if the planner can make it so, and otherwise a loop of steps.
 * What a trip computes goes to new memory or over its operand, and buffers then swap, so that
 * nothing is copied back. */
#include "src/graph/shape.h"
#include "src/plan/sequence.h"
#include "src/runtime/builder.h"

#include <math.h>
#include <stdio.h>

enum {
    MOST_UNROLLED = 8,
    FEWEST_BYTES_TO_UNROLL = 4 << 20, /* of what a loop carries; less stays in a cache */
    MOST_BATCH = 16,
    BATCH_BYTES = 256 << 20
};

typedef struct loop_builder {
    builder *state;
    const block *loop;
    const bool *is_wanted; /* for each result */
    int32_t trips;
    replay steady; /* the items that no trip changes, and that one needs */
    int32_t count; /* of carried values; a `while` has one more than its block, which says whether
                      it goes on */
    int32_t *carried;
} loop_builder;

static bool is_while(const loop_builder *job)
{
    return job->loop->kind == BLOCK_WHILE;
}

static wf_status add_placeholders(const loop_builder *job, int32_t count, node_list *state)
{
    if (!STACK_RESERVE(*state, (size_t)count))
        return error_out_of_memory();
    for (int32_t at = 0; at < count; at++, state->count++) {
        const array_type type = at < job->loop->result_count ? job->loop->results[at].type
                                                             : (array_type){.dtype = WF_BOOL};
        TRY(node_create_placeholder(job->steady.context, type.dtype, (int)type.shape.rank,
                                    type.shape.extents, &state->items[at]));
        state->items[at]->slot = job->carried[at];
    }
    return WF_OK;
}

/* Builds some of the body's outputs on the carried values in `state`. */
static wf_status build_on(const loop_builder *job, const node_list *state, size_t count,
                          const int32_t *items, node_list *built)
{
    replay trip;
    wf_status status = replay_begin(&trip, job->loop->body, job->steady.context);
    for (size_t at = 0; status == WF_OK && at < trip.source->items.count; at++) {
        node *known =
            at < (size_t)job->loop->result_count ? state->items[at] : job->steady.nodes[at];
        trip.nodes[at] = known ? node_retain(known) : NULL;
    }
    if (status == WF_OK)
        status = replay_build(&trip, count, items, built);
    replay_end(&trip);
    return status;
}

static wf_status add_going(const loop_builder *job, node_list *state)
{
    return build_on(job, state, 1, loop_outputs(job->loop, LOOP_CONDITION) + 1, state);
}

static bool has_block(const routine *body)
{
    for (size_t at = 0; at < body->items.count; at++)
        if (body->items.items[at].block)
            return true;
    return false;
}

/* A GPU runs several trips before the host looks, so trips past the end must change nothing. */
static bool runs_ahead(const loop_builder *job)
{
    return is_while(job) && target_is_gpu(job->state->request->device) &&
           !has_block(job->loop->body);
}

static wf_status keep_unless_going(const node_list *before, node_list *after)
{
    for (size_t at = 0; at < after->count; at++) {
        node *updated = after->items[at];
        const node_fields choice = {
            .kind = NODE_MAP,
            .operation = OP_WHERE,
            .dtype = updated->dtype,
            .rank = updated->rank,
            .extents = updated->extents,
            .operands = {before->items[before->count - 1], updated, before->items[at]}};
        TRY(node_create(updated->context, &choice, &after->items[at]));
        node_release(updated);
    }
    return WF_OK;
}

/* The carried values after some trips. Nothing else holds those from before. */
static wf_status build_trips(const loop_builder *job, int32_t trips, node_list *state)
{
    node_list before;
    STACK_INIT(before);
    wf_status status = add_placeholders(job, job->count, state);
    for (int32_t trip = 0; status == WF_OK && trip < trips; trip++) {
        for (size_t at = 0; status == WF_OK && at < state->count; at++)
            status = node_list_add(&before, state->items[at]) ? WF_OK : error_out_of_memory();
        node_list_clear(state);
        if (status == WF_OK)
            status = build_on(job, &before, (size_t)job->loop->result_count,
                              loop_outputs(job->loop, LOOP_UPDATED), state);
        if (status == WF_OK && runs_ahead(job))
            status = keep_unless_going(&before, state);
        if (status == WF_OK && is_while(job))
            status = add_going(job, state);
        node_list_clear(&before);
    }
    return status;
}

/* The bytes that each trip moves if so many are planned together. */
static wf_status measure_trips(const loop_builder *job, int32_t trips, double *bytes)
{
    node_list state;
    STACK_INIT(state);
    plan *chosen = NULL;
    wf_status status = build_trips(job, trips, &state);
    if (status == WF_OK) {
        trace whole;
        status = node_list_trace(&whole, state.count, state.items);
        if (status == WF_OK && !whole.is_long)
            status = plan_create(&whole, job->state->request->device, &chosen);
        trace_release(&whole);
    }
    *bytes = chosen ? 0 : INFINITY;
    for (int32_t at = 0; chosen && at < chosen->step_count; at++) {
        const device_step *action = &chosen->steps[at].action;
        *bytes += action->kind == STEP_KERNEL ? (double)action->kernel.bytes / trips
                  : action->kind == STEP_CALL ? INFINITY
                                              : 0;
    }
    plan_release(chosen);
    node_list_clear(&state);
    return status;
}

static double carried_bytes(const loop_builder *job)
{
    double bytes = 0;
    for (int32_t at = 0; at < job->count; at++)
        bytes += (double)builder_value(job->state, job->carried[at])->bytes;
    return bytes;
}

/* Trips that are planned together can be tiled in time. More are taken while that spares memory. */
static wf_status choose_unrolled(const loop_builder *job, int32_t *unrolled)
{
    *unrolled = 1;
    if (is_while(job) || has_block(job->loop->body) || carried_bytes(job) < FEWEST_BYTES_TO_UNROLL)
        return WF_OK;
    /* More stages would leave a GPU's tiles bound by shared memory. */
    const int32_t most = MOST_UNROLLED / (target_is_gpu(job->state->request->device) ? 2 : 1);
    double least, bytes;
    TRY(measure_trips(job, 1, &least));
    for (int32_t trips = 2; trips <= most; trips *= 2) {
        TRY(measure_trips(job, trips, &bytes));
        if (!(bytes < 0.75 * least))
            break;
        least = bytes;
        *unrolled = trips;
    }
    return WF_OK;
}

static bool is_among(int32_t slot, const int32_t *slots, int32_t count)
{
    for (int32_t at = 0; at < count; at++)
        if (slots[at] == slot)
            return true;
    return false;
}

/* The swaps, in pairs, that bring each result to its carried slot. `results` is spoilt. */
static void find_swaps(const loop_builder *job, int32_t *results, program_step *head)
{
    for (int32_t at = 0; at < job->count; at++) {
        const int32_t own = job->carried[at];
        if (results[at] == own || builder_value(job->state, own)->bytes == 0)
            continue;
        head->slots[head->slot_count++] = own;
        head->slots[head->slot_count++] = results[at];
        for (int32_t later = at + 1; later < job->count; later++)
            if (results[later] == own)
                results[later] = results[at];
    }
    for (int32_t at = 0; at < head->slot_count; at++) {
        program_value *swapped = builder_value(job->state, head->slots[at]);
        swapped->is_swapped = true;
        if (swapped->first > job->state->outermost_loop)
            swapped->first = job->state->outermost_loop;
    }
}

static int32_t after_swaps(const program_step *head, int32_t slot)
{
    for (int32_t at = 0; at < head->slot_count; at += 2)
        if (slot == head->slots[at] || slot == head->slots[at + 1])
            slot = head->slots[at] + head->slots[at + 1] - slot;
    return slot;
}

/* 0 if it is too long to be of use. */
static int32_t find_period(const program_step *head)
{
    for (int32_t period = 1; period <= MOST_BATCH; period++) {
        bool is_back = true;
        for (int32_t at = 0; is_back && at < head->slot_count; at++) {
            int32_t slot = head->slots[at];
            for (int32_t run = 0; run < period; run++)
                slot = after_swaps(head, slot);
            is_back = slot == head->slots[at];
        }
        if (is_back)
            return period;
    }
    return 0;
}

static wf_status finish_body(const loop_builder *job, int32_t start, const node_list *state)
{
    builder *into = job->state;
    int32_t *results = calloc((size_t)job->count, sizeof *results);
    int32_t *swaps = calloc(2 * (size_t)job->count, sizeof *swaps);
    into->made->steps.items[start].slots = swaps;
    wf_status status = results && swaps ? WF_OK : error_out_of_memory();
    for (int32_t at = 0; status == WF_OK && at < job->count; at++) {
        results[at] = state->items[at]->slot;
        const bool is_own = builder_value(into, results[at])->first > start ||
                            is_among(results[at], job->carried, job->count);
        if (!is_own || is_among(results[at], results, at))
            status = builder_copy(into, &results[at]);
    }
    if (status == WF_OK) {
        program_step *head = &into->made->steps.items[start];
        find_swaps(job, results, head);
        head->loop.length = (int32_t)into->made->steps.count - start - 1;
        head->loop.period = find_period(head);
        head->loop.launches =
            head->loop.period ? program_count_launches(head + 1, head->loop.length) : 0;
    }
    free(results);
    return status;
}

static wf_status add_runs(const loop_builder *job, program_loop runs, const char *heading)
{
    builder *into = job->state;
    const int32_t start = (int32_t)into->made->steps.count, outermost = into->outermost_loop;
    const size_t earlier_values = into->made->values.count;
    if (outermost < 0)
        into->outermost_loop = start;
    TRY(builder_add_step(into, (program_step){.kind = PROGRAM_LOOP, .loop = runs}));
    builder_explain(into, heading);
    node_list state;
    STACK_INIT(state);
    wf_status status = build_trips(job, runs.unrolled, &state);
    if (status == WF_OK)
        status = builder_store(into, &state, false);
    if (status == WF_OK)
        status = finish_body(job, start, &state);
    node_list_clear(&state);
    builder_explain(into, "end of the loop");
    into->outermost_loop = outermost;
    /* The next trip needs again whatever this one took from outside. */
    for (int32_t slot = 0; (size_t)slot < earlier_values; slot++)
        if (builder_value(into, slot)->last >= start || is_among(slot, job->carried, job->count))
            builder_touch(into, slot);
    for (int32_t at = 0; at < job->count; at++)
        builder_value(into, job->carried[at])->is_shared = false;
    return status;
}

static int64_t larger_size(int64_t size, const array_type *type)
{
    const int64_t own = extents_product(type->shape.extents, 0, type->shape.rank);
    return own > size ? own : size;
}

/* Marks the items that no trip changes and that one needs. A view stays inside the loop, and so
 * does what is too large to store, but their operands do not. */
static void find_steady(const loop_builder *job, const bool *varies, bool *is_needed)
{
    const routine *body = job->loop->body;
    int64_t largest = 0;
    for (int32_t at = 0; at < job->loop->result_count; at++)
        largest = larger_size(largest, &job->loop->results[at].type);
    for (size_t at = (size_t)job->loop->result_count; at < body->outputs.count; at++)
        is_needed[body->outputs.items[at]] = true;
    for (int32_t at = (int32_t)body->items.count - 1; at >= 0; at--) {
        const record *each = &body->items.items[at].node;
        const node *built = job->steady.nodes[at];
        const bool stays_inside =
            varies[at] || each->kind == NODE_BUNDLE || node_kind_is_view(each->kind) ||
            (each->operand_count > 0 && built && built->size > NODE_SMALL_ELEMENTS &&
             built->size > built->footprint && built->size > largest);
        for (int which = 0; is_needed[at] && stays_inside && which < each->operand_count; which++)
            is_needed[each->operands[which]] = true;
        is_needed[at] &= !stays_inside;
    }
}

/* The integers in an index, as in x[n - 2 - j], are passed to kernels, so that new ones compile
 * nothing. */
static wf_status pass_offsets(loop_builder *job)
{
    const routine *body = job->loop->body;
    for (size_t at = 0; at < body->items.count; at++) {
        const routine_item *sum = &body->items.items[at];
        if (!sum->symbol || sum->node.kind != NODE_MAP || sum->node.operation != OP_ADD)
            continue;
        const int32_t term = sum->node.operands[1];
        const record *offset = &body->items.items[term].node;
        int32_t slot;
        if (offset->kind != NODE_CONSTANT || offset->dtype != WF_I64)
            continue;
        TRY(builder_add_value(job->state, 0, &slot));
        builder_value(job->state, slot)->number = (uint64_t)routine_extents(body, term)[0];
        node_release(job->steady.nodes[term]);
        job->steady.nodes[term] = NULL;
        TRY(node_create_filled(job->steady.context, WF_I64, 0, NULL, (uint64_t)slot, false,
                               &job->steady.nodes[term]));
    }
    return WF_OK;
}

/* Adds to `stored` the initial values, and then what is better computed before the loop. */
static wf_status hoist(loop_builder *job, node_list *stored)
{
    const size_t count = job->loop->body->items.count;
    bool *varies = loop_find_varying(job->loop), *is_needed = calloc(count, sizeof *is_needed);
    wf_status status = varies && is_needed
                           ? replay_build(&job->steady, (size_t)job->loop->result_count,
                                          loop_outputs(job->loop, LOOP_INITIAL), stored)
                           : error_out_of_memory();
    node_list steady;
    STACK_INIT(steady);
    for (int32_t at = 0; status == WF_OK && (size_t)at < count; at++)
        if (!varies[at] && !job->steady.nodes[at])
            status = replay_build(&job->steady, 1, &at, &steady);
    node_list_clear(&steady);
    if (status == WF_OK)
        find_steady(job, varies, is_needed);
    for (size_t at = 0; status == WF_OK && at < count; at++) {
        node **each = &job->steady.nodes[at];
        if (!is_needed[at]) {
            node_release(*each);
            *each = NULL;
        } else if (!node_kind_is_source((*each)->kind) && !node_list_add(stored, *each)) {
            status = error_out_of_memory();
        }
    }
    free(varies);
    free(is_needed);
    return status;
}

/* The loop takes over the memory of an initial value that nothing else needs. */
static wf_status take_initial(loop_builder *job, const node *initial, int32_t *slot)
{
    const program_value *own = builder_value(job->state, *slot = initial->slot);
    return atomic_load(&initial->references) == 1 && !own->is_input && !own->is_shared
               ? WF_OK
               : builder_copy(job->state, slot);
}

static wf_status begin_steps(loop_builder *job)
{
    TRY(pass_offsets(job));
    node_list stored;
    STACK_INIT(stored);
    wf_status status = hoist(job, &stored);
    if (status == WF_OK)
        status = builder_store(job->state, &stored, false);
    for (int32_t at = 0; status == WF_OK && at < job->loop->result_count; at++)
        status = take_initial(job, stored.items[at], &job->carried[at]);
    node_list_clear(&stored);
    if (status != WF_OK || !is_while(job))
        return status;
    status = add_placeholders(job, job->loop->result_count, &stored);
    if (status == WF_OK)
        status = add_going(job, &stored);
    if (status == WF_OK)
        status = builder_store(job->state, &stored, false);
    if (status == WF_OK)
        status = take_initial(job, stored.items[job->count - 1], &job->carried[job->count - 1]);
    node_list_clear(&stored);
    return status;
}

static wf_status add_steps(loop_builder *job)
{
    TRY(begin_steps(job));
    program_loop runs = {.trips = job->trips, .going = NO_SLOT, .batch = 1};
    TRY(choose_unrolled(job, &runs.unrolled));
    if (is_while(job)) {
        job->state->made->waits = true;
        runs.going = job->carried[job->count - 1];
        while (runs_ahead(job) && runs.batch < MOST_BATCH &&
               (runs.batch == 1 || runs.batch * carried_bytes(job) < BATCH_BYTES))
            runs.batch *= 2;
        return add_runs(job, runs, "while: these steps run once for each trip");
    }
    if (runs.unrolled == 1)
        return add_runs(job, runs, "for: these steps run once for each trip");
    char heading[64];
    snprintf(heading, sizeof heading, "for: these steps run once for every %d trips",
             runs.unrolled);
    TRY(add_runs(job, runs, heading));
    runs.remainder = runs.unrolled;
    runs.unrolled = 1;
    return add_runs(job, runs, "for: these steps run once for each trip that is left");
}

static int32_t position_in(const trace *whole, const node *array)
{
    for (size_t at = 0; at < whole->items.count; at++)
        if (whole->items.items[at].array == array)
            return (int32_t)at;
    return NO_ENTRY;
}

/* `parts` has the carried placeholders, the body's outputs, and the number of trips. */
static wf_status add_kernel(loop_builder *job, const node_list *parts, const trace *whole,
                            bool *is_added)
{
    const size_t count = (size_t)job->loop->result_count;
    if (job->state->request->explained)
        TRY(explain_begin_trace(job->state->request->explained, whole));
    int32_t *positions = calloc(parts->count + whole->items.count, sizeof *positions);
    if (!positions)
        return error_out_of_memory();
    int32_t *slots = positions + parts->count;
    for (size_t at = 0; at < parts->count; at++)
        positions[at] = position_in(whole, parts->items[at]);
    for (size_t at = 0; at < whole->items.count; at++)
        slots[at] = whole->items.items[at].array->slot;
    const sequence_request request = {.count = (int32_t)count,
                                      .counts = job->loop->counts,
                                      .is_wanted = job->is_wanted,
                                      .carried = positions,
                                      .initial = positions + count,
                                      .updated = positions + 2 * count,
                                      .condition = is_while(job) ? positions[3 * count] : NO_ENTRY,
                                      .trips = positions[parts->count - 1]};
    builder *into = job->state;
    plan *chosen = NULL;
    wf_status status = plan_create_sequence(whole, &request, into->request->device, &chosen);
    if (status == WF_OK && (*is_added = chosen))
        status = builder_add_plan(into, whole, chosen, slots);
    for (size_t at = 0; status == WF_OK && chosen && at < count; at++)
        job->carried[at] = slots[request.carried[at]];
    if (status == WF_OK && chosen && is_while(job)) {
        program_step *added = &into->made->steps.items[into->made->steps.count - 1];
        added->kind = PROGRAM_LIMITED;
        added->loop = (program_loop){.trips = job->trips, .going = slots[request.trips]};
        into->made->waits = true;
    }
    plan_release(chosen);
    free(positions);
    return status;
}

static wf_status try_kernel(loop_builder *job, node *const *operands, bool *is_added)
{
    const block *loop = job->loop;
    if (!(trace_options(job->steady.context) & TRACE_FUSION) || has_block(loop->body))
        return WF_OK;
    node_list parts;
    STACK_INIT(parts);
    wf_status status = add_placeholders(job, loop->result_count, &parts);
    if (status == WF_OK)
        status = build_on(job, &parts, 2 * (size_t)loop->result_count + is_while(job),
                          loop->body->outputs.items, &parts);
    if (status == WF_OK && !node_list_add(&parts, operands[0]))
        status = error_out_of_memory();
    if (status == WF_OK) {
        trace whole;
        status = node_list_trace(&whole, parts.count, parts.items);
        if (status == WF_OK)
            status = add_kernel(job, &parts, &whole, is_added);
        trace_release(&whole);
    }
    node_list_clear(&parts);
    return status;
}

wf_status builder_add_loop(builder *state, const block *loop, node_list *operands,
                           const bool *is_wanted, int32_t *results)
{
    if (operands->items[0]->kind != NODE_SCALAR)
        return loop_report_unknown_trips();
    loop_builder job = {.state = state,
                        .loop = loop,
                        .is_wanted = is_wanted,
                        .trips = builder_slot_of(operands->items[0]),
                        .count = loop->result_count + (loop->kind == BLOCK_WHILE),
                        .carried = calloc((size_t)loop->result_count + 1, sizeof(int32_t))};
    bool is_added = false;
    wf_status status =
        job.carried ? loop_replay(&job.steady, loop, operands->items, NULL) : error_out_of_memory();
    if (status == WF_OK)
        status = try_kernel(&job, operands->items, &is_added);
    node_list_clear(operands);
    if (status == WF_OK && !is_added)
        status = add_steps(&job);
    if (status == WF_OK)
        memcpy(results, job.carried, (size_t)loop->result_count * sizeof *results);
    replay_end(&job.steady);
    free(job.carried);
    return status;
}
