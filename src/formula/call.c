#include "src/formula/call.h"

#include "src/formula/constants.h"
#include "src/graph/array.h"

#include <limits.h>
#include <weft/weft.h>

void call_check(call *current, wf_status status)
{
    if (status == WF_OK || current->failed)
        return;
    current->failed = true;
    current->failure = array_error(status);
}

static span parameter_name(const call *current, int parameter)
{
    return function_first_name(current->callee->parameters[parameter]);
}

static void refuse(call *current, int parameter, const value *item, const char *wanted)
{
    const span name = parameter_name(current, parameter);
    call_fail(current, WF_ERROR_TYPE, "%.*s must be %s, not %s", SPAN_PRINTED(name), wanted,
              value_describe(item));
}

wf_context *call_context(call *current)
{
    wf_context *context = NULL;
    call_check(current, binding_require_context(current->bound, &context));
    return context;
}

wf_array call_item_array(call *current, int parameter, const value *item)
{
    if (item->kind == VALUE_ARRAY)
        return item->array;
    if (value_is_sequence(item))
        return value_sequence_to_array(call_context(current), item, WF_NO_DTYPE);
    refuse(current, parameter, item, "an array or a number");
    return current->failure;
}

wf_array call_array(call *current, int parameter)
{
    return call_item_array(current, parameter, &current->arguments[parameter]);
}

wf_array call_array_or(call *current, int parameter, wf_array fallback)
{
    return value_is_given(&current->arguments[parameter]) ? call_array(current, parameter)
                                                          : fallback;
}

wf_array call_as_array(call *current, wf_array array)
{
    return wf_is_weak(array) ? wf_full(call_context(current), WF_NO_DTYPE, WF_SHAPE(), array)
                             : array;
}

wf_array call_subject(call *current)
{
    return call_as_array(current, call_array(current, 0));
}

wf_array call_flattened_without_axis(call *current, int parameter, int axis)
{
    const wf_array x = call_as_array(current, call_array(current, parameter));
    return value_is_given(&current->arguments[axis]) ? x : wf_reshape(x, WF_SHAPE(-1));
}

static int64_t item_integer(call *current, int parameter, const value *item)
{
    int64_t integer = 0;
    if (value_is_integer(item))
        call_check(current, wf_read_int(item->array, &integer));
    else
        refuse(current, parameter, item, "an integer");
    return integer;
}

static bool is_left_out(const call *current, int parameter)
{
    return parameter >= current->callee->required &&
           !value_is_given(&current->arguments[parameter]);
}

int64_t call_integer(call *current, int parameter, int64_t fallback)
{
    if (is_left_out(current, parameter))
        return fallback;
    return item_integer(current, parameter, &current->arguments[parameter]);
}

int call_axis(call *current, int parameter, int fallback)
{
    const int64_t axis = call_integer(current, parameter, fallback);
    if (axis >= INT_MIN && axis <= INT_MAX)
        return (int)axis;
    call_fail(current, WF_ERROR_ARGUMENT, "axis %lld is out of range", (long long)axis);
    return 0;
}

double call_real(call *current, int parameter, double fallback)
{
    const value *item = &current->arguments[parameter];
    double real = fallback;
    if (item->kind == VALUE_ARRAY && wf_is_weak(item->array))
        call_check(current, wf_read_real(item->array, &real));
    else if (!is_left_out(current, parameter))
        refuse(current, parameter, item, "a number");
    return real;
}

bool call_truth(call *current, int parameter, bool fallback)
{
    return call_real(current, parameter, fallback) != 0;
}

wf_dtype call_dtype(call *current, int parameter, wf_dtype fallback)
{
    if (is_left_out(current, parameter))
        return fallback;
    value item = current->arguments[parameter];
    if (item.kind == VALUE_STRING) {
        const span name = item.string;
        /* In a string NumPy counts bytes, so its "i8" is not our i8. */
        if (!span_among(name, "i8|u8"))
            item = constant_find(name, false);
        if (item.kind != VALUE_DTYPE)
            call_fail(current, WF_ERROR_TYPE, "'%.*s' is not a type's name, such as 'int64'",
                      SPAN_PRINTED(name));
    }
    if (item.kind == VALUE_DTYPE)
        return item.dtype;
    refuse(current, parameter, &item, "a type such as float32");
    return WF_F64;
}

wf_shape call_item_shape(call *current, int parameter, const value *item)
{
    const bool is_sequence = value_is_sequence(item);
    const value *items = is_sequence ? item->items : item;
    wf_shape shape = {.rank = is_sequence ? item->count : 1};
    if (shape.rank > WF_MAX_RANK) {
        const span name = parameter_name(current, parameter);
        call_fail(current, WF_ERROR_LIMIT, "%.*s has %d items, and the highest rank is %d",
                  SPAN_PRINTED(name), item->count, WF_MAX_RANK);
        shape.rank = 0;
    }
    for (int64_t axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] = item_integer(current, parameter, &items[axis]);
    return shape;
}

wf_shape call_shape(call *current, int parameter)
{
    return call_item_shape(current, parameter, &current->arguments[parameter]);
}

wf_axes call_axes(call *current, int parameter)
{
    if (is_left_out(current, parameter))
        return WF_ALL_AXES;
    const wf_shape listed = call_shape(current, parameter);
    return wf_axes_make((size_t)listed.rank, listed.extents);
}

void call_mention_unnamed(const bindings *bound)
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
