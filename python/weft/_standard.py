"""What the array API asks for beyond a formula's function: memory, devices, and long lists."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any, Literal

import numpy as np

from . import _core
from ._array import DLPACK_DEVICES, Array
from ._devices import default_device, devices, host_device, host_memory_device
from ._function import Function
from ._types import DTYPES, DType, ExtraType, Operand, Shape, TypeLike, to_dtype

_asarray, _reshape, _meshgrid, _moveaxis = map(
    Function, ("asarray", "reshape", "meshgrid", "moveaxis")
)
_broadcast_to, _broadcast_shapes = map(Function, ("broadcast_to", "broadcast_shapes"))
_result_type, _isdtype = map(Function, ("result_type", "isdtype"))
_MOST_PARAMETERS = 8
_DLPACK_CUDA_HOST, _DLPACK_CUDA_MANAGED = 3, 13


def _holds_lazy(nest: object, depth: int = 0) -> bool:
    if not isinstance(nest, list | tuple) or depth > _core.max_rank:
        return isinstance(nest, Array)
    may_hold = any(issubclass(kind, Array | list | tuple) for kind in set(map(type, nest)))
    return may_hold and any(_holds_lazy(each, depth + 1) for each in nest)


def asarray(
    obj: Any, /, dtype: TypeLike = None, *, device: str | None = None, copy: bool | None = None
) -> Array:
    """An array with the object's values. It shares another library's memory only if copy=False."""
    wanted = None if dtype is None else to_dtype(dtype)
    if isinstance(obj, Array) and not obj._is_weak:
        array = obj if wanted is None else obj.astype(wanted, copy=False)
        array = array if device is None else array.to_device(device)
        if copy is False and array is not obj:
            raise ValueError("copy=False, but another type or device needs a copy")
        return array.copy() if copy else array
    if _holds_lazy(obj):
        if copy is False:
            raise ValueError("copy=False, but a list or a number needs a copy")
        return asarray(_asarray(obj, wanted), device=device, copy=True)
    if hasattr(obj, "__dlpack__") and not isinstance(obj, np.ndarray):
        shared = from_dlpack(obj, device=device, copy=copy)
        return asarray(shared, wanted, copy=False if copy is False else None)
    if isinstance(wanted, ExtraType):
        return asarray(asarray(obj, device=device, copy=copy), wanted, copy=copy)
    if copy is False:
        return _core.from_numpy(
            np.asanyarray(obj, wanted, copy=False), device or host_device(), True
        )
    return _core.from_numpy(np.asanyarray(obj, wanted), device, False)


def from_dlpack(x: Any, /, *, device: str | None = None, copy: bool | None = None) -> Array:
    """An array with a tensor's values, on its device. It shares the memory only if copy=False."""
    if isinstance(x, Array):
        return asarray(x, device=device, copy=copy is not False)
    kind, number = x.__dlpack_device__()
    keywords: dict[str, Any] = {"stream": None}
    if kind in (DLPACK_DEVICES["cuda"], _DLPACK_CUDA_MANAGED):
        home = f"cuda:{number}"
        # DLPack's number for the legacy default stream is 1.
        keywords["stream"] = _core.cuda_stream(home) or 1
    else:
        home = host_memory_device(device)
        if kind not in (DLPACK_DEVICES["cpu"], _DLPACK_CUDA_HOST):
            if device is None or copy is False:
                raise BufferError(
                    f"Weft cannot read DLPack's device type {int(kind)}; give a device to copy to"
                )
            keywords["dl_device"] = DLPACK_DEVICES["cpu"], 0
    try:
        capsule = x.__dlpack__(**keywords, max_version=(1, 0))
    except TypeError:
        capsule = x.__dlpack__(**keywords)
    shared = _core.from_dlpack(capsule, home)
    if copy is False:
        return asarray(shared, device=device, copy=False)
    return shared._copy(device or home, True)


def astype(
    x: Operand, dtype: TypeLike, /, *, copy: bool = True, device: str | None = None
) -> Array:
    converted = asarray(x).astype(dtype, copy=copy)
    return converted if device is None else converted.to_device(device)


def copy(x: Operand, /) -> Array:
    return asarray(x, copy=True)


def reshape(
    x: Operand, /, shape: Shape, order: Literal["C"] = "C", *, copy: bool | None = None
) -> Array:
    """No array sees an assignment to another, so a view and a copy are alike."""
    if order != "C":
        raise ValueError("reshape takes only the order 'C'")
    reshaped: Array = _reshape(x, shape)
    return reshaped.copy() if copy else reshaped


def meshgrid(*arrays: Operand, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    return _meshgrid(*arrays, indexing=indexing) if arrays else ()


def unstack(x: Operand, /, *, axis: int = 0) -> tuple[Array, ...]:
    return tuple(_moveaxis(x, axis, 0))


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    return reduce(_broadcast_shapes, shapes, ())


def broadcast_arrays(*arrays: Operand) -> tuple[Array, ...]:
    device = next((each.device for each in arrays if isinstance(each, Array)), None)
    parts = [each if isinstance(each, Array) else asarray(each, device=device) for each in arrays]
    shape = broadcast_shapes(*(each.shape for each in parts))
    return tuple(_broadcast_to(each, shape) for each in parts)


def result_type(*arrays_and_dtypes: Operand | TypeLike) -> DType:
    items: Sequence[Any] = [
        each.dtype if isinstance(each, np.ndarray) else each for each in arrays_and_dtypes
    ]
    # Python's numbers are weak, so they are met last.
    items = sorted(items, key=lambda each: type(each) in (bool, int, float, complex))
    while len(items) > _MOST_PARAMETERS:
        items = [_result_type(*items[:_MOST_PARAMETERS]), *items[_MOST_PARAMETERS:]]
    dtype: DType = _result_type(*items)
    return dtype


def compute(*arrays: Array) -> None:
    """Evaluates arrays of one device together, so that they share work, and waits."""
    _core.compute(arrays)


class Info:
    """What `__array_namespace_info__` gives."""

    def capabilities(self) -> dict[str, Any]:
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": _core.max_rank,
        }

    def default_device(self) -> str:
        return default_device()

    def devices(self) -> tuple[str, ...]:
        return devices()

    def default_dtypes(self, *, device: str | None = None) -> dict[str, DType]:
        return {
            "real floating": DTYPES["float64"],
            "complex floating": DTYPES["complex128"],
            "integral": DTYPES["int64"],
            "indexing": DTYPES["int64"],
        }

    def dtypes(
        self, *, device: str | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The standard's types, among which are no 16-bit floats."""
        return {
            name: dtype
            for name, dtype in DTYPES.items()
            if not name.endswith("float16") and (kind is None or _isdtype(dtype, kind))
        }
