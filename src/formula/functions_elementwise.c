/* The operation table's functions, and the element-wise ones that are built from them. */
#include "src/formula/invocation.h"
#include "src/graph/array.h"
#include "src/graph/symbol.h"

#include <math.h>
#include <weft/weft.h>

static value call_clip(invocation *current)
{
    const wf_array unbounded = {0, 0};
    const wf_array x = argument_array(current, 0), low = argument_array_or(current, 1, unbounded);
    return value_of(wf_clip(x, low, argument_array_or(current, 2, unbounded)));
}

static wf_array convert(invocation *current, wf_dtype dtype)
{
    const value *x = &current->arguments[0];
    if (value_is_sequence(x))
        return value_sequence_to_array(invocation_context(current), x, dtype);
    const wf_array array = argument_array(current, 0);
    /* As with NumPy's uint8(300), wf_full refuses an integer that wf_astype would wrap. */
    wf_context *context = wf_is_weak(array) ? binding_context(current->bound) : NULL;
    if (context)
        return wf_full(context, dtype, WF_SHAPE(), array);
    return dtype == WF_NO_DTYPE ? array : wf_astype(array, dtype);
}

static value call_astype(invocation *current)
{
    return value_of(convert(current, argument_dtype(current, 1, WF_NO_DTYPE)));
}

static bool has_weak_argument(const invocation *current)
{
    return current->arguments[0].kind == FORMULA_ARRAY && wf_is_weak(current->arguments[0].array);
}

/* Python's int and float keep a number weak, so that int(n / 2) can be an index. */
static value call_int(invocation *current)
{
    if (!has_weak_argument(current))
        return value_of(convert(current, WF_I64));
    const wf_array number = current->arguments[0].array;
    if (symbol_is(number) && wf_dtype_of(number) == WF_BOOL)
        return value_of(wf_add(number, array_literal(wf_int(0))));
    if (symbol_is(number) && wf_dtype_of(number) == WF_I64)
        return value_of(number);
    int64_t integer = 0;
    invocation_check(current, wf_read_int(number, &integer));
    return value_of(wf_int(integer));
}

static value call_float(invocation *current)
{
    if (!has_weak_argument(current))
        return value_of(convert(current, WF_F64));
    return value_of(wf_mul(current->arguments[0].array, array_literal(wf_real(1))));
}

static wf_array to_float(wf_array x)
{
    /* The magnitude's own sign leaves it as it is, in the type that a float function gives. */
    return wf_copysign(x, x);
}

static wf_array float_magnitude(wf_array x)
{
    return wf_abs(to_float(x));
}

static wf_array round_to_float(wf_array x)
{
    return wf_round(to_float(x));
}

static wf_array degrees(wf_array x)
{
    return wf_mul(to_float(x), array_literal(wf_real(180 / M_PI)));
}

static wf_array radians(wf_array x)
{
    return wf_mul(to_float(x), array_literal(wf_real(M_PI / 180)));
}

static value call_angle(invocation *current)
{
    const wf_array angle = wf_angle(argument_array(current, 0));
    return value_of(argument_truth(current, 1, false) ? degrees(angle) : angle);
}

static value call_complex(invocation *current)
{
    const wf_array first = argument_array(current, 0);
    if (!value_is_given(&current->arguments[1]))
        return value_of(wf_complex_from(wf_real_part(first), wf_imag_part(first)));
    return value_of(wf_complex_from(first, argument_array(current, 1)));
}

#define ARITY_1(run) .unary = (run), .parameters = {"x"}, .required = 1, .positional = 1
#define ARITY_2(run) .binary = (run), .parameters = {"x1", "x2"}, .required = 2, .positional = 2
#define ARITY_3(run) \
    .ternary = (run), .parameters = {"x1", "x2", "x3"}, .required = 3, .positional = 3
#define OPERATION(id, name, run, arity, ...) \
    {#name, ARITY_##arity(run), .is_operation = true, .operation = OP_##id},

const function functions_elementwise[] = {
#include "codegen/operations.def"
    {"real", ARITY_1(wf_real_part), .is_attribute = true},
    {"imag", ARITY_1(wf_imag_part), .is_attribute = true},
    {"conj|conjugate", ARITY_1(wf_conj)},
    {"angle", call_angle, .parameters = {"z", "deg"}, 1, 2},
    {"complex", call_complex, .parameters = {"real", "imag"}, 1, 2},
    {"fabs", ARITY_1(float_magnitude)},
    {"rint", ARITY_1(round_to_float)},
    {"degrees|rad2deg", ARITY_1(degrees)},
    {"radians|deg2rad", ARITY_1(radians)},
    {"clip", call_clip, .parameters = {"x|a", "min|a_min", "max|a_max"}, 1, 3},
    {"astype", call_astype, .parameters = {"x", "dtype"}, 2, 2},
    {"asarray|array", call_astype, .parameters = {"obj|object|a", "dtype"}, 1, 2},
    {"int", call_int, .parameters = {"x"}, 1, 1},
    {"float", call_float, .parameters = {"x"}, 1, 1},
    {.names = NULL},
};
