/* Building element-wise nodes. Every operand reaches its node already in the working type. */
#include "src/ops/elementwise.h"

#include "src/graph/array.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/graph/symbol.h"
#include "src/ops/complex.h"
#include "src/ops/composite.h"
#include "src/ops/fold.h"
#include "src/ops/promote.h"

#include <weft/weft.h>

static wf_status broadcast_operands(const operation_row *row, const operand *operands,
                                    wf_shape *shape)
{
    shape->rank = 0;
    bool fits = true;
    for (int at = 0; fits && at < row->arity; at++)
        if (operands[at].array)
            fits = shape_broadcast(shape, operands[at].array->rank, operands[at].array->extents);
    if (fits)
        return WF_OK;
    error_format("%s: shapes do not broadcast:", row->name);
    for (int at = 0; at < row->arity; at++) {
        const node *array = operands[at].array;
        error_format("%s%s %s %s", wf_last_error(), at > 0 ? " and" : "",
                     wf_dtype_name(operands[at].dtype),
                     array ? SHAPE_TEXT(array->rank, array->extents) : "()");
    }
    return WF_ERROR_SHAPE;
}

static wf_status build(wf_context *context, operation which, const operand *operands,
                       wf_dtype working, node **made)
{
    const operation_row *row = &operation_table[which];
    wf_shape shape;
    wf_status status = broadcast_operands(row, operands, &shape);
    node_fields fields = {.kind = NODE_MAP,
                          .operation = which,
                          .dtype = operation_gives_bool(which) ? WF_BOOL : working,
                          .rank = (int)shape.rank,
                          .extents = shape.extents};
    node *converted[NODE_MAX_OPERANDS] = {NULL};
    for (int at = 0; status == WF_OK && at < row->arity; at++) {
        const wf_dtype wanted = row->rule == RULE_SELECT && at == 0 ? WF_BOOL : working;
        if (!operands[at].array || operands[at].dtype != wanted)
            status = operand_convert(row->name, context, &operands[at], wanted, &converted[at]);
        fields.operands[at] = converted[at] ? converted[at] : operands[at].array;
    }
    const bool passes_through = row->rule == RULE_ROUNDING && !dtype_is_float(working);
    if (passes_through)
        fields.operation = OP_POSITIVE;
    if (status == WF_OK)
        status = node_create(context, &fields, made);
    for (int at = 0; at < row->arity; at++)
        if (converted[at])
            node_release(converted[at]);
    return status;
}

/* The comparison's answer when operand `which_side` is below, or else above, the other. */
static bool compare_sides(operation which, int which_side, bool below)
{
    scalar sides[2] = {{0}, {0}};
    sides[which_side].integer = below ? -1 : 1;
    return operation_evaluate(which, WF_I64, sides).natural;
}

static bool is_negative_number(const operand *number)
{
    return number->dtype == WF_F64 ? number->value.real < 0
                                   : number->dtype == WF_I64 && number->value.integer < 0;
}

/* In a comparison of integers that no one type holds, the side that is out of reach; else -1. */
static int inexact_side(operation which, const operand *operands, wf_dtype working)
{
    for (int side = 0; side < 2 && operation_table[which].rule == RULE_COMPARE; side++)
        if (!operand_fits(&operands[side], working) ||
            (dtype_is_float(working) && dtype_is_signed(operands[side].dtype) &&
             operands[1 - side].dtype == WF_U64))
            return side;
    return -1;
}

static wf_array compare_exactly(operation which, const wf_array *arrays, const operand *operands,
                                wf_dtype working, int side)
{
    if (!operand_fits(&operands[side], working)) {
        const bool answer = compare_sides(which, side, is_negative_number(&operands[side]));
        return (answer ? wf_equal : wf_not_equal)(arrays[1 - side], arrays[1 - side]);
    }
    const wf_scope scope = wf_scope_begin();
    wf_array naturals[2] = {arrays[0], arrays[1]};
    naturals[side] = wf_astype(arrays[side], WF_U64);
    const wf_array negative = wf_less(arrays[side], array_literal(wf_int(0)));
    const wf_array if_negative = array_literal(wf_bool(compare_sides(which, side, true)));
    return wf_scope_return(scope,
                           wf_where(negative, if_negative, elementwise_apply(which, naturals)));
}

/* 0 for anything but a power whose exponent is a weak scalar. */
static double weak_exponent(operation which, const operand *operands)
{
    return which == OP_POW && operand_is_weak(&operands[1]) && !operands[1].array
               ? scalar_cast(operands[1].dtype, WF_F64, operands[1].value).real
               : 0;
}

/* The cheaper operation that some powers are. */
static operation simplify(operation which, double exponent, wf_dtype working)
{
    if (exponent == 1 || exponent == 2)
        return exponent == 1 ? OP_POSITIVE : OP_SQUARE;
    if (dtype_is_float(working) && (exponent == 0.5 || exponent == -1))
        return exponent > 0 ? OP_SQRT : OP_RECIPROCAL;
    return which;
}

static bool is_two_products(double exponent, wf_dtype working)
{
    return (exponent == 3 || exponent == 4) && !dtype_is_half(working);
}

static wf_array multiply_out(wf_array base, wf_dtype working, bool is_cube)
{
    base = wf_astype(base, working);
    if (dtype_is_float(working))
        return composite_power(base, is_cube ? COMPOSITE_CUBE : COMPOSITE_FOURTH_POWER);
    const wf_array square = wf_square(base);
    return wf_mul(square, is_cube ? base : square);
}

/* A weak exponent whose value is not known yet may turn out to be any that has its own form. */
static wf_array choose_power(const wf_array *arrays, wf_dtype working)
{
    static const double exponents[] = {1, 2, 3, 4, 0.5, -1};
    const wf_scope scope = wf_scope_begin();
    const wf_array base = wf_astype(arrays[0], working);
    wf_array result = wf_pow(base, wf_full(wf_context_of(base), working, WF_SHAPE(), arrays[1]));
    for (size_t at = 0; at < (dtype_is_float(working) ? 6 : 0); at++) {
        const wf_array exponent = array_literal(wf_real(exponents[at]));
        result = wf_where(wf_equal(arrays[1], exponent), wf_pow(base, exponent), result);
    }
    return wf_scope_return(scope, result);
}

static wf_array apply_to_operands(wf_context *context, operation which, const wf_array *arrays,
                                  operand *operands)
{
    wf_dtype working;
    wf_status status = promote_for_operation(context, which, operands, &working);
    /* A symbol may not fit the array's type, and the comparison must be right even then. */
    for (int at = 0; at < 2 && status == WF_OK && operation_table[which].rule == RULE_COMPARE &&
                     dtype_is_integer(working);
         at++) {
        if (operands[at].array && operand_is_weak(&operands[at])) {
            operands[at].flags = 0;
            status = promote_for_operation(context, which, operands, &working);
        }
    }
    if (status != WF_OK)
        return array_error(status);
    if (which == OP_POW && operands[1].array && operand_is_weak(&operands[1]))
        return choose_power(arrays, working);
    const int side = inexact_side(which, operands, working);
    if (side >= 0)
        return compare_exactly(which, arrays, operands, working, side);
    const double exponent = weak_exponent(which, operands);
    if (is_two_products(exponent, working)) {
        const wf_scope scope = wf_scope_begin();
        return wf_scope_return(scope, multiply_out(arrays[0], working, exponent == 3));
    }
    node *made = NULL;
    status = build(context, simplify(which, exponent, working), operands, working, &made);
    return scope_adopt_node(status, made);
}

static bool has_complex(const operand *operands, int count)
{
    for (int at = 0; at < count; at++)
        if (dtype_is_complex(operands[at].dtype))
            return true;
    return false;
}

static wf_array apply_to_complex(wf_context *context, operation which, const wf_array *arrays,
                                 const operand *operands)
{
    wf_shape shape;
    const wf_status status = broadcast_operands(&operation_table[which], operands, &shape);
    return status == WF_OK ? complex_apply(context, which, arrays, operands) : array_error(status);
}

bool elementwise_try(operation which, const operand *operands, operand *result)
{
    if (has_complex(operands, operation_table[which].arity))
        return false;
    wf_context *context = NULL;
    for (int at = 0; at < operation_table[which].arity; at++) {
        node *array = operands[at].array;
        if (array && (array->symbol || (context && array->context != context)))
            return false;
        if (array)
            context = array->context;
    }
    if (!context)
        return operand_acquire("", fold_numbers(which, operands), result) == WF_OK;
    wf_dtype working;
    const double exponent = weak_exponent(which, operands);
    node *made = NULL;
    if (promote_for_operation(context, which, operands, &working) != WF_OK ||
        inexact_side(which, operands, working) >= 0 || is_two_products(exponent, working) ||
        build(context, simplify(which, exponent, working), operands, working, &made) != WF_OK)
        return false;
    *result = (operand){.array = made, .dtype = made->dtype};
    return true;
}

static bool are_numbers(const operand *operands, int count)
{
    for (int at = 0; at < count; at++)
        if (operands[at].array && !(operands[at].array->symbol & SYMBOL_NUMBER))
            return false;
    return true;
}

/* What fold_numbers will give, once the symbols among the operands have values. */
static wf_array fold_symbols(wf_context *context, operation which, const wf_array *arrays,
                             const operand *given)
{
    const int arity = operation_table[which].arity;
    operand operands[NODE_MAX_OPERANDS], samples[NODE_MAX_OPERANDS];
    unsigned flags = SYMBOL_NUMBER | SYMBOL_WEAK | SYMBOL_ON_HOST;
    for (int at = 0; at < arity; at++) {
        operands[at] = given[at];
        samples[at] = symbol_sample(&given[at]);
        flags &= given[at].array               ? given[at].array->symbol
                 : operand_is_weak(&given[at]) ? ~0U
                                               : ~(unsigned)SYMBOL_WEAK;
    }
    operand sample;
    wf_dtype working;
    node *made = NULL;
    const double exponent = flags & SYMBOL_ON_HOST ? 0 : weak_exponent(which, operands);
    wf_status status = operand_acquire("", fold_numbers(which, samples), &sample);
    if (status == WF_OK)
        status = fold_working_type(which, operands, &working);
    /* An integer's power is a float if the exponent is negative. */
    if (status == WF_OK && !(sample.flags & TAG_OVERSIZED) &&
        (operation_gives_bool(which) || sample.dtype == working) &&
        !(which == OP_POW && working == WF_I64 && given[1].array && !(flags & SYMBOL_ON_HOST)))
        status = build(context, simplify(which, exponent, working), given, working, &made);
    if (made) {
        made->symbol = (uint8_t)flags;
        made->sample = sample.value.natural;
    }
    if (made || status == WF_ERROR_MEMORY)
        return scope_adopt_node(status, made);
    wf_array known[NODE_MAX_OPERANDS] = {{0}};
    for (int at = 0; at < arity; at++)
        known[at] = symbol_read(arrays[at]);
    return elementwise_apply(which, known);
}

wf_array elementwise_apply(operation which, const wf_array *arrays)
{
    const operation_row *row = &operation_table[which];
    operand operands[NODE_MAX_OPERANDS];
    wf_context *context;
    const wf_status status =
        operands_acquire_to_build(row->name, (size_t)row->arity, arrays, operands, &context);
    if (status != WF_OK)
        return array_error(status);
    const wf_array result =
        has_complex(operands, row->arity)   ? apply_to_complex(context, which, arrays, operands)
        : !context                          ? fold_numbers(which, operands)
        : are_numbers(operands, row->arity) ? fold_symbols(context, which, arrays, operands)
                                            : apply_to_operands(context, which, arrays, operands);
    operands_release((size_t)row->arity, operands);
    return result;
}

#define PARAMETERS_1 wf_array x
#define PARAMETERS_2 wf_array x, wf_array y
#define PARAMETERS_3 wf_array x, wf_array y, wf_array z
#define ARGUMENTS_1 x
#define ARGUMENTS_2 x, y
#define ARGUMENTS_3 x, y, z
#define OPERATION(id, name, function, arity, ...)                                                  \
    wf_array function(PARAMETERS_##arity)                                                          \
    {                                                                                              \
        return elementwise_apply(OP_##id, (const wf_array[NODE_MAX_OPERANDS]){ARGUMENTS_##arity}); \
    }
#include "codegen/operations.def"
#undef OPERATION

wf_array wf_astype(wf_array x, wf_dtype dtype)
{
    operand from;
    wf_context *context;
    wf_status status = operands_acquire_to_build("astype", 1, &x, &from, &context);
    if (status != WF_OK)
        return array_error(status);
    status = dtype_check("astype", dtype);
    node *converted = NULL;
    if (status == WF_OK && from.array) {
        status = operand_convert("astype", context, &from, dtype, &converted);
        if (status == WF_OK && (from.array->symbol & SYMBOL_ON_HOST) && converted != from.array &&
            converted->symbol) {
            const operand sample = symbol_sample(&from);
            converted->symbol |= SYMBOL_NUMBER;
            converted->sample = wf_astype(number_make(sample.dtype, 0, sample.value), dtype).bits;
        }
    } else if (status == WF_OK && dtype_is_complex(from.dtype) && dtype == WF_BOOL) {
        return number_make(WF_BOOL, 0,
                           (scalar){.natural = from.value.real != 0 || from.imaginary != 0});
    } else if (status == WF_OK) {
        /* A cast that is asked for wraps or saturates, where a weak scalar's would fail. */
        from.flags &= TAG_LITERAL;
        status = operand_convert_number("astype", &from, dtype, &from.value);
        if (status == WF_OK)
            return number_make(dtype, from.flags, from.value);
    }
    operands_release(1, &from);
    return scope_adopt_node(status, converted);
}

/* A weak bound beyond the type's range becomes the end of that range. */
static wf_array bound_within(wf_array bound, wf_dtype dtype)
{
    operand number;
    if (tag_kind_of(bound) != TAG_NUMBER || operand_acquire("clip", bound, &number) != WF_OK ||
        operand_fits(&number, dtype))
        return bound;
    return is_negative_number(&number) ? wf_int(dtype_lowest(dtype))
                                       : wf_uint(dtype_highest(dtype));
}

wf_array wf_clip(wf_array x, wf_array low, wf_array high)
{
    const bool has_low = tag_kind_of(low) != TAG_NONE, has_high = tag_kind_of(high) != TAG_NONE;
    const wf_array arrays[] = {x, has_low ? low : x, has_high ? high : x};
    operand operands[3];
    wf_context *context;
    const wf_status status = operands_acquire("clip", 3, arrays, operands, &context);
    if (status != WF_OK)
        return array_error(status);
    const wf_dtype dtype = promote_operands(context, 3, operands);
    const bool stays_weak = operand_is_weak(&operands[0]);
    const bool is_all_weak =
        stays_weak && operand_is_weak(&operands[1]) && operand_is_weak(&operands[2]);
    operands_release(3, operands);

    const wf_scope scope = wf_scope_begin();
    wf_array result = stays_weak ? x : wf_astype(x, dtype);
    if (has_low)
        result = wf_maximum(result, is_all_weak ? low : bound_within(low, dtype));
    if (has_high)
        result = wf_minimum(result, is_all_weak ? high : bound_within(high, dtype));
    return wf_scope_return(scope, array_rename_failure("clip", result, 0, NULL));
}
