/* What the files of the extension share. Unless a comment says otherwise, a function needs the GIL,
 * and one that gives NULL or false has set an exception. */
#ifndef WEFT_PYTHON_EXTENSION_H
#define WEFT_PYTHON_EXTENSION_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "src/formula/value.h"

#include <weft/weft.h>

/* For a row of a method table whose function does not have PyCFunction's own type. */
#define METHOD(function) ((PyCFunction)(void (*)(void))(function))

/* module.c: what the package's Python half gives to `configure`. */

typedef struct package_objects {
    PyTypeObject *array, *number, *ndarray, *numpy_scalar;
    PyObject *dtypes; /* a tuple, indexed by wf_dtype */
    PyObject *empty, *to_numpy, *to_dtype, *default_device, *axis_error;
    PyObject *dtype_name, *copy_name, *dispatch_name; /* interned strings */
} package_objects;

extern package_objects package;

/* WF_NO_DTYPE, with no exception, unless it is the very object that stands for a type. */
wf_dtype package_find_dtype(PyObject *object);

/* Raises the thread's latest message as the exception that suits `status`, and gives NULL. */
PyObject *raise_status(wf_status status);

/* visit.c: a visit is a stretch in which a thread is inside Weft, and does not hold the GIL.
 * Anything that may evaluate needs one, since it may wait for a thread that is waiting for the GIL.
 */

typedef struct visit {
    PyThreadState *thread;
    int64_t next_poll; /* in nanoseconds; 0 before the first launch */
    bool is_interrupted;
} visit;

bool visit_begin(visit *current);
/* Raises `status`, or what a signal handler raised. */
bool visit_end(visit *current, wf_status status);

/* Keeps an object alive for as long as Weft reads its memory. lease_end is a release callback, and
 * needs no GIL; the object is let go at the next lease_collect. */
typedef struct lease lease;
lease *lease_begin(PyObject *owner);
void lease_end(void *lease_pointer);
void lease_collect(void);

extern PyMethodDef visit_functions[];

/* device.c: a device is its name, and has one context, which is never closed. */

/* Where this thread makes arrays while it traces a function; otherwise NULL. */
extern _Thread_local wf_context *device_traced;

/* None or NULL is the default. */
wf_context *device_find(PyObject *name);

extern PyMethodDef device_functions[];

/* array.c */

typedef struct array_object {
    PyObject ob_base;
    wf_array handle; /* kept; item assignment replaces it */
    bool is_shared;  /* it may read memory that copy=False lent */
} array_object;

extern PyTypeObject array_base;

static inline bool array_is(PyObject *object)
{
    return PyObject_TypeCheck(object, package.array);
}

/* Keeps the array, so the caller's handle is still its own. */
PyObject *array_new(wf_array array, bool is_shared);
PyObject *array_shape_tuple(const wf_shape *shape);

/* ndarray.c: NumPy's arrays. */

typedef struct host_array {
    PyObject *owner; /* a reference */
    char *data;
    wf_dtype dtype;
    bool is_row_major, is_writable;
    wf_shape shape;
    int64_t strides[WF_MAX_RANK]; /* in elements */
} host_array;

static inline bool ndarray_is(PyObject *object)
{
    return PyObject_TypeCheck(object, package.ndarray) ||
           PyObject_TypeCheck(object, package.numpy_scalar);
}

/* Describes anything that NumPy can make an array of. It copies only what kernels cannot read. */
bool ndarray_acquire(PyObject *object, host_array *host);

/* Makes it describe a copy, unless it is row-major already. A failure lets go of the owner. */
bool ndarray_make_row_major(host_array *host);

/* Each gives a temporary: over the object's memory, or over a copy of it. */
bool ndarray_wrap(wf_context *context, const host_array *host, wf_array *array);
bool ndarray_copy(wf_context *context, PyObject *object, wf_array *array);

/* A new NumPy array. `extents` may be NULL, or else is the shape as a tuple. */
PyObject *ndarray_create(wf_context *context, wf_dtype dtype, const wf_shape *shape,
                         PyObject *extents, void **data);

/* Evaluates arrays together into a tuple of new NumPy arrays. */
PyObject *ndarray_read(wf_context *context, size_t count, const wf_array *arrays);

extern PyTypeObject ndarray_memory_type;
extern PyMethodDef ndarray_functions[];

/* convert.c: between Python's objects and a formula's values. */

typedef struct conversion {
    wf_scope scope; /* owns the handles */
    wf_context *context;
    bool is_shared;            /* whether any array so far is */
    struct item_block *blocks; /* own the items of sequences */
} conversion;

/* The context is that of the first array among `objects`, which may be NULL or nested, or else the
 * one named `place`. A conversion that has begun must be ended. */
bool conversion_begin(conversion *state, PyObject *place, size_t count, PyObject *const *objects);
void conversion_end(conversion *state);

typedef enum conversion_role {
    CONVERT_OPERAND,
    CONVERT_SETTING, /* an axis, a count or a shape: an array of rank 0 is read as a number */
    CONVERT_INDEX,   /* NumPy's integers are numbers, but arrays stay arrays */
    CONVERT_DTYPE
} conversion_role;

bool convert_object(conversion *state, PyObject *object, conversion_role role, value *converted);
PyObject *convert_value(const conversion *state, const value *item);

/* Whether it is one of Python's own numbers, which are weak. NumPy's are not. */
bool number_is(PyObject *object);
bool number_to_weak(PyObject *object, wf_array *weak);
PyObject *number_from_weak(wf_array weak);

/* call.c, dlpack.c, evaluate.c and jit.c */

extern PyTypeObject function_base, traced_type, jit_base;
extern PyMethodDef dlpack_functions[], evaluate_functions[], jit_functions[];

#endif
