/* A snapshot of the unevaluated graph beneath some roots, operands first.
 *
 * Its `words` say all that a plan may depend on, and nothing else: they are the planner's whole
 * input and the plan cache's whole key. Its items pin the nodes and buffers that the words stand
 * for, so that nothing after the capture needs a lock. */
#ifndef WEFT_SRC_GRAPH_TRACE_H
#define WEFT_SRC_GRAPH_TRACE_H

#include "src/graph/node.h"
#include "support/stack.h"

#include <string.h>

typedef enum record_flag {
    RECORD_ROOT = 1 << 0,
    RECORD_DIRECT = 1 << 1,    /* a root that may go to the caller's memory, and stay lazy */
    RECORD_KEPT = 1 << 2,      /* worth storing, if it is computed anyway */
    RECORD_EXTERNAL = 1 << 3,  /* something outside the trace refers to it */
    RECORD_CLAIMED = 1 << 4,   /* no other evaluation will look beneath it meanwhile */
    RECORD_FOREIGN = 1 << 5,   /* a buffer that must not be overwritten */
    RECORD_UNALIGNED = 1 << 6, /* its buffer or destination is not on a 16-byte boundary */
    RECORD_HISTORY = 1 << 7,   /* built on a live variable, so it keeps its operands */
    RECORD_HELD = 1 << 8,      /* a root only because wf_hold names it, deep in a long trace */
    RECORD_CARRIED = 1 << 9,   /* a root only because a later segment needs it */
    RECORD_SCRATCH = 1 << 10   /* its data passes between segments, and is not given to its node */
} record_flag;

/* One node. In the words it is followed by the extents, then the attributes. An evaluated node
 * appears as NODE_BUFFER, and a NODE_SCALAR without its value. */
typedef struct record {
    uint8_t kind, operation, dtype, rank;
    uint8_t operand_count, attribute_count;
    uint16_t flags;
    int32_t operands[NODE_MAX_OPERANDS];
} record;

/* Whether composite_store made it. */
static inline bool record_ends_pass(const record *described)
{
    return described->kind == NODE_MAP && described->attribute_count == 1;
}

enum { RECORD_WORDS = sizeof(record) / sizeof(int64_t) };

/* The first word. Each TRACE_SMALLER that is added to it halves what one kernel may hold. */
enum {
    TRACE_FUSION = 1,
    TRACE_FAST_MATH = 2,
    TRACE_LOOPED = 4, /* it is a loop's body, so its kernels are cheap to launch */
    TRACE_PORTABLE_MATH = 8,
    TRACE_SMALLER = 16,
    TRACE_MOST_HALVINGS = 3
};

/* The bits of the first word that the context's options give, or those that are lent in their
 * place. For NULL it gives any that are lent, and otherwise 0. */
int64_t trace_options(const wf_context *context);

/* Options that one thread uses in place of a context's, as a function keeps those it was made with.
 */
typedef struct lent_options {
    const wf_context *context;
    int64_t bits;
} lent_options;

/* Gives the earlier ones, to put back. */
lent_options trace_lend_options(lent_options options);

/* A trace past either of the first two is long, and runs in segments: see src/runtime/segments.h.
 * Only an item that is deeper than the third is worth leaving stored afterwards. */
enum { TRACE_LONG_DEPTH = 160, TRACE_LONG_ITEMS = 2048, TRACE_DEEP = 64 };

typedef struct trace_item {
    node *array;       /* NULL once it is retired */
    buffer *data;      /* a source's, or a result's once it is computed */
    void *destination; /* for RECORD_DIRECT: an address or handle on the device */
    size_t first_word;
    int32_t depth;
    int32_t origin; /* its position in the whole trace, of which this may be a segment */
    bool claimed;
    bool node_has_data; /* so the node holds a reference to the buffer too */
} trace_item;

typedef enum trace_purpose {
    TRACE_TO_LOOK,
    /* Waits for others' claims, since they may overwrite what only a claimed node refers to. */
    TRACE_TO_BUILD_ON,
    TRACE_TO_EVALUATE, /* claims what it will store, after waiting for others' claims */
    /* Shows an evaluated node that has kept its operands as unevaluated. Shows as a buffer, with or
     * without data, a node beneath which no gradient can reach a variable. */
    TRACE_TO_DIFFERENTIATE
} trace_purpose;

/* Cannot be moved. */
typedef struct trace {
    wf_context *context;
    trace_purpose purpose;
    bool is_long, has_block, has_placeholder;
    uint64_t oldest_variable;
    STACK(trace_item, 48) items;
    STACK(int64_t, 256) words;
} trace;

typedef struct trace_root {
    node *array;
    void *destination; /* NULL to store the result in the node */
    bool unaligned;
    uint64_t oldest_variable; /* to differentiate: the lowest serial of the variables */
} trace_root;

/* The roots, at least one, share a context. Release the trace even if this fails. */
wf_status trace_capture(trace *captured, trace_purpose purpose, size_t count,
                        const trace_root *roots);
void trace_release(trace *captured);

/* An empty trace, and a new item for one. `words` are the item's extents and attributes. */
void trace_init(trace *captured, wf_context *context, trace_purpose purpose, int64_t first_word);
bool trace_append(trace *captured, trace_item item, const record *described, const int64_t *words);

/* Whether some item has no data yet. */
static inline bool trace_is_pending(const trace *captured)
{
    for (size_t at = 0; at < captured->items.count; at++)
        if (!captured->items.items[at].data)
            return true;
    return false;
}

static inline wf_status trace_report_placeholder(void)
{
    return error_set(WF_ERROR_ARGUMENT,
                     "a placeholder has no data, so what is built on one cannot be evaluated, nor "
                     "used as a mask or a shape");
}

/* The record of an item. Its extents follow at `*extents`, which may be NULL. */
static inline record trace_record(const trace *captured, size_t position, const int64_t **extents)
{
    const int64_t *words = captured->words.items + captured->items.items[position].first_word;
    record found;
    memcpy(&found, words, sizeof found);
    if (extents)
        *extents = words + RECORD_WORDS;
    return found;
}

/* Marks the items whose nodes something could still reach once the roots have their data. */
void trace_find_survivors(const trace *captured, bool *survives);

/* Makes the item's data its node's, in place of the operands; unless it is RECORD_SCRATCH. */
void trace_commit(trace *captured, size_t position);

/* Unpins an item that the rest of the evaluation does not need. */
void trace_retire(trace *captured, size_t position);

#endif
