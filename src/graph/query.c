/* Asking about arrays. */
#include "src/graph/operand.h"
#include "src/graph/shape.h"
#include "src/graph/symbol.h"
#include "src/graph/trace.h"

#include <weft/array.h>

typedef struct facts {
    wf_dtype dtype;
    wf_shape shape;
    int64_t size;
    wf_context *context;
} facts;

static facts facts_of(const char *caller, wf_array array)
{
    operand found;
    if (operand_acquire(caller, array, &found) != WF_OK)
        return (facts){.dtype = WF_NO_DTYPE, .shape = {.rank = -1}, .size = -1};
    if (!found.array)
        return (facts){.dtype = found.dtype, .size = 1};
    const facts known = {found.dtype, node_shape(found.array), found.array->size,
                         found.array->context};
    node_release(found.array);
    return known;
}

wf_dtype wf_dtype_of(wf_array array)
{
    return facts_of("wf_dtype_of", array).dtype;
}

wf_shape wf_shape_of(wf_array array)
{
    return facts_of("wf_shape_of", array).shape;
}

int wf_rank(wf_array array)
{
    return (int)facts_of("wf_rank", array).shape.rank;
}

int64_t wf_extent(wf_array array, int axis)
{
    const wf_shape shape = facts_of("wf_extent", array).shape;
    if (shape.rank < 0 || axis_resolve("wf_extent", axis, shape.rank, &axis) != WF_OK)
        return -1;
    return shape.extents[axis];
}

int64_t wf_size(wf_array array)
{
    return facts_of("wf_size", array).size;
}

int64_t wf_bytes(wf_array array)
{
    const facts known = facts_of("wf_bytes", array);
    return known.size < 0 ? -1 : known.size * dtype_bytes(known.dtype);
}

wf_context *wf_context_of(wf_array array)
{
    return facts_of("wf_context_of", array).context;
}

wf_array wf_no_array(void)
{
    return (wf_array){0, 0};
}

bool wf_is_no_array(wf_array array)
{
    return tag_kind_of(array) == TAG_NONE;
}

bool wf_is_weak(wf_array array)
{
    return tag_kind_of(array) == TAG_NUMBER ? tag_flags(array) & TAG_WEAK
                                            : symbol_flags(array) & SYMBOL_WEAK;
}

wf_status wf_check(wf_array array)
{
    operand found;
    TRY(operand_acquire("wf_check", array, &found));
    wf_status status = WF_OK;
    /* Only a walk can tell whether it depends on wrapped memory that has been overwritten. */
    if (found.array && atomic_load(&found.array->context->lost_nodes) > 0) {
        trace walked;
        status = trace_capture(&walked, TRACE_TO_LOOK, 1, &(trace_root){.array = found.array});
        trace_release(&walked);
    }
    node_release(found.array);
    return status;
}
