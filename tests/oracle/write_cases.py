"""Writes tests/data/oracle.txt, which tests/test_oracle.c runs on each device.

    pip install numpy scipy ml_dtypes && python tests/oracle/write_cases.py

Each line has tab-separated fields, and an array is written as TYPE [EXTENTS] VALUES:

    array   NAME     ARRAY
    GROUP   FORMULA  ULPS ARRAY     ("z" after ULPS lets either zero stand for the other)
    GROUP   FORMULA  error

A line end in a formula is written as a backslash and an n.
"""

import itertools
import re
import warnings
from functools import partial
from pathlib import Path

import linalg_cases
import loop_cases
import ml_dtypes
import numpy as np
import order_cases
import reference
import staple_cases
from reference import BFLOAT16, DTYPES, is_float

ROOT = Path(__file__).resolve().parents[2]
INF, NAN = np.inf, np.nan
arrays = {}
lines = []


def spell_number(number, dtype):
    if not is_float(dtype):
        return str(int(number))
    for digits in range(1, 18):
        word = f"{float(number):.{digits}g}"
        if reference.round_to(float(word), dtype) == number:
            break
    whole = f"{float(number):.0f}"
    return whole if float(whole) == float(number) and len(whole) <= len(word) else word


def spell(array):
    extents = ",".join(map(str, array.shape))
    numbers = [spell_number(number, array.dtype) for number in array.ravel()]
    return " ".join([array.dtype.name, f"[{extents}]", *numbers])


def define(name, array):
    arrays[name] = array
    lines.append(f"array\t{name}\t{spell(array)}")


def case(group, formula, compute, ulps=0, either_zero=False):
    try:
        expected = np.asarray(compute())
    except (TypeError, ValueError, OverflowError, IndexError):
        lines.append(f"{group}\t{formula}\terror")
        return
    ulps = ulps if is_float(expected.dtype) else 0
    lines.append(f"{group}\t{formula}\t{ulps}{'z' * either_zero} {spell(expected)}")


def short(dtype):
    return "b" if dtype.kind == "b" else re.sub("loat|int(?<=uint)|nt", "", dtype.name)


def edge_values(dtype):
    """The values to pair with each other, and more for functions of one operand."""
    if dtype.kind == "b":
        return np.array([False, True]), np.array([True])
    if not is_float(dtype):
        limits = np.iinfo(dtype)
        signed = [-1, -7, limits.min] if limits.min else [limits.max // 2 + 1]
        paired = [0, 1, 3, limits.bits, limits.max, *signed]
        return np.array(paired, dtype), np.array([2, 10, 100], dtype)
    limits = ml_dtypes.finfo(dtype)
    paired = [0, -0.0, 1, -3, 0.3, 7.5, float(limits.max), INF, -INF, NAN]
    tiny, subnormal = float(limits.tiny), float(limits.smallest_subnormal)
    more = [-1, 0.5, -0.5, 1.5, 2.5, -0.9, 1e-3, 20.25, -20.25, 100, 6e4, tiny, -subnormal]
    return reference.round_to(paired, dtype), reference.round_to(more, dtype)


def define_operands():
    for dtype in DTYPES:
        paired, more = edge_values(dtype)
        name = short(dtype)
        define(f"x_{name}", np.concatenate([paired, more]))
        define(f"p_{name}", np.repeat(paired, len(paired)))
        define(f"q_{name}", np.tile(paired, len(paired)))
        define(f"r_{name}", np.resize(np.concatenate([more, paired, more[:1]]), len(paired) ** 2))
        low, high = (-2.5, 1000.1) if is_float(dtype) else (paired[-1], paired[:5].max())
        define(
            f"s_{name}",
            np.array([low, high, 3]).astype(dtype)
            if is_float(dtype)
            else np.array([low, high, 3], dtype),
        )
        grid = (np.arange(15).reshape(3, 5) * 7 % 11) * (0.3 if is_float(dtype) else 12)
        define(f"m_{name}", (grid + (0.4 if is_float(dtype) else 0)).astype(dtype))


def function_case(group, name, *operands):
    """An operand is the name of an array, or a Python number."""
    values = [arrays[item] if isinstance(item, str) else item for item in operands]
    inexact = name in reference.APPROXIMATE or name == "pow"
    formula = f"{name}({', '.join(map(str, operands))})"
    either_zero = name in ("minimum", "maximum", "clip")
    case(group, formula, partial(reference.apply, name, *values), 4 * inexact, either_zero)


def elementwise():
    table = (ROOT / "codegen/operations.def").read_text()
    rows = re.findall(r"^OPERATION\(\w+, (\w+), \w+, (\d)", table, re.MULTILINE)
    # NumPy's Philox is the 4x64 one; tests/test_random.c holds these to the published vectors.
    rows = [row for row in rows if not row[0].startswith("philox")]
    for dtype in DTYPES:
        for name, arity in sorted([*rows, ("clip", "3")], key=lambda row: row[1]):
            letters = "x" if arity == "1" else "pqr"[: int(arity)]
            function_case("elementwise", name, *(f"{letter}_{short(dtype)}" for letter in letters))


def casts():
    define(
        "halfway",
        np.array(
            [
                1 + 2**-11 + 2**-30,
                1 + 2**-8 + 2**-30,
                65519.9,
                65520,
                3e9,
                -3e9,
                2.0**63,
                2.0**64,
                255.9,
                -128.9,
            ]
        ),
    )
    define("wide", np.array([2049, 2**24 + 1, 2**53 + 1, 2**60 + 2**36 + 1, 2**60 + 2**52 + 1]))
    for source in [*(f"x_{short(dtype)}" for dtype in DTYPES), "halfway", "wide"]:
        for dtype in DTYPES:
            case(
                "cast",
                f"astype({source}, {dtype.name})",
                partial(reference.astype, arrays[source], dtype),
            )


def promotion():
    for first, second in itertools.product(DTYPES, DTYPES):
        for name in ("add", "less", "divide"):
            function_case("promotion", name, f"s_{short(first)}", f"s_{short(second)}")
    for first, second in itertools.combinations(DTYPES[::2], 2):
        for name in ("pow", "floor_divide", "atan2", "bitwise_and", "maximum", "logical_or"):
            function_case("promotion", name, f"s_{short(first)}", f"s_{short(second)}")


def weak_scalars():
    for dtype in DTYPES:
        array = f"s_{short(dtype)}"
        for number in (True, 2, -1, 300, 2**40, 2**63, 0.1):
            for name in ("add", "less", "divide"):
                function_case("weak", name, array, number)
        for name in ("subtract", "remainder", "pow", "maximum"):
            function_case("weak", name, 2, array)
            function_case("weak", name, array, 0.5)
        function_case("weak", "pow", array, 2)
        function_case("weak", "pow", array, -1)
        function_case("weak", "clip", array, -1000, 1000)
        # A function of weak scalars stays weak.
        case(
            "weak",
            f"{array} * sqrt(2)",
            partial(reference.apply, "multiply", arrays[array], 2**0.5),
        )


def notation(group, formulas, ulps=0):
    """Formulas that Python can evaluate as they stand."""
    for formula in re.split(r"\s*[;\n]\s*", formulas.strip()):
        case(group, formula, partial(eval, formula, vars(np) | {"np": np} | arrays), ulps)


VIEWS = """
t[1]; t[-1, 2]; t[1, 2, 3]; t[2]; t[:, 1:]; t[::-1, ::2, 1::2]; t[..., 0]; t[None, ..., None, 1]
t[:, :, -100:100]; t[:, 2:1]; t[:, :, 3:0:-2]; t[:, :, 10:-10:-3]; t[::0]; t[0, 0, 0, 0]; t[()]
v[::3]; v[-2::-3]; v[5:2:-1]; v[::-1][:3] - v[1:4]; v[:, None] * 10 + v; v[:0]; v[..., ...]
t.reshape(4, 6); reshape(t, -1); t.reshape((3, -1, 2)); t.reshape(5, -1); t.reshape(-1, -1)
t.T; t.mT; t.T.reshape(6, 4); t[:, ::-1].reshape(4, 6)[1:, ::2].T; t.ravel(); t.T.flatten()
permute_dims(t, (1, 2, 0)); t.transpose(2, 0, 1); t.transpose(); transpose(t, (0, 0, 1))
swapaxes(t, 0, -1); moveaxis(t, 0, -1); moveaxis(t, (0, 1), (2, 0)); matrix_transpose(v)
broadcast_to(v, (2, 7)); broadcast_to(t[:, :1], (2, 2, 2, 4)); broadcast_to(v, (7, 2))
broadcast_to(v[:1], (0,)); broadcast_to(k, (2, 2)); k.T; k.reshape(1, 1); k[None]; v[:1].reshape(())
squeeze(t[:1, :, :1]); squeeze(t[:1, :, :1], axis=2); squeeze(t, 0); expand_dims(v, 1)
expand_dims(t, (0, -1)); expand_dims(v, 3); flip(t); flip(t, 1); flip(t, axis=(0, 2)); flip(k)
roll(v, 2); roll(v, -9); roll(v, 0); roll(t, 5); roll(t, 1, axis=1); roll(t, -1, (0, 2))
roll(t, (1, 2), (1, 2)); roll(t, (1, 2), 2); roll(roll(t, 1, 2).T, 2, 1); roll(e, 1, 0)
roll(v, 1, 1)
tile(v, 2); tile(v, (2, 2)); tile(t[0], 2); tile(t[0], (2, 1, 1)); tile(v, 0); tile(k, 3)
pad(v, 2); pad(v, (1, 3), constant_values=-1); pad(t[0], ((1, 0), (0, 2))); pad(t, 1)[1:, ::2]
pad(v, (2, 3), 'edge'); pad(t[0], 2, mode='edge'); pad(v, (9, 16), 'wrap')
pad(t[0], (1, 2), 'wrap')
pad(v, -1); pad(e, 1); pad(e, 1, 'edge'); pad(pad(v, 1, constant_values=9), 2, 'wrap')
pad(v + 1, 1)
concat((v, v[::-1])); concatenate([t, t[:1], t]); concat((t, t[:, :1]), axis=1); concat((e, e), 1)
concat((t, t[..., 1:]), axis=-1); concat((t, v), axis=None); concat((t, v)); concat((v, s_f32, s_b))
concat((v[:0], v, v[:0])); concat((v, v + 1))[3:11:2]; roll(concat((v, -v)), 3).reshape(2, 7).T
stack((v, v * 2)); stack([v, v, v], axis=1); stack((t, t), -1); stack((k, k)); stack((v, v[1:]))
e + ones((1, 3)); e.T; e.reshape(3, 0, 2); v + t; where(t > 5, t, v[:4] * 0.5)
"""

CREATION = """
zeros(3); ones((2, 2), int8); zeros((0, 3), dtype=float32); ones(()); zeros(-1)
ones(2, dtype='uint16')
full(3, 7); full((2, 2), 2.5); full(2, True); full(2, 7, float16); full((2, 7), v)
full(2, 300, int8)
zeros_like(t); ones_like(v, dtype=float32); full_like(v, 3); arange(5); arange(2, 11, 3)
arange(5, 0, -2)
arange(0); arange(3, 1); arange(0, 1, 0.25); arange(4, dtype=float32); arange(2.5)
arange(3, dtype=uint8)
linspace(0, 1, 5); linspace(2, 3, 4, endpoint=False); linspace(1, 5, 1); linspace(0, 1, 0)
linspace(-1, 1, 9, dtype=float32); eye(3); eye(2, 4, 1); eye(3, k=-1, dtype=int32); identity(2)
array([[1, 2], [3, 4]]); asarray([1, 2.5]); array([True, False]); array([]); array([1, 2], float16)
array([[1], [2, 3]]); array([300], uint8); array([v, v]); array(2.5); array([True, 2])
"""

LONG_REDUCTIONS = """
sum(arange(100003) % 7); argmax(arange(70001) % 1009); argmin(-(arange(70001) % 1009))
max((arange(3 * 4099) * 37 % 4001).reshape(3, -1), axis=1); any(arange(50000) == 49999)
sum((arange(4099 * 3) % 13).reshape(-1, 3), axis=0); all(arange(50000) < 49999)
argmin((arange(1031 * 5) * 31 % 977).reshape(-1, 5), axis=0); count_nonzero(arange(9999) % 3)
t - t.max(axis=1, keepdims=True); sum(t * t.sum(axis=2, keepdims=True), axis=(0, 1))
t.sum(0).max(1)
sum(t.T[1:], axis=1); sum(pad(t, 1), axis=(0, 2)); sum(v[:, None] * v, axis=0); sum(t, dtype=int8)
sum(t, axis=3); sum(t, axis=(0, 0)); sum(t, axis=()); mean(t, dtype=float32); sum(k)
"""

REDUCTIONS = "sum prod min max mean var std any all argmin argmax count_nonzero".split()


def reduction_case(name, array, **options):
    words = [array, *(f"{key}={option}" for key, option in options.items())]
    ulps = {"sum": 4, "mean": 4, "prod": 8, "var": 8, "std": 8}.get(name, 0)
    compute = partial(reference.reduce, name, arrays[array], **options)
    case("reduction", f"{name}({', '.join(words)})", compute, ulps)


def reductions():
    define("holes", np.array([[1, NAN, 3, NAN], [2, 0, 5, 0], [-INF, 7, 7, -INF]], np.float32))
    for name in REDUCTIONS:
        for dtype in DTYPES:
            reduction_case(name, f"m_{short(dtype)}", axis=1)
        for axis in (None, 0, 1, -1) if name.startswith("arg") else (None, 0, 1, (0, 2), (1, 2)):
            reduction_case(name, "t", axis=axis)
        reduction_case(name, "m_f32", axis=0, keepdims=True)
        reduction_case(name, "m_f64", keepdims=True)
        for array, axis in itertools.product(("holes", "e"), (None, 0, 1)):
            reduction_case(name, array, axis=axis)
    reduction_case("var", "m_f64", axis=1, ddof=1)
    reduction_case("std", "m_f32", correction=1.5)
    notation("reduction", LONG_REDUCTIONS)
    # 16-bit floats are summed in float32.
    for dtype in (np.dtype(np.float16), BFLOAT16):
        case(
            "reduction",
            f"sum(ones((4096, 2), {dtype.name}), axis=0)",
            partial(np.full, 2, 4096, dtype),
        )


INDEXING = """
v[[6, 0, -1, 0]]; v[[]]; v[array([[1, 2], [3, 4]], uint8)]; t[:, [2, 0]]; t[..., [1]]; v[[1.5]]
t[[0, 1], [2, 0]]; t[[[0], [1]], :, [3, -1, 0]]; t[1, :, [0, 2]]; t[:, 1, [0, 2]]; t[None, [1], ::2]
t[[1], ..., [2]]; t[[0, 1], [0, 1, 2]]; t[[0], [0], [0], [0]]; t[:, [0], None, [1]]; v[argmax(v)]
v[v > 3]; t[t % 2 == 0]; t[t[..., 0] > 5]; t[:, t[0] > 9]; t[[True, False], 1]; v[v > 9]
v[v[1:] > 3]; t[:, v > 3]; e[e > 0]; t[nonzero(t > 14)]; nonzero(t > 12)[1]; nonzero(k)
flatnonzero(holes); flatnonzero(e); flatnonzero(arange(700) % 97 == 5)
take(t, [23, 0, -2]); take(t, [[0], [2]], axis=1); take(v, 2); take(t, [0], axis=3)
take_along_axis(t, argmax(t, axis=1, keepdims=True), axis=1); take_along_axis(t, v, None)
take_along_axis(t, t % 4, -1); take_along_axis(t, v, 0)
bincount(t.ravel()); bincount(v % 3, v * 0.5); bincount(v, minlength=10); bincount(v > 2)
bincount(v[:0], minlength=2); bincount(v - 2); bincount(t); bincount(v, v[1:]); bincount(v * 0.5)
"""

UPDATES = """
v[2] = 9; v[1:-1] = v[:-2] + v[2:]; v[::-2] = [4, 3, 2, 1]; t[:, 1:, ::2] += 100; t[...] = v[:4]
t[0] = t[1]; t[1, :, 2] *= v[:3]; v[3:3] = 1; v[1:] = v; v[7] = 0; v[0] = 70000; v[:2] = 5, 6
v[[0, 5, 0]] = [7, 8, 9]; v[[1, 1, -1]] += 10; t[:, [2, 0]] = -1; t[[0, 1], [2, 0]] = v[:4]
t[[1, 0], 1:, [3, 0]] = [[20, 21], [22, 23]]; t[1, :, [0, 2]] = v[:3]; v[[0, 1]] = v[:3]
v[v > 4] = 0; v[v > 4] = v[:3]; v[v > 4] -= 5; t[t[..., 0] > 5] = v[:4]; t[:, t[0] > 9] = 0
v[v > 9] = v[:0]; v[v > 4] = v[:2]; e[e > 0] = 1
"""

SCANS = """
cumsum(t); cumsum(t, 1); cumprod(t, axis=-1); cumulative_sum(v, include_initial=True); cumsum(k)
cumulative_prod(t, axis=0, include_initial=True); cumulative_sum(t); cumsum(t, 3); cumsum(v > 2)
cumsum(e, 0); cumsum(e, 1); cumulative_sum(e, axis=0, include_initial=True); cumsum(t, dtype=int8)
cumsum(arange(4099) % 7)[::97]; cumsum((arange(1800) % 5).reshape(2, 300, 3), 1)[:, ::41]
cumulative_sum(ones(256, uint8), include_initial=True)[::16]; cumprod(arange(40) % 3 * 0.5 + 1)[:24]
maximum.accumulate(t); minimum.accumulate(t, 1); maximum.accumulate(holes, axis=-1)
maximum.accumulate(arange(4099) * 37 % 1009)[::17]; minimum.accumulate(v > 2)
maximum.accumulate(e, 1); minimum.accumulate(k)
cumsum(holes, 1); nancumsum(holes, 1); nancumprod(holes[:2]); cumsum(ones(20, float16))
diff(t); diff(t, 2, 1); diff(v, 0); diff(v, 7); diff(v, -1); diff(t > 8, axis=0); diff(k)
diff(v, prepend=0); diff(t, axis=1, append=t[:, :1]); diff(uint8(v[::-1]))
"""

PRODUCTS = """
t @ t.mT; t[0].T @ t[1]; v @ v; t @ v[:4]; v[:3] @ t; t[:, None] @ t.mT; t @ t; v @ k; v @ v[1:]
t @ ones((3, 4, 2)); t[..., :1] @ t; e.T @ e; e @ e.T; (t > 12) @ (t > 12).mT; -v @ v * 2
int8(t * 7) @ int8(t * 7).mT; float16(t) @ float16(t).mT; float32(t) @ v[:4]; matmul(uint8(t), t.mT)
dot(v, v); dot(t, t[0].T); dot(t, t.mT); dot(v[:3], t); dot(k, v); outer(v, t[0]); outer(e, v)
vecdot(t, v[:4]); vecdot(t, t, axis=0); vecdot(t, v[:3], axis=0); vecdot(t, v[:1])
"""


def assign(statement):
    variables = {name: array.copy() for name, array in arrays.items()}
    exec(statement, vars(np) | variables)
    return variables[statement.partition("[")[0]]


def algorithms():
    notation("indexing", INDEXING)
    for statement in re.split(r"\s*[;\n]\s*", UPDATES.strip()):
        case("update", statement, partial(assign, statement))
    notation("scan", SCANS)
    notation("product", PRODUCTS)
    define("gaps", np.array([[1, NAN, 4, 4], [NAN, NAN, NAN, NAN], [-2, 0.5, NAN, INF]]))
    for name in "sum prod mean var std min max argmin argmax".split():
        for operands in ("holes, 1", "gaps, 0", "float16(holes[:2])", "t, -1", "e, 1", "e, 0"):
            notation("nan", f"nan{name}({operands})", 8)
        if not name.startswith("arg"):
            notation("nan", f"nan{name}(gaps, axis=1, keepdims=True)", 8)
    notation("nan", "nanvar(gaps, 0, ddof=1); nanstd(holes[:2], axis=1, ddof=3)", 8)


def staples():
    for name, array in staple_cases.ARRAYS.items():
        define(name, array)
    notation("staple", staple_cases.EXACT)
    notation("staple", staple_cases.ROUNDED, 16)


def linear_algebra():
    for name, array in linalg_cases.ARRAYS.items():
        define(name, array)
    notation("linalg", linalg_cases.AS_THEY_STAND)
    notation("linalg", linalg_cases.ROUNDED)


def loops():
    for name, array in loop_cases.ARRAYS.items():
        define(name, array)
    for formula, run in loop_cases.cases():
        case("loop", formula.replace("\n", r"\n"), partial(run, formula, arrays))


def order():
    for name, array in order_cases.ARRAYS.items():
        define(name, array)
    for group, formula, ulps in order_cases.cases():
        compute = partial(eval, formula, vars(np) | order_cases.NAMES | arrays)
        case(group, formula, compute, ulps, either_zero=True)


def main():
    define_operands()
    define("t", (np.arange(24, dtype=np.int32) * 5 % 17 + 1).reshape(2, 3, 4))
    define("v", np.arange(1, 8, dtype=np.int16))
    define("k", np.array(2.5, np.float32))
    define("e", np.zeros((0, 3), np.float32))
    elementwise()
    casts()
    promotion()
    weak_scalars()
    notation("view", VIEWS)
    notation("creation", CREATION)
    reductions()
    algorithms()
    staples()
    linear_algebra()
    loops()
    order()
    heading = f"# Written by tests/oracle/write_cases.py with NumPy {np.__version__}."
    ordered = sorted(lines, key=lambda line: not line.startswith("array\t"))
    (ROOT / "tests/data/oracle.txt").write_text("\n".join([heading, *ordered, ""]))


if __name__ == "__main__":
    warnings.simplefilter("ignore", RuntimeWarning)
    main()
