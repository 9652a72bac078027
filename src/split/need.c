/* From some rows of a node to the rows of its operands that they are made of. */
#include "src/graph/call_node.h"
#include "src/split/layout.h"

static int64_t loop_extent(const node *array, int loop)
{
    if (array->kind == NODE_REDUCE || array->kind == NODE_SCATTER)
        return array->operands[array->kind == NODE_SCATTER]->extents[loop];
    return array->extents[loop];
}

static int call_operand_axis(const node *array, int which, int loop)
{
    const call_site site = call_site_of_node(array);
    const int result = (int)call_attributes_of(array).result;
    const int wanted = loop < array->rank ? loop : CALL_AXIS_SUMMED;
    for (int axis = 0; site.descriptor->follow_axis && axis < array->operands[which]->rank; axis++)
        if (site.descriptor->follow_axis(&site, result, which, axis) == wanted)
            return axis;
    return NO_AXIS;
}

int need_axis(const node *array, int which, int loop)
{
    const node *source = array->operands[which];
    const bool is_indexed = which == 0 &&
                            (array->kind == NODE_GATHER || array->kind == NODE_SCATTER) &&
                            loop == node_attributes(array)[0];
    int axis = NO_AXIS;
    if (array->kind == NODE_CALL)
        axis = call_operand_axis(array, which, loop);
    else if (loop < array->rank && !is_indexed)
        axis = loop + source->rank - array->rank;
    /* An operand that broadcasts along the loop does not move with it. */
    return axis >= 0 && (loop == array->rank || source->extents[axis] == loop_extent(array, loop))
               ? axis
               : NO_AXIS;
}

static bool is_rotation(const node *view)
{
    const view_axis rule = need_rule(view);
    return view->layout->work.extent == view->operands[0]->layout->work.extent && rule.step == 1 &&
           (rule.offset == 0 || rule.mode == VIEW_WRAP);
}

static row_range viewed_rows(const node *view, row_range rows)
{
    const view_axis rule = need_rule(view);
    if (!layout_division(view))
        return (row_range){rule.offset, 1};
    const int64_t extent = view->operands[0]->layout->work.extent;
    const int64_t first = rule.offset + rule.step * rows.first;
    const int64_t last = first + rule.step * (rows.count - 1);
    if (rule.mode == VIEW_WRAP || is_rotation(view))
        return (row_range){first % extent, last - first + 1};
    const int64_t lowest = rows_clamp(first, extent - 1);
    return (row_range){lowest, rows_clamp(last, extent - 1) - lowest + 1};
}

static row_range reshaped_rows(const node *reshape, row_range rows)
{
    const node *source = reshape->operands[0];
    const int64_t own_size = need_row_size(reshape, reshape->layout->work.axis);
    const int64_t source_size = need_row_size(source, source->layout->work.axis);
    const int64_t first = rows.first * own_size / source_size;
    return (row_range){first, ((rows.first + rows.count) * own_size - 1) / source_size + 1 - first};
}

/* The values that land in these rows. */
static need written_rows(const node *update, row_range rows)
{
    const view_axis rule = view_axis_at(node_attributes(update), update->layout->work.axis);
    if (rule.axis < 0)
        return (need){.axis = NO_AXIS};
    const int64_t extent = update->operands[1]->extents[rule.axis];
    const int64_t first = rows_below(rows.first - rule.offset, rule.step, extent);
    const int64_t end = rows_below(rows.first + rows.count - rule.offset, rule.step, extent);
    return (need){(int)rule.axis, {first, end - first}};
}

need need_find(const node *array, int which, row_range rows)
{
    const layout *own = array->layout;
    const division *source = layout_division(array->operands[which]);
    if (array->kind == NODE_VIEW && source)
        return (need){source->axis, viewed_rows(array, rows)};
    if (!own->work.origin)
        return (need){.axis = NO_AXIS};
    if (array->kind == NODE_RESHAPE && !own->is_placed && source)
        return (need){source->axis, reshaped_rows(array, rows)};
    if (array->kind == NODE_UPDATE)
        return which == 0 ? (need){own->work.axis, rows} : written_rows(array, rows);
    if (layout_scatters_locally(array))
        return which == 0 ? (need){own->work.axis, rows} : (need){.axis = NO_AXIS};
    return (need){need_axis(array, which, own->work.axis), rows};
}

bool need_can_wrap(const node *array)
{
    if (array->kind == NODE_VIEW)
        return is_rotation(array);
    if (array->kind == NODE_RESHAPE && !array->layout->is_placed)
        return array->layout->work.extent == array->operands[0]->layout->work.extent;
    return array->kind != NODE_UPDATE;
}
