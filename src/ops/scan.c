/* Scans, composed of reductions so that they fuse and have gradients. A short axis is a masked
 * reduction; a long one is cut into windows, whose totals are scanned in turn. */
#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/operand.h"
#include "src/graph/shape.h"
#include "src/ops/composite.h"
#include "src/ops/create.h"
#include "src/ops/promote.h"

#include <inttypes.h>
#include <weft/weft.h>

enum { WINDOW = 16 };

typedef struct scan_kind {
    const char *name;
    wf_array (*reduce)(wf_array, wf_axes, bool);
    wf_array (*combine)(wf_array, wf_array);
    int64_t identity;
} scan_kind;

/* Values of shape (outer, length, inner), to be scanned along the middle axis. */
typedef struct lines {
    wf_context *context;
    wf_array values;
    int64_t outer, length, inner;
} lines;

static wf_array identity_of(const scan_kind *kind)
{
    return array_literal(wf_int(kind->identity));
}

static lines lengthen(const scan_kind *kind, lines along, int64_t length)
{
    if (length > along.length)
        along.values = wf_pad(along.values, WF_SHAPE(0), WF_SHAPE(0, length - along.length, 0),
                              WF_PAD_CONSTANT, identity_of(kind));
    along.length = length;
    return along;
}

static wf_array scan_short(const scan_kind *kind, lines along, bool exclusive)
{
    const wf_array result_at = create_positions_along(along.context, 4, 1, along.length);
    const wf_array term_at = create_positions_along(along.context, 4, 2, along.length);
    const wf_array counts = (exclusive ? wf_less : wf_less_equal)(term_at, result_at);
    const wf_array terms = wf_expand_dims(along.values, WF_AXES(1));
    return kind->reduce(wf_where(counts, terms, identity_of(kind)), WF_AXES(2), false);
}

/* An exclusive scan leaves each element out of its own total. Each level of the recursion divides
 * the length by WINDOW, so there are at most 14. */
static wf_array scan_lines(const scan_kind *kind, lines along, bool exclusive)
{
    if (along.length <= WINDOW)
        return scan_short(kind, along, exclusive);
    const int64_t count = (along.length + WINDOW - 1) / WINDOW;
    lines windows = {along.context, lengthen(kind, along, count * WINDOW).values,
                     along.outer * count, WINDOW, along.inner};
    windows.values = wf_reshape(windows.values, WF_SHAPE(windows.outer, WINDOW, along.inner));
    lines totals = {along.context, kind->reduce(windows.values, WF_AXES(1), false), along.outer,
                    count, along.inner};
    totals.values = wf_reshape(totals.values, WF_SHAPE(along.outer, count, along.inner));
    const wf_array before =
        wf_reshape(scan_lines(kind, totals, true), WF_SHAPE(windows.outer, 1, along.inner));
    const wf_array padded = wf_reshape(kind->combine(before, scan_short(kind, windows, exclusive)),
                                       WF_SHAPE(along.outer, count * WINDOW, along.inner));
    return WF_SLICE(padded, WF_WHOLE, WF_RANGE(0, along.length));
}

/* A window's product can overflow where the gradient does not, so products have their own rule. */
static wf_array scan_whole(const scan_kind *kind, lines along, bool exclusive)
{
    if (kind->combine != wf_mul)
        return scan_lines(kind, along, exclusive);
    along.values = composite_mark_argument(along.values);
    return composite_mark_result(
        scan_lines(kind, along, exclusive),
        (composite){.kind = COMPOSITE_CUMULATIVE_PRODUCT, .is_exclusive = exclusive});
}

static wf_status measure(const char *caller, wf_array array, int *axis, wf_shape *shape)
{
    node *source;
    TRY(operand_node(caller, array, &source));
    *shape = node_shape(source);
    node_release(source);
    return axis_resolve(caller, *axis, shape->rank, axis);
}

static wf_array scan(const scan_kind *kind, wf_array array, int axis, bool include_initial)
{
    wf_shape shape;
    wf_status status = measure(kind->name, array, &axis, &shape);
    if (status == WF_OK)
        status = hooks_check_axis(kind->name, array, axis);
    if (status != WF_OK)
        return array_error(status);
    lines along = {wf_context_of(array), array, extents_product(shape.extents, 0, axis),
                   shape.extents[axis], extents_product(shape.extents, axis + 1, shape.rank)};
    const wf_dtype dtype = promote_for_total(wf_dtype_of(array));
    shape.extents[axis] += include_initial;

    const wf_scope scope = wf_scope_begin();
    along.values = wf_reshape(wf_astype(array, dtype_is_half(dtype) ? WF_F32 : dtype),
                              WF_SHAPE(along.outer, along.length, along.inner));
    const wf_array totals =
        scan_whole(kind, lengthen(kind, along, shape.extents[axis]), include_initial);
    return wf_scope_return(
        scope, array_rename_refusal(kind->name, wf_astype(wf_reshape(totals, shape), dtype)));
}

wf_array wf_cumulative_sum(wf_array array, int axis, bool include_initial)
{
    static const scan_kind sums = {"cumulative_sum", wf_sum, wf_add, 0};
    return scan(&sums, array, axis, include_initial);
}

wf_array wf_cumulative_prod(wf_array array, int axis, bool include_initial)
{
    static const scan_kind products = {"cumulative_prod", wf_prod, wf_mul, 1};
    return scan(&products, array, axis, include_initial);
}

static wf_array slice_along(wf_array array, int axis, wf_index range)
{
    wf_index items[WF_MAX_RANK];
    for (int each = 0; each <= axis; each++)
        items[each] = each == axis ? range : WF_WHOLE;
    return wf_slice(array, (size_t)axis + 1, items);
}

wf_array wf_diff(wf_array array, int axis, int64_t order)
{
    wf_shape shape;
    wf_status status = measure("diff", array, &axis, &shape);
    if (status == WF_OK && order < 0)
        status = error_set(WF_ERROR_ARGUMENT, "diff: the order, %" PRId64 ", is negative", order);
    else if (status == WF_OK && order > WF_MAX_DIFF_ORDER && order < shape.extents[axis])
        status = error_set(WF_ERROR_LIMIT, "diff: the order, %" PRId64 ", is past the limit of %d",
                           order, WF_MAX_DIFF_ORDER);
    if (status != WF_OK)
        return array_error(status);
    if (order >= shape.extents[axis])
        return slice_along(array, axis, WF_RANGE(0, 0));
    wf_array (*const subtract)(wf_array, wf_array) =
        wf_dtype_of(array) == WF_BOOL ? wf_not_equal : wf_sub;
    const wf_scope scope = wf_scope_begin();
    for (int64_t done = 0; done < order && wf_check(array) == WF_OK; done++)
        array = subtract(slice_along(array, axis, WF_RANGE(1, WF_NONE)),
                         slice_along(array, axis, WF_RANGE(0, -1)));
    return wf_scope_return(scope, array);
}
