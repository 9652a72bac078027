#include "codegen/operation.h"

#include <math.h>

#define EXPANDED FORM_EXPANDED, NULL, NULL, NULL, NULL
#define SELECTION FORM_SELECTION, NULL, NULL, NULL, NULL
#define INFIX(c, on_floats, on_signed, on_unsigned) FORM_INFIX, c, on_floats, on_signed, on_unsigned
#define PREFIX(c, on_floats) FORM_PREFIX, c, on_floats, NULL, NULL
#define INTRINSIC(name) FORM_INTRINSIC, name, name, NULL, NULL
#define LIBRARY(name) FORM_LIBRARY, name, name, NULL, NULL

const operation_row operation_table[OP_COUNT] = {
#define OPERATION(id, name, function, arity, rule, cost, spelling) \
    [OP_##id] = {#name, arity, RULE_##rule, cost, spelling},
#include "codegen/operations.def"
#undef OPERATION
    [OP_CAST] = {"astype", 1, RULE_ANY, 1, EXPANDED},
    [OP_REPLACE] = {"replace", 2, RULE_ANY, 1, EXPANDED},
    [OP_ARGMIN] = {"argmin", 2, RULE_ANY, 5, EXPANDED},
    [OP_ARGMAX] = {"argmax", 2, RULE_ANY, 5, EXPANDED},
};

scalar reduction_identity(operation which, wf_dtype type)
{
    double value = which == OP_MULTIPLY ? 1 : 0;
    if (which == OP_MINIMUM || which == OP_ARGMIN)
        value = INFINITY;
    if ((which == OP_MAXIMUM || which == OP_ARGMAX) && type != WF_BOOL)
        value = -INFINITY;
    /* The cast saturates, which gives an integer type's limits. */
    return scalar_cast(WF_F64, type, (scalar){.real = value});
}

scalar scatter_identity(operation which, wf_dtype type)
{
    return which == OP_ADD && dtype_is_float(type) ? (scalar){.real = -0.0}
                                                   : reduction_identity(which, type);
}

const char *reduction_name(operation which)
{
    switch (which) {
    case OP_ADD:
        return "sum";
    case OP_MULTIPLY:
        return "prod";
    case OP_MINIMUM:
        return "min";
    case OP_MAXIMUM:
        return "max";
    default:
        return operation_table[which].name;
    }
}
