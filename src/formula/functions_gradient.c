/* Variables and gradients. */
#include "src/formula/invocation.h"
#include "src/graph/symbol.h"

#include <weft/weft.h>

enum { MOST_VARIABLES = 32 };

/* A number has no identity to take a gradient against, so it first becomes an array. */
static value call_variable(invocation *current)
{
    wf_array x = argument_array(current, 0);
    if (symbol_is_number(x))
        x = wf_full(invocation_context(current), wf_is_weak(x) ? WF_NO_DTYPE : wf_dtype_of(x),
                    WF_SHAPE(), wf_is_weak(x) ? wf_mul(x, wf_real(1)) : x);
    return value_of(wf_variable(x));
}

/* A tuple or list of variables gives a tuple of gradients, from one pass. */
static value call_grad(invocation *current)
{
    const value *against = &current->arguments[1];
    const bool several = value_is_sequence(against);
    const int32_t count = several ? against->count : 1;
    value result = {.kind = FORMULA_NONE};
    if (count > MOST_VARIABLES) {
        invocation_fail(current, WF_ERROR_LIMIT,
                        "%d variables are past the limit of %d in one call", count, MOST_VARIABLES);
        return result;
    }
    const wf_array y = argument_array(current, 0);
    wf_array arrays[MOST_VARIABLES];
    for (int32_t at = 0; at < count; at++)
        arrays[at] = argument_item_array(current, 1, several ? &against->items[at] : against);
    const wf_status status =
        value_is_given(&current->arguments[2])
            ? wf_vjp(arrays, y, argument_array(current, 2), (size_t)count, arrays)
            : wf_grad(arrays, y, (size_t)count, arrays);
    if (!several || (status != WF_OK && count > 0))
        return value_of(arrays[0]);
    invocation_check(current, status);
    for (int32_t at = 0; at < count; at++)
        current->storage[at] = value_of(arrays[at]);
    invocation_check(current, value_sequence(FORMULA_TUPLE, current->storage, count, &result));
    return result;
}

const function functions_gradient[] = {
    {"variable", call_variable, .parameters = {"x"}, 1, 1},
    {"stop_gradient", .unary = wf_stop_gradient, .parameters = {"x"}, 1, 1},
    {"grad", call_grad, .parameters = {"y", "x", "cotangent"}, 2, 3, .storage = MOST_VARIABLES},
    {.names = NULL},
};
