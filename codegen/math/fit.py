#!/usr/bin/env python3
"""Prints polynomials.h, the minimax polynomials of the inlined maths functions.

python3 codegen/math/fit.py | clang-format --assume-filename=codegen/x.h
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

HALF_LN2 = math.log(2) / 2 + 1e-4


Curve = Callable[[NDArray[np.float64]], NDArray[np.float64]]
Number = type[np.float32] | type[np.float64]


def fit(
    function: Curve, weight: Curve, low: float, high: float, count: int, number: Number
) -> list[float]:
    """Lawson's iteration. Each coefficient is rounded to `number` before the rest are refitted."""
    x = (low + high) / 2 + (high - low) / 2 * np.cos(np.pi * (np.arange(2000) + 0.5) / 2000)
    rest, scale, found = function(x), np.abs(weight(x)), []
    for first in range(count):
        powers = x[:, None] ** np.arange(first, count)
        emphasis = np.ones_like(x)
        for _ in range(200):
            rows = np.sqrt(emphasis) * scale
            solution = np.linalg.lstsq(powers * rows[:, None], rest * rows, rcond=None)[0]
            emphasis *= np.abs(powers @ solution - rest) * scale + 1e-30
            emphasis /= emphasis.max()
        found.append(float(number(solution[0])))
        rest = rest - found[-1] * x**first
    return found


# name: (what it approximates, that function, the weight of its error, range, terms, type)
POLYNOMIALS: dict[str, tuple[str, Curve, Curve, float, float, int, Number]] = {
    "exp_terms": (
        "(exp(r) - 1 - r) / r^2, for |r| <= ln(2) / 2",
        lambda r: (np.expm1(r) - r) / r**2,
        lambda r: r**2 / np.expm1(r),
        -HALF_LN2,
        HALF_LN2,
        5,
        np.float32,
    ),
    "log_terms": (
        "(log(1 + f) - f) / f^2, for |f| <= 1/3",
        lambda f: (np.log1p(f) - f) / f**2,
        lambda f: f**2 / np.log1p(f),
        -1 / 3,
        1 / 3,
        8,
        np.float32,
    ),
    "sin_terms": (
        "(sin(r) / r - 1) / z, where z = r^2 and |r| <= 1.6",
        lambda z: (np.sin(z**0.5) / z**0.5 - 1) / z,
        lambda z: z**1.5 / np.sin(z**0.5),
        0,
        1.6**2,
        4,
        np.float32,
    ),
    "wide_log2_terms": (
        "log2((1 + s) / (1 - s)) / s, in s^2, for |s| <= 1/5",
        lambda z: 2 * np.arctanh(z**0.5) / z**0.5 / math.log(2),
        np.ones_like,
        0,
        0.04,
        5,
        np.float64,
    ),
    "wide_exp2_terms": (
        "(2^r - 1) / r, for |r| <= 1/2",
        lambda r: np.expm1(r * math.log(2)) / r,
        lambda r: r / 2**r,
        -0.5,
        0.5,
        6,
        np.float64,
    ),
}

print("/* Written by fit.py. The constant term comes first. */")
print("#ifndef WEFT_CODEGEN_LLVM_MATH_POLYNOMIALS_H\n#define WEFT_CODEGEN_LLVM_MATH_POLYNOMIALS_H")
for name, problem in POLYNOMIALS.items():
    terms = ", ".join(term.hex().replace("0000000p", "p") for term in fit(*problem[1:]))
    print(f"\n/* {problem[0]} */\nstatic const double {name}[] = {{{terms}}};")
print("\n#endif")
