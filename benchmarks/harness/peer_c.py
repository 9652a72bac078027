"""The hand-fused C of hand_fused.h, writing into memory that is already mapped."""

import ctypes
import math
import os
from ctypes import Structure, c_bool, c_int, c_size_t, c_void_p
from pathlib import Path

import numpy as np

from .peer import Call, Peer
from .reference import Expected
from .workloads import Array, Arrays, HostArray, Shape, Workload

LINE_BYTES = 64


class Job(Structure):
    _fields_ = (
        ("inputs", c_void_p * 4),
        ("outputs", c_void_p * 3),
        ("rows", c_size_t),
        ("columns", c_size_t),
        ("threads", c_int),
        ("streaming", c_bool),
    )


def mapped(shape: Shape, dtype: str, values: HostArray | int | None) -> HostArray:
    """An aligned array that holds any `values`. NumPy asks for huge pages for a large one."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % LINE_BYTES
    array = memory[start : start + size].view(dtype).reshape(shape)
    if values is not None:
        array[...] = values
    return array


class HandFused(Peer):
    def __init__(self, build: Path, *, streaming: bool) -> None:
        self.library = ctypes.CDLL(str(build / "benchmarks" / "libhand_fused.so"))
        self.library.hand_fused_is_parallel.restype = c_bool
        if not self.library.hand_fused_is_parallel():
            raise ModuleNotFoundError("the compiler has no OpenMP", name="OpenMP")
        self.streaming = streaming
        self.job = Job()
        self.inputs: list[HostArray] = []

    def bind(self, name: str, inputs: list[HostArray], outputs: list[HostArray]) -> Call:
        kernel = getattr(self.library, f"hand_fused_{name}")
        kernel.restype = None
        self.inputs = inputs
        self.job = Job(
            tuple(each.ctypes.data for each in inputs),
            tuple(each.ctypes.data for each in outputs),
            len(inputs[0]),
            math.prod(inputs[0].shape[1:]),
            len(os.sched_getaffinity(0)),
            self.streaming,
        )

        def call() -> Arrays:
            kernel(ctypes.byref(self.job))
            return tuple(outputs)

        return call

    def prepare(self, workload: Workload, scale: int, expected: Expected) -> Call:
        inputs = [
            mapped(shape, workload.dtype, np.resize(pattern, shape))
            for pattern, shape in workload.patterns(scale)
        ]
        outputs = [mapped(expected.shape, expected.dtype, -1) for _ in expected.values]
        return self.bind(workload.name, inputs, outputs)

    def fetch(self, output: Array, rows: slice | None) -> HostArray:
        return np.asarray(output if rows is None else output[rows])

    def use_one_thread(self) -> None:
        self.job.threads = 1
