/* Checking, combining and wording types, shapes and axes. */
#ifndef WEFT_SRC_GRAPH_SHAPE_H
#define WEFT_SRC_GRAPH_SHAPE_H

#include "support/error.h"

/* Leaves room for byte counts and sums of offsets in 64 bits. It bounds the product of the
 * extents that are not 0. */
#define SHAPE_MAX_ELEMENTS (INT64_C(1) << 56)

typedef struct shape_text {
    char characters[WF_MAX_RANK * 22 + 4];
} shape_text;

/* As NumPy prints one: "(2, 3)". The string lasts to the end of the full expression. */
#define SHAPE_TEXT(rank, extents) (shape_format((int)(rank), extents).characters)
shape_text shape_format(int rank, const int64_t *extents);

wf_status dtype_check(const char *caller, wf_dtype dtype);
wf_status rank_check(int64_t rank);

/* Checks the rank and the extents, and gives their product. */
wf_status shape_size(int64_t rank, const int64_t *extents, int64_t *size);

/* Broadcasts `extents` into `shape`; false, with `shape` spoilt, if they do not fit. */
bool shape_broadcast(wf_shape *shape, int rank, const int64_t *extents);

bool shape_equal(const wf_shape *first, const wf_shape *second);

/* `caller` names the operation in a message. */
wf_status axis_resolve(const char *caller, int64_t axis, int64_t rank, int *resolved);

/* A bit for each axis that is named. Naming one twice is an error. */
wf_status axes_resolve(const char *caller, const wf_axes *axes, int64_t rank, uint32_t *mask);

/* The product of the extents from `first` up to `end`. */
static inline int64_t extents_product(const int64_t *extents, int first, int64_t end)
{
    int64_t product = 1;
    for (int axis = first; axis < end; axis++)
        product *= extents[axis];
    return product;
}

static inline bool axis_in(uint32_t mask, int axis)
{
    return (mask >> axis) & 1U;
}

#endif
