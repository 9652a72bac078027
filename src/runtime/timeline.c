#include "src/runtime/timeline.h"

#include "src/graph/shape.h"

#include <math.h>
#include <stdlib.h>

enum {
    DEEPEST_RECOMPUTED = 16,
    DEEPEST_DELAYED = 16,
    CHEAP_CUT_BYTES = 16 << 20 /* the first cut may always store this much */
};

/* What is worked out for each item on the way to its time. The nodes are read only once, since a
 * long graph does not fit in the caches. */
typedef struct candidate {
    int64_t size, footprint;
    uint64_t due; /* the serial of the node that it is computed just before, or its own */
    int32_t consumers;
    uint8_t recomputed; /* how many levels are computed afresh, with itself; 0 if it has a time */
    bool is_timed, is_delayed;
} candidate;

typedef struct sort_key {
    uint64_t due;
    int32_t item;
} sort_key;

static void choose_timed(const trace *whole, candidate *all)
{
    for (size_t at = 0; at < whole->items.count; at++) {
        const record each = trace_record(whole, at, NULL);
        candidate *own = &all[at];
        own->size = whole->items.items[at].array->size;
        own->due = whole->items.items[at].array->serial;
        int beneath = 0;
        for (int which = 0; which < each.operand_count; which++) {
            candidate *operand = &all[each.operands[which]];
            operand->consumers++;
            own->footprint =
                operand->footprint > own->footprint ? operand->footprint : own->footprint;
            beneath = operand->recomputed > beneath ? operand->recomputed : beneath;
        }
        const bool is_stored_anyway = (each.flags & (RECORD_ROOT | RECORD_KEPT)) ||
                                      node_kind_is_update(each.kind) || each.kind == NODE_CALL;
        const bool is_better_inline = node_kind_is_source(each.kind) ||
                                      node_kind_is_view(each.kind) ||
                                      !size_is_storable(own->size, own->footprint);
        own->is_timed = each.kind != NODE_BUFFER &&
                        (is_stored_anyway || !is_better_inline || beneath == DEEPEST_RECOMPUTED);
        if (own->is_timed || each.kind == NODE_BUFFER)
            own->footprint = own->size > own->footprint ? own->size : own->footprint;
        else
            own->recomputed = (uint8_t)(beneath + 1);
    }
}

/* A value that is made of sources alone waits for its first use, since that keeps nothing else
 * alive. So a thousand terms that are built first and summed afterwards are never all stored. */
static void choose_dues(const trace *whole, candidate *all)
{
    for (size_t at = 0; at < whole->items.count; at++) {
        const record each = trace_record(whole, at, NULL);
        bool is_of_sources = whole->items.items[at].depth <= DEEPEST_DELAYED;
        for (int which = 0; which < each.operand_count; which++) {
            const candidate *operand = &all[each.operands[which]];
            is_of_sources &= operand->is_delayed && (operand->consumers == 1 || !operand->is_timed);
        }
        all[at].is_delayed = is_of_sources && !(each.flags & RECORD_ROOT);
        if (all[at].is_delayed || !all[at].is_timed)
            all[at].due = UINT64_MAX;
    }
    for (size_t at = whole->items.count; at-- > 0;) {
        const record each = trace_record(whole, at, NULL);
        for (int which = 0; which < each.operand_count; which++)
            if (all[at].due < all[each.operands[which]].due)
                all[each.operands[which]].due = all[at].due;
    }
}

static int compare_keys(const void *first, const void *second)
{
    const sort_key *x = first, *y = second;
    if (x->due != y->due)
        return x->due < y->due ? -1 : 1;
    return x->item - y->item;
}

static void assign_times(arena *scratch, const trace *whole, const candidate *all, timeline *line)
{
    for (size_t at = 0; at < whole->items.count; at++)
        line->count += all[at].is_timed;
    sort_key *keys = ARENA_NEW(scratch, sort_key, line->count), *next = keys;
    bool is_sorted = true;
    for (size_t at = 0; at < whole->items.count; at++) {
        line->time[at] = NO_TIME;
        if (!all[at].is_timed)
            continue;
        *next = (sort_key){all[at].due, (int32_t)at};
        is_sorted &= next == keys || compare_keys(next - 1, next) < 0;
        next++;
    }
    if (!is_sorted)
        qsort(keys, (size_t)line->count, sizeof *keys, compare_keys);
    line->moments = ARENA_NEW(scratch, moment, line->count + 1);
    for (int32_t time = 0; time < line->count; time++) {
        line->time[keys[time].item] = time;
        line->moments[time].item = keys[time].item;
    }
}

static void find_last_uses(const trace *whole, timeline *line)
{
    for (size_t at = whole->items.count; at-- > 0;) {
        const record each = trace_record(whole, at, NULL);
        if (line->time[at] > line->last_use[at])
            line->last_use[at] = line->time[at];
        const int32_t until = line->time[at] == NO_TIME ? line->last_use[at] : line->time[at];
        for (int which = 0; which < each.operand_count; which++)
            if (until > line->last_use[each.operands[which]])
                line->last_use[each.operands[which]] = until;
    }
}

/* Each value adds its bytes where it is born, and takes them away where it dies. */
static void describe_moments(const trace *whole, const candidate *all, timeline *line)
{
    moment *moments = line->moments;
    double ends = 0; /* the bytes of the sources and the results */
    for (int32_t time = line->count - 1; time >= 0; time--) {
        const int32_t item = moments[time].item;
        const record each = trace_record(whole, (size_t)item, NULL);
        const double bytes = moments[time].bytes = (double)all[item].size * dtype_bytes(each.dtype);
        const int32_t death = each.flags & RECORD_ROOT ? line->count : line->last_use[item] + 1;
        const double carried =
            death - time <= USUAL_LENGTHS.most && !record_ends_pass(&each) ? bytes : 0;
        moments[time + 1].live += bytes;
        moments[time + 1].carried += carried;
        moments[death].live -= each.flags & RECORD_ROOT ? 0 : bytes;
        moments[death].carried -= carried;
        ends += each.flags & RECORD_ROOT ? bytes : 0;
        const uint64_t step =
            (uint64_t)each.kind << 24 | each.operation << 16 | each.dtype << 8 | each.rank;
        moments[time].pattern = 2 * moments[time + 1].pattern + (step * 0x9E3779B97F4A7C15U >> 17);
    }
    for (int32_t time = 1; time <= line->count; time++) {
        moments[time].live += moments[time - 1].live;
        moments[time].carried += moments[time - 1].carried;
    }
    for (size_t at = 0; at < whole->items.count; at++)
        ends += whole->items.items[at].data ? (double)node_bytes(whole->items.items[at].array) : 0;
    moments[0].carried = fmax(ends, CHEAP_CUT_BYTES);
}

timeline timeline_create(arena *scratch, const trace *whole)
{
    candidate *all = ARENA_NEW(scratch, candidate, whole->items.count);
    timeline line = {.time = ARENA_NEW(scratch, int32_t, whole->items.count),
                     .last_use = ARENA_NEW(scratch, int32_t, whole->items.count)};
    choose_timed(whole, all);
    choose_dues(whole, all);
    assign_times(scratch, whole, all, &line);
    find_last_uses(whole, &line);
    describe_moments(whole, all, &line);
    return line;
}

/* Among equal costs, a cut that is followed by what followed the last one repeats that segment.
 * Failing that, the lowest hash finds the same place in a long step from wherever it starts. */
static bool is_better(const moment *cut, const moment *best, const moment *last_cut)
{
    if (cut->carried != best->carried)
        return cut->carried < best->carried;
    if (best->pattern == last_cut->pattern)
        return false;
    return cut->pattern == last_cut->pattern || cut->pattern < best->pattern;
}

int32_t timeline_cut(const timeline *line, int32_t start, int32_t limit, length_range lengths)
{
    const moment *moments = line->moments;
    const int32_t latest = limit - (lengths.fewest + 1) / 2;
    int32_t best = start + lengths.fewest;
    if (best > latest)
        return limit;
    for (int32_t time = best + 1; time <= start + lengths.most && time <= latest; time++)
        if (is_better(&moments[time], &moments[best], &moments[start]))
            best = time;
    const bool is_costly = moments[best].carried > moments[start].carried;
    return is_costly && limit - start <= lengths.most ? limit : best;
}

double timeline_allowance(const timeline *line, int32_t start, int32_t end, double *largest)
{
    double peak = line->moments[start].live;
    *largest = 0;
    for (int32_t time = start; time < end; time++) {
        peak = fmax(peak, line->moments[time + 1].live);
        *largest = fmax(*largest, line->moments[time].bytes);
    }
    return peak - line->moments[start].live + 1.5 * *largest;
}
