"""A tensor goes from PyTorch to Weft and back through DLPack, and is never copied."""

import ctypes
import sys

import torch


class Array(ctypes.Structure):
    _fields_ = (("tag", ctypes.c_uint64), ("bits", ctypes.c_uint64))


def declare(library, name, result, *parameters):
    function = getattr(library, name)
    function.restype, function.argtypes = result, parameters
    return function


POINTER, STRING, INT = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int
weft = ctypes.CDLL(sys.argv[1])
last_error = declare(weft, "wf_last_error", STRING)
add = declare(weft, "wf_add", Array, Array, Array)
from_dlpack = declare(weft, "wf_from_dlpack", Array, POINTER, POINTER)
to_dlpack = declare(weft, "wf_to_dlpack", INT, Array, POINTER)
device_pointer = declare(weft, "wf_cuda_pointer", INT, Array, POINTER, POINTER)
count = declare(weft, "wf_count", ctypes.c_int64, POINTER, INT)
open_capsule = declare(ctypes.pythonapi, "PyCapsule_GetPointer", POINTER, ctypes.py_object, STRING)
rename_capsule = declare(ctypes.pythonapi, "PyCapsule_SetName", INT, ctypes.py_object, STRING)
new_capsule = declare(ctypes.pythonapi, "PyCapsule_New", ctypes.py_object, POINTER, STRING, POINTER)
FRESH, USED = b"dltensor_versioned", b"used_dltensor_versioned"
WF_COUNT_PEAK_BYTES = 2


def to_weft(context, tensor):
    torch.cuda.synchronize()
    capsule = tensor.__dlpack__(max_version=(1, 0))
    array = from_dlpack(context, open_capsule(capsule, FRESH))
    rename_capsule(capsule, USED)
    return array


def to_torch(array):
    tensor = POINTER()
    assert to_dlpack(array, ctypes.byref(tensor)) == 0, last_error()
    return torch.from_dlpack(new_capsule(tensor, FRESH, None))


def main():
    context = declare(weft, "wf_open", POINTER, STRING)(b"cuda")
    original = torch.rand(1000, 1000, device="cuda")
    imported, transposed = to_weft(context, original), to_weft(context, original.T)
    assert count(context, WF_COUNT_PEAK_BYTES) == 0, "importing took memory"

    total = add(imported, transposed)
    result = to_torch(total)
    assert torch.equal(result, original + original.T)
    assert count(context, WF_COUNT_PEAK_BYTES) == result.nbytes, "more than the result was stored"
    address, owner = POINTER(), POINTER()
    assert device_pointer(total, ctypes.byref(address), ctypes.byref(owner)) == 0, last_error()
    assert result.data_ptr() == address.value, "exporting made a copy"

    declare(weft, "wf_close", None, POINTER)(context)
    assert torch.equal(result, original + original.T), "the export did not outlive its context"


main()
