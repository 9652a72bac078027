"""What Weft's operations must give: NumPy's answers, with Weft's stated differences applied.

NumPy has no rules for bfloat16, so it promotes as float16 does, and meets float16 in float32.
"""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np
from scipy import special

BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
NAMES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64"
DTYPES = [np.dtype(name) for name in NAMES.split()]


def is_float(dtype):
    return dtype.kind == "f" or dtype == BFLOAT16


def round_to(values, dtype):
    """Rounds once; ml_dtypes would go through float32, and so round twice."""
    wide = np.asarray(values).astype(np.longdouble)
    limits = ml_dtypes.finfo(dtype)
    shift = limits.nmant + 1 - np.maximum(np.frexp(wide)[1], limits.minexp + 1)
    return np.ldexp(np.rint(np.ldexp(wide, shift)), -shift).astype(np.float64).astype(dtype)


def astype(x, dtype):
    """Float to integer saturates, and NaN gives 0."""
    if x.dtype == BFLOAT16:
        x = x.astype(np.float32)
    if dtype.kind == "b" or not is_float(x.dtype):
        return x.astype(dtype)
    if is_float(dtype):
        return round_to(x, dtype)
    limits = np.iinfo(dtype)
    whole = [0 if math.isnan(v) else int(min(max(v, limits.min), limits.max)) for v in x.tolist()]
    return np.array(whole, dtype)


def power(x, y):
    """An integer to a negative power is the truncated quotient, and 0 for base 0."""
    dtype = np.result_type(x, y)
    if dtype.kind != "i":
        return np.power(x, y)
    x, y = np.asarray(x, dtype), np.asarray(y, dtype)
    inverse = np.where(np.abs(x) == 1, np.power(x, y & 1), 0)
    return np.where(y < 0, inverse, np.power(x, np.maximum(y, 0))).astype(dtype)


def reciprocal(x):
    if is_float(x.dtype):
        return np.reciprocal(x)
    return np.array([v if abs(v) == 1 else 0 for v in x.tolist()], np.square(x).dtype)


def less(x, y):
    """A weak integer need not fit in a comparison; NumPy makes an exception of bool."""
    return np.less(x.astype(np.uint8) if x.dtype.kind == "b" and isinstance(y, int) else x, y)


def nextafter(x, y):
    """Between equal values C and the array API give y. NumPy does too, except in float16."""
    stepped = np.nextafter(x, y)
    return np.where(x == y, y.astype(stepped.dtype), stepped)


def fused_element(x, y, z):
    if not all(map(math.isfinite, (x, y, z))):
        return z if math.isfinite(x) and math.isfinite(y) else x * y + z
    exact = Fraction(x) * Fraction(y) + Fraction(z)
    if exact == 0 or abs(exact) > 2**1024:
        return x * y + z
    return float(exact) or math.copysign(0, -1 if exact < 0 else 1)


def fma(x, y, z):
    dtype = np.square(np.zeros((), np.result_type(x, y, z))).dtype
    if not is_float(dtype):
        return x.astype(dtype) * y.astype(dtype) + z.astype(dtype)
    return round_to(list(map(fused_element, x.tolist(), y.tolist(), z.tolist())), dtype)


def log_gamma(x):
    def element(v):
        try:
            return math.lgamma(v)
        except (OverflowError, ValueError):
            return math.inf

    # SciPy is the more accurate near the zeros, but overflows on subnormals.
    accurate = special.gammaln(x.astype(np.float64))
    return np.where(np.isinf(accurate), by_element(element)(x), accurate)


def gamma(x):
    def element(v):
        try:
            return math.gamma(v)
        except (OverflowError, ValueError):
            return math.copysign(math.inf, v) if v > -1 else math.nan

    return np.array([element(float(v)) for v in x])


def by_element(function):
    return lambda x: np.array([function(float(v)) for v in x])


# These take and give the widest floats, and are rounded afterwards.
APPROXIMATE = {
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "erf": by_element(math.erf),
    "erfc": by_element(math.erfc),
    "tgamma": gamma,
    "lgamma": log_gamma,
} | {
    name: getattr(np, name)
    for name in """cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh
    tanh asinh acosh atanh atan2 hypot logaddexp""".split()
}
EXACT = {"pow": power, "reciprocal": reciprocal, "fma": fma, "less": less, "nextafter": nextafter}


def approximate(function, dtype, operands):
    wide = [np.asarray(operand).astype(dtype).astype(np.longdouble) for operand in operands]
    return round_to(function(*wide), dtype)


def apply_without_bfloat16(name, operands):
    if name in APPROXIMATE:
        model = np.sqrt if len(operands) == 1 else np.hypot
        return approximate(APPROXIMATE[name], model(*operands).dtype, operands)
    if name == "pow" and is_float(np.result_type(*operands)):
        return approximate(np.power, np.result_type(*operands), operands)
    return np.asarray((EXACT.get(name) or getattr(np, name))(*operands))


def apply(name, *operands):
    """The element-wise function `name`. Raises where Weft must give an error."""
    dtypes = [operand.dtype for operand in operands if isinstance(operand, np.ndarray)]
    if BFLOAT16 not in dtypes:
        return apply_without_bfloat16(name, operands)
    if name == "nextafter":
        return nextafter(*operands)
    narrow = all(dtype == BFLOAT16 or dtype.itemsize == 1 for dtype in dtypes)

    def widen(operand):
        if not isinstance(operand, np.ndarray):
            return float(round_to(operand, BFLOAT16))
        return operand.astype(np.float32) if operand.dtype == BFLOAT16 else operand

    result = apply_without_bfloat16(name, [widen(operand) for operand in operands])
    return round_to(result, BFLOAT16) if narrow and is_float(result.dtype) else result


def reduce(name, x, **options):
    """Float sums, and what is built on them, come from wider floats."""
    function = getattr(np, name)
    stand_in = x.astype(np.float16) if x.dtype == BFLOAT16 else x
    dtype = np.asarray(function(stand_in, **options)).dtype
    if not is_float(dtype):
        return np.asarray(function(x.astype(np.float32) if x.dtype == BFLOAT16 else x, **options))
    wide = (x.astype(np.float32) if x.dtype == BFLOAT16 else x).astype(np.longdouble)
    return round_to(function(wide, **options), BFLOAT16 if x.dtype == BFLOAT16 else dtype)
