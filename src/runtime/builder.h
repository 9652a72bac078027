/* Building a program. It is an evaluation with no data: the routine is built on placeholders, and a
 * node that has been "evaluated" becomes a placeholder too, which names its slot. The nodes are the
 * builder's own, so their counts of references tell what may be overwritten. */
#ifndef WEFT_SRC_RUNTIME_BUILDER_H
#define WEFT_SRC_RUNTIME_BUILDER_H

#include "src/runtime/program.h"

/* Slot 0 stands for every empty array. */
enum { EMPTY_SLOT = 0 };

typedef struct builder {
    const program_request *request;
    program *made;
    int32_t outermost_loop; /* the step of the outermost loop that is open; or -1 */
} builder;

static inline program_value *builder_value(const builder *state, int32_t slot)
{
    return &state->made->values.items[slot];
}

/* The slot of a placeholder or of a NODE_SCALAR. */
static inline int32_t builder_slot_of(const node *stored)
{
    return stored->kind == NODE_SCALAR ? (int32_t)node_attributes(stored)[0] : stored->slot;
}

/* builder.c */

wf_status builder_add_value(builder *state, size_t bytes, int32_t *slot);

/* Takes `added.slots`, which may be NULL if it has none, even on failure. */
wf_status builder_add_step(builder *state, program_step added);
void builder_touch(const builder *state, int32_t slot);

/* Copies a slot to a new one, which takes its place in `*slot`. */
wf_status builder_copy(builder *state, int32_t *slot);
wf_status builder_copy_to(builder *state, int32_t to, int32_t from);

/* Takes a reference to the plan, and adds its steps. `slots` has the slot of each of the trace's
 * inputs, by `origin`, and is given those of its results. */
wf_status builder_add_plan(builder *state, const trace *planned, plan *chosen, int32_t *slots);

/* Adds the steps that compute the nodes, each of which becomes a placeholder. One that is a number
 * is replaced in the list. `to_caller` says that they may go to the caller's memory. */
wf_status builder_store(builder *state, node_list *roots, bool to_caller);

/* Makes the node a placeholder for the slot. */
void builder_settle(node *computed, int32_t slot);

void builder_explain(const builder *state, const char *line);

/* builder_loop.c: adds a loop whose operands have been stored, which it takes out of the list.
 * Gives the slot of each result that is wanted. */
wf_status builder_add_loop(builder *state, const block *loop, node_list *operands,
                           const bool *is_wanted, int32_t *results);

#endif
