/* From a trace's words to the graph that fusion works on. */
#include "src/graph/shape.h"
#include "src/plan/schedule.h"
#include "support/hash.h"

#include <string.h>

int64_t entry_window(const entry *reduction)
{
    int64_t window = 1;
    for (int axis = 0; axis < reduction->node.rank; axis++)
        window *= reduction->attributes[axis];
    return window;
}

static void append_to_order(planner *state, int32_t position)
{
    estimate_entry(state, &state->entries.items[position]);
    LIST_PUSH(state->scratch, state->order, position);
}

static int32_t add_entry(planner *state, entry added)
{
    added.flags = added.node.flags = 0;
    added.users = 1;
    added.row_matrix = NO_ENTRY;
    added.canonical = state->entries.count;
    added.next_equal = NO_ENTRY;
    return LIST_PUSH(state->scratch, state->entries, added);
}

static int32_t add_partial(planner *state, entry partial)
{
    partial.forced = CUT_PARTIAL;
    const int32_t position = add_entry(state, partial);
    append_to_order(state, position);
    return position;
}

/* Makes a long reduction the finish of one over windows, which can run side by side. */
static void split_reduction(planner *state, int32_t position)
{
    entry whole = state->entries.items[position], partial = whole;
    const int64_t length = entry_window(&whole);
    int64_t room = whole.band ? whole.band : state->scheduler->partial_length(&whole, length);
    whole.band = 0;
    if (room >= length)
        return;
    const int rank = whole.node.rank;
    int64_t *extents = ARENA_NEW(state->scratch, int64_t, 3 * rank);
    int64_t *windows = extents + rank, *counts = windows + rank;
    for (int axis = rank - 1; axis >= 0; axis--) {
        const int64_t span = whole.attributes[axis];
        windows[axis] = smaller(span, room);
        room = windows[axis] < span ? 1 : room / span;
        counts[axis] = (span + windows[axis] - 1) / windows[axis];
        extents[axis] = whole.extents[axis] * counts[axis];
        partial.size *= counts[axis];
    }
    partial.extents = extents;
    partial.attributes = windows;
    whole.attributes = counts;
    whole.operands[whole.node.operand_count - 1] = add_partial(state, partial);
    if (reduction_finds_position(whole.node.operation)) {
        partial.node.operation = whole.node.operation == OP_ARGMIN ? OP_MINIMUM : OP_MAXIMUM;
        partial.node.dtype = state->entries.items[partial.operands[0]].node.dtype;
        partial.node.operand_count = 1;
        whole.operands[0] = add_partial(state, partial);
    }
    state->entries.items[position] = whole;
}

/* A long scan runs in windows, side by side. Each then adds its operand 1: the total of the windows
 * before it. */
static void split_scan(planner *state, int32_t position)
{
    entry whole = state->entries.items[position], totals = whole;
    const int rank = whole.node.rank;
    const int64_t axis = whole.attributes[0], length = whole.extents[axis];
    int64_t *extents = ARENA_NEW(state->scratch, int64_t, 2 * rank), *windows = extents + rank;
    for (int each = 0; each < rank; each++) {
        windows[each] = each == axis ? length : 1;
        extents[each] = whole.extents[each] / windows[each];
    }
    totals.node.kind = NODE_REDUCE;
    totals.extents = extents;
    totals.attributes = windows;
    totals.size /= length;
    windows[axis] = smaller(length, state->scheduler->partial_length(&totals, length));
    whole.scan = (scan_order){axis, windows[axis]};
    if (windows[axis] < length) {
        extents[axis] = divide_up(length, windows[axis]);
        totals.size *= extents[axis];
        entry earlier = totals;
        earlier.node.kind = NODE_SCAN;
        earlier.scan = (scan_order){axis, extents[axis]};
        earlier.is_exclusive = true;
        earlier.operands[0] = add_partial(state, totals);
        whole.operands[whole.node.operand_count++] = add_partial(state, earlier);
    }
    state->entries.items[position] = whole;
}

typedef struct meaning {
    record node;
    int64_t words[WF_MAX_RANK * (1 + VIEW_AXIS_WORDS)];
} meaning;

/* Gives its size in bytes. Reads the trace, since splitting rewrites entries. */
static size_t meaning_of(const planner *state, const trace *captured, int32_t position,
                         meaning *out)
{
    const int64_t *words;
    out->node = trace_record(captured, (size_t)position, &words);
    out->node.flags = 0;
    for (int which = 0; which < out->node.operand_count; which++)
        out->node.operands[which] = state->entries.items[out->node.operands[which]].canonical;
    const size_t bytes = ((size_t)out->node.rank + out->node.attribute_count) * sizeof *words;
    memcpy(out->words, words, bytes);
    return sizeof out->node + bytes;
}

/* A complex node and its pairs are the same data; but data that is there already has no step that
 * could give it to a root. */
static bool only_renames(const planner *state, const trace *captured, int32_t position)
{
    const record own = trace_record(captured, (size_t)position, NULL);
    if (own.kind != NODE_RESHAPE)
        return false;
    const entry *source = entry_at(state, entry_at(state, own.operands[0])->canonical);
    return (dtype_is_complex(own.dtype) ||
            dtype_is_complex(trace_record(captured, (size_t)own.operands[0], NULL).dtype)) &&
           !(source->node.kind == NODE_BUFFER && (own.flags & (RECORD_ROOT | RECORD_KEPT)));
}

/* `table` has `slots` places, each 0 or a position plus one. */
static int32_t first_equal(const planner *state, const trace *captured, int32_t *table,
                           size_t slots, int32_t position)
{
    meaning own, other;
    const size_t bytes = meaning_of(state, captured, position, &own);
    if (own.node.kind == NODE_BUFFER || own.node.kind == NODE_SCALAR)
        return position;
    if (only_renames(state, captured, position))
        return own.node.operands[0];
    size_t slot = hash_bytes(&own, bytes) % slots;
    for (; table[slot] != 0; slot = (slot + 1) % slots)
        if (meaning_of(state, captured, table[slot] - 1, &other) == bytes &&
            memcmp(&own, &other, bytes) == 0)
            return table[slot] - 1;
    table[slot] = position + 1;
    return position;
}

/* A complex array is read as its pairs. */
static entry read_entry(const planner *state, const trace *captured, int32_t position)
{
    entry each = {.next_equal = NO_ENTRY};
    each.node = trace_record(captured, (size_t)position, &each.extents);
    each.attributes = each.extents + each.node.rank;
    each.flags = each.node.flags;
    each.traced_operands = each.node.operand_count;
    if (dtype_is_complex(each.node.dtype)) {
        int64_t *extents = ARENA_NEW(state->scratch, int64_t, each.node.rank + 1);
        each.extents = memcpy(extents, each.extents, each.node.rank * sizeof *extents);
        extents[each.node.rank++] = 2;
        each.node.dtype = (uint8_t)dtype_real_of(each.node.dtype);
    }
    each.size = extents_product(each.extents, 0, each.node.rank);
    return each;
}

void entry_force(entry *each, cut_reason reason)
{
    each->flags &= (uint16_t)~RECORD_DIRECT;
    if (each->node.kind != NODE_BUFFER && each->forced == CUT_NONE)
        each->forced = reason;
}

static void link_operands(const planner *state, entry *each)
{
    for (int which = 0; which < each->node.operand_count; which++) {
        each->operands[which] = entry_at(state, each->node.operands[which])->canonical;
        entry_at(state, each->operands[which])->users++;
    }
}

static void add_canonical(planner *state, int32_t position)
{
    if (position < state->traced && entry_at(state, position)->node.kind == NODE_SCATTER)
        scatter_privatise(state, position);
    pack_operands(state, position);
    entry *entries = state->entries.items, *each = &entries[position];
    if (node_kind_is_update(each->node.kind))
        update_choose_form(state, each);
    if (each->node.kind == NODE_CALL) {
        each->forced = CUT_CALL_RESULT;
        for (int which = 0; which < each->node.operand_count; which++)
            entry_force(&entries[each->operands[which]], CUT_CALL_OPERAND);
    }
    if (record_ends_pass(&each->node) && !(each->flags & RECORD_ROOT))
        entry_force(each, CUT_PASS);
    const node_kind kind = each->node.kind;
    if (each->band)
        split_reduction(state, position);
    if (kind == NODE_REDUCE)
        split_reduction(state, position);
    else if (kind == NODE_SCAN)
        split_scan(state, position);
    append_to_order(state, position);
}

int32_t entries_add(planner *state, entry added)
{
    const int32_t position = add_entry(state, added);
    add_canonical(state, position);
    return position;
}

static bool views_update_base(const planner *state, const entry *each)
{
    return node_kind_is_view(each->node.kind) && !each->is_updated &&
           state->entries.items[each->operands[0]].is_updated;
}

/* Fusion can store a view of an array before an update of that array only if it comes earlier in
 * the order. In `x[0], x[1] = x[1], x[0]`, the view x[0] is found after the first update. */
static void order_views_before_updates(planner *state)
{
    int32_t *next_view = ARENA_NEW(state->scratch, int32_t, state->entries.count);
    int32_t *ordered = ARENA_NEW(state->scratch, int32_t, state->order.count), count = 0;
    for (int32_t at = state->order.count - 1; at >= 0; at--) {
        const int32_t position = state->order.items[at];
        const entry *each = &state->entries.items[position];
        if (views_update_base(state, each)) {
            next_view[position] = next_view[each->operands[0]];
            next_view[each->operands[0]] = position;
        }
    }
    for (int32_t at = 0; at < state->order.count; at++) {
        int32_t position = state->order.items[at];
        const entry *each = &state->entries.items[position];
        if (views_update_base(state, each))
            continue;
        do
            ordered[count++] = position;
        while ((position = next_view[position]) != 0);
    }
    memcpy(state->order.items, ordered, (size_t)count * sizeof *ordered);
}

void entries_read(planner *state, const trace *captured)
{
    state->traced = (int32_t)captured->items.count;
    for (int32_t position = 0; position < state->traced; position++)
        LIST_PUSH(state->scratch, state->entries, read_entry(state, captured, position));

    const size_t slots = 2 * captured->items.count + 1;
    int32_t *table = ARENA_NEW(state->scratch, int32_t, slots);
    for (int32_t position = 0; position < state->traced; position++) {
        entry *each = &state->entries.items[position];
        each->canonical = first_equal(state, captured, table, slots, position);
        entry *first = &state->entries.items[each->canonical];
        if (first == each) {
            link_operands(state, each);
            continue;
        }
        first->flags = (uint16_t)((first->flags | each->flags) & ~RECORD_DIRECT);
        each->next_equal = first->next_equal;
        first->next_equal = position;
    }
    bands_find(state);
    pack_find_reduced_axes(state);
    for (int32_t position = 0; position < state->traced; position++)
        if (entry_at(state, position)->canonical == position)
            add_canonical(state, position);
    bands_order(state);
    order_views_before_updates(state);
    calls_gather(state, captured);
}
