#include "src/ops/promote.h"

typedef enum category { CATEGORY_BOOL, CATEGORY_INTEGER, CATEGORY_FLOAT } category;

static category category_of(wf_dtype dtype)
{
    return dtype == WF_BOOL        ? CATEGORY_BOOL
           : dtype_is_float(dtype) ? CATEGORY_FLOAT
                                   : CATEGORY_INTEGER;
}

/* The smallest float type that holds every value of `dtype`, or float64. */
static wf_dtype float_for(wf_dtype dtype)
{
    if (dtype_is_float(dtype))
        return dtype;
    return dtype_bytes(dtype) == 1 ? WF_F16 : dtype_bytes(dtype) == 2 ? WF_F32 : WF_F64;
}

static wf_dtype promote_pair(wf_dtype first, wf_dtype second)
{
    if (first == second || second == WF_BOOL)
        return first;
    if (first == WF_BOOL)
        return second;
    const wf_dtype wider = dtype_bytes(first) > dtype_bytes(second) ? first : second;
    if (dtype_is_float(first) || dtype_is_float(second)) {
        if (dtype_bytes(first) == 1 || dtype_bytes(second) == 1)
            return wider;
        return float_for(first) == WF_F64 || float_for(second) == WF_F64 ? WF_F64 : WF_F32;
    }
    if (dtype_is_signed(first) == dtype_is_signed(second) ||
        (dtype_is_signed(wider) && dtype_bytes(first) != dtype_bytes(second)))
        return wider;
    return dtype_bytes(wider) == 8 ? WF_F64 : dtype_signed_of(2 * dtype_bytes(wider));
}

wf_dtype promote_default_float(const wf_context *context)
{
    return context ? (wf_dtype)context_option(context, WF_OPT_DEFAULT_FLOAT) : WF_F64;
}

/* float64 that no operand brought is the context's choice. */
static wf_dtype settle_float(const wf_context *context, wf_dtype found, size_t count,
                             const operand *operands)
{
    for (size_t at = 0; found == WF_F64 && at < count; at++)
        if (dtype_real_of(operands[at].dtype) == WF_F64 && !operand_is_weak(&operands[at]))
            return WF_F64;
    return found == WF_F64 ? promote_default_float(context) : found;
}

/* A complex type promotes as its parts do. */
wf_dtype promote_operands(const wf_context *context, size_t count, const operand *operands)
{
    wf_dtype strong = WF_BOOL;
    bool is_complex = false;
    category weak = CATEGORY_BOOL;
    for (size_t at = 0; at < count; at++) {
        const operand *each = &operands[at];
        const category own = each->flags & TAG_OVERSIZED ? CATEGORY_INTEGER
                                                         : category_of(dtype_real_of(each->dtype));
        is_complex |= dtype_is_complex(each->dtype);
        if (!operand_is_weak(each))
            strong = promote_pair(strong, dtype_real_of(each->dtype));
        else if (own > weak)
            weak = own;
    }
    if (weak > category_of(strong))
        strong = weak == CATEGORY_FLOAT ? WF_F64 : WF_I64;
    strong = settle_float(context, strong, count, operands);
    return is_complex ? dtype_complex_of(strong) : strong;
}

/* Each integer operand finds its own float, so int8 with uint8 is float16. */
static wf_dtype promote_to_float(const wf_context *context, wf_dtype promoted, size_t count,
                                 const operand *operands)
{
    wf_dtype found = WF_F16;
    bool from_bool = true;
    for (size_t at = 0; at < count; at++) {
        if (operand_is_weak(&operands[at]))
            continue;
        found = promote_pair(found, float_for(operands[at].dtype));
        from_bool &= operands[at].dtype == WF_BOOL;
    }
    return settle_float(context, from_bool ? float_for(promoted) : found, count, operands);
}

wf_dtype promote_for_total(wf_dtype dtype)
{
    return dtype_is_inexact(dtype) ? dtype : dtype_is_unsigned(dtype) ? WF_U64 : WF_I64;
}

static wf_status promote_to_words(const operation_row *row, const operand *operands,
                                  wf_dtype *working)
{
    *working = WF_U64;
    for (int at = 0; at < row->arity; at++)
        if (dtype_is_float(operands[at].dtype))
            return error_set(WF_ERROR_TYPE, "%s: needs integers, not %s", row->name,
                             wf_dtype_name(operands[at].dtype));
    return WF_OK;
}

wf_status promote_for_operation(const wf_context *context, operation which, const operand *operands,
                                wf_dtype *working)
{
    const operation_row *row = &operation_table[which];
    if (row->rule == RULE_WORDS)
        return promote_to_words(row, operands, working);
    const size_t skipped = row->rule == RULE_SELECT, count = (size_t)row->arity - skipped;
    const wf_dtype promoted = promote_operands(context, count, operands + skipped);
    const bool is_float = dtype_is_float(promoted);
    *working = promoted;
    if (row->rule == RULE_NUMBER && promoted == WF_BOOL)
        return error_set(WF_ERROR_TYPE,
                         "%s: not defined for bool; use a logical function, or astype first",
                         row->name);
    if ((row->rule == RULE_BITS || row->rule == RULE_SHIFT) && is_float)
        return error_set(WF_ERROR_TYPE, "%s: needs integers, but its operands promote to %s",
                         row->name, wf_dtype_name(promoted));
    if ((row->rule == RULE_WIDEN || row->rule == RULE_SHIFT) && promoted == WF_BOOL)
        *working = WF_I8;
    else if (row->rule == RULE_DIVIDE && !is_float)
        *working = promote_default_float(context);
    else if ((row->rule == RULE_FLOAT || row->rule == RULE_CLASSIFY) && !is_float)
        *working = promote_to_float(context, promoted, count, operands);
    else if (row->rule == RULE_LOGICAL)
        *working = WF_BOOL;
    else if (which == OP_ROUND && promoted == WF_BOOL)
        *working = WF_F16;
    /* Any float type tells an integer's sign, and that it is finite. */
    if (row->rule == RULE_CLASSIFY && !is_float)
        *working = WF_F32;
    return WF_OK;
}
