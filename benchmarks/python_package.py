"""Times the Python package beside numexpr and NumPy. `bench.py --only python` runs it.

usage: python_package.py SIZE SECONDS

Each figure is the least of many short samples, and the peers take turns, so that a busy machine
slows none of them more than another. The status is 1 if results disagree.
"""

import importlib
import importlib.util
import math
import os
import statistics
import sys
import timeit
from typing import Any

import numpy as np

import weft

LARGE, SMALL = 10_000_000, 100
SAMPLE_SECONDS, FEWEST_ROUNDS = 2e-4, 5

# `s` is every second element of a longer array.
FORMULAS = (
    "2 * a + 3 * b",
    "a * b - 4.1 * a > 2.5 * b",
    "((0.25 * a + 0.75) * a - 1.5) * a - 2",
    "sqrt(a * a + s * s)",
    "where(a > b, exp(-a * k), log1p(b))",
    "sin(a) ** 2 + cos(b) ** 2",
)


def least_seconds(
    statements: dict[str, str], names: dict[str, Any], budget: float
) -> dict[str, float]:
    timers = {peer: timeit.Timer(text, globals=names) for peer, text in statements.items()}
    least = {peer: min(timer.repeat(2, 1)) for peer, timer in timers.items()}
    calls = {peer: math.ceil(SAMPLE_SECONDS / once) for peer, once in least.items()}
    rounds = max(FEWEST_ROUNDS, int(budget / max(*least.values(), SAMPLE_SECONDS)))
    for _ in range(rounds):
        for peer, timer in timers.items():
            least[peer] = min(least[peer], timer.timeit(calls[peer]) / calls[peer])
    return least


def time_formula(formula: str, count: int, budget: float) -> dict[str, float]:
    draw = np.random.default_rng(0).random
    names = {**vars(np), "a": draw(count), "b": draw(count), "s": draw(2 * count)[::2], "k": 1.5}
    used = ", ".join(name for name in "absk" if name in compile(formula, "", "eval").co_names)
    names |= {"weft": weft, "function": weft.jit(eval(f"lambda {used}: {formula}", names))}
    expected = eval(formula, names)
    names["out"] = np.empty_like(expected)
    statements = {
        "evaluate": f"weft.evaluate({formula!r})",
        "evaluate, out=": f"weft.evaluate({formula!r}, out=out)",
        "jit": f"function({used})",
        "numpy": formula,
    }
    if importlib.util.find_spec("numexpr"):
        names["numexpr"] = importlib.import_module("numexpr")
        statements["numexpr"] = f"numexpr.evaluate({formula!r})"
        statements["numexpr, out="] = f"numexpr.evaluate({formula!r}, out=out)"
    for peer, statement in statements.items():
        if not np.allclose(eval(statement, dict(names)), expected, rtol=1e-12, atol=1e-12):
            sys.exit(f"{peer} and NumPy disagree on {formula}")
    return least_seconds(statements, names, budget)


def report(count: int, budget: float) -> list[dict[str, float]]:
    rows = [time_formula(formula, count, budget) for formula in FORMULAS]
    print(f"\n{count:,} float64 elements, in microseconds")
    print(" " * 38 + "".join(f"{peer:>16}" for peer in rows[0]))
    for formula, row in zip(FORMULAS, rows, strict=True):
        print(f"{formula:38}" + "".join(f"{seconds * 1e6:16.2f}" for seconds in row.values()))
    pairs = [("evaluate", "numexpr"), ("evaluate, out=", "numexpr, out="), ("evaluate", "numpy")]
    for ours, theirs in (pair for pair in pairs if pair[1] in rows[0]):
        ratios = [row[theirs] / row[ours] for row in rows]
        each = " ".join(f"{ratio:.1f}" for ratio in ratios)
        print(f"speed over {theirs}: {statistics.geometric_mean(ratios):.2f} ({each})")
    return rows


def main() -> None:
    size, budget = map(float, sys.argv[1:])
    print(
        f"The Python package on {len(os.sched_getaffinity(0))} cores, with NumPy {np.__version__}"
    )
    if not importlib.util.find_spec("numexpr"):
        print("numexpr is not installed, so it is left out")
    report(max(SMALL, int(LARGE * size)), budget)
    calls = [row["jit"] * 1e6 for row in report(SMALL, budget)]
    print(
        f"a jit call: {statistics.geometric_mean(calls):.2f} microseconds, at most {max(calls):.2f}"
    )
    print("\ntargets: 3 times numexpr's speed if large, 1 if small; a jit call in 2 microseconds")


if __name__ == "__main__":
    main()
