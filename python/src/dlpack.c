/* DLPack's capsules. */
#include "extension.h"

#include "src/device/dlpack_abi.h"
#include "src/graph/array.h"

#include <weft/dlpack.h>

enum { DLPACK_IS_COPIED = 2 };

static const char versioned_name[] = "dltensor_versioned", legacy_name[] = "dltensor";

/* A consumer renames the capsule, and then owns the tensor. */
static void capsule_free(PyObject *capsule)
{
    PyObject *type, *exception, *traceback; /* another library's deleter may run Python code */
    PyErr_Fetch(&type, &exception, &traceback);
    if (PyCapsule_IsValid(capsule, versioned_name)) {
        struct DLManagedTensorVersioned *tensor = PyCapsule_GetPointer(capsule, versioned_name);
        if (tensor->deleter)
            tensor->deleter(tensor);
    } else if (PyCapsule_IsValid(capsule, legacy_name)) {
        struct DLManagedTensor *tensor = PyCapsule_GetPointer(capsule, legacy_name);
        if (tensor->deleter)
            tensor->deleter(tensor);
    }
    PyErr_Restore(type, exception, traceback);
}

static PyObject *to_dlpack(PyObject *module, PyObject *arguments)
{
    (void)module;
    array_object *array;
    int is_versioned, is_copy;
    if (!PyArg_ParseTuple(arguments, "O!pp", package.array, &array, &is_versioned, &is_copy))
        return NULL;
    struct DLManagedTensorVersioned *versioned = NULL;
    struct DLManagedTensor *legacy = NULL;
    const wf_scope scope = wf_scope_begin();
    const wf_array own = array_temporary(array->handle);
    visit current;
    const bool is_exported = visit_begin(&current) &&
                             visit_end(&current, is_versioned ? wf_to_dlpack(own, &versioned)
                                                              : wf_to_dlpack_legacy(own, &legacy));
    wf_scope_end(scope);
    if (versioned && is_copy)
        versioned->flags = DLPACK_IS_COPIED;
    PyObject *capsule = !is_exported ? NULL
                        : versioned  ? PyCapsule_New(versioned, versioned_name, capsule_free)
                                     : PyCapsule_New(legacy, legacy_name, capsule_free);
    if (!capsule && versioned)
        versioned->deleter(versioned);
    if (!capsule && legacy)
        legacy->deleter(legacy);
    return capsule;
}

static void end_import(struct DLManagedTensorVersioned *import)
{
    lease_end(import->manager);
    free(import);
}

/* Marks the capsule as used, and moves its tensor to one that no other consumer can reach. */
static lease *consume(PyObject *capsule)
{
    const bool is_versioned = PyCapsule_IsValid(capsule, versioned_name);
    const char *name = is_versioned ? versioned_name : legacy_name;
    PyObject *owner = PyCapsule_New(PyCapsule_GetPointer(capsule, name), name, capsule_free);
    if (!owner)
        return NULL;
    PyCapsule_SetName(capsule, is_versioned ? "used_dltensor_versioned" : "used_dltensor");
    lease *held = lease_begin(owner);
    Py_DECREF(owner);
    return held;
}

/* A producer's deleter may take the GIL, which a release callback must not wait for. So Weft is
 * given a tensor whose deleter only ends a lease. */
static struct DLManagedTensorVersioned *begin_import(PyObject *capsule)
{
    struct DLManagedTensorVersioned described = {.major = DLPACK_MAJOR};
    if (PyCapsule_IsValid(capsule, versioned_name)) {
        const struct DLManagedTensorVersioned *given =
            PyCapsule_GetPointer(capsule, versioned_name);
        described.major = given->major;
        described.minor = given->minor;
        if (given->major == DLPACK_MAJOR)
            described.tensor = given->tensor;
    } else if (PyCapsule_IsValid(capsule, legacy_name)) {
        described.tensor =
            ((struct DLManagedTensor *)PyCapsule_GetPointer(capsule, legacy_name))->tensor;
    } else {
        PyErr_Format(PyExc_BufferError, "__dlpack__ gave %R, and not an unused tensor", capsule);
        return NULL;
    }
    described.deleter = end_import;
    if (!(described.manager = consume(capsule)))
        return NULL;
    struct DLManagedTensorVersioned *import = malloc(sizeof *import);
    if (import) {
        *import = described;
    } else {
        lease_end(described.manager);
        PyErr_NoMemory();
    }
    return import;
}

static PyObject *from_dlpack(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *capsule, *name;
    wf_context *context = NULL;
    struct DLManagedTensorVersioned *import = NULL;
    if (!PyArg_ParseTuple(arguments, "OO", &capsule, &name) || !(context = device_find(name)) ||
        !(import = begin_import(capsule)))
        return NULL;
    const wf_scope scope = wf_scope_begin();
    PyObject *made = NULL;
    wf_status status = WF_ERROR_USER;
    visit current;
    if (visit_begin(&current)) {
        const wf_array array = wf_from_dlpack(context, import);
        status = value_check_fresh(array);
        made = visit_end(&current, status) ? array_new(array, true) : NULL;
    }
    if (status != WF_OK)
        end_import(import);
    wf_scope_end(scope);
    lease_collect();
    return made;
}

PyMethodDef dlpack_functions[] = {{"to_dlpack", to_dlpack, METH_VARARGS, NULL},
                                  {"from_dlpack", from_dlpack, METH_VARARGS, NULL},
                                  {0}};
