/* Padding and joining. An edge or a periodic pad is a view, and the rest are updates of a constant
 * array. */
#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/ops/promote.h"
#include "src/ops/scan.h"
#include "src/ops/view.h"

#include <inttypes.h>
#include <stdlib.h>
#include <weft/weft.h>

/* Thin pieces are joined in batches this long, since the planner makes one kernel of each. */
enum { BATCH_EXTENT = 16 };

static wf_status width_along(const wf_shape *widths, int64_t rank, int axis, int64_t *width)
{
    if (widths->rank != 1 && widths->rank != rank)
        return error_set(WF_ERROR_ARGUMENT,
                         "pad: an array of rank %" PRId64 " needs 1 or %" PRId64
                         " widths on each side, not %" PRId64,
                         rank, rank, widths->rank);
    *width = widths->extents[widths->rank == 1 ? 0 : axis];
    if (*width < 0)
        return error_set(WF_ERROR_ARGUMENT, "pad: the width %" PRId64 " is negative", *width);
    if (*width > SHAPE_MAX_ELEMENTS)
        return error_set(WF_ERROR_LIMIT, "pad: the width %" PRId64 " is past the limit of 2^56",
                         *width);
    return WF_OK;
}

static wf_status stretch(view *made, const wf_shape *before, const wf_shape *after,
                         wf_pad_mode mode)
{
    if ((unsigned)mode > WF_PAD_SYMMETRIC)
        return error_set(WF_ERROR_ARGUMENT, "pad: %d is not a mode", (int)mode);
    for (int axis = 0; axis < made->shape.rank; axis++) {
        const int64_t extent = made->shape.extents[axis];
        int64_t front, back;
        TRY(width_along(before, made->shape.rank, axis, &front));
        TRY(width_along(after, made->shape.rank, axis, &back));
        if (extent == 0 && front + back > 0 && mode != WF_PAD_CONSTANT)
            return error_set(WF_ERROR_SHAPE, "pad: axis %d is empty, so only a constant can pad it",
                             axis);
        made->shape.extents[axis] += front + back;
        made->axes[axis] = mode == WF_PAD_WRAP && extent > 0
                               ? (view_axis){axis, 1, (extent - front % extent) % extent, VIEW_WRAP}
                               : (view_axis){axis, 1, -front, VIEW_CLAMP};
    }
    return WF_OK;
}

/* `whole`, with `piece` written from the given positions on. */
static wf_array write_piece(const char *caller, wf_array whole, wf_array piece,
                            const int64_t *starts)
{
    view made;
    const wf_status status = view_begin(caller, whole, &made);
    made.shape = wf_shape_of(piece);
    for (int axis = 0; axis < made.shape.rank; axis++)
        made.axes[axis].offset = starts[axis];
    return view_finish_update(&made, status, piece);
}

/* Ends a stretched view, and gives its source with `value` all around. */
static wf_array fill_outside(view *made, wf_array value)
{
    int64_t starts[WF_MAX_RANK] = {0};
    for (int axis = 0; axis < made->shape.rank; axis++)
        starts[axis] = -made->axes[axis].offset;
    const wf_array filler = wf_full(made->source->context, made->source->dtype, WF_SHAPE(), value);
    const wf_array inner = scope_adopt_node(WF_OK, made->source);
    return write_piece("pad", wf_broadcast_to(filler, made->shape), inner, starts);
}

/* `skipped` is 1 if the element at each end is not repeated. A pad that is wider than its array is
 * a periodic pad of the array and its mirror image. */
static wf_array mirror_along(wf_array array, int axis, int64_t front, int64_t back, int64_t skipped)
{
    const int64_t extent = wf_extent(array, axis);
    const wf_array flipped = wf_flip(array, WF_AXES(axis));
    if (front + skipped <= extent && back + skipped <= extent)
        return WF_CONCAT(
            axis,
            scan_slice_along(flipped, axis, WF_RANGE(extent - skipped - front, extent - skipped)),
            array, scan_slice_along(flipped, axis, WF_RANGE(skipped, skipped + back)));
    const wf_array period = WF_CONCAT(
        axis, array, scan_slice_along(flipped, axis, WF_RANGE(skipped, extent - skipped)));
    wf_shape before = {.rank = wf_rank(array)}, after = before;
    before.extents[axis] = front;
    after.extents[axis] = back;
    return scan_slice_along(wf_pad(period, before, after, WF_PAD_WRAP, WF_NO_ARRAY), axis,
                            WF_RANGE(0, front + extent + back));
}

/* Ends a stretched view, and gives its source with mirror images all around. */
static wf_array mirror_outside(view *made, int64_t skipped)
{
    const wf_shape inner = node_shape(made->source);
    wf_array array = scope_adopt_node(WF_OK, made->source);
    for (int axis = 0; axis < inner.rank && tag_kind_of(array) != TAG_ERROR; axis++) {
        const int64_t front = -made->axes[axis].offset;
        const int64_t back = made->shape.extents[axis] - inner.extents[axis] - front;
        if (front + back == 0)
            continue;
        const wf_status status = hooks_check_axis("pad", array, axis);
        array =
            status == WF_OK ? mirror_along(array, axis, front, back, skipped) : array_error(status);
    }
    return array;
}

wf_array wf_pad(wf_array array, wf_shape before, wf_shape after, wf_pad_mode mode, wf_array value)
{
    view made;
    wf_status status = view_begin("pad", array, &made);
    if (status == WF_OK)
        status = stretch(&made, &before, &after, mode);
    if (status != WF_OK || mode == WF_PAD_EDGE || mode == WF_PAD_WRAP)
        return view_finish(&made, status);
    const wf_scope scope = wf_scope_begin();
    if (mode != WF_PAD_CONSTANT)
        return wf_scope_return(scope, mirror_outside(&made, mode == WF_PAD_REFLECT));
    return wf_scope_return(scope,
                           array_rename_failure("pad", fill_outside(&made, value), 1, &value));
}

typedef struct joint {
    const char *caller;
    wf_context *context;
    wf_dtype dtype;
    wf_shape shape;
    int axis;
} joint;

static wf_status add_piece(joint *whole, const node *first, const node *piece, size_t position)
{
    bool fits = piece->rank == whole->shape.rank;
    for (int axis = 0; fits && axis < piece->rank; axis++)
        fits = axis == whole->axis || piece->extents[axis] == whole->shape.extents[axis];
    if (!fits)
        return error_set(WF_ERROR_SHAPE,
                         "%s: array %zu has shape %s, which does not join %s along axis %d",
                         whole->caller, position, SHAPE_TEXT(piece->rank, piece->extents),
                         SHAPE_TEXT(first->rank, first->extents), whole->axis);
    int64_t size;
    whole->shape.extents[whole->axis] += piece->extents[whole->axis];
    return shape_size(whole->shape.rank, whole->shape.extents, &size);
}

static wf_status measure_operands(joint *whole, size_t count, const operand *pieces)
{
    if (whole->dtype == WF_NO_DTYPE)
        whole->dtype = promote_operands(whole->context, count, pieces);
    for (size_t at = 0; at < count; at++)
        if (!pieces[at].array)
            return error_set(WF_ERROR_ARGUMENT, "%s: item %zu is a number, not an array",
                             whole->caller, at);
    whole->shape = node_shape(pieces[0].array);
    TRY(axis_resolve(whole->caller, whole->axis, whole->shape.rank, &whole->axis));
    for (size_t at = 1; at < count; at++)
        TRY(add_piece(whole, pieces[0].array, pieces[at].array, at));
    const context_hooks *hooks = pieces[0].array->context->hooks;
    return hooks ? hooks->check_join(whole->caller, count, pieces, whole->axis,
                                     whole->shape.extents[whole->axis])
                 : WF_OK;
}

static wf_status measure(joint *whole, size_t count, const wf_array *arrays)
{
    operand *pieces = calloc(count, sizeof *pieces);
    if (!pieces)
        return error_out_of_memory();
    wf_status status = operands_acquire(whole->caller, count, arrays, pieces, &whole->context);
    if (status == WF_OK) {
        status = measure_operands(whole, count, pieces);
        operands_release(count, pieces);
    }
    free(pieces);
    return status;
}

/* How many pieces, from the first, make one batch. */
static size_t count_batch(const joint *whole, size_t count, const wf_array *arrays)
{
    size_t taken = 1;
    int64_t extent = wf_extent(arrays[0], whole->axis);
    while (whole->shape.extents[whole->axis] > BATCH_EXTENT && !whole->context->hooks &&
           taken < count && (extent += wf_extent(arrays[taken], whole->axis)) <= BATCH_EXTENT)
        taken++;
    return taken;
}

/* The longest piece is written first, so that between ranks the result is divided as that is. */
static wf_array join(joint *whole, size_t count, const wf_array *arrays)
{
    const wf_status status = measure(whole, count, arrays);
    if (status != WF_OK)
        return array_error(status);
    int64_t starts[WF_MAX_RANK] = {0}, start = 0;
    size_t longest = 0;
    for (size_t at = 0; at < count; start += wf_extent(arrays[at++], whole->axis)) {
        if (wf_extent(arrays[at], whole->axis) > wf_extent(arrays[longest], whole->axis)) {
            longest = at;
            starts[whole->axis] = start;
        }
    }
    wf_array result = wf_zeros(whole->context, whole->dtype, whole->shape);
    const bool goes_first =
        wf_extent(arrays[longest], whole->axis) > BATCH_EXTENT || whole->context->hooks;
    if (goes_first)
        result = write_piece(whole->caller, result, arrays[longest], starts);
    starts[whole->axis] = 0;
    for (size_t at = 0, taken; at < count; at += taken) {
        taken = count_batch(whole, count - at, arrays + at);
        joint batch = {.caller = whole->caller, .axis = whole->axis, .dtype = whole->dtype};
        const wf_array piece = taken == 1 ? arrays[at] : join(&batch, taken, arrays + at);
        const wf_array previous = result;
        if (at != longest || !goes_first) {
            result = write_piece(whole->caller, previous, piece, starts);
            wf_release(previous);
        }
        starts[whole->axis] += wf_extent(piece, whole->axis);
    }
    return array_rename_refusal(whole->caller, result);
}

static wf_status check_pieces(const char *caller, size_t count, const wf_array *arrays)
{
    if (count == 0 || !arrays)
        return error_set(WF_ERROR_ARGUMENT, "%s: needs at least one array", caller);
    return WF_OK;
}

wf_array wf_concat(int axis, size_t count, const wf_array *arrays)
{
    const wf_status status = check_pieces("concat", count, arrays);
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(
        scope,
        join(&(joint){.caller = "concat", .dtype = WF_NO_DTYPE, .axis = axis}, count, arrays));
}

/* Gives the context of the first that is not a number. */
static wf_status check_layers(size_t count, const wf_array *arrays, wf_context **context)
{
    TRY(check_pieces("stack", count, arrays));
    for (size_t at = 0; at < count; at++)
        TRY(wf_check(arrays[at]));
    const wf_shape first = wf_shape_of(arrays[0]);
    for (size_t at = 0; at < count; at++) {
        const wf_shape shape = wf_shape_of(arrays[at]);
        if (!shape_equal(&shape, &first))
            return error_set(WF_ERROR_SHAPE, "stack: item %zu has shape %s, but the first has %s",
                             at, SHAPE_TEXT(shape.rank, shape.extents),
                             SHAPE_TEXT(first.rank, first.extents));
        if (!*context && !wf_is_weak(arrays[at]))
            *context = wf_context_of(arrays[at]);
    }
    return *context ? WF_OK
                    : error_set(WF_ERROR_ARGUMENT, "stack: needs an array, not numbers alone");
}

wf_array wf_stack(int axis, size_t count, const wf_array *arrays)
{
    wf_context *context = NULL;
    wf_status status = check_layers(count, arrays, &context);
    if (status == WF_OK)
        status = axis_resolve("stack", axis, wf_rank(arrays[0]) + 1, &axis);
    if (status != WF_OK)
        return array_error(status);
    wf_array *expanded = calloc(count, sizeof *expanded);
    if (!expanded)
        return array_error(error_out_of_memory());
    const wf_scope scope = wf_scope_begin();
    for (size_t at = 0; at < count; at++) {
        const wf_array layer = wf_is_weak(arrays[at])
                                   ? wf_full(context, WF_NO_DTYPE, WF_SHAPE(), arrays[at])
                                   : arrays[at];
        expanded[at] = wf_expand_dims(layer, WF_AXES(axis));
    }
    const wf_array result =
        join(&(joint){.caller = "stack", .dtype = WF_NO_DTYPE, .axis = axis}, count, expanded);
    free(expanded);
    return wf_scope_return(scope, result);
}
