/* How a global node is divided, and what each rank's rows of it need of its operands. */
#ifndef WEFT_SRC_SPLIT_LAYOUT_H
#define WEFT_SRC_SPLIT_LAYOUT_H

#include "src/graph/hooks.h"
#include "src/graph/shape.h"
#include "src/split/division.h"

typedef struct layout {
    /* Of the work, by an axis of the node's loops; no origin if every rank does all of it. The
     * loops are the result's axes, but a reduction's are its operand's, a scatter's are its
     * values' unless it scatters locally, and a call has the axis that it sums over as one more. */
    division work;
    bool combines;  /* each rank has a partial result, and a collective replicates the total */
    bool is_placed; /* made by wf_mpi_split or wf_mpi_gather */
} layout;

/* layout.c */

/* Gives the node a layout, which takes over `work`. */
wf_status layout_attach(node *fresh, division work);

/* Hooks. The first is for a node that is no buffer. */
wf_status layout_admit(node *fresh);
void layout_free(layout *ended);
wf_status layout_check_axis(const char *caller, const node *array, int axis);
wf_status layout_check_join(const char *caller, size_t count, const operand *pieces, int axis,
                            int64_t extent);
wf_status layout_check_read(const char *caller, const node *array);

/* NULL for a replicated node. */
static inline const division *layout_division(const node *array)
{
    const layout *own = array->layout;
    return own->work.origin && !own->combines ? &own->work : NULL;
}

/* Whether every rank has all of a scatter's indices, and applies those that name its own rows. */
static inline bool layout_scatters_locally(const node *array)
{
    if (array->kind != NODE_SCATTER)
        return false;
    const division *rows = layout_division(array->operands[0]);
    return rows && rows->axis == node_attributes(array)[0] &&
           !layout_division(array->operands[1]) && !layout_division(array->operands[2]);
}

/* How the ranks' partial results are combined, for a node that has them. */
static inline operation layout_combiner(const node *array)
{
    return array->kind == NODE_CALL ? OP_ADD : (operation)array->operation;
}

/* need.c */

enum { NO_AXIS = -1 };

/* For a node that is no view or update: the axis of an operand that moves with a loop. */
int need_axis(const node *array, int which, int loop);

/* Rows along one axis of an operand, or with NO_AXIS all of it. */
typedef struct need {
    int axis;
    row_range rows;
} need;

/* `rows`, which are not empty, are of the node's work. A replicated node ignores them. */
need need_find(const node *array, int which, row_range rows);

/* Whether `rows` may run past the node's last. */
bool need_can_wrap(const node *array);

/* A view's or an update's rule for the split axis of operand 0. */
static inline view_axis need_rule(const node *array)
{
    return view_axis_at(node_attributes(array), array->operands[0]->layout->work.axis);
}

/* It counts both parts of a complex element. */
static inline int64_t need_row_size(const node *array, int axis)
{
    return extents_product(array->extents, axis + 1, array->rank) *
           (dtype_is_complex(array->dtype) ? 2 : 1);
}

#endif
