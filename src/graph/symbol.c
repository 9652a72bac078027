#include "src/graph/symbol.h"

#include "src/graph/array.h"
#include "src/graph/scope.h"

#include <weft/evaluate.h>

_Thread_local symbol_guard_list *symbol_guards;

unsigned symbol_flags(wf_array array)
{
    node *found = tag_kind_of(array) == TAG_HANDLE ? handle_node(array) : NULL;
    const unsigned flags = found ? found->symbol : 0;
    node_release(found);
    return flags;
}

wf_array symbol_create(wf_context *context, wf_array model, bool is_on_host)
{
    operand like;
    node *made = NULL;
    wf_status status = operand_acquire("a number", model, &like);
    if (status == WF_OK)
        status = node_create_placeholder(context, like.dtype, 0, NULL, &made);
    if (status == WF_OK) {
        made->symbol = SYMBOL_NUMBER | (operand_is_weak(&like) ? SYMBOL_WEAK : 0) |
                       (is_on_host ? SYMBOL_ON_HOST : 0);
        made->sample = symbol_sample(&like).value.natural;
    }
    operands_release(1, &like);
    return scope_adopt_node(status, made);
}

operand symbol_sample(const operand *of)
{
    operand sample = {.dtype = of->dtype, .flags = of->flags, .value = of->value};
    if (of->array && (of->array->symbol & SYMBOL_ON_HOST))
        sample.value.natural = of->array->sample;
    else if (of->array)
        sample.value = dtype_is_float(of->dtype) ? (scalar){.real = 1} : (scalar){.natural = 1};
    return sample;
}

/* Takes the guard's reference. */
static wf_status add_guard(symbol_guard added)
{
    if (symbol_guards && STACK_PUSH(*symbol_guards, added))
        return WF_OK;
    node_release(added.symbol);
    return error_out_of_memory();
}

wf_array symbol_fix(wf_array array)
{
    const unsigned needed = SYMBOL_NUMBER | SYMBOL_ON_HOST;
    operand found;
    if (!symbol_guards || (symbol_flags(array) & needed) != needed ||
        operand_acquire("", array, &found) != WF_OK)
        return array;
    const operand sample = symbol_sample(&found);
    const wf_status status = add_guard((symbol_guard){.symbol = found.array, .is_fixed = true});
    return status == WF_OK ? number_make(sample.dtype, sample.flags, sample.value)
                           : array_error(status);
}

wf_status symbol_confine(wf_array symbol, int64_t low, int64_t high)
{
    symbol_guard added = {.low = low, .high = high};
    TRY(operand_node("an index", symbol, &added.symbol));
    return add_guard(added);
}

wf_array symbol_read(wf_array array)
{
    array = symbol_fix(array);
    const unsigned flags = symbol_flags(array);
    if (!(flags & SYMBOL_NUMBER))
        return array;
    operand found;
    scalar value;
    wf_status status = operand_acquire("", array, &found);
    if (status == WF_OK)
        status = dtype_is_float(found.dtype) ? wf_read_real(array, &value.real)
                                             : wf_read_int(array, &value.integer);
    operands_release(1, &found);
    return status == WF_OK ? number_make(found.dtype, found.flags, value) : array_error(status);
}
