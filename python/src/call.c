/* A function of the formula language, called with Python's arguments. Every operation of the
 * package is one of these, so its parameters and its meaning are the formula's. */
#include "extension.h"

#include "src/formula/machine.h"

enum { MOST_STORAGE = 64 };

typedef struct function_object {
    PyObject ob_base;
    const function *callee;
    span name; /* in the callee's row */
    conversion_role roles[FUNCTION_MOST_PARAMETERS];
} function_object;

static conversion_role role_of(span callee, span parameter)
{
    if (span_among(parameter, "dtype|type|from_|to") || span_is(callee, "result_type"))
        return CONVERT_DTYPE;
    if (span_among(parameter, "bins|repeats|seed|stream"))
        return CONVERT_INDEX;
    const bool is_setting =
        span_among(callee, "arange|broadcast_shapes") ||
        span_among(parameter,
                   "axis|axes|axis1|axis2|shape|size|n|k|n_rows|n_cols|num|offset|shift|"
                   "source|destination|repetitions|pad_width|keepdims|correction|decimals|"
                   "ord|s|d|minlength|window_shape|edge_order|ddof|endpoint|descending|"
                   "stable|include_initial|upper|full_matrices|compute_uv|rowvar|bias|density|"
                   "deg|equal_nan|assume_unique|invert|return_index|return_inverse|return_counts");
    return is_setting ? CONVERT_SETTING : CONVERT_OPERAND;
}

static int parameter_count(const function *callee)
{
    int count = 0;
    while (count < FUNCTION_MOST_PARAMETERS && callee->parameters[count])
        count++;
    return count;
}

static PyObject *function_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "s", &name))
        return NULL;
    const function *callee = function_find(span_of(name));
    if (!callee || callee->storage > MOST_STORAGE)
        return PyErr_Format(PyExc_LookupError, "Weft has no function '%s'", name);
    function_object *made = (function_object *)type->tp_alloc(type, 0);
    if (!made)
        return NULL;
    made->callee = callee;
    made->name = function_first_name(callee->names);
    for (int at = 0; at < parameter_count(callee); at++)
        made->roles[at] = role_of(made->name, function_first_name(callee->parameters[at]));
    return (PyObject *)made;
}

static bool refuse(const function_object *self, const char *problem, span name)
{
    error_format("%.*s %s '%.*s'", SPAN_PRINTED(self->name), problem, SPAN_PRINTED(name));
    return raise_status(WF_ERROR_TYPE);
}

/* Puts each argument at its parameter's place. `device` is a keyword of every function. */
static bool match(const function_object *self, PyObject *arguments, PyObject *keywords,
                  PyObject **given, PyObject **device)
{
    const function *callee = self->callee;
    if (PyTuple_GET_SIZE(arguments) > callee->positional)
        return raise_status(error_set(WF_ERROR_TYPE, "%.*s takes at most %d positional argument%s",
                                      SPAN_PRINTED(self->name), callee->positional,
                                      callee->positional == 1 ? "" : "s"));
    for (Py_ssize_t at = 0; at < PyTuple_GET_SIZE(arguments); at++)
        given[at] = PyTuple_GET_ITEM(arguments, at);
    PyObject *key, *object;
    for (Py_ssize_t cursor = 0; keywords && PyDict_Next(keywords, &cursor, &key, &object);) {
        const char *spelled = PyUnicode_AsUTF8(key);
        if (!spelled)
            return false;
        const span name = span_of(spelled);
        const int parameter = function_parameter(callee, name);
        if (parameter >= 0 && given[parameter])
            return refuse(self, "is given two values for", name);
        if (parameter >= 0)
            given[parameter] = object;
        else if (span_is(name, "device"))
            *device = object;
        /* NumPy passes these on as None, even where they mean nothing. */
        else if (object != Py_None || !(span_is(name, "out") || span_is(name, "dtype")))
            return refuse(self, "has no parameter", name);
    }
    for (int at = 0; at < callee->required; at++)
        if (!given[at])
            return refuse(self, "needs its argument", function_first_name(callee->parameters[at]));
    return true;
}

static PyObject *run(const function_object *self, conversion *state, PyObject *const *given)
{
    value arguments[FUNCTION_MOST_PARAMETERS] = {{0}}, storage[MOST_STORAGE], result;
    for (int at = 0; at < FUNCTION_MOST_PARAMETERS; at++)
        if (given[at] && !convert_object(state, given[at], self->roles[at], &arguments[at]))
            return NULL;
    visit current;
    if (!visit_begin(&current))
        return NULL;
    const wf_status status = machine_call(&(bindings){.context = state->context}, self->callee,
                                          arguments, storage, &result);
    if (status != WF_OK)
        error_rename(self->name.start, self->name.length);
    return visit_end(&current, status) ? convert_value(state, &result) : NULL;
}

static PyObject *function_call(PyObject *object, PyObject *arguments, PyObject *keywords)
{
    const function_object *self = (function_object *)object;
    PyObject *given[FUNCTION_MOST_PARAMETERS] = {0}, *device = Py_None;
    conversion state;
    if (!match(self, arguments, keywords, given, &device) ||
        !conversion_begin(&state, device, FUNCTION_MOST_PARAMETERS, given))
        return NULL;
    PyObject *result = run(self, &state, given);
    conversion_end(&state);
    if (result && self->callee->fields && PyTuple_Check(result))
        Py_SETREF(result, PyObject_CallMethod(object, "_name_fields", "(O)", result));
    else if (result && device != Py_None && array_is(result))
        Py_SETREF(result, PyObject_CallMethod(result, "to_device", "(O)", device));
    return result;
}

/* The parameters with their aliases, how many are required and may be positional, and the fields.
 */
static PyObject *describe(PyObject *object, PyObject *unused)
{
    (void)unused;
    const function *callee = ((function_object *)object)->callee;
    PyObject *names = PyTuple_New(parameter_count(callee));
    for (Py_ssize_t at = 0; names && at < PyTuple_GET_SIZE(names); at++) {
        PyObject *name = PyUnicode_FromString(callee->parameters[at]);
        if (name)
            PyTuple_SET_ITEM(names, at, name);
        else
            Py_CLEAR(names);
    }
    return Py_BuildValue("Niis", names, callee->required, callee->positional,
                         callee->fields ? callee->fields : "");
}

PyTypeObject function_base = {PyVarObject_HEAD_INIT(NULL, 0).tp_name = "weft._core.Function",
                              .tp_basicsize = sizeof(function_object),
                              .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                              .tp_new = function_new,
                              .tp_call = function_call,
                              .tp_methods =
                                  (PyMethodDef[]){{"_describe", describe, METH_NOARGS, NULL}, {0}}};
