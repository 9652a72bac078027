#include "src/split/local.h"

#include "src/graph/array.h"
#include "src/graph/call_node.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"
#include "src/ops/indexing.h"
#include "src/ops/view.h"

#include <string.h>
#include <weft/weft.h>

/* A local node in the making, which starts as a copy of the global one. */
typedef struct copy {
    const node *array;
    row_range rows;
    operation operation;
    wf_dtype dtype;
    wf_shape shape;
    int64_t attributes[WF_MAX_RANK * VIEW_AXIS_WORDS];
    wf_array operands[NODE_MAX_OPERANDS];
    need needs[NODE_MAX_OPERANDS];
    size_t operand_count;
} copy;

wf_array local_slice(wf_array array, int axis, row_range rows)
{
    view made;
    const wf_status status = view_begin("split", array, &made);
    if (status == WF_OK) {
        const bool wraps = rows.first + rows.count > made.shape.extents[axis];
        made.axes[axis] = (view_axis){axis, 1, rows.first, wraps ? VIEW_WRAP : VIEW_PLAIN};
        made.shape.extents[axis] = rows.count;
    }
    return view_finish(&made, status);
}

wf_array local_placeholder(const communicator *ranks, wf_dtype dtype, wf_shape shape)
{
    const node_fields fields = {.kind = NODE_BUFFER,
                                .dtype = dtype,
                                .rank = (int)shape.rank,
                                .extents = shape.extents,
                                .data = ranks->empty};
    return scope_create_node(ranks->local, &fields);
}

wf_shape local_shape(const node *array, int64_t count)
{
    wf_shape shape = node_shape(array);
    if (layout_division(array))
        shape.extents[array->layout->work.axis] = count;
    return shape;
}

/* The call is applied afresh, since its workspace depends on the local shapes. */
static wf_array finish_call(const copy *made)
{
    const call_attributes call = call_attributes_of(made->array);
    wf_array results[CALL_MAX_RESULTS];
    (void)call_apply(call.descriptor, call.options, made->operands, results);
    return results[call.result];
}

static wf_array finish(const copy *made)
{
    if (made->array->kind == NODE_CALL)
        return finish_call(made);
    operand operands[NODE_MAX_OPERANDS] = {{0}};
    wf_context *unused;
    const wf_status status =
        operands_acquire("split", made->operand_count, made->operands, operands, &unused);
    if (status != WF_OK)
        return array_error(status);
    const node_fields fields = {
        .kind = made->array->kind,
        .operation = made->operation,
        .dtype = made->dtype,
        .rank = (int)made->shape.rank,
        .extents = made->shape.extents,
        .operands = {operands[0].array, operands[1].array, operands[2].array},
        .attribute_count = made->array->attribute_count,
        .attributes = made->attributes};
    const wf_array result = scope_create_node(made->array->context->local, &fields);
    operands_release(made->operand_count, operands);
    return result;
}

static wf_array filled(const copy *made, scalar value)
{
    return wf_full(made->array->context->local, made->dtype, made->shape,
                   number_make(dtype_real_of(made->dtype), TAG_LITERAL, value));
}

static void set_rule(copy *made, int axis, view_axis rule)
{
    memcpy(made->attributes + (ptrdiff_t)axis * VIEW_AXIS_WORDS, &rule, sizeof rule);
}

static wf_array finish_view(copy *made)
{
    const need source = made->needs[0];
    if (source.rows.count == 0)
        return filled(made, (scalar){0});
    view_axis rule = need_rule(made->array);
    const int64_t first = rule.offset + rule.step * made->rows.first - source.rows.first;
    const bool clamps = rule.mode == VIEW_CLAMP && source.rows.count < made->rows.count;
    rule.offset = clamps ? first : 0;
    rule.mode = clamps ? VIEW_CLAMP : VIEW_PLAIN;
    set_rule(made, source.axis, rule);
    return finish(made);
}

/* The source's rows may start before the first element that is wanted, and end after the last. */
static wf_array finish_reshape(copy *made)
{
    const node *source = made->array->operands[0];
    const need given = made->needs[0];
    const int64_t own_size = need_row_size(made->array, made->array->layout->work.axis);
    const int64_t source_size = need_row_size(source, given.axis);
    const row_range wanted = {made->rows.first * own_size - given.rows.first * source_size,
                              made->rows.count * own_size};
    if (wanted.count != given.rows.count * source_size)
        made->operands[0] = local_slice(
            wf_reshape(made->operands[0], WF_SHAPE(-1, given.rows.count * source_size)), 1, wanted);
    return finish(made);
}

static wf_array finish_update(copy *made)
{
    const int axis = made->array->layout->work.axis;
    const row_range written = made->needs[1].rows;
    view_axis rule = view_axis_at(made->attributes, axis);
    rule.offset += (rule.axis < 0 ? 0 : rule.step * written.first) - made->rows.first;
    if (rule.axis < 0 ? rule.offset < 0 || rule.offset >= made->rows.count : written.count == 0)
        return made->operands[0];
    set_rule(made, axis, rule);
    return finish(made);
}

/* An index that names another rank's row is out of range here. */
static wf_array finish_scatter(copy *made)
{
    made->operands[2] = wf_sub(made->operands[2], wf_int(made->rows.first));
    indexing_confine(made->operation, made->dtype, made->rows.count, &made->operands[2],
                     &made->operands[1]);
    return finish(made);
}

/* The partial result of a rank that brings nothing. */
static wf_array identity(const copy *made)
{
    const operation which = made->array->kind == NODE_CALL ? OP_ADD : made->operation;
    if (made->array->kind == NODE_SCATTER)
        return filled(made, scatter_identity(which, made->dtype));
    return filled(made, reduction_identity(reduction_finds_position(which) ? OP_MINIMUM : which,
                                           made->dtype));
}

/* Only rank 0 brings the array that a scatter starts from. */
static wf_array finish_partial(copy *made, int rank)
{
    const bool scatters = made->array->kind == NODE_SCATTER;
    if (scatters && rank > 0)
        made->operands[0] = identity(made);
    if (made->rows.count == 0)
        return scatters ? made->operands[0] : identity(made);
    if (made->array->kind == NODE_REDUCE)
        made->attributes[made->array->layout->work.axis] = made->rows.count;
    return finish(made);
}

/* A split operand comes in the rows that are needed. Any other comes whole. */
static void take_operands(const rank_plan *plan, const region *wanted, copy *made)
{
    for (size_t which = 0; which < made->operand_count; which++) {
        const region *beneath = &plan->regions.items[wanted->operands[which]];
        const division *source = layout_division(beneath->array);
        made->operands[which] = beneath->local;
        if (made->rows.count == 0)
            continue;
        const need part = made->needs[which] = need_find(made->array, (int)which, made->rows);
        if (part.axis != NO_AXIS && !(source && source->axis == part.axis))
            made->operands[which] = local_slice(beneath->local, part.axis, part.rows);
    }
}

wf_array local_compute(const rank_plan *plan, const region *wanted, bool extreme)
{
    const node *array = wanted->array;
    const row_range rows = rank_plan_rows(plan, wanted);
    copy made = {.array = array,
                 .rows = rows,
                 .operation = (operation)array->operation,
                 .dtype = array->dtype,
                 .shape = local_shape(array, rows.count),
                 .operand_count = (size_t)wanted->operand_count};
    memcpy(made.attributes, node_attributes(array), array->attribute_count * sizeof(int64_t));
    if (extreme) {
        made.operation = array->operation == OP_ARGMIN ? OP_MINIMUM : OP_MAXIMUM;
        made.dtype = array->operands[0]->dtype;
        made.operand_count = 1;
    }
    take_operands(plan, wanted, &made);
    if (array->layout->combines)
        return finish_partial(&made, plan->ranks->link.rank);
    if (rows.count == 0)
        return filled(&made, (scalar){0});
    if (array->kind == NODE_VIEW && layout_division(array->operands[0]))
        return finish_view(&made);
    if (array->kind == NODE_RESHAPE && layout_division(array) && !array->layout->is_placed)
        return finish_reshape(&made);
    if (layout_scatters_locally(array))
        return finish_scatter(&made);
    return array->kind == NODE_UPDATE && layout_division(array) ? finish_update(&made)
                                                                : finish(&made);
}
