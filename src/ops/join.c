/* Padding and joining. Each piece is a view stretched over the whole result by clamping, so that
 * every load stays in bounds, and a comparison of positions chooses between the pieces. */
#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/shape.h"
#include "src/ops/create.h"
#include "src/ops/promote.h"
#include "src/ops/view.h"

#include <inttypes.h>
#include <stdlib.h>
#include <weft/weft.h>

/* A fused join computes every piece at every position. Past this many, each piece is written to
 * its own part of the result instead. */
enum { MOST_PIECES_TO_CHOOSE_FROM = 8 };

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
    if ((unsigned)mode > WF_PAD_WRAP)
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

/* Finishes a stretched view, with `value` wherever it had to clamp. */
static wf_array fill_outside(view *made, wf_array value)
{
    wf_context *context = made->source->context;
    const wf_shape inner = node_shape(made->source);
    const wf_array filler = wf_full(context, made->source->dtype, WF_SHAPE(), value);
    if (made->source->size == 0) {
        node_release(made->source);
        return wf_broadcast_to(filler, made->shape);
    }
    made->role = ROLE_GUARDED;
    wf_array result = view_finish(made, wf_check(filler));
    for (int axis = 0; axis < inner.rank; axis++) {
        const int64_t first = -made->axes[axis].offset, extent = made->shape.extents[axis];
        if (extent == inner.extents[axis])
            continue;
        const wf_array at = create_positions_along(context, inner.rank, axis, extent);
        const wf_array inside = wf_logical_and(wf_greater_equal(at, wf_int(first)),
                                               wf_less(at, wf_int(first + inner.extents[axis])));
        result = wf_where(inside, result, filler);
    }
    return result;
}

wf_array wf_pad(wf_array array, wf_shape before, wf_shape after, wf_pad_mode mode, wf_array value)
{
    view made;
    wf_status status = view_begin("pad", array, &made);
    if (status == WF_OK)
        status = stretch(&made, &before, &after, mode);
    if (status != WF_OK || mode != WF_PAD_CONSTANT)
        return view_finish(&made, status);
    const wf_scope scope = wf_scope_begin();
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

/* `so_far`, which is zero before the first piece, with `piece` from `start` on. */
static wf_array choose_piece(const joint *whole, wf_array so_far, wf_array piece, int64_t start)
{
    view made;
    const wf_status status = view_begin(whole->caller, wf_astype(piece, whole->dtype), &made);
    made.shape = whole->shape;
    made.role = ROLE_GUARDED;
    made.axes[whole->axis] = (view_axis){whole->axis, 1, -start, VIEW_CLAMP};
    const wf_array stretched = view_finish(&made, status);
    if (start == 0)
        return stretched;
    const wf_array at = create_positions_along(whole->context, whole->shape.rank, whole->axis,
                                               whole->shape.extents[whole->axis]);
    return wf_where(wf_less(at, wf_int(start)), so_far, stretched);
}

static wf_array write_piece(const joint *whole, wf_array so_far, wf_array piece, int64_t start)
{
    view made;
    const wf_status status = view_begin(whole->caller, so_far, &made);
    made.shape.extents[whole->axis] = wf_extent(piece, whole->axis);
    made.axes[whole->axis].offset = start;
    return view_finish_update(&made, status, piece);
}

static wf_array join(joint *whole, size_t count, const wf_array *arrays)
{
    const wf_status status = measure(whole, count, arrays);
    if (status != WF_OK)
        return array_error(status);
    wf_array result = wf_zeros(whole->context, whole->dtype, whole->shape);
    int64_t start = 0;
    for (size_t at = 0; at < count; at++) {
        if (wf_size(arrays[at]) == 0)
            continue;
        const wf_array previous = result;
        result = (count <= MOST_PIECES_TO_CHOOSE_FROM ? choose_piece : write_piece)(
            whole, previous, arrays[at], start);
        wf_release(previous);
        start += wf_extent(arrays[at], whole->axis);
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
    return wf_scope_return(scope, join(&(joint){.caller = "concat", .axis = axis}, count, arrays));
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
    const wf_array result = join(&(joint){.caller = "stack", .axis = axis}, count, expanded);
    free(expanded);
    return wf_scope_return(scope, result);
}
