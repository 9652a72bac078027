/* The array API's questions about types and shapes. None of them builds an array. */
#include "src/formula/invocation.h"
#include "src/ops/compose.h"
#include "src/ops/promote.h"

enum { MOST_FACTS = 6 };

static value value_of_dtype(wf_dtype dtype)
{
    return (value){.kind = FORMULA_DTYPE, .dtype = dtype};
}

/* A type, or an array's. */
static wf_dtype argument_type(invocation *current, int parameter)
{
    const value *item = &current->arguments[parameter];
    if (item->kind != FORMULA_ARRAY)
        return argument_dtype(current, parameter, WF_F64);
    invocation_check(current, wf_check(item->array));
    return current->failed ? WF_F64 : wf_dtype_of(item->array);
}

static value call_result_type(invocation *current)
{
    operand operands[FUNCTION_MOST_PARAMETERS];
    int count = 0;
    for (; count < FUNCTION_MOST_PARAMETERS && current->arguments[count].kind != FORMULA_ABSENT;
         count++) {
        const value *item = &current->arguments[count];
        const bool is_weak = item->kind == FORMULA_ARRAY && wf_is_weak(item->array);
        operands[count] =
            (operand){.dtype = argument_type(current, count), .flags = is_weak ? TAG_WEAK : 0};
    }
    return value_of_dtype(
        promote_operands(binding_context(current->bound), (size_t)count, operands));
}

static value call_can_cast(invocation *current)
{
    const wf_dtype from = argument_type(current, 0), to = argument_dtype(current, 1, WF_F64);
    const operand pair[2] = {{.dtype = from}, {.dtype = to}};
    return value_of(wf_bool(promote_operands(NULL, 2, pair) == to));
}

static bool is_of_kind(invocation *current, wf_dtype dtype, const value *kind)
{
    static const struct {
        const char *name;
        int kinds;
    } groups[] = {{"bool", KIND_BOOL},
                  {"signed integer", KIND_SIGNED},
                  {"unsigned integer", KIND_UNSIGNED},
                  {"integral", KIND_SIGNED | KIND_UNSIGNED},
                  {"real floating", KIND_FLOAT},
                  {"complex floating", KIND_COMPLEX},
                  {"numeric", ~KIND_BOOL}};
    if (kind->kind == FORMULA_DTYPE)
        return kind->dtype == dtype;
    for (size_t at = 0; kind->kind == FORMULA_STRING && at < sizeof groups / sizeof *groups; at++)
        if (span_is(kind->string, groups[at].name))
            return dtype_row_of(dtype)->kind & groups[at].kinds;
    invocation_fail(current, WF_ERROR_ARGUMENT,
                    "a kind is a type, or a name such as 'integral' or 'real floating'");
    return false;
}

static value call_isdtype(invocation *current)
{
    const wf_dtype dtype = argument_dtype(current, 0, WF_F64);
    const value *kinds = &current->arguments[1];
    const bool several = value_is_sequence(kinds);
    bool found = false;
    for (int32_t at = 0; at < (several ? kinds->count : 1); at++)
        found |= is_of_kind(current, dtype, several ? &kinds->items[at] : kinds);
    return value_of(wf_bool(found));
}

/* The numbers, and then the type. */
static value describe(invocation *current, wf_dtype dtype, size_t count, const wf_array *numbers)
{
    value tuple = {.kind = FORMULA_NONE};
    for (size_t at = 0; at < count; at++)
        current->storage[at] = value_of(numbers[at]);
    current->storage[count] = value_of_dtype(dtype);
    invocation_check(current,
                     value_sequence(FORMULA_TUPLE, current->storage, (int32_t)count + 1, &tuple));
    return tuple;
}

static value call_finfo(invocation *current)
{
    const wf_dtype dtype = dtype_real_of(argument_type(current, 0));
    if (!dtype_is_float(dtype))
        invocation_fail(current, WF_ERROR_TYPE, "%s is not a float type", wf_dtype_name(dtype));
    const float_limits limits = compose_float_limits(dtype);
    return describe(current, dtype,
                    WF_DETAIL_LIST(wf_array, LITERAL_INT(INT64_C(8) * dtype_bytes(dtype)),
                                   LITERAL_REAL(limits.epsilon), LITERAL_REAL(limits.largest),
                                   LITERAL_REAL(-limits.largest),
                                   LITERAL_REAL(limits.smallest_normal)));
}

static value call_iinfo(invocation *current)
{
    const wf_dtype dtype = argument_type(current, 0);
    if (!dtype_is_integer(dtype))
        return value_of(
            compose_fail(WF_ERROR_TYPE, "%s is not an integer type", wf_dtype_name(dtype)));
    return describe(current, dtype,
                    WF_DETAIL_LIST(wf_array, LITERAL_INT(INT64_C(8) * dtype_bytes(dtype)),
                                   array_literal(wf_uint(dtype_highest(dtype))),
                                   LITERAL_INT(dtype_lowest(dtype))));
}

static value call_broadcast_shapes(invocation *current)
{
    wf_shape whole = {0};
    for (int at = 0; at < FUNCTION_MOST_PARAMETERS; at++) {
        if (current->arguments[at].kind == FORMULA_ABSENT)
            continue;
        const wf_shape own = argument_shape(current, at);
        int64_t size;
        invocation_check(current, shape_size(own.rank, own.extents, &size));
        if (!shape_broadcast(&whole, (int)own.rank, own.extents))
            invocation_fail(current, WF_ERROR_SHAPE,
                            "shape %s does not broadcast with those before it",
                            SHAPE_TEXT(own.rank, own.extents));
    }
    wf_array extents[WF_MAX_RANK];
    for (int axis = 0; axis < whole.rank; axis++)
        extents[axis] = wf_int(whole.extents[axis]);
    return invocation_tuple(current, WF_OK, (size_t)whole.rank, extents);
}

#define SEVERAL \
    .parameters = {"x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8"}, 1, FUNCTION_MOST_PARAMETERS

const function functions_types[] = {
    {"result_type|promote_types", call_result_type, SEVERAL},
    {"can_cast", call_can_cast, .parameters = {"from_", "to"}, 2, 2},
    {"isdtype", call_isdtype, .parameters = {"dtype", "kind"}, 2, 2},
    {"finfo", call_finfo, .parameters = {"type"}, 1, 1, .storage = MOST_FACTS,
     .fields = "bits|eps|max|min|smallest_normal|dtype"},
    {"iinfo", call_iinfo, .parameters = {"type"}, 1, 1, .storage = MOST_FACTS,
     .fields = "bits|max|min|dtype"},
    {"broadcast_shapes", call_broadcast_shapes, SEVERAL, .storage = WF_MAX_RANK},
    {.names = NULL},
};
