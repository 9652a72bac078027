"""One peer's runs of the loops, each checked and then timed. Prints a line of JSON for each.

Usage: BUILD SCRATCH DEVICE PEER SIZE SECONDS CASE...
"""

import ctypes
import importlib
import json
import pickle
import statistics
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .loop_cases import CASES, LAPLACIAN, STEPS, Case, Inputs, Outputs
from .peer_c import mapped
from .peer_weft import COUNTERS, OPTION_THREADS, CheckedCalls, Extents, Handle, declare

CHAIN = "call_chain"
COUNT_LIVE_BYTES = 4
BLOCK_THREADS = 128
MOST_SAMPLES = 200


@dataclass
class Runnable:
    """`run` waits for its work, and `fetch` gives the last run's results."""

    run: Callable[[], object]
    fetch: Callable[[], Outputs]
    # What the first run shows, beside its time.
    count: Callable[[], dict[str, float]] = field(default=dict)
    close: Callable[[], object] = field(default=dict)


class WeftLoop(CheckedCalls):
    """Each run builds the formula, evaluates it and waits, in a context that starts new."""

    def __init__(
        self, build: Path, device: str, threads: int, formula: str, inputs: Inputs
    ) -> None:
        library = self.library = declare(ctypes.CDLL(str(build / "libweft.so")))
        self.context = library.wf_open(device.encode())
        self.require(library.wf_set(self.context, OPTION_THREADS, threads))
        self.formula = formula.encode()
        self.names = (ctypes.c_char_p * len(inputs))(*(name.encode() for name in inputs))
        self.values = (Handle * len(inputs))(*map(self.upload, inputs.values()))
        self.results = (Handle * library.wf_expr_result_count(self.formula))()
        self.state_bytes = next(iter(inputs.values())).nbytes
        self.input_bytes = library.wf_count(self.context, COUNT_LIVE_BYTES)
        self.scope = library.wf_scope_begin()

    def upload(self, array: Any) -> Any:
        dtype = self.library.wf_dtype_from_name(array.dtype.name.encode())
        shape = Extents(array.ndim, array.shape)
        return self.library.wf_from_host(self.context, dtype, shape, array.ctypes.data)

    def run(self) -> None:
        library, results, values = self.library, self.results, self.values
        self.require(library.wf_scope_end(self.scope))
        self.scope = library.wf_scope_begin()
        self.require(
            library.wf_exprs(
                None, results, len(results), self.formula, len(values), self.names, values
            )
        )
        self.require(library.wf_eval(len(results), results))
        self.require(library.wf_sync(self.context))

    def fetch(self) -> Outputs:
        library, outputs = self.library, []
        for result in self.results:
            shape = library.wf_shape_of(result)
            dtype = library.wf_dtype_name(library.wf_dtype_of(result)).decode()
            outputs.append(np.empty(shape.extents[: shape.rank], dtype))
            self.require(library.wf_read(result, outputs[-1].ctypes.data, outputs[-1].nbytes))
        return outputs

    def count(self) -> dict[str, float]:
        counts = {name: self.library.wf_count(self.context, at) for name, at in COUNTERS.items()}
        return {
            "kernels": counts["kernels"],
            "compiles": counts["compiles"] + counts["disk_hits"],
            "states": (counts["peak_bytes"] - self.input_bytes) / self.state_bytes,
        }

    def close(self) -> None:
        self.library.wf_scope_end(self.scope)
        self.library.wf_close(self.context)

    def runnable(self) -> Runnable:
        return Runnable(self.run, self.fetch, self.count, self.close)


def prepare_numpy(case: Case, inputs: Inputs) -> Runnable:
    latest: list[Outputs] = [[]]
    return Runnable(lambda: latest.__setitem__(0, case.run_in_python(inputs)), lambda: latest[0])


def rows_and_columns(inputs: Inputs) -> tuple[int, int]:
    first = next(iter(inputs.values()))
    return len(first), first.size // len(first)


def prepare_c(build: Path, name: str, inputs: Inputs, expected: Outputs) -> Runnable:
    function = getattr(ctypes.CDLL(str(build / "benchmarks" / "libhand_loops.so")), name)
    shape = next(iter(inputs.values())).shape
    given = [mapped(shape, each.dtype.name, each) for each in inputs.values()]
    made = [mapped(shape, each.dtype.name, -1) for each in (*expected, expected[0])]
    extents = [ctypes.c_int64(each) for each in rows_and_columns(inputs)]

    def run() -> None:
        function(
            *((ctypes.c_void_p * 4)(*(a.ctypes.data for a in b)) for b in (given, made)), *extents
        )

    return Runnable(run, lambda: made[:-1])


def prepare_kernel(name: str, inputs: Inputs, expected: Outputs) -> Runnable:
    cupy = importlib.import_module("cupy")
    source = (Path(__file__).parents[1] / "hand_loops.cu").read_text()
    kernel = cupy.RawKernel(source, name, options=("--fmad=false",))
    given = [cupy.asarray(each) for each in inputs.values()]
    made = [cupy.empty(given[0].shape, each.dtype) for each in (*expected, expected[0])]
    rows, columns = rows_and_columns(inputs)
    threads = {"down": columns, "along": rows}.get(name.rpartition("_")[2], rows * columns)
    block = BLOCK_THREADS if threads == rows * columns else 32
    arguments = (*given, *made, np.int64(rows), np.int64(columns))

    def run() -> None:
        kernel((-(-threads // block),), (block,), arguments)
        cupy.cuda.runtime.deviceSynchronize()

    return Runnable(run, lambda: [each.get() for each in made[:-1]])


def prepare_jax(name: str, inputs: Inputs, expected: Outputs) -> Runnable:
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)

    def poisson_walls(p: Any, b: Any) -> Any:
        around = p[2:, 1:-1] + p[:-2, 1:-1] + p[1:-1, 2:] + p[1:-1, :-2]
        p = p.at[1:-1, 1:-1].set(0.25 * (around - 0.001 * b[1:-1, 1:-1]))
        p = p.at[:, 0].set(p[:, 1])
        p = p.at[:, -1].set(p[:, -2])
        return (p.at[0, :].set(p[1, :]).at[-1, :].set(0),)

    # Slices are set, since XLA makes a scatter of .at[].add.
    def maxwell_2d(ex: Any, ey: Any, hz: Any) -> Any:
        ey = ey.at[1:, :].set(ey[1:, :] - 0.5 * (hz[1:, :] - hz[:-1, :]))
        ex = ex.at[:, 1:].set(ex[:, 1:] - 0.5 * (hz[:, 1:] - hz[:, :-1]))
        curl = ex[:-1, 1:] - ex[:-1, :-1] + ey[1:, :-1] - ey[:-1, :-1]
        return ex, ey, hz.at[:-1, :-1].set(hz[:-1, :-1] - 0.4 * curl)

    def heat(u: Any) -> Any:
        return (u + 0.2 * eval(LAPLACIAN, {"roll": jax.numpy.roll, "u": u}),)

    steps: dict[str, Any] = {each.__name__: each for each in (poisson_walls, maxwell_2d, heat)}
    given = tuple(jax.device_put(each) for each in inputs.values())
    state, fixed = given[: len(expected)], given[len(expected) :]
    loop = jax.jit(
        lambda state, fixed: jax.lax.fori_loop(
            0, STEPS, lambda _, now: steps[name](*now, *fixed), state
        )
    )
    latest: list[Any] = [()]
    return Runnable(
        lambda: latest.__setitem__(0, jax.block_until_ready(loop(state, fixed))),
        lambda: [np.asarray(each) for each in latest[0]],
    )


def check(outputs: Outputs, expected: Outputs, tolerance: float, stride: int) -> None:
    for output, wanted in zip(outputs, expected, strict=True):
        rows = output[::stride] if output.ndim else output
        if rows.shape != wanted.shape or rows.dtype != wanted.dtype:
            raise ValueError(f"wrong result: {rows.dtype} {rows.shape}")
        error = np.abs(rows - wanted).max() / np.abs(wanted).max()
        if not error <= tolerance:
            raise ValueError(f"wrong result: off by {error:.2g} of the largest element")


def median_seconds(run: Callable[[], object], seconds: float) -> float:
    """Of at least three runs, unless they are long."""
    samples: list[float] = []
    while len(samples) < MOST_SAMPLES and sum(samples) < (seconds if len(samples) >= 3 else 1):
        start = time.perf_counter()
        run()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def check_and_time(
    runnable: Runnable, expected: Outputs, tolerance: float, seconds: float, stride: int = 1
) -> dict[str, float]:
    try:
        runnable.run()
        figures = runnable.count()
        check(runnable.fetch(), expected, tolerance, stride)
        return figures | {"seconds": median_seconds(runnable.run, seconds)}
    finally:
        runnable.close()


def time_chain_in_numpy(seconds: float) -> dict[str, float]:
    a, b, c = np.random.default_rng(1).uniform(0.5, 2, (3, 1024)).astype("f4")
    calls = 200

    def run() -> None:
        for _ in range(calls):
            _ = ((a + b) * (a - b)) / (c * c + 1.0) + a**2 - b**c

    return {"seconds": median_seconds(run, seconds) / calls}


def measure(name: str, arguments: list[str]) -> dict[str, float]:
    build, scratch, (device, peer) = Path(arguments[0]), Path(arguments[1]), arguments[2:4]
    size, seconds = map(float, arguments[4:6])
    if name == CHAIN:
        return time_chain_in_numpy(seconds)
    case = CASES[name]
    size *= case.gpu_factor if device == "cuda" else 1
    inputs = case.make_inputs(size)
    saved = scratch / f"{name}-{size}.pickle"
    if not saved.exists():
        saved.write_bytes(pickle.dumps(case.expect(inputs)))
    expected = pickle.loads(saved.read_bytes())
    if peer.startswith("weft"):
        runnable = WeftLoop(build, device, int(peer == "weft-1"), case.formula, inputs).runnable()
    else:
        runnable = {
            "numpy": lambda: prepare_numpy(case, inputs),
            "c": lambda: prepare_c(build, name, inputs, expected),
            "kernel": lambda: prepare_kernel(name, inputs, expected),
            "jax": lambda: prepare_jax(name, inputs, expected),
        }[peer]()
    figures = check_and_time(runnable, expected, case.tolerance, seconds, case.stride)
    figures["seconds"] /= case.steps
    return figures | {"bytes": sum(each.nbytes for each in inputs.values())}


def main(measure: Callable[[str, list[str]], dict[str, float]] = measure) -> None:
    arguments = sys.argv[1:]
    for name in arguments[6:]:
        figures: dict[str, Any]
        try:
            figures = measure(name, arguments)
        except ModuleNotFoundError:
            figures = {"absent": True}
        except Exception as error:
            traceback.print_exc()
            figures = {"error": str(error).partition("\n")[0][:160]}
        print(json.dumps({"case": name, "peer": arguments[3]} | figures), flush=True)
