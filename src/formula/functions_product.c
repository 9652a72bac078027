/* Products of matrices and vectors. */
#include "src/formula/invocation.h"
#include "src/graph/array.h"
#include "src/graph/shape.h"
#include "support/error.h"

#include <weft/weft.h>

static value call_vecdot(invocation *current)
{
    const wf_array x = argument_array(current, 0), y = argument_array(current, 1);
    return value_of(wf_vecdot(x, y, argument_axis(current, 2, -1)));
}

static value call_outer(invocation *current)
{
    const wf_array x = argument_subject(current);
    return value_of(wf_outer(x, argument_as_array(current, argument_array(current, 1))));
}

/* Unlike matmul, it pairs every row of `x` with every matrix of `y`. */
static wf_array dot(wf_array x, wf_array y)
{
    if (wf_rank(x) <= 0 || wf_rank(y) <= 0)
        return wf_mul(x, y);
    if (wf_rank(x) == 1 || wf_rank(y) <= 2)
        return wf_matmul(x, y);
    if (wf_extent(x, -1) != wf_extent(y, -2)) {
        const wf_shape first = wf_shape_of(x), second = wf_shape_of(y);
        return array_error(error_set(WF_ERROR_SHAPE,
                                     "shapes %s and %s do not fit: the first's rows and the "
                                     "second's columns differ in length",
                                     SHAPE_TEXT(first.rank, first.extents),
                                     SHAPE_TEXT(second.rank, second.extents)));
    }
    for (int added = 1; added < wf_rank(y); added++)
        x = wf_expand_dims(x, WF_AXES(-2));
    return wf_squeeze(wf_matmul(x, y), WF_AXES(-2));
}

const function functions_product[] = {
    {"matmul", .binary = wf_matmul, .parameters = {"x1", "x2"}, 2, 2},
    {"dot", .binary = dot, .parameters = {"a", "b"}, 2, 2},
    {"outer", call_outer, .parameters = {"x1|a", "x2|b"}, 2, 2},
    {"vecdot", call_vecdot, .parameters = {"x1", "x2", "axis"}, 2, 2},
    {.names = NULL},
};
