/* A function's arithmetic on its numbers. It is done by the same code that folds a plain formula's,
 * and so gives the same bits. */
#include "src/function/state.h"
#include "src/graph/array.h"
#include "src/ops/elementwise.h"
#include "src/ops/moving_slice.h"
#include "support/float_mode.h"

#include <inttypes.h>
#include <weft/weft.h>

static const routine_item *item_of(const wf_function *function, size_t number)
{
    return &function->body->items.items[function->numbers.items[number].item];
}

static wf_array captured_value(const node *number)
{
    const float_mode mode = float_mode_enter();
    const scalar value = scalar_decode(number->dtype, (uint64_t)node_attributes(number)[0]);
    float_mode_leave(mode);
    return number_make(number->dtype, 0, value);
}

/* `places` has, for each item, its place among the numbers plus one; or 0. */
static bool list_numbers(wf_function *function, int32_t *places)
{
    const routine *body = function->body;
    for (int32_t at = 0; (size_t)at < body->items.count; at++) {
        const routine_item *item = &body->items.items[at];
        const int64_t captured =
            at < body->input_count ? at - (int64_t)function->argument_count : -1;
        const node *known = captured >= 0 ? function->captured.items[captured] : NULL;
        bool is_number = known
                             ? node_is_scalar(known)
                             : (item->symbol & SYMBOL_ON_HOST) || item->node.kind == NODE_CONSTANT;
        function_number added = {.item = at,
                                 .dtype = item->node.dtype,
                                 .source = (int32_t)function->numbers.count,
                                 .is_weak = item->symbol & SYMBOL_WEAK};
        for (int which = 0; which < item->node.operand_count; which++)
            is_number &= (added.operands[which] = places[item->node.operands[which]] - 1) >= 0;
        for (int which = 0; !is_number && which < item->node.operand_count; which++)
            if (added.operands[which] >= 0)
                function->numbers.items[added.operands[which]].is_passed = true;
        if (known && is_number)
            added.value = captured_value(known);
        else if (item->node.kind == NODE_CONSTANT)
            added.value =
                number_make(item->node.dtype, 0,
                            scalar_decode(item->node.dtype,
                                          (uint64_t)routine_extents(body, at)[item->node.rank]));
        if (is_number && item->symbol == SYMBOL_ON_HOST)
            added.source = added.operands[0];
        function->number_arguments += is_number && (size_t)at < function->argument_count;
        if (is_number && !STACK_PUSH(function->numbers, added))
            return false;
        places[at] = is_number ? (int32_t)function->numbers.count : 0;
    }
    for (size_t at = 0; at < function->result_count; at++)
        if (places[body->outputs.items[at]])
            function->numbers.items[places[body->outputs.items[at]] - 1].is_passed = true;
    for (size_t at = 0; at < function->numbers.count; at++) {
        function_number *each = &function->numbers.items[at];
        const bool is_constant = item_of(function, at)->node.kind == NODE_CONSTANT;
        each->is_passed &= !is_constant;
        function->has_arithmetic |=
            !is_constant && (size_t)each->source >= function->number_arguments;
    }
    return true;
}

/* The latest argument that a number depends on. */
static int32_t find_argument(const wf_function *function, int32_t number)
{
    while (item_of(function, (size_t)number)->node.operand_count > 0) {
        const function_number *each = &function->numbers.items[number];
        int which = item_of(function, (size_t)number)->node.operand_count - 1;
        while (which > 0 && !wf_is_no_array(function->numbers.items[each->operands[which]].value))
            which--;
        number = each->operands[which];
    }
    return function->numbers.items[number].item;
}

wf_status numbers_find(wf_function *function, const symbol_guard_list *guards)
{
    int32_t *places = calloc(function->body->items.count, sizeof *places);
    bool is_found = places && list_numbers(function, places);
    for (size_t at = 0; is_found && at < guards->count; at++) {
        const symbol_guard *each = &guards->items[at];
        const int32_t number =
            places[function->body->outputs.items[function->result_count + at]] - 1;
        const int64_t bits = (int64_t)each->symbol->sample;
        is_found = STACK_PUSH(function->guards,
                              (function_guard){number, find_argument(function, number),
                                               each->is_fixed, each->is_fixed ? bits : each->low,
                                               each->is_fixed ? bits : each->high});
    }
    function->has_arithmetic |= guards->count > 0;
    free(places);
    return is_found ? WF_OK : error_out_of_memory();
}

static wf_array compute(const wf_function *function, size_t number, const wf_array *values)
{
    const routine_item *item = item_of(function, number);
    wf_array operands[NODE_MAX_OPERANDS] = {{0}};
    for (int which = 0; which < item->node.operand_count; which++) {
        operands[which] = values[function->numbers.items[number].operands[which]];
        if (tag_kind_of(operands[which]) == TAG_NUMBER && (item->symbol & SYMBOL_WEAK))
            operands[which].tag |= TAG_WEAK;
    }
    /* A conversion is made, and checked, as its result is passed. */
    if (!(item->symbol & SYMBOL_NUMBER))
        return operands[0];
    if (item->node.operation == OP_CAST ||
        (item->node.operation == OP_POSITIVE && !(item->symbol & SYMBOL_WEAK)))
        return wf_astype(operands[0], item->node.dtype);
    const lent_options outer = trace_lend_options(function->options);
    const wf_array result = elementwise_apply(item->node.operation, operands);
    trace_lend_options(outer);
    return result;
}

static wf_status check_guard(const wf_function *function, const char *caller,
                             const function_guard *guard, wf_array value)
{
    if (!guard->is_fixed && symbol_is(value) && moving_is_within(value, guard->low, guard->high))
        return WF_OK;
    value = symbol_read(value);
    TRY(wf_check(value));
    const int64_t bits = (int64_t)value.bits;
    const wf_dtype dtype = item_of(function, (size_t)guard->number)->node.dtype;
    if (tag_detail(value) == (uint32_t)dtype && bits >= guard->low && bits <= guard->high)
        return WF_OK;
    char given[SCALAR_TEXT_BYTES], expected[SCALAR_TEXT_BYTES];
    scalar_format((wf_dtype)tag_detail(value), (scalar){.integer = bits}, given);
    scalar_format(dtype, (scalar){.integer = guard->low}, expected);
    const char *name = function->arguments[guard->argument].name;
    if (guard->is_fixed)
        return error_set(WF_ERROR_ARGUMENT,
                         "%s: %s sets a shape, or a choice that was made when the function was "
                         "compiled: the value there was %s, and is now %s",
                         caller, name, expected, given);
    return error_set(guard->high == WF_MAX_TRIPS ? WF_ERROR_LIMIT : WF_ERROR_ARGUMENT,
                     "%s: %s gives an index or a number of trips of %s, which is outside the range "
                     "from %" PRId64 " to %" PRId64,
                     caller, name, given, guard->low, guard->high);
}

wf_status numbers_compute(const wf_function *function, const char *caller, wf_array *values)
{
    for (size_t at = 0; at < function->numbers.count; at++) {
        const function_number *each = &function->numbers.items[at];
        if (tag_kind_of(each->value) != TAG_NONE)
            values[at] = each->value;
        else if ((size_t)each->item >= function->argument_count)
            values[at] = compute(function, at, values);
        if (tag_kind_of(values[at]) == TAG_ERROR)
            return failure_report(values[at]);
    }
    for (size_t at = 0; at < function->guards.count; at++) {
        const function_guard *each = &function->guards.items[at];
        TRY(check_guard(function, caller, each, values[each->number]));
    }
    return WF_OK;
}
