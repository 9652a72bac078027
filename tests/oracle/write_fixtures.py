"""Writes the .npy and .npz files in tests/data/npy, and how NumPy prints some arrays.

pip install numpy scipy ml_dtypes && python tests/oracle/write_fixtures.py
"""

import warnings
from pathlib import Path

import numpy as np
from reference import DTYPES

DATA = Path(__file__).resolve().parents[1] / "data"

PRINTED = """
arange(5)
arange(-3, 57).reshape(2, 30) * 7
arange(24).reshape(2, 3, 4)
arange(2000)
arange(7 * 8 * 20).reshape(7, 8, 20)
arange(3) > 0
any(arange(3) > 0)
sum(arange(5))
zeros((0, 3))
zeros(3)
arange(30) / 8
arange(12).reshape(3, 4) / 7 - 1
arange(1, 9, dtype=float32) / 3
arange(1, 5, dtype=float16) / 3
array([1, nan, -inf, -0.0])
array([nan, inf])
array([1e-5, 1.5, nan])
array([1e100, -2.25e-7])
array([1e6, 2e6], float32)
array([1, 1001.5])
array([0.1 + 0.2, 0.999999999])
array([18446744073709551615, 1], uint64)
array([0.1], float32)[0]
array([1e16])[0]
array([123456.0])[0]
array([2.5e-5])[0]
array([1 / 3])[0]
"""


def write_arrays(folder):
    grid = np.arange(6).reshape(2, 3)
    for dtype in [*DTYPES, np.dtype(np.complex64), np.dtype(np.complex128)]:
        np.save(folder / f"{dtype.name}.npy", grid.astype(dtype))
    for code in ("i2", "u4", "f2", "f8", "c8"):
        np.save(folder / f"big_endian_{code}.npy", grid.astype(f">{code}"))
    for major in (2, 3):
        with (folder / f"version_{major}.npy").open("wb") as file:
            np.lib.format.write_array(file, grid.astype(np.float32), version=(major, 0))
    others = {
        "fortran": np.asfortranarray(np.arange(12, dtype=np.int32).reshape(2, 3, 2)),
        "rank_0": np.float64(2.5),
        "rank_1": np.arange(3, dtype=np.uint8),
        "empty": np.zeros((0, 3), np.float32),
        "long_complex": np.zeros(1, np.clongdouble),
        "strings": np.array(["a"]),
        "structured": np.zeros(1, [("x", "f4")]),
        "dates": np.zeros(1, "datetime64[s]"),
    }
    for name, array in others.items():
        np.save(folder / f"{name}.npy", array)
    np.savez_compressed(folder / "several.npz", grid=grid.astype(np.int16), scale=np.float64(0.5))
    np.savez(folder / "single.npz", only=np.arange(3))


def write_printed(path):
    """Each record is a formula, what NumPy prints for it, and a line of dashes."""
    formulas = PRINTED.strip().splitlines()
    path.write_text(
        "".join(f"{formula}\n{eval(formula, dict(vars(np)))!s}\n----\n" for formula in formulas)
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", RuntimeWarning)
    (DATA / "npy").mkdir(exist_ok=True)
    write_arrays(DATA / "npy")
    write_printed(DATA / "printed.txt")
