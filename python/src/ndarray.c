/* Reading and making NumPy's arrays. The buffer protocol does it all, so the extension needs none
 * of NumPy's headers, and works with any version. */
#include "extension.h"

#include "src/graph/context.h"
#include "support/stack.h"

#include <weft/host.h>

/* From this size, a page fault for each page of a fresh result costs more than most kernels do. */
enum { POOLED_BYTES = 1 << 20 };

/* Leaves the type as WF_NO_DTYPE if kernels cannot read the array as it is. */
static bool describe(PyObject *array, host_array *host)
{
    PyObject *dtype = PyObject_GetAttr(array, package.dtype_name);
    if (!dtype)
        return false;
    host->dtype = package_find_dtype(dtype);
    Py_DECREF(dtype);
    if (host->dtype == WF_NO_DTYPE)
        return true;
    Py_buffer view;
    if (PyObject_GetBuffer(array, &view, PyBUF_STRIDES) < 0)
        return false;
    const int rank = view.ndim;
    uintptr_t stray = (uintptr_t)view.buf;
    for (int axis = 0; axis < rank && axis < WF_MAX_RANK; axis++) {
        host->shape.extents[axis] = view.shape[axis];
        host->strides[axis] = view.strides[axis] / view.itemsize;
        stray |= view.shape[axis] > 1 ? (uintptr_t)view.strides[axis] : 0;
    }
    if (view.len > 0 && (stray & (uintptr_t)(view.itemsize - 1)))
        host->dtype = WF_NO_DTYPE;
    host->shape.rank = rank;
    host->data = view.buf;
    host->is_row_major = PyBuffer_IsContiguous(&view, 'C');
    host->is_writable = !view.readonly;
    PyBuffer_Release(&view);
    if (rank > WF_MAX_RANK)
        PyErr_Format(PyExc_OverflowError, "rank %d is past the limit of %d", rank, WF_MAX_RANK);
    return rank <= WF_MAX_RANK;
}

bool ndarray_acquire(PyObject *object, host_array *host)
{
    host->dtype = WF_NO_DTYPE;
    host->owner = Py_NewRef(object);
    bool is_going = !Py_IS_TYPE(object, package.ndarray) || describe(object, host);
    for (int copies = 0; is_going && host->dtype == WF_NO_DTYPE && copies <= 1; copies++) {
        Py_SETREF(host->owner, PyObject_CallFunction(package.to_numpy, "Oi", host->owner, copies));
        is_going = host->owner && describe(host->owner, host);
    }
    if (is_going && host->dtype != WF_NO_DTYPE)
        return true;
    if (is_going)
        PyErr_SetString(PyExc_BufferError, "NumPy gave memory that is not aligned");
    Py_CLEAR(host->owner);
    return false;
}

bool ndarray_make_row_major(host_array *host)
{
    if (host->is_row_major)
        return true;
    PyObject *copy = PyObject_CallMethodNoArgs(host->owner, package.copy_name);
    Py_CLEAR(host->owner);
    const bool is_acquired = copy && ndarray_acquire(copy, host);
    Py_XDECREF(copy);
    return is_acquired;
}

static wf_array wrap(wf_context *context, const host_array *host, lease *held)
{
    const wf_array array =
        wf_host_wrap(context, host->dtype, host->shape, host->is_row_major ? NULL : host->strides,
                     host->data, lease_end, held);
    if (value_check_fresh(array) != WF_OK)
        lease_end(held);
    return array;
}

bool ndarray_wrap(wf_context *context, const host_array *host, wf_array *array)
{
    lease *held = lease_begin(host->owner);
    if (!held)
        return false;
    if (device_shares_host_memory(context->device)) {
        const wf_status status = value_check_fresh(*array = wrap(context, host, held));
        return status == WF_OK || raise_status(status);
    }
    visit current;
    if (visit_begin(&current))
        return visit_end(&current, value_check_fresh(*array = wrap(context, host, held)));
    lease_end(held);
    return false;
}

bool ndarray_copy(wf_context *context, PyObject *object, wf_array *array)
{
    host_array host;
    if (!ndarray_acquire(object, &host) || !ndarray_make_row_major(&host))
        return false;
    visit current;
    bool is_copied = visit_begin(&current);
    if (is_copied) {
        *array = wf_from_host(context, host.dtype, host.shape, host.data);
        is_copied = visit_end(&current, value_check_fresh(*array));
    }
    Py_DECREF(host.owner);
    return is_copied;
}

/* Memory of Weft's pool, as the base of a NumPy array. */
typedef struct ndarray_memory {
    PyObject ob_base;
    buffer *data;
} ndarray_memory;

static void memory_free(PyObject *self)
{
    buffer_release(((ndarray_memory *)self)->data);
    Py_TYPE(self)->tp_free(self);
}

static int memory_lend(PyObject *self, Py_buffer *view, int flags)
{
    const buffer *data = ((ndarray_memory *)self)->data;
    return PyBuffer_FillInfo(view, self, data->memory, (Py_ssize_t)data->bytes, 0, flags);
}

PyTypeObject ndarray_memory_type = {PyVarObject_HEAD_INIT(NULL, 0).tp_name = "weft._core.Memory",
                                    .tp_basicsize = sizeof(ndarray_memory),
                                    .tp_dealloc = memory_free,
                                    .tp_as_buffer = &(PyBufferProcs){.bf_getbuffer = memory_lend}};

static PyObject *create_pooled(wf_context *context, PyObject *extents, PyObject *dtype,
                               size_t bytes)
{
    ndarray_memory *memory = PyObject_New(ndarray_memory, &ndarray_memory_type);
    if (!memory)
        return NULL;
    memory->data = NULL;
    const wf_status status = buffer_create(context->device, bytes, &memory->data);
    PyObject *array = status == WF_OK ? PyObject_CallFunctionObjArgs((PyObject *)package.ndarray,
                                                                     extents, dtype, memory, NULL)
                                      : raise_status(status);
    Py_DECREF(memory);
    return array;
}

PyObject *ndarray_create(wf_context *context, wf_dtype dtype, const wf_shape *shape,
                         PyObject *extents, void **data)
{
    if (dtype == WF_BF16)
        return PyErr_Format(PyExc_TypeError, "NumPy has no bfloat16; convert to float32 first");
    size_t bytes = wf_dtype_size(dtype);
    for (int64_t axis = 0; axis < shape->rank; axis++)
        bytes *= (size_t)shape->extents[axis];
    PyObject *arguments[] = {extents ? Py_NewRef(extents) : array_shape_tuple(shape),
                             PyTuple_GET_ITEM(package.dtypes, dtype)};
    if (!arguments[0])
        return NULL;
    PyObject *array = bytes >= POOLED_BYTES && device_shares_host_memory(context->device)
                          ? create_pooled(context, arguments[0], arguments[1], bytes)
                          : PyObject_Vectorcall(package.empty, arguments, 2, NULL);
    Py_DECREF(arguments[0]);
    Py_buffer view;
    if (!array || PyObject_GetBuffer(array, &view, PyBUF_WRITABLE) < 0) {
        Py_XDECREF(array);
        return NULL;
    }
    *data = view.buf;
    PyBuffer_Release(&view);
    return array;
}

PyObject *ndarray_read(wf_context *context, size_t count, const wf_array *arrays)
{
    STACK(void *, 8) destinations;
    STACK(size_t, 8) bytes;
    STACK_INIT(destinations);
    STACK_INIT(bytes);
    PyObject *results = STACK_RESERVE(destinations, count) && STACK_RESERVE(bytes, count)
                            ? PyTuple_New((Py_ssize_t)count)
                            : PyErr_NoMemory();
    for (size_t at = 0; results && at < count; at++) {
        const wf_shape shape = wf_shape_of(arrays[at]);
        bytes.items[at] = (size_t)wf_bytes(arrays[at]);
        PyObject *made = shape.rank < 0 ? raise_status(wf_check(arrays[at]))
                                        : ndarray_create(context, wf_dtype_of(arrays[at]), &shape,
                                                         NULL, &destinations.items[at]);
        if (made)
            PyTuple_SET_ITEM(results, (Py_ssize_t)at, made);
        else
            Py_CLEAR(results);
    }
    visit current;
    if (results &&
        !(visit_begin(&current) &&
          visit_end(&current, wf_read_many(count, arrays, destinations.items, bytes.items))))
        Py_CLEAR(results);
    STACK_FREE(destinations);
    STACK_FREE(bytes);
    return results;
}

static bool share(wf_context *context, PyObject *object, wf_array *array)
{
    host_array host;
    if (!ndarray_acquire(object, &host))
        return false;
    PyObject *base = PyObject_GetAttrString(host.owner, "base");
    const bool is_copy = host.owner != object && base == Py_None;
    if (base && (is_copy || !device_shares_host_memory(context->device)))
        PyErr_Format(PyExc_ValueError, "copy=False, but %s cannot use this memory as it is",
                     wf_context_name(context));
    const bool is_made = !PyErr_Occurred() && ndarray_wrap(context, &host, array);
    Py_XDECREF(base);
    Py_DECREF(host.owner);
    return is_made;
}

static PyObject *from_numpy(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *object, *name;
    int is_shared;
    wf_context *context = NULL;
    if (!PyArg_ParseTuple(arguments, "OOp", &object, &name, &is_shared) ||
        !(context = device_find(name)))
        return NULL;
    const wf_scope scope = wf_scope_begin();
    wf_array array;
    PyObject *made = (is_shared ? share : ndarray_copy)(context, object, &array)
                         ? array_new(array, is_shared)
                         : NULL;
    wf_scope_end(scope);
    lease_collect();
    return made;
}

PyMethodDef ndarray_functions[] = {{"from_numpy", from_numpy, METH_VARARGS, NULL}, {0}};
