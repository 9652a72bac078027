/* The module weft._core, and its exceptions. */
#include "extension.h"

package_objects package;

wf_dtype package_find_dtype(PyObject *object)
{
    for (Py_ssize_t at = PyTuple_GET_SIZE(package.dtypes); at-- > 0;)
        if (PyTuple_GET_ITEM(package.dtypes, at) == object)
            return (wf_dtype)at;
    return WF_NO_DTYPE;
}

/* Two statuses each cover two of Python's exceptions, and only the message tells them apart. */
static PyObject *exception_for(wf_status status, const char *message)
{
    const char *axis = strstr(message, "axis ");
    switch (status) {
    case WF_ERROR_ARGUMENT:
        return axis && strstr(axis, " is out of range") ? package.axis_error : PyExc_ValueError;
    case WF_ERROR_SHAPE:
    case WF_ERROR_HANDLE:
        return PyExc_ValueError;
    case WF_ERROR_TYPE:
        return PyExc_TypeError;
    case WF_ERROR_FORMULA:
        return strstr(message, "unknown ") == message ? PyExc_NameError : PyExc_SyntaxError;
    case WF_ERROR_MEMORY:
        return PyExc_MemoryError;
    case WF_ERROR_LIMIT:
        return PyExc_OverflowError;
    default:
        return PyExc_RuntimeError;
    }
}

PyObject *raise_status(wf_status status)
{
    /* %s replaces the remains of a character that a long message was cut in. */
    return PyErr_Format(exception_for(status, wf_last_error()), "%s", wf_last_error());
}

static PyObject *configure(PyObject *module, PyObject *arguments)
{
    (void)module;
    package_objects given = {0};
    if (!PyArg_ParseTuple(arguments, "O!O!O!O!O!OOOOO", &PyType_Type, &given.array, &PyType_Type,
                          &given.number, &PyType_Type, &given.ndarray, &PyType_Type,
                          &given.numpy_scalar, &PyTuple_Type, &given.dtypes, &given.empty,
                          &given.to_numpy, &given.to_dtype, &given.default_device,
                          &given.axis_error) ||
        !(given.dtype_name = PyUnicode_InternFromString("dtype")) ||
        !(given.copy_name = PyUnicode_InternFromString("copy")) ||
        !(given.dispatch_name = PyUnicode_InternFromString("_dispatch")))
        return NULL;
    Py_INCREF(arguments); /* it keeps them all alive */
    package = given;
    Py_RETURN_NONE;
}

static PyMethodDef module_functions[] = {{"configure", configure, METH_VARARGS, NULL}, {0}};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "weft._core", .m_size = -1};
    PyMethodDef *const tables[] = {
        module_functions, visit_functions,    device_functions, ndarray_functions,
        dlpack_functions, evaluate_functions, jit_functions,    NULL};
    PyTypeObject *const types[] = {
        &array_base, &ndarray_memory_type, &function_base, &traced_type, &jit_base, NULL};
    PyObject *module = PyModule_Create(&definition);
    bool is_made = module &&
                   PyModule_AddStringConstant(module, "version", wf_version_string()) == 0 &&
                   PyModule_AddIntConstant(module, "max_rank", WF_MAX_RANK) == 0;
    for (int at = 0; is_made && tables[at]; at++)
        is_made = PyModule_AddFunctions(module, tables[at]) == 0;
    for (int at = 0; is_made && types[at]; at++)
        is_made = PyModule_AddType(module, types[at]) == 0;
    if (!is_made)
        Py_CLEAR(module);
    return module;
}
