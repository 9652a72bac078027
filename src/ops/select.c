/* Operations that read a count from the device before they can give their result a shape. */
#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/shape.h"
#include "src/ops/create.h"
#include "src/ops/indexing.h"
#include "src/ops/promote.h"
#include "src/ops/scan.h"

#include <inttypes.h>
#include <weft/weft.h>

enum { BLOCK = 64, SPARSE = 4 * BLOCK, FEWEST_FOR_BLOCKS = 1 << 16 };

static wf_status check_array(const char *caller, wf_array array)
{
    node *source;
    TRY(operand_node(caller, array, &source));
    node_release(source);
    return WF_OK;
}

static wf_array finish(wf_scope scope, wf_status status, wf_array result)
{
    return wf_scope_return(scope, status == WF_OK ? result : array_error(status));
}

/* The true elements of a flattened array. */
typedef struct selection {
    int64_t count;
    wf_array truths;
    wf_array earlier; /* for every element, how many true ones come before it */
} selection;

static wf_status select_true(const char *caller, wf_array array, selection *found)
{
    TRY(hooks_check_axis(caller, array, HOOKS_ANY_AXIS));
    const wf_array truths = wf_astype(wf_reshape(array, WF_SHAPE(-1)), WF_BOOL);
    const wf_array ones = wf_astype(truths, wf_size(truths) <= INT32_MAX ? WF_I32 : WF_I64);
    const wf_array count = wf_count_nonzero(truths, WF_ALL_AXES, false);
    TRY(WF_EVAL(truths, count));
    found->truths = truths;
    found->earlier = wf_sub(scan_create(caller, OP_ADD, ones, 0), ones);
    return wf_read_int(count, &found->count);
}

/* Each of the values that is selected goes to its own place, so none meet. */
static wf_array compact(const selection *found, wf_array values)
{
    if (wf_check(values) != WF_OK)
        return values;
    const wf_array none =
        wf_zeros(wf_context_of(values), wf_dtype_of(values), WF_SHAPE(found->count));
    return found->count == 0 ? none : indexing_place(none, found->earlier, found->truths, values);
}

/* A CPU scans several times more slowly than it looks for any true element. On a GPU, reading more
 * counts back would cost more than it saved. */
static bool is_sparse(const selection *found)
{
    const wf_context *context = wf_context_of(found->truths);
    const target *traits = device_target(context->device);
    const int64_t size = wf_size(found->truths);
    return traits && !target_is_gpu(traits) && !context->hooks && size >= FEWEST_FOR_BLOCKS &&
           found->count > 0 && found->count <= size / SPARSE;
}

static wf_array positions_of(const selection *found)
{
    wf_context *context = wf_context_of(found->truths);
    const int64_t size = wf_size(found->truths), spare = (BLOCK - size % BLOCK) % BLOCK;
    if (!is_sparse(found))
        return wf_astype(compact(found, create_positions(context, WF_SHAPE(size))), WF_I64);
    /* Only the blocks that have a true element are scanned. Each recursion is BLOCK times smaller,
     * or no longer sparse. */
    const wf_array blocks = wf_reshape(
        wf_pad(found->truths, WF_SHAPE(0), WF_SHAPE(spare), WF_PAD_CONSTANT, wf_bool(false)),
        WF_SHAPE(-1, BLOCK));
    const wf_array numbers = wf_flatnonzero(wf_any(blocks, WF_AXES(1), false));
    const wf_array starts = wf_mul(wf_reshape(numbers, WF_SHAPE(-1, 1)), wf_int(BLOCK));
    return wf_take_mask(wf_add(starts, create_positions(context, WF_SHAPE(BLOCK))),
                        wf_take(blocks, numbers, 0));
}

static wf_status find_positions(const char *caller, wf_array array, wf_array *positions)
{
    selection found;
    TRY(check_array(caller, array));
    TRY(select_true(caller, array, &found));
    *positions = positions_of(&found);
    return WF_OK;
}

wf_array wf_flatnonzero(wf_array array)
{
    const wf_scope scope = wf_scope_begin();
    const wf_status status = find_positions("flatnonzero", array, &array);
    return finish(scope, status, array);
}

static wf_array unravel(wf_array positions, const wf_shape *shape)
{
    wf_array rows[WF_MAX_RANK] = {{0}};
    for (int64_t axis = shape->rank - 1; axis > 0; axis--) {
        rows[axis] = wf_remainder(positions, wf_int(shape->extents[axis]));
        positions = wf_floor_divide(positions, wf_int(shape->extents[axis]));
    }
    rows[0] = positions;
    return wf_stack(0, (size_t)shape->rank, rows);
}

wf_array wf_nonzero(wf_array array)
{
    const wf_scope scope = wf_scope_begin();
    const wf_shape shape = wf_shape_of(array);
    const wf_status status = shape.rank == 0
                                 ? error_set(WF_ERROR_SHAPE, "nonzero: the array has no axes")
                                 : find_positions("nonzero", array, &array);
    return finish(scope, status, status == WF_OK ? unravel(array, &shape) : array);
}

/* Gives the array's shape with the mask's axes as one. */
static wf_status check_mask(const char *caller, wf_array array, wf_array mask, wf_shape *merged)
{
    TRY(check_array(caller, array));
    TRY(check_array(caller, mask));
    if (wf_dtype_of(mask) != WF_BOOL)
        return error_set(WF_ERROR_TYPE, "%s: the mask must be bool, not %s", caller,
                         wf_dtype_name(wf_dtype_of(mask)));
    const wf_shape whole = wf_shape_of(array), covered = wf_shape_of(mask);
    wf_shape leading = whole;
    leading.rank = covered.rank;
    if (covered.rank > whole.rank || !shape_equal(&leading, &covered))
        return error_set(WF_ERROR_SHAPE, "%s: a mask of shape %s does not fit shape %s", caller,
                         SHAPE_TEXT(covered.rank, covered.extents),
                         SHAPE_TEXT(whole.rank, whole.extents));
    TRY(rank_check(whole.rank - covered.rank + 1));
    *merged = WF_SHAPE(wf_size(mask));
    for (int64_t axis = covered.rank; axis < whole.rank; axis++)
        merged->extents[merged->rank++] = whole.extents[axis];
    return WF_OK;
}

wf_array wf_take_mask(wf_array array, wf_array mask)
{
    const wf_scope scope = wf_scope_begin();
    wf_shape merged;
    wf_status status = check_mask("take_mask", array, mask, &merged);
    if (status == WF_OK && merged.rank == 1 && !wf_context_of(array)->hooks) {
        selection found;
        status = select_true("take_mask", mask, &found);
        array = wf_reshape(array, merged);
        if (status == WF_OK)
            array = is_sparse(&found) ? wf_take(array, positions_of(&found), 0)
                                      : compact(&found, array);
    } else if (status == WF_OK) {
        array = array_rename_refusal("take_mask",
                                     wf_take(wf_reshape(array, merged), wf_flatnonzero(mask), 0));
    }
    return finish(scope, status, array);
}

/* The first axis, which goes along the selection, is checked when the count is known. */
static wf_status check_rows(wf_array value, const wf_shape *merged)
{
    TRY(wf_check(value));
    const wf_shape given = wf_shape_of(value);
    bool fits = given.rank <= merged->rank;
    for (int64_t back = 1; fits && back <= given.rank && back < merged->rank; back++) {
        const int64_t extent = given.extents[given.rank - back];
        fits = extent == 1 || extent == merged->extents[merged->rank - back];
    }
    if (fits)
        return WF_OK;
    return error_set(
        WF_ERROR_SHAPE,
        "set_mask: a value of shape %s does not fit a list of the selected items, each of shape %s",
        SHAPE_TEXT(given.rank, given.extents), SHAPE_TEXT(merged->rank - 1, merged->extents + 1));
}

/* Gives `value` the shape `merged`, with its rows at the places where the mask is true. */
static wf_status spread_value(wf_array array, wf_array mask, wf_shape merged, wf_array *value)
{
    wf_context *context = wf_context_of(array);
    TRY(check_rows(*value, &merged));
    if (wf_rank(*value) == merged.rank && wf_extent(*value, 0) != 1) {
        selection found;
        TRY(select_true("set_mask", mask, &found));
        if (wf_extent(*value, 0) != found.count)
            return error_set(WF_ERROR_SHAPE,
                             "set_mask: %" PRId64
                             " values are given, but the mask selects %" PRId64,
                             wf_extent(*value, 0), found.count);
        *value =
            found.count > 0 ? wf_take(*value, found.earlier, 0) : wf_sum(*value, WF_AXES(0), true);
    }
    *value = array_rename_failure("set_mask", wf_full(context, wf_dtype_of(array), merged, *value),
                                  0, NULL);
    return WF_OK;
}

wf_array wf_set_mask(wf_array array, wf_array mask, wf_array value)
{
    const wf_scope scope = wf_scope_begin();
    wf_shape merged;
    wf_status status = check_mask("set_mask", array, mask, &merged);
    if (status == WF_OK)
        status = spread_value(array, mask, merged, &value);
    if (status != WF_OK)
        return finish(scope, status, array);
    const wf_shape whole = wf_shape_of(array);
    wf_shape aligned = whole;
    for (int axis = wf_rank(mask); axis >= 0 && axis < whole.rank; axis++)
        aligned.extents[axis] = 1;
    return finish(scope, status,
                  wf_where(wf_reshape(mask, aligned), wf_reshape(value, whole), array));
}

static wf_status check_bincount(wf_array indices, wf_array weights, int64_t minlength)
{
    TRY(check_array("bincount", indices));
    const wf_shape shape = wf_shape_of(indices);
    if (dtype_is_inexact(wf_dtype_of(indices)))
        return error_set(WF_ERROR_TYPE, "bincount: indices must be integers, not %s",
                         wf_dtype_name(wf_dtype_of(indices)));
    if (shape.rank != 1)
        return error_set(WF_ERROR_SHAPE, "bincount: the indices must have one axis, not shape %s",
                         SHAPE_TEXT(shape.rank, shape.extents));
    if (minlength < 0)
        return error_set(WF_ERROR_ARGUMENT, "bincount: minlength, %" PRId64 ", is negative",
                         minlength);
    if (tag_kind_of(weights) == TAG_NONE)
        return WF_OK;
    TRY(check_array("bincount", weights));
    const wf_shape given = wf_shape_of(weights);
    if (!shape_equal(&given, &shape))
        return error_set(WF_ERROR_SHAPE, "bincount: the weights have shape %s, and the indices %s",
                         SHAPE_TEXT(given.rank, given.extents),
                         SHAPE_TEXT(shape.rank, shape.extents));
    return WF_OK;
}

/* Raises `*bins` until it covers every index. */
static wf_status count_bins(wf_array indices, int64_t *bins)
{
    if (wf_size(indices) == 0)
        return WF_OK;
    const wf_array least = wf_min(indices, WF_ALL_AXES, false);
    const wf_array most = wf_max(indices, WF_ALL_AXES, false);
    int64_t lowest, highest;
    TRY(WF_EVAL(least, most));
    TRY(wf_read_int(least, &lowest));
    TRY(wf_read_int(most, &highest));
    if (lowest < 0)
        return error_set(WF_ERROR_ARGUMENT, "bincount: the index %" PRId64 " is negative", lowest);
    if (highest >= SHAPE_MAX_ELEMENTS)
        return error_set(WF_ERROR_LIMIT,
                         "bincount: the index %" PRId64 " is past the limit of 2^56", highest);
    if (highest >= *bins)
        *bins = highest + 1;
    return WF_OK;
}

wf_array wf_bincount(wf_array indices, wf_array weights, int64_t minlength)
{
    const wf_scope scope = wf_scope_begin();
    int64_t bins = minlength;
    wf_status status = check_bincount(indices, weights, minlength);
    if (status == WF_OK)
        status = count_bins(indices, &bins);
    if (status != WF_OK)
        return finish(scope, status, indices);
    wf_context *context = wf_context_of(indices);
    wf_dtype dtype = WF_I64;
    if (tag_kind_of(weights) == TAG_NONE)
        weights = array_literal(wf_int(1));
    else
        dtype = wf_dtype_of(weights) == WF_F64 ? WF_F64 : promote_default_float(context);
    if (wf_dtype_of(indices) == WF_BOOL)
        indices = wf_astype(indices, WF_U8);
    /* Not every device has 64-bit atomics. */
    const wf_dtype working = dtype == WF_I64 && wf_size(indices) <= INT32_MAX ? WF_I32 : dtype;
    const wf_array empty = wf_zeros(context, working, WF_SHAPE(bins));
    return finish(scope, status,
                  wf_astype(wf_scatter(empty, indices, weights, 0, WF_SCATTER_ADD), dtype));
}
