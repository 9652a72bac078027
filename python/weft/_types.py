"""Element types, which are NumPy's own objects, and the signatures that functions share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

if TYPE_CHECKING:
    from ._array import Array


class ExtraType(Enum):
    """The one type that NumPy lacks."""

    bfloat16 = "bfloat16"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


DType: TypeAlias = np.dtype[Any] | ExtraType
TypeLike: TypeAlias = "DTypeLike | ExtraType | None"
Operand: TypeAlias = "Array | ArrayLike"
Axes: TypeAlias = int | Sequence[int] | None
Shape: TypeAlias = int | Sequence[int]
Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None

# In the order of wf_dtype.
_NAMES = """bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64
complex64 complex128""".split()
DTYPES: dict[str, DType] = {
    name: ExtraType.bfloat16 if name == "bfloat16" else np.dtype(name) for name in _NAMES
}
_BY_SCALAR_TYPE = {each.type: each for each in DTYPES.values() if isinstance(each, np.dtype)}


def to_dtype(given: Any) -> DType:
    """Gives the one object that stands for a type."""
    if isinstance(given, type) and given in _BY_SCALAR_TYPE:
        return _BY_SCALAR_TYPE[given]
    is_extra = given is ExtraType.bfloat16 or (isinstance(given, str) and given == "bfloat16")
    name = "bfloat16" if is_extra else np.dtype(given).name
    if name not in DTYPES:
        raise TypeError(f"Weft has no type for NumPy's {name}")
    return DTYPES[name]


def to_numpy(source: Any, is_copied: bool) -> NDArray[Any]:
    """Gives a plain array of one of those very types, in this machine's byte order."""
    if isinstance(source, np.ndarray) and hasattr(source, "mask"):
        raise TypeError("Weft would ignore this array's mask; pass array.filled(...)")
    array = np.asarray(source)
    if array.dtype.kind not in "biufc":
        what = f"an array of {array.dtype}" if array is source else type(source).__name__
        raise TypeError(f"expected numbers or an array of them, not {what}")
    dtype = to_dtype(array.dtype)
    assert isinstance(dtype, np.dtype)
    if is_copied or not array.dtype.isnative:
        array = np.array(array, dtype, order="C")
    return array if array.dtype is dtype else array.view(dtype)


Giving: TypeAlias = Callable[..., "Array"]
GivingOther: TypeAlias = Callable[..., Any]


class Unary(Protocol):
    def __call__(self, x: Operand, /) -> Array: ...


class Binary(Protocol):
    def __call__(self, x1: Operand, x2: Operand, /) -> Array: ...


class Reduction(Protocol):
    def __call__(self, x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array: ...


class TypedReduction(Protocol):
    def __call__(
        self, x: Operand, /, axis: Axes = None, dtype: TypeLike = None, *, keepdims: bool = False
    ) -> Array: ...


class Spread(Protocol):
    def __call__(
        self,
        x: Operand,
        /,
        axis: Axes = None,
        dtype: TypeLike = None,
        *,
        keepdims: bool = False,
        correction: float = 0,
        ddof: float = 0,
    ) -> Array: ...


class AlongAxes(Protocol):
    def __call__(self, x: Operand, /, axis: Axes = ...) -> Array: ...


class Join(Protocol):
    def __call__(self, arrays: Sequence[Operand], /, axis: int | None = 0) -> Array: ...


class Filled(Protocol):
    def __call__(
        self, shape: Shape, dtype: TypeLike = None, *, device: str | None = None
    ) -> Array: ...


class FilledLike(Protocol):
    def __call__(
        self, x: Operand, /, dtype: TypeLike = None, *, device: str | None = None
    ) -> Array: ...


class Transform(Protocol):
    def __call__(
        self, x: Operand, /, n: int | None = None, axis: int = -1, norm: Norm = None
    ) -> Array: ...


class Transforms(Protocol):
    def __call__(
        self, x: Operand, /, s: Shape | None = None, axes: Axes = ..., norm: Norm = None
    ) -> Array: ...
