#include "src/graph/shape.h"

#include "codegen/dtype.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

wf_shape wf_shape_make(size_t rank, const int64_t *extents)
{
    wf_shape shape = {.rank = rank > 0 && !extents ? -1 : (int64_t)rank};
    for (size_t axis = 0; extents && axis < rank && axis < WF_MAX_RANK; axis++)
        shape.extents[axis] = extents[axis];
    return shape;
}

wf_axes wf_axes_make(size_t count, const int64_t *axes)
{
    const wf_shape list = wf_shape_make(count, axes);
    wf_axes made = {.count = list.rank < 0 ? INT64_MIN : list.rank};
    memcpy(made.axes, list.extents, sizeof made.axes);
    return made;
}

wf_axes wf_axes_all(void)
{
    return (wf_axes){.count = -1};
}

shape_text shape_format(int rank, const int64_t *extents)
{
    shape_text out = {"("};
    size_t length = 1;
    for (int axis = 0; axis < rank; axis++)
        length += (size_t)snprintf(out.characters + length, sizeof out.characters - length,
                                   "%s%" PRId64, axis > 0 ? ", " : "", extents[axis]);
    snprintf(out.characters + length, sizeof out.characters - length, rank == 1 ? ",)" : ")");
    return out;
}

wf_status dtype_check(const char *caller, wf_dtype dtype)
{
    if (!dtype_is_valid(dtype))
        return error_set(WF_ERROR_TYPE, "%s: %d is not an element type", caller, (int)dtype);
    return WF_OK;
}

wf_status rank_check(int64_t rank)
{
    if (rank < 0)
        return error_set(WF_ERROR_ARGUMENT, "a shape cannot have rank %" PRId64, rank);
    if (rank > WF_MAX_RANK)
        return error_set(WF_ERROR_LIMIT, "rank %" PRId64 " is past the limit of %d", rank,
                         WF_MAX_RANK);
    return WF_OK;
}

wf_status shape_size(int64_t rank, const int64_t *extents, int64_t *size)
{
    TRY(rank_check(rank));
    int64_t product = 1;
    bool empty = false;
    for (int axis = 0; axis < rank; axis++) {
        if (extents[axis] < 0)
            return error_set(WF_ERROR_SHAPE, "shape %s has a negative extent",
                             SHAPE_TEXT(rank, extents));
        if (extents[axis] == 0)
            empty = true;
        else if (__builtin_mul_overflow(product, extents[axis], &product) ||
                 product > SHAPE_MAX_ELEMENTS)
            return error_set(WF_ERROR_LIMIT, "shape %s is past the limit of 2^56 elements",
                             SHAPE_TEXT(rank, extents));
    }
    *size = empty ? 0 : product;
    return WF_OK;
}

bool shape_broadcast(wf_shape *shape, int rank, const int64_t *extents)
{
    const int64_t missing = rank - shape->rank;
    if (missing > 0) {
        for (int64_t axis = rank - 1; axis >= 0; axis--)
            shape->extents[axis] = axis >= missing ? shape->extents[axis - missing] : 1;
        shape->rank = rank;
    }
    int64_t *aligned = shape->extents + (shape->rank - rank);
    for (int axis = 0; axis < rank; axis++) {
        if (aligned[axis] == 1)
            aligned[axis] = extents[axis];
        else if (extents[axis] != 1 && extents[axis] != aligned[axis])
            return false;
    }
    return true;
}

bool shape_equal(const wf_shape *first, const wf_shape *second)
{
    return first->rank == second->rank &&
           memcmp(first->extents, second->extents, (size_t)first->rank * sizeof(int64_t)) == 0;
}

wf_status axis_resolve(const char *caller, int64_t axis, int64_t rank, int *resolved)
{
    if (axis < -rank || axis >= rank)
        return error_set(WF_ERROR_ARGUMENT,
                         "%s: axis %" PRId64 " is out of range for an array of rank %" PRId64,
                         caller, axis, rank);
    *resolved = (int)(axis < 0 ? axis + rank : axis);
    return WF_OK;
}

wf_status axes_resolve(const char *caller, const wf_axes *axes, int64_t rank, uint32_t *mask)
{
    if (axes->count < -1 || axes->count > WF_MAX_RANK)
        return error_set(WF_ERROR_ARGUMENT, "%s: cannot take a list of %" PRId64 " axes", caller,
                         axes->count);
    *mask = axes->count == -1 ? (1U << rank) - 1 : 0;
    for (int which = 0; which < axes->count; which++) {
        int axis;
        TRY(axis_resolve(caller, axes->axes[which], rank, &axis));
        if (axis_in(*mask, axis))
            return error_set(WF_ERROR_ARGUMENT, "%s: axis %d is named twice", caller, axis);
        *mask |= 1U << axis;
    }
    return WF_OK;
}
