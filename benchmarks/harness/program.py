"""A whole program: a formula whose opening comments give its inputs.

# u='f32[8192,4096]' k=0.1               the inputs, as `weft bench` takes them
# At each step the results replace: u    optional: the state of a time-stepper
# Integers are below: 2                  optional: 100 by default; floats are in [0, 1)
# Compute-bound.                         optional: the program has no floor
"""

import ast
import math
import re
import shlex
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from .workloads import Arrays, HostArray, Shape

FILES = {path.stem: path for path in sorted(Path(__file__).parents[1].glob("programs/*.txt"))}
KINDS = {"f": "float", "i": "int", "u": "uint"}
# A prime, so that no two rows are alike, and too long for a branch predictor to learn.
PATTERN_LENGTH = 262139
LEAST_SCALED_EXTENT = 32
CHECK_ELEMENTS = 1 << 18
TOLERANCE = {"float16": 1e-2, "float32": 1e-3, "float64": 1e-9}
# jax multiplies float32 matrices in TF32, which has float16's precision.
PRODUCT_TOLERANCE = TOLERANCE | {"float32": TOLERANCE["float16"]}


@dataclass(frozen=True)
class Input:
    name: str
    dtype: str
    shape: Shape

    @property
    def size(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True)
class Program:
    text: str
    inputs: tuple[Input, ...]
    scalars: dict[str, float]
    state: tuple[int, ...]  # the input that each result replaces
    integer_limit: int
    compute_bound: bool
    name: str

    @staticmethod
    def parse(name: str, text: str) -> "Program":
        inputs, scalars = [], {}
        for word in shlex.split(text.splitlines()[0].removeprefix("#")):
            key, value = word.split("=")
            if array := re.fullmatch(r"([fiu])(\d+)\[(.+)\]", value):
                shape = tuple(map(int, array[3].split(",")))
                inputs.append(Input(key, KINDS[array[1]] + array[2], shape))
            else:
                scalars[key] = float(value)
        replaced = re.search(r"^# At each step the results replace: (.+)", text, re.MULTILINE)
        limit = re.search(r"^# Integers are below: (\d+)", text, re.MULTILINE)
        names = [each.name for each in inputs]
        state = tuple(map(names.index, replaced[1].split(", "))) if replaced else ()
        below = int(limit[1]) if limit else 100
        return Program(text, tuple(inputs), scalars, state, below, "# Compute-bound" in text, name)

    @property
    def input_bytes(self) -> int:
        return sum(each.size * np.dtype(each.dtype).itemsize for each in self.inputs)

    def scaled(self, factor: float, excess: int = 0) -> "Program":
        """With about `factor` times the data. The first input's first long extent changes,
        wherever it occurs, to a round number plus `excess`."""
        shape = self.inputs[0].shape
        old = next(extent for extent in shape if extent >= LEAST_SCALED_EXTENT)
        wanted = old * factor ** (1 / shape.count(old))
        unit = 64 if wanted >= 1024 else 8
        new = math.ceil(wanted / unit) * unit + excess
        inputs = tuple(
            replace(each, shape=tuple(new if extent == old else extent for extent in each.shape))
            for each in self.inputs
        )
        return replace(self, inputs=inputs)

    def small(self) -> "Program":
        """Small enough for NumPy to check at once, and with an odd extent."""
        return self.scaled(min(1 / 32, CHECK_ELEMENTS / self.inputs[0].size), excess=3)

    def pattern(self, source: Input) -> HostArray:
        """Random values that, repeated, fill the input."""
        random = np.random.default_rng(zlib.crc32(source.name.encode()))
        count = min(source.size, PATTERN_LENGTH)
        if source.dtype in TOLERANCE:
            return random.random(count, np.float32).astype(source.dtype)
        return random.integers(self.integer_limit, size=count).astype(source.dtype)

    def function(self, names: dict[str, Any], update: str | None = None) -> Callable[..., Arrays]:
        """The formula as a Python function of its arrays, which returns a tuple.

        `update` is the code for `array[index] = value`, where that must not write in place."""
        *statements, last = ast.parse(self.text).body
        lines = [f"def {self.name}({', '.join(each.name for each in self.inputs)}):"]
        for statement in statements:
            line = ast.unparse(statement)
            match statement:
                case ast.AugAssign(target=target, op=operator, value=value) if update:
                    line = assignment(target, ast.BinOp(target, operator, value), update)
                case ast.Assign(targets=[target], value=value) if update:
                    line = assignment(target, value, update)
            lines.append(line)
        assert isinstance(last, ast.Expr), "the last statement must be the result"
        lines.append(
            f"return {ast.unparse(last)}{'' if isinstance(last.value, ast.Tuple) else ','}"
        )
        scope: dict[str, Any] = {"__name__": __name__} | names | self.scalars
        exec("\n    ".join(lines), scope)
        function: Callable[..., Arrays] = scope[self.name]
        return function

    def difference(self, found: Sequence[HostArray], wanted: Sequence[HostArray]) -> str:
        """How two sets of results differ by more than rounding, or nothing if they do not."""
        tolerance = PRODUCT_TOLERANCE if "@" in self.text else TOLERANCE
        for number, (one, other) in enumerate(zip(found, wanted, strict=True)):
            if (one.dtype, one.shape) != (other.dtype, other.shape):
                return f"result {number} is {one.dtype}{one.shape}, not {other.dtype}{other.shape}"
            exact = other.astype(np.float64)
            size = np.abs(exact) + np.mean(np.abs(exact)) + 1e-300
            error = np.max(np.abs(one - exact) / size)
            if not error <= tolerance.get(other.dtype.name, 0):
                return f"result {number} has a relative error of {error:.2g}"
        return ""


def assignment(target: ast.expr, value: ast.expr, update: str) -> str:
    if not isinstance(target, ast.Subscript):
        return f"{ast.unparse(target)} = {ast.unparse(value)}"
    array = ast.unparse(target.value)
    index = ast.unparse(target).removeprefix(array)
    return update.format(array=array, index=index, value=ast.unparse(value))
