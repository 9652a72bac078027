/* Deciding how each new node is divided, from its operands. What would need a general
 * redistribution is refused here, as it is built, and so alike on every rank.
 *
 * An operand that is split along an axis of extent 1 is a single row, which any rank may fetch. */
#include "src/split/layout.h"
#include "src/graph/call_node.h"
#include "src/graph/shape.h"

#include <stdlib.h>

/* A shift by this many rows counts as a halo, however small the array. */
enum { HALO_ROWS = 16 };

wf_status layout_attach(node *fresh, division work)
{
    fresh->layout = malloc(sizeof *fresh->layout);
    if (!fresh->layout) {
        division_release(&work);
        return error_out_of_memory();
    }
    *fresh->layout = (layout){.work = work};
    return WF_OK;
}

void layout_free(layout *ended)
{
    division_release(&ended->work);
    free(ended);
}

static wf_status refuse(const char *caller, const node *source, const char *problem)
{
    return error_set(WF_ERROR_SPLIT,
                     "%s: a %s array of shape %s is split between the ranks along axis %d, and %s "
                     "would redistribute it; call wf_mpi_gather on it first",
                     caller, wf_dtype_name(source->dtype),
                     SHAPE_TEXT(source->rank, source->extents), source->layout->work.axis, problem);
}

/* Divides the `extent` rows that start at `offset` of a source, and go on by `step`, so that few
 * of them leave their ranks. */
static wf_status divide_rows(const division *source, int64_t offset, int64_t step, division *rows)
{
    const int count = source->origin->ranks;
    const int64_t extent = rows->extent, original = division_origin_extent(source);
    const int64_t off_centre = llabs((source->extent - extent) / 2 - offset);
    if (extent > original + original / 2 + HALO_ROWS)
        return division_create_even(count, rows->axis, extent, rows);
    if (step == 1 && (extent == source->extent || extent == original ||
                      off_centre <= HALO_ROWS + extent / count / 8)) {
        *rows = division_derive(source, rows->axis, extent);
        return WF_OK;
    }
    TRY(division_create(count, rows->axis, extent, rows));
    for (int rank = 1; rank < count; rank++)
        rows->origin->starts[rank] =
            rows_below(division_start(source, rank) - offset, step, extent);
    return WF_OK;
}

static wf_status divide_view(const node *view, division *work)
{
    const node *source = view->operands[0];
    const division *rows = layout_division(source);
    const view_axis rule = need_rule(view);
    if (rule.axis < 0)
        return WF_OK;
    *work = (division){.extent = view->extents[rule.axis], .axis = (int)rule.axis};
    if (rule.step < 0 && work->extent > 1)
        return refuse("flip or slice", source, "reversing the split axis");
    if (rule.mode == VIEW_WRAP && rule.offset == 0 && rows->extent > 1 &&
        work->extent >= 2 * rows->extent && work->extent % rows->extent == 0)
        return refuse("tile", source, "repeating the split axis");
    const bool starts_before = rule.mode == VIEW_WRAP && rule.offset > 0;
    return divide_rows(rows, rule.offset - (starts_before ? rows->extent : 0),
                       rule.step > 1 ? rule.step : 1, work);
}

/* The axis of a reshape that starts where the source's split axis does. */
static int find_reshaped_axis(const node *reshape, const division *rows)
{
    const int64_t before = extents_product(reshape->operands[0]->extents, 0, rows->axis);
    int found = NO_AXIS;
    for (int axis = 0; axis < reshape->rank; axis++)
        if (extents_product(reshape->extents, 0, axis) == before &&
            (found == NO_AXIS || rows->extent > 1))
            found = axis;
    return found;
}

static wf_status divide_reshape(const node *reshape, division *work)
{
    const node *source = reshape->operands[0];
    const division *rows = layout_division(source);
    const int axis = find_reshaped_axis(reshape, rows), count = rows->origin->ranks;
    if (axis == NO_AXIS)
        return rows->extent == 1
                   ? WF_OK
                   : refuse("reshape", source, "mixing the split axis with earlier ones");
    const int64_t extent = reshape->extents[axis];
    if (extent == rows->extent) {
        *work = division_derive(rows, axis, extent);
        return WF_OK;
    }
    const int64_t own_size = need_row_size(reshape, axis);
    const int64_t source_size = need_row_size(source, rows->axis);
    if (own_size > (division_most_rows(rows) + HALO_ROWS) * source_size)
        return refuse("reshape", source, "making rows that are longer than a rank's share");
    TRY(division_create(count, axis, extent, work));
    for (int rank = 1; rank < count; rank++)
        work->origin->starts[rank] =
            rows_below(division_start(rows, rank) * source_size, own_size, extent);
    return WF_OK;
}

static wf_status divide_update(const node *update, division *work)
{
    const node *base = update->operands[0], *values = update->operands[1];
    const division *rows = layout_division(base), *given = layout_division(values);
    if (given && given->extent == 1)
        given = NULL;
    int axis = rows ? rows->axis : NO_AXIS;
    for (int each = 0; !rows && given && each < update->rank; each++)
        if (view_axis_at(node_attributes(update), each).axis == given->axis)
            axis = each;
    if (axis == NO_AXIS)
        return WF_OK;
    const view_axis rule = view_axis_at(node_attributes(update), axis);
    if (given && rule.axis != given->axis)
        return refuse("set_slice", values, "writing it across the split axis of the other array");
    if (rule.axis >= 0 && rule.step < 0)
        return refuse("set_slice", rows ? base : values, "writing the split axis backwards");
    *work = (division){.extent = update->extents[axis], .axis = axis};
    return divide_rows(rows ? rows : given, rows ? 0 : -rule.offset, 1, work);
}

static const char *name_of(const node *array)
{
    switch (array->kind) {
    case NODE_REDUCE:
        return reduction_name((operation)array->operation);
    case NODE_CALL:
        return call_attributes_of(array).descriptor->name;
    case NODE_GATHER:
        return "take";
    case NODE_SCATTER:
        return "scatter";
    default:
        return operation_table[array->operation].name;
    }
}

static int find_loop(const node *array, int which, int axis)
{
    for (int loop = 0; loop <= array->rank; loop++)
        if (need_axis(array, which, loop) == axis)
            return loop;
    return NO_AXIS;
}

/* For nodes whose operands move with their loops. Of several divisions, the most even leads. */
static wf_status divide_loops(const node *array, division *work)
{
    const division *leader = NULL;
    int chosen = NO_AXIS;
    for (int which = 0; which < NODE_MAX_OPERANDS && array->operands[which]; which++) {
        const node *source = array->operands[which];
        const division *rows = layout_division(source);
        const int loop = rows ? find_loop(array, which, rows->axis) : NO_AXIS;
        if (!rows || (rows->extent == 1 && (leader || loop == NO_AXIS)))
            continue;
        if (loop == NO_AXIS)
            return refuse(name_of(array), source,
                          array->kind == NODE_CALL ? "running along the split axis"
                                                   : "indexing the split axis by an array");
        if (leader && leader->extent > 1 && loop != chosen)
            return refuse(name_of(array), source, "meeting an array split along another axis");
        if (!leader || leader->extent == 1 ||
            (rows->origin != leader->origin &&
             division_most_rows(rows) < division_most_rows(leader))) {
            leader = rows;
            chosen = loop;
        }
    }
    if (leader)
        *work = division_derive(leader, chosen, leader->extent);
    return WF_OK;
}

static bool combines(const node *array, int loop)
{
    const int64_t *attributes = node_attributes(array);
    return array->kind == NODE_REDUCE    ? attributes[loop] > 1
           : array->kind == NODE_SCATTER ? loop == attributes[0] && !layout_scatters_locally(array)
                                         : loop == array->rank;
}

wf_status layout_admit(node *fresh)
{
    division work = {0};
    if (fresh->kind == NODE_UPDATE)
        TRY(divide_update(fresh, &work));
    else if (layout_scatters_locally(fresh))
        work = division_copy(layout_division(fresh->operands[0]));
    else if (!node_kind_is_view(fresh->kind))
        TRY(divide_loops(fresh, &work));
    else if (layout_division(fresh->operands[0]))
        TRY((fresh->kind == NODE_VIEW ? divide_view : divide_reshape)(fresh, &work));
    const bool is_partial = work.origin && combines(fresh, work.axis);
    TRY(layout_attach(fresh, work));
    fresh->layout->combines = is_partial;
    return WF_OK;
}

wf_status layout_check_axis(const char *caller, const node *array, int axis)
{
    const division *rows = layout_division(array);
    return rows && (axis == HOOKS_ANY_AXIS || axis == rows->axis)
               ? refuse(caller, array, "running along the split axis")
               : WF_OK;
}

/* One piece may be long. The others must be no more than its halo. */
wf_status layout_check_join(const char *caller, size_t count, const operand *pieces, int axis,
                            int64_t extent)
{
    const node *longest = NULL;
    int64_t total = 0;
    for (size_t at = 0; at < count; at++) {
        const division *rows = layout_division(pieces[at].array);
        if (!rows || rows->axis != axis)
            continue;
        total += rows->extent;
        if (!longest || rows->extent > longest->extents[axis])
            longest = pieces[at].array;
    }
    return longest && total - longest->extents[axis] > HALO_ROWS + extent / 8
               ? refuse(caller, longest, "joining long pieces along the split axis")
               : WF_OK;
}

wf_status layout_check_read(const char *caller, const node *array)
{
    if (!layout_division(array))
        return WF_OK;
    return error_set(WF_ERROR_SPLIT,
                     "%s: a %s array of shape %s is split between the ranks; call wf_mpi_gather "
                     "for all of it, wf_mpi_read_local for this rank's rows, or wf_mpi_save_npy",
                     caller, wf_dtype_name(array->dtype), SHAPE_TEXT(array->rank, array->extents));
}
