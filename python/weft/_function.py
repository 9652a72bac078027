"""Functions of the formula language as Python's."""

import inspect
import sys
from collections import namedtuple
from functools import cached_property
from types import MethodType
from typing import Any

from . import _core


class Function(_core.Function):
    def __init__(self, name: str, /) -> None:
        module, _, self.__name__ = f"weft.{name}".rpartition(".")
        self.__module__, self.__qualname__ = module, self.__name__
        self.__doc__ = f"The formulas' `{name}`, which has NumPy's meaning. The result is lazy."

    def __repr__(self) -> str:
        return f"<function {self.__module__}.{self.__name__}>"

    def __reduce__(self) -> str:
        return self.__name__

    def __get__(self, array: object, owner: type | None = None) -> Any:
        return self if array is None else MethodType(self, array)

    @cached_property
    def __signature__(self) -> inspect.Signature:
        names, required, positional, _ = self._describe()
        named = inspect.Parameter.KEYWORD_ONLY
        parameters = [
            inspect.Parameter(
                name.partition("|")[0],
                inspect.Parameter.POSITIONAL_OR_KEYWORD if at < positional else named,
                default=inspect.Parameter.empty if at < required else ...,
            )
            for at, name in enumerate(names)
        ]
        return inspect.Signature([*parameters, inspect.Parameter("device", named, default=None)])

    @cached_property
    def _result(self) -> Any:
        make: Any = namedtuple
        return make(self.__name__, self._describe()[3].split("|"), module=self.__module__)

    def _name_fields(self, results: tuple[Any, ...]) -> Any:
        return self._result(*results)


def bind_declared(module_name: str) -> None:
    """Defines each name that a module declares with no value."""
    module = sys.modules[module_name]
    for name in inspect.get_annotations(module):
        if not hasattr(module, name):
            setattr(module, name, Function(f"{module_name}.{name}".removeprefix("weft.")))
