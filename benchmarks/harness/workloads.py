"""The fourteen workloads in array notation, for the peers. Weft's formulas are in workloads.c.

Each takes `xp`, which is NumPy or anything that spells things the same way, and its inputs.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType, SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = Any  # of whichever library is being timed
Arrays: TypeAlias = tuple[Array, ...]
Namespace: TypeAlias = Any
HostArray: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]

# An input repeats after this many random elements, so that a device can make its own. It is prime,
# so no two rows of a table are the same.
PERIOD = 400_009


def namespace(library: ModuleType, erf: Callable[[Array], Array] | None) -> Namespace:
    """The `xp` of a library that follows NumPy, which has no `erf`."""
    names = "sqrt log exp sin cos tanh sum mean amax argmin".split()
    functions = {name: getattr(library, name) for name in names}
    return SimpleNamespace(**functions, pow=library.power, atan2=library.arctan2, erf=erf)


def triad(xp: Namespace, a: Array, b: Array) -> Arrays:
    return (a + 3.0 * b,)


def chain(xp: Namespace, a: Array, b: Array, c: Array) -> Arrays:
    return (((a + b) * (a - b)) / (c * c + 1.0) + a**2 - xp.pow(b, c),)


def _normal_cdf(xp: Namespace, x: Array) -> Array:
    return 0.5 + 0.5 * xp.erf(x * 0.7071067811865476)


def black_scholes(xp: Namespace, spot: Array, strike: Array, years: Array) -> Arrays:
    rate, vol = 0.02, 0.30
    root = vol * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (rate + 0.5 * vol * vol) * years) / root
    discounted = strike * xp.exp(-rate * years)
    call = spot * _normal_cdf(xp, d1) - discounted * _normal_cdf(xp, d1 - root)
    return call, call - spot + discounted


def haversine(xp: Namespace, lat1: Array, lon1: Array, lat2: Array, lon2: Array) -> Arrays:
    h = (
        xp.sin((lat2 - lat1) / 2) ** 2
        + xp.cos(lat1) * xp.cos(lat2) * xp.sin((lon2 - lon1) / 2) ** 2
    )
    return (2 * xp.atan2(xp.sqrt(h), xp.sqrt(1 - h)),)


def adam(xp: Namespace, p: Array, g: Array, m: Array, v: Array) -> Arrays:
    m = 0.9 * m + 0.1 * g
    v = 0.999 * v + 0.001 * g * g
    return p - 1e-3 * m / (xp.sqrt(v) + 1e-8), m, v


def bias_gelu(xp: Namespace, x: Array, bias: Array) -> Arrays:
    y = x + bias
    return (0.5 * y * (1.0 + xp.tanh(0.7978845608 * (y + 0.044715 * y * y * y))),)


def squared_error(xp: Namespace, a: Array, b: Array) -> Arrays:
    return (xp.sum((a - b) ** 2),)


def softmax(xp: Namespace, x: Array) -> Arrays:
    e = xp.exp(x - xp.amax(x, axis=1, keepdims=True))
    return (e / xp.sum(e, axis=1, keepdims=True),)


def layer_norm(xp: Namespace, x: Array, gain: Array, bias: Array) -> Arrays:
    centred = x - xp.mean(x, axis=1, keepdims=True)
    variance = xp.mean(centred * centred, axis=1, keepdims=True)
    return (centred / xp.sqrt(variance + 1e-5) * gain + bias,)


def column_stats(xp: Namespace, x: Array) -> Arrays:
    return xp.sum(x, axis=0), xp.sum(x * x, axis=0), xp.amax(x, axis=0)


def jacobi(xp: Namespace, u: Array) -> Arrays:
    return (0.2 * (u[1:-1, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] + u[2:, 1:-1] + u[:-2, 1:-1]),)


def transpose_add(xp: Namespace, a: Array, b: Array) -> Arrays:
    return (a + b.T,)


def nbody(xp: Namespace, x: Array, y: Array, z: Array, mass: Array) -> Arrays:
    dx, dy, dz = (p[None, :] - p[:, None] for p in (x, y, z))
    r2 = dx * dx + dy * dy + dz * dz + 0.01
    w = mass / (r2 * xp.sqrt(r2))
    return tuple(xp.sum(d * w, axis=1) for d in (dx, dy, dz))


def nearest_centre(xp: Namespace, points: Array, centres: Array) -> Arrays:
    d = points[:, None, :] - centres[None, :, :]
    return (xp.argmin(xp.sum(d * d, axis=2), axis=1),)


@dataclass(frozen=True)
class Workload:
    function: Callable[..., Arrays]
    input_shapes: Callable[[int], list[Shape]]  # at a scale
    low: float
    high: float
    dtype: str = "float32"
    compute_bound: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    def patterns(self, scale: int) -> list[tuple[HostArray, Shape]]:
        """For each input, the seeded elements that repeat to fill it, and its shape."""
        random = np.random.default_rng(1)
        return [
            (
                random.uniform(self.low, self.high, min(PERIOD, math.prod(shape))).astype(
                    self.dtype
                ),
                shape,
            )
            for shape in self.input_shapes(scale)
        ]


WORKLOADS = {
    workload.name: workload
    for workload in (
        Workload(triad, lambda n: [(n * n,)] * 2, -1, 1),
        Workload(chain, lambda n: [(n * n,)] * 3, 0.5, 2),
        Workload(black_scholes, lambda n: [(n * n,)] * 3, 0.5, 2),
        Workload(haversine, lambda n: [(n * n // 2,)] * 4, 0, 1, "float64"),
        Workload(adam, lambda n: [(n * n,)] * 4, 0.01, 1),
        Workload(bias_gelu, lambda n: [(n, n), (n,)], -2, 2),
        Workload(squared_error, lambda n: [(n * n,)] * 2, -1, 1),
        Workload(softmax, lambda n: [(n * n // 1024, 1024)], -4, 4),
        Workload(layer_norm, lambda n: [(n * n // 1024, 1024), (1024,), (1024,)], -2, 2),
        Workload(column_stats, lambda n: [(n * n // 256, 256)], -1, 1),
        Workload(jacobi, lambda n: [(n, n)], 0, 1),
        Workload(transpose_add, lambda n: [(n, n)] * 2, -1, 1),
        Workload(nbody, lambda n: [(2 * n,)] * 4, 0.1, 1, compute_bound=True),
        Workload(nearest_centre, lambda n: [(n * n // 64, 8), (64, 8)], -1, 1, compute_bound=True),
    )
}
