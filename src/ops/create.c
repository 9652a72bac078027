/* Arrays that are a rule, and so take no memory until they must. */
#include "src/ops/create.h"

#include "src/graph/array.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/graph/symbol.h"
#include "src/ops/promote.h"
#include "support/float_mode.h"

#include <inttypes.h>
#include <math.h>
#include <weft/weft.h>

wf_array create_positions(wf_context *context, wf_shape shape)
{
    int64_t size = 0;
    const wf_status status =
        context ? shape_size(shape.rank, shape.extents, &size) : context_check(context);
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
        *dtype = fallback == WF_F64    ? promote_default_float(context)
                 : fallback == WF_C128 ? dtype_complex_of(promote_default_float(context))
                                       : fallback;
    return dtype_check(caller, *dtype);
}

bool create_holds(wf_array condition)
{
    int64_t truth = 0;
    return tag_kind_of(condition) == TAG_NUMBER && wf_read_int(condition, &truth) == WF_OK && truth;
}

bool create_is_below(wf_array first, wf_array second)
{
    return tag_kind_of(first) == TAG_NUMBER && tag_kind_of(second) == TAG_NUMBER &&
           create_holds(wf_less(first, second));
}

wf_array create_choose(wf_array condition, wf_array if_true, wf_array if_false)
{
    if (tag_kind_of(condition) != TAG_NUMBER)
        return wf_where(condition, if_true, if_false);
    return create_holds(condition) ? if_true : if_false;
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

wf_array wf_placeholder(wf_context *context, wf_dtype dtype, wf_shape shape)
{
    node *made = NULL;
    wf_status status = create_settle_dtype("placeholder", context, WF_F64, &dtype);
    if (status == WF_OK)
        status = rank_check(shape.rank);
    if (status == WF_OK)
        status = node_create_placeholder(context, dtype, (int)shape.rank, shape.extents, &made);
    return scope_adopt_node(status, made);
}

static wf_array times(wf_array x, double factor)
{
    return wf_mul(x, array_literal(wf_real(factor)));
}

/* (stop - start) / step, rounded up. The difference can overflow where the quotient does not, and a
 * quotient that underflows to +0 still stands for one step. */
static wf_array count_float_steps(wf_array start, wf_array stop, wf_array step)
{
    const wf_array width = wf_sub(stop, start);
    const wf_array half = wf_div(wf_sub(times(stop, 0.5), times(start, 0.5)), step);
    const wf_array steps = create_choose(wf_isinf(width), times(half, 2), wf_div(width, step));
    const bool goes_forward = create_holds(wf_greater(wf_mul(wf_sign(width), step), wf_int(0)));
    return goes_forward ? wf_maximum(wf_ceil(steps), wf_int(1)) : wf_ceil(steps);
}

/* The same for integers. A difference that needs 65 bits is rounded, so then the ends are divided
 * apart. */
static wf_array count_whole_steps(wf_array start, wf_array stop, wf_array step)
{
    const wf_array direct = wf_negative(wf_floor_divide(wf_sub(start, stop), step));
    if (tag_kind_of(direct) != TAG_ERROR)
        return direct;
    const wf_array strides = wf_sub(wf_floor_divide(stop, step), wf_floor_divide(start, step));
    return wf_add(strides,
                  wf_greater(wf_abs(wf_remainder(stop, step)), wf_abs(wf_remainder(start, step))));
}

/* How many values arange gives. */
static wf_status count_steps(wf_array start, wf_array stop, wf_array step, bool whole,
                             int64_t *count)
{
    double stride, steps;
    TRY(wf_read_real(step, &stride));
    if (stride == 0)
        return error_set(WF_ERROR_ARGUMENT, "arange: the step is 0");
    const wf_array rounded_up = (whole ? count_whole_steps : count_float_steps)(start, stop, step);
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

/* start + positions * step, worked in halves so that no step overflows unless the result does. */
static wf_array step_in_halves(wf_array positions, wf_array start, wf_array half_step)
{
    return times(wf_add(wf_mul(positions, half_step), times(start, 0.5)), 2);
}

/* As in NumPy, the step is the gap between the first two values in the result's type. That fails if
 * either of them, or the distance to the last, is beyond the type. */
static wf_array step_from(wf_context *context, wf_dtype dtype, wf_array start, wf_array step,
                          int64_t count)
{
    const wf_dtype working = dtype == WF_BOOL ? WF_I8 : dtype_working(dtype);
    const wf_array first = wf_astype(wf_astype(start, dtype), working);
    const wf_array second = wf_astype(wf_astype(wf_add(start, step), dtype), working);
    const wf_array gap = wf_sub(second, first), whole = create_positions(context, WF_SHAPE(count));
    if (dtype_is_float(dtype) && !create_holds(wf_isfinite(wf_mul(gap, wf_int(count - 1))))) {
        const wf_dtype widest = dtype == WF_F64 ? WF_F64 : promote_default_float(context);
        return count > 1 ? step_in_halves(wf_astype(whole, widest), start, times(step, 0.5))
                         : wf_full(context, dtype, WF_SHAPE(count), start);
    }
    const wf_array positions = wf_astype(whole, working);
    const wf_array scaled = is_number(gap, 1) ? positions : wf_mul(positions, gap);
    return is_number(first, 0) && is_number(gap, 1) ? scaled : wf_add(first, scaled);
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
    const wf_dtype promoted = promote_operands(NULL, 3, bounds);
    const bool whole = !dtype_is_float(promoted);
    operands_release(3, bounds);
    if (dtype_is_complex(promoted))
        return array_error(error_set(WF_ERROR_TYPE, "arange: start, stop and step must be real"));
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
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(scope, wf_astype(step_from(context, dtype, start, step, count), dtype));
}

/* The caller's mode might take a subnormal step for 0, or trap on a NaN. */
wf_array wf_arange(wf_context *context, wf_dtype dtype, wf_array start, wf_array stop,
                   wf_array step)
{
    const float_mode mode = float_mode_enter();
    const wf_array result =
        arange(context, dtype, symbol_read(start), symbol_read(stop), symbol_read(step));
    float_mode_leave(mode);
    return result;
}

/* Gives the shape that the ends broadcast to, and the type that NumPy would give them. */
static wf_status measure_ends(wf_context *context, const wf_array ends[2], wf_shape *shape,
                              wf_dtype *dtype)
{
    operand operands[3] = {[2] = {.dtype = WF_F64, .flags = TAG_WEAK}};
    wf_context *owner;
    TRY(context_check(context));
    TRY(operands_acquire("linspace", 2, ends, operands, &owner));
    *dtype = promote_operands(context, 3, operands);
    operands_release(2, operands);
    if (owner && owner != context)
        return error_set(WF_ERROR_HANDLE, "linspace: the ends belong to another context");
    const wf_shape first = wf_shape_of(ends[0]), second = wf_shape_of(ends[1]);
    *shape = first;
    if (!shape_broadcast(shape, (int)second.rank, second.extents))
        return error_set(WF_ERROR_SHAPE, "linspace: ends of shapes %s and %s do not broadcast",
                         SHAPE_TEXT(first.rank, first.extents),
                         SHAPE_TEXT(second.rank, second.extents));
    return rank_check(shape->rank + 1);
}

/* The ends are weak floats, or have the positions' type. A step that underflows to 0 is never
 * formed, as in NumPy. Unlike there, nor is a width that overflows. */
static wf_array interpolate(wf_array positions, wf_array start, wf_array stop, int64_t gaps)
{
    if (wf_check(positions) != WF_OK)
        return positions;
    const wf_dtype working = wf_dtype_of(positions);
    const wf_array divisor = wf_int(gaps > 0 ? gaps : 1), zero = array_literal(wf_int(0));
    const wf_array width = wf_sub(stop, start), step = wf_div(width, divisor);
    const wf_array underflows =
        wf_logical_and(wf_equal(wf_astype(step, working), zero), wf_not_equal(width, zero));
    const wf_array offsets = create_choose(underflows, wf_mul(wf_div(positions, divisor), width),
                                           wf_mul(positions, step));
    const wf_array half_step = wf_div(wf_sub(times(stop, 0.5), times(start, 0.5)), divisor);
    return create_choose(wf_isinf(wf_astype(width, working)),
                         step_in_halves(positions, start, half_step), wf_add(offsets, start));
}

wf_array wf_linspace_between(wf_context *context, wf_dtype dtype, wf_array start, wf_array stop,
                             int64_t count, bool endpoint)
{
    if (dtype_is_complex(wf_dtype_of(start)) || dtype_is_complex(wf_dtype_of(stop))) {
        const wf_scope scope = wf_scope_begin();
        const wf_dtype real = dtype_is_complex(dtype) ? dtype_real_of(dtype) : WF_NO_DTYPE;
        const wf_array joined =
            wf_complex_from(wf_linspace_between(context, real, wf_real_part(start),
                                                wf_real_part(stop), count, endpoint),
                            wf_linspace_between(context, real, wf_imag_part(start),
                                                wf_imag_part(stop), count, endpoint));
        return wf_scope_return(scope, dtype == WF_NO_DTYPE ? joined : wf_astype(joined, dtype));
    }
    wf_array ends[2] = {start, stop};
    wf_shape shape;
    wf_dtype promoted = WF_F64;
    wf_status status = measure_ends(context, ends, &shape, &promoted);
    if (status == WF_OK && dtype == WF_NO_DTYPE)
        dtype = promoted;
    if (status == WF_OK)
        status = dtype_check("linspace", dtype);
    if (status == WF_OK && count < 0)
        status =
            error_set(WF_ERROR_ARGUMENT, "linspace: the count, %" PRId64 ", is negative", count);
    if (status != WF_OK)
        return array_error(status);
    const int64_t gaps = endpoint ? count - 1 : count;
    const wf_dtype working = dtype_real_of(dtype) == WF_F64 ? WF_F64 : dtype_working(promoted);

    const wf_scope scope = wf_scope_begin();
    for (int end = 0; end < 2; end++)
        ends[end] =
            wf_is_weak(ends[end]) ? wf_mul(ends[end], wf_real(1)) : wf_astype(ends[end], working);
    const wf_array positions = create_positions_along(context, shape.rank + 1, 0, count);
    wf_array values = interpolate(wf_astype(positions, working), ends[0], ends[1], gaps);
    if (endpoint && count > 1)
        values = wf_where(wf_equal(positions, wf_int(gaps)), ends[1], values);
    return wf_scope_return(scope,
                           wf_astype(dtype_is_integer(dtype) ? wf_floor(values) : values, dtype));
}

wf_array wf_linspace(wf_context *context, wf_dtype dtype, double start, double stop, int64_t count,
                     bool endpoint)
{
    return wf_linspace_between(context, dtype, wf_real(start), wf_real(stop), count, endpoint);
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
