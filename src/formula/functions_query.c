/* Questions about an array's shape and type. The answers are weak scalars but not literals, so a
 * new size compiles nothing. */
#include "src/formula/invocation.h"

#include <weft/weft.h>

static wf_array checked_array(invocation *current)
{
    const wf_array x = argument_array(current, 0);
    invocation_check(current, wf_check(x));
    return x;
}

static value call_shape_of(invocation *current)
{
    const wf_shape shape = wf_shape_of(checked_array(current));
    value tuple = {.kind = FORMULA_NONE};
    for (int64_t axis = 0; axis < shape.rank; axis++)
        current->storage[axis] = value_of(wf_int(shape.extents[axis]));
    if (!current->failed)
        invocation_check(
            current, value_sequence(FORMULA_TUPLE, current->storage, (int32_t)shape.rank, &tuple));
    return tuple;
}

static value call_ndim(invocation *current)
{
    return value_of(wf_int(wf_rank(checked_array(current))));
}

static value call_size(invocation *current)
{
    return value_of(wf_int(wf_size(checked_array(current))));
}

static value call_dtype_of(invocation *current)
{
    return (value){.kind = FORMULA_DTYPE, .dtype = wf_dtype_of(checked_array(current))};
}

static value call_len(invocation *current)
{
    if (value_is_sequence(&current->arguments[0]))
        return value_of(wf_int(current->arguments[0].count));
    const wf_shape shape = wf_shape_of(checked_array(current));
    if (shape.rank == 0)
        invocation_fail(current, WF_ERROR_SHAPE, "an array of rank 0 has no length");
    return value_of(wf_int(shape.extents[0]));
}

#define ONE_ARRAY .parameters = {"x|a"}, 1, 1

const function functions_query[] = {
    {"shape", call_shape_of, ONE_ARRAY, .is_attribute = true, .storage = WF_MAX_RANK},
    {"ndim", call_ndim, ONE_ARRAY, .is_attribute = true},
    {"size", call_size, ONE_ARRAY, .is_attribute = true},
    {"dtype", call_dtype_of, ONE_ARRAY, .is_attribute = true},
    {"len", call_len, ONE_ARRAY},
    {.names = NULL},
};
