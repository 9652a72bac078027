"""The lazy array: its operators, and how NumPy and DLPack reach it."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._devices import host_memory_device
from ._function import Function
from ._types import ExtraType, Operand, TypeLike, to_dtype

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
DLPACK_DEVICES = {"cpu": 1, "interp": 1, "cuda": 2, "opencl": 4, "vulkan": 7}

# The values of wf_format.
PLAN = 3
_LANGUAGES = {"cuda": 0, "opencl": 1, "llvm": 2, "dot": 4, "asm": 5, "glsl": 6}

_Operator: TypeAlias = Callable[["Array", Operand], "Array"]
_OPERANDS = (_core.Array, int, float, complex, np.ndarray, np.generic, list, tuple)
_QUERIES = (np.ndim, np.size, np.can_cast)
_UFUNC_METHODS = {
    ("reduce", "add"): "sum",
    ("reduce", "multiply"): "prod",
    ("reduce", "minimum"): "min",
    ("reduce", "maximum"): "max",
    ("reduce", "logical_and"): "all",
    ("reduce", "logical_or"): "any",
    ("accumulate", "add"): "cumsum",
    ("accumulate", "multiply"): "cumprod",
    ("accumulate", "minimum"): "cumulative_min",
    ("accumulate", "maximum"): "cumulative_max",
}

_astype, _reshape, _permute_dims = map(Function, ("astype", "reshape", "permute_dims"))
_broadcast_to = Function("broadcast_to")


def format_of(language: str | None, device: str) -> int:
    """The wf_format for a language, which by default is the device's own."""
    if language is None:
        kind = device.partition(":")[0]
        return _LANGUAGES.get("glsl" if kind == "vulkan" else kind, _LANGUAGES["llvm"])
    if language not in _LANGUAGES:
        raise ValueError(f"the language is one of {', '.join(_LANGUAGES)}, not {language!r}")
    return _LANGUAGES[language]


@cache
def _find(name: str) -> Callable[..., Any] | None:
    """The package's function with one of NumPy's names, such as linalg.solve or arccos."""
    try:
        found: Callable[..., Any] = operator.attrgetter(name)(sys.modules["weft"])
        return found
    except AttributeError:
        pass
    try:
        return Function(name)
    except LookupError:
        return None


def _is_known(ufunc: np.ufunc) -> bool:
    """Any other ufunc, such as one made by Numba, may mean something else by the same name."""
    owners = np, sys.modules.get("scipy.special._ufuncs")
    return any(getattr(each, ufunc.__name__, None) is ufunc for each in owners)


def _kind_rank(array: Array) -> int:
    return "buifc".index("f" if isinstance(array.dtype, ExtraType) else array.dtype.kind)


def _store(target: Array, result: Array) -> Array:
    """Gives `target` the result's values. It keeps its type and shape, as NumPy's would."""
    if isinstance(target, Number):
        return result
    if result.dtype is not target.dtype:
        if _kind_rank(result) > _kind_rank(target):
            raise TypeError(f"a {result.dtype} result cannot be stored in a {target.dtype} array")
        result = _astype(result, target.dtype)
    if result.shape != target.shape:
        raise ValueError(f"the broadcast result has shape {result.shape}, not {target.shape}")
    return target._become(result)


def _as_numpy_gives(result: Any) -> Any:
    """NumPy's functions give typed scalars, so float32 times np.sqrt(2.0) is float64."""
    if isinstance(result, Number):
        return result._strengthen()
    return np.asarray(result)[()] if type(result) in (bool, int, float, complex) else result


def _operators(name: str) -> tuple[_Operator, _Operator, _Operator]:
    """The plain, reflected and in-place methods of a function."""
    function = Function(name)

    def plain(self: Array, other: Operand, /) -> Any:
        return function(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    def reflected(self: Array, other: Operand, /) -> Any:
        return function(other, self) if isinstance(other, _OPERANDS) else NotImplemented

    def in_place(self: Array, other: Operand, /) -> Any:
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        return _store(self, function(self, other))

    return plain, reflected, in_place


def _method(name: str) -> Callable[..., Array]:
    return Function(name)


def _restore(data: NDArray[Any], dtype: TypeLike, device: str) -> Array:
    return _core.from_numpy(data, device, False).astype(dtype)


class Array(_core.Array):
    """A lazy array. Make one with `weft.asarray`, or any of the namespace's functions."""

    __slots__ = ("__weakref__",)
    __module__ = "weft"

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("pow")
    __matmul__, __rmatmul__, __imatmul__ = _operators("matmul")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("bitwise_right_shift")
    __lt__, __le__ = _operators("less")[0], _operators("less_equal")[0]
    __gt__, __ge__ = _operators("greater")[0], _operators("greater_equal")[0]
    __eq__ = _operators("equal")[0]  # type: ignore[assignment]
    __ne__ = _operators("not_equal")[0]  # type: ignore[assignment]
    __neg__, __pos__, __abs__, __invert__ = map(_method, ("negative", "positive", "abs", "invert"))

    sum, prod, mean, var, std = map(_method, ("sum", "prod", "mean", "var", "std"))
    min, max, argmin, argmax = map(_method, ("min", "max", "argmin", "argmax"))
    any, all, cumsum, cumprod = map(_method, ("any", "all", "cumsum", "cumprod"))
    ravel, flatten, squeeze, swapaxes = map(_method, ("ravel", "flatten", "squeeze", "swapaxes"))
    clip, round, conj, conjugate = map(_method, ("clip", "round", "conj", "conjugate"))
    dot, take, repeat, argsort = map(_method, ("dot", "take", "repeat", "argsort"))
    diagonal, trace, view = map(_method, ("diagonal", "trace", "view"))
    _transposed, _swapped, _real, _imag = map(_method, ("T", "mT", "real", "imag"))

    @property
    def T(self) -> Array:
        return self._transposed()

    @property
    def mT(self) -> Array:
        return self._swapped()

    @property
    def real(self) -> Array:
        return self._real()

    @property
    def imag(self) -> Array:
        return self._imag()

    def __divmod__(self, other: Operand, /) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: Operand, /) -> tuple[Array, Array]:
        return operator.floordiv(other, self), operator.mod(other, self)

    def reshape(self, *shape: Any) -> Array:
        reshaped: Array = _reshape(self, shape[0] if len(shape) == 1 else shape)
        return reshaped

    def transpose(self, *axes: Any) -> Array:
        permuted: Array = _permute_dims(self, axes[0] if len(axes) == 1 else axes or None)
        return permuted

    def astype(self, dtype: TypeLike, /, *, copy: bool = True) -> Array:
        if to_dtype(dtype) is self.dtype and not self._is_weak:
            return self.copy() if copy else self
        converted: Array = _astype(self, dtype)
        return converted

    def copy(self) -> Array:
        """Costs nothing, unless the array reads memory that `copy=False` lent."""
        return self._copy(self.device, False)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Array:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._values(), self.dtype, self.device)

    def to_device(self, device: str, /, *, stream: object = None) -> Array:
        if stream is not None:
            raise ValueError("Weft copies on its own streams, so `stream` must be None")
        return self if _core.open_device(device) == self.device else self._copy(device, True)

    def plan(self) -> str:
        """The kernels that evaluating the array would run, and why each cut was made."""
        return _core.compute((self,), PLAN) or ""

    def source(self, language: str | None = None) -> str:
        """Their source: "llvm", "cuda", "opencl", "glsl", "asm", or "dot" for the graph."""
        return _core.compute((self,), format_of(language, self.device)) or ""

    # Reading values.

    def _values(self) -> NDArray[Any]:
        return (_astype(self, "float32") if isinstance(self.dtype, ExtraType) else self)._read()

    def tolist(self) -> Any:
        return self._values().tolist()

    def item(self) -> Any:
        if self.size != 1:
            raise ValueError(f"only one element can be a number, and the shape is {self.shape}")
        return self._values().item()

    def _scalar(self) -> Any:
        if self.ndim != 0:
            raise TypeError(f"only an array of rank 0 is a number, and the shape is {self.shape}")
        return self._values().item()

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not true or false: use any or all")
        return bool(self.item())

    def __int__(self) -> int:
        return int(self._scalar())

    def __float__(self) -> float:
        return float(self._scalar())

    def __complex__(self) -> complex:
        return complex(self._scalar())

    def __index__(self) -> int:
        if isinstance(self.dtype, ExtraType) or self.dtype.kind not in "iu":
            raise TypeError(f"only an integer is an index, not {self.dtype}")
        return int(self._scalar())

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeError("an array of rank 0 has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return (self[at] for at in range(len(self)))

    def __contains__(self, value: Operand) -> bool:
        return bool((self == value).any())

    def __repr__(self) -> str:
        if _core.is_tracing() or self.size == 0:
            return f"Array(shape={self.shape}, dtype={self.dtype}, device='{self.device}')"
        values = np.array2string(self._values(), separator=", ", prefix="Array(")
        return f"Array({values}, dtype={self.dtype}, device='{self.device}')"

    def __str__(self) -> str:
        return repr(self) if _core.is_tracing() else str(self._values())

    def __format__(self, style: str) -> str:
        return format(self._scalar(), style) if style else str(self)

    # Protocols.

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ValueError(f"Weft follows the array API's versions {', '.join(API_VERSIONS)}")
        return sys.modules["weft"]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            if self.__dlpack_device__()[0] != DLPACK_DEVICES["cpu"]:
                raise ValueError(f"copy=False, but the array is on {self.device}")
            return np.asarray(np.from_dlpack(self), dtype, copy=False)
        if isinstance(self.dtype, ExtraType) and dtype is None:
            raise TypeError("NumPy has no bfloat16; convert to float32 first")
        return np.asarray(self._values(), dtype)

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: Any, out: Any = None, **keywords: Any
    ) -> Any:
        if method == "__call__":
            function = _find(ufunc.__name__)
        else:
            function = _find(_UFUNC_METHODS.get((method, ufunc.__name__), "?"))
            keywords.setdefault("axis", 0)
        are_operands = all(isinstance(each, _OPERANDS) for each in inputs)
        if function is None or not are_operands or not _is_known(ufunc):
            return NotImplemented
        result = function(*inputs, **keywords)
        if out is None:
            return _as_numpy_gives(result)
        if method == "__call__" and ufunc.signature is None:
            result = _broadcast_to(result, out[0].shape)
        if isinstance(out[0], Array):
            return _store(out[0], result)
        np.copyto(out[0], np.asarray(result))
        return out[0]

    def __array_function__(
        self, func: Any, types: object, args: tuple[Any, ...], kwargs: Mapping[str, Any]
    ) -> Any:
        function = _find(f"{func.__module__}.{func.__name__}".removeprefix("numpy."))
        if function is not None:
            result = function(*args, **kwargs)
            return result if func in _QUERIES else _as_numpy_gives(result)
        # NumPy's own code is written with functions that Weft has, or else it reads the values.
        implementation = getattr(func, "_implementation", None)
        return NotImplemented if implementation is None else implementation(*args, **kwargs)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        name, _, number = self.device.partition(":")
        return DLPACK_DEVICES[name], int(number or 0)

    def __dlpack__(
        self,
        /,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Waits for the values, so any stream may read them."""
        is_versioned = max_version is not None and max_version[0] >= 1
        device = self.device
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            if copy is False or dl_device[0] != DLPACK_DEVICES["cpu"]:
                raise BufferError(f"an array on {device} cannot be lent to device {dl_device}")
            device = host_memory_device()
        if device.startswith("vulkan"):
            raise BufferError("no other library can use Vulkan's memory; ask for device='cpu'")
        # An unversioned tensor cannot be marked read-only.
        is_copy = device != self.device or (not is_versioned if copy is None else copy)
        return _core.to_dlpack(self._copy(device, True) if is_copy else self, is_versioned, is_copy)


class Number(Array):
    """What stands for a number while a function is traced. A use that needs its value reads it, and
    the trace then serves only that value."""

    __slots__ = ()

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that `isinstance(n, int)` and `np.isscalar(n)` choose the branch that they would."""
        sample = np.zeros((), self.dtype if isinstance(self.dtype, np.dtype) else np.float32)[()]
        return type(sample.item() if self._is_weak else sample)

    def __hash__(self) -> int:
        return hash(self.item())

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.item(), digits)

    def __str__(self) -> str:
        return str(self.item())
