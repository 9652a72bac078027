#include "src/formula/invocation.h"

#include "src/formula/constants.h"
#include "src/graph/array.h"

#include <limits.h>
#include <weft/weft.h>

void invocation_check(invocation *current, wf_status status)
{
    if (status == WF_OK || current->failed)
        return;
    current->failed = true;
    current->failure = array_error(status);
}

static span parameter_name(const invocation *current, int parameter)
{
    return function_first_name(current->callee->parameters[parameter]);
}

static void refuse(invocation *current, int parameter, const value *item, const char *wanted)
{
    const span name = parameter_name(current, parameter);
    invocation_fail(current, WF_ERROR_TYPE, "%.*s must be %s, not %s", SPAN_PRINTED(name), wanted,
                    value_describe(item));
}

wf_context *invocation_context(invocation *current)
{
    wf_context *context = NULL;
    invocation_check(current, binding_require_context(current->bound, &context));
    return context;
}

wf_array argument_item_array(invocation *current, int parameter, const value *item)
{
    if (item->kind == FORMULA_ARRAY)
        return item->array;
    if (value_is_sequence(item))
        return value_sequence_to_array(invocation_context(current), item, WF_NO_DTYPE);
    refuse(current, parameter, item, "an array or a number");
    return current->failure;
}

wf_array argument_array(invocation *current, int parameter)
{
    return argument_item_array(current, parameter, &current->arguments[parameter]);
}

wf_array argument_array_or(invocation *current, int parameter, wf_array fallback)
{
    return value_is_given(&current->arguments[parameter]) ? argument_array(current, parameter)
                                                          : fallback;
}

wf_array argument_as_array(invocation *current, wf_array array)
{
    return wf_is_weak(array) ? wf_full(invocation_context(current), WF_NO_DTYPE, WF_SHAPE(), array)
                             : array;
}

wf_array argument_subject(invocation *current)
{
    return argument_as_array(current, argument_array(current, 0));
}

wf_array argument_flattened_without_axis(invocation *current, int parameter, int axis)
{
    const wf_array x = argument_as_array(current, argument_array(current, parameter));
    return value_is_given(&current->arguments[axis]) ? x : wf_reshape(x, WF_SHAPE(-1));
}

static int64_t item_integer(invocation *current, int parameter, const value *item)
{
    int64_t integer = 0;
    if (value_is_integer(item))
        invocation_check(current, wf_read_int(item->array, &integer));
    else
        refuse(current, parameter, item, "an integer");
    return integer;
}

static bool is_left_out(const invocation *current, int parameter)
{
    return parameter >= current->callee->required &&
           !value_is_given(&current->arguments[parameter]);
}

int64_t argument_integer(invocation *current, int parameter, int64_t fallback)
{
    if (is_left_out(current, parameter))
        return fallback;
    return item_integer(current, parameter, &current->arguments[parameter]);
}

int argument_axis(invocation *current, int parameter, int fallback)
{
    const int64_t axis = argument_integer(current, parameter, fallback);
    if (axis >= INT_MIN && axis <= INT_MAX)
        return (int)axis;
    invocation_fail(current, WF_ERROR_ARGUMENT, "axis %lld is out of range", (long long)axis);
    return 0;
}

double argument_real(invocation *current, int parameter, double fallback)
{
    const value *item = &current->arguments[parameter];
    double real = fallback;
    if (item->kind == FORMULA_ARRAY && wf_is_weak(item->array))
        invocation_check(current, wf_read_real(item->array, &real));
    else if (!is_left_out(current, parameter))
        refuse(current, parameter, item, "a number");
    return real;
}

bool argument_truth(invocation *current, int parameter, bool fallback)
{
    return argument_real(current, parameter, fallback) != 0;
}

wf_dtype argument_dtype(invocation *current, int parameter, wf_dtype fallback)
{
    if (is_left_out(current, parameter))
        return fallback;
    value item = current->arguments[parameter];
    if (item.kind == FORMULA_STRING) {
        const span name = item.string;
        /* In a string NumPy counts bytes, so its "i8" is not our i8. */
        if (!span_among(name, "i8|u8"))
            item = constant_find(name, false);
        if (item.kind != FORMULA_DTYPE)
            invocation_fail(current, WF_ERROR_TYPE, "'%.*s' is not a type's name, such as 'int64'",
                            SPAN_PRINTED(name));
    }
    if (item.kind == FORMULA_DTYPE)
        return item.dtype;
    refuse(current, parameter, &item, "a type such as float32");
    return WF_F64;
}

wf_shape argument_item_shape(invocation *current, int parameter, const value *item)
{
    const bool is_sequence = value_is_sequence(item);
    const value *items = is_sequence ? item->items : item;
    wf_shape shape = {.rank = is_sequence ? item->count : 1};
    if (shape.rank > WF_MAX_RANK) {
        const span name = parameter_name(current, parameter);
        invocation_fail(current, WF_ERROR_LIMIT, "%.*s has %d items, and the highest rank is %d",
                        SPAN_PRINTED(name), item->count, WF_MAX_RANK);
        shape.rank = 0;
    }
    for (int64_t axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] = item_integer(current, parameter, &items[axis]);
    return shape;
}

wf_shape argument_shape(invocation *current, int parameter)
{
    return argument_item_shape(current, parameter, &current->arguments[parameter]);
}

wf_axes argument_axes(invocation *current, int parameter)
{
    if (is_left_out(current, parameter))
        return WF_ALL_AXES;
    const wf_shape listed = argument_shape(current, parameter);
    return wf_axes_make((size_t)listed.rank, listed.extents);
}

int argument_choice(invocation *current, int parameter, const char *choices, int fallback)
{
    const value *item = &current->arguments[parameter];
    if (is_left_out(current, parameter))
        return fallback;
    const char *rest = choices;
    for (int at = 0; item->kind == FORMULA_STRING && *rest; at++)
        if (span_equal(item->string, span_next_name(&rest)))
            return at;
    const span name = parameter_name(current, parameter);
    invocation_fail(current, WF_ERROR_ARGUMENT, "%.*s must be one of the strings %s",
                    SPAN_PRINTED(name), choices);
    return fallback;
}

size_t argument_arrays(invocation *current, int first, int most, wf_array *arrays)
{
    int count = 0;
    for (; count < most && current->arguments[first + count].kind != FORMULA_ABSENT; count++)
        arrays[count] = argument_array(current, first + count);
    return (size_t)count;
}

value invocation_tuple(invocation *current, wf_status status, size_t count, const wf_array *arrays)
{
    value tuple = {.kind = FORMULA_NONE};
    invocation_check(current, status);
    for (size_t at = 0; at < count && !current->failed; at++) {
        invocation_check(current, value_check_fresh(arrays[at]));
        current->storage[at] = value_of(arrays[at]);
    }
    if (!current->failed)
        invocation_check(current,
                         value_sequence(FORMULA_TUPLE, current->storage, (int32_t)count, &tuple));
    return tuple;
}

void invocation_mention_unnamed(const bindings *bound)
{
    for (size_t position = 0; position < bound->count; position++) {
        if (binding_name(bound, position).length == 0) {
            error_format("%s%s an argument that is not a plain variable has no name: use its "
                         "position, as in $%zu",
                         wf_last_error(), strchr(wf_last_error(), '?') ? " Also," : ";",
                         position + 1);
            return;
        }
    }
}
