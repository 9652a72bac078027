/* A slice that moves is a gather, or a scatter, along each axis where it does. */
#include "src/ops/moving_slice.h"

#include "src/graph/array.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/graph/symbol.h"
#include "src/ops/create.h"
#include "src/ops/loop.h"
#include "src/ops/view.h"

#include <weft/weft.h>

enum { MOST_TERMS = 4, MOST_STEPS = 64, MOST_ITEMS = 2 * WF_MAX_RANK + 1 };

/* A sum of symbols, each times a factor. */
typedef struct line {
    int64_t constant;
    int count, steps;
    struct term {
        node *symbol;
        int64_t factor;
    } terms[MOST_TERMS];
} line;

static bool is_known(const node *number)
{
    return number->kind == NODE_SCALAR || number->kind == NODE_CONSTANT;
}

static bool is_modest(int64_t value)
{
    return value >= -(INT64_C(1) << 31) && value <= INT64_C(1) << 31;
}

static bool add_term(line *sum, node *symbol, int64_t factor)
{
    int at = 0;
    while (at < sum->count && sum->terms[at].symbol != symbol)
        at++;
    if (at == MOST_TERMS)
        return false;
    sum->count += at == sum->count;
    sum->terms[at] = (struct term){symbol, sum->terms[at].factor + factor};
    return is_modest(sum->terms[at].factor);
}

/* A symbol belongs to the thread that traces, so its operands can be read with no lock. */
static bool add_to_line(line *sum, node *number, int64_t factor)
{
    if (++sum->steps > MOST_STEPS || !is_modest(factor) || number->dtype != WF_I64)
        return false;
    if (is_known(number))
        return is_modest(node_attributes(number)[0]) &&
               is_modest(sum->constant += factor * node_attributes(number)[0]);
    node *const *operands = number->operands;
    const operation which = number->kind == NODE_MAP && operands[0] ? number->operation : OP_CAST;
    if (which == OP_ADD || which == OP_SUBTRACT)
        return add_to_line(sum, operands[0], factor) &&
               add_to_line(sum, operands[1], which == OP_ADD ? factor : -factor);
    if (which == OP_NEGATIVE || which == OP_POSITIVE)
        return add_to_line(sum, operands[0], which == OP_POSITIVE ? factor : -factor);
    for (int side = 0; side < 2 && which == OP_MULTIPLY; side++)
        if (is_known(operands[side]) && is_modest(node_attributes(operands[side])[0]))
            return add_to_line(sum, operands[1 - side],
                               factor * node_attributes(operands[side])[0]);
    return add_term(sum, number, factor);
}

static bool add_array(line *sum, wf_array number, int64_t factor)
{
    int64_t value;
    if (!symbol_is(number))
        return wf_read_int(number, &value) == WF_OK && is_modest(value) &&
               is_modest(sum->constant += factor * value);
    node *symbol = handle_node(number);
    const bool added = add_to_line(sum, symbol, factor);
    node_release(symbol);
    return added;
}

static wf_array handle_to(node *symbol)
{
    return scope_adopt_node(WF_OK, node_retain(symbol));
}

/* A position that moves, and the least and the most that it can be. */
typedef struct position {
    wf_array value;
    int64_t low, high;
} position;

/* The value is built again with literal factors, which is how the planner knows a recurrence. */
static bool find_position(wf_array number, position *found)
{
    line sum = {0};
    if (!add_array(&sum, number, 1))
        return false;
    *found = (position){{0}, 0, 0};
    for (const struct term *each = sum.terms; each < sum.terms + sum.count; each++) {
        const node *symbol = each->symbol;
        int64_t count = 0;
        if (symbol->symbol & SYMBOL_ON_HOST) {
            if (!add_array(&sum, symbol_fix(handle_to(each->symbol)), each->factor))
                return false;
            continue;
        }
        if (symbol->kind == NODE_MAP && symbol->operation == OP_REMAINDER && symbol->operands[1] &&
            is_known(symbol->operands[1]))
            count = node_attributes(symbol->operands[1])[0];
        else if (!loop_find_trips(symbol, &count))
            return false;
        if (count <= 0 || !is_modest(count) || !is_modest(each->factor * (count - 1)))
            return false;
        *(each->factor < 0 ? &found->low : &found->high) += each->factor * (count - 1);
        wf_array part = handle_to(each->symbol);
        if (each->factor != 1)
            part = wf_mul(part, array_literal(wf_int(each->factor)));
        found->value = wf_is_no_array(found->value) ? part : wf_add(found->value, part);
    }
    found->low += sum.constant;
    found->high += sum.constant;
    const wf_array constant = array_literal(wf_int(sum.constant));
    found->value = wf_is_no_array(found->value) ? constant : wf_add(found->value, constant);
    return true;
}

static wf_array wrap(wf_array index, int64_t extent)
{
    return wf_where(wf_less(index, wf_int(0)), wf_add(index, wf_int(extent)), index);
}

/* A function checks the range of an index at each call. */
static bool is_confined(wf_array index, int64_t low, int64_t high)
{
    return (symbol_flags(index) & SYMBOL_ON_HOST) && symbol_confine(index, low, high) == WF_OK;
}

bool moving_is_within(wf_array symbol, int64_t low, int64_t high)
{
    position found;
    return is_confined(symbol, low, high) ||
           (find_position(symbol, &found) && found.low >= low && found.high <= high);
}

/* Each gives "no array" if it cannot show that the positions are in range. */

static wf_array locate_element(wf_array index, int64_t extent)
{
    position found;
    if (extent > 0 && is_confined(index, -extent, extent - 1))
        return wrap(index, extent);
    if (!find_position(index, &found) || found.low < -extent || found.high >= extent)
        return wf_no_array();
    return found.low >= 0   ? found.value
           : found.high < 0 ? wf_add(found.value, array_literal(wf_int(extent)))
                            : wrap(found.value, extent);
}

static wf_array locate_range(wf_context *context, moving_bounds ends, int64_t step, int64_t extent)
{
    line span = {0};
    position first = {.value = ends.start};
    bool is_steady = step > 0 && is_modest(step) && symbol_is(ends.start) && symbol_is(ends.stop) &&
                     add_array(&span, ends.stop, 1) && add_array(&span, ends.start, -1) &&
                     span.constant > 0 && span.constant <= extent;
    for (int at = 0; at < span.count; at++)
        is_steady &= span.terms[at].factor == 0;
    if (!is_steady || !(is_confined(ends.start, 0, extent - span.constant) ||
                        (find_position(ends.start, &first) && first.low >= 0 &&
                         first.high + span.constant <= extent)))
        return wf_no_array();
    const wf_array places = create_positions(context, WF_SHAPE((span.constant + step - 1) / step));
    return wf_add(wf_mul(wf_astype(places, WF_I64), array_literal(wf_int(step))), first.value);
}

/* The moving axes are taken first, and keep their places. `rest` then does all else. */
typedef struct moving_slice {
    wf_index rest[MOST_ITEMS];
    wf_array indices[WF_MAX_RANK]; /* for each axis: of the array's rank; or "no array" */
    int rank;
} moving_slice;

static wf_status read_bound(wf_array bound, int64_t *value)
{
    return wf_is_no_array(bound) ? WF_OK : wf_read_int(bound, value);
}

static wf_status plan_slice(wf_array array, size_t count, const wf_index *items,
                            const moving_bounds *bounds, moving_slice *made)
{
    TRY(wf_check(array));
    if (count > MOST_ITEMS)
        return error_set(WF_ERROR_LIMIT, "these indices are more than any array can take");
    const wf_shape shape = wf_shape_of(array);
    *made = (moving_slice){.rank = (int)shape.rank};
    int64_t unnamed = shape.rank, axis = 0;
    for (size_t at = 0; at < count; at++)
        unnamed -= items[at].kind == WF_INDEX_RANGE || items[at].kind == WF_INDEX_AT;
    for (size_t at = 0; at < count; at++) {
        wf_index *item = &made->rest[at];
        *item = items[at];
        axis += item->kind == WF_INDEX_ELLIPSIS ? unnamed : 0;
        if (item->kind != WF_INDEX_RANGE && item->kind != WF_INDEX_AT)
            continue;
        wf_array found = {0};
        if (unnamed >= 0 && axis < shape.rank && symbol_is(bounds[at].start))
            found = item->kind == WF_INDEX_AT
                        ? locate_element(bounds[at].start, shape.extents[axis])
                        : locate_range(wf_context_of(array), bounds[at],
                                       item->step == WF_NONE ? 1 : item->step, shape.extents[axis]);
        if (wf_is_no_array(found)) {
            TRY(read_bound(bounds[at].start, &item->start));
            TRY(read_bound(bounds[at].stop, &item->stop));
        } else {
            wf_shape along = shape;
            for (int each = 0; each < shape.rank; each++)
                along.extents[each] = each == axis ? wf_size(found) : 1;
            found = wf_full(wf_context_of(array), WF_I64, wf_shape_of(found), found);
            TRY(wf_check(made->indices[axis] = wf_reshape(found, along)));
            *item = item->kind == WF_INDEX_AT ? WF_AT(0) : WF_WHOLE;
        }
        axis++;
    }
    return WF_OK;
}

/* A gather, or with `values` a scatter, of indices that are distinct and in range. */
static wf_array index_axis(wf_array array, wf_array indices, int axis, const wf_array *values)
{
    const wf_array arrays[] = {array, values ? *values : indices, indices};
    const size_t count = values ? 3 : 2;
    operand operands[3];
    wf_context *context;
    const wf_status status = operands_acquire_to_build("slice", count, arrays, operands, &context);
    if (status != WF_OK)
        return array_error(status);
    wf_shape shape = node_shape(operands[0].array);
    if (!values)
        shape.extents[axis] = wf_size(indices);
    const int64_t attributes[] = {axis, [SCATTER_IS_DISTINCT] = true};
    node_fields fields = {.kind = values ? NODE_SCATTER : NODE_GATHER,
                          .operation = values ? OP_REPLACE : 0,
                          .dtype = operands[0].dtype,
                          .rank = (int)shape.rank,
                          .extents = shape.extents,
                          .attribute_count = (int)count - 1,
                          .attributes = attributes};
    for (size_t at = 0; at < count; at++)
        fields.operands[at] = operands[at].array;
    const wf_array result = scope_create_node(context, &fields);
    operands_release(count, operands);
    return result;
}

/* If all that was gathered is replaced, nothing need be gathered. */
static wf_array set_rest(const moving_slice *plan, size_t count, wf_array array, wf_array value)
{
    const wf_array part = wf_slice(array, count, plan->rest);
    bool is_whole = wf_size(part) == wf_size(array);
    for (size_t at = 0; at < count; at++)
        is_whole &= plan->rest[at].step >= 0 || plan->rest[at].step == WF_NONE;
    return is_whole ? wf_reshape(wf_set_slice(part, value, 0, NULL), wf_shape_of(array))
                    : wf_set_slice(array, value, count, plan->rest);
}

static wf_array slice_from(const moving_slice *plan, size_t count, int axis, wf_array array,
                           const wf_array *value)
{
    if (axis == plan->rank)
        return value ? set_rest(plan, count, array, *value) : wf_slice(array, count, plan->rest);
    const wf_array indices = plan->indices[axis];
    if (wf_is_no_array(indices))
        return slice_from(plan, count, axis + 1, array, value);
    const wf_array part =
        slice_from(plan, count, axis + 1, index_axis(array, indices, axis, NULL), value);
    return value ? index_axis(array, indices, axis, &part) : part;
}

static wf_array slice(wf_array array, const wf_array *value, size_t count, const wf_index *items,
                      const moving_bounds *bounds)
{
    const wf_scope scope = wf_scope_begin();
    moving_slice plan;
    const wf_status status = plan_slice(array, count, items, bounds, &plan);
    return wf_scope_return(scope, status == WF_OK ? slice_from(&plan, count, 0, array, value)
                                                  : array_error(status));
}

wf_array moving_slice_get(wf_array array, size_t count, const wf_index *items,
                          const moving_bounds *bounds)
{
    return slice(array, NULL, count, items, bounds);
}

wf_array moving_slice_set(wf_array array, wf_array value, size_t count, const wf_index *items,
                          const moving_bounds *bounds)
{
    return slice(array, &value, count, items, bounds);
}
