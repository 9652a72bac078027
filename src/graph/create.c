/* Arrays that are a rule, and so take no memory until they must. */
#include "src/graph/create.h"

#include "src/graph/array.h"
#include "src/graph/promote.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "support/float_mode.h"

#include <inttypes.h>
#include <math.h>
#include <weft/weft.h>

wf_array create_positions(wf_context *context, wf_shape shape)
{
    int64_t size;
    const wf_status status = shape_size(shape.rank, shape.extents, &size);
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    const node_fields fields = {.kind = NODE_INDEX,
                                .dtype = size <= INT32_MAX ? WF_I32 : WF_I64,
                                .rank = 1,
                                .extents = &size};
    return wf_scope_return(scope, wf_reshape(scope_create_node(context, &fields), shape));
}

wf_array create_positions_along(wf_context *context, int64_t rank, int axis, int64_t extent)
{
    wf_shape shape = {.rank = rank};
    for (int each = 0; each < rank; each++)
        shape.extents[each] = each == axis ? extent : 1;
    return create_positions(context, shape);
}

wf_status create_settle_dtype(const char *caller, const wf_context *context, wf_dtype fallback,
                              wf_dtype *dtype)
{
    TRY(context_check(context));
    if (*dtype == WF_NO_DTYPE)
        *dtype = fallback == WF_F64 ? promote_default_float(context) : fallback;
    return dtype_check(caller, *dtype);
}

static wf_array fill(const char *caller, wf_context *context, wf_dtype dtype, wf_shape shape,
                     const operand *value)
{
    if (dtype == WF_NO_DTYPE && !operand_is_weak(value))
        dtype = value->dtype;
    node *element = NULL;
    wf_status status = create_settle_dtype(caller, context, value->dtype, &dtype);
    if (status == WF_OK && value->array && value->array->context != context)
        status = error_set(WF_ERROR_HANDLE, "%s: the value belongs to another context", caller);
    if (status == WF_OK)
        status = operand_convert(caller, context, value, dtype, &element);
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(scope, wf_broadcast_to(scope_adopt_node(status, element), shape));
}

wf_array wf_full(wf_context *context, wf_dtype dtype, wf_shape shape, wf_array value)
{
    operand found;
    const wf_status status = operand_acquire("full", value, &found);
    if (status != WF_OK)
        return array_error(status);
    const wf_array result = fill("full", context, dtype, shape, &found);
    operands_release(1, &found);
    return result;
}

wf_array wf_zeros(wf_context *context, wf_dtype dtype, wf_shape shape)
{
    const operand zero = {.dtype = WF_F64, .flags = TAG_WEAK | TAG_LITERAL, .value.real = 0};
    return fill("zeros", context, dtype, shape, &zero);
}

wf_array wf_ones(wf_context *context, wf_dtype dtype, wf_shape shape)
{
    const operand one = {.dtype = WF_F64, .flags = TAG_WEAK | TAG_LITERAL, .value.real = 1};
    return fill("ones", context, dtype, shape, &one);
}

/* How many values arange gives. */
static wf_status count_steps(wf_array start, wf_array stop, wf_array step, bool whole,
                             int64_t *count)
{
    double stride, steps;
    TRY(wf_read_real(step, &stride));
    if (stride == 0)
        return error_set(WF_ERROR_ARGUMENT, "arange: the step is 0");
    const wf_array rounded_up = whole ? wf_negative(wf_floor_divide(wf_sub(start, stop), step))
                                      : wf_ceil(wf_div(wf_sub(stop, start), step));
    TRY(wf_read_real(rounded_up, &steps));
    if (isnan(steps))
        return error_set(WF_ERROR_ARGUMENT, "arange: the number of steps is NaN");
    if (steps > (double)SHAPE_MAX_ELEMENTS)
        return error_set(WF_ERROR_LIMIT, "arange: %g steps are past the limit of 2^56", steps);
    *count = 0;
    return steps > 0 ? wf_read_int(rounded_up, count) : WF_OK;
}

/* A weak integer that does not fit is an error here, as it is in arithmetic. */
static wf_status check_fits(wf_array value, wf_dtype dtype)
{
    operand number;
    scalar converted;
    TRY(operand_acquire("arange", value, &number));
    return operand_convert_number("arange", &number, dtype, &converted);
}

static bool is_number(wf_array number, double wanted)
{
    double value;
    return wf_read_real(number, &value) == WF_OK && value == wanted;
}

static wf_array arange(wf_context *context, wf_dtype dtype, wf_array start, wf_array stop,
                       wf_array step)
{
    operand bounds[3];
    wf_context *owner;
    wf_status status =
        operands_acquire("arange", 3, (const wf_array[]){start, stop, step}, bounds, &owner);
    if (status != WF_OK)
        return array_error(status);
    const bool whole = !dtype_is_float(promote_operands(NULL, 3, bounds));
    operands_release(3, bounds);
    const wf_dtype asked = dtype;
    int64_t count = 0;
    status = owner ? error_set(WF_ERROR_ARGUMENT,
                               "arange: start, stop and step must be numbers, not arrays")
                   : create_settle_dtype("arange", context, whole ? WF_I64 : WF_F64, &dtype);
    if (status == WF_OK)
        status = count_steps(start, stop, step, whole, &count);
    if (status == WF_OK && count > 0)
        status = check_fits(start, dtype);
    /* As in NumPy, later values wrap in a type that was asked for. */
    if (status == WF_OK && count > 0 && dtype != asked && operand_is_weak(&bounds[0]) &&
        operand_is_weak(&bounds[2]))
        status = check_fits(wf_fma(wf_int(count - 1), step, start), dtype);
    if (status != WF_OK)
        return array_error(status);

    /* As in NumPy, the step is the gap between the first two values in the result's type. */
    const wf_dtype working = dtype_is_half(dtype) ? WF_F32 : dtype == WF_BOOL ? WF_I8 : dtype;
    const wf_array first = wf_astype(wf_astype(start, dtype), working);
    const wf_array second = wf_astype(wf_astype(wf_add(start, step), dtype), working);
    const wf_scope scope = wf_scope_begin();
    const wf_array positions = wf_astype(create_positions(context, WF_SHAPE(count)), working);
    const wf_array gap = wf_sub(second, first);
    const wf_array scaled = is_number(gap, 1) ? positions : wf_mul(positions, gap);
    const wf_array values =
        is_number(first, 0) && is_number(gap, 1) ? scaled : wf_add(first, scaled);
    return wf_scope_return(scope, wf_astype(values, dtype));
}

/* The caller's mode might take a subnormal step for 0, or trap on a NaN. */
wf_array wf_arange(wf_context *context, wf_dtype dtype, wf_array start, wf_array stop,
                   wf_array step)
{
    const float_mode mode = float_mode_enter();
    const wf_array result = arange(context, dtype, start, stop, step);
    float_mode_leave(mode);
    return result;
}

wf_array wf_linspace(wf_context *context, wf_dtype dtype, double start, double stop, int64_t count,
                     bool endpoint)
{
    wf_status status = create_settle_dtype("linspace", context, WF_F64, &dtype);
    if (status == WF_OK && count < 0)
        status =
            error_set(WF_ERROR_ARGUMENT, "linspace: the count, %" PRId64 ", is negative", count);
    if (status != WF_OK)
        return array_error(status);
    const int64_t gaps = endpoint ? count - 1 : count;
    const wf_array step =
        wf_div(wf_sub(wf_real(stop), wf_real(start)), wf_int(gaps > 0 ? gaps : 1));
    const wf_dtype working = dtype == WF_F64 ? WF_F64 : promote_default_float(context);

    const wf_scope scope = wf_scope_begin();
    const wf_array positions = create_positions(context, WF_SHAPE(count));
    wf_array values = wf_add(wf_mul(wf_astype(positions, working), step), wf_real(start));
    if (endpoint && count > 1)
        values = wf_where(wf_equal(positions, wf_int(gaps)), wf_real(stop), values);
    return wf_scope_return(scope,
                           wf_astype(dtype_is_integer(dtype) ? wf_floor(values) : values, dtype));
}

wf_array wf_eye(wf_context *context, wf_dtype dtype, int64_t rows, int64_t columns,
                int64_t diagonal)
{
    int64_t size;
    wf_status status = create_settle_dtype("eye", context, WF_F64, &dtype);
    if (status == WF_OK)
        status = shape_size(2, (const int64_t[]){rows, columns}, &size);
    if (status != WF_OK)
        return array_error(status);
    const wf_scope scope = wf_scope_begin();
    const wf_array gap = wf_sub(create_positions_along(context, 2, 1, columns),
                                create_positions_along(context, 2, 0, rows));
    return wf_scope_return(scope, wf_astype(wf_equal(gap, wf_int(diagonal)), dtype));
}
