#include "src/runtime/segments.h"

#include "src/runtime/timeline.h"

typedef struct literal_list {
    int64_t *bits;
    int32_t count;
} literal_list;

typedef struct segmenter {
    trace *whole;
    const segment_runner *runner;
    timeline line;
    bool *survives;  /* for each item: something could still reach its node afterwards */
    int32_t *places; /* for each item: its position in `segment`, if it is there */

    trace segment; /* it owns no reference until it runs */
    int32_t start, end;
    bool repeats; /* it begins as the segment before it did */
    bool keeps_cut;
    literal_list literals, earlier_literals;
} segmenter;

static uint16_t flags_of(const segmenter *state, int32_t item)
{
    return trace_record(state->whole, (size_t)item, NULL).flags;
}

static bool is_scratch(const segmenter *state, int32_t item)
{
    return state->survives[item] && state->line.time[item] != NO_TIME &&
           !(flags_of(state, item) & (RECORD_ROOT | RECORD_KEPT));
}

static bool is_deep_scratch(const segmenter *state, int32_t item)
{
    return state->whole->items.items[item].depth > TRACE_DEEP && is_scratch(state, item);
}

/* What crosses the last cut stays in its nodes. Otherwise reading x and then y of one long loop
 * would run it twice, and a read at each step would take quadratic time. But if several arrays
 * cross and the results are as large, they are taken to be all of the loop's state. */
static bool is_cut_worth_keeping(const segmenter *state)
{
    double crossing = 0, results = 0;
    int count = 0;
    for (int32_t time = 0; time < state->line.count; time++) {
        const moment *each = &state->line.moments[time];
        results += flags_of(state, each->item) & RECORD_ROOT ? each->bytes : 0;
        if (time < state->start && state->line.last_use[each->item] >= state->start &&
            is_deep_scratch(state, each->item)) {
            crossing += each->bytes;
            count++;
        }
    }
    return count <= 1 || crossing > results;
}

/* An item with no time is computed afresh by each segment, unless one has given its node data. */
static bool is_computed_already(const segmenter *state, int32_t item)
{
    const int32_t time = state->line.time[item];
    return time == NO_TIME ? state->whole->items.items[item].node_has_data : time < state->start;
}

static record describe_input(const segmenter *state, int32_t item, const record *described)
{
    const bool scratch =
        is_scratch(state, item) && !(state->keeps_cut && is_deep_scratch(state, item));
    const bool outlives =
        state->line.last_use[item] >= state->end || (state->survives[item] && !scratch);
    return (record){.kind = NODE_BUFFER,
                    .dtype = described->dtype,
                    .rank = described->rank,
                    .flags = (described->flags & (RECORD_FOREIGN | RECORD_UNALIGNED)) |
                             (scratch ? RECORD_SCRATCH : 0) | (outlives ? RECORD_EXTERNAL : 0)};
}

static uint16_t flags_in_segment(const segmenter *state, int32_t item, uint16_t flags)
{
    const bool is_needed_later = state->line.last_use[item] >= state->end;
    if (state->survives[item] || is_needed_later)
        flags |= RECORD_EXTERNAL;
    if (!is_needed_later || state->line.time[item] == NO_TIME || (flags & RECORD_ROOT))
        return flags;
    return flags | RECORD_ROOT | RECORD_CARRIED |
           (is_scratch(state, item) ? RECORD_SCRATCH : RECORD_CLAIMED);
}

/* In `x += 0.1; x += 0.2; ...` the numbers become parameters, so that the segments share a kernel.
 * The last segment keeps its own, as it would if it were evaluated alone. */
static bool literal_varies(segmenter *state, int64_t bits)
{
    const int32_t number = state->literals.count++;
    state->literals.bits[number] = bits;
    return state->repeats && state->end < state->line.count &&
           number < state->earlier_literals.count && state->earlier_literals.bits[number] != bits;
}

/* Recurses only through the items that have no time, whose depth is bounded. */
static bool add_item(segmenter *state, int32_t item)
{
    trace *segment = &state->segment;
    const size_t place = (size_t)state->places[item];
    if (place < segment->items.count && segment->items.items[place].origin == item)
        return true;
    const int64_t *words;
    record made = trace_record(state->whole, (size_t)item, &words);
    if (made.kind == NODE_BUFFER || is_computed_already(state, item))
        made = describe_input(state, item, &made);
    else
        made.flags = flags_in_segment(state, item, made.flags);
    if (made.kind == NODE_CONSTANT && literal_varies(state, words[made.rank])) {
        made.kind = NODE_SCALAR;
        made.attribute_count = 0;
    }
    for (int which = 0; which < made.operand_count; which++) {
        if (!add_item(state, made.operands[which]))
            return false;
        made.operands[which] = state->places[made.operands[which]];
    }
    state->places[item] = (int32_t)segment->items.count;
    return trace_append(segment, (trace_item){.origin = item}, &made, words);
}

static wf_status propose(segmenter *state, int32_t end, double *peak_bytes)
{
    state->end = end;
    state->keeps_cut = end == state->line.count && is_cut_worth_keeping(state);
    state->segment.items.count = state->literals.count = 0;
    state->segment.words.count = 1;
    for (int32_t time = state->start; time < end; time++)
        if (!add_item(state, state->line.moments[time].item))
            return error_out_of_memory();
    *peak_bytes = 0;
    return state->runner->plan
               ? state->runner->plan(&state->segment, state->runner->user, peak_bytes)
               : WF_OK;
}

/* Fusion can keep many arrays alive: in `u = stencil(u); total += u`, one kernel would add up the u
 * of every step. So a segment is shortened for as long as it takes too much and that helps. */
static wf_status choose_segment(segmenter *state, int32_t limit, length_range *lengths)
{
    const timeline *line = &state->line;
    const int32_t start = state->start;
    double peak, lower, largest;
    TRY(propose(state, timeline_cut(line, start, limit, *lengths), &peak));
    while (peak > timeline_allowance(line, start, state->end, &largest)) {
        const int32_t end = state->end;
        const length_range shorter = {(end - start) / 3, (end - start) * 2 / 3};
        if (shorter.fewest == 0)
            break;
        TRY(propose(state, timeline_cut(line, start, limit, shorter), &lower));
        if (lower > peak - largest / 2)
            return propose(state, end, &peak);
        *lengths = shorter;
        peak = lower;
    }
    return WF_OK;
}

/* The segment takes over what no later one needs, so that it may overwrite and free it. */
static void take_references(segmenter *state)
{
    for (size_t at = 0; at < state->segment.items.count; at++) {
        trace_item *own = &state->segment.items.items[at];
        trace_item *shared = &state->whole->items.items[own->origin];
        if (state->keeps_cut && shared->data && is_deep_scratch(state, own->origin))
            trace_commit(state->whole, (size_t)own->origin);
        own->array = shared->array;
        own->data = shared->data;
        own->node_has_data = shared->node_has_data;
        if (state->line.last_use[own->origin] < state->end) {
            own->claimed = shared->claimed;
            *shared = (trace_item){.first_word = shared->first_word, .depth = shared->depth};
        } else {
            node_retain(own->array);
            if (own->data)
                buffer_retain(own->data);
        }
    }
}

static void pass_on_results(segmenter *state)
{
    for (size_t at = 0; at < state->segment.items.count; at++) {
        const trace_item *own = &state->segment.items.items[at];
        trace_item *shared = &state->whole->items.items[own->origin];
        if (own->data && shared->array && !shared->data &&
            (own->node_has_data || state->line.time[own->origin] != NO_TIME)) {
            shared->data = buffer_retain(own->data);
            shared->node_has_data = own->node_has_data;
        }
    }
}

static wf_status run_segment(segmenter *state, int32_t limit, length_range *lengths)
{
    const trace *whole = state->whole;
    trace_init(&state->segment, whole->context, whole->purpose, whole->words.items[0]);
    wf_status status = choose_segment(state, limit, lengths);
    if (status == WF_OK) {
        take_references(state);
        status = state->runner->run(&state->segment, state->runner->user);
        pass_on_results(state);
    }
    trace_release(&state->segment);
    return status;
}

/* A cut after the last held array leaves what a second evaluation will find. */
static int32_t end_of_held(const segmenter *state)
{
    int32_t end = state->line.count;
    while (end > 0 && !(flags_of(state, state->line.moments[end - 1].item) & RECORD_HELD))
        end--;
    return end;
}

static wf_status run_segments(arena *scratch, void *state_pointer)
{
    segmenter *state = state_pointer;
    const size_t items = state->whole->items.count;
    state->line = timeline_create(scratch, state->whole);
    state->survives = ARENA_NEW(scratch, bool, items);
    state->places = ARENA_NEW(scratch, int32_t, items);
    state->literals.bits = ARENA_NEW(scratch, int64_t, items);
    state->earlier_literals.bits = ARENA_NEW(scratch, int64_t, items);
    trace_find_survivors(state->whole, state->survives);

    const moment *moments = state->line.moments;
    const int32_t held = end_of_held(state);
    length_range lengths = USUAL_LENGTHS;
    for (; state->start < state->line.count; state->start = state->end) {
        TRY(run_segment(state, state->start < held ? held : state->line.count, &lengths));
        state->repeats = moments[state->end].pattern == moments[state->start].pattern;
        if (!state->repeats)
            lengths = USUAL_LENGTHS;
        const literal_list latest = state->literals;
        state->literals = state->earlier_literals;
        state->earlier_literals = latest;
    }
    return WF_OK;
}

wf_status segments_run(trace *whole, const segment_runner *runner)
{
    if (whole->is_long)
        return arena_run(run_segments, &(segmenter){.whole = whole, .runner = runner});
    double peak_bytes;
    if (runner->plan)
        TRY(runner->plan(whole, runner->user, &peak_bytes));
    return runner->run(whole, runner->user);
}
