#include "src/graph/trace.h"

#include "src/graph/history.h"
#include "src/graph/loan.h"

#include <string.h>

typedef enum walk_outcome { WALK_DONE, WALK_MET_CLAIM, WALK_FAILED } walk_outcome;

typedef struct walk_frame {
    node *array;
    int next_operand;
} walk_frame;

typedef struct walker {
    trace *into;
    uint64_t number;
    wf_status status;
    STACK(walk_frame, 64) frames;
} walker;

static bool shows_as_buffer(const trace *into, const node *array)
{
    if (into->purpose != TRACE_TO_DIFFERENTIATE)
        return array->data;
    return !array->operands[0] || array->serial <= into->oldest_variable ||
           !history_passes_through(array);
}

static node *operand_of(const trace *into, const node *array, int which)
{
    return shows_as_buffer(into, array) || which == NODE_MAX_OPERANDS ? NULL
                                                                      : array->operands[which];
}

static walk_outcome enter(walker *walk, node *array)
{
    if (array->walk == walk->number)
        return WALK_DONE;
    if (array->claimed && !array->data &&
        (walk->into->purpose == TRACE_TO_EVALUATE || walk->into->purpose == TRACE_TO_BUILD_ON))
        return WALK_MET_CLAIM;
    array->walk = walk->number;
    array->edges = 0;
    if (array->lost != WF_OK)
        walk->status = loan_report_loss(array);
    else if (!STACK_PUSH(walk->frames, (walk_frame){array, 0}))
        walk->status = error_out_of_memory();
    return walk->status == WF_OK ? WALK_DONE : WALK_FAILED;
}

static walk_outcome walk_from(walker *walk, node *root)
{
    walk_outcome outcome = enter(walk, root);
    while (outcome == WALK_DONE && walk->frames.count > 0) {
        walk_frame *top = &walk->frames.items[walk->frames.count - 1];
        node *next = operand_of(walk->into, top->array, top->next_operand++);
        if (next) {
            outcome = enter(walk, next);
            next->edges++;
            continue;
        }
        top->array->position = (int32_t)walk->into->items.count;
        walk->frames.count--;
        if (!STACK_PUSH(walk->into->items, (trace_item){.array = top->array})) {
            walk->status = error_out_of_memory();
            outcome = WALK_FAILED;
        }
    }
    return outcome;
}

/* Lists the nodes, without pinning them. */
static wf_status collect(trace *into, stripe_set held, size_t count, const trace_root *roots)
{
    walker walk;
    walk.into = into;
    walk.status = WF_OK;
    STACK_INIT(walk.frames);
    for (walk_outcome outcome = WALK_MET_CLAIM; outcome == WALK_MET_CLAIM;) {
        walk.number = stripes_number_walk(&into->context->graph, held);
        walk.frames.count = into->items.count = 0;
        outcome = WALK_DONE;
        for (size_t at = 0; outcome == WALK_DONE && at < count; at++)
            outcome = walk_from(&walk, roots[at].array);
        if (outcome == WALK_MET_CLAIM)
            stripes_sleep(&into->context->graph, held, NULL, NULL);
    }
    STACK_FREE(walk.frames);
    return walk.status;
}

static uint16_t flags_of(const trace *captured, const trace_item *item)
{
    uint16_t flags;
    memcpy(&flags,
           (const char *)(captured->words.items + item->first_word) + offsetof(record, flags),
           sizeof flags);
    return flags;
}

static void set_flags(trace *captured, const trace_item *item, unsigned flags)
{
    memcpy((char *)(captured->words.items + item->first_word) + offsetof(record, flags),
           &(uint16_t){(uint16_t)flags}, sizeof(uint16_t));
}

/* The operands have been described already. */
static bool has_history(const trace *into, const node *array)
{
    if (shows_as_buffer(into, array))
        return array->history_link != NULL;
    bool found = false;
    for (int which = 0; operand_of(into, array, which); which++) {
        const node *beneath = array->operands[which];
        found |= history_is_live_variable(beneath) ||
                 (flags_of(into, &into->items.items[beneath->position]) & RECORD_HISTORY);
    }
    return found && history_passes_through(array);
}

static record describe(const trace *into, const node *array)
{
    record made = {.kind = NODE_BUFFER, .dtype = (uint8_t)array->dtype, .rank = array->rank};
    if (atomic_load_explicit(&array->references, memory_order_acquire) > array->edges)
        made.flags |= RECORD_EXTERNAL;
    if (atomic_load_explicit(&into->context->variable_handles, memory_order_relaxed) > 0 &&
        has_history(into, array))
        made.flags |= RECORD_HISTORY;
    if (shows_as_buffer(into, array)) {
        made.flags |= array->data && atomic_load(&array->data->foreign) ? RECORD_FOREIGN : 0;
        made.flags |= array->data && !array->data->aligned ? RECORD_UNALIGNED : 0;
        return made;
    }
    made.kind = array->kind;
    made.operation = array->operation;
    made.attribute_count = array->kind == NODE_SCALAR ? 0 : array->attribute_count;
    for (const node *next; (next = operand_of(into, array, made.operand_count));)
        made.operands[made.operand_count++] = next->position;
    if (!node_kind_is_view(array->kind) && !node_kind_is_source(array->kind) &&
        atomic_load_explicit(&array->handles[HANDLE_KEPT], memory_order_relaxed) > 0)
        made.flags |= RECORD_KEPT | RECORD_CLAIMED;
    return made;
}

static bool write_record(trace *into, trace_item *item, const record *described,
                         const int64_t *trailing)
{
    const size_t count = (size_t)described->rank + described->attribute_count;
    if (!STACK_RESERVE(into->words, RECORD_WORDS + count))
        return false;
    int64_t *words = into->words.items + into->words.count;
    memcpy(words, described, sizeof *described);
    for (size_t word = 0; word < count; word++)
        words[RECORD_WORDS + word] = trailing[word];
    item->first_word = into->words.count;
    into->words.count += RECORD_WORDS + count;
    return true;
}

bool trace_append(trace *captured, trace_item item, const record *described, const int64_t *words)
{
    return write_record(captured, &item, described, words) && STACK_PUSH(captured->items, item);
}

static bool write_records(trace *into)
{
    trace_item *items = into->items.items;
    into->is_long = into->items.count > TRACE_LONG_ITEMS;
    for (trace_item *item = items; item < items + into->items.count; item++) {
        const record made = describe(into, item->array);
        if (!write_record(into, item, &made, item->array->extents))
            return false;
        item->origin = (int32_t)(item - items);
        into->has_block |= made.kind == NODE_BUNDLE;
        into->has_placeholder |= made.kind == NODE_BUFFER && !item->array->data;
        for (int which = 0; which < made.operand_count; which++)
            if (items[made.operands[which]].depth >= item->depth)
                item->depth = items[made.operands[which]].depth + 1;
        into->is_long |= item->depth > TRACE_LONG_DEPTH;
    }
    return true;
}

/* Whether a kernel that wrote to the root's destination could spoil one of its own inputs. */
static bool overwrites_source(const trace *captured, const trace_root *root)
{
    if (!device_shares_host_memory(captured->context->device))
        return false;
    for (size_t at = 0; at < captured->items.count; at++) {
        const buffer *data = captured->items.items[at].array->data;
        if (data &&
            memory_overlaps(data->memory, data->bytes, root->destination, node_bytes(root->array)))
            return true;
    }
    return false;
}

/* A long trace stores its roots, so that a second read does not run it all again. */
static void mark_roots(trace *into, size_t count, const trace_root *roots)
{
    for (size_t at = 0; at < count; at++) {
        const trace_root *root = &roots[at];
        trace_item *item = &into->items.items[root->array->position];
        unsigned flags = flags_of(into, item);
        if (root->array->data)
            continue;
        if (root->destination && !into->is_long && !(flags & (RECORD_ROOT | RECORD_KEPT)) &&
            !overwrites_source(into, root)) {
            item->destination = root->destination;
            flags |= RECORD_DIRECT | (root->unaligned ? RECORD_UNALIGNED : 0);
        } else {
            flags = (flags & ~(unsigned)(RECORD_DIRECT | RECORD_UNALIGNED)) | RECORD_CLAIMED;
        }
        set_flags(into, item, flags | RECORD_ROOT | RECORD_EXTERNAL);
    }
}

/* The variables of a C++ loop are held. If a step reads only their sum, and they stayed lazy, every
 * read would run all the steps before it. */
static void mark_held(trace *into)
{
    for (size_t at = 0; at < into->items.count; at++) {
        const trace_item *item = &into->items.items[at];
        const node *array = item->array;
        const unsigned flags = flags_of(into, item);
        if (item->depth > TRACE_DEEP && !(flags & (RECORD_ROOT | RECORD_HISTORY)) &&
            (atomic_load_explicit(&array->handles[HANDLE_HELD], memory_order_relaxed) > 0 ||
             (flags & RECORD_KEPT)) &&
            size_is_storable(array->size, array->footprint))
            set_flags(into, item, flags | RECORD_HELD | RECORD_ROOT | RECORD_CLAIMED);
    }
}

static void pin(trace *into)
{
    for (size_t at = 0; at < into->items.count; at++) {
        trace_item *item = &into->items.items[at];
        node_retain(item->array);
        item->node_has_data = item->array->data != NULL;
        if (item->node_has_data)
            item->data = buffer_retain(item->array->data);
        if (into->purpose == TRACE_TO_EVALUATE && (flags_of(into, item) & RECORD_CLAIMED))
            item->claimed = item->array->claimed = true;
    }
}

void trace_init(trace *captured, wf_context *context, trace_purpose purpose, int64_t first_word)
{
    captured->context = context;
    captured->purpose = purpose;
    captured->is_long = captured->has_block = captured->has_placeholder = false;
    captured->oldest_variable = 0;
    STACK_INIT(captured->items);
    STACK_INIT(captured->words);
    captured->words.items[captured->words.count++] = first_word;
}

static _Thread_local lent_options lent;

lent_options trace_lend_options(lent_options options)
{
    const lent_options earlier = lent;
    lent = options;
    return earlier;
}

int64_t trace_options(const wf_context *context)
{
    if (!context || (lent.context && lent.context->local == context->local))
        return lent.bits;
    return (context_option(context, WF_OPT_FUSION) ? TRACE_FUSION : 0) |
           (context_option(context, WF_OPT_PORTABLE_MATH) ? TRACE_PORTABLE_MATH
            : context_option(context, WF_OPT_FAST_MATH)   ? TRACE_FAST_MATH
                                                          : 0);
}

wf_status trace_capture(trace *captured, trace_purpose purpose, size_t count,
                        const trace_root *roots)
{
    wf_context *context = roots[0].array->context;
    trace_init(captured, context, purpose, trace_options(context));
    captured->oldest_variable = roots[0].oldest_variable;

    stripe_set reach = 0;
    for (size_t at = 0; at < count; at++)
        reach |= roots[at].array->reach;
    stripes_lock(&context->graph, reach);
    wf_status status = collect(captured, reach, count, roots);
    if (status == WF_OK && !write_records(captured))
        status = error_out_of_memory();
    if (status == WF_OK) {
        mark_roots(captured, count, roots);
        if (captured->is_long)
            mark_held(captured);
        pin(captured);
    } else {
        captured->items.count = 0;
    }
    stripes_unlock(&context->graph, reach);
    return status;
}

void trace_find_survivors(const trace *captured, bool *survives)
{
    for (size_t at = captured->items.count; at-- > 0;) {
        const record each = trace_record(captured, at, NULL);
        survives[at] |= (each.flags & RECORD_EXTERNAL) != 0;
        const bool drops_operands =
            (each.flags & (RECORD_ROOT | RECORD_HISTORY | RECORD_SCRATCH)) == RECORD_ROOT;
        for (int which = 0; which < each.operand_count; which++)
            survives[each.operands[which]] |= survives[at] && !drops_operands;
    }
}

void trace_commit(trace *captured, size_t position)
{
    trace_item *item = &captured->items.items[position];
    node *array = item->array, *dropped[NODE_MAX_OPERANDS] = {NULL};
    if (flags_of(captured, item) & RECORD_SCRATCH)
        return;
    item->node_has_data = true;
    const bool keeps_operands = flags_of(captured, item) & RECORD_HISTORY;
    const stripe_set needed = keeps_operands ? EVERY_STRIPE : array->stripe;
    stripes_lock(&captured->context->graph, needed);
    if (!array->data) {
        array->data = buffer_retain(item->data);
        atomic_store_explicit(&array->depth, 0, memory_order_relaxed);
        if (keeps_operands) {
            history_remember(array);
        } else {
            memcpy(dropped, array->operands, sizeof dropped);
            memset(array->operands, 0, sizeof array->operands);
        }
    }
    if (item->claimed)
        item->claimed = array->claimed = false;
    stripes_unlock(&captured->context->graph, needed);
    for (int which = 0; which < NODE_MAX_OPERANDS; which++)
        node_release(dropped[which]);
}

void trace_retire(trace *captured, size_t position)
{
    trace_item *item = &captured->items.items[position];
    if (item->claimed) {
        stripes_lock(&captured->context->graph, item->array->stripe);
        item->claimed = item->array->claimed = false;
        stripes_unlock(&captured->context->graph, item->array->stripe);
    }
    if (item->data)
        buffer_release(item->data);
    node_release(item->array);
    item->data = NULL;
    item->array = NULL;
}

void trace_release(trace *captured)
{
    for (size_t at = 0; at < captured->items.count; at++)
        trace_retire(captured, at);
    stripes_wake(&captured->context->graph);
    STACK_FREE(captured->items);
    STACK_FREE(captured->words);
}
