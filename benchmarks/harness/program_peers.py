"""Weft and its peers, each running a whole program. A library is imported when its peer is made."""

import ctypes
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from ctypes import Structure, byref, c_char_p, c_double, c_ssize_t, c_void_p
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from .peer import NotApplicableError
from .peer_c import mapped
from .peer_weft import COUNTERS, OPTION_FUSION, CheckedCalls, Handle, declare
from .program import Input, Program
from .workloads import Array, Arrays, HostArray

# What NumPy, jax.numpy and torch all have, with NumPy's arguments.
SHARED_NAMES = """abs amax amin argmax argmin clip cos cumsum exp float16 float32 float64
int16 int32 int64 log mean ones_like reshape roll sin sqrt stack sum swapaxes tanh uint8 where
zeros_like"""
NUMPY_NAMES = SHARED_NAMES + " maximum minimum pad zeros"


def take_names(module: object, names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names.split()}


class ProgramPeer(ABC):
    version = ""

    @abstractmethod
    def load(self, program: Program, *, checking: bool = False) -> None:
        """Makes the inputs."""

    @abstractmethod
    def step(self) -> None:
        """Starts one run of the program, whose results replace its state."""

    @abstractmethod
    def results(self, most: int | None = None) -> list[HostArray]:
        """The latest results, or about `most` evenly spaced elements of each."""

    @abstractmethod
    def result_bytes(self) -> int: ...

    @abstractmethod
    def unload(self) -> None:
        """Frees the arrays, and keeps the compiled code."""

    def wait(self) -> None:
        return

    def launches(self) -> int:
        return 0


def stride(size: int, most: int) -> int:
    """Odd, so that the samples do not fall in a few columns."""
    return size // most * 1001 // 1000 | 1


class Weft(CheckedCalls, ProgramPeer):
    """Each step builds the graph from the formula's text and evaluates it."""

    def __init__(self, build: Path, device: str, *, fusion: bool = True) -> None:
        self.library = library = declare(ctypes.CDLL(str(build / "libweft.so")))
        self.version = library.wf_version_string().decode()
        self.context = library.wf_open(device.encode())
        self.fusion = fusion
        self.variables: Any = (Handle * 0)()

    def load(self, program: Program, *, checking: bool = False) -> None:
        library, self.text = self.library, program.text.encode()
        names = [each.name for each in program.inputs] + list(program.scalars)
        count = library.wf_expr_result_count(self.text)
        self.require(count < 0)
        self.names = (c_char_p * len(names))(*(name.encode() for name in names))
        self.fresh = (Handle * count)()
        # The inputs, the scalars, and then any results that replace no input.
        self.variables = (Handle * (len(names) + count))()
        places = program.state or range(len(names), len(names) + count)
        self.targets = [self.variables[place] for place in places]
        self.require(library.wf_set(self.context, OPTION_FUSION, True))
        for place, each in enumerate(program.inputs):
            scope = library.wf_scope_begin()
            filled = self.make_input(program.pattern(each), each.shape)
            self.require(library.wf_assign(self.variables[place], filled))
            self.require(library.wf_scope_end(scope))
        for place, value in enumerate(program.scalars.values(), len(program.inputs)):
            self.variables[place] = library.wf_real(value)
        self.require(library.wf_set(self.context, OPTION_FUSION, self.fusion))

    def step(self) -> None:
        library, fresh, names = self.library, self.fresh, self.names
        scope = library.wf_scope_begin()
        self.require(
            library.wf_exprs(
                self.context, fresh, len(fresh), self.text, len(names), names, self.variables
            )
        )
        for target, result in zip(self.targets, fresh, strict=True):
            library.wf_assign(target, result)
        self.require(library.wf_scope_end(scope))

    def results(self, most: int | None = None) -> list[HostArray]:
        library, found = self.library, []
        scope = library.wf_scope_begin()
        for result in self.targets:
            if most:
                result = self.apply(f"ravel($1)[::{stride(library.wf_size(result), most)}]", result)
            shape = library.wf_shape_of(result)
            dtype = library.wf_dtype_name(library.wf_dtype_of(result)).decode()
            values = np.empty(shape.extents[: shape.rank], dtype)
            self.require(library.wf_read(result, values.ctypes.data, values.nbytes))
            found.append(values)
        self.require(library.wf_scope_end(scope))
        return found

    def result_bytes(self) -> int:
        return sum(map(self.library.wf_bytes, self.targets))

    def unload(self) -> None:
        for variable in self.variables:
            self.library.wf_release(variable)
        self.variables = (Handle * 0)()

    def wait(self) -> None:
        self.require(self.library.wf_sync(self.context))

    def launches(self) -> int:
        return int(self.library.wf_count(self.context, COUNTERS["kernels"]))


class ArrayLibrary(ProgramPeer):
    def __init__(self) -> None:
        self.functions: dict[tuple[str, tuple[Input, ...]], Callable[..., Arrays]] = {}
        self.arrays: list[Array] = []
        self.outputs: Arrays = ()

    @abstractmethod
    def translate(self, program: Program, checking: bool) -> Callable[..., Arrays]: ...

    def fill(self, pattern: HostArray, source: Input) -> Array:
        array = mapped((source.size,), source.dtype, None)
        whole = source.size - source.size % pattern.size
        array[:whole].reshape(-1, pattern.size)[...] = pattern
        array[whole:] = pattern[: source.size - whole]
        return array.reshape(source.shape)

    def to_host(self, array: Array) -> HostArray:
        return np.array(array)

    def load(self, program: Program, *, checking: bool = False) -> None:
        key = program.name, program.inputs
        if key not in self.functions:
            self.functions[key] = self.translate(program, checking)
        self.function, self.state = self.functions[key], program.state
        self.arrays = [self.fill(program.pattern(each), each) for each in program.inputs]

    def step(self) -> None:
        self.outputs = ()  # so that their memory can be used again
        self.outputs = self.function(*self.arrays)
        for place, output in zip(self.state, self.outputs, strict=False):
            self.arrays[place] = output

    def results(self, most: int | None = None) -> list[HostArray]:
        if not most:
            return [self.to_host(each) for each in self.outputs]
        flat = (each.reshape(-1) for each in self.outputs)
        return [self.to_host(each[:: stride(len(each), most)]) for each in flat]

    def result_bytes(self) -> int:
        return sum(each.nbytes for each in self.outputs)

    def unload(self) -> None:
        self.arrays, self.outputs = [], ()


class NumPy(ArrayLibrary):
    version = np.__version__

    def translate(self, program: Program, checking: bool) -> Callable[..., Arrays]:
        def scatter(x: Array, indices: Array, values: Array, mode: str) -> Array:
            assert mode == "add"
            columns = values.reshape(len(values), -1).T
            sums = np.stack([np.bincount(indices, each, len(x)) for each in columns], axis=1)
            return x + sums.reshape(x.shape).astype(x.dtype)

        own = {"astype": lambda x, dtype: x.astype(dtype), "scatter": scatter}
        return program.function(take_names(np, NUMPY_NAMES) | own)


class Jax(ArrayLibrary):
    """JAX_PLATFORMS chooses the device."""

    def __init__(self) -> None:
        super().__init__()
        self.jax, self.numpy = import_module("jax"), import_module("jax.numpy")
        self.version = self.jax.__version__
        self.repeat = self.jax.jit(self.numpy.resize, static_argnums=1)

    def load(self, program: Program, *, checking: bool = False) -> None:
        wide = any(each.dtype.endswith("64") for each in program.inputs)
        self.jax.config.update("jax_enable_x64", wide)
        super().load(program, checking=checking)

    def translate(self, program: Program, checking: bool) -> Callable[..., Arrays]:
        def maximum(x: Array, y: Array) -> Array:
            return self.numpy.maximum(x, y)

        # jax.numpy.maximum.accumulate is a sequential loop.
        vars(maximum)["accumulate"] = self.jax.lax.cummax
        own = {
            "astype": self.numpy.astype,
            "maximum": maximum,
            "scatter": lambda x, indices, values, mode: getattr(x.at[indices], mode)(values),
        }
        update = "{array} = {array}.at{index}.set({value})"
        function = program.function(take_names(self.numpy, NUMPY_NAMES) | own, update)
        compiled: Callable[..., Arrays] = self.jax.jit(function, donate_argnums=program.state)
        return compiled

    def fill(self, pattern: HostArray, source: Input) -> Array:
        return self.repeat(pattern, source.shape)

    def wait(self) -> None:
        self.jax.block_until_ready(self.outputs or self.arrays)


class Torch(ArrayLibrary):
    def __init__(self, device: str) -> None:
        super().__init__()
        self.torch, self.device = import_module("torch"), device
        self.version = str(self.torch.__version__)
        self.torch.set_num_threads(len(os.sched_getaffinity(0)))

    def translate(self, program: Program, checking: bool) -> Callable[..., Arrays]:
        torch, device = self.torch, self.device

        def pad(x: Array, width: int, mode: str = "constant") -> Array:
            mode = {"constant": "constant", "edge": "replicate", "wrap": "circular"}[mode]
            return torch.nn.functional.pad(x[None], (width, width) * x.ndim, mode)[0]

        def maximum(x: Array, y: Array) -> Array:
            return torch.clamp(x, min=y)

        vars(maximum)["accumulate"] = lambda x, axis: torch.cummax(x, axis).values
        own = {
            "astype": lambda x, dtype: x.to(dtype),
            "maximum": maximum,
            "minimum": lambda x, y: torch.clamp(x, max=y),
            "pad": pad,
            "scatter": lambda x, indices, values, mode: x.index_add(0, indices, values),
            "zeros": lambda shape: torch.zeros(shape, dtype=torch.float64, device=device),
        }
        # Inductor fuses the clone away, whereas writing to an input costs it a copy at the end.
        update = "_value = {value}; {array} = {array}.clone(); {array}{index} = _value"
        function = program.function(take_names(torch, SHARED_NAMES) | own, update)
        if checking:
            return function  # which saves a compile; the compiled results are compared at full size
        # With fullgraph, what cannot be compiled is an error, and never runs unfused.
        compiled: Callable[..., Arrays] = torch.compile(function, fullgraph=True, dynamic=False)
        return compiled

    def fill(self, pattern: HostArray, source: Input) -> Array:
        repeated = self.torch.from_numpy(pattern).to(self.device)
        repeated = repeated.repeat(source.size // pattern.size + 1)
        # Detached, it is no view, just as the results that replace it are none.
        return repeated[: source.size].reshape(source.shape).detach()

    def to_host(self, array: Array) -> HostArray:
        return np.array(array.cpu().numpy())

    def unload(self) -> None:
        super().unload()
        if self.device == "cuda":
            self.torch.cuda.empty_cache()

    def wait(self) -> None:
        if self.device == "cuda":
            self.torch.cuda.synchronize()


class StepperState(Structure):
    _fields_ = (
        ("arrays", c_void_p * 3),
        ("spares", c_void_p * 3),
        ("extents", c_ssize_t * 3),
        ("scalars", c_double * 2),
    )


class OpenMP(ArrayLibrary):
    """The loops of steppers.c."""

    def __init__(self, build: Path) -> None:
        super().__init__()
        self.library = ctypes.CDLL(str(build / "benchmarks" / "libhand_fused.so"))
        self.library.hand_fused_is_parallel.restype = ctypes.c_bool
        if not self.library.hand_fused_is_parallel():
            raise ModuleNotFoundError("the compiler has no OpenMP", name="OpenMP")
        self.spares: list[HostArray] = []

    def translate(self, program: Program, checking: bool) -> Callable[..., Arrays]:
        stepper = getattr(self.library, f"step_{program.name}", None)
        if stepper is None:
            raise NotApplicableError

        def function(*arrays: HostArray) -> Arrays:
            self.spares = self.spares or [mapped(x.shape, x.dtype.name, None) for x in arrays]
            state = StepperState(
                tuple(each.ctypes.data for each in arrays),
                tuple(each.ctypes.data for each in self.spares),
                arrays[0].shape,
                tuple(program.scalars.values()),
            )
            stepper(byref(state))
            results = list(arrays)
            for place, array in enumerate(arrays):
                if state.arrays[place] != array.ctypes.data:
                    results[place], self.spares[place] = self.spares[place], array
            return tuple(results[place] for place in program.state)

        return function

    def unload(self) -> None:
        super().unload()
        self.spares = []
