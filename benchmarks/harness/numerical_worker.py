"""One peer's runs of the numerical cases. It takes the arguments of loop_worker.py."""

import ctypes
import importlib
import os
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from . import loop_worker
from .loop_cases import Inputs, Outputs
from .loop_worker import Runnable, WeftLoop, check_and_time
from .numerical_cases import CASES, NumericalCase


class Modules:
    def __init__(self, on_gpu: bool) -> None:
        self.xp = importlib.import_module("cupy" if on_gpu else "numpy")
        self.prefix = "cupyx.scipy." if on_gpu else "scipy."

    def scipy(self, name: str) -> Any:
        return importlib.import_module(self.prefix + name)


def prepare_peer(case: NumericalCase, inputs: Inputs, on_gpu: bool) -> Runnable:
    modules = Modules(on_gpu)
    work = case.peer(modules, **{name: modules.xp.asarray(each) for name, each in inputs.items()})
    latest: list[Any] = []

    def run() -> None:
        latest.clear()
        results = work()
        latest.extend(results if isinstance(results, tuple) else [results])
        if on_gpu:
            modules.xp.cuda.runtime.deviceSynchronize()

    return Runnable(run, lambda: [each.get() if on_gpu else np.asarray(each) for each in latest])


def prepare_fftw(x: Any) -> Runnable:
    """With FFTW_ESTIMATE, as Weft plans."""
    fftw, result = ctypes.CDLL("libfftw3f.so.3"), np.zeros_like(x)
    fftw.fftwf_plan_many_dft.restype = ctypes.c_void_p
    length, forward, estimate = x.shape[-1], -1, 64
    ends = [
        part
        for each in (x, result)
        for part in (ctypes.c_void_p(each.ctypes.data), None, 1, length)
    ]
    lengths = ctypes.byref(ctypes.c_int(length))
    plan = fftw.fftwf_plan_many_dft(1, lengths, x.size // length, *ends, forward, estimate)
    return Runnable(lambda: fftw.fftwf_execute(ctypes.c_void_p(plan)), lambda: [result])


def expect(case: NumericalCase, inputs: Inputs, saved: Path) -> Outputs:
    if not saved.exists():
        reference = prepare_peer(case, inputs, on_gpu=False)
        reference.run()
        saved.write_bytes(pickle.dumps(reference.fetch()))
    expected: Outputs = pickle.loads(saved.read_bytes())
    return expected


def measure(name: str, arguments: list[str]) -> dict[str, float]:
    build, scratch, (device, peer) = Path(arguments[0]), Path(arguments[1]), arguments[2:4]
    size, seconds = map(float, arguments[4:6])
    case = CASES[name]
    size *= case.gpu_factor if device == "cuda" else 1
    inputs = case.make_inputs(size)
    expected = expect(case, inputs, scratch / f"numerical-{name}-{size}.pickle")
    if peer == "generated":
        os.environ |= {"WEFT_FFTWF_LIBRARY": "absent", "WEFT_CUFFT_LIBRARY": "absent"}
    if peer == "fftw":
        runnable = prepare_fftw(inputs["x"])
    elif peer in ("weft", "weft-1", "generated"):
        runnable = WeftLoop(build, device, int(peer != "weft"), case.formula, inputs).runnable()
    else:
        runnable = prepare_peer(case, inputs, peer == "cupy")
    return check_and_time(runnable, expected, case.tolerance, seconds)


def main() -> None:
    loop_worker.main(measure)
