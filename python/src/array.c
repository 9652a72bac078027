/* The base of weft.Array: one handle, and what cannot be done by calling a formula's function. */
#include "extension.h"

#include "src/formula/machine.h"
#include "src/graph/array.h"
#include "src/graph/symbol.h"

#include <weft/device.h>

/* A kept array is stored when a kernel computes it. Python has already dropped the temporaries of
 * an expression by then, so those that are stored are the ones that the program can still read. */
PyObject *array_new(wf_array array, bool is_shared)
{
    const wf_array kept = wf_keep(array);
    const wf_status status = value_check_fresh(kept);
    if (status != WF_OK)
        return raise_status(status);
    PyTypeObject *type = device_traced && symbol_is(kept) ? package.number : package.array;
    array_object *made = (array_object *)type->tp_alloc(type, 0);
    if (!made) {
        wf_release(kept);
        return NULL;
    }
    made->handle = kept;
    made->is_shared = is_shared;
    return (PyObject *)made;
}

static void array_free(PyObject *self)
{
    wf_release(((array_object *)self)->handle);
    Py_TYPE(self)->tp_free(self);
    lease_collect();
}

static wf_array handle_of(PyObject *self)
{
    return ((array_object *)self)->handle;
}

PyObject *array_shape_tuple(const wf_shape *shape)
{
    PyObject *tuple = PyTuple_New(shape->rank);
    for (int64_t axis = 0; tuple && axis < shape->rank; axis++) {
        PyObject *extent = PyLong_FromLongLong(shape->extents[axis]);
        if (extent)
            PyTuple_SET_ITEM(tuple, axis, extent);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *get_shape(PyObject *self, void *unused)
{
    (void)unused;
    const wf_shape shape = wf_shape_of(handle_of(self));
    return array_shape_tuple(&shape);
}

static PyObject *get_ndim(PyObject *self, void *unused)
{
    (void)unused;
    return PyLong_FromLong(wf_rank(handle_of(self)));
}

static PyObject *get_size(PyObject *self, void *unused)
{
    (void)unused;
    return PyLong_FromLongLong(wf_size(handle_of(self)));
}

static PyObject *get_dtype(PyObject *self, void *unused)
{
    (void)unused;
    return Py_XNewRef(PyTuple_GetItem(package.dtypes, wf_dtype_of(handle_of(self))));
}

static PyObject *get_device(PyObject *self, void *unused)
{
    (void)unused;
    return PyUnicode_FromString(wf_context_name(wf_context_of(handle_of(self))));
}

static PyObject *get_is_weak(PyObject *self, void *unused)
{
    (void)unused;
    return PyBool_FromLong(wf_is_weak(handle_of(self)));
}

/* A traced number that promotes as a scalar of its type does. */
static PyObject *strengthen(PyObject *self, PyObject *unused)
{
    (void)unused;
    const wf_scope scope = wf_scope_begin();
    PyObject *made = array_new(wf_astype(handle_of(self), wf_dtype_of(handle_of(self))), false);
    wf_scope_end(scope);
    return made;
}

static bool replace(array_object *self, wf_array array, bool is_shared)
{
    const wf_array kept = wf_keep(array), old = self->handle;
    const wf_status status = value_check_fresh(kept);
    if (status != WF_OK)
        return raise_status(status);
    self->handle = kept;
    self->is_shared = is_shared;
    wf_release(old);
    return true;
}

static PyObject *become(PyObject *self, PyObject *other)
{
    if (!array_is(other))
        return PyErr_Format(PyExc_TypeError, "an array cannot become %R", other);
    return replace((array_object *)self, handle_of(other), ((array_object *)other)->is_shared)
               ? Py_NewRef(self)
               : NULL;
}

static bool run_subscript(conversion *state, PyObject *self, PyObject *key, PyObject *assigned,
                          value *result)
{
    value array, index, written;
    visit current;
    if (!convert_object(state, self, CONVERT_OPERAND, &array) ||
        !convert_object(state, key, CONVERT_INDEX, &index) ||
        (assigned && !convert_object(state, assigned, CONVERT_OPERAND, &written)) ||
        !visit_begin(&current))
        return false;
    const bindings bound = {.context = state->context};
    const wf_status status =
        machine_subscript(&bound, array.array, &index, assigned ? &written : NULL, result);
    if (status != WF_OK)
        error_rename("", 0);
    /* Python's own code looks for IndexError. A failure is the index's if reading fails too. */
    value unused;
    const bool is_of_index =
        (status == WF_ERROR_ARGUMENT || status == WF_ERROR_SHAPE || status == WF_ERROR_TYPE) &&
        (!assigned || machine_subscript(&bound, array.array, &index, NULL, &unused) != WF_OK);
    if (!visit_end(&current, is_of_index ? WF_OK : status))
        return false;
    if (is_of_index) {
        error_rename("", 0);
        PyErr_Format(PyExc_IndexError, "%s", wf_last_error());
    }
    return !is_of_index;
}

static PyObject *get_item(PyObject *self, PyObject *key)
{
    conversion state;
    value result;
    if (!conversion_begin(&state, NULL, 1, &self))
        return NULL;
    PyObject *item =
        run_subscript(&state, self, key, NULL, &result) ? convert_value(&state, &result) : NULL;
    conversion_end(&state);
    return item;
}

/* The update is built without the GIL. If another thread assigned to the array meanwhile, it is
 * built again, or else that thread's elements would be lost. */
static int set_item(PyObject *self, PyObject *key, PyObject *assigned)
{
    if (!assigned) {
        PyErr_SetString(PyExc_TypeError, "an array's elements cannot be deleted");
        return -1;
    }
    bool is_going, is_stale;
    do {
        conversion state;
        value result;
        if (!conversion_begin(&state, NULL, 1, &self))
            return -1;
        const wf_array before = handle_of(self);
        is_going = run_subscript(&state, self, key, assigned, &result);
        is_stale = memcmp(&before, &((array_object *)self)->handle, sizeof before) != 0;
        if (is_going && !is_stale)
            is_going = replace((array_object *)self, result.array, state.is_shared);
        conversion_end(&state);
    } while (is_going && is_stale);
    return is_going ? 0 : -1;
}

/* Another thread may replace the object's handle while this one has let go of the GIL, so each of
 * these works on a temporary. */

static PyObject *read_array(PyObject *self, PyObject *unused)
{
    (void)unused;
    const wf_scope scope = wf_scope_begin();
    const wf_array array = symbol_fix(array_temporary(handle_of(self)));
    PyObject *results = ndarray_read(wf_context_of(handle_of(self)), 1, &array);
    wf_scope_end(scope);
    lease_collect();
    PyObject *result = results ? Py_NewRef(PyTuple_GET_ITEM(results, 0)) : NULL;
    Py_XDECREF(results);
    return result;
}

static wf_array copy_now(wf_context *context, wf_array array)
{
    if (context != wf_context_of(array))
        return wf_copy_to(context, array);
    const wf_array copy = wf_copy(array);
    wf_status status = WF_EVAL(copy);
    if (status == WF_OK)
        status = wf_sync(context);
    return status == WF_OK ? copy : array_error(status);
}

/* Arrays never change, so two objects can have one, unless its memory is another program's too. */
static PyObject *copy_array(PyObject *self, PyObject *arguments)
{
    PyObject *place;
    int needs_memory;
    wf_context *context = NULL;
    if (!PyArg_ParseTuple(arguments, "Op", &place, &needs_memory) ||
        !(context = device_find(place)))
        return NULL;
    if (context == wf_context_of(handle_of(self)) && !needs_memory &&
        !((array_object *)self)->is_shared)
        return array_new(handle_of(self), false);
    const wf_scope scope = wf_scope_begin();
    wf_array array = array_temporary(handle_of(self));
    visit current;
    const bool is_copied =
        visit_begin(&current) && visit_end(&current, wf_check(array = copy_now(context, array)));
    PyObject *copy = is_copied ? array_new(array, false) : NULL;
    wf_scope_end(scope);
    lease_collect();
    return copy;
}

PyTypeObject array_base = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "weft._core.Array",
    .tp_basicsize = sizeof(array_object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_dealloc = array_free,
    .tp_as_mapping = &(PyMappingMethods){.mp_subscript = get_item, .mp_ass_subscript = set_item},
    .tp_getset = (PyGetSetDef[]){{.name = "shape", .get = get_shape},
                                 {.name = "ndim", .get = get_ndim},
                                 {.name = "size", .get = get_size},
                                 {.name = "dtype", .get = get_dtype},
                                 {.name = "device", .get = get_device},
                                 {.name = "_is_weak", .get = get_is_weak},
                                 {0}},
    .tp_methods = (PyMethodDef[]){{"_become", become, METH_O, NULL},
                                  {"_strengthen", strengthen, METH_NOARGS, NULL},
                                  {"_read", read_array, METH_NOARGS, NULL},
                                  {"_copy", copy_array, METH_VARARGS, NULL},
                                  {0}}};
