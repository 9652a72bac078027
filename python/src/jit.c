/* Tracing a Python function into a wf_function, and calling that. */
#include "extension.h"

#include "src/function/state.h"
#include "src/graph/array.h"
#include "src/graph/context.h"
#include "src/graph/growth.h"

#include <structmember.h>

/* Grows when the default device or an option changes. A trace keeps those that it was made with. */
static uint64_t current_era;

typedef struct traced_object {
    PyObject ob_base;
    wf_function *function;
    uint64_t era;      /* in which it was traced */
    PyObject *shapes;  /* a tuple for each result */
    bool is_for_numpy; /* none of the arguments that it was traced with was lazy */
    bool is_single;    /* a call gives the one result, and not a tuple */
} traced_object;

static void traced_free(PyObject *object)
{
    traced_object *self = (traced_object *)object;
    wf_function_release(self->function);
    Py_XDECREF(self->shapes);
    Py_TYPE(object)->tp_free(object);
    lease_collect();
}

/* Tracing. */

typedef struct tracing {
    function_request request;
    PyObject *body;
    visit current;
    bool is_visiting;
} tracing;

static bool run_body(tracing *job, const wf_array *arguments, wf_array *results)
{
    PyObject *given = PyTuple_New((Py_ssize_t)job->request.argument_count);
    for (size_t at = 0; given && at < job->request.argument_count; at++) {
        PyObject *each = array_new(arguments[at], false);
        if (each)
            PyTuple_SET_ITEM(given, (Py_ssize_t)at, each);
        else
            Py_CLEAR(given);
    }
    PyObject *returned = given ? PyObject_Call(job->body, given, NULL) : NULL;
    const Py_ssize_t count = returned ? PyTuple_Size(returned) : 0;
    if (count > FUNCTION_MOST_ARGUMENTS)
        PyErr_Format(PyExc_OverflowError, "a function may have at most %d results",
                     FUNCTION_MOST_ARGUMENTS);
    /* No result is a sequence, so the conversion owns nothing but handles of the tracer's scope. */
    conversion state = {.context = job->request.context};
    value converted;
    for (Py_ssize_t at = 0; !PyErr_Occurred() && at < count; at++)
        if (convert_object(&state, PyTuple_GET_ITEM(returned, at), CONVERT_OPERAND, &converted))
            results[at] = converted.array;
    job->request.result_count = (size_t)count;
    Py_XDECREF(given);
    Py_XDECREF(returned);
    return !PyErr_Occurred();
}

static wf_status trace_body(void *user, const wf_array *arguments, wf_array *results)
{
    tracing *job = user;
    bool is_traced = visit_end(&job->current, WF_OK);
    wf_context *outer = device_traced;
    device_traced = job->request.context;
    growth_pauses++;
    is_traced = is_traced && run_body(job, arguments, results);
    growth_pauses--;
    device_traced = outer;
    job->is_visiting = is_traced && visit_begin(&job->current);
    return job->is_visiting ? WF_OK : error_set(WF_ERROR_USER, "the function raised an exception");
}

static bool make_model(wf_context *context, PyObject *object, wf_array *model)
{
    if (number_is(object))
        return number_to_weak(object, model);
    if (array_is(object)) {
        *model = array_temporary(((array_object *)object)->handle);
        return true;
    }
    host_array host;
    if (!ndarray_acquire(object, &host))
        return false;
    *model = wf_placeholder(context, host.dtype, host.shape);
    Py_DECREF(host.owner);
    return true;
}

static bool fill_traced(traced_object *self, wf_context *context, PyObject *body, PyObject *objects,
                        PyObject *labels)
{
    wf_array models[FUNCTION_MOST_ARGUMENTS];
    const char *names[FUNCTION_MOST_ARGUMENTS];
    const Py_ssize_t count = PyTuple_GET_SIZE(objects);
    if (count > FUNCTION_MOST_ARGUMENTS)
        return PyErr_Format(PyExc_OverflowError, "a function may have at most %d arguments",
                            FUNCTION_MOST_ARGUMENTS);
    for (Py_ssize_t at = 0; at < count; at++) {
        PyObject *each = PyTuple_GET_ITEM(objects, at), *label = PyTuple_GetItem(labels, at);
        if (!label || !(names[at] = PyUnicode_AsUTF8(label)) ||
            !make_model(context, each, &models[at]))
            return false;
        self->is_for_numpy &= !array_is(each);
    }
    tracing job = {{context, (size_t)count, 1, models, names, trace_body, &job}, .body = body};
    if (!(job.is_visiting = visit_begin(&job.current)))
        return false;
    self->function = function_create(&job.request);
    if (!job.is_visiting || !visit_end(&job.current, function_check(self->function)) ||
        !(self->shapes = PyTuple_New((Py_ssize_t)self->function->result_count)))
        return false;
    for (size_t at = 0; at < self->function->result_count; at++) {
        PyObject *shape = array_shape_tuple(&self->function->results[at].type.shape);
        if (!shape)
            return false;
        PyTuple_SET_ITEM(self->shapes, (Py_ssize_t)at, shape);
    }
    return true;
}

/* `body` takes a lazy array for each of `objects`, and gives a tuple of arrays and numbers. */
static PyObject *trace_function(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *body, *objects, *labels, *name;
    conversion state;
    if (!PyArg_ParseTuple(arguments, "OO!O!O", &body, &PyTuple_Type, &objects, &PyTuple_Type,
                          &labels, &name) ||
        !conversion_begin(&state, name, 1, &objects))
        return NULL;
    traced_object *made = (traced_object *)traced_type.tp_alloc(&traced_type, 0);
    if (made) {
        made->era = current_era;
        made->is_for_numpy = true;
    }
    if (made && !fill_traced(made, state.context, body, objects, labels))
        Py_CLEAR(made);
    conversion_end(&state);
    return (PyObject *)made;
}

static PyObject *is_tracing(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return PyBool_FromLong(device_traced != NULL);
}

static PyObject *expire_traces(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    current_era++;
    Py_RETURN_NONE;
}

PyMethodDef jit_functions[] = {{"expire_traces", expire_traces, METH_NOARGS, NULL},
                               {"trace", trace_function, METH_VARARGS, NULL},
                               {"is_tracing", is_tracing, METH_NOARGS, NULL},
                               {0}};

/* Calling. */

/* Copying a strided argument this small costs less than building a graph on it would. */
enum { GATHERED_BYTES = 16384 };

typedef struct call_argument {
    PyObject *object;
    wf_array number;
    host_array host; /* its owner is NULL unless the argument is NumPy's */
} call_argument;

typedef struct call {
    const traced_object *traced;
    STACK(call_argument, 8) arguments;
    bool is_lazy, is_direct;
    bool is_strict; /* a number that fails a guard is an error, and not a mismatch */
} call;

static bool has_type(const array_type *wanted, wf_dtype dtype, const wf_shape *shape)
{
    bool is_same = dtype == wanted->dtype && shape->rank == wanted->shape.rank;
    for (int64_t axis = 0; is_same && axis < shape->rank; axis++)
        is_same = shape->extents[axis] == wanted->shape.extents[axis];
    return is_same;
}

/* These give false, or NULL, with no exception if the function was not traced for the arguments. */

static bool match_argument(call *job, const function_argument *wanted, call_argument *given)
{
    PyObject *object = given->object;
    if (wanted->is_number)
        return (PyFloat_CheckExact(object) || PyLong_CheckExact(object) || PyBool_Check(object)) &&
               number_to_weak(object, &given->number) &&
               tag_detail(given->number) == (uint32_t)wanted->type.dtype &&
               !(tag_flags(given->number) & TAG_OVERSIZED);
    if (ndarray_is(object)) {
        if (!ndarray_acquire(object, &given->host) ||
            !has_type(&wanted->type, given->host.dtype, &given->host.shape) ||
            (wanted->bytes <= GATHERED_BYTES && !ndarray_make_row_major(&given->host)))
            return false;
        job->is_direct &= given->host.is_row_major;
        return true;
    }
    if (!array_is(object))
        return false;
    const wf_array handle = ((array_object *)object)->handle;
    const wf_shape shape = wf_shape_of(handle);
    job->is_lazy = true;
    return wf_context_of(handle) == job->traced->function->context &&
           has_type(&wanted->type, wf_dtype_of(handle), &shape);
}

/* Guards are checked before anything runs. Of a trace that was made for these very numbers, only
 * the guard on an index can fail. */
static bool end_call(const call *job, visit *current, wf_status status)
{
    const bool is_guarded = status == WF_ERROR_ARGUMENT && job->traced->function->guards.count > 0;
    if (status != WF_OK)
        error_rename("", 0);
    if (!visit_end(current, is_guarded ? WF_OK : status))
        return false;
    if (is_guarded && job->is_strict)
        PyErr_Format(PyExc_IndexError, "%s", wf_last_error());
    return !is_guarded;
}

static PyObject *call_directly(call *job)
{
    wf_function *function = job->traced->function;
    const void *arguments[FUNCTION_MOST_ARGUMENTS];
    void *memory[FUNCTION_MOST_ARGUMENTS];
    for (size_t at = 0; at < function->argument_count; at++) {
        call_argument *each = &job->arguments.items[at];
        /* On a little-endian machine, the bits start with a bool's one byte. */
        arguments[at] = each->host.owner ? each->host.data : (void *)&each->number.bits;
    }
    PyObject *results = PyTuple_New((Py_ssize_t)function->result_count);
    for (Py_ssize_t at = 0; results && at < PyTuple_GET_SIZE(results); at++) {
        const array_type *type = &function->results[at].type;
        PyObject *made = ndarray_create(function->context, type->dtype, &type->shape,
                                        PyTuple_GET_ITEM(job->traced->shapes, at), &memory[at]);
        if (made)
            PyTuple_SET_ITEM(results, at, made);
        else
            Py_CLEAR(results);
    }
    visit current;
    if (results &&
        !(visit_begin(&current) && end_call(job, &current, wf_call(function, memory, arguments))))
        Py_CLEAR(results);
    return results;
}

/* A lazy result outlives the call, so it must not read NumPy's memory. */
static bool bind(const call *job, conversion *state, const call_argument *given, wf_array *bound)
{
    if (given->host.owner && !job->is_lazy)
        return ndarray_wrap(state->context, &given->host, bound);
    value converted;
    const bool is_bound = convert_object(state, given->object, CONVERT_OPERAND, &converted);
    *bound = converted.array;
    return is_bound;
}

static PyObject *apply(call *job, conversion *state)
{
    const wf_function *function = job->traced->function;
    wf_array arrays[FUNCTION_MOST_ARGUMENTS];
    for (size_t at = 0; at < function->argument_count; at++)
        if (!bind(job, state, &job->arguments.items[at], &arrays[at]))
            return NULL;
    visit current;
    if (!visit_begin(&current) || !end_call(job, &current, wf_apply(function, arrays, arrays)))
        return NULL;
    if (!job->is_lazy)
        return ndarray_read(function->context, function->result_count, arrays);
    value items[FUNCTION_MOST_ARGUMENTS];
    for (size_t at = 0; at < function->result_count; at++)
        items[at] = value_of(value_settle_symbol(arrays[at]));
    return convert_value(
        state,
        &(value){.kind = FORMULA_TUPLE, .count = (int32_t)function->result_count, .items = items});
}

static PyObject *match_and_call(call *job, PyObject *objects)
{
    const wf_function *function = job->traced->function;
    if ((size_t)PyTuple_GET_SIZE(objects) != function->argument_count ||
        (job->traced->era != current_era && !job->is_strict))
        return NULL;
    if (!STACK_RESERVE(job->arguments, function->argument_count))
        return PyErr_NoMemory();
    for (size_t at = 0; at < function->argument_count; at++) {
        call_argument *each = &job->arguments.items[job->arguments.count++];
        each->object = PyTuple_GET_ITEM(objects, (Py_ssize_t)at);
        each->host.owner = NULL;
        if (!match_argument(job, &function->arguments[at], each))
            return NULL;
    }
    if (job->is_lazy == job->traced->is_for_numpy)
        return NULL;
    if (job->is_direct && !job->is_lazy)
        return call_directly(job);
    conversion state = {.scope = wf_scope_begin(), .context = function->context};
    PyObject *results = apply(job, &state);
    conversion_end(&state);
    return results;
}

static PyObject *try_call(const traced_object *traced, PyObject *objects, bool is_strict)
{
    call job;
    job.traced = traced;
    job.is_lazy = false;
    job.is_strict = is_strict;
    job.is_direct = device_shares_host_memory(traced->function->context->device);
    STACK_INIT(job.arguments);
    PyObject *results = match_and_call(&job, objects);
    while (job.arguments.count > 0) {
        PyObject *owner = job.arguments.items[--job.arguments.count].host.owner;
        Py_XDECREF(owner);
    }
    STACK_FREE(job.arguments);
    return results;
}

static PyObject *traced_run(PyObject *self, PyObject *arguments)
{
    PyObject *objects;
    int is_strict;
    if (!PyArg_ParseTuple(arguments, "O!p", &PyTuple_Type, &objects, &is_strict))
        return NULL;
    PyObject *results = try_call((traced_object *)self, objects, is_strict);
    return results || PyErr_Occurred() ? results : Py_NewRef(Py_None);
}

static PyObject *traced_inspect(PyObject *self, PyObject *arguments)
{
    int format;
    visit current;
    if (!PyArg_ParseTuple(arguments, "i", &format) || !visit_begin(&current))
        return NULL;
    const wf_scope scope = wf_scope_begin();
    const char *shown = wf_function_inspect(((traced_object *)self)->function, (wf_format)format);
    PyObject *result = visit_end(&current, shown == wf_last_error() ? WF_ERROR_UNAVAILABLE : WF_OK)
                           ? PyUnicode_FromString(shown)
                           : NULL;
    wf_scope_end(scope);
    return result;
}

static PyObject *traced_device(PyObject *self, void *unused)
{
    (void)unused;
    return PyUnicode_FromString(wf_context_name(((traced_object *)self)->function->context));
}

PyTypeObject traced_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "weft._core.Traced",
    .tp_basicsize = sizeof(traced_object),
    .tp_dealloc = traced_free,
    .tp_getset = (PyGetSetDef[]){{.name = "device", .get = traced_device}, {0}},
    .tp_members =
        (PyMemberDef[]){{"is_single", T_BOOL, offsetof(traced_object, is_single), 0, NULL}, {0}},
    .tp_methods = (PyMethodDef[]){{"run", traced_run, METH_VARARGS, NULL},
                                  {"inspect", traced_inspect, METH_VARARGS, NULL},
                                  {0}}};

/* The base of what weft.jit gives. It tries the latest traces before any Python code runs. */

typedef struct jit_object {
    PyObject ob_base;
    PyObject *recent; /* a tuple of traces whose arguments and results are not nested */
    PyObject *latest; /* the trace that ran last */
} jit_object;

static void jit_free(PyObject *self)
{
    Py_XDECREF(((jit_object *)self)->recent);
    Py_XDECREF(((jit_object *)self)->latest);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *try_recent(jit_object *self, PyObject *arguments)
{
    PyObject *recent = Py_NewRef(self->recent), *results = NULL;
    for (Py_ssize_t at = 0; !results && at < PyTuple_GET_SIZE(recent); at++) {
        PyObject *each = PyTuple_GET_ITEM(recent, at);
        if (!Py_IS_TYPE(each, &traced_type))
            break;
        results = try_call((traced_object *)each, arguments, false);
        if (!results && PyErr_Occurred())
            break;
        if (results)
            Py_XSETREF(self->latest, Py_NewRef(each));
        if (results && ((traced_object *)each)->is_single)
            Py_SETREF(results, Py_NewRef(PyTuple_GET_ITEM(results, 0)));
    }
    Py_DECREF(recent);
    return results;
}

static PyObject *jit_call(PyObject *object, PyObject *arguments, PyObject *keywords)
{
    jit_object *self = (jit_object *)object;
    if ((!keywords || PyDict_GET_SIZE(keywords) == 0) && !device_traced && self->recent &&
        PyTuple_Check(self->recent)) {
        PyObject *results = try_recent(self, arguments);
        if (results || PyErr_Occurred())
            return results;
    }
    return PyObject_CallMethodObjArgs(object, package.dispatch_name, arguments,
                                      keywords ? keywords : Py_None, NULL);
}

PyTypeObject jit_base = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "weft._core.Jit",
    .tp_basicsize = sizeof(jit_object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_dealloc = jit_free,
    .tp_call = jit_call,
    .tp_members = (PyMemberDef[]){{"_recent", T_OBJECT, offsetof(jit_object, recent), 0, NULL},
                                  {"_latest", T_OBJECT, offsetof(jit_object, latest), 0, NULL},
                                  {0}}};
