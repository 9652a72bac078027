/* Diagonals, triangles, repeats, grids and NumPy's named joins. */
#include "src/ops/compose.h"
#include "src/ops/create.h"

#include <inttypes.h>
#include <stdlib.h>

static int64_t clamp(int64_t number, int64_t low, int64_t high)
{
    return number < low ? low : number > high ? high : number;
}

static wf_array refuse_rank(wf_array array, const char *wanted)
{
    return compose_fail(WF_ERROR_SHAPE, "needs %s axes, not %d", wanted, wf_rank(array));
}

wf_array wf_matrix_transpose(wf_array array)
{
    const composition call = COMPOSE_BEGIN("matrix_transpose", array);
    return COMPOSE_END(&call, wf_rank(array) < 2
                                  ? refuse_rank(array, "at least 2")
                                  : compose_move_last(array, wf_rank(array) - 2, -1));
}

/* In a flattened matrix, a diagonal is a slice whose step is one more than a row. */
static wf_array diagonal(wf_array array, int64_t offset, int first, int second)
{
    if (wf_rank(array) < 2)
        return refuse_rank(array, "at least 2");
    wf_status status = axis_resolve("diagonal", first, wf_rank(array), &first);
    if (status == WF_OK)
        status = axis_resolve("diagonal", second, wf_rank(array), &second);
    if (status != WF_OK)
        return array_error(status);
    if (first == second)
        return compose_fail(WF_ERROR_ARGUMENT, "the two axes are the same");
    const int64_t rows = wf_extent(array, first), columns = wf_extent(array, second);
    offset = clamp(offset, -rows, columns);
    const int64_t row = offset < 0 ? -offset : 0, column = offset < 0 ? 0 : offset;
    const int64_t length = clamp(rows - row, 0, columns - column), start = row * columns + column;
    array = compose_move_last(array, first, second);
    if (wf_check(array) != WF_OK)
        return array;
    wf_shape flat = wf_shape_of(array);
    flat.extents[--flat.rank - 1] = rows * columns;
    return WF_SLICE(wf_reshape(array, flat), WF_ELLIPSIS,
                    WF_STEP(start, start + length * (columns + 1), columns + 1));
}

wf_array wf_diagonal(wf_array array, int64_t offset, int first_axis, int second_axis)
{
    const composition call = COMPOSE_BEGIN("diagonal", array);
    return COMPOSE_END(&call, diagonal(array, offset, first_axis, second_axis));
}

static wf_array or_zero(const composition *call, wf_array condition, wf_array array)
{
    return wf_where(condition, array, wf_zeros(call->context, call->dtype, WF_SHAPE()));
}

static wf_array diag(const composition *call, wf_array array, int64_t offset)
{
    if (wf_rank(array) != 1)
        return wf_rank(array) == 2 ? diagonal(array, offset, 0, 1) : refuse_rank(array, "1 or 2");
    offset = clamp(offset, -SHAPE_MAX_ELEMENTS, SHAPE_MAX_ELEMENTS);
    const int64_t side = wf_size(array) + llabs(offset);
    const wf_array row =
        offset == 0 ? array
                    : wf_pad(array, WF_SHAPE(offset > 0 ? offset : 0),
                             WF_SHAPE(offset > 0 ? 0 : -offset), WF_PAD_CONSTANT, LITERAL_INT(0));
    return or_zero(call, wf_eye(call->context, WF_BOOL, side, side, offset), row);
}

wf_array wf_diag(wf_array array, int64_t offset)
{
    const composition call = COMPOSE_BEGIN("diag", array);
    return COMPOSE_END(&call, diag(&call, array, offset));
}

/* A vector stands for the square matrix that has it in every row. */
static wf_array triangle(const composition *call, wf_array array, int64_t offset,
                         wf_array (*keeps)(wf_array, wf_array))
{
    if (wf_rank(array) == 0)
        return refuse_rank(array, "1 or more");
    const int64_t columns = wf_extent(array, -1);
    const int64_t rows = wf_rank(array) == 1 ? columns : wf_extent(array, -2);
    const wf_array diagonals = wf_sub(create_positions_along(call->context, 2, 1, columns),
                                      create_positions_along(call->context, 2, 0, rows));
    return or_zero(call, keeps(diagonals, wf_int(clamp(offset, -rows, columns))), array);
}

wf_array wf_tril(wf_array array, int64_t offset)
{
    const composition call = COMPOSE_BEGIN("tril", array);
    return COMPOSE_END(&call, triangle(&call, array, offset, wf_less_equal));
}

wf_array wf_triu(wf_array array, int64_t offset)
{
    const composition call = COMPOSE_BEGIN("triu", array);
    return COMPOSE_END(&call, triangle(&call, array, offset, wf_greater_equal));
}

static wf_array repeat_evenly(wf_array array, int64_t count, int axis)
{
    const wf_array spread = wf_expand_dims(array, WF_AXES(axis + 1));
    if (wf_check(spread) != WF_OK)
        return spread;
    wf_shape wide = wf_shape_of(spread), merged = wf_shape_of(array);
    wide.extents[axis + 1] = count;
    const wf_array copies = wf_broadcast_to(spread, wide);
    if (wf_check(copies) != WF_OK)
        return copies;
    merged.extents[axis] *= count;
    return wf_reshape(copies, merged);
}

/* An element of the result comes from the position that counts the runs that end at or before it.
 */
static wf_array repeat_each(const composition *call, wf_array array, wf_array counts, int axis)
{
    int64_t total;
    const wf_status status = wf_read_int(wf_sum(counts, WF_ALL_AXES, false), &total);
    if (status != WF_OK)
        return array_error(status);
    const wf_array ends =
        wf_scatter(wf_zeros(call->context, WF_I64, WF_SHAPE(total)),
                   wf_cumulative_sum(counts, 0, false), LITERAL_INT(1), 0, WF_SCATTER_ADD);
    return wf_take(array, wf_cumulative_sum(ends, 0, false), axis);
}

static wf_array repeat(const composition *call, wf_array array, wf_array counts, int axis)
{
    wf_status status = axis_resolve("repeat", axis, wf_rank(array), &axis);
    if (status != WF_OK)
        return array_error(status);
    if (dtype_is_inexact(wf_dtype_of(counts)))
        return compose_fail(WF_ERROR_TYPE, "the counts must be integers");
    const int64_t given = wf_size(counts), extent = wf_extent(array, axis);
    if (wf_rank(counts) > 1 || (given != 1 && given != extent))
        return compose_fail(WF_ERROR_SHAPE, "needs one count, or a vector of %" PRId64, extent);
    int64_t least = 0;
    if (given > 0)
        status = wf_read_int(given == 1 ? counts : wf_min(counts, WF_ALL_AXES, false), &least);
    if (status != WF_OK)
        return array_error(status);
    if (least < 0)
        return compose_fail(WF_ERROR_ARGUMENT, "the count %" PRId64 " is negative", least);
    return given <= 1 ? repeat_evenly(array, least, axis) : repeat_each(call, array, counts, axis);
}

wf_array wf_repeat(wf_array array, wf_array counts, int axis)
{
    const composition call = COMPOSE_BEGIN_ARRAYS("repeat", array, counts);
    return COMPOSE_END(&call, repeat(&call, array, counts, axis));
}

/* `added` holds the axes that an array of rank 0, 1 or 2 gains. */
static wf_array join(const composition *call, int axis, const wf_axes added[3], size_t count,
                     const wf_array *arrays)
{
    wf_array *pieces = calloc(count, sizeof *pieces);
    if (!pieces)
        return array_error(error_out_of_memory());
    for (size_t at = 0; at < count; at++) {
        const int rank = wf_rank(arrays[at]);
        pieces[at] =
            rank < 3 ? wf_expand_dims(compose_as_array(call, arrays[at]), added[rank]) : arrays[at];
    }
    const wf_array joined = wf_concat(axis, count, pieces);
    free(pieces);
    return joined;
}

wf_array wf_hstack(size_t count, const wf_array *arrays)
{
    static const wf_axes added[3] = {{1, {0}}};
    const composition call = compose_begin_arrays("hstack", count, arrays);
    return COMPOSE_END(&call, join(&call, wf_rank(arrays[0]) > 1, added, count, arrays));
}

wf_array wf_vstack(size_t count, const wf_array *arrays)
{
    static const wf_axes added[3] = {{2, {0, 1}}, {1, {0}}};
    const composition call = compose_begin_arrays("vstack", count, arrays);
    return COMPOSE_END(&call, join(&call, 0, added, count, arrays));
}

wf_array wf_dstack(size_t count, const wf_array *arrays)
{
    static const wf_axes added[3] = {{3, {0, 1, 2}}, {2, {0, 2}}, {1, {2}}};
    const composition call = compose_begin_arrays("dstack", count, arrays);
    return COMPOSE_END(&call, join(&call, 2, added, count, arrays));
}

wf_array wf_column_stack(size_t count, const wf_array *arrays)
{
    static const wf_axes added[3] = {{2, {0, 1}}, {1, {1}}};
    const composition call = compose_begin_arrays("column_stack", count, arrays);
    return COMPOSE_END(&call, join(&call, 1, added, count, arrays));
}

static wf_status unstack(wf_array *results, size_t count, wf_array array, int axis)
{
    TRY(axis_resolve("unstack", axis, wf_rank(array), &axis));
    if ((uint64_t)wf_extent(array, axis) != count)
        return error_set(WF_ERROR_SHAPE, "the axis has %" PRId64 " slices, not %zu",
                         wf_extent(array, axis), count);
    for (int64_t at = 0; results && at < (int64_t)count; at++)
        results[at] = wf_squeeze(compose_range(array, axis, at, at + 1), WF_AXES(axis));
    return WF_OK;
}

wf_status wf_unstack(wf_array *results, size_t count, wf_array array, int axis)
{
    const composition call = COMPOSE_BEGIN("unstack", array);
    return compose_end_many(
        &call, call.status == WF_OK ? unstack(results, count, array, axis) : call.status, count,
        results);
}

static wf_status broadcast(const composition *call, wf_array *results, size_t count,
                           const wf_array *arrays)
{
    TRY(call->status);
    wf_shape whole = {0};
    for (size_t at = 0; at < count; at++) {
        const wf_shape own = wf_shape_of(arrays[at]);
        if (!shape_broadcast(&whole, (int)own.rank, own.extents))
            return error_set(
                WF_ERROR_SHAPE,
                "array %zu has shape %s, which does not broadcast with those before it", at,
                SHAPE_TEXT(own.rank, own.extents));
    }
    for (size_t at = 0; results && at < count; at++)
        results[at] = wf_broadcast_to(compose_as_array(call, arrays[at]), whole);
    return WF_OK;
}

wf_status wf_broadcast_arrays(wf_array *results, size_t count, const wf_array *arrays)
{
    const composition call = compose_begin_arrays("broadcast_arrays", count, arrays);
    return compose_end_many(&call, broadcast(&call, results, count, arrays), count, results);
}

static wf_status meshgrid(const composition *call, wf_array *results, bool cartesian, size_t count,
                          const wf_array *vectors)
{
    TRY(call->status);
    TRY(rank_check((int64_t)count));
    wf_array lines[WF_MAX_RANK];
    for (size_t at = 0; at < count; at++) {
        const size_t own = cartesian && count > 1 && at < 2 ? 1 - at : at;
        wf_shape shape = {.rank = (int64_t)count};
        for (size_t axis = 0; axis < count; axis++)
            shape.extents[axis] = axis == own ? wf_size(vectors[at]) : 1;
        lines[at] = wf_reshape(compose_as_array(call, vectors[at]), shape);
        TRY(wf_check(lines[at]));
    }
    return broadcast(call, results, count, lines);
}

wf_status wf_meshgrid(wf_array *results, bool cartesian, size_t count, const wf_array *vectors)
{
    const composition call = compose_begin_arrays("meshgrid", count, vectors);
    return compose_end_many(&call, meshgrid(&call, results, cartesian, count, vectors), count,
                            results);
}

wf_array wf_copy(wf_array array)
{
    const composition call = COMPOSE_BEGIN("copy", array);
    return COMPOSE_END(&call,
                       call.dtype == WF_BOOL ? wf_logical_or(array, array) : wf_positive(array));
}
