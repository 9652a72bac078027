/* A call in progress, and the conversion of its arguments.
 *
 * A conversion that fails records the first failure and gives a harmless value, so a handler needs
 * no checks: its result is discarded. */
#ifndef WEFT_SRC_FORMULA_CALL_H
#define WEFT_SRC_FORMULA_CALL_H

#include "src/formula/binding.h"
#include "src/formula/function.h"

struct call {
    const function *callee;
    value arguments[FUNCTION_MOST_PARAMETERS]; /* by parameter */
    value *storage;
    const bindings *bound;
    bool failed;
    wf_array failure;
};

/* Records `status`, unless it is WF_OK, with the thread's message. */
void call_check(call *current, wf_status status);
#define call_fail(current, status, ...) call_check(current, error_set(status, __VA_ARGS__))

/* Where new arrays go. Having no context is a failure. */
wf_context *call_context(call *current);

/* `fallback` stands in for an argument that is absent or None. */
wf_array call_array(call *current, int parameter);
wf_array call_array_or(call *current, int parameter, wf_array fallback);
int64_t call_integer(call *current, int parameter, int64_t fallback);
int call_axis(call *current, int parameter, int fallback);
double call_real(call *current, int parameter, double fallback);
bool call_truth(call *current, int parameter, bool fallback);
wf_dtype call_dtype(call *current, int parameter, wf_dtype fallback);

/* A number becomes an array of rank 0, as it does in NumPy's functions that are not element-wise.
 * The subject is the first argument. */
wf_array call_as_array(call *current, wf_array array);
wf_array call_subject(call *current);

/* The array, flattened if the parameter `axis` is absent or None. */
wf_array call_flattened_without_axis(call *current, int parameter, int axis);

/* One integer, or a tuple or list of them. No axes given means all of them. */
wf_shape call_shape(call *current, int parameter);
wf_axes call_axes(call *current, int parameter);

/* The same conversions for a part of an argument. */
wf_array call_item_array(call *current, int parameter, const value *item);
wf_shape call_item_shape(call *current, int parameter, const value *item);

/* Adds to the message about an unknown name how to reach an argument that has none. */
void call_mention_unnamed(const bindings *bound);

#endif
