#!/usr/bin/env python3
"""Prints coefficients.h: the polynomials, split constants and tables of the maths functions.

It needs NumPy and mpmath:

python3 codegen/math/fit.py | clang-format --assume-filename=codegen/x.h
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import mpmath as mp  # type: ignore
import numpy as np

mp.mp.prec = 1400
ANGLE_WORDS = 21
TWO_OVER_PI = int(2 / mp.pi * 2 ** (64 * (ANGLE_WORDS - 2)))
mp.mp.prec = 240

Real = Any  # an mpmath number
Curve = Callable[[Real], Real]
POINTS = 400


class Format(NamedTuple):
    digits: int
    exponent_bits: int
    erf_end: float
    erfc_end: float
    last_pole: int


FORMATS = Format(24, 8, 4, 10.125, 11), Format(53, 11, 6, 27.25, 18)


def rounded(value: Real, digits: int) -> Real:
    with mp.workprec(digits):
        return +mp.mpf(value)


def split(value: Real, *digits: int) -> list[Real]:
    """Parts that add up to the value, with so many digits each."""
    parts: list[Real] = []
    for each in digits:
        parts.append(rounded(value - sum(parts), each))
    return parts


def cut(value: Real, short: int, digits: int) -> list[Real]:
    """Two positive parts, so that an infinite multiple of each has the same sign."""
    first = mp.fadd(value, 0, prec=short, rounding="d")
    return [first, rounded(value - first, digits)]


def fit(
    function: Curve, weight: Curve, low: Real, high: Real, digits: int, bits: float
) -> list[Real]:
    """The shortest polynomial whose weighted error is below 2^-bits, by Lawson's iteration.

    Each coefficient is rounded before the rest are refitted. NumPy only solves for corrections
    to a residual that is known precisely, so its own precision is no limit."""
    middle, reach = mp.mpf(low + high) / 2, mp.mpf(high - low) / 2
    xs = [middle + reach * mp.cospi(mp.mpf(2 * at + 1) / (2 * POINTS)) for at in range(POINTS)]
    wanted = [function(x) for x in xs]
    weights = np.array([float(abs(weight(x))) for x in xs])

    def errors(terms: list[Real]) -> Any:
        pairs = zip(xs, wanted, strict=True)
        return np.array([float(y - mp.polyval(terms[::-1], x)) for x, y in pairs]) * weights

    def improve(terms: list[Real], first: int) -> None:
        basis = np.array(xs, float)[:, None] ** np.arange(first, len(terms)) * weights[:, None]
        sizes = np.abs(basis).max(axis=0)
        basis, error, emphasis = basis / sizes, errors(terms), np.ones(POINTS)
        for _ in range(60):
            rows = np.sqrt(emphasis)
            change = np.linalg.lstsq(basis * rows[:, None], error * rows, rcond=1e-17)[0]
            emphasis *= np.abs(basis @ change - error) + 1e-40
            emphasis /= emphasis.max()
        for at, each in enumerate(change / sizes):
            terms[first + at] += float(each)

    terms: list[Real] = []
    while not terms or np.abs(errors(terms)).max() > 2.0**-bits:
        terms.append(mp.mpf(0))
        improve(terms, 0)
        improve(terms, 0)
    for first in range(len(terms)):
        improve(terms, first)
        terms[first] = rounded(terms[first], digits)
    return terms


def odd(function: Curve) -> tuple[Curve, Curve]:
    """For f(x) = x + x^3 P(x^2): P, and the weight that makes its error relative to f."""
    return (
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


def scaled_erfc(t: Real) -> Real:
    x = 3 / (1 / (t + 0.375) - 1)
    return (1 + 2 * x) * mp.exp(x * x) * mp.erfc(x) - 1


def stirling_rest(z: Real) -> Real:
    x = 1 / mp.sqrt(z)
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def lgamma_zero(pole: int, side: int) -> Real:
    """How far from a pole lgamma is 0, on one side of it. Solved for the distance's logarithm."""

    def lgamma(log_distance: Real) -> Real:
        return mp.log(abs(mp.gamma(pole + side * mp.exp(log_distance))))

    return side * mp.exp(mp.findroot(lgamma, (-60, mp.log(0.5)), solver="anderson"))


def rows(kind: Format) -> Iterator[tuple[str, str, list[Real]]]:
    """Each row's name, what it holds, and its values in one format."""
    digits = kind.digits

    def terms(function: Curve, weight: Curve, low: Real, high: Real, spare: float) -> list[Real]:
        return fit(function, weight, low, high, digits, digits + spare)

    short = digits - kind.exponent_bits - 1
    exact_times_exponent = ", with a first part that an exponent multiplies exactly"
    yield "ln2_parts", "ln(2)" + exact_times_exponent, cut(mp.ln2, short, digits)
    yield "log10_2_parts", "log10(2)" + exact_times_exponent, cut(mp.log10(2), short, digits)
    yield "log2_e_parts", "log2(e)", split(1 / mp.ln2, digits, digits)
    yield "log10_e_parts", "log10(e)", split(1 / mp.ln10, digits, digits)
    yield "two_thirds_parts", "2/3", split(mp.mpf(2) / 3, digits, digits)
    yield "half_pi_parts", "pi/2", split(mp.pi / 2, digits, digits, digits)
    yield "quarter_pi_parts", "pi/4, with a short first part", split(mp.pi / 4, digits - 2, digits)
    yield "one_over_pi_parts", "1/pi", split(1 / mp.pi, digits, digits)
    yield (
        "stirling_parts",
        "(ln(2 pi) - 1) / 2",
        split(mp.log(2 * mp.pi / mp.e) / 2, digits, digits),
    )
    slope, curve = 1 - mp.euler, (mp.zeta(2) - 1) / 2
    yield (
        "lgamma_slope_parts",
        "a, where lgamma(2 + d) = a d + b d^2 + ...",
        split(slope, digits, digits),
    )
    yield "lgamma_curve_parts", "b there", split(curve, digits, digits)

    reach = mp.ln2 / 2 + 1e-3
    yield (
        "exp_terms",
        "(exp(r) - 1 - r) / r^2, for |r| <= ln(2) / 2",
        terms(lambda r: (mp.expm1(r) - r) / r**2, lambda r: r**2 / mp.expm1(r), -reach, reach, 2),
    )
    yield (
        "exp2_terms",
        "(2^r - 1) / r, for |r| <= 1/2",
        terms(lambda r: (2**r - 1) / r, lambda r: r / 2**r, -0.5, 0.5, 2),
    )
    yield "sinh_terms", "(sinh(x) - x) / x^3 in x^2, up to 1", terms(*odd(mp.sinh), 0, 1, 3)
    yield "tanh_terms", "(tanh(x) - x) / x^3 in x^2, up to 5/8", terms(*odd(mp.tanh), 0, 0.391, 2)
    atanh_rest, atanh_weight = odd(mp.atanh)
    yield (
        "log_terms",
        "2 (atanh(s) - s) / s^3 in s^2, up to 3 - sqrt(8)",
        terms(lambda z: 2 * atanh_rest(z), lambda z: atanh_weight(z) / 2, 0, 0.0295, 3),
    )
    yield (
        "precise_log_terms",
        "2 (atanh(s) - s - s^3 / 3) / s^5 there",
        terms(
            lambda z: 2 * (atanh_rest(z) - mp.mpf(1) / 3) / z,
            lambda z: z * z / 2,
            0,
            0.0295,
            kind.exponent_bits + 2,
        ),
    )
    yield (
        "cbrt_terms",
        "cbrt(t) to 9 bits, for t from 1/3 to 3",
        fit(mp.cbrt, lambda t: 1 / mp.cbrt(t), 0.35, 2.85, digits, 9),
    )
    yield "sin_terms", "(sin(r) - r) / r^3 in r^2, up to pi/4", terms(*odd(mp.sin), 0, 0.632, 2)
    yield (
        "cos_terms",
        "(cos(r) - 1 + r^2 / 2) / r^4 there",
        terms(lambda z: (mp.cos(mp.sqrt(z)) - 1 + z / 2) / z**2, lambda z: z * z, 0, 0.632, 3),
    )
    yield "asin_terms", "(asin(x) - x) / x^3 in x^2, up to 1/2", terms(*odd(mp.asin), 0, 0.25, 2.5)
    yield "atan_terms", "(atan(x) - x) / x^3 in x^2, up to 1/2", terms(*odd(mp.atan), 0, 0.25, 2)
    yield (
        "erf_terms",
        "log(erfc(x)) / x + 1, until erf rounds to 1",
        terms(
            lambda x: mp.log(mp.erfc(x)) / x + 1,
            lambda x: x * max(mp.erfc(x), 2.0 ** (2 - digits)) / mp.erf(x),
            0,
            kind.erf_end,
            2.2,
        ),
    )
    yield (
        "erfc_terms",
        "(1 + 2x) exp(x^2) erfc(x) - 1 in x / (x + 3) - 3/8, until erfc rounds to 0",
        terms(scaled_erfc, lambda t: 1, -0.375, kind.erfc_end / (kind.erfc_end + 3) - 0.375, 2),
    )
    yield (
        "lgamma_terms",
        "(lgamma(2 + d) - a d - b d^2) / d^3, for |d| <= 1/2",
        terms(lambda d: (mp.loggamma(2 + d) - slope * d - curve * d**2) / d**3, abs, -0.5, 0.5, 6),
    )
    yield (
        "stirling_terms",
        "x times what Stirling's formula lacks of lgamma(x), in 1 / x^2",
        terms(stirling_rest, mp.sqrt, 0, 1 / kind.last_pole**2, 5),
    )
    sides = [(-pole, side) for pole in range(2, kind.last_pole + 1) for side in (1, -1)][1:]
    yield (
        "lgamma_zeros",
        "Two parts for each zero of lgamma, from -2.457 down: its distance from the nearest pole",
        [part for each in sides for part in split(lgamma_zero(*each), digits, digits)],
    )


def spell(values: list[Real]) -> str:
    parts = [float(each).hex().partition("p") for each in values]
    listed = ", ".join(f"{digits.rstrip('0')}p{exponent}" for digits, _, exponent in parts)
    return f"{{{len(values)}, (const double[]){{{listed}}}}}"


print("/* Written by fit.py. A polynomial's constant term comes first. */")
print("#ifndef WEFT_CODEGEN_MATH_COEFFICIENTS_H\n#define WEFT_CODEGEN_MATH_COEFFICIENTS_H")
print('\n#include "codegen/math/term.h"')
for (name, meaning, narrow), (_, _, wide) in zip(*map(rows, FORMATS), strict=True):
    print(f"\n/* {meaning} */")
    print(f"static const coefficients {name} = {{{spell(narrow)}, {spell(wide)}}};")
words = (f"{TWO_OVER_PI >> 64 * at & 2**64 - 1:#x}" for at in reversed(range(ANGLE_WORDS)))
print("\n/* The bits of 2/pi, after two words of zeros */")
print(f"static const uint64_t two_over_pi[] = {{{', '.join(words)}}};\n\n#endif")
