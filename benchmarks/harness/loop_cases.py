"""Formulas with loops, their inputs, and the results that each peer is held to."""

import ast
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .workloads import HostArray

STEPS = 1000
Inputs = dict[str, HostArray]
Outputs = list[HostArray]


@dataclass(frozen=True)
class Case:
    formula: str
    # Given a factor for the number of elements.
    make_inputs: Callable[[float], Inputs]
    # Those that run it on each device. "weft-1" is Weft on one thread.
    on_cpu: str
    on_cuda: str
    # For a formula that NumPy cannot run, or not in time. It is given every `stride`-th row.
    reference: Callable[[Inputs], Outputs] | None = None
    stride: int = 1
    steps: int = 1
    tolerance: float = 1e-9
    # How many times more elements a GPU is given.
    gpu_factor: int = 1

    def run_in_python(self, inputs: Inputs) -> Outputs:
        *statements, last = ast.parse(self.formula).body
        assert isinstance(last, ast.Expr)
        names: dict[str, Any] = vars(np) | {name: each.copy() for name, each in inputs.items()}
        exec(compile(ast.Module(statements, []), "formula", "exec"), names)
        results = eval(compile(ast.Expression(last.value), "formula", "eval"), names)
        return list(results) if isinstance(results, tuple) else [results]

    def expect(self, inputs: Inputs) -> Outputs:
        rows = {name: each[:: self.stride] for name, each in inputs.items()}
        return (self.reference or self.run_in_python)(rows)


def side(full: int, factor: float) -> int:
    return max(64, round(full * math.sqrt(factor) / 64) * 64)


def uniform(shape: tuple[int, ...], **ranges: tuple[float, float]) -> Inputs:
    generator = np.random.default_rng(1)
    return {name: generator.uniform(*ends, shape) for name, ends in ranges.items()}


POISSON = f"""
for step in range({STEPS}):
    p[1:-1, 1:-1] = 0.25 * (p[2:, 1:-1] + p[:-2, 1:-1] + p[1:-1, 2:] + p[1:-1, :-2]
                            - 0.001 * b[1:-1, 1:-1])
    p[:, 0] = p[:, 1]; p[:, -1] = p[:, -2]; p[0, :] = p[1, :]; p[-1, :] = 0
p
"""

MAXWELL = f"""
for step in range({STEPS}):
    ey[1:, :] -= 0.5 * (hz[1:, :] - hz[:-1, :])
    ex[:, 1:] -= 0.5 * (hz[:, 1:] - hz[:, :-1])
    hz[:-1, :-1] -= 0.4 * (ex[:-1, 1:] - ex[:-1, :-1] + ey[1:, :-1] - ey[:-1, :-1])
ex, ey, hz
"""

MANDELBROT = """
x = y = zeros_like(a); n = zeros_like(a, int32)
while (x * x + y * y < 4) & (n < 256):
    x, y = x * x - y * y + a, 2 * x * y + b
    n = n + 1
n
"""


def plane(factor: float) -> Inputs:
    line = np.linspace(-1.5, 1.5, side(1024, factor), dtype="f4")
    a, b = np.meshgrid(line - 0.5, line)
    return {"a": a, "b": b}


def count_escapes(inputs: Inputs) -> Outputs:
    x = y = np.zeros_like(inputs["a"])
    counts = np.zeros(x.shape, np.int32)
    for _ in range(256):
        going = x * x + y * y < 4
        x, y = np.where(going, (x * x - y * y + inputs["a"], 2 * x * y + inputs["b"]), (x, y))
        counts += going
    return [counts]


VOLATILITY = """
def normal_below(x): return 0.5 * erfc(-x * 0.7071067811865476)
root = sqrt(years); moneyness = -log(strike)
sigma = full_like(price, 0.5); change = ones_like(price); n = zeros_like(price, int32)
while (abs(change) > 1e-10) & (n < 50):
    spread = sigma * root
    d = moneyness / spread + 0.5 * spread
    value = normal_below(d) - strike * normal_below(d - spread)
    change = (value - price) / (exp(-0.5 * d * d) * 0.3989422804014327 * root)
    sigma = sigma - change
    n = n + 1
sigma
"""


def true_volatility(inputs: Inputs) -> Outputs:
    return [0.2 + 2 * np.log(inputs["strike"]) ** 2 + 0.1 / inputs["years"]]


def options(factor: float) -> Inputs:
    """Calls on a stock of price 1, with no interest. A block of rows repeats."""
    count = side(1024, factor)
    block = uniform((16, count), strike=(0.8, 1.25), years=(0.5, 2))
    spread = true_volatility(block)[0] * np.sqrt(block["years"])
    d = -np.log(block["strike"]) / spread + spread / 2
    below = np.vectorize(lambda x: math.erfc(-x / math.sqrt(2)) / 2)
    block = {"price": below(d) - block["strike"] * below(d - spread)} | block
    return {name: np.tile(each, (count // 16, 1)) for name, each in block.items()}


# The off-diagonals are -1. "@" stands for the axes before the one that the loop runs along.
TRIDIAGONAL = """
c = zeros_like(right); x = zeros_like(right)
c[@0] = -1 / diagonal[@0]; x[@0] = right[@0] / diagonal[@0]
for i in range(1, len(x)):
    m = diagonal[@i] + c[@i - 1]
    c[@i] = -1 / m
    x[@i] = (right[@i] + x[@i - 1]) / m
for i in range(len(x) - 2, -1, -1):
    x[@i] -= c[@i] * x[@i + 1]
x
"""

FILTER = """
y = zeros_like(x)
for i in range(2, len(x)):
    y[@i] = 0.2 * x[@i] + 0.4 * x[@i - 1] + 0.2 * x[@i - 2] - 0.3 * y[@i - 2] + 0.5 * y[@i - 1]
y
"""


def recurrence(formula: str, before: str, **ranges: tuple[float, float]) -> Case:
    """On a square matrix, whose side is no power of two."""
    return Case(
        formula.replace("@", before),
        lambda factor: uniform((side(2000, factor) + 16,) * 2, **ranges),
        "weft weft-1 c numpy",
        "weft kernel",
    )


LAPLACIAN = "(roll(u, 1, 0) + roll(u, -1, 0) + roll(u, 1, 1) + roll(u, -1, 1) - 4 * u)"
HEAT = f"for step in range({STEPS}): u = u + 0.2 * {LAPLACIAN}\nu"
WAVE_LENGTH = 64


def waves(factor: float) -> Inputs:
    """256 MB; or 64 MB with few cores, which have less cache and would take minutes."""
    full = 8192 if len(os.sched_getaffinity(0)) >= 8 else 4096
    wave = np.sin(np.arange(side(full, factor)) * (2 * np.pi / WAVE_LENGTH) + 1).astype("f4")
    return {"u": np.outer(wave, wave)}


def faded_waves(inputs: Inputs) -> Outputs:
    """Each step only scales a product of sines."""
    return [inputs["u"] * (1 + 0.8 * (math.cos(2 * math.pi / WAVE_LENGTH) - 1)) ** STEPS]


GRADIENT = f"""
u = start = variable(u)
for step in range({STEPS}): u = u + 0.2 * {LAPLACIAN} + 0.002 * (u - u * u * u)
grad(sum(u * u), start)
"""


def adjoint(inputs: Inputs) -> Outputs:
    def diffuse(u: HostArray) -> HostArray:
        diffused: HostArray = u + 0.2 * eval(LAPLACIAN, {"roll": np.roll, "u": u})
        return diffused

    states = [inputs["u"]]
    for _ in range(STEPS):
        u = states[-1]
        states.append(diffuse(u) + 0.002 * (u - u * u * u))
    gradient = 2 * states.pop()
    for u in reversed(states):
        gradient = diffuse(gradient) + 0.002 * (1 - 3 * u * u) * gradient
    return [gradient]


UNIT = (-1, 1)
CASES = {
    "poisson_walls": Case(
        POISSON,
        lambda _: uniform((101, 101), p=UNIT, b=UNIT),
        "weft weft-1 c numpy jax",
        "weft jax",
        steps=STEPS,
    ),
    "maxwell_2d": Case(
        MAXWELL,
        lambda _: uniform((200, 220), ex=UNIT, ey=UNIT, hz=UNIT),
        "weft weft-1 c numpy jax",
        "weft jax",
        steps=STEPS,
    ),
    "mandelbrot": Case(
        MANDELBROT, plane, "weft weft-1 c", "weft kernel", count_escapes, 61, gpu_factor=16
    ),
    "implied_volatility": Case(
        VOLATILITY, options, "weft weft-1 c", "weft kernel", true_volatility, gpu_factor=4
    ),
    "tridiagonal_down": recurrence(TRIDIAGONAL, "", diagonal=(3, 4), right=UNIT),
    "tridiagonal_along": recurrence(TRIDIAGONAL, ":, ", diagonal=(3, 4), right=UNIT),
    "filter_down": recurrence(FILTER, "", x=UNIT),
    "filter_along": recurrence(FILTER, ":, ", x=UNIT),
    "filter_signal": Case(
        FILTER.replace("@", ""),
        lambda factor: uniform((side(1024, factor) ** 2,), x=UNIT),
        "weft c",
        "",
    ),
    "heat": Case(HEAT, waves, "weft", "weft jax", faded_waves, 61, STEPS, 1e-3),
    "gradient": Case(
        GRADIENT, lambda _: uniform((128, 128), u=UNIT), "weft", "weft", adjoint, steps=STEPS
    ),
}
