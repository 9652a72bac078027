/* Indexing by arrays, and the functions that count before they select. */
#include "src/formula/invocation.h"

#include <weft/weft.h>

static value call_take(invocation *current)
{
    const wf_array x = argument_flattened_without_axis(current, 0, 2),
                   indices = argument_array(current, 1);
    return value_of(wf_take(x, indices, argument_axis(current, 2, 0)));
}

static value call_take_along_axis(invocation *current)
{
    const bool flattens = current->arguments[2].kind == FORMULA_NONE;
    const wf_array x =
        flattens ? argument_flattened_without_axis(current, 0, 2) : argument_subject(current);
    const wf_array indices = argument_array(current, 1);
    return value_of(wf_take_along_axis(x, indices, argument_axis(current, 2, -1)));
}

static wf_scatter_mode scatter_mode(invocation *current)
{
    static const char *const names[] = {[WF_SCATTER_SET] = "set",
                                        [WF_SCATTER_ADD] = "add",
                                        [WF_SCATTER_MIN] = "min",
                                        [WF_SCATTER_MAX] = "max"};
    const value *mode = &current->arguments[4];
    for (int at = 0; mode->kind == FORMULA_STRING && at <= WF_SCATTER_MAX; at++)
        if (span_is(mode->string, names[at]))
            return (wf_scatter_mode)at;
    if (mode->kind != FORMULA_ABSENT)
        invocation_fail(current, WF_ERROR_ARGUMENT, "mode must be 'set', 'add', 'min' or 'max'");
    return WF_SCATTER_SET;
}

static value scatter_with(invocation *current,
                          wf_array (*scatter)(wf_array, wf_array, wf_array, int, wf_scatter_mode),
                          int usual_axis)
{
    const wf_array x = argument_subject(current), indices = argument_array(current, 1);
    const wf_array values = argument_array(current, 2);
    const int axis = argument_axis(current, 3, usual_axis);
    return value_of(scatter(x, indices, values, axis, scatter_mode(current)));
}

static value call_scatter(invocation *current)
{
    return scatter_with(current, wf_scatter, 0);
}

static value call_scatter_along_axis(invocation *current)
{
    return scatter_with(current, wf_scatter_along_axis, -1);
}

static value call_nonzero(invocation *current)
{
    const wf_array rows = wf_nonzero(argument_subject(current));
    value tuple = value_of(rows);
    if (wf_check(rows) != WF_OK)
        return tuple;
    const int32_t count = (int32_t)wf_extent(rows, 0);
    for (int32_t at = 0; at < count; at++)
        current->storage[at] = value_of(WF_SLICE(rows, WF_AT(at)));
    invocation_check(current, value_sequence(FORMULA_TUPLE, current->storage, count, &tuple));
    return tuple;
}

static value call_flatnonzero(invocation *current)
{
    return value_of(wf_flatnonzero(argument_subject(current)));
}

static value call_bincount(invocation *current)
{
    const wf_array x = argument_subject(current),
                   weights = argument_array_or(current, 1, (wf_array){0, 0});
    return value_of(wf_bincount(x, weights, argument_integer(current, 2, 0)));
}

#define SCATTER .parameters = {"x|a", "indices", "values", "axis", "mode"}, 3, 5

const function functions_index[] = {
    {"take", call_take, .parameters = {"x|a", "indices", "axis"}, 2, 3},
    {"take_along_axis", call_take_along_axis, .parameters = {"x|arr", "indices", "axis"}, 2, 3},
    {"scatter", call_scatter, SCATTER},
    {"scatter_along_axis", call_scatter_along_axis, SCATTER},
    {"nonzero", call_nonzero, .parameters = {"x|a"}, 1, 1, .storage = WF_MAX_RANK},
    {"flatnonzero", call_flatnonzero, .parameters = {"x|a"}, 1, 1},
    {"bincount", call_bincount, .parameters = {"x", "weights", "minlength"}, 1, 3},
    {.names = NULL},
};
