/* Taking complex arrays apart, and putting them together. */
#include "src/ops/complex.h"

#include "src/graph/array.h"
#include "src/graph/pairs.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/graph/symbol.h"
#include "src/ops/promote.h"

#include <weft/weft.h>

wf_array wf_complex(double real, double imaginary)
{
    return tag_make_complex(real, imaginary);
}

static wf_array convert(wf_array array, wf_status (*conversion)(node *, node **))
{
    node *source = NULL, *made = NULL;
    wf_status status = operand_node_to_build("complex", array, &source);
    if (status == WF_OK)
        status = conversion(source, &made);
    node_release(source);
    return scope_adopt_node(status, made);
}

wf_array complex_to_pairs(wf_array array)
{
    return convert(array, pairs_of);
}

wf_array complex_from_pairs(wf_array pairs)
{
    return convert(pairs, pairs_to_complex);
}

/* A node of its own for a weak symbol that varies. */
static wf_status make_weak(node **number)
{
    node *plain = *number;
    const node_fields same = {.kind = dtype_is_complex(plain->dtype) ? NODE_RESHAPE : NODE_MAP,
                              .operation = OP_POSITIVE,
                              .dtype = plain->dtype,
                              .operands = {plain}};
    const wf_status status = node_create(plain->context, &same, number);
    if (status == WF_OK)
        (*number)->symbol = SYMBOL_NUMBER | SYMBOL_WEAK;
    node_release(plain);
    return status;
}

static wf_array take_part(const char *caller, wf_array x, int part)
{
    operand given;
    wf_context *context;
    wf_status status = operands_acquire_to_build(caller, 1, &x, &given, &context);
    if (status != WF_OK)
        return array_error(status);
    wf_array result;
    if (!dtype_is_complex(given.dtype)) {
        result = part == 0             ? array_temporary(x)
                 : symbol_is_number(x) ? number_make(given.dtype, given.flags, (scalar){0})
                                       : wf_zeros(context, given.dtype, node_shape(given.array));
    } else if (!given.array) {
        result = wf_real(part ? given.imaginary : given.value.real);
    } else {
        node *found = NULL;
        status = pairs_part(given.array, part, &found);
        if (status == WF_OK && operand_is_weak(&given))
            status = make_weak(&found);
        result = scope_adopt_node(status, found);
    }
    operands_release(1, &given);
    return result;
}

wf_array wf_real_part(wf_array x)
{
    return take_part("real", x, 0);
}

wf_array wf_imag_part(wf_array x)
{
    return take_part("imag", x, 1);
}

static wf_status join(wf_context *context, const wf_array *arrays, const operand *parts,
                      node **made)
{
    const bool is_weak = operand_is_weak(&parts[0]) && operand_is_weak(&parts[1]);
    const operand promoted[] = {parts[0], parts[1], {.dtype = WF_C128, .flags = TAG_WEAK}};
    const wf_dtype dtype = is_weak ? WF_F64 : dtype_real_of(promote_operands(context, 3, promoted));
    wf_shape shape = wf_shape_of(arrays[0]);
    const wf_shape other = wf_shape_of(arrays[1]), first = shape;
    if (!shape_broadcast(&shape, (int)other.rank, other.extents))
        return error_set(WF_ERROR_SHAPE, "complex: shapes %s and %s do not broadcast",
                         SHAPE_TEXT(first.rank, first.extents),
                         SHAPE_TEXT(other.rank, other.extents));
    const wf_scope scope = wf_scope_begin();
    node *filled[2] = {NULL, NULL};
    wf_status status = WF_OK;
    for (int at = 0; status == WF_OK && at < 2; at++)
        status = operand_node("complex", wf_full(context, dtype, shape, arrays[at]), &filled[at]);
    wf_scope_end(scope);
    if (status == WF_OK)
        status = pairs_join(filled[0], filled[1], made);
    if (status == WF_OK && is_weak)
        (*made)->symbol = SYMBOL_NUMBER | SYMBOL_WEAK;
    node_release(filled[0]);
    node_release(filled[1]);
    return status;
}

wf_array wf_complex_from(wf_array real, wf_array imaginary)
{
    const wf_array arrays[] = {real, imaginary};
    operand parts[2];
    wf_context *context;
    wf_status status = operands_acquire_to_build("complex", 2, arrays, parts, &context);
    if (status != WF_OK)
        return array_error(status);
    node *made = NULL;
    double values[2];
    if (dtype_is_complex(parts[0].dtype) || dtype_is_complex(parts[1].dtype))
        status = error_set(WF_ERROR_TYPE, "complex: the parts must be real");
    else if (context)
        status = join(context, arrays, parts, &made);
    else if ((status = wf_read_real(real, &values[0])) == WF_OK &&
             (status = wf_read_real(imaginary, &values[1])) == WF_OK)
        return wf_complex(values[0], values[1]);
    operands_release(2, parts);
    return scope_adopt_node(status, made);
}

wf_array wf_conj(wf_array x)
{
    if (!dtype_is_complex(wf_dtype_of(x)))
        return take_part("conj", x, 0);
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(scope, wf_complex_from(wf_real_part(x), wf_negative(wf_imag_part(x))));
}

wf_array wf_angle(wf_array x)
{
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(scope, wf_atan2(take_part("angle", x, 1), take_part("angle", x, 0)));
}
