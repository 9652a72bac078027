/* Runs a `for` or a `while`. A range or a `while` goes to loop_build, which is given each array and
 * number of the carried values, those inside tuples too. Any other loop is unrolled here.
 *
 * The body reads a carried name from the variable that it had before the loop. So each trip puts
 * its own value there, and the first value is put back at the end. */
#include "src/formula/iterable.h"
#include "src/formula/machine.h"
#include "src/graph/array.h"
#include "src/graph/growth.h"
#include "src/ops/loop.h"

#include <stdlib.h>
#include <weft/weft.h>

/* Over all of a formula's loops, since nothing is evaluated while the graph grows. */
enum { MOST_UNROLLED_TRIPS = 1 << 20 };

typedef struct carried {
    const instruction *step;
    value initial;      /* borrowed */
    value current;      /* owned; absent until a trip has set it */
    bool has_initial;   /* loop_build is given the arrays of `initial`, and not one "no array" */
    bool is_counter;    /* loop_build is given nothing, since the last value is known */
    size_t first_array; /* among loop_build's */
} carried;

typedef struct loop_run {
    machine *state;
    const instruction *loop;
    value *top, *storage; /* as each trip finds them */
    carried *names;
    int32_t count;
    const carried *misfit; /* one that loop_build cannot carry */
} loop_run;

static void show_current(const loop_run *run)
{
    for (const carried *each = run->names; each < run->names + run->count; each++)
        run->state->variables[each->step->operand] =
            each->current.kind == FORMULA_ABSENT ? each->initial : each->current;
}

static void release_current(loop_run *run)
{
    for (int32_t at = 0; at < run->count; at++)
        value_release(&run->names[at].current);
}

static value *updated_value(const loop_run *run, const carried *name)
{
    return &run->state->variables[name->step->count];
}

static void release_updated(const loop_run *run)
{
    for (int32_t at = 0; at < run->count; at++)
        value_release(updated_value(run, &run->names[at]));
}

/* Runs the test, if `condition` is not NULL, or else the body. */
static wf_status run_part(const loop_run *run, const value *item, wf_array *condition)
{
    machine *state = run->state;
    const instruction *body = run->loop + run->loop->operand;
    show_current(run);
    if (item && run->loop->code == OPCODE_FOR)
        *state->top++ = *item;
    state->depth++;
    const wf_status status = condition
                                 ? machine_run(state, run->loop + 1, body, condition)
                                 : machine_run(state, body, run->loop + run->loop->count, NULL);
    state->depth--;
    state->top = run->top;
    state->storage = run->storage;
    return status;
}

static wf_status run_unrolled_trip(loop_run *run, const value *items, int64_t position)
{
    value item;
    TRY(iterable_item(items, position, &run->state->storage, &item));
    TRY(run_part(run, &item, NULL));
    release_current(run);
    for (carried *each = run->names; each < run->names + run->count; each++)
        TRY(value_copy(updated_value(run, each), NULL, &each->current));
    return WF_OK;
}

/* After a trip that evaluated, as for a mask. Otherwise each trip would run all those before it
 * again, in a new kernel. A failure is left for the array's reader to find. */
static void store_current(const loop_run *run)
{
    for (const carried *each = run->names; each < run->names + run->count; each++)
        if (each->step->carry.is_read && each->current.kind == FORMULA_ARRAY &&
            !wf_is_weak(each->current.array))
            (void)WF_EVAL(each->current.array);
}

static wf_status unroll(loop_run *run, const value *items)
{
    int64_t length;
    TRY(iterable_length(items, &length));
    if (length > MOST_UNROLLED_TRIPS - run->state->unrolled_trips)
        return error_set(WF_ERROR_LIMIT,
                         "a formula may unroll %d trips in all; a for over range(...) that carries "
                         "only arrays and numbers is not unrolled",
                         MOST_UNROLLED_TRIPS);
    run->state->unrolled_trips += length;
    wf_status status = WF_OK;
    for (int64_t position = 0; status == WF_OK && position < length; position++) {
        const int64_t earlier = growth_largest_evaluated;
        growth_largest_evaluated = -1;
        const wf_scope scope = wf_scope_begin();
        status = run_unrolled_trip(run, items, position);
        release_updated(run);
        wf_scope_end(scope);
        if (status == WF_OK && growth_largest_evaluated >= 0 && position + 1 < length)
            store_current(run);
        if (earlier > growth_largest_evaluated)
            growth_largest_evaluated = earlier;
    }
    return status;
}

/* How many arrays and numbers a nest of sequences holds; -1 if it holds anything else. */
static int64_t count_arrays(const value *item)
{
    if (!value_is_sequence(item))
        return item->kind == FORMULA_ARRAY ? 1 : -1;
    int64_t count = 0;
    for (int32_t at = 0; at < item->count; at++) {
        const int64_t each = count_arrays(&item->items[at]);
        if (each < 0)
            return -1;
        count += each;
    }
    return count;
}

/* Lists the arrays of `item`, if it is nested as `model` is. */
static bool list_arrays(const value *item, const value *model, wf_array **arrays)
{
    if (item->kind != model->kind)
        return false;
    if (item->kind == FORMULA_ARRAY) {
        *(*arrays)++ = array_temporary(item->array);
        return true;
    }
    bool fits = item->count == model->count;
    for (int32_t at = 0; fits && at < item->count; at++)
        fits = list_arrays(&item->items[at], &model->items[at], arrays);
    return fits;
}

static const value *model_of(const carried *name)
{
    static const value one_array = {.kind = FORMULA_ARRAY};
    return name->has_initial ? &name->initial : &one_array;
}

static wf_status take_current(loop_run *run, const wf_array *arrays)
{
    release_current(run);
    for (carried *each = run->names; each < run->names + run->count; each++) {
        const wf_array *own = arrays + each->first_array;
        if (!each->is_counter && (each->has_initial || !wf_is_no_array(*own)))
            TRY(value_copy(model_of(each), &own, &each->current));
    }
    return WF_OK;
}

static wf_status refuse_misfit(loop_run *run, const carried *name)
{
    run->misfit = name;
    return error_set(WF_ERROR_TYPE,
                     "a while carries arrays, numbers, and tuples of them that are set before it "
                     "and keep their form, and '%.*s' is not one; asarray makes a list an array",
                     SPAN_PRINTED(machine_name_at(run->state, name->step)));
}

static wf_status give_updated(loop_run *run, wf_array *updated)
{
    for (const carried *each = run->names; each < run->names + run->count; each++) {
        wf_array *own = updated + each->first_array;
        const value *last = updated_value(run, each);
        /* It has no value if only an inner loop of no trips would have set it. */
        if (each->is_counter || (last->kind == FORMULA_ABSENT && !each->has_initial))
            continue;
        if (!list_arrays(last, model_of(each), &own))
            return refuse_misfit(run, each);
        while (own > updated + each->first_array)
            TRY(value_check_fresh(*--own));
    }
    return WF_OK;
}

static wf_status build_body(void *user, wf_array counter, const wf_array *arrays, wf_array *updated)
{
    loop_run *run = user;
    const value item = value_of(counter);
    wf_status status = take_current(run, arrays);
    if (status == WF_OK)
        status = run_part(run, &item, NULL);
    if (status == WF_OK)
        status = give_updated(run, updated);
    release_updated(run);
    release_current(run);
    return status;
}

static wf_status build_test(void *user, const wf_array *arrays, wf_array *condition)
{
    loop_run *run = user;
    wf_status status = take_current(run, arrays);
    if (status == WF_OK)
        status = run_part(run, NULL, condition);
    release_current(run);
    return status;
}

/* Decides what loop_build is given for each name. `trips` is "no array" for a `while`. */
static wf_status lay_out(loop_run *run, wf_array trips, size_t *array_count)
{
    const bool is_known = tag_kind_of(trips) == TAG_NUMBER;
    const instruction *first = run->loop + 1;
    for (carried *each = run->names; each < run->names + run->count; each++) {
        const int64_t count = count_arrays(&each->initial);
        if (count < 0 && each->step->carry.is_read && each->initial.kind != FORMULA_ABSENT)
            return refuse_misfit(run, each);
        /* What the body sets without reading may differ in shape from the value that it had. */
        each->is_counter = is_known && first->code == OPCODE_STORE &&
                           first->operand == (uint32_t)each->step->count;
        each->has_initial = count >= 0 && !each->is_counter &&
                            (each->step->carry.is_read || each->step->carry.is_nested || !is_known);
        each->first_array = *array_count;
        *array_count += each->has_initial ? (size_t)count : !each->is_counter;
    }
    return WF_OK;
}

/* `arrays` and `names` have room for each array of the request, and `spellings` for each name. */
static wf_status build_with(loop_run *run, loop_request request, wf_array *arrays,
                            const char **names, char (*spellings)[SPAN_MOST_PRINTED + 1])
{
    for (int32_t at = 0; at < run->count; at++) {
        const carried *each = &run->names[at];
        wf_array *own = arrays + each->first_array;
        if (each->has_initial)
            list_arrays(&each->initial, &each->initial, &own);
        const span name = machine_name_at(run->state, each->step);
        memcpy(spellings[at], name.start, (size_t)span_printed_length(name));
        const size_t end = at + 1 < run->count ? each[1].first_array : request.count;
        for (size_t place = each->first_array; place < end; place++)
            names[place] = spellings[at];
    }
    request.initial = arrays;
    request.names = names;
    TRY(loop_build(&request, arrays + request.count));
    return take_current(run, arrays + request.count);
}

static wf_status build(loop_run *run, const range *bounds, wf_array trips)
{
    loop_request request = {.context = binding_context(run->state->bound),
                            .start = bounds->start,
                            .stop = bounds->stop,
                            .step = bounds->step,
                            .test = run->loop->code == OPCODE_WHILE ? build_test : NULL,
                            .body = build_body,
                            .user = run};
    TRY(lay_out(run, trips, &request.count));
    wf_array *arrays = calloc(2 * request.count + 1, sizeof *arrays);
    const char **names = (const char **)calloc(request.count + 1, sizeof *names);
    char(*spellings)[SPAN_MOST_PRINTED + 1] = calloc((size_t)run->count + 1, sizeof *spellings);
    const wf_status status = arrays && names && spellings
                                 ? build_with(run, request, arrays, names, spellings)
                                 : error_out_of_memory();
    free(arrays);
    free((void *)names);
    free(spellings);
    return status;
}

/* A value that only an inner loop of no trips would read was carried just in case, so it is no
 * fault of the formula's if it changes shape. */
static bool carries_just_in_case(const loop_run *run)
{
    for (const carried *each = run->names; each < run->names + run->count; each++)
        if (each->has_initial && each->step->carry.is_nested && !each->step->carry.is_read)
            return true;
    return false;
}

static wf_status run_for(loop_run *run, const value *items)
{
    if (!iterable_is_range(items))
        return unroll(run, items);
    range bounds;
    TRY(iterable_to_range(items, &bounds));
    const wf_array trips = loop_count_trips(bounds.start, bounds.stop, bounds.step);
    TRY(value_check_fresh(trips));
    const wf_status status = build(run, &bounds, trips);
    const bool changed = status == WF_ERROR_SHAPE || status == WF_ERROR_TYPE;
    if (changed && (run->misfit || carries_just_in_case(run)))
        return unroll(run, items);
    TRY(status);
    int64_t length = 0;
    for (carried *each = run->names; each < run->names + run->count; each++)
        if (each->is_counter && wf_read_int(trips, &length) == WF_OK && length > 0)
            TRY(iterable_item(items, length - 1, NULL, &each->current));
    return WF_OK;
}

/* Gives each name's last value to the variable that it has after the loop. */
static wf_status keep_results(const loop_run *run)
{
    for (const carried *each = run->names; each < run->names + run->count; each++)
        if (each->step->carry.is_used)
            TRY(value_hold(each->current.kind == FORMULA_ABSENT ? &each->initial : &each->current,
                           &run->state->variables[each->step->carry.after]));
    return WF_OK;
}

wf_status run_loop(machine *state, const instruction *loop)
{
    const value items = loop->code == OPCODE_FOR ? *--state->top : (value){0};
    loop_run run = {.state = state,
                    .loop = loop,
                    .top = state->top,
                    .storage = state->storage,
                    .names = calloc((size_t)loop->carry_count + 1, sizeof *run.names)};
    if (!run.names)
        return error_out_of_memory();
    for (const instruction *step = loop + loop->count; step->code == OPCODE_CARRY; step++)
        if (step->carry.is_needed)
            run.names[run.count++] = (carried){step, .initial = state->variables[step->operand]};
    wf_status status =
        loop->code == OPCODE_FOR ? run_for(&run, &items) : build(&run, &(range){0}, wf_no_array());
    if (status == WF_OK)
        status = keep_results(&run);
    release_current(&run);
    show_current(&run);
    free(run.names);
    return status;
}
