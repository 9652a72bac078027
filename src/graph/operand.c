#include "src/graph/operand.h"

#include "src/graph/array.h"
#include "src/graph/growth.h"
#include "src/graph/handle.h"
#include "src/graph/pairs.h"
#include "src/graph/symbol.h"
#include "support/float_mode.h"

#include <weft/array.h>

wf_array wf_real(double value)
{
    return number_make(WF_F64, TAG_WEAK, (scalar){.real = value});
}

wf_array wf_int(int64_t value)
{
    return number_make(WF_I64, TAG_WEAK, (scalar){.integer = value});
}

wf_array wf_uint(uint64_t value)
{
    return number_make(value > INT64_MAX ? WF_U64 : WF_I64, TAG_WEAK, (scalar){.natural = value});
}

wf_array wf_bool(bool value)
{
    return number_make(WF_BOOL, TAG_WEAK, (scalar){.natural = value});
}

wf_array array_literal(wf_array weak)
{
    if (tag_kind_of(weak) == TAG_NUMBER && !tag_is_complex(weak))
        weak.tag |= TAG_LITERAL;
    return weak;
}

wf_status operand_acquire(const char *caller, wf_array array, operand *acquired)
{
    *acquired = (operand){0};
    const tag_kind kind = tag_kind_of(array);
    if (kind == TAG_HANDLE && (acquired->array = handle_node(array))) {
        acquired->dtype = acquired->array->dtype;
        acquired->flags = acquired->array->symbol & SYMBOL_WEAK ? TAG_WEAK : 0;
        return WF_OK;
    }
    if (kind == TAG_NUMBER && dtype_is_valid((int)tag_detail(array))) {
        *acquired = operand_of_number(array);
        return WF_OK;
    }
    if (kind == TAG_ERROR)
        return failure_report(array);
    if (kind == TAG_NONE)
        return error_set(WF_ERROR_HANDLE, "%s: the handle is zero, which means no array", caller);
    return error_set(WF_ERROR_HANDLE,
                     "%s: the handle has ended: it was released, its scope ended or its context "
                     "closed. Use wf_keep to make an array outlive its scope",
                     caller);
}

static wf_status join_context(const char *caller, const node *array, wf_context **context)
{
    if (array && *context && array->context != *context)
        return error_set(WF_ERROR_HANDLE,
                         "%s: the arrays belong to two contexts, one on %s and one on %s; copy "
                         "one to the other's context first",
                         caller, device_name((*context)->device),
                         device_name(array->context->device));
    if (array)
        *context = array->context;
    return WF_OK;
}

wf_status operands_acquire(const char *caller, size_t count, const wf_array *arrays,
                           operand *acquired, wf_context **context)
{
    *context = NULL;
    for (size_t at = 0; at < count; at++) {
        wf_status status = operand_acquire(caller, arrays[at], &acquired[at]);
        if (status == WF_OK)
            status = join_context(caller, acquired[at].array, context);
        if (status != WF_OK) {
            operands_release(at + 1, acquired);
            return status;
        }
    }
    return WF_OK;
}

void operands_release(size_t count, operand *acquired)
{
    for (size_t at = 0; at < count; at++)
        node_release(acquired[at].array);
}

wf_status operand_node(const char *caller, wf_array array, node **acquired)
{
    operand found;
    TRY(operand_acquire(caller, array, &found));
    if (!found.array)
        return error_set(WF_ERROR_ARGUMENT, "%s: needs an array, not a number", caller);
    *acquired = found.array;
    return WF_OK;
}

wf_status operands_acquire_to_build(const char *caller, size_t count, const wf_array *arrays,
                                    operand *acquired, wf_context **context)
{
    TRY(operands_acquire(caller, count, arrays, acquired, context));
    for (size_t at = 0; at < count; at++)
        if (acquired[at].array)
            growth_limit(acquired[at].array);
    return WF_OK;
}

wf_status operand_node_to_build(const char *caller, wf_array array, node **acquired)
{
    TRY(operand_node(caller, array, acquired));
    growth_limit(*acquired);
    return WF_OK;
}

bool operand_fits(const operand *number, wf_dtype dtype)
{
    if (!operand_is_weak(number) || !dtype_is_integer(dtype))
        return true;
    if (number->dtype == WF_F64)
        return !(number->flags & TAG_OVERSIZED);
    if (number->dtype == WF_I64 && number->value.integer < 0)
        return number->value.integer >= dtype_lowest(dtype);
    return number->value.natural <= dtype_highest(dtype);
}

static wf_status refuse_complex(const char *caller, wf_dtype from, wf_dtype to)
{
    if (dtype_is_complex(to))
        return error_set(WF_ERROR_TYPE, "%s: a number with no context cannot be %s; use wf_full",
                         caller, wf_dtype_name(to));
    return error_set(WF_ERROR_TYPE,
                     "%s: %s does not convert to %s; take its real part, or its absolute value",
                     caller, wf_dtype_name(from), wf_dtype_name(to));
}

static wf_status check_fit(const char *caller, const operand *number, wf_dtype dtype)
{
    if (dtype_is_complex(number->dtype) || dtype_is_complex(dtype))
        return refuse_complex(caller, number->dtype, dtype);
    if (operand_fits(number, dtype))
        return WF_OK;
    char digits[SCALAR_TEXT_BYTES];
    scalar_format(number->dtype, number->value, digits);
    return error_set(WF_ERROR_TYPE, "%s: the integer %s does not fit in %s", caller, digits,
                     wf_dtype_name(dtype));
}

/* Rounds a float64 that is well within float32's normal range. It uses integers, since switching
 * the float mode would cost a compiled function's call as much as all else. */
static bool encode_ordinary_float(uint64_t wide, wf_dtype dtype, uint64_t *bits)
{
    enum { DROPPED = 29, REBIAS = 1023 - 127 };
    const uint64_t magnitude = wide & ~(UINT64_C(1) << 63), exponent = magnitude >> 52;
    const uint64_t rounded =
        (magnitude + (UINT64_C(1) << (DROPPED - 1)) - 1 + (magnitude >> DROPPED & 1)) >> DROPPED;
    *bits = dtype == WF_F64 ? wide : (wide >> 63 << 31) | (rounded - ((uint64_t)REBIAS << 23));
    return dtype == WF_F64 || (dtype == WF_F32 && exponent > REBIAS && exponent < REBIAS + 255);
}

wf_status operand_encode(const char *caller, const operand *number, wf_dtype dtype, uint64_t *bits)
{
    if (number->dtype == WF_F64 && encode_ordinary_float(number->value.natural, dtype, bits))
        return WF_OK;
    TRY(check_fit(caller, number, dtype));
    const float_mode mode = float_mode_enter();
    *bits = scalar_encode(dtype, scalar_cast(number->dtype, dtype, number->value));
    float_mode_leave(mode);
    return WF_OK;
}

wf_status operand_convert_number(const char *caller, const operand *number, wf_dtype dtype,
                                 scalar *converted)
{
    TRY(check_fit(caller, number, dtype));
    const float_mode mode = float_mode_enter();
    *converted = scalar_cast(number->dtype, dtype, number->value);
    float_mode_leave(mode);
    return WF_OK;
}

static wf_status convert_part(const char *caller, wf_context *context, const operand *from,
                              int part, wf_dtype dtype, node **converted)
{
    operand own = *from;
    own.dtype = dtype_real_of(from->dtype);
    if (!dtype_is_complex(from->dtype) && part == 1)
        return node_create_filled(context, dtype, from->array ? from->array->rank : 0,
                                  from->array ? from->array->extents : NULL, 0, true, converted);
    if (part == 1)
        own.value.real = from->imaginary;
    if (!from->array || !dtype_is_complex(from->dtype))
        return operand_convert(caller, context, &own, dtype, converted);
    TRY(pairs_part(from->array, part, &own.array));
    const wf_status status = operand_convert(caller, context, &own, dtype, converted);
    node_release(own.array);
    return status;
}

static wf_status convert_complex(const char *caller, wf_context *context, const operand *from,
                                 wf_dtype dtype, node **converted)
{
    if (!dtype_is_complex(dtype) && dtype != WF_BOOL)
        return refuse_complex(caller, from->dtype, dtype);
    node *parts[2] = {NULL, NULL};
    wf_status status = WF_OK;
    for (int part = 0; status == WF_OK && part < 2; part++)
        status = convert_part(caller, context, from, part, dtype_real_of(dtype), &parts[part]);
    if (status == WF_OK && dtype == WF_BOOL)
        status = node_create(context,
                             &(node_fields){.kind = NODE_MAP,
                                            .operation = OP_LOGICAL_OR,
                                            .dtype = WF_BOOL,
                                            .rank = parts[0]->rank,
                                            .extents = parts[0]->extents,
                                            .operands = {parts[0], parts[1]}},
                             converted);
    else if (status == WF_OK)
        status = pairs_join(parts[0], parts[1], converted);
    node_release(parts[0]);
    node_release(parts[1]);
    return status;
}

wf_status operand_convert(const char *caller, wf_context *context, const operand *from,
                          wf_dtype dtype, node **converted)
{
    const bool is_same =
        from->array && from->dtype == dtype && !(from->array->symbol & SYMBOL_NUMBER);
    if (!is_same && (dtype_is_complex(from->dtype) || dtype_is_complex(dtype)))
        return convert_complex(caller, context, from, dtype, converted);
    if (!from->array) {
        uint64_t bits;
        TRY(operand_encode(caller, from, dtype, &bits));
        return node_create_filled(context, dtype, 0, NULL, bits, from->flags & TAG_LITERAL,
                                  converted);
    }
    if (is_same) {
        *converted = node_retain(from->array);
        return WF_OK;
    }
    const node_fields cast = {.kind = NODE_MAP,
                              .operation = from->dtype == dtype ? OP_POSITIVE : OP_CAST,
                              .dtype = dtype,
                              .rank = from->array->rank,
                              .extents = from->array->extents,
                              .operands = {from->array}};
    TRY(node_create(context, &cast, converted));
    if (from->array->symbol & SYMBOL_NUMBER)
        (*converted)->symbol = from->array->symbol & SYMBOL_ON_HOST;
    return WF_OK;
}
