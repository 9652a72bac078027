/* A routine is a piece of graph that has been lifted off its nodes, so that it can be built again
 * on other operands. Functions and the bodies of loops are routines. It never changes. */
#ifndef WEFT_SRC_GRAPH_ROUTINE_H
#define WEFT_SRC_GRAPH_ROUTINE_H

#include "src/graph/trace.h"

typedef struct routine_item {
    record node; /* with no flags */
    size_t first_word;
    uint8_t role, symbol;
    const char *remark;
    struct block *block;
} routine_item;

/* Cannot be moved. */
typedef STACK(node *, 16) node_list;

/* Its first items are its inputs: the arguments, and then the nodes that it has captured. */
typedef struct routine {
    atomic_int references;
    int32_t input_count;
    STACK(routine_item, 1) items;
    STACK(int32_t, 1) outputs;
    /* The items' extents and attributes, among all else that a plan of it may depend on. */
    STACK(int64_t, 1) words;
} routine;

/* How much it takes in of the graph that does not depend on the arguments. It captures the rest,
 * and every NODE_SCALAR. */
typedef enum routine_reach {
    ROUTINE_TAKES_CHEAP, /* the views and element-wise work nearby, so that they can be fused */
    ROUTINE_TAKES_ALL
} routine_reach;

/* The arguments are placeholders. Adds a reference to `captured` for each input after them. */
wf_status routine_capture(routine_reach reach, size_t argument_count, node *const *arguments,
                          size_t output_count, node *const *outputs, node_list *captured,
                          routine **made);

static inline routine *routine_retain(routine *shared)
{
    atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    return shared;
}

void routine_release(routine *shared); /* accepts NULL */

static inline const int64_t *routine_extents(const routine *of, int32_t item)
{
    return of->words.items + of->items.items[item].first_word;
}

/* Marks all that the marked items are built on. Unless `known` is NULL, an item that has a node
 * there loses its mark, and passes none on. */
void routine_mark_needed(const routine *of, node *const *known, bool *is_needed);

/* One building of a routine. `nodes` has a reference or NULL for each item. The caller sets those
 * of the inputs that will be needed, and may set others, which are then not built. */
typedef struct replay {
    const routine *source;
    wf_context *context;
    node **nodes;
} replay;

/* End it even if this fails. */
wf_status replay_begin(replay *begun, const routine *source, wf_context *context);
void replay_end(replay *ended);

/* Builds `count` items, and adds a reference to each to `built`. */
wf_status replay_build(replay *current, size_t count, const int32_t *items, node_list *built);

/* Takes a new reference; false if memory ran out. */
bool node_list_add(node_list *list, node *added);

/* Releases the nodes and the memory, and leaves the list empty. */
void node_list_clear(node_list *list);

/* Adds the nodes of arrays that are not numbers. */
wf_status node_list_acquire(node_list *list, const char *caller, size_t count,
                            const wf_array *arrays);

/* Gives a temporary for each node. */
wf_status node_list_hand_over(const node_list *list, wf_array *arrays);

/* trace_capture for a look at several nodes. */
wf_status node_list_trace(trace *captured, size_t count, node *const *nodes);

#endif
