/* Functions that rearrange or join arrays. */
#include "src/formula/invocation.h"
#include "src/graph/array.h"

#include <stdlib.h>
#include <weft/weft.h>

enum { FEW_ARRAYS = 16 };

static value with_shape(invocation *current, wf_array (*view)(wf_array, wf_shape))
{
    const wf_array x = argument_subject(current);
    return value_of(view(x, argument_shape(current, 1)));
}

static value with_axes(invocation *current, wf_array (*view)(wf_array, wf_axes))
{
    const wf_array x = argument_subject(current);
    return value_of(view(x, argument_axes(current, 1)));
}

static value call_reshape(invocation *current)
{
    return with_shape(current, wf_reshape);
}

static value call_broadcast_to(invocation *current)
{
    return with_shape(current, wf_broadcast_to);
}

static value call_tile(invocation *current)
{
    return with_shape(current, wf_tile);
}

static value call_permute_dims(invocation *current)
{
    return with_axes(current, wf_permute_dims);
}

static value call_squeeze(invocation *current)
{
    return with_axes(current, wf_squeeze);
}

static value call_flip(invocation *current)
{
    return with_axes(current, wf_flip);
}

static value call_expand_dims(invocation *current)
{
    if (value_is_given(&current->arguments[1]))
        return with_axes(current, wf_expand_dims);
    return value_of(wf_expand_dims(argument_subject(current), WF_AXES(0)));
}

static wf_array flatten(wf_array x)
{
    return wf_check(x) == WF_OK ? wf_reshape(x, WF_SHAPE(wf_size(x))) : x;
}

static value call_ravel(invocation *current)
{
    return value_of(flatten(argument_subject(current)));
}

static int position_of_axis(invocation *current, int64_t axis, int rank)
{
    if (axis >= -rank && axis < rank)
        return (int)(axis < 0 ? axis + rank : axis);
    invocation_fail(current, WF_ERROR_ARGUMENT, "axis %lld is out of range for rank %d",
                    (long long)axis, rank);
    return 0;
}

static value swap_axes(invocation *current, int64_t first, int64_t second)
{
    const wf_array x = argument_subject(current);
    invocation_check(current, wf_check(x));
    wf_axes order = {.count = wf_rank(x)};
    for (int axis = 0; axis < order.count; axis++)
        order.axes[axis] = axis;
    const int from = position_of_axis(current, first, (int)order.count);
    const int to = position_of_axis(current, second, (int)order.count);
    order.axes[from] = to;
    order.axes[to] = from;
    return value_of(wf_permute_dims(x, order));
}

static value call_swapaxes(invocation *current)
{
    const int64_t first = argument_integer(current, 1, 0);
    return swap_axes(current, first, argument_integer(current, 2, 0));
}

static value call_matrix_transpose(invocation *current)
{
    const int rank = wf_rank(argument_subject(current));
    if (rank == 0 || rank == 1)
        invocation_fail(current, WF_ERROR_ARGUMENT, "needs at least 2 axes, not %d", rank);
    return swap_axes(current, -2, -1);
}

static value call_moveaxis(invocation *current)
{
    const wf_array x = argument_subject(current);
    invocation_check(current, wf_check(x));
    const wf_axes sources = argument_axes(current, 1), destinations = argument_axes(current, 2);
    if (sources.count != destinations.count)
        invocation_fail(current, WF_ERROR_ARGUMENT, "source and destination differ in length");
    wf_axes order = {.count = wf_rank(x)};
    bool moved[WF_MAX_RANK] = {0}, placed[WF_MAX_RANK] = {0};
    for (int64_t at = 0; at < sources.count; at++) {
        const int from = position_of_axis(current, sources.axes[at], (int)order.count);
        const int to = position_of_axis(current, destinations.axes[at], (int)order.count);
        if (moved[from] || placed[to])
            invocation_fail(current, WF_ERROR_ARGUMENT, "an axis is repeated");
        moved[from] = placed[to] = true;
        order.axes[to] = from;
    }
    for (int from = 0, to = 0; !current->failed && from < order.count && to < order.count;) {
        if (moved[from])
            from++;
        else if (placed[to])
            to++;
        else
            order.axes[to++] = from++;
    }
    return value_of(wf_permute_dims(x, order));
}

/* The shifts and the axes broadcast against each other, and the rolls add up. */
static value call_roll(invocation *current)
{
    wf_array x = argument_subject(current);
    const wf_shape shifts = argument_shape(current, 1);
    const wf_axes axes = argument_axes(current, 2);
    const bool one_each = shifts.rank == axes.count;
    if (!one_each && shifts.rank != 1 && axes.count != 1 && axes.count != -1)
        invocation_fail(current, WF_ERROR_ARGUMENT, "there are %d shifts for %d axes",
                        (int)shifts.rank, (int)axes.count);
    for (int64_t at = 0; at < shifts.rank; at++)
        x = wf_roll(x, shifts.extents[at], one_each ? WF_AXES(axes.axes[at]) : axes);
    return value_of(x);
}

static wf_pad_mode pad_mode(invocation *current)
{
    static const char *const names[] = {[WF_PAD_CONSTANT] = "constant",
                                        [WF_PAD_EDGE] = "edge",
                                        [WF_PAD_WRAP] = "wrap",
                                        [WF_PAD_REFLECT] = "reflect",
                                        [WF_PAD_SYMMETRIC] = "symmetric"};
    const value *mode = &current->arguments[2];
    for (int at = 0; mode->kind == FORMULA_STRING && at <= WF_PAD_SYMMETRIC; at++)
        if (span_is(mode->string, names[at]))
            return (wf_pad_mode)at;
    if (mode->kind != FORMULA_ABSENT)
        invocation_fail(current, WF_ERROR_ARGUMENT,
                        "mode must be 'constant', 'edge', 'wrap', 'reflect' or 'symmetric'");
    return WF_PAD_CONSTANT;
}

/* The widths are n, (before, after), or one of those for each axis. */
static value call_pad(invocation *current)
{
    const wf_array x = argument_subject(current);
    const value *widths = &current->arguments[1];
    const bool per_axis = value_is_sequence(widths) && widths->depth > 1;
    const int32_t count = per_axis ? widths->count : 1;
    /* wf_pad refuses a rank that is too high. */
    wf_shape before = {.rank = count}, after = {.rank = count};
    for (int32_t axis = 0; axis < count && axis < WF_MAX_RANK; axis++) {
        const wf_shape pair =
            argument_item_shape(current, 1, per_axis ? &widths->items[axis] : widths);
        if (pair.rank != 1 && pair.rank != 2)
            invocation_fail(
                current, WF_ERROR_ARGUMENT,
                "pad_width must be n, (before, after), or ((before, after), ...) with a pair "
                "for each axis");
        before.extents[axis] = pair.extents[0];
        after.extents[axis] = pair.extents[pair.rank == 2];
    }
    const wf_pad_mode mode = pad_mode(current);
    const wf_array fill = argument_array_or(current, 3, array_literal(wf_int(0)));
    return value_of(wf_pad(x, before, after, mode, fill));
}

static value join(invocation *current, wf_array (*joiner)(int, size_t, const wf_array *), bool flat)
{
    const value *parts = &current->arguments[0];
    if (!value_is_sequence(parts)) {
        invocation_fail(current, WF_ERROR_TYPE,
                        "the arrays go in one tuple or list, as in ((a, b), axis=0)");
        return *parts;
    }
    const int axis = argument_axis(current, 1, 0);
    wf_array few[FEW_ARRAYS];
    wf_array *arrays =
        parts->count <= FEW_ARRAYS ? few : malloc((size_t)parts->count * sizeof *arrays);
    if (!arrays)
        return value_of(array_error(error_out_of_memory()));
    for (int32_t at = 0; at < parts->count; at++) {
        const wf_array part =
            argument_as_array(current, argument_item_array(current, 0, &parts->items[at]));
        arrays[at] = flat ? flatten(part) : part;
    }
    const wf_array joined = joiner(axis, (size_t)parts->count, arrays);
    if (arrays != few)
        free(arrays);
    return value_of(joined);
}

static value call_concat(invocation *current)
{
    return join(current, wf_concat, current->arguments[1].kind == FORMULA_NONE);
}

static value call_stack(invocation *current)
{
    return join(current, wf_stack, false);
}

const function functions_view[] = {
    {"reshape", call_reshape, .parameters = {"x|a", "shape|newshape"}, 2, 2,
     .method_gathers = true},
    {"ravel|flatten", call_ravel, .parameters = {"x|a"}, 1, 1},
    {"permute_dims|transpose", call_permute_dims, .parameters = {"x|a", "axes"}, 1, 2,
     .method_gathers = true},
    {"T", .unary = wf_transpose, .parameters = {"x"}, 1, 1, .is_attribute = true},
    {"matrix_transpose|mT", call_matrix_transpose, .parameters = {"x"}, 1, 1, .is_attribute = true},
    {"swapaxes", call_swapaxes, .parameters = {"x|a", "axis1", "axis2"}, 3, 3},
    {"moveaxis", call_moveaxis, .parameters = {"x|a", "source", "destination"}, 3, 3},
    {"broadcast_to", call_broadcast_to, .parameters = {"x|array", "shape"}, 2, 2},
    {"squeeze", call_squeeze, .parameters = {"x|a", "axis"}, 1, 2},
    {"expand_dims", call_expand_dims, .parameters = {"x|a", "axis"}, 1, 2},
    {"flip", call_flip, .parameters = {"x|m", "axis"}, 1, 2},
    {"roll", call_roll, .parameters = {"x|a", "shift", "axis"}, 2, 3},
    {"tile", call_tile, .parameters = {"x|A", "repetitions|reps"}, 2, 2},
    {"pad", call_pad, .parameters = {"x|array", "pad_width", "mode", "constant_values"}, 2, 3},
    {"concat|concatenate", call_concat, .parameters = {"arrays", "axis"}, 1, 2},
    {"stack", call_stack, .parameters = {"arrays", "axis"}, 1, 2},
    {.names = NULL},
};
