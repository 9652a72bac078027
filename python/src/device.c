/* Devices by name, with their options and counters. */
#include "extension.h"

#include <weft/cuda.h>
#include <weft/device.h>

_Thread_local wf_context *device_traced;

static PyObject *contexts; /* from each name that has been used, to a context's address */

/* Gives the address that is then recorded for the name, as a borrowed reference. */
static PyObject *record(const char *name, PyObject *address)
{
    PyObject *key = address ? PyUnicode_FromString(name) : NULL;
    PyObject *recorded = key ? PyDict_SetDefault(contexts, key, address) : NULL;
    Py_XDECREF(key);
    return recorded;
}

static wf_context *open_named(const char *name)
{
    visit current;
    if (!visit_begin(&current))
        return NULL;
    wf_context *opened = wf_open(name);
    if (!visit_end(&current, opened ? WF_OK : wf_sync(NULL)))
        return NULL;
    /* "cuda" and "cuda:0" must be one context, and another thread may have opened it meanwhile. */
    PyObject *address = PyLong_FromVoidPtr(opened);
    PyObject *recorded = record(name, record(wf_context_name(opened), address));
    wf_context *context = recorded ? PyLong_AsVoidPtr(recorded) : NULL;
    Py_XDECREF(address);
    if (context && context != opened)
        wf_close(opened);
    return context;
}

static wf_context *find_named(PyObject *name)
{
    if (!PyUnicode_Check(name)) {
        PyErr_Format(PyExc_TypeError, "a device is a name such as 'cpu' or 'cuda:0', not %R", name);
        return NULL;
    }
    if (!contexts && !(contexts = PyDict_New()))
        return NULL;
    PyObject *address = PyDict_GetItem(contexts, name);
    if (address)
        return PyLong_AsVoidPtr(address);
    const char *spelled;
    return PyArg_Parse(name, "s", &spelled) ? open_named(spelled) : NULL;
}

wf_context *device_find(PyObject *name)
{
    if (name && name != Py_None)
        return find_named(name);
    if (device_traced)
        return device_traced;
    PyObject *chosen = PyObject_CallNoArgs(package.default_device);
    wf_context *context = chosen ? find_named(chosen) : NULL;
    Py_XDECREF(chosen);
    return context;
}

static PyObject *open_device(PyObject *module, PyObject *name)
{
    (void)module;
    wf_context *context = device_find(name);
    return context ? PyUnicode_FromString(wf_context_name(context)) : NULL;
}

static PyObject *best_device(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    visit current;
    if (!visit_begin(&current))
        return NULL;
    const char *name = wf_default_device();
    return visit_end(&current, name ? WF_OK : WF_ERROR_UNAVAILABLE) ? PyUnicode_FromString(name)
                                                                    : NULL;
}

/* For each back end, its name and how many devices it has. */
static PyObject *backends(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyObject *counts = PyDict_New();
    for (unsigned bit = 1; counts && wf_backend_name((wf_backend)bit); bit *= 2) {
        visit current;
        PyObject *count = NULL;
        if (visit_begin(&current)) {
            const int found = wf_device_count((wf_backend)bit);
            count = visit_end(&current, WF_OK) ? PyLong_FromLong(found) : NULL;
        }
        if (!count || PyDict_SetItemString(counts, wf_backend_name((wf_backend)bit), count) < 0)
            Py_CLEAR(counts);
        Py_XDECREF(count);
    }
    return counts;
}

static int to_context(PyObject *name, void *context)
{
    return (*(wf_context **)context = device_find(name)) != NULL;
}

static PyObject *set_option(PyObject *module, PyObject *arguments)
{
    (void)module;
    wf_context *context;
    int option;
    long long setting;
    visit current;
    if (!PyArg_ParseTuple(arguments, "O&iL", to_context, &context, &option, &setting) ||
        !visit_begin(&current) || !visit_end(&current, wf_set(context, (wf_option)option, setting)))
        return NULL;
    Py_RETURN_NONE;
}

static PyObject *count(PyObject *module, PyObject *arguments)
{
    (void)module;
    wf_context *context;
    int counter;
    if (!PyArg_ParseTuple(arguments, "O&i", to_context, &context, &counter))
        return NULL;
    return PyLong_FromLongLong(wf_count(context, (wf_counter)counter));
}

static PyObject *cuda_stream(PyObject *module, PyObject *name)
{
    (void)module;
    wf_context *context = device_find(name);
    if (!context)
        return NULL;
    void *stream;
    const wf_status status = wf_cuda_stream(context, &stream);
    return status == WF_OK ? PyLong_FromVoidPtr(stream) : raise_status(status);
}

PyMethodDef device_functions[] = {{"open_device", open_device, METH_O, NULL},
                                  {"best_device", best_device, METH_NOARGS, NULL},
                                  {"backends", backends, METH_NOARGS, NULL},
                                  {"set_option", set_option, METH_VARARGS, NULL},
                                  {"count", count, METH_VARARGS, NULL},
                                  {"cuda_stream", cuda_stream, METH_O, NULL},
                                  {0}};
