/* Indexing by several arrays becomes indexing by one: the slices are taken first, then the indexed
 * axes are brought together and merged, and the indices become positions along that axis. */
#include "src/formula/subscript.h"

#include "codegen/dtype.h"
#include "src/graph/array.h"
#include "src/graph/shape.h"
#include "src/graph/tag.h"

#include <weft/weft.h>

typedef struct selection {
    subscript basic;                /* with a whole slice for each indexed axis */
    int count;                      /* of indexed axes */
    int axes[SUBSCRIPT_MOST_ITEMS]; /* in the sliced array */
    wf_array indices[SUBSCRIPT_MOST_ITEMS];
    int place;         /* of the merged axis */
    wf_axes order;     /* the permutation that brings the indexed axes there */
    wf_shape unmerged; /* the shape after that permutation */
    wf_array merged;
} selection;

static bool is_array(const subscript *chosen, int at)
{
    return tag_kind_of(chosen->arrays[at]) != TAG_NONE;
}

static bool is_mask(const subscript *chosen, int at)
{
    return is_array(chosen, at) && wf_dtype_of(chosen->arrays[at]) == WF_BOOL;
}

static bool has_arrays(const subscript *chosen)
{
    for (int at = 0; at < chosen->count; at++)
        if (is_array(chosen, at))
            return true;
    return false;
}

/* How many axes of the array an item takes, with 0 for the ellipsis. */
static int axes_taken(const subscript *chosen, int at)
{
    if (is_array(chosen, at))
        return is_mask(chosen, at) ? wf_rank(chosen->arrays[at]) : 1;
    return chosen->items[at].kind == WF_INDEX_RANGE || chosen->items[at].kind == WF_INDEX_AT;
}

static wf_status add_item(selection *found, wf_index item, moving_bounds bounds)
{
    if (found->basic.count == SUBSCRIPT_MOST_ITEMS)
        return error_set(WF_ERROR_LIMIT, "these indices are more than any array can take");
    found->basic.bounds[found->basic.count] = bounds;
    found->basic.items[found->basic.count++] = item;
    return WF_OK;
}

static wf_status add_indices(selection *found, int axis, wf_array indices)
{
    TRY(wf_check(indices));
    if (!dtype_is_integer(wf_dtype_of(indices)))
        return error_set(WF_ERROR_TYPE, "an array of indices must hold integers or bool, not %s",
                         wf_dtype_name(wf_dtype_of(indices)));
    TRY(add_item(found, WF_WHOLE, (moving_bounds){0}));
    found->axes[found->count] = axis;
    found->indices[found->count++] = indices;
    return WF_OK;
}

/* The mask starts at axis `from` of the array, which is `axis` of the sliced array. */
static wf_status add_mask(selection *found, wf_array array, int from, int axis, wf_array mask)
{
    const wf_shape shape = wf_shape_of(mask), whole = wf_shape_of(array);
    const wf_array positions = wf_nonzero(mask);
    for (int each = 0; each < shape.rank; each++) {
        if (from + each >= whole.rank ||
            (whole.extents[from + each] != shape.extents[each] && shape.extents[each] != 0))
            return error_set(WF_ERROR_SHAPE, "a mask of shape %s does not fit shape %s at axis %d",
                             SHAPE_TEXT(shape.rank, shape.extents),
                             SHAPE_TEXT(whole.rank, whole.extents), from);
        TRY(add_indices(found, axis + each, WF_SLICE(positions, WF_AT(each))));
    }
    return wf_check(positions);
}

static wf_status separate(wf_array array, const subscript *chosen, selection *found)
{
    int unnamed = wf_rank(array), from = 0, axis = 0;
    for (int at = 0; at < chosen->count; at++)
        unnamed -= axes_taken(chosen, at);
    for (int at = 0; at < chosen->count; at++) {
        int taken = axes_taken(chosen, at), given = taken;
        if (is_array(chosen, at)) {
            TRY(is_mask(chosen, at) ? add_mask(found, array, from, axis, chosen->arrays[at])
                                    : add_indices(found, axis, chosen->arrays[at]));
        } else {
            const wf_index_kind kind = chosen->items[at].kind;
            TRY(add_item(found, chosen->items[at], chosen->bounds[at]));
            if (kind == WF_INDEX_ELLIPSIS)
                taken = unnamed > 0 ? unnamed : 0;
            given = kind == WF_INDEX_NEW_AXIS ? 1 : kind == WF_INDEX_AT ? 0 : taken;
        }
        from += taken;
        axis += given;
    }
    return WF_OK;
}

/* NumPy's rule: the indices' axes come first if anything parts the arrays and integers. */
static bool are_adjacent(const subscript *chosen)
{
    int runs = 0;
    bool in_run = false;
    for (int at = 0; at < chosen->count; at++) {
        const bool picks = is_array(chosen, at) || chosen->items[at].kind == WF_INDEX_AT;
        runs += picks && !in_run;
        in_run = picks;
    }
    return runs == 1;
}

static void order_axes(selection *found, int rank)
{
    uint32_t indexed = 0;
    for (int at = 0; at < found->count; at++)
        indexed |= 1U << found->axes[at];
    wf_axes *order = &found->order;
    for (int axis = 0; axis < rank; axis++) {
        for (int at = 0; axis == found->place && at < found->count; at++)
            order->axes[order->count++] = found->axes[at];
        if (!axis_in(indexed, axis))
            order->axes[order->count++] = axis;
    }
}

static wf_array get_slice(wf_array array, const subscript *basic)
{
    return basic->is_moving
               ? moving_slice_get(array, (size_t)basic->count, basic->items, basic->bounds)
               : wf_slice(array, (size_t)basic->count, basic->items);
}

static wf_array set_slice(wf_array array, const subscript *basic, wf_array value)
{
    return basic->is_moving
               ? moving_slice_set(array, value, (size_t)basic->count, basic->items, basic->bounds)
               : wf_set_slice(array, value, (size_t)basic->count, basic->items);
}

static wf_status merge_axes(wf_array array, const subscript *chosen, selection *found)
{
    TRY(wf_check(array));
    TRY(separate(array, chosen, found));
    found->basic.is_moving = chosen->is_moving;
    const wf_array part = get_slice(array, &found->basic);
    TRY(wf_check(part));
    found->place = are_adjacent(chosen) ? found->axes[0] : 0;
    order_axes(found, wf_rank(part));
    const wf_array permuted = wf_permute_dims(part, found->order);
    found->unmerged = wf_shape_of(permuted);
    wf_shape shape = {0};
    for (int axis = 0; axis < found->unmerged.rank; axis++) {
        if (axis > found->place && axis < found->place + found->count)
            shape.extents[found->place] *= found->unmerged.extents[axis];
        else
            shape.extents[shape.rank++] = found->unmerged.extents[axis];
    }
    found->merged = wf_reshape(permuted, shape);
    return wf_check(found->merged);
}

/* As along one axis, an index that is out of range reads the nearest end and writes nothing. */
static wf_array merge_indices(const selection *found, bool for_writing)
{
    if (found->count == 1)
        return found->indices[0];
    const wf_array zero = array_literal(wf_int(0));
    wf_array positions = zero, in_range = array_literal(wf_bool(true));
    for (int at = 0; at < found->count; at++) {
        const wf_array extent = wf_int(found->unmerged.extents[found->place + at]);
        wf_array index = found->indices[at];
        index = wf_astype(wf_dtype_of(index) == WF_U64 ? wf_minimum(index, extent) : index, WF_I64);
        index = wf_where(wf_less(index, zero), wf_add(index, extent), index);
        const wf_array nearest = wf_clip(index, zero, wf_sub(extent, wf_int(1)));
        in_range = wf_logical_and(in_range, wf_equal(nearest, index));
        positions = wf_add(wf_mul(positions, extent), nearest);
    }
    const wf_array past_end = wf_int(wf_extent(found->merged, found->place));
    return for_writing ? wf_where(in_range, positions, past_end) : positions;
}

/* As in NumPy, a mask's extent of 0 fits any axis, but such a mask must be taken as positions. */
static bool is_plain_mask(wf_array array, const subscript *chosen)
{
    if (chosen->count != 1 || !is_mask(chosen, 0))
        return false;
    const wf_shape shape = wf_shape_of(chosen->arrays[0]), whole = wf_shape_of(array);
    for (int axis = 0; axis < shape.rank && axis < whole.rank; axis++)
        if (shape.extents[axis] == 0 && whole.extents[axis] != 0)
            return false;
    return true;
}

wf_array subscript_get(wf_array array, const subscript *chosen)
{
    if (!has_arrays(chosen))
        return chosen->count == 0 ? array : get_slice(array, chosen);
    if (is_plain_mask(array, chosen))
        return wf_take_mask(array, chosen->arrays[0]);
    selection found = {0};
    const wf_status status = merge_axes(array, chosen, &found);
    if (status != WF_OK)
        return array_error(status);
    return wf_take(found.merged, merge_indices(&found, false), found.place);
}

wf_array subscript_set(wf_array array, const subscript *chosen, wf_array value)
{
    if (!has_arrays(chosen))
        return set_slice(array, chosen, value);
    if (is_plain_mask(array, chosen))
        return wf_set_mask(array, chosen->arrays[0], value);
    selection found = {0};
    const wf_status status = merge_axes(array, chosen, &found);
    if (status != WF_OK)
        return array_error(status);
    const wf_array changed =
        wf_scatter(found.merged, merge_indices(&found, true), value, found.place, WF_SCATTER_SET);
    wf_axes back = {.count = found.order.count};
    for (int axis = 0; axis < back.count; axis++)
        back.axes[found.order.axes[axis]] = axis;
    return set_slice(array, &found.basic,
                     wf_permute_dims(wf_reshape(changed, found.unmerged), back));
}
