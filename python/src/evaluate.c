/* Evaluating a formula on NumPy's arrays, and lazy arrays together. */
#include "extension.h"

#include "src/formula/bytecode.h"
#include "src/graph/array.h"
#include "support/stack.h"

typedef STACK(wf_array, 16) array_list;

/* The formula's result count, and the names that it reads, each with whether it is sure to be read
 * as data. That is so of `pi`, and not of `float32`, nor of a name that may be a function. */
static PyObject *parse(PyObject *module, PyObject *text)
{
    (void)module;
    const char *formula;
    bytecode *compiled;
    if (!PyArg_Parse(text, "s", &formula))
        return NULL;
    const wf_status status = bytecode_find(formula, &compiled);
    if (status != WF_OK)
        return raise_status(status);
    PyObject *inputs = PyTuple_New(compiled->input_count);
    for (int32_t at = 0; inputs && at < compiled->input_count; at++) {
        const input *each = &compiled->inputs[at];
        const bool is_data = !each->is_optional && (each->fallback.kind == FORMULA_ABSENT ||
                                                    each->fallback.kind == FORMULA_ARRAY);
        PyObject *pair = Py_BuildValue("s#O", each->name.start, (Py_ssize_t)each->name.length,
                                       is_data ? Py_True : Py_False);
        if (pair)
            PyTuple_SET_ITEM(inputs, at, pair);
        else
            Py_CLEAR(inputs);
    }
    const int count = compiled->result_count;
    cache_item_release(&compiled->cached);
    return Py_BuildValue("iN", count, inputs);
}

static bool overlap(const host_array *first, const host_array *second)
{
    uintptr_t low[2], high[2];
    for (int which = 0; which < 2; which++) {
        const host_array *each = which == 0 ? first : second;
        const int64_t bytes = (int64_t)wf_dtype_size(each->dtype);
        low[which] = (uintptr_t)each->data;
        high[which] = low[which] + (uintptr_t)bytes;
        for (int64_t axis = 0; axis < each->shape.rank; axis++) {
            const int64_t reach = each->strides[axis] * (each->shape.extents[axis] - 1) * bytes;
            (reach < 0 ? low : high)[which] += (uintptr_t)reach;
        }
    }
    return low[0] < high[1] && low[1] < high[0];
}

typedef struct evaluation {
    conversion state;
    host_array out;
    bool is_direct; /* kernels may write `out`, so far as the arguments tell */
    STACK(const char *, 16) names;
    array_list values, results;
} evaluation;

static bool bind(evaluation *job, PyObject *object, wf_array *bound)
{
    if (array_is(object) || number_is(object)) {
        value converted;
        if (!convert_object(&job->state, object, CONVERT_OPERAND, &converted))
            return false;
        *bound = converted.array;
        job->is_direct &= !job->state.is_shared;
        return true;
    }
    host_array host;
    if (!ndarray_acquire(object, &host))
        return false;
    job->is_direct = job->is_direct && !overlap(&host, &job->out);
    const bool is_wrapped = ndarray_wrap(job->state.context, &host, bound);
    Py_DECREF(host.owner);
    return is_wrapped;
}

static bool fits(const host_array *out, wf_array result)
{
    const wf_shape shape = wf_shape_of(result);
    return out->dtype == wf_dtype_of(result) && out->shape.rank == shape.rank &&
           memcmp(out->shape.extents, shape.extents, (size_t)shape.rank * sizeof(int64_t)) == 0;
}

static PyObject *run(evaluation *job, const char *formula, PyObject *names, PyObject *objects,
                     size_t result_count)
{
    const size_t count = (size_t)PyTuple_GET_SIZE(objects);
    if (!STACK_RESERVE(job->names, count) || !STACK_RESERVE(job->values, count) ||
        !STACK_RESERVE(job->results, result_count))
        return PyErr_NoMemory();
    for (size_t at = 0; at < count; at++) {
        PyObject *name = PyTuple_GetItem(names, (Py_ssize_t)at);
        if (!name || !(job->names.items[at] = PyUnicode_AsUTF8(name)) ||
            !bind(job, PyTuple_GET_ITEM(objects, (Py_ssize_t)at), &job->values.items[at]))
            return NULL;
    }
    visit current;
    if (!visit_begin(&current))
        return NULL;
    wf_array *results = job->results.items;
    wf_status status = wf_exprs(job->state.context, results, result_count, formula, count,
                                job->names.items, job->values.items);
    const bool is_direct =
        status == WF_OK && job->is_direct && result_count == 1 && fits(&job->out, *results);
    if (is_direct)
        status = wf_read(*results, job->out.data, (size_t)wf_bytes(*results));
    if (!visit_end(&current, status))
        return NULL;
    return is_direct ? PyTuple_Pack(1, job->out.owner)
                     : ndarray_read(job->state.context, result_count, results);
}

/* Gives a tuple of results. The one result is `out` itself if kernels could write it directly. */
static PyObject *evaluate(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *formula;
    PyObject *names, *objects, *out, *place;
    unsigned result_count;
    if (!PyArg_ParseTuple(arguments, "sO!O!IOO", &formula, &PyTuple_Type, &names, &PyTuple_Type,
                          &objects, &result_count, &out, &place))
        return NULL;
    evaluation job;
    job.out.owner = NULL;
    if (Py_IS_TYPE(out, package.ndarray) && !ndarray_acquire(out, &job.out))
        return NULL;
    job.is_direct = job.out.owner == out && job.out.is_row_major && job.out.is_writable;
    PyObject *results = NULL;
    if (conversion_begin(&job.state, place, 1, &objects)) {
        STACK_INIT(job.names);
        STACK_INIT(job.values);
        STACK_INIT(job.results);
        results = run(&job, formula, names, objects, result_count);
        STACK_FREE(job.names);
        STACK_FREE(job.values);
        STACK_FREE(job.results);
        conversion_end(&job.state);
    }
    Py_XDECREF(job.out.owner);
    return results;
}

static PyObject *materialise_or_inspect(const array_list *arrays, int format)
{
    visit current;
    if (!visit_begin(&current))
        return NULL;
    wf_status status = WF_OK;
    const char *text = NULL;
    if (format >= 0)
        text = wf_inspect((wf_format)format, arrays->count, arrays->items, &status);
    else if (arrays->count > 0 && (status = wf_eval(arrays->count, arrays->items)) == WF_OK)
        status = wf_sync(wf_context_of(*arrays->items));
    return visit_end(&current, status) ? Py_BuildValue("z", text) : NULL;
}

/* Evaluates the arrays together and waits; or, given a wf_format, shows what that would run. */
static PyObject *compute(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *objects;
    int format = -1;
    if (!PyArg_ParseTuple(arguments, "O!|i", &PyTuple_Type, &objects, &format))
        return NULL;
    const wf_scope scope = wf_scope_begin();
    array_list arrays;
    STACK_INIT(arrays);
    for (Py_ssize_t at = 0; !PyErr_Occurred() && at < PyTuple_GET_SIZE(objects); at++) {
        PyObject *each = PyTuple_GET_ITEM(objects, at);
        if (!array_is(each))
            PyErr_Format(PyExc_TypeError, "expected Weft's arrays, not %s", Py_TYPE(each)->tp_name);
        else if (!STACK_PUSH(arrays, array_temporary(((array_object *)each)->handle)))
            PyErr_NoMemory();
    }
    PyObject *result = PyErr_Occurred() ? NULL : materialise_or_inspect(&arrays, format);
    STACK_FREE(arrays);
    wf_scope_end(scope);
    lease_collect();
    return result;
}

PyMethodDef evaluate_functions[] = {{"parse", parse, METH_O, NULL},
                                    {"evaluate", evaluate, METH_VARARGS, NULL},
                                    {"compute", compute, METH_VARARGS, NULL},
                                    {0}};
