"""Formulas on NumPy's arrays, called as numexpr's are."""

import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._devices import host_device

_VALUES = (np.ndarray, np.generic, int, float, complex, _core.Array)
_ABSENT = object()
_CASTINGS = ("same_kind", "no", "equiv", "safe", "unsafe")
_NUMEXPR_SETTINGS = frozenset(("disable_cache", "optimization", "sanitize", "truediv"))
_parse = lru_cache(maxsize=256)(_core.parse)


def evaluate(
    formula: str,
    local_dict: Mapping[str, Any] | None = None,
    global_dict: Mapping[str, Any] | None = None,
    out: NDArray[Any] | tuple[NDArray[Any], ...] | None = None,
    order: Literal["K", "A", "C", "F"] = "K",
    casting: Literal["no", "equiv", "safe", "same_kind", "unsafe"] = "same_kind",
    *,
    device: str | None = None,
    **variables: Any,
) -> Any:
    """Evaluates a formula, and gives a NumPy array, or a tuple of them if it has several results.

    A name is looked for in the keywords, then in `local_dict`, and then in `global_dict`. Those two
    are by default the caller's own. NumPy's arrays are read where they lie, whatever their strides.
    `out` may overlap them, and `casting` says which types it may have.
    """
    result_count, inputs = _parse(formula)
    if variables and (unused := variables.keys() - dict(inputs) - _NUMEXPR_SETTINGS):
        raise TypeError(f"{min(unused)!r} is neither a parameter nor an input of the formula")
    if local_dict is None:
        local_dict = sys._getframe(1).f_locals
    names, values = [], []
    for name, is_data in inputs:
        value = variables[name] if name in variables else local_dict.get(name, _ABSENT)
        if value is _ABSENT:
            if global_dict is None:
                global_dict = sys._getframe(1).f_globals
            value = global_dict.get(name, _ABSENT)
        # `from numpy import float32` must not hide the formula's own float32.
        if value is not _ABSENT and (is_data or isinstance(value, _VALUES)):
            names.append(name)
            values.append(value)
    if casting not in _CASTINGS:
        raise ValueError(f"casting is one of {', '.join(_CASTINGS)}, not {casting!r}")
    try:
        results = _core.evaluate(
            formula, tuple(names), tuple(values), result_count, out, device or host_device()
        )
    except TypeError as error:
        kinds = (getattr(each, "dtype", type(each).__name__) for each in values)
        error.add_note("Given: " + ", ".join(map("{} ({})".format, names, kinds)))
        raise
    if out is None:
        if order not in ("K", "A", "C"):
            results = tuple(np.asarray(each, order=order) for each in results)
        return results if result_count > 1 else results[0]
    if results[0] is not out:
        targets = out if isinstance(out, tuple) else (out,)
        if len(targets) != result_count:
            raise ValueError(f"the formula has {result_count} results, and out has {len(targets)}")
        for target, result in zip(targets, results, strict=True):
            if not isinstance(target, np.ndarray):
                raise TypeError(f"out must be one of NumPy's arrays, not {type(target).__name__}")
            np.copyto(target, result, casting)
    return out
