"""Weft, through its public interface. Each call builds the graph and evaluates it."""

import ctypes
import math
from ctypes import (
    POINTER,
    Structure,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint64,
    c_void_p,
)
from pathlib import Path

import numpy as np

from .peer import Call, Peer
from .reference import Expected
from .workloads import Array, Arrays, HostArray, Shape, Workload

MAX_RANK = 16
MOST_INPUTS, MOST_RESULTS = 4, 3
OPTION_THREADS, OPTION_FUSION, OPTION_FAST_MATH = 0, 1, 2
COUNTERS = {"kernels": 0, "compiles": 1, "peak_bytes": 2, "disk_hits": 6}
BACKENDS = {"cuda": 4, "opencl": 8, "vulkan": 16, "cpu": 2}


class Handle(Structure):
    _fields_ = (("tag", c_uint64), ("bits", c_uint64))


class Extents(Structure):
    _fields_ = (("rank", c_int64), ("extents", c_int64 * MAX_RANK))


class Scope(Structure):
    _fields_ = (("serial", c_uint64),)


def declare(library: ctypes.CDLL) -> ctypes.CDLL:
    """Gives Weft's functions their types."""
    handles = POINTER(Handle)
    for name, result, *parameters in (
        ("wf_version_string", c_char_p),
        ("wf_last_error", c_char_p),
        ("wf_device_count", c_int, c_int),
        ("wf_device_model", c_char_p, c_int, c_int),
        ("wf_open", c_void_p, c_char_p),
        ("wf_close", None, c_void_p),
        ("wf_sync", c_int, c_void_p),
        ("wf_set", c_int, c_void_p, c_int, c_int64),
        ("wf_count", c_int64, c_void_p, c_int),
        ("wf_scope_begin", Scope),
        ("wf_scope_end", c_int, Scope),
        ("wf_release", c_int, Handle),
        ("wf_dtype_from_name", c_int, c_char_p),
        ("wf_dtype_name", c_char_p, c_int),
        ("wf_dtype_of", c_int, Handle),
        ("wf_shape_of", Extents, Handle),
        ("wf_from_host", Handle, c_void_p, c_int, Extents, c_void_p),
        ("wf_expr", Handle, c_void_p, c_char_p, c_size_t, c_void_p, handles),
        ("wf_check", c_int, Handle),
        ("wf_eval", c_int, c_size_t, handles),
        ("wf_read", c_int, Handle, c_void_p, c_size_t),
        ("wf_real", Handle, c_double),
        ("wf_size", c_int64, Handle),
        ("wf_bytes", c_int64, Handle),
        ("wf_assign", c_int, handles, Handle),
        ("wf_expr_result_count", c_int64, c_char_p),
        ("wf_exprs", c_int, c_void_p, handles, c_size_t, c_char_p, c_size_t, c_void_p, handles),
    ):
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


def load(build: Path) -> ctypes.CDLL:
    """The workloads of workloads.c, and the library that they link to."""
    library = declare(ctypes.CDLL(str(build / "benchmarks" / "libworkloads.so")))
    library.workload_find.restype, library.workload_find.argtypes = c_void_p, [c_char_p]
    library.workload_build.argtypes = [c_void_p, POINTER(Handle), POINTER(Handle)]
    return library


def present_devices(build: Path) -> dict[str, str]:
    """The name of the first device of each back end that has one."""
    library = declare(ctypes.CDLL(str(build / "libweft.so")))
    return {
        device: library.wf_device_model(backend, 0).decode()
        for device, backend in BACKENDS.items()
        if library.wf_device_count(backend) > 0
    }


class CheckedCalls:
    """Calls into Weft whose errors become exceptions."""

    library: ctypes.CDLL
    context: int | None

    def require(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.library.wf_last_error().decode())

    def apply(self, formula: str, array: Handle) -> Handle:
        result: Handle = self.library.wf_expr(None, formula.encode(), 1, None, array)
        self.require(self.library.wf_check(result))
        return result

    def make_input(self, pattern: HostArray, shape: Shape) -> Handle:
        """An evaluated array, in which the pattern repeats."""
        library = self.library
        dtype = library.wf_dtype_from_name(pattern.dtype.name.encode())
        extents = Extents(1, (pattern.size,))
        source = library.wf_from_host(self.context, dtype, extents, pattern.ctypes.data)
        positions = f"reshape(arange({math.prod(shape)}), {shape})"
        filled = self.apply(f"$1[{positions} % $1.size]", source)
        self.require(library.wf_eval(1, filled))
        self.require(library.wf_release(source))
        return filled


class Weft(CheckedCalls, Peer):
    """Each `prepare` opens a new context, which has only the disk cache's kernels."""

    def __init__(self, build: Path, device: str, *, fusion: bool, fast_math: bool) -> None:
        self.library = load(build)
        self.version = self.library.wf_version_string().decode()
        self.device = device
        self.options = {OPTION_FUSION: fusion, OPTION_FAST_MATH: fast_math}
        self.context = None
        self.scope: Scope | None = None
        self.counted_before: dict[str, int] = {}

    def end_scope(self) -> None:
        scope, self.scope = self.scope, None
        if scope is not None:
            self.require(self.library.wf_scope_end(scope))

    def prepare(self, workload: Workload, scale: int, expected: Expected) -> Call:
        library = self.library
        self.end_scope()
        library.wf_close(self.context)
        self.context = library.wf_open(self.device.encode())
        inputs = (Handle * MOST_INPUTS)(
            *(self.make_input(*each) for each in workload.patterns(scale))
        )
        for option, value in self.options.items():
            self.require(library.wf_set(self.context, option, value))
        self.wait(())
        self.counted_before = self.count() | {"peak_bytes": 0}
        chosen = library.workload_find(workload.name.encode())
        results = (Handle * MOST_RESULTS)()
        outputs = tuple(results[: len(expected.values)])

        def call() -> Arrays:
            self.end_scope()
            self.scope = library.wf_scope_begin()
            self.require(library.workload_build(chosen, inputs, results))
            self.require(library.wf_eval(len(outputs), results))
            return outputs

        return call

    def fetch(self, output: Array, rows: slice | None) -> HostArray:
        library = self.library
        if rows is not None:
            output = self.apply(f"$1[{rows.start}::{rows.step}]", output)
        shape = library.wf_shape_of(output)
        dtype = library.wf_dtype_name(library.wf_dtype_of(output)).decode()
        values: HostArray = np.empty(shape.extents[: shape.rank], dtype)
        self.require(library.wf_read(output, values.ctypes.data, values.nbytes))
        return values

    def wait(self, outputs: Arrays) -> None:
        self.require(self.library.wf_sync(self.context))

    def count(self) -> dict[str, int]:
        return {name: self.library.wf_count(self.context, each) for name, each in COUNTERS.items()}

    def counters(self) -> dict[str, float]:
        return {name: value - self.counted_before[name] for name, value in self.count().items()}

    def use_one_thread(self) -> None:
        self.require(self.library.wf_set(self.context, OPTION_THREADS, 1))
