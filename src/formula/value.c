#include "src/formula/value.h"

#include "codegen/dtype.h"
#include "src/graph/array.h"
#include "src/graph/shape.h"
#include "src/graph/symbol.h"

#include <stdlib.h>
#include <weft/weft.h>

enum { MOST_WEIGHT = WF_MAX_FORMULA_BYTES, MOST_DEPTH = WF_MAX_RANK + 1 };

static bool has_handles(const value *item)
{
    return item->kind == FORMULA_ARRAY ? tag_kind_of(item->array) == TAG_HANDLE
                                       : value_is_sequence(item) && item->has_handles;
}

wf_status value_sequence(formula_kind kind, const value *items, int32_t count, value *sequence)
{
    int64_t weight = count;
    int32_t depth = 0;
    bool any_handle = false;
    for (int32_t at = 0; at < count; at++) {
        any_handle |= has_handles(&items[at]);
        if (value_is_sequence(&items[at]) || items[at].kind >= FORMULA_RANGE) {
            weight += items[at].weight;
            depth = items[at].depth > depth ? items[at].depth : depth;
        }
    }
    if (depth >= MOST_DEPTH || weight > MOST_WEIGHT)
        return error_set(WF_ERROR_LIMIT, "lists may nest %d deep and hold %d items in all",
                         MOST_DEPTH, MOST_WEIGHT);
    *sequence = (value){.kind = kind,
                        .count = count,
                        .items = items,
                        .depth = (int16_t)(depth + 1),
                        .has_handles = any_handle,
                        .weight = (int32_t)weight};
    return WF_OK;
}

wf_status value_hold(const value *item, value *held)
{
    *held = *item;
    return has_handles(item) ? value_copy(item, NULL, held) : WF_OK;
}

wf_status value_copy(const value *item, const wf_array **arrays, value *held)
{
    *held = *item;
    if (item->kind == FORMULA_ARRAY)
        return value_check_fresh(held->array = wf_hold(arrays ? *(*arrays)++ : item->array));
    if (!value_is_sequence(item))
        return WF_OK;
    value *items = calloc((size_t)item->count + 1, sizeof *items);
    held->items = items;
    held->has_handles = items != NULL;
    for (int32_t at = 0; items && at < item->count; at++)
        TRY(value_copy(&item->items[at], arrays, &items[at]));
    return items ? WF_OK : error_out_of_memory();
}

void value_release(value *held)
{
    if (held->kind == FORMULA_ARRAY) {
        wf_release(held->array);
    } else if (has_handles(held)) {
        for (int32_t at = 0; at < held->count; at++)
            value_release((value *)&held->items[at]);
        free((void *)held->items);
    }
    held->kind = FORMULA_ABSENT;
}

static const char *describe_array(wf_array array)
{
    if (!wf_is_weak(array))
        return "an array";
    if (tag_flags(array) & TAG_OVERSIZED)
        return "a number beyond 64 bits";
    const wf_dtype dtype = wf_dtype_of(array);
    return dtype == WF_BOOL   ? "a bool"
           : dtype == WF_F64  ? "a float"
           : dtype == WF_C128 ? "a complex number"
                              : "an integer";
}

wf_array value_settle_symbol(wf_array array)
{
    return symbol_is(array) ? wf_astype(array, wf_dtype_of(array)) : array;
}

const char *value_describe(const value *item)
{
    static const char *const descriptions[] = {
        [FORMULA_ABSENT] = "nothing", [FORMULA_NONE] = "None",       [FORMULA_ELLIPSIS] = "'...'",
        [FORMULA_DTYPE] = "a type",   [FORMULA_STRING] = "a string", [FORMULA_TUPLE] = "a tuple",
        [FORMULA_LIST] = "a list",    [FORMULA_SLICE] = "a slice",
    };
    return item->kind == FORMULA_ARRAY ? describe_array(item->array) : descriptions[item->kind];
}

bool value_is_integer(const value *item)
{
    if (item->kind != FORMULA_ARRAY || !wf_is_weak(item->array))
        return false;
    const wf_dtype dtype = wf_dtype_of(item->array);
    return dtype == WF_I64 || dtype == WF_U64;
}

wf_status value_to_integer(const value *item, span role, int64_t *integer)
{
    if (!value_is_integer(item))
        return error_set(WF_ERROR_TYPE, "%.*s must be an integer, not %s", SPAN_PRINTED(role),
                         value_describe(item));
    return wf_read_int(item->array, integer);
}

/* What the leaves of a nest of sequences hold. */
typedef struct census {
    bool other, symbol, real, integer, negative, huge;
} census;

static void count_leaves(const value *item, census *found)
{
    if (value_is_sequence(item)) {
        for (int32_t at = 0; at < item->count; at++)
            count_leaves(&item->items[at], found);
    } else if (item->kind != FORMULA_ARRAY || !wf_is_weak(item->array) ||
               tag_is_complex(item->array)) {
        found->other = true;
    } else {
        const wf_dtype dtype = wf_dtype_of(item->array);
        int64_t integer = 0;
        found->real |= dtype == WF_F64;
        found->huge |= dtype == WF_U64;
        found->integer |= dtype == WF_I64;
        found->symbol |= symbol_is(item->array);
        found->negative |= dtype == WF_I64 && !symbol_is(item->array) &&
                           wf_read_int(item->array, &integer) == WF_OK && integer < 0;
    }
}

static wf_dtype widest_dtype(census found)
{
    if (found.real || (found.huge && found.negative))
        return WF_F64;
    if (found.huge)
        return WF_U64;
    return found.integer ? WF_I64 : WF_BOOL;
}

static wf_status outline(const value *item, wf_shape *shape)
{
    for (*shape = (wf_shape){0}; value_is_sequence(item); item = item->items) {
        TRY(rank_check(shape->rank + 1));
        shape->extents[shape->rank++] = item->count;
        if (item->count == 0)
            break;
    }
    return WF_OK;
}

static bool has_shape(const value *item, const wf_shape *shape, int axis)
{
    if (axis == shape->rank || !value_is_sequence(item))
        return axis == shape->rank && !value_is_sequence(item);
    bool regular = item->count == shape->extents[axis];
    for (int32_t at = 0; regular && at < item->count; at++)
        regular = has_shape(&item->items[at], shape, axis + 1);
    return regular;
}

typedef struct filling {
    const value *sequence;
    wf_dtype dtype, wanted;
    char *next;
} filling;

static bool integer_fits(wf_dtype dtype, int64_t integer)
{
    return !dtype_is_integer(dtype) || (integer < 0 ? integer >= dtype_lowest(dtype)
                                                    : (uint64_t)integer <= dtype_highest(dtype));
}

static wf_status write_number(wf_array number, const filling *state)
{
    if (state->dtype == WF_F64)
        return wf_read_real(number, (void *)state->next);
    if (wf_dtype_of(number) == state->dtype && state->dtype != WF_I64)
        return wf_read(number, state->next, wf_dtype_size(state->dtype));
    int64_t *integer = (void *)state->next;
    TRY(wf_read_int(number, integer));
    if (!integer_fits(state->wanted, *integer))
        return error_set(WF_ERROR_ARGUMENT, "%lld does not fit in %s", (long long)*integer,
                         wf_dtype_name(state->wanted));
    return WF_OK;
}

static wf_status write_leaves(const value *item, filling *state)
{
    if (!value_is_sequence(item)) {
        TRY(write_number(item->array, state));
        state->next += wf_dtype_size(state->dtype);
        return WF_OK;
    }
    for (int32_t at = 0; at < item->count; at++)
        TRY(write_leaves(&item->items[at], state));
    return WF_OK;
}

static wf_status fill_numbers(void *destination, size_t bytes, void *user)
{
    filling *state = user;
    state->next = destination;
    return bytes == 0 ? WF_OK : write_leaves(state->sequence, state);
}

static wf_array stack_rows(wf_context *context, const value *sequence, wf_dtype dtype);

static wf_array array_of_numbers(wf_context *context, const value *sequence, census found,
                                 wf_dtype wanted)
{
    wf_shape shape;
    const wf_status status = outline(sequence, &shape);
    if (status != WF_OK)
        return array_error(status);
    if (!has_shape(sequence, &shape, 0))
        return array_error(error_set(WF_ERROR_SHAPE, "the rows of this list differ in length"));
    found.real |= shape.extents[shape.rank - 1] == 0;
    filling state = {.sequence = sequence, .dtype = widest_dtype(found), .wanted = wanted};
    const wf_array array =
        found.symbol ? stack_rows(context, sequence, state.dtype)
                     : array_from_filler(context, state.dtype, shape, fill_numbers, &state);
    if (wanted == WF_NO_DTYPE && state.dtype == WF_F64 && wf_check(array) == WF_OK)
        wanted = (wf_dtype)wf_get(context, WF_OPT_DEFAULT_FLOAT);
    return wanted == WF_NO_DTYPE ? array : wf_astype(array, wanted);
}

/* `dtype` is WF_NO_DTYPE, unless the nest holds only numbers. */
static wf_array row_of(wf_context *context, const value *item, wf_dtype dtype)
{
    if (value_is_sequence(item) && dtype != WF_NO_DTYPE)
        return stack_rows(context, item, dtype);
    if (value_is_sequence(item))
        return value_sequence_to_array(context, item, WF_NO_DTYPE);
    if (item->kind == FORMULA_ARRAY && wf_is_weak(item->array))
        return wf_full(context, dtype, WF_SHAPE(), item->array);
    if (item->kind == FORMULA_ARRAY)
        return item->array;
    return array_error(error_set(WF_ERROR_TYPE, "an array cannot hold %s", value_describe(item)));
}

static wf_array stack_rows(wf_context *context, const value *sequence, wf_dtype dtype)
{
    wf_array *rows = malloc((size_t)sequence->count * sizeof *rows);
    if (!rows)
        return array_error(error_out_of_memory());
    for (int32_t at = 0; at < sequence->count; at++)
        rows[at] = row_of(context, &sequence->items[at], dtype);
    const size_t count = (size_t)sequence->count;
    const wf_array stacked = array_rename_failure("", wf_stack(0, count, rows), count, rows);
    free(rows);
    return stacked;
}

wf_array value_sequence_to_array(wf_context *context, const value *sequence, wf_dtype dtype)
{
    census found = {0};
    count_leaves(sequence, &found);
    if (!found.other)
        return array_of_numbers(context, sequence, found, dtype);
    const wf_array stacked = stack_rows(context, sequence, WF_NO_DTYPE);
    return dtype == WF_NO_DTYPE ? stacked : wf_astype(stacked, dtype);
}
