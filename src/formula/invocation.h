/* A call in progress, and the conversion of its arguments.
 *
 * A conversion that fails records the first failure and gives a harmless value, so a handler needs
 * no checks: its result is discarded. */
#ifndef WEFT_SRC_FORMULA_INVOCATION_H
#define WEFT_SRC_FORMULA_INVOCATION_H

#include "src/formula/binding.h"
#include "src/formula/function.h"

struct invocation {
    const function *callee;
    value arguments[FUNCTION_MOST_PARAMETERS]; /* by parameter */
    value *storage;
    const bindings *bound;
    bool failed;
    wf_array failure;
};

/* Records `status`, unless it is WF_OK, with the thread's message. */
void invocation_check(invocation *current, wf_status status);
#define invocation_fail(current, status, ...) \
    invocation_check(current, error_set(status, __VA_ARGS__))

/* Where new arrays go. Having no context is a failure. */
wf_context *invocation_context(invocation *current);

/* `fallback` stands in for an argument that is absent or None. */
wf_array argument_array(invocation *current, int parameter);
wf_array argument_array_or(invocation *current, int parameter, wf_array fallback);
int64_t argument_integer(invocation *current, int parameter, int64_t fallback);
int argument_axis(invocation *current, int parameter, int fallback);
double argument_real(invocation *current, int parameter, double fallback);
bool argument_truth(invocation *current, int parameter, bool fallback);
wf_dtype argument_dtype(invocation *current, int parameter, wf_dtype fallback);

/* A number becomes an array of rank 0, as it does in NumPy's functions that are not element-wise.
 * The subject is the first argument. */
wf_array argument_as_array(invocation *current, wf_array array);
wf_array argument_subject(invocation *current);

/* The array, flattened if the parameter `axis` is absent or None. */
wf_array argument_flattened_without_axis(invocation *current, int parameter, int axis);

/* One integer, or a tuple or list of them. No axes given means all of them. */
wf_shape argument_shape(invocation *current, int parameter);
wf_axes argument_axes(invocation *current, int parameter);

/* The position of a string among the '|'-separated choices. */
int argument_choice(invocation *current, int parameter, const char *choices, int fallback);

/* Those of `most` parameters that are given, up to the first that is not. Gives how many. */
size_t argument_arrays(invocation *current, int first, int most, wf_array *arrays);

/* A tuple in the call's storage, unless `status` or one of the arrays is a failure. */
value invocation_tuple(invocation *current, wf_status status, size_t count, const wf_array *arrays);

/* The same conversions for a part of an argument. */
wf_array argument_item_array(invocation *current, int parameter, const value *item);
wf_shape argument_item_shape(invocation *current, int parameter, const value *item);

/* Adds to the message about an unknown name how to reach an argument that has none. */
void invocation_mention_unnamed(const bindings *bound);

#endif
