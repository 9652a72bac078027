/* Python's objects as the values that a formula's functions take, and back. */
#include "extension.h"

#include "src/graph/array.h"
#include "src/graph/symbol.h"

#include <math.h>

enum { MOST_DEPTH = WF_MAX_RANK + 2 };

typedef struct item_block {
    struct item_block *next;
    value items[];
} item_block;

bool number_is(PyObject *object)
{
    return PyFloat_CheckExact(object) || PyLong_Check(object) ||
           ((PyFloat_Check(object) || PyComplex_Check(object)) && !ndarray_is(object));
}

/* An integer beyond 64 bits is held as the same one in a formula would be. */
static bool integer_to_weak(PyObject *object, wf_array *weak)
{
    int overflow;
    *weak = wf_int(PyLong_AsLongLongAndOverflow(object, &overflow));
    if (overflow == 0)
        return true;
    *weak = wf_uint(PyLong_AsUnsignedLongLong(object));
    if (!PyErr_Occurred())
        return true;
    PyErr_Clear();
    const double real = PyLong_AsDouble(object);
    PyObject *rounded = PyErr_Occurred() ? NULL : PyLong_FromDouble(real);
    const int is_exact = rounded ? PyObject_RichCompareBool(object, rounded, Py_EQ) : -1;
    Py_XDECREF(rounded);
    *weak = number_make(WF_F64, TAG_WEAK | TAG_OVERSIZED | (is_exact ? 0 : TAG_ROUNDED),
                        (scalar){.real = real});
    return is_exact >= 0;
}

bool number_to_weak(PyObject *object, wf_array *weak)
{
    if (PyFloat_Check(object))
        *weak = wf_real(PyFloat_AS_DOUBLE(object));
    else if (PyBool_Check(object))
        *weak = wf_bool(object == Py_True);
    else if (PyLong_Check(object))
        return integer_to_weak(object, weak);
    else
        *weak = wf_complex(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object));
    return true;
}

PyObject *number_from_weak(wf_array weak)
{
    const operand number = operand_of_number(weak);
    if (number.dtype == WF_BOOL)
        return PyBool_FromLong(number.value.natural != 0);
    if (number.dtype == WF_I64)
        return PyLong_FromLongLong(number.value.integer);
    if (number.dtype == WF_U64)
        return PyLong_FromUnsignedLongLong(number.value.natural);
    if (number.dtype == WF_C128)
        return PyComplex_FromDoubles(number.value.real, number.imaginary);
    return (number.flags & TAG_OVERSIZED ? PyLong_FromDouble
                                         : PyFloat_FromDouble)(number.value.real);
}

static bool is_sequence(PyObject *object)
{
    return PyTuple_Check(object) || PyList_Check(object);
}

static wf_context *find_context(size_t count, PyObject *const *objects, int depth)
{
    wf_context *found = NULL;
    for (size_t at = 0; !found && at < count; at++) {
        PyObject *each = objects[at];
        if (each && array_is(each))
            found = wf_context_of(((array_object *)each)->handle);
        else if (each && is_sequence(each) && depth < 2)
            found = find_context((size_t)PySequence_Fast_GET_SIZE(each),
                                 PySequence_Fast_ITEMS(each), depth + 1);
    }
    return found;
}

bool conversion_begin(conversion *state, PyObject *place, size_t count, PyObject *const *objects)
{
    wf_context *context = find_context(count, objects, 0);
    if (!context && !(context = device_find(place)))
        return false;
    *state = (conversion){.scope = wf_scope_begin(), .context = context};
    return true;
}

void conversion_end(conversion *state)
{
    wf_scope_end(state->scope);
    for (item_block *each = state->blocks, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    lease_collect();
}

static bool convert_nested(conversion *state, PyObject *object, conversion_role role, int depth,
                           value *converted);

static bool convert_items(conversion *state, formula_kind kind, Py_ssize_t count,
                          PyObject *const *objects, conversion_role role, int depth,
                          value *converted)
{
    if (depth >= MOST_DEPTH || count > WF_MAX_FORMULA_BYTES) {
        PyErr_SetString(PyExc_OverflowError, "this list is too long or too deeply nested");
        return false;
    }
    item_block *block = malloc(sizeof *block + (size_t)count * sizeof(value));
    if (!block)
        return PyErr_NoMemory();
    block->next = state->blocks;
    state->blocks = block;
    for (Py_ssize_t at = 0; at < count; at++) {
        /* A value borrows its string, and another thread could take that out of a list. */
        if (kind == FORMULA_LIST && PyUnicode_Check(objects[at]))
            return PyErr_Format(PyExc_TypeError, "a list cannot hold the string %R", objects[at]);
        if (!convert_nested(state, objects[at], role, depth + 1, &block->items[at]))
            return false;
    }
    const wf_status status = value_sequence(kind, block->items, (int32_t)count, converted);
    return status == WF_OK || raise_status(status);
}

static bool convert_sequence(conversion *state, PyObject *object, conversion_role role, int depth,
                             value *converted)
{
    PyObject *fixed = PySequence_Tuple(object);
    const bool is_converted =
        fixed && convert_items(state, PyList_Check(object) ? FORMULA_LIST : FORMULA_TUPLE,
                               PyTuple_GET_SIZE(fixed), PySequence_Fast_ITEMS(fixed), role, depth,
                               converted);
    Py_XDECREF(fixed);
    return is_converted;
}

/* Converts what a method of the object gives. */
static bool convert_read(conversion *state, PyObject *object, const char *method, int depth,
                         value *converted)
{
    PyObject *read = PyObject_CallMethod(object, method, NULL);
    const bool is_converted =
        read && convert_nested(state, read, CONVERT_OPERAND, depth, converted);
    Py_XDECREF(read);
    return is_converted;
}

static bool convert_dtype(PyObject *object, value *converted)
{
    PyObject *dtype = PyObject_CallOneArg(package.to_dtype, object);
    if (dtype)
        *converted = (value){.kind = FORMULA_DTYPE, .dtype = package_find_dtype(dtype)};
    Py_XDECREF(dtype);
    return dtype != NULL;
}

static bool convert_nested(conversion *state, PyObject *object, conversion_role role, int depth,
                           value *converted)
{
    *converted = (value){.kind = object == Py_None ? FORMULA_NONE : FORMULA_ARRAY};
    if (object == Py_None)
        return true;
    if (array_is(object)) {
        const array_object *array = (array_object *)object;
        const bool is_read =
            role == CONVERT_SETTING || (role == CONVERT_INDEX && symbol_is(array->handle));
        if (is_read && !wf_is_weak(array->handle))
            return convert_read(state, object, "tolist", depth, converted);
        /* A function keeps the values that it captures. */
        if (device_traced && array->is_shared)
            return convert_read(state, object, "copy", depth, converted);
        /* Another thread may replace the object's own handle once the GIL is let go. */
        converted->array = array_temporary(array->handle);
        state->is_shared |= array->is_shared;
        return true;
    }
    if (number_is(object))
        return number_to_weak(object, &converted->array);
    if (is_sequence(object))
        return convert_sequence(state, object, role, depth, converted);
    if (PySlice_Check(object)) {
        const PySliceObject *slice = (PySliceObject *)object;
        return convert_items(state, FORMULA_SLICE, 3,
                             (PyObject *[]){slice->start, slice->stop, slice->step},
                             CONVERT_SETTING, depth, converted);
    }
    if (object == Py_Ellipsis) {
        converted->kind = FORMULA_ELLIPSIS;
        return true;
    }
    if (PyUnicode_CheckExact(object) && role != CONVERT_DTYPE) {
        Py_ssize_t length = 0;
        const char *start = PyUnicode_AsUTF8AndSize(object, &length);
        *converted = (value){.kind = FORMULA_STRING, .string = {start, (size_t)length}};
        return start != NULL;
    }
    const wf_dtype dtype = package_find_dtype(object);
    if (dtype != WF_NO_DTYPE) {
        *converted = (value){.kind = FORMULA_DTYPE, .dtype = dtype};
        return true;
    }
    if (!ndarray_is(object) && (role == CONVERT_DTYPE || PyType_Check(object)))
        return convert_dtype(object, converted);
    const bool is_scalar = PyObject_TypeCheck(object, package.numpy_scalar);
    if (role == CONVERT_INDEX && is_scalar && PyIndex_Check(object))
        return convert_read(state, object, "__index__", depth, converted);
    if (role != CONVERT_SETTING)
        return ndarray_copy(state->context, object, &converted->array);
    PyObject *plain = PyObject_CallFunction(package.to_numpy, "Oi", object, 0);
    const bool is_converted = plain && convert_read(state, plain, "tolist", depth, converted);
    Py_XDECREF(plain);
    return is_converted;
}

bool convert_object(conversion *state, PyObject *object, conversion_role role, value *converted)
{
    return convert_nested(state, object, role, 0, converted);
}

PyObject *convert_value(const conversion *state, const value *item)
{
    if (item->kind == FORMULA_DTYPE)
        return Py_XNewRef(PyTuple_GetItem(package.dtypes, item->dtype));
    if (item->kind == FORMULA_ARRAY && tag_kind_of(item->array) != TAG_NUMBER)
        return array_new(item->array, state->is_shared);
    if (item->kind == FORMULA_ARRAY && wf_is_weak(item->array))
        return number_from_weak(item->array);
    if (item->kind == FORMULA_ARRAY)
        return array_new(wf_full(state->context, WF_NO_DTYPE, WF_SHAPE(), item->array), false);
    if (!value_is_sequence(item))
        Py_RETURN_NONE;
    PyObject *tuple = PyTuple_New(item->count);
    for (int32_t at = 0; tuple && at < item->count; at++) {
        PyObject *each = convert_value(state, &item->items[at]);
        if (each)
            PyTuple_SET_ITEM(tuple, at, each);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}
