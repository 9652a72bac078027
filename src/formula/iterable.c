#include "src/formula/iterable.h"

#include "src/graph/array.h"
#include "src/ops/loop.h"

#include <weft/weft.h>

bool iterable_is_range(const value *items)
{
    while (items->kind == FORMULA_REVERSED)
        items = items->items;
    return items->kind == FORMULA_RANGE;
}

static wf_status check_integer(const char *caller, const value *item)
{
    return value_is_integer(item) ? WF_OK
                                  : error_set(WF_ERROR_TYPE, "%s takes integers, not %s", caller,
                                              value_describe(item));
}

static wf_array range_item(const range *bounds, wf_array position)
{
    return wf_add(bounds->start, wf_mul(position, bounds->step));
}

wf_status iterable_to_range(const value *items, range *bounds)
{
    const wf_array one = array_literal(wf_int(1));
    if (items->kind == FORMULA_REVERSED) {
        range forward;
        TRY(iterable_to_range(items->items, &forward));
        const wf_array trips = loop_count_trips(forward.start, forward.stop, forward.step);
        *bounds = (range){range_item(&forward, wf_sub(trips, one)),
                          wf_sub(forward.start, forward.step), wf_negative(forward.step)};
        TRY(value_check_fresh(bounds->start));
        TRY(value_check_fresh(bounds->stop));
        return value_check_fresh(bounds->step);
    }
    for (int32_t at = 0; at < items->count; at++)
        TRY(check_integer("range", &items->items[at]));
    *bounds = (range){items->count > 1 ? items->items[0].array : array_literal(wf_int(0)),
                      items->items[items->count > 1].array,
                      items->count > 2 ? items->items[2].array : one};
    return WF_OK;
}

/* These two recurse no deeper than sequences nest. */
wf_status iterable_length(const value *items, int64_t *length)
{
    if (items->kind == FORMULA_RANGE) {
        range bounds;
        TRY(iterable_to_range(items, &bounds));
        return wf_read_int(loop_count_trips(bounds.start, bounds.stop, bounds.step), length);
    }
    if (items->kind == FORMULA_ENUMERATE)
        TRY(check_integer("enumerate", &items->items[1]));
    if (items->kind == FORMULA_ENUMERATE || items->kind == FORMULA_REVERSED)
        return iterable_length(items->items, length);
    if (items->kind == FORMULA_ZIP) {
        *length = INT64_MAX;
        for (int32_t at = 0; at < items->count; at++) {
            int64_t each;
            TRY(iterable_length(&items->items[at], &each));
            *length = each < *length ? each : *length;
        }
        return WF_OK;
    }
    const bool has_rows = items->kind == FORMULA_ARRAY && wf_rank(items->array) > 0;
    if (!has_rows && !value_is_sequence(items))
        return error_set(WF_ERROR_TYPE,
                         "for needs range(...), a tuple, a list or an array with rows, not %s",
                         value_describe(items));
    *length = has_rows ? wf_extent(items->array, 0) : items->count;
    return WF_OK;
}

static wf_status give_array(wf_array array, value *item)
{
    *item = value_of(array);
    return value_check_fresh(array);
}

wf_status iterable_item(const value *items, int64_t position, value **storage, value *item)
{
    if (value_is_sequence(items)) {
        *item = items->items[position];
        return WF_OK;
    }
    if (items->kind == FORMULA_ARRAY)
        return give_array(WF_SLICE(items->array, WF_AT(position)), item);
    if (items->kind == FORMULA_RANGE) {
        range bounds;
        TRY(iterable_to_range(items, &bounds));
        return give_array(range_item(&bounds, wf_int(position)), item);
    }
    if (items->kind == FORMULA_REVERSED) {
        int64_t length;
        TRY(iterable_length(items, &length));
        return iterable_item(items->items, length - 1 - position, storage, item);
    }
    value *parts = *storage;
    *storage += items->count;
    if (items->kind == FORMULA_ENUMERATE) {
        TRY(give_array(wf_add(items->items[1].array, wf_int(position)), &parts[0]));
        TRY(iterable_item(&items->items[0], position, storage, &parts[1]));
    }
    for (int32_t at = 0; items->kind == FORMULA_ZIP && at < items->count; at++)
        TRY(iterable_item(&items->items[at], position, storage, &parts[at]));
    return value_sequence(FORMULA_TUPLE, parts, items->count, item);
}
