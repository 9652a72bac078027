#include "src/graph/roots.h"

#include "src/graph/growth.h"

#include <weft/evaluate.h>

wf_status roots_acquire(const char *caller, size_t count, const wf_array *arrays, root_list *roots)
{
    roots->context = NULL;
    STACK_INIT(roots->operands);
    STACK_INIT(roots->arrays);
    if (count > 0 && !arrays)
        return error_set(WF_ERROR_ARGUMENT, "%s: the list of arrays is NULL", caller);
    if (count > INT32_MAX || !STACK_RESERVE(roots->operands, count) ||
        !STACK_RESERVE(roots->arrays, count))
        return error_out_of_memory();
    TRY(operands_acquire(caller, count, arrays, roots->operands.items, &roots->context));
    roots->operands.count = count;
    for (size_t at = 0; at < count; at++)
        if (roots->operands.items[at].array)
            roots->arrays.items[roots->arrays.count++] =
                (trace_root){.array = roots->operands.items[at].array};
    return WF_OK;
}

void roots_release(root_list *roots)
{
    operands_release(roots->operands.count, roots->operands.items);
    STACK_FREE(roots->operands);
    STACK_FREE(roots->arrays);
}

wf_status wf_eval(size_t count, const wf_array *arrays)
{
    root_list roots;
    wf_status status = roots_acquire("wf_eval", count, arrays, &roots);
    if (status == WF_OK && roots.context)
        status = growth_evaluate(roots.arrays.count, roots.arrays.items);
    roots_release(&roots);
    return status;
}
