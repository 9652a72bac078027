"""The peers that are Python libraries. Each is imported only when its peer is made."""

import math
import os
import re
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np

from .peer import Call, NotApplicableError, Peer
from .reference import Expected
from .workloads import Array, Arrays, HostArray, Workload, namespace


def host_inputs(workload: Workload, scale: int) -> list[HostArray]:
    return [np.resize(pattern, shape) for pattern, shape in workload.patterns(scale)]


def select(output: Array, rows: slice | None) -> Array:
    return output if rows is None else output[rows]


class NumPy(Peer):
    def __init__(self) -> None:
        self.version = np.__version__
        self.xp = namespace(np, import_module("scipy.special").erf if find_spec("scipy") else None)

    def prepare(self, workload: Workload, scale: int, expected: Expected) -> Call:
        if workload.name == "black_scholes" and self.xp.erf is None:
            raise NotApplicableError
        return partial(workload.function, self.xp, *host_inputs(workload, scale))

    def fetch(self, output: Array, rows: slice | None) -> HostArray:
        return np.asarray(select(output, rows))


# Steps over the inputs a, b, c and d; the last ones are the outputs. numexpr has no erf, and its
# reductions run on one thread and cannot be part of a larger expression.
NUMEXPR_STEPS = {
    "triad": {"out": "a + 3.0 * b"},
    "chain": {"out": "((a + b) * (a - b)) / (c * c + 1.0) + a**2 - b**c"},
    "haversine": {
        "h": "sin((c - a) / 2)**2 + cos(a) * cos(c) * sin((d - b) / 2)**2",
        "out": "2 * arctan2(sqrt(h), sqrt(1 - h))",
    },
    "adam": {
        "m": "0.9 * c + 0.1 * b",
        "v": "0.999 * d + 0.001 * b * b",
        "out": "a - 0.001 * m / (sqrt(v) + 0.00000001)",
    },
    "bias_gelu": {
        "out": "0.5 * (a + b) * (1.0 + tanh(0.7978845608 * (a + b + 0.044715 * (a + b)**3)))"
    },
    "jacobi": {"out": "0.2 * (a + b + c + d + e)"},
    "transpose_add": {"out": "a + b"},
}


class Numexpr(Peer):
    def __init__(self) -> None:
        self.numexpr = import_module("numexpr")
        self.version = self.numexpr.__version__
        self.numexpr.set_num_threads(min(len(os.sched_getaffinity(0)), self.numexpr.MAX_THREADS))

    def prepare(self, workload: Workload, scale: int, expected: Expected) -> Call:
        if workload.name not in NUMEXPR_STEPS:
            raise NotApplicableError
        inputs = host_inputs(workload, scale)
        if workload.name == "jacobi":
            u = inputs[0]
            inputs = [u[1:-1, 1:-1], u[1:-1, :-2], u[1:-1, 2:], u[2:, 1:-1], u[:-2, 1:-1]]
        elif workload.name == "transpose_add":
            inputs[1] = inputs[1].T
        values = dict(zip("abcde", inputs, strict=False))

        def name_constant(number: re.Match[str]) -> str:
            """A literal would widen the whole expression to float64."""
            name = f"constant{len(values)}"
            values[name] = np.array(float(number[0]), workload.dtype)
            return name

        steps = {
            name: re.sub(r"\d+\.\d+", name_constant, text)
            for name, text in NUMEXPR_STEPS[workload.name].items()
        }
        values |= {name: np.ones(expected.shape, expected.dtype) for name in steps}
        outputs = tuple(values[name] for name in ("out", "m", "v") if name in steps)

        def call() -> Arrays:
            for name, text in steps.items():
                self.numexpr.evaluate(text, local_dict=values, out=values[name])
            return outputs

        return call

    def fetch(self, output: Array, rows: slice | None) -> HostArray:
        return np.asarray(select(output, rows))


class Jax(Peer):
    """JAX_PLATFORMS chooses the device."""

    def __init__(self) -> None:
        self.jax = import_module("jax")
        self.numpy = import_module("jax.numpy")
        self.version = self.jax.__version__
        self.xp = namespace(self.numpy, import_module("jax.scipy.special").erf)
        self.fill = self.jax.jit(self.numpy.resize, static_argnums=1)
        self.compiled: dict[str, Array] = {}

    def prepare(self, workload: Workload, scale: int, expected: Expected) -> Call:
        self.jax.config.update("jax_enable_x64", workload.dtype == "float64")
        inputs = tuple(self.fill(pattern, shape) for pattern, shape in workload.patterns(scale))
        self.wait(inputs)
        if workload.name not in self.compiled:
            self.compiled[workload.name] = self.jax.jit(partial(workload.function, self.xp))
        return partial(self.compiled[workload.name], *inputs)

    def fetch(self, output: Array, rows: slice | None) -> HostArray:
        return np.asarray(select(output, rows))

    def wait(self, outputs: Arrays) -> None:
        for output in outputs:
            output.block_until_ready()


class Torch(Peer):
    def __init__(self, device: str) -> None:
        self.torch = import_module("torch")
        self.version = str(self.torch.__version__)
        self.device = device

    def prepare(self, workload: Workload, scale: int, expected: Expected) -> Call:
        inputs = []
        for pattern, shape in workload.patterns(scale):
            count = math.prod(shape)
            source = self.torch.from_numpy(pattern).to(self.device)
            inputs.append(source.repeat(count // pattern.size + 1)[:count].reshape(shape).clone())
        self.wait(())
        # With fullgraph, what cannot be compiled is an error, and never runs unfused.
        compiled = self.torch.compile(workload.function, fullgraph=True, dynamic=False)
        return partial(compiled, self.torch, *inputs)

    def fetch(self, output: Array, rows: slice | None) -> HostArray:
        return np.asarray(select(output, rows).cpu().numpy())

    def wait(self, outputs: Arrays) -> None:
        if self.device == "cuda":
            self.torch.cuda.synchronize()


class CuPy(Peer):
    def __init__(self) -> None:
        self.cupy = import_module("cupy")
        self.version = self.cupy.__version__
        self.xp = namespace(self.cupy, import_module("cupyx.scipy.special").erf)

    def prepare(self, workload: Workload, scale: int, expected: Expected) -> Call:
        cupy = self.cupy
        inputs = [
            cupy.resize(cupy.asarray(each), shape) for each, shape in workload.patterns(scale)
        ]
        self.wait(())
        return partial(workload.function, self.xp, *inputs)

    def fetch(self, output: Array, rows: slice | None) -> HostArray:
        return np.asarray(select(output, rows).get())

    def wait(self, outputs: Arrays) -> None:
        self.cupy.cuda.Device().synchronize()
