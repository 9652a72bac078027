"""What each workload must give, computed in float64 on a sample of the rows of its outputs."""

import math
from dataclasses import dataclass

import numpy as np

from .workloads import Arrays, HostArray, Shape, Workload, namespace

ROW_STEP = 251
TOLERANCE = {"float32": 2e-4, "float64": 1e-10}
# Rounding may settle a near tie either way.
WRONG_INDEX_SHARE = 1e-3

XP = namespace(np, np.vectorize(math.erf))


@dataclass(frozen=True)
class Expected:
    shape: Shape  # of each output
    dtype: str
    rows: slice | None  # along the first axis; None is the whole output
    values: tuple[HostArray, ...]
    read_bytes: int

    @property
    def written_bytes(self) -> int:
        return len(self.values) * math.prod(self.shape) * np.dtype(self.dtype).itemsize


def sample_rows(count: int) -> slice:
    """Evenly spaced rows, the last among them."""
    return slice((count - 1) % ROW_STEP, count, ROW_STEP)


def in_float64(workload: Workload, *inputs: HostArray) -> Arrays:
    return workload.function(XP, *(each.astype(np.float64) for each in inputs))


def pull_on(rows: slice, *inputs: HostArray) -> Arrays:
    *positions, mass = (each.astype(np.float64) for each in inputs)
    gaps = [each - each[rows, None] for each in positions]
    weight = mass / (sum(gap * gap for gap in gaps) + 0.01) ** 1.5
    return tuple((gap * weight).sum(axis=1) for gap in gaps)


def expect(workload: Workload, scale: int) -> Expected:
    inputs = [np.resize(pattern, shape) for pattern, shape in workload.patterns(scale)]
    first, dtype = inputs[0], workload.dtype
    shape, rows = first.shape, sample_rows(len(first))
    read_bytes = sum(each.nbytes for each in inputs)
    match workload.name:
        case "squared_error" | "column_stats":
            values = in_float64(workload, *inputs)
            return Expected(values[0].shape, dtype, None, values, read_bytes)
        case "jacobi":
            shape, rows = (scale - 2, scale - 2), sample_rows(scale - 2)
            bands = [in_float64(workload, first[row : row + 3])[0] for row in range(scale)[rows]]
            values = (np.concatenate(bands),)
        case "transpose_add":
            values = in_float64(workload, first[rows], inputs[1][:, rows])
        case "nbody":
            values = pull_on(rows, *inputs)
        case "nearest_centre":
            shape, dtype = shape[:1], "int64"
            values = in_float64(workload, first[rows], inputs[1])
        case _:
            sampled = (each[rows] if each.shape == shape else each for each in inputs)
            values = in_float64(workload, *sampled)
    return Expected(shape, dtype, rows, values, read_bytes)


def check(expected: Expected, outputs: list[HostArray]) -> None:
    """Raises ValueError unless the sampled outputs are right."""
    for number, (found, wanted) in enumerate(zip(outputs, expected.values, strict=True)):
        if found.shape != wanted.shape:
            raise ValueError(f"output {number} has shape {found.shape}, not {wanted.shape}")
        if expected.dtype in TOLERANCE:
            if found.dtype != expected.dtype:
                raise ValueError(f"output {number} is {found.dtype}, not {expected.dtype}")
            size = np.abs(wanted) + np.mean(np.abs(wanted))
            error, limit = np.max(np.abs(found - wanted) / size), TOLERANCE[expected.dtype]
        else:
            error, limit = np.mean(found != wanted), WRONG_INDEX_SHARE
        if not error <= limit:
            raise ValueError(f"output {number} is wrong: its error is {error:.2g}, over {limit}")
