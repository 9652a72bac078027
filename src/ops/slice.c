/* NumPy's basic indexing. */
#include "src/graph/array.h"
#include "src/graph/shape.h"
#include "src/ops/view.h"

#include <inttypes.h>
#include <weft/indexing.h>

wf_index wf_index_make(wf_index_kind kind, int64_t start, int64_t stop, int64_t step)
{
    return (wf_index){kind, start, stop, step};
}

static wf_status add_axis(view *made, int64_t extent)
{
    TRY(rank_check(made->shape.rank + 1));
    made->shape.extents[made->shape.rank++] = extent;
    return WF_OK;
}

/* A start or stop, counted from the front and held between `low` and `high`. */
static int64_t place(int64_t given, int64_t omitted, int64_t extent, int64_t low, int64_t high)
{
    if (given == WF_NONE)
        return omitted;
    const int64_t position = given < 0 ? given + extent : given;
    return position < low ? low : position > high ? high : position;
}

static wf_status select_range(view *made, int axis, wf_index range)
{
    const int64_t extent = made->source->extents[axis];
    const int64_t step = range.step == WF_NONE ? 1 : range.step;
    if (step == 0)
        return error_set(WF_ERROR_ARGUMENT, "slice: the step along axis %d is 0", axis);
    const int64_t low = step > 0 ? 0 : -1, high = low + extent;
    const int64_t start = place(range.start, step > 0 ? low : high, extent, low, high);
    const int64_t stop = place(range.stop, step > 0 ? high : low, extent, low, high);
    const int64_t span = step > 0 ? stop - start : start - stop;
    const int64_t count = span > 0 ? (span - 1) / (step > 0 ? step : -step) + 1 : 0;
    made->axes[axis] = (view_axis){made->shape.rank, count > 1 ? step : 1, start, VIEW_PLAIN};
    return add_axis(made, count);
}

static wf_status select_position(view *made, int axis, int64_t position)
{
    const int64_t extent = made->source->extents[axis];
    if (position < -extent || position >= extent)
        return error_set(WF_ERROR_ARGUMENT,
                         "slice: index %" PRId64 " is out of range for axis %d, of extent %" PRId64,
                         position, axis, extent);
    made->axes[axis] = (view_axis){-1, 0, position < 0 ? position + extent : position, VIEW_PLAIN};
    return WF_OK;
}

/* How many axes the items leave to the ellipsis, or to the end. */
static wf_status count_unnamed(const node *source, size_t count, const wf_index *items,
                               int *unnamed)
{
    size_t named = 0, ellipses = 0;
    if (count > 0 && !items)
        return error_set(WF_ERROR_ARGUMENT, "slice: the items are NULL");
    for (size_t at = 0; at < count; at++) {
        if ((unsigned)items[at].kind > WF_INDEX_ELLIPSIS)
            return error_set(WF_ERROR_ARGUMENT, "slice: %d is not a kind of index", items[at].kind);
        named += items[at].kind == WF_INDEX_RANGE || items[at].kind == WF_INDEX_AT;
        ellipses += items[at].kind == WF_INDEX_ELLIPSIS;
    }
    if (ellipses > 1)
        return error_set(WF_ERROR_ARGUMENT, "slice: there can be only one ellipsis");
    if (named > source->rank)
        return error_set(WF_ERROR_ARGUMENT, "slice: %zu indices are too many for shape %s", named,
                         SHAPE_TEXT(source->rank, source->extents));
    *unnamed = source->rank - (int)named;
    return WF_OK;
}

wf_status view_select(view *made, size_t count, const wf_index *items)
{
    int unnamed, axis = 0;
    TRY(count_unnamed(made->source, count, items, &unnamed));
    made->shape.rank = 0;
    for (size_t at = 0; at <= count; at++) {
        const wf_index item = at < count ? items[at] : WF_ELLIPSIS;
        if (item.kind == WF_INDEX_RANGE)
            TRY(select_range(made, axis++, item));
        else if (item.kind == WF_INDEX_AT)
            TRY(select_position(made, axis++, item.start));
        else if (item.kind == WF_INDEX_NEW_AXIS)
            TRY(add_axis(made, 1));
        for (; item.kind == WF_INDEX_ELLIPSIS && unnamed > 0; unnamed--)
            TRY(select_range(made, axis++, WF_WHOLE));
    }
    return WF_OK;
}

wf_array wf_slice(wf_array array, size_t count, const wf_index *items)
{
    view made;
    const wf_status status = view_begin("slice", array, &made);
    return view_finish(&made, status == WF_OK ? view_select(&made, count, items) : status);
}

wf_array wf_set_slice(wf_array array, wf_array value, size_t count, const wf_index *items)
{
    view made;
    const wf_status status = view_begin("set_slice", array, &made);
    const wf_array result = view_finish_update(
        &made, status == WF_OK ? view_select(&made, count, items) : status, value);
    return array_rename_failure("set_slice", result, 2, (const wf_array[]){array, value});
}
