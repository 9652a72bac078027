/* The arrays that one call asks for. */
#ifndef WEFT_SRC_GRAPH_ROOTS_H
#define WEFT_SRC_GRAPH_ROOTS_H

#include "src/graph/operand.h"
#include "src/graph/trace.h"

/* Cannot be moved. */
typedef struct root_list {
    wf_context *context;         /* NULL if all are numbers */
    STACK(operand, 8) operands;  /* one for each array given */
    STACK(trace_root, 8) arrays; /* one for each that is not a number */
} root_list;

/* Release the list even if this fails. */
wf_status roots_acquire(const char *caller, size_t count, const wf_array *arrays, root_list *roots);
void roots_release(root_list *roots);

#endif
