/* What gradients need of the past. An evaluated node normally drops its operands; one that is
 * built on a variable keeps them until the last handle to every such variable has ended. */
#ifndef WEFT_SRC_GRAPH_HISTORY_H
#define WEFT_SRC_GRAPH_HISTORY_H

#include "src/graph/node.h"

static inline bool history_is_live_variable(const node *array)
{
    return array->role == ROLE_VARIABLE && atomic_load(&array->variable_handles) > 0;
}

/* Whether a gradient can pass through the node to its operands. */
static inline bool history_passes_through(const node *array)
{
    return array->role != ROLE_CONSTANT && dtype_is_inexact(array->dtype);
}

void history_handle_began(node *variable);
void history_handle_ended(node *variable);

/* For after history_handle_began, on a variable that was reached through `handle`. Fails if another
 * thread has ended that handle meanwhile, since the history may have gone with it. */
wf_status history_check_unbroken(const char *caller, wf_array handle);

/* With every stripe: notes that an evaluated node has kept its operands. */
void history_remember(node *evaluated);

/* With none: for a node that is about to be freed. */
void history_forget(node *dead);

#endif
