"""Functions that are traced once for each set of types and shapes, and their gradients."""

import functools
import inspect
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import MethodType
from typing import Any, NamedTuple, overload

import numpy as np

from . import _core
from ._array import PLAN, Array, format_of
from ._devices import host_device
from ._function import Function

_MOST_RECENT, _MOST_SIGNATURES, _MOST_VARIANTS, _MOST_VARIABLES = 4, 256, 32, 32
_LEAF = "leaf"
_ARRAYS = (Array, np.ndarray, np.number, np.bool_)
_variable, _grad, _complex, _asarray = map(Function, ("variable", "grad", "complex", "asarray"))


def _is_leaf(item: object) -> bool:
    """A subclass of a number, such as an IntEnum, is more than its value, and so is not one."""
    if type(item) is int:
        return -(2**63) <= item < 2**64
    return type(item) in (bool, float) or isinstance(item, _ARRAYS)


def _flatten(item: Any, leaves: list[Any], is_result: bool = False) -> object:
    """Adds the arrays and numbers in a nest to `leaves`, and gives all else about it."""
    if _is_leaf(item) or (is_result and type(item) is complex):
        leaves.append(item)
        return _LEAF
    kind: type
    parts: Iterable[Any]
    if type(item) is complex:
        kind, keys, parts = complex, None, (item.real, item.imag)
    elif type(item) is dict:
        kind, keys, parts = dict, tuple(item), item.values()
    elif type(item) in (tuple, list) or (isinstance(item, tuple) and hasattr(item, "_fields")):
        kind, keys, parts = type(item), None, item
    elif hasattr(type(item), "__array__") and not isinstance(item, np.generic):
        # As a constant, it would keep the values that it had when the function was traced.
        name = type(item).__name__
        raise TypeError(f"a jit function cannot take or give a {name}; convert it with asarray")
    else:
        return None, type(item), item
    return kind, keys, tuple(_flatten(each, leaves, is_result) for each in parts)


def _unflatten(form: Any, leaves: Iterator[Any]) -> Any:
    if form == _LEAF:
        return next(leaves)
    kind, keys, parts = form
    if kind is None:
        return parts
    items = [_unflatten(each, leaves) for each in parts]
    if kind is dict:
        return dict(zip(keys, items, strict=True))
    if kind is complex:
        return _complex(*items)
    return kind(items) if kind in (tuple, list) else kind(*items)


def _count_leaves(form: Any) -> int:
    return 1 if form == _LEAF else 0 if form[0] is None else sum(map(_count_leaves, form[2]))


def _describe(leaf: Any) -> object:
    if isinstance(leaf, Array):
        return leaf.dtype, leaf.shape, leaf.device
    if isinstance(leaf, np.ndarray | np.generic):
        return leaf.dtype, leaf.shape
    return type(leaf), isinstance(leaf, int) and leaf >= 2**63


def _is_flat(form: Any) -> bool:
    return form[0] is tuple and all(each == _LEAF for each in form[2])


class _Variant(NamedTuple):
    traced: _core.Traced
    result_form: Any


class Jit(_core.Jit):
    """What `weft.jit` gives."""

    def __init__(self, function: Callable[..., Any], device: str | None = None) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function, self._device = function, device
        self._recent = ()
        # A signature has several variants if the function needed a number's value.
        self._variants: dict[object, list[_Variant]] = {}

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    def plan(self, *arguments: Any, **keywords: Any) -> str:
        """The kernels for these arguments, or with none, for those of the latest call."""
        return self._find(arguments, keywords).inspect(PLAN)

    def source(self, *arguments: Any, language: str | None = None, **keywords: Any) -> str:
        """Their source: "llvm", "cuda", "opencl", "glsl", "asm", or "dot" for the graph."""
        traced = self._find(arguments, keywords)
        return traced.inspect(format_of(language, traced.device))

    def _find(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> _core.Traced:
        if self._latest is not None and not arguments and not keywords:
            return self._latest
        leaves: list[Any] = []
        try:
            return self._trace(_flatten((arguments, keywords), leaves), tuple(leaves)).traced
        except TypeError as error:
            error.add_note(
                "plan and source take the function's own arguments, a method's `self` among them. "
                "Before its first call, they need them."
            )
            raise

    def _name_leaves(self, form: Any) -> tuple[str, ...]:
        try:
            parameters = inspect.signature(self._function).parameters.values()
            names = [each.name for each in parameters if each.kind < each.VAR_POSITIONAL]
        except ValueError:
            names = []
        (_, _, positional), (_, keywords, named) = form[2]
        names = (names + [""] * len(positional))[: len(positional)] + list(keywords)
        parts = zip(names, positional + named, strict=True)
        return tuple(name for name, part in parts for _ in range(_count_leaves(part)))

    def _trace(self, form: Any, leaves: tuple[Any, ...]) -> _Variant:
        result_forms = []

        def body(*traced_leaves: Array) -> tuple[Any, ...]:
            # Only a real bool can pass `flag is True`.
            pairs = zip(leaves, traced_leaves, strict=True)
            given = (bool(each) if type(leaf) is bool else each for leaf, each in pairs)
            arguments, keywords = _unflatten(form, given)
            results: list[Any] = []
            result_forms.append(_flatten(self._function(*arguments, **keywords), results, True))
            if not results:
                raise TypeError("a jit function must return an array or a number")
            return tuple(results)

        device = self._device or host_device()
        try:
            traced = _core.trace(body, leaves, self._name_leaves(form), device)
        except Exception as error:
            if any("placeholder" in str(each) for each in (error, error.__cause__)):
                error.add_note(
                    "A jit function's arrays are placeholders, with no values, while it is traced. "
                    "Choose with `where`, not `if` or a mask, and use functions that Weft has."
                )
            raise
        traced.is_single = result_forms[0] == _LEAF
        return _Variant(traced, result_forms[0])

    def _remember(self, key: object, form: Any, variant: _Variant) -> None:
        traced = self._latest = variant.traced
        # Threads that race here may lose a variant, and then only trace it again.
        others = [each for each in self._variants.pop(key, ()) if each is not variant]
        self._variants[key] = [variant, *others][:_MOST_VARIANTS]
        if len(self._variants) > _MOST_SIGNATURES:
            self._variants.pop(next(iter(self._variants.copy())), None)
        positional, (_, keywords, _) = form[2]
        if (
            _is_flat(positional)
            and not keywords
            and (traced.is_single or _is_flat(variant.result_form))
        ):
            self._recent = (traced, *self._recent)[:_MOST_RECENT]

    def _dispatch(self, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> Any:
        """Takes the calls that none of the recent traces did."""
        if _core.is_tracing():
            return self._function(*arguments, **keywords or {})
        found: list[Any] = []
        form, leaves = _flatten((arguments, keywords or {}), found), tuple(found)
        key = form, tuple(map(_describe, leaves))
        try:
            variants = self._variants.get(key, [])
        except TypeError as error:
            error.add_note("A jit function's arguments must be arrays, numbers, or hashable.")
            raise
        for variant in variants:
            if (results := variant.traced.run(leaves, False)) is not None:
                break
        else:
            variant = self._trace(form, leaves)
            if (results := variant.traced.run(leaves, True)) is None:
                raise ValueError("a jit function's arrays must all be on one device")
        self._remember(key, form, variant)
        return _unflatten(variant.result_form, iter(results))


@overload
def jit(function: Callable[..., Any], /, *, device: str | None = None) -> Jit: ...
@overload
def jit(*, device: str | None = None) -> Callable[[Callable[..., Any]], Jit]: ...
def jit(function: Callable[..., Any] | None = None, /, *, device: str | None = None) -> Any:
    """Compiles a function that is written with NumPy's or Weft's functions.

    It is traced once for each set of types and shapes, and numbers stay arguments. Given only
    NumPy's arrays, it runs at once on `device` and gives NumPy's. Given Weft's, it is lazy.
    """
    return functools.partial(Jit, device=device) if function is None else Jit(function, device)


def grad(function: Callable[..., Any], /, argnums: int | Sequence[int] = 0) -> Jit:
    """Compiles the gradient of a function with one float result, against some of its arguments.

    An argument may be a nest of tuples, lists and dicts, and its gradient is then one too.
    """
    positions = [argnums] if isinstance(argnums, int) else list(argnums)

    @functools.wraps(function, updated=())
    def gradient(*arguments: Any, **keywords: Any) -> Any:
        if not all(-len(arguments) <= at < len(arguments) for at in positions):
            raise TypeError(
                f"argnums is {argnums}, but {len(arguments)} arguments are passed by position"
            )
        leaves: list[Any] = []
        form = _flatten(tuple(arguments[at] for at in positions), leaves)
        variables = [_variable(each) for each in leaves]
        given = list(arguments)
        # The function has objects of its own, which it may assign to.
        for at, nest in zip(positions, _unflatten(form, map(Array.copy, variables)), strict=True):
            given[at] = nest
        result = _asarray(function(*given, **keywords))
        starts = range(0, len(variables), _MOST_VARIABLES)
        passes = (_grad(result, variables[at : at + _MOST_VARIABLES]) for at in starts)
        gradients = _unflatten(form, itertools.chain.from_iterable(passes))
        return gradients[0] if isinstance(argnums, int) else gradients

    return Jit(gradient, function._device if isinstance(function, Jit) else None)
