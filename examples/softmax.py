"""The softmax of each row of a table, through ctypes, on NumPy's memory with no copy.

usage: python3 softmax.py [PATH OF libweft.so]
"""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_uint64, c_void_p

import numpy as np
from numpy.typing import NDArray

WF_OK, WF_F64, WF_COUNT_PEAK_BYTES = 0, 12, 2
Extents = c_int64 * 16


class Array(ctypes.Structure):
    _fields_ = (("tag", c_uint64), ("bits", c_uint64))


class Shape(ctypes.Structure):
    _fields_ = (("rank", c_int64), ("extents", Extents))


def load(path: str) -> ctypes.CDLL:
    weft = ctypes.CDLL(path)

    def declare(name: str, result: type | None, *parameters: type) -> None:
        function = getattr(weft, name)
        function.restype, function.argtypes = result, parameters

    declare("wf_open", c_void_p, c_char_p)
    declare("wf_context_name", c_char_p, c_void_p)
    declare("wf_count", c_int64, c_void_p, c_int)
    declare("wf_close", None, c_void_p)
    declare("wf_wrap", Array, c_void_p, c_int, Shape, c_void_p)
    declare("wf_expr", Array, c_void_p, c_char_p, c_size_t, POINTER(c_char_p), POINTER(Array))
    declare("wf_read", c_int, Array, c_void_p, c_size_t)
    declare("wf_release", c_int, Array)
    declare("wf_last_error", c_char_p)
    return weft


def softmax(weft: ctypes.CDLL, context: int, table: NDArray[np.float64]) -> NDArray[np.float64]:
    table = np.ascontiguousarray(table, np.float64)  # copies only what is not so already
    shares = np.empty_like(table)
    x = weft.wf_wrap(context, WF_F64, Shape(table.ndim, Extents(*table.shape)), table.ctypes.data)
    formula = b"e = exp(x - max(x, axis=1, keepdims=True)); e / sum(e, axis=1, keepdims=True)"
    y = weft.wf_expr(context, formula, 1, c_char_p(b"x"), x)
    try:
        if weft.wf_read(y, shares.ctypes.data, shares.nbytes) != WF_OK:
            raise RuntimeError(weft.wf_last_error().decode())
    finally:
        # In this order, or Weft would copy the table for the sake of y.
        weft.wf_release(y)
        weft.wf_release(x)
    return shares


def main() -> None:
    weft = load(sys.argv[1] if len(sys.argv) > 1 else "libweft.so.0")
    context = weft.wf_open(b"cpu") or weft.wf_open(b"interp")
    table = np.tile([[1.0, 2, 3], [4, 4, 4]], (500, 1))
    for row in softmax(weft, context, table)[-2:]:
        print(*(f"{share:.4f}" for share in row))
    device = weft.wf_context_name(context).decode()
    print(f"{weft.wf_count(context, WF_COUNT_PEAK_BYTES)} bytes of Weft's own on {device}")
    weft.wf_close(context)


if __name__ == "__main__":
    main()
